//! The pictures and shapes that are anchored in one paragraph.

use kurbo::Rect;

use super::vml;
use crate::document::{Block, Omission, Text};
use crate::formats::canvas::{Canvas, Surface};
use crate::formats::element::Element;
use crate::formats::office::drawing::{Drawing, EMU_A_POINT, Parent, TextBox, length};
use crate::formats::office::source::{Source, members};
use crate::formats::office::word::{self, Origin};

pub(super) struct Floating<'a> {
    source: Source<'a>,
    text_box: Box<TextBox<'a>>,
    /// Those that stand in the line, and are more than a picture.
    inline: Vec<Block>,
    /// The others, each with its height in the stack.
    layers: Vec<(i64, Canvas)>,
}

impl<'a> Floating<'a> {
    pub fn new(source: Source<'a>, text_box: Box<TextBox<'a>>) -> Self {
        Self { source, text_box, inline: Vec::new(), layers: Vec::new() }
    }

    /// Takes a `drawing`, a `pict` or an `object`. Gives what stands in the line for it.
    pub fn add(&mut self, element: &Element) -> Text {
        if let Some(object) = element.child("OLEObject").or(element.child("objectEmbed"))
            && let Some(name) = self.source.embedded_file(object)
        {
            return name;
        }
        if element.child("control").is_some() {
            self.source.extras.omit(Omission::Controls);
            return Text::default();
        }
        let mut canvas = Canvas::new(Surface::RunningText, None);
        let height = match element.child("inline").or(element.child("anchor")) {
            Some(holder) => {
                let drawing =
                    Drawing { source: self.source, templates: None, text_box: Some(&*self.text_box) };
                let identity = holder.child("docPr");
                let parent = Parent { anchor: Some((frame(holder), identity)), ..Parent::default() };
                let data = holder.find("graphicData");
                data.into_iter().flat_map(members).for_each(|shape| drawing.add(shape, &parent, &mut canvas));
                (holder.name() == "anchor").then(|| holder.number("relativeHeight").unwrap_or(0))
            }
            None => {
                vml::Reader { source: self.source, text_box: &*self.text_box }.add_all(element, &mut canvas)
            }
        };
        if let Some(height) = height {
            self.layers.push((height, canvas));
            return Text::default();
        }
        word::in_line(self.source.extras.blocks_of(canvas), &mut self.inline)
    }

    pub fn into_blocks(mut self) -> Vec<Block> {
        self.layers.sort_by_key(|(height, _)| *height);
        let canvas = self.layers.into_iter().map(|(_, layer)| layer).reduce(Canvas::under);
        self.inline.extend(canvas.into_iter().flat_map(|canvas| self.source.extras.blocks_of(canvas)));
        self.inline
    }
}

fn frame(holder: &Element) -> Rect {
    let size = (length(holder, "extent", "cx"), length(holder, "extent", "cy"));
    let axis = |name| members(holder).find(|member| member.name() == name);
    let offset =
        |name| axis(name).and_then(|axis| axis.child_number::<f64>("posOffset")).unwrap_or(0.0) / EMU_A_POINT;
    let origin =
        |name| Origin::named(&axis(name).and_then(|axis| axis.attribute("relativeFrom")).unwrap_or_default());
    let alignment =
        axis("positionH").and_then(|axis| axis.child("align")).map_or("", |alignment| alignment.text.trim());
    let corner = (offset("positionH") + word::aligned(alignment, size.0), offset("positionV"));
    word::beside_paragraph(Rect::from_origin_size(corner, size), [origin("positionH"), origin("positionV")])
}
