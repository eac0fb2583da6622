//! Words that look like a password, and stand shortly after the word for one, whatever is between.
//!
//! ```text
//! パスワードは全て Tanaka2024 です      define('DB_PASSWORD', 'Tanaka2024')      ### パスワード
//!                                                                               Tanaka2024
//! ```

use std::ops::Range;

use super::names::{Named, named_by};
use super::places::Place;
use super::values::runs;

const SHORTEST: usize = 8;
/// From the end of the name to the word, in bytes.
const FARTHEST: usize = 60;
/// What may stand around the word on a line of its own, or on the lines above it.
const MARKUP: [&str; 6] = ["code", "value", "text", "sh", "bash", "quote"];

pub(super) fn find(text: &str) -> Vec<Range<usize>> {
    let is_part = |byte: u8| byte.is_ascii_graphic() && !b"\"'`|,;:=()<>[]{}".contains(&byte);
    let words = runs(text, SHORTEST, is_part).map(|run| {
        let word = text[run.clone()].trim_end_matches(['.', '*']);
        let bare = word.trim_start_matches('*');
        run.start + word.len() - bare.len()..run.start + word.len()
    });
    words
        .filter(|word| Place::Nearby.holds_a_secret(&text[word.clone()]) && follows_a_name(text, word))
        .collect()
}

fn follows_a_name(text: &str, word: &Range<usize>) -> bool {
    let before = &text[..word.start];
    let mut ends = before.char_indices().rev().take_while(|(at, _)| word.start - at <= FARTHEST);
    // In パスワード変更画面, the name is a part of another.
    let ends_a_word = |next: char| !(next.is_alphanumeric() || next == '_') || ('ぁ'..='ん').contains(&next);
    let name_end = ends.find(|(at, next)| {
        let label = &before[before.ceil_char_boundary(at.saturating_sub(FARTHEST))..*at];
        ends_a_word(*next) && named_by(label) == Some(Named::Password)
    });
    let Some((name_end, _)) = name_end else { return false };
    match before[name_end..].split_once('\n') {
        // After `=` or `&` come other settings.
        None => !["。", ". ", "=", "&"].iter().any(|end| before[name_end..].contains(end)),
        Some((_, lines)) => {
            let after = text[word.end..].chars().take(FARTHEST).take_while(|c| *c != '\n');
            let mut around = lines.split(|c: char| !c.is_alphanumeric());
            around.all(|word| word.is_empty() || MARKUP.contains(&word))
                && !after.into_iter().any(char::is_alphanumeric)
        }
    }
}
