//! Comments on cells: the notes of every Excel, and the threads of Excel 365.

use std::collections::{BTreeSet, HashMap};

use super::cells::Shared;
use super::strings;
use crate::formats::Unreadable;
use crate::formats::element::Element;
use crate::formats::office_package::{Package, Relations};
use crate::formats::workbook::grid::{Address, Area};
use crate::formats::workbook::sheet::Sheet;
use crate::formats::workbook::text::unstyled;

pub(super) fn read_people(package: &Package<'_>, relations: &Relations) -> Option<HashMap<String, String>> {
    let list = package.tree(relations.first("person")?).ok()?;
    let named =
        |person: &Element| Some((person.attribute("id")?.into(), person.attribute("displayName")?.into()));
    Some(list.children.iter().filter_map(named).collect())
}

pub(super) fn read(
    package: &Package<'_>,
    relations: &Relations,
    shared: &Shared,
    sheet: &mut Sheet,
) -> Result<(), Unreadable> {
    let mut threaded = BTreeSet::new();
    for part in relations.all("threadedComment") {
        package.each(part, &["threadedComment"], |comment| {
            let (Some(at), Some(text)) = (cell_of(&comment), comment.child("text")) else { return };
            let state = if comment.is_on("done") { "(resolved) " } else { "" };
            let author = comment.attribute("personId").and_then(|id| shared.people.get(&*id));
            let author = author.map(|name| format!("{name:.100}: ")).unwrap_or_default();
            sheet.add_note(at, format!("{state}{author}{}", text.text).trim().into());
            if sheet.cells.contains_key(&at) {
                threaded.insert(at);
            }
        })?;
    }
    for part in relations.all("comments") {
        package.each(part, &["comment"], |comment| {
            // Each thread is also saved as a note, under a long warning for older versions of Excel.
            if let (Some(at), Some(text)) = (cell_of(&comment), comment.child("text"))
                && !threaded.contains(&at)
            {
                let note = unstyled(&strings::runs(text, &shared.styles.colours));
                sheet.add_note(at, note);
            }
        })?;
    }
    Ok(())
}

fn cell_of(comment: &Element) -> Option<Address> {
    Some(Area::parse(&comment.attribute("ref")?)?.first)
}
