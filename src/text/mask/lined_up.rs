//! Passwords in a table whose columns are lined up with spaces. An empty cell leaves no trace in such a table, and a
//! name may have a space in it, so the count of a row's cells cannot be relied on.

use std::ops::Range;

use super::columns::PasswordColumns;
use super::places::{Place, may_be_a_product};
use super::values::place_in;

/// What parts two columns. One space may stand within a cell.
const GAPS: [&str; 2] = ["  ", "　"];

struct Table {
    columns: PasswordColumns,
    width: usize,
    has_rows: bool,
}

pub(super) fn find(text: &str) -> Vec<Range<usize>> {
    if !text.contains('\n') || !GAPS.iter().any(|gap| text.contains(gap)) {
        return Vec::new();
    }
    let (mut found, mut table, mut width_above) = (Vec::new(), None::<Table>, 0);
    for line in text.lines() {
        let cells = cells_of(line);
        let is_first_row = table.is_none() && cells.len() != width_above;
        if cells.is_empty() {
            // A rule or a blank line may stand below the headings. Below a row, it ends the table.
            table = table.filter(|table| !table.has_rows);
        } else if let Some(new) = Table::headed_by(&cells, is_first_row) {
            table = Some(new);
        } else if let Some(secrets) = table.as_mut().and_then(|table| table.secrets_in(line, &cells)) {
            found.extend(secrets.into_iter().map(|secret| place_in(text, secret)));
        } else {
            table = None;
        }
        width_above = cells.len();
    }
    found
}

impl Table {
    /// Below a line like it, such as a title in two words, only headings that name the login too start a table.
    /// `user  password  varchar` is a row of a definition.
    fn headed_by(cells: &[(usize, &str)], is_first_row: bool) -> Option<Self> {
        let is_worded = |cell: &str| cell.contains("パスワード") || cell.contains("PW") || cell == "Password";
        if cells.len() < 2 || !(is_first_row || cells.iter().any(|(_, cell)| is_worded(cell))) {
            return None;
        }
        let columns = PasswordColumns::lined_up_below(cells)?;
        (is_first_row || columns.login().is_some()).then_some(Self {
            columns,
            width: cells.len(),
            has_rows: false,
        })
    }

    /// `None` if the line is no row of this table.
    fn secrets_in<'a>(&mut self, line: &'a str, cells: &[(usize, &'a str)]) -> Option<Vec<&'a str>> {
        let is_row = cells.len() > 1 || line.split_whitespace().count() == self.width;
        if !is_row {
            return None;
        }
        self.has_rows = true;
        let fits = cells.len() == self.width;
        let in_columns = if fits { self.columns.secrets_in(cells, false) } else { Vec::new() };
        let mut secrets = Vec::from_iter(in_columns.into_iter().map(|column| cells[column].1));
        let looks_like_one = |word: &&str| word.is_ascii() && Place::AmongNames.holds_a_secret(word);
        match self.columns.login() {
            // Without logins, this may be a list of other things that starts with パスワード.
            None => secrets.retain(|secret| !(looks_like_one(secret) && may_be_a_product(secret))),
            // The cells may have slipped, so the password is known by its looks.
            Some(login) if !secrets.iter().any(looks_like_one) => {
                let others = cells.iter().filter(|(column, _)| !(fits && *column == login));
                secrets.extend(others.flat_map(|(_, cell)| cell.split(' ')).filter(looks_like_one));
            }
            Some(_) => {}
        }
        if !fits && secrets.is_empty() && self.columns.are_of_accounts() {
            // Any plain word after the login may be it.
            let words = match cells {
                [(_, only)] => Vec::from_iter(only.split(' ')),
                _ => Vec::from_iter(cells.iter().map(|(_, cell)| *cell)),
            };
            let words = words.into_iter().filter(|word| word.bytes().all(|byte| byte.is_ascii_graphic()));
            secrets.extend(words.skip(1).filter(|word| Place::Alone.holds_a_secret(word)));
        }
        Some(secrets)
    }
}

/// Without a list's mark before them or a remark after them. A row between bars or tabs is left to `columns`.
fn cells_of(line: &str) -> Vec<(usize, &str)> {
    if line.starts_with('|') || line.contains('\t') {
        return Vec::new();
    }
    let cells = line.split(GAPS[0]).flat_map(|part| part.split(GAPS[1])).map(str::trim);
    let cells =
        cells.filter(|cell| !cell.is_empty()).skip_while(|cell| !cell.contains(char::is_alphanumeric));
    cells.take_while(|cell| !cell.starts_with('※')).enumerate().collect()
}
