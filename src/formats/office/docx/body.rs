//! Paragraphs, runs and tables, in the body or in any other part that has them.

use std::cell::RefCell;
use std::collections::BTreeMap;

use super::floating::Floating;
use super::styles::{Looks, Styles, shading};
use crate::document::{Block, Omission, Rgb, Text};
use crate::formats::element::Element;
use crate::formats::office::source::{Source, has_switch, is_switched_on, members, value};
use crate::formats::office::word::{self, Lists, Notes, Story};
use crate::formats::office::{equation, symbols, table};

/// What all the parts of a document draw on.
pub(super) struct Shared {
    styles: Styles,
    lists: RefCell<Lists>,
    /// The footnotes, endnotes and comments that have not been cited yet, by their ids.
    pub remarks: RefCell<[BTreeMap<i64, Vec<Block>>; 3]>,
    pub notes: RefCell<Notes>,
    /// The parts of the headers and footers that are shown.
    pub margins: RefCell<Vec<String>>,
}

impl Shared {
    pub fn new(styles: Styles, lists: Lists) -> Self {
        let (remarks, notes, margins) = Default::default();
        Self { styles, lists: lists.into(), remarks, notes, margins }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Reader<'a> {
    pub source: Source<'a>,
    pub shared: &'a Shared,
}

/// Where the content of one paragraph goes.
struct Paragraph<'a, 'b> {
    story: &'b mut Story,
    floating: Floating<'a>,
}

impl<'a> Reader<'a> {
    pub fn blocks(&self, parent: &Element, backdrop: Option<Rgb>) -> Vec<Block> {
        self.story(parent, backdrop).into_blocks()
    }

    fn story(&self, parent: &Element, backdrop: Option<Rgb>) -> Story {
        let mut story = Story::on(backdrop);
        members(parent).for_each(|element| self.add_block(element, &mut story));
        story
    }

    pub fn add_block(&self, element: &Element, story: &mut Story) {
        match element.name() {
            "p" => self.add_paragraph(element, story),
            "tbl" => story.add_table(&self.table(element, story.backdrop)),
            "altChunk" => story.blocks.extend(self.chunk(element)),
            "sectPr" => self.note_margins(element),
            "background" => {
                story.backdrop = element.attribute("color").and_then(|colour| Rgb::parse(&colour))
            }
            "sdt" if is_control(element) => self.add_paragraph_of(std::slice::from_ref(element), None, story),
            "oMathPara" | "oMath" | "r" => self.add_paragraph_of(std::slice::from_ref(element), None, story),
            "AlternateContent" => {
                element.children.iter().take(1).for_each(|choice| self.add_block(choice, story))
            }
            name if is_passed_over(name) => {}
            _ => members(element).for_each(|inner| self.add_block(inner, story)),
        }
    }

    fn add_paragraph(&self, element: &Element, story: &mut Story) {
        let properties = element.child("pPr");
        self.add_paragraph_of(&element.children, properties, story);
        if let Some(section) = properties.and_then(|properties| properties.child("sectPr")) {
            self.note_margins(section);
        }
    }

    fn add_paragraph_of(&self, content: &[Element], properties: Option<&Element>, story: &mut Story) {
        let looks = self.shared.styles.of_paragraph(properties);
        if content.iter().any(has_drawing_behind_text) {
            story.backdrop = None;
        }
        let usual = story.backdrop;
        story.backdrop = looks.format.shading.or(usual);
        let reader = *self;
        let text_box = Box::new(move |content: &Element, backdrop| reader.blocks(content, backdrop));
        let mut paragraph = Paragraph { story, floating: Floating::new(self.source, text_box) };
        content.iter().for_each(|element| self.add_inline(element, &looks, &mut paragraph));
        with_drawings(paragraph).end_paragraph(&looks.format, &mut self.shared.lists.borrow_mut());
        story.backdrop = usual;
    }

