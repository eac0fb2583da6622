//! Text whose lines are kept as they are, each with its role: a heading, a table's row, or neither.

use crate::document::{Block, Document, Layout, Part, Role};

/// Beyond this many, the rest of a text is kept in longer pieces, since a block takes more memory than a short line.
const MAX_SINGLE_LINES: usize = 200_000;
const PIECE_BYTES: usize = 2 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    Markdown,
    Backlog,
    /// Values between commas or tabs.
    Table,
}

impl Notation {
    pub(super) fn of_file(name: &str) -> Self {
        let name = name.trim().to_ascii_lowercase();
        if name.ends_with(".csv") || name.ends_with(".tsv") { Self::Table } else { Self::Markdown }
    }

    fn heading_level(self, line: &str) -> Option<u8> {
        let title = match self {
            Self::Markdown => line.trim_start_matches('#'),
            Self::Backlog => line.trim_start_matches('*'),
            Self::Table => return None,
        };
        // Backlog's older Markdown needs no space, but `#123` and `#include` are no headings.
        let is_title =
            self == Self::Backlog || title.starts_with(' ') || title.starts_with(|c: char| !c.is_ascii());
        Some(line.len() - title.len())
            .filter(|level| (1..=6).contains(level) && is_title)
            .map(|level| level as u8)
    }

    fn starts_or_ends_code(self, line: &str) -> bool {
        let line = line.trim_start();
        match self {
            Self::Markdown => line.starts_with("```") || line.starts_with("~~~"),
            Self::Backlog => {
                (line.starts_with("{code") || line.trim_end().ends_with("{/code}"))
                    && !(line.starts_with("{code") && line.contains("{/code}"))
            }
            Self::Table => false,
        }
    }

    fn is_row(self, line: &str) -> bool {
        match self {
            Self::Table => line.contains([',', '\t', ';']),
            _ => line.contains(['|', '\t']),
        }
    }
}

/// The text of a wiki page or a Backlog document.
pub fn page(text: &str, notation: Notation) -> Document {
    Document::new(Layout::Prose, vec![Part::new("", blocks(text, notation))])
}

/// The blocks, written one after another, are `text` again.
pub fn blocks(text: &str, notation: Notation) -> Vec<Block> {
    let mut blocks: Vec<Block> = Vec::new();
    let (mut is_in_code, mut is_in_quotes) = (false, false);
    for line in text.split_inclusive('\n') {
        let is_past_single_lines = blocks.len() > MAX_SINGLE_LINES;
        // A value in quotes may hold line breaks.
        let continues_value = is_in_quotes;
        is_in_quotes ^= notation == Notation::Table && line.matches('"').count() % 2 == 1;
        if let Some(Block::Source { line: last, .. }) = blocks.last_mut()
            && (continues_value || is_past_single_lines)
        {
            if last.len() < PIECE_BYTES {
                last.push_str(line);
                continue;
            }
            is_in_quotes = false;
        }
        is_in_code ^= notation.starts_or_ends_code(line);
        if notation == Notation::Markdown
            && !is_in_code
            && let Some(level) = underlined_level(line)
            && let Some(Block::Source { line: title, role: role @ Role::Body }) = blocks.last_mut()
            && title.starts_with(|c: char| !c.is_whitespace() && !"-*+>`~".contains(c))
        {
            *role = Role::Heading(level);
        }
        let role = match notation.heading_level(line) {
            _ if is_in_code => Role::Body,
            Some(level) => Role::Heading(level),
            None if notation.is_row(line) => {
                let starts_table = !matches!(blocks.last().map(Block::role), Some(Role::Row { .. }));
                Role::Row { starts_table, is_header: starts_table || is_rule_under_header(line) }
            }
            None => Role::Body,
        };
        blocks.push(Block::Source { line: line.to_owned(), role });
    }
    blocks
}

/// The level of the heading that a line of `=` or `-` stands under.
fn underlined_level(line: &str) -> Option<u8> {
    let is_all = |sign| line.trim_end().len() > 2 && line.trim_end().chars().all(|c| c == sign);
    is_all('=').then_some(1).or(is_all('-').then_some(2))
}

/// Markdown's `|---|:--|`.
fn is_rule_under_header(line: &str) -> bool {
    line.contains("--") && line.trim().chars().all(|c| matches!(c, '|' | '-' | ':' | ' '))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_get_their_roles_outside_code() {
        let text = "# 一覧\n|a|b|\n|--|--|\n|1|2|\n```sh\n# a comment\n```\n#12 を参照\n##項目";
        let row = |starts_table, is_header| Role::Row { starts_table, is_header };
        let mut roles = vec![Role::Heading(1), row(true, true), row(false, true), row(false, false)];
        roles.extend([Role::Body; 4].into_iter().chain([Role::Heading(2)]));
        assert_eq!(Vec::from_iter(blocks(text, Notation::Markdown).iter().map(Block::role)), roles);
    }

    #[test]
    fn headings_are_known_in_backlogs_notation_and_by_their_underline() {
        let backlog = page("*概要\n{code}\n* ポインタ\n{/code}\n** 7.17 締め\n# メモ\n", Notation::Backlog);
        assert_eq!(backlog.part_names, ["概要", "7.17 締め"]);
        assert_eq!(page("概要\n====\n* 項目\n---\n\n---\n", Notation::Markdown).part_names, ["概要"]);
    }

    #[test]
    fn a_quoted_value_keeps_its_lines_in_one_row() {
        let rows = blocks("項目,説明\n件数,\"上限は\n20\"\n順序,新しい順\n", Notation::Table);
        assert_eq!((rows.len(), &*rows[1].plain()), (3, "件数,\"上限は\n20\""));
    }
}
