//! Exact names, such as those of tables, fields and messages, and the rows and sections that define them.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;

use super::names::stem;
use crate::document::{Block, Document, Matter, Outline, Role, numbered};
use crate::text::{caseless, fold};

/// A longer cell is a sentence, unless it is one word in Latin letters.
const MAX_NAME_CHARS: usize = 24;
const MAX_NAMES: usize = 20_000;
/// A name that more blocks hold is a value, such as a type, or a column that every table has.
const MAX_HOLDERS_OF_GIVEN: usize = 8;
const MAX_HOLDERS_OF_USED: usize = 2;
/// How far into a section its own name may stand, as in the row `物理テーブル名|orders`.
const LEAD_BLOCKS: usize = 3;

/// `clientName`, `client_name` and `CLIENT_NAME` are one name.
fn key(name: &str) -> String {
    let mut key = caseless(name);
    key.retain(|c| !c.is_whitespace() && c != '_' && c != '-');
    key
}

fn is_name(text: &str) -> bool {
    text.chars().filter(|c| c.is_alphabetic()).count() > 1
        && (text.is_ascii() || text.chars().nth(MAX_NAME_CHARS).is_none())
}

/// The words of a text that only a program would use: `loginId`, `system_account`, `errors.login`, `MSG0012`.
pub fn code_words(text: &str) -> Vec<String> {
    let text = fold(text);
    let words = text
        .split(|c: char| !c.is_ascii_alphanumeric() && !"_.-".contains(c))
        .map(|word| word.trim_matches(['.', '-', '_']));
    let is_code = |word: &&str| {
        let has_hump = word
            .as_bytes()
            .windows(2)
            .any(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase());
        word.len() > 3
            && word.starts_with(|c: char| c.is_ascii_alphabetic())
            && (has_hump || word.contains(|c: char| c.is_ascii_digit() || "_.".contains(c)))
    };
    words.filter(is_code).map(str::to_owned).collect()
}

/// In a Japanese sentence, even a plain word in small Latin letters is a name: `limit は 100 まで`.
fn latin_words(text: &str) -> Vec<String> {
    let text = fold(text);
    let japanese = text.lines().filter(|line| line.contains(|c| ('ぁ'..='ん').contains(&c)));
    let words = japanese.flat_map(|line| line.split(|c: char| !c.is_ascii_graphic() || "(),=".contains(c)));
    let is_plain = |word: &&str| word.len() > 2 && word.bytes().all(|letter| letter.is_ascii_lowercase());
    words.filter(is_plain).map(str::to_owned).collect()
}

/// Such as `B10101P` in the name `応答電文_B10101P_(JSON).xlsx`.
pub fn ids_in(name: &str) -> Vec<String> {
    let mut ids = code_words(&stem(name).replace('_', " "));
    ids.retain(|id| id.contains(|c: char| c.is_ascii_digit()));
    ids
}

/// The words of code in a design, but for the ids in its own name.
pub fn ids_used_by(name: &str, design: &Document) -> HashSet<String> {
    let own = ids_in(name);
    design.blocks().flat_map(|block| code_words(&block.plain())).filter(|word| !own.contains(word)).collect()
}

/// The names that a block holds: each short cell as a whole, and the words of code in any of it.
fn names_in(block: &Block) -> Vec<String> {
    let words = block.without_asides().plain().into_owned();
    let separators: &[char] =
        if matches!(block, Block::Source { .. }) { &['\t', '|', ','] } else { &['\t', '\n'] };
    let is_row = matches!(block.role(), Role::Row { .. });
    let cells = words
        .split(separators)
        .map(|cell| cell.trim().trim_matches(['"', '`']))
        .filter(|cell| is_row && is_name(cell));
    let mut names = Vec::from_iter(cells.map(key).chain(code_words(&words).iter().map(|word| key(word))));
    names.sort_unstable();
    names.dedup();
    names
}

#[derive(Default)]
pub(super) struct Identifiers {
    keys: HashSet<String>,
    max_holders: usize,
}

