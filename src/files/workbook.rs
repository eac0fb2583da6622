//! An Excel workbook as one text table a sheet.

mod package;

use std::collections::BTreeSet;
use std::io::Cursor;

use calamine::{Data, Reader, Sheet, SheetType, SheetVisible, Style, Xls, XlsOptions, Xlsx};
use serde::Serialize;

use super::{Budget, Unreadable};

const MAX_CELLS: usize = 200_000;
const MAX_TEXT: usize = 4 << 20;

/// Stands around struck-out text, as in Markdown.
const STRUCK: &str = "~~";
/// A noncharacter, put before each run of text that does not take the cell's font.
const OWN_FONT: &str = "\u{fdd0}";

pub struct Workbook {
    pub sheets: Vec<Table>,
    pub omissions: Vec<Omission>,
}

/// A sheet as text.
#[derive(Serialize)]
pub struct Table {
    pub name: String,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub hidden: bool,
    pub text: String,
}

/// What the text of a workbook leaves out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Omission {
    #[error("The workbook is too large to read whole, so its later cells are left out.")]
    LaterCells,
    #[error(
        "The sheet (shapes) holds the text of the workbook's shapes and text boxes, without their layout."
    )]
    ShapeLayout,
    #[error("The workbook's pictures are not shown.")]
    Pictures,
    #[error(
        "Of an .xls file only the cells' values are read: struck-out text looks current, and shapes are left out."
    )]
    XlsStyles,
}

pub(super) fn read(bytes: &[u8], budget: &mut Budget) -> Result<Workbook, Unreadable> {
    let mut tables = Tables {
        sheets: Vec::new(),
        cells: Vec::new(),
        cells_left: MAX_CELLS,
        text_left: MAX_TEXT,
        cut: false,
    };
    let mut omissions = if bytes.starts_with(b"PK") {
        read_xlsx(bytes, budget, &mut tables)
    } else {
        read_xls(bytes, &mut tables)
    }?;
    omissions.extend(tables.cut.then_some(Omission::LaterCells));
    Ok(Workbook { sheets: tables.sheets, omissions })
}

fn read_xlsx(bytes: &[u8], budget: &mut Budget, tables: &mut Tables) -> Result<Vec<Omission>, Unreadable> {
    let package = package::open(bytes, budget)?;
    let mut book = Xlsx::new(Cursor::new(package.archive)).map_err(|_| Unreadable::Damaged)?;
    for sheet in book.sheets_metadata().to_vec().into_iter().filter(|sheet| sheet.typ == SheetType::WorkSheet)
    {
        // Cell by cell, because a range would allocate every empty cell between two far ones.
        let mut cells = book.worksheet_cells_reader(&sheet.name).map_err(|_| Unreadable::Damaged)?;
        while let Some((cell, style)) =
            cells.next_cell_with_style_id().map_err(|_| Unreadable::Damaged)?.filter(|_| !tables.cut)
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
    let mut omissions = Vec::new();
    if !package.shapes.is_empty() {
        tables.sheets.push(Table { name: "(shapes)".into(), hidden: false, text: package.shapes });
        omissions.push(Omission::ShapeLayout);
    }
    omissions.extend(package.has_pictures.then_some(Omission::Pictures));
    Ok(omissions)
}

fn read_xls(bytes: &[u8], tables: &mut Tables) -> Result<Vec<Omission>, Unreadable> {
    let mut options = XlsOptions::default();
    options.max_cells = 2 * MAX_CELLS;
    let mut book = Xls::new_with_options(Cursor::new(bytes), options).map_err(|_| Unreadable::Damaged)?;
    for sheet in book.sheets_metadata().to_vec() {
        let range = book.worksheet_range(&sheet.name).map_err(|_| Unreadable::Damaged)?;
        range.used_cells().for_each(|(row, column, value)| tables.add(row, column, &shown(value)));
        tables.end_sheet(&sheet);
    }
    Ok(vec![Omission::XlsStyles])
}

struct Tables {
    sheets: Vec<Table>,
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
        let hidden = sheet.visible != SheetVisible::Visible;
        self.sheets.push(Table { name: sheet.name.clone(), hidden, text });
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
