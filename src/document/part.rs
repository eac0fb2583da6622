//! Which of a document a `part` argument means.

use super::front::Matter;
use super::outline::Outline;
use super::sections::{Section, numbered};
use super::{Document, Layout, Numbers, Omission};
use crate::text::{caseless, comparable};

/// What stands before the first heading of prose.
const START: &str = "(start)";
/// A deeper heading can be asked for, but is not listed.
const DEEPEST_LISTED: u8 = 3;

impl Document {
    pub(super) fn list_parts(&self) -> Vec<String> {
        match self.layout {
            Layout::Pages => vec![Numbers((1..=self.parts.len()).collect()).to_string()],
            Layout::Prose | Layout::Text { .. } => {
                let outline = Outline::of(self);
                let listed = outline.sections.iter().filter(|section| section.level <= DEEPEST_LISTED);
                outline
                    .name_of_start()
                    .into_iter()
                    .chain(listed.map(|section| section.name.clone()))
                    .collect()
            }
            _ => self.parts.iter().map(|part| part.name.clone()).collect(),
        }
    }

    /// The `part` that reaches the first of its omissions that any part does, also from outside its archive.
    pub fn part_for_omissions(&self) -> Option<String> {
        let (omission, part) =
            self.omissions.iter().find_map(|omission| Some((omission, omission.part()?)))?;
        Some(match (omission, self.pictures.first(), &self.entry) {
            (Omission::Pictures, Some(picture), _) => picture.name.clone(),
            (_, _, Some(entry)) => format!("{entry}/{part}"),
            _ => part,
        })
    }

    /// The sheets, slides, pages or sections that `wanted` means.
    pub fn with_only_part(&self, wanted: &str) -> Self {
        let outline = Outline::of(self);
        if outline.sections.is_empty() && self.layout.is_prose() {
            return self.clone().omitting([Omission::NoSuchPart]);
        }
        let mut kept = vec![false; outline.blocks.len()];
        if outline.name_of_start().is_some_and(|start| comparable(wanted) == start) {
            kept[..outline.sections[0].blocks.start].fill(true);
            return self.with_only(&kept);
        }
        let chosen = outline.sections_named(wanted);
        let narrowed = if chosen.iter().all(|section| section.level == 0) {
            self.with_parts(chosen.iter().map(|section| self.parts[section.part].clone()).collect())
        } else {
            chosen.iter().for_each(|section| kept[section.blocks.clone()].fill(true));
            self.with_only(&kept)
        };
        narrowed.omitting(chosen.is_empty().then_some(Omission::NoSuchPart))
    }
}

impl Outline<'_> {
    /// What `part` calls the blocks before the first section, if there are both.
    pub(super) fn name_of_start(&self) -> Option<String> {
        self.sections.first().filter(|first| first.blocks.start > 0).map(|_| START.to_owned())
    }

    /// By the first of these that finds any: a part's whole name, its position, a heading's whole name, a
    /// section's number, some of a part's name, some of a heading.
    pub fn sections_named(&self, wanted: &str) -> Vec<&Section> {
        let (document, sections) = (self.document, &self.sections);
        let name = comparable(wanted);
        // "3" in a Word document is the chapter that says so, and not the third heading.
        let positions = numbers(wanted, document.parts.len()).filter(|_| !document.layout.is_prose());
        let number = section_number(&name);
        let is_in_name = |section: &Section| {
            positions.is_none() && number.is_none() && comparable(&section.name).contains(&name)
        };
        let is_at_position = |section: &Section| {
            positions.as_ref().is_some_and(|positions| positions.binary_search(&(section.part + 1)).is_ok())
        };
        let tests: [&dyn Fn(&Section) -> bool; 6] = [
            &|section| section.level == 0 && comparable(&section.name) == name,
            &|section| section.level == 0 && is_at_position(section),
            &|section| comparable(&section.name) == name,
            &|section| number.is_some() && section.number == number,
            &|section| section.level == 0 && is_in_name(section),
            &is_in_name,
        ];
        let found = tests.iter().map(|test| Vec::from_iter(sections.iter().filter(|section| test(section))));
        let found = found.into_iter().find(|found| !found.is_empty()).unwrap_or_default();
        // A table of contents has the same headings, with nothing under them but more headings.
        let has_body = |section: &&Section| {
            let is_body = |at: usize| !self.starts_section(at) && self.matter[at] != Matter::CoverOrContents;
            section.level == 0 || section.blocks.clone().any(is_body)
        };
        let with_body = Vec::from_iter(found.iter().copied().filter(has_body));
        if with_body.is_empty() { found } else { with_body }
    }
}

/// The number that is all of a [`comparable`] text such as `3.2`, `§3.2`, `section3` or `第3章`.
fn section_number(wanted: &str) -> Option<Vec<u32>> {
    let words = ["§", "section", "chapter", "sec."];
    let bare = words.iter().find_map(|word| wanted.strip_prefix(word)).unwrap_or(wanted);
    numbered(bare).filter(|numbered| numbered.rest.is_empty()).map(|numbered| numbered.number)
}

/// The numbers from 1 to `count` that a list such as `2-4,7`, `p.3`, `５〜` or `3ページ` names.
pub fn numbers(wanted: &str, count: usize) -> Option<Vec<usize>> {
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::document::{Block, Part};

    fn part(name: &str, lines: &[&str]) -> Part {
        Part::new(name, lines.iter().map(|line| Block::paragraph((*line).into())).collect())
    }

    #[test]
    fn a_sections_number_finds_it_in_any_layout_and_not_in_the_contents() {
        for layout in [Layout::Sheets, Layout::Pages, Layout::Slides] {
            let parts = vec![
                part("1", &["3.1. 色", "3.2. 文字"]),
                part("2", &["3.1. 色", "青とする", "3.2. 文字", "14px とする", "3.20. 余白"]),
            ];
            let document = Document::new(layout, parts);
            for wanted in ["3.2", "３．２．", "§3.2", "section 3.2", "3章2節", "3.2. 文字", "文字"]
            {
                let written = document.with_only_part(wanted).write();
                let texts = Vec::from_iter(written.parts.into_iter().map(|part| part.text));
                assert_eq!(texts, ["3.2. 文字\n14px とする\n"], "{wanted}");
            }
            assert_eq!(document.with_only_part("3.3").omissions, [Omission::NoSuchPart]);
        }
    }
}
