//! The level and upright lines of a page, and the text that they strike out.

use hayro_interpret::kurbo::{Affine, Point, Rect};

use super::glyph::{COLUMN_GAP, Glyph};

/// The thickest box that is still a line, and the widest gap that still joins two, in points.
pub(super) const THICKNESS: f64 = 2.5;
/// A page with more lines is a drawing, and its later ones are ignored.
const MAX_PIECES: usize = 50_000;
/// Finding which lines cross takes their number squared.
const MAX_COMPARED: usize = 1500;
const SAME_PLACE: f64 = 0.6;

/// A level line at the height `at`, or an upright one at that distance from the left.
#[derive(Clone, Copy)]
pub(super) struct Rule {
    pub at: f64,
    pub from: f64,
    pub to: f64,
}

#[derive(Clone, Default)]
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
    /// A long line that was drawn by hand may be a little off.
    pub fn is_straight(one: Point, other: Point) -> bool {
        let (width, height) = ((one.x - other.x).abs(), (one.y - other.y).abs());
        width.min(height) < (width.max(height) / 50.0).clamp(SAME_PLACE, THICKNESS * 2.0)
    }

    pub fn add(&mut self, one: Point, other: Point) {
        if self.level.len() + self.upright.len() >= MAX_PIECES || !one.is_finite() || !other.is_finite() {
            return;
        }
        if (one.x - other.x).abs() > (one.y - other.y).abs() {
            self.level.push(Rule {
                at: one.y.midpoint(other.y),
                from: one.x.min(other.x),
                to: one.x.max(other.x),
            });
        } else {
            self.upright.push(Rule {
                at: one.x.midpoint(other.x),
                from: one.y.min(other.y),
                to: one.y.max(other.y),
            });
        }
    }

    /// A border is drawn a cell at a time, or as dashes. This makes each one line, and sorts them by `at`.
    pub fn joined(self) -> Self {
        Self { level: join(self.level), upright: join(self.upright) }
    }

    /// Those that are still level or upright after `rotation`.
    pub fn turned(&self, rotation: Affine) -> Self {
        let level = self.level.iter().map(|rule| [(rule.from, rule.at), (rule.to, rule.at)]);
        let upright = self.upright.iter().map(|rule| [(rule.at, rule.from), (rule.at, rule.to)]);
        let mut turned = Self::default();
        for [one, other] in level.chain(upright).map(|ends| ends.map(|end| rotation * Point::from(end))) {
            if Self::is_straight(one, other) {
                turned.add(one, other);
            }
        }
        turned.joined()
    }

    /// Marks the glyphs that a line runs through, and takes that line away, as it is no border. It must start and
    /// end with the text or cross several columns, which an arrow passing behind a label does not.
    pub fn strike(&mut self, glyphs: &mut [Glyph]) {
        let mut crossed: Vec<Vec<usize>> = vec![Vec::new(); self.level.len()];
        for (index, glyph) in glyphs.iter().enumerate().filter(|(_, glyph)| glyph.is_level()) {
            let (top, bottom) = (glyph.origin.y - glyph.size * 0.6, glyph.origin.y - glyph.size * 0.15);
            let first = self.level.partition_point(|rule| rule.at < top);
            let nearby = self.level[first..].iter().take_while(|rule| rule.at <= bottom).take(64);
            for (offset, rule) in nearby.enumerate() {
                if (rule.from..=rule.to).contains(&glyph.centre().x) {
                    crossed[first + offset].push(index);
                }
            }
        }
        let mut crossed = crossed.into_iter();
        self.level.retain(|rule| {
            let mut crossed = crossed.next().unwrap_or_default();
            // Where an upright line ends too, this is the edge of a box.
            let is_corner = |end: f64| {
                let meets = |place: f64, other: f64| (place - other).abs() < THICKNESS;
                self.upright
                    .iter()
                    .any(|side| meets(side.at, end) && (meets(side.from, rule.at) || meets(side.to, rule.at)))
            };
            if crossed.is_empty() || is_corner(rule.from) || is_corner(rule.to) {
                return true;
            }
            crossed.sort_by(|one, other| glyphs[*one].origin.x.total_cmp(&glyphs[*other].origin.x));
            let is_near = |end: f64| {
                crossed.iter().any(|at| (glyphs[*at].centre().x - end).abs() <= glyphs[*at].size * 1.5)
            };
            let neighbours = crossed.windows(2).map(|pair| (&glyphs[pair[0]], &glyphs[pair[1]]));
            let mut gaps = neighbours
                .filter(|(one, next)| !one.is_overlaid && !next.is_overlaid)
                .filter_map(|(one, next)| one.gap_to(next));
            let is_a_dash = rule.to - rule.from < glyphs[crossed[0]].advance * 0.7;
            let strikes =
                (is_near(rule.from) && is_near(rule.to) && !is_a_dash) || gaps.any(|gap| gap >= COLUMN_GAP);
            if strikes {
                crossed.iter().for_each(|at| glyphs[*at].marks.is_struck = true);
            }
            !strikes
        });
    }

    /// The sets of lines that touch each other. There are none on a page with too many lines to compare.
    pub fn groups(&self) -> Vec<Self> {
        if self.are_too_many() {
            return Vec::new();
        }
        let cross = |one: &Rule, other: &Rule| one.reaches(other.at) && other.reaches(one.at);
        let (mut level, mut upright) = (self.level.clone(), self.upright.clone());
        let mut groups = Vec::new();
        while let Some(first) = level.pop() {
            let (mut group, mut newest) = (Self::default(), vec![first]);
            while !newest.is_empty() {
                let crossing: Vec<_> =
                    upright.extract_if(.., |rule| newest.iter().any(|new| cross(rule, new))).collect();
                group.level.append(&mut newest);
                newest.extend(level.extract_if(.., |rule| crossing.iter().any(|new| cross(rule, new))));
                group.upright.extend(crossing);
            }
            group.level.sort_by(|one, other| one.at.total_cmp(&other.at));
            group.upright.sort_by(|one, other| one.at.total_cmp(&other.at));
            groups.push(group);
        }
        groups
    }

    /// Whether a line passes through the inside of `bounds`.
    pub fn run_through(&self, bounds: Rect) -> bool {
        let any = |rules: &[Rule], (low, high): (f64, f64), (start, end): (f64, f64)| {
            rules.iter().any(|rule| {
                (low + THICKNESS..high - THICKNESS).contains(&rule.at)
                    && rule.to.min(end) - rule.from.max(start) > THICKNESS * 2.0
            })
        };
        let (across, down) = ((bounds.x0, bounds.x1), (bounds.y0, bounds.y1));
        !self.are_too_many() && (any(&self.level, down, across) || any(&self.upright, across, down))
    }

    pub fn are_too_many(&self) -> bool {
        self.level.len() + self.upright.len() > MAX_COMPARED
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
