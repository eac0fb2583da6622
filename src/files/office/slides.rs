//! A deck's slides, with their speaker notes and the arrows between their shapes.

use std::collections::HashMap;

use office_oxide::ir::{DocumentIR, Element};
use office_oxide::pptx::{AutoShape, PptxDocument, Shape, TextContent};
use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use super::render::{Renderer, on_one_line};
use crate::files::archive::{self, Archive};
use crate::files::xml::attribute;
use crate::files::{Budget, Part, Unreadable};

/// An arrow repeats the labels at its ends, so only their beginning.
const MAX_END_CHARS: usize = 60;

/// What the parser's common model drops from a slide.
#[derive(Default)]
pub(super) struct Drawing {
    /// The title, if some of it is struck out.
    struck_title: Option<String>,
    arrows: String,
    pub has_loose_arrows: bool,
}

#[derive(Default)]
struct Connector {
    start: Option<u32>,
    end: Option<u32>,
    points_at_start: bool,
    points_at_end: bool,
}

pub(super) fn parts<'a>(
    content: &'a DocumentIR,
    drawings: &[Drawing],
    renderer: &mut Renderer<'a>,
) -> Vec<Part> {
    let mut parts = Vec::new();
    for (index, slide) in content.sections.iter().enumerate() {
        let drawing = drawings.get(index);
        let mut text = match (drawing.and_then(|drawing| drawing.struck_title.as_ref()), &slide.elements[..])
        {
            (Some(title), [Element::Heading(_), rest @ ..]) => {
                format!("## {title}\n{}", renderer.blocks(rest))
            }
            (_, elements) => renderer.blocks(elements),
        };
        text.extend(drawing.map(|drawing| drawing.arrows.as_str()));
        let notes = renderer.blocks(slide.speaker_notes.as_deref().unwrap_or_default());
        if !notes.is_empty() {
            text += &format!("[speaker notes: {}]\n", on_one_line(&notes));
        }
        let title =
            slide.title.as_deref().unwrap_or_default().split_whitespace().collect::<Vec<_>>().join(" ");
        let name = format!("{} {title}", index + 1).trim_end().to_owned();
        parts.push(Part { name, hidden: slide.hidden, depth: 0, text });
    }
    parts
}

/// One for each slide, in order.
pub(super) fn drawings(
    deck: &PptxDocument,
    bytes: &[u8],
    budget: &Budget,
) -> Result<Vec<Drawing>, Unreadable> {
    let mut package = archive::open(bytes)?;
    let mut targets = HashMap::new();
    each_tag(&mut package, "ppt/_rels/presentation.xml.rels", budget, |tag| {
        targets.extend(attribute(tag, "Id").zip(attribute(tag, "Target")));
    })?;
    let mut drawings = Vec::new();
    for (slide, listed) in deck.slides.iter().zip(&deck.presentation.slides) {
        let mut shapes = HashMap::new();
        let connector_count = collect(&slide.shapes, &mut shapes);
        let title = shapes.values().find(|shape| is_title(shape)).map(|shape| label(shape));
        let mut drawing =
            Drawing { struck_title: title.filter(|title| title.contains("~~")), ..Drawing::default() };
        if let Some(target) = targets.get(&listed.rel_id).filter(|_| connector_count > 0) {
            let entry = target.strip_prefix('/').map_or_else(|| format!("ppt/{target}"), str::to_owned);
            for connector in connectors(&mut package, &entry, budget)? {
                drawing.add(&connector, &shapes);
            }
        }
        drawings.push(drawing);
    }
    Ok(drawings)
}

impl Drawing {
    fn add(&mut self, connector: &Connector, shapes: &HashMap<u32, &AutoShape>) {
        let end = |id: Option<u32>| {
            let label: String = label(shapes.get(&id?)?).chars().take(MAX_END_CHARS).collect();
            Some(label).filter(|label| !label.is_empty())
        };
        let (Some(start), Some(end)) = (end(connector.start), end(connector.end)) else {
            // A line without a head is most often a rule or an underline.
            self.has_loose_arrows |= connector.points_at_start || connector.points_at_end;
            return;
        };
        self.arrows += &match (connector.points_at_start, connector.points_at_end) {
            (false, true) => format!("{start} -> {end}\n"),
            (true, false) => format!("{end} -> {start}\n"),
            (true, true) => format!("{start} <-> {end}\n"),
            (false, false) => format!("{start} -- {end}\n"),
        };
    }
}

/// Gathers the shapes by their ids, and returns the number of connectors.
fn collect<'a>(shapes: &'a [Shape], by_id: &mut HashMap<u32, &'a AutoShape>) -> usize {
    let mut connectors = 0;
    for shape in shapes {
        match shape {
            Shape::AutoShape(shape) => drop(by_id.insert(shape.id, shape)),
            Shape::Group(group) => connectors += collect(&group.children, by_id),
            Shape::Connector(_) => connectors += 1,
            _ => {}
        }
    }
    connectors
}

fn is_title(shape: &AutoShape) -> bool {
    matches!(
        shape.placeholder.as_ref().and_then(|holder| holder.ph_type.as_deref()),
        Some("title" | "ctrTitle")
    )
}

fn label(shape: &AutoShape) -> String {
    let mut text = String::new();
    for paragraph in shape.text_body.iter().flat_map(|body| &body.paragraphs) {
        for content in &paragraph.content {
            match content {
                TextContent::Run(run) if run.strikethrough => text += &format!("~~{}~~", run.text),
                TextContent::Run(run) => text += &run.text,
                TextContent::Field(field) => text += &field.text,
                TextContent::LineBreak => text.push(' '),
            }
        }
        text.push(' ');
    }
    text.trim().replace("~~~~", "")
}

/// The parser knows where a connector is drawn, but not what it joins.
fn connectors(package: &mut Archive<'_>, entry: &str, budget: &Budget) -> Result<Vec<Connector>, Unreadable> {
    let mut connectors = Vec::new();
    let mut open: Option<Connector> = None;
    each_tag(package, entry, budget, |tag| {
        let id = || attribute(tag, "id")?.parse().ok();
        let has_head = || attribute(tag, "type").is_some_and(|head| head != "none");
        match (tag.local_name().as_ref(), &mut open) {
            ("cxnSp", _) => connectors.extend(open.replace(Connector::default())),
            ("sp" | "pic" | "graphicFrame", _) => connectors.extend(open.take()),
            ("stCxn", Some(connector)) => connector.start = id(),
            ("endCxn", Some(connector)) => connector.end = id(),
            ("headEnd", Some(connector)) => connector.points_at_start = has_head(),
            ("tailEnd", Some(connector)) => connector.points_at_end = has_head(),
            _ => {}
        }
    })?;
    connectors.extend(open);
    Ok(connectors)
}

/// Visits as much of an entry as is there and well formed. The parser has reported the rest.
fn each_tag(
    package: &mut Archive<'_>,
    entry: &str,
    budget: &Budget,
    mut visit: impl FnMut(&BytesStart<'_>),
) -> Result<(), Unreadable> {
    let Ok(entry) = package.by_name(entry) else { return Ok(()) };
    let (mut reader, mut buffer) = (Reader::from_reader(budget.reader(entry)), Vec::new());
    loop {
        buffer.clear();
        match reader.read_event_into(&mut buffer) {
            Ok(Event::Start(tag) | Event::Empty(tag)) => visit(&tag),
            Ok(Event::Eof) | Err(_) => return budget.check(),
            Ok(_) => {}
        }
    }
}
