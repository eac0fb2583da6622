//! An Excel workbook as one text table a sheet.

use std::collections::BTreeSet;
use std::io::{self, Cursor, Read};

use calamine::{Data, Reader, SheetType, Xls, XlsOptions, Xlsx};
use serde_json::{Value, json};

const MAX_UNPACKED: u64 = 16 << 20;
const MAX_CELLS: usize = 200_000;
const MAX_TEXT: usize = 4 << 20;
const UNREADABLE: &str = "the workbook is damaged, protected by a password, or spread over too many cells";

type Unread = &'static str;

/// The sheets, each with its `name` and `text`, and a note if the limits cut them short.
pub(super) fn sheets(bytes: &[u8]) -> Result<(Value, Option<&'static str>), Unread> {
    let mut tables = Tables {
        sheets: Vec::new(),
        cells: Vec::new(),
        cells_left: MAX_CELLS,
        text_left: MAX_TEXT,
        cut: false,
    };
    if bytes.starts_with(b"PK") { read_xlsx(bytes, &mut tables) } else { read_xls(bytes, &mut tables) }?;
    let note =
        tables.cut.then_some("The workbook is too large to read whole, so its later cells are left out.");
    Ok((tables.sheets.into(), note))
}

fn read_xlsx(bytes: &[u8], tables: &mut Tables) -> Result<(), Unread> {
    // An archive may lie about its sizes, so they are measured.
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(|_| UNREADABLE)?;
    let mut left = MAX_UNPACKED;
    for at in 0..archive.len() {
        let mut entry = archive.by_index(at).map_err(|_| UNREADABLE)?.take(left + 1);
        let size = io::copy(&mut entry, &mut io::sink()).map_err(|_| UNREADABLE)?;
        left = left.checked_sub(size).ok_or("the workbook unpacks to more than 16 MiB")?;
    }
    let mut book = Xlsx::new(Cursor::new(bytes)).map_err(|_| UNREADABLE)?;
    for sheet in book.sheets_metadata().to_vec().into_iter().filter(|sheet| sheet.typ == SheetType::WorkSheet)
    {
        // Cell by cell, because a range would allocate every empty cell between two far ones.
        let mut cells = book.worksheet_cells_reader(&sheet.name).map_err(|_| UNREADABLE)?;
        while let Some(cell) = cells.next_cell().map_err(|_| UNREADABLE)?.filter(|_| !tables.cut) {
            let (row, column) = cell.get_position();
            tables.add(row as usize, column as usize, &cell.get_value().clone().into());
        }
        tables.end_sheet(&sheet.name);
    }
    Ok(())
}

fn read_xls(bytes: &[u8], tables: &mut Tables) -> Result<(), Unread> {
    let mut options = XlsOptions::default();
    options.max_cells = 2 * MAX_CELLS;
    let mut book = Xls::new_with_options(Cursor::new(bytes), options).map_err(|_| UNREADABLE)?;
    for name in book.sheet_names() {
        let range = book.worksheet_range(&name).map_err(|_| UNREADABLE)?;
        range.used_cells().for_each(|(row, column, value)| tables.add(row, column, value));
        tables.end_sheet(&name);
    }
    Ok(())
}

struct Tables {
    sheets: Vec<Value>,
    cells: Vec<(usize, usize, String)>,
    cells_left: usize,
    text_left: usize,
    cut: bool,
}

impl Tables {
    fn add(&mut self, row: usize, column: usize, value: &Data) {
        let text = shown(value).trim().replace('|', "\\|").replace("\r\n", "\n").replace('\n', "<br>");
        if text.is_empty() || self.cut {
            return;
        }
        self.cut = self.cells_left == 0 || text.len() > self.text_left;
        if !self.cut {
            self.cells_left -= 1;
            self.text_left -= text.len();
            self.cells.push((row, column, text));
        }
    }

    /// Empty rows and columns are left out: a specification drawn on a fine grid is mostly those.
    fn end_sheet(&mut self, name: &str) {
        let mut cells = std::mem::take(&mut self.cells);
        cells.sort_by_key(|cell| (cell.0, cell.1));
        let columns = Vec::from_iter(cells.iter().map(|cell| cell.1).collect::<BTreeSet<_>>());
        let mut text = String::new();
        for row in cells.chunk_by(|a, b| a.0 == b.0) {
            if text.len() > MAX_TEXT {
                self.cut = true;
                break;
            }
            let mut position = 0;
            for (_, column, value) in row {
                let place = columns.partition_point(|other| other < column);
                text.extend(std::iter::repeat_n('|', place - position));
                text.push_str(value);
                position = place;
            }
            text.push('\n');
        }
        self.text_left = self.text_left.saturating_sub(
            text.len() - cells.iter().map(|cell| cell.2.len()).sum::<usize>().min(text.len()),
        );
        self.sheets.push(json!({"name": name, "text": text}));
    }
}

/// Excel stores a date as a count of days, and shows a number to 15 digits.
fn shown(value: &Data) -> String {
    match value {
        Data::DateTime(time) if time.is_duration() || time.as_f64() < 1.0 => {
            let seconds = (time.as_f64() * 86_400.0).round() as i64;
            format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
        }
        Data::DateTime(time) => match time.as_datetime() {
            Some(time) => time.format("%F %T").to_string().trim_end_matches(" 00:00:00").to_owned(),
            None => value.to_string(),
        },
        Data::Float(number) => format!("{number:.14e}").parse().unwrap_or(*number).to_string(),
        _ => value.to_string(),
    }
}
