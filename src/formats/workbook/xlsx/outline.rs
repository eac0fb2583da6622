//! What kind of thing a shape is, by its geometry, outline and fill.

use super::theme::Colours;
use super::xml::Element;
use crate::formats::workbook::geometry::{Placement, Point};
use crate::formats::workbook::shape::{End, Form, Heading, Line, Route};

pub(super) fn form(shape: &Element, placement: &Placement, colours: &Colours) -> Form {
    let Some(properties) = shape.child("spPr") else { return Form::Figure };
    let preset =
        properties.child("prstGeom").and_then(|geometry| geometry.attribute("prst")).unwrap_or_default();
    let end = |arrowhead, glue| End {
        has_arrowhead: properties
            .child("ln")
            .and_then(|line| line.child(arrowhead)?.attribute("type"))
            .is_some_and(|kind| kind != "none" && kind != "oval"),
        glued_to: shape.child("nvCxnSpPr").and_then(|connector| connector.find(glue)?.number("id")),
        point: Point::default(),
    };
    let (start, end) = (end("headEnd", "stCxn"), end("tailEnd", "endCxn"));
    let handle = |name, usual| handle(properties, name).unwrap_or(usual);
    let has_text = shape.child("txBody").is_some_and(|body| body.find("t").is_some());
    let legs = preset.strip_prefix("bentConnector").or(preset.strip_prefix("curvedConnector"));
    let route = match (&*preset, legs) {
        (_, Some(legs)) => Route::Bent {
            legs: legs.parse().unwrap_or(3),
            handles: ["adj1", "adj2", "adj3"].map(|name| handle(name, 0.5)),
        },
        ("line" | "straightConnector1", _) => Route::Straight,
        ("rightArrow" | "notchedRightArrow" | "stripedRightArrow", _) => Route::Block(Heading::Right),
        ("leftArrow", _) => Route::Block(Heading::Left),
        ("upArrow", _) => Route::Block(Heading::Up),
        ("downArrow", _) => Route::Block(Heading::Down),
        ("leftRightArrow", _) => Route::Block(Heading::LeftAndRight),
        ("upDownArrow", _) => Route::Block(Heading::UpAndDown),
        ("", _) if start.has_arrowhead || end.has_arrowhead => {
            freehand(properties).unwrap_or(Route::Straight)
        }
        _ if shape.name() == "cxnSp" => Route::Straight,
        _ if preset.starts_with("wedge") || preset == "cloudCallout" => {
            return Form::Callout {
                tip: placement.point(0.5 + handle("adj1", -0.2), 0.5 + handle("adj2", 0.625)),
            };
        }
        // The handles of a line callout are the y and x of each corner of its line.
        _ if let Some(legs) = preset
            .to_ascii_lowercase()
            .split_once("callout")
            .and_then(|(_, legs)| legs.parse::<u8>().ok()) =>
        {
            let last =
                |offset: u32| self::handle(properties, &format!("adj{}", u32::from(legs) * 2 + offset));
            return Form::Callout { tip: placement.point(last(2).unwrap_or(0.0), last(1).unwrap_or(1.0)) };
        }
        _ if has_text && is_bare(shape, properties, colours) => return Form::Label,
        _ => return Form::Figure,
    };
    Form::Line(Line::new(&route, placement, start, end))
}

/// Where a yellow handle was dragged to, as a share of the shape's size.
fn handle(properties: &Element, name: &str) -> Option<f64> {
    let guides = properties.child("prstGeom")?.child("avLst")?;
    let guide =
        guides.children.iter().find(|guide| guide.attribute("name").is_some_and(|own| own == name))?;
    Some(guide.attribute("fmla")?.strip_prefix("val ")?.parse::<f64>().ok()? / 100_000.0)
}

fn freehand(properties: &Element) -> Option<Route> {
    let path = properties.find("path")?;
    let (width, height) = (path.number::<f64>("w")?.max(1.0), path.number::<f64>("h")?.max(1.0));
    let corner = |step: &Element| {
        let point = step.children.last()?;
        Some(Point { x: point.number::<f64>("x")? / width, y: point.number::<f64>("y")? / height })
    };
    Some(Route::Freehand(path.children.iter().filter_map(corner).collect()))
}

/// No outline, and no fill but white. What the shape does not say comes from its style.
fn is_bare(shape: &Element, properties: &Element, colours: &Colours) -> bool {
    let style_has = |name| {
        shape
            .child("style")
            .and_then(|style| style.child(name)?.number::<u32>("idx"))
            .is_some_and(|index| index > 0)
    };
    let line_says = |name| properties.child("ln").is_some_and(|line| line.child(name).is_some());
    let has_outline = !line_says("noFill") && (line_says("solidFill") || style_has("lnRef"));
    let has_fill = match properties.child("solidFill") {
        Some(fill) => colours.of_shape(fill).is_none_or(|colour| colour.as_fill().is_some()),
        None => {
            properties.child("noFill").is_none()
                && (properties.child("gradFill").is_some() || style_has("fillRef"))
        }
    };
    !has_outline && !has_fill
}
