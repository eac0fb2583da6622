//! Ruled tables. Lines that cross each other form a grid, and a glyph's cell is named by the nearest line
//! above it and the nearest to its left, so a merged cell needs no case of its own.
//!
//! ```text
//! +---+---+---+
//! | a | b     |    a|b
//! |   +---+---+
//! |   | c | d |    ^|c|d
//! +---+---+---+
//! ```

use std::collections::{BTreeMap, BTreeSet};

use hayro_interpret::kurbo::{Point, Rect};

use super::content::Ground;
use super::glyph::{Glyph, LINE_SHIFT};
use super::lines;
use super::rules::{Rule, Rules, THICKNESS};
use super::table::{self, Slot};
use crate::document::Block;

pub(super) struct Grid {
    pub bounds: Rect,
    rules: Rules,
}

/// A cell by its top and left edges, in whole points.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Corner {
    top: i64,
    left: i64,
}

/// The grids of a page, smallest first, so that a table comes before the frame around it.
pub(super) fn grids(rules: &Rules) -> Vec<Grid> {
    let mut grids: Vec<_> = rules.groups().into_iter().filter_map(Grid::new).collect();
    grids.sort_by(|one, other| one.bounds.area().total_cmp(&other.bounds.area()));
    grids
}

impl Grid {
    /// The boxes and arrows of a diagram also touch, but few of their lines run the whole way along or across.
    pub fn new(rules: Rules) -> Option<Self> {
        let [top, .., bottom] = &rules.level[..] else { return None };
        let left = rules.level.iter().map(|rule| rule.from).fold(f64::MAX, f64::min);
        let right = rules.level.iter().map(|rule| rule.to).fold(f64::MIN, f64::max);
        // A table with open or rounded ends goes as far as all its upright lines do.
        let start = rules.upright.iter().map(|rule| rule.from).fold(f64::MIN, f64::max);
        let end = rules.upright.iter().map(|rule| rule.to).fold(f64::MAX, f64::min);
        let bounds = Rect::new(left, top.at.min(start), right, bottom.at.max(end));
        let whole =
            Vec::from_iter(rules.level.iter().filter(|rule| rule.to - rule.from >= bounds.width() * 0.7));
        let is_framed = [top, bottom].iter().all(|edge| whole.iter().any(|rule| rule.at == edge.at));
        let has_rows = is_framed || (whole.len() >= 3 && whole.len() * 2 >= rules.level.len());
        let has_columns =
            rules.upright.iter().any(|rule| rule.at > left + THICKNESS && rule.at < right - THICKNESS)
                && rules.upright.iter().any(|rule| rule.to - rule.from >= bounds.height() / 2.0);
        (has_rows && has_columns && bounds.height() > THICKNESS).then_some(Self { bounds, rules })
    }

    /// Whether an upright line runs through a glyph, as a table's does not.
    pub fn cuts(&self, glyph: &Glyph) -> bool {
        let centre = glyph.centre();
        let passes = |rule: &Rule| {
            (rule.at - centre.x).abs() < glyph.advance * 0.35 && (rule.from..rule.to).contains(&centre.y)
        };
        glyph.is_level() && self.rules.upright.iter().any(passes)
    }

    pub fn corner(&self, place: Point) -> Corner {
        let nearest = |rules: &[Rule], across: f64, along: f64| {
            let before = &rules[..rules.partition_point(|rule| rule.at <= across)];
            before.iter().rev().find(|rule| (rule.from..=rule.to).contains(&along)).map(|rule| rule.at)
        };
        Corner {
            top: nearest(&self.rules.level, place.y, place.x).unwrap_or(self.bounds.y0).floor() as i64,
            left: nearest(&self.rules.upright, place.x, place.y).unwrap_or(self.bounds.x0).floor() as i64,
        }
    }

    /// Whether `bounds` are those of one or more of its cells.
    pub fn has_cells_at(&self, bounds: Rect) -> bool {
        let is_on =
            |rules: &[Rule], edge: f64| rules.iter().any(|rule| (rule.at - edge).abs() <= THICKNESS * 2.0);
        self.bounds.contains(bounds.center())
            && [bounds.y0, bounds.y1].into_iter().all(|edge| is_on(&self.rules.level, edge))
            && [bounds.x0, bounds.x1].into_iter().all(|edge| is_on(&self.rules.upright, edge))
    }

    /// Each row that holds text, over the columns that hold any.
    pub fn rows(&self, glyphs: Vec<Glyph>, ground_at: &dyn Fn(Point) -> Ground) -> Vec<Block> {
        let mut rows: BTreeMap<i64, Vec<(i64, Glyph)>> = BTreeMap::new();
        let mut filled = BTreeSet::new();
        for glyph in glyphs {
            let corner = self.corner(glyph.centre());
            filled.insert(corner);
            rows.entry(corner.top).or_default().push((corner.left, glyph));
        }
        let lefts: BTreeSet<_> = filled.iter().map(|corner| corner.left).collect();
        let mut slots = Vec::new();
        for (top, glyphs) in rows {
            for mut cells in unruled_rows(glyphs) {
                let slot = |&left: &i64| {
                    if let Some(glyphs) = cells.remove(&left) {
                        return Slot::Lines(lines::from_top(glyphs));
                    }
                    let covering = self.corner(Point::new(left as f64 + THICKNESS, top as f64 + THICKNESS));
                    let is_covered =
                        covering.top < top && covering.left == left && filled.contains(&covering);
                    if is_covered {
                        Slot::Covered
                    } else {
                        Slot::Empty(ground_at(
                            Point::new(left as f64, top as f64) + (THICKNESS * 2.0, THICKNESS * 2.0),
                        ))
                    }
                };
                slots.push(lefts.iter().map(slot).collect());
            }
        }
        table::rows(slots)
    }
}

/// The cells between two level lines, by their left edges. A cell is drawn whole before the next, so where the
/// text goes back to an earlier column, below all before it, another row starts without a line.
fn unruled_rows(glyphs: Vec<(i64, Glyph)>) -> Vec<BTreeMap<i64, Vec<Glyph>>> {
    let (mut rows, mut row) = (Vec::new(), BTreeMap::<i64, Vec<Glyph>>::new());
    let (mut last_left, mut lowest) = (i64::MIN, f64::MIN);
    for (left, glyph) in glyphs {
        if left < last_left && row.contains_key(&left) && glyph.origin.y > lowest + glyph.size * LINE_SHIFT {
            rows.push(std::mem::take(&mut row));
        }
        (last_left, lowest) = (left, lowest.max(glyph.origin.y));
        row.entry(left).or_default().push(glyph);
    }
    rows.push(row);
    rows
}
