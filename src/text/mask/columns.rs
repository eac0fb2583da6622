//! Passwords that are known by the heading of their column.

use std::ops::Range;

use super::names::{Named, is_ambiguous, named_by, names_a_login, names_a_pair, without_remark};
use super::places::Place;

const SEPARATORS: [u8; 3] = *b"\t|,";
/// A quote that is not closed within this many bytes is an ordinary character.
const LONGEST_QUOTED_CELL: usize = 2000;

/// A table that starts with one of these lists the properties of fields, and no accounts.
const OF_FIELDS: [&str; 6] = ["項目", "項目名", "属性", "field", "item", "property"];

/// The columns of one table that hold passwords.
#[derive(Default)]
pub struct PasswordColumns {
    passwords: Vec<usize>,
    /// Where headings stood in the middle of a table, they may have been data. Then an account's row has a login here.
    login: Option<usize>,
    /// Then a cell must look like a password.
    may_hold_other_things: bool,
}

impl PasswordColumns {
    /// Takes the table's rows in order, each cell with its column. Returns the columns that hold a password in this row.
    pub fn secrets_in(&mut self, cells: &[(usize, &str)], is_first_row: bool) -> Vec<usize> {
        if let Some(columns) = Self::headed_by(cells, is_first_row) {
            *self = columns;
            return Vec::new();
        }
        let has_login = |login| cells.iter().any(|(column, cell)| *column == login && cell.is_ascii());
        let is_of_an_account = !self.may_hold_other_things && self.login.is_none_or(has_login);
        let place = if is_of_an_account { Place::Alone } else { Place::AmongNames };
        let is_secret = |cell: &str| {
            let word = without_remark(cell).rsplit(" / ").next().unwrap_or_default();
            word.bytes().all(|byte| byte.is_ascii_graphic()) && place.holds_a_secret(word)
        };
        let secrets =
            cells.iter().filter(|(column, cell)| self.passwords.contains(column) && is_secret(cell));
        secrets.map(|(column, _)| *column).collect()
    }

    /// A table's definition also has a row for its password, such as `3|パスワード|PASSWORD`, and other names below it.
    /// So a row of headings has no number, and names the login too, or comes first and starts with something else.
    fn headed_by(cells: &[(usize, &str)], is_first_row: bool) -> Option<Self> {
        let filled = || {
            let bare = cells.iter().map(|(column, cell)| (*column, cell.trim_matches(['*', '\'', '~'])));
            bare.filter(|(_, cell)| !cell.is_empty())
        };
        let names_password = |cell: &str| match named_by(cell) {
            Some(Named::Password) => is_first_row || !cell.is_ascii() || cell.contains("PW"),
            Some(Named::PerhapsPassword) => is_first_row && !names_a_pair(cell),
            _ => false,
        };
        let headings = Vec::from_iter(filled().filter(|(_, cell)| names_password(cell)));
        let (first, _) = *headings.first()?;
        let login =
            filled().find(|(_, cell)| names_a_login(cell) && !cell.contains('_')).map(|(column, _)| column);
        let (start, title) = filled().next()?;
        let is_header =
            if login.is_some() { is_first_row || first != start } else { is_first_row && first != start };
        let is_vague = headings.iter().all(|(_, cell)| is_ambiguous(cell))
            && !filled().any(|(_, cell)| cell.is_ascii() && names_a_login(cell));
        (is_header && !filled().any(|(_, cell)| cell.parse::<u32>().is_ok())).then(|| Self {
            passwords: headings.iter().map(|(column, _)| *column).collect(),
            login: login.filter(|_| !is_first_row),
            may_hold_other_things: is_vague || OF_FIELDS.iter().any(|name| title.eq_ignore_ascii_case(name)),
        })
    }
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
        let row = start;
        start = read_row(text, start, separator, &mut places);
        // Code and prose put a space after a comma, and CSV does not.
        if separator == b',' && places.get(1).is_some_and(|second| text[row..second.start].ends_with(", ")) {
            places.clear();
        }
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
