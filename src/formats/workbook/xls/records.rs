//! Records, and the texts that run on from one into the next.

use encoding_rs::Encoding;

use crate::formats::binary::{Fields, utf16};
use crate::formats::workbook::grid::{Address, Area};

pub(super) const BOF: u16 = 0x0809;
pub(super) const EOF: u16 = 0x000A;
const CONTINUE: u16 = 0x003C;
const HEADER_BYTES: usize = 4;

#[derive(Clone)]
pub(super) struct Records<'a> {
    stream: Fields<'a>,
    code_page: Option<&'static Encoding>,
}

/// A record holds 8 KiB at most. The rest of it follows in `CONTINUE` records.
pub(super) struct Record<'a> {
    pub kind: u16,
    /// What is left of the current piece.
    pub fields: Fields<'a>,
    continuations: Fields<'a>,
    code_page: Option<&'static Encoding>,
}

fn next_piece<'a>(stream: &mut Fields<'a>) -> Option<(u16, &'a [u8])> {
    let (kind, length) = (stream.u16()?, stream.u16()?);
    Some((kind, stream.take(length.into())?))
}

impl<'a> Records<'a> {
    /// Only a file from before Excel 97 has a code page.
    pub fn new(stream: &'a [u8], code_page: Option<&'static Encoding>) -> Self {
        Self { stream: Fields(stream), code_page }
    }
}

impl<'a> Iterator for Records<'a> {
    type Item = Record<'a>;

    fn next(&mut self) -> Option<Record<'a>> {
        let (kind, data) = next_piece(&mut self.stream)?;
        let (mut ahead, mut length) = (self.stream.clone(), 0);
        while let Some((CONTINUE, piece)) = next_piece(&mut ahead) {
            length += HEADER_BYTES + piece.len();
        }
        Some(Record {
            kind,
            fields: Fields(data),
            continuations: Fields(self.stream.take(length)?),
            code_page: self.code_page,
        })
    }
}

pub(super) fn area(fields: &mut Fields<'_>) -> Option<Area> {
    let (top, bottom, left, right) = (fields.u16()?, fields.u16()?, fields.u16()?, fields.u16()?);
    Some(Area::between(Address::new(top, left), Address::new(bottom, right)))
}

/// Where a font starts to apply, in UTF-16 units.
pub(super) struct FontChange {
    pub at: usize,
    pub font: u16,
}

impl<'a> Record<'a> {
    /// Bytes from within a record of Excel 97, to be read as one.
    pub fn of(bytes: &'a [u8]) -> Self {
        Self { kind: 0, fields: Fields(bytes), continuations: Fields(&[]), code_page: None }
    }

    /// Drops what is left of the current piece.
    pub fn next_piece(&mut self) -> Option<()> {
        self.fields = Fields(next_piece(&mut self.continuations)?.1);
        Some(())
    }

    /// The fields from here on, which are in the next piece if this one is used up.
    pub fn onward(&mut self) -> Option<&mut Fields<'a>> {
        while self.fields.0.is_empty() {
            self.next_piece()?;
        }
        Some(&mut self.fields)
    }

    pub fn skip(&mut self, mut length: usize) -> Option<()> {
        while length > 0 {
            let fields = self.onward()?;
            length -= fields.take(length.min(fields.0.len()))?.len();
        }
        Some(())
    }

    /// Appends all that is left.
    pub fn drain_into(&mut self, bytes: &mut Vec<u8>) {
        while let Some(fields) = self.onward() {
            bytes.extend_from_slice(std::mem::take(&mut fields.0));
        }
    }

    /// Text whose length is in the two bytes before it.
    pub fn counted_text(&mut self) -> Option<String> {
        let length = self.fields.u16()?;
        self.text(length.into())
    }

    /// Text whose length is in the byte before it.
    pub fn short_text(&mut self) -> Option<String> {
        let length = self.fields.u8()?;
        self.text(length.into())
    }

    pub fn text(&mut self, length: usize) -> Option<String> {
        if let Some(encoding) = self.code_page {
            return Some(encoding.decode_without_bom_handling(self.fields.take(length)?).0.into_owned());
        }
        let flags = self.onward()?.u8()?;
        Some(utf16(&self.characters(length, flags)?))
    }

    /// As UTF-16. A flag says whether a character has one byte or two, and each new piece says so again.
    pub fn characters(&mut self, length: usize, mut flags: u8) -> Option<Vec<u8>> {
        let mut wide = Vec::new();
        loop {
            let wanted = length - wide.len() / 2;
            if flags & 1 == 1 {
                wide.extend_from_slice(self.fields.take(2 * wanted.min(self.fields.0.len() / 2))?);
            } else {
                let narrow = self.fields.take(wanted.min(self.fields.0.len()))?;
                wide.extend(narrow.iter().flat_map(|byte| [*byte, 0]));
            }
            if wide.len() / 2 == length {
                return Some(wide);
            }
            self.next_piece()?;
            flags = self.fields.u8()?;
        }
    }

    /// Each entry is a position and a font, and then some padding.
    pub fn font_changes(&mut self, count: usize, padding: usize) -> Option<Vec<FontChange>> {
        let change = |_| {
            let change = FontChange { at: self.onward()?.u16()?.into(), font: self.onward()?.u16()? };
            self.skip(padding).map(|()| change)
        };
        (0..count).map(change).collect()
    }
}
