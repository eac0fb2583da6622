//! What was added to a page afterwards: a reviewer's comments and marks, and the values of a form's fields. Those
//! that carry a drawing of themselves were drawn with the page.

use encoding_rs::WINDOWS_1252;
use hayro_interpret::hayro_syntax::object::dict::keys::{
    ANNOTS, AP, AS, C, CONTENTS, F, FT, OPT, PARENT, RECT, SUBTYPE, T, V,
};
use hayro_interpret::hayro_syntax::object::{self, Array, Dict, Name, Object, String as PdfString};
use hayro_interpret::hayro_syntax::page::Page;
use hayro_interpret::kurbo::{Affine, Ellipse, Point, Rect, Shape, Vec2};
use hayro_interpret::{RectExt, TransformExt};

use super::content::{Figure, PageContent};
use super::glyph::Glyph;
use super::visibility::Coat;
use crate::document::{Aside, Block, Colour, Rgb, Text};

const MAX_COMMENT_BYTES: usize = 8 << 10;
/// The flags Hidden and NoView.
const UNSEEN: u32 = 1 << 1 | 1 << 5;
/// Flags of a field.
const PASSWORD: u32 = 1 << 13;
const PUSH_BUTTON: u32 = 1 << 16;
/// How many fields up a field may inherit from.
const MAX_ANCESTORS: usize = 16;
/// In points.
const FIELD_TEXT_SIZE: f64 = 10.0;

/// Adds the marks and values to `content`, and returns a block for each comment.
pub(super) fn apply(page: &Page<'_>, content: &mut PageContent) -> Vec<Block> {
    let mut comments = Vec::new();
    let annotations = page.raw().get::<Array<'_>>(ANNOTS).unwrap_or_default();
    let to_page = page.initial_transform(true).to_kurbo();
    for annotation in annotations.filter_iter::<Dict<'_>>() {
        if annotation.get::<u32>(F).is_some_and(|flags| flags & UNSEEN != 0) {
            continue;
        }
        let bounds =
            annotation.get::<object::Rect>(RECT).map(|rect| to_page.transform_rect_bbox(rect.to_kurbo()));
        let (bounds, is_drawn) = (bounds.unwrap_or_default(), annotation.contains_key(AP));
        let mut mark = |change: &dyn Fn(&mut Glyph)| {
            let places = marked_places(&annotation, to_page, bounds);
            let is_marked = |glyph: &&mut Glyph| places.iter().any(|place| place.contains(glyph.centre()));
            content.glyphs.iter_mut().filter(is_marked).for_each(change);
        };
        match annotation.get::<Name<'_>>(SUBTYPE).as_ref().map(Name::as_str) {
            // It repeats its parent's comment.
            Some("Popup") => continue,
            Some("Link") => {
                mark(&|glyph| {
                    glyph.marks.colour = glyph.marks.colour.filter(|colour| *colour == Colour::Red)
                });
                continue;
            }
            Some("Widget") => {
                fill_in(&annotation, bounds, content);
                continue;
            }
            Some("StrikeOut" | "Redact") => mark(&|glyph| glyph.marks.is_struck = true),
            Some("Highlight") => {
                let colour =
                    annotation.get::<[f64; 3]>(C).map(|channels| channels.map(|share| (share * 255.0) as u8));
                let fill = colour.and_then(|[red, green, blue]| Rgb::new(red, green, blue).as_fill());
                mark(&|glyph| (glyph.marks.fill, glyph.shade) = (fill.or(Some(Colour::Yellow)), None));
            }
            Some("Square") if !is_drawn && is_filled(&annotation) => cover(&bounds, content),
            Some("Circle") if !is_drawn && is_filled(&annotation) => {
                cover(&Ellipse::from_rect(bounds), content)
            }
            Some("Circle" | "Square") if !is_drawn => content.figures.push(Figure::Ring(bounds)),
            Some("Line" | "Ink" | "Polygon" | "PolyLine" | "Stamp") if !is_drawn => {
                content.figures.push(Figure::Shape(bounds))
            }
            Some("FileAttachment") => content.has_attached_file = true,
            _ => {}
        }
        if let Some(comment) = annotation.get(CONTENTS).and_then(text) {
            let author = annotation.get(T).and_then(text).map(Into::into);
            comments.push(Block::paragraph(Text::aside(Aside::Comment { author }, comment.as_str().into())));
        }
    }
    comments
}

/// Whether a shape has an interior colour through which nothing shows.
fn is_filled(annotation: &Dict<'_>) -> bool {
    let opacity = annotation.get::<f64>(b"ca").or_else(|| annotation.get::<f64>(b"CA")).unwrap_or(1.0);
    let has_colour = annotation.get::<Vec<f64>>(b"IC").is_some_and(|channels| !channels.is_empty());
    has_colour && Coat { colour: None, opacity }.is_opaque()
}

/// Hides the page's own text under `patch`. What other annotations write there is taken to lie on top.
fn cover(patch: &impl Shape, content: &mut PageContent) {
    for glyph in &mut content.glyphs {
        glyph.marks.is_hidden |=
            glyph.order < content.first_annotation_glyph && patch.contains(glyph.centre());
    }
}

