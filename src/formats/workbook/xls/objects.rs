//! The records of what lies over the cells. A sheet's drawing comes in pieces, and after the piece for
//! each shape come Excel's own records for it: what kind of object it is, and its text.

use std::collections::HashMap;

use super::globals::Globals;
use super::records::Record;
use crate::document::{Omission, Tick};
use crate::formats::binary::Fields;
use crate::formats::workbook::cell::numbered_tick;
use crate::formats::workbook::grid::Address;
use crate::formats::workbook::sheet::Sheet;
use crate::formats::workbook::text::{Run, unstyled};

const NOTE: u16 = 0x001C;
const OBJECT: u16 = 0x005D;
const DRAWING: u16 = 0x00EC;
const TEXT: u16 = 0x01B6;

#[derive(Default)]
pub(super) struct Objects {
    /// The pieces, joined.
    pub drawing: Vec<u8>,
    /// In the order of their shapes.
    pub list: Vec<Object>,
    index_by_id: HashMap<u16, usize>,
    /// The notes of an Excel 95 file, in its code page.
    old_notes: Vec<(Address, Vec<u8>)>,
}

pub(super) struct Object {
    pub kind: Kind,
    pub runs: Vec<Run>,
}

#[derive(Clone, Copy)]
pub(super) enum Kind {
    Shape,
    TickBox(Tick),
    Picture,
    /// An embedded file or an ActiveX control.
    Embedded,
    /// A list box, a scroll bar or the like.
    OtherControl,
    /// A note, a chart or a filter's button, none of which is read as a shape.
    Unlisted,
}

impl Objects {
    pub fn add(&mut self, record: &mut Record<'_>, globals: &Globals, sheet: &mut Sheet) -> Option<()> {
        match record.kind {
            DRAWING => record.drain_into(&mut self.drawing),
            OBJECT if globals.is_excel_95() => sheet.omit(Omission::Excel95Shapes),
            // A long one goes on in more records, which name no row.
            NOTE if globals.is_excel_95() => {
                let (row, column) = (record.fields.u16()?, record.fields.u16()?);
                if row != u16::MAX {
                    self.old_notes.push((Address::new(row, column), Vec::new()));
                }
                self.old_notes.last_mut()?.1.extend(record.fields.skip(2)?.0);
            }
            OBJECT => {
                let read = object(record.fields.clone());
                // Even a damaged one keeps its place in the order.
                let (id, kind) = read.unwrap_or((0, Kind::Unlisted));
                self.index_by_id.insert(id, self.list.len());
                self.list.push(Object { kind, runs: Vec::new() });
                self.add_rest_of_drawing(record);
                read?;
            }
            TEXT => {
                let (length, font_bytes) = (record.fields.skip(10)?.u16()?, record.fields.u16()?);
                if length > 0 {
                    record.next_piece()?;
                    let flags = record.fields.u8()?;
                    let wide = record.characters(length.into(), flags)?;
                    let changes = record.font_changes(usize::from(font_bytes) / 8, 4)?;
                    self.list.last_mut()?.runs = globals.runs(&wide, &changes);
                }
                self.add_rest_of_drawing(record);
            }
            NOTE => {
                let fields = &mut record.fields;
                let (at, id) = (Address::new(fields.u16()?, fields.u16()?), fields.skip(2)?.u16()?);
                let object = self.list.get_mut(*self.index_by_id.get(&id)?)?;
                sheet.add_note(at, unstyled(&std::mem::take(&mut object.runs)));
            }
            _ => {}
        }
        Some(())
    }

    /// After the sheet's last record.
    pub fn finish(&self, globals: &Globals, sheet: &mut Sheet) {
        for ((at, bytes), encoding) in self.old_notes.iter().zip(globals.code_page.iter().cycle()) {
            sheet.add_note(*at, encoding.decode_without_bom_handling(bytes).0.trim().into());
        }
    }

    /// Once a drawing has passed 8 KiB, Excel writes its next pieces as continuations of whatever came last.
    fn add_rest_of_drawing(&mut self, record: &mut Record<'_>) {
        if record.next_piece().is_some() {
            record.drain_into(&mut self.drawing);
        }
    }
}

/// An object's id and kind. Its record is a list of smaller ones, of which the first has both.
fn object(mut fields: Fields<'_>) -> Option<(u16, Kind)> {
    const PICTURE_FORMULA: u16 = 0x09;
    /// LibreOffice has the state only here.
    const TICK_BOX: u16 = 0x0A;
    const TICK_STATE: u16 = 0x12;
    const MADE_BY_EXCEL: u16 = 0x0100;
    let (kind, id, flags) = (fields.skip(4)?.u16()?, fields.u16()?, fields.u16()?);
    fields.skip(12)?;
    let find = |wanted| {
        let mut fields = fields.clone();
        let mut parts = std::iter::from_fn(|| {
            let (kind, length) = (fields.u16()?, fields.u16()?);
            Some((kind, Fields(fields.take(length.into())?)))
        });
        parts.find(|(kind, _)| *kind == wanted).map(|(_, data)| data)
    };
    let kind = match kind {
        0x05 | 0x19 => Kind::Unlisted,
        0x14 if flags & MADE_BY_EXCEL != 0 => Kind::Unlisted,
        0x08 if find(PICTURE_FORMULA).is_some() => Kind::Embedded,
        0x08 => Kind::Picture,
        0x0B | 0x0C => {
            Kind::TickBox(numbered_tick(find(TICK_STATE).or_else(|| find(TICK_BOX))?.u16()?.into()))
        }
        0x10..=0x12 | 0x14 => Kind::OtherControl,
        _ => Kind::Shape,
    };
    Some((id, kind))
}
