//! Named variables, and reading one as a type.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

/// A setting that stops start-up. It never repeats the value, which may be a misplaced secret.
#[derive(Debug, thiserror::Error)]
#[error("{name} {problem}. Example: {example}")]
pub struct BadSetting {
    pub name: String,
    pub problem: String,
    /// As `NAME=value`.
    pub example: String,
}

impl BadSetting {
    pub fn new(name: &str, problem: impl Into<String>, example: &'static str) -> Self {
        Self { name: name.to_owned(), problem: problem.into(), example: format!("{name}={example}") }
    }
}

/// The process's environment, or a stand-in for it.
pub struct Env(BTreeMap<String, String>);

impl Env {
    pub fn process() -> Self {
        let text = |raw: std::ffi::OsString| raw.to_string_lossy().into_owned();
        Self(std::env::vars_os().map(|(name, value)| (text(name), text(value))).collect())
    }

    pub fn empty() -> Self {
        Self(BTreeMap::new())
    }

    /// The same variables with one replaced. An empty value unsets it.
    pub fn with(mut self, name: &str, value: &str) -> Self {
        self.0.insert(name.to_owned(), value.to_owned());
        self
    }

    /// The same variables with one added, unless it is set.
    pub fn with_default(self, name: &str, value: &str) -> Self {
        if self.get(name).is_some() { self } else { self.with(name, value) }
    }

    /// The same variables without those whose names start so.
    pub fn without(mut self, prefix: &str) -> Self {
        self.0.retain(|name, _| !name.starts_with(prefix));
        self
    }

    /// CloudFormation passes an omitted parameter as an empty value, so that means unset.
    pub fn get(&self, name: &str) -> Option<String> {
        self.0.get(name).map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
    }

    /// The names of the variables that are set, in order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter(|(_, value)| !value.trim().is_empty()).map(|(name, _)| name.as_str())
    }

    pub fn parse<T>(
        &self,
        name: &str,
        example: &'static str,
        parse: impl FnOnce(&str) -> Result<T, String>,
    ) -> Result<Option<T>, BadSetting> {
        let parsed = self.get(name).map(|value| parse(&value)).transpose();
        parsed.map_err(|problem| BadSetting::new(name, problem, example))
    }

    /// One of a few words, in any case. The first is the default.
    pub fn choice<T: Copy>(&self, name: &str, choices: &[(&'static str, T)]) -> Result<T, BadSetting> {
        let chosen = self.parse(name, choices[0].0, |value| {
            let found = choices.iter().find(|(word, _)| word.eq_ignore_ascii_case(value));
            found.map(|choice| choice.1).ok_or_else(|| {
                let words: Vec<_> = choices.iter().map(|choice| choice.0).collect();
                format!("must be one of {}", words.join(", "))
            })
        })?;
        Ok(chosen.unwrap_or(choices[0].1))
    }

    /// A switch, which is off by default.
    pub(super) fn switch(&self, name: &str) -> Result<bool, BadSetting> {
        self.choice(name, &[("false", false), ("0", false), ("true", true), ("1", true)])
    }

    pub(super) fn number(
        &self,
        name: &str,
        example: &'static str,
        range: RangeInclusive<usize>,
    ) -> Result<Option<usize>, BadSetting> {
        self.parse(name, example, |value| {
            let number = value.parse().ok().filter(|number| range.contains(number));
            number.ok_or_else(|| format!("must be a whole number from {} to {}", range.start(), range.end()))
        })
    }

    pub(super) fn words(&self, name: &str) -> Vec<String> {
        items(&self.get(name).unwrap_or_default()).map(str::to_ascii_lowercase).collect()
    }
}

/// The items of a list written with commas or spaces, English or Japanese.
pub fn items(list: &str) -> impl Iterator<Item = &str> {
    list.split(|c: char| c.is_whitespace() || matches!(c, ',' | '，' | '、')).filter(|item| !item.is_empty())
}
