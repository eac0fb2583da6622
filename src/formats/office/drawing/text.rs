//! The paragraphs of a shape or a table's cell.

use super::EMU_A_POINT;
use crate::document::{Block, Position, Rgb, Text};
use crate::formats::canvas::Fill;
use crate::formats::canvas::typeset::Setting;
use crate::formats::element::Element;
use crate::formats::font::Font;
use crate::formats::office::slide::{Bullet, Outline, USUAL_POINTS};
use crate::formats::office::source::{Source, members};
use crate::formats::office::{equation, symbols};

pub(super) struct Paragraphs<'a> {
    pub source: Source<'a>,
    /// The lists of styles by level of the shape and of its placeholders, the shape's own first.
    pub own_styles: Vec<&'a Element>,
    /// It gives way to those, and comes before the general style.
    pub style_colour: Option<Rgb>,
    pub general_style: Option<&'a Element>,
    pub backdrop: Option<Rgb>,
    pub is_title: bool,
}

/// The share of the spare room that lies before text with this alignment or anchor.
pub(super) fn alignment_share(name: &str) -> f64 {
    match name {
        "ctr" => 0.5,
        "r" | "b" => 1.0,
        _ => 0.0,
    }
}

impl<'a> Paragraphs<'a> {
    pub fn plain(source: Source<'a>, backdrop: Option<Rgb>) -> Self {
        Self {
            source,
            own_styles: Vec::new(),
            style_colour: None,
            general_style: None,
            backdrop,
            is_title: false,
        }
    }

    pub fn text(&self, body: &Element) -> Text {
        let blocks = self.read(body).into_iter().map(|(block, _)| block);
        Block::flattened(blocks.filter(|block| !block.plain().trim().is_empty()).collect())
    }

    /// One for each line that the writer ended, blank ones too.
    pub fn read(&self, body: &Element) -> Vec<(Block, Setting)> {
        let fit = body.child("bodyPr").and_then(|own| own.child("normAutofit")?.number::<f64>("fontScale"));
        let scale = fit.map_or(1.0, |scale| scale / 100_000.0);
        let mut outline = Outline::default();
        for paragraph in body.all("p") {
            let own = paragraph.child("pPr");
            let depth = own.and_then(|own| own.number::<usize>("lvl")).unwrap_or(0).min(8);
            let level = format!("lvl{}pPr", depth + 1);
            let general = self.general_style.and_then(|style| style.child(&level));
            let inherited = Vec::from_iter(self.own_styles.iter().filter_map(|style| style.child(&level)));

            let mut font = Font::default();
            self.set_font(&mut font, general.and_then(|style| style.child("defRPr")));
            font.colour = self.style_colour.or(font.colour);
            inherited.iter().rev().for_each(|style| self.set_font(&mut font, style.child("defRPr")));
            font.is_colour_decorative = true;
            self.set_font(&mut font, own.and_then(|own| own.child("defRPr")));

            let mut styles = own.into_iter().chain(inherited).chain(general);
            let alignment = styles.clone().find_map(|style| style.attribute("algn")).unwrap_or_default();
            let sizes = paragraph
                .children
                .iter()
                .filter_map(|run| run.child("rPr").unwrap_or(run).number::<f64>("sz"));
            let points =
                sizes.map(|hundredths| hundredths / 100.0).next().or(font.points).unwrap_or(USUAL_POINTS);
            let setting = Setting { points: points * scale, alignment: alignment_share(&alignment) };
            let text = Text::joined(members(paragraph).map(|run| self.run(run, &font)), "");
            let length = |name| {
                styles.clone().find_map(|style| style.number::<f64>(name)).unwrap_or(0.0) / EMU_A_POINT
            };
            let margin = length("marL") + length("indent").min(0.0);
            outline.add(text, depth, margin, styles.find_map(bullet).unwrap_or(Bullet::None), setting);
        }
        outline.lines
    }

    fn run(&self, run: &Element, inherited: &Font) -> Text {
        match run.name() {
            "br" => return "\n".into(),
            "m" => {
                let equations =
                    run.children.iter().map(|math| equation::whole(math, &|run| self.run(run, inherited)));
                return Text::joined(equations, "");
            }
            _ => {}
        }
        let Some(words) = run.child("t") else { return Text::default() };
        let (mut font, own) = (inherited.clone(), run.children.iter().rfind(|child| child.name() == "rPr"));
        self.set_font(&mut font, own);
        font.is_colour_decorative |= inherited.is_colour_decorative && font.colour == inherited.colour;
        let typeface =
            |script| own?.child(script)?.attribute("typeface").filter(|name| symbols::is_symbolic(name));
        match (typeface("latin"), typeface("sym")) {
            (Some(name), _) => font.text(&symbols::decoded(&words.text, &name, true), self.backdrop),
            (_, Some(name)) => font.text(&symbols::decoded(&words.text, &name, false), self.backdrop),
            _ => font.text(&words.text, self.backdrop),
        }
    }

    fn set_font(&self, font: &mut Font, properties: Option<&Element>) {
        let Some(properties) = properties else { return };
        font.points = properties.number::<f64>("sz").map(|hundredths| hundredths / 100.0).or(font.points);
        font.is_struck = properties.attribute("strike").map_or(font.is_struck, |kind| kind != "noStrike");
        if let Some(shift) = properties.number::<i32>("baseline") {
            font.position =
                (shift != 0).then_some(if shift > 0 { Position::Raised } else { Position::Lowered });
        }
        font.highlight = properties
            .child("highlight")
            .and_then(|colour| self.source.theme.colour(colour))
            .or(font.highlight);
        let has_rim = properties.child("ln").is_some_and(|line| line.child("solidFill").is_some())
            || properties.child("effectLst").is_some_and(|effects| !effects.children.is_empty());
        if let Some(fill) = self.source.theme.fill(properties) {
            let is_of_theme =
                properties.child("solidFill").is_some_and(|fill| fill.child("schemeClr").is_some());
            (font.colour, font.is_colour_decorative) = (fill.colour(), self.is_title && is_of_theme);
            // Letters that have neither a fill nor a rim are as good as of no size.
            font.points = if fill == Fill::None && !has_rim { Some(0.0) } else { font.points };
        }
        // A rim or a shadow shows letters that have the colour behind them.
        font.colour = font.colour.filter(|colour| !has_rim || Some(*colour) != self.backdrop);
        if let Some(link) = properties.child("hlinkClick") {
            font.colour = None;
            font.link = self
                .source
                .target(link, "id")
                .filter(|_| link.attribute("action").is_none_or(|action| action.is_empty()))
                .map(Into::into);
        }
    }
}

fn bullet(style: &Element) -> Option<Bullet> {
    style.children.iter().find_map(|property| match property.name() {
        "buNone" => Some(Bullet::None),
        "buChar" | "buBlip" => Some(Bullet::Plain),
        "buAutoNum" => Some(Bullet::Numbered {
            scheme: property.attribute("type").unwrap_or_default().into(),
            start: property.number("startAt").unwrap_or(1),
        }),
        _ => None,
    })
}
