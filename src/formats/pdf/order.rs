//! The order in which a person reads a page, and the tables that have no lines.
//!
//! The page is cut into level bands wherever nothing is in the way. Bands that leave the same upright gaps form a
//! run, which is either a table or columns that are read one after the other.
//!
//! ```text
//! Title                 a band
//! 機能  管理者  一般    three bands, drawn across: a table
//! 削除  ○
//! 退会          ○
//! Some prose   and its  one band, drawn down: two columns
//! runs down,   sequel.
//! ```

use std::ops::Range;

use hayro_interpret::kurbo::Rect;

use super::lines::{self, Line};
use super::table::{self, Slot};
use crate::document::{Block, Colour};

// Distances are in ems.
/// A line of prose is longer than this, and a label shorter.
const PROSE_WIDTH: f64 = 12.0;
/// A line that is shorter than this did not wrap.
const LIST_WIDTH: f64 = 20.0;
/// The most space between two lines of one text, and between two rows of one table.
const LINE_SPACE: f64 = 2.0;
const ROW_SPACE: f64 = 3.5;
/// How much larger than the page's usual text a heading is.
const HEADING_SIZE: f64 = 1.2;
const TITLE_SIZE: f64 = 1.6;
const MAX_HEADING_CHARS: usize = 80;
const MAX_HEADING_LINES: usize = 2;
/// Finding the texts among a page's lines takes their number squared.
const MAX_COMPARED_LINES: usize = 3000;

/// A ruled table, or lines that are read one after the other.
#[derive(Clone)]
pub(super) struct Item {
    bounds: Rect,
    /// Its place in the order of drawing.
    order: usize,
    lines: Vec<Line>,
    rows: Vec<Block>,
}

type Band = Vec<Item>;

impl Item {
    pub fn table(bounds: Rect, order: usize, rows: Vec<Block>) -> Self {
        Self { bounds, order, lines: Vec::new(), rows }
    }

    fn line(line: Line) -> Self {
        Self { bounds: line.bounds, order: line.order(), lines: vec![line], rows: Vec::new() }
    }
}

/// `lines` are in the order drawn. `usual_size` is that of most of the page's text.
pub(super) fn blocks(lines: Vec<Line>, mut tables: Vec<Item>, usual_size: f64) -> Vec<Block> {
    tables.extend(texts(lines, &tables));
    let mut reading = Reading { blocks: Vec::new(), list: Vec::new(), usual_size };
    reading.add_all(tables);
    reading.end_list();
    reading.blocks
}

/// Keeps together the lines of a paragraph, a column of prose or a box: each was drawn right after the one above
/// it, and nothing else stands among them.
fn texts(lines: Vec<Line>, tables: &[Item]) -> Vec<Item> {
    if lines.len() > MAX_COMPARED_LINES {
        return lines.into_iter().map(Item::line).collect();
    }
    let places =
        Vec::from_iter(lines.iter().map(|line| line.bounds).chain(tables.iter().map(|table| table.bounds)));
    let has_one_column = |frame: usize| {
        let inside = Vec::from_iter(lines.iter().filter(|line| line.glyphs[0].frame == Some(frame)));
        inside.windows(2).all(|pair| pair[1].bounds.y0 > pair[0].bounds.center().y)
    };
    let mut texts: Vec<Item> = Vec::new();
    for (at, line) in lines.iter().enumerate() {
        let continues = |text: &&mut Item| {
            let (last, em) = (&lines[at - 1], line.size());
            let frame = line.glyphs[0].frame;
            let is_prose = text.bounds.width().max(line.bounds.width()) > PROSE_WIDTH * em
                && line.bounds.y0 - last.bounds.y1 < LINE_SPACE * em;
            let (together, own) = (text.bounds.union(line.bounds), at - text.lines.len()..=at);
            let is_in_the_way = |(index, place): (usize, &Rect)| {
                !own.contains(&index) && place.intersect(together).area() > 0.0
            };
            line.bounds.y0 > last.bounds.center().y
                && overlap(&across(text.bounds), &across(line.bounds))
                && frame == last.glyphs[0].frame
                && (is_prose || frame.is_some_and(has_one_column))
                && !places.iter().enumerate().any(is_in_the_way)
        };
        match texts.last_mut().filter(continues) {
            Some(text) => {
                text.bounds = text.bounds.union(line.bounds);
                text.lines.push(line.clone());
            }
            None => texts.push(Item::line(line.clone())),
        }
    }
    texts
}

fn across(bounds: Rect) -> Range<f64> {
    bounds.x0..bounds.x1
}

fn overlap(one: &Range<f64>, other: &Range<f64>) -> bool {
    one.start <= other.end && other.start <= one.end
}

