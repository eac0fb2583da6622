//! Word and PowerPoint files, old and new, as text under headings or on slides.
//!
//! [`docx`] and [`doc`] feed a [`word::Story`]. [`pptx`] and [`ppt`] put shapes on a canvas, through [`drawing`]
//! and [`art`], which also read the drawings in Word files.

mod art;
mod compound;
mod doc;
mod docx;
mod drawing;
mod equation;
mod extras;
mod numerals;
mod ppt;
mod pptx;
mod slide;
mod source;
pub(super) mod symbols;
mod table;
mod theme;
mod word;

use self::extras::Extras;
use super::font::unmark_ordinary_colours;
use super::{Budget, Unreadable, part};
use crate::document::{Block, Document, Layout, Part};

#[derive(Clone, Copy)]
pub(super) enum Format {
    Docx,
    Doc,
    Pptx,
    Ppt,
}

pub(super) fn read(
    bytes: &[u8],
    format: Format,
    wanted: Option<&str>,
    budget: &Budget,
) -> Result<Document, Unreadable> {
    let wanted_picture = part::wanted_picture(wanted, usize::MAX);
    let extras = Extras::new(budget, wanted_picture.as_ref().map(|wanted| wanted.index));
    let (layout, mut parts) = match format {
        Format::Docx => (Layout::Prose, docx::read(bytes, &extras)?),
        Format::Doc => (Layout::Prose, doc::read(bytes, &extras)?),
        Format::Pptx => (Layout::Slides, pptx::read(bytes, &extras)?),
        Format::Ppt => (Layout::Slides, ppt::read(bytes, &extras)?),
    };
    budget.check()?;
    let found = extras.finish();
    if let Some((wanted, bytes)) = wanted_picture.zip(found.wanted_picture) {
        return wanted.read(bytes, budget);
    }
    unmark_ordinary_colours(parts.iter_mut().flat_map(|part| &mut part.blocks));
    for part in found.embedded {
        parts.push(if layout.is_prose() { under_heading(part) } else { part });
    }
    Ok(part::narrowed(Document::new(layout, parts).omitting(found.omissions), wanted))
}

/// The parts of prose are not named where it is written, so a heading says where an embedded file starts.
fn under_heading(part: Part) -> Part {
    let heading = Block::Heading { level: 1, text: part.name.as_str().into() };
    let lowered = part.blocks.into_iter().map(|block| match block {
        Block::Heading { level, text } => Block::Heading { level: level + 1, text },
        other => other,
    });
    Part::new("", [heading].into_iter().chain(lowered).collect())
}
