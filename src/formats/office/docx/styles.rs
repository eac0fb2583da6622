//! Styles, and the properties of paragraphs and runs that are laid over them.

use std::collections::HashMap;

use crate::document::{Position, Rgb};
use crate::formats::element::Element;
use crate::formats::font::{Font, named_colour};
use crate::formats::office::source::{is_switched_on, members, value};
use crate::formats::office::symbols;
use crate::formats::office::word::{Format, patterned, shifted};

const MAX_BASES: usize = 16;
/// In thousandths of a percent.
const TRANSPARENT: u32 = 95_000;
/// The starts of the names of Word's own styles whose colours are part of the design.
const DECORATIVE: [&str; 13] = [
    "heading",
    "title",
    "subtitle",
    "caption",
    "toc",
    "header",
    "footer",
    "normal",
    "hyperlink",
    "followed",
    "intense",
    "subtle",
    "quote",
];

/// All that applies to a run.
#[derive(Clone, Default)]
pub(super) struct Looks {
    pub format: Format,
    pub font: Font,
    /// A font such as Wingdings.
    pub symbol_font: Option<String>,
}

#[derive(Default)]
pub(super) struct Styles {
    by_id: HashMap<String, Element>,
    /// The paragraph styles, each laid over its bases.
    resolved: HashMap<String, Looks>,
    usual: Looks,
}

impl Styles {
    pub fn new(root: Option<Element>) -> Self {
        let (mut styles, mut base, mut usual_id) = (Self::default(), Looks::default(), None);
        for element in root.into_iter().flat_map(|root| root.children) {
            if let Some(id) = element.attribute("styleId").map(String::from) {
                if element.is_on("default")
                    && element.attribute("type").is_some_and(|kind| kind == "paragraph")
                {
                    usual_id = Some(id.clone());
                }
                styles.by_id.insert(id, element);
            } else if element.name() == "docDefaults" {
                base.set_font(element.find("rPr"));
                base.font.is_colour_decorative = true;
            }
        }
        let resolve = |id: &String| {
            let mut looks = base.clone();
            styles.apply(id, &mut looks);
            (id.clone(), looks)
        };
        styles.resolved = styles.by_id.keys().map(resolve).collect();
        styles.usual = usual_id.and_then(|id| styles.resolved.get(&id).cloned()).unwrap_or(base);
        styles
    }

    /// A style's bases, and last the style itself.
    fn chain(&self, id: &str) -> Vec<&Element> {
        let base = |style: &&Element| self.by_id.get(&*value(style, "basedOn")?);
        let mut chain = Vec::from_iter(std::iter::successors(self.by_id.get(id), base).take(MAX_BASES));
        chain.reverse();
        chain
    }

    fn apply(&self, id: &str, looks: &mut Looks) {
        for style in self.chain(id) {
            let name = value(style, "name").or(style.attribute("styleId")).unwrap_or_default();
            let name = name.to_ascii_lowercase();
            looks.set_role(&name);
            looks.set_format(style.child("pPr"));
            looks.set_font(style.child("rPr"));
            if style.child("rPr").is_some_and(|font| font.child("color").is_some()) {
                let is_heading = looks.format.heading_level.is_some() && style.child("pPr").is_some();
                looks.font.is_colour_decorative =
                    is_heading || DECORATIVE.iter().any(|start| name.starts_with(start));
            }
        }
    }

    pub fn of_paragraph(&self, properties: Option<&Element>) -> Looks {
        let id = properties.and_then(|properties| value(properties, "pStyle")).unwrap_or_default();
        let mut looks = self.resolved.get(&*id).cloned().unwrap_or_else(|| {
            let mut looks = self.usual.clone();
            looks.set_role(&id.to_ascii_lowercase());
            looks
        });
        let styles_shading = looks.format.shading;
        looks.set_format(properties);
        // Shading that the writer gave to one paragraph is like a highlight.
        if looks.format.shading != styles_shading && looks.format.heading_level.is_none() {
            looks.font.shading = looks.format.shading.take();
        }
        if let Some(end) = properties.and_then(|properties| properties.child("rPr")) {
            let is_tracked = end.child("del").or(end.child("moveFrom")).is_some();
            looks.format.runs_on = is_tracked || end.child("vanish").is_some_and(is_switched_on);
        }
        looks
    }

    pub fn of_run(&self, paragraph: &Looks, properties: Option<&Element>) -> Looks {
        let mut looks = paragraph.clone();
        if let Some(id) = properties.and_then(|properties| value(properties, "rStyle")) {
            self.apply(&id, &mut looks);
        }
        looks.set_font(properties);
        // Pasted text repeats its style's colour.
        looks.font.is_colour_decorative |=
            paragraph.font.is_colour_decorative && looks.font.colour == paragraph.font.colour;
        looks
    }

    /// Whether a table's style may put a colour behind its text.
    pub fn has_shading(&self, id: &str) -> bool {
        self.chain(id).iter().any(|style| style.find("shd").is_some())
    }

    /// Whether a table's style strikes out or hides the text of some of its rows or columns.
    pub fn cancels_text(&self, id: &str) -> bool {
        fn cancels(element: &Element) -> bool {
            (["strike", "dstrike", "vanish"].contains(&element.name()) && is_switched_on(element))
                || element.children.iter().any(cancels)
        }
        self.chain(id).into_iter().any(cancels)
    }

