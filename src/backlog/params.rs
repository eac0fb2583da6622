//! The parameters of a request, for a query or a form.

use serde::Serialize;
use serde_json::Value;

#[derive(Clone, Debug, Default)]
pub struct Params(Vec<(String, String)>);

impl Params {
    pub const NONE: &Self = &Self(Vec::new());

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
        self.0.push((name.into(), value.to_string()));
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

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn has(&self, name: &str) -> bool {
        self.values(name).next().is_some()
    }

    pub fn values<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a str> {
        self.0.iter().filter(move |pair| pair.0 == name).map(|pair| pair.1.as_str())
    }

    pub(super) fn pairs(&self) -> &[(String, String)] {
        &self.0
    }

    /// The form of a write. `<@project>` would notify every member, so it becomes plain text.
    pub(super) fn to_form(&self) -> String {
        let quiet = self.0.iter().map(|(name, value)| (name, without_project_mention(value)));
        url::form_urlencoded::Serializer::new(String::new()).extend_pairs(quiet).finish()
    }
}

/// The brackets are replaced, not removed, or `<<@project>>` would leave a mention behind.
fn without_project_mention(text: &str) -> String {
    const MENTION: &str = "<@project>";
    let mut quiet = text.to_owned();
    for (at, _) in text.to_ascii_lowercase().match_indices(MENTION) {
        quiet.replace_range(at..at + MENTION.len(), "(@project)");
    }
    quiet
}
