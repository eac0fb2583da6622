//! A file's bytes, or a page's markup, as a [`Document`]. Nothing here does I/O.

mod archive;
mod binary;
mod budget;
mod canvas;
mod diagram;
mod element;
mod font;
mod format;
mod from_whole;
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
pub use from_whole::part_of;
pub use kind::Kind;
pub use picture::image_type;
pub use text::{TextEncoding, UnknownEncoding};
pub use unreadable::Unreadable;

use crate::document::Document;
use format::Format;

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

fn read_within(name: &str, bytes: Bytes, wanted: &Wanted, budget: &Budget) -> Result<Document, Unreadable> {
    let part = wanted.part.as_deref();
    match Format::of(name, &bytes)? {
        Format::Image => picture::read(bytes, part, budget),
        Format::Workbook => workbook::read(&bytes, part, budget),
        Format::Office(format) => office::read(&bytes, format, part, budget),
        Format::Pdf => pdf::read(bytes, part, budget),
        Format::Archive => archive::read(&bytes, wanted, budget),
        Format::Mail => mail::read(format::without_preamble(&bytes), wanted, budget),
        Format::Rtf => Ok(rtf::read(&bytes, part)),
        Format::Exported => text::read_exported(&bytes, wanted),
        Format::Text => text::read(name, &bytes, wanted, budget),
    }
}
