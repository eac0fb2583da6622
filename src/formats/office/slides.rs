//! A deck's slides, with their speaker notes and the arrows between their shapes.

use std::collections::HashMap;

use office_oxide::ir::{DocumentIR, Element};
use office_oxide::pptx::{AutoShape, PptxDocument, Shape, TextContent};
use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use super::blocks::Converter;
use crate::document::{Arrow, Aside, Block, Marks, Part, Text};
use crate::formats::package::{self, Archive};
use crate::formats::xml::attribute;
use crate::formats::{Budget, Unreadable};

/// An arrow repeats the labels at its ends, so only their beginning.
const MAX_END_CHARS: usize = 60;

/// What the parser's common model drops from a slide.
#[derive(Default)]
pub(super) struct Drawing {
    /// The title, if some of it is struck out.
    struck_title: Option<Text>,
    arrows: Vec<Block>,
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
    converter: &mut Converter<'a>,
) -> Vec<Part> {
    let mut parts = Vec::new();
    for (index, slide) in content.sections.iter().enumerate() {
        let drawing = drawings.get(index);
        let mut blocks = converter.blocks(&slide.elements);
        if let (Some(title), [Element::Heading(_), ..], Some(Block::Heading { text, .. })) = (
            drawing.and_then(|drawing| drawing.struck_title.as_ref()),
            &slide.elements[..],
            blocks.first_mut(),
        ) {
            text.clone_from(title);
        }
        blocks.extend(drawing.into_iter().flat_map(|drawing| drawing.arrows.iter().cloned()));
        let notes = converter.text(slide.speaker_notes.as_deref().unwrap_or_default());
        if !notes.is_blank() {
            blocks.push(Block::paragraph(Text::aside(Aside::SpeakerNotes, notes)));
        }
        let title =
            slide.title.as_deref().unwrap_or_default().split_whitespace().collect::<Vec<_>>().join(" ");
        let name = format!("{} {title}", index + 1).trim_end().to_owned();
        parts.push(Part { hidden: slide.hidden, ..Part::new(name, blocks) });
    }
    parts
}

/// One for each slide, in order.
pub(super) fn drawings(
    deck: &PptxDocument,
    bytes: &[u8],
    budget: &Budget,
) -> Result<Vec<Drawing>, Unreadable> {
    let mut package = package::open(bytes)?;
    let mut targets = HashMap::new();
    each_tag(&mut package, "ppt/_rels/presentation.xml.rels", budget, |tag| {
        targets.extend(attribute(tag, "Id").zip(attribute(tag, "Target")));
    })?;
    let mut drawings = Vec::new();
    for (slide, listed) in deck.slides.iter().zip(&deck.presentation.slides) {
        let mut shapes = HashMap::new();
        let connector_count = collect(&slide.shapes, &mut shapes);
        let title = shapes.values().find(|shape| is_title(shape)).map(|shape| label(shape));
        let mut drawing = Drawing {
            struck_title: title.filter(|title| title.spans().iter().any(|span| span.marks.is_struck)),
            ..Drawing::default()
        };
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
            Some(label(shapes.get(&id?)?).start(MAX_END_CHARS)).filter(|label| !label.is_blank())
        };
        let (Some(start), Some(end)) = (end(connector.start), end(connector.end)) else {
            // A line without a head is most often a rule or an underline.
            self.has_loose_arrows |= connector.points_at_start || connector.points_at_end;
            return;
        };
        let heads = [connector.points_at_start, connector.points_at_end];
        self.arrows.push(Arrow::drawn([start, end], heads, Text::default()).into());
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

fn label(shape: &AutoShape) -> Text {
    let mut text = Text::default();
    for paragraph in shape.text_body.iter().flat_map(|body| &body.paragraphs) {
        for content in &paragraph.content {
            text.append(match content {
                TextContent::Run(run) => {
                    Text::marked(&run.text, Marks { is_struck: run.strikethrough, ..Marks::default() })
                }
                TextContent::Field(field) => field.text.as_str().into(),
                TextContent::LineBreak => " ".into(),
            });
        }
        text.append(" ".into());
    }
    text.trimmed()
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
