//! A document's sections. Many have no heading styles, least of all those on Excel graph paper, so a short line
//! that starts with a section's number is a heading too.
//!
//! ```text
//! 5. 画面の基本設計指針     a heading
//! 5.1. ウインドウ           a heading below it
//! 1. 検索画面を開く         not one: chapter 5 has begun, so this is a list
//! ```

use std::ops::Range;

use super::{Block, Document, Layout, Role};
use crate::text::fold;

const UNITS: [char; 4] = ['章', '節', '項', '条'];
const MAX_HEADING_CHARS: usize = 70;
/// Where a part has real headings, those known by their numbers lie below all of them.
const BELOW_REAL_HEADINGS: u8 = 10;

/// A part that has a name, or a heading with all that stands under it.
#[derive(Clone, Debug)]
pub struct Section {
    /// The index of the part in which it starts.
    pub part: usize,
    /// Places among the document's blocks.
    pub blocks: Range<usize>,
    /// 0 for a part.
    pub level: u8,
    pub name: String,
    pub number: Option<SectionNumber>,
    /// The index of the section of the heading above its own.
    pub parent: Option<usize>,
}

/// `[3, 2]` for `3.2`.
pub type SectionNumber = Vec<u32>;

/// A text that starts with a section's number.
pub struct Numbered<'a> {
    pub number: SectionNumber,
    /// A full stop or a word such as 章 shows that the number is no quantity.
    pub is_marked: bool,
    pub rest: &'a str,
}

/// Reads `3.2`, `3-2.`, `第3章` or `3章2節` at the start of a folded text.
pub fn numbered(text: &str) -> Option<Numbered<'_>> {
    let (mut number, mut is_marked, mut rest) = (Vec::new(), false, text.trim_start());
    loop {
        let digits = rest.strip_prefix('第').unwrap_or(rest);
        let after = digits.trim_start_matches(|c: char| c.is_ascii_digit());
        // A longer one is a year, a code or an amount.
        let Some(count) =
            Some(&digits[..digits.len() - after.len()]).filter(|count| (1..=3).contains(&count.len()))
        else {
            break;
        };
        number.push(count.parse().ok()?);
        let is_word = after.starts_with("項目") || after.starts_with("条件");
        let unit = after.strip_prefix(UNITS).filter(|_| !is_word).or(after.strip_prefix('.'));
        is_marked = unit.is_some();
        let Some(next) = unit.or(after.strip_prefix('-')) else {
            rest = after;
            break;
        };
        rest = next;
    }
    (!number.is_empty()).then_some(Numbered { number, is_marked, rest })
}

/// `第十二章` as `第12章`, which [`numbered`] reads.
pub fn with_digits(text: &str) -> String {
    let digit = |kanji: char| "一二三四五六七八九".chars().position(|known| known == kanji).map(|at| at + 1);
    let mut pieces = text.split('第');
    let mut written = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let rest = piece.trim_start_matches(|c| c == '十' || digit(c).is_some());
        let count =
            piece[..piece.len() - rest.len()].chars().take(3).fold(0, |count, kanji| match digit(kanji) {
                Some(digit) => count + digit,
                None => count.max(1) * 10,
            });
        written += &if count > 0 && rest.starts_with(UNITS) {
            format!("第{count}{rest}")
        } else {
            format!("第{piece}")
        };
    }
    written
}

/// Tells numbered headings from lists and quantities by the numbers that came before.
#[derive(Default)]
struct NumberedHeadings {
    chapter: Option<u32>,
    /// The number of the last line that was taken for a list's item.
    list_item: Option<u32>,
}

impl NumberedHeadings {
    fn number_of(&mut self, block: &Block, has_real_headings: bool) -> Option<SectionNumber> {
        if !block.plain().trim_start().starts_with(|c: char| c.is_numeric() || c == '第') {
            return None;
        }
        let block = block.without_asides();
        let line = match &block {
            // The number may have a cell of its own. In a table's row it is a running number.
            Block::Row(row) => match Vec::from_iter(row.filled_cells().map(|cell| cell.text.plain()))[..] {
                [ref line] => line.to_string(),
                [ref number, ref title]
                    if row.starts_table
                        && number.contains(['.', '．'])
                        && !number.contains(char::is_alphabetic) =>
                {
                    format!("{number} {title}")
                }
                _ => return None,
            },
            _ if block.role() == Role::Body => block.plain().into_owned(),
            _ => return None,
        };
        let line = with_digits(&fold(line.trim()));
        let Numbered { number, is_marked, rest } = numbered(&line)?;
        let is_title = rest.contains(char::is_alphabetic)
            && rest.chars().nth(MAX_HEADING_CHARS).is_none()
            && !rest.ends_with(['。', '、'])
            && !ends_in_page_number(rest);
        let is_heading = match number[..] {
            [count] => {
                let is_next_item = self.list_item.is_some_and(|last| last + 1 == count);
                let is_chapter = is_marked
                    && is_title
                    && !has_real_headings
                    && !is_next_item
                    && self.chapter.is_none_or(|chapter| count > chapter);
                self.list_item = (!is_chapter).then_some(count);
                is_chapter
            }
            [first, ..] => {
                let is_in_step = self.chapter.is_none_or(|chapter| (chapter..=chapter + 1).contains(&first));
                is_title
                    && (is_marked || (is_in_step && (rest.starts_with(' ') || self.chapter == Some(first))))
            }
            [] => false,
        };
        is_heading.then(|| {
            *self = Self { chapter: number.first().copied(), list_item: None };
            number
        })
    }
}

