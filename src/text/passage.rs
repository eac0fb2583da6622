//! A short piece of a long text.

/// The length of the passage that a list's row shows.
pub const EXCERPT_CHARS: usize = 160;

/// About `chars` characters of `text` from byte `start`, on one line, with `…` where it goes on.
pub fn passage(text: &str, start: usize, chars: usize) -> String {
    let mut passage = String::from(if start > 0 { "…" } else { "" });
    // A Japanese character says, and costs, as much as two or three Latin ones.
    let mut left = chars;
    let words = text[start..].split_whitespace().enumerate();
    for c in words.flat_map(|(at, word)| (at > 0).then_some(' ').into_iter().chain(word.chars())) {
        if left == 0 {
            return passage + "…";
        }
        left = left.saturating_sub(if c.is_ascii() { 1 } else { 2 });
        passage.push(c);
    }
    passage
}
