//! A table of a document or a slide as rows, with marks for the shading that says something.
//!
//! ```text
//! No | Item  | Type     shaded, and the first row: a header, which is not marked
//! 1  | Name  | text     `1` is shaded like all of its column: not marked
//! 2  | Fax   | digits   all grey, unlike the other rows: marked
//! ```

use crate::document::{self, Block, Colour, Content, Rgb, Text};

/// Word's own limit is 63.
const MAX_SPAN: usize = 64;
/// A smaller difference between two indents, in points, is an accident.
const INDENT_STEP: f64 = 4.0;

#[derive(Clone, Default)]
pub(super) struct Cell {
    pub text: Text,
    pub fill: Option<Rgb>,
    /// A diagonal line runs through it.
    pub is_crossed: bool,
    /// Of its first line, in points. `None` if that is centred or set to the right.
    pub indent: Option<f64>,
    pub continues_above: bool,
}

#[derive(Default)]
pub(super) struct Row {
    /// One for each column. It is `None` where the cell to the left reaches, and where the row starts late.
    pub cells: Vec<Option<Cell>>,
    /// It is repeated at the top of each page.
    pub is_repeated: bool,
}

impl Row {
    pub fn skip(&mut self, columns: usize) {
        self.cells.resize(self.cells.len() + columns.min(MAX_SPAN), None);
    }

    pub fn push(&mut self, cell: Cell, columns: usize) {
        let rest = cell.continues_above.then(|| Cell { continues_above: true, ..Cell::default() });
        self.cells.push(Some(cell));
        self.cells.resize(self.cells.len() + columns.clamp(1, MAX_SPAN) - 1, rest);
    }

    /// The cells that start in it, with their columns.
    fn own_cells(&self) -> impl Iterator<Item = (usize, &Cell)> {
        let cells = self.cells.iter().enumerate().filter_map(|(column, cell)| Some((column, cell.as_ref()?)));
        cells.filter(|(_, cell)| !cell.continues_above)
    }

    /// The shading that all its cells have.
    fn fill(&self) -> Option<Rgb> {
        let fill = self.own_cells().next()?.1.shading()?;
        self.own_cells().all(|(_, cell)| cell.shading() == Some(fill)).then_some(fill)
    }
}

impl Cell {
    fn shading(&self) -> Option<Rgb> {
        self.fill.filter(|fill| fill.as_fill().is_some())
    }

    /// People also indent with spaces.
    fn depth(&self) -> Option<f64> {
        let text = self.text.plain();
        let spaces = text.chars().take_while(|character| character.is_whitespace() && *character != '\n');
        let width: f64 = spaces.map(|space| if space == ' ' { 2.5 } else { 10.0 }).sum();
        self.indent.filter(|_| !self.text.is_blank()).map(|indent| indent + width)
    }
}

/// The blocks as one text, which keeps the spaces that indent it.
pub(super) fn cell_text(blocks: Vec<Block>) -> Text {
    let first = blocks.first().map(Block::plain).unwrap_or_default();
    let spaces = first
        .chars()
        .take_while(|character| matches!(character, ' ' | '\t' | '\u{3000}'))
        .collect::<String>();
    Text::joined([spaces.as_str().into(), Block::flattened(blocks)], "")
}

pub(super) fn blocks(rows: &[Row]) -> Vec<Block> {
    numbered_rows(rows).into_iter().map(|(_, row)| Block::Row(row)).collect()
}

/// The rows that show something, each with its index among all. A row lists a cell for each of its columns.
pub(super) fn numbered_rows(rows: &[Row]) -> Vec<(usize, document::Row)> {
    let headers = count_headers(rows);
    let looks = Looks::of(&rows[..headers], &rows[headers..]);
    let mut shown: Vec<(usize, document::Row)> = Vec::new();
    for (index, row) in rows.iter().enumerate() {
        let is_header = index < headers;
        let cell = |(column, cell): (usize, &Option<Cell>)| match cell {
            None => document::Cell::new(column, Text::default()),
            Some(cell) if cell.continues_above => document::Cell::continuing_above(column),
            Some(cell) if is_header => marked_header(row, column, cell),
            Some(cell) => looks.marked(row, column, cell),
        };
        let cells = Vec::from_iter(row.cells.iter().enumerate().map(cell));
        if cells.iter().any(|cell| !cell.text.is_blank()) {
            shown.push((
                index,
                document::Row { cells, starts_table: shown.is_empty(), is_header, is_hidden: false },
            ));
        }
    }
    shown
}

