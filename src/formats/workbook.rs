//! An Excel workbook as a table for each sheet, with marks for what its looks mean.
//!
//! [`xlsx`] and [`xls`] each fill a [`sheet::Sheet`], and [`table`] turns it into blocks.

mod book;
mod bytes;
mod fills;
mod flow;
mod geometry;
mod grid;
mod number;
mod palette;
mod shape;
mod sheet;
mod style;
mod table;
mod text;
mod xls;
mod xlsx;

use self::book::{Book, PackedPicture};
use super::part::{self, WantedPicture};
use super::{Budget, Unreadable, package};
use crate::document::{Document, Layout, Omission, Picture, comparable};

pub(super) fn read(bytes: &[u8], wanted: Option<&str>, budget: &Budget) -> Result<Document, Unreadable> {
    let mut book = Book::new(budget);
    if bytes.starts_with(b"PK") { xlsx::read(bytes, &mut book) } else { xls::read(bytes, &mut book) }?;
    if let Some(wanted) =
        part::wanted_picture(wanted, book.pictures.len()).or_else(|| by_cell(&book.pictures, wanted?))
    {
        let mut package = package::open(bytes)?;
        let entry = package.index_for_name(&book.pictures[wanted.index].entry).ok_or(Unreadable::Damaged)?;
        return wanted.read(package::unpack(&mut package, entry, budget)?, budget);
    }
    if !book.pictures.is_empty() && book.omissions.remove(&Omission::UnreachablePictures) {
        book.omissions.insert(Omission::Pictures);
    }
    let pictures = book.pictures.iter().enumerate().map(|(index, picture)| Picture {
        name: part::picture_name(index),
        place: format!("{}!{}", picture.sheet, picture.cell),
    });
    let document = Document { pictures: pictures.collect(), ..Document::new(Layout::Sheets, book.sheets) };
    Ok(part::narrowed(document.omitting(book.omissions), wanted))
}

/// The only picture at `画面!B12`, or at `picture B12` as a sheet's text has it.
fn by_cell(pictures: &[PackedPicture], wanted: &str) -> Option<WantedPicture> {
    let wanted = comparable(wanted);
    let is_it = |index: &usize| {
        let PackedPicture { sheet, cell, .. } = &pictures[*index];
        [format!("picture{cell}"), format!("{sheet}!{cell}")].iter().any(|name| comparable(name) == wanted)
    };
    match (0..pictures.len()).filter(is_it).collect::<Vec<_>>()[..] {
        [index] => Some(WantedPicture { index, pieces: None }),
        _ => None,
    }
}
