//! DrawingML: the shapes of a slide, and those of a Word document since 2010.

mod chart;
mod form;
mod grid;
mod smart_art;
mod templates;
mod text;

use kurbo::{Affine, Rect};

pub(super) use self::templates::{Templates, placeholder_type};
use self::text::{Paragraphs, alignment_share};
use super::source::{Source, members};
use crate::document::{Block, Omission, Rgb, Text};
use crate::formats::canvas::typeset::Frame;
use crate::formats::canvas::{Canvas, Fill, Form, Shape, placement};
use crate::formats::element::Element;

pub(super) const EMU_A_POINT: f64 = 12_700.0;

/// Reads the paragraphs of a Word text box, given the colour behind them.
pub(super) type TextBox<'a> = dyn Fn(&Element, Option<Rgb>) -> Vec<Block> + 'a;

pub(super) struct Drawing<'a> {
    pub source: Source<'a>,
    pub templates: Option<&'a Templates<'a>>,
    pub text_box: Option<&'a TextBox<'a>>,
}

#[derive(Default)]
pub(super) struct Parent<'a> {
    /// From its members' coordinates to the canvas's.
    pub transform: Affine,
    /// In Word, the outermost shape has its frame and its description on the element around it.
    pub anchor: Option<(Rect, Option<&'a Element>)>,
    pub is_hidden: bool,
    pub is_animated: bool,
}

/// In points.
pub(super) fn length(parent: &Element, child: &str, attribute: &str) -> f64 {
    parent.child(child).and_then(|child| child.number::<f64>(attribute)).unwrap_or(0.0) / EMU_A_POINT
}

fn frame(transform: &Element, offset: &str, extent: &str) -> Rect {
    let corner = (length(transform, offset, "x"), length(transform, offset, "y"));
    Rect::from_origin_size(corner, (length(transform, extent, "cx"), length(transform, extent, "cy")))
}

fn own_transform(shape: &Element) -> Option<&Element> {
    shape.child("spPr").or(shape.child("grpSpPr")).unwrap_or(shape).child("xfrm")
}

