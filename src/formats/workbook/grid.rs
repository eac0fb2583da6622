//! Where cells are: by row and column, and in points from the sheet's corner.

use std::fmt;

use kurbo::{Point, Rect};

const ROWS: u32 = 1 << 20;
const COLUMNS: u32 = 1 << 14;
pub(super) const POINTS_A_PIXEL: f64 = 0.75;
/// In a row or a column of so few points, nothing can be read.
const SLIVER: f64 = 2.5;

/// Counted from zero, and ordered as text is read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Address {
    pub row: u32,
    pub column: u32,
}

impl Address {
    pub fn new(row: impl Into<u32>, column: impl Into<u32>) -> Self {
        Self { row: row.into().min(ROWS - 1), column: column.into().min(COLUMNS - 1) }
    }

    /// From `B12`.
    pub fn parse(text: &str) -> Option<Self> {
        let (letters, digits) = text.split_at(text.find(|c: char| !c.is_ascii_alphabetic())?);
        if !(1..=3).contains(&letters.len()) {
            return None;
        }
        let number = |letter: u8| u32::from(letter.to_ascii_uppercase() - b'A') + 1;
        let column = letters.bytes().fold(0, |sum, letter| sum * 26 + number(letter));
        Some(Self::new(digits.parse::<u32>().ok()?.checked_sub(1)?, column - 1))
    }
}

impl fmt::Display for Address {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (mut letters, mut number) = (String::new(), self.column + 1);
        while number > 0 {
            letters.insert(0, char::from(b'A' + ((number - 1) % 26) as u8));
            number = (number - 1) / 26;
        }
        write!(out, "{letters}{}", self.row + 1)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Area {
    pub first: Address,
    pub last: Address,
}

impl Area {
    /// From two opposite corners.
    pub fn between(a: Address, b: Address) -> Self {
        Self {
            first: Address { row: a.row.min(b.row), column: a.column.min(b.column) },
            last: Address { row: a.row.max(b.row), column: a.column.max(b.column) },
        }
    }

    /// From `B12:D14`, `B12` or `B:D`.
    pub fn parse(text: &str) -> Option<Self> {
        let (first, last) = text.split_once(':').unwrap_or((text, text));
        let corner =
            |text: &str, row: u32| Address::parse(text).or_else(|| Address::parse(&format!("{text}{row}")));
        Some(Self::between(corner(first, 1)?, corner(last, ROWS)?))
            .filter(|_| text.contains(':') || Address::parse(text).is_some())
    }

    pub fn contains(&self, at: Address) -> bool {
        (self.first.row..=self.last.row).contains(&at.row)
            && (self.first.column..=self.last.column).contains(&at.column)
    }
}

/// The heights of rows or the widths of columns, in points. What is hidden has none.
pub(super) struct Axis {
    usual_size: f64,
    /// Up to this size, one counts as hidden.
    hidden_size: f64,
    spans: Vec<Span>,
}

/// Neighbours of one size.
struct Span {
    first: u32,
    last: u32,
    size: f64,
    /// Where the first of them starts.
    offset: f64,
}

impl Axis {
    /// Files give this before any other size.
    pub fn set_usual_size(&mut self, size: f64) {
        if self.spans.is_empty() && size > 0.0 && size.is_finite() {
            self.usual_size = size;
        }
    }

    /// Files give sizes in rising order. Nothing stands for the usual size.
    pub fn set(&mut self, first: u32, last: u32, size: Option<f64>) {
        let size = size.filter(|size| size.is_finite()).map_or(self.usual_size, |size| size.max(0.0));
        let last = last.min(ROWS - 1);
        match self.spans.last_mut() {
            _ if first > last || size == self.usual_size => {}
            Some(span) if first <= span.last => {}
            Some(span) if first == span.last + 1 && size == span.size => span.last = last,
            _ => self.spans.push(Span { first, last, size, offset: self.offset(first) }),
        }
    }

    pub fn is_hidden(&self, index: u32) -> bool {
        self.size(index) <= self.hidden_size
    }

    pub fn is_sliver(&self, index: u32) -> bool {
        self.size(index) <= SLIVER
    }

    fn size(&self, index: u32) -> f64 {
        self.span_from(index).filter(|span| index <= span.last).map_or(self.usual_size, |span| span.size)
    }

    /// The last span that starts at or before the index.
    fn span_from(&self, index: u32) -> Option<&Span> {
        self.spans[..self.spans.partition_point(|span| span.first <= index)].last()
    }

    fn offset(&self, index: u32) -> f64 {
        let Some(span) = self.span_from(index) else { return f64::from(index) * self.usual_size };
        let within = index.min(span.last + 1) - span.first;
        span.offset + f64::from(within) * span.size + f64::from(index - span.first - within) * self.usual_size
    }

    fn index_at(&self, position: f64) -> u32 {
        let Some(span) = self.spans[..self.spans.partition_point(|span| span.offset <= position)].last()
        else {
            return (position / self.usual_size) as u32;
        };
        let end = self.offset(span.last + 1);
        if position < end {
            span.first.saturating_add(((position - span.offset) / span.size) as u32)
        } else {
            (span.last + 1).saturating_add(((position - end) / self.usual_size) as u32)
        }
    }
}

pub(super) struct Grid {
    pub rows: Axis,
    pub columns: Axis,
}

impl Default for Grid {
    fn default() -> Self {
        let axis = |usual_size, hidden_size| Axis { usual_size, hidden_size, spans: Vec::new() };
        // A text may run on out of a narrow column, but not out of a low row.
        Self { rows: axis(15.0, SLIVER), columns: axis(48.0, 0.0) }
    }
}

impl Grid {
    pub fn cell_at(&self, point: Point) -> Address {
        Address::new(self.rows.index_at(point.y), self.columns.index_at(point.x))
    }

    pub fn bounds(&self, at: Address) -> Rect {
        let corner = Point { x: self.columns.offset(at.column), y: self.rows.offset(at.row) };
        Rect::from_origin_size(corner, (self.columns.size(at.column), self.rows.size(at.row)))
    }

    /// The point that is so far right and down in a cell. As in Excel, it stays within the cell.
    pub fn point_in(&self, at: Address, right: f64, down: f64) -> Point {
        let cell = self.bounds(at);
        Point { x: (cell.x0 + right).min(cell.x1), y: (cell.y0 + down).min(cell.y1) }
    }
}

/// Columns are measured in digits of the workbook's first font. A digit is about half as wide as the font is high.
pub(super) fn digit_width(font_points: Option<f64>) -> f64 {
    font_points.filter(|points| *points > 0.0).unwrap_or(11.0) * 0.5
}
