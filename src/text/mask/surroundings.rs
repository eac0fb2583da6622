//! What the text around a word says of it: that it is the password itself, or something about one.

use std::ops::Range;

use super::names::{names_a_property, names_fields};
use super::places::may_be_a_product;
use crate::text::{Script, script, starts_with_any};

/// After a word, these say that it is the password itself, and not how one is kept or checked.
const TELLS_A_VALUE: &str =
    "です|でした|になり|となり|になって|にしまし|にして|に変更|に設定|でお願い|でログイン|で入|で開|で解凍";
/// These may follow a password too, but also `Cognito`.
const USES_A_VALUE: &str =
    "を使|をご利用|をお使|を入力|を入れ|を設定|で統一|でアクセス|で接続|でサインイン|だ|のまま|なので|かと";
/// A table's heading is looked for this far above a cell, in bytes.
const FARTHEST_HEADING: usize = 4000;

pub(super) fn is_hiragana(c: char) -> bool {
    script(c) == Script::Hiragana
}

pub(super) fn tells_a_value(after: &str) -> bool {
    starts_with_any(after, TELLS_A_VALUE)
}

/// Whether a word near a password's name is there for another reason: `パスワードは OAuth2 に置き換える`.
pub(super) fn is_in_passing(text: &str, word: &Range<usize>) -> bool {
    let after = text[word.end..].trim_start_matches([' ', '　']);
    let goes_on =
        after.starts_with(is_hiragana) && !tells_a_value(after) && !starts_with_any(after, USES_A_VALUE);
    (goes_on && may_be_a_product(&text[word.clone()]))
        || heading_above(text, word.start).is_some_and(names_a_property)
}

/// The first cell of the column that starts at `at`, if that is in a later row of a table.
fn heading_above(text: &str, at: usize) -> Option<&str> {
    let before = &text[text.ceil_char_boundary(at.saturating_sub(FARTHEST_HEADING))..at];
    let separator = before.trim_end_matches(' ').chars().next_back().filter(|c| ['|', '\t'].contains(c))?;
    let mut rows = before.rsplit('\n');
    let column = rows.next()?.matches(separator).count();
    let first_row = rows.take_while(|row| row.contains(separator)).last()?;
    let cells = Vec::from_iter(first_row.split(separator).map(|cell| cell.trim_matches([' ', '*', '\r'])));
    // In a table of accounts or settings, the first column is not one of fields.
    let lists_fields = cells.iter().take(column).any(|cell| names_fields(cell));
    cells.get(column).copied().filter(|_| lists_fields)
}
