//! Passwords and tokens that are known by the heading of their column.

use std::ops::Range;

use super::names::{
    Named, is_ambiguous, named_by, names_a_login, names_a_pair, names_fields, without_remark,
};
use super::places::Place;

const SEPARATORS: [u8; 3] = *b"\t|,";
/// A quote that is not closed within this many bytes is an ordinary character.
const LONGEST_QUOTED_CELL: usize = 2000;

/// The columns of one table that hold passwords.
#[derive(Default)]
pub struct PasswordColumns {
    passwords: Vec<usize>,
    /// These hold a login and then its password: `taro/…`.
    pairs: Vec<usize>,
    tokens: Vec<usize>,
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
        let holds = |place: Place, cell: &str| {
            let word = without_remark(cell.split('※').next().unwrap_or_default().trim_end()).trim_start();
            word.bytes().all(|byte| byte.is_ascii_graphic()) && place.holds_a_secret(word)
        };
        let secrets = cells.iter().filter(|(column, cell)| {
            let after_login = cell.split_once(['/', '／']).filter(|_| self.pairs.contains(column));
            match after_login.or_else(|| cell.split_once(" / ").filter(|_| self.passwords.contains(column))) {
                Some((_, password)) => holds(place, password),
                None if self.passwords.contains(column) => holds(place, cell),
                None => self.tokens.contains(column) && holds(Place::AfterTokenName, cell),
            }
        });
        secrets.map(|(column, _)| *column).collect()
    }

    pub fn are_named_in(cells: &[(usize, &str)], is_first_row: bool) -> bool {
        Self::headed_by(cells, is_first_row).is_some()
    }

    /// Spaces also part a key from its value. So in lined-up columns, a plain word is a password only beside a login.
    pub(super) fn lined_up_below(headings: &[(usize, &str)]) -> Option<Self> {
        let mut columns = Self::headed_by(headings, true)?;
        columns.login = headings.iter().rfind(|(_, cell)| names_a_login(cell)).map(|(column, _)| *column);
        let names_password = headings.iter().any(|(_, cell)| named_by(cell) == Some(Named::Password));
        columns.may_hold_other_things |=
            !names_password || (columns.login.is_none() && columns.pairs.is_empty());
        Some(columns)
    }

    /// Whether the headings show that the rows are accounts.
    pub(super) fn are_of_accounts(&self) -> bool {
        !self.may_hold_other_things
    }

    pub(super) fn login(&self) -> Option<usize> {
        self.login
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
        let columns = |is_meant: &dyn Fn(&str) -> bool| {
            Vec::from_iter(filled().filter(|(_, cell)| is_meant(cell)).map(|(column, _)| column))
        };
        let pairs = columns(&|cell| {
            named_by(cell).is_some() && names_a_pair(cell) && (is_first_row || names_password(cell))
        });
        let tokens = columns(&|cell| is_first_row && named_by(cell) == Some(Named::Token));
        let first = headings.iter().map(|(column, _)| column).chain(&pairs).chain(&tokens).copied().next()?;
        let login =
            filled().find(|(_, cell)| names_a_login(cell) && !cell.contains('_')).map(|(column, _)| column);
        let (start, title) = filled().next()?;
        let is_header =
            if login.is_some() { is_first_row || first != start } else { is_first_row && first != start };
        let is_vague = headings.iter().all(|(_, cell)| is_ambiguous(cell))
            && !filled().any(|(_, cell)| cell.is_ascii() && names_a_login(cell));
        (is_header && !filled().any(|(_, cell)| cell.parse::<u32>().is_ok())).then(|| Self {
            passwords: headings.iter().map(|(column, _)| *column).collect(),
            pairs,
            tokens,
            login: login.filter(|_| !is_first_row),
            may_hold_other_things: is_vague || names_fields(title),
        })
    }
}

/// In CSV, tab-separated text, Markdown and Backlog's notation.
pub(super) fn find(text: &str) -> Vec<Range<usize>> {
    // Most texts are one short line, and a heading with a row below it takes two.
    if !text.contains('\n') {
        return Vec::new();
    }
    SEPARATORS.into_iter().flat_map(|separator| find_between(text, separator)).collect()
}

fn find_between(text: &str, separator: u8) -> Vec<Range<usize>> {
    let (mut found, mut columns, mut width) = (Vec::new(), PasswordColumns::default(), 0);
    let (mut places, mut start, mut is_below_title) = (Vec::new(), 0, false);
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
        let is_first_row = places.len() != width || is_below_title;
        // Between bars, a row may leave out its last cells.
        let is_same_table = separator == b'|' && places.len().min(width) > 2;
        if places.len() != width && !is_same_table {
            columns = PasswordColumns::default();
        }
        // A spreadsheet writes a title above its table as a row of the same width.
        is_below_title = is_first_row && places.iter().filter(|place| !place.is_empty()).count() <= 1;
        width = places.len();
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
