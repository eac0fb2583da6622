//! One cell, with all that is attached to it.

use std::rc::Rc;

use super::grid::Address;
use super::style::{Side, Style};
use crate::document::{Aside, Colour, Content, Text, Tick};

#[derive(Default)]
pub(super) struct Cell {
    pub value: Text,
    pub style: Rc<Style>,
    /// The value, if it is a number or a date.
    pub number: Option<f64>,
    /// How far in its text starts, in half-width spaces, whether they were typed or come from its style.
    pub indent: u8,
    /// The last cell of the merged area that starts here.
    pub merged_to: Option<Address>,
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

impl Cell {
    pub fn has_value(&self) -> bool {
        !self.value.is_blank()
    }

    pub fn starts_at_left(&self) -> bool {
        self.style.alignment.across.map_or(self.number.is_none(), |side| side == Side::Start)
    }

    pub fn hide(&mut self) {
        self.value.mark(|marks| marks.is_hidden = true);
    }

    /// Its tick boxes, its value and its notes.
    pub fn into_text(self) -> Text {
        let Self { mut value, marked_fill, mut ticks, notes, .. } = self;
        value.mark(|marks| marks.fill = marked_fill);
        if !ticks.is_empty() {
            ticks.sort_by(|a, b| a.left.total_cmp(&b.left));
            let words = ticks.into_iter().flat_map(|tick| [Content::Tick(tick.tick).into(), tick.label]);
            value = Text::joined(words.chain([value]).filter(|word| !word.is_blank()), " ");
        }
        notes.into_iter().for_each(|note| value.append(Text::aside(note.kind, note.text)));
        value
    }
}

/// Both formats count the states alike.
pub(super) fn numbered_tick(state: u32) -> Tick {
    match state {
        0 => Tick::Off,
        1 => Tick::On,
        _ => Tick::Mixed,
    }
}
