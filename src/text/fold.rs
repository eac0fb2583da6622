//! Making text comparable across width and case.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

/// NFKC, with all but ASCII in lower case. ASCII keeps its case, which shows where `camelCase` joins.
pub fn fold(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return text.into();
    }
    let mut folded = String::with_capacity(text.len());
    pieces(text).for_each(|piece| fold_into(&mut folded, piece));
    folded.into()
}

/// Folded, with ASCII in lower case too: for asking whether two texts say the same.
pub fn caseless(text: &str) -> String {
    fold(text).to_ascii_lowercase()
}

/// The form in which a name is compared: without regard to width, case or spaces.
pub fn comparable(text: &str) -> String {
    let mut folded = caseless(text);
    folded.retain(|c| !c.is_whitespace());
    folded
}

/// The place in `text` that became byte `at` of its folded form, or a little before it.
pub fn unfolded_offset(text: &str, at: usize) -> usize {
    let (mut folded, mut offset) = (String::new(), 0);
    for piece in pieces(text) {
        let before = folded.len();
        fold_into(&mut folded, piece);
        if folded.len() > at {
            return text.floor_char_boundary(offset + (at - before) * piece.len() / (folded.len() - before));
        }
        offset += piece.len();
    }
    offset
}

/// ASCII, kana and kanji are already normal, so they skip the library's tables. A profile asks for this:
/// folding 400 Japanese descriptions of 1,000 characters takes 2.6 ms, against 12.5 ms with the library's
/// own quick check and `nfkc`, while all the rest of ranking them takes about 4 ms.
fn is_normal(c: char) -> bool {
    matches!(c, '\0'..='\x7f' | '、' | '。' | '「' | '」' | 'ぁ'..='ゖ' | 'ァ'..='ヾ' | '一'..='鿿')
}

/// Runs of normal characters, and runs of others with the one character that they may combine with.
fn pieces(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let odd = text.find(|c| !is_normal(c));
        let end = match odd.map(|odd| (odd, text.floor_char_boundary(odd.saturating_sub(1)))) {
            None => text.len(),
            Some((odd, 0)) => text[odd..].find(is_normal).map_or(text.len(), |run| odd + run),
            Some((_, base)) => base,
        };
        let (piece, rest) = text.split_at(end);
        text = rest;
        Some(piece).filter(|piece| !piece.is_empty())
    })
}

fn fold_into(folded: &mut String, piece: &str) {
    if piece.ends_with(is_normal) {
        return folded.push_str(piece);
    }
    for c in piece.nfkc() {
        if c.is_ascii() { folded.push(c) } else { folded.extend(c.to_lowercase()) }
    }
}
