//! Keeping only the parts and rows that hold a keyword.

use super::front::Matter;
use super::outline::Outline;
use super::{Document, Layout, Omission};
use crate::text::comparable;

/// Words that must all occur. Spaces and line breaks do not count, since a page wraps in the middle of a word.
struct Keyword(Vec<String>);

impl Keyword {
    fn is_in(&self, text: &str) -> bool {
        let text = comparable(text);
        self.0.iter().all(|word| text.contains(word))
    }

    /// `期限は~~7~~14日` holds both `期限は7` and `期限は14日`.
    fn is_in_either(&self, whole: &str, in_force: &str) -> bool {
        self.is_in(whole) || (in_force != whole && self.is_in(in_force))
    }
}

impl Document {
    pub fn with_only_keyword(&self, keyword: &str) -> Self {
        let keyword = Keyword(keyword.split_whitespace().map(comparable).collect());
        let found = match &self.layout {
            Layout::Images(_) => return self.clone(),
            Layout::Archive(entries) => {
                let entries =
                    Vec::from_iter(entries.iter().filter(|entry| keyword.is_in(&entry.name)).cloned());
                let no_match = entries.is_empty().then_some(Omission::NoMatch);
                let found = Self { layout: Layout::Archive(entries), ..self.with_parts(Vec::new()) };
                return found.omitting([Omission::KeywordInNamesOnly]).omitting(no_match);
            }
            Layout::Pages | Layout::Slides => {
                let holds = |part: &&super::Part| {
                    let whole = String::from_iter(part.blocks.iter().map(|block| block.plain()));
                    let in_force = String::from_iter(part.blocks.iter().map(|block| block.plain_in_force()));
                    keyword.is_in_either(&whole, &in_force)
                };
                self.with_parts(self.parts.iter().filter(holds).cloned().collect())
            }
            _ => self.with_only(&self.blocks_holding(&keyword)),
        };
        let no_match = found.parts.is_empty().then_some(Omission::NoMatch);
        found.omitting(no_match)
    }

    /// The sections whose names match, and the blocks that do, each with the heading and the table header that
    /// give it meaning.
    fn blocks_holding(&self, keyword: &Keyword) -> Vec<bool> {
        let outline = Outline::of(self);
        let mut kept = vec![false; outline.blocks.len()];
        for section in outline.sections.iter().filter(|section| keyword.is_in(&section.name)) {
            kept[section.blocks.clone()].fill(true);
        }
        let holds = |at: &usize| {
            keyword.is_in_either(&outline.blocks[*at].plain(), &outline.blocks[*at].plain_in_force())
        };
        for at in (0..kept.len()).filter(holds) {
            let heading = outline.sections_around(at).pop().filter(|section| section.level > 0);
            let context = outline.headers[at].clone().chain(heading.map(|section| section.blocks.start));
            context.chain([at]).for_each(|at| kept[at] = true);
        }
        // Front matter repeats the body's words, so it counts only where the body has none.
        let is_repeat =
            |at: usize| matches!(outline.matter[at], Matter::CoverOrContents | Matter::PageHeader);
        if (0..kept.len()).any(|at| kept[at] && !is_repeat(at)) {
            kept.iter_mut().enumerate().for_each(|(at, kept)| *kept &= !is_repeat(at));
        }
        kept
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::document::{Block, Cell, Colour, Marks, Part, Row, Text};

    fn row(index: usize, cells: Vec<Text>) -> Block {
        let cells = cells.into_iter().enumerate().map(|(column, text)| Cell::new(column, text));
        Block::Row(Row::in_table(index, cells.collect()))
    }

    #[test]
    fn a_keyword_is_found_through_marks_and_comes_under_its_own_heading_and_header() {
        let blue = Text::marked("50", Marks { colour: Some(Colour::Blue), ..Marks::default() });
        let blocks = vec![
            row(0, vec!["1. 入力".into()]),
            row(0, vec!["項目".into(), "型".into()]),
            row(1, vec!["氏名".into(), "文字".into()]),
            row(0, vec!["2. 出力".into()]),
            row(0, vec!["項目".into(), "規則".into()]),
            row(1, vec!["順序".into(), "新しい順".into()]),
            row(2, vec!["件数".into(), Text::joined(["上限は".into(), blue, "件".into()], "")]),
        ];
        let document = Document::new(Layout::Sheets, vec![Part::new("画面", blocks)]);
        let found = |keyword| document.with_only_keyword(keyword).write().parts.remove(0).text;
        assert_eq!(found("上限は50件"), "2. 出力\n項目|規則\n件数|上限は[blue: 50]件\n");
        assert_eq!(found("入力"), "1. 入力\n項目|型\n氏名|文字\n");
        assert_eq!(document.with_only_keyword("blue").omissions, [Omission::NoMatch]);
    }

    #[test]
    fn a_keyword_is_found_across_struck_text() {
        for layout in [Layout::Sheets, Layout::Pages] {
            let old = Text::marked("7", Marks { is_struck: true, ..Marks::default() });
            let blocks = vec![row(0, vec![Text::joined(["期限は".into(), old, "14日".into()], "")])];
            let document = Document::new(layout, vec![Part::new("規則", blocks)]);
            for keyword in ["期限は14日", "期限は7"] {
                assert!(!document.with_only_keyword(keyword).omissions.contains(&Omission::NoMatch));
            }
        }
    }
}
