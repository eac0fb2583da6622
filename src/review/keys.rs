//! Issue keys in text, as people and tools write them.

use std::collections::HashSet;
use std::ops::Range;

use url::Url;

use crate::backlog::{IssueKey, ProjectKey, is_dash};
use crate::config::SpaceUrl;
use crate::text::{fold, is_change_kind};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mention {
    pub key: IssueKey,
    /// False for `Web 3` or `web_3`, which may be no key at all.
    pub certain: bool,
}

/// The distinct keys of `projects` in `text`, the certain ones first, each kind in order.
pub fn mentions(text: &str, projects: &[ProjectKey], space: &SpaceUrl) -> Vec<Mention> {
    // Folding would make `WEB-31` of `WEB-3①`.
    let text = text.replace(|c: char| c.is_numeric() && !matches!(c, '0'..='9' | '０'..='９'), "/");
    let text = fold(&text).to_ascii_uppercase();
    let projects: HashSet<_> = projects.iter().map(ProjectKey::as_str).collect();
    let foreign = links_to_other_spaces(&text, space);
    let is_foreign = |at: usize| {
        foreign.get(foreign.partition_point(|link| link.end <= at)).is_some_and(|link| link.contains(&at))
    };
    let found = numbers(&text).filter(|number| !is_foreign(number.start));
    let mut found: Vec<_> = found.filter_map(|number| mention(&text, number, &projects)).collect();
    found.sort_by_key(|mention| !mention.certain);
    let mut seen = HashSet::new();
    found.retain(|mention| seen.insert(mention.key.to_string()));
    found
}

/// Runs of digits, except the start of a version such as `1.2`.
fn numbers(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    let runs = std::iter::from_fn(move || {
        let start = end + text[end..].find(|c: char| c.is_ascii_digit())?;
        end = text[start..].find(|c: char| !c.is_ascii_digit()).map_or(text.len(), |run| start + run);
        Some(start..end)
    });
    runs.filter(|run| !matches!(text.as_bytes()[run.end..], [b'.', b'0'..=b'9', ..]))
}

fn mention(text: &str, number: Range<usize>, projects: &HashSet<&str>) -> Option<Mention> {
    let before = &text[..number.start];
    let head = before.strip_suffix(|c| is_dash(c) || matches!(c, ' ' | '_' | '#')).unwrap_or(before);
    let dashed = before.ends_with(is_dash);
    // `WEB -3` and `WEB- 3` are slips for `WEB-3`.
    let head = head.strip_suffix(|c| if dashed { c == ' ' } else { is_dash(c) }).unwrap_or(head);
    let dashed = before[head.len()..].contains(is_dash);

    // The longest key wins, so `MY_APP-3` is not `APP-3`. GitHub turns a key's `_` into a space.
    let earliest = head.ceil_char_boundary(head.len().saturating_sub(ProjectKey::MAX_LEN));
    let mut starts = (earliest..head.len()).filter(|at| {
        head.as_bytes()[*at].is_ascii_alphanumeric()
            && !head[..*at].ends_with(|c: char| c.is_ascii_alphanumeric())
    });
    let (start, project) =
        starts.find_map(|at| Some((at, *projects.get(head[at..].replace([' ', '-'], "_").as_str())?)))?;

    let certain = dashed && &head[start..] == project;
    let lead = head[..start].trim_end_matches([' ', '-', '_']);
    // Without its hyphen, a key counts only where a branch's name, or GitHub's title for it, would have one.
    let leads_a_name = !lead.ends_with(char::is_alphanumeric) || is_change_kind(lead);
    let key = IssueKey { project: project.parse().ok()?, number: text[number].parse().ok()? };
    (dashed || leads_a_name).then_some(Mention { key, certain })
}

/// Another company's space may use the same project key.
fn links_to_other_spaces(text: &str, space: &SpaceUrl) -> Vec<Range<usize>> {
    let links = super::links::urls(text).filter(|(_, link)| link.contains("/VIEW/"));
    let is_ours = |link: &str| {
        Url::parse(&link.to_ascii_lowercase()).is_ok_and(|url| space.path_within(&url).is_some())
    };
    links.filter(|(_, link)| !is_ours(link)).map(|(at, link)| at..at + link.len()).collect()
}
