//! What a control character stands for: a picture, a drawing, an embedded file or a form field.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use kurbo::Rect;

use super::file::{File, Subdocument, Table, take_string};
use crate::document::{Block, Rgb, Text};
use crate::formats::canvas::{Canvas, Shape, Surface};
use crate::formats::office::art::{self, Drawing, HEADER_BYTES, Host, Record, records};
use crate::formats::office::compound::{self, At, Compound};
use crate::formats::office::extras::Extras;
use crate::formats::office::word::{self, Origin};

/// A record, and a property that says the same.
const TEXT_BOX: u16 = 0xF00D;
const TEXT_ID: u16 = 0x0080;

/// Reads the characters of a text box, given the colour behind them.
type TextBox<'a> = dyn Fn(Range<usize>, Option<Rgb>) -> Vec<Block> + 'a;

#[derive(Clone, Copy)]
struct Anchor<'a> {
    /// 0 for the body's drawing, and 1 for that of the headers and footers.
    drawing: usize,
    data: &'a [u8],
}

pub(super) struct Objects<'a> {
    file: &'a File<'a>,
    container: RefCell<Compound<'a>>,
    extras: &'a Extras<'a>,
    drawing_group: Option<Record<'a>>,
    drawings: Vec<Drawing<'a>>,
    /// By a shape's id, the index of its drawing, and its own in that.
    members: HashMap<u32, (usize, usize)>,
    /// Those that have not been read yet, by their positions.
    anchors: RefCell<BTreeMap<usize, Anchor<'a>>>,
    text_boxes: [Vec<Range<usize>>; 2],
}

impl<'a> Objects<'a> {
    pub fn new(file: &'a File<'a>, container: Compound<'a>, extras: &'a Extras<'a>) -> Self {
        let mut rest = file.table(Table::Drawings);
        // A byte stands between each two records.
        let mut next =
            || records(rest).next().inspect(|record| rest = rest.after(HEADER_BYTES + record.data.len() + 1));
        let (drawing_group, drawings) = (next(), Vec::from_iter(std::iter::from_fn(next).map(Drawing::new)));
        let mut members = HashMap::new();
        for (number, drawing) in drawings.iter().enumerate() {
            let ids = drawing
                .members
                .iter()
                .enumerate()
                .filter_map(|(at, member)| Some((Drawing::head(*member)?.shape_id(), (number, at))));
            members.extend(ids);
        }
        let mut anchors = BTreeMap::new();
        for (drawing, (table, owner)) in
            [(Table::Anchors, Subdocument::Body), (Table::MarginAnchors, Subdocument::Margins)]
                .into_iter()
                .enumerate()
        {
            let start = file.range_of(owner).start;
            anchors.extend(
                file.positions(table, 26)
                    .map(|(position, data)| (start + position, Anchor { drawing, data })),
            );
        }
        let text_boxes =
            [Subdocument::TextBoxes, Subdocument::MarginTextBoxes].map(|kind| file.stories(kind));
        Self {
            file,
            container: container.into(),
            extras,
            drawing_group,
            drawings,
            members,
            anchors: anchors.into(),
            text_boxes,
        }
    }

    pub fn has_drawing_behind(&self, positions: &Range<usize>) -> bool {
        self.anchors.borrow().range(positions.clone()).any(|(_, anchor)| anchor.data.u16_at(20) & 0x4000 != 0)
    }

    /// The shapes that are anchored at these positions, which lie in one paragraph.
    pub fn drawings(&self, positions: &[usize], text_box: &TextBox<'_>) -> Vec<Block> {
        let anchors = positions.iter().filter_map(|position| self.anchors.borrow_mut().remove(position));
        let mut stack = Vec::from_iter(
            anchors.filter_map(|anchor| Some((*self.members.get(&anchor.data.u32_at(0))?, anchor))),
        );
        stack.sort_by_key(|(member, _)| *member);
        let mut canvas = Canvas::new(Surface::RunningText, None);
        for ((drawing, member), anchor) in stack {
            let drawing = &self.drawings[drawing];
            drawing.add(
                drawing.members[member],
                &mut Anchored { objects: self, anchor, canvas: &mut canvas, text_box },
            );
        }
        self.extras.blocks_of(canvas)
    }

