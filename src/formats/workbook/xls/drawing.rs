//! A sheet's drawing ([MS-ODRAW]): a tree of records that gives each shape its place, outline and connections.

use std::collections::HashMap;

use kurbo::{Point, Rect};

use super::globals::Globals;
use super::objects::{Kind, Object, Objects};
use crate::document::{Omission, Rgb};
use crate::formats::binary::Fields;
use crate::formats::workbook::geometry::{GroupSpace, Placement, Turn};
use crate::formats::workbook::grid::{Address, Grid};
use crate::formats::workbook::shape::{Contour, Direction, End, Form, Line, Paint, Route, Shape, Surface};
use crate::formats::workbook::sheet::Sheet;
use crate::formats::workbook::text::unstyled;

const DRAWING: u16 = 0xF002;
const GROUP: u16 = 0xF003;
const SHAPE: u16 = 0xF004;
const RULES: u16 = 0xF005;
const GROUP_SPACE: u16 = 0xF009;
const IDENTITY: u16 = 0xF00A;
const PROPERTIES: u16 = 0xF00B;
const ANCHOR_IN_GROUP: u16 = 0xF00F;
const ANCHOR: u16 = 0xF010;
const HAS_OBJECT: u16 = 0xF011;
const CONNECTOR_RULE: u16 = 0xF012;

const ROTATION: u16 = 0x0004;
const FIRST_HANDLE: u16 = 0x0147;
const FILL_KIND: u16 = 0x0180;
const FILL_COLOUR: u16 = 0x0181;
const FILL_OPACITY: u16 = 0x0182;
const FILL_FLAGS: u16 = 0x01BF;
const LINE_COLOUR: u16 = 0x01C0;
const START_ARROWHEAD: u16 = 0x01D0;
const END_ARROWHEAD: u16 = 0x01D1;
const LINE_FLAGS: u16 = 0x01FF;
const SHAPE_FLAGS: u16 = 0x03BF;

const MAX_DEPTH: usize = 32;

#[derive(Clone, Copy)]
struct Node<'a> {
    kind: u16,
    /// A shape's type, or a count of properties.
    instance: u16,
    data: &'a [u8],
}

impl<'a> Node<'a> {
    fn children(self) -> impl Iterator<Item = Node<'a>> {
        let mut fields = Fields(self.data);
        std::iter::from_fn(move || {
            let (instance, kind, length) = (fields.u16()? >> 4, fields.u16()?, fields.u32()? as usize);
            Some(Node { kind, instance, data: fields.take(length.min(fields.0.len()))? })
        })
    }

    fn child(self, kind: u16) -> Option<Self> {
        self.children().find(|child| child.kind == kind)
    }

    fn property(self, wanted: u16) -> Option<u32> {
        let table = self.child(PROPERTIES)?;
        let mut fields = Fields(table.data);
        let mut entries = (0..table.instance).map_while(|_| fields.u16().zip(fields.u32()));
        entries.find(|(id, _)| id & 0x3FFF == wanted).map(|(_, value)| value)
    }

    /// A flag counts only if its twin, 16 bits higher, is set.
    fn flag(self, property: u16, bit: u32) -> Option<bool> {
        self.property(property).filter(|flags| flags & bit << 16 != 0).map(|flags| flags & bit != 0)
    }
}

pub(super) fn add_shapes(objects: &Objects, globals: &Globals, sheet: &mut Sheet) {
    let whole = Node { kind: 0, instance: 0, data: &objects.drawing };
    let Some(drawing) = whole.child(DRAWING) else { return };
    let mut glue = HashMap::new();
    // Some writers put the rules after the drawing.
    let rules = drawing.child(RULES).or(whole.child(RULES)).into_iter().flat_map(Node::children);
    for rule in rules.filter(|rule| rule.kind == CONNECTOR_RULE) {
        let mut fields = Fields(rule.data);
        if let [Some(_), Some(start), Some(end), Some(connector)] = [(); 4].map(|()| fields.u32()) {
            glue.insert(connector, [start, end].map(|shape| (shape != 0).then_some(shape)));
        }
    }
    let mut reader = Reader { objects: objects.list.iter(), glue, globals, sheet };
    reader.add_group(drawing, None, 0);
    if reader.objects.any(|object| !matches!(object.kind, Kind::Unlisted)) {
        sheet.omit(Omission::DamagedParts);
    }
}

