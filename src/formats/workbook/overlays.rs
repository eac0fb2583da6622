//! What a shape does to the text under it: an opaque one hides it, a ring chooses it, and a line strikes it out.

use std::collections::BTreeSet;

use kurbo::{Point, Rect};

use super::cell::Cell;
use super::geometry::{Distances, SLACK};
use super::grid::Address;
use super::lettering::{self, Letter};
use super::shape::{Line, Shape};
use super::sheet::Sheet;
use crate::document::Omission;

/// What stands between the options in `要 ・ 不要` or `（男／女）`, besides white space.
const SEPARATORS: &str = "・･/／、,，|｜()（）[]［］「」:：";
/// A taller ring is a part of some drawing.
const MAX_RING_HEIGHT: f64 = 60.0;

enum Overlay {
    Cover(Rect),
    Ring(Rect),
    /// A level line.
    Strike(Rect),
    /// The area that a slanting line, or two, cross out.
    Cross(Rect),
}

impl Overlay {
    fn bounds(&self) -> Rect {
        let (Self::Cover(bounds) | Self::Ring(bounds) | Self::Strike(bounds) | Self::Cross(bounds)) = self;
        *bounds
    }
}

pub(super) fn apply(sheet: &mut Sheet) {
    hide_covered_shapes(&mut sheet.shapes);
    let overlays = Vec::from_iter(
        sheet.shapes.iter().enumerate().filter_map(|(index, shape)| Some((index, overlay(sheet, shape)?))),
    );
    let Some(all) = overlays.iter().map(|(_, overlay)| overlay.bounds()).reduce(|all, next| all.union(next))
    else {
        return;
    };
    let last_row = sheet.grid.cell_at(Point::new(all.x1, all.y1)).row;
    let cells =
        sheet.cells.iter().take_while(|(at, _)| at.row <= last_row).filter(|(_, cell)| cell.has_value());
    let frames = Vec::from_iter(cells.map(|(at, cell)| (*at, lettering::frame(sheet, *at, cell))));

    // The shapes that have found a text to act on.
    let mut used = BTreeSet::new();
    for (place, (at, frame)) in frames.iter().enumerate() {
        let is_level_with =
            |overlay: &Overlay| overlay.bounds().y0 <= frame.y1 && frame.y0 <= overlay.bounds().y1;
        let near = Vec::from_iter(overlays.iter().filter(|(_, overlay)| is_level_with(overlay)));
        let Some(cell) = sheet.cells.get_mut(at).filter(|_| !near.is_empty() && frame.area() > 0.0) else {
            continue;
        };
        let letters = lettering::letters(*frame, cell);
        let Some(mut text) = lettering::bounds(&letters) else { continue };
        // A long text runs on over empty neighbours, unless its cell is merged.
        let neighbour = frames.get(place + 1).filter(|(next, _)| next.row == at.row);
        let edge = if cell.merged_to.is_some() { Some(frame.x1) } else { neighbour.map(|(_, next)| next.x0) };
        text.x1 = text.x1.min(edge.unwrap_or(f64::MAX));
        for (index, overlay) in near.into_iter().filter(|(_, overlay)| overlay.bounds().overlaps(text)) {
            match act_on(cell, &letters, text, overlay) {
                Outcome::Marked => _ = used.insert(*index),
                Outcome::Unclear => {
                    used.insert(*index);
                    sheet.omissions.insert(Omission::LooseRings);
                }
                Outcome::Untouched => {}
            }
        }
    }
    for (index, overlay) in &overlays {
        let Overlay::Ring(ring) = overlay else { continue };
        if used.contains(index) {
            // If it is a typed ○, the mark now stands for it.
            sheet.shapes[*index].text = Default::default();
        } else if let Some(at) = ticked_cell(sheet, &sheet.shapes[*index], *ring) {
            sheet.cells.entry(at).or_default().value = "○".into();
        }
    }
}

fn hide_covered_shapes(shapes: &mut [Shape]) {
    for index in 0..shapes.len() {
        let (shape, later) = (&shapes[index], &shapes[index + 1..]);
        let mut covers = later.iter().filter_map(Shape::cover);
        let is_covered = covers.any(|cover| cover.inflate(1.0, 1.0).contains_rect(shape.bounds));
        if is_covered && shape.line().is_none() && !shape.is_picture() {
            shapes[index].hide();
        }
    }
}

fn overlay(sheet: &Sheet, shape: &Shape) -> Option<Overlay> {
    if shape.is_ring() {
        return (shape.bounds.height() <= MAX_RING_HEIGHT).then_some(Overlay::Ring(shape.bounds));
    }
    let Some(line) = shape.line() else { return shape.cover().map(Overlay::Cover) };
    if !line.is_plain() {
        None
    } else if line.bounds.height() <= SLACK {
        Some(Overlay::Strike(line.bounds))
    } else {
        (line.bounds.width() > SLACK && crosses_out(sheet, line)).then_some(Overlay::Cross(line.bounds))
    }
}

