//! An `.xlsx` or `.xlsm` file (ECMA-376): a zip of XML parts, each read as a stream. Pictures stay packed.

mod activex;
mod cells;
mod controls;
mod drawing;
mod notes;
mod outline;
mod pictures;
mod rules;
mod strings;
mod styles;
mod theme;

use std::collections::HashMap;

use self::cells::Shared;
use self::pictures::CellPictures;
use self::styles::Styles;
use super::book::{Book, Tab};
use super::number::Epoch;
use super::sheet::Sheet;
use crate::document::Omission;
use crate::formats::office_package::Package;
use crate::formats::{Budget, Unreadable};

pub(super) fn read(bytes: &[u8], book: &mut Book<'_>, budget: &Budget) -> Result<(), Unreadable> {
    let package = Package::open(bytes, budget)?;
    let root = package.relations("")?;
    let workbook_part = root.first("officeDocument").unwrap_or("xl/workbook.xml");
    let (mut epoch, mut tabs, mut names) = (Epoch::Year1900, None, HashMap::new());
    package.each(workbook_part, &["workbookPr", "sheets", "definedName"], |element| {
        if element.name() == "sheets" {
            tabs = Some(element.children);
        } else if element.name() == "definedName" {
            names.insert(element.attribute("name").unwrap_or_default().into_owned(), element.text);
        } else if element.is_on("date1904") {
            epoch = Epoch::Year1904;
        }
    })?;
    let tabs = tabs.ok_or(Unreadable::Damaged)?;
    let listed = tabs.iter().map(|tab| Tab {
        name: strings::unescaped(&tab.attribute("name").unwrap_or_default()),
        hidden: tab.attribute("state").is_some_and(|state| state != "visible"),
    });
    book.set_tabs(listed.collect())?;
    let relations = package.relations(workbook_part)?;

    let styles = Styles::read(&package, &relations, epoch)?;
    let shared = Shared {
        strings: strings::read_shared(&package, &relations, &styles.colours)?,
        people: notes::read_people(&package, &relations).unwrap_or_default(),
        cell_pictures: CellPictures::read(&package, &relations),
        names,
        styles,
    };

    for tab in &tabs {
        let mut sheet = book.start_sheet();
        // A module of macros is listed as a sheet, and has no part.
        if let Some(id) = tab.attribute("id").filter(|id| !id.is_empty()) {
            let part = relations.target(&id).ok_or(Unreadable::Damaged)?;
            read_sheet(&package, part, &shared, &mut sheet)?;
        }
        book.end_sheet(sheet);
    }
    Ok(())
}

fn read_sheet(
    package: &Package<'_>,
    part: &str,
    shared: &Shared,
    sheet: &mut Sheet,
) -> Result<(), Unreadable> {
    let relations = package.relations(part)?;
    // Of a sheet that was not asked for, only the pictures are counted.
    if sheet.rows().is_empty() && shared.cell_pictures.is_empty() {
        return drawing::read(package, &relations, &shared.styles.colours, sheet).or(Ok(()));
    }
    let controls = cells::read(package, part, &relations, shared, sheet)?;
    let outcomes = [
        notes::read(package, &relations, shared, sheet),
        controls::read(package, &relations, &controls, sheet),
        drawing::read(package, &relations, &shared.styles.colours, sheet),
    ];
    // The cells are worth having even so.
    for outcome in outcomes {
        match outcome {
            Err(Unreadable::Damaged) => sheet.omit(Omission::DamagedParts),
            Err(Unreadable::TooMuchContent) => sheet.omit(Omission::Incomplete),
            other => other?,
        }
    }
    Ok(())
}
