//! The `part` that a reader was asked for.

use bytes::Bytes;

use super::{Budget, Unreadable, picture};
use crate::document::{Document, comparable};

pub(super) fn narrowed(document: Document, wanted: Option<&str>) -> Document {
    match wanted {
        Some(wanted) => document.with_only_part(wanted),
        None => document,
    }
}

/// For what was read inside the part `outer`, whose own parts are asked for as `outer/inner`.
pub(super) fn below(outer: &str, mut document: Document) -> Document {
    let pictures = document.pictures.iter_mut().map(|picture| &mut picture.name);
    for name in document.part_names.iter_mut().chain(pictures) {
        *name = format!("{outer}/{name}");
    }
    document
}

pub(super) fn picture_name(index: usize) -> String {
    format!("picture {}", index + 1)
}

/// A picture that was asked for: `picture 2`, or `picture 2/7-9` for some pieces of a long one.
pub(super) struct WantedPicture {
    pub index: usize,
    pub pieces: Option<String>,
}

impl WantedPicture {
    pub fn read(&self, bytes: Bytes, budget: &Budget) -> Result<Document, Unreadable> {
        Ok(below(&picture_name(self.index), picture::read(bytes, self.pieces.as_deref(), budget)?))
    }
}

pub(super) fn wanted_picture(wanted: Option<&str>, count: usize) -> Option<WantedPicture> {
    let wanted = comparable(wanted?);
    let (number, pieces) = match wanted.strip_prefix("picture")?.split_once('/') {
        Some((number, pieces)) => (number, Some(pieces.to_owned())),
        None => (wanted.strip_prefix("picture")?, None),
    };
    let index = number.parse::<usize>().ok()?.checked_sub(1)?;
    (index < count).then_some(WantedPicture { index, pieces })
}
