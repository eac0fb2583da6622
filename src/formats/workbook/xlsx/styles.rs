//! The styles that cells name by number.

use std::cell::Cell;
use std::ops::ControlFlow;

use super::package::{Package, Relations};
use super::theme::Colours;
use super::xml::Element;
use crate::document::Rgb;
use crate::formats::Unreadable;
use crate::formats::workbook::grid::digit_width;
use crate::formats::workbook::number::{Epoch, NumberFormats};
use crate::formats::workbook::style::{self, Font, Look, Style};

/// Excel's own limit on styles is a little lower.
const MAX_OF_A_KIND: usize = 1 << 16;

#[derive(Default)]
pub(super) struct Styles {
    pub colours: Colours,
    pub digit_width: f64,
    by_number: Vec<Style>,
    plain: Style,
}

/// What styles are put together from.
#[derive(Default)]
struct Pieces {
    fonts: Vec<Font>,
    fills: Vec<Option<Rgb>>,
    has_border: Vec<bool>,
    formats: NumberFormats,
}

impl Styles {
    pub fn read(package: &Package<'_>, relations: &Relations, epoch: Epoch) -> Result<Self, Unreadable> {
        let mut styles = Self { digit_width: digit_width(None), ..Self::default() };
        let is_present = |part: &&str| package.entry_name(part).is_some();
        if let Some(part) = relations.first("theme").filter(is_present) {
            // Later schemes are only on offer.
            let mut first = None;
            package.each(part, &["clrScheme"], |scheme| first = first.take().or(Some(scheme)))?;
            if let Some(scheme) = first {
                styles.colours.set_theme(&scheme);
            }
        }
        let Some(part) = relations.first("styles").or(Some("xl/styles.xml")).filter(is_present) else {
            return Ok(styles);
        };
        // The palette comes last, after the fonts that use it.
        package.each(part, &["indexedColors"], |palette| styles.colours.set_palette(&palette))?;
        let mut pieces = Pieces { formats: NumberFormats::new(epoch), ..Pieces::default() };
        // The `xf`s of named styles, which come first, are not the cells'.
        let is_in_cell_styles = Cell::new(false);
        let is_wanted = |name: &str| {
            is_in_cell_styles.update(|is_in| name == "cellXfs" || (is_in && name == "xf"));
            // A `dxf` belongs to a conditional format. It is taken whole so that its pieces are passed over.
            ["numFmt", "font", "fill", "border", "dxf"].contains(&name)
                || (name == "xf" && is_in_cell_styles.get())
        };
        package.visit(part, is_wanted, |element| {
            if element.name() == "xf" && styles.by_number.len() < MAX_OF_A_KIND {
                styles.by_number.push(pieces.style(&element));
            } else {
                pieces.add(&element, &styles.colours);
            }
            ControlFlow::Continue(())
        })?;
        styles.digit_width = digit_width(pieces.fonts.first().map(|font| font.points));
        Ok(styles)
    }

    pub fn get(&self, number: usize) -> &Style {
        self.by_number.get(number).unwrap_or(&self.plain)
    }
}

impl Pieces {
    fn add(&mut self, element: &Element, colours: &Colours) {
        match element.name() {
            "numFmt" => {
                if let (Some(id), Some(code)) = (element.number("numFmtId"), element.attribute("formatCode"))
                {
                    self.formats.define(id, &code);
                }
            }
            "font" if self.fonts.len() < MAX_OF_A_KIND => self.fonts.push(colours.font(element)),
            "fill" if self.fills.len() < MAX_OF_A_KIND => self.fills.push(fill(element, colours)),
            "border" if self.has_border.len() < MAX_OF_A_KIND => {
                let is_drawn = |side: &Element| side.attribute("style").is_some_and(|style| style != "none");
                self.has_border
                    .push(["left", "right"].iter().filter_map(|side| element.child(side)).any(is_drawn));
            }
            _ => {}
        }
    }

    fn style(&mut self, xf: &Element) -> Style {
        let index = |name| xf.number::<usize>(name).unwrap_or(0);
        let font = self.fonts.get(index("fontId")).copied().unwrap_or_default();
        let alignment = xf.child("alignment").and_then(|alignment| alignment.attribute("horizontal"));
        Style {
            font_marks: font.marks(),
            look: Look {
                fill: self.fills.get(index("fillId")).copied().flatten(),
                is_bold: font.is_bold,
                is_centred: alignment.is_some_and(|alignment| alignment.starts_with("center")),
            },
            has_border: self.has_border.get(index("borderId")) == Some(&true),
            is_tick_box: xf.find("xfComplement").is_some(),
            format: self.formats.get(xf.number("numFmtId").unwrap_or(0)),
        }
    }
}

fn fill(fill: &Element, colours: &Colours) -> Option<Rgb> {
    let colour = |name| colours.of_cell(fill.find(name)?);
    let Some(pattern) = fill.child("patternFill") else {
        let mut stops = fill.child("gradientFill")?.children.iter();
        return stops.find_map(|stop| style::fill(1, colours.of_cell(stop.child("color")?), None));
    };
    let pattern = match pattern.attribute("patternType").as_deref() {
        None | Some("none") => 0,
        Some("solid") => 1,
        Some(_) => 2,
    };
    style::fill(pattern, colour("fgColor"), colour("bgColor"))
}
