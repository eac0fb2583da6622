//! The rules that a sheet's records list after its cells: validations, and where conditional formats apply.

use super::records::{Record, area};
use crate::formats::binary::Fields;
use crate::formats::workbook::grid::{Address, Area};
use crate::formats::workbook::sheet::{Choices, Validation};

pub(super) fn validation(record: &mut Record<'_>) -> Option<Validation> {
    const LIST: u32 = 3;
    let kind = record.fields.u32()? & 0x0F;
    // The titles of the prompt and of the error, and then their texts. An empty one is a NUL.
    let [_, _, prompt, _] = [(); 4].map(|()| record.counted_text());
    let mut formula = || {
        let length = record.fields.u16()?;
        record.fields.skip(2)?.take(length.into())
    };
    let (first, _) = (formula()?, formula()?);
    let choices =
        (kind == LIST).then(|| choices(first).unwrap_or(Choices::Elsewhere("another sheet".into())));
    Some(Validation { areas: areas(&mut record.fields)?, choices, prompt: prompt?.replace('\0', "") })
}

/// From a formula that is one text, with a NUL between the choices, or one area of the same sheet.
fn choices(formula: &[u8]) -> Option<Choices> {
    const TEXT: u8 = 0x17;
    let mut record = Record::of(formula);
    match record.fields.u8()? {
        TEXT => Some(Choices::Listed(record.short_text()?.split('\0').map(str::to_owned).collect())),
        0x25 | 0x45 | 0x65 => {
            let [top, bottom, left, right] = [(); 4].map(|()| record.fields.u16());
            // The upper bits of a column say whether it has a `$`.
            let corner = |row: Option<u16>, column: Option<u16>| Some(Address::new(row?, column? & 0xFF));
            Some(Choices::InCells(Area::between(corner(top, left)?, corner(bottom, right)?)))
        }
        _ => None,
    }
}

pub(super) fn conditional_areas(fields: &mut Fields<'_>) -> Option<Vec<Area>> {
    areas(fields.skip(12)?)
}

/// A count, and so many areas.
pub(super) fn areas(fields: &mut Fields<'_>) -> Option<Vec<Area>> {
    (0..fields.u16()?).map(|_| area(fields)).collect()
}
