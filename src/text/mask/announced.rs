//! A password that has a line to itself, below a line that only announces it. There a plain word is one too.
//!
//! ```text
//! パスワード：      パスワードは以下のとおりです。      ### Password
//! sunshine          sunshine                            sunshine
//! ```

use std::ops::Range;

use super::names::{Named, named_by};
use super::places::Place;
use super::surroundings::{is_hiragana, tells_a_value};
use super::values::place_in;
use crate::text::starts_with_any;

/// What may follow the name in such a line, from its end backwards.
const ANNOUNCING: &str = "をお送りします|を送ります|を共有します|をお知らせします|です|になります|\
    となっております|となります|のとおり|の通り|以下|下記|次|こちら|は|below|as follows|is";
const BULLETS: [&str; 3] = ["- ", "* ", "・"];
/// What may stand at both ends of the word.
const AROUND: [char; 9] = ['`', '"', '\'', '*', '「', '」', '『', '』', ' '];
/// `if not password:` is code.
const KEYWORDS: &str = "if |elif |while |for |with ";

pub(super) fn find(text: &str) -> Vec<Range<usize>> {
    if !text.contains('\n') {
        return Vec::new();
    }
    let mut lines = text.lines().map(without_markup).peekable();
    let (mut found, mut above, mut further_above) = (Vec::new(), "", "");
    while let Some(line) = lines.find(|line| !line.is_empty()) {
        let below = lines.peek().copied().unwrap_or_default();
        let is_in_a_list = |line, next| item_of(line).is_some() && item_of(next).is_some();
        // Several items are requirements, or the fields of a form.
        let is_below_an_item = is_in_a_list(above, line) || is_in_a_list(above, further_above);
        let is_listed = is_in_a_list(line, below) || (is_below_an_item && !above.ends_with([':', '：']));
        let word = one_word(line).filter(|_| !is_listed);
        if let Some(word) =
            word.filter(|word| announces(above, word, below) && Place::Alone.holds_a_secret(word))
        {
            found.push(place_in(text, word));
        }
        (further_above, above) = (above, line);
    }
    found
}

/// A line without the marks of a code block, a quotation, emphasis or a line break.
fn without_markup(line: &str) -> &str {
    let line = line.trim().trim_start_matches(['>', ' ']).trim_end_matches("<br>").trim_matches('\'');
    let is_fence = line.starts_with("```") && line.matches("```").count() == 1;
    let opened = line.strip_prefix("{code").or(line.strip_prefix("{quote"));
    let line = opened.and_then(|rest| rest.split_once('}')).map_or(line, |(_, rest)| rest);
    if is_fence { "" } else { line.trim_end_matches("{/code}").trim_end_matches("{/quote}") }
}

fn item_of(line: &str) -> Option<&str> {
    BULLETS.iter().find_map(|bullet| line.strip_prefix(bullet))
}

fn one_word(line: &str) -> Option<&str> {
    let word = item_of(line).unwrap_or(line).trim_matches(AROUND);
    // `#image(a.png)` is markup, `username:` is the next label, `mysql>` is a prompt and `Sorry.` is a sentence.
    let starts_as_one = word.starts_with(|c: char| c.is_ascii_alphanumeric())
        || (word.starts_with(['!', '@', '#']) && !word.contains(['(', '[']));
    let is_one = word.bytes().all(|byte| byte.is_ascii_graphic())
        && !word.trim_end_matches('=').contains([':', '=', '|', ','])
        && !word.ends_with(['>', '.']);
    (starts_as_one && is_one).then_some(word)
}

fn announces(above: &str, word: &str, below: &str) -> bool {
    let bare = |text| {
        str::trim_end_matches(text, [' ', '　', ':', '：', '。', '.', '、', '！', '】', '＞', ']', '*'])
    };
    let label = ANNOUNCING.split('|').fold(bare(above), |rest, words| bare(rest.trim_end_matches(words)));
    // The sentence may go on: 「Keycloak で管理する」, but not 「では、」 or 「とりあえず」.
    let after_particle = below.strip_prefix(['で', 'を', 'に', 'と', 'の', 'が', 'へ']);
    let goes_on = after_particle.is_some_and(|rest| !rest.starts_with(is_hiragana));
    if named_by(label) != Some(Named::Password) || (goes_on && !tells_a_value(below)) {
        false
    } else if label.len() < bare(above).len() || above.ends_with([':', '：']) {
        !starts_with_any(above, KEYWORDS)
    } else if above.starts_with(['#', '*']) {
        // `## Reset password` heads a feature. The word must be all that its section holds, and no file or class.
        let is_name_alone = !label.trim_start_matches(['#', '*', ' ']).contains(' ') || !label.is_ascii();
        let is_last = below.is_empty() || below.starts_with(['#', '*']);
        is_name_alone && is_last && !word.contains('.') && !word.contains("Password")
    } else {
        // A bare name may be an item of a list of fields.
        above.starts_with(['■', '●', '【', '＜', '['])
    }
}
