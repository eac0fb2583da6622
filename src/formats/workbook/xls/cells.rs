//! A sheet's records: its cells, the sizes of its rows and columns, its merges and its links.

use super::globals::Globals;
use super::objects::Objects;
use super::records::{BOF, EOF, FontChange, Record, Records, area};
use super::{drawing, link, rules};
use crate::document::Omission;
use crate::formats::Unreadable;
use crate::formats::workbook::grid::{Address, digit_width};
use crate::formats::workbook::print_text;
use crate::formats::workbook::shape::{Form, Shape};
use crate::formats::workbook::sheet::Sheet;
use crate::formats::workbook::text::{Run, Value};

const FORMULA: u16 = 0x0006;
const HEADER: u16 = 0x0014;
const FOOTER: u16 = 0x0015;
const COLUMN: u16 = 0x007D;
const USUAL_WIDTH: u16 = 0x0099;
const NUMBERS: u16 = 0x00BD;
const BLANKS: u16 = 0x00BE;
const RICH_LABEL: u16 = 0x00D6;
const MERGES: u16 = 0x00E5;
const SHARED_TEXT: u16 = 0x00FD;
const CONDITIONAL_FORMAT: u16 = 0x01B0;
const LINK: u16 = 0x01B8;
const VALIDATION: u16 = 0x01BE;
const BLANK: u16 = 0x0201;
const NUMBER: u16 = 0x0203;
const LABEL: u16 = 0x0204;
const TRUTH_OR_ERROR: u16 = 0x0205;
const FORMULA_TEXT: u16 = 0x0207;
const ROW: u16 = 0x0208;
const USUAL_HEIGHT: u16 = 0x0225;
const SHORT_NUMBER: u16 = 0x027E;
const CHART: u16 = 0x1002;

pub(super) fn read(records: &[u8], globals: &Globals, sheet: &mut Sheet) -> Result<(), Unreadable> {
    let digit_width = digit_width(globals.font(0).points);
    sheet.grid.columns.set_usual_size(9.0 * digit_width);
    let mut reader = Reader { globals, sheet, digit_width, awaits_text: None, columns: Vec::new() };
    let mut objects = Objects::default();
    // A chart's records lie within the sheet's, between a start and an end of their own.
    let mut depth = 0usize;
    for mut record in Records::new(records, globals.code_page) {
        match record.kind {
            BOF => depth += 1,
            EOF if depth == 1 => {
                reader.set_columns();
                objects.finish(globals, reader.sheet);
                drawing::add_shapes(&objects, globals, reader.sheet);
                return Ok(());
            }
            _ if depth == 0 => break,
            EOF => depth -= 1,
            CHART => reader.sheet.omit(Omission::Charts),
            _ if depth > 1 => {}
            _ => {
                reader.add(&mut record).ok_or(Unreadable::Damaged)?;
                if objects.add(&mut record, globals, reader.sheet).is_none() {
                    reader.sheet.omit(Omission::DamagedParts);
                }
            }
        }
    }
    Err(Unreadable::Damaged)
}

struct Reader<'a> {
    globals: &'a Globals,
    sheet: &'a mut Sheet,
    digit_width: f64,
    /// A formula whose text is in a later record, with its style.
    awaits_text: Option<(Address, u16)>,
    /// These come before the usual width, and so must wait for it.
    columns: Vec<Columns>,
}

struct Columns {
    first: u16,
    last: u16,
    width: f64,
}

