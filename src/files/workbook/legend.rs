//! The sentence that explains a workbook's marks. It names only those that occur.

use std::fmt;

#[derive(Clone, Copy)]
pub(super) enum Mark {
    Struck,
    Colour,
    Fill,
    Hidden,
    Merged,
    Note,
    RepeatedNote,
    Tick,
    Formula,
    Shape,
    Arrow,
}

const MEANINGS: [(Mark, &str); 11] = [
    (Mark::Struck, "~~x~~ is struck out"),
    (Mark::Colour, "[red: x] or [red row] gives the colour of text"),
    (Mark::Fill, "[grey fill: x] or [grey fill row] gives a background, except of headings"),
    (Mark::Hidden, "[hidden row] and [hidden: x] do not show in Excel"),
    (Mark::Merged, "^ continues the merged cell above"),
    (Mark::Note, "[note: x] is a comment on its cell"),
    (Mark::RepeatedNote, "a note that ends in … is whole on an earlier sheet"),
    (Mark::Tick, "[x] is ticked and [ ] is not"),
    (Mark::Formula, "[=x] is a formula with no saved value"),
    (Mark::Shape, "[shape] starts the text of shapes drawn at that row"),
    (Mark::Arrow, "A -> B : label is a drawn arrow, with loose ends and labels matched by position"),
];

/// A set of marks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Legend(u16);

impl Legend {
    pub(super) fn add(&mut self, mark: Mark) {
        self.0 |= 1 << mark as u16;
    }

    pub(super) fn merge(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl fmt::Display for Legend {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let used = MEANINGS.iter().filter(|(mark, _)| self.0 & (1 << *mark as u16) != 0);
        let meanings = Vec::from_iter(used.map(|(_, meaning)| *meaning));
        write!(out, "In the sheets, {}.", meanings.join("; "))
    }
}