impl Drawing<'_> {
    pub fn add(&self, element: &Element, parent: &Parent<'_>, canvas: &mut Canvas) {
        let name = element.name();
        let is_template = self.templates.is_some_and(|templates| templates.is_being_read);
        let role = placeholder_type(element);
        let is_margin = matches!(role.as_deref(), Some("sldNum" | "dt" | "ftr" | "hdr"));
        if name.ends_with("Pr")
            || matches!(name, "extLst" | "bg" | "whole" | "xfrm")
            || is_margin
            || (is_template && role.is_some())
        {
            return;
        }
        let own_identity = element.child("cNvPr").or_else(|| element.children.first()?.child("cNvPr"));
        let identity = parent.anchor.and_then(|(_, identity)| identity).or(own_identity);
        let id = identity.and_then(|identity| identity.attribute("id")).map(String::from);
        let mut shape = Shape {
            is_hidden: parent.is_hidden || identity.is_some_and(|identity| identity.is_on("hidden")),
            is_animated: parent.is_animated
                || self.templates.zip(id.as_ref()).is_some_and(|(slide, id)| slide.animated.contains(id)),
            is_title: matches!(role.as_deref(), Some("title" | "ctrTitle")),
            id,
            ..Shape::default()
        };
        // The shape itself, and then the placeholders that it takes after.
        let lineage =
            [vec![element], self.templates.map(|templates| templates.models_of(element)).unwrap_or_default()]
                .concat();
        let transform = lineage.iter().find_map(|model| own_transform(model));
        let degrees = transform.and_then(|own| own.number::<f64>("rot")).unwrap_or(0.0) / 60_000.0;
        let mirrors = ["flipH", "flipV"].map(|name| transform.is_some_and(|own| own.is_on(name)));
        let own_frame =
            parent.anchor.map(|(frame, _)| frame).or(transform.map(|own| frame(own, "off", "ext")));
        let placement = own_frame.map(|frame| parent.transform * placement(frame, degrees, mirrors));

        if matches!(name, "grpSp" | "wgp" | "wpc" | "lockedCanvas") {
            let inner = transform
                .map(|own| frame(own, "chOff", "chExt"))
                .filter(|inner| inner.width() + inner.height() > 0.0);
            let transform = match placement.zip(inner) {
                Some((placement, inner)) => {
                    let scale = Affine::scale_non_uniform(
                        1.0 / inner.width().max(1e-6),
                        1.0 / inner.height().max(1e-6),
                    );
                    placement * scale * Affine::translate(-inner.origin().to_vec2())
                }
                None => parent
                    .anchor
                    .map_or(parent.transform, |(frame, _)| Affine::translate(frame.origin().to_vec2())),
            };
            let group = Parent {
                transform,
                anchor: None,
                is_hidden: shape.is_hidden,
                is_animated: shape.is_animated,
            };
            return members(element).for_each(|member| self.add(member, &group, canvas));
        }
        if matches!(name, "sp" | "cxnSp" | "wsp") {
            shape.form = form::of(element, placement);
            shape.has_outline = form::has_outline(element);
            if !matches!(&shape.form, Form::Line(line) if !line.is_block_arrow) {
                shape.fill = self.fill(&lineage);
            }
        }
        if let Some(placement) = placement {
            shape.place(placement);
        }
        let backdrop = canvas.backdrop(&shape);
        let description = identity.and_then(|identity| identity.attribute("descr")).unwrap_or_default();
        match name {
            "sp" | "cxnSp" | "wsp" => {
                let is_upright = placement.is_some_and(|placement| placement.as_coeffs()[1].abs() < 0.5);
                self.add_text(&lineage, is_upright, backdrop, &mut shape);
                if let Some(fill) =
                    element.child("spPr").and_then(|own| own.child("blipFill")).filter(|_| !is_template)
                {
                    shape.blocks.push(Block::paragraph(self.picture(fill, &description)));
                }
            }
            _ if is_template => shape.fill = Fill::Translucent,
            "pic" => {
                (shape.form, shape.fill) = (Form::Picture, self.fill_of_picture(element));
                shape.blocks.push(Block::paragraph(self.picture(element, &description)));
                let is_media = ["videoFile", "audioFile"].iter().any(|media| element.find(media).is_some());
                if is_media {
                    self.source.extras.omit(Omission::EmbeddedFiles);
                }
            }
            _ => {
                let content = element.find("graphicData").and_then(|data| members(data).next());
                self.add_object(content.unwrap_or(element), backdrop, &mut shape);
                shape.fill = Fill::Translucent;
            }
        }
        canvas.add(shape);
    }

    fn add_object(&self, object: &Element, backdrop: Option<Rgb>, shape: &mut Shape) {
        let part = |attribute| self.source.target(object, attribute).and_then(|part| self.source.tree(part));
        match object.name() {
            "tbl" => grid::read(self.source, object, backdrop, shape),
            "relIds" => shape
                .blocks
                .extend(part("dm").map(|data| smart_art::blocks(self.source, &data)).unwrap_or_default()),
            "chart" => {
                match part("id").map(|root| (chart::blocks(&root), chart::has_unread_details(&root))) {
                    Some((Some(blocks), has_unread_details)) => {
                        shape.blocks = blocks;
                        if has_unread_details {
                            self.source.extras.omit(Omission::ChartDetails);
                        }
                    }
                    _ => self.source.extras.omit(Omission::Charts),
                }
            }
            "oleObj" => {
                let preview = || object.find("blipFill").map(|fill| self.picture(fill, ""));
                shape.blocks.extend(self.source.embedded_file(object).or_else(preview).map(Block::paragraph));
            }
            _ => self.source.extras.omit(Omission::UnknownContent),
        }
    }

    fn picture(&self, holder: &Element, description: &str) -> Text {
        self.source
            .picture(holder.find("blip").and_then(|blip| self.source.target(blip, "embed")), description)
    }

    /// A photo or a screenshot hides what it is pasted over, unless it has transparent parts.
    fn fill_of_picture(&self, picture: &Element) -> Fill {
        let blip =
            picture.find("blip").filter(|blip| blip.children.iter().all(|effect| effect.name() == "extLst"));
        let part = blip.and_then(|blip| self.source.target(blip, "embed"));
        match &part.and_then(|part| self.source.package.start_of(part, 4096).ok()).unwrap_or_default()[..] {
            [0xFF, 0xD8, ..] => Fill::Varied,
            // The 26th byte is 2 for colour without an alpha channel.
            png @ [0x89, b'P', ..]
                if png.get(25) == Some(&2) && !png.windows(4).any(|chunk| chunk == b"tRNS") =>
            {
                Fill::Varied
            }
            _ => Fill::Translucent,
        }
    }

    /// What a shape does not say comes from its style.
    fn fill(&self, lineage: &[&Element]) -> Fill {
        let of_model = |model: &&Element| {
            model.child("spPr").and_then(|properties| self.source.theme.fill(properties)).or_else(|| {
                let style =
                    model.child("style")?.child("fillRef").filter(|style| style.number("idx") > Some(0))?;
                Some(self.source.theme.colour(style).map_or(Fill::Varied, Fill::Solid))
            })
        };
        lineage.iter().find_map(of_model).unwrap_or_default()
    }

    fn add_text(&self, lineage: &[&Element], is_upright: bool, backdrop: Option<Rgb>, shape: &mut Shape) {
        let element = lineage[0];
        if let Some((read, content)) =
            self.text_box.zip(element.child("txbx").and_then(|text| text.child("txbxContent")))
        {
            return shape.blocks.extend(read(content, backdrop));
        }
        let Some(body) = element.child("txBody").or_else(|| element.child("txSp")?.child("txBody")) else {
            return;
        };
        let own_styles = lineage.iter().filter_map(|model| model.child("txBody")?.child("lstStyle"));
        let paragraphs = Paragraphs {
            source: self.source,
            own_styles: own_styles.collect(),
            style_colour: element
                .child("style")
                .and_then(|style| self.source.theme.colour(style.child("fontRef")?)),
            general_style: self.templates.and_then(|templates| templates.text_style_of(element)),
            backdrop,
            is_title: shape.is_title,
        };
        let paragraphs = paragraphs.read(body);
        if shape.is_title {
            let text = Block::flattened(paragraphs.into_iter().map(|(block, _)| block).collect());
            let text = Text::joined(text.lines(), " ");
            return shape.blocks.extend((!text.is_blank()).then_some(Block::Heading { level: 2, text }));
        }
        let setting =
            |name| lineage.iter().find_map(|model| model.child("txBody")?.child("bodyPr")?.attribute(name));
        let inset = |name, usual| {
            setting(name)
                .and_then(|inset| inset.parse::<f64>().ok())
                .map_or(usual, |inset| inset / EMU_A_POINT)
        };
        let is_level = is_upright
            && setting("vert").is_none_or(|direction| direction == "horz")
            && setting("numCol").is_none_or(|count| count == "1");
        let frame = shape.bounds.filter(|_| is_level).map(|bounds| Frame {
            bounds: Rect::new(
                bounds.x0 + inset("lIns", 7.2),
                bounds.y0 + inset("tIns", 3.6),
                bounds.x1 - inset("rIns", 7.2),
                bounds.y1 - inset("bIns", 3.6),
            ),
            anchor: alignment_share(&setting("anchor").unwrap_or_default()),
            wraps: setting("wrap").is_none_or(|wrap| wrap != "none"),
        });
        shape.set_text(paragraphs, frame);
    }

    /// The text of a shape that has no place on a canvas, such as a slide's notes.
    pub fn text_of(source: Source<'_>, shape: &Element) -> Text {
        shape.child("txBody").map(|body| Paragraphs::plain(source, None).text(body)).unwrap_or_default()
    }
}
