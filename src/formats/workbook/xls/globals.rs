//! The workbook's own records: its styles, shared texts and list of sheets.

use std::rc::Rc;

use encoding_rs::{Encoding, WINDOWS_1252};

use super::records::{BOF, EOF, FontChange, Record, Records};
use crate::document::{Position, Rgb};
use crate::formats::Unreadable;
use crate::formats::binary::utf16;
use crate::formats::workbook::book::Tab;
use crate::formats::workbook::number::{Epoch, NumberFormats};
use crate::formats::workbook::palette::default_palette;
use crate::formats::workbook::style::{self, Alignment, Font, Side, Style};
use crate::formats::workbook::text::{Run, SharedTexts};

const DATE_1904: u16 = 0x0022;
const FILE_PASS: u16 = 0x002F;
const FONT: u16 = 0x0031;
const CODE_PAGE: u16 = 0x0042;
const BOUND_SHEET: u16 = 0x0085;
const PALETTE: u16 = 0x0092;
const XF: u16 = 0x00E0;
const SST: u16 = 0x00FC;
const FORMAT: u16 = 0x041E;

/// In the first record. Excel 5 and 95 have a lower one.
const EXCEL_97_VERSION: u16 = 0x0600;

#[derive(Default)]
pub(super) struct Globals {
    pub strings: SharedTexts,
    /// Only a file from before Excel 97 has one.
    pub code_page: Option<&'static Encoding>,
    palette: Vec<Rgb>,
    fonts: Vec<Font>,
    styles: Vec<Rc<Style>>,
    plain: Rc<Style>,
}

pub(super) struct ListedSheet {
    pub tab: Tab,
    /// Where its records start in the stream.
    pub offset: usize,
}

impl Globals {
    pub fn read(stream: &[u8]) -> Result<(Self, Vec<ListedSheet>), Unreadable> {
        let mut globals = Self { palette: default_palette(), ..Self::default() };
        // What the other records depend on may come after them.
        let (mut epoch, mut is_whole) = (Epoch::Year1900, false);
        for (index, mut record) in Records::new(stream, None).enumerate() {
            match record.kind {
                kind if index == 0 && kind != BOF => break,
                BOF if record.fields.u16() < Some(EXCEL_97_VERSION) => globals.code_page = Some(WINDOWS_1252),
                CODE_PAGE if globals.is_excel_95() => {
                    globals.code_page =
                        record.fields.u16().and_then(codepage::to_encoding).or(globals.code_page);
                }
                FILE_PASS => return Err(Unreadable::Password),
                DATE_1904 if record.fields.u16() == Some(1) => epoch = Epoch::Year1904,
                PALETTE => globals.set_palette(record.fields.0.get(2..).unwrap_or_default()),
                EOF => {
                    is_whole = true;
                    break;
                }
                _ => {}
            }
        }
        let (mut formats, mut sheets) = (NumberFormats::new(epoch), Vec::new());
        for mut record in Records::new(stream, globals.code_page).take_while(|record| record.kind != EOF) {
            let outcome = match record.kind {
                FONT => globals.add_font(&mut record),
                XF => globals.add_style(&mut record, &mut formats),
                FORMAT => record
                    .fields
                    .u16()
                    .zip(if globals.is_excel_95() { record.short_text() } else { record.counted_text() })
                    .map(|(id, code)| formats.define(id.into(), &code)),
                BOUND_SHEET => add_sheet(&mut record, &mut sheets),
                SST => globals.add_strings(&mut record),
                _ => Some(()),
            };
            is_whole &= outcome.is_some();
        }
        if is_whole && !sheets.is_empty() { Ok((globals, sheets)) } else { Err(Unreadable::Damaged) }
    }

    pub fn is_excel_95(&self) -> bool {
        self.code_page.is_some()
    }

    pub fn style(&self, number: u16) -> &Rc<Style> {
        self.styles.get(usize::from(number)).unwrap_or(&self.plain)
    }

    /// There is no font number 4.
    pub fn font(&self, number: u16) -> Font {
        self.fonts.get(usize::from(number) - usize::from(number > 4)).copied().unwrap_or_default()
    }

    pub fn colour(&self, number: impl Into<usize>) -> Option<Rgb> {
        self.palette.get(number.into()).copied()
    }

