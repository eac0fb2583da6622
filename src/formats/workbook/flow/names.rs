//! What to call the shapes and cells that arrows join.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::ends::Node;
use crate::document::Text;
use crate::formats::workbook::geometry::Distances;
use crate::formats::workbook::shape::{Form, Shape};
use crate::formats::workbook::sheet::Sheet;

/// A longer text is given once in full, and by its start at each arrow.
const MAX_NAME_CHARS: usize = 60;
/// How far from an icon its caption may stand, in points.
const CAPTION_REACH: f64 = 10.0;
const MAX_MEMBERS: usize = 8;

pub(super) struct Names {
    by_node: BTreeMap<Node, Text>,
    /// The shapes whose whole text is in some name, by index.
    pub shapes_used: BTreeSet<usize>,
}

impl Names {
    pub fn new(sheet: &Sheet, nodes: impl Iterator<Item = Node>) -> Self {
        let mut shapes_used = BTreeSet::new();
        let mut named = Vec::new();
        // An icon and its caption are one thing, whichever of them an arrow touches.
        let mut things_by_name: HashMap<Text, BTreeSet<Node>> = HashMap::new();
        for node in BTreeSet::from_iter(nodes) {
            let (mut thing, at) = (node, node.cell(sheet));
            let name = match node {
                Node::Shape(index) => {
                    let namers = namers(&sheet.shapes, index);
                    let texts =
                        Vec::from_iter(namers.iter().map(|namer| shortened(&sheet.shapes[*namer].text)));
                    shapes_used.extend(namers.iter().filter(|namer| !is_long(&sheet.shapes[**namer].text)));
                    match namers[..] {
                        [] => Text::from(&*format!("(shape at {at})")),
                        [only] => {
                            thing = Node::Shape(only);
                            Text::joined(texts, "")
                        }
                        _ => Text::joined(["{".into(), Text::joined(texts, ", "), "}".into()], ""),
                    }
                }
                Node::Cell(_) => sheet.cells.get(&at).map(|cell| shortened(&cell.value)).unwrap_or_default(),
                Node::Nothing(_) => Text::from(&*format!("(near {at})")),
            };
            things_by_name.entry(name.clone()).or_default().insert(thing);
            named.push((node, thing, name));
        }
        let mut by_node = BTreeMap::new();
        for (node, thing, name) in named {
            // Two boxes that both say 完了 must not read as one.
            let is_shared = things_by_name.get(&name).is_some_and(|things| things.len() > 1);
            let place = if is_shared { format!("@{}", thing.cell(sheet)) } else { String::new() };
            by_node.insert(node, Text::joined([name, place.as_str().into()], ""));
        }
        Self { by_node, shapes_used }
    }

    pub fn of(&self, node: Node) -> Text {
        self.by_node.get(&node).cloned().unwrap_or_default()
    }
}

/// The shapes whose text names a shape: itself, or else those that it frames, or else its caption.
fn namers(shapes: &[Shape], index: usize) -> Vec<usize> {
    let shape = &shapes[index];
    let is_picture = shape.is_picture();
    if !shape.text.is_blank() && !is_picture {
        return vec![index];
    }
    let others = || {
        let has_text =
            |other: &Shape| !other.text.is_blank() && matches!(other.form, Form::Figure | Form::Label);
        shapes.iter().enumerate().filter(move |(_, other)| has_text(other))
    };
    let members =
        Vec::from_iter(others().filter(|(_, other)| shape.bounds.holds(&other.bounds)).map(|(at, _)| at));
    if !is_picture && (1..=MAX_MEMBERS).contains(&members.len()) {
        return members;
    }
    let is_caption = |other: &Shape| {
        let is_grouped = shape.group.is_some() && other.group == shape.group;
        other.bounds.gap_to(&shape.bounds) <= CAPTION_REACH && (is_grouped || other.is_label())
    };
    let distance = |other: &Shape| other.bounds.center().distance(shape.bounds.center());
    let caption = others()
        .filter(|(_, other)| is_caption(other))
        .min_by(|a, b| distance(a.1).total_cmp(&distance(b.1)));
    Vec::from_iter(caption.map(|(at, _)| at).or(is_picture.then_some(index)))
}

fn is_long(text: &Text) -> bool {
    text.plain().chars().nth(MAX_NAME_CHARS).is_some()
}

/// A line break in a box is mostly there to make the text fit. Japanese needs no space in its place.
fn shortened(text: &Text) -> Text {
    let needs_space =
        |letter: Option<char>| letter.is_some_and(|letter| letter.is_ascii() || letter.is_numeric());
    let mut name = Text::default();
    for line in text.start(MAX_NAME_CHARS).lines().into_iter().map(Text::trimmed) {
        let is_spaced = needs_space(name.plain().chars().last())
            || (!name.is_blank() && needs_space(line.plain().chars().next()));
        name = Text::joined([name, line], if is_spaced { " " } else { "" });
    }
    if is_long(text) { Text::joined([name.start(MAX_NAME_CHARS / 2), "…".into()], "") } else { name }
}
