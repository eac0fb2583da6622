//! The records that a `.ppt` is made of, and the shapes and pictures ([MS-ODRAW]) in it and in a `.doc`.

use std::collections::HashMap;

use bytes::Bytes;
use kurbo::{Affine, Rect};

use super::compound::At;
use crate::document::Rgb;
use crate::formats::binary::utf16;
use crate::formats::canvas::{End, Fill, Form, Line, Shape, placement};

pub(super) const DRAWING_GROUP: u16 = 0xF000;
const PICTURE_STORE: u16 = 0xF001;
pub(super) const DRAWING: u16 = 0xF002;
pub(super) const GROUP: u16 = 0xF003;
pub(super) const SHAPE: u16 = 0xF004;
const RULES: u16 = 0xF005;
const PICTURE_ENTRY: u16 = 0xF007;
const GROUP_SPACE: u16 = 0xF009;
const IDENTITY: u16 = 0xF00A;
const PROPERTY_TABLES: [u16; 2] = [0xF00B, 0xF122];
const ANCHOR_IN_GROUP: u16 = 0xF00F;
const CONNECTOR_RULE: u16 = 0xF012;

const ROTATION: u16 = 0x0004;
const WORD_ART: u16 = 0x00C0;
pub(super) const PICTURE: u16 = 0x0104;
const CORNERS: u16 = 0x0145;
const FILL_TYPE: u16 = 0x0180;
const FILL_COLOUR: u16 = 0x0181;
const FILL_OPACITY: u16 = 0x0182;
const FILL_FLAGS: u16 = 0x01BF;
const ARROWHEADS: [u16; 2] = [0x01D0, 0x01D1];
const LINE_FLAGS: u16 = 0x01FF;
pub(super) const DESCRIPTION: u16 = 0x0381;
const SHAPE_FLAGS: u16 = 0x03BF;

const MAX_DEPTH: usize = 32;
pub(super) const HEADER_BYTES: usize = 8;

#[derive(Clone, Copy)]
pub(super) struct Record<'a> {
    pub kind: u16,
    /// Such as a shape's type, or a count of properties.
    pub instance: u16,
    pub data: &'a [u8],
}

/// Those that follow one another in `bytes`.
pub(super) fn records(mut bytes: &[u8]) -> impl Iterator<Item = Record<'_>> + Clone {
    std::iter::from_fn(move || {
        let (header, rest) = bytes.split_at_checked(HEADER_BYTES)?;
        let data = rest.slice(0, header.size_at(4));
        bytes = &rest[data.len()..];
        Some(Record { kind: header.u16_at(2), instance: header.u16_at(0) >> 4, data })
    })
}

impl<'a> Record<'a> {
    pub fn all(self, kind: u16) -> impl Iterator<Item = Record<'a>> {
        records(self.data).filter(move |child| child.kind == kind)
    }

    pub fn child(self, kind: u16) -> Option<Self> {
        self.all(kind).next()
    }

    /// The data of a child, or none.
    pub fn atom(self, kind: u16) -> &'a [u8] {
        self.child(kind).map_or(&[], |atom| atom.data)
    }

    /// A shape's property, with the data that follows the table for a long one.
    fn entry(self, wanted: u16) -> Option<(u32, &'a [u8])> {
        PROPERTY_TABLES.into_iter().filter_map(|kind| self.child(kind)).find_map(|table| {
            let entries = table.data.slice(0, usize::from(table.instance) * 6);
            let mut rest = table.data.after(entries.len());
            entries.chunks(6).find_map(|entry| {
                let data = rest.slice(0, if entry.u16_at(0) & 0x8000 != 0 { entry.size_at(2) } else { 0 });
                rest = rest.after(data.len());
                (entry.u16_at(0) & 0x3FFF == wanted).then(|| (entry.u32_at(2), data))
            })
        })
    }

    pub fn property(self, wanted: u16) -> Option<u32> {
        self.entry(wanted).map(|(value, _)| value)
    }

    pub fn text_property(self, wanted: u16) -> String {
        self.entry(wanted).map(|(_, data)| utf16(data).trim_end_matches('\0').to_owned()).unwrap_or_default()
    }

    pub fn word_art(self) -> String {
        self.text_property(WORD_ART)
    }

    /// A flag counts only if its twin, 16 bits higher, is set.
    fn flag(self, property: u16, bit: u32) -> Option<bool> {
        self.property(property).filter(|flags| flags & bit << 16 != 0).map(|flags| flags & bit != 0)
    }

    pub fn shape_id(self) -> u32 {
        self.atom(IDENTITY).u32_at(0)
    }

    /// `scheme` holds the colours that a slide names by number.
    pub fn fill(self, scheme: &[Rgb]) -> Fill {
        let colour = match self.property(FILL_COLOUR).map(u32::to_le_bytes) {
            None => Some(Rgb::WHITE),
            Some([number, _, _, 0x08]) => scheme.get(usize::from(number)).copied(),
            Some([red, green, blue, flags]) => (flags < 0x08).then(|| Rgb::new(red, green, blue)),
        };
        match self.property(FILL_TYPE).unwrap_or(0) {
            _ if self.flag(FILL_FLAGS, 0x10) == Some(false) => Fill::None,
            _ if self.property(FILL_OPACITY).is_some_and(|opacity| opacity < 0xF000) => Fill::Translucent,
            0 => colour.map_or(Fill::Varied, Fill::Solid),
            2 | 3 => Fill::Translucent,
            _ => Fill::Varied,
        }
    }

    /// Of a shape in a group, in that group's coordinates.
    pub fn frame_in_group(self) -> Option<Rect> {
        self.child(ANCHOR_IN_GROUP).map(|anchor| rect(anchor.data))
    }
}

