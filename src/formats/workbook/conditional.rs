//! Conditional formats, such as the rule that greys out each row whose state is 廃止.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::cell::Cell;
use super::formula::{Expression, Move, Operand};
use super::grid::{Address, Area};
use super::sheet::Sheet;
use super::style::Style;
use crate::document::{Omission, Rgb};

pub(super) struct Rule {
    /// The test is written for the first cell of the first.
    pub areas: Vec<Area>,
    /// Nothing where it is not understood.
    pub test: Option<Expression>,
    pub looks: Looks,
    /// Where it holds, no later rule applies.
    pub is_final: bool,
}

/// What a rule changes.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Looks {
    pub colour: Option<Rgb>,
    pub fill: Option<Rgb>,
    pub is_struck: Option<bool>,
    /// It is not applied, so a rule that holds with one is an omission.
    pub has_number_format: bool,
}

/// `rules` are in the order in which they count. One that cannot be worked out for some value is an omission.
pub(super) fn apply(rules: &[Rule], sheet: &mut Sheet) {
    let value_at = |at: Address| match sheet.cells.get(&at) {
        Some(Cell { number: Some(number), .. }) => Operand::Number(*number),
        Some(cell) => match &*cell.value.plain() {
            "TRUE" => Operand::Number(1.0),
            "FALSE" => Operand::Number(0.0),
            text => Operand::Text(text.to_owned()),
        },
        None => Operand::Blank,
    };
    let (mut changes, mut settled, mut has_unknown) = (BTreeMap::<_, Looks>::new(), BTreeSet::new(), false);
    for rule in rules {
        let Some(from) = rule.areas.first().map(|area| area.first) else { continue };
        for (to, _) in rule.areas.iter().flat_map(|area| sheet.values_in(*area)) {
            match rule.test.as_ref().and_then(|test| test.evaluate(Move { from, to }, &value_at)) {
                None => has_unknown |= rule.looks != Looks::default(),
                Some(result) if result.is_true() && !settled.contains(&to) => {
                    has_unknown |= rule.looks.has_number_format;
                    let looks = changes.entry(to).or_default();
                    looks.colour = looks.colour.or(rule.looks.colour);
                    looks.fill = looks.fill.or(rule.looks.fill);
                    looks.is_struck = looks.is_struck.or(rule.looks.is_struck);
                    settled.extend(rule.is_final.then_some(to));
                }
                Some(_) => {}
            }
        }
    }
    if has_unknown {
        sheet.omit(Omission::ConditionalFormats);
    }
    for (at, looks) in changes {
        sheet.cells.entry(at).and_modify(|cell| restyle(cell, looks));
    }
}

fn restyle(cell: &mut Cell, looks: Looks) {
    let mut style = Style::clone(&cell.style);
    style.font.colour = looks.colour.or(style.font.colour);
    style.fill = looks.fill.or(style.fill).filter(|fill| fill.as_fill().is_some());
    let (was_hidden, shown) = (cell.style.hides_text(), style.font.marks(Some(style.background())));
    cell.value.mark(|marks| {
        marks.is_struck = looks.is_struck.unwrap_or(marks.is_struck);
        marks.is_hidden = shown.is_hidden || (marks.is_hidden && !was_hidden);
        if looks.colour.is_some() {
            marks.colour = shown.colour;
        }
    });
    cell.style = Rc::new(style);
}
