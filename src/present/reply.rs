//! A tool's answer: JSON, a note about it, and perhaps images.

use serde_json::Value;

use super::cursor::{BadCursor, Cursor};
use super::fit::fit;
use crate::backlog::IssueKey;
use crate::text::tokens::{estimate, prefix_within};

#[derive(Default)]
pub struct Reply {
    body: Value,
    notes: Vec<String>,
    next_page: Option<String>,
    images: Vec<(String, &'static str)>,
    issues: Option<String>,
    every_row: bool,
}

/// How the caller reads a reply.
pub struct Reading<'a> {
    pub max_tokens: usize,
    /// `None` for a write, which must not be repeated to read on.
    pub cursor: Option<&'a Cursor>,
}

pub struct Rendered {
    pub json: String,
    pub note: Option<String>,
    /// Base64 and its media type.
    pub images: Vec<(String, &'static str)>,
    pub issues: Option<String>,
}

impl Reply {
    pub fn new(body: impl Into<Value>) -> Self {
        Self { body: body.into(), ..Self::default() }
    }

    /// A note is read as our own word, so it never holds text from Backlog.
    pub fn noting(mut self, notes: impl IntoIterator<Item = impl ToString>) -> Self {
        self.notes.extend(notes.into_iter().map(|note| note.to_string()));
        self
    }

    /// How to get Backlog's next page. It is said once this page's last row has been shown.
    pub fn with_next_page(self, next_page: Option<String>) -> Self {
        Self { next_page, ..self }
    }

    /// Over budget, each row of this list is shortened, where otherwise the later ones would be dropped.
    pub fn showing_every_row(self) -> Self {
        Self { every_row: true, ..self }
    }

    /// Names, for the log, the issues that this reply holds in full.
    pub fn about(self, keys: impl IntoIterator<Item = IssueKey>) -> Self {
        Self {
            issues: Some(keys.into_iter().map(|key| key.to_string()).collect::<Vec<_>>().join(",")),
            ..self
        }
    }

    pub(super) fn with_images(self, images: Vec<(String, &'static str)>) -> Self {
        Self { images, ..self }
    }

    pub fn render(mut self, reading: &Reading<'_>) -> Result<Rendered, BadCursor> {
        remove_addresses(&mut self.body);
        let start = reading.cursor.cloned().unwrap_or_default();
        let part = if start == Cursor::default() { self.body } else { start.select(self.body)? };
        let notes = self.notes.join(" ");
        let notes = prefix_within(&notes, reading.max_tokens / 3);

        let mut budget = reading.max_tokens;
        loop {
            let (fitted, cuts) = fit(&part, &start, budget, self.every_row);
            let page_is_shown = start.path.is_empty() && cuts.iter().all(|cut| !cut.path.is_empty());
            let next_page = self.next_page.as_deref().filter(|_| page_is_shown).unwrap_or_default();
            let said = [notes, &cut_note(&cuts, &start, reading), next_page]
                .into_iter()
                .filter(|part| !part.is_empty())
                .collect::<Vec<_>>()
                .join(" ");
            let json = start.wrap(fitted).to_string();
            let excess = (estimate(&json) + estimate(&said)).saturating_sub(reading.max_tokens);
            if excess == 0 || budget == 0 {
                return Ok(Rendered {
                    json,
                    note: Some(said).filter(|said| !said.is_empty()),
                    images: self.images,
                    issues: self.issues,
                });
            }
            budget = budget.saturating_sub(excess.clamp(reading.max_tokens / 50, reading.max_tokens / 4));
        }
    }
}

fn cut_note(cuts: &[Cursor], start: &Cursor, reading: &Reading<'_>) -> String {
    if cuts.is_empty() {
        return String::new();
    }
    if reading.cursor.is_none() {
        return "The change was made. Its answer was cut to fit MAX_TOKENS; the matching get_ tool reads it whole.".into();
    }
    // Past a few, the cuts in one field or row share a cursor, which reads it from its start.
    let (exact, rest) = cuts.split_at(cuts.len().min(reading.max_tokens / 125));
    let depth = start.path.len() + 1;
    let whole = |cut: &Cursor| match cut.path.len() > depth {
        true => Cursor { path: cut.path[..depth].to_vec(), offset: 0 },
        false => cut.clone(),
    };
    let mut listed: Vec<_> =
        exact.iter().cloned().chain(rest.iter().map(whole)).map(|cut| format!("\"{cut}\"")).collect();
    listed.dedup();
    format!("Cut to fit MAX_TOKENS. To read on, repeat the call with cursor {}.", listed.join(" or "))
}

/// Whatever we return may be quoted in a pull request.
fn remove_addresses(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(remove_addresses),
        Value::Object(fields) => {
            fields.shift_remove("mailAddress");
            fields.values_mut().for_each(remove_addresses);
        }
        _ => {}
    }
}
