//! How the text inside an element looks, by its tag, its attributes and its styles.

use scraper::ElementRef;

use super::style::{Declaration, StyleSheet};
use crate::document::{Marks, Position, Rgb};

/// The background of these is decoration, and says nothing about the words on it.
const PANELS: &str = "html body div table section article header footer main nav aside form pre code blockquote \
    a button th thead h1 h2 h3 h4 h5 h6";

#[derive(Clone, Default)]
pub(super) struct Looks {
    pub heading: Option<u8>,
    pub list_depth: u8,
    pub quote_depth: u8,
    pub keeps_white_space: bool,
    /// All but the colour.
    pub marks: Marks,
    colour: Option<Rgb>,
    background: Option<Rgb>,
    /// Text of any colour may show on a picture.
    is_on_picture: bool,
    /// Unlike `display: none`, an inner element can undo these two.
    is_invisible: bool,
    has_no_size: bool,
}

impl Looks {
    pub fn marks(&self) -> Marks {
        let blends_in = !self.is_on_picture && self.colour == Some(self.background.unwrap_or(Rgb::WHITE));
        Marks {
            is_hidden: self.marks.is_hidden || self.is_invisible || self.has_no_size || blends_in,
            colour: self.colour.and_then(Rgb::as_text).filter(|_| self.marks.link.is_none()),
            ..self.marks.clone()
        }
    }

    /// The looks inside `element`, where these are the looks around it.
    pub fn inside(&self, element: ElementRef<'_>, styles: &StyleSheet) -> Self {
        let name = element.value().name();
        let mut looks = self.clone();
        let mut is_struck = matches!(name, "s" | "strike" | "del");
        let mut is_hidden = element.attr("hidden").is_some();
        let mut background = element.attr("bgcolor").and_then(colour);
        match name {
            "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => looks.heading = name[1..].parse().ok(),
            "ol" | "ul" => looks.list_depth = self.list_depth.saturating_add(1),
            "blockquote" => looks.quote_depth = self.quote_depth.saturating_add(1),
            "pre" | "textarea" => looks.keeps_white_space = true,
            "sup" => looks.marks.position = Some(Position::Raised),
            "sub" => looks.marks.position = Some(Position::Lowered),
            "mark" => background = colour("yellow"),
            "font" => looks.colour = element.attr("color").and_then(colour).or(self.colour),
            "a" => {
                looks.marks.link = element.attr("href").filter(|to| to.starts_with("http")).map(Into::into)
            }
            _ => {}
        }
        for Declaration { property, value, .. } in styles.declarations_for(element) {
            let is_zero =
                || value.trim_end_matches(|c: char| c.is_alphabetic() || c == '%').parse() == Ok(0.0);
            match property.as_str() {
                "background" | "background-color" => {
                    background = colour(&value).or_else(|| value.split(' ').find_map(colour));
                    looks.is_on_picture |= value.contains("url(") || value.contains("gradient(");
                }
                "color" => {
                    looks.colour = if value == "windowtext" { None } else { colour(&value).or(self.colour) }
                }
                "display" => is_hidden = value == "none",
                "mso-hide" => is_hidden |= value == "all",
                "opacity" => is_hidden |= is_zero(),
                "font-size" => looks.has_no_size = is_zero(),
                "visibility" => looks.is_invisible = value == "hidden" || value == "collapse",
                "text-decoration" | "text-decoration-line" => is_struck = value.contains("line-through"),
                "vertical-align" if value == "super" => looks.marks.position = Some(Position::Raised),
                "vertical-align" if value == "sub" => looks.marks.position = Some(Position::Lowered),
                "white-space" => looks.keeps_white_space = value.starts_with("pre"),
                _ => {}
            }
        }
        looks.marks.is_struck |= is_struck;
        looks.marks.is_hidden |= is_hidden;
        if let Some(background) = background {
            looks.background = Some(background);
            looks.marks.fill = background.as_fill().filter(|_| !PANELS.split(' ').any(|panel| panel == name));
        }
        looks
    }
}

/// Nothing for one that is mostly transparent.
fn colour(css: &str) -> Option<Rgb> {
    let [red, green, blue, alpha] = csscolorparser::parse(css).ok()?.to_rgba8();
    (alpha > 127).then(|| Rgb::new(red, green, blue))
}
