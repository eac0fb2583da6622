//! The parser's elements as blocks, with comments in place.

use std::collections::{HashMap, HashSet};

use office_oxide::DocumentFormat;
use office_oxide::ir::{DocumentIR, Element, Image, InlineContent, List, Note, Table, TextSpan};

use crate::document::{Aside, Block, Cell, Colour, Content, Marks, Rgb, Row, Text};
use crate::formats::part::picture_name;

/// Word's own limit is 63.
const MAX_COLUMNS: usize = 64;

pub(super) struct Converter<'a> {
    /// The bytes of each distinct picture, in the order of their first use.
    pub pictures: Vec<&'a [u8]>,
    picture_indexes: HashMap<&'a [u8], usize>,
    /// Comments that have not yet been shown beside the text that they are about.
    comments: HashMap<u32, &'a Note>,
    shown_comments: HashSet<u32>,
    is_deck: bool,
}

impl<'a> Converter<'a> {
    pub fn new(content: &'a DocumentIR) -> Self {
        let elements = content.sections.iter().flat_map(|section| &section.elements);
        let comments = elements.filter_map(|element| match element {
            Element::Endnote(note) if is_comment(note) => Some((note.id, note)),
            _ => None,
        });
        Self {
            pictures: Vec::new(),
            picture_indexes: HashMap::new(),
            comments: comments.collect(),
            shown_comments: HashSet::new(),
            is_deck: matches!(content.metadata.format, DocumentFormat::Pptx | DocumentFormat::Ppt),
        }
    }

    pub fn blocks(&mut self, elements: &'a [Element]) -> Vec<Block> {
        elements.iter().flat_map(|element| self.element(element)).collect()
    }

    /// All of them as the text of one cell or comment.
    pub fn text(&mut self, elements: &'a [Element]) -> Text {
        Block::flattened(self.blocks(elements))
    }

    fn element(&mut self, element: &'a Element) -> Vec<Block> {
        match element {
            Element::Heading(heading) => {
                let text = Text::joined(self.inline(&heading.content).lines(), " ").trimmed_at_end();
                Vec::from_iter(
                    (!text.is_blank()).then(|| Block::Heading { level: heading.clamped_level(), text }),
                )
            }
            Element::Paragraph(paragraph) => paragraphs(&self.inline(&paragraph.content)),
            Element::CodeBlock(code) => paragraphs(&code.content.as_str().into()),
            Element::Table(table) => self.table(table),
            Element::List(list) => self.list(list, 0),
            Element::TextBox(text_box) => self.blocks(&text_box.content),
            Element::Image(image) => paragraphs(&self.picture(image)),
            Element::Endnote(note) if self.is_deck || is_comment(note) => {
                if self.shown_comments.contains(&note.id) {
                    Vec::new()
                } else {
                    paragraphs(&self.comment(note))
                }
            }
            Element::Footnote(note) => labelled(&format!("[^{}]: ", note.id), 0, self.blocks(&note.content)),
            Element::Endnote(note) => labelled(&format!("[^e{}]: ", note.id), 0, self.blocks(&note.content)),
            _ => Vec::new(),
        }
    }

    fn inline(&mut self, content: &'a [InlineContent]) -> Text {
        let mut text = Text::default();
        for item in content {
            text.append(match item {
                InlineContent::Text(span) => Text::marked(&span.text, marks(span)),
                InlineContent::LineBreak => "\n".into(),
                InlineContent::FootnoteRef(note) => format!("[^{}]", note.note_id).as_str().into(),
                InlineContent::EndnoteRef(note) => format!("[^e{}]", note.note_id).as_str().into(),
                InlineContent::CommentRef(anchor) => {
                    let Some(note) = self.comments.remove(&anchor.comment_id) else { continue };
                    self.shown_comments.insert(note.id);
                    self.comment(note)
                }
                _ => continue,
            });
        }
        text
    }

    fn comment(&mut self, note: &'a Note) -> Text {
        Text::aside(
            Aside::Comment { author: note.author.as_deref().map(Into::into) },
            self.text(&note.content),
        )
    }

