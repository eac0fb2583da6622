//! One sheet, whichever format it came from. Everything added to it takes room, and is dropped once there is none.

use std::collections::{BTreeMap, BTreeSet};

use super::geometry::{Point, Rect};
use super::grid::{Address, Area, Grid};
use super::shape::{Form, Shape};
use super::style::{Look, Style};
use super::text::{Run, Value, styled};
use crate::document::{Aside, Colour, Content, Omission, Text, Tick};

/// The room that a cell takes besides its text, which bounds the number of cells.
pub(super) const CELL_ROOM: usize = 24;
/// An empty cell with a style takes no memory, but millions of them take seconds.
const EMPTY_CELL_ROOM: usize = 2;
/// Following arrows takes time by the square of a sheet's shapes.
const MAX_SHAPES: usize = 2_000;
pub(super) const SHAPE_ROOM: usize = 256;

#[derive(Default)]
pub(super) struct Sheet {
    pub cells: BTreeMap<Address, Cell>,
    pub grid: Grid,
    pub merges: Vec<Area>,
    /// A row with borders belongs to its table even when it is empty.
    pub bordered_rows: BTreeSet<u32>,
    pub shapes: Vec<Shape>,
    pub pictures: Vec<PlacedPicture>,
    pub omissions: BTreeSet<Omission>,
    room: usize,
    room_used: usize,
}

#[derive(Default)]
pub(super) struct Cell {
    pub value: Text,
    pub look: Look,
    pub is_number: bool,
    /// It only shows that the cell above is merged down to here.
    pub is_continuation: bool,
    /// The background, once it is judged to mean something.
    pub marked_fill: Option<Colour>,
    /// They stand before the value.
    pub ticks: Vec<TickBox>,
    pub notes: Vec<Note>,
}

pub(super) struct TickBox {
    pub left: f64,
    pub tick: Tick,
    pub label: Text,
}

pub(super) struct Note {
    pub kind: Aside,
    pub text: Text,
}

pub(super) struct PlacedPicture {
    pub at: Address,
    pub entry: String,
}

/// Both formats count the states alike.
pub(super) fn numbered_tick(state: u32) -> Tick {
    match state {
        0 => Tick::Off,
        1 => Tick::On,
        _ => Tick::Mixed,
    }
}

impl Sheet {
    pub fn with_room(room: usize) -> Self {
        Self { room, ..Self::default() }
    }

    pub fn omit(&mut self, omission: Omission) {
        self.omissions.insert(omission);
    }

    pub fn room(&self) -> usize {
        self.room
    }

    pub fn room_used(&self) -> usize {
        self.room_used
    }

    pub fn use_at_least(&mut self, bytes: usize) {
        self.room_used = self.room_used.max(bytes);
    }

    /// Cells leave an eighth of the room to the notes and shapes that files list after them.
    pub fn takes_more_cells(&mut self) -> bool {
        let has_room = self.room_used < self.room / 8 * 7;
        if !has_room {
            self.omit(Omission::LaterCells);
        }
        has_room
    }

    pub fn take_room(&mut self, bytes: usize) -> bool {
        let fits = self.room_used + bytes <= self.room;
        if fits {
            self.room_used += bytes;
        } else {
            self.room_used = self.room;
            self.omit(Omission::LaterCells);
        }
        fits
    }

