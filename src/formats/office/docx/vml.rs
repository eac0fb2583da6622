//! Shapes in VML, which documents that began in Word 2007 or earlier have.

use kurbo::{Affine, Point, Rect};

use crate::document::Block;
use crate::formats::canvas::{Canvas, End, Fill, Form, Shape, placement};
use crate::formats::element::Element;
use crate::formats::font::named_colour;
use crate::formats::office::art::form_of_type;
use crate::formats::office::drawing::TextBox;
use crate::formats::office::source::Source;
use crate::formats::office::word::{self, Origin};

const SHAPES: [&str; 10] =
    ["group", "shape", "rect", "roundrect", "oval", "line", "polyline", "curve", "arc", "image"];

pub(super) struct Reader<'a> {
    pub source: Source<'a>,
    pub text_box: &'a TextBox<'a>,
}

impl Reader<'_> {
    /// Gives their height in the stack, unless they stand in the line.
    pub fn add_all(&self, parent: &Element, canvas: &mut Canvas) -> Option<i64> {
        let mut height = None;
        for element in parent.children.iter().filter(|child| SHAPES.contains(&child.name())) {
            let style = element.attribute("style").unwrap_or_default();
            let style = Style(&style);
            let origin = |name| Origin::named(style.get(name).unwrap_or_default());
            let origins =
                [origin("mso-position-horizontal-relative"), origin("mso-position-vertical-relative")];
            let left = word::aligned(
                style.get("mso-position-horizontal").unwrap_or_default(),
                style.length("width"),
            );
            let shift = word::beside_paragraph(Rect::new(left, 0.0, left, 0.0), origins).origin();
            self.add(element, Affine::translate(shift.to_vec2()), false, canvas);
            if style.get("position") == Some("absolute") {
                height = Some(style.length("z-index") as i64);
            }
        }
        height
    }

    fn add(&self, element: &Element, outer: Affine, is_hidden: bool, canvas: &mut Canvas) {
        let style = element.attribute("style").unwrap_or_default();
        let style = Style(&style);
        let is_hidden = is_hidden || style.get("visibility") == Some("hidden");
        let pair = |name| {
            let text = element.attribute(name)?;
            let (x, y) = text.split_once(',')?;
            Some(Point::new(points(x), points(y)))
        };
        let corner = (
            style.length("left") + style.length("margin-left"),
            style.length("top") + style.length("margin-top"),
        );
        let frame = Rect::from_origin_size(corner, (style.length("width"), style.length("height")));
        let frame =
            pair("from").zip(pair("to")).map_or(frame, |(from, to)| Rect::new(from.x, from.y, to.x, to.y));
        let flips = ['x', 'y'].map(|axis| style.get("flip").is_some_and(|flip| flip.contains(axis)));
        let rotation = style.get("rotation").unwrap_or_default();
        let degrees =
            rotation.strip_suffix("fd").map_or(points(rotation), |fraction| points(fraction) / 65_536.0);
        let placement = outer * placement(frame, degrees, flips);
        // A horizontal rule.
        if element.attribute("hr").is_some() {
            return;
        }
        if element.name() == "group" {
            let size = pair("coordsize").unwrap_or(Point::new(1000.0, 1000.0));
            let inner = placement
                * Affine::scale_non_uniform(1.0 / size.x.max(1.0), 1.0 / size.y.max(1.0))
                * Affine::translate(-pair("coordorigin").unwrap_or_default().to_vec2());
            let members = element.children.iter().filter(|child| SHAPES.contains(&child.name()));
            return members.for_each(|member| self.add(member, inner, is_hidden, canvas));
        }

        let is_off = |name| matches!(element.attribute(name).as_deref(), Some("f" | "false"));
        let end = |name| {
            let head = element.child("stroke").and_then(|stroke| stroke.attribute(name));
            End { has_arrowhead: head.is_some_and(|head| head != "none" && head != "oval"), glued_to: None }
        };
        let shape_type = match element.name() {
            "rect" | "roundrect" => 1,
            "oval" => 3,
            "line" => 20,
            _ => {
                element.attribute("type").and_then(|name| name.rsplit_once("_t")?.1.parse().ok()).unwrap_or(0)
            }
        };
        let form = form_of_type(shape_type, placement, [end("startarrow"), end("endarrow")]);
        let fill = match element.child("fill") {
            _ if is_off("filled") || matches!(form, Form::Line(_)) || shape_type == 75 => Fill::None,
            Some(fill) if fill.attribute("opacity").is_some() => Fill::Translucent,
            Some(fill) if fill.attribute("type").is_some_and(|kind| kind != "solid") => Fill::Varied,
            _ => named_colour(&element.attribute("fillcolor").unwrap_or("white".into()))
                .map_or(Fill::Varied, Fill::Solid),
        };
        let mut shape = Shape { form, fill, has_outline: !is_off("stroked"), is_hidden, ..Shape::default() };
        if let Some(image) =
            element.child("imagedata").filter(|image| image.prefixed_attribute("id").is_some())
        {
            let description = element.attribute("alt").unwrap_or_default();
            shape
                .blocks
                .push(Block::paragraph(self.source.picture(self.source.target(image, "id"), &description)));
            (shape.form, shape.fill) = (Form::Picture, Fill::Translucent);
        }
        shape.place(placement);
        // WordArt, which is what a watermark is.
        let art = element.child("textpath").and_then(|path| path.attribute("string"));
        shape.blocks.extend(art.map(|words| Block::paragraph((&*words).into())));
        if let Some(content) = element.find("txbxContent") {
            shape.blocks.extend((self.text_box)(content, canvas.backdrop(&shape)));
        }
        canvas.add(shape);
    }
}

/// `position:absolute;width:90pt`.
struct Style<'a>(&'a str);

impl<'a> Style<'a> {
    fn get(&self, name: &str) -> Option<&'a str> {
        self.0
            .split(';')
            .find_map(|setting| Some(setting.trim().strip_prefix(name)?.strip_prefix(':')?.trim()))
    }

    fn length(&self, name: &str) -> f64 {
        self.get(name).map_or(0.0, points)
    }
}

/// A length without a unit is in its group's coordinates.
fn points(length: &str) -> f64 {
    let number = length.trim().trim_end_matches(char::is_alphabetic);
    let scale = match &length.trim()[number.len()..] {
        "in" => 72.0,
        "cm" => 72.0 / 2.54,
        "mm" => 7.2 / 2.54,
        "pc" => 12.0,
        "px" => 0.75,
        _ => 1.0,
    };
    number.parse().unwrap_or(0.0) * scale
}
