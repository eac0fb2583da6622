//! Which parts of a file a `part` argument means.

use bytes::Bytes;

use super::{Budget, Content, Extracted, Omission, Part, PartKind, Unreadable, picture};
use crate::text::caseless;

/// The form in which a name is compared: without regard to width, case or spaces.
pub(super) fn comparable(text: &str) -> String {
    let mut folded = caseless(text);
    folded.retain(|c| !c.is_whitespace());
    folded
}

/// The parts that `wanted` means, or all of them.
pub(super) fn select(kind: PartKind, parts: Vec<Part>, wanted: Option<&str>) -> Extracted {
    let part_names: Vec<_> = parts.iter().map(|part| part.name.clone()).collect();
    let Some(wanted) = wanted else {
        return Extracted { part_names, ..Extracted::new(Content::Parts(kind, parts)) };
    };
    let chosen = choose(kind, &part_names, wanted);
    let mut kept = Vec::new();
    let mut open_depth = None;
    for (index, part) in parts.into_iter().enumerate() {
        if open_depth.is_none_or(|depth| part.depth <= depth) {
            open_depth = chosen.binary_search(&index).is_ok().then_some(part.depth);
        }
        if open_depth.is_some() {
            kept.push(part);
        }
    }
    Extracted { part_names, is_selection: true, ..Extracted::new(Content::Parts(kind, kept)) }
        .omitting(chosen.is_empty().then_some(Omission::NoSuchPart))
}

/// Indexes, by the first of these that finds any: the whole name, a position, some of the name.
fn choose(kind: PartKind, names: &[String], wanted: &str) -> Vec<usize> {
    let names: Vec<_> = names.iter().map(|name| comparable(name)).collect();
    let name = comparable(wanted);
    let those =
        |test: &dyn Fn(&str) -> bool| (0..names.len()).filter(|at| test(&names[*at])).collect::<Vec<_>>();
    let exact = those(&|candidate| candidate == name);
    if !exact.is_empty() {
        return exact;
    }
    match numbers(wanted, names.len()) {
        // "3" in a Word document is the chapter that says so, and not the third heading.
        Some(_) if kind == PartKind::Section => those(&|candidate| {
            candidate.strip_prefix(&name).is_some_and(|rest| !rest.starts_with(|c: char| c.is_ascii_digit()))
        }),
        Some(numbers) => numbers.into_iter().map(|number| number - 1).collect(),
        None => those(&|candidate| candidate.contains(&name)),
    }
}

/// The numbers from 1 to `count` that a list such as `2-4,7`, `p.3`, `５〜` or `3ページ` names.
pub(super) fn numbers(wanted: &str, count: usize) -> Option<Vec<usize>> {
    const UNITS: [&str; 11] =
        ["pages", "page", "slides", "slide", "pieces", "piece", "pp.", "p.", "p", "ページ", "スライド"];
    let mut list = caseless(wanted);
    for unit in UNITS {
        list = list.replace(unit, "");
    }
    let mut ranges = Vec::new();
    for item in list.split([',', '、']).map(str::trim).filter(|item| !item.is_empty()) {
        let (first, last) = item.split_once(['-', '~', '〜', '–', '−', 'ー']).unwrap_or((item, item));
        let first: usize = first.trim().parse().ok()?;
        let last = if last.trim().is_empty() { count } else { last.trim().parse().ok()? };
        ranges.push(first..=last);
    }
    let is_named = |number: &usize| ranges.iter().any(|range| range.contains(number));
    (!ranges.is_empty()).then(|| (1..=count).filter(is_named).collect())
}

pub(super) fn picture_name(index: usize) -> String {
    format!("picture {}", index + 1)
}

/// A picture that was asked for: `picture 2`, or `picture 2/7-9` for some pieces of a long one.
pub(super) struct WantedPicture {
    pub index: usize,
    pub pieces: Option<String>,
}

impl WantedPicture {
    pub fn read(&self, bytes: Bytes, budget: &Budget) -> Result<Extracted, Unreadable> {
        Ok(picture::read(bytes, self.pieces.as_deref(), budget)?.with_parts_below(&picture_name(self.index)))
    }
}

pub(super) fn wanted_picture(wanted: Option<&str>, count: usize) -> Option<WantedPicture> {
    let wanted = comparable(wanted?);
    let (number, pieces) = match wanted.strip_prefix("picture")?.split_once('/') {
        Some((number, pieces)) => (number, Some(pieces.to_owned())),
        None => (wanted.strip_prefix("picture")?, None),
    };
    let index = number.parse::<usize>().ok()?.checked_sub(1)?;
    (index < count).then_some(WantedPicture { index, pieces })
}
