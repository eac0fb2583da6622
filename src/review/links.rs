//! Links from an issue's text to the documents and wiki pages of the same space.

use crate::backlog::{IssueKey, Link, PageName, ProjectKey};
use crate::config::SpaceUrl;

/// Each URL in `text` with its offset. One ends at a space, a quote, a bracket or the next URL.
pub(super) fn urls(text: &str) -> impl Iterator<Item = (usize, &str)> {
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

/// The links in `text`, in order. `[[name]]` means a page of `home`'s wiki.
pub fn links(text: &str, space: &SpaceUrl, home: &ProjectKey) -> Vec<Link> {
    let by_url = urls(text).filter_map(|(at, url)| Some((at, Link::parse(url, space)?)));
    let by_url =
        by_url.filter(|(_, link)| matches!(link, Link::Document(_) | Link::Wiki(_) | Link::WikiNamed(..)));
    let by_name = text.match_indices("[[").filter_map(|(at, _)| {
        let inside = &text[at + 2..];
        let end = inside.find(['[', ']', '\n'])?;
        let name = inside[..end].rsplit('>').next()?;
        let is_page = inside[end..].starts_with("]]") && !name.is_empty() && name.trim() == name;
        let link = || Link::WikiNamed(home.clone(), PageName::exactly(name));
        (is_page && !name.contains("://") && name.parse::<IssueKey>().is_err()).then(|| (at, link()))
    });
    let mut links: Vec<_> = by_url.chain(by_name).collect();
    links.sort_by_key(|link| link.0);
    links.into_iter().map(|link| link.1).collect()
}
