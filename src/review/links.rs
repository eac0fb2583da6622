//! Links from an issue's text to the documents and wiki pages of the same space.

use percent_encoding::percent_decode_str;
use url::Url;

use crate::backlog::{DocumentId, IssueKey, ProjectKey, WikiId};
use crate::config::SpaceUrl;
use crate::text::{Script, fold, script};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Link {
    Document(DocumentId),
    Wiki(WikiId),
    WikiNamed(ProjectKey, PageName),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PageName {
    written: String,
    /// Prose or markup may follow a URL with no space, so this many last characters may be no part of the name.
    loose: usize,
}

impl PageName {
    /// The test of whether a page's name is the one meant.
    pub fn matcher(&self) -> impl Fn(&str) -> bool {
        let plain = |name: &str| fold(name).to_ascii_lowercase();
        let written = plain(&self.written);
        move |page| self.may_mean(&written, &plain(page))
    }

    fn may_mean(&self, written: &str, page: &str) -> bool {
        let Some(rest) = written.strip_prefix(page) else { return false };
        let (Some(last), Some(next)) = (page.chars().last(), rest.chars().next()) else {
            return rest.is_empty();
        };
        let left = rest.chars().count();
        let is_boundary = match script(next) {
            Script::Hiragana => true,
            Script::Latin => rest == ".",
            Script::None => !matches!(next, '/' | ' '),
            _ => last.is_ascii() || left == self.loose,
        };
        is_boundary && left <= self.loose
    }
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
        Some((start, rest.split(|c: char| c.is_whitespace() || "\"'<>[]|、。「」".contains(c)).next()?))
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
        let link = || Link::WikiNamed(home.clone(), PageName { written: name.to_owned(), loose: 0 });
        (is_page && !name.contains("://") && name.parse::<IssueKey>().is_err()).then(|| (at, link()))
    });
    let mut links: Vec<_> = by_url.chain(by_name).collect();
    links.sort_by_key(|link| link.0);
    links.into_iter().map(|link| link.1).collect()
}

fn from_url(written: &str, space: &SpaceUrl) -> Option<Link> {
    let url = Url::parse(written).ok()?;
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
            // What a browser encoded is part of the name.
            let unencoded =
                written.split(['?', '#']).next()?.rsplit_once('%').and_then(|(_, tail)| tail.get(2..));
            let loose = fold(unencoded.unwrap_or(&name)).chars().count();
            Some(Link::WikiNamed(project.parse().ok()?, PageName { written: name, loose }))
        }
        _ => None,
    }
}
