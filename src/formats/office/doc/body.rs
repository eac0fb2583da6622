//! A stretch of characters as paragraphs and tables. Control characters stand for fields, notes and pictures.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::Range;

use super::file::{File, Subdocument, Table, take_string};
use super::lists;
use super::objects::{Objects, form_field};
use super::properties::{self, Looks, Styles};
use super::rows::{RowFormat, in_columns};
use crate::document::{Block, Rgb};
use crate::formats::office::compound::{At, Compound};
use crate::formats::office::extras::Extras;
use crate::formats::office::word::{self, Lists, Notes, Story};
use crate::formats::office::{symbols, table};

const PICTURE: u16 = 0x01;
const CELL_END: u16 = 0x07;
const DRAWING: u16 = 0x08;
const SECTION_END: u16 = 0x0C;
const PARAGRAPH_END: u16 = 0x0D;
const FIELD_BEGIN: u16 = 0x13;
const FIELD_RESULT: u16 = 0x14;
const FIELD_END: u16 = 0x15;

const MAX_TABLE_DEPTH: u32 = 16;

enum Remark {
    Footnote,
    Endnote,
    Comment { author: Option<String> },
}

struct Paragraph {
    /// With the character that ends it.
    characters: Range<usize>,
    /// How many tables it stands in.
    depth: u32,
    ends_cell: bool,
    ends_row: bool,
}

pub(super) struct Reader<'a> {
    file: &'a File<'a>,
    styles: Styles<'a>,
    lists: RefCell<Lists>,
    /// Those that have not been cited yet, with their characters, by the position that cites them.
    remarks: RefCell<BTreeMap<usize, (Remark, Range<usize>)>>,
    notes: RefCell<Notes>,
    objects: Objects<'a>,
}

impl<'a> Reader<'a> {
    pub fn new(file: &'a File<'a>, container: Compound<'a>, extras: &'a Extras<'a>) -> Self {
        let names = &mut file.table(Table::Authors);
        let authors = Vec::from_iter(std::iter::from_fn(|| (!names.is_empty()).then(|| take_string(names))));
        let mut remarks = BTreeMap::new();
        let mut add = |references, size, texts, kind: &dyn Fn(&[u8]) -> Remark| {
            let found = file.positions(references, size).zip(file.stories(texts));
            remarks.extend(found.map(|((position, data), characters)| (position, (kind(data), characters))));
        };
        add(Table::FootnoteReferences, 2, Subdocument::Footnotes, &|_| Remark::Footnote);
        add(Table::EndnoteReferences, 2, Subdocument::Endnotes, &|_| Remark::Endnote);
        add(Table::CommentReferences, 30, Subdocument::Comments, &|data| Remark::Comment {
            author: authors.get(usize::from(data.u16_at(20))).cloned(),
        });
        Self {
            file,
            styles: Styles::new(file),
            lists: lists::read(file).into(),
            remarks: remarks.into(),
            notes: RefCell::default(),
            objects: Objects::new(file, container, extras),
        }
    }

    pub fn blocks(&self, characters: Range<usize>, backdrop: Option<Rgb>) -> Vec<Block> {
        let is_body = characters == self.file.range_of(Subdocument::Body);
        self.story(&self.paragraphs(characters), 0, backdrop, is_body).into_blocks()
    }

    fn paragraphs(&self, characters: Range<usize>) -> Vec<Paragraph> {
        let all = &self.file.characters;
        let mut start = characters.start;
        let paragraph = |units: &[u16]| {
            let end = start + units.len();
            let changes = properties::of_paragraph(self.file, end - 1).1;
            let operand = |code| changes.iter().rfind(|(own, _)| *own == code).map(|(_, operand)| *operand);
            let is_on = |code| operand(code).is_some_and(|switch| switch.u8_at(0) != 0);
            Paragraph {
                characters: std::mem::replace(&mut start, end)..end,
                depth: operand(0x6649)
                    .map_or(is_on(0x2416).into(), |depth| depth.u32_at(0))
                    .min(MAX_TABLE_DEPTH),
                // Each has one code for the outermost table, and one for those inside it.
                ends_cell: all[end - 1] == CELL_END || is_on(0x244B),
                ends_row: is_on(0x2417) || is_on(0x244C),
            }
        };
        let units = all.get(characters.start..characters.end.min(all.len())).unwrap_or_default();
        let mut position = characters.start;
        let is_end = |unit: &u16| {
            position += 1;
            // The end of a section is the same character as a page break, which ends no paragraph.
            [PARAGRAPH_END, CELL_END].contains(unit)
                || (*unit == SECTION_END && self.file.ends_paragraph(position - 1))
        };
        units.split_inclusive(is_end).map(paragraph).collect()
    }

    fn story(&self, paragraphs: &[Paragraph], depth: u32, backdrop: Option<Rgb>, is_body: bool) -> Story {
        let mut story = Story::on(backdrop);
        for group in paragraphs.chunk_by(|one, next| one.depth > depth && next.depth > depth) {
            match group {
                [paragraph] if paragraph.depth <= depth => {
                    self.add_paragraph(&paragraph.characters, &mut story)
                }
                _ => story.add_table(&self.table(group, depth + 1, story.backdrop)),
            }
            if is_body {
                story.blocks.append(&mut self.notes.borrow_mut().pending);
            }
        }
        story
    }