/// Only one name that is shaded unlike all the others says something.
fn marked_header(row: &Row, column: usize, cell: &Cell) -> document::Cell {
    let mut others = row.own_cells().filter(|(other, _)| *other != column).map(|(_, other)| other.shading());
    let (first, second) = (others.next(), others.next());
    let stands_out = column > 0
        && first != Some(cell.shading())
        && first == second
        && others.all(|other| Some(other) == first);
    let fill = cell.shading().filter(|_| stands_out && second.is_some()).and_then(Rgb::as_fill);
    let mut text = cell.text.clone();
    text.mark(|marks| marks.fill = marks.fill.or(fill));
    document::Cell::new(column, text)
}

fn count_headers(rows: &[Row]) -> usize {
    let [first, second, ..] = rows else { return 0 };
    // A form has shaded names to the left of their values, from its first row on.
    let is_form_row = |row: &Row| {
        let mut cells = row.own_cells().map(|(_, cell)| cell.shading().is_some());
        (cells.next(), cells.next()) == (Some(true), Some(false))
    };
    if is_form_row(first) && is_form_row(second) && !first.is_repeated {
        return 0;
    }
    let is_tier = |pair: &&[Row]| {
        let is_merged = pair[1].cells.iter().flatten().any(|cell| cell.continues_above);
        let divides = pair[1].own_cells().count() > 1 && pair[0].cells.iter().any(Option::is_none);
        pair[1].is_repeated
            || (divides && (is_merged || pair[1].fill().is_some()) && pair[1].fill() == first.fill())
    };
    // Some people tell every row to repeat.
    let tiers = rows.windows(2).take_while(is_tier).count();
    if tiers + 1 == rows.len() || tiers > 3 { 1 } else { tiers + 1 }
}

/// What is usual in a table's body.
struct Looks {
    header_fill: Option<Rgb>,
    /// Of every other row, which only guides the eye.
    stripe: Option<Rgb>,
    columns: Vec<Column>,
    has_headers: bool,
    row_count: usize,
}

#[derive(Clone, Default)]
struct Column {
    has_plain_cell: bool,
    fills: Vec<Rgb>,
    /// Those that occur, in rising order.
    indents: Vec<f64>,
}

impl Looks {
    fn of(headers: &[Row], body: &[Row]) -> Self {
        let mut columns = vec![Column::default(); body.iter().map(|row| row.cells.len()).max().unwrap_or(0)];
        for row in body {
            for (number, cell) in row.own_cells() {
                let column = &mut columns[number];
                column.has_plain_cell |= cell.shading().is_none();
                column.fills.extend(cell.shading().filter(|_| row.fill().is_none()));
                column.indents.extend(cell.depth());
            }
        }
        for column in &mut columns {
            column.fills.dedup();
            column.indents.sort_by(f64::total_cmp);
            column.indents.dedup_by(|next, kept| *next - *kept < INDENT_STEP);
        }
        let pair = [0, 1].map(|index| body.get(index).and_then(Row::fill));
        let alternates =
            body.len() >= 5 && body.iter().enumerate().all(|(index, row)| row.fill() == pair[index % 2]);
        Self {
            header_fill: headers.first().and_then(|row| row.own_cells().find_map(|(_, cell)| cell.shading())),
            stripe: pair[0].xor(pair[1]).filter(|fill| alternates && fill.is_pale()),
            columns,
            has_headers: !headers.is_empty(),
            row_count: body.len(),
        }
    }

    fn marked(&self, row: &Row, number: usize, cell: &Cell) -> document::Cell {
        let column = &self.columns[number];
        let fill = cell.shading().filter(|fill| {
            let is_like_header = Some(*fill) == self.header_fill;
            match row.fill() {
                _ if Some(*fill) == self.stripe || (self.row_count == 1 && !self.has_headers) => false,
                // A title across the table.
                Some(_) if row.own_cells().nth(1).is_none() && row.cells.len() > 1 => false,
                Some(_) if fill.as_fill() == Some(Colour::Grey) => column.has_plain_cell || !is_like_header,
                Some(_) => column.has_plain_cell && !is_like_header,
                None if number == 0 && is_like_header => false,
                None if self.row_count == 1 => number > 0,
                None => column.has_plain_cell || column.fills.len() > 1,
            }
        });
        let fill = fill.and_then(Rgb::as_fill);
        let mut text = cell.text.clone().trimmed();
        if text.is_blank() {
            let shade = fill.filter(|_| row.fill().is_none()).map(Content::Shade);
            let sign = cell.is_crossed.then_some(Content::Cross).or(shade);
            return document::Cell::new(number, sign.map(Text::from).unwrap_or_default());
        }
        text.mark(|marks| {
            marks.fill = marks.fill.or(fill);
            marks.is_struck |= cell.is_crossed;
        });
        let level = cell
            .depth()
            .map_or(0, |depth| column.indents.partition_point(|indent| *indent <= depth).saturating_sub(1));
        document::Cell { indent: level.min(8) as u8, ..document::Cell::new(number, text) }
    }
}
