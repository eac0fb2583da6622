//! Words that look like a password or a token, and stand shortly after the word for one, whatever is between.
//!
//! ```text
//! パスワードは全て Tanaka2024 です      define('DB_PASSWORD', 'Tanaka2024')      ### パスワード
//!                                                                               Tanaka2024
//! ```

use std::ops::Range;

use super::names::{Named, named_by};
use super::places::Place;
use super::surroundings::{is_hiragana, is_in_passing};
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
        let bare = word.trim_start_matches(['*', '-']);
        run.start + word.len() - bare.len()..run.start + word.len()
    });
    let is_secret = |word: &Range<usize>| {
        let value = &text[word.clone()];
        // A commit, a path or a file's name may follow the word トークン too.
        let is_token = Place::AfterTokenName.holds_a_secret(value)
            && !value.contains(['/', '.'])
            && value.contains(|c: char| c.is_ascii_uppercase());
        (Place::Nearby.holds_a_secret(value) && follows_a_name(text, word, Named::Password))
            || (is_token && follows_a_name(text, word, Named::Token))
    };
    words.filter(|word| is_secret(word) && !is_in_passing(text, word)).collect()
}

fn follows_a_name(text: &str, word: &Range<usize>, kind: Named) -> bool {
    let before = &text[..word.start];
    let mut ends = before.char_indices().rev().take_while(|(at, _)| word.start - at <= FARTHEST);
    // In パスワード変更画面, the name is a part of another.
    let ends_a_word = |next: char| !(next.is_alphanumeric() || next == '_') || is_hiragana(next);
    let name_end = ends.find(|(at, next)| {
        let label = &before[before.ceil_char_boundary(at.saturating_sub(FARTHEST))..*at];
        ends_a_word(*next)
            && !label.ends_with('-')
            && !text[*at..].starts_with("--")
            && named_by(label) == Some(kind)
    });
    let Some((name_end, _)) = name_end else { return false };
    match before[name_end..].split_once('\n') {
        // After `=` or `&` come other settings.
        None => {
            let between = before[name_end..].replace("value=", "").replace("&color", "");
            !["。", ". ", "=", "&"].iter().any(|end| between.contains(end))
        }
        Some((_, lines)) => {
            let after = text[word.end..].chars().take(FARTHEST).take_while(|c| *c != '\n');
            let mut around = lines.split(|c: char| !c.is_alphanumeric());
            around.all(|word| word.is_empty() || MARKUP.contains(&word))
                && !after.into_iter().any(char::is_alphanumeric)
        }
    }
}
