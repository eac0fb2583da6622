//! The issue keys in a plain text.

use std::collections::HashSet;

use super::scan::{Scanner, Spelling};
use crate::backlog::{IssueKey, ProjectKey};
use crate::config::SpaceUrl;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mention {
    pub key: IssueKey,
    /// False for `Web 3` or `web_3`, which may be no key at all.
    pub certain: bool,
}

impl AsRef<Self> for Mention {
    fn as_ref(&self) -> &Self {
        self
    }
}

/// The distinct keys of `projects` in a plain text, the certain ones first, each kind in order.
pub fn mentions(text: &str, projects: &[ProjectKey], space: &SpaceUrl) -> Vec<Mention> {
    let found = Scanner::new(projects, space).scan(text).keys.into_iter();
    let mut found: Vec<_> =
        found.map(|found| Mention { key: found.key, certain: found.spelling != Spelling::Loose }).collect();
    found.sort_by_key(|mention| !mention.certain);
    let mut seen = HashSet::new();
    found.retain(|mention| seen.insert(mention.key.clone()));
    found
}
