//! Finding URLs in prose.

/// Each URL in `text` with its offset. One ends at a space, a quote, a bracket or the next URL.
pub fn urls(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let starts = text.match_indices("://").filter_map(|(at, _)| {
        ["https", "http"].iter().find_map(|scheme| {
            let start = at.checked_sub(scheme.len())?;
            text.get(start..at)?.eq_ignore_ascii_case(scheme).then_some(start)
        })
    });
    let mut starts = starts.peekable();
    std::iter::from_fn(move || {
        let start = starts.next()?;
        let rest = &text[start..starts.peek().copied().unwrap_or(text.len())];
        Some((start, rest.split(|c: char| c.is_whitespace() || "\"'<>[]|、。「」".contains(c)).next()?))
    })
}
