//! Telling a secret from a word, a name or a placeholder.

use std::ops::Range;

/// The runs of at least `shortest` bytes that all pass `is_part`, which must pass only ASCII.
pub(super) fn runs(
    text: &str,
    shortest: usize,
    is_part: impl Fn(u8) -> bool,
) -> impl Iterator<Item = Range<usize>> {
    let (bytes, mut start) = (text.as_bytes(), 0);
    std::iter::from_fn(move || {
        // Looking back from the end of each window skips most of a text that has no such run.
        while let Some(at) = bytes.get(start..start + shortest)?.iter().rposition(|byte| !is_part(*byte)) {
            start += at + 1;
        }
        let run = start..start + bytes[start..].iter().take_while(|byte| is_part(**byte)).count();
        start = run.end;
        Some(run)
    })
}

pub(super) fn is_base64(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/' | b'=')
}

/// Whether a machine made it, unlike `getAccessTokenFromHeader` or `prod/db-password-v2`.
pub(super) fn looks_random(value: &str) -> bool {
    let is_change = |pair: &&[u8]| {
        let (a, b) = (pair[0], pair[1]);
        (a.is_ascii_lowercase() && b.is_ascii_uppercase())
            || (a.is_ascii_alphabetic() && b.is_ascii_digit())
            || (a.is_ascii_digit() && b.is_ascii_alphabetic())
    };
    let changes = value.as_bytes().windows(2).filter(is_change).count();
    let has_digit = |text: &str| text.contains(|c: char| c.is_ascii_digit());
    let mut words = value.split(|c: char| !c.is_ascii_alphanumeric());
    changes * 4 >= value.len()
        || (changes >= 5 && has_digit(value))
        || words.any(|word| word.len() >= 12 && has_digit(word))
}

/// Whether the value was crossed out, as in `ghp_xxxxxxxx`.
pub(super) fn is_crossed_out(value: &str) -> bool {
    ["xxxxx", "XXXXX", "***", "..."].iter().any(|filler| value.contains(filler))
        || value.bytes().all(|byte| b"xX*.-_?".contains(&byte))
}

/// Whether it only stands for a value: `${DB_PASS}`, `<token>`, `%s`, `YOUR_API_KEY`, `password`, `null`.
pub(super) fn is_placeholder(value: &str) -> bool {
    const WORDS: &str = "password passwd pass pwd pw secret token key your example sample dummy changeme \
        placeholder redacted masked filtered hidden string required optional true false null none nil undefined env";
    let is_name = |name: &str| {
        name.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b'_')
            || name.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b'_')
    };
    let is_variable =
        value.strip_prefix(['$', '%', ':', '@']).is_some_and(|name| is_name(name.trim_end_matches('%')));
    let is_bracketed =
        ["${", "$(", "#{", "%(", "%{", "{", "<", "[", "("].iter().any(|open| value.starts_with(open));
    let is_only_words = value.bytes().all(|byte| byte.is_ascii_alphabetic() || b"_-.".contains(&byte));
    let is_known = |word: &str| WORDS.split_whitespace().any(|known| known.eq_ignore_ascii_case(word));
    is_crossed_out(value)
        || is_variable
        || is_bracketed
        || (is_only_words && value.split(['_', '-', '.']).any(is_known))
}
