//! A draw.io file as the labels and arrows of each of its pages.

mod label;

use std::collections::{HashMap, HashSet};

use base64::prelude::*;
use flate2::read::DeflateDecoder;
use percent_encoding::percent_decode;
use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use super::xml::attribute;
use super::{Budget, MAX_BYTES, Unreadable, part};
use crate::document::{self, Block, Document, Layout, Omission, Part, Text};

const MAX_CELLS: usize = 100_000;
/// An arrow repeats the labels at its ends, so only their beginning.
const MAX_END_CHARS: usize = 60;
const MAX_NESTING: usize = 8;

/// A shape, an arrow, a group or a layer.
#[derive(Default)]
struct Cell {
    id: String,
    parent: String,
    label: Text,
    arrow: Option<Arrow>,
}

struct Arrow {
    source: Option<String>,
    target: Option<String>,
    /// Whether its source and its target have an arrowhead.
    heads: [bool; 2],
}

#[derive(Default)]
struct Page {
    name: String,
    cells: Vec<Cell>,
}

/// `None` for any other text. A `.drawio.svg` keeps the diagram in an attribute.
pub(super) fn read(
    text: &str,
    wanted: Option<&str>,
    budget: &Budget,
) -> Option<Result<Document, Unreadable>> {
    let root = root(text)?;
    match root.name().as_ref() {
        "mxfile" | "mxGraphModel" => Some(read_pages(text, wanted, budget)),
        "svg" => {
            let content = attribute(&root, "content").filter(|content| content.starts_with("<mxfile"))?;
            Some(read_pages(&content, wanted, budget))
        }
        _ => None,
    }
}

fn root(text: &str) -> Option<BytesStart<'_>> {
    let mut reader = Reader::from_str(Some(text.trim_start()).filter(|text| text.starts_with('<'))?);
    loop {
        match reader.read_event().ok()? {
            Event::Start(tag) => return Some(tag),
            Event::Eof => return None,
            _ => {}
        }
    }
}

fn read_pages(xml: &str, wanted: Option<&str>, budget: &Budget) -> Result<Document, Unreadable> {
    let mut parser = Parser { pages: Vec::new(), count: 0, budget };
    parser.parse(xml, true)?;
    let arrows = || parser.pages.iter().flat_map(|page| &page.cells).filter_map(|cell| cell.arrow.as_ref());
    let has_loose_arrows = arrows().any(|arrow| arrow.source.is_none() || arrow.target.is_none());
    let parts = parser.pages.iter().map(|page| Part::new(&page.name, describe(&page.cells)));
    let document = Document::new(Layout::Diagrams, parts.collect());
    Ok(part::narrowed(document.omitting(has_loose_arrows.then_some(Omission::LooseArrows)), wanted))
}

struct Parser<'a> {
    pages: Vec<Page>,
    count: usize,
    budget: &'a Budget,
}

impl Parser<'_> {
    fn parse(&mut self, xml: &str, may_be_compressed: bool) -> Result<(), Unreadable> {
        let mut reader = Reader::from_str(xml);
        // A cell with a link or properties has its id and label on an element around it.
        let mut wrapper = None;
        let mut depth = 0_usize;
        loop {
            let event = reader.read_event().map_err(|_| Unreadable::Damaged)?;
            depth += usize::from(matches!(event, Event::Start(_)));
            match event {
                Event::Eof if depth == 0 => return Ok(()),
                Event::Eof => return Err(Unreadable::Damaged),
                Event::End(_) => depth = depth.saturating_sub(1),
                Event::Text(text) if may_be_compressed && !text.trim().is_empty() => {
                    self.parse(&self.inflate(text.trim())?, false)?;
                }
                Event::Start(tag) | Event::Empty(tag) => match tag.name().as_ref() {
                    "diagram" => self.add_page(attribute(&tag, "name"))?,
                    "object" | "UserObject" => wrapper = Some(tag),
                    "mxCell" => self.add_cell(cell(&tag, wrapper.take().as_ref()))?,
                    _ => {}
                },
                _ => {}
            }
        }
    }

    /// A compressed page is its XML, percent-encoded, deflated and then in base64.
    fn inflate(&self, text: &str) -> Result<String, Unreadable> {
        let deflated = BASE64_STANDARD.decode(text).map_err(|_| Unreadable::Damaged)?;
        let encoded = self.budget.unpack(DeflateDecoder::new(&deflated[..]))?;
        if encoded.len() > MAX_BYTES {
            return Err(Unreadable::TooMuchContent);
        }
        Ok(percent_decode(&encoded).decode_utf8_lossy().into_owned())
    }

    fn add_page(&mut self, name: Option<String>) -> Result<(), Unreadable> {
        let name = name.unwrap_or_else(|| (self.pages.len() + 1).to_string());
        self.pages.push(Page { name, cells: Vec::new() });
        self.count_one()
    }

    fn add_cell(&mut self, cell: Cell) -> Result<(), Unreadable> {
        if self.pages.is_empty() {
            self.add_page(None)?;
        }
        if let Some(page) = self.pages.last_mut() {
            page.cells.push(cell);
        }
        self.count_one()
    }

    fn count_one(&mut self) -> Result<(), Unreadable> {
        self.count += 1;
        if self.count > MAX_CELLS { Err(Unreadable::TooMuchContent) } else { self.budget.check_time() }
    }
}

