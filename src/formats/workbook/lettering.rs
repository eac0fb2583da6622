//! About where a cell's letters are drawn. The file has no fonts, so a letter is taken to be half or fully square.

use kurbo::Rect;

use super::cell::Cell;
use super::grid::Address;
use super::sheet::Sheet;
use super::style::Side;
use crate::document::{Content, Marks, Text};

/// Between a cell's edge and its text, in points.
const MARGIN: f64 = 1.5;
const LINE_SPACING: f64 = 1.25;

pub(super) struct Letter {
    pub character: char,
    pub bounds: Rect,
}

/// The cell, or the merged area that starts at it.
pub(super) fn frame(sheet: &Sheet, at: Address, cell: &Cell) -> Rect {
    sheet.grid.bounds(at).union(sheet.grid.bounds(cell.merged_to.unwrap_or(at)))
}

/// One for each character of the cell's words, in their order.
pub(super) fn letters(frame: Rect, cell: &Cell) -> Vec<Letter> {
    let (alignment, points) = (cell.style.alignment, cell.style.font.points.unwrap_or(11.0));
    let room = frame.inflate(-MARGIN, 0.0);
    let mut lines: Vec<Vec<(char, f64)>> = Vec::new();
    let (mut line, mut used) = (Vec::new(), 0.0);
    for character in characters(&cell.value) {
        let width = match character {
            '\r' | '\n' => 0.0,
            '\0'..='\u{24F}' | '\u{FF61}'..='\u{FF9F}' => points / 2.0,
            _ => points,
        };
        let follows_break = line.last().is_some_and(|(last, _)| *last == '\n');
        if alignment.wraps
            && !line.is_empty()
            && (follows_break || used + width > room.width() + points / 2.0)
        {
            lines.push(std::mem::take(&mut line));
            used = 0.0;
        }
        line.push((character, width));
        used += width;
    }
    lines.push(line);

    let start = |side, from: f64, spare: f64| match side {
        Side::Start => from,
        Side::Middle => from + spare / 2.0,
        Side::End => from + spare,
    };
    let line_height = (points * LINE_SPACING).min(frame.height() / lines.len() as f64);
    let spare_height = frame.height() - line_height * lines.len() as f64;
    let mut y = start(alignment.down.unwrap_or(Side::End), frame.y0, spare_height);
    let across = alignment.across.unwrap_or(if cell.number.is_some() { Side::End } else { Side::Start });
    let mut letters = Vec::new();
    for line in lines {
        let mut x = start(across, room.x0, room.width() - line.iter().map(|(_, width)| width).sum::<f64>());
        if across == Side::Start {
            x += f64::from(cell.indent) * points / 2.0;
        }
        for (character, width) in line {
            letters.push(Letter { character, bounds: Rect::new(x, y, x + width, y + line_height) });
            x += width;
        }
        y += line_height;
    }
    letters
}

pub(super) fn bounds(letters: &[Letter]) -> Option<Rect> {
    letters.iter().map(|letter| letter.bounds).reduce(|all, next| all.union(next))
}

fn characters(text: &Text) -> impl Iterator<Item = char> {
    text.spans().iter().flat_map(|span| match &span.content {
        Content::Words(words) => words.chars(),
        _ => "".chars(),
    })
}

/// Changes the marks of those [`letters`] that are true in `chosen`.
pub(super) fn mark(text: &mut Text, chosen: &[bool], change: impl Fn(&mut Marks)) {
    if !chosen.contains(&true) {
        return;
    }
    let (mut marked, mut chosen) = (Text::default(), chosen.iter());
    for span in text.spans() {
        let Content::Words(words) = &span.content else { return };
        for character in words.chars() {
            let mut marks = span.marks.clone();
            if chosen.next() == Some(&true) {
                change(&mut marks);
            }
            marked.push_words(character.encode_utf8(&mut [0; 4]), marks);
        }
    }
    *text = marked;
}
