//! The state and caption of an ActiveX tick box, option button or toggle button ([MS-OFORMS] 2.2.5).

use crate::document::Tick;
use crate::formats::binary::{Fields, utf16};
use crate::formats::office_package::Package;
use crate::formats::workbook::cell::numbered_tick;

/// How the class ids of the three start.
const CLASSES: [&str; 3] = ["{8BD21D40", "{8BD21D50", "{8BD21D60"];
const CLASS_ID_BYTES: usize = 16;

/// The size of each property, by its bit in the mask. A property that is absent takes no room.
const PROPERTY_BYTES: [usize; 33] =
    [4, 4, 4, 4, 1, 1, 1, 1, 0, 2, 4, 2, 2, 2, 2, 2, 1, 1, 1, 0, 1, 1, 4, 4, 4, 4, 4, 2, 2, 2, 0, 0, 4];
const SIZE_BIT: usize = 8;
const VALUE_BIT: usize = 22;
const CAPTION_BIT: usize = 23;
/// Set in the length of a text that has one byte a character.
const IS_NARROW: u32 = 1 << 31;

pub(super) struct Control {
    pub tick: Tick,
    pub caption: String,
}

impl Control {
    fn new(value: &str, caption: String) -> Self {
        Self { tick: numbered_tick(value.parse().unwrap_or(u32::MAX)), caption }
    }
}

/// Nothing for any other control.
pub(super) fn read(package: &Package<'_>, part: &str) -> Option<Control> {
    let control = package.tree(part).ok()?;
    let class = control.attribute("classid")?.to_ascii_uppercase();
    if !CLASSES.iter().any(|start| class.starts_with(start)) {
        return None;
    }
    let property = |name: &str| {
        let found =
            control.all("ocxPr").find(|property| property.attribute("name").is_some_and(|own| own == name));
        Some(found?.attribute("value")?.into_owned())
    };
    if let Some(value) = property("Value") {
        return Some(Control::new(&value, property("Caption").unwrap_or_default()));
    }
    let relations = package.relations(part).ok()?;
    let bytes = package.start_of(relations.named_by(&control, "id")?, 8 << 10).ok()?;
    parse(bytes.get(CLASS_ID_BYTES..)?)
}

/// A version, a length and a mask; the properties, each aligned to its size; then the control's size and the texts.
fn parse(bytes: &[u8]) -> Option<Control> {
    let mut header = Fields(bytes);
    if header.array()? != [0, 2] {
        return None;
    }
    let mask = u64::from_le_bytes(header.skip(2)?.array()?);
    let (data, mut offset, mut lengths) = (header.0, 0usize, [0, 0]);
    for (bit, size) in
        PROPERTY_BYTES.into_iter().enumerate().filter(|(bit, size)| mask >> bit & 1 == 1 && *size > 0)
    {
        offset = offset.next_multiple_of(size);
        if bit == VALUE_BIT || bit == CAPTION_BIT {
            lengths[bit - VALUE_BIT] = Fields(data.get(offset..)?).u32()?;
        }
        offset += size;
    }
    offset = offset.next_multiple_of(4) + if mask >> SIZE_BIT & 1 == 1 { 8 } else { 0 };
    let mut text = |length: u32| {
        let size = (length & !IS_NARROW) as usize;
        let bytes = data.get(offset..offset + size)?;
        offset += size.next_multiple_of(4);
        Some(if length & IS_NARROW == 0 {
            utf16(bytes)
        } else {
            encoding_rs::mem::decode_latin1(bytes).into_owned()
        })
    };
    Some(Control::new(&text(lengths[0])?, text(lengths[1])?))
}
