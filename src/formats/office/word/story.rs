//! A run of paragraphs, such as a document's body, a cell or a text box, as a reader builds it up.

use super::fields;
use super::lists::Lists;
use crate::document::{Block, Marks, Rgb, Text};
use crate::formats::font::Font;
use crate::formats::office::table;

const DEEPEST_HEADING: u8 = 6;
/// A smaller difference between two indents, in points, is an accident.
const INDENT_STEP: f64 = 5.0;

/// How a paragraph is set. Lengths are in points.
#[derive(Clone, Default)]
pub struct Format {
    /// From 1.
    pub heading_level: Option<u8>,
    pub is_in_contents: bool,
    pub list: Option<u32>,
    pub list_depth: usize,
    /// `None` leaves it to the list.
    pub indent: Option<f64>,
    /// How far the first line starts before the others.
    pub hanging: f64,
    pub is_centred_or_right: bool,
    pub shading: Option<Rgb>,
    /// Its end is deleted or hidden, so that it runs on into the next one.
    pub runs_on: bool,
}

#[derive(Default)]
pub struct Story {
    pub blocks: Vec<Block>,
    /// The colour behind it, if that is known.
    pub backdrop: Option<Rgb>,
    /// What follows the paragraph that is being read, such as its drawings.
    pub anchored: Vec<Block>,
    line: Text,
    /// Those that have begun and not ended, the outermost first.
    fields: Vec<Field>,
    has_contents_field: bool,
    /// The indents of the paragraphs that the next one may stand under.
    outer: Vec<Indent>,
    first_indent: Option<Option<f64>>,
}

struct Field {
    instruction: String,
    stage: Stage,
    /// What a form field or an embedded file shows.
    control: Option<Text>,
    marks: Marks,
    link: Option<Box<str>>,
}

#[derive(PartialEq)]
enum Stage {
    Instruction,
    Result,
    /// What it shows has been added, or is not to be.
    Done,
}

struct Indent {
    points: f64,
    is_item: bool,
}

impl Story {
    pub fn on(backdrop: Option<Rgb>) -> Self {
        Self { backdrop, ..Self::default() }
    }

    pub fn add_words(&mut self, words: &str, font: &Font) {
        if self.fields.iter().any(|field| field.stage == Stage::Instruction) {
            return self.add_instruction(words);
        }
        match self.fields.iter().find_map(|field| field.link.clone()) {
            Some(link) => self.add(Font { link: Some(link), ..font.clone() }.text(words, self.backdrop)),
            None => self.add(font.text(words, self.backdrop)),
        }
    }

    /// False inside a field's instruction, and inside a result that something else stands for.
    pub fn shows_content(&self) -> bool {
        self.fields.iter().all(|field| field.stage == Stage::Result)
    }

    pub fn add(&mut self, text: Text) {
        if self.shows_content() {
            self.line.append(text);
        }
    }

    /// Adds a tick or a picture, which is struck out or hidden with the text around it.
    pub fn add_object(&mut self, mut object: Text, font: &Font) {
        if !font.is_removed {
            object.mark(|marks| marks.is_struck |= font.is_struck || font.is_struck_twice);
            self.add(object);
        }
    }

    pub fn begin_field(&mut self, font: &Font) {
        let stage = if font.is_removed { Stage::Done } else { Stage::Instruction };
        let marks = font.marks(self.backdrop);
        self.fields.push(Field { instruction: String::new(), stage, control: None, marks, link: None });
    }

    pub fn add_instruction(&mut self, words: &str) {
        if let Some(field) = self.fields.iter_mut().rfind(|field| field.stage == Stage::Instruction) {
            field.instruction.push_str(words);
        }
    }

    /// Gives the field that has just begun what it shows in place of its result, such as a tick.
    pub fn set_control(&mut self, control: Option<Text>) {
        if let Some(field) = self.fields.last_mut() {
            field.control = control;
        }
    }

