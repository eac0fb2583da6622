//! A file's bytes, or a page's markup, as a [`Document`]. Nothing here does I/O.

mod archive;
mod binary;
mod budget;
mod canvas;
mod diagram;
mod element;
mod font;
mod html;
mod kind;
mod mail;
pub mod markup;
mod office;
mod office_package;
mod package;
mod part;
mod pdf;
mod picture;
mod rtf;
mod text;
mod unreadable;
mod workbook;

use bytes::Bytes;
use serde::{Deserialize, Serialize};

pub use budget::Budget;
pub use kind::Kind;
pub use picture::image_type;
pub use text::{TextEncoding, UnknownEncoding};
pub use unreadable::Unreadable;

use crate::document::{Document, Layout, Omission, comparable};
use kind::Format;

/// A workbook of screenshots is large while its text is small.
pub const MAX_BYTES: usize = 32 << 20;

/// What the caller wants of a file. By default, all of it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Wanted {
    /// A sheet, heading, page range, picture or archive entry.
    pub part: Option<String>,
    pub encoding: Option<TextEncoding>,
}

pub fn read(name: &str, bytes: Bytes, wanted: &Wanted, budget: &Budget) -> Result<Document, Unreadable> {
    // To a parser, a stream that the budget ended looks like damage.
    read_within(name, bytes, wanted, budget).map_err(|reason| budget.check().err().unwrap_or(reason))
}

/// What [`read`] gives for a `part`, taken from what it gave for the whole file. `None` if that may not hold it.
pub fn part_of(whole: &Document, part: &str) -> Option<Document> {
    let is_partial = whole.parts.iter().any(|part| part.is_cut)
        || whole.omissions.iter().any(|omission| matches!(omission, Omission::LaterPages(_)));
    let may_be_inside = matches!(whole.layout, Layout::Archive(_) | Layout::Images(_))
        || whole.omissions.contains(&Omission::Attachments)
        || comparable(part).starts_with("picture");
    if is_partial || may_be_inside {
        return None;
    }
    Some(whole.with_only_part(part)).filter(|found| !found.omissions.contains(&Omission::NoSuchPart))
}

fn read_within(name: &str, bytes: Bytes, wanted: &Wanted, budget: &Budget) -> Result<Document, Unreadable> {
    let part = wanted.part.as_deref();
    match Format::of(name, &bytes)? {
        Format::Image => picture::read(bytes, part, budget),
        Format::Workbook => workbook::read(&bytes, part, budget),
        Format::Office(format) => office::read(&bytes, format, part, budget),
        Format::Pdf => pdf::read(bytes, part, budget),
        Format::Archive => archive::read(&bytes, wanted, budget),
        Format::Mail => mail::read(kind::without_preamble(&bytes), wanted, budget),
        Format::Rtf => Ok(rtf::read(&bytes, part)),
        Format::Exported => text::read_exported(&bytes, wanted),
        Format::Text => text::read(name, &bytes, wanted, budget),
    }
}
