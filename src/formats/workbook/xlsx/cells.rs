//! A sheet's own part: its cells, the sizes of its rows and columns, its merges and its links.

use std::collections::HashMap;
use std::ops::ControlFlow;

use calamine::expand_shared_formula;

use super::package::{Package, Relations};
use super::strings;
use super::styles::Styles;
use super::xml::Element;
use crate::document::Omission;
use crate::formats::Unreadable;
use crate::formats::workbook::grid::{Address, Area};
use crate::formats::workbook::shape::{Form, Shape};
use crate::formats::workbook::sheet::{CELL_ROOM, Sheet};
use crate::formats::workbook::text::Value;
use crate::formats::workbook::text::{Run, SharedTexts};

/// What all the sheets of a workbook draw on.
pub(super) struct Shared {
    pub styles: Styles,
    pub strings: SharedTexts,
    /// The names of those who comment, by id.
    pub people: HashMap<String, String>,
    /// The entries of the pictures that are cells' values, by the cell's `vm` less one.
    pub cell_pictures: Vec<Option<String>>,
}

/// The part of each form control, by the number of its shape.
pub(super) type ControlParts = HashMap<u32, String>;

pub(super) fn read(
    package: &Package<'_>,
    part: &str,
    relations: &Relations,
    shared: &Shared,
    sheet: &mut Sheet,
) -> Result<ControlParts, Unreadable> {
    const WANTED: [&str; 8] =
        ["row", "sheetFormatPr", "col", "mergeCell", "hyperlink", "cfRule", "control", "oleObject"];
    let mut reader = Reader {
        relations,
        shared,
        sheet,
        next_row: 0,
        shared_formulas: HashMap::new(),
        controls: ControlParts::new(),
    };
    reader.sheet.grid.columns.set_usual_size(9.0 * shared.styles.digit_width);
    let mut outcome = Ok(());
    let visit = |element: Element| {
        if element.name() == "row" && !reader.sheet.takes_more_cells() {
            return ControlFlow::Break(());
        }
        outcome = reader.add(&element);
        if outcome.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    package.visit(part, |name| WANTED.contains(&name), visit)?;
    outcome.map(|()| reader.controls)
}

struct Reader<'a> {
    relations: &'a Relations,
    shared: &'a Shared,
    sheet: &'a mut Sheet,
    next_row: u32,
    /// A formula that was filled down is written once, in its first cell.
    shared_formulas: HashMap<u32, (Address, String)>,
    controls: ControlParts,
}

