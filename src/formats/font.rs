//! The looks of a run of text in a document, a slide or a diagram, and which of them are worth a mark.

use std::collections::HashMap;

use crate::document::{Block, Colour, Marks, Position, Rgb, Text};

/// Nobody reads text of this size.
const TINY_POINTS: f64 = 1.0;

#[derive(Clone, Default)]
pub(super) struct Font {
    /// `None` is the automatic colour, which a program keeps legible.
    pub colour: Option<Rgb>,
    /// The colour comes with a heading's style, a link's or a template, so the writer means nothing by it.
    pub is_colour_decorative: bool,
    pub highlight: Option<Rgb>,
    pub shading: Option<Rgb>,
    pub is_struck: bool,
    pub is_struck_twice: bool,
    /// A ring or a frame is drawn around it.
    pub is_enclosed: bool,
    /// It is formatted as hidden, and takes no room on the page.
    pub is_removed: bool,
    /// Its letters have no fill. An outline still shows them.
    pub is_hollow: bool,
    pub is_outlined: bool,
    pub points: Option<f64>,
    pub position: Option<Position>,
    pub link: Option<Box<str>>,
}

impl Font {
    /// `backdrop` is the colour behind the words, if that is known.
    pub fn text(&self, words: &str, backdrop: Option<Rgb>) -> Text {
        let mut marks = self.marks(backdrop);
        // PowerPoint and Word raise the ending of `3rd` by themselves.
        marks.position = marks.position.filter(|_| !matches!(words.trim(), "st" | "nd" | "rd" | "th"));
        if self.is_removed { Text::default() } else { Text::marked(words, marks) }
    }

    pub fn marks(&self, backdrop: Option<Rgb>) -> Marks {
        let fill = self.highlight.or(self.shading);
        // The automatic colour turns white on dark shading, but not under a dark highlight.
        let ink = self.colour.or(self.highlight.map(|_| Rgb::BLACK));
        let blends_in = ink.zip(fill.or(backdrop)).is_some_and(|(ink, behind)| look_alike(ink, behind));
        if ((blends_in || self.is_hollow) && !self.is_outlined)
            || self.points.is_some_and(|points| points <= TINY_POINTS)
        {
            return Marks { is_hidden: true, ..Marks::default() };
        }
        let is_struck = self.is_struck || self.is_struck_twice;
        let is_meant = |colour: &Colour| {
            !is_struck && !self.is_colour_decorative && (self.link.is_none() || *colour == Colour::Red)
        };
        Marks {
            fill: fill.filter(|fill| Some(*fill) != backdrop).and_then(Rgb::as_fill),
            colour: self.colour.and_then(Rgb::as_text).filter(is_meant),
            is_circled: self.is_enclosed,
            is_struck,
            link: self.link.clone(),
            position: self.position,
            ..Marks::default()
        }
    }
}

/// Whether the eye cannot tell the two apart.
pub(super) fn look_alike(one: Rgb, other: Rgb) -> bool {
    one.0.to_be_bytes().into_iter().zip(other.0.to_be_bytes()).all(|(one, other)| one.abs_diff(other) <= 8)
}

/// Takes the mark off a colour that most of the body has, or most of the headings of one level. It is the
/// document's ordinary colour, though someone set it by hand. A body in red is still marked.
pub(super) fn unmark_ordinary_colours<'a>(blocks: impl IntoIterator<Item = &'a mut Block>) {
    /// In fewer texts, a colour that most of them have may well be an addition.
    const MIN_HEADINGS: usize = 3;
    const MIN_BODY_TEXTS: usize = 20;
    let mut by_level: HashMap<Option<u8>, Vec<&mut Text>> = HashMap::new();
    for block in blocks {
        let level = if let Block::Heading { level, .. } = block { Some(*level) } else { None };
        by_level
            .entry(level)
            .or_default()
            .extend(block.texts_mut().into_iter().filter(|text| !text.is_blank()));
    }
    for (level, mut texts) in by_level {
        let mut counts: HashMap<Colour, usize> = HashMap::new();
        for colour in texts.iter().filter_map(|text| text.spans().last()?.marks.colour) {
            *counts.entry(colour).or_default() += 1;
        }
        let least = if level.is_some() { MIN_HEADINGS } else { MIN_BODY_TEXTS }.max(texts.len() / 2 + 1);
        let ordinary = counts
            .into_iter()
            .find(|(colour, count)| *count >= least && (level.is_some() || *colour != Colour::Red));
        let Some((ordinary, _)) = ordinary else { continue };
        for text in &mut texts {
            text.mark(|marks| marks.colour = marks.colour.filter(|colour| *colour != ordinary));
        }
    }
}

/// `#RRGGBB`, `#RGB`, `rgb(255, 0, 0)`, or one of the names that Word and the web have for common colours.
pub(super) fn named_colour(name: &str) -> Option<Rgb> {
    let name = name.trim().to_ascii_lowercase();
    if let Some(channels) = name.strip_prefix("rgb(") {
        let mut channels = channels.split([',', ')']).map(|channel| channel.trim().parse().ok());
        return Some(Rgb::new(channels.next()??, channels.next()??, channels.next()??));
    }
    // A Word drawing may add the colour's place in the theme: `#4f81bd [3204]`.
    let name = name.split(' ').next()?;
    Some(Rgb(match name.strip_prefix("dark").unwrap_or(name) {
        "black" => 0x000000,
        "white" | "window" => 0xFFFFFF,
        "gray" | "grey" => 0x808080,
        "lightgray" | "silver" => 0xC0C0C0,
        "red" | "maroon" => 0xFF0000,
        "orange" => 0xFFA500,
        "yellow" => 0xFFFF00,
        "green" | "lime" => 0x00C000,
        "cyan" | "aqua" | "teal" => 0x00FFFF,
        "blue" | "navy" => 0x0000FF,
        "purple" => 0x800080,
        "magenta" | "fuchsia" => 0xFF00FF,
        _ => {
            let digits = name.strip_prefix('#')?;
            let doubled = || digits.chars().flat_map(|digit| [digit; 2]).collect::<String>();
            return if digits.len() == 3 { Rgb::parse(&doubled()) } else { Rgb::parse(digits) };
        }
    }))
}