    pub fn begin_field_result(&mut self) {
        let Some(mut field) = self.fields.pop_if(|field| field.stage == Stage::Instruction) else { return };
        let shown = field.control.take().or_else(|| fields::computed(&field.instruction, &field.marks));
        field.stage = if shown.is_some() { Stage::Done } else { Stage::Result };
        field.link = fields::link(&field.instruction);
        self.has_contents_field |= fields::is_of_kind(&field.instruction, "TOC");
        let mut shown = shown.unwrap_or_default();
        shown.mark(|marks| marks.is_struck |= field.marks.is_struck);
        self.add(shown);
        self.fields.push(field);
    }

    pub fn end_field(&mut self) {
        self.begin_field_result();
        self.fields.pop();
    }

    pub fn end_paragraph(&mut self, format: &Format, lists: &mut Lists) {
        // A field that never ends must not swallow the rest of the document.
        self.fields.retain(|field| field.stage == Stage::Result);
        if format.runs_on && (self.line.is_blank() || format.list.is_none()) {
            return;
        }
        let text = std::mem::take(&mut self.line);
        let item = format.list.and_then(|list| lists.next(list, format.list_depth));
        let is_in_contents =
            format.is_in_contents || (self.has_contents_field && text.plain().contains('\t'));
        self.has_contents_field =
            self.fields.iter().any(|field| fields::is_of_kind(&field.instruction, "TOC"));
        let label = match &item {
            Some(item) => item.label.as_deref().unwrap_or(if text.is_blank() { "" } else { "-" }),
            // As an item of a list, a line of the contents is not taken for the heading that it repeats.
            None if is_in_contents && !text.is_blank() => "-",
            None => "",
        };
        let labelled = |text: Text| {
            if label.is_empty() { text } else { Text::joined([label.into(), text.trimmed()], " ") }
        };
        if let Some(level) = format.heading_level.filter(|_| !is_in_contents && !text.is_blank()) {
            let text = Text::joined(text.lines(), " ").trimmed();
            let text = if label == "-" { text } else { labelled(text) };
            self.blocks.push(Block::Heading { level: level.min(DEEPEST_HEADING), text });
            self.outer.clear();
        } else if !text.is_blank() || !label.is_empty() {
            let points = format
                .indent
                .map(|indent| indent - format.hanging)
                .or(item.as_ref().and_then(|item| item.indent));
            let indent = Indent { points: points.unwrap_or(0.0), is_item: item.is_some() };
            let indent = self.depth_of(indent, format);
            let lines =
                labelled(text).lines().into_iter().map(Text::trimmed_at_end).filter(|line| !line.is_blank());
            self.blocks.extend(lines.map(|text| Block::Paragraph { indent, text }));
        }
        self.blocks.append(&mut self.anchored);
    }

    /// How many of the paragraphs before it this one stands under. A list is not under the text that leads to it.
    fn depth_of(&mut self, indent: Indent, format: &Format) -> u8 {
        let is_top_item = indent.is_item && format.list_depth == 0;
        let own = if is_top_item { 0.0 } else { indent.points };
        self.first_indent.get_or_insert((!format.is_centred_or_right).then_some(own));
        if format.is_centred_or_right {
            return 0;
        }
        while self.outer.pop_if(|outer| outer.points > indent.points - INDENT_STEP).is_some() {}
        let depth = self.outer.iter().filter(|outer| outer.is_item || !indent.is_item).count();
        let least = if indent.is_item && indent.points == 0.0 { format.list_depth } else { 0 };
        self.outer.push(indent);
        depth.max(least).min(8) as u8
    }

    pub fn add_table(&mut self, rows: &[table::Row]) {
        self.blocks.extend(table::blocks(rows));
    }

    pub fn into_blocks(mut self) -> Vec<Block> {
        self.end_paragraph(&Format::default(), &mut Lists::default());
        self.blocks
    }

    pub fn into_cell(self) -> table::Cell {
        table::Cell {
            indent: self.first_indent.flatten(),
            text: table::cell_text(self.into_blocks()),
            ..table::Cell::default()
        }
    }
}
