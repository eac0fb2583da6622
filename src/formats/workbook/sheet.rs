//! One sheet, whichever format it came from. Its rows take room, and it is cut at the first for which there is none.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::rc::Rc;

use kurbo::{Point, Rect};

use super::cell::{Cell, Note, TickBox, numbered_tick};
use super::grid::{Address, Area, Grid};
use super::rows_above::RowsAbove;
use super::shape::{Form, Paint, Shape};
use super::style::{Font, Style};
use super::text::{Run, Value, styled};
use crate::document::{Aside, Content, Omission, Rgb, Text, Tick};

/// The room that a cell takes besides its text, which bounds the number of cells.
const CELL_ROOM: usize = 24;
/// Following arrows takes time by the square of a sheet's shapes.
const MAX_SHAPES: usize = 2_000;

#[derive(Default)]
pub(super) struct Sheet {
    pub cells: BTreeMap<Address, Cell>,
    /// The cells without a value that are filled or crossed, by the first of each stretch in a row.
    pub blanks: BTreeMap<Address, Blanks>,
    pub grid: Grid,
    pub merges: Vec<Area>,
    /// A row with borders belongs to its table even when it is empty.
    pub bordered_rows: BTreeSet<u32>,
    pub validations: Vec<Validation>,
    /// What its printed pages have at their top and bottom.
    pub print_texts: Vec<Text>,
    /// From the lowest to the one that is drawn on top.
    pub shapes: Vec<Shape>,
    pub pictures: Vec<PlacedPicture>,
    pub omissions: BTreeSet<Omission>,
    /// The rows that are read.
    rows: Range<u32>,
    rows_above: RowsAbove,
    room: usize,
    room_used: usize,
}

/// Empty neighbours in a row that look the same.
pub(super) struct Blanks {
    pub last_column: u32,
    pub fill: Option<Rgb>,
    pub is_crossed: bool,
}

/// What Excel offers and says when one of some cells is selected.
pub(super) struct Validation {
    pub areas: Vec<Area>,
    pub choices: Option<Choices>,
    pub prompt: String,
}

pub(super) enum Choices {
    Listed(Vec<String>),
    /// The values of these cells of the same sheet.
    InCells(Area),
    /// Where they are, such as `データ!A2:A17`.
    Elsewhere(String),
}

pub(super) struct PlacedPicture {
    pub at: Address,
    /// Its name in the archive. Nothing where the picture cannot be asked for.
    pub entry: Option<String>,
    pub height: f64,
}

impl Sheet {
    /// `room` is in bytes of text, and a little more for each cell.
    pub fn new(rows: Range<u32>, room: usize) -> Self {
        Self { rows, room, ..Self::default() }
    }

    pub fn omit(&mut self, omission: Omission) {
        self.omissions.insert(omission);
    }

    pub fn rows(&self) -> Range<u32> {
        self.rows.clone()
    }

    pub fn room(&self) -> usize {
        self.room
    }

    pub fn room_used(&self) -> usize {
        self.room_used
    }

    /// Comes after the last cell.
    pub fn add_heading_from_above(&mut self) {
        self.cells.extend(std::mem::take(&mut self.rows_above).into_heading(self.rows.start));
    }

    /// This row and those below it are not read.
    pub fn cut_at(&mut self, row: u32) {
        self.rows.end = self.rows.end.min(row);
    }

    /// A row that was begun is finished, so that the next reading can start at a whole row.
    fn takes_value_in(&mut self, row: u32) -> bool {
        let is_new_row = self.cells.last_key_value().is_none_or(|(last, _)| last.row < row);
        if self.rows.contains(&row) && is_new_row && self.room_used >= self.room {
            self.cut_at(row);
        }
        self.rows.contains(&row)
    }

    pub fn add_cell(&mut self, at: Address, value: &Value<'_>, style: &Rc<Style>) {
        if at.row < self.rows.start {
            return self.rows_above.add(at, value, style);
        }
        if !self.rows.contains(&at.row) || !(matches!(value, Value::Empty) || self.takes_value_in(at.row)) {
            return;
        }
        if style.has_border && self.bordered_rows.last() != Some(&at.row) {
            self.bordered_rows.insert(at.row);
        }
        let (mut indent, mut number) = (style.alignment.indent.saturating_mul(2), None);
        if let Value::Text(runs) = value {
            self.room_used += runs.iter().map(|run| run.text.len()).sum::<usize>();
            indent = indent.saturating_add(typed_indent(runs));
        } else if let Value::Number(value) = value {
            number = Some(*value);
        }
        let text = shown(value, style);
        if text.is_blank() {
            return self.add_blank(at, style);
        }
        self.room_used += CELL_ROOM + if matches!(value, Value::Text(_)) { 0 } else { text.size() };
        self.cells.insert(at, Cell { value: text, style: style.clone(), number, indent, ..Cell::default() });
    }

    fn add_blank(&mut self, at: Address, style: &Style) {
        let (fill, is_crossed) = (style.fill, style.diagonals > 0);
        if fill.is_none() && !is_crossed {
            return;
        }
        match self.blanks.range_mut(Address { column: 0, ..at }..at).next_back() {
            Some((_, left))
                if left.last_column + 1 == at.column
                    && (left.fill, left.is_crossed) == (fill, is_crossed) =>
            {
                left.last_column = at.column;
            }
            _ => drop(self.blanks.insert(at, Blanks { last_column: at.column, fill, is_crossed })),
        }
    }

    /// The stretch of filled or crossed empty cells that this one belongs to.
    pub fn blanks_at(&self, at: Address) -> Option<&Blanks> {
        let (_, blanks) = self.blanks.range(Address { column: 0, ..at }..=at).next_back()?;
        (at.column <= blanks.last_column).then_some(blanks)
    }

