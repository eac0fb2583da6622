//! An Excel workbook as a table for each sheet, with marks for what its looks mean.
//!
//! [`xlsx`] and [`xls`] each fill a [`sheet::Sheet`], and [`blocks`] turns it into blocks.

mod blanks;
mod blocks;
mod book;
mod cell;
mod choices;
mod conditional;
mod fills;
mod flow;
mod formula;
mod geometry;
mod grid;
mod lettering;
mod merges;
mod number;
mod overlays;
mod palette;
mod print_text;
mod rows_above;
mod shape;
mod sheet;
mod style;
mod tables;
#[cfg(test)]
mod tests;
mod text;
mod xls;
mod xlsx;

use self::book::{Book, SheetPicture};
pub(super) use self::number::number_in_format;
use super::part::{self, WantedPicture};
use super::{Budget, Unreadable, package};
use crate::document::{Document, Layout, Omission, Picture, comparable};

pub(super) fn read(bytes: &[u8], wanted: Option<&str>, budget: &Budget) -> Result<Document, Unreadable> {
    let mut book = Book::new(wanted);
    if bytes.starts_with(b"PK") {
        xlsx::read(bytes, &mut book, budget)
    } else {
        xls::read(bytes, &mut book, budget)
    }?;

    let packed = packed_pictures(&book);
    if let Some(wanted) = part::wanted_picture(wanted, packed.len()).or_else(|| by_cell(&packed, wanted?)) {
        let mut package = package::open(bytes)?;
        let entry = package.index_for_name(packed[wanted.index].entry).ok_or(Unreadable::Damaged)?;
        return wanted.read(package::unpack(&mut package, entry, budget)?, budget);
    }
    let listed = packed.iter().enumerate().filter(|(_, picture)| book.is_chosen(picture.sheet));
    let pictures =
        Vec::from_iter(listed.map(|(index, picture)| Picture {
            name: part::picture_name(index),
            place: picture.place.clone(),
        }));
    if book.pictures.iter().any(|picture| book.is_chosen(picture.sheet) && !is_logo(picture, &book.pictures))
    {
        book.omissions.insert(if pictures.is_empty() {
            Omission::UnreachablePictures
        } else {
            Omission::Pictures
        });
    }

    let mut document =
        Document { pictures, ..Document::new(Layout::Sheets, book.sheets) }.omitting(book.omissions);
    let Some(chosen) = book.chosen else { return Ok(part::narrowed(document, wanted)) };
    document.parts = chosen.indexes.iter().map(|index| std::mem::take(&mut document.parts[*index])).collect();
    Ok(Document { is_selection: true, ..document })
}

/// A picture that can be asked for.
struct PackedPicture<'a> {
    sheet: usize,
    /// Its top left corner, such as `画面!B12`. The sheet's text has `[picture B12]` there.
    place: String,
    /// Its name in the archive.
    entry: &'a str,
}

fn packed_pictures<'a>(book: &'a Book<'_>) -> Vec<PackedPicture<'a>> {
    let packed = book.pictures.iter().filter_map(|SheetPicture { sheet, picture }| {
        let place = format!("{}!{}", book.sheets[*sheet].name, picture.at);
        Some(PackedPicture { sheet: *sheet, place, entry: picture.entry.as_deref()? })
    });
    packed.collect()
}

/// The only picture at `画面!B12`, or at `picture B12` as a sheet's text has it.
fn by_cell(pictures: &[PackedPicture<'_>], wanted: &str) -> Option<WantedPicture> {
    let wanted = comparable(wanted);
    let ending = wanted.strip_prefix("picture").map(|cell| format!("!{cell}"));
    let is_it = |index: &usize| {
        let place = comparable(&pictures[*index].place);
        place == wanted || ending.as_ref().is_some_and(|ending| place.ends_with(ending))
    };
    match (0..pictures.len()).filter(is_it).collect::<Vec<_>>()[..] {
        [index] => Some(WantedPicture { index, pieces: None }),
        _ => None,
    }
}

/// A small picture at the top of several sheets says nothing that a reviewer would miss.
fn is_logo(SheetPicture { sheet, picture }: &SheetPicture, all: &[SheetPicture]) -> bool {
    const MAX_HEIGHT: f64 = 60.0;
    const TOP_ROWS: u32 = 4;
    let is_copy = |other: &SheetPicture| other.sheet != *sheet && other.picture.entry == picture.entry;
    picture.entry.is_some()
        && picture.height <= MAX_HEIGHT
        && picture.at.row < TOP_ROWS
        && all.iter().any(is_copy)
}
