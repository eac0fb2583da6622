//! Text in runs of one font each, and the same with its marks.

use super::colour::Colour;
use super::legend::{Legend, Mark};
use super::sheet::Value;
use super::style::Ink;
use crate::files::Unreadable;

/// A stretch of text in one font.
#[derive(Clone)]
pub(super) struct Run {
    pub text: String,
    /// Nothing where it takes the cell's font.
    pub ink: Option<Ink>,
}

impl Run {
    pub fn plain(text: impl Into<String>) -> Self {
        Self { text: text.into(), ink: None }
    }
}

/// Text on one line, without a bare `|`.
#[derive(Default)]
pub(super) struct Marked {
    pub text: String,
    /// The colour of all of it. This is not yet marked, since a whole row may share it.
    pub colour: Option<Colour>,
}

impl Marked {
    /// `上限は`, a struck `20`, a red `50` and `件` give `上限は~~20~~[red: 50]件`.
    pub fn new(runs: &[Run], cell_ink: Ink, legend: &mut Legend) -> Self {
        let mut stretches: Vec<(Ink, String)> = Vec::new();
        for run in runs {
            let ink = run.ink.unwrap_or(cell_ink);
            match stretches.last_mut() {
                Some((last, text)) if *last == ink || run.text.trim().is_empty() => text.push_str(&run.text),
                None if run.text.trim().is_empty() => {}
                _ => stretches.push((ink, run.text.clone())),
            }
        }
        let first_colour = stretches.first().and_then(|(ink, _)| ink.colour);
        let colour = first_colour.filter(|_| stretches.iter().all(|(ink, _)| ink.colour == first_colour));
        let mut text = String::new();
        for (ink, stretch) in &stretches {
            let mut words = stretch.trim().to_owned();
            if ink.is_struck {
                legend.add(Mark::Struck);
                words = format!("~~{words}~~");
            }
            if let Some(own) = ink.colour {
                legend.add(Mark::Colour);
                if colour.is_none() {
                    words = tagged(own.name(), &words);
                }
            }
            let space_before = &stretch[..stretch.len() - stretch.trim_start().len()];
            text.extend([space_before, &words, &stretch[stretch.trim_end().len()..]]);
        }
        Self { text: one_line(&text), colour }
    }

    pub fn into_text(self) -> String {
        match self.colour {
            Some(colour) => tagged(colour.name(), &self.text),
            None => self.text,
        }
    }
}

pub(super) fn tagged(tag: &str, text: &str) -> String {
    format!("[{tag}: {text}]")
}

pub(super) fn one_line(text: &str) -> String {
    let text = text.trim();
    if !text.contains(['|', '\r', '\n']) {
        return text.to_owned();
    }
    text.replace('|', "\\|").replace("\r\n", "\n").replace(['\r', '\n'], "<br>")
}

/// The texts that cells name by number. Files list them in the order of their first use.
#[derive(Default)]
pub(super) struct SharedTexts {
    texts: Vec<Box<[Run]>>,
    bytes: usize,
}

impl SharedTexts {
    /// More than the sheets have room for, so it is seldom this that cuts them.
    const MAX_BYTES: usize = 40 << 20;
    /// What a run takes in memory besides its text.
    const RUN_BYTES: usize = 80;

    pub fn push(&mut self, runs: Vec<Run>) {
        self.bytes +=
            size_of::<Box<[Run]>>() + runs.iter().map(|run| run.text.len() + Self::RUN_BYTES).sum::<usize>();
        self.texts.push(runs.into());
    }

    pub fn is_full(&self) -> bool {
        self.bytes > Self::MAX_BYTES
    }

    pub fn value(&self, number: usize) -> Result<Value<'_>, Unreadable> {
        match self.texts.get(number) {
            Some(runs) => Ok(Value::Text(runs)),
            None if self.is_full() => Ok(Value::Unread),
            None => Err(Unreadable::Damaged),
        }
    }
}