impl Identifiers {
    /// The caller's keywords, and the words of code and the quoted names in the texts.
    pub fn given(keywords: &[String], texts: &[&str]) -> Self {
        let keywords =
            keywords.iter().flat_map(|words| words.split([',', '、', ' ', '　', '\n']).chain([&**words]));
        let quoted = texts
            .iter()
            .flat_map(|text| text.split(['「', '`']).skip(1))
            .filter_map(|rest| rest.split(['」', '`']).next());
        let code = texts.iter().flat_map(|text| [code_words(text), latin_words(text)].concat());
        let names =
            keywords.chain(quoted).filter(|name| is_name(name)).map(key).chain(code.map(|word| key(&word)));
        Self { keys: names.take(MAX_NAMES).collect(), max_holders: MAX_HOLDERS_OF_GIVEN }
    }

    /// Those that these blocks of a design use. The names of its own columns are a template's.
    pub fn used_by<'a>(blocks: impl Iterator<Item = &'a Block>) -> Self {
        let blocks = blocks.filter(|block| !matches!(block.role(), Role::Row { is_header: true, .. }));
        Self { keys: blocks.flat_map(names_in).take(MAX_NAMES).collect(), max_holders: MAX_HOLDERS_OF_USED }
    }

    /// The blocks that define any of the names, in the order of their first.
    pub fn definitions(&self, index: &NameIndex) -> Vec<Range<usize>> {
        let mut found = BTreeMap::new();
        for key in &self.keys {
            let (blocks, sections) = (index.blocks.get(key), index.sections.get(key));
            let blocks = blocks.filter(|blocks| blocks.len() <= self.max_holders).into_iter().flatten();
            found.extend(blocks.map(|at| ((*at, at + 1), *at..at + 1)));
            let sections =
                sections.filter(|sections| sections.len() <= MAX_HOLDERS_OF_USED).into_iter().flatten();
            found.extend(sections.map(|blocks| ((blocks.start, blocks.end), blocks.clone())));
        }
        found.into_values().collect()
    }
}

/// Where a document holds each name.
#[derive(Default)]
pub(super) struct NameIndex {
    blocks: HashMap<String, Vec<usize>>,
    /// The sheets and sections that go by it, such as one table's definition.
    sections: HashMap<String, Vec<Range<usize>>>,
}

impl NameIndex {
    pub fn of(outline: &Outline<'_>, max_blocks: usize) -> Self {
        let mut index = Self::default();
        let is_body = |at: &usize| outline.matter[*at] == Matter::Body;
        for at in (0..outline.blocks.len()).filter(is_body).take(max_blocks) {
            // A row of a single cell is a line of text on graph paper, or one value of a list of choices.
            let block = outline.blocks[at];
            let is_alone = matches!(block, Block::Row(row) if row.filled_cells().count() < 2);
            let names = if is_alone {
                code_words(&block.plain()).iter().map(|word| key(word)).collect()
            } else {
                names_in(block)
            };
            if !matches!(block.role(), Role::Row { is_header: true, .. }) {
                names.into_iter().for_each(|name| index.blocks.entry(name).or_default().push(at));
            }
        }
        for section in &outline.sections {
            let own = outline.own_blocks(section);
            let is_table = own == section.blocks && own.clone().any(|at| !outline.headers[at].is_empty());
            if !is_table || !own.clone().any(|at| is_body(&at)) {
                continue;
            }
            let name = fold(&section.name);
            let title = numbered(&name).map_or(&*name, |numbered| numbered.rest);
            // The form above the table. Its labels stand in every such section, which rules them out.
            let is_form = |at: &usize| {
                outline.headers[*at].is_empty()
                    && !matches!(outline.blocks[*at].role(), Role::Row { is_header: true, .. })
            };
            let lead = own
                .filter(is_body)
                .take(LEAD_BLOCKS)
                .take_while(is_form)
                .flat_map(|at| names_in(outline.blocks[at]));
            let titles = title.split(['(', ')']).filter(|title| is_name(title)).map(key);
            for name in HashSet::<String>::from_iter(titles.chain(lead)) {
                index.sections.entry(name).or_default().push(section.blocks.clone());
            }
        }
        index
    }
}