    fn add_inline(&self, element: &Element, looks: &Looks, paragraph: &mut Paragraph<'a, '_>) {
        let add_content = |parent: &Element, looks: &Looks, paragraph: &mut Paragraph<'a, '_>| {
            members(parent).for_each(|inner| self.add_inline(inner, looks, paragraph));
        };
        match element.name() {
            "r" => self.add_run(element, looks, paragraph),
            "hyperlink" => {
                let mut looks = looks.clone();
                let place = element.attribute("anchor").map(|place| format!("#{place}")).unwrap_or_default();
                let target = self.source.target(element, "id").filter(|target| !target.starts_with('#'));
                looks.font.link = target.map(|target| format!("{target}{place}").into());
                add_content(element, &looks, paragraph);
            }
            "fldSimple" => {
                paragraph.story.begin_field(&looks.font);
                paragraph.story.add_instruction(&element.attribute("instr").unwrap_or_default());
                paragraph.story.begin_field_result();
                add_content(element, looks, paragraph);
                paragraph.story.end_field();
            }
            "sdt" => {
                let settings = element.child("sdtPr");
                if let Some(check_box) = settings.and_then(|settings| settings.child("checkbox")) {
                    let font = self
                        .shared
                        .styles
                        .of_run(looks, element.find("r").and_then(|run| run.child("rPr")))
                        .font;
                    return paragraph.story.add_object(word::tick(has_switch(check_box, "checked")), &font);
                }
                let mut looks = looks.clone();
                // The prompt of a control that is not filled in is no value.
                if settings.is_some_and(|settings| has_switch(settings, "showingPlcHdr")) {
                    (looks.font.colour, looks.font.is_colour_decorative) = (Some(Rgb(0x808080)), false);
                }
                add_content(element, &looks, paragraph);
                paragraph.story.add(word::choice(Text::default(), &choices(element)));
            }
            "oMath" | "oMathPara" => {
                let run = |run: &Element| {
                    let properties = run.children.iter().rfind(|child| child.name() == "rPr");
                    let words: String = run.all("t").map(|words| words.text.as_str()).collect();
                    let font = self.shared.styles.of_run(looks, properties).font;
                    if run.child("del").is_some() { Text::default() } else { font.text(&words, None) }
                };
                let inserted = |own: &Element| run(own.child("ins").unwrap_or(own));
                paragraph.story.add(equation::whole(element, &inserted));
            }
            "AlternateContent" => {
                element.children.iter().take(1).for_each(|choice| add_content(choice, looks, paragraph))
            }
            "subDoc" | "contentPart" => self.source.extras.omit(Omission::UnknownContent),
            name if is_passed_over(name) => {}
            _ => add_content(element, looks, paragraph),
        }
    }

    fn add_run(&self, run: &Element, outer: &Looks, paragraph: &mut Paragraph<'a, '_>) {
        let looks = self.shared.styles.of_run(outer, run.child("rPr"));
        let font = &looks.font;
        for element in members(run) {
            let story = &mut *paragraph.story;
            match element.name() {
                "t" => match &looks.symbol_font {
                    Some(name) => story.add_words(&symbols::decoded(&element.text, name, true), font),
                    None => story.add_words(&element.text, font),
                },
                "tab" | "ptab" => story.add_words("\t", font),
                "br" | "cr" => story.add_words("\n", font),
                "noBreakHyphen" => story.add_words("-", font),
                "sym" | "symEx" => {
                    let code = element.attribute("char").and_then(|code| u32::from_str_radix(&code, 16).ok());
                    let symbol = symbols::character(
                        &element.attribute("font").unwrap_or_default(),
                        code.unwrap_or(0x20),
                    );
                    story.add_words(&symbol.to_string(), font);
                }
                // The reading only helps to pronounce the word.
                "ruby" => element.all("rubyBase").for_each(|base| self.add_inline(base, &looks, paragraph)),
                "instrText" => story.add_instruction(&element.text),
                "fldChar" => match element.attribute("fldCharType").as_deref() {
                    Some("begin") => {
                        story.begin_field(font);
                        story.set_control(element.child("ffData").and_then(form_field));
                    }
                    Some("separate") => story.begin_field_result(),
                    _ => story.end_field(),
                },
                _ if font.is_removed => {}
                "footnoteReference" | "endnoteReference" => {
                    let is_endnote = element.name() == "endnoteReference";
                    let note = self.take_remark(usize::from(is_endnote), element);
                    story.add(self.shared.notes.borrow_mut().cite(is_endnote, note));
                }
                "commentReference" => story.add(Block::flattened(self.take_remark(2, element))),
                "drawing" | "pict" | "object" => {
                    let inline = paragraph.floating.add(element);
                    story.add_object(inline, font);
                }
                "rPr"
                | "delText"
                | "delInstrText"
                | "softHyphen"
                | "lastRenderedPageBreak"
                | "annotationRef"
                | "footnoteRef"
                | "endnoteRef"
                | "separator"
                | "continuationSeparator"
                | "pgNum" => {}
                _ => self.source.extras.omit(Omission::UnknownContent),
            }
        }
    }

    fn take_remark(&self, kind: usize, reference: &Element) -> Vec<Block> {
        reference
            .number("id")
            .and_then(|id| self.shared.remarks.borrow_mut()[kind].remove(&id))
            .unwrap_or_default()
    }

