//! What every file and page is read into, and all that is done with it: writing it out, finding its sections,
//! and choosing from it. Nothing here does I/O, or knows a file format.

mod block;
mod colour;
mod diff;
mod front;
mod keyword;
mod legend;
mod mask;
mod omission;
mod outline;
mod part;
#[cfg(test)]
pub mod samples;
mod sections;
mod select;
mod text;
mod write;

use bytes::Bytes;
use serde::{Deserialize, Serialize};

pub use crate::text::comparable;
pub use block::{Arrow, Block, Cell, Heads, Role, Row};
pub use colour::{Colour, Rgb};
pub use diff::{ChangedBlock, Changes, diff};
pub use front::Matter;
pub use legend::Legend;
pub use omission::{Numbers, Omission};
pub use outline::Outline;
pub use part::numbers;
pub use sections::{Section, numbered, with_digits};
pub use select::{Passages, Selection};
pub use text::{Aside, Content, Marks, Position, Span, Text, Tick};
pub use write::WrittenPart;

/// The content of a file or a page.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Document {
    pub layout: Layout,
    pub parts: Vec<Part>,
    /// What could not be read into the parts.
    pub omissions: Vec<Omission>,
    /// The pictures whose place the parts' text does not tell.
    pub pictures: Vec<Picture>,
    /// The entry of an archive that this comes from.
    pub entry: Option<String>,
    /// Every part that can be asked for, whether or not it is here.
    pub part_names: Vec<String>,
    /// Whether this is only what was chosen from a document.
    pub is_selection: bool,
}

/// What a document's parts are, or what it has in their place.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub enum Layout {
    /// One run of text, divided only by its headings.
    #[default]
    Prose,
    /// The same, where the file is itself text.
    Text {
        encoding: String,
    },
    Sheets,
    Slides,
    /// Every page has its part, though it may be empty. A section runs on from one page to the next.
    Pages,
    Diagrams,
    /// One image, or the pieces of a long one.
    Images(Vec<Image>),
    Archive(Vec<Entry>),
}

/// A sheet, a slide or a page.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Part {
    /// Empty for the body of prose.
    pub name: String,
    pub hidden: bool,
    /// It holds more than its reader had room for.
    pub is_cut: bool,
    pub blocks: Vec<Block>,
}

/// An image that a model's API accepts.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Image {
    pub bytes: Bytes,
    pub format: ImageType,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ImageType {
    Png,
    Jpeg,
    Gif,
    Webp,
}

/// A file inside an archive.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entry {
    pub name: String,
    pub size: u64,
}

/// A picture in a workbook, which is shown when it is asked for by name.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Picture {
    pub name: String,
    /// As in `画面!B12`.
    pub place: String,
}

impl ImageType {
    pub fn media_type(self) -> &'static str {
        match self {
            Self::Png => "image/png",
            Self::Jpeg => "image/jpeg",
            Self::Gif => "image/gif",
            Self::Webp => "image/webp",
        }
    }
}

impl Layout {
    pub fn is_prose(&self) -> bool {
        matches!(self, Self::Prose | Self::Text { .. })
    }
}

impl Part {
    pub fn new(name: impl Into<String>, blocks: Vec<Block>) -> Self {
        Self { name: name.into(), blocks, ..Self::default() }
    }
}

impl Document {
    pub fn new(layout: Layout, parts: Vec<Part>) -> Self {
        let document = Self { layout, parts, ..Self::default() };
        Self { part_names: document.list_parts(), ..document }
    }

    pub fn omitting(mut self, omissions: impl IntoIterator<Item = Omission>) -> Self {
        self.omissions.extend(omissions);
        self
    }

    /// The blocks of all parts. A block is known by its place among these.
    pub fn blocks(&self) -> impl Iterator<Item = &Block> {
        self.parts.iter().flat_map(|part| &part.blocks)
    }

    /// A copy that has only the blocks that are true in `kept`, and the parts that hold those.
    fn with_only(&self, kept: &[bool]) -> Self {
        let mut kept = kept.iter();
        let parts = self.parts.iter().filter_map(|part| {
            let blocks = part.blocks.iter().filter(|_| kept.next() == Some(&true));
            let blocks: Vec<_> = blocks.cloned().collect();
            (!blocks.is_empty()).then(|| Part { name: part.name.clone(), blocks, ..*part })
        });
        self.with_parts(parts.collect())
    }

    /// A choice from this document that consists of `parts`.
    fn with_parts(&self, parts: Vec<Part>) -> Self {
        Self {
            layout: self.layout.clone(),
            parts,
            omissions: self.omissions.clone(),
            pictures: self.pictures.clone(),
            entry: self.entry.clone(),
            part_names: self.part_names.clone(),
            is_selection: true,
        }
    }
}
