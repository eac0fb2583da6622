//! Links from an issue's text to the documents and wiki pages of the same space.

use percent_encoding::percent_decode_str;
use url::Url;

use crate::backlog::{DocumentId, IssueKey, ProjectKey, WikiId};
use crate::config::SpaceUrl;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Link {
    Document(DocumentId),
    Wiki(WikiId),
    /// Japanese prose may follow a URL with no space, so a name from a URL may run on too far.
    WikiNamed {
        project: ProjectKey,
        name: String,
        may_run_on: bool,
    },
}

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
        Some((start, rest.split(|c: char| c.is_whitespace() || "\"'<>[]|、。「」（）".contains(c)).next()?))
    })
}

/// The links in `text`, in order. `[[name]]` means a page of `home`'s wiki.
pub fn links(text: &str, space: &SpaceUrl, home: &ProjectKey) -> Vec<Link> {
    let by_url = urls(text).filter_map(|(at, url)| Some((at, from_url(url, space)?)));
    let by_name = text.match_indices("[[").filter_map(|(at, _)| {
        let inside = &text[at + 2..];
        let end = inside.find(['[', ']', '\n'])?;
        let name = inside[..end].rsplit('>').next()?;
        let is_page = inside[end..].starts_with("]]") && !name.is_empty() && name.trim() == name;
        let link = || Link::WikiNamed { project: home.clone(), name: name.to_owned(), may_run_on: false };
        (is_page && !name.contains("://") && name.parse::<IssueKey>().is_err()).then(|| (at, link()))
    });
    let mut links: Vec<_> = by_url.chain(by_name).collect();
    links.sort_by_key(|link| link.0);
    links.into_iter().map(|link| link.1).collect()
}

fn from_url(url: &str, space: &SpaceUrl) -> Option<Link> {
    let url = Url::parse(url).ok()?;
    let path: Vec<_> = space.path_within(&url)?.splitn(3, '/').collect();
    match path[..] {
        ["document", project, id] if project != "backend" => {
            Some(Link::Document(id.trim_start_matches("e/").get(..32)?.parse().ok()?))
        }
        ["alias", "wiki", id] => {
            Some(Link::Wiki(WikiId(id.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()?)))
        }
        ["wiki", project, name] => {
            // Backlog writes a space in a page's name as `+`.
            let name = percent_decode_str(&name.replace('+', " ")).decode_utf8_lossy().into_owned();
            Some(Link::WikiNamed { project: project.parse().ok()?, name, may_run_on: true })
        }
        _ => None,
    }
}
