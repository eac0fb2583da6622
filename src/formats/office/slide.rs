//! What the readers of `.pptx` and `.ppt` share: bullets and numbers, and how a slide becomes a part.

use std::collections::HashSet;

use super::numerals;
use crate::document::{Aside, Block, Part, Text};
use crate::formats::canvas::typeset::Setting;

/// The size of text that nothing gives a size.
pub(super) const USUAL_POINTS: f64 = 18.0;

#[derive(Clone, PartialEq)]
pub(super) enum Bullet {
    None,
    Plain,
    /// `scheme` is a name such as `arabicPeriod`.
    Numbered {
        scheme: String,
        start: u32,
    },
}

/// The paragraphs of one shape.
#[derive(Default)]
pub(super) struct Outline {
    /// One for each line that the writer ended, blank ones too.
    pub lines: Vec<(Block, Setting)>,
    /// At each depth so far, the last paragraph's bullet and how many before it had the same.
    runs: Vec<(Bullet, u32)>,
    /// Those of the paragraphs that the next one may stand under.
    margins: Vec<f64>,
}

impl Outline {
    /// People also indent by dragging a paragraph's `margin`, which is in points.
    pub fn add(&mut self, text: Text, depth: usize, margin: f64, bullet: Bullet, setting: Setting) {
        let mut label = String::new();
        if !text.is_blank() {
            self.runs.resize(depth + 1, (Bullet::None, 0));
            let before = if self.runs[depth].0 == bullet { self.runs[depth].1 } else { 0 };
            label = match &bullet {
                Bullet::None => label,
                Bullet::Plain => "- ".into(),
                Bullet::Numbered { scheme, start } => {
                    numerals::on_slide(start.saturating_add(before), scheme) + " "
                }
            };
            self.runs[depth] = (bullet, before + 1);
            while self.margins.pop_if(|outer| *outer > margin - 5.0).is_some() {}
            self.margins.push(margin);
        }
        let indent = depth.max(self.margins.len().saturating_sub(1)).min(8) as u8;
        let lines =
            Text::joined([label.as_str().into(), text], "").lines().into_iter().map(Text::trimmed_at_end);
        self.lines.extend(lines.map(|text| (Block::Paragraph { indent, text }, setting)));
    }
}

#[derive(Default)]
pub(super) struct Slide {
    pub blocks: Vec<Block>,
    /// Its footer, and what its template says.
    pub margins: Vec<Text>,
    pub comments: Vec<Text>,
    pub notes: Text,
    pub is_hidden: bool,
}

/// What many slides have in their margins is given once.
pub(super) fn parts(slides: impl IntoIterator<Item = Slide>) -> Vec<Part> {
    let mut seen = HashSet::new();
    let part = |(Slide { mut blocks, margins, comments, notes, is_hidden }, number): (Slide, usize)| {
        let title = blocks
            .first()
            .filter(|first| matches!(first, Block::Heading { .. }))
            .map(Block::plain)
            .unwrap_or_default();
        let name = title.split_whitespace().fold(number.to_string(), |name, word| name + " " + word);
        let margins = margins
            .into_iter()
            .filter(|said| said.plain().contains(char::is_alphabetic) && seen.insert(said.clone()));
        blocks.extend(margins.map(|said| Block::paragraph(Text::aside(Aside::HeaderOrFooter, said))));
        blocks.extend(comments.into_iter().map(Block::paragraph));
        blocks.extend((!notes.is_blank()).then(|| Block::paragraph(Text::aside(Aside::SpeakerNotes, notes))));
        Part { hidden: is_hidden, ..Part::new(name, blocks) }
    };
    slides.into_iter().zip(1..).map(part).collect()
}

pub(super) fn comment(author: Option<&str>, text: Text) -> Text {
    Text::aside(Aside::Comment { author: author.map(Into::into) }, text)
}