fn cell(tag: &BytesStart<'_>, wrapper: Option<&BytesStart<'_>>) -> Cell {
    let style = attribute(tag, "style").unwrap_or_default();
    let value = wrapper.map_or_else(|| attribute(tag, "value"), |wrapper| attribute(wrapper, "label"));
    let has_head = |end| label::style_value(&style, end).map(|head| head != "none");
    let heads = [has_head("startArrow").unwrap_or(false), has_head("endArrow").unwrap_or(true)];
    let arrow = || Arrow { source: attribute(tag, "source"), target: attribute(tag, "target"), heads };
    let mut label = label::text(&value.unwrap_or_default(), &style);
    if attribute(tag, "visible").as_deref() == Some("0") {
        label.mark(|marks| marks.is_hidden = true);
    }
    Cell {
        id: attribute(wrapper.unwrap_or(tag), "id").unwrap_or_default(),
        parent: attribute(tag, "parent").unwrap_or_default(),
        label,
        arrow: (attribute(tag, "edge").as_deref() == Some("1")).then(arrow),
    }
}

/// Each label, indented under the shape that holds it, and then the arrows.
fn describe(cells: &[Cell]) -> Vec<Block> {
    let by_id: HashMap<&str, &Cell> = cells.iter().map(|cell| (cell.id.as_str(), cell)).collect();
    let ancestors = |cell: &Cell| {
        let parent = |cell: &Cell| by_id.get(cell.parent.as_str()).copied();
        std::iter::successors(parent(cell), move |cell| parent(cell)).take(MAX_NESTING)
    };
    let arrow_ids: HashSet<&str> =
        cells.iter().filter(|cell| cell.arrow.is_some()).map(|cell| cell.id.as_str()).collect();
    let mut arrow_labels: HashMap<&str, Vec<&Text>> = HashMap::new();
    let mut first_label_inside: HashMap<&str, &Text> = HashMap::new();
    let mut blocks = Vec::new();
    for cell in cells.iter().filter(|cell| cell.arrow.is_none() && !cell.label.is_blank()) {
        if arrow_ids.contains(cell.parent.as_str()) {
            arrow_labels.entry(&cell.parent).or_default().push(&cell.label);
        } else {
            first_label_inside.entry(&cell.parent).or_insert(&cell.label);
            let indent = ancestors(cell).filter(|ancestor| !ancestor.label.is_blank()).count() as u8;
            blocks.push(Block::Paragraph { indent, text: cell.label.clone() });
        }
    }
    // A shape without a label, such as a group or a table's row, goes by the first label inside it.
    let end = |id: &Option<String>| {
        let Some(cell) = id.as_deref().and_then(|id| by_id.get(id)) else { return Text::from("?") };
        let inner = first_label_inside.get(cell.id.as_str()).copied();
        let label = Some(&cell.label).filter(|label| !label.is_blank()).or(inner);
        label.map_or_else(|| "(no label)".into(), |label| label.start(MAX_END_CHARS))
    };
    for cell in cells {
        let Some(arrow) = &cell.arrow else { continue };
        let labels =
            [&cell.label].into_iter().chain(arrow_labels.remove(cell.id.as_str()).unwrap_or_default());
        let label = Text::joined(labels.filter(|label| !label.is_blank()).cloned(), " ");
        if arrow.source.is_some() || arrow.target.is_some() || !label.is_blank() {
            blocks.push(
                document::Arrow::drawn([end(&arrow.source), end(&arrow.target)], arrow.heads, label).into(),
            );
        }
    }
    blocks
}
