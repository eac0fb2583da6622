//! A draw.io file as the labels and arrows of each of its pages.

mod cells;
mod label;
mod page;

use std::collections::BTreeSet;

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use self::cells::attribute;
use super::font::unmark_ordinary_colours;
use super::{Budget, Unreadable, part};
use crate::document::{Document, Layout, Part};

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
    let (mut parts, mut omissions) = (Vec::new(), BTreeSet::new());
    for page in cells::pages(xml, budget)? {
        parts.push(Part::new(&page.name, page::blocks(&page, &mut omissions)));
    }
    unmark_ordinary_colours(parts.iter_mut().flat_map(|part| &mut part.blocks));
    Ok(part::narrowed(Document::new(Layout::Diagrams, parts).omitting(omissions), wanted))
}
