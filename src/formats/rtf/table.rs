//! A table's rows. Each row says where its cells end, and the first row's edges are taken for the columns.

use crate::document::{Cell, Rgb, Row, Text};

/// In twips. Edges that are meant to be one may differ by a border's width.
const TOLERANCE: i32 = 60;

#[derive(Default)]
pub(super) struct CellShape {
    pub right: i32,
    pub fill: Option<Rgb>,
    pub continues_above: bool,
}

#[derive(Default)]
pub(super) struct Table {
    /// Of the row that is being read.
    pub texts: Vec<Text>,
    pub left: i32,
    pub shapes: Vec<CellShape>,
    pub next_shape: CellShape,
    column_edges: Vec<i32>,
    rows: usize,
}

impl Table {
    pub fn end_row(&mut self) -> Row {
        if self.rows == 0 {
            self.column_edges = self.shapes.iter().map(|shape| shape.right).collect();
        }
        let (mut cells, mut left, mut column) = (Vec::new(), self.left, 0);
        for (index, mut text) in self.texts.drain(..).enumerate() {
            let shape = self.shapes.get(index);
            column =
                column.max(self.column_edges.partition_point(|edge| *edge <= left.saturating_add(TOLERANCE)));
            let fill = shape.and_then(|shape| shape.fill?.as_fill()).filter(|_| self.rows > 0);
            text.mark(|marks| marks.fill = marks.fill.or(fill));
            cells.push(match shape.is_some_and(|shape| shape.continues_above) {
                true => Cell::continuing_above(column),
                false => Cell::new(column, text),
            });
            (left, column) = (shape.map_or(left, |shape| shape.right), column + 1);
        }
        self.rows += 1;
        Row::in_table(self.rows - 1, cells)
    }

    pub fn end(&mut self) {
        self.rows = 0;
    }
}
