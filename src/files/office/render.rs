//! The blocks of a document as lines of text: `#` headings, `a|b` rows, `~~struck~~` text, and comments in place.

use std::collections::{HashMap, HashSet};

use office_oxide::DocumentFormat;
use office_oxide::ir::{DocumentIR, Element, Image, InlineContent, List, Note, Table, TableCell, TextSpan};

use crate::files::marks::{AS_ABOVE, Look};
use crate::files::part::picture_name;

/// Word's own limit is 63.
const MAX_COLUMNS: usize = 64;

pub(super) struct Renderer<'a> {
    /// The bytes of each distinct picture, in the order of their first use.
    pub pictures: Vec<&'a [u8]>,
    picture_indexes: HashMap<&'a [u8], usize>,
    /// Comments that have not yet been shown beside the text that they are about.
    comments: HashMap<u32, &'a Note>,
    shown_comments: HashSet<u32>,
    is_deck: bool,
}

/// How a run of text is marked.
#[derive(Clone, Copy, Default, PartialEq)]
struct Marks<'a> {
    look: Look,
    link: Option<&'a str>,
}

impl<'a> Renderer<'a> {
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

    pub fn blocks(&mut self, elements: &'a [Element]) -> String {
        elements.iter().map(|element| self.block(element)).collect()
    }

    /// Whole lines, or nothing.
    pub fn block(&mut self, element: &'a Element) -> String {
        match element {
            Element::Heading(heading) => {
                let prefix = format!("{} ", "#".repeat(heading.clamped_level().into()));
                line(&prefix, &self.inline(&heading.content).replace('\n', " "))
            }
            Element::Paragraph(paragraph) => line("", &self.inline(&paragraph.content)),
            Element::CodeBlock(code) => line("", &code.content),
            Element::Table(table) => self.table(table),
            Element::List(list) => self.list(list, 0),
            Element::TextBox(text_box) => self.blocks(&text_box.content),
            Element::Image(image) => line("", &self.picture(image)),
            Element::Endnote(note) if self.is_deck || is_comment(note) => {
                if self.shown_comments.contains(&note.id) {
                    String::new()
                } else {
                    line("", &self.comment(note))
                }
            }
            Element::Footnote(note) => line(&format!("[^{}]: ", note.id), &self.blocks(&note.content)),
            Element::Endnote(note) => line(&format!("[^e{}]: ", note.id), &self.blocks(&note.content)),
            _ => String::new(),
        }
    }

    /// Word splits a sentence into runs at will, so neighbours with the same marks are marked once.
    fn inline(&mut self, content: &'a [InlineContent]) -> String {
        let (mut text, mut run, mut marks) = (String::new(), String::new(), Marks::default());
        for item in content {
            if let InlineContent::Text(span) = item {
                if Marks::of(span) != marks {
                    text += &marks.around(&std::mem::take(&mut run));
                    marks = Marks::of(span);
                }
                run += &span.text;
                continue;
            }
            let inserted = match item {
                InlineContent::LineBreak => "\n".to_owned(),
                InlineContent::FootnoteRef(note) => format!("[^{}]", note.note_id),
                InlineContent::EndnoteRef(note) => format!("[^e{}]", note.note_id),
                InlineContent::CommentRef(anchor) => {
                    let Some(note) = self.comments.remove(&anchor.comment_id) else { continue };
                    self.shown_comments.insert(note.id);
                    self.comment(note)
                }
                _ => continue,
            };
            text += &marks.around(&std::mem::take(&mut run));
            text += &inserted;
        }
        text + &marks.around(&run)
    }

    fn comment(&mut self, note: &'a Note) -> String {
        let author = note.author.as_ref().map(|author| format!(" by {author}")).unwrap_or_default();
        format!("[comment{author}: {}]", on_one_line(&self.blocks(&note.content)))
    }

    fn picture(&mut self, image: &'a Image) -> String {
        let description = on_one_line(image.alt_text.as_deref().unwrap_or_default());
        let Some(bytes) = image.data.as_deref() else {
            return if description.is_empty() { description } else { format!("[picture: {description}]") };
        };
        let index = *self.picture_indexes.entry(bytes).or_insert(self.pictures.len());
        if index == self.pictures.len() {
            self.pictures.push(bytes);
        }
        let name = picture_name(index);
        if description.is_empty() { format!("[{name}]") } else { format!("[{name}: {description}]") }
    }

    fn list(&mut self, list: &'a List, depth: usize) -> String {
        let mut text = String::new();
        for (item, number) in list.items.iter().zip(u64::from(list.start_number.unwrap_or(1))..) {
            let marker = if list.ordered { format!("{number}.") } else { "-".to_owned() };
            text += &line(&format!("{}{marker} ", "  ".repeat(depth)), &self.blocks(&item.content));
            if let Some(nested) = &item.nested {
                text += &self.list(nested, depth + 1);
            }
        }
        text
    }

    /// A row lists only the cells that start in it. `rows_covered` says, for each column, how many more rows
    /// a cell from above covers, so that the others keep their columns.
    fn table(&mut self, table: &'a Table) -> String {
        let mut text = line("", table.caption.as_deref().unwrap_or_default());
        let mut rows_covered: Vec<u32> = Vec::new();
        for row in &table.rows {
            let (mut cells, mut starting) = (Vec::new(), row.cells.iter());
            loop {
                if let Some(rows @ 1..) = rows_covered.get_mut(cells.len()) {
                    *rows -= 1;
                    cells.push(AS_ABOVE.to_owned());
                    continue;
                }
                let Some(cell) = starting.next() else { break };
                let (column, end) = (
                    cells.len(),
                    cells.len()
                        + (cell.col_span as usize).min(MAX_COLUMNS.saturating_sub(cells.len())).max(1),
                );
                cells.push(self.cell(cell));
                cells.resize(end, String::new());
                rows_covered.resize(rows_covered.len().max(end), 0);
                rows_covered[column..end].fill(cell.row_span.saturating_sub(1));
            }
            for rows in rows_covered.iter_mut().skip(cells.len()) {
                *rows = rows.saturating_sub(1);
            }
            if cells.iter().any(|cell| !cell.is_empty() && cell != AS_ABOVE) {
                text += &line("", &cells.join("|"));
            }
        }
        text
    }

    fn cell(&mut self, cell: &'a TableCell) -> String {
        on_one_line(&self.blocks(&cell.content)).replace('|', "\\|")
    }
}

impl<'a> Marks<'a> {
    fn of(span: &'a TextSpan) -> Self {
        Self {
            look: if span.strikethrough {
                Look::Struck
            } else {
                span.color.map(Look::of_colour).unwrap_or_default()
            },
            link: span.hyperlink.as_deref().filter(|target| !target.starts_with('#')),
        }
    }

    fn around(self, run: &str) -> String {
        let mut text = run.to_owned();
        if run.trim().is_empty() {
            return text;
        }
        if let Some(target) = self.link.filter(|target| *target != run.trim()) {
            text = format!("[{text}]({target})");
        }
        [self.look.opening(), &text, self.look.closing()].concat()
    }
}

/// The parser hands over a Word comment as an endnote whose marker says so.
fn is_comment(note: &Note) -> bool {
    note.author.is_some() || note.marker.as_deref() == Some("Comment")
}

fn line(prefix: &str, text: &str) -> String {
    if text.trim().is_empty() { String::new() } else { format!("{prefix}{}\n", text.trim_end()) }
}

pub(super) fn on_one_line(text: &str) -> String {
    text.trim().replace('\n', "<br>")
}