/// As a line of a table of contents does.
pub(super) fn ends_in_page_number(line: &str) -> bool {
    let before = line.trim_end().trim_end_matches(|c: char| c.is_ascii_digit());
    before.len() < line.trim_end().len()
        && ["\t", "  ", "..", ".. ", "…", "… ", "・・"].iter().any(|leader| before.ends_with(leader))
}

impl Document {
    /// In the order in which they start.
    pub(super) fn sections(&self) -> Vec<Section> {
        let runs_on = matches!(self.layout, Layout::Pages);
        let mut sections: Vec<Section> = Vec::new();
        // The indexes of the sections whose end has not come yet, the outermost first.
        let mut open: Vec<usize> = Vec::new();
        let (mut headings, mut at) = (NumberedHeadings::default(), 0);
        let is_real_heading = |block: &Block| matches!(block.role(), Role::Heading(_));
        for (index, part) in self.parts.iter().enumerate() {
            if !runs_on {
                open.clear();
                headings = NumberedHeadings::default();
            }
            if !part.name.is_empty() {
                let number = numbered(&fold(&part.name)).map(|numbered| numbered.number);
                let number = number.filter(|_| matches!(self.layout, Layout::Sheets));
                let blocks = at..at + part.blocks.len();
                sections.push(Section {
                    part: index,
                    blocks,
                    level: 0,
                    name: part.name.clone(),
                    number,
                    parent: None,
                });
            }
            // A PDF's headings are guessed from their size, so their numbers tell their levels better.
            let has_real_headings = !runs_on && part.blocks.iter().any(is_real_heading);
            for block in &part.blocks {
                let heading = match block.role() {
                    Role::Heading(level) => {
                        let number =
                            numbered(&with_digits(&fold(&block.plain()))).map(|numbered| numbered.number);
                        if let Some(number) = &number {
                            headings = NumberedHeadings { chapter: number.first().copied(), list_item: None };
                        }
                        let by_number = number.as_ref().filter(|_| runs_on).map(|number| number.len() as u8);
                        Some((
                            by_number.unwrap_or(if runs_on { level + BELOW_REAL_HEADINGS } else { level }),
                            number,
                        ))
                    }
                    _ => headings.number_of(block, has_real_headings).map(|number| {
                        let depth = number.len().min(9) as u8;
                        (if has_real_headings { BELOW_REAL_HEADINGS + depth } else { depth }, Some(number))
                    }),
                };
                if let Some((level, number)) = heading {
                    while open.pop_if(|outer| sections[*outer].level >= level).is_some() {}
                    let parent = open.last().copied();
                    open.push(sections.len());
                    let name = Vec::from_iter(block.without_asides().plain().split_whitespace()).join(" ");
                    sections.push(Section { part: index, blocks: at..at, level, name, number, parent });
                }
                at += 1;
                open.iter().for_each(|section| sections[*section].blocks.end = at);
            }
        }
        sections
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::document::Part;

    #[test]
    fn numbered_lines_are_headings_unless_they_are_lists_quantities_or_contents() {
        let lines = [
            "1.1 目的 .... 3",
            "５．画面",
            "5.1. ウインドウ",
            "1. 開く",
            "5. 閉じる",
            "6. 保存する",
            "1.5 倍にする",
            "5.2スクロール",
            "5.3. 次の場合は使わない。",
            "第6章 帳票",
            "2026-04-01 改訂",
        ];
        let blocks = lines.iter().map(|line| Block::paragraph((*line).into())).collect();
        let sections = Document::new(Layout::Prose, vec![Part::new("", blocks)]).sections();
        let found =
            Vec::from_iter(sections.into_iter().map(|section| (section.number.unwrap(), section.blocks)));
        assert_eq!(found, [(vec![5], 1..9), (vec![5, 1], 2..7), (vec![5, 2], 7..9), (vec![6], 9..11)]);
    }
}
