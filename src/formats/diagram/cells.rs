//! The pages of a draw.io file, and the cells on each, as the file stores them.

use base64::prelude::*;
use flate2::read::DeflateDecoder;
use kurbo::{Point, Rect};
use percent_encoding::percent_decode;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use crate::formats::{Budget, Unreadable};

#[derive(Default)]
pub(super) struct Page {
    pub name: String,
    pub background: Option<String>,
    /// From the bottom one to the top one.
    pub cells: Vec<Cell>,
}

/// A shape, an arrow, a group or a layer.
#[derive(Default)]
pub(super) struct Cell {
    pub id: String,
    pub parent: String,
    pub value: String,
    pub tooltip: Option<String>,
    /// As in `rounded=1;html=1;`.
    style: String,
    pub is_shape: bool,
    pub is_edge: bool,
    pub is_invisible: bool,
    /// Measured from its parent's corner.
    pub frame: Option<Rect>,
    /// The shapes that an edge's ends are glued to, and where those ends lie otherwise.
    pub glued_to: [Option<String>; 2],
    pub ends: [Option<Point>; 2],
}

impl Cell {
    pub fn style(&self, key: &str) -> Option<&str> {
        self.style.split(';').find_map(|setting| setting.strip_prefix(key)?.strip_prefix('='))
    }

    /// Such as `ellipse`, `text` or `mxgraph.arrows2.arrow`. Empty for a plain box.
    pub fn kind(&self) -> &str {
        self.style("shape")
            .or(self.style.split(';').next().filter(|first| !first.contains('=')))
            .unwrap_or_default()
    }
}

pub(super) fn attribute(tag: &BytesStart<'_>, name: &str) -> Option<String> {
    Some(tag.try_get_attribute(name).ok()??.normalized_value(XmlVersion::Implicit1_0).ok()?.into_owned())
}

pub(super) fn pages(xml: &str, budget: &Budget) -> Result<Vec<Page>, Unreadable> {
    let mut pages = Vec::new();
    parse(xml, Some(budget), &mut pages)?;
    Ok(pages)
}

/// `budget` is `None` inside a compressed page, which holds no other.
fn parse(xml: &str, budget: Option<&Budget>, pages: &mut Vec<Page>) -> Result<(), Unreadable> {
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
            Event::Text(text)
                if !text.trim().is_empty()
                    && let Some(budget) = budget =>
            {
                parse(&inflate(text.trim(), budget)?, None, pages)?;
            }
            Event::Start(tag) | Event::Empty(tag) => {
                let name = tag.name().into_inner();
                if name == "diagram" || (pages.is_empty() && name != "mxfile") {
                    let name = attribute(&tag, "name").unwrap_or_else(|| (pages.len() + 1).to_string());
                    pages.push(Page { name, ..Page::default() });
                }
                let Some(page) = pages.last_mut() else { continue };
                match (name, page.cells.last_mut()) {
                    ("mxGraphModel", _) => page.background = attribute(&tag, "background"),
                    ("object" | "UserObject", _) => wrapper = Some(tag),
                    ("mxCell", _) => page.cells.push(cell(&tag, wrapper.take().as_ref())),
                    ("mxGeometry" | "mxPoint", Some(cell)) => add_geometry(&tag, cell),
                    _ => {}
                }
            }
            _ => {}
        }
    }
}

/// A compressed page is its XML, percent-encoded, deflated and then in base64.
fn inflate(text: &str, budget: &Budget) -> Result<String, Unreadable> {
    let deflated = BASE64_STANDARD.decode(text).map_err(|_| Unreadable::Damaged)?;
    let encoded = budget.unpack(DeflateDecoder::new(&deflated[..]))?;
    Ok(percent_decode(&encoded).decode_utf8_lossy().into_owned())
}

fn cell(tag: &BytesStart<'_>, wrapper: Option<&BytesStart<'_>>) -> Cell {
    let has = |name, value| attribute(tag, name).as_deref() == Some(value);
    Cell {
        id: attribute(wrapper.unwrap_or(tag), "id").unwrap_or_default(),
        parent: attribute(tag, "parent").unwrap_or_default(),
        value: wrapper.map_or_else(|| attribute(tag, "value"), label).unwrap_or_default(),
        tooltip: wrapper.and_then(|wrapper| attribute(wrapper, "tooltip")),
        style: attribute(tag, "style").unwrap_or_default(),
        is_shape: has("vertex", "1"),
        is_edge: has("edge", "1"),
        is_invisible: has("visible", "0"),
        glued_to: ["source", "target"].map(|end| attribute(tag, end)),
        ..Cell::default()
    }
}

/// A label may show the cell's properties, as in `上限 %limit% 件`.
fn label(wrapper: &BytesStart<'_>) -> Option<String> {
    let label = attribute(wrapper, "label")?;
    let filled = |label: String, name: &str| match attribute(wrapper, name) {
        Some(value) => label.replace(&format!("%{name}%"), &value),
        None => label,
    };
    let names = label
        .split('%')
        .skip(1)
        .take(64)
        .filter(|name| *name != "label" && attribute(wrapper, "placeholders").is_some());
    Some(names.fold(label.clone(), filled))
}

fn add_geometry(tag: &BytesStart<'_>, cell: &mut Cell) {
    let number = |name| attribute(tag, name).and_then(|number| number.parse().ok()).unwrap_or(0.0);
    let point = Point::new(number("x"), number("y"));
    match attribute(tag, "as").as_deref() {
        Some("sourcePoint") => cell.ends[0] = Some(point),
        Some("targetPoint") => cell.ends[1] = Some(point),
        Some("geometry") if !cell.is_edge => {
            cell.frame = Some(Rect::from_origin_size(point, (number("width"), number("height"))))
        }
        _ => {}
    }
}
