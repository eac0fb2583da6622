//! The styles that cells name by number.

use std::cell::Cell;
use std::ops::ControlFlow;
use std::rc::Rc;

use super::theme::Colours;
use crate::document::Rgb;
use crate::formats::Unreadable;
use crate::formats::element::Element;
use crate::formats::office_package::{Package, Relations};
use crate::formats::workbook::conditional::Looks;
use crate::formats::workbook::grid::digit_width;
use crate::formats::workbook::number::{Epoch, NumberFormats};
use crate::formats::workbook::style::{self, Alignment, Font, Side, Style};

#[derive(Default)]
pub(super) struct Styles {
    pub colours: Colours,
    pub digit_width: f64,
    /// What conditional formats name by number.
    pub conditional: Vec<Looks>,
    by_number: Vec<Rc<Style>>,
    plain: Rc<Style>,
}

/// What styles are put together from.
#[derive(Default)]
struct Pieces {
    fonts: Vec<Font>,
    fills: Vec<Option<Rgb>>,
    borders: Vec<Border>,
    formats: NumberFormats,
}

#[derive(Clone, Copy, Default)]
struct Border {
    has_side: bool,
    diagonals: u8,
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
            ["numFmt", "font", "fill", "border", "dxf"].contains(&name)
                || (name == "xf" && is_in_cell_styles.get())
        };
        package.visit(part, is_wanted, |element| {
            match element.name() {
                "xf" => styles.by_number.push(Rc::new(pieces.style(&element))),
                "dxf" => styles.conditional.push(styles.colours.looks(&element)),
                _ => pieces.add(&element, &styles.colours),
            }
            ControlFlow::Continue(())
        })?;
        styles.digit_width = digit_width(pieces.fonts.first().and_then(|font| font.points));
        Ok(styles)
    }

    pub fn get(&self, number: usize) -> &Rc<Style> {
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
            "font" => self.fonts.push(colours.font(element)),
            "fill" => self.fills.push(fill(element, colours)),
            "border" => {
                let is_drawn = |side| {
                    element
                        .child(side)
                        .and_then(|side| side.attribute("style"))
                        .is_some_and(|style| style != "none")
                };
                let diagonals =
                    u8::from(element.is_on("diagonalUp")) + u8::from(element.is_on("diagonalDown"));
                self.borders.push(Border {
                    has_side: is_drawn("left") || is_drawn("right"),
                    diagonals: if is_drawn("diagonal") { diagonals } else { 0 },
                });
            }
            _ => {}
        }
    }

    fn style(&mut self, xf: &Element) -> Style {
        let index = |name| xf.number::<usize>(name).unwrap_or(0);
        let border = self.borders.get(index("borderId")).copied().unwrap_or_default();
        Style {
            font: self.fonts.get(index("fontId")).copied().unwrap_or_default(),
            fill: self.fills.get(index("fillId")).copied().flatten(),
            alignment: xf.child("alignment").map(alignment).unwrap_or_default(),
            has_border: border.has_side,
            diagonals: border.diagonals,
            is_tick_box: xf.find("xfComplement").is_some(),
            format: self.formats.get(xf.number("numFmtId").unwrap_or(0)),
        }
    }
}

fn alignment(alignment: &Element) -> Alignment {
    let side = |name| match &*alignment.attribute(name)? {
        "general" => None,
        "center" | "centerContinuous" | "distributed" => Some(Side::Middle),
        "right" | "bottom" => Some(Side::End),
        _ => Some(Side::Start),
    };
    Alignment {
        across: side("horizontal"),
        down: side("vertical"),
        indent: alignment.number("indent").unwrap_or(0),
        wraps: alignment.is_on("wrapText"),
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
        // openpyxl leaves out a colour that is all zeros.
        Some("solid") if pattern.children.is_empty() => return Some(Rgb::BLACK),
        Some("solid") => 1,
        Some(_) => 2,
    };
    style::fill(pattern, colour("fgColor"), colour("bgColor"))
}
