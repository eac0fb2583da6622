//! The values in a file from before Excel 97, by `calamine`. Such a file has no shared texts to multiply.

use std::io::Cursor;
use std::rc::Rc;

use calamine::{Data, Reader, SheetVisible, Xls, XlsOptions};

use crate::document::Omission;
use crate::formats::Unreadable;
use crate::formats::workbook::book::{Book, Tab};
use crate::formats::workbook::grid::Address;
use crate::formats::workbook::number::{Epoch, NumberFormat};
use crate::formats::workbook::style::Style;
use crate::formats::workbook::text::Run;
use crate::formats::workbook::text::Value;

/// `calamine` holds every cell at once, and at many times its size in the file.
const MAX_FILE_BYTES: usize = 4 << 20;
const MAX_CELLS: usize = 400_000;

pub(super) fn read(bytes: &[u8], stream: &[u8], book: &mut Book<'_>) -> Result<(), Unreadable> {
    const SHARED_TEXTS: u16 = 0x00FC;
    if bytes.len() > MAX_FILE_BYTES {
        return Err(Unreadable::TooMuchContent);
    }
    if super::Records::new(stream).any(|record| record.kind == SHARED_TEXTS) {
        return Err(Unreadable::Damaged);
    }
    let mut options = XlsOptions::default();
    options.max_cells = MAX_CELLS;
    let mut file = Xls::new_with_options(Cursor::new(bytes), options).map_err(|_| Unreadable::Damaged)?;
    let epoch = if file.has_1904_epoch() { Epoch::Year1904 } else { Epoch::Year1900 };
    let [plain, date, duration] = ["General", "yyyy-mm-dd", "[h]:mm:ss"]
        .map(|code| Style { format: Rc::new(NumberFormat::parse(code, epoch)), ..Style::default() });
    let tabs = file.sheets_metadata().to_vec();
    for tab in &tabs {
        let mut sheet = book.start_sheet(tabs.len())?;
        let range = file.worksheet_range(&tab.name).map_err(|_| Unreadable::Damaged)?;
        for (row, column, value) in range.used_cells() {
            let at = Address::new(row as u32, column as u32);
            match value {
                Data::Float(number) => sheet.add_cell(at, &Value::Number(*number), &plain),
                Data::DateTime(time) => {
                    let style = if time.is_duration() { &duration } else { &date };
                    sheet.add_cell(at, &Value::Number(time.as_f64()), style);
                }
                other => sheet.add_cell(at, &Value::Text(&[Run::plain(other.to_string())]), &plain),
            }
        }
        sheet.omit(Omission::XlsStyles);
        book.end_sheet(Tab { name: tab.name.clone(), hidden: tab.visible != SheetVisible::Visible }, sheet)?;
    }
    Ok(())
}