impl Reader<'_> {
    fn add(&mut self, record: &mut Record<'_>) -> Option<()> {
        let fields = &mut record.fields;
        match record.kind {
            FORMULA | NUMBERS | BLANKS | RICH_LABEL | SHARED_TEXT | BLANK | NUMBER | LABEL
            | TRUTH_OR_ERROR | SHORT_NUMBER => self.add_cells(record)?,
            FORMULA_TEXT => {
                if let Some((at, style)) = self.awaits_text.take() {
                    match record.counted_text()? {
                        // WPS Office's picture in a cell.
                        text if text.starts_with("=DISPIMG(") => {
                            self.sheet
                                .add_picture(Shape::new(self.sheet.grid.bounds(at), Form::Picture), None);
                        }
                        text => self.add_text(at, style, text),
                    }
                }
            }
            ROW => {
                let (row, twentieths) = (fields.u16()?.into(), fields.skip(4)?.u16()? & 0x7FFF);
                // Hidden, and given its height by hand.
                let flags = fields.skip(4)?.u8()?;
                let is_hidden = flags & 0x20 != 0 || (flags & 0x40 != 0 && twentieths == 0);
                let height = if is_hidden {
                    Some(0.0)
                } else {
                    (twentieths > 0).then(|| f64::from(twentieths) / 20.0)
                };
                self.sheet.grid.rows.set(row, row, height);
            }
            COLUMN if self.columns.len() <= 256 => {
                let (first, last, width) = (fields.u16()?, fields.u16()?, f64::from(fields.u16()?) / 256.0);
                let is_hidden = fields.skip(2)?.u8()? & 0x01 != 0;
                self.columns.push(Columns {
                    first,
                    last,
                    width: if is_hidden { 0.0 } else { width * self.digit_width },
                });
            }
            USUAL_HEIGHT => self.sheet.grid.rows.set_usual_size(f64::from(fields.skip(2)?.u16()?) / 20.0),
            USUAL_WIDTH => {
                self.sheet.grid.columns.set_usual_size(f64::from(fields.u16()?) / 256.0 * self.digit_width)
            }
            MERGES => self.sheet.merges.extend(rules::areas(fields)?),
            HEADER | FOOTER => {
                let code =
                    if self.globals.is_excel_95() { record.short_text() } else { record.counted_text() };
                let text = code.and_then(|code| print_text::parse(&code));
                let is_new = text.as_ref().is_some_and(|text| !self.sheet.print_texts.contains(text));
                self.sheet.print_texts.extend(text.filter(|_| is_new));
            }
            VALIDATION => match rules::validation(record) {
                Some(validation) => self.sheet.validations.push(validation),
                None => self.sheet.omit(Omission::DamagedParts),
            },
            LINK => match area(fields).zip(link::target(fields)) {
                Some((area, target)) => self.sheet.add_link(area, &target),
                None => self.sheet.omit(Omission::DamagedParts),
            },
            CONDITIONAL_FORMAT => {
                let has_values = |area| self.sheet.values_in(area).next().is_some();
                if rules::conditional_areas(fields).is_none_or(|areas| areas.into_iter().any(has_values)) {
                    self.sheet.omit(Omission::ConditionalFormats);
                }
            }
            _ => {}
        }
        Some(())
    }

    fn set_columns(&mut self) {
        for columns in &self.columns {
            self.sheet.grid.columns.set(columns.first.into(), columns.last.into(), Some(columns.width));
        }
    }

    fn add_cells(&mut self, record: &mut Record<'_>) -> Option<()> {
        let fields = &mut record.fields;
        let (mut at, style) = (Address::new(fields.u16()?, fields.u16()?), fields.u16()?);
        match record.kind {
            BLANK => self.add_value(at, style, &Value::Empty),
            // A style for each, and at the end the last column.
            BLANKS => {
                self.add_value(at, style, &Value::Empty);
                while let Some(style) = fields.u16().filter(|_| !fields.0.is_empty()) {
                    at.column += 1;
                    self.add_value(at, style, &Value::Empty);
                }
            }
            SHARED_TEXT => {
                self.add_value(at, style, &self.globals.strings.value(fields.u32()? as usize).ok()?)
            }
            LABEL => self.add_text(at, style, record.counted_text()?),
            RICH_LABEL => {
                let wide = Vec::from_iter(record.counted_text()?.encode_utf16().flat_map(u16::to_le_bytes));
                let changes = self.font_changes(record).unwrap_or_default();
                self.add_value(at, style, &Value::Text(&self.globals.runs(&wide, &changes)));
            }
            NUMBER => self.add_value(at, style, &Value::Number(f64::from_le_bytes(fields.array()?))),
            TRUTH_OR_ERROR => match fields.array()? {
                [truth, 0] => self.add_value(at, style, &Value::Truth(truth != 0)),
                [code, _] => self.add_text(at, style, error(code).into()),
            },
            // A result that is no number hides in a bit pattern that no number has.
            FORMULA => match fields.array::<8>()? {
                [0, .., 0xFF, 0xFF] => self.awaits_text = Some((at, style)),
                [1, _, truth, .., 0xFF, 0xFF] => self.add_value(at, style, &Value::Truth(truth != 0)),
                [2, _, code, .., 0xFF, 0xFF] => self.add_text(at, style, error(code).into()),
                [.., 0xFF, 0xFF] => self.add_value(at, style, &Value::Empty),
                number => self.add_value(at, style, &Value::Number(f64::from_le_bytes(number))),
            },
            // One number, or several side by side with a style before each.
            _ => {
                self.add_value(at, style, &Value::Number(short_number(fields.u32()?)));
                while let (Some(style), Some(number)) = (fields.u16(), fields.u32()) {
                    at.column += 1;
                    self.add_value(at, style, &Value::Number(short_number(number)));
                }
            }
        }
        Some(())
    }

    /// A count, and so many pairs of a position and a font. In Excel 95, each of these is one byte.
    fn font_changes(&self, record: &mut Record<'_>) -> Option<Vec<FontChange>> {
        let mut number = || {
            if self.globals.is_excel_95() { record.fields.u8().map(u16::from) } else { record.fields.u16() }
        };
        (0..number()?).map(|_| Some(FontChange { at: number()?.into(), font: number()? })).collect()
    }

    fn add_text(&mut self, at: Address, style: u16, text: String) {
        self.add_value(at, style, &Value::Text(&[Run::plain(text)]));
    }

    fn add_value(&mut self, at: Address, style: u16, value: &Value<'_>) {
        self.sheet.add_cell(at, value, self.globals.style(style));
    }
}

/// Thirty bits of an integer or of the top of a float, and a flag for hundredths.
fn short_number(bits: u32) -> f64 {
    let number =
        if bits & 2 == 0 { f64::from_bits(u64::from(bits & !3) << 32) } else { f64::from(bits as i32 >> 2) };
    if bits & 1 == 0 { number } else { number / 100.0 }
}

fn error(code: u8) -> &'static str {
    match code {
        0x00 => "#NULL!",
        0x07 => "#DIV/0!",
        0x0F => "#VALUE!",
        0x17 => "#REF!",
        0x1D => "#NAME?",
        0x24 => "#NUM!",
        _ => "#N/A",
    }
}
