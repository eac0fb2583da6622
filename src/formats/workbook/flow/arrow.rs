//! A line whose two ends are known.

use super::ends::Node;
use crate::document::{Heads, Text};
use crate::formats::workbook::shape::Line;

pub(super) struct Arrow<'a> {
    pub line: &'a Line,
    pub from: Node,
    pub to: Node,
    pub heads: Heads,
    pub labels: Vec<&'a Text>,
}
