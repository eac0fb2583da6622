//! Writes an `.xls` file of one sheet, record by record, after [MS-XLS].

use std::io::{Cursor, Write};

const MAX_RECORD_BYTES: usize = 8224;

#[derive(Default)]
pub struct Xls {
    globals: Vec<u8>,
    styles: Vec<Vec<u8>>,
    font_count: u16,
    texts: Vec<SharedText>,
    sheet: Vec<u8>,
}

struct SharedText {
    text: String,
    /// Pairs of a position and a font.
    fonts: Vec<u16>,
}

pub fn words(values: &[u16]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

pub fn wide(text: &str) -> Vec<u8> {
    words(&Vec::from_iter(text.encode_utf16()))
}

/// A length, the flag for two bytes a character, and the characters.
pub fn counted(text: &str) -> Vec<u8> {
    [words(&[text.encode_utf16().count() as u16]), vec![1], wide(text)].concat()
}

fn record(kind: u16, data: &[u8]) -> Vec<u8> {
    [&words(&[kind, data.len() as u16]), data].concat()
}

impl Xls {
    pub fn global(&mut self, kind: u16, data: &[u8]) {
        self.globals.extend(record(kind, data));
    }

    pub fn add(&mut self, kind: u16, data: &[u8]) {
        self.sheet.extend(record(kind, data));
    }

    /// Numbers up to 4 are taken by the plain font.
    pub fn font(&mut self, colour: u16, is_struck: bool) -> u16 {
        self.add_font([220, u16::from(is_struck) << 3, colour, 400, 0, 0, 0, 0])
    }

    pub fn add_font(&mut self, fields: [u16; 8]) -> u16 {
        self.global(0x0031, &words(&fields));
        self.font_count += 1;
        self.font_count + 4
    }

    pub fn style(&mut self, font: u16, format: u16, fill: Option<u16>) -> u16 {
        let pattern = u16::from(fill.is_some()) << 10;
        self.add_style([font, format, 0, 0, 0, 0, 0, 0, pattern, fill.unwrap_or(64)])
    }

    pub fn add_style(&mut self, fields: [u16; 10]) -> u16 {
        self.styles.push(words(&fields));
        self.styles.len() as u16
    }

    pub fn formatted(&mut self, code: &str) -> u16 {
        let id = 164 + self.styles.len() as u16;
        self.global(0x041E, &[words(&[id]), counted(code)].concat());
        self.style(0, id, None)
    }

    pub fn share(&mut self, text: &str, fonts: &[u16]) -> u16 {
        self.texts.push(SharedText { text: text.into(), fonts: fonts.into() });
        self.texts.len() as u16 - 1
    }

    pub fn shared(&mut self, row: u16, column: u16, style: u16, text: u16) {
        self.add(0x00FD, &words(&[row, column, style, text, 0]));
    }

    pub fn row(&mut self, row: u16, style: u16, texts: &[&str]) {
        for (column, text) in (0..).zip(texts) {
            let number = self.share(text, &[]);
            self.shared(row, column, style, number);
        }
    }

    pub fn number(&mut self, row: u16, column: u16, style: u16, value: f64) {
        self.add(0x0203, &[&words(&[row, column, style])[..], &value.to_le_bytes()].concat());
    }

    /// Each text has a reading in kana after it, as Japanese Excel writes. A long one runs on into more records.
    fn shared_texts(&self) -> Vec<u8> {
        let mut pieces = vec![words(&[self.texts.len() as u16, 0].repeat(2))];
        for SharedText { text, fonts } in &self.texts {
            let (characters, reading) = (wide(text), wide("ヨミ"));
            let header =
                [words(&[characters.len() as u16 / 2]), vec![0x0D], words(&[fonts.len() as u16 / 2, 4, 0])];
            pieces.last_mut().unwrap().extend(header.concat());
            for character in characters.chunks(2) {
                if pieces.last().unwrap().len() > MAX_RECORD_BYTES - 100 {
                    pieces.push(vec![1]);
                }
                pieces.last_mut().unwrap().extend(character);
            }
            pieces.last_mut().unwrap().extend([words(fonts), reading].concat());
        }
        let kinds = [0x00FC].into_iter().chain(std::iter::repeat(0x003C));
        kinds.zip(pieces).flat_map(|(kind, piece)| record(kind, &piece)).collect()
    }

    pub fn stream(&self) -> Vec<u8> {
        let (start, end) =
            (|kind| record(0x0809, &words(&[0x0600, kind, 0, 0, 0, 0, 0, 0])), record(0x000A, &[]));
        let plain_fonts = record(0x0031, &words(&[220, 0, 0x7FFF, 400, 0, 0, 0, 0])).repeat(4);
        let styles =
            [&vec![0; 20]].into_iter().chain(&self.styles).flat_map(|style| record(0x00E0, style)).collect();
        let globals = [start(5), plain_fonts, self.globals.clone(), styles, self.shared_texts()].concat();
        let tab = |offset: usize| {
            record(0x0085, &[&(offset as u32).to_le_bytes()[..], &[0, 0, 2, 1], &wide("仕様")].concat())
        };
        let tab = tab(globals.len() + tab(0).len() + end.len());
        [globals, tab, end.clone(), start(0x10), self.sheet.clone(), end].concat()
    }

    pub fn bytes(&self) -> Vec<u8> {
        compound_file("Workbook", &self.stream())
    }
}

pub fn compound_file(name: &str, stream: &[u8]) -> Vec<u8> {
    let mut file = cfb::CompoundFile::create_with_version(cfb::Version::V3, Cursor::new(Vec::new())).unwrap();
    let mut entry = file.create_stream(name).unwrap();
    entry.write_all(stream).and_then(|()| entry.flush()).unwrap();
    drop(entry);
    file.into_inner().into_inner()
}