/// Left, top, right and bottom.
pub(super) fn rect(data: &[u8]) -> Rect {
    let [left, top, right, bottom] = [0, 4, 8, 12].map(|offset| f64::from(data.i32_at(offset)));
    Rect::new(left, top, right, bottom)
}

/// VML numbers the types of shapes in the same way.
pub(super) fn form_of_type(shape_type: u16, placement: Affine, ends: [End; 2]) -> Form {
    let block_arrow = |heading, is_two_way| Line::block_arrow(heading, is_two_way, placement);
    Form::Line(match shape_type {
        20 | 32 => Line::connector(1, placement, ends),
        // Four elbows and then four curves, of 2 to 5 legs.
        33..=40 => Line::connector(u32::from(shape_type - 33) % 4 + 2, placement, ends),
        13 | 93 | 94 => block_arrow((1.0, 0.0), false),
        66 => block_arrow((-1.0, 0.0), false),
        67 => block_arrow((0.0, 1.0), false),
        68 => block_arrow((0.0, -1.0), false),
        69 => block_arrow((1.0, 0.0), true),
        70 => block_arrow((0.0, 1.0), true),
        76..=83 | 89..=91 | 99..=105 | 182 => return Form::WindingArrow,
        _ if ends.iter().any(|end| end.has_arrowhead) => return Form::WindingArrow,
        1 | 2 | 61 | 62 | 65 | 109 | 176 | 202 => return Form::Box,
        3 | 23 | 120 => return Form::Oval,
        57 => return Form::Cross,
        75 => return Form::Picture,
        _ => return Form::Other,
    })
}

/// What the file around a drawing knows of its shapes.
pub(super) trait Host {
    /// Where a shape lies that is in no group, in points. `None` leaves it out.
    fn frame(&self, shape: Record<'_>) -> Option<Rect>;

    fn scheme(&self) -> &[Rgb] {
        &[]
    }

    /// Takes a shape that has all but its content. Its record is that of the group, if it is a table.
    fn add(&mut self, record: Record<'_>, shape: Shape);

    fn is_table(&self, _group_shape: Record<'_>) -> bool {
        false
    }
}

pub(super) struct Drawing<'a> {
    /// The shapes and groups, from the bottom one to the top one.
    pub members: Vec<Record<'a>>,
    /// The shapes at a connector's start and end, by its id.
    glue: HashMap<u32, [u32; 2]>,
}

impl<'a> Drawing<'a> {
    pub fn new(drawing: Record<'a>) -> Self {
        let rules = drawing.all(RULES).flat_map(|rules| rules.all(CONNECTOR_RULE));
        let glue =
            rules.map(|rule| (rule.data.u32_at(12), [rule.data.u32_at(4), rule.data.u32_at(8)])).collect();
        // The first shape of a group stands for the group itself.
        Self { members: drawing.all(GROUP).flat_map(|all| records(all.data).skip(1)).collect(), glue }
    }

