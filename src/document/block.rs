//! The pieces of a part. Each is written as one line.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::text::Text;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Block {
    /// A number that the file's program puts before the heading is the start of its text.
    Heading {
        level: u8,
        text: Text,
    },
    /// `indent` counts the lists or shapes that it stands inside.
    Paragraph {
        indent: u8,
        text: Text,
    },
    Row(Row),
    /// The texts of shapes that are drawn side by side over a sheet.
    Shapes(Vec<Text>),
    Arrow(Box<Arrow>),
    /// A line of a file or page that is itself text, with its line break. It is written as it came.
    Source {
        line: String,
        role: Role,
    },
    /// It stands for blocks that were not chosen.
    Gap,
}

/// What a block is to the blocks around it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Role {
    Heading(u8),
    Row {
        starts_table: bool,
        is_header: bool,
    },
    /// It is drawn over a sheet, and may so stand between the rows of one table.
    Drawing,
    Body,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Row {
    /// In the order of their columns. An empty one need not be listed.
    pub cells: Vec<Cell>,
    pub starts_table: bool,
    /// It names the columns of the rows below.
    pub is_header: bool,
    pub is_hidden: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Cell {
    /// From 0.
    pub column: u32,
    pub text: Text,
    /// The merged cell above reaches down to here.
    pub continues_above: bool,
    /// Its depth in a tree that runs down its column.
    pub indent: u8,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Arrow {
    pub from: Text,
    pub to: Text,
    pub heads: Heads,
    pub label: Text,
}

/// Where a line has arrowheads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Heads {
    None,
    AtEnd,
    Both,
}

impl Row {
    /// The row at `index` of a table whose first row is its header.
    pub fn in_table(index: usize, cells: Vec<Cell>) -> Self {
        Self { cells, starts_table: index == 0, is_header: index == 0, is_hidden: false }
    }

    /// The cells that show something of their own.
    pub fn filled_cells(&self) -> impl Iterator<Item = &Cell> {
        self.cells.iter().filter(|cell| !cell.text.is_blank())
    }
}

impl Cell {
    pub fn new(column: usize, text: Text) -> Self {
        Self { column: column as u32, text: text.trimmed(), ..Self::default() }
    }

    pub fn continuing_above(column: usize) -> Self {
        Self { column: column as u32, continues_above: true, ..Self::default() }
    }
}

impl Arrow {
    /// A line that was drawn from `start` to `end`. It is turned round if only its start has a head.
    pub fn drawn([start, end]: [Text; 2], [head_at_start, head_at_end]: [bool; 2], label: Text) -> Self {
        let (from, to, heads) = match (head_at_start, head_at_end) {
            (false, true) => (start, end, Heads::AtEnd),
            (true, false) => (end, start, Heads::AtEnd),
            (true, true) => (start, end, Heads::Both),
            (false, false) => (start, end, Heads::None),
        };
        Self { from, to, heads, label }
    }
}

impl Heads {
    pub(super) fn sign(self) -> &'static str {
        match self {
            Self::None => " -- ",
            Self::AtEnd => " -> ",
            Self::Both => " <-> ",
        }
    }
}

impl From<Arrow> for Block {
    fn from(arrow: Arrow) -> Self {
        Self::Arrow(Box::new(arrow))
    }
}

impl Block {
    pub fn paragraph(text: Text) -> Self {
        Self::Paragraph { indent: 0, text }
    }

    pub fn role(&self) -> Role {
        match self {
            Self::Heading { level, .. } => Role::Heading(*level),
            Self::Paragraph { .. } | Self::Gap => Role::Body,
            Self::Row(row) => Role::Row { starts_table: row.starts_table, is_header: row.is_header },
            Self::Shapes(_) | Self::Arrow(_) => Role::Drawing,
            Self::Source { role, .. } => *role,
        }
    }

    /// The words alone, with a tab between cells.
    pub fn plain(&self) -> Cow<'_, str> {
        self.plain_by(Text::plain)
    }

    /// The same without the words that are struck out or hidden.
    pub(super) fn plain_in_force(&self) -> Cow<'_, str> {
        self.plain_by(Text::plain_in_force)
    }

    fn plain_by(&self, words: fn(&Text) -> Cow<'_, str>) -> Cow<'_, str> {
        let joined = |texts: Vec<&Text>| Vec::from_iter(texts.into_iter().map(words)).join("\t").into();
        match self {
            Self::Heading { text, .. } | Self::Paragraph { text, .. } => words(text),
            Self::Row(row) => joined(row.filled_cells().map(|cell| &cell.text).collect()),
            Self::Shapes(texts) => joined(texts.iter().collect()),
            Self::Arrow(arrow) => joined(vec![&arrow.from, &arrow.to, &arrow.label]),
            Self::Source { line, role: Role::Heading(_) } => {
                line.trim_start_matches(['#', '*']).trim().into()
            }
            Self::Source { line, .. } => line.trim_end().into(),
            Self::Gap => "".into(),
        }
    }

    /// Whether it is an empty line.
    pub fn is_blank(&self) -> bool {
        matches!(self, Self::Source { line, .. } if line.trim().is_empty())
    }

    /// Without its comments and notes.
    pub fn without_asides(&self) -> Self {
        let mut block = self.clone();
        block.texts_mut().into_iter().for_each(|text| *text = text.without_asides());
        block
    }

    pub fn texts(&self) -> Vec<&Text> {
        match self {
            Self::Heading { text, .. } | Self::Paragraph { text, .. } => vec![text],
            Self::Row(row) => row.cells.iter().map(|cell| &cell.text).collect(),
            Self::Shapes(texts) => texts.iter().collect(),
            Self::Arrow(arrow) => vec![&arrow.from, &arrow.to, &arrow.label],
            Self::Source { .. } | Self::Gap => Vec::new(),
        }
    }

    /// A row has one for each cell that it lists.
    pub fn texts_mut(&mut self) -> Vec<&mut Text> {
        match self {
            Self::Heading { text, .. } | Self::Paragraph { text, .. } => vec![text],
            Self::Row(row) => row.cells.iter_mut().map(|cell| &mut cell.text).collect(),
            Self::Shapes(texts) => texts.iter_mut().collect(),
            Self::Arrow(arrow) => vec![&mut arrow.from, &mut arrow.to, &mut arrow.label],
            Self::Source { .. } | Self::Gap => Vec::new(),
        }
    }

    /// Several blocks as the text of one cell or comment, with a line for each.
    pub fn flattened(blocks: Vec<Self>) -> Text {
        let line = |block| match block {
            Self::Heading { text, .. } => text,
            Self::Paragraph { indent, text } => {
                Text::joined(["  ".repeat(indent.into()).as_str().into(), text], "")
            }
            Self::Row(row) => Text::joined(row.cells.into_iter().map(|cell| cell.text), "|"),
            Self::Shapes(texts) => Text::joined(texts, "|"),
            Self::Arrow(arrow) => {
                let ends = Text::joined([arrow.from, arrow.to], arrow.heads.sign());
                if arrow.label.is_blank() { ends } else { Text::joined([ends, arrow.label], " : ") }
            }
            Self::Source { line, .. } => line.trim_end().into(),
            Self::Gap => "…".into(),
        };
        Text::joined(blocks.into_iter().map(line), "\n").trimmed()
    }
}