/// A mark over several lines has four corners for each.
fn marked_places(annotation: &Dict<'_>, to_page: Affine, whole: Rect) -> Vec<Rect> {
    let Some(corners) = annotation.get::<Vec<f64>>(b"QuadPoints") else { return vec![whole] };
    let place = |&[x0, y0, x1, y1, x2, y2, x3, y3]: &[f64; 8]| {
        to_page.transform_rect_bbox(
            Rect::from_points((x0, y0), (x1, y1)).union(Rect::from_points((x2, y2), (x3, y3))),
        )
    };
    corners.as_chunks().0.iter().map(place).collect()
}

/// Puts a field's tick or value at its place, unless the field has drawn its text there itself.
fn fill_in(widget: &Dict<'_>, bounds: Rect, content: &mut PageContent) {
    let inherited = |key: &[u8]| {
        let ancestors = std::iter::successors(Some(widget.clone()), |field| field.get::<Dict<'_>>(PARENT));
        ancestors.take(MAX_ANCESTORS).find_map(|field| field.get::<Object<'_>>(key))
    };
    let flags = inherited(b"Ff").and_then(Object::into_i32).unwrap_or_default().cast_unsigned();
    let first_own = content.first_annotation_glyph;
    let is_own = |glyph: &Glyph| glyph.order >= first_own && bounds.contains(glyph.centre());
    let kind = inherited(FT).and_then(Object::into_name);
    let value = match kind.as_ref().map(Name::as_str) {
        Some("Btn") if flags & PUSH_BUTTON == 0 => {
            let state = widget.get::<Name<'_>>(AS).or_else(|| inherited(V)?.into_name());
            Some(if state.is_some_and(|state| state.as_str() != "Off") { "☑" } else { "☐" }.to_owned())
        }
        // A list draws all its options, and only shades the chosen ones.
        Some("Ch") => inherited(V).map(|chosen| chosen_options(chosen, inherited(OPT))),
        Some("Tx") if flags & PASSWORD == 0 && !content.glyphs.iter().any(is_own) => {
            inherited(V).and_then(Object::into_string).and_then(text)
        }
        _ => None,
    };
    // A field's own background is no highlight.
    for glyph in content.glyphs.iter_mut().filter(|glyph| is_own(glyph)) {
        (glyph.marks.fill, glyph.shade, glyph.frame) = (None, None, None);
    }
    content.grounds.retain(|(drawn, _)| !bounds.inflate(1.0, 1.0).contains_rect(*drawn));
    let Some(value) = value.filter(|_| bounds.area() > 0.0) else { return };
    content.glyphs.retain(|glyph| !is_own(glyph));
    content.figures.retain(|figure| match figure {
        Figure::Slant(line) => !bounds.inflate(1.0, 1.0).contains_rect(line.bounding_box()),
        Figure::Ring(drawn) | Figure::Shape(drawn) | Figure::Curves(drawn, _) => {
            !bounds.inflate(1.0, 1.0).contains_rect(*drawn)
        }
        Figure::Picture(_) => true,
    });
    let size = bounds.height().min(FIELD_TEXT_SIZE);
    let advance = (bounds.width() / value.chars().count() as f64).min(size);
    let start = Point::new(bounds.x0, bounds.center().y + size * 0.35);
    let (mut order, mut follows_space) = (content.glyphs.last().map_or(0, |last| last.order), false);
    let is_tick_box = kind.is_some_and(|kind| kind.as_str() == "Btn");
    for (character, index) in value.chars().zip(0..) {
        if !character.is_whitespace() {
            order += 1;
            let (origin, direction) = (start + (advance * f64::from(index), 0.0), Vec2::new(1.0, 0.0));
            content.glyphs.push(Glyph {
                character,
                origin,
                direction,
                advance,
                size,
                order,
                follows_space,
                is_tick_box,
                ..Glyph::default()
            });
        }
        follows_space = character.is_whitespace();
    }
}

/// An option is a text, or a pair of the value that is stored and the text that is shown.
fn chosen_options(chosen: Object<'_>, options: Option<Object<'_>>) -> String {
    let options = options.and_then(Object::into_array).unwrap_or_default();
    let shown = |value: PdfString<'_>| {
        let mut pairs =
            options.filter_iter::<Array<'_>>().map(|pair| Vec::from_iter(pair.iter::<PdfString<'_>>()));
        let pair =
            pairs.find(|pair| pair.first().is_some_and(|stored| stored.as_bytes() == value.as_bytes()));
        pair.and_then(|mut pair| pair.pop()).map_or_else(|| text(value), text)
    };
    let values = match chosen {
        Object::Array(values) => values.filter_iter().collect(),
        value => Vec::from_iter(value.into_string()),
    };
    Vec::from_iter(values.into_iter().filter_map(shown)).join(", ")
}

/// A string is Unicode behind a byte order mark, and otherwise all but Latin-1.
fn text(string: PdfString<'_>) -> Option<String> {
    let bytes = string.as_bytes();
    let (text, ..) = WINDOWS_1252.decode(&bytes[..bytes.len().min(MAX_COMMENT_BYTES)]);
    let lines: Vec<_> = text.split(['\r', '\n']).filter(|line| !line.trim().is_empty()).collect();
    let cut = if bytes.len() > MAX_COMMENT_BYTES { "… (cut)" } else { "" };
    (!lines.is_empty()).then(|| lines.join("\n") + cut)
}
