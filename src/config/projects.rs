//! Project keys, and the set of them that a caller may reach.

use std::collections::BTreeSet;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

/// A project key in Backlog's spelling: upper-case letters, digits and `_`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize, Serialize)]
#[serde(try_from = "String")]
pub struct ProjectKey(String);

impl ProjectKey {
    pub const MAX_LEN: usize = 64;

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl FromStr for ProjectKey {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let key: String = text.trim().nfkc().map(|c| c.to_ascii_uppercase()).collect();
        let valid = (1..=Self::MAX_LEN).contains(&key.len())
            && key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        valid.then_some(Self(key)).ok_or("a project key is letters, digits and '_', such as WEB")
    }
}

impl TryFrom<String> for ProjectKey {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl fmt::Display for ProjectKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// The projects that a caller may reach. An empty set allows none.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fence {
    Open,
    Only(BTreeSet<ProjectKey>),
}

impl Fence {
    /// Whether `text` is the `*` that stands for all projects.
    pub fn means_all(text: &str) -> bool {
        matches!(text.trim(), "*" | "＊")
    }

    pub fn is_open(&self) -> bool {
        *self == Self::Open
    }

    pub fn allows(&self, key: &ProjectKey) -> bool {
        match self {
            Self::Open => true,
            Self::Only(keys) => keys.contains(key),
        }
    }

    /// What both fences allow.
    pub fn narrowed(&self, other: &Self) -> Self {
        match other {
            Self::Open => self.clone(),
            Self::Only(keys) => Self::Only(keys.iter().filter(|key| self.allows(key)).cloned().collect()),
        }
    }
}

/// As a setting has it.
impl fmt::Display for Fence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Open => f.write_str("*"),
            Self::Only(keys) => {
                f.write_str(&keys.iter().map(ProjectKey::as_str).collect::<Vec<_>>().join(","))
            }
        }
    }
}

impl FromStr for Fence {
    type Err = String;

    fn from_str(list: &str) -> Result<Self, String> {
        if Self::means_all(list) {
            return Ok(Self::Open);
        }
        match super::items(list).map(str::parse).collect::<Result<BTreeSet<_>, _>>() {
            Ok(keys) if !keys.is_empty() => Ok(Self::Only(keys)),
            _ => {
                Err("must list project keys (letters, digits and '_'), separated by commas or spaces, or be * alone for all".into())
            }
        }
    }
}