    fn picture(&mut self, image: &'a Image) -> Text {
        let description = image.alt_text.as_deref().unwrap_or_default().trim();
        let name = match image.data.as_deref() {
            None if description.is_empty() => return Text::default(),
            None => "picture".to_owned(),
            Some(bytes) => {
                let index = *self.picture_indexes.entry(bytes).or_insert(self.pictures.len());
                if index == self.pictures.len() {
                    self.pictures.push(bytes);
                }
                picture_name(index)
            }
        };
        Content::Picture { name: name.into(), description: description.into() }.into()
    }

    fn list(&mut self, list: &'a List, depth: u8) -> Vec<Block> {
        let mut blocks = Vec::new();
        for (item, number) in list.items.iter().zip(u64::from(list.start_number.unwrap_or(1))..) {
            let marker = if list.ordered { format!("{number}. ") } else { "- ".to_owned() };
            blocks.extend(labelled(&marker, depth, self.blocks(&item.content)));
            if let Some(nested) = &item.nested {
                blocks.extend(self.list(nested, depth.saturating_add(1)));
            }
        }
        blocks
    }

    /// A row lists only the cells that start in it. `rows_covered` says, for each column, how many more rows
    /// a cell from above covers, so that the others keep their columns.
    fn table(&mut self, table: &'a Table) -> Vec<Block> {
        let mut rows = Vec::new();
        let mut rows_covered: Vec<u32> = Vec::new();
        for row in &table.rows {
            let (mut cells, mut starting) = (Vec::new(), row.cells.iter());
            loop {
                let column = cells.len();
                if let Some(rows @ 1..) = rows_covered.get_mut(column) {
                    *rows -= 1;
                    cells.push(Cell::continuing_above(column));
                    continue;
                }
                let Some(cell) = starting.next() else { break };
                let end = column + (cell.col_span as usize).min(MAX_COLUMNS.saturating_sub(column)).max(1);
                cells.push(Cell::new(column, self.text(&cell.content)));
                cells.extend((column + 1..end).map(|column| Cell::new(column, Text::default())));
                rows_covered.resize(rows_covered.len().max(end), 0);
                rows_covered[column..end].fill(cell.row_span.saturating_sub(1));
            }
            for rows in rows_covered.iter_mut().skip(cells.len()) {
                *rows = rows.saturating_sub(1);
            }
            if cells.iter().any(|cell| !cell.text.is_blank()) {
                rows.push(Block::Row(Row::in_table(rows.len(), cells)));
            }
        }
        rows.splice(..0, paragraphs(&table.caption.as_deref().unwrap_or_default().into()));
        rows
    }
}

fn marks(span: &TextSpan) -> Marks {
    let colour = span.color.and_then(|[red, green, blue]| Rgb::new(red, green, blue).as_text());
    Marks {
        is_struck: span.strikethrough,
        // As in 「赤字箇所を対応」. Other colours are mostly decoration.
        colour: colour.filter(|colour| *colour == Colour::Red && !span.strikethrough),
        link: span.hyperlink.as_deref().filter(|target| !target.starts_with('#')).map(Into::into),
        ..Marks::default()
    }
}

/// The parser hands over a Word comment as an endnote whose marker says so.
fn is_comment(note: &Note) -> bool {
    note.author.is_some() || note.marker.as_deref() == Some("Comment")
}

/// One for each line that shows anything.
fn paragraphs(text: &Text) -> Vec<Block> {
    let lines = text.lines().into_iter().map(Text::trimmed_at_end);
    lines.filter(|line| !line.is_blank()).map(Block::paragraph).collect()
}

/// Puts a list's marker or a note's number before the first of the blocks.
fn labelled(label: &str, depth: u8, mut blocks: Vec<Block>) -> Vec<Block> {
    match blocks.first_mut() {
        Some(Block::Paragraph { indent, text }) => {
            (*indent, *text) = (depth, Text::joined([label.into(), std::mem::take(text)], ""));
        }
        Some(_) => blocks.insert(0, Block::Paragraph { indent: depth, text: label.trim_end().into() }),
        None => {}
    }
    blocks
}
