//! A sheet's own part: its cells, the sizes of its rows and columns, its merges and its links.

use std::cell::Cell;
use std::collections::HashMap;
use std::ops::ControlFlow;

use super::pictures::CellPictures;
use super::styles::Styles;
use super::{rules, strings};
use crate::document::Omission;
use crate::formats::Unreadable;
use crate::formats::element::Element;
use crate::formats::office_package::{Package, Relations};
use crate::formats::workbook::conditional::{self, Rule};
use crate::formats::workbook::formula::{self, Move};
use crate::formats::workbook::grid::{Address, Area};
use crate::formats::workbook::print_text;
use crate::formats::workbook::shape::{Form, Shape};
use crate::formats::workbook::sheet::Sheet;
use crate::formats::workbook::text::{Run, SharedTexts, Value};

/// A sheet's merges and links come after all its rows. They are worth passing over this many tags for.
const MAX_TAGS_AFTER_CUT: usize = 1_500_000;

/// What all the sheets of a workbook draw on.
pub(super) struct Shared {
    pub styles: Styles,
    pub strings: SharedTexts,
    /// The names of those who comment, by id.
    pub people: HashMap<String, String>,
    pub cell_pictures: CellPictures,
    /// What each defined name stands for.
    pub names: HashMap<String, String>,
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
    const WANTED: [&str; 10] = [
        "row",
        "sheetFormatPr",
        "col",
        "mergeCell",
        "hyperlink",
        "conditionalFormatting",
        "dataValidation",
        "headerFooter",
        "control",
        "oleObject",
    ];
    let mut reader = Reader {
        relations,
        shared,
        sheet,
        next_row: 0,
        shared_formulas: HashMap::new(),
        controls: ControlParts::new(),
        rules: Vec::new(),
    };
    reader.sheet.grid.columns.set_usual_size(9.0 * shared.styles.digit_width);
    let (mut outcome, tags_after_cut) = (Ok(()), Cell::new(None));
    let is_wanted = |name: &str| {
        tags_after_cut.update(|count| count.map(|count: usize| count + 1));
        let passes_rows = tags_after_cut.get().is_some_and(|count| count < MAX_TAGS_AFTER_CUT);
        WANTED.contains(&name) && !(passes_rows && name == "row")
    };
    package.visit(part, is_wanted, |element| {
        if element.name() == "row" && tags_after_cut.get().is_some() {
            reader.sheet.omit(Omission::Incomplete);
            return ControlFlow::Break(());
        }
        outcome = reader.add(&element);
        if reader.next_row > reader.sheet.rows().end && shared.cell_pictures.is_empty() {
            tags_after_cut.update(|count| count.or(Some(0)));
        }
        if outcome.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;
    outcome?;
    reader.rules.sort_by_key(|(priority, _)| *priority);
    conditional::apply(&Vec::from_iter(reader.rules.into_iter().map(|(_, rule)| rule)), reader.sheet);
    for table in relations.all("table").filter_map(|part| package.tree(part).ok()) {
        show_table_header(&table, reader.sheet);
    }
    Ok(reader.controls)
}

/// A table's style may give its header a dark fill that the cells do not state, so white text there is seen.
fn show_table_header(table: &Element, sheet: &mut Sheet) {
    let Some(Area { first, last }) = table.attribute("ref").and_then(|area| Area::parse(&area)) else {
        return;
    };
    for (_, cell) in sheet.cells.range_mut(first..=Address { row: first.row, ..last }) {
        if cell.style.hides_text() {
            cell.value.mark(|marks| marks.is_hidden = false);
        }
    }
}

struct Reader<'a> {
    relations: &'a Relations,
    shared: &'a Shared,
    sheet: &'a mut Sheet,
    next_row: u32,
    /// A formula that was filled down is written once, in its first cell.
    shared_formulas: HashMap<u32, (Address, String)>,
    controls: ControlParts,
    /// Conditional formats, each with its priority.
    rules: Vec<(u32, Rule)>,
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
            "mergeCell" => self.sheet.merges.extend(area()),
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
                {
                    self.controls.insert(shape, part.to_owned());
                }
            }
            "conditionalFormatting" => {
                self.rules.extend(rules::conditional_rules(element, &self.shared.styles))
            }
            "dataValidation" => self.sheet.validations.push(rules::validation(element, &self.shared.names)),
            "headerFooter" => self.add_print_texts(element),
            _ => self.sheet.omit(Omission::EmbeddedFiles),
        }
        Ok(())
    }

    fn add_print_texts(&mut self, all: &Element) {
        let is_printed = |text: &&Element| match text.name() {
            "evenHeader" | "evenFooter" => all.is_on("differentOddEven"),
            "firstHeader" | "firstFooter" => all.is_on("differentFirst"),
            _ => true,
        };
        // The sheet's own come last, after those of its saved views.
        let texts = all.children.iter().filter(is_printed);
        self.sheet.print_texts =
            texts.filter_map(|text| print_text::parse(&strings::unescaped(&text.text))).collect();
        self.sheet.print_texts.dedup();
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
            self.add_cell(at, cell)?;
        }
        Ok(())
    }

    fn add_cell(&mut self, at: Address, cell: &Element) -> Result<(), Unreadable> {
        let style = self.shared.styles.get(cell.number("s").unwrap_or(0));
        if cell.children.is_empty() {
            self.sheet.add_cell(at, &Value::Empty, style);
            return Ok(());
        }
        if let Some(picture) = self.shared.cell_pictures.of(cell) {
            self.sheet.add_picture(Shape::new(self.sheet.grid.bounds(at), Form::Picture), picture.entry);
            return Ok(());
        }
        let formula = cell.child("f");
        if let Some(formula) = formula.filter(|formula| !formula.text.is_empty())
            && let Some(number) = formula.number("si")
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
                formula::moved(text, Move { from: *from, to: at })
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