    pub fn add_cell(&mut self, at: Address, value: &Value<'_>, style: &Style) {
        if style.has_border && self.bordered_rows.last() != Some(&at.row) {
            self.bordered_rows.insert(at.row);
        }
        let own_text = |text: String| styled(&[Run::plain(text)], style.font_marks);
        // Text that comes to nothing has taken time all the same.
        let mut stored_size = 0;
        let text = match *value {
            Value::Empty => {
                self.take_room(EMPTY_CELL_ROOM);
                return;
            }
            Value::Unread => {
                self.omit(Omission::LaterCells);
                own_text("[cut]".into())
            }
            Value::Text(runs) => {
                stored_size = runs.iter().map(|run| run.text.len() + 1).sum();
                match style.format.around_text() {
                    Some((before, after)) => styled(
                        &[&[Run::plain(before)], runs, &[Run::plain(after)]].concat(),
                        style.font_marks,
                    ),
                    None => styled(runs, style.font_marks),
                }
            }
            Value::Number(number) => own_text(style.format.number(number)),
            Value::Truth(is_true) if style.is_tick_box => Content::Tick(numbered_tick(is_true.into())).into(),
            Value::Truth(is_true) => own_text(is_true.to_string().to_uppercase()),
            Value::Formula(formula) => {
                let mut text = Text::from(Content::Formula(formula.to_owned()));
                text.mark(|marks| marks.is_struck = style.font_marks.is_struck);
                text.mark(|marks| marks.colour = style.font_marks.colour);
                text
            }
        };
        if self.take_room(text.size().max(stored_size) + CELL_ROOM) && !text.is_blank() {
            let is_number = matches!(value, Value::Number(_));
            self.cells.insert(at, Cell { value: text, look: style.look, is_number, ..Cell::default() });
        }
    }

    pub fn add_merge(&mut self, area: Area) {
        if self.take_room(CELL_ROOM / 2) {
            self.merges.push(area);
        }
    }

    pub fn add_link(&mut self, area: Area, target: &str) {
        let target = target.trim();
        let spans = self.cells.get(&area.first).map_or(0, |cell| cell.value.spans().len());
        // A link on an empty cell is what is left of a deleted text.
        if !target.is_empty()
            && self.take_room(spans * target.len() + CELL_ROOM)
            && let Some(cell) = self.cells.get_mut(&area.first)
        {
            cell.value.mark(|marks| marks.link = Some(target.into()));
        }
    }

    pub fn add_note(&mut self, at: Address, text: Text) {
        if !text.is_blank() && self.take_room(text.size() + 2 * CELL_ROOM) {
            self.cells.entry(at).or_default().notes.push(Note { kind: Aside::Note, text });
        }
    }

    /// A tick box or a radio button goes in the cell under its little square.
    pub fn add_tick(&mut self, bounds: Rect, tick: Tick, label: Text) {
        if self.take_room(label.size() + SHAPE_ROOM) {
            let at = self.grid.cell_at(Point { x: bounds.left + 7.0, y: bounds.centre().y });
            let ticks = &mut self.cells.entry(at).or_default().ticks;
            // Pasting a row again leaves copies on top of each other. The last is the one that shows.
            if let Some(copy) = ticks
                .iter_mut()
                .rev()
                .take(64)
                .find(|old| (old.left - bounds.left).abs() < 1.0 && old.label == label)
            {
                copy.tick = tick;
            } else {
                ticks.push(TickBox { left: bounds.left, tick, label });
            }
        }
    }

    pub fn add_shape(&mut self, shape: Shape) {
        if self.shapes.len() == MAX_SHAPES {
            self.omit(Omission::LaterCells);
        } else if self.take_room(shape.text.size() + SHAPE_ROOM) {
            self.shapes.push(shape);
        }
    }

    /// The text of a button, or of anything else that stands on its own.
    pub fn add_caption(&mut self, bounds: Rect, text: Text) {
        self.add_shape(Shape { id: None, bounds, text, form: Form::Figure, group: None });
    }

    /// The entry is nothing where the picture cannot be asked for.
    pub fn add_picture(&mut self, mut shape: Shape, entry: Option<String>) {
        let at = self.grid.cell_at(shape.position());
        shape.text = Content::Picture { name: format!("picture {at}").into(), description: "".into() }.into();
        self.add_shape(shape);
        self.omit(Omission::UnreachablePictures);
        if let Some(entry) = entry.filter(|entry| self.take_room(entry.len() + SHAPE_ROOM)) {
            self.pictures.push(PlacedPicture { at, entry });
        }
    }
}
