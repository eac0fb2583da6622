//! Characters that a person does not see and a model reads.

use std::ops::Range;

/// Tags, which spell ASCII unseen; marks of direction; and spaces and operators of no width.
fn is_never_shown(c: char) -> bool {
    matches!(
        c,
        '\u{E0000}'..='\u{E007F}'
            | '\u{061C}'
            | '\u{200E}'
            | '\u{200F}'
            | '\u{202A}'..='\u{202E}'
            | '\u{2060}'..='\u{206F}'
            | '\u{180E}'
            | '\u{200B}'
            | '\u{FEFF}'
            | '\u{FFF9}'..='\u{FFFB}'
    )
}

fn is_selector(c: char) -> bool {
    matches!(c, '\u{FE00}'..='\u{FE0F}' | '\u{E0100}'..='\u{E01EF}')
}

fn is_joiner(c: char) -> bool {
    matches!(c, '\u{200C}' | '\u{200D}')
}

/// One selector picks the form of a kanji in a name, or of an emoji, and one joiner builds an emoji or
/// shapes a word. More of them in a row can only carry data.
fn is_dropped(c: char, previous: char) -> bool {
    if is_selector(c) {
        let is_keycap = c == '\u{FE0F}' && matches!(previous, '0'..='9' | '#' | '*');
        (previous.is_ascii() && !is_keycap) || is_selector(previous) || is_joiner(previous)
    } else if is_joiner(c) {
        previous.is_ascii() || is_joiner(previous)
    } else {
        is_never_shown(c)
    }
}

pub(super) fn runs(text: &str) -> Vec<Range<usize>> {
    let (mut runs, mut last_kept) = (Vec::<Range<usize>>::new(), ' ');
    if text.is_ascii() {
        return runs;
    }
    for (at, c) in text.char_indices() {
        if !is_dropped(c, last_kept) {
            last_kept = c;
        } else if let Some(run) = runs.last_mut().filter(|run| run.end == at) {
            run.end += c.len_utf8();
        } else {
            runs.push(at..at + c.len_utf8());
        }
    }
    runs
}
