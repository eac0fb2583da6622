//! The sections and rows of a document that share a change's words.

use std::ops::Range;

use super::source::MAX_BLOCKS_SEARCHED;
use crate::document::{Document, Matter, Outline, Role};
use crate::text::{Query, Score, Scorer, caseless};

/// A rare word in a heading or a row's name reaches this, and so do two or three in a text. Twice as much is
/// asked of a document that nobody pointed to.
const LEAST_STRENGTH: f32 = 0.6;
/// Of the best passage's strength, what another needs.
const NEAR_BEST: f32 = 0.6;
const MAX_MATCHES: usize = 5;
/// A longer section is matched in pieces.
const PIECE_BLOCKS: usize = 25;
/// The first cells of a row say what it is about.
const NAMING_CELLS: usize = 2;

/// The few passages that match clearly, the best first.
pub(super) fn matching(outline: &Outline<'_>, query: &Query, is_wary: bool) -> Vec<Range<usize>> {
    let scored = scored(outline, query, true);
    let best = scored.first().map_or(0.0, |(_, score)| score.strength);
    let least = (best * NEAR_BEST).max(if is_wary { 2.0 * LEAST_STRENGTH } else { LEAST_STRENGTH });
    let clear = scored.into_iter().take_while(|(_, score)| score.strength >= least);
    clear.take(MAX_MATCHES).map(|(blocks, _)| blocks).collect()
}

/// The passages that match at all, the best first.
pub(super) fn best_first(outline: &Outline<'_>, query: &Query) -> Vec<Range<usize>> {
    let matching = scored(outline, query, false).into_iter().take_while(|(_, score)| score.strength > 0.0);
    matching.map(|(blocks, _)| blocks).collect()
}

/// The text of the section that matches best, which a table of contents never is. One that has the words just as
/// they were typed comes first, since a query gives little weight to a number such as that of `規則17`.
pub fn best_section(document: &Document, query: &Query, typed: &str) -> Option<String> {
    let outline = Outline::of(document);
    if outline.sections.is_empty() {
        return None;
    }
    let text = |blocks: Range<usize>| Vec::from_iter(blocks.map(|at| outline.blocks[at].plain())).join("\n");
    let (best, typed) = (best_first(&outline, query), caseless(typed.trim()));
    let exact = best.iter().cloned().map(text).find(|text| caseless(text).contains(&typed));
    exact.or_else(|| best.first().cloned().map(text))
}

fn scored(outline: &Outline<'_>, query: &Query, by_row: bool) -> Vec<(Range<usize>, Score)> {
    let mut scorer = Scorer::new(query);
    let mut passages = Vec::new();
    let words = |at: usize| outline.blocks[at].without_asides().plain().into_owned();
    let is_body = |at: &usize| outline.matter[*at] == Matter::Body;
    let mut start = 0;
    while start < outline.blocks.len().min(MAX_BLOCKS_SEARCHED) {
        let end = outline.next_section_start(start);
        let around = outline.sections_around(start);
        let is_long = end - start > PIECE_BLOCKS;
        let is_own_passage = |at: &usize| by_row && is_long && !outline.headers[*at].is_empty();
        for at in (start..end).take(MAX_BLOCKS_SEARCHED).filter(is_body).filter(is_own_passage) {
            let row = words(at);
            let names = row
                .split(['\t', '|', ','])
                .filter(|cell| cell.contains(char::is_alphabetic))
                .take(NAMING_CELLS);
            scorer.add(&Vec::from_iter(names).join(" "), &row);
            passages.push(at..at + 1);
        }
        let is_header = |at: &usize| {
            by_row && is_long && matches!(outline.blocks[*at].role(), Role::Row { is_header: true, .. })
        };
        let rest = (start..end)
            .take(MAX_BLOCKS_SEARCHED)
            .filter(is_body)
            .filter(|at| !is_own_passage(at) && !is_header(at));
        let rest = Vec::from_iter(rest);
        for piece in rest.chunk_by(|at, next| at + 1 == *next).flat_map(|run| run.chunks(PIECE_BLOCKS)) {
            let heading = around.last().map_or("", |section| &section.name);
            let text = piece.iter().filter(|at| !outline.starts_section(**at)).map(|at| words(*at) + "\n");
            let (text, mut blocks) = (String::from_iter(text), piece[0]..piece[piece.len() - 1] + 1);
            if text.trim().is_empty() {
                // A heading comes with its section, which here is all in sections below it.
                let Some(section) = around.last().filter(|section| section.blocks.len() <= 2 * PIECE_BLOCKS)
                else {
                    continue;
                };
                blocks = section.blocks.clone();
            }
            scorer.add(heading, &text);
            passages.push(blocks);
        }
        start = end;
    }
    let mut scored = Vec::from_iter(passages.into_iter().zip(scorer.scores()));
    scored.sort_by(|a, b| b.1.strength.total_cmp(&a.1.strength));
    scored
}
