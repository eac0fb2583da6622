//! What the readers make of a file.

use bytes::Bytes;

use super::Omission;

pub struct Extracted {
    pub content: Content,
    /// The entry of an archive that `content` comes from.
    pub entry: Option<String>,
    /// Every part that can be asked for, whether or not `content` holds it.
    pub part_names: Vec<String>,
    /// Whether `content` is only what a `part` or `keyword` selected.
    pub is_selection: bool,
    pub pictures: Vec<Picture>,
    pub omissions: Vec<Omission>,
}

pub enum Content {
    Text {
        text: String,
        encoding: &'static str,
    },
    Parts(PartKind, Vec<Part>),
    /// One image, or the pieces of a long one.
    Images(Vec<Image>),
    Entries(Vec<Entry>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PartKind {
    Sheet,
    /// The text under one heading of a Word document.
    Section,
    Slide,
    Page,
    Diagram,
}

#[derive(Default)]
pub struct Part {
    pub name: String,
    pub hidden: bool,
    /// How many headings stand above this one. Asking for a part also gives the deeper ones that follow it.
    pub depth: u8,
    pub text: String,
}

/// An image that a model's API accepts.
pub struct Image {
    pub bytes: Bytes,
    pub media_type: &'static str,
}

/// A file inside an archive.
pub struct Entry {
    pub name: String,
    pub size: u64,
}

/// A picture in a workbook, which is shown when it is asked for by name.
pub struct Picture {
    pub name: String,
    /// As in `画面!B12`.
    pub place: String,
}

impl Extracted {
    pub(super) fn new(content: Content) -> Self {
        Self {
            content,
            entry: None,
            part_names: Vec::new(),
            is_selection: false,
            pictures: Vec::new(),
            omissions: Vec::new(),
        }
    }

    /// For what was read inside the part `outer`, whose own parts are asked for as `outer/inner`.
    pub(super) fn with_parts_below(mut self, outer: &str) -> Self {
        let pictures = self.pictures.iter_mut().map(|picture| &mut picture.name);
        for name in self.part_names.iter_mut().chain(pictures) {
            *name = format!("{outer}/{name}");
        }
        self
    }

    pub(super) fn omitting(mut self, omissions: impl IntoIterator<Item = Omission>) -> Self {
        self.omissions.extend(omissions);
        self
    }
}
