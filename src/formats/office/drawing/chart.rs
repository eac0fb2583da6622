//! A chart, as its title and a table of the values that it draws.

use std::collections::BTreeMap;

use crate::document::{Block, Cell, Content, Row, Text};
use crate::formats::element::Element;
use crate::formats::workbook::number_in_format;

/// `None` for a chart that keeps no copy of its values in the usual way.
pub(super) fn blocks(root: &Element) -> Option<Vec<Block>> {
    let chart = root.child("chart")?;
    let plots = &chart.child("plotArea")?.children;
    let mut header = vec![Cell::new(0, Text::default())];
    // By a point's index and its category, since the series of a scatter chart each have their own.
    let mut rows: BTreeMap<(usize, String), Vec<Cell>> = BTreeMap::new();
    for series in plots.iter().flat_map(|plot| plot.all("ser")) {
        let name = series.child("tx").and_then(|name| name.find("v")).map_or("", |name| &name.text);
        let column = header.len();
        header.push(Cell::new(column, name.into()));
        let categories = series.child("cat").or(series.child("xVal")).map(categories).unwrap_or_default();
        for (index, value) in points(series.child("val").or(series.child("yVal"))?) {
            let category = categories.get(&index).cloned().unwrap_or_else(|| (index + 1).to_string());
            rows.entry((index, category)).or_default().push(Cell::new(column, value.as_str().into()));
        }
    }
    if rows.is_empty() {
        return None;
    }
    // Those of the axes too, which give the units.
    let titles = [chart].into_iter().chain(plots).filter_map(|owner| owner.child("title")?.child("tx"));
    let titles = Vec::from_iter(
        titles.map(|title| title.find("strCache").unwrap_or(title).whole_text().trim().to_owned()),
    );
    let title = Content::Picture { name: "chart".into(), description: titles.join(", ").into() };
    let body = rows
        .into_iter()
        .map(|((_, category), cells)| [vec![Cell::new(0, category.as_str().into())], cells].concat());
    let rows = [header]
        .into_iter()
        .chain(body)
        .enumerate()
        .map(|(index, cells)| Block::Row(Row::in_table(index, cells)));
    Some([Block::paragraph(title.into())].into_iter().chain(rows).collect())
}

/// Whether it has bubble sizes, or labels other than its values, which the table leaves out.
pub(super) fn has_unread_details(element: &Element) -> bool {
    match element.name() {
        "bubbleSize" | "datalabelsRange" => true,
        "dLbl" => element.child("tx").is_some(),
        _ => element.children.iter().any(has_unread_details),
    }
}

/// Each after the groups that it is in. Levels run from the inside out, and name a group only at its first point.
fn categories(reference: &Element) -> BTreeMap<usize, String> {
    let Some(cache) = reference.find("multiLvlStrCache") else { return points(reference) };
    let levels = Vec::from_iter(cache.all("lvl").map(listed_points));
    let Some((innermost, groups)) = levels.split_first() else { return BTreeMap::new() };
    let path = |index: usize| {
        let outer = groups.iter().rev().filter_map(|level| level.range(..=index).next_back());
        let names = outer.map(|(_, name)| name).chain(innermost.get(&index));
        Vec::from_iter(names.map(String::as_str).filter(|name| !name.is_empty())).join(" / ")
    };
    levels.iter().flat_map(|level| level.keys()).map(|index| (*index, path(*index))).collect()
}

fn points(reference: &Element) -> BTreeMap<usize, String> {
    let names = ["numCache", "numLit", "strCache", "strLit", "lvl"];
    names.iter().find_map(|name| reference.find(name)).map(listed_points).unwrap_or_default()
}

/// By their indexes. Numbers are in their format, so that a date or a percentage reads as one.
fn listed_points(list: &Element) -> BTreeMap<usize, String> {
    let point = |point: &Element| {
        let value = &point.child("v")?.text;
        let formatted = list.child("formatCode").zip(value.parse().ok());
        let formatted = formatted.map(|(code, number)| number_in_format(number, &code.text));
        Some((point.number::<u32>("idx")? as usize, formatted.unwrap_or_else(|| value.clone())))
    };
    list.all("pt").filter_map(point).collect()
}
