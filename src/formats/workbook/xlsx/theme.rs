//! Colours as cells and shapes name them: by value, by number, or by their place in the theme.

use crate::document::{Position, Rgb};
use crate::formats::element::Element;
use crate::formats::workbook::conditional::Looks;
use crate::formats::workbook::palette::default_palette;
use crate::formats::workbook::style::{self, Font};

/// In the order in which cells number them, each with Office's own colour.
const THEME: [(&str, u32); 12] = [
    ("lt1", 0xFFFFFF),
    ("dk1", 0x000000),
    ("lt2", 0xEEECE1),
    ("dk2", 0x1F497D),
    ("accent1", 0x4F81BD),
    ("accent2", 0xC0504D),
    ("accent3", 0x9BBB59),
    ("accent4", 0x8064A2),
    ("accent5", 0x4BACC6),
    ("accent6", 0xF79646),
    ("hlink", 0x0000FF),
    ("folHlink", 0x800080),
];

pub(super) struct Colours {
    theme: [Rgb; 12],
    palette: Vec<Rgb>,
}

impl Default for Colours {
    fn default() -> Self {
        Self { theme: THEME.map(|(_, value)| Rgb(value)), palette: default_palette() }
    }
}

impl Colours {
    pub fn set_theme(&mut self, scheme: &Element) {
        for (index, (name, _)) in THEME.iter().enumerate() {
            if let Some(colour) = scheme.child(name).and_then(|slot| self.of_shape(slot)) {
                self.theme[index] = colour;
            }
        }
    }

    pub fn set_palette(&mut self, indexed: &Element) {
        for (slot, colour) in self.palette.iter_mut().zip(&indexed.children) {
            *slot = colour.attribute("rgb").and_then(|hex| Rgb::parse(&hex)).unwrap_or(*slot);
        }
    }

    /// From `<color theme="0" tint="-0.25"/>` and the like.
    pub fn of_cell(&self, colour: &Element) -> Option<Rgb> {
        let base = if let Some(index) = colour.number::<usize>("theme") {
            *self.theme.get(index)?
        } else if let Some(hex) = colour.attribute("rgb") {
            Rgb::parse(&hex)?
        } else {
            *self.palette.get(colour.number::<usize>("indexed")?)?
        };
        Some(base.tinted(colour.number("tint").unwrap_or(0.0)))
    }

    /// From the parent of `<a:schemeClr val="bg1"><a:lumMod val="75000"/></a:schemeClr>` and the like.
    pub fn of_shape(&self, parent: &Element) -> Option<Rgb> {
        let colour = parent.children.first()?;
        let value = colour.attribute("val")?;
        let base = match colour.name() {
            "srgbClr" => Rgb::parse(&value)?,
            "sysClr" => Rgb::parse(&colour.attribute("lastClr")?)?,
            "schemeClr" => {
                let name = value.replace("bg", "lt").replace("tx", "dk");
                self.theme[THEME.iter().position(|(slot, _)| *slot == name)?]
            }
            "prstClr" if value == "red" => Rgb(0xFF0000),
            "prstClr" if value == "white" => Rgb::WHITE,
            "prstClr" if value == "black" => Rgb::BLACK,
            _ => return None,
        };
        let share = |name| Some(colour.child(name)?.number::<f64>("val")? / 100_000.0);
        Some(base.tinted(share("lumOff").or(share("lumMod").map(|kept| kept - 1.0)).unwrap_or(0.0)))
    }

    /// From a cell's `font` or a run's `rPr`.
    pub fn font(&self, font: &Element) -> Font {
        let is_on = |name| {
            let is_off =
                |flag: &Element| matches!(flag.attribute("val").as_deref(), Some("0" | "false" | "none"));
            font.child(name).is_some_and(|flag| !is_off(flag))
        };
        Font {
            colour: font.child("color").and_then(|colour| self.of_cell(colour)),
            is_struck: is_on("strike"),
            is_bold: is_on("b"),
            is_underlined: is_on("u"),
            position: match font.child("vertAlign").and_then(|align| align.attribute("val")).as_deref() {
                Some("superscript") => Some(Position::Raised),
                Some("subscript") => Some(Position::Lowered),
                _ => None,
            },
            points: font.child("sz").and_then(|size| size.number("val")),
        }
    }

    /// From a conditional format's `dxf`, where the colour of a solid fill is `bgColor`.
    pub fn looks(&self, format: &Element) -> Looks {
        let font = format.child("font");
        let fill = format.child("fill").and_then(|fill| {
            let colour = |name| self.of_cell(fill.find(name)?);
            match fill.child("patternFill").and_then(|pattern| pattern.attribute("patternType")).as_deref() {
                Some("none") => Some(Rgb::WHITE),
                None | Some("solid") => colour("bgColor").or(colour("fgColor")).or(colour("color")),
                Some(_) => style::fill(2, colour("fgColor"), colour("bgColor")),
            }
        });
        Looks {
            colour: font.and_then(|font| self.font(font).colour),
            fill,
            is_struck: font
                .filter(|font| font.child("strike").is_some())
                .map(|font| self.font(font).is_struck),
            has_number_format: format.child("numFmt").is_some(),
        }
    }
}
