//! A table's cells as rows, with only the colours that say something about a row or a cell.

use super::content::Ground;
use super::lines::{self, Line};
use crate::document::{Block, Cell, Colour, Content, Row, Text};

/// What a row has in one column.
pub(super) enum Slot {
    Lines(Vec<Line>),
    Empty(Ground),
    /// The merged cell above reaches down to here.
    Covered,
}

impl Slot {
    fn lines(&self) -> &[Line] {
        if let Self::Lines(lines) = self { lines } else { &[] }
    }

    /// The colour behind all of it.
    fn shade(&self) -> Option<Colour> {
        if let Self::Empty(Ground::Shade(colour)) = self {
            return Some(*colour);
        }
        let mut shades = self.lines().iter().flat_map(|line| &line.glyphs).map(|glyph| glyph.shade);
        let first = shades.next()?;
        first.filter(|_| shades.all(|shade| shade == first))
    }

    fn text(&self) -> Text {
        // A narrow cell holds a word with one letter on each line.
        let is_letter = |line: &Line| matches!(&line.glyphs[..], [only] if only.is_japanese() && only.character.is_alphabetic());
        let is_one_word = self.lines().len() > 2 && self.lines().iter().all(is_letter);
        Text::joined(self.lines().iter().map(Line::text), if is_one_word { "" } else { "\n" })
    }
}

/// Every row of `slots` has one for each column.
pub(super) fn rows(slots: Vec<Vec<Slot>>) -> Vec<Block> {
    let table = Table(slots);
    let mut rows = Vec::from_iter(
        (0..table.0.len())
            .map(|row| Vec::from_iter((0..table.0[row].len()).map(|column| table.cell(row, column)))),
    );
    for column in 0..rows.first().map_or(0, Vec::len) {
        let body = table.0.iter().enumerate().skip(1);
        let (filled, lines): (Vec<_>, Vec<_>) = body
            .filter_map(|(row, slots)| {
                Some((row, slots[column].lines().first().filter(|line| line.glyphs.len() > 1)?))
            })
            .unzip();
        for (row, depth) in filled.into_iter().zip(lines::depths(&lines).unwrap_or_default()) {
            rows[row][column].indent = depth;
        }
    }
    let row = |(index, mut cells): (usize, Vec<Cell>)| {
        let length = cells.iter().rposition(|cell| !cell.text.is_blank() || cell.continues_above);
        cells.truncate(length.map_or(0, |last| last + 1).max(2));
        Block::Row(Row::in_table(index, cells))
    };
    rows.into_iter().enumerate().map(row).collect()
}

/// Makes the table at the top of a page part of the one that ends the page `before`, if it has as many columns and
/// does not repeat the header. A page number or a running title may stand between them.
pub(super) fn continue_from(before: &[Block], page: &mut [Block]) {
    fn row(block: &Block) -> Option<&Row> {
        if let Block::Row(row) = block { Some(row) } else { None }
    }
    let is_paragraph = |block: Option<&Block>| usize::from(matches!(block, Some(Block::Paragraph { .. })));
    let before = &before[..before.len() - is_paragraph(before.last())];
    let start =
        before.iter().rposition(|block| row(block).is_none_or(|row| row.starts_table)).unwrap_or_default();
    let earlier = Vec::from_iter(before[start..].iter().filter_map(row));
    let top = is_paragraph(page.first());
    let own =
        page[top..].iter().map_while(row).enumerate().take_while(|(at, row)| *at == 0 || !row.starts_table);
    let width = own.map(|(_, row)| row.cells.len()).max();
    if let Some(Block::Row(first)) = page.get_mut(top)
        && width == earlier.iter().map(|row| row.cells.len()).max()
        && earlier.first().is_some_and(|header| header.cells != first.cells)
    {
        (first.starts_table, first.is_header) = (false, false);
    }
}

struct Table(Vec<Vec<Slot>>);

fn with_text(row: &[Slot]) -> impl Iterator<Item = &Slot> {
    row.iter().filter(|slot| !slot.lines().is_empty())
}

fn is_shaded(row: &[Slot], shade: Colour) -> bool {
    with_text(row).all(|slot| slot.shade() == Some(shade))
}

impl Table {
    fn cell(&self, row: usize, column: usize) -> Cell {
        let slot = &self.0[row][column];
        let fill = slot.shade().filter(|shade| !self.is_decoration(*shade, row, column));
        let mut text = match (slot, fill) {
            (Slot::Covered, _) => return Cell::continuing_above(column),
            (Slot::Empty(Ground::Cross), _) => Content::Cross.into(),
            (Slot::Empty(_), Some(fill)) if !is_shaded(&self.0[row], fill) => Content::Shade(fill).into(),
            _ => slot.text(),
        };
        if slot.shade().is_some() && !slot.lines().is_empty() {
            text.mark(|marks| marks.fill = fill);
        }
        if row == 0 {
            text.mark(|marks| marks.colour = marks.colour.filter(|colour| *colour == Colour::Red));
        }
        // Spans that now have the same marks become one.
        Cell::new(column, Text::joined([text], ""))
    }

    /// Headings, a form's labels, stripes and a colour that a whole column has mean nothing.
    fn is_decoration(&self, shade: Colour, row: usize, column: usize) -> bool {
        let (has, is_shaded) =
            (|slot: &Slot| slot.shade() == Some(shade), |row: &Vec<Slot>| is_shaded(row, shade));
        let Some((header, body)) = self.0.split_first().filter(|_| row > 0) else { return true };
        let (own, texts) = (&self.0[row], |row: &[Slot]| with_text(row).count());
        // A header of several rows has merged cells, or a title over it.
        let is_merged =
            own.iter().any(|slot| matches!(slot, Slot::Covered)) || texts(&self.0[row - 1]) * 2 <= texts(own);
        if is_merged && self.0[..=row].iter().all(is_shaded) {
            return true;
        }
        if texts(own) > 1 && is_shaded(own) {
            let is_striped =
                body.len() >= 4 && body.windows(2).all(|pair| is_shaded(&pair[0]) != is_shaded(&pair[1]));
            let echoes_header = shade != Colour::Grey && is_shaded(header);
            return is_striped || echoes_header || (body.len() > 1 && body.iter().all(is_shaded));
        }
        let is_label =
            with_text(header).any(has) && (shade != Colour::Grey || column == 0 || !is_shaded(header));
        let is_whole =
            |slot: &Slot| has(slot) || (slot.lines().is_empty() && !own[column].lines().is_empty());
        let is_column_shaded = body.iter().filter(|row| has(&row[column])).count() > 1
            && body.iter().all(|row| is_whole(&row[column]));
        is_label || is_column_shaded
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_runs_on_over_a_page_number_unless_its_columns_differ_or_its_header_returns() {
        let row = |index, cells: &str| {
            let cells = cells.split('|').enumerate().map(|(column, words)| Cell::new(column, words.into()));
            Block::Row(Row::in_table(index, cells.collect()))
        };
        let before = [row(0, "項目|桁"), row(1, "氏名|40"), Block::paragraph("1".into())];
        for (first, index) in [("住所|80", 1), ("項目|桁", 0), ("a|b|c", 0)] {
            let mut page = [row(0, first)];
            continue_from(&before, &mut page);
            assert_eq!(page, [row(index, first)]);
        }
    }
}
