//! Looking for any of a list of words, which is written with `|` between them.

pub fn has_any(text: &str, list: &str) -> bool {
    list.split('|').any(|words| text.contains(words))
}

pub fn starts_with_any(text: &str, list: &str) -> bool {
    list.split('|').any(|words| text.starts_with(words))
}