/// One of an X, or one from corner to corner of some of a table's cells. Any other points at something.
fn crosses_out(sheet: &Sheet, line: &Line) -> bool {
    let falls =
        |line: &Line| (line.start.point.x < line.end.point.x) == (line.start.point.y < line.end.point.y);
    let is_twin = |other: &Line| {
        let shared = other.bounds.intersect(line.bounds).area();
        other.is_plain()
            && falls(other) != falls(line)
            && shared > 0.7 * other.bounds.union(line.bounds).area()
    };
    let is_at_corner = |point: Point| {
        let cell = sheet.grid.bounds(sheet.grid.cell_at(point + (SLACK, SLACK)));
        cell.origin().distance(point) <= 1.5 * SLACK
    };
    let row_at = |y| sheet.grid.cell_at(Point::new(0.0, y)).row;
    let mut rows = row_at(line.bounds.y0 + SLACK)..=row_at(line.bounds.y1 - SLACK);
    sheet.shapes.iter().filter_map(Shape::line).any(is_twin)
        || (is_at_corner(line.start.point)
            && is_at_corner(line.end.point)
            && rows.all(|row| sheet.bordered_rows.contains(&row)))
}

enum Outcome {
    Marked,
    /// A ring lies on the text, but not clearly around any of its words.
    Unclear,
    Untouched,
}

/// `text` is where the cell's letters show.
fn act_on(cell: &mut Cell, letters: &[Letter], text: Rect, overlay: &Overlay) -> Outcome {
    match *overlay {
        Overlay::Cover(cover) if cover.inflate(SLACK, SLACK).contains_rect(text) => cell.hide(),
        Overlay::Cross(area) if area.contains(text.center()) => {
            cell.value.mark(|marks| marks.is_struck = true)
        }
        Overlay::Strike(line) => {
            // Along the top or the bottom of the letters, it is a rule or an underline.
            let runs_through = |word: Rect| {
                (line.center().y - word.center().y).abs() < 0.3 * word.height()
                    && share_across(word.intersect(text), line) > 0.6
            };
            lettering::mark(&mut cell.value, &words_where(letters, runs_through), |marks| {
                marks.is_struck = true
            });
        }
        Overlay::Ring(ring) => {
            let is_inside = |word: Rect| ring.contains(word.center()) && share_across(word, ring) > 0.45;
            let chosen = words_where(letters, is_inside);
            if !chosen.contains(&true) {
                return if text.contains(ring.center()) { Outcome::Unclear } else { Outcome::Untouched };
            }
            lettering::mark(&mut cell.value, &chosen, |marks| marks.is_circled = true);
        }
        _ => return Outcome::Untouched,
    }
    Outcome::Marked
}

/// How much of the word's width the shape spans.
fn share_across(word: Rect, shape: Rect) -> f64 {
    (word.x1.min(shape.x1) - word.x0.max(shape.x0)) / word.width()
}

/// For each letter, whether it belongs to a word whose bounds pass the test, or lies between two such.
fn words_where(letters: &[Letter], test: impl Fn(Rect) -> bool) -> Vec<bool> {
    let separates =
        |letter: &Letter| letter.character.is_whitespace() || SEPARATORS.contains(letter.character);
    let mut chosen = Vec::new();
    for word in letters.chunk_by(|one, next| separates(one) == separates(next)) {
        let passes = !separates(&word[0]) && lettering::bounds(word).is_some_and(&test);
        chosen.extend(std::iter::repeat_n(passes, word.len()));
    }
    if let (Some(first), Some(last)) = (chosen.iter().position(|is| *is), chosen.iter().rposition(|is| *is)) {
        chosen[first..last].fill(true);
    }
    chosen
}

/// The empty cell of a table in which a small ring is drawn in place of a typed ○.
fn ticked_cell(sheet: &Sheet, shape: &Shape, ring: Rect) -> Option<Address> {
    let at = sheet.grid.cell_at(ring.center());
    let is_in_flow =
        sheet.shapes.iter().filter_map(Shape::line).any(|line| line.bounds.gap_to(&ring) <= SLACK);
    let is_in_table = sheet.bordered_rows.contains(&at.row)
        && sheet.cells.range(Address { column: 0, ..at }..at).next().is_some()
        && !sheet.merges.iter().any(|merge| merge.contains(at));
    let is_empty = !sheet.cells.get(&at).is_some_and(Cell::has_value) && shape.text.is_blank();
    (shape.is_round() && is_in_table && is_empty && !is_in_flow && sheet.grid.bounds(at).holds(&ring))
        .then_some(at)
}
