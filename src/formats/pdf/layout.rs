//! A page's glyphs as lines, headings and tables.

use super::ink::{Glyph, Ink};
use super::table;
use crate::document::{Block, Marks, Text};

// Distances are in ems: multiples of the text's size.
/// Further than this from the baseline is another line. A superscript is nearer.
const LINE_SHIFT: f64 = 0.6;
const WORD_GAP: f64 = 0.17;
/// Japanese has no spaces, and a justified line spreads its characters.
const JAPANESE_GAP: f64 = 0.9;
/// Wider than any space, as between the columns of a table without lines.
const COLUMN_GAP: f64 = 2.0;
/// How much larger than the page's usual text a heading is.
const HEADING_SIZE: f64 = 1.2;
const TITLE_SIZE: f64 = 1.6;
const MAX_HEADING_CHARS: usize = 80;

pub(super) struct Line {
    pub text: Text,
    /// Of its smallest glyph, so that a large bullet makes no heading.
    size: f64,
}

/// Text runs in the order drawn, and a table stands where its first glyph was drawn.
pub(super) fn blocks(ink: Ink) -> Vec<Block> {
    let (mut glyphs, rules) = (ink.glyphs, ink.rules.joined());
    rules.strike(&mut glyphs);
    let grids = table::grids(&rules);
    let mut in_grid: Vec<Vec<&Glyph>> = vec![Vec::new(); grids.len()];
    let mut regions = Vec::new();
    for glyph in &glyphs {
        match (grids.iter().position(|grid| grid.bounds.contains(glyph.centre())), regions.last_mut()) {
            (Some(index), _) => {
                regions.extend(in_grid[index].is_empty().then_some(Region::Table(index)));
                in_grid[index].push(glyph);
            }
            (None, Some(Region::Prose(prose))) => prose.push(glyph),
            (None, _) => regions.push(Region::Prose(vec![glyph])),
        }
    }
    let usual_size = median_size(&glyphs);
    let blocks_of = |region| match region {
        Region::Table(index) => grids[index].rows(&in_grid[index]),
        Region::Prose(prose) => lines(&prose).into_iter().map(|line| line.into_block(usual_size)).collect(),
    };
    regions.into_iter().flat_map(blocks_of).collect()
}

enum Region<'a> {
    Prose(Vec<&'a Glyph>),
    /// By its place among the page's grids.
    Table(usize),
}

fn median_size(glyphs: &[Glyph]) -> f64 {
    let mut sizes: Vec<_> = glyphs.iter().map(|glyph| glyph.size).collect();
    sizes.sort_by(f64::total_cmp);
    sizes.get(sizes.len() / 2).copied().unwrap_or_default()
}

pub(super) fn lines(glyphs: &[&Glyph]) -> Vec<Line> {
    let lines = glyphs.chunk_by(|last, next| gap(last, next).is_some()).map(Line::of);
    lines.filter(|line| !line.text.is_blank()).collect()
}

/// How far `next` starts after the end of `last`, if it continues the same line.
fn gap(last: &Glyph, next: &Glyph) -> Option<f64> {
    let (step, em) = (next.origin - last.origin, last.size.max(next.size));
    let gap = (step.dot(last.direction) - last.advance) / em;
    let is_level = step.cross(last.direction).abs() <= LINE_SHIFT * em;
    (last.direction.dot(next.direction) > 0.95 && is_level && gap > -1.5).then_some(gap)
}

impl Line {
    fn of(glyphs: &[&Glyph]) -> Self {
        let (mut text, mut size) = (Text::default(), f64::MAX);
        let (mut last, mut is_spaced): (Option<&Glyph>, bool) = (None, false);
        for &glyph in glyphs {
            if glyph.character == ' ' {
                is_spaced = true;
                continue;
            }
            text.push_words(last.map_or("", |last| separator(last, glyph, is_spaced)), Marks::default());
            text.push_words(glyph.character.encode_utf8(&mut [0; 4]), glyph.marks.clone());
            (last, is_spaced, size) = (Some(glyph), false, size.min(glyph.size));
        }
        Self { text, size }
    }

    fn into_block(self, usual_size: f64) -> Block {
        let may_be_heading = (2..=MAX_HEADING_CHARS).contains(&self.text.plain().chars().count());
        match self.size / usual_size {
            TITLE_SIZE.. if may_be_heading => Block::Heading { level: 1, text: self.text },
            HEADING_SIZE.. if may_be_heading => Block::Heading { level: 2, text: self.text },
            _ => Block::paragraph(self.text),
        }
    }
}

fn separator(last: &Glyph, next: &Glyph, is_spaced: bool) -> &'static str {
    let is_japanese = |glyph: &Glyph| glyph.character >= '\u{2E80}';
    let word_gap = if is_japanese(last) || is_japanese(next) { JAPANESE_GAP } else { WORD_GAP };
    match gap(last, next) {
        Some(COLUMN_GAP..) => "  ",
        Some(gap) if gap < word_gap && !is_spaced => "",
        _ => " ",
    }
}
