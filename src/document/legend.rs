//! The sentence that explains a document's marks. It names only those that were written.

#[derive(Clone, Copy)]
pub(super) enum Mark {
    Struck,
    Colour,
    Fill,
    EmptyCell,
    Circled,
    Hidden,
    Position,
    Merged,
    Note,
    RepeatedNote,
    Choices,
    Tick,
    Formula,
    Shape,
    Arrow,
}

const MEANINGS: [(Mark, &str); 15] = [
    (Mark::Struck, "~~x~~ is struck out"),
    (Mark::Colour, "[red: x] or [red row] gives the colour of text"),
    (Mark::Fill, "[grey fill: x] or [grey fill row] gives a background, except of headings"),
    (Mark::EmptyCell, "[grey fill] and [crossed out] are empty cells that look so"),
    (Mark::Circled, "[circled: x] has a ring drawn around it"),
    (Mark::Hidden, "[hidden row] and [hidden: x] do not show on the page"),
    (Mark::Position, "x^2 is raised and x_2 is lowered"),
    (Mark::Merged, "^ continues the merged cell above"),
    (Mark::Note, "[note: x] is a comment on its cell"),
    (Mark::RepeatedNote, "a note that ends in … is whole on an earlier sheet"),
    (Mark::Choices, "[choices: x] is what a drop-down list offers"),
    (Mark::Tick, "[x] is ticked and [ ] is not"),
    (Mark::Formula, "[=x] is a formula with no saved value"),
    (Mark::Shape, "[shape] starts the text of shapes drawn at that row"),
    (Mark::Arrow, "A -> B : label is a drawn arrow, with loose ends and labels matched by position"),
];

/// A set of marks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Legend(u32);

impl Legend {
    pub(super) fn add(&mut self, mark: Mark) {
        self.0 |= 1 << mark as u32;
    }

    pub fn merge(&mut self, other: Self) {
        self.0 |= other.0;
    }

    /// What each of the marks means, if there are any.
    pub fn sentence(self) -> Option<String> {
        let used = MEANINGS.iter().filter(|(mark, _)| self.0 & (1 << *mark as u32) != 0);
        let meanings = Vec::from_iter(used.map(|(_, meaning)| *meaning));
        (!meanings.is_empty()).then(|| format!("In a file's text, {}.", meanings.join("; ")))
    }
}
