//! A page's glyphs as blocks. The page is turned until most of its text is level, and that text is read. What
//! runs another way is then read in the same manner, and follows it.

use std::collections::{BTreeSet, HashMap};

use hayro_interpret::kurbo::{Point, Rect};

use super::content::{Ground, PageContent};
use super::glyph::Glyph;
use super::grid::{self, Grid};
use super::order::{self, Item};
use super::rules::Rules;
use super::{lines, typesetting};
use crate::document::{Block, Colour};

/// A table in which less of the text is level is set sideways. One with upright headings has more.
const LEVEL_SHARE: f64 = 0.2;
/// Lines that cut through more of the glyphs are a drawing.
const CUT_SHARE: f64 = 0.02;
/// Slanted text that is this much larger than usual is a watermark, and belongs to no cell.
const WATERMARK_SIZE: f64 = 2.0;

pub(super) fn blocks(mut content: PageContent) -> Vec<Block> {
    drop_decorative_colours(&mut content);
    let PageContent { mut glyphs, rules, overlays, mut grounds, .. } = content;
    grounds.retain(|(ground, _)| {
        !overlays.iter().any(|(bounds, _)| bounds.inflate(1.0, 1.0).contains_rect(*ground))
    });
    for glyph in &mut glyphs {
        glyph.is_overlaid =
            overlays.iter().any(|(bounds, first)| glyph.order >= *first && bounds.contains(glyph.centre()));
    }
    let usual_size = median_size(&glyphs);
    typesetting::join_vertical_text(&mut glyphs);
    let mut blocks = Vec::new();
    while !glyphs.is_empty() {
        let rotation = lines::levelling(&glyphs);
        let ground_at = |point: Point| {
            let point = rotation.inverse() * point;
            grounds
                .iter()
                .rfind(|(bounds, _)| bounds.contains(point))
                .map_or(Ground::Blank, |(_, ground)| *ground)
        };
        glyphs.iter_mut().for_each(|glyph| glyph.turn(rotation));
        let level = take_level_text(&mut glyphs, rules.turned(rotation), &ground_at, usual_size);
        glyphs.iter_mut().for_each(|glyph| glyph.turn(rotation.inverse()));
        // Large text that runs another way than the page is a watermark or a stamp, and starts no section.
        let is_aside = !blocks.is_empty();
        blocks.extend(level.into_iter().map(|block| match block {
            Block::Heading { text, .. } if is_aside => Block::paragraph(text),
            block => block,
        }));
    }
    blocks
}

fn take_level_text(
    glyphs: &mut Vec<Glyph>,
    mut rules: Rules,
    ground_at: &dyn Fn(Point) -> Ground,
    usual_size: f64,
) -> Vec<Block> {
    typesetting::drop_ruby(glyphs);
    rules.strike(glyphs);
    typesetting::flatten_fractions(glyphs, &rules);
    let (grids, mut tables) = (grid::grids(&rules), Vec::new());
    for (at, grid) in grids.iter().enumerate() {
        let inside = take_cells(glyphs, grid, &grids[..at], usual_size);
        let Some(first) = inside.first() else { continue };
        let start = Rect::from_points(first.centre(), first.centre());
        let text_bounds = inside.iter().fold(start, |all, glyph| all.union_pt(glyph.centre()));
        let bounds =
            Rect { x0: grid.bounds.x0, x1: grid.bounds.x1, ..text_bounds.inflate(0.0, first.size * 0.35) };
        tables.push(Item::table(bounds, first.order, grid.rows(inside, ground_at)));
    }
    let level = Vec::from_iter(glyphs.extract_if(.., |glyph| glyph.is_level()));
    order::blocks(lines::lines(&level), tables, usual_size)
}

/// The glyphs in a grid, if that is a level table. A cell that holds one of the `smaller` grids is the body of a
/// framed page, and its text is left to be read as such.
fn take_cells(glyphs: &mut Vec<Glyph>, grid: &Grid, smaller: &[Grid], usual_size: f64) -> Vec<Glyph> {
    let nested = smaller.iter().filter(|inner| grid.bounds.contains_rect(inner.bounds));
    let bodies = BTreeSet::from_iter(nested.map(|inner| grid.corner(inner.bounds.center())));
    let is_inside = |glyph: &Glyph| {
        grid.bounds.contains(glyph.centre())
            && !glyph.is_overlaid
            && (glyph.is_level() || glyph.size < usual_size * WATERMARK_SIZE)
            && (bodies.is_empty() || !bodies.contains(&grid.corner(glyph.centre())))
    };
    let inside = Vec::from_iter(glyphs.iter().filter(|glyph| is_inside(glyph)));
    let level = inside.iter().filter(|glyph| glyph.is_level()).count() as f64;
    // Text that its cell cuts off also meets a line, but does not go on beyond it.
    let is_cut = |pair: &&[&Glyph]| grid.cuts(pair[0]) && pair.iter().all(|glyph| !glyph.marks.is_hidden);
    let (cut, all) = (inside.windows(2).filter(is_cut).count() as f64, inside.len() as f64);
    if level <= all * LEVEL_SHARE || cut > (all * CUT_SHARE).max(1.0) {
        return Vec::new();
    }
    glyphs.extract_if(.., |glyph| is_inside(glyph)).collect()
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
