//! What a page's figures say about its text, and whether they say more than words can give.

use std::collections::HashSet;

use hayro_interpret::kurbo::{Line, Rect, Shape};

use super::content::{Figure, Ground, PageContent};
use super::glyph::Glyph;
use super::grid::{self, Grid};
use super::rules::THICKNESS;

/// A logo covers less of a page than this, and a screenshot more.
const ILLUSTRATION_SHARE: f64 = 0.04;
/// Outside the margins a picture of this share is already more than an icon.
const SMALL_PICTURE_SHARE: f64 = 0.004;
/// The rounded boxes of a small diagram, or text that was turned into outlines.
const ILLUSTRATION_CURVES: usize = 40;
/// Pairing lines takes their number squared, and a page with more is a drawing.
const MAX_PAIRED_SLANTS: usize = 100;
/// A ring around more glyphs is part of a drawing.
const MAX_CIRCLED_GLYPHS: usize = 200;

/// Marks the text that is circled or crossed out, and tells whether anything else is drawn or pictured.
pub(super) fn mark_and_find_others(content: &mut PageContent) -> bool {
    let grids = grid::grids(&content.rules);
    let (paper, mut has_others) =
        (content.paper, has_joined_boxes(content) || has_bare_boxes(content, &grids));
    let (mut picture_share, mut curves) = (0.0, 0);
    let figures = std::mem::take(&mut content.figures);
    let slants = Vec::from_iter(figures.iter().filter_map(|figure| match figure {
        Figure::Slant(line) => Some(*line),
        _ => None,
    }));
    for figure in figures {
        let unexplained = match figure {
            Figure::Picture(bounds) => {
                picture_share += bounds.area() / paper.area();
                Some(bounds).filter(|bounds| {
                    bounds.area() >= paper.area() * SMALL_PICTURE_SHARE && !content.is_in_corner(*bounds)
                })
            }
            Figure::Slant(line) => (!cross_out(line, &slants, &grids, content)).then(|| line.bounding_box()),
            Figure::Ring(bounds) => Some(bounds).filter(|bounds| !circle(*bounds, &mut content.glyphs)),
            Figure::Shape(bounds) => Some(bounds),
            Figure::Curves(bounds, count) => {
                curves +=
                    if content.is_in_margin(bounds) || content.is_in_corner(bounds) { 0 } else { count };
                None
            }
        };
        has_others |= unexplained.is_some_and(|bounds| is_in_body(content, bounds));
    }
    has_others || picture_share >= ILLUSTRATION_SHARE || curves >= ILLUSTRATION_CURVES
}

/// Two boxes and a line between them are at least nine lines that touch, and no table.
fn has_joined_boxes(content: &PageContent) -> bool {
    content.rules.are_too_many()
        || content.rules.groups().into_iter().any(|group| {
            let (level, upright) = (group.level.len(), group.upright.len());
            level.min(upright) >= 3 && level + upright >= 9 && Grid::new(group).is_none()
        })
}

/// Whether several boxes outside the tables have a colour that no text stands on, as the bars of a chart do.
fn has_bare_boxes(content: &PageContent, grids: &[Grid]) -> bool {
    let behind_text: HashSet<_> = content.glyphs.iter().filter_map(|glyph| glyph.shade).collect();
    let is_bare = |(bounds, ground): &&(Rect, Ground)| {
        matches!(ground, Ground::Shade(colour) if !behind_text.contains(colour))
            && bounds.size().min_side() > THICKNESS * 3.0
            && is_in_body(content, *bounds)
            && !grids.iter().any(|grid| grid.bounds.contains(bounds.center()))
    };
    content.grounds.iter().filter(is_bare).count() > 1
}

/// What runs off the paper is a slide's decoration.
fn is_in_body(content: &PageContent, bounds: Rect) -> bool {
    !content.is_in_margin(bounds) && content.paper.inflate(-1.0, -1.0).contains_rect(bounds)
}

/// Strikes out what `line` crosses, if it runs between the corners of cells or makes an X over text with another.
fn cross_out(line: Line, slants: &[Line], grids: &[Grid], content: &mut PageContent) -> bool {
    let bounds = line.bounding_box();
    let grid = grids.iter().find(|grid| grid.has_cells_at(bounds));
    let falls = |line: &Line| (line.p1.x > line.p0.x) == (line.p1.y > line.p0.y);
    let is_x = slants.len() <= MAX_PAIRED_SLANTS
        && slants.iter().any(|other| {
            let other_bounds = other.bounding_box();
            falls(other) != falls(&line)
                && other_bounds.intersect(bounds).area() > other_bounds.union(bounds).area() * 0.8
        });
    // In a table's first cell, one line divides the name of the rows from that of the columns.
    let is_first = |grid: &Grid| {
        grid.corner(bounds.center()) == grid.corner(grid.bounds.origin() + (THICKNESS, THICKNESS))
    };
    if !is_x && grid.is_none_or(is_first) {
        return grid.is_some();
    }
    let mut crossed =
        Vec::from_iter(content.glyphs.iter_mut().filter(|glyph| bounds.contains(glyph.centre())));
    crossed.iter_mut().for_each(|glyph| glyph.marks.is_struck = true);
    content.grounds.push((bounds, Ground::Cross));
    grid.is_some() || !crossed.is_empty()
}

/// Marks the text within `ring`, if it holds some.
fn circle(ring: Rect, glyphs: &mut [Glyph]) -> bool {
    let inside = Vec::from_iter(glyphs.iter_mut().filter(|glyph| ring.contains(glyph.centre())));
    let circles = (1..=MAX_CIRCLED_GLYPHS).contains(&inside.len());
    if circles {
        inside.into_iter().for_each(|glyph| glyph.marks.is_circled = true);
    }
    circles
}
