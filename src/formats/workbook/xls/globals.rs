//! The workbook's own records: its styles, shared texts and list of sheets.

use super::records::{BOF, EOF, FontChange, Record, Records};
use crate::document::Rgb;
use crate::formats::Unreadable;
use crate::formats::workbook::book::Tab;
use crate::formats::workbook::bytes::utf16;
use crate::formats::workbook::number::{Epoch, NumberFormats};
use crate::formats::workbook::palette::default_palette;
use crate::formats::workbook::style::{self, Font, Look, Style};
use crate::formats::workbook::text::{Run, SharedTexts};

const DATE_1904: u16 = 0x0022;
const FILE_PASS: u16 = 0x002F;
const FONT: u16 = 0x0031;
const BOUND_SHEET: u16 = 0x0085;
const PALETTE: u16 = 0x0092;
const XF: u16 = 0x00E0;
const SST: u16 = 0x00FC;
const FORMAT: u16 = 0x041E;

/// Cells name fonts and styles in two bytes.
const MAX_OF_A_KIND: usize = 1 << 16;

#[derive(Default)]
pub(super) struct Globals {
    pub strings: SharedTexts,
    palette: Vec<Rgb>,
    fonts: Vec<Font>,
    styles: Vec<Style>,
    plain: Style,
}

pub(super) struct ListedSheet {
    pub tab: Tab,
    /// Where its records start in the stream.
    pub offset: usize,
}

impl Globals {
    pub fn read(records: Records<'_>) -> Result<(Self, Vec<ListedSheet>), Unreadable> {
        let mut globals = Self { palette: default_palette(), ..Self::default() };
        // What the other records depend on may come after them.
        let (mut epoch, mut is_whole) = (Epoch::Year1900, false);
        for (index, mut record) in records.clone().enumerate() {
            match record.kind {
                kind if index == 0 && kind != BOF => break,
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
        for mut record in records.take_while(|record| record.kind != EOF) {
            let outcome = match record.kind {
                FONT if globals.fonts.len() < MAX_OF_A_KIND => globals.add_font(&mut record),
                XF if globals.styles.len() < MAX_OF_A_KIND => globals.add_style(&mut record, &mut formats),
                FORMAT => record
                    .fields
                    .u16()
                    .zip(record.counted_text())
                    .map(|(id, code)| formats.define(id.into(), &code)),
                BOUND_SHEET if sheets.len() < MAX_OF_A_KIND => add_sheet(&mut record, &mut sheets),
                SST => globals.add_strings(&mut record),
                _ => Some(()),
            };
            is_whole &= outcome.is_some();
        }
        if is_whole && !sheets.is_empty() { Ok((globals, sheets)) } else { Err(Unreadable::Damaged) }
    }

    pub fn style(&self, number: u16) -> &Style {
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
        let (mut runs, mut from, mut font_marks) = (Vec::new(), 0, None);
        for change in changes {
            let to = (change.at * 2).clamp(from, wide.len());
            if to > from {
                runs.push(Run { text: utf16(&wide[from..to]), font_marks });
            }
            (from, font_marks) = (to, Some(self.font(change.font).marks()));
        }
        runs.push(Run { text: utf16(&wide[from..]), font_marks });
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
            is_underlined: fields.skip(2)?.u8()? != 0,
            points: f64::from(twentieths) / 20.0,
        });
        Some(())
    }

    fn add_style(&mut self, record: &mut Record<'_>, formats: &mut NumberFormats) -> Option<()> {
        let fields = &mut record.fields;
        let (font, format, alignment) =
            (self.font(fields.u16()?), fields.u16()?, fields.skip(2)?.u8()? & 0x07);
        let side_borders = fields.skip(3)?.u8()?;
        let (pattern, colours) = (fields.skip(3)?.u32()? >> 26, fields.u16()?);
        let fill = style::fill(pattern, self.colour(colours & 0x7F), self.colour(colours >> 7 & 0x7F));
        self.styles.push(Style {
            font_marks: font.marks(),
            look: Look { fill, is_bold: font.is_bold, is_centred: matches!(alignment, 2 | 6) },
            has_border: side_borders != 0,
            is_tick_box: false,
            format: formats.get(format.into()),
        });
        Some(())
    }

    fn add_strings(&mut self, record: &mut Record<'_>) -> Option<()> {
        const HAS_READINGS: u8 = 0x04;
        const HAS_FONTS: u8 = 0x08;
        // The two counts that come first are sometimes wrong.
        record.fields.skip(8)?;
        while let Some(fields) = record.onward().filter(|_| !self.strings.is_full()) {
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
    let (offset, [visibility, kind, length]) = (record.fields.u32()? as usize, record.fields.array()?);
    let tab = Tab { name: record.text(length.into())?, hidden: visibility & 0x03 != 0 };
    if kind != MACRO_MODULE {
        sheets.push(ListedSheet { tab, offset });
    }
    Some(())
}
