//! The definitions of a document's lists.

use std::collections::HashMap;

use super::file::{File, Table, take_string};
use super::properties::{changes, set_format};
use crate::formats::office::compound::At;
use crate::formats::office::word::{Format, LEVELS, Level, List, Lists};

const DEFINITION_BYTES: usize = 28;
const USE_BYTES: usize = 16;
const LEVEL_BYTES: usize = 28;

/// The levels of all the definitions follow those, and the changes of all the uses follow those.
pub(super) fn read(file: &File<'_>) -> Lists {
    let table = file.table_and_rest(Table::Lists);
    let stored = table.slice(2, usize::from(table.u16_at(0)) * DEFINITION_BYTES);
    let rest = &mut table.after(2 + stored.len());
    let mut definitions = HashMap::new();
    for definition in stored.chunks(DEFINITION_BYTES) {
        let mut list = List { definition: definition.u32_at(0), ..List::default() };
        let count = if definition.u8_at(26) & 1 != 0 { 1 } else { LEVELS };
        list.levels[..count].fill_with(|| take_level(rest));
        definitions.insert(list.definition, list);
    }

    let table = file.table_and_rest(Table::ListUses);
    let uses = table.slice(4, table.size_at(0) * USE_BYTES);
    let rest = &mut table.after(4 + uses.len());
    let mut lists = Lists::default();
    for (list_use, id) in uses.chunks(USE_BYTES).zip(1..0x800) {
        let mut list = definitions.get(&list_use.u32_at(0)).cloned().unwrap_or_default();
        *rest = (*rest).after(4);
        for _ in 0..list_use.u8_at(12) {
            let (start, flags) = (rest.u32_at(0), rest.u8_at(4));
            let (depth, starts_anew, has_own_level) =
                (usize::from(flags & 0xF) % LEVELS, flags & 0x10 != 0, flags & 0x20 != 0);
            *rest = (*rest).after(8);
            if has_own_level {
                list.levels[depth] = take_level(rest);
            } else if starts_anew {
                list.levels[depth].start = start;
            }
            list.new_starts[depth] = starts_anew.then_some(list.levels[depth].start);
        }
        lists.by_id.insert(id, list);
    }
    lists
}

fn take_level(bytes: &mut &[u8]) -> Level {
    let level = *bytes;
    let of_paragraph = level.slice(LEVEL_BYTES, level.u8_at(25).into());
    let mut format = Format::default();
    changes(of_paragraph).for_each(|(code, operand)| set_format(&mut format, code, operand));
    *bytes = level.after(LEVEL_BYTES + of_paragraph.len() + usize::from(level.u8_at(24)));
    // The characters 0 to 8 stand for the counts of the levels.
    let placeholder =
        |own: char| if (own as usize) < LEVELS { format!("%{}", own as usize + 1) } else { own.into() };
    Level {
        start: level.u32_at(0),
        style: style_name(level.u8_at(4)).into(),
        pattern: take_string(bytes).chars().map(placeholder).collect(),
        is_legal: level.u8_at(5) & 0x04 != 0,
        restarting_levels: (level.u8_at(5) & 0x08 != 0).then(|| level.u8_at(26).into()),
        indent: format.indent.map(|indent| indent - format.hanging),
    }
}

fn style_name(number: u8) -> &'static str {
    match number {
        1 => "upperRoman",
        2 => "lowerRoman",
        3 => "upperLetter",
        4 => "lowerLetter",
        10 | 17 => "ideographDigital",
        11 | 33 | 37 | 39 => "japaneseCounting",
        12 | 20 => "aiueo",
        13 | 21 => "iroha",
        14 | 19 => "decimalFullWidth",
        16 => "japaneseLegal",
        18 | 28 => "decimalEnclosedCircle",
        22 => "decimalZero",
        23 => "bullet",
        26 => "decimalEnclosedFullstop",
        27 => "decimalEnclosedParen",
        30 => "ideographTraditional",
        31 => "ideographZodiac",
        255 => "none",
        _ => "decimal",
    }
}
