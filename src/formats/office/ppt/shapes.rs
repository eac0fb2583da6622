//! What the shapes of one slide hold.

use kurbo::Rect;

use super::text::{self, Body};
use super::{Deck, UNITS_A_POINT, additions};
use crate::document::{Block, Rgb, Text};
use crate::formats::canvas::typeset::{Frame, Setting};
use crate::formats::canvas::{Canvas, Form, Shape};
use crate::formats::office::art::{self, Drawing, Host, Record, records};
use crate::formats::office::compound::At;
use crate::formats::office::table;

const OBJECT_REFERENCE: u16 = 0x0BC1;
const PLACEHOLDER: u16 = 0x0BC3;
const TEXT_REFERENCE: u16 = 0x0F9E;
const NUMBERING: u16 = 0x0FAC;
const ANIMATION: u16 = 0x1014;
const TEXT_BOX: u16 = 0xF00D;
const ANCHOR: u16 = 0xF010;
const SLIDE_DATA: u16 = 0xF011;

const WRAP: u16 = 0x0085;
const TEXT_ANCHOR: u16 = 0x0087;
const TEXT_FLOW: u16 = 0x0088;
const TABLE_FLAGS: u16 = 0x039F;

pub(super) struct Page<'a> {
    pub deck: &'a Deck<'a>,
    pub canvas: Canvas,
    pub scheme: &'a [Rgb],
    /// The records that hold the styles of the whole document, and of the master.
    pub styles: [Option<Record<'a>>; 2],
    /// The records of the placeholders' texts.
    pub texts: &'a [Record<'a>],
    pub is_template: bool,
}

impl Page<'_> {
    pub fn draw(&mut self, drawing: Option<Record<'_>>) {
        if let Some(drawing) = drawing.map(Drawing::new) {
            drawing.members.iter().for_each(|member| drawing.add(*member, self));
        }
    }

    pub fn notes(&self, drawing: Record<'_>) -> Text {
        let bodies = Drawing::new(drawing).members.into_iter().filter_map(|shape| self.body(shape));
        let lines = bodies.filter(Body::is_notes).flat_map(|body| self.lines(&body, None));
        Block::flattened(lines.map(|(line, _)| line).filter(|line| !line.plain().trim().is_empty()).collect())
    }

    fn body<'b>(&'b self, shape: Record<'b>) -> Option<Body<'b>> {
        let text_box = shape.child(TEXT_BOX)?;
        let records = match text_box.child(TEXT_REFERENCE) {
            Some(reference) => {
                let mut texts = self.texts.chunk_by(|_, next| next.kind != text::HEADER);
                texts.nth(reference.data.size_at(0))?.to_vec()
            }
            None => records(text_box.data).collect(),
        };
        let numbering = shape.all(SLIDE_DATA).flat_map(additions).find(|addition| addition.kind == NUMBERING);
        Some(Body { records, numbering: numbering.map_or(&[], |numbering| numbering.data) })
    }

    fn lines(&self, body: &Body<'_>, backdrop: Option<Rgb>) -> Vec<(Block, Setting)> {
        body.lines(self.styles, self.scheme, backdrop, &|id| self.deck.link(id))
    }

    /// A table is a group of boxes and lines, whose rows and columns follow from where the boxes lie.
    fn table(&self, group: Record<'_>) -> Vec<Block> {
        let cell = |cell| {
            Some((
                cell,
                Record::frame_in_group(cell).filter(|frame| frame.width().min(frame.height()) > 8.0)?,
            ))
        };
        let cells = Vec::from_iter(group.all(art::SHAPE).skip(1).filter_map(cell));
        let edges = |edge: fn(&Rect) -> f64| {
            let mut edges = Vec::from_iter(cells.iter().map(|(_, frame)| edge(frame)));
            edges.sort_by(f64::total_cmp);
            edges.dedup_by(|next, kept| *next - *kept < 4.0);
            edges
        };
        let (lefts, tops) = (edges(|frame| frame.x0), edges(|frame| frame.y0));
        let index = |edges: &[f64], at: f64| edges.partition_point(|edge| *edge < at - 4.0);
        let mut rows = Vec::from_iter(
            tops.iter().map(|_| table::Row { cells: vec![None; lefts.len()], is_repeated: false }),
        );
        for (record, frame) in &cells {
            let fill = record.fill(self.scheme).colour();
            let lines = self.body(*record).map(|body| self.lines(&body, fill)).unwrap_or_default();
            let text = table::cell_text(lines.into_iter().map(|(line, _)| line).collect());
            let mut cell = table::Cell { text, fill, ..table::Cell::default() };
            for row in rows.iter_mut().take(index(&tops, frame.y1)).skip(index(&tops, frame.y0)) {
                let own = std::mem::replace(
                    &mut cell,
                    table::Cell { continues_above: true, ..table::Cell::default() },
                );
                if let Some(slot) = row.cells.get_mut(index(&lefts, frame.x0)) {
                    *slot = Some(own);
                }
            }
        }
        table::blocks(&rows)
    }
}

