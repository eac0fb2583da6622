//! Glyphs as lines of text. A line ends at a gap that is wider than a space, so each column has its own.

use std::cmp::Reverse;
use std::f64::consts::TAU;

use hayro_interpret::kurbo::{Affine, Rect};

use super::glyph::{COLUMN_GAP, Glyph, LINE_SHIFT};
use crate::document::{Content, Marks, Position, Text, Tick};

// Distances are in ems.
const WORD_GAP: f64 = 0.17;
/// Japanese has no spaces, and a justified line spreads its characters.
const JAPANESE_GAP: f64 = 0.9;
/// A wider gap is written as two spaces.
const WIDE_GAP: f64 = 2.0;
/// Glyphs that are nearer than this touch. Another can be drawn between those that do not.
const TOUCHING: f64 = 0.3;
/// Words that were not drawn one after the other join only across this, as columns of prose may stand close.
const LATE_GAP: f64 = 0.6;
/// The tab after a bullet or a section's number.
const LABEL_GAP: f64 = 4.0;
const BULLETS: &str = "•·・‣◦▪";
const MAX_RAISED_GLYPHS: usize = 12;
/// Text is sorted into this many directions.
const DIRECTIONS: usize = 24;

#[derive(Clone)]
pub(super) struct Line {
    pub glyphs: Vec<Glyph>,
    /// From the baseline to the height of capitals, so that lines do not overlap however tightly they are set.
    pub bounds: Rect,
}

/// The rotation that makes most of `glyphs` level.
pub(super) fn levelling(glyphs: &[Glyph]) -> Affine {
    let step = TAU / DIRECTIONS as f64;
    let mut counts = [0_usize; DIRECTIONS];
    for glyph in glyphs {
        counts[(glyph.direction.atan2().rem_euclid(TAU) / step).round() as usize % DIRECTIONS] += 1;
    }
    let commonest = (0..DIRECTIONS).min_by_key(|direction| Reverse(counts[*direction])).unwrap_or_default();
    Affine::rotate(-step * commonest as f64)
}

/// The lines of level glyphs, in the order in which they were begun. Words are joined by where they stand, since a
/// correction or a form's value is drawn long after the rest of its line.
pub(super) fn lines(glyphs: &[Glyph]) -> Vec<Line> {
    let words = glyphs.chunk_by(|last, next| last.gap_to(next).is_some_and(|gap| gap < TOUCHING));
    let drawn = Vec::from_iter(words);
    let starts_a_line =
        |number: usize| number == 0 || drawn[number - 1][0].gap_to(&drawn[number][0]).is_none();
    let mut words = Vec::from_iter(drawn.iter().enumerate());
    words.sort_by(|one, other| one.1[0].origin.x.total_cmp(&other.1[0].origin.x));
    // The lines that a later word may still reach, each with the number of its last word.
    let (mut open, mut lines): (Vec<(usize, Line)>, Vec<Line>) = (Vec::new(), Vec::new());
    for (number, word) in words {
        let start = &word[0];
        let is_passed = |line: &Line| line.bounds.x1 + LABEL_GAP * line.last().size < start.origin.x;
        lines.extend(open.extract_if(.., |(_, line)| is_passed(line)).map(|(_, line)| line));
        let shift = |line: &Line| (line.last().origin.y - start.origin.y).abs();
        let reached = open.iter_mut().filter(|(last, line)| {
            let widest = match last + 1 == number {
                true if is_label(&line.glyphs) && starts_a_line(number - 1) => LABEL_GAP,
                true => COLUMN_GAP,
                false => LATE_GAP,
            };
            line.last().gap_to(start).is_some_and(|gap| (-LATE_GAP..widest).contains(&gap))
        });
        match reached.min_by(|one, other| shift(&one.1).total_cmp(&shift(&other.1))) {
            Some((last, line)) => {
                *last = number;
                line.append(Line::new(word.to_vec()));
            }
            None => open.push((number, Line::new(word.to_vec()))),
        }
    }
    lines.extend(open.into_iter().map(|(_, line)| line));
    lines.iter_mut().for_each(Line::mark_raised_and_lowered);
    lines.iter_mut().for_each(Line::drop_colour_of_label);
    lines.sort_by_key(Line::order);
    lines
}

