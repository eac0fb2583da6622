//! What a reader meets besides text: pictures, embedded files, and things that it has to leave out.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};

use bytes::Bytes;

use super::compound;
use crate::document::{Block, Content, Document, Omission, Part, Text};
use crate::formats::canvas::Canvas;
use crate::formats::office_package::Package;
use crate::formats::part::picture_name;
use crate::formats::{Budget, Wanted, read_within};

pub(super) struct Extras<'a> {
    pub budget: &'a Budget,
    wanted_picture: Option<usize>,
    found: RefCell<Found>,
}

#[derive(Default)]
pub(super) struct Found {
    pub omissions: BTreeSet<Omission>,
    pub wanted_picture: Option<Bytes>,
    /// The content of the embedded files.
    pub embedded: Vec<Part>,
    /// Each by where the file stores it, with its number in the order of first use.
    pictures: HashMap<String, usize>,
    embedded_files: HashMap<String, usize>,
}

impl<'a> Extras<'a> {
    pub fn new(budget: &'a Budget, wanted_picture: Option<usize>) -> Self {
        Self { budget, wanted_picture, found: RefCell::default() }
    }

    pub fn finish(self) -> Found {
        self.found.into_inner()
    }

    pub fn omit(&self, omission: Omission) {
        self.found.borrow_mut().omissions.insert(omission);
    }

    pub fn blocks_of(&self, canvas: Canvas) -> Vec<Block> {
        canvas.into_blocks(&mut self.found.borrow_mut().omissions)
    }

    /// What stands in the text for a picture. Only the one that was asked for is loaded.
    pub fn picture(&self, stored_at: &str, description: &str, load: impl FnOnce() -> Option<Bytes>) -> Text {
        self.omit(Omission::Pictures);
        let mut found = self.found.borrow_mut();
        let next = found.pictures.len();
        let index = *found.pictures.entry(stored_at.to_owned()).or_insert(next);
        if index == next && Some(index) == self.wanted_picture {
            found.wanted_picture = load();
        }
        Content::Picture { name: picture_name(index).into(), description: description.trim().into() }.into()
    }

    /// What stands in the text for an embedded file, whose content goes to the end of the document.
    /// Nothing if it cannot be read.
    pub fn embedded_file(&self, stored_at: &str, load: impl FnOnce() -> Option<Bytes>) -> Option<Text> {
        let known = self.found.borrow().embedded_files.get(stored_at).copied();
        let number = known.unwrap_or(self.found.borrow().embedded_files.len() + 1);
        let name = format!("embedded file {number}");
        if known.is_none() {
            let document = load().and_then(|bytes| {
                let (file_name, bytes) = self.unwrapped(bytes)?;
                self.read_inner(file_name, bytes)
            });
            let Some(document) = document else {
                self.omit(Omission::EmbeddedFiles);
                return None;
            };
            let mut found = self.found.borrow_mut();
            found.embedded_files.insert(stored_at.to_owned(), number);
            found.embedded.extend(document.parts.into_iter().map(|part| Part {
                name: if part.name.is_empty() { name.clone() } else { format!("{name}: {}", part.name) },
                ..part
            }));
        }
        Some(Content::Picture { name: name.into(), description: "".into() }.into())
    }

    /// A file inside this one. What it leaves out, this one does. Its hidden parts and its pictures are left out too.
    pub fn read_inner(&self, name: &str, bytes: Bytes) -> Option<Document> {
        let mut document = read_within(name, bytes, &Wanted::default(), self.budget).ok()?;
        for omission in std::mem::take(&mut document.omissions) {
            // Its own numbers for pictures and pages would be taken for this file's.
            let is_general =
                matches!(omission, Omission::LooseArrows | Omission::Charts | Omission::DrawnOver);
            self.omit(if is_general { omission } else { Omission::PartOfEmbeddedFiles });
        }
        document.parts.retain(|part| !part.hidden && !part.blocks.is_empty());
        let blocks = document.parts.iter_mut().flat_map(|part| &mut part.blocks);
        blocks.flat_map(Block::texts_mut).for_each(unnumber_pictures);
        Some(document).filter(|document| !document.parts.is_empty())
    }

    /// The file that an OLE object holds, with a name that tells its format.
    fn unwrapped(&self, object: Bytes) -> Option<(&'static str, Bytes)> {
        let inner = compound::open(&object).ok().and_then(|mut file| {
            ["Package", "CONTENTS"].into_iter().find_map(|name| compound::stream(&mut file, name))
        });
        let bytes = inner.map_or(object, Bytes::from);
        let main_part = Package::open(&bytes, self.budget)
            .ok()
            .and_then(|package| Some(package.relations("").ok()?.first("officeDocument")?.to_owned()));
        let name = match main_part.as_deref().and_then(|part| part.split('/').next()) {
            Some("word") => ".docx",
            Some("ppt") => ".pptx",
            // The other formats that can be read are known by their first bytes.
            _ if bytes.starts_with(b"<") => return None,
            _ => ".xlsx",
        };
        Some((name, bytes))
    }
}

fn unnumber_pictures(text: &mut Text) {
    if text.spans().iter().any(|span| matches!(span.content, Content::Picture { .. })) {
        let spans = text.spans().iter().map(|span| {
            let mut one = Text::from(match span.content.clone() {
                Content::Picture { description, .. } => {
                    Content::Picture { name: "picture".into(), description }
                }
                other => other,
            });
            one.mark(|marks| marks.clone_from(&span.marks));
            one
        });
        *text = Text::joined(spans, "");
    }
}
