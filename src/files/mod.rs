//! A file's bytes as text or images. Nothing here does I/O.

mod archive;
mod background;
mod budget;
mod diagram;
mod extracted;
mod keyword;
mod kind;
mod marks;
mod office;
mod part;
mod pdf;
mod picture;
mod spreadsheet;
mod text;
mod unread;
mod workbook;
mod xml;

use bytes::Bytes;

pub use background::read_before;
pub use extracted::{Content, Extracted, Image, Part, PartKind};
pub use kind::Kind;
pub use picture::image_type;
pub use text::{TextEncoding, UnknownEncoding};
pub use unread::{Omission, Unreadable};

use budget::Budget;
use extracted::{Entry, Picture};
use kind::Format;

/// A workbook of screenshots is large while its text is small.
pub const MAX_BYTES: usize = 32 << 20;

/// What the caller wants of a file. By default, all of it.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// A sheet, heading, page range, picture or archive entry.
    pub part: Option<String>,
    pub keyword: Option<String>,
    pub encoding: Option<TextEncoding>,
}

fn read(name: &str, bytes: Bytes, wanted: &Selection, budget: &mut Budget) -> Result<Extracted, Unreadable> {
    match extract(name, bytes, wanted, budget) {
        Ok(extracted) => Ok(match &wanted.keyword {
            Some(keyword) => keyword::filter(extracted, keyword),
            None => extracted,
        }),
        // To a parser, a stream that the budget ended looks like damage.
        Err(reason) => Err(budget.check().err().unwrap_or(reason)),
    }
}

fn extract(
    name: &str,
    bytes: Bytes,
    wanted: &Selection,
    budget: &mut Budget,
) -> Result<Extracted, Unreadable> {
    let part = wanted.part.as_deref();
    match Format::of(name, &bytes)? {
        Format::Image => picture::read(bytes, part, budget),
        Format::Workbook => spreadsheet::read(&bytes, part, budget),
        Format::Office(format) => office::read(bytes, format, part, budget),
        Format::Pdf => pdf::read(bytes, part, budget),
        Format::Archive => archive::read(&bytes, wanted, budget),
        Format::Text => text::read(&bytes, wanted, budget),
    }
}
