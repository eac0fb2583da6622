//! What kind of thing a shape is, by its geometry.

use kurbo::{Affine, Point};

use crate::formats::canvas::{End, Form, Line};
use crate::formats::element::Element;

pub(super) fn of(shape: &Element, placement: Option<Affine>) -> Form {
    let properties = shape.child("spPr").unwrap_or(shape);
    let preset =
        properties.child("prstGeom").and_then(|geometry| geometry.attribute("prst")).unwrap_or_default();
    let connections = shape.child("nvCxnSpPr").or(shape.child("cNvCnPr"));
    let ends = [("headEnd", "stCxn"), ("tailEnd", "endCxn")].map(|(arrowhead, glue)| End {
        has_arrowhead: properties
            .child("ln")
            .and_then(|line| line.child(arrowhead)?.attribute("type"))
            .is_some_and(|kind| kind != "none" && kind != "oval"),
        glued_to: connections
            .and_then(|connections| connections.find(glue)?.attribute("id"))
            .map(String::from),
    });
    let has_arrowhead = ends.iter().any(|end| end.has_arrowhead);
    let Some(placement) = placement else {
        return if connections.is_some() { Form::Line(Line { ends, ..Line::default() }) } else { Form::Box };
    };
    let legs = preset.strip_prefix("bentConnector").or(preset.strip_prefix("curvedConnector"));
    let block_arrow = |heading, is_two_way| Line::block_arrow(heading, is_two_way, placement);
    Form::Line(match &*preset {
        _ if let Some(legs) = legs => Line::connector(legs.parse().unwrap_or(3), placement, ends),
        "line" | "straightConnector1" => Line::connector(1, placement, ends),
        "rightArrow" | "notchedRightArrow" | "stripedRightArrow" => block_arrow((1.0, 0.0), false),
        "leftArrow" => block_arrow((-1.0, 0.0), false),
        "upArrow" => block_arrow((0.0, -1.0), false),
        "downArrow" => block_arrow((0.0, 1.0), false),
        "leftRightArrow" => block_arrow((1.0, 0.0), true),
        "upDownArrow" => block_arrow((0.0, 1.0), true),
        "" if has_arrowhead && let Some(corners) = freehand(properties) => Line {
            path: corners.into_iter().map(|corner| placement * corner).collect(),
            ends,
            is_block_arrow: false,
        },
        _ if connections.is_some() => Line::connector(1, placement, ends),
        _ if has_arrowhead || preset.contains("Arrow") => return Form::WindingArrow,
        "ellipse" | "donut" | "flowChartConnector" => return Form::Oval,
        "mathMultiply" | "noSmoking" => return Form::Cross,
        "rect" | "roundRect" | "flowChartProcess" | "flowChartAlternateProcess" | "foldedCorner" => {
            return Form::Box;
        }
        "wedgeRectCallout" | "wedgeRoundRectCallout" => return Form::Box,
        "" if properties.child("custGeom").is_none() => return Form::Box,
        _ => return Form::Other,
    })
}

/// The corners of a line that was drawn by hand, in its own square.
fn freehand(properties: &Element) -> Option<Vec<Point>> {
    let path = properties.find("path")?;
    let (width, height) = (path.number::<f64>("w")?.max(1.0), path.number::<f64>("h")?.max(1.0));
    let corner = |step: &Element| {
        let point = step.children.last()?;
        Some(Point::new(point.number::<f64>("x")? / width, point.number::<f64>("y")? / height))
    };
    Some(path.children.iter().filter_map(corner).collect())
}

pub(super) fn has_outline(shape: &Element) -> bool {
    let line_says =
        |name| shape.child("spPr").and_then(|properties| properties.child("ln")?.child(name)).is_some();
    let style = shape.child("style").and_then(|style| style.child("lnRef")?.number::<u32>("idx"));
    !line_says("noFill") && (line_says("solidFill") || style > Some(0))
}