    /// The record that stands for a member.
    pub fn head(member: Record<'_>) -> Option<Record<'_>> {
        if member.kind == GROUP { member.child(SHAPE) } else { Some(member) }
    }

    pub fn add(&self, member: Record<'_>, host: &mut impl Host) {
        self.add_within(member, None, false, 0, host);
    }

    fn add_within(
        &self,
        member: Record<'_>,
        group: Option<Affine>,
        is_hidden: bool,
        depth: usize,
        host: &mut impl Host,
    ) -> Option<()> {
        let record = Self::head(member)?;
        let identity = record.child(IDENTITY)?;
        let (id, flags) = (identity.data.u32_at(0), identity.data.u32_at(4));
        let degrees = f64::from(record.property(ROTATION).unwrap_or(0) as i32) / 65_536.0;
        let (mut frame, outer) = match record.frame_in_group().zip(group) {
            Some(in_group) => in_group,
            None => (host.frame(record)?, Affine::IDENTITY),
        };
        // The anchor of a shape that lies more on its side than upright is its box after a quarter turn.
        if (45.0..135.0).contains(&degrees.rem_euclid(180.0)) {
            frame = Rect::from_center_size(frame.center(), (frame.height(), frame.width()));
        }
        let placement = outer * placement(frame, degrees, [flags & 0x40 != 0, flags & 0x80 != 0]);
        let is_hidden = is_hidden || record.flag(SHAPE_FLAGS, 0x02) == Some(true);
        let mut shape = Shape { id: Some(id.to_string()), is_hidden, ..Shape::default() };
        if member.kind != GROUP {
            let ends = [0, 1].map(|end| End {
                // The fourth is a dot.
                has_arrowhead: record.property(ARROWHEADS[end]).is_some_and(|kind| kind != 0 && kind != 4),
                glued_to: self
                    .glue
                    .get(&id)
                    .map(|glue| glue[end])
                    .filter(|id| *id != 0)
                    .map(|id| id.to_string()),
            });
            // LibreOffice saves a block arrow as an outline of seven corners, or ten with two heads.
            let is_arrow =
                record.entry(CORNERS).is_some_and(|(_, corners)| matches!(corners.u16_at(0), 7 | 10));
            shape.form = match form_of_type(identity.instance, placement, ends) {
                Form::Other if is_arrow => Form::WindingArrow,
                form => form,
            };
            shape.has_outline = record.flag(LINE_FLAGS, 0x08) != Some(false);
            shape.fill = match &shape.form {
                Form::Line(line) if !line.is_block_arrow => Fill::None,
                Form::Picture => Fill::Translucent,
                _ => record.fill(host.scheme()),
            };
        } else if !host.is_table(record) {
            let space = rect(record.atom(GROUP_SPACE));
            let scale =
                Affine::scale_non_uniform(1.0 / space.width().max(1.0), 1.0 / space.height().max(1.0));
            let inner = placement * scale * Affine::translate(-space.origin().to_vec2());
            for member in records(member.data).skip(1).filter(|_| depth < MAX_DEPTH) {
                self.add_within(member, Some(inner), is_hidden, depth + 1, host);
            }
            return Some(());
        }
        shape.place(placement);
        host.add(member, shape);
        Some(())
    }
}

/// The picture that a shape names by its number, from 1. `stream` holds those that are not in their entries.
pub(super) fn stored_picture(drawing_group: Record<'_>, number: u32, stream: &[u8]) -> Option<Bytes> {
    picture(records(drawing_group.atom(PICTURE_STORE)).nth((number as usize).checked_sub(1)?)?, stream)
}

/// A picture's file, from its entry or its own record.
pub(super) fn picture<'a>(mut record: Record<'a>, stream: &'a [u8]) -> Option<Bytes> {
    if record.kind == PICTURE_ENTRY {
        let inside = record.data.after(36 + usize::from(record.data.u8_at(33)));
        record = records(inside).next().or_else(|| records(stream.after(record.data.size_at(28))).next())?;
    }
    // One digest or two, and a tag.
    let data = record.data.after(if record.instance % 2 == 1 { 33 } else { 17 });
    const BITMAP: u16 = 0xF01F;
    if record.kind != BITMAP {
        return Some(Bytes::copy_from_slice(data));
    }
    // It lacks the header of a file, which says where its pixels start.
    let palette =
        if data.u16_at(14) <= 8 && data.u32_at(32) == 0 { 1 << data.u16_at(14) } else { data.u32_at(32) };
    let start = palette.saturating_mul(4).saturating_add(data.u32_at(0)).saturating_add(14);
    Some([&b"BM\0\0\0\0\0\0\0\0"[..], &start.to_le_bytes(), data].concat().into())
}
