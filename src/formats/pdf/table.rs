//! A table's cells as rows, with only the colours that say something about a row or a cell.

use super::lines::Line;
use crate::document::{Block, Cell, Colour, Row, Text};

/// What a row has in one column.
pub(super) enum Slot {
    Lines(Vec<Line>),
    /// The merged cell above reaches down to here.
    Covered,
}

impl Slot {
    fn lines(&self) -> &[Line] {
        if let Self::Lines(lines) = self { lines } else { &[] }
    }

    /// The colour behind all of its text.
    fn shade(&self) -> Option<Colour> {
        let mut shades = self.lines().iter().flat_map(|line| &line.glyphs).map(|glyph| glyph.shade);
        let first = shades.next()?;
        first.filter(|_| shades.all(|shade| shade == first))
    }
}

/// Every row of `slots` has one for each column.
pub(super) fn rows(slots: Vec<Vec<Slot>>) -> Vec<Block> {
    let shades = Shades::of(&slots);
    let row = |(index, slots): (usize, Vec<Slot>)| {
        let cell = |(column, slot): (usize, Slot)| {
            let shade = slot.shade();
            let Slot::Lines(lines) = slot else { return Cell::continuing_above(column) };
            let mut text = Text::joined(lines.iter().map(Line::text), "\n");
            if let Some(shade) = shade {
                let fill = (!shades.is_decoration(shade, index, column)).then_some(shade);
                text.mark(|marks| marks.fill = fill);
            }
            if index == 0 {
                text.mark(|marks| marks.colour = marks.colour.filter(|colour| *colour == Colour::Red));
            }
            Cell::new(column, Text::joined([text], ""))
        };
        let mut cells: Vec<_> = slots.into_iter().enumerate().map(cell).collect();
        while cells.len() > 2 && cells.pop_if(|cell| cell.text.is_blank() && !cell.continues_above).is_some()
        {
        }
        Block::Row(Row::in_table(index, cells))
    };
    slots.into_iter().enumerate().map(row).collect()
}

/// For each row, the column and the shade of each cell that holds text.
struct Shades(Vec<Vec<(usize, Option<Colour>)>>);

impl Shades {
    fn of(slots: &[Vec<Slot>]) -> Self {
        let row = |slots: &Vec<Slot>| {
            let filled = slots.iter().enumerate().filter(|(_, slot)| !slot.lines().is_empty());
            filled.map(|(column, slot)| (column, slot.shade())).collect()
        };
        Self(slots.iter().map(row).collect())
    }

    /// Headings, a form's labels, stripes and a colour that the whole table has mean nothing.
    fn is_decoration(&self, shade: Colour, row: usize, column: usize) -> bool {
        let has = |cell: &(usize, Option<Colour>)| cell.1 == Some(shade);
        let is_shaded = |cells: &Vec<_>| cells.iter().all(has);
        let Some((header, body)) = self.0.split_first().filter(|_| row > 0) else { return true };
        if self.0[row].len() > 1 && is_shaded(&self.0[row]) {
            // A header of two rows has merged cells, so one of the two has fewer than the body.
            let widest = self.0.iter().map(Vec::len).max().unwrap_or_default();
            let is_header = is_shaded(header) && header.len() < widest && body[..row].iter().all(is_shaded);
            let is_striped =
                body.len() >= 4 && body.windows(2).all(|pair| is_shaded(&pair[0]) != is_shaded(&pair[1]));
            let is_pale_stripe = shade != Colour::Grey && is_shaded(header);
            return is_header
                || is_striped
                || is_pale_stripe
                || (body.len() > 1 && body.iter().all(is_shaded));
        }
        let in_column = Vec::from_iter(body.iter().flatten().filter(|cell| cell.0 == column));
        let is_label = header.iter().any(has) && (shade != Colour::Grey || column == 0);
        is_label || (in_column.len() > 1 && in_column.into_iter().all(has))
    }
}
