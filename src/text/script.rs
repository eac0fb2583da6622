//! The script of a character, whose changes are the word boundaries of Japanese, and the language of a text.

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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Japanese,
    /// Or any other language. Only English has translations.
    English,
}

impl Language {
    /// Japanese text is full of English names, so one kana or kanji decides.
    pub fn of(text: &str) -> Self {
        let is_japanese = |c| matches!(script(c), Script::Kanji | Script::Katakana | Script::Hiragana);
        if text.contains(is_japanese) { Self::Japanese } else { Self::English }
    }
}

/// How many of some titles are in each language.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LanguageMix {
    japanese: usize,
    english: usize,
}

impl LanguageMix {
    pub fn of<'a>(titles: impl IntoIterator<Item = &'a str>) -> Self {
        let mut mix = Self::default();
        for title in titles {
            match Language::of(title) {
                Language::Japanese => mix.japanese += 1,
                Language::English => mix.english += 1,
            }
        }
        mix
    }

    /// From 0 to 1.
    pub fn share(self, language: Language) -> f32 {
        let titles = match language {
            Language::Japanese => self.japanese,
            Language::English => self.english,
        };
        titles as f32 / (self.japanese + self.english).max(1) as f32
    }
}
