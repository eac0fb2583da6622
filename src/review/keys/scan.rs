//! Finding keys, as people and tools write them.

use std::collections::HashSet;
use std::num::NonZeroU64;
use std::ops::Range;

use url::Url;

use super::numbers::{self, MAX_GAP};
use crate::backlog::{IssueKey, ProjectKey, is_dash};
use crate::config::SpaceUrl;
use crate::review::links::urls;
use crate::text::{fold, is_change_kind};

/// Past this many keys in one text, a range gives only its ends.
const MAX_KEYS_FROM_RANGES: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Spelling {
    /// `WEB-3`, or a link to it.
    Exact,
    /// `web-3`, which may also be ordinary words, as in `api-404-page`.
    LowerCase,
    /// `Web 3` or `web_3`, which may be no key at all.
    Loose,
}

#[derive(Clone, Debug)]
pub(super) struct Found {
    pub key: IssueKey,
    pub spelling: Spelling,
    /// In the scanned text. For a link, the whole address.
    pub place: Range<usize>,
}

pub(super) struct Scanned {
    /// Folded.
    pub text: String,
    /// In order.
    pub keys: Vec<Found>,
}

pub struct Scanner<'a> {
    projects: HashSet<&'a str>,
    space: &'a SpaceUrl,
}

struct Address {
    place: Range<usize>,
    is_ours: bool,
}

impl<'a> Scanner<'a> {
    pub fn new(projects: &'a [ProjectKey], space: &'a SpaceUrl) -> Self {
        Self { projects: projects.iter().map(ProjectKey::as_str).collect(), space }
    }

    /// `text` without its keys, which are no words to search for.
    pub fn without_keys(&self, text: &str) -> String {
        let scanned = self.scan(text);
        let (mut kept, mut end) = (String::new(), 0);
        for found in scanned.keys.iter().filter(|found| found.spelling != Spelling::Loose) {
            kept.extend([scanned.text.get(end..found.place.start).unwrap_or_default(), " "]);
            end = found.place.end;
        }
        if end == 0 { text.to_owned() } else { kept + &scanned.text[end..] }
    }

    pub(super) fn scan(&self, text: &str) -> Scanned {
        // Folding would make `WEB-31` of `WEB-3①`.
        let text = text.replace(|c: char| c.is_numeric() && !matches!(c, '0'..='9' | '０'..='９'), ";");
        let text = fold(&text).into_owned();
        let addresses = self.addresses(&text);
        let (mut keys, mut foreign) = (Vec::<Found>::new(), HashSet::new());
        let mut end = 0;
        while let Some(start) = text[end..].find(|c: char| c.is_ascii_digit()).map(|at| end + at) {
            end = start + text[start..].bytes().take_while(u8::is_ascii_digit).count();
            let Some(found) = self.key_with_number_at(&text, start) else { continue };
            let address = addresses.get(addresses.partition_point(|address| address.place.end <= start));
            let address = address.filter(|address| address.place.contains(&start));
            let before = &text[..found.place.start];
            match address {
                Some(address) if address.is_ours => {
                    keys.push(Found { spelling: Spelling::Exact, place: address.place.clone(), ..found });
                }
                // Another company's space, or a Jira, may use the same project key.
                _ if before.ends_with("/browse/") => drop(foreign.insert(found.key)),
                Some(_) if before.ends_with("/view/") => drop(foreign.insert(found.key)),
                Some(_) => {}
                None => end = add_with_continuations(&mut keys, found, &text),
            }
        }
        // The text of a link to the other tracker is that tracker's key too.
        let is_linked_here = |found: &Found| text[found.place.clone()].contains("://");
        keys.retain(|found| !foreign.contains(&found.key) || is_linked_here(found));
        Scanned { text, keys }
    }