fn bands(mut items: Vec<Item>) -> Vec<Band> {
    items.sort_by(|one, other| one.bounds.y0.total_cmp(&other.bounds.y0));
    let (mut bands, mut bottom) = (Vec::<Band>::new(), f64::MIN);
    for item in items {
        let is_in_last = item.bounds.y0 < bottom;
        bottom = bottom.max(item.bounds.y1);
        match bands.last_mut() {
            Some(band) if is_in_last => band.push(item),
            _ => bands.push(vec![item]),
        }
    }
    bands
}

/// From the left, the stretches that `ranges` cover.
fn merged(ranges: impl IntoIterator<Item = Range<f64>>) -> Vec<Range<f64>> {
    let mut ranges = Vec::from_iter(ranges);
    ranges.sort_by(|one, other| one.start.total_cmp(&other.start));
    ranges.dedup_by(|next, last| {
        let joins = overlap(last, next);
        last.end = if joins { last.end.max(next.end) } else { last.end };
        joins
    });
    ranges
}

fn columns<'a>(items: impl IntoIterator<Item = &'a Item>) -> Vec<Range<f64>> {
    merged(items.into_iter().map(|item| across(item.bounds)))
}

fn column_of(item: &Item, columns: &[Range<f64>]) -> usize {
    columns.partition_point(|column| column.end < item.bounds.x0).min(columns.len() - 1)
}

fn by_column(items: impl IntoIterator<Item = Item>, columns: &[Range<f64>]) -> Vec<Vec<Item>> {
    let mut sorted = vec![Vec::new(); columns.len()];
    items.into_iter().for_each(|item| sorted[column_of(&item, columns)].push(item));
    sorted
}

fn has_two_rows(run: &[Band]) -> bool {
    run.iter().filter(|band| columns(*band).len() > 1).count() > 1
}

/// Whether the run was drawn more by bands than by columns.
fn is_drawn_across(run: &[Band], columns: &[Range<f64>]) -> bool {
    let places = run
        .iter()
        .enumerate()
        .flat_map(|(band, items)| items.iter().map(move |item| (item.order, band, column_of(item, columns))));
    let mut places = Vec::from_iter(places);
    places.sort_unstable();
    let steps = || places.iter().zip(&places[1..]);
    steps().all(|(one, next)| one.1 <= next.1)
        || steps().filter(|(one, next)| one.1 != next.1).count()
            <= steps().filter(|(one, next)| one.2 != next.2).count()
}

/// The run with a band for each line, if it is a table that was drawn a column at a time: short labels, each with
/// its values level beside it. Boxes that stand side by side are none.
fn labelled_rows(run: &[Band], columns: &[Range<f64>]) -> Option<Vec<Band>> {
    let is_box = |item: &Item| item.lines.len() > 1 && item.lines[0].glyphs[0].frame.is_some();
    if run.iter().flatten().any(is_box) {
        return None;
    }
    let rows = bands(run.iter().flatten().flat_map(|item| item.lines.clone()).map(Item::line).collect());
    let is_level = |row: &Band| row.iter().all(|item| item.lines[0].is_level_with(&row[0].lines[0]));
    let is_label = |item: &Item| {
        column_of(item, columns) == 0
            && columns[0].end - columns[0].start < PROSE_WIDTH * item.lines[0].size()
    };
    let labelled = rows.iter().filter(|row| row.iter().any(is_label)).count();
    (has_two_rows(&rows) && rows.iter().all(is_level) && labelled * 3 >= rows.len() * 2).then_some(rows)
}

struct Reading {
    blocks: Vec<Block>,
    /// The short lines, each right below the last, that the last blocks were made of.
    list: Vec<Line>,
    usual_size: f64,
}

impl Reading {
    fn add_all(&mut self, items: Vec<Item>) {
        let mut bands = bands(items);
        while !bands.is_empty() {
            let length = self.run_length(&bands);
            self.add_run(bands.drain(..length).collect());
        }
    }

