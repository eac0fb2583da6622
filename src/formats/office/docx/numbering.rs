//! The definitions of a document's lists.

use std::collections::HashMap;

use super::styles::{Styles, hanging, indent};
use crate::formats::element::Element;
use crate::formats::office::source::{has_switch, members, value};
use crate::formats::office::word::{LEVELS, Level, List, Lists};

pub(super) fn read(root: &Element, styles: &mut Styles) -> Lists {
    let by_id = |name: &'static str, id: &'static str| -> HashMap<u32, &Element> {
        root.all(name).filter_map(|element| Some((element.number(id)?, element))).collect()
    };
    let (definitions, instances) = (by_id("abstractNum", "abstractNumId"), by_id("num", "numId"));
    let definition_of = |instance: &Element| {
        let id = instance.child("abstractNumId")?.number("val")?;
        Some((id, *definitions.get(&id)?))
    };
    let depth = |element: &Element| element.number::<usize>("ilvl").filter(|depth| *depth < LEVELS);
    let mut lists = Lists::default();
    for (id, instance) in &instances {
        let Some(own) = definition_of(instance) else { continue };
        // A definition may only point to a numbering style, whose list has the levels.
        let linked = value(own.1, "numStyleLink").and_then(|style| instances.get(&styles.list_of(&style)?));
        let (definition, levels) = linked.and_then(|linked| definition_of(linked)).unwrap_or(own);
        let mut list = List { definition, ..List::default() };
        let overrides = instance.all("lvlOverride");
        for element in levels.all("lvl").chain(overrides.filter_map(|changed| changed.child("lvl"))) {
            let Some(depth) = depth(element) else { continue };
            list.levels[depth] = level(element);
            if let Some(style) = value(element, "pStyle").filter(|style| styles.list_of(style) == Some(*id)) {
                styles.set_list_depth(&style, depth);
            }
        }
        for changed in instance.all("lvlOverride") {
            if let Some((depth, start)) =
                depth(changed).zip(changed.child("startOverride").and_then(|start| start.number("val")))
            {
                (list.new_starts[depth], list.levels[depth].start) = (Some(start), start);
            }
        }
        lists.by_id.insert(*id, list);
    }
    lists
}

fn level(element: &Element) -> Level {
    let style = members(element).find(|member| member.name() == "numFmt");
    let indents = element.child("pPr").and_then(|properties| properties.child("ind"));
    Level {
        start: element.child("start").and_then(|start| start.number("val")).unwrap_or(0),
        style: style
            .and_then(|style| style.attribute("format").or(style.attribute("val")))
            .unwrap_or_default()
            .into(),
        pattern: value(element, "lvlText").unwrap_or_default().into(),
        is_legal: has_switch(element, "isLgl"),
        restarting_levels: element.child("lvlRestart").and_then(|restart| restart.number("val")),
        indent: indents.and_then(|indents| Some(indent(indents)? - hanging(indents).unwrap_or(0.0))),
    }
}
