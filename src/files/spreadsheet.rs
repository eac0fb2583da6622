//! A workbook's sheets and pasted pictures as parts.

use super::part::{self, WantedPicture};
use super::{Budget, Extracted, Omission, Part, PartKind, Picture, Unreadable, archive, workbook};

pub(super) fn read(bytes: &[u8], wanted: Option<&str>, budget: &mut Budget) -> Result<Extracted, Unreadable> {
    let book = workbook::read(bytes, budget)?;
    if let Some(wanted) =
        part::wanted_picture(wanted, book.pictures.len()).or_else(|| by_cell(&book.pictures, wanted?))
    {
        let mut package = archive::open(bytes)?;
        let entry = package.index_for_name(&book.pictures[wanted.index].entry).ok_or(Unreadable::Damaged)?;
        return wanted.read(archive::unpack(&mut package, entry, budget)?, budget);
    }
    let pictures = book.pictures.iter().enumerate().map(|(index, picture)| Picture {
        name: part::picture_name(index),
        place: format!("{}!{}", picture.sheet, picture.cell),
    });
    let omissions = book.omissions.into_iter().map(|omission| match omission {
        workbook::Omission::Pictures if !book.pictures.is_empty() => Omission::Pictures,
        omission => Omission::Workbook(omission),
    });
    let sheets = book.sheets.into_iter();
    let sheets =
        sheets.map(|sheet| Part { name: sheet.name, hidden: sheet.hidden, depth: 0, text: sheet.text });
    Ok(Extracted { pictures: pictures.collect(), ..part::select(PartKind::Sheet, sheets.collect(), wanted) }
        .omitting(omissions))
}

/// The only picture at `画面!B12`, or at `picture B12` as a sheet's text has it.
fn by_cell(pictures: &[workbook::Picture], wanted: &str) -> Option<WantedPicture> {
    let wanted = part::comparable(wanted);
    let is_it = |index: &usize| {
        let workbook::Picture { sheet, cell, .. } = &pictures[*index];
        [format!("picture{cell}"), format!("{sheet}!{cell}")]
            .iter()
            .any(|name| part::comparable(name) == wanted)
    };
    match (0..pictures.len()).filter(is_it).collect::<Vec<_>>()[..] {
        [index] => Some(WantedPicture { index, pieces: None }),
        _ => None,
    }
}