    pub fn fill_at(&self, at: Address) -> Option<Rgb> {
        self.cells.get(&at).and_then(|cell| cell.style.fill).or_else(|| self.blanks_at(at)?.fill)
    }

    /// The cells in the area that have a value.
    pub fn values_in(&self, area: Area) -> impl Iterator<Item = (Address, &Cell)> {
        let rows = self.cells.range(area.first..=area.last).map(|(at, cell)| (*at, cell));
        rows.filter(move |(at, cell)| area.contains(*at) && cell.has_value())
    }

    pub fn add_link(&mut self, area: Area, target: &str) {
        let target = target.trim();
        // A link on an empty cell is what is left of a deleted text.
        if let Some(cell) = self.cells.get_mut(&area.first).filter(|_| !target.is_empty()) {
            cell.value.mark(|marks| marks.link = Some(target.into()));
        }
    }

    pub fn add_note(&mut self, at: Address, text: Text) {
        if !text.is_blank() && self.rows.contains(&at.row) {
            self.cells.entry(at).or_default().notes.push(Note { kind: Aside::Note, text });
        }
    }

    /// A tick box or a radio button goes in the cell under its little square.
    pub fn add_tick(&mut self, bounds: Rect, tick: Tick, label: Text) {
        let at = self.grid.cell_at(Point::new(bounds.x0 + 7.0, bounds.center().y));
        if !self.rows.contains(&at.row) {
            return;
        }
        let ticks = &mut self.cells.entry(at).or_default().ticks;
        // Pasting a row again leaves copies on top of each other. The last is the one that shows.
        match ticks.iter_mut().rev().find(|old| (old.left - bounds.x0).abs() < 1.0 && old.label == label) {
            Some(copy) => copy.tick = tick,
            None => ticks.push(TickBox { left: bounds.x0, tick, label }),
        }
    }

    /// The shape's text is that of the runs, as it shows on what lies behind it.
    pub fn add_shape(&mut self, mut shape: Shape, runs: &[Run]) {
        if !runs.is_empty() {
            shape.text = styled(runs, &Font::default(), self.background_of(&shape));
        }
        shape.settle_form();
        if self.shapes.len() == MAX_SHAPES {
            self.omit(Omission::Incomplete);
        } else {
            self.shapes.push(shape);
        }
    }

    /// Nothing where it may have several colours.
    fn background_of(&self, shape: &Shape) -> Option<Rgb> {
        let is_behind =
            |other: &Shape| other.surface.paint != Paint::None && other.bounds.overlaps(shape.bounds);
        match shape.surface.paint {
            Paint::Solid(colour) => Some(colour),
            Paint::None if !self.shapes.iter().any(is_behind) => {
                self.fill_at(self.grid.cell_at(shape.bounds.center())).is_none().then_some(Rgb::WHITE)
            }
            _ => None,
        }
    }

    /// The text of a button, or of anything else that stands on its own.
    pub fn add_caption(&mut self, bounds: Rect, text: Text) {
        self.add_shape(Shape { text, ..Shape::new(bounds, Form::Figure) }, &[]);
    }

    /// The entry is nothing where the picture cannot be asked for.
    pub fn add_picture(&mut self, mut shape: Shape, entry: Option<String>) {
        let at = self.grid.cell_at(shape.position());
        shape.text = Content::Picture { name: format!("picture {at}").into(), description: "".into() }.into();
        self.pictures.push(PlacedPicture { at, entry, height: shape.bounds.height() });
        self.add_shape(shape, &[]);
    }
}

/// A value in its style's format and font.
fn shown(value: &Value<'_>, style: &Style) -> Text {
    let in_font = |runs: &[Run]| styled(runs, &style.font, Some(style.background()));
    // A format's colour only tells a number's sign, so it is not marked. It does decide whether the value is seen.
    let in_colour = |mut text: Text, colour: Option<_>| {
        if colour.is_some() {
            let is_unseen = Font { colour, ..style.font }.marks(Some(style.background())).is_hidden;
            text.mark(|marks| marks.is_hidden = is_unseen);
        }
        text
    };
    let (mut text, is_hidden) = match *value {
        Value::Empty => return Text::default(),
        Value::Text(runs) => {
            let text = match style.format.around_text() {
                Some((before, after)) => {
                    in_font(&[&[Run::plain(before)], runs, &[Run::plain(after)]].concat())
                }
                None => in_font(runs),
            };
            (in_colour(text, style.format.colour_of_text()), style.format.hides_text())
        }
        Value::Number(number) => {
            let shown = style.format.number(number);
            (in_colour(in_font(&[Run::plain(shown.text)]), style.format.colour_of(number)), shown.is_hidden)
        }
        Value::Truth(is_true) if style.is_tick_box => {
            (Content::Tick(numbered_tick(is_true.into())).into(), false)
        }
        Value::Truth(is_true) => {
            (in_font(&[Run::plain(is_true.to_string().to_uppercase())]), style.format.hides_text())
        }
        Value::Formula(formula) => {
            let mut text = Text::from(Content::Formula(formula.to_owned()));
            text.mark(|marks| *marks = style.font.marks(Some(style.background())));
            (text, false)
        }
    };
    text.mark(|marks| marks.is_hidden |= is_hidden);
    text
}

/// The width of the spaces before a text, of which a full-width one counts twice.
fn typed_indent(runs: &[Run]) -> u8 {
    let widths = runs.iter().flat_map(|run| run.text.chars()).map_while(|letter| match letter {
        ' ' | '\u{A0}' => Some(1),
        '\u{3000}' | '\t' => Some(2),
        _ => None,
    });
    widths.fold(0, u8::saturating_add)
}
