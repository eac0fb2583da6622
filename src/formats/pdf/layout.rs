//! A page's glyphs as blocks. The page is turned until most of its text is level, and that text is read. What
//! runs another way is then read in the same manner, and follows it.

use std::collections::{BTreeSet, HashMap};

use hayro_interpret::kurbo::Rect;

use super::content::PageContent;
use super::glyph::Glyph;
use super::grid::{self, Grid};
use super::order::{self, Item};
use super::rules::Rules;
use super::{lines, typesetting};
use crate::document::{Block, Colour};

/// A table in which less of the text is level is set sideways. One with upright headings has more.
const LEVEL_SHARE: f64 = 0.2;
/// Slanted text that is this much larger than usual is a watermark, and belongs to no cell.
const WATERMARK_SIZE: f64 = 2.0;

pub(super) fn blocks(mut content: PageContent) -> Vec<Block> {
    drop_decorative_colours(&mut content);
    let PageContent { mut glyphs, rules, .. } = content;
    let usual_size = median_size(&glyphs);
    typesetting::join_vertical_text(&mut glyphs);
    let mut blocks = Vec::new();
    while !glyphs.is_empty() {
        let rotation = lines::levelling(&glyphs);
        glyphs.iter_mut().for_each(|glyph| glyph.turn(rotation));
        blocks.extend(take_level_text(&mut glyphs, rules.turned(rotation), usual_size));
        glyphs.iter_mut().for_each(|glyph| glyph.turn(rotation.inverse()));
    }
    blocks
}

fn take_level_text(glyphs: &mut Vec<Glyph>, mut rules: Rules, usual_size: f64) -> Vec<Block> {
    typesetting::drop_ruby(glyphs);
    rules.strike(glyphs);
    typesetting::flatten_fractions(glyphs, &rules);
    let grids = grid::grids(&rules);
    let tables =
        (0..grids.len()).filter_map(|at| take_table(glyphs, &grids[at], &grids[..at], usual_size)).collect();
    let level = Vec::from_iter(glyphs.extract_if(.., |glyph| glyph.is_level()));
    order::blocks(lines::lines(&level), tables, usual_size)
}

/// A cell that holds one of the `smaller` grids is the body of a framed page, and its text is left to be read as such.
fn take_table(glyphs: &mut Vec<Glyph>, grid: &Grid, smaller: &[Grid], usual_size: f64) -> Option<Item> {
    let nested = smaller.iter().filter(|inner| grid.bounds.contains_rect(inner.bounds));
    let bodies = BTreeSet::from_iter(nested.map(|inner| grid.corner(inner.bounds.center())));
    let is_inside = |glyph: &Glyph| {
        grid.bounds.contains(glyph.centre())
            && (glyph.is_level() || glyph.size < usual_size * WATERMARK_SIZE)
            && (bodies.is_empty() || !bodies.contains(&grid.corner(glyph.centre())))
    };
    let are_level = Vec::from_iter(glyphs.iter().filter(|glyph| is_inside(glyph)).map(Glyph::is_level));
    if are_level.iter().filter(|is_level| **is_level).count() as f64 <= are_level.len() as f64 * LEVEL_SHARE {
        return None;
    }
    let inside = Vec::from_iter(glyphs.extract_if(.., |glyph| is_inside(glyph)));
    let first = inside.first()?;
    let text_bounds = inside
        .iter()
        .fold(Rect::from_points(first.centre(), first.centre()), |all, glyph| all.union_pt(glyph.centre()));
    let bounds =
        Rect { x0: grid.bounds.x0, x1: grid.bounds.x1, ..text_bounds.inflate(0.0, first.size * 0.35) };
    Some(Item::table(bounds, first.order, grid.rows(inside)))
}

fn median_size(glyphs: &[Glyph]) -> f64 {
    let mut sizes: Vec<_> = glyphs.iter().map(|glyph| glyph.size).collect();
    sizes.sort_by(f64::total_cmp);
    sizes.get(sizes.len() / 2).copied().unwrap_or_default()
}

/// Red always counts, as in 「赤字箇所を対応」. Another colour counts where it sets some text apart from the rest: not in
/// the margins, not where much of the page has it, and not on a page of many colours.
fn drop_decorative_colours(content: &mut PageContent) {
    let mut glyphs = std::mem::take(&mut content.glyphs);
    let mut counts: HashMap<Colour, usize> = HashMap::new();
    for glyph in &mut glyphs {
        match glyph.marks.colour {
            None | Some(Colour::Red) => {}
            Some(_) if content.is_in_margin(Rect::from_points(glyph.centre(), glyph.centre())) => {
                glyph.marks.colour = None
            }
            Some(colour) => *counts.entry(colour).or_default() += 1,
        }
    }
    let total = glyphs.len();
    for glyph in &mut glyphs {
        let is_decoration = |colour: &mut Colour| {
            counts.get(colour).is_some_and(|count| counts.len() > 2 || count * 2 > total)
        };
        glyph.marks.colour.take_if(is_decoration);
    }
    content.glyphs = glyphs;
}
