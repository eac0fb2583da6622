//! Telling a secret from a word, a name or a placeholder.

use std::ops::Range;

pub(super) const SHORTEST_TOKEN: usize = 16;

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

/// Where `part`, which is a slice of `text`, stands in it.
pub(super) fn place_in(text: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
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
    /// These make a name only with one of `WORDS`.
    const QUALIFIERS: [&str; 11] =
        ["", "api", "access", "db", "my", "new", "old", "current", "user", "here", "value"];
    let lower = value.to_ascii_lowercase();
    let is_upper = |name: &str| {
        name.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b'_')
    };
    let is_words = |name: &str| name.bytes().all(|byte| byte.is_ascii_alphabetic() || b"_-.".contains(&byte));
    let is_variable = value.strip_prefix(['$', '%', ':', '@']).is_some_and(|name| {
        let ends_as_known = WORDS.split_whitespace().any(|known| lower.ends_with(known));
        name.len() == 1 || is_upper(name.trim_end_matches('%')) || (is_words(name) && ends_as_known)
    });
    // A value ends at a space, so `[your password]` comes without its closing bracket.
    let is_bracketed = ["${", "$(", "#{", "%(", "%{", "{{"].iter().any(|open| value.starts_with(open))
        || value.strip_prefix(['{', '<', '[', '(']).is_some_and(|inside| {
            inside.contains(['}', '>', ']', ')']) || inside.bytes().all(|byte| byte.is_ascii_lowercase())
        });
    let is_known = |word: &str| WORDS.split_whitespace().any(|known| known == word);
    let words = || lower.split(['_', '-', '.']);
    let is_name = is_words(value)
        && words().any(is_known)
        && (is_upper(value)
            || words().any(|word| matches!(word, "your" | "env"))
            || words().all(|word| is_known(word) || QUALIFIERS.contains(&word)));
    is_crossed_out(value) || is_variable || is_bracketed || is_name
}

/// Whether it is three or more words in camel case, as `HmacSHA256WithBase64` is.
pub(super) fn is_camel_case(value: &str) -> bool {
    let tails = value.split(|c: char| c.is_ascii_uppercase());
    let tails = tails.map(|tail| tail.trim_end_matches(|c: char| c.is_ascii_digit()));
    let tails = Vec::from_iter(tails.filter(|tail| !tail.is_empty()));
    tails.len() >= 3
        && tails.iter().all(|tail| tail.len() >= 3 && tail.bytes().all(|byte| byte.is_ascii_lowercase()))
}
