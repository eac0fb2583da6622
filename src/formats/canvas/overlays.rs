//! What shapes do to the text under them: a patch hides it, a ring chooses it, and a line or a cross strikes it out.

use std::collections::BTreeSet;
use std::ops::Range;

use kurbo::Rect;

use super::shape::{Fill, Form, Place, Shape, Surface};
use super::typeset::{width_of, words};
use crate::document::{Block, Content, Marks, Omission, Text};

/// A higher oval is drawn around a group of things, and chooses none.
const MAX_RING_HEIGHT: f64 = 72.0;

#[derive(Clone, Copy, PartialEq)]
enum Overlay {
    Cover,
    Ring,
    Cross,
    Stroke,
}

impl Overlay {
    fn all_of(shape: &Shape) -> impl Iterator<Item = (Self, Rect)> {
        let stays = shape.bounds.is_some() && !shape.is_hidden && !shape.is_animated;
        let covers = shape.covers.iter().filter(move |_| stays).map(|cover| (Self::Cover, *cover));
        Self::of(shape).into_iter().chain(covers)
    }

    fn of(shape: &Shape) -> Option<(Self, Rect)> {
        let bounds = shape.bounds.filter(|_| !shape.is_hidden)?;
        let is_opaque = matches!(shape.fill, Fill::Solid(_) | Fill::Varied) && !shape.is_animated;
        let is_empty = shape.blocks.is_empty();
        let overlay = match &shape.form {
            Form::Box | Form::Picture if is_opaque => Self::Cover,
            // The box that fits inside an oval.
            Form::Oval if is_opaque => {
                return Some((Self::Cover, Rect::from_center_size(bounds.center(), bounds.size() * 0.7)));
            }
            Form::Oval if is_empty && shape.has_outline && bounds.height() <= MAX_RING_HEIGHT => Self::Ring,
            Form::Cross => Self::Cross,
            Form::Line(line)
                if line.path.len() == 2 && line.ends.iter().all(|end| end.glued_to.is_none()) =>
            {
                (!line.has_arrowhead() && bounds.width() > bounds.height()).then_some(Self::Stroke)?
            }
            _ => return None,
        };
        Some((overlay, bounds))
    }

    fn apply(self, marks: &mut Marks) {
        match self {
            Self::Cover => marks.is_hidden = true,
            Self::Ring => marks.is_circled = true,
            Self::Cross | Self::Stroke => marks.is_struck = true,
        }
    }

    /// What this, drawn at `over`, does to the text at `place`.
    fn reach(self, over: Rect, place: &Place) -> Reach {
        let text = place.bounds;
        let shared = over.x1.min(text.x1) - over.x0.max(text.x0);
        let is_level = match self {
            Self::Stroke => (over.center().y - text.center().y).abs() < text.height() * 0.25,
            _ => (over.y0..over.y1).contains(&text.center().y),
        };
        // The place is a guess, so its edges do not count.
        let core = text.inflate(-(text.width() * 0.1).min(6.0), -(text.height() * 0.25).min(6.0));
        let is_patch = over.height() < text.height() * 3.0;
        match self {
            _ if !is_level || shared < (text.width() / 2.0).min(6.0) => Reach::Nothing,
            Self::Cover if over.contains_rect(core) => Reach::All,
            Self::Cover if is_patch && place.is_one_line && shared > text.height() => Reach::Unclear,
            Self::Cover => Reach::Nothing,
            Self::Cross if over.contains(text.center()) && over.height() > text.height() => Reach::All,
            Self::Stroke if !place.is_one_line && over.height() < text.height() / 4.0 => Reach::Unclear,
            _ if shared > text.width() * 0.8 => Reach::All,
            _ if place.is_one_line => Reach::Between(over.x0..over.x1),
            _ => Reach::Unclear,
        }
    }
}

enum Reach {
    Nothing,
    All,
    /// The words between these two `x`.
    Between(Range<f64>),
    Unclear,
}

/// Marks the text of shapes that are switched off, or lie beside the slide.
pub(super) fn hide_unseen(shapes: &mut [Shape], surface: Surface) {
    for shape in shapes {
        if let (Surface::Slide(slide), Some(bounds)) = (surface, shape.bounds) {
            shape.is_hidden |= !slide.overlaps(bounds) && !shape.is_animated;
        }
        if shape.is_hidden {
            shape.mark(|marks| marks.is_hidden = true);
        } else if let Surface::Slide(slide) = surface {
            // Text that runs out of its box may have been shrunk, so only its box's own overhang is sure.
            let is_off = |place: &&Place| {
                !slide.overlaps(place.bounds) && shape.bounds.is_some_and(|own| own.overlaps(place.bounds))
            };
            for place in Vec::from_iter(shape.places.iter().filter(is_off).copied()) {
                change_text(shape, &place, |text| text.mark(|marks| marks.is_hidden = true));
            }
        }
    }
}

