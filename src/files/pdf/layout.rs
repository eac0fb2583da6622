//! A page's glyphs as lines, headings and tables.

use super::ink::{Glyph, Ink};
use super::table;
use crate::files::marks::Look;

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
    pub text: String,
    /// Of its smallest glyph, so that a large bullet makes no heading.
    size: f64,
}

/// Text runs in the order drawn, and a table stands where its first glyph was drawn.
pub(super) fn text(ink: Ink) -> String {
    let (mut glyphs, rules) = (ink.glyphs, ink.rules.joined());
    rules.strike(&mut glyphs);
    let grids = table::grids(&rules);
    let mut in_grid: Vec<Vec<&Glyph>> = vec![Vec::new(); grids.len()];
    let mut blocks = Vec::new();
    for glyph in &glyphs {
        match (grids.iter().position(|grid| grid.bounds.contains(glyph.centre())), blocks.last_mut()) {
            (Some(index), _) => {
                blocks.extend(in_grid[index].is_empty().then_some(Block::Table(index)));
                in_grid[index].push(glyph);
            }
            (None, Some(Block::Prose(prose))) => prose.push(glyph),
            (None, _) => blocks.push(Block::Prose(vec![glyph])),
        }
    }
    let usual_size = median_size(&glyphs);
    let text_of = |block| match block {
        Block::Table(index) => grids[index].text(&in_grid[index]),
        Block::Prose(prose) => lines(&prose).iter().map(|line| line.marked(usual_size)).collect(),
    };
    blocks.into_iter().map(text_of).collect()
}

enum Block<'a> {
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
    lines.filter(|line| !line.text.is_empty()).collect()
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
        let (mut text, mut size) = (String::new(), f64::MAX);
        let (mut last, mut is_spaced): (Option<&Glyph>, bool) = (None, false);
        for &glyph in glyphs {
            if glyph.character == ' ' {
                is_spaced = true;
                continue;
            }
            let look_before = last.map_or(Look::Plain, |last| last.look);
            text += if glyph.look != look_before { look_before.closing() } else { "" };
            text += last.map_or("", |last| separator(last, glyph, is_spaced));
            text += if glyph.look != look_before { glyph.look.opening() } else { "" };
            text.push(glyph.character);
            (last, is_spaced, size) = (Some(glyph), false, size.min(glyph.size));
        }
        text += last.map_or("", |last| last.look.closing());
        Self { text, size }
    }

    fn marked(&self, usual_size: f64) -> String {
        let may_be_heading = (2..=MAX_HEADING_CHARS).contains(&self.text.chars().count());
        let mark = match self.size / usual_size {
            TITLE_SIZE.. if may_be_heading => "# ",
            HEADING_SIZE.. if may_be_heading => "## ",
            _ => "",
        };
        format!("{mark}{}\n", self.text)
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
