//! The parameters of a request, for a query or a form.

use std::ops::Range;

use serde::Serialize;
use serde_json::Value;

#[derive(Clone, Debug, Default)]
pub struct Params {
    pairs: Vec<(String, String)>,
    /// The names of [`Revised`] texts, which are sent exactly as they are.
    revised: Vec<String>,
}

impl Params {
    pub const NONE: &Self = &Self { pairs: Vec::new(), revised: Vec::new() };

    /// One parameter for each set field of a struct. An array repeats its name with `[]`.
    pub fn of(fields: &impl Serialize) -> Self {
        Self::default().and(fields)
    }

    pub fn and(self, fields: &impl Serialize) -> Self {
        let mut params = self;
        if let Ok(Value::Object(fields)) = serde_json::to_value(fields) {
            for (name, value) in fields {
                match value {
                    Value::Array(items) => {
                        items.iter().for_each(|item| params.push_json(format!("{name}[]"), item))
                    }
                    value => params.push_json(name, &value),
                }
            }
        }
        params
    }

    pub fn push(&mut self, name: impl Into<String>, value: impl ToString) {
        self.pairs.push((name.into(), value.to_string()));
    }

    pub fn push_revised(&mut self, name: &str, text: Revised) {
        self.push(name, text.without_new_project_mentions());
        self.revised.push(name.to_owned());
    }

    pub fn push_json(&mut self, name: impl Into<String>, value: &Value) {
        match value {
            Value::Null => {}
            Value::String(text) => self.push(name, text),
            // Rust writes 2.0 as 2, where JSON keeps the fraction.
            Value::Number(number) if number.is_f64() => self.push(name, number.as_f64().unwrap_or_default()),
            other => self.push(name, other),
        }
    }

    pub fn with(mut self, name: &str, value: impl ToString) -> Self {
        self.push(name, value);
        self
    }

    /// Removes a parameter, and returns its values.
    pub fn take(&mut self, name: &str) -> Vec<String> {
        self.pairs.extract_if(.., |pair| pair.0 == name).map(|pair| pair.1).collect()
    }

    pub fn is_empty(&self) -> bool {
        self.pairs.is_empty()
    }

    pub fn has(&self, name: &str) -> bool {
        self.values(name).next().is_some()
    }

    pub fn values<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a str> {
        self.pairs.iter().filter(move |pair| pair.0 == name).map(|pair| pair.1.as_str())
    }

    pub(super) fn has_revised_text(&self) -> bool {
        !self.revised.is_empty()
    }

    pub(super) fn pairs(&self) -> &[(String, String)] {
        &self.pairs
    }

    /// The form of a write. `<@project>` would notify every member, so it becomes plain text.
    pub(super) fn to_form(&self) -> String {
        let quiet = self
            .pairs
            .iter()
            .map(|(name, value)| (name, without_project_mentions(value, |_| !self.revised.contains(name))));
        url::form_urlencoded::Serializer::new(String::new()).extend_pairs(quiet).finish()
    }
}

/// A stored text with the caller's changes. What the caller did not touch goes back byte for byte.
#[derive(Default)]
pub struct Revised {
    text: String,
    /// Where the caller wrote. A deletion is an empty range.
    written: Vec<Range<usize>>,
}

impl Revised {
    pub fn keep(&mut self, stored: &str) {
        self.text.push_str(stored);
    }

    pub fn write(&mut self, new: &str) {
        self.written.push(self.text.len()..self.text.len() + new.len());
        self.text.push_str(new);
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// A change makes a mention by writing any part of it, or by deleting what stood inside it.
    fn without_new_project_mentions(&self) -> String {
        without_project_mentions(&self.text, |mention| {
            self.written.iter().any(|written| written.start < mention.end && mention.start < written.end)
        })
    }
}

/// The brackets are replaced, not removed, or `<<@project>>` would leave a mention behind.
fn without_project_mentions(text: &str, is_new: impl Fn(&Range<usize>) -> bool) -> String {
    const MENTION: &str = "<@project>";
    let (mut quiet, lower) = (text.to_owned(), text.to_ascii_lowercase());
    for mention in lower.match_indices(MENTION).map(|(at, _)| at..at + MENTION.len()).filter(is_new) {
        quiet.replace_range(mention, "(@project)");
    }
    quiet
}