    fn addresses(&self, text: &str) -> Vec<Address> {
        let address = |(at, written): (usize, &str)| {
            // Prose may follow an address with no space.
            let url = written.split(|c: char| !c.is_ascii() || "(),".contains(c)).next().unwrap_or_default();
            let is_ours = Url::parse(url).is_ok_and(|url| self.space.path_within(&url).is_some());
            Address { place: at..at + url.len(), is_ours }
        };
        urls(text).map(address).collect()
    }

    fn key_with_number_at(&self, text: &str, start: usize) -> Option<Found> {
        let digits = numbers::digits_at(text, start)?;
        let before = &text[..start];
        let head = before.strip_suffix(|c| is_dash(c) || matches!(c, ' ' | '_' | '#')).unwrap_or(before);
        // `WEB -3` and `WEB- 3` are slips for `WEB-3`.
        let ends_in_dash = before.ends_with(is_dash);
        let head = head.strip_suffix(|c| if ends_in_dash { c == ' ' } else { is_dash(c) }).unwrap_or(head);
        let has_dash = before[head.len()..].contains(is_dash);

        // The longest key wins, so `MY_APP-3` is not `APP-3`. GitHub turns a key's `_` into a space.
        let earliest = head.ceil_char_boundary(head.len().saturating_sub(ProjectKey::MAX_LEN));
        let mut word_starts = (earliest..head.len()).filter(|at| {
            head.as_bytes()[*at].is_ascii_alphanumeric()
                && !head[..*at].ends_with(|c: char| c.is_ascii_alphanumeric())
        });
        let (key_start, project) = word_starts.find_map(|at| {
            let candidate = head[at..].replace([' ', '-'], "_").to_ascii_uppercase();
            Some((at, *self.projects.get(candidate.as_str())?))
        })?;

        // Without its hyphen, a key counts only where a branch's name, or GitHub's title for it, would have one.
        let lead = head[..key_start].trim_end_matches([' ', '-', '_']);
        if !has_dash && lead.ends_with(char::is_alphanumeric) && !is_change_kind(lead) {
            return None;
        }
        // GitHub writes `acme/web#7` into the body of a revert.
        if before.ends_with('#') && lead.ends_with('/') {
            return None;
        }
        let spelling = match &head[key_start..] {
            written if has_dash && written == project => Spelling::Exact,
            written if has_dash && written.eq_ignore_ascii_case(project) => Spelling::LowerCase,
            _ => Spelling::Loose,
        };
        let key = IssueKey { project: project.parse().ok()?, number: text[digits.clone()].parse().ok()? };
        Some(Found { key, spelling, place: key_start..digits.end })
    }
}

/// Adds a key and the numbers that continue it, as in `WEB-101,102`. Returns where they end.
fn add_with_continuations(keys: &mut Vec<Found>, mut found: Found, text: &str) -> usize {
    loop {
        fill_range(keys, &found, text);
        keys.push(found.clone());
        let end = found.place.end;
        let Some(next) = numbers::continuation(text, end, found.key.number) else { return end };
        found.key.number = next.number;
        found.place = text[..next.end].trim_end_matches(|c: char| c.is_ascii_digit()).len()..next.end;
        if next.is_doubtful {
            found.spelling = Spelling::Loose;
        }
    }
}

/// Adds the keys between the last one and `next`, if they are the ends of `WEB-110〜113` or `WEB-110〜WEB-113`.
fn fill_range(keys: &mut Vec<Found>, next: &Found, text: &str) {
    let Some(last) = keys.last().filter(|last| last.key.project == next.key.project) else { return };
    let between = text.get(last.place.end..next.place.start).unwrap_or_default();
    let (from, to) = (last.key.number.get(), next.key.number.get());
    let is_range = between.trim().strip_prefix(numbers::is_range_mark) == Some("");
    if is_range && from < to && to - from <= MAX_GAP && keys.len() < MAX_KEYS_FROM_RANGES {
        let place = next.place.start..next.place.start;
        keys.extend((from + 1..to).filter_map(NonZeroU64::new).map(|number| Found {
            key: IssueKey { project: next.key.project.clone(), number },
            place: place.clone(),
            ..next.clone()
        }));
    }
}
