//! Characters of the Symbol and Wingdings fonts. A file stores only their places in the font.

/// Symbol's letters, from `A` and from `a`.
const GREEK: [&str; 2] = ["ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ", "αβχδεφγηιϕκλμνοπθρστυϖωξψζ"];

/// The character at `code`, which may have U+F000 added to it. U+FFFD for one that is not listed here.
pub(super) fn character(font: &str, code: u32) -> char {
    let place = code as u8;
    let nth = |characters: &str, first: u8| characters.chars().nth(usize::from(place - first));
    let found = match (font.to_ascii_lowercase().as_str(), place) {
        _ if code > 0xFF && code >> 8 != 0xF0 => char::from_u32(code),
        (_, b' ') => Some(' '),
        ("symbol", b'A'..=b'Z') => nth(GREEK[0], b'A'),
        ("symbol", b'a'..=b'z') => nth(GREEK[1], b'a'),
        ("symbol", 0xA2..=0xBB) => nth("′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈", 0xA2),
        ("symbol", 0xD6..=0xDF) => nth("√⋅¬∧∨⇔⇐⇑⇒⇓", 0xD6),
        ("symbol", 0xE5) => Some('∑'),
        ("wingdings", 0x4A..=0x4C) => nth("☺😐☹", 0x4A),
        ("wingdings", 0x6C..=0x78) => nth("●○■□□□□◆◆◆❖◆☒", 0x6C),
        ("wingdings", 0x80..=0x95) => nth("⓪①②③④⑤⑥⑦⑧⑨⑩⓿❶❷❸❹❺❻❼❽❾❿", 0x80),
        ("wingdings", 0x9E..=0xAB) => nth("·•▪○○○◉◎○▪☐▲✦★", 0x9E),
        ("wingdings", 0xD8) => Some('➢'),
        ("wingdings", 0xDF..=0xF4) => nth("←→↑↓↖↗↙↘←→↑↓↖↗↙↘⇦⇨⇧⇩⇔⇕", 0xDF),
        ("wingdings", 0xFB..=0xFE) => nth("✗✓☒☑", 0xFB),
        ("wingdings 2", 0x4F..=0x54) => nth("✗✓☒☑☒☒", 0x4F),
        ("wingdings 2", 0xA3) => Some('☐'),
        ("symbol", 0x80..) => None,
        (font, _) if is_pictorial(font) => None,
        _ => Some(char::from(place)),
    };
    found.unwrap_or(char::REPLACEMENT_CHARACTER)
}

pub(in crate::formats) fn is_symbolic(font: &str) -> bool {
    font.eq_ignore_ascii_case("symbol") || is_pictorial(&font.to_ascii_lowercase())
}

fn is_pictorial(font: &str) -> bool {
    font.starts_with("wingdings") || font == "webdings"
}

/// Words that are set in `font`, which only draws those in its own range if `is_for_ascii` is false.
pub(in crate::formats) fn decoded(words: &str, font: &str, is_for_ascii: bool) -> String {
    let is_symbol = |code: u32| code >> 8 == 0xF0 || (is_for_ascii && (0x21..=0xFF).contains(&code));
    words.chars().map(|own| if is_symbol(own.into()) { character(font, own.into()) } else { own }).collect()
}