impl Reader<'_> {
    fn add(&mut self, element: &Element) -> Result<(), Unreadable> {
        let area = || Area::parse(&element.attribute("ref")?);
        let digit_width = self.shared.styles.digit_width;
        let grid = &mut self.sheet.grid;
        match element.name() {
            "row" => return self.add_row(element),
            "sheetFormatPr" => {
                grid.rows.set_usual_size(element.number("defaultRowHeight").unwrap_or(0.0));
                grid.columns.set_usual_size(element.number("defaultColWidth").unwrap_or(0.0) * digit_width);
            }
            "col" => {
                let column = |name| element.number::<u32>(name).unwrap_or(1).saturating_sub(1);
                let width = if element.is_on("hidden") { Some(0.0) } else { element.number::<f64>("width") };
                grid.columns.set(column("min"), column("max"), width.map(|digits| digits * digit_width));
            }
            "mergeCell" => area().into_iter().for_each(|area| self.sheet.add_merge(area)),
            "hyperlink" => {
                let mut target = self.relations.named_by(element, "id").unwrap_or_default().to_owned();
                if let Some(place) = element.attribute("location") {
                    target.extend(["#", &place]);
                }
                area().into_iter().for_each(|area| self.sheet.add_link(area, &target));
            }
            "control" => {
                if let (Some(shape), Some(part)) =
                    (element.number("shapeId"), self.relations.named_by(element, "id"))
                    && self.sheet.take_room(part.len() + CELL_ROOM)
                {
                    self.controls.insert(shape, part.to_owned());
                }
            }
            "oleObject" => self.sheet.omit(Omission::EmbeddedFiles),
            _ => self.sheet.omit(Omission::ConditionalFormats),
        }
        Ok(())
    }

    /// A row or a cell that does not say where it is follows the one before.
    fn add_row(&mut self, element: &Element) -> Result<(), Unreadable> {
        let row = element.number::<u32>("r").map_or(self.next_row, |number| number.saturating_sub(1));
        self.next_row = row.saturating_add(1);
        let height = if element.is_on("hidden") { Some(0.0) } else { element.number("ht") };
        self.sheet.grid.rows.set(row, row, height);
        let mut next_column = 0u32;
        for cell in element.all("c") {
            let stated = cell.attribute("r").and_then(|text| Address::parse(&text));
            let at = stated.unwrap_or(Address::new(row, next_column));
            next_column = at.column + 1;
            if self.sheet.takes_more_cells() {
                self.add_cell(at, cell)?;
            }
        }
        Ok(())
    }

    fn add_cell(&mut self, at: Address, cell: &Element) -> Result<(), Unreadable> {
        let style = self.shared.styles.get(cell.number("s").unwrap_or(0));
        if cell.children.is_empty() {
            self.sheet.add_cell(at, &Value::Empty, style);
            return Ok(());
        }
        let picture = cell
            .number::<usize>("vm")
            .and_then(|number| self.shared.cell_pictures.get(number.checked_sub(1)?));
        if let Some(Some(entry)) = picture {
            let bounds = self.sheet.grid.bounds(at);
            let shape =
                Shape { id: None, bounds, text: Default::default(), form: Form::Picture, group: None };
            self.sheet.add_picture(shape, Some(entry.clone()));
            return Ok(());
        }
        let formula = cell.child("f");
        if let Some(formula) = formula.filter(|formula| !formula.text.is_empty())
            && let Some(number) = formula.number("si")
            && self.sheet.take_room(formula.text.len() + CELL_ROOM)
        {
            self.shared_formulas.insert(number, (at, formula.text.clone()));
        }

        let kind = cell.attribute("t").unwrap_or_default();
        // A formula that gave an empty text has a saved value, and any other empty value is none.
        let saved =
            cell.child("v").map(|value| value.text.as_str()).filter(|text| !text.is_empty() || kind == "str");
        let (runs, source);
        let value = match (cell.child("is"), saved, formula) {
            (Some(inline), ..) => {
                runs = strings::runs(inline, &self.shared.styles.colours);
                Value::Text(&runs)
            }
            (_, Some(saved), _) => match (&*kind, saved.trim().parse::<f64>()) {
                ("s", Ok(number)) => self.shared.strings.value(number as usize)?,
                ("b", _) => Value::Truth(saved == "1" || saved == "true"),
                ("n" | "", Ok(number)) => Value::Number(number),
                ("d", _) => {
                    let moment = saved.trim_end_matches('Z').trim_end_matches("T00:00:00");
                    runs = vec![Run::plain(moment.replace('T', " "))];
                    Value::Text(&runs)
                }
                _ => {
                    runs = vec![Run::plain(strings::unescaped(saved))];
                    Value::Text(&runs)
                }
            },
            (_, None, Some(formula)) => {
                source = self.formula_at(at, formula);
                Value::Formula(&source)
            }
            (None, None, None) => Value::Empty,
        };
        self.sheet.add_cell(at, &value, style);
        if let Some(target) = formula.filter(|_| saved.is_some()).and_then(|formula| linked_by(&formula.text))
        {
            self.sheet.add_link(Area { first: at, last: at }, target);
        }
        Ok(())
    }

    fn formula_at(&self, at: Address, formula: &Element) -> String {
        let first = formula.number("si").and_then(|number| self.shared_formulas.get(&number));
        match first {
            Some((from, text)) if formula.text.is_empty() => {
                expand_shared_formula(text, (from.row, from.column), (at.row, at.column))
                    .unwrap_or_else(|_| text.clone())
            }
            _ => formula.text.clone(),
        }
    }
}

/// The target of `HYPERLINK("https://example.com/", "text")`, unless it is computed.
fn linked_by(formula: &str) -> Option<&str> {
    let (target, rest) = formula.strip_prefix("HYPERLINK(\"")?.split_once('"')?;
    rest.trim_start().starts_with([',', ')']).then_some(target)
}
