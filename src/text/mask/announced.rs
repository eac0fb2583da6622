//! A password that has a line to itself, below a line that only announces it. There a plain word is one too.
//!
//! ```text
//! パスワード：      パスワードは以下のとおりです。      ### Password
//! sunshine          sunshine                            sunshine
//! ```

use std::ops::Range;

use super::names::{Named, named_by};
use super::places::Place;
use super::values::place_in;

/// What may follow the name in such a line, from its end backwards.
const ANNOUNCING: &str =
    "です|になります|となります|のとおり|の通り|以下|下記|次|こちら|は|below|as follows|is";
const HEADING_MARKS: [char; 4] = ['#', '*', '■', '【'];

pub(super) fn find(text: &str) -> Vec<Range<usize>> {
    let (mut found, mut above) = (Vec::new(), "");
    for line in text.lines() {
        let trimmed = line.trim();
        if trimmed.is_empty() || trimmed.starts_with("```") || trimmed == "{code}" {
            continue;
        }
        let word = trimmed.trim_matches('`');
        // `username:` is the next label.
        let is_one_word = word.bytes().all(|byte| byte.is_ascii_graphic())
            && word.starts_with(|c: char| c.is_ascii_alphanumeric())
            && !word.contains([':', '=', '|', ',']);
        if is_one_word && announces(above, line) && Place::Alone.holds_a_secret(word) {
            found.push(place_in(text, word));
        }
        above = trimmed;
    }
    found
}

fn announces(above: &str, line: &str) -> bool {
    let bare = |text| str::trim_end_matches(text, [' ', '　', ':', '：', '。', '.', '、', '】', '*']);
    let label = ANNOUNCING.split('|').fold(bare(above), |rest, words| bare(rest.trim_end_matches(words)));
    // A bare name may be an item of a list of fields, and `if not password:` is code.
    let is_marked =
        label.len() < bare(above).len() || above.ends_with([':', '：']) || above.starts_with(HEADING_MARKS);
    let is_code = above.ends_with("d:") && line.starts_with([' ', '\t']);
    is_marked && !is_code && named_by(label) == Some(Named::Password)
}
