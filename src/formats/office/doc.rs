//! A `.doc` file ([MS-DOC]). All its text is one run of characters: the body, then the footnotes, headers, comments,
//! endnotes and text boxes. Tables of positions say what each stretch is, and how it looks.

mod body;
mod file;
mod lists;
mod objects;
mod properties;
mod rows;

use bytes::Bytes;

use self::body::Reader;
use self::file::{File, Subdocument};
use super::compound::{self, At};
use super::extras::Extras;
use super::word;
use crate::document::{Omission, Part, Rgb};
use crate::formats::Unreadable;

const WORD_97: u16 = 0xC0;
const IS_QUICKLY_SAVED: u16 = 0x0004;
const IS_ENCRYPTED: u16 = 0x0100;
const HAS_SECOND_TABLE: u16 = 0x0200;

pub(super) fn read(bytes: &[u8], extras: &Extras<'_>) -> Result<Vec<Part>, Unreadable> {
    let mut container = compound::open(bytes)?;
    let main = compound::stream(&mut container, "WordDocument").ok_or(Unreadable::Damaged)?;
    let flags = main.u16_at(0x0A);
    if flags & IS_ENCRYPTED != 0 {
        return Err(Unreadable::Password);
    }
    if main.u16_at(2) < WORD_97 {
        return read_word_95(&main, extras)
            .filter(|_| flags & IS_QUICKLY_SAVED == 0)
            .ok_or(Unreadable::Damaged);
    }
    let tables =
        compound::stream(&mut container, if flags & HAS_SECOND_TABLE != 0 { "1Table" } else { "0Table" });
    let (tables, data) =
        (tables.ok_or(Unreadable::Damaged)?, compound::stream(&mut container, "Data").unwrap_or_default());
    let file = File::new(&main, &tables, &data).ok_or(Unreadable::Damaged)?;
    if !file.is_whole {
        extras.omit(Omission::Incomplete);
    }
    let reader = Reader::new(&file, container, extras);
    let body = reader.blocks(file.range_of(Subdocument::Body), Some(Rgb::WHITE));
    // The first six separate the notes from the text.
    let margins = file.stories(Subdocument::Margins).into_iter().skip(6);
    Ok(word::parts(body, margins.map(|margin| reader.blocks(margin, None))))
}

/// Its characters alone, in whichever encoding they are.
fn read_word_95(main: &[u8], extras: &Extras<'_>) -> Option<Vec<Part>> {
    let characters = main.get(main.size_at(0x18)..main.size_at(0x1C))?.iter().map(|byte| match byte {
        b'\r' | 0x0B | 0x0C => b'\n',
        0x07 => b'\t',
        ..b' ' => b' ',
        other => *other,
    });
    extras.omit(Omission::Word95);
    Some(extras.read_inner(".txt", Bytes::from_iter(characters))?.parts)
}
