//! Identifiers. Each is parsed on the way in, and only these can become a path segment.

use std::borrow::Cow;
use std::fmt;
use std::num::NonZeroU64;
use std::str::FromStr;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use unicode_normalization::UnicodeNormalization;

pub use crate::config::ProjectKey;

impl JsonSchema for ProjectKey {
    fn schema_name() -> Cow<'static, str> {
        "ProjectKey".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        String::json_schema(generator)
    }
}

macro_rules! numeric_ids {
    ($($name:ident),*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize, Serialize, JsonSchema)]
        #[serde(transparent)]
        pub struct $name(pub NonZeroU64);

        impl $name {
            pub fn of(value: &Value) -> Option<Self> {
                Self::deserialize(value).ok()
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }
    )*};
}

// `Id` is for whatever is only ever reached below one of the others, or only filtered by.
numeric_ids!(Id, IssueId, ProjectId, UserId, WatchId, WikiId);

macro_rules! text_ids {
    ($($name:ident),*) => {$(
        #[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
        #[serde(try_from = "String")]
        pub struct $name(String);

        impl TryFrom<String> for $name {
            type Error = &'static str;

            fn try_from(text: String) -> Result<Self, Self::Error> {
                text.parse()
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(&self.0)
            }
        }
    )*};
}

text_ids!(DocumentId, RepoName);

impl FromStr for DocumentId {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let id = text.trim().to_ascii_lowercase();
        let valid = id.len() == 32 && id.chars().all(|c| c.is_ascii_hexdigit());
        valid
            .then_some(Self(id))
            .ok_or("a document id is the 32 hexadecimal digits that end the document's URL")
    }
}

impl FromStr for RepoName {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let name = text.trim();
        let valid = name.len() <= 100
            && name.starts_with(|c: char| c.is_ascii_alphanumeric())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || "_.-".contains(c));
        valid
            .then(|| Self(name.to_owned()))
            .ok_or("a repository name is letters, digits, '_', '.' and '-', starting with a letter or digit")
    }
}

/// What a keyboard or an editor may leave where a hyphen was meant. A Japanese one types `ー`.
pub fn is_dash(c: char) -> bool {
    matches!(c, '-' | '\u{2010}'..='\u{2015}' | '−' | 'ー')
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
pub struct IssueKey {
    pub project: ProjectKey,
    pub number: NonZeroU64,
}

impl FromStr for IssueKey {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text: String = text.nfkc().collect();
        let key = text.trim_matches(|c: char| c.is_whitespace() || "[]()#【】「」".contains(c));
        let parse = || {
            let (project, number) = key.split_once(is_dash)?;
            Some(Self { project: project.parse().ok()?, number: number.parse().ok()? })
        };
        parse().ok_or("an issue key looks like WEB-12; to search by words or a URL, use get_issues")
    }
}

impl TryFrom<String> for IssueKey {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl Serialize for IssueKey {
    fn serialize<S: serde::Serializer>(&self, writer: S) -> Result<S::Ok, S::Error> {
        writer.collect_str(self)
    }
}

impl fmt::Display for IssueKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}", self.project, self.number)
    }
}

/// Backlog takes an id or a key in the same place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum IdOrKey<I, K> {
    Id(I),
    Key(K),
}

pub type IssueRef = IdOrKey<IssueId, IssueKey>;
pub type ProjectRef = IdOrKey<ProjectId, ProjectKey>;

impl<I: fmt::Display, K: fmt::Display> fmt::Display for IdOrKey<I, K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Id(id) => id.fmt(f),
            Self::Key(key) => key.fmt(f),
        }
    }
}

impl<I: serde::de::DeserializeOwned, K: FromStr> FromStr for IdOrKey<I, K> {
    type Err = K::Err;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        serde_json::from_str(text).map(Self::Id).or_else(|_| text.parse().map(Self::Key))
    }
}
