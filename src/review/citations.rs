//! What a text points to: issues, pages, files, and places that this server cannot read.
//!
//! ```text
//! QA-7 の回答のとおり。画面は [[ログイン画面]] と https://figma.com/file/x、修正は https://github.com/a/b/commit/1f2e3d4
//! ```
//!
//! cites the issue QA-7, the wiki page ログイン画面 and an outside link. A commit is no requirement, so it is dropped,
//! and so is whatever is struck out.

mod outside;
mod quoted_pages;
mod relative;

use super::links::urls;
use crate::backlog::{Id, IssueKey, Link, PageName, ProjectKey, is_dash};
use crate::config::SpaceUrl;
use crate::text::fold;
use crate::text::markup::{code_in, without_struck};
pub(super) use outside::{is_code_history, points_elsewhere};

/// Bounds the work on a text that is all links.
const MAX_CITATIONS: usize = 300;
/// Standards whose names have the shape of an issue's key.
const STANDARDS: [&str; 18] = [
    "UTF", "SHA", "ISO", "RFC", "CVE", "CWE", "JIS", "AES", "RSA", "TLS", "HTTP", "GPT", "PSR", "PEP", "CP",
    "EUC", "ECMA", "COVID",
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Citation {
    /// A URL into this space or a `[[name]]`, and how it was written.
    Link(Link, String),
    /// Text in the shape of an issue's key. `is_pointed_to` where its line says to look there.
    Key { key: IssueKey, is_pointed_to: bool },
    /// A URL that may hold a requirement, and that no tool here reads.
    Outside(String),
    /// A picture that the text shows from another site.
    OutsideImage(String),
}

impl Citation {
    /// Whether the text says to look at this issue, or at one comment on it, and does not only list it.
    pub fn is_pointed_to(&self) -> bool {
        matches!(
            self,
            Self::Key { is_pointed_to: true, .. } | Self::Link(Link::Issue { comment: Some(_), .. }, _)
        )
    }

    /// The issue that it cites, and the comment on it.
    pub fn issue(&self) -> Option<(&IssueKey, Option<Id>)> {
        match self {
            Self::Link(Link::Issue { key, comment }, _) => Some((key, *comment)),
            Self::Key { key, .. } => Some((key, None)),
            _ => None,
        }
    }
}

/// The distinct citations of several texts, in order.
#[derive(Clone, Default)]
pub(super) struct Citations {
    pub found: Vec<Citation>,
    pub is_cut: bool,
}

impl Citations {
    /// `[[name]]` means a page of `home`'s wiki, and without one, nothing.
    pub fn add(&mut self, text: &str, space: &SpaceUrl, home: Option<&ProjectKey>) {
        let text = without_struck(text);
        // `[[x]]` in code is a list or a shell test.
        let code = if text.contains('/') || may_name_a_page(&text) { code_in(&text) } else { Vec::new() };
        let (mut line_start, mut previous_line) = (0, "");
        for line in text.split_inclusive('\n') {
            if self.is_cut {
                return;
            }
            let is_code = |at: usize| code.iter().any(|range| range.contains(&(line_start + at)));
            // A label or a heading often stands on the line above its link.
            let is_pointed_to = || points_elsewhere(line) || points_elsewhere(previous_line);
            let absolute = urls(line).map(|(at, url)| (at, url.to_owned()));
            let relative = relative::links(line, space).filter(|(at, _)| !is_code(*at));
            let mut in_line = Vec::new();
            for (at, url) in absolute.take(MAX_CITATIONS + 1).chain(relative.take(MAX_CITATIONS + 1)) {
                let written = outside::trimmed(&url).to_owned();
                match Link::parse(&url, space) {
                    Some(Link::Navigation | Link::PullRequest { comment: None, .. }) => {}
                    Some(Link::RepoFile | Link::Unknown) | None if is_code(at) => {}
                    Some(Link::RepoFile | Link::Unknown) | None => {
                        if outside::opens_a_picture(&line[..at]) {
                            in_line.push((at, Citation::OutsideImage(written)));
                        } else if outside::may_hold_requirement(&url, is_pointed_to) {
                            in_line.push((at, Citation::Outside(written)));
                        }
                    }
                    Some(link) => {
                        if let Link::Issue { key, comment: None } = &link
                            && points_elsewhere(line)
                        {
                            in_line.push((at, Citation::Key { key: key.clone(), is_pointed_to: true }));
                        }
                        in_line.push((at, Citation::Link(link, written)));
                    }
                }
            }
            let pages = page_names(line).chain(quoted_pages::names(line));
            for (at, name) in pages.take(MAX_CITATIONS + 1).filter(|(at, _)| !is_code(*at)) {
                let Some(home) = home else { break };
                let link = Link::WikiNamed(home.clone(), PageName::exactly(name));
                in_line.push((at, Citation::Link(link, format!("[[{name}]]"))));
            }
            in_line.sort_by_key(|(at, _)| *at);
            in_line.into_iter().for_each(|(_, citation)| self.push(citation));
            let keys = keys(line, home);
            let is_pointed_to = !keys.is_empty() && points_elsewhere(line);
            keys.into_iter().for_each(|key| self.push(Citation::Key { key, is_pointed_to }));

            line_start += line.len();
            if !line.trim().is_empty() {
                previous_line = line;
            }
        }
    }

    fn push(&mut self, citation: Citation) {
        if self.found.len() == MAX_CITATIONS {
            self.is_cut = true;
        } else if !self.found.contains(&citation) {
            self.found.push(citation);
        }
    }

    pub fn keep_first(&mut self, count: usize) {
        self.is_cut |= self.found.len() > count;
        self.found.truncate(count);
    }

    fn of_issue(&self, key: &IssueKey) -> impl Iterator<Item = &Citation> {
        self.found.iter().filter(move |citation| citation.issue().is_some_and(|(cited, _)| cited == key))
    }

    pub fn names(&self, key: &IssueKey) -> bool {
        self.of_issue(key).next().is_some()
    }

    pub fn points_to(&self, key: &IssueKey) -> bool {
        self.of_issue(key).any(Citation::is_pointed_to)
    }

    /// The comments that links name, each with its issue.
    pub fn comments(&self) -> impl Iterator<Item = (IssueKey, Id)> {
        self.found.iter().filter_map(Citation::issue).filter_map(|(key, id)| Some((key.clone(), id?)))
    }
}

/// Whether a text may name a wiki page without a URL, so that its own project must be known.
pub(super) fn may_name_a_page(text: &str) -> bool {
    text.contains("[[") || text.lines().any(|line| !quoted_pages::names(line).is_empty())
}

/// The names in `[[name]]` and `[[label>name]]`, each with its offset.
fn page_names(line: &str) -> impl Iterator<Item = (usize, &str)> {
    line.match_indices("[[").filter_map(|(at, _)| {
        let inside = &line[at + 2..];
        let end = inside.find(['[', ']'])?;
        let name = inside[..end].rsplit('>').next()?;
        let is_page = inside[end..].starts_with("]]") && !name.is_empty() && name.trim() == name;
        (is_page && !name.contains(":/") && !name.starts_with('/') && name.parse::<IssueKey>().is_err())
            .then_some((at, name))
    })
}

/// Words such as `WEB-12` outside URLs. As in Backlog's own links, a key is in capitals, unless it is of `home`.
fn keys(line: &str, home: Option<&ProjectKey>) -> Vec<IssueKey> {
    if !line.contains(char::is_numeric) || !line.contains(|c| is_dash(c) || c == '－') {
        return Vec::new();
    }
    let (mut prose, mut from) = (String::new(), 0);
    for (at, url) in urls(line) {
        prose.extend([&line[from..at], " "]);
        from = at + url.find(|c: char| !c.is_ascii()).unwrap_or(url.len());
    }
    let prose = fold(&(prose + &line[from..])).replace(is_dash, "-");
    let key = |word: &str| {
        let (project, number) = word.trim_matches(['-', '_']).split_once('-')?;
        let is_other_project = project.starts_with(|c: char| c.is_ascii_uppercase())
            && !project.contains(|c: char| c.is_ascii_lowercase())
            && !STANDARDS.contains(&project);
        let is_key = (home.is_some_and(|home| project.eq_ignore_ascii_case(home.as_str()))
            || is_other_project)
            && !number.starts_with('0');
        is_key.then_some(IssueKey { project: project.parse().ok()?, number: number.parse().ok()? })
    };
    prose
        .split(|c: char| !c.is_ascii_alphanumeric() && !"_-".contains(c))
        .filter_map(key)
        .take(MAX_CITATIONS + 1)
        .collect()
}