/// The lines of a cell, whichever way they run, from the first to the last.
pub(super) fn from_top(mut glyphs: Vec<Glyph>) -> Vec<Line> {
    let mut all = Vec::new();
    while !glyphs.is_empty() {
        let rotation = levelling(&glyphs);
        glyphs.iter_mut().for_each(|glyph| glyph.turn(rotation));
        let level = Vec::from_iter(glyphs.extract_if(.., |glyph| glyph.is_level()));
        all.extend(joined_across(lines(&level)));
    }
    all
}

/// From the top, with the lines that are level with each other made one.
pub(super) fn joined_across(mut lines: Vec<Line>) -> Vec<Line> {
    lines.sort_by(|one, other| one.bounds.y1.total_cmp(&other.bounds.y1));
    let join = |level: &mut [Line]| {
        level.sort_by(|one, other| one.bounds.x0.total_cmp(&other.bounds.x0));
        Line::new(level.iter_mut().flat_map(|line| std::mem::take(&mut line.glyphs)).collect())
    };
    lines.chunk_by_mut(Line::is_level_with).map(join).collect()
}

impl Line {
    /// There is at least one glyph.
    fn new(glyphs: Vec<Glyph>) -> Self {
        let bounds = glyphs.iter().map(|glyph| {
            let (x, y) = glyph.origin.into();
            Rect::new(x, y - glyph.size * 0.7, x + glyph.advance, y).abs()
        });
        Self { bounds: bounds.reduce(|one, other| one.union(other)).unwrap_or_default(), glyphs }
    }

    fn append(&mut self, other: Self) {
        self.bounds = self.bounds.union(other.bounds);
        self.glyphs.extend(other.glyphs);
    }

    fn last(&self) -> &Glyph {
        &self.glyphs[self.glyphs.len() - 1]
    }

    pub fn order(&self) -> usize {
        self.glyphs.iter().map(|glyph| glyph.order).min().unwrap_or_default()
    }

    /// Of its smallest glyph that is not raised or lowered, so that a large bullet makes no heading.
    pub fn size(&self) -> f64 {
        let plain = self.glyphs.iter().filter(|glyph| glyph.marks.position.is_none());
        plain.map(|glyph| glyph.size).reduce(f64::min).unwrap_or(self.last().size)
    }

    pub fn is_level_with(&self, other: &Self) -> bool {
        (self.bounds.y1 - other.bounds.y1).abs() <= LINE_SHIFT * self.last().size.min(other.last().size)
    }

    /// A list's bullets and numbers often have a colour of their own.
    fn drop_colour_of_label(&mut self) {
        let colour = self.glyphs[0].marks.colour;
        let length = self.glyphs.iter().take_while(|glyph| glyph.marks.colour == colour).count();
        if length < self.glyphs.len() && is_label(&self.glyphs[..length]) {
            self.glyphs[..length].iter_mut().for_each(|glyph| glyph.marks.colour = None);
        }
    }

    /// A short run that touches larger text, off that text's baseline, is an exponent, an index or a note's number.
    fn mark_raised_and_lowered(&mut self) {
        let is_same_run = |one: &Glyph, next: &Glyph| {
            (one.size / next.size - 1.0).abs() < 0.05
                && (one.origin.y - next.origin.y).abs() < one.size * 0.05
        };
        let mut runs = Vec::from_iter(self.glyphs.chunk_by_mut(is_same_run));
        // The last glyph that stood on the baseline.
        let mut base: Option<Glyph> = None;
        for at in 0..runs.len() {
            let (first, last) = (&runs[at][0], &runs[at][runs[at].len() - 1]);
            let touch = |one: &Glyph, next: &Glyph| one.gap_to(next).is_some_and(|gap| gap < TOUCHING);
            let before = base.as_ref().filter(|_| runs[at - 1].last().is_some_and(|end| touch(end, first)));
            let after =
                runs.get(at + 1).map(|run| &run[0]).filter(|next| touch(last, next) && next.size > last.size);
            let position = before.or(after).and_then(|base| position(first, base));
            match position.filter(|_| runs[at].len() <= MAX_RAISED_GLYPHS) {
                Some(position) => runs[at].iter_mut().for_each(|glyph| glyph.marks.position = Some(position)),
                None => base = Some(last.clone()),
            }
        }
    }

