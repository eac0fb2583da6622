//! What the lines on a canvas join. An end that is not glued to a shape stands on the one that it touches.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use kurbo::{ParamCurveNearest, Point, Rect};

use super::shape::{Form, Line, Shape, Surface};
use crate::document::{Arrow, Block, Omission, Text};

/// An arrow repeats the texts at its ends, so only their beginning.
pub(super) const MAX_NAME_CHARS: usize = 60;
/// How far an end may stop from its shape, a label stand from its arrow, and a caption from its icon.
const REACH: f64 = 10.0;
const BLOCK_ARROW_REACH: f64 = 144.0;
/// How many texts a frame may be named by.
const MAX_MEMBERS: usize = 4;

struct Joined {
    line: usize,
    /// By their indexes.
    ends: [Option<usize>; 2],
}

/// Shapes that arrows join into one diagram, and those arrows.
#[derive(Default)]
pub(super) struct Flow {
    pub shapes: BTreeSet<usize>,
    pub arrows: Vec<Block>,
}

/// The text of a shape that labels an arrow moves to that arrow. Without `compares`, only glue counts.
pub(super) fn find(
    shapes: &mut [Shape],
    surface: Surface,
    compares: bool,
    omissions: &mut BTreeSet<Omission>,
) -> Vec<Flow> {
    let all = &*shapes;
    let is_node = |shape: &Shape| {
        !matches!(shape.form, Form::Background) && shape.line().is_none_or(|line| line.is_block_arrow)
    };
    let nodes = Vec::from_iter(all.iter().enumerate().filter(|(_, shape)| is_node(shape)));
    let by_id: HashMap<&str, usize> =
        nodes.iter().filter_map(|(at, shape)| Some((shape.id.as_deref()?, *at))).collect();
    let placed = |(at, shape): &(usize, &Shape)| {
        let is_there = compares && !shape.is_hidden && !shape.is_title && shape.line().is_none();
        Some((*at, shape.bounds.filter(|_| is_there)?))
    };
    let scene = Scene { shapes: all, placed: nodes.iter().filter_map(placed).collect() };

    let (mut joined, mut names) = (Vec::new(), HashMap::new());
    for (index, shape) in all.iter().enumerate().filter(|(_, shape)| !shape.is_hidden) {
        omissions.extend(matches!(shape.form, Form::WindingArrow).then_some(Omission::LooseArrows));
        let Some(line) = shape.line() else { continue };
        let glued = [0, 1].map(|end| by_id.get(line.ends[end].glued_to.as_deref()?).copied());
        let glued_ends = glued.iter().flatten().count();
        // Any other line without a head is a rule or an underline.
        if !line.has_arrowhead() && glued_ends < if surface == Surface::Diagram { 1 } else { 2 } {
            continue;
        }
        let mut ends = [0, 1].map(|end| {
            let node = glued[end].or_else(|| scene.at_end(line, end))?;
            names.entry(node).or_insert_with(|| scene.name(node)).as_ref().map(|_| node)
        });
        // A short arrow may have both ends within reach of one box, yet cannot lead back to it.
        if ends[0] == ends[1] && glued_ends < 2 {
            ends = [None; 2];
        }
        let known_ends = ends.iter().flatten().count();
        omissions.extend((known_ends < 2 && line.has_arrowhead()).then_some(Omission::LooseArrows));
        if known_ends == 2 || (known_ends == 1 && surface == Surface::Diagram) {
            joined.push(Joined { line: index, ends });
        }
    }

    let in_names = HashSet::from_iter(names.values().flatten().flat_map(|name: &Name| name.sources.clone()));
    // In a diagram, a label is part of its arrow.
    let mut labels =
        if surface == Surface::Diagram { HashMap::new() } else { scene.labels(&joined, &in_names) };
    let (mut flows, mut seen, mut moved) = (BTreeMap::<usize, Flow>::new(), HashSet::new(), Vec::new());
    for (arrow, flow_number) in joined.iter().zip(flow_numbers(&joined)) {
        let name = |end: Option<usize>| {
            end.and_then(|node| names.get(&node)?.as_ref())
                .map_or_else(|| "?".into(), |name| name.text.clone())
        };
        let labels = [vec![arrow.line], labels.remove(&arrow.line).unwrap_or_default()].concat();
        let texts = labels.iter().map(|label| all[*label].text()).filter(|text| !text.is_blank());
        let heads = [0, 1].map(|end| all[arrow.line].line().is_some_and(|line| line.ends[end].has_arrowhead));
        let block = Block::from(Arrow::drawn(arrow.ends.map(name), heads, Text::joined(texts, ", ")));
        let flow = flows.entry(flow_number).or_default();
        flow.shapes.extend(
            arrow
                .ends
                .iter()
                .flatten()
                .filter_map(|node| names.get(node)?.as_ref())
                .flat_map(|name| &name.sources),
        );
        if seen.insert((flow_number, block.clone())) {
            flow.arrows.push(block);
        }
        moved.extend(labels);
    }
    moved.into_iter().for_each(|label| shapes[label].blocks.clear());
    flows.into_values().collect()
}

/// For each arrow, the index of the first one that it is linked to, however indirectly.
fn flow_numbers(arrows: &[Joined]) -> Vec<usize> {
    let mut at_shape: HashMap<usize, Vec<usize>> = HashMap::new();
    for (index, arrow) in arrows.iter().enumerate() {
        arrow.ends.iter().flatten().for_each(|shape| at_shape.entry(*shape).or_default().push(index));
    }
    let mut numbers = vec![None; arrows.len()];
    for first in 0..arrows.len() {
        let mut waiting = vec![first];
        while let Some(index) = waiting.pop() {
            numbers[index].get_or_insert(first);
            waiting.extend(
                arrows[index].ends.iter().flatten().filter_map(|shape| at_shape.remove(shape)).flatten(),
            );
        }
    }
    numbers.into_iter().flatten().collect()
}

