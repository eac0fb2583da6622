//! The script of a character, whose changes are the word boundaries of Japanese.

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Script {
    /// With digits, and the marks that join an identifier.
    Latin,
    Kanji,
    Katakana,
    Hiragana,
    Other,
    None,
}

pub fn script(c: char) -> Script {
    match c {
        _ if c.is_ascii_alphanumeric() || matches!(c, '_' | '-' | '.') => Script::Latin,
        '一'..='鿿' | '々' | '㐀'..='䶿' | '\u{20000}'.. => Script::Kanji,
        'ァ'..='ヺ' | 'ー' => Script::Katakana,
        'ぁ'..='ゖ' => Script::Hiragana,
        ..'ɐ' if c.is_alphanumeric() => Script::Latin,
        _ if c.is_alphanumeric() => Script::Other,
        _ => Script::None,
    }
}
