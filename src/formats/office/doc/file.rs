//! Where things are in a `.doc`: its characters, the properties that apply at each, and its tables of positions.

use std::borrow::Cow;
use std::ops::Range;

use encoding_rs::WINDOWS_1252;

use crate::formats::binary::utf16;
use crate::formats::office::compound::At;

/// By their places in the file's directory.
#[derive(Clone, Copy)]
pub(super) enum Table {
    Styles = 1,
    FootnoteReferences = 2,
    Footnotes = 3,
    CommentReferences = 4,
    Comments = 5,
    Margins = 11,
    CharacterPages = 12,
    ParagraphPages = 13,
    Fonts = 15,
    Pieces = 33,
    Authors = 36,
    Anchors = 40,
    MarginAnchors = 41,
    EndnoteReferences = 46,
    Endnotes = 47,
    Drawings = 50,
    TextBoxes = 56,
    MarginTextBoxes = 58,
    Lists = 73,
    ListUses = 74,
}

/// In the order in which their characters follow one another. The fourth is not used.
#[derive(Clone, Copy)]
pub(super) enum Subdocument {
    Body = 0,
    Footnotes = 1,
    Margins = 2,
    Comments = 4,
    Endnotes = 5,
    TextBoxes = 6,
    MarginTextBoxes = 7,
}

const PAGE_BYTES: usize = 512;

/// A stretch of characters that are stored together.
struct Piece<'a> {
    first_character: usize,
    offset: usize,
    character_bytes: usize,
    /// Changes that a quick save made to all of it.
    changes: Cow<'a, [u8]>,
}

/// The properties of the characters at these offsets.
type Run<'a> = (Range<usize>, &'a [u8]);

pub(super) struct File<'a> {
    pub main: &'a [u8],
    tables: &'a [u8],
    pub data: &'a [u8],
    /// In UTF-16.
    pub characters: Vec<u16>,
    /// Whether all the characters that it names are there.
    pub is_whole: bool,
    pieces: Vec<Piece<'a>>,
    character_runs: Vec<Run<'a>>,
    paragraph_runs: Vec<Run<'a>>,
}

/// A list of positions, which is followed by `size` bytes for each stretch between two of them.
fn stretches(list: &[u8], size: usize) -> impl Iterator<Item = (Range<usize>, &[u8])> {
    let count = list.len().saturating_sub(4) / (4 + size);
    (0..count).map(move |at| {
        (list.size_at(at * 4)..list.size_at(at * 4 + 4), list.slice((count + 1) * 4 + at * size, size))
    })
}

impl<'a> File<'a> {
    pub fn new(main: &'a [u8], tables: &'a [u8], data: &'a [u8]) -> Option<Self> {
        let (characters, pieces, character_runs, paragraph_runs) = Default::default();
        let mut file =
            Self { main, tables, data, characters, is_whole: true, pieces, character_runs, paragraph_runs };
        file.read_pieces()?;
        file.is_whole &= file.characters.len() >= file.range_of(Subdocument::Body).end;
        file.character_runs =
            file.runs(Table::CharacterPages, 1, |stored| stored.slice(1, stored.u8_at(0).into()));
        file.paragraph_runs =
            file.runs(Table::ParagraphPages, 13, |stored| match usize::from(stored.u8_at(0)) {
                0 => stored.slice(2, 2 * usize::from(stored.u8_at(1))),
                words => stored.slice(1, 2 * words - 1),
            });
        Some(file)
    }

    fn read_pieces(&mut self) -> Option<()> {
        let (mut rest, mut changes) = (self.table(Table::Pieces), Vec::new());
        while rest.first() == Some(&1) {
            changes.push(rest.slice(3, rest.u16_at(1).into()));
            rest = rest.after(3 + usize::from(rest.u16_at(1)));
        }
        for (range, piece) in stretches(rest.get(5..)?.slice(0, rest.size_at(1)), 8) {
            const IS_NARROW: usize = 1 << 30;
            let (offset, character_bytes) = match piece.size_at(2) {
                offset if offset & IS_NARROW != 0 => ((offset - IS_NARROW) / 2, 1),
                offset => (offset, 2),
            };
            let changes = match piece.u16_at(6) {
                index if index & 1 != 0 => {
                    changes.get(usize::from(index >> 1)).copied().unwrap_or_default().into()
                }
                change => one_change(change).into(),
            };
            self.pieces.push(Piece {
                first_character: self.characters.len(),
                offset,
                character_bytes,
                changes,
            });
            let stored = self.main.slice(offset, range.len() * character_bytes);
            if character_bytes == 1 {
                self.characters.extend(WINDOWS_1252.decode_without_bom_handling(stored).0.encode_utf16());
            } else {
                self.characters.extend(stored.chunks_exact(2).map(|unit| unit.u16_at(0)));
            }
            // Each character is stored once, so more of them than bytes are damage.
            if self.characters.len() != range.end || self.characters.len() > self.main.len() {
                self.is_whole = false;
                break;
            }
        }
        (!self.characters.is_empty()).then_some(())
    }

