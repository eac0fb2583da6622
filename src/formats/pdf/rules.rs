//! The level and upright lines of a page, and the text that they strike out.

use hayro_interpret::kurbo::Point;

use super::ink::Glyph;
use crate::document::Marks;

/// The thickest box that is still a line, and the widest gap that still joins two, in points.
pub(super) const THICKNESS: f64 = 2.5;
/// A page with more lines is a drawing, and its later ones are ignored.
const MAX_PIECES: usize = 50_000;
const SAME_PLACE: f64 = 0.6;

/// A level line at the height `at`, or an upright one at that distance from the left.
#[derive(Clone, Copy)]
pub(super) struct Rule {
    pub at: f64,
    pub from: f64,
    pub to: f64,
}

#[derive(Default)]
pub(super) struct Rules {
    pub level: Vec<Rule>,
    pub upright: Vec<Rule>,
}

impl Rule {
    pub fn reaches(&self, place: f64) -> bool {
        (self.from - THICKNESS..=self.to + THICKNESS).contains(&place)
    }
}

impl Rules {
    pub fn is_straight(one: Point, other: Point) -> bool {
        (one.x - other.x).abs().min((one.y - other.y).abs()) < SAME_PLACE
    }

    pub fn add(&mut self, one: Point, other: Point) {
        if self.level.len() + self.upright.len() >= MAX_PIECES || !one.is_finite() || !other.is_finite() {
            return;
        }
        if (one.x - other.x).abs() > (one.y - other.y).abs() {
            self.level.push(Rule { at: one.y, from: one.x.min(other.x), to: one.x.max(other.x) });
        } else {
            self.upright.push(Rule { at: one.x, from: one.y.min(other.y), to: one.y.max(other.y) });
        }
    }

    /// A border is drawn a cell at a time, or as dashes. This makes each one line, and sorts them by `at`.
    pub fn joined(self) -> Self {
        Self { level: join(self.level), upright: join(self.upright) }
    }

    /// Marks the glyphs that a line runs through. The line must start and end with the text, which an arrow
    /// passing behind a label does not.
    pub fn strike(&self, glyphs: &mut [Glyph]) {
        let mut crossed: Vec<Vec<usize>> = vec![Vec::new(); self.level.len()];
        for (index, glyph) in glyphs.iter().enumerate().filter(|(_, glyph)| glyph.direction.x > 0.99) {
            let (top, bottom) = (glyph.origin.y - glyph.size * 0.6, glyph.origin.y - glyph.size * 0.15);
            let first = self.level.partition_point(|rule| rule.at < top);
            let nearby = self.level[first..].iter().take_while(|rule| rule.at <= bottom).take(64);
            for (offset, rule) in nearby.enumerate() {
                if (rule.from..=rule.to).contains(&glyph.centre().x) {
                    crossed[first + offset].push(index);
                }
            }
        }
        for (rule, crossed) in self.level.iter().zip(crossed) {
            let is_near =
                |end: f64| crossed.iter().any(|at| (glyphs[*at].centre().x - end).abs() <= glyphs[*at].size);
            if is_near(rule.from) && is_near(rule.to) {
                crossed
                    .iter()
                    .for_each(|at| glyphs[*at].marks = Marks { is_struck: true, ..Marks::default() });
            }
        }
    }
}

fn join(mut pieces: Vec<Rule>) -> Vec<Rule> {
    pieces.sort_by(|one, other| one.at.total_cmp(&other.at));
    let mut joined: Vec<Rule> = Vec::new();
    let mut rest = &mut pieces[..];
    while let Some(&Rule { at, .. }) = rest.first() {
        let (in_line, later) = rest.split_at_mut(rest.partition_point(|piece| piece.at <= at + SAME_PLACE));
        in_line.sort_by(|one, other| one.from.total_cmp(&other.from));
        for piece in in_line.iter() {
            match joined.last_mut() {
                Some(rule) if rule.at == at && rule.reaches(piece.from) => rule.to = rule.to.max(piece.to),
                _ => joined.push(Rule { at, ..*piece }),
            }
        }
        rest = later;
    }
    joined.retain(|rule| rule.to - rule.from > THICKNESS);
    joined
}
