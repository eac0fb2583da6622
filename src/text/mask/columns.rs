//! Passwords that are known by the heading of their column.

use std::ops::Range;

use super::names::{Named, named_by, names_a_login};
use super::places::Place;

const SEPARATORS: [u8; 3] = *b"\t|,";
/// A quote that is not closed within this many bytes is an ordinary character.
const LONGEST_QUOTED_CELL: usize = 2000;

/// The columns of one table that hold passwords.
#[derive(Default)]
pub struct PasswordColumns(Vec<usize>);

impl PasswordColumns {
    /// Takes the table's rows in order, each cell with its column. Returns the columns that hold a password in this row.
    pub fn secrets_in(&mut self, cells: &[(usize, &str)], is_first_row: bool) -> Vec<usize> {
        let named = password_headings(cells, is_first_row);
        if !named.is_empty() {
            self.0 = named;
            return Vec::new();
        }
        let is_secret = |cell: &str| {
            cell.bytes().all(|byte| byte.is_ascii_graphic()) && Place::Alone.holds_a_secret(cell)
        };
        let secrets = cells.iter().filter(|(column, cell)| self.0.contains(column) && is_secret(cell));
        secrets.map(|(column, _)| *column).collect()
    }
}

/// A table's definition also has a row for its password, such as `3|パスワード|PASSWORD`, and other names below it.
/// So a row of headings has no number, starts with something else, and comes first or names the login too.
fn password_headings(cells: &[(usize, &str)], is_first_row: bool) -> Vec<usize> {
    let names_password = |cell: &str| named_by(cell).is_some_and(|named| named != Named::Token);
    let filled = || cells.iter().filter(|(_, cell)| !cell.is_empty());
    let headings = filled().filter(|(_, cell)| (is_first_row || !cell.is_ascii()) && names_password(cell));
    let headings = Vec::from_iter(headings.map(|(column, _)| *column));
    let is_header = !headings.is_empty()
        && filled().next().is_some_and(|(_, first)| !names_password(first))
        && !filled().any(|(_, cell)| cell.parse::<u32>().is_ok())
        && (is_first_row || filled().any(|(_, cell)| names_a_login(cell)));
    if is_header { headings } else { Vec::new() }
}

/// In CSV, tab-separated text, Markdown and Backlog's notation. A table is a run of rows with as many cells.
pub(super) fn find(text: &str) -> Vec<Range<usize>> {
    SEPARATORS.into_iter().flat_map(|separator| find_between(text, separator)).collect()
}

fn find_between(text: &str, separator: u8) -> Vec<Range<usize>> {
    let (mut found, mut columns, mut width) = (Vec::new(), PasswordColumns::default(), 0);
    let (mut places, mut start) = (Vec::new(), 0);
    if !text.as_bytes().contains(&separator) {
        return found;
    }
    while start < text.len() {
        start = read_row(text, start, separator, &mut places);
        let is_first_row = places.len() != width;
        if is_first_row {
            (columns, width) = (PasswordColumns::default(), places.len());
        }
        if width > 1 {
            let cells = Vec::from_iter(places.iter().map(|place| &text[place.clone()]).enumerate());
            found.extend(columns.secrets_in(&cells, is_first_row).into_iter().map(|at| places[at].clone()));
        }
    }
    found
}

/// Fills `cells` with the places of the texts of the row at `start`, and returns where the next row starts.
fn read_row(text: &str, mut start: usize, separator: u8, cells: &mut Vec<Range<usize>>) -> usize {
    const AROUND_A_CELL: [char; 5] = [' ', '"', '`', '\r', '\u{FEFF}'];
    let bytes = text.as_bytes();
    cells.clear();
    loop {
        let from = start + quoted_length(&bytes[start..], separator).unwrap_or(0);
        let end = memchr::memchr2(separator, b'\n', &bytes[from..]).map_or(bytes.len(), |at| from + at);
        let cell = text[start..end].trim_start_matches(AROUND_A_CELL);
        let first = end - cell.len();
        cells.push(first..first + cell.trim_end_matches(AROUND_A_CELL).len());
        if bytes.get(end) != Some(&separator) {
            return end + 1;
        }
        start = end + 1;
    }
}

/// A quoted cell may hold separators and line breaks.
fn quoted_length(cell: &[u8], separator: u8) -> Option<usize> {
    let inside = cell[..cell.len().min(LONGEST_QUOTED_CELL)].strip_prefix(b"\"")?;
    let mut quotes = memchr::memchr_iter(b'"', inside);
    loop {
        let at = quotes.next()?;
        match inside.get(at + 1) {
            Some(b'"') => drop(quotes.next()),
            next => {
                return next.is_none_or(|next| [separator, b'\r', b'\n'].contains(next)).then_some(at + 2);
            }
        }
    }
}