struct Reader<'a> {
    objects: std::slice::Iter<'a, Object>,
    /// The shapes at a connector's start and end, by its id.
    glue: HashMap<u32, [Option<u32>; 2]>,
    globals: &'a Globals,
    sheet: &'a mut Sheet,
}

#[derive(Clone, Copy)]
struct Group {
    id: u32,
    space: GroupSpace,
}

impl Reader<'_> {
    /// A group's first shape stands for the group itself.
    fn add_group(&mut self, container: Node<'_>, mut group: Option<Group>, depth: usize) {
        for member in container.children() {
            match member.kind {
                GROUP if depth < MAX_DEPTH => self.add_group(member, group, depth + 1),
                SHAPE => group = self.add_shape(member, group).or(group),
                _ => {}
            }
        }
    }

    /// Gives the group that the shape starts, if it does.
    fn add_shape(&mut self, node: Node<'_>, group: Option<Group>) -> Option<Group> {
        node.child(HAS_OBJECT)?;
        let object = self.objects.next()?;
        let identity = node.child(IDENTITY)?;
        let mut fields = Fields(identity.data);
        let (id, flags) = (fields.u32()?, fields.u32()?);
        let degrees = f64::from(node.property(ROTATION).unwrap_or(0) as i32) / 65_536.0;
        let turn = Turn { degrees, mirrors_across: flags & 0x40 != 0, mirrors_down: flags & 0x80 != 0 };
        let placement = match (node.child(ANCHOR_IN_GROUP), group) {
            (Some(anchor), Some(group)) => group.space.place(turn.box_for_anchor(rect(anchor)?), turn),
            _ => Placement::new(turn.box_for_anchor(anchored(node.child(ANCHOR)?, &self.sheet.grid)?), turn),
        };
        if let Some(inner) = node.child(GROUP_SPACE) {
            return Some(Group { id, space: GroupSpace { placement, inner: rect(inner)? } });
        }
        let bounds = placement.bounds();
        let mut shape =
            Shape { id: Some(id), group: group.map(|group| group.id), ..Shape::new(bounds, Form::Figure) };
        shape.form = self.form(node, identity.instance, &shape, &placement);
        shape.text = unstyled(&object.runs);
        // A shape shrinks to nothing with the rows that it stands in.
        let is_flat = shape.line().is_none() && bounds.height() < 1.0;
        let is_hidden = is_flat || node.flag(SHAPE_FLAGS, 0x02) == Some(true);
        if is_hidden {
            shape.hide();
        }
        match object.kind {
            Kind::Shape if is_hidden => self.sheet.add_shape(shape, &[]),
            Kind::Shape => {
                shape.surface = self.surface(node, identity.instance, &placement);
                self.sheet.add_shape(shape, &object.runs);
            }
            Kind::TickBox(tick) => self.sheet.add_tick(bounds, tick, shape.text),
            Kind::Picture => self.sheet.add_picture(Shape { form: Form::Picture, ..shape }, None),
            Kind::Embedded => self.sheet.omit(Omission::XlsObjects),
            Kind::OtherControl => self.sheet.omit(Omission::Controls),
            Kind::Unlisted => {}
        }
        None
    }

    fn form(&self, node: Node<'_>, shape_type: u16, shape: &Shape, placement: &Placement) -> Form {
        let handle = |number: u16| {
            node.property(FIRST_HANDLE + number).map(|value| f64::from(value as i32) / 21_600.0)
        };
        let [start_glue, end_glue] = shape.id.and_then(|id| self.glue.get(&id)).copied().unwrap_or_default();
        let end = |arrowhead, glued_to| End {
            // The fourth is a dot.
            has_arrowhead: node.property(arrowhead).is_some_and(|kind| kind != 0 && kind != 4),
            glued_to,
            point: Point::default(),
        };
        let route = match shape_type {
            20 | 32 => Route::Straight,
            // Four elbows and then four curves, of 2 to 5 legs.
            33..=40 => Route::Bent {
                legs: u32::from(shape_type - 33) % 4 + 2,
                handles: [0, 1, 2].map(|number| handle(number).unwrap_or(0.5)),
            },
            13 | 93 | 94 => Route::Block(Direction::Right),
            66 => Route::Block(Direction::Left),
            67 => Route::Block(Direction::Down),
            68 => Route::Block(Direction::Up),
            69 => Route::Block(Direction::LeftAndRight),
            70 => Route::Block(Direction::UpAndDown),
            41..=52 | 61..=63 | 106 => {
                return Form::Callout {
                    tip: placement.point(handle(0).unwrap_or(0.0), handle(1).unwrap_or(1.0)),
                };
            }
            _ => return Form::Figure,
        };
        Form::Line(Line::new(
            &route,
            placement,
            end(START_ARROWHEAD, start_glue),
            end(END_ARROWHEAD, end_glue),
        ))
    }

    /// Unless it says otherwise, a shape is white with a black outline.
    fn surface(&self, node: Node<'_>, shape_type: u16, placement: &Placement) -> Surface {
        const NEARLY_OPAQUE: u32 = 0xF000;
        let colour = |property| {
            node.property(property).and_then(|colour| match colour.to_le_bytes() {
                [number, _, _, 0x08] => self.globals.colour(number),
                [red, green, blue, _] => Some(Rgb::new(red, green, blue)),
            })
        };
        let paint = if node.flag(FILL_FLAGS, 0x10) == Some(false) {
            Paint::None
        } else if node.property(FILL_OPACITY).is_some_and(|opacity| opacity < NEARLY_OPAQUE)
            || node.property(FILL_KIND).is_some_and(|kind| kind != 0)
        {
            Paint::Translucent
        } else {
            Paint::Solid(colour(FILL_COLOUR).unwrap_or(Rgb::WHITE))
        };
        let contour = match shape_type {
            3 | 120 => Contour::Oval,
            // Plain and rounded, the same of a flow chart, and a text box.
            1 | 2 | 109 | 176 | 202 if placement.is_square_to_grid() => Contour::Box,
            _ => Contour::Other,
        };
        let has_outline = node.flag(LINE_FLAGS, 0x08) != Some(false);
        Surface { contour, paint, outline: has_outline.then(|| colour(LINE_COLOUR).unwrap_or(Rgb::BLACK)) }
    }
}

fn rect(node: Node<'_>) -> Option<Rect> {
    let mut fields = Fields(node.data);
    let mut corner =
        || Some(Point { x: f64::from(fields.u32()? as i32), y: f64::from(fields.u32()? as i32) });
    Some(Rect::from_points(corner()?, corner()?))
}

/// Each corner is a column, 1024ths of its width, a row, and 256ths of its height.
fn anchored(anchor: Node<'_>, grid: &Grid) -> Option<Rect> {
    let mut fields = Fields(anchor.data.get(2..)?);
    let mut corner = || {
        let (column, right, row, down) = (fields.u16()?, fields.u16()?, fields.u16()?, fields.u16()?);
        let at = Address::new(row, column);
        let cell = grid.bounds(at);
        Some(grid.point_in(
            at,
            cell.width() * f64::from(right) / 1024.0,
            cell.height() * f64::from(down) / 256.0,
        ))
    };
    Some(Rect::from_points(corner()?, corner()?))
}
