//! The records of what lies over the cells. A sheet's drawing comes in pieces, and after the piece for
//! each shape come Excel's own records for it: what kind of object it is, and its text.

use std::collections::HashMap;

use super::globals::Globals;
use super::records::Record;
use crate::document::{Text, Tick};
use crate::formats::workbook::bytes::Fields;
use crate::formats::workbook::grid::Address;
use crate::formats::workbook::sheet::{SHAPE_ROOM, Sheet, numbered_tick};
use crate::formats::workbook::text::unstyled;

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
}

pub(super) struct Object {
    pub kind: Kind,
    pub text: Text,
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
            OBJECT if sheet.take_room(SHAPE_ROOM / 4) => {
                let read = object(record.fields.clone());
                // Even a damaged one keeps its place in the order.
                let (id, kind) = read.unwrap_or((0, Kind::Unlisted));
                self.index_by_id.insert(id, self.list.len());
                self.list.push(Object { kind, text: Text::default() });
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
                    let text = unstyled(&globals.runs(&wide, &changes));
                    if sheet.take_room(text.size()) {
                        self.list.last_mut()?.text = text;
                    }
                }
                self.add_rest_of_drawing(record);
            }
            NOTE => {
                let fields = &mut record.fields;
                let (at, id) = (Address::new(fields.u16()?, fields.u16()?), fields.skip(2)?.u16()?);
                let object = self.list.get_mut(*self.index_by_id.get(&id)?)?;
                sheet.add_note(at, std::mem::take(&mut object.text));
            }
            _ => {}
        }
        Some(())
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
