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

use super::ink::Glyph;
use super::layout;
use super::rules::{Rule, Rules, THICKNESS};
use crate::document::{Block, Cell, Row, Text};

/// Finding which lines cross takes their number squared.
const MAX_RULES: usize = 1500;

pub(super) struct Grid {
    pub bounds: Rect,
    rules: Rules,
}

/// A cell by its top and left edges, in whole points.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Corner {
    top: i64,
    left: i64,
}

/// The grids of a page, smallest first, so that a table comes before the frame around it.
pub(super) fn grids(rules: &Rules) -> Vec<Grid> {
    if rules.level.len() + rules.upright.len() > MAX_RULES {
        return Vec::new();
    }
    let mut grids: Vec<_> = connected(rules).into_iter().filter_map(Grid::new).collect();
    grids.sort_by(|one, other| one.bounds.area().total_cmp(&other.bounds.area()));
    grids
}

fn connected(rules: &Rules) -> Vec<Rules> {
    let cross = |one: &Rule, other: &Rule| one.reaches(other.at) && other.reaches(one.at);
    let (mut level, mut upright) = (rules.level.clone(), rules.upright.clone());
    let mut groups = Vec::new();
    while let Some(first) = level.pop() {
        let (mut group, mut newest) = (Rules::default(), vec![first]);
        while !newest.is_empty() {
            let crossing: Vec<_> =
                upright.extract_if(.., |rule| newest.iter().any(|new| cross(rule, new))).collect();
            group.level.append(&mut newest);
            newest.extend(level.extract_if(.., |rule| crossing.iter().any(|new| cross(rule, new))));
            group.upright.extend(crossing);
        }
        groups.push(group);
    }
    groups
}

impl Grid {
    /// The boxes and arrows of a diagram also touch, but no line runs the whole way along their top and bottom.
    fn new(mut rules: Rules) -> Option<Self> {
        rules.level.sort_by(|one, other| one.at.total_cmp(&other.at));
        rules.upright.sort_by(|one, other| one.at.total_cmp(&other.at));
        let (top, bottom) = (rules.level.first()?, rules.level.last()?);
        let left = rules.level.iter().map(|rule| rule.from).fold(f64::MAX, f64::min);
        let right = rules.level.iter().map(|rule| rule.to).fold(f64::MIN, f64::max);
        let spans = |rule: &Rule| rule.to - rule.from >= (right - left) * 0.7;
        let has_columns =
            rules.upright.iter().any(|rule| rule.at > left + THICKNESS && rule.at < right - THICKNESS);
        let bounds = Rect::new(left, top.at, right, bottom.at);
        (spans(top) && spans(bottom) && has_columns && bounds.height() > THICKNESS)
            .then_some(Self { bounds, rules })
    }

    fn corner(&self, place: Point) -> Corner {
        let nearest = |rules: &[Rule], across: f64, along: f64| {
            let before = &rules[..rules.partition_point(|rule| rule.at <= across)];
            before.iter().rev().find(|rule| (rule.from..=rule.to).contains(&along)).map(|rule| rule.at)
        };
        Corner {
            top: nearest(&self.rules.level, place.y, place.x).unwrap_or(self.bounds.y0) as i64,
            left: nearest(&self.rules.upright, place.x, place.y).unwrap_or(self.bounds.x0) as i64,
        }
    }

    /// Each row that holds text, over the columns that hold any.
    pub fn rows(&self, glyphs: &[&Glyph]) -> Vec<Block> {
        let mut cells: BTreeMap<Corner, Vec<&Glyph>> = BTreeMap::new();
        for glyph in glyphs {
            cells.entry(self.corner(glyph.centre())).or_default().push(glyph);
        }
        cells.retain(|_, glyphs| glyphs.iter().any(|glyph| glyph.character != ' '));
        let tops: BTreeSet<_> = cells.keys().map(|corner| corner.top).collect();
        let lefts: BTreeSet<_> = cells.keys().map(|corner| corner.left).collect();
        let mut rows = Vec::new();
        for &top in &tops {
            let cell = |(column, &left): (usize, &i64)| {
                if let Some(glyphs) = cells.get(&Corner { top, left }) {
                    let lines = layout::lines(glyphs).into_iter().map(|line| line.text);
                    return Cell::new(column, Text::joined(lines, "\n"));
                }
                let covering = self.corner(Point::new(left as f64 + THICKNESS, top as f64 + THICKNESS));
                let is_covered = covering.top < top && covering.left == left && cells.contains_key(&covering);
                if is_covered { Cell::continuing_above(column) } else { Cell::new(column, Text::default()) }
            };
            let mut row: Vec<_> = lefts.iter().enumerate().map(cell).collect();
            while row.len() > 2
                && row.last().is_some_and(|cell| cell.text.is_blank() && !cell.continues_above)
            {
                row.pop();
            }
            rows.push(Block::Row(Row::in_table(rows.len(), row)));
        }
        rows
    }
}