    /// The list that a numbering style stands for.
    pub fn list_of(&self, id: &str) -> Option<u32> {
        self.resolved.get(id)?.format.list
    }

    /// A level of a list may name its paragraphs' style, in place of the style naming the level.
    pub fn set_list_depth(&mut self, id: &str, depth: usize) {
        if let Some(looks) = self.resolved.get_mut(id).filter(|looks| looks.format.list_depth == 0) {
            looks.format.list_depth = depth;
        }
    }
}

impl Looks {
    fn set_role(&mut self, style_name: &str) {
        let level =
            |start| style_name.strip_prefix(start).and_then(|level: &str| level.trim().parse::<u8>().ok());
        self.format.heading_level = level("heading").filter(|level| *level > 0).or(self.format.heading_level);
        self.format.is_in_contents |= level("toc").is_some();
    }

    fn set_format(&mut self, properties: Option<&Element>) {
        let format = &mut self.format;
        for property in properties.iter().flat_map(|properties| &properties.children) {
            match property.name() {
                // 9 is body text.
                "outlineLvl" => {
                    format.heading_level =
                        property.number("val").filter(|level| *level < 9).map(|level: u8| level + 1)
                }
                "numPr" => {
                    let number = |name| property.child(name)?.number::<u32>("val");
                    format.list_depth = number("ilvl").map_or(format.list_depth, |depth| depth as usize);
                    if let Some(list) = number("numId") {
                        (format.list, format.indent, format.hanging) =
                            ((list != 0).then_some(list), None, 0.0);
                    }
                }
                "ind" => {
                    format.indent = indent(property).or(format.indent);
                    format.hanging = hanging(property).unwrap_or(format.hanging);
                }
                "jc" => {
                    format.is_centred_or_right =
                        matches!(property.attribute("val").as_deref(), Some("center" | "right" | "end"))
                }
                "shd" => format.shading = shading(property),
                _ => {}
            }
        }
    }

    fn set_font(&mut self, properties: Option<&Element>) {
        let font = &mut self.font;
        for property in properties.into_iter().flat_map(members) {
            let value = || property.attribute("val").unwrap_or_default();
            match property.name() {
                "strike" => font.is_struck = is_switched_on(property),
                "dstrike" => font.is_struck_twice = is_switched_on(property),
                "vanish" => font.is_removed = is_switched_on(property),
                "textFill" => {
                    // It is drawn in place of the run's colour. Word's `alpha` is how transparent it is.
                    let solid = property.child("solidFill");
                    let alpha =
                        solid.and_then(|fill| fill.find("alpha")?.attribute("val")?.parse::<u32>().ok());
                    font.is_hollow = property.child("noFill").is_some() || alpha >= Some(TRANSPARENT);
                    let plain = solid
                        .and_then(|fill| fill.child("srgbClr"))
                        .filter(|colour| ["lumMod", "shade"].iter().all(|name| colour.child(name).is_none()));
                    let colour = plain.and_then(|colour| Rgb::parse(&colour.attribute("val")?));
                    font.colour = colour.or(font.colour);
                }
                "textOutline" => font.is_outlined = property.child("noFill").is_none(),
                "bdr" => font.is_enclosed = is_switched_on(property),
                "color" => {
                    let is_of_theme = property.attribute("themeColor").is_some();
                    font.colour = Rgb::parse(&value());
                    font.is_colour_decorative = is_of_theme && self.format.heading_level.is_some();
                }
                "highlight" => font.highlight = named_colour(&value()),
                "shd" => font.shading = shading(property),
                "sz" => {
                    font.points = property
                        .number::<f64>("val")
                        .filter(|halves| *halves > 0.0)
                        .map(|halves| halves / 2.0)
                }
                "vertAlign" => {
                    font.position = match &*value() {
                        "superscript" => Some(Position::Raised),
                        "subscript" => Some(Position::Lowered),
                        _ => None,
                    }
                }
                "position" => font.position = shifted(property.number("val").unwrap_or(0)).or(font.position),
                "rFonts" => {
                    if let Some(name) = property.attribute("ascii") {
                        self.symbol_font = symbols::is_symbolic(&name).then(|| name.into());
                    }
                }
                _ => {}
            }
        }
    }
}

/// In points. A Japanese document may give it only in hundredths of a character.
pub(super) fn indent(element: &Element) -> Option<f64> {
    let twips = element.number::<f64>("left").or(element.number("start")).map(|twips| twips / 20.0);
    twips.or(element.number::<f64>("leftChars").map(|hundredths| hundredths * 0.105))
}

pub(super) fn hanging(element: &Element) -> Option<f64> {
    element.number::<f64>("hanging").map(|twips| twips / 20.0).or(element.attribute("firstLine").map(|_| 0.0))
}

/// The colour that a fill makes with the pattern over it. 網かけ is 15% of black over white.
pub(super) fn shading(element: &Element) -> Option<Rgb> {
    let colour = |name| Rgb::parse(&element.attribute(name)?);
    let share = match element.attribute("val").as_deref() {
        None | Some("clear") => 0.0,
        Some("nil") => return None,
        Some("solid") => 1.0,
        Some(pattern) => {
            pattern.strip_prefix("pct").and_then(|share| share.parse::<f64>().ok()).unwrap_or(25.0) / 100.0
        }
    };
    patterned(colour("fill"), colour("color"), share)
}
