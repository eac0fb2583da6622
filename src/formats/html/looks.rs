//! How the text inside an element looks, by its tag, its attributes and its styles.

use scraper::ElementRef;

use super::style::{Declaration, StyleSheet};
use crate::document::{Marks, Position, Rgb};

/// The background of these is decoration, and says nothing about the words on it.
const PANELS: &str = "html body div table section article header footer main nav aside form pre code blockquote \
    a button th thead h1 h2 h3 h4 h5 h6";

/// What text is drawn with.
#[derive(Clone, Copy, Default)]
enum Ink {
    /// The colour that was set last, or else black.
    #[default]
    Solid,
    Transparent,
    /// Such as a variable's, or the colour that a browser gives to links.
    Unknown,
}

#[derive(Clone, Default)]
pub(super) struct Looks {
    pub heading: Option<u8>,
    pub list_depth: u8,
    pub quote_depth: u8,
    pub keeps_white_space: bool,
    /// All but the colour.
    pub marks: Marks,
    colour: Option<Rgb>,
    ink: Ink,
    background: Option<Rgb>,
    /// Text of any colour may show on a picture.
    is_on_picture: bool,
    /// Unlike `display: none`, an inner element can undo these two.
    is_invisible: bool,
    has_no_size: bool,
}

impl Looks {
    pub fn marks(&self) -> Marks {
        let blends_in = match self.ink {
            _ if self.is_on_picture => false,
            Ink::Solid => self.colour.unwrap_or(Rgb::BLACK) == self.background.unwrap_or(Rgb::WHITE),
            Ink::Transparent => true,
            Ink::Unknown => false,
        };
        Marks {
            is_hidden: self.is_switched_off() || blends_in,
            colour: self.colour.and_then(Rgb::as_text).filter(|_| self.marks.link.is_none()),
            ..self.marks.clone()
        }
    }

    /// Whether it is hidden whatever its colours are.
    pub fn is_switched_off(&self) -> bool {
        self.marks.is_hidden || self.is_invisible || self.has_no_size
    }

    /// A picture shows whatever the colour of the text around it is.
    pub fn for_picture(&self) -> Self {
        Self { ink: Ink::Unknown, ..self.clone() }
    }

    fn set_colour(&mut self, css: &str) {
        match csscolorparser::parse(css).map(|parsed| parsed.to_rgba8()) {
            Ok([.., 0]) => self.ink = Ink::Transparent,
            Ok([red, green, blue, 128..=255]) => {
                (self.ink, self.colour) = (Ink::Solid, Some(Rgb::new(red, green, blue)))
            }
            _ if css == "windowtext" => (self.ink, self.colour) = (Ink::Solid, None),
            _ if matches!(css, "" | "inherit" | "unset" | "currentcolor") => {}
            _ => self.ink = Ink::Unknown,
        }
    }

    /// The looks inside `element`, where these are the looks around it.
    pub fn inside(&self, element: ElementRef<'_>, styles: &StyleSheet) -> Self {
        let name = element.value().name();
        let mut looks = self.clone();
        let mut is_struck = matches!(name, "s" | "strike" | "del");
        let mut is_hidden = element.attr("hidden").is_some();
        let mut background = element.attr("bgcolor").and_then(colour);
        looks.is_on_picture |= element.attr("background").is_some();
        match name {
            "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => looks.heading = name[1..].parse().ok(),
            "ol" | "ul" => looks.list_depth = self.list_depth.saturating_add(1),
            "blockquote" => looks.quote_depth = self.quote_depth.saturating_add(1),
            "pre" | "textarea" => looks.keeps_white_space = true,
            "sup" => looks.marks.position = Some(Position::Raised),
            "sub" => looks.marks.position = Some(Position::Lowered),
            "mark" => background = colour("yellow"),
            "font" => looks.set_colour(element.attr("color").unwrap_or_default()),
            "body" => looks.set_colour(element.attr("text").unwrap_or_default()),
            "a" => {
                if element.attr("href").is_some() && self.colour.is_none() {
                    looks.ink = Ink::Unknown;
                }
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
                "color" => looks.set_colour(&value),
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
