//! The texts of cells and notes.

use super::theme::Colours;
use crate::formats::Unreadable;
use crate::formats::element::Element;
use crate::formats::office_package::{Package, Relations};
use crate::formats::workbook::text::{Run, SharedTexts};

pub(super) fn read_shared(
    package: &Package<'_>,
    relations: &Relations,
    colours: &Colours,
) -> Result<SharedTexts, Unreadable> {
    let mut texts = SharedTexts::default();
    let part = relations.first("sharedStrings").unwrap_or("xl/sharedStrings.xml");
    if package.entry_name(part).is_some() {
        package.each(part, &["si"], |item| texts.push(runs(&item, colours)))?;
    }
    Ok(texts)
}

/// Leaves out `rPh`, the reading that the input method recorded for each word in kanji.
pub(super) fn runs(text: &Element, colours: &Colours) -> Vec<Run> {
    let run = |child: &Element| match child.name() {
        "t" => Some(Run::plain(unescaped(&child.text))),
        "r" => Some(Run {
            text: unescaped(&child.child("t")?.text),
            font: child.child("rPr").map(|font| colours.font(font)),
        }),
        _ => None,
    };
    text.children.iter().filter_map(run).collect()
}

/// What XML cannot hold is written as `_x000D_`.
pub(super) fn unescaped(text: &str) -> String {
    let (mut plain, mut rest) = (String::with_capacity(text.len()), text);
    while let Some((before, after)) = rest.split_once("_x") {
        plain.push_str(before);
        let hex = after.get(..5).and_then(|code| code.strip_suffix('_'));
        if let Some(character) = hex.and_then(|hex| char::from_u32(u32::from_str_radix(hex, 16).ok()?)) {
            plain.push(character);
            rest = &after[5..];
        } else {
            plain.push_str("_x");
            rest = after;
        }
    }
    plain + rest
}
