//! The rules that a sheet's part lists after its cells: conditional formats and validations.

use std::collections::HashMap;

use super::strings::unescaped;
use super::styles::Styles;
use crate::formats::element::Element;
use crate::formats::workbook::conditional::{Looks, Rule};
use crate::formats::workbook::formula::Expression;
use crate::formats::workbook::grid::Area;
use crate::formats::workbook::sheet::{Choices, Validation};

/// Excel 2010 added a second form of both, which has its areas and formulas in children.
fn areas(element: &Element) -> Vec<Area> {
    let list = element.attribute("sqref").or_else(|| Some(element.child("sqref")?.text.as_str().into()));
    list.unwrap_or_default().split_whitespace().filter_map(Area::parse).collect()
}

/// The rules of a `conditionalFormatting`, each with its priority. Bars and scales only show a value again.
pub(super) fn conditional_rules(formatting: &Element, styles: &Styles) -> Vec<(u32, Rule)> {
    let areas = areas(formatting);
    let rules = formatting.all("cfRule").map(|rule| {
        let looks = match rule.child("dxf") {
            Some(own) => Some(styles.colours.looks(own)),
            None => rule.number("dxfId").and_then(|number: usize| styles.conditional.get(number).copied()),
        };
        let test = areas.first().and_then(|area| Expression::parse(&test(rule, area)?));
        let looks = looks.unwrap_or(Looks::default());
        (
            rule.number("priority").unwrap_or(0),
            Rule { areas: areas.clone(), test, looks, is_final: rule.is_on("stopIfTrue") },
        )
    });
    rules.collect()
}

/// As a formula for the area's first cell.
fn test(rule: &Element, area: &Area) -> Option<String> {
    let formulas =
        Vec::from_iter(rule.all("formula").chain(rule.all("f")).map(|formula| formula.text.as_str()));
    let (cell, first) = (area.first, *formulas.first()?);
    if rule.attribute("type")? != "cellIs" {
        return Some(first.to_owned());
    }
    let between = || Some(format!("AND({cell}>={first},{cell}<={})", formulas.get(1)?));
    let sign = match &*rule.attribute("operator")? {
        "between" => return between(),
        "notBetween" => return Some(format!("NOT({})", between()?)),
        "equal" => "=",
        "notEqual" => "<>",
        "lessThan" => "<",
        "lessThanOrEqual" => "<=",
        "greaterThan" => ">",
        "greaterThanOrEqual" => ">=",
        _ => return None,
    };
    Some(format!("{cell}{sign}{first}"))
}

/// `names` has what each of the workbook's defined names stands for.
pub(super) fn validation(element: &Element, names: &HashMap<String, String>) -> Validation {
    let is_list = element.attribute("type").is_some_and(|kind| kind == "list");
    let choices = element.child("formula1").filter(|_| is_list).map(|formula| {
        let formula = formula.whole_text();
        let formula = formula.trim().trim_start_matches('=');
        if let Some(list) = formula.strip_prefix('"').and_then(|list| list.strip_suffix('"')) {
            return Choices::Listed(list.replace("\"\"", "\"").split(',').map(unescaped).collect());
        }
        let place = names.get(formula).map_or(formula, String::as_str).replace('$', "");
        Area::parse(&place).map_or(Choices::Elsewhere(place), Choices::InCells)
    });
    let prompt = element.attribute("prompt").map(|prompt| unescaped(&prompt)).unwrap_or_default();
    Validation { areas: areas(element), choices, prompt }
}
