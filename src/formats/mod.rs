//! A file's bytes, or a page's markup, as a [`Document`]. Nothing here does I/O.

mod archive;
mod budget;
mod diagram;
mod kind;
pub mod markup;
mod office;
mod package;
mod part;
mod pdf;
mod picture;
mod text;
mod unreadable;
mod workbook;
mod xml;

use bytes::Bytes;

pub use budget::Budget;
pub use kind::Kind;
pub use picture::image_type;
pub use text::{TextEncoding, UnknownEncoding};
pub use unreadable::Unreadable;

use crate::document::Document;
use kind::Format;

/// A workbook of screenshots is large while its text is small.
pub const MAX_BYTES: usize = 32 << 20;

/// What the caller wants of a file. By default, all of it.
#[derive(Clone, Debug, Default)]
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
        Format::Office(format) => office::read(bytes, format, part, budget),
        Format::Pdf => pdf::read(bytes, part, budget),
        Format::Archive => archive::read(&bytes, wanted, budget),
        Format::Text => text::read(name, &bytes, wanted, budget),
    }
}
