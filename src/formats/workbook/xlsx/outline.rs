//! What kind of thing a shape is, by its geometry, outline and fill.

use kurbo::Point;

use super::theme::Colours;
use crate::document::Rgb;
use crate::formats::element::Element;
use crate::formats::workbook::geometry::Placement;
use crate::formats::workbook::shape::{Contour, Direction, End, Form, Line, Paint, Route, Surface};

pub(super) fn form(shape: &Element, placement: &Placement) -> Form {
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
    let legs = preset.strip_prefix("bentConnector").or(preset.strip_prefix("curvedConnector"));
    let route = match (&*preset, legs) {
        (_, Some(legs)) => Route::Bent {
            legs: legs.parse().unwrap_or(3),
            handles: ["adj1", "adj2", "adj3"].map(|name| handle(name, 0.5)),
        },
        ("line" | "straightConnector1", _) => Route::Straight,
        ("rightArrow" | "notchedRightArrow" | "stripedRightArrow", _) => Route::Block(Direction::Right),
        ("leftArrow", _) => Route::Block(Direction::Left),
        ("upArrow", _) => Route::Block(Direction::Up),
        ("downArrow", _) => Route::Block(Direction::Down),
        ("leftRightArrow", _) => Route::Block(Direction::LeftAndRight),
        ("upDownArrow", _) => Route::Block(Direction::UpAndDown),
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

/// What the shape does not say comes from its style.
pub(super) fn surface(shape: &Element, placement: &Placement, colours: &Colours) -> Surface {
    let Some(properties) = shape.child("spPr") else { return Surface::default() };
    let from_style =
        |name| shape.child("style")?.child(name).filter(|style| style.number::<u32>("idx") > Some(0));
    let line = |name| properties.child("ln")?.child(name);
    let outline = line("solidFill").or(from_style("lnRef")).filter(|_| line("noFill").is_none());
    let fill =
        properties.children.iter().find(|child| child.name().ends_with("Fill")).or(from_style("fillRef"));
    let paint = fill.map_or(Paint::None, |fill| {
        let is_see_through =
            fill.find("alpha").and_then(|alpha| alpha.number("val")).is_some_and(|alpha: u32| alpha < 95_000);
        match fill.name() {
            "noFill" | "grpFill" => Paint::None,
            _ if is_see_through => Paint::Translucent,
            "solidFill" => colours.of_shape(fill).map_or(Paint::Opaque, Paint::Solid),
            "fillRef" | "gradFill" => Paint::Opaque,
            _ => Paint::Translucent,
        }
    });
    let contour =
        match properties.child("prstGeom").and_then(|geometry| geometry.attribute("prst")).as_deref() {
            Some("ellipse" | "flowChartConnector") => Contour::Oval,
            Some("rect" | "roundRect" | "flowChartProcess" | "flowChartAlternateProcess")
                if placement.is_square_to_grid() =>
            {
                Contour::Box
            }
            _ => Contour::Other,
        };
    Surface { contour, paint, outline: outline.map(|line| colours.of_shape(line).unwrap_or(Rgb::BLACK)) }
}
