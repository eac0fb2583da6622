//! Which arrow a label describes. Nothing in the file joins the two: they only lie close.

use std::collections::BTreeSet;

use super::arrow::Arrow;
use crate::formats::workbook::geometry::Distances;
use crate::formats::workbook::shape::{Form, Shape};

/// How far from its arrow a label may stand, in points.
const REACH: f64 = 12.0;
/// An arrow seldom has two labels, so one that has a label counts as this much farther away.
const TAKEN: f64 = 20.0;

/// `used` holds the indexes of the shapes whose text is already in use, and gains those of the labels.
pub(super) fn attach<'a>(shapes: &'a [Shape], arrows: &mut [Arrow<'a>], used: &mut BTreeSet<usize>) {
    let mut labels = Vec::new();
    for (index, label) in
        shapes.iter().enumerate().filter(|(index, shape)| !used.contains(index) && shape.is_label())
    {
        let nearest = arrows.iter().filter_map(|arrow| distance(label, arrow)).min_by(f64::total_cmp);
        if let Some(nearest) = nearest.filter(|nearest| !titles_a_frame(label, shapes, *nearest)) {
            labels.push((nearest, index));
        }
    }
    // The clearest cases choose first.
    labels.sort_by(|a, b| a.0.total_cmp(&b.0));
    for (_, index) in labels {
        let label = &shapes[index];
        let costs = arrows
            .iter_mut()
            .filter_map(|arrow| Some((distance(label, arrow)? + TAKEN * arrow.labels.len() as f64, arrow)));
        if let Some((_, arrow)) = costs.min_by(|a, b| a.0.total_cmp(&b.0)) {
            arrow.labels.push(&label.text);
            used.insert(index);
        }
    }
}

/// From the label's middle, if the arrow passes within reach.
fn distance(label: &Shape, arrow: &Arrow<'_>) -> Option<f64> {
    if label.bounds.gap_to(&arrow.line.bounds) > REACH {
        return None;
    }
    let closest = arrow.line.closest_to(label.bounds.center());
    (label.bounds.distance_to(closest) <= REACH).then(|| closest.distance(label.bounds.center()))
}

/// A title sits on the top edge of a frame, and closer to it than to any arrow.
fn titles_a_frame(label: &Shape, shapes: &[Shape], nearest_arrow: f64) -> bool {
    let title = label.bounds;
    shapes.iter().filter(|shape| matches!(shape.form, Form::Figure) && shape.text.is_blank()).any(|frame| {
        let frame = frame.bounds;
        frame.x0 <= title.x0
            && title.x1 <= frame.x1
            && (title.center().y - frame.y0).abs() < nearest_arrow.min(REACH)
    })
}