    /// A page lists offsets, then for each run an entry that says where on the page its properties are.
    fn runs(&self, pages: Table, entry_bytes: usize, properties: fn(&'a [u8]) -> &'a [u8]) -> Vec<Run<'a>> {
        let main = self.main;
        let pages = stretches(self.table(pages), 4)
            .map(|(_, number)| main.slice((number.size_at(0) & 0x3F_FFFF) * PAGE_BYTES, PAGE_BYTES));
        let runs = pages.flat_map(|page| {
            let count = usize::from(page.u8_at(PAGE_BYTES - 1));
            stretches(page.slice(0, 4 + count * (4 + entry_bytes)), entry_bytes).map(move |(range, entry)| {
                match entry.u8_at(0) {
                    0 => (range, &[][..]),
                    word => (range, properties(page.after(usize::from(word) * 2))),
                }
            })
        });
        runs.collect()
    }

    /// From its start to the end of the stream, since some tables go on past their stated size.
    pub fn table_and_rest(&self, table: Table) -> &'a [u8] {
        if self.table(table).is_empty() {
            &[]
        } else {
            self.tables.after(self.main.size_at(0x9A + table as usize * 8))
        }
    }

    pub fn table(&self, table: Table) -> &'a [u8] {
        let entry = 0x9A + table as usize * 8;
        self.tables.slice(self.main.size_at(entry), self.main.size_at(entry + 4))
    }

    /// The position of each thing that a table lists, with its `size` bytes.
    pub fn positions(&self, table: Table, size: usize) -> impl Iterator<Item = (usize, &'a [u8])> + use<'a> {
        stretches(self.table(table), size).map(|(range, data)| (range.start, data))
    }

    pub fn range_of(&self, subdocument: Subdocument) -> Range<usize> {
        let length = |index: usize| self.main.size_at(0x4C + index * 4);
        let start = (0..subdocument as usize).map(length).sum();
        start..start + length(subdocument as usize)
    }

    /// The characters of each footnote, header or the like.
    pub fn stories(&self, subdocument: Subdocument) -> Vec<Range<usize>> {
        let (table, size) = match subdocument {
            Subdocument::Body => return vec![self.range_of(subdocument)],
            Subdocument::Footnotes => (Table::Footnotes, 0),
            Subdocument::Margins => (Table::Margins, 0),
            Subdocument::Comments => (Table::Comments, 0),
            Subdocument::Endnotes => (Table::Endnotes, 0),
            Subdocument::TextBoxes => (Table::TextBoxes, 22),
            Subdocument::MarginTextBoxes => (Table::MarginTextBoxes, 22),
        };
        let whole = self.range_of(subdocument);
        stretches(self.table(table), size)
            .map(|(range, _)| whole.start + range.start..whole.end.min(whole.start + range.end))
            .collect()
    }

    /// The properties of a character, the changes to them, and the position up to which both hold.
    pub fn of_character(&self, position: usize) -> ([&[u8]; 2], usize) {
        self.look_up(&self.character_runs, position)
    }

    /// The style's number and the properties of the paragraph that ends at `position`, and the changes to them.
    pub fn of_paragraph(&self, position: usize) -> [&[u8]; 2] {
        self.look_up(&self.paragraph_runs, position).0
    }

    /// Whether the properties of a paragraph end with this character.
    pub fn ends_paragraph(&self, position: usize) -> bool {
        self.look_up(&self.paragraph_runs, position).1 == position + 1
    }

    fn look_up(&self, runs: &[Run<'a>], position: usize) -> ([&[u8]; 2], usize) {
        let next_piece = self.pieces.partition_point(|piece| piece.first_character <= position);
        let piece = &self.pieces[next_piece - 1];
        let piece_end =
            self.pieces.get(next_piece).map_or(self.characters.len(), |next| next.first_character);
        let offset = piece.offset + (position - piece.first_character) * piece.character_bytes;
        match runs
            .get(runs.partition_point(|(range, _)| range.end <= offset))
            .filter(|(range, _)| range.contains(&offset))
        {
            Some((range, properties)) => (
                [properties, &piece.changes],
                piece_end.min(position + (range.end - offset).div_ceil(piece.character_bytes)),
            ),
            None => ([&[], &piece.changes], position + 1),
        }
    }
}

/// A change of one byte has a short number. These are those that delete, hide, strike, colour or raise.
fn one_change(change: u16) -> Vec<u8> {
    let code: u16 = match change >> 1 & 0x7F {
        0x41 => 0x0800,
        0x4D => 0x2A0C,
        0x57 => 0x0837,
        0x5C => 0x083C,
        0x62 => 0x2A42,
        0x68 => 0x2A48,
        0x73 => 0x2A53,
        _ => return Vec::new(),
    };
    [&code.to_le_bytes()[..], &[(change >> 8) as u8]].concat()
}

/// Takes a count and that many UTF-16 units off the front.
pub(super) fn take_string(bytes: &mut &[u8]) -> String {
    let stored = (*bytes).slice(2, 2 * usize::from(bytes.u16_at(0)));
    *bytes = (*bytes).after(2 + stored.len());
    utf16(stored)
}
