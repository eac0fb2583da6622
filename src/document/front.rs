//! What a document says about itself and not about its subject: the cover, the history of changes, the table of
//! contents, and the page header that every sheet or page starts with.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::sections::{Section, ends_in_page_number};
use super::{Block, Layout, Role, comparable};

const COVERS_AND_CONTENTS: [&str; 8] =
    ["表紙", "目次", "もくじ", "cover", "coverpage", "contents", "tableofcontents", "toc"];
const HISTORIES: [&str; 10] = [
    "変更履歴",
    "改訂履歴",
    "改定履歴",
    "改版履歴",
    "更新履歴",
    "修正履歴",
    "revisionhistory",
    "changehistory",
    "versionhistory",
    "changelog",
];
/// Further in, a sheet called 更新履歴 is more likely a table or a screen of that name.
const FRONT_SECTIONS: usize = 4;
/// Fewer lines that end in a number are no table of contents.
const LEAST_CONTENTS_LINES: usize = 3;
const MAX_HEADER_BLOCKS: usize = 8;

/// What a block is part of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Matter {
    Body,
    CoverOrContents,
    History,
    PageHeader,
}

/// One for each block.
pub(super) fn matter(layout: &Layout, blocks: &[&Block], sections: &[Section]) -> Vec<Matter> {
    let mut matter = vec![Matter::Body; blocks.len()];
    for header in page_headers(blocks, sections) {
        matter[header].fill(Matter::PageHeader);
    }
    if matches!(layout, Layout::Prose | Layout::Pages) {
        mark_contents_lines(blocks, &mut matter);
    }
    let is_in_sheets = matches!(layout, Layout::Sheets);
    let sections = Vec::from_iter(sections.iter().filter(|section| !is_in_sheets || section.level == 0));
    for (index, section) in sections.iter().enumerate() {
        let name: String = comparable(&section.name).chars().filter(|c| c.is_alphabetic()).collect();
        // A numbered chapter is part of the subject, whatever it is called.
        let is_chapter = !is_in_sheets && section.number.is_some();
        let is_at_an_end = index < FRONT_SECTIONS || section.blocks.end == blocks.len();
        if is_at_an_end && !is_chapter {
            // Headings of any level may follow an unnumbered 目次, and are not under it.
            let next = sections.get(index + 1).map_or(blocks.len(), |next| next.blocks.start);
            let own = section.blocks.start..next.min(section.blocks.end);
            if COVERS_AND_CONTENTS.contains(&&*name) {
                matter[own].fill(Matter::CoverOrContents);
            } else if HISTORIES.contains(&&*name) {
                matter[own].fill(Matter::History);
            }
        }
    }
    matter
}

/// A table of contents near the start of prose or pages, and the cover that stands before it.
fn mark_contents_lines(blocks: &[&Block], matter: &mut [Matter]) {
    const MAX_COVER_BLOCKS: usize = 60;
    const MAX_BLOCKS_AFTER_CONTENTS: usize = 20_000;
    let is_entry = |at: &usize| {
        let block = blocks[*at];
        !matches!(block.role(), Role::Row { .. }) && ends_in_page_number(&block.plain())
    };
    let starts_contents = |at: &usize| {
        (*at..blocks.len()).take(LEAST_CONTENTS_LINES).filter(is_entry).count() == LEAST_CONTENTS_LINES
    };
    let Some(start) = (0..blocks.len().min(MAX_COVER_BLOCKS)).find(starts_contents) else { return };
    let end = (start..blocks.len()).take_while(is_entry).last().map_or(start, |last| last + 1);
    // A list of values looks the same, but its labels do not come again as headings.
    let title = |at: usize| {
        comparable(
            blocks[at]
                .plain()
                .trim_end_matches(|c: char| c.is_ascii_digit() || c.is_whitespace() || ".…・".contains(c)),
        )
    };
    let titles = HashSet::<String>::from_iter((start..end).map(title));
    let later = HashSet::<String>::from_iter(
        (end..blocks.len()).take(MAX_BLOCKS_AFTER_CONTENTS).map(|at| comparable(&blocks[at].plain())),
    );
    if titles.intersection(&later).count() * 3 < titles.len() {
        return;
    }
    matter[start..end].fill(Matter::CoverOrContents);
    // A sentence before the contents is a foreword, and may be a rule.
    for at in (0..start).filter(|at| !blocks[*at].plain().ends_with(['。', '.'])) {
        matter[at] = Matter::CoverOrContents;
    }
}

/// The blocks that each part starts with, where at least half of the parts start with them.
fn page_headers(blocks: &[&Block], sections: &[Section]) -> Vec<Range<usize>> {
    let (parts, headings): (Vec<_>, Vec<_>) = sections.iter().partition(|section| section.level == 0);
    let is_heading = |at: &usize| headings.binary_search_by_key(at, |section| section.blocks.start).is_ok();
    let start_of =
        |part: &Section| part.blocks.clone().take(MAX_HEADER_BLOCKS).take_while(|at| !is_heading(at));
    let key = |part: &Section, at: usize| (at - part.blocks.start, blocks[at].plain());
    let mut counts: HashMap<_, usize> = HashMap::new();
    for part in &parts {
        start_of(part).for_each(|at| *counts.entry(key(part, at)).or_default() += 1);
    }
    let header_of = |part: &&Section| {
        let is_repeated = |at: &usize| {
            counts.get(&key(part, *at)).is_some_and(|count| *count >= 2 && count * 2 >= parts.len())
        };
        let (start, length) = (part.blocks.start, start_of(part).take_while(is_repeated).count());
        let end = start + length;
        // Sheets of one kind also start alike, with the names of their columns, which their rows need.
        let is_table_cut = part.blocks.contains(&end) && continues_table(blocks[end]) && !is_heading(&end);
        let table_start = (start..end).rfind(|at| !continues_table(blocks[*at]));
        start..if is_table_cut { table_start.unwrap_or(start) } else { end }
    };
    parts.iter().map(header_of).collect()
}

fn continues_table(block: &Block) -> bool {
    matches!(block.role(), Role::Row { starts_table: false, .. })
}
