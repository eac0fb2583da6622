//! The order in which shapes are read. They are cut apart along the empty lanes between them, again and again.
//!
//! ```text
//! A note across the slide     The note is cut off first, since no lane runs down past it.
//! Before      After           The rest is two columns, and each is read to its end:
//! 20 items    50 items        Before, 20 items, After, 50 items.
//! ```
//!
//! Boxes that line up in rows and columns are a table, which keeps both of the ways to read them.

use kurbo::Rect;

use super::shape::Shape;
use crate::document::{Block, Cell, Row};

/// Whatever is still together after this many cuts is read from top to bottom.
const MAX_DEPTH: usize = 24;

#[derive(Clone, Copy)]
struct Item {
    index: usize,
    /// A little smaller than the shape, since boxes that are placed by hand overlap.
    bounds: Rect,
    can_be_cell: bool,
}

/// What is cut apart first, where lanes run both ways.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum First {
    Columns,
    Bands,
}

enum Step {
    One(usize),
    Table(Vec<Vec<Option<usize>>>),
}

pub(super) fn read(mut shapes: Vec<Shape>, first: First) -> Vec<Block> {
    let item = |(index, shape): (usize, &Shape)| {
        let bounds = shape.bounds?;
        let bounds = bounds.inflate(-(bounds.width() * 0.1).min(8.0), -(bounds.height() * 0.2).min(6.0));
        let is_text = shape.blocks.iter().all(|block| matches!(block, Block::Paragraph { .. }));
        Some(Item { index, bounds, can_be_cell: is_text && shape.blocks.len() <= 4 })
    };
    let mut steps = Vec::new();
    cut(shapes.iter().enumerate().filter_map(item).collect(), first, 0, &mut steps);
    steps.extend((0..shapes.len()).filter(|index| shapes[*index].bounds.is_none()).map(Step::One));

    let mut take = |index: usize| std::mem::take(&mut shapes[index].blocks);
    let mut blocks = Vec::new();
    for step in steps {
        match step {
            Step::One(index) => blocks.extend(take(index)),
            Step::Table(rows) => {
                for (number, row) in rows.into_iter().enumerate() {
                    let cell = |(column, index): (usize, Option<usize>)| {
                        Cell::new(column, Block::flattened(index.map(&mut take).unwrap_or_default()))
                    };
                    blocks.push(Block::Row(Row::in_table(
                        number,
                        row.into_iter().enumerate().map(cell).collect(),
                    )));
                }
            }
        }
    }
    blocks
}

fn cut(mut items: Vec<Item>, first: First, depth: usize, steps: &mut Vec<Step>) {
    if items.len() <= 1 || depth == MAX_DEPTH {
        items.sort_by(|a, b| a.bounds.y0.total_cmp(&b.bounds.y0).then(a.bounds.x0.total_cmp(&b.bounds.x0)));
        return steps.extend(items.iter().map(|item| Step::One(item.index)));
    }
    let (bands, columns) = (split(&items, down), split(&items, across));
    let groups = if let Some(rows) = table(&bands, &columns) {
        return steps.push(Step::Table(rows));
    } else if first == First::Bands && bands.len() > 1 {
        bands
    } else if columns.len() > 1 {
        columns
    } else if bands.len() > 1 {
        join_bands_of_columns(bands)
    } else {
        // The largest holds the others together, as a frame does, and comes before what is in it.
        let area = |at: &usize| items[*at].bounds.area();
        let largest = (0..items.len()).rev().max_by(|a, b| area(a).total_cmp(&area(b))).unwrap_or(0);
        vec![vec![items.remove(largest)], items]
    };
    for group in groups {
        cut(group, first, depth + 1, steps);
    }
}

fn down(item: &Item) -> (f64, f64) {
    (item.bounds.y0, item.bounds.y1)
}

fn across(item: &Item) -> (f64, f64) {
    (item.bounds.x0, item.bounds.x1)
}

/// The groups that empty lanes divide, in order along an axis.
fn split(items: &[Item], extent: fn(&Item) -> (f64, f64)) -> Vec<Vec<Item>> {
    let mut sorted = items.to_vec();
    sorted.sort_by(|a, b| extent(a).0.total_cmp(&extent(b).0));
    let (mut groups, mut reached) = (Vec::<Vec<Item>>::new(), f64::NEG_INFINITY);
    for item in sorted {
        match groups.last_mut() {
            Some(group) if extent(&item).0 < reached => group.push(item),
            _ => groups.push(vec![item]),
        }
        reached = reached.max(extent(&item).1);
    }
    groups
}

/// Bands that share their columns stay together, so that the columns are cut apart next.
fn join_bands_of_columns(bands: Vec<Vec<Item>>) -> Vec<Vec<Item>> {
    let mut groups: Vec<Vec<Item>> = Vec::new();
    // The columns of the last group, each as one item that is as wide.
    let mut lanes: Vec<Item> = Vec::new();
    let lanes_of = |items: &[Item]| {
        let widened = |one: Item, next: Item| Item { bounds: one.bounds.union(next.bounds), ..one };
        Vec::from_iter(
            split(items, across).into_iter().filter_map(|column| column.into_iter().reduce(widened)),
        )
    };
    for band in bands {
        let joined = lanes_of(&[&lanes[..], &band[..]].concat());
        match groups.last_mut() {
            Some(group) if lanes.len() > 1 && joined.len() >= lanes.len() => {
                group.extend(band);
                lanes = joined;
            }
            _ => {
                lanes = lanes_of(&band);
                groups.push(band);
            }
        }
    }
    groups
}

/// The shape in each cell, if every shape has a cell of its own and few cells are empty.
fn table(bands: &[Vec<Item>], columns: &[Vec<Item>]) -> Option<Vec<Vec<Option<usize>>>> {
    let count: usize = bands.iter().map(Vec::len).sum();
    if bands.len() < 2 || columns.len() < 2 || count * 5 < bands.len() * columns.len() * 4 {
        return None;
    }
    // Two like boxes, each over another, are headings over their texts. Names beside their values are narrower.
    let width = |column: &Vec<Item>| column.iter().map(|item| item.bounds.width()).fold(0.0, f64::max);
    let gap = |groups: &[Vec<Item>], extent: fn(&Item) -> (f64, f64)| {
        extent(&groups[1][0]).0 - groups[0].iter().map(|item| extent(item).1).fold(f64::MIN, f64::max)
    };
    if bands.len() == 2
        && width(&columns[0]) > width(&columns[1]) * 0.8
        && gap(columns, across) > gap(bands, down)
    {
        return None;
    }
    let row = |band: &Vec<Item>| {
        let mut cells = vec![None; columns.len()];
        for item in band {
            let column =
                columns.partition_point(|column| column[0].bounds.x0 <= item.bounds.x0).checked_sub(1)?;
            if !item.can_be_cell || cells[column].replace(item.index).is_some() {
                return None;
            }
        }
        Some(cells)
    };
    bands.iter().map(row).collect()
}
