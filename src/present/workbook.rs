//! An Excel workbook as one text table a sheet.

mod package;

use std::collections::BTreeSet;
use std::io::Cursor;

use calamine::{Data, Reader, Sheet, SheetType, SheetVisible, Style, Xls, XlsOptions, Xlsx};
use serde_json::{Value, json};

const MAX_CELLS: usize = 200_000;
const MAX_TEXT: usize = 4 << 20;
const UNREADABLE: &str = "the workbook is damaged, protected by a password, or spread over too many cells";

/// Stands around struck-out text, as in Markdown.
const STRUCK: &str = "~~";
/// A noncharacter, put before each run of text that does not take the cell's font.
const OWN_FONT: &str = "\u{fdd0}";

type Unread = &'static str;

/// The sheets, each with its `name` and `text`, and notes on what they leave out.
pub(super) fn sheets(bytes: &[u8]) -> Result<(Value, Vec<&'static str>), Unread> {
    let mut tables = Tables {
        sheets: Vec::new(),
        cells: Vec::new(),
        cells_left: MAX_CELLS,
        text_left: MAX_TEXT,
        cut: false,
    };
    let mut notes =
        if bytes.starts_with(b"PK") { read_xlsx(bytes, &mut tables) } else { read_xls(bytes, &mut tables) }?;
    notes.extend(
        tables.cut.then_some("The workbook is too large to read whole, so its later cells are left out."),
    );
    Ok((tables.sheets.into(), notes))
}

fn read_xlsx(bytes: &[u8], tables: &mut Tables) -> Result<Vec<&'static str>, Unread> {
    let package = package::open(bytes)?;
    let mut book = Xlsx::new(Cursor::new(package.archive)).map_err(|_| UNREADABLE)?;
    for sheet in book.sheets_metadata().to_vec().into_iter().filter(|sheet| sheet.typ == SheetType::WorkSheet)
    {
        // Cell by cell, because a range would allocate every empty cell between two far ones.
        let mut cells = book.worksheet_cells_reader(&sheet.name).map_err(|_| UNREADABLE)?;
        while let Some((cell, style)) =
            cells.next_cell_with_style_id().map_err(|_| UNREADABLE)?.filter(|_| !tables.cut)
        {
            let (row, column) = cell.get_position();
            tables.add(
                row as usize,
                column as usize,
                &styled(&cell.get_value().clone().into(), cells.styles().get(style)),
            );
        }
        tables.end_sheet(&sheet);
    }
    let mut notes = Vec::new();
    if !package.shapes.is_empty() {
        tables.sheets.push(json!({"name": "(shapes)", "text": package.shapes}));
        notes.push("The sheet (shapes) holds the text of the workbook's shapes and text boxes, without their layout.");
    }
    notes.extend(package.has_pictures.then_some("The workbook's pictures are not shown."));
    Ok(notes)
}

fn read_xls(bytes: &[u8], tables: &mut Tables) -> Result<Vec<&'static str>, Unread> {
    let mut options = XlsOptions::default();
    options.max_cells = 2 * MAX_CELLS;
    let mut book = Xls::new_with_options(Cursor::new(bytes), options).map_err(|_| UNREADABLE)?;
    for sheet in book.sheets_metadata().to_vec() {
        let range = book.worksheet_range(&sheet.name).map_err(|_| UNREADABLE)?;
        range.used_cells().for_each(|(row, column, value)| tables.add(row, column, &shown(value)));
        tables.end_sheet(&sheet);
    }
    Ok(vec![
        "Of an .xls file only the cells' values are read: struck-out text looks current, and shapes are left out.",
    ])
}

struct Tables {
    sheets: Vec<Value>,
    cells: Vec<(usize, usize, String)>,
    cells_left: usize,
    text_left: usize,
    cut: bool,
}

impl Tables {
    fn add(&mut self, row: usize, column: usize, text: &str) {
        let text = text.trim().replace('|', "\\|").replace("\r\n", "\n").replace('\n', "<br>");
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
    fn end_sheet(&mut self, sheet: &Sheet) {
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
        self.sheets.push(match sheet.visible {
            SheetVisible::Visible => json!({"name": sheet.name, "text": text}),
            _ => json!({"name": sheet.name, "hidden": true, "text": text}),
        });
    }
}

/// A specification strikes out what no longer holds, so that must show.
fn styled(value: &Data, style: Option<&Style>) -> String {
    let format = style.and_then(|style| style.number_format.as_ref());
    let text = match value {
        Data::Float(number) if format.is_some_and(|format| format.format_code.ends_with("0%")) => {
            format!("{}%", shown(&Data::Float(number * 100.0)))
        }
        _ => shown(value),
    };
    let is_struck = style.and_then(|style| style.font.as_ref()).is_some_and(|font| font.strikethrough);
    let (head, runs) = text.split_once(OWN_FONT).unwrap_or((&text, ""));
    let mark = if is_struck && !head.trim().is_empty() { STRUCK } else { "" };
    format!("{mark}{head}{mark}{}", runs.replace(OWN_FONT, ""))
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