    pub fn text(&self) -> Text {
        let mut text = Text::default();
        for (at, glyph) in self.glyphs.iter().enumerate() {
            text.push_words(
                if at > 0 { separator(&self.glyphs[at - 1], glyph) } else { "" },
                Marks::default(),
            );
            match (glyph.is_tick_box, glyph.character) {
                (true, '☑') => text.append(Content::Tick(Tick::On).into()),
                (true, _) => text.append(Content::Tick(Tick::Off).into()),
                (false, character) => {
                    text.push_words(character.encode_utf8(&mut [0; 4]), glyph.marks.clone())
                }
            }
        }
        text
    }
}

/// Whether `glyphs` are only a bullet, or a number such as `3.2`, `(1)` or `a.`.
fn is_label(glyphs: &[Glyph]) -> bool {
    let text = String::from_iter(glyphs.iter().take(12).map(|glyph| glyph.character));
    let number = text.trim_start_matches(['(', '（']).strip_suffix(['.', '．', ')', '）']);
    match glyphs {
        // Office's own bullets have private codes.
        [only] => {
            BULLETS.contains(only.character) || matches!(only.character, '①'..='⑳' | '\u{F020}'..='\u{F0FF}')
        }
        _ if text.contains('.') && text.chars().all(|c| c.is_numeric() || c == '.') => true,
        _ => number.is_some_and(|number| {
            number.chars().count() == 1 || number.chars().all(|c| c.is_numeric() || "ivx".contains(c))
        }),
    }
}

/// How deep each of `lines` is in a tree, if their left ends make one: each is at most a step right of the last.
pub(super) fn depths(lines: &[&Line]) -> Option<Vec<u8>> {
    let em = lines.first()?.size();
    let are_aligned = |edge: fn(&Rect) -> f64| {
        lines.iter().all(|line| (edge(&line.bounds) - edge(&lines[0].bounds)).abs() < TOUCHING * em)
    };
    let are_words = lines.iter().all(|line| line.glyphs.iter().any(|glyph| glyph.character.is_alphabetic()));
    if lines.len() < 3
        || !are_words
        || are_aligned(|bounds| bounds.center().x)
        || are_aligned(|bounds| bounds.x1)
    {
        return None;
    }
    // The left ends of the line before and of its parents.
    let mut lefts = vec![lines[0].bounds.x0];
    let depth = |line: &&Line| {
        while lefts.pop_if(|left| *left > line.bounds.x0 + TOUCHING * em).is_some() {}
        match (line.bounds.x0 - lefts.last()?) / em {
            ..TOUCHING => {}
            ..LABEL_GAP => lefts.push(line.bounds.x0),
            _ => return None,
        }
        u8::try_from(lefts.len() - 1).ok()
    };
    lines.iter().map(depth).collect()
}

fn position(glyph: &Glyph, base: &Glyph) -> Option<Position> {
    let rise = (glyph.origin - base.origin).dot(base.up()) / base.size;
    // A Japanese word in smaller type is only centred on its line, and a bullet is no base.
    if (glyph.is_japanese() && glyph.character.is_alphabetic() && rise < 0.25)
        || BULLETS.contains(base.character)
    {
        return None;
    }
    let (least_rise, least_drop) = match glyph.size / base.size {
        ..0.87 => (0.2, 0.07),
        ..1.05 if glyph.character.is_ascii_alphanumeric() => (0.25, 0.25),
        _ => return None,
    };
    (rise >= least_rise).then_some(Position::Raised).or((-rise >= least_drop).then_some(Position::Lowered))
}

fn separator(last: &Glyph, next: &Glyph) -> &'static str {
    let are_digits = last.character.is_numeric() && next.character.is_numeric();
    let word_gap =
        if (last.is_japanese() || next.is_japanese()) && !are_digits { JAPANESE_GAP } else { WORD_GAP };
    // The space that was drawn before a glyph is on this line only if the glyph before it is.
    let is_spaced = next.follows_space && (next.order == last.order + 1 || next.marks.is_hidden);
    match last.gap_to(next) {
        Some(WIDE_GAP..) => "  ",
        Some(gap) if gap < word_gap && !is_spaced => "",
        _ => " ",
    }
}
