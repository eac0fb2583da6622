//! The header or footer of a sheet's printed pages, where 旧版 or a version often stands.

use super::style::Font;
use super::text::{Run, unstyled};
use crate::document::Text;

/// The words of its left, middle and right sections. One that only numbers the pages is left out.
///
/// `&L&"Arial"&9旧版&C- &P -` gives `旧版`.
pub(super) fn parse(code: &str) -> Option<Text> {
    let mut sections = vec![Vec::new()];
    let mut font = Font::default();
    let mut letters = code.chars().peekable();
    while let Some(letter) = letters.next() {
        match (letter == '&').then(|| letters.next()).flatten() {
            None | Some('&') => sections.last_mut()?.push(Run { text: letter.into(), font: Some(font) }),
            Some('L' | 'C' | 'R') => {
                sections.push(Vec::new());
                font = Font::default();
            }
            Some('S') => font.is_struck = !font.is_struck,
            // A font's name, a colour and a size.
            Some('"') => while letters.next().is_some_and(|letter| letter != '"') {},
            Some('K') => _ = letters.nth(5),
            Some('0'..='9') => while letters.next_if(char::is_ascii_digit).is_some() {},
            // The page's number, the date of printing, the file's name, bold and the like.
            Some(_) => {}
        }
    }
    let texts = Vec::from_iter(sections.iter().map(|runs| unstyled(runs)).filter(says_something));
    (!texts.is_empty()).then(|| Text::joined(texts, " / "))
}

fn says_something(text: &Text) -> bool {
    const AROUND_NUMBERS: [&str; 7] = ["", "page", "pages", "p", "of", "ページ", "頁"];
    let text = text.plain().to_lowercase();
    text.split(|c: char| !c.is_alphanumeric()).any(|word| !AROUND_NUMBERS.contains(&word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_words_of_a_print_header_are_kept() {
        for (code, words) in [
            ("&C&\"ＭＳ 明朝,標準\"&9- &P -", None),
            ("&LPage &P of &N&R&D &T&C&P ページ", None),
            ("&L&KFF0000&B旧版&C&P/&N&R&10Q&&A 1.2", Some("旧版 / Q&A 1.2")),
        ] {
            assert_eq!(parse(code), words.map(Text::from), "{code}");
        }
    }
}
