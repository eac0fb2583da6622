//! One sheet, whichever format it came from. Everything added to it takes room, and is dropped once there is none.

use std::collections::{BTreeMap, BTreeSet};

use super::Omission;
use super::colour::Colour;
use super::geometry::{Point, Rect};
use super::grid::{Address, Area, Grid};
use super::legend::{Legend, Mark};
use super::shape::{Form, Shape};
use super::style::{Ink, Look, Style};
use super::text::{Marked, Run, one_line, tagged};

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
    pub pictures: Vec<PackedPicture>,
    pub legend: Legend,
    pub omissions: BTreeSet<Omission>,
    room: usize,
    room_used: usize,
}

#[derive(Default)]
pub(super) struct Cell {
    pub value: Marked,
    pub look: Look,
    pub is_number: bool,
    /// It only shows that the cell above is merged down to here.
    pub is_continuation: bool,
    /// The background, once it is judged to mean something.
    pub marked_fill: Option<Colour>,
    /// They stand before the value.
    pub ticks: Vec<TickBox>,
    pub notes: Vec<String>,
}

pub(super) struct TickBox {
    pub left: f64,
    pub tick: Tick,
    pub label: String,
}

pub(super) struct PackedPicture {
    pub at: Address,
    pub entry: String,
}

pub(super) enum Value<'a> {
    Empty,
    /// A shared text for which there was no room.
    Unread,
    Text(&'a [Run]),
    Number(f64),
    Truth(bool),
    /// One with no saved value.
    Formula(&'a str),
}

#[derive(Clone, Copy)]
pub(super) enum Tick {
    Off,
    On,
    Mixed,
}

impl Tick {
    /// Both formats count the states alike.
    pub fn numbered(state: u32) -> Self {
        match state {
            0 => Self::Off,
            1 => Self::On,
            _ => Self::Mixed,
        }
    }

    pub fn mark(self) -> &'static str {
        match self {
            Self::Off => "[ ]",
            Self::On => "[x]",
            Self::Mixed => "[-]",
        }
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
        let own_text = |text: String| vec![Run::plain(text)];
        let runs = match *value {
            Value::Empty => {
                self.take_room(EMPTY_CELL_ROOM);
                return;
            }
            Value::Unread => {
                self.omit(Omission::LaterCells);
                &own_text("[cut]".into())
            }
            Value::Text(runs) => match style.format.around_text() {
                Some((before, after)) => &[&own_text(before), runs, &own_text(after)].concat(),
                None => runs,
            },
            Value::Number(number) => &own_text(style.format.number(number)),
            Value::Truth(is_true) if style.is_tick_box => {
                self.legend.add(Mark::Tick);
                &own_text(Tick::numbered(is_true.into()).mark().into())
            }
            Value::Truth(is_true) => &own_text(is_true.to_string().to_uppercase()),
            Value::Formula(formula) => {
                self.legend.add(Mark::Formula);
                &own_text(format!("[={formula}]"))
            }
        };
        let marked = Marked::new(runs, style.ink, &mut self.legend);
        // Text that comes to nothing has taken time all the same.
        let size = marked.text.len().max(runs.iter().map(|run| run.text.len() + 1).sum());
        if self.take_room(size + CELL_ROOM) && !marked.text.is_empty() {
            let is_number = matches!(value, Value::Number(_));
            self.cells.insert(at, Cell { value: marked, look: style.look, is_number, ..Cell::default() });
        }
    }

    pub fn add_merge(&mut self, area: Area) {
        if self.take_room(CELL_ROOM / 2) {
            self.merges.push(area);
        }
    }

    pub fn add_link(&mut self, area: Area, target: &str) {
        let target = one_line(target);
        let text_bytes = self.cells.get(&area.first).map_or(0, |cell| cell.value.text.len());
        if target.is_empty() || !self.take_room(text_bytes + target.len() + CELL_ROOM) {
            return;
        }
        // A link on an empty cell is what is left of a deleted text.
        if let Some(Cell { value, .. }) = self.cells.get_mut(&area.first)
            && value.text.trim_end_matches('/') != target.trim_start_matches("mailto:").trim_end_matches('/')
        {
            value.text.insert(0, '[');
            value.text.extend(["](", &target, ")"]);
        }
    }

    pub fn add_note(&mut self, at: Address, note: String) {
        if !note.is_empty() && self.take_room(note.len() + 2 * CELL_ROOM) {
            self.legend.add(Mark::Note);
            self.cells.entry(at).or_default().notes.push(note);
        }
    }

    /// A tick box or a radio button goes in the cell under its little square.
    pub fn add_tick(&mut self, bounds: Rect, tick: Tick, label: &str) {
        if self.take_room(label.len() + SHAPE_ROOM) {
            self.legend.add(Mark::Tick);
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
                ticks.push(TickBox { left: bounds.left, tick, label: label.to_owned() });
            }
        }
    }

    pub fn add_shape(&mut self, shape: Shape) {
        if self.shapes.len() == MAX_SHAPES {
            self.omit(Omission::LaterCells);
        } else if self.take_room(shape.text.len() + SHAPE_ROOM) {
            self.shapes.push(shape);
        }
    }

    /// The text of a button, or of anything else that stands on its own.
    pub fn add_caption(&mut self, bounds: Rect, text: String) {
        self.add_shape(Shape { id: None, bounds, text, form: Form::Figure, group: None });
    }

    /// The entry is nothing where the picture cannot be asked for.
    pub fn add_picture(&mut self, mut shape: Shape, entry: Option<String>) {
        let at = self.grid.cell_at(shape.position());
        shape.text = format!("[picture {at}]");
        self.add_shape(shape);
        self.omit(Omission::Pictures);
        if let Some(entry) = entry.filter(|entry| self.take_room(entry.len() + SHAPE_ROOM)) {
            self.pictures.push(PackedPicture { at, entry });
        }
    }

    /// The text of a note or a shape, with all its marks.
    pub fn marked(&mut self, runs: &[Run]) -> String {
        Marked::new(runs, Ink::default(), &mut self.legend).into_text()
    }

    pub fn marked_hidden(&mut self, text: &str) -> String {
        if text.is_empty() {
            return String::new();
        }
        self.legend.add(Mark::Hidden);
        tagged("hidden", text)
    }
}