    /// Cuts UTF-16 text wherever its font changes.
    pub fn runs(&self, wide: &[u8], changes: &[FontChange]) -> Vec<Run> {
        let (mut runs, mut from, mut font) = (Vec::new(), 0, None);
        for change in changes {
            let to = (change.at * 2).clamp(from, wide.len());
            if to > from {
                runs.push(Run { text: utf16(&wide[from..to]), font });
            }
            (from, font) = (to, Some(self.font(change.font)));
        }
        runs.push(Run { text: utf16(&wide[from..]), font });
        runs
    }

    fn set_palette(&mut self, colours: &[u8]) {
        for (slot, [red, green, blue, _]) in self.palette[8..].iter_mut().zip(colours.as_chunks().0) {
            *slot = Rgb::new(*red, *green, *blue);
        }
    }

    fn add_font(&mut self, record: &mut Record<'_>) -> Option<()> {
        let fields = &mut record.fields;
        let (twentieths, flags, colour, weight) =
            (fields.u16()?, fields.u16()?, fields.u16()?, fields.u16()?);
        self.fonts.push(Font {
            colour: self.colour(colour),
            is_struck: flags & 0x08 != 0,
            is_bold: weight >= 600,
            position: match fields.u16()? {
                1 => Some(Position::Raised),
                2 => Some(Position::Lowered),
                _ => None,
            },
            is_underlined: fields.u8()? != 0,
            points: Some(f64::from(twentieths) / 20.0),
        });
        Some(())
    }

    fn add_style(&mut self, record: &mut Record<'_>, formats: &mut NumberFormats) -> Option<()> {
        let fields = &mut record.fields;
        let (font, format, alignment) = (self.font(fields.u16()?), fields.u16()?, fields.skip(2)?.u8()?);
        let mut style = Style { font, format: formats.get(format.into()), ..Style::default() };
        style.alignment = Alignment {
            across: match alignment & 0x07 {
                0 => None,
                2 | 6 | 7 => Some(Side::Middle),
                3 => Some(Side::End),
                _ => Some(Side::Start),
            },
            down: [Side::Start, Side::Middle].get(usize::from(alignment >> 4 & 0x07)).copied(),
            indent: 0,
            wraps: alignment & 0x08 != 0,
        };
        let (pattern, colours);
        if self.is_excel_95() {
            (colours, pattern) = (fields.skip(1)?.u16()?, u32::from(fields.u16()? & 0x3F));
            style.has_border = fields.u16()? >> 3 & 0x3F != 0;
        } else {
            style.alignment.indent = fields.skip(1)?.u8()? & 0x0F;
            let (borders, more) = (fields.skip(1)?.u32()?, fields.u32()?);
            style.has_border = borders & 0xFF != 0;
            style.diagonals = if more >> 21 & 0x0F == 0 { 0 } else { (borders >> 30).count_ones() as u8 };
            (pattern, colours) = (more >> 26, fields.u16()?);
        }
        style.fill = style::fill(pattern, self.colour(colours & 0x7F), self.colour(colours >> 7 & 0x7F));
        self.styles.push(Rc::new(style));
        Some(())
    }

    fn add_strings(&mut self, record: &mut Record<'_>) -> Option<()> {
        const HAS_READINGS: u8 = 0x04;
        const HAS_FONTS: u8 = 0x08;
        // The two counts that come first are sometimes wrong.
        record.fields.skip(8)?;
        while let Some(fields) = record.onward() {
            let (length, flags) = (fields.u16()?, fields.u8()?);
            let change_count = if flags & HAS_FONTS == 0 { 0 } else { fields.u16()? };
            let reading_bytes = if flags & HAS_READINGS == 0 { 0 } else { fields.u32()? };
            let wide = record.characters(length.into(), flags)?;
            let changes = record.font_changes(change_count.into(), 0)?;
            record.skip(reading_bytes as usize)?;
            self.strings.push(self.runs(&wide, &changes));
        }
        Some(())
    }
}

fn add_sheet(record: &mut Record<'_>, sheets: &mut Vec<ListedSheet>) -> Option<()> {
    const MACRO_MODULE: u8 = 6;
    let (offset, [visibility, kind]) = (record.fields.u32()? as usize, record.fields.array()?);
    let tab = Tab { name: record.short_text()?, hidden: visibility & 0x03 != 0 };
    if kind != MACRO_MODULE {
        sheets.push(ListedSheet { tab, offset });
    }
    Some(())
}
