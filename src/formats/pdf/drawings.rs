//! What a page's figures say about its text, and whether they say more than words can give.

use hayro_interpret::kurbo::{Rect, Shape};

use super::content::{Figure, PageContent};
use super::glyph::Glyph;
use super::grid::{self, Grid};

/// A logo covers less of a page than this, and a screenshot more.
const ILLUSTRATION_SHARE: f64 = 0.04;
/// Outside the margins a picture of this share is already more than an icon.
const SMALL_PICTURE_SHARE: f64 = 0.004;
/// The rounded boxes of a small diagram, or text that was turned into outlines.
const ILLUSTRATION_CURVES: usize = 40;
/// A ring around more glyphs is part of a drawing.
const MAX_CIRCLED_GLYPHS: usize = 200;

/// Marks the text that is circled or crossed out, and tells whether anything else is drawn or pictured.
pub(super) fn mark_and_find_others(content: &mut PageContent) -> bool {
    let grids = grid::grids(&content.rules);
    let (paper, mut has_others) = (content.paper, has_joined_boxes(content));
    let (mut picture_share, mut curves) = (0.0, 0);
    for figure in std::mem::take(&mut content.figures) {
        let unexplained = match figure {
            Figure::Picture(bounds) => {
                picture_share += bounds.area() / paper.area();
                Some(bounds).filter(|bounds| bounds.area() >= paper.area() * SMALL_PICTURE_SHARE)
            }
            Figure::Slant(line) => {
                Some(line.bounding_box()).filter(|cells| !cross_out(*cells, &grids, &mut content.glyphs))
            }
            Figure::Ring(bounds) => Some(bounds).filter(|bounds| !circle(*bounds, &mut content.glyphs)),
            Figure::Shape(bounds) => Some(bounds),
            Figure::Curves(bounds, count) => {
                curves += if content.is_in_margin(bounds) { 0 } else { count };
                None
            }
        };
        // What runs off the paper is a slide's decoration.
        has_others |= unexplained.is_some_and(|bounds| {
            !content.is_in_margin(bounds) && paper.inflate(-1.0, -1.0).contains_rect(bounds)
        });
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

/// Strikes out the cells that a line crosses from corner to corner, if `cells` are such.
fn cross_out(cells: Rect, grids: &[Grid], glyphs: &mut [Glyph]) -> bool {
    let Some(grid) = grids.iter().find(|grid| grid.has_cells_at(cells)) else { return false };
    // In a table's first cell the line divides the name of the rows from that of the columns.
    let is_first_cell = grid.corner(cells.center()) == grid.corner(grid.bounds.origin() + (3.0, 3.0));
    for glyph in glyphs.iter_mut().filter(|glyph| !is_first_cell && cells.contains(glyph.centre())) {
        glyph.marks.is_struck = true;
    }
    true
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