    /// How many of the first bands share their columns.
    fn run_length(&self, bands: &[Band]) -> usize {
        let mut shared = columns(&bands[0]);
        let (mut length, mut rows, mut drawn_last) = (1, 1, 0);
        for (at, (above, band)) in bands.iter().zip(&bands[1..]).enumerate() {
            drawn_last = above.iter().map(|item| item.order).fold(drawn_last, usize::max);
            let own = columns(band);
            let joins = |these: &[Range<f64>], those: &[Range<f64>]| {
                these.iter().any(|one| those.iter().filter(|other| overlap(one, other)).count() > 1)
            };
            if shared.len() < 2 || joins(&own, &shared) || (rows == 1 && joins(&shared, &own)) {
                break;
            }
            // What was drawn before something above it is further down an earlier column.
            let comes_after = band.iter().all(|item| item.order > drawn_last);
            let is_under_first = own.len() == 1 && own[0].start <= shared[0].end;
            let space = band[0].bounds.y0 - above.iter().map(|item| item.bounds.y1).fold(f64::MIN, f64::max);
            let is_heading =
                is_under_first && band[0].lines.first().and_then(|line| self.heading_level(line)).is_some();
            let em = band[0].lines.first().map_or(self.usual_size, Line::size);
            if is_heading && comes_after
                || space > ROW_SPACE * em && (comes_after || own.len() == 1 && !is_under_first)
            {
                break;
            }
            rows += usize::from(own.len() > 1);
            length = if is_under_first && comes_after { length } else { at + 2 };
            shared = merged(shared.into_iter().chain(own));
        }
        length
    }

    fn add_run(&mut self, mut run: Vec<Band>) {
        let columns = columns(run.iter().flatten());
        if columns.len() == 1 {
            let mut items = run.concat();
            items.sort_by_key(|item| item.order);
            return items.into_iter().for_each(|item| self.add_item(item));
        }
        let is_text = run.iter().flatten().all(|item| !item.lines.is_empty());
        let is_drawn_across = is_drawn_across(&run, &columns);
        let first = run[0][0].lines.first();
        let is_level = |item: &Item| matches!((&item.lines[..], first), ([line], Some(first)) if line.is_level_with(first));
        if run.iter().flatten().all(is_level) {
            let lines = run.into_iter().flatten().flat_map(|item| item.lines);
            lines::joined_across(lines.collect()).iter().for_each(|line| self.add_line(line, true));
        } else if is_text && is_drawn_across && has_two_rows(&run) {
            self.add_table(run, &columns);
        } else if let Some(rows) = is_text.then(|| labelled_rows(&run, &columns)).flatten() {
            self.add_table(rows, &columns);
        } else if is_drawn_across && run.len() > 1 {
            run.drain(..).for_each(|band| self.add_run(vec![band]));
        } else {
            by_column(run.into_iter().flatten(), &columns)
                .into_iter()
                .for_each(|column| self.add_all(column));
        }
    }

    fn add_table(&mut self, rows: Vec<Band>, columns: &[Range<f64>]) {
        let slot = |items: Vec<Item>| {
            Slot::Lines(lines::joined_across(items.into_iter().flat_map(|item| item.lines).collect()))
        };
        let slots = rows.into_iter().map(|row| by_column(row, columns).into_iter().map(slot).collect());
        self.end_list();
        self.blocks.extend(table::rows(slots.collect()));
    }

    fn add_item(&mut self, item: Item) {
        for alike in item.lines.chunk_by(|one, next| (one.size() / next.size() - 1.0).abs() < 0.05) {
            alike.iter().for_each(|line| self.add_line(line, alike.len() <= MAX_HEADING_LINES));
        }
        if !item.rows.is_empty() {
            self.end_list();
            self.blocks.extend(item.rows);
        }
    }

    fn add_line(&mut self, line: &Line, may_be_heading: bool) {
        let (mut text, em) = (line.text(), line.size());
        let level = self.heading_level(line).filter(|_| may_be_heading);
        let is_short = level.is_none() && line.bounds.width() < LIST_WIDTH * em;
        let follows = |last: &Line| (0.0..LINE_SPACE * em).contains(&(line.bounds.y0 - last.bounds.y1));
        if !(is_short && self.list.last().is_none_or(follows)) {
            self.end_list();
        }
        self.list.extend(is_short.then(|| line.clone()));
        self.blocks.push(match level {
            Some(level) => {
                text.mark(|marks| marks.colour = marks.colour.filter(|colour| *colour == Colour::Red));
                Block::Heading { level, text }
            }
            None => Block::paragraph(text),
        });
    }

    /// Indents the last blocks as their lines are. A long line's indent is only that of its paragraph.
    fn end_list(&mut self) {
        let list = std::mem::take(&mut self.list);
        let depths = lines::depths(&Vec::from_iter(&list)).unwrap_or_default();
        for (block, depth) in self.blocks.iter_mut().rev().zip(depths.into_iter().rev()) {
            if let Block::Paragraph { indent, .. } = block {
                *indent = depth;
            }
        }
    }

    fn heading_level(&self, line: &Line) -> Option<u8> {
        match line.size() / self.usual_size {
            _ if !(2..=MAX_HEADING_CHARS).contains(&line.glyphs.len()) => None,
            _ if line.glyphs.last().is_some_and(|glyph| glyph.character == '。') => None,
            TITLE_SIZE.. => Some(1),
            HEADING_SIZE.. => Some(2),
            _ => None,
        }
    }
}
