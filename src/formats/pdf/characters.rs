//! Which characters a glyph stands for.

use hayro_interpret::font::Glyph;
use hayro_interpret::hayro_cmap::BfString;
use unicode_normalization::UnicodeNormalization;

pub(super) const UNDECODABLE: char = char::REPLACEMENT_CHARACTER;

/// Radicals that a font shares with a kanji, and that Unicode does not fold into it.
const RADICALS: &str = "⻄⻑⻘⻝⻤⻨⻩⻫⻭⻯⻲⺠";
const THEIR_KANJI: &str = "西長青食鬼麦黄斉歯竜亀民";

pub(super) fn of(glyph: &Glyph<'_>) -> String {
    match glyph.as_unicode() {
        Some(BfString::Char(character)) => {
            as_typed([tick_box(glyph, character).unwrap_or(character)].into_iter())
        }
        Some(BfString::String(text)) => as_typed(text.chars()),
        None => UNDECODABLE.into(),
    }
}

/// Office draws tick boxes in Wingdings, whose characters it gives as private codes.
fn tick_box(glyph: &Glyph<'_>, character: char) -> Option<char> {
    let (Glyph::Outline(glyph), '\u{F020}'..='\u{F0FF}') = (glyph, character) else { return None };
    let font = glyph.font_data()?.postscript_name?;
    match (font.strip_prefix("Wingdings")?.trim_matches(|c: char| !c.is_ascii_digit()), character as u8) {
        ("", 0x6F..=0x72 | 0xA8) | ("2", 0xA3) => Some('☐'),
        ("", 0xFE) | ("2", 0x52) => Some('☑'),
        ("", 0x78 | 0xFD) | ("2", 0x53 | 0x54) => Some('☒'),
        ("", 0xFC) | ("2", 0x50) => Some('✓'),
        ("", 0xFB) | ("2", 0x4F) => Some('✗'),
        _ => None,
    }
}

/// Browsers and macOS map the glyph of 日 to the radical ⽇, and `fi` to a ligature. Neither would match a search.
fn as_typed(characters: impl Iterator<Item = char>) -> String {
    let mut text = String::new();
    for character in characters {
        match character {
            '\u{2F00}'..='\u{2FD5}' | '\u{FB00}'..='\u{FB06}' => text.extend(character.nfkc()),
            '\u{2E80}'..='\u{2EFF}' => {
                let mut pairs = RADICALS.chars().zip(THEIR_KANJI.chars());
                text.push(pairs.find(|pair| pair.0 == character).map_or(character, |pair| pair.1));
            }
            _ if character.is_whitespace() => text.push(' '),
            _ if character.is_control() => text.push(UNDECODABLE),
            _ => text.push(character),
        }
    }
    text
}