impl Host for Page<'_> {
    fn frame(&self, shape: Record<'_>) -> Option<Rect> {
        let anchor = shape.atom(ANCHOR);
        let edge = |index: usize| {
            if anchor.len() < 16 { anchor.i16_at(index * 2).into() } else { anchor.i32_at(index * 4) }
        };
        let [top, left, right, bottom] = [0, 1, 2, 3].map(|index| f64::from(edge(index)) / UNITS_A_POINT);
        Some(Rect::new(left, top, right, bottom))
    }

    fn scheme(&self) -> &[Rgb] {
        self.scheme
    }

    fn is_table(&self, group_shape: Record<'_>) -> bool {
        group_shape.property(TABLE_FLAGS).is_some_and(|flags| flags & 1 != 0)
    }

    fn add(&mut self, record: Record<'_>, mut shape: Shape) {
        let data = |kind| record.child(SLIDE_DATA)?.child(kind);
        // 7 to 10 are the date, the slide's number, the footer and the header.
        if data(PLACEHOLDER)
            .is_some_and(|placeholder| self.is_template || (7..=10).contains(&placeholder.data.u8_at(4)))
        {
            return;
        }
        shape.is_animated = data(ANIMATION).is_some();
        if record.kind == art::GROUP {
            shape.blocks = self.table(record);
        } else if let Some(body) = self.body(record).filter(|body| !body.is_only_a_field()) {
            let lines = self.lines(&body, self.canvas.backdrop(&shape));
            if body.is_title() {
                let text = Text::joined(
                    Block::flattened(lines.into_iter().map(|(line, _)| line).collect()).lines(),
                    " ",
                );
                shape.blocks.extend((!text.is_blank()).then_some(Block::Heading { level: 2, text }));
                shape.is_title = true;
            } else {
                let is_level = matches!(shape.form, Form::Box | Form::Oval)
                    && record.property(TEXT_FLOW).unwrap_or(0) == 0;
                let frame = shape.bounds.filter(|_| is_level).map(|bounds| Frame {
                    bounds: bounds.inflate(-7.2, -3.6),
                    anchor: f64::from(record.property(TEXT_ANCHOR).unwrap_or(0) % 3) / 2.0,
                    wraps: record.property(WRAP) != Some(2),
                });
                shape.set_text(lines, frame);
            }
        }
        let embedded =
            data(OBJECT_REFERENCE).and_then(|object| self.deck.embedded_file(object.data.u32_at(0)));
        let picture = || {
            let number = record.property(art::PICTURE).filter(|_| !self.is_template)?;
            Some(self.deck.picture(number, &record.text_property(art::DESCRIPTION)))
        };
        let word_art = || {
            Some(Text::from(record.word_art().as_str()))
                .filter(|words| !words.is_blank() && shape.blocks.is_empty())
        };
        let more = embedded.or_else(picture).or_else(word_art);
        shape.blocks.extend(more.map(Block::paragraph));
        self.canvas.add(shape);
    }
}
