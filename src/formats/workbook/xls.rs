//! An `.xls` file ([MS-XLS]): a stream of records, first the workbook's and then each sheet's.
//!
//! Excel 5 and 95 wrote nearly the same records, but with text in the computer's own code page.

mod cells;
mod drawing;
mod globals;
mod link;
mod objects;
mod records;
mod rules;

use std::io::{Cursor, Read};

use self::globals::Globals;
use super::book::Book;
use crate::formats::{Budget, Unreadable};

pub(super) fn read(bytes: &[u8], book: &mut Book<'_>, budget: &Budget) -> Result<(), Unreadable> {
    let mut file = cfb::CompoundFile::open(Cursor::new(bytes)).map_err(|_| Unreadable::Damaged)?;
    let name = if file.exists("Workbook") { "Workbook" } else { "Book" };
    let entry = file.open_stream(name).map_err(|_| Unreadable::Damaged)?;
    // Nothing in it is packed, so a longer stream runs in a circle.
    let stream = budget.unpack(entry.take(bytes.len() as u64))?;
    let (globals, tabs) = Globals::read(&stream)?;

    // Each sheet ends where the next starts, so that no record is read twice.
    let mut starts = Vec::from_iter(tabs.iter().map(|tab| tab.offset));
    starts.sort_unstable();
    if starts.windows(2).any(|pair| pair[0] == pair[1]) {
        return Err(Unreadable::Damaged);
    }
    book.set_tabs(tabs.iter().map(|listed| listed.tab.clone()).collect())?;
    for listed in tabs {
        let mut sheet = book.start_sheet();
        let end = starts
            .get(starts.partition_point(|start| *start <= listed.offset))
            .copied()
            .unwrap_or(stream.len());
        let records = stream.get(listed.offset..end).ok_or(Unreadable::Damaged)?;
        if !sheet.rows().is_empty() {
            cells::read(records, &globals, &mut sheet)?;
        }
        book.end_sheet(sheet);
    }
    Ok(())
}