    /// Nothing for the empty frame that keeps the room of a drawing in the line.
    pub fn inline_picture(&self, offset: usize) -> Text {
        const HAS_FILE_NAME: u16 = 0x66;
        let stored = self.file.data.slice(offset, self.file.data.size_at(offset));
        let content = stored.after(stored.u16_at(4).into());
        let name_bytes =
            if stored.u16_at(6) == HAS_FILE_NAME { 1 + usize::from(content.u8_at(0)) } else { 0 };
        let mut records = records(content.after(name_bytes));
        let Some((shape, picture)) = records.next().zip(records.next()) else { return Text::default() };
        self.extras.picture(&format!("at {offset}"), &shape.text_property(art::DESCRIPTION), || {
            art::picture(picture, &[])
        })
    }

    pub fn embedded_file(&self, number: u32) -> Option<Text> {
        let folder = format!("ObjectPool/_{}", number as i32);
        self.extras
            .embedded_file(&folder, || compound::folder_as_file(&mut self.container.borrow_mut(), &folder))
    }
}

struct Anchored<'a, 'b> {
    objects: &'b Objects<'a>,
    anchor: Anchor<'a>,
    canvas: &'b mut Canvas,
    text_box: &'b TextBox<'b>,
}

impl Host for Anchored<'_, '_> {
    fn frame(&self, _: Record<'_>) -> Option<Rect> {
        let origin = |shift: u16| {
            [Origin::Margin, Origin::Page, Origin::Text, Origin::Text]
                [usize::from(self.anchor.data.u16_at(20) >> shift & 3)]
        };
        Some(word::beside_paragraph(
            art::rect(self.anchor.data.after(4)).scale_from_origin(0.05),
            [origin(1), origin(3)],
        ))
    }

    fn add(&mut self, record: Record<'_>, mut shape: Shape) {
        let Objects { file, extras, drawing_group, text_boxes, .. } = self.objects;
        // A text that runs through several boxes is given with the first.
        let text_id = record.property(TEXT_ID).unwrap_or(record.atom(TEXT_BOX).u32_at(0));
        let (number, place_in_chain) = ((text_id >> 16) as usize, text_id & 0xFFFF);
        let characters = number.checked_sub(1).and_then(|index| text_boxes[self.anchor.drawing].get(index));
        if let Some(characters) = characters.filter(|_| place_in_chain == 0) {
            shape.blocks = (self.text_box)(characters.clone(), self.canvas.backdrop(&shape));
        }
        if let Some(number) = record.property(art::PICTURE) {
            let load = || art::stored_picture((*drawing_group)?, number, file.main);
            shape.blocks.push(Block::paragraph(extras.picture(
                &number.to_string(),
                &record.text_property(art::DESCRIPTION),
                load,
            )));
        }
        let word_art = record.word_art();
        shape.blocks.extend((!word_art.is_empty()).then(|| Block::paragraph(word_art.as_str().into())));
        self.canvas.add(shape);
    }
}

/// A check box or a drop-down list. A link keeps its data in the same way, and a text field stores what it shows.
pub(super) fn form_field(stored: &[u8]) -> Option<Text> {
    const AS_BY_DEFAULT: u16 = 25;
    let field = stored.after(stored.u16_at(4).into()).strip_prefix(&[0xFF; 4])?;
    let (kind, state) = (field.u16_at(0) & 3, field.u16_at(0) >> 2 & 0x1F);
    let skip_string = |bytes: &mut &[u8]| *bytes = (*bytes).after(4 + 2 * usize::from(bytes.u16_at(0)));
    let rest = &mut field.after(6);
    skip_string(rest);
    let state = if state == AS_BY_DEFAULT { rest.u16_at(0) } else { state };
    match kind {
        1 => Some(word::tick(state != 0)),
        2 => {
            *rest = (*rest).after(2);
            // Its format, two texts of help and two macros.
            (0..5).for_each(|_| skip_string(rest));
            let count = rest.u16_at(2).min(25);
            *rest = (*rest).after(6);
            let entries = Vec::from_iter((0..count).map(|_| take_string(rest)));
            Some(word::choice(entries.get(usize::from(state))?.as_str().into(), &entries))
        }
        _ => None,
    }
}