struct Name {
    text: Text,
    /// The shapes that the text is taken from.
    sources: Vec<usize>,
}

struct Scene<'a> {
    shapes: &'a [Shape],
    /// The shapes that an end or a label may be matched with by position.
    placed: Vec<(usize, Rect)>,
}

impl Scene<'_> {
    fn at_end(&self, line: &Line, end: usize) -> Option<usize> {
        let (point, before) = match (end, &line.path[..]) {
            (0, [point, before, ..]) | (1, [.., before, point]) => (*point, *before),
            _ => return None,
        };
        if line.is_block_arrow {
            // The first thing that it points at. A frame that it lies in is not ahead of it.
            let (step, middle) = ((point - before).normalize() * 4.0, point.midpoint(before));
            let ahead = (-1..(BLOCK_ARROW_REACH / 4.0) as i32).map(|steps| point + step * f64::from(steps));
            return ahead.into_iter().find_map(|point| {
                self.best(|_, bounds| {
                    (bounds.contains(point) && !bounds.contains(middle)).then(|| bounds.area())
                })
            });
        }
        // Of a box and the frame around it the box is meant, and a line that stops deep inside a frame is not about it.
        self.best(|shape, bounds| {
            let distance = distance_to_edge(bounds, point);
            let is_passed =
                shape.is_bare() && (bounds.contains(before) || bounds.contains(point.midpoint(before)));
            let penalty = bounds.area().sqrt() / 25.0 + if shape.is_bare() { REACH } else { 0.0 };
            (distance <= REACH && !is_passed).then_some(distance + penalty)
        })
    }

    /// The shape with the least cost, of those that have one.
    fn best(&self, cost: impl Fn(&Shape, Rect) -> Option<f64>) -> Option<usize> {
        let costs =
            self.placed.iter().filter_map(|(at, bounds)| Some((cost(&self.shapes[*at], *bounds)?, *at)));
        costs.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, at)| at)
    }

    /// Its own text, or else the texts that it frames, or else its caption.
    fn name(&self, node: usize) -> Option<Name> {
        let shape = &self.shapes[node];
        let has_words = |shape: &Shape| !shape.blocks.is_empty() && !matches!(shape.form, Form::Picture);
        let mut sources = Vec::from_iter(has_words(shape).then_some(node));
        if let Some(bounds) = shape.bounds.filter(|_| sources.is_empty()) {
            let is_member = |(at, other): &&(usize, Rect)| {
                has_words(&self.shapes[*at])
                    && bounds.contains(other.center())
                    && other.area() < bounds.area() * 1.5
            };
            sources.extend(self.placed.iter().filter(is_member).map(|(at, _)| *at).take(MAX_MEMBERS + 1));
            if sources.is_empty() {
                sources.extend(self.best(|other, near| {
                    let is_caption =
                        has_words(other) && other.is_bare() && near.inflate(REACH, REACH).overlaps(bounds);
                    is_caption.then(|| near.center().distance(bounds.center()))
                }));
            }
        }
        if sources.is_empty() && !shape.blocks.is_empty() {
            sources.push(node);
        }
        let mut texts =
            Vec::from_iter(sources.iter().map(|source| self.shapes[*source].text().start(MAX_NAME_CHARS)));
        if let Some(surplus) = texts.get_mut(MAX_MEMBERS) {
            *surplus = "…".into();
            sources.pop();
        }
        let text = match texts.len() {
            0 => return None,
            1 => texts.remove(0),
            _ => Text::joined(["{".into(), Text::joined(texts, ", "), "}".into()], ""),
        };
        Some(Name { text, sources })
    }

    /// By each arrow's line, the short bare texts that stand closer to it than to any other.
    fn labels(&self, arrows: &[Joined], in_names: &HashSet<usize>) -> HashMap<usize, Vec<usize>> {
        let mut labels: HashMap<usize, Vec<usize>> = HashMap::new();
        for (at, bounds) in &self.placed {
            let shape = &self.shapes[*at];
            let is_short = (1..=3).contains(&shape.blocks.len())
                && shape.text().plain().chars().count() <= MAX_NAME_CHARS;
            let is_seen = || shape.text().spans().iter().any(|span| !span.marks.is_hidden);
            if !shape.is_bare() || !is_short || in_names.contains(at) || !is_seen() {
                continue;
            }
            let bounds =
                shape.places.iter().map(|place| place.bounds).reduce(|a, b| a.union(b)).unwrap_or(*bounds);
            let (centre, reach) = (bounds.center(), bounds.inflate(REACH, REACH));
            let legs = arrows.iter().flat_map(|arrow| {
                let path = self.shapes[arrow.line].line().map_or(&[][..], |line| &line.path[..]);
                path.windows(2).map(|leg| (arrow.line, kurbo::Line::new(leg[0], leg[1])))
            });
            let near = legs.filter_map(|(line, leg)| {
                let nearest = leg.nearest(centre, 0.1);
                reach.contains(leg.p0.lerp(leg.p1, nearest.t)).then_some((nearest.distance_sq, line))
            });
            if let Some((_, line)) = near.min_by(|a, b| a.0.total_cmp(&b.0)) {
                labels.entry(line).or_default().push(*at);
            }
        }
        labels
    }
}

/// From outside or inside.
fn distance_to_edge(bounds: Rect, point: Point) -> f64 {
    let across = (bounds.x0 - point.x).max(point.x - bounds.x1);
    let down = (bounds.y0 - point.y).max(point.y - bounds.y1);
    if across < 0.0 && down < 0.0 { -across.max(down) } else { across.max(0.0).hypot(down.max(0.0)) }
}