    fn table(&self, paragraphs: &[Paragraph], depth: u32, backdrop: Option<Rgb>) -> Vec<table::Row> {
        let ends_row = |paragraph: &Paragraph| paragraph.depth == depth && paragraph.ends_row;
        let row = |paragraphs: &[Paragraph]| {
            let (last, before) = paragraphs.split_last()?;
            let end = last.characters.end - 1;
            // A row that a tracked change deleted has its end deleted too.
            if self.styles.of_run(&Looks::default(), self.file.of_character(end).0).is_deleted {
                return None;
            }
            let format = RowFormat::new(&properties::of_paragraph(self.file, end).1);
            let cells = if ends_row(last) { before } else { paragraphs };
            let cell = |(index, paragraphs): (usize, &[Paragraph])| {
                let fill = format.cells.get(index).and_then(|cell| cell.fill);
                self.story(paragraphs, depth, fill.or(backdrop.filter(|_| !format.has_style)), false)
                    .into_cell()
            };
            let cells = cells
                .split_inclusive(|paragraph| paragraph.depth == depth && paragraph.ends_cell)
                .enumerate()
                .map(cell)
                .collect();
            Some((format, cells))
        };
        in_columns(paragraphs.split_inclusive(ends_row).filter_map(row).collect())
    }

    fn add_paragraph(&self, characters: &Range<usize>, story: &mut Story) {
        let (style, changes) = properties::of_paragraph(self.file, characters.end - 1);
        let mut paragraph = self.styles.of_paragraph(style, &changes);
        if self.objects.has_drawing_behind(characters) {
            story.backdrop = None;
        }
        let usual = story.backdrop;
        story.backdrop = paragraph.format.shading.or(usual);
        let (mut position, mut anchors) = (characters.start, Vec::new());
        while position < characters.end {
            let (lists, run_end) = self.file.of_character(position);
            let looks = self.styles.of_run(&paragraph, lists);
            let run = &self.file.characters[position..run_end.min(characters.end)];
            for units in run.chunk_by(|one, next| *one >= 0x20 && *next >= 0x20) {
                match units[0] {
                    DRAWING if !looks.font.is_removed => anchors.push(position),
                    PARAGRAPH_END => paragraph.format.runs_on = looks.font.is_removed,
                    _ => self.add_characters(units, &looks, story),
                }
                self.add_remarks(position..position + units.len(), &looks, story);
                position += units.len();
            }
        }
        story.anchored.extend(
            self.objects.drawings(&anchors, &|characters, backdrop| self.blocks(characters, backdrop)),
        );
        story.end_paragraph(&paragraph.format, &mut self.lists.borrow_mut());
        story.backdrop = usual;
    }

    /// Words, or one control character.
    fn add_characters(&self, units: &[u16], looks: &Looks, story: &mut Story) {
        let font = &looks.font;
        match (units[0], looks.object) {
            (FIELD_BEGIN, _) => story.begin_field(font),
            (FIELD_RESULT, object) => {
                if let Some(object) = object.filter(|_| looks.is_embedded_object && !font.is_removed) {
                    story.set_control(self.objects.embedded_file(object));
                }
                story.begin_field_result();
            }
            (FIELD_END, _) => story.end_field(),
            (PICTURE, Some(offset)) if looks.is_form_field => {
                story.set_control(form_field(self.file.data.after(offset as usize)))
            }
            (PICTURE, Some(offset)) if !font.is_removed && story.shows_content() => {
                story.add_object(self.objects.inline_picture(offset as usize), font);
            }
            (0x09, _) => story.add_words("\t", font),
            (0x0B | SECTION_END | 0x0E, _) => story.add_words("\n", font),
            (0x1E, _) => story.add_words("-", font),
            (..0x20, _) => {}
            _ if let Some((number, code)) = looks.symbol => {
                let name = self.styles.font_names.get(usize::from(number)).map_or("", String::as_str);
                story.add_words(&symbols::character(name, code.into()).to_string().repeat(units.len()), font);
            }
            _ => {
                story.add_words(&symbols::decoded(&String::from_utf16_lossy(units), "Wingdings", false), font)
            }
        }
    }

    fn add_remarks(&self, positions: Range<usize>, looks: &Looks, story: &mut Story) {
        let cited = Vec::from_iter(self.remarks.borrow_mut().extract_if(positions, |_, _| true));
        for (_, (remark, characters)) in cited {
            let blocks = self.blocks(characters, Some(Rgb::WHITE));
            match remark {
                Remark::Comment { author } => story.add(word::comment(author.as_deref(), blocks)),
                _ if looks.font.is_removed => {}
                note => story.add(self.notes.borrow_mut().cite(matches!(note, Remark::Endnote), blocks)),
            }
        }
    }
}
