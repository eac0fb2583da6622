//! The target of a hyperlink ([MS-OSHARED] 2.3.7.1).

use crate::formats::binary::{Fields, utf16};

const HAS_TARGET: u32 = 0x001;
const HAS_PLACE: u32 = 0x008;
const HAS_DISPLAY_NAME: u32 = 0x010;
const HAS_FRAME: u32 = 0x080;
const TARGET_IS_TEXT: u32 = 0x100;
/// How the class id of a URL starts. The other class is a file's path.
const URL_CLASS: u32 = 0x79EA_C9E0;

pub(super) fn target(fields: &mut Fields<'_>) -> Option<String> {
    // After a class id and a version.
    let flags = fields.skip(20)?.u32()?;
    for flag in [HAS_DISPLAY_NAME, HAS_FRAME] {
        if flags & flag != 0 {
            text(fields, 2)?;
        }
    }
    let mut target = if flags & HAS_TARGET == 0 {
        String::new()
    } else if flags & TARGET_IS_TEXT != 0 {
        text(fields, 2)?
    } else if Fields(fields.take(16)?).u32()? == URL_CLASS {
        text(fields, 1)?
    } else {
        path(fields)?
    };
    if flags & HAS_PLACE != 0 {
        target.extend(["#", &text(fields, 2)?]);
    }
    Some(target)
}

/// UTF-16 up to a zero, after a length that counts in units of so many bytes.
fn text(fields: &mut Fields<'_>, unit: usize) -> Option<String> {
    let length = fields.u32()? as usize;
    utf16(fields.take(length * unit)?).split('\0').next().map(str::to_owned)
}

/// A count of `..\`, the path in the system's code page, and the same in UTF-16 unless it is plain ASCII.
fn path(fields: &mut Fields<'_>) -> Option<String> {
    let (steps_up, length) = (fields.u16()?, fields.u32()?);
    let mut path = String::from_utf8_lossy(fields.take(length as usize)?).replace('\0', "");
    if fields.skip(24)?.u32()? > 0 {
        let length = fields.u32()?;
        path = utf16(fields.skip(2)?.take(length as usize)?);
    }
    Some("..\\".repeat(steps_up.min(32).into()) + &path)
}