    fn table(&self, element: &Element, mut backdrop: Option<Rgb>) -> Vec<table::Row> {
        if let Some(properties) = element.child("tblPr") {
            let style = value(properties, "tblStyle").unwrap_or_default();
            if self.shared.styles.cancels_text(&style) {
                self.source.extras.omit(Omission::TableStyle);
            }
            let is_styled = self.shared.styles.has_shading(&style);
            backdrop = properties.child("shd").and_then(shading).or(backdrop).filter(|_| !is_styled);
        }
        let mut rows = Vec::new();
        for source_row in unwrapped(element, "tr") {
            let mut row = table::Row::default();
            if let Some(properties) = source_row.child("trPr") {
                if properties.child("del").is_some() {
                    continue;
                }
                row.is_repeated = has_switch(properties, "tblHeader");
                row.skip(
                    properties.child("gridBefore").and_then(|skipped| skipped.number("val")).unwrap_or(0),
                );
            }
            for cell in unwrapped(source_row, "tc") {
                let property = |name| cell.child("tcPr")?.child(name);
                let continues = |name| {
                    property(name)
                        .is_some_and(|merge| merge.attribute("val").is_none_or(|value| value != "restart"))
                };
                let columns = property("gridSpan").and_then(|span| span.number("val")).unwrap_or(1);
                // What lies under a merged cell is not shown.
                if continues("vMerge") {
                    row.push(table::Cell { continues_above: true, ..table::Cell::default() }, columns);
                } else if continues("hMerge") || property("cellDel").is_some() {
                    row.skip(columns);
                } else {
                    let fill = property("shd").and_then(shading);
                    let is_crossed = property("tcBorders")
                        .is_some_and(|borders| has_switch(borders, "tl2br") || has_switch(borders, "tr2bl"));
                    row.push(
                        table::Cell { fill, is_crossed, ..self.story(cell, fill.or(backdrop)).into_cell() },
                        columns,
                    );
                }
            }
            rows.push(row);
        }
        rows
    }

    /// Another file, often a web page, that Word shows in this place.
    fn chunk(&self, element: &Element) -> Vec<Block> {
        // Under this name, a web page is read as Word shows it, and not as its source.
        let read = |part: &str| self.source.extras.read_inner(".doc", self.source.bytes(part)?);
        match self.source.target(element, "id").and_then(read) {
            Some(document) => {
                let mut blocks = Vec::from_iter(document.parts.into_iter().flat_map(|part| part.blocks));
                if let Some(Block::Source { line, .. }) = blocks.last_mut() {
                    *line = format!("{}\n", line.trim_end());
                }
                blocks
            }
            _ => {
                self.source.extras.omit(Omission::EmbeddedFiles);
                Vec::new()
            }
        }
    }

    /// A section keeps the header of its first page even while that is switched off.
    fn note_margins(&self, section: &Element) {
        let is_shown = |reference: &&Element| {
            let is_of_first_page = reference.attribute("type").is_some_and(|kind| kind == "first");
            !is_of_first_page || section.child("titlePg").is_some_and(is_switched_on)
        };
        let references =
            section.all("headerReference").chain(section.all("footerReference")).filter(is_shown);
        let parts = references.filter_map(|reference| self.source.target(reference, "id"));
        self.shared.margins.borrow_mut().extend(parts.map(String::from));
    }
}

/// The story, in which the paragraph is now followed by its drawings.
fn with_drawings<'b>(paragraph: Paragraph<'_, 'b>) -> &'b mut Story {
    paragraph.story.anchored.extend(paragraph.floating.into_blocks());
    paragraph.story
}

fn has_drawing_behind_text(element: &Element) -> bool {
    let is_behind =
        |shape: &Element| shape.attribute("style").is_some_and(|style| style.contains("z-index:-"));
    match element.name() {
        "anchor" => element.is_on("behindDoc"),
        "pict" => element.children.iter().any(is_behind),
        _ => element.children.iter().any(has_drawing_behind_text),
    }
}

/// Properties, and what a tracked change took away.
fn is_passed_over(name: &str) -> bool {
    name.ends_with("Pr") || matches!(name, "del" | "moveFrom")
}

/// The rows of a table or the cells of a row, which content controls may stand around.
fn unwrapped<'e>(parent: &'e Element, name: &str) -> Vec<&'e Element> {
    let found = members(parent).flat_map(|child| match child.name() {
        own if own == name => vec![child],
        "sdt" | "sdtContent" | "customXml" | "ins" | "moveTo" => unwrapped(child, name),
        _ => Vec::new(),
    });
    found.collect()
}

/// Whether a content control holds one value, rather than whole paragraphs.
fn is_control(control: &Element) -> bool {
    control.child("sdtPr").is_some_and(|settings| {
        ["checkbox", "dropDownList", "comboBox"].iter().any(|kind| settings.child(kind).is_some())
    })
}

fn choices(control: &Element) -> Vec<String> {
    let list = control
        .child("sdtPr")
        .and_then(|settings| settings.child("dropDownList").or(settings.child("comboBox")));
    // The prompt to choose is an item without a value.
    let name = |item: &Element| {
        let value = item.attribute("value").filter(|value| !value.is_empty())?;
        Some(item.attribute("displayText").unwrap_or(value).into_owned())
    };
    list.iter().flat_map(|list| list.all("listItem")).filter_map(name).collect()
}

/// A check box or a drop-down list of the older kind.
fn form_field(data: &Element) -> Option<Text> {
    if let Some(check_box) = data.child("checkBox") {
        return Some(word::tick(
            check_box.child("checked").or(check_box.child("default")).is_some_and(is_switched_on),
        ));
    }
    let list = data.child("ddList")?;
    let entries = Vec::from_iter(
        list.all("listEntry").map(|entry| entry.attribute("val").unwrap_or_default().into_owned()),
    );
    let chosen = list
        .child("result")
        .or(list.child("default"))
        .and_then(|chosen| chosen.number("val"))
        .unwrap_or(0_usize);
    Some(word::choice(entries.get(chosen)?.as_str().into(), &entries))
}