pub(super) fn mark(shapes: &mut [Shape], surface: Surface, omissions: &mut BTreeSet<Omission>) {
    let overlays = Vec::from_iter(
        shapes
            .iter()
            .enumerate()
            .flat_map(|(at, shape)| Overlay::all_of(shape).map(move |overlay| (at, overlay))),
    );
    let mut used = BTreeSet::new();
    for (index, shape) in shapes.iter_mut().enumerate() {
        let Some(bounds) = shape.bounds.filter(|_| !shape.is_hidden && !shape.blocks.is_empty()) else {
            continue;
        };
        let is_text = !matches!(shape.form, Form::Picture | Form::Line(_));
        for (at, (overlay, over)) in &overlays {
            // A ring is as often sent behind the text as not.
            let is_above =
                *at > index || (*at < index && *overlay == Overlay::Ring && shape.fill == Fill::None);
            // A line from edge to edge of a frame divides it.
            let divides = *overlay == Overlay::Stroke
                && shape.has_outline
                && shape.blocks.len() > 1
                && (over.width() - bounds.width()).abs() < 4.0;
            if !is_above || !is_text || divides || !over.overlaps(bounds) {
                continue;
            }
            if *overlay == Overlay::Cover && over.inflate(1.0, 1.0).contains_rect(bounds) {
                shape.is_hidden = true;
                shape.mark(|marks| marks.is_hidden = true);
                used.insert(*at);
                break;
            }
            if shape.places.is_empty() {
                let whole = Place { block: 0, cell: 0, bounds, is_one_line: false };
                match (overlay, overlay.reach(*over, &whole)) {
                    (Overlay::Cover, _) | (_, Reach::Nothing) => continue,
                    (_, Reach::All) => shape.mark(|marks| overlay.apply(marks)),
                    _ => drop(omissions.insert(Omission::DrawnOver)),
                }
                used.insert(*at);
            }
            for place in shape.places.clone() {
                let mut is_clear = true;
                match overlay.reach(*over, &place) {
                    Reach::Nothing => continue,
                    Reach::All => change_text(shape, &place, |text| text.mark(|marks| overlay.apply(marks))),
                    Reach::Between(edges) => change_text(shape, &place, |text| {
                        match options_between(&words(text), place.bounds, &edges) {
                            Some(chosen) => mark_characters(text, &chosen, |marks| overlay.apply(marks)),
                            None => is_clear = false,
                        }
                    }),
                    Reach::Unclear => is_clear = false,
                }
                omissions.extend((!is_clear).then_some(Omission::DrawnOver));
                used.insert(*at);
            }
        }
    }
    // Bars and markers over a table, as in a schedule, say something by where they lie.
    for (index, table) in
        shapes.iter().enumerate().filter(|(_, shape)| matches!(shape.blocks[..], [Block::Row(_), ..]))
    {
        let is_marker = |(at, shape): (usize, &Shape)| {
            let lies_on_it =
                table.bounds.zip(shape.bounds).is_some_and(|(table, own)| table.contains(own.center()));
            lies_on_it && shape.blocks.is_empty() && !shape.is_hidden && !used.contains(&at)
        };
        omissions
            .extend(shapes.iter().enumerate().skip(index + 1).any(is_marker).then_some(Omission::DrawnOver));
    }
    for (at, (overlay, over)) in overlays.into_iter().filter(|(at, _)| !used.contains(at)) {
        let shape = &shapes[at];
        let is_unexplained = match overlay {
            // It may deny an arrow.
            Overlay::Cross => true,
            Overlay::Ring => surface == Surface::RunningText,
            Overlay::Cover => {
                let is_patch = shape.blocks.is_empty() && shape.fill != Fill::None && shape.is_bare();
                surface == Surface::RunningText && is_patch && over.area() > 0.0
            }
            Overlay::Stroke => false,
        };
        omissions.extend(is_unexplained.then_some(Omission::DrawnOver));
    }
}

fn change_text(shape: &mut Shape, place: &Place, change: impl FnOnce(&mut Text)) {
    let texts = shape.blocks.get_mut(place.block).map(Block::texts_mut).unwrap_or_default();
    if let Some(text) = texts.into_iter().nth(place.cell) {
        change(text);
    }
}

/// The characters of the options, such as those of `要・不要` or `Yes / No`, that lie mostly between the edges.
fn options_between(line: &str, bounds: Rect, edges: &Range<f64>) -> Option<Range<usize>> {
    let is_separator =
        |character: char| character.is_whitespace() || "・･/／、,，:：|｜()（）".contains(character);
    let characters = Vec::from_iter(line.chars());
    let scale = bounds.width() / line.chars().map(width_of).sum::<f64>();
    let (mut chosen, mut start, mut left) = (None::<Range<usize>>, 0, bounds.x0);
    for option in characters.chunk_by(|one, next| is_separator(*one) == is_separator(*next)) {
        let right = left + option.iter().copied().map(width_of).sum::<f64>() * scale;
        let end = start + option.len();
        if !is_separator(option[0]) && right.min(edges.end) - left.max(edges.start) > (right - left) * 0.6 {
            chosen = Some(chosen.map_or(start, |chosen| chosen.start)..end);
        }
        (start, left) = (end, right);
    }
    chosen
}

fn mark_characters(text: &mut Text, chosen: &Range<usize>, change: impl Fn(&mut Marks)) {
    let (mut marked, mut at) = (Text::default(), 0);
    for span in text.spans() {
        let Content::Words(words) = &span.content else {
            marked.append(span.content.clone().into());
            continue;
        };
        for character in words.chars() {
            let mut marks = span.marks.clone();
            if chosen.contains(&at) {
                change(&mut marks);
            }
            marked.push_words(character.encode_utf8(&mut [0; 4]), marks);
            at += 1;
        }
    }
    *text = marked;
}
