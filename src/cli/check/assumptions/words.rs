//! Choosing words to search for, such that finding the issue can have only one explanation.

use crate::text::{Script, caseless, script};

/// A word that no issue holds.
pub const NONSENSE: &str = "zqxjvkwpfgh";

/// A keyword to try, and a whole word of the same text. If even that is not found, a miss proves nothing.
#[derive(Debug, PartialEq, Eq)]
pub struct Trial {
    pub keyword: String,
    pub control: String,
}

/// What stands between spaces and punctuation. In Japanese that is a whole clause.
fn runs(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|run| !run.is_empty())
}

/// Runs that any search engine should take: not so short as to be dropped, nor so long as to be refused.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    runs(text).filter(|run| {
        let shortest = if run.is_ascii() { 5 } else { 3 };
        (shortest..=40).contains(&run.chars().count()) && run.chars().any(char::is_alphabetic)
    })
}

fn english_words(text: &str) -> impl Iterator<Item = &str> {
    words(text).filter(|word| word.chars().all(|c| c.is_ascii_alphabetic()))
}

fn stands_alone_in(text: &str, word: &str) -> bool {
    runs(&caseless(text)).any(|run| run == caseless(word))
}

fn occurs_in(text: &str, part: &str) -> bool {
    caseless(text).contains(&caseless(part))
}

/// `ookmark` from `bookmarks`. Without either end, it is neither a prefix nor a stem.
pub fn part_of_a_word(text: &str, everything: &str) -> Option<Trial> {
    english_words(text).find_map(|word| {
        let part = &word[1..word.len() - 1];
        let is_telling = part.len() >= 5 && !stands_alone_in(everything, part);
        is_telling.then(|| Trial { keyword: part.into(), control: word.into() })
    })
}

/// `一覧` from `記事の一覧を出す`: kanji or katakana, with hiragana on both sides.
pub fn inside_a_sentence(text: &str, everything: &str) -> Option<Trial> {
    words(text).find_map(|clause| {
        let pieces: Vec<_> = clause.split(|c| script(c) == Script::Hiragana).collect();
        let inner = pieces.get(1..pieces.len() - 1)?;
        let word = inner.iter().find(|piece| {
            let is_japanese = piece.chars().all(|c| matches!(script(c), Script::Kanji | Script::Katakana));
            is_japanese && piece.chars().count() >= 2 && !stands_alone_in(everything, piece)
        })?;
        Some(Trial { keyword: (*word).into(), control: clause.into() })
    })
}

/// `ｐａｇｉｎｇ` for `paging`.
pub fn in_full_width(text: &str, everything: &str) -> Option<Trial> {
    /// From an ASCII letter to its full-width form.
    const WIDER: u32 = 0xFEE0;
    english_words(text).find_map(|word| {
        let wide: String = word.chars().filter_map(|letter| char::from_u32(letter as u32 + WIDER)).collect();
        let is_telling = !everything.to_lowercase().contains(&wide.to_lowercase());
        is_telling.then(|| Trial { keyword: wide, control: word.into() })
    })
}

/// A word of a comment that is nowhere in the fields.
pub fn only_in_comment(comment: &str, text: &str, fields: &str) -> Option<Trial> {
    let keyword = words(comment).find(|word| !occurs_in(fields, word))?;
    Some(Trial { keyword: keyword.into(), control: words(text).next()?.into() })
}

/// Two words of the text that never follow each other in this order, so that they are no phrase of it.
pub fn two_apart<'a>(text: &'a str, everything: &str) -> Option<[&'a str; 2]> {
    let earlier = words(text).next()?;
    let spaced = runs(everything).collect::<Vec<_>>().join(" ");
    let later = words(text).find(|later| {
        let overlaps = occurs_in(later, earlier) || occurs_in(earlier, later);
        !overlaps && !occurs_in(&spaced, &format!("{later} {earlier}"))
    })?;
    Some([later, earlier])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_that_could_be_found_for_another_reason_is_passed_over() {
        let keyword = |trial: Option<Trial>| trial.map(|trial| trial.keyword).unwrap_or_default();
        assert_eq!(keyword(part_of_a_word("splanets, bookmarks", "a PLANET")), "ookmark");
        assert_eq!(keyword(inside_a_sentence("記事の一覧を画面に出す", "「一覧」")), "画面");
        assert_eq!(keyword(inside_a_sentence("一覧を出す。ページング", "")), "");
        assert_eq!(keyword(in_full_width("paging limit", "ＰＡＧＩＮＧ")), "ｌｉｍｉｔ");
        assert_eq!(keyword(only_in_comment("export phones", "Exports", "Exports")), "phones");
        assert_eq!(two_apart("alpha alphas gamma delta", "gamma, alpha"), Some(["delta", "alpha"]));
    }
}
