//! An attachment or a shared file, as its owner lists it.

use serde_json::Value;

use crate::backlog::{Id, rows, text};

#[derive(Clone, Debug)]
pub struct File {
    id: Id,
    raw: Value,
}

impl File {
    pub(in crate::backlog) fn list(files: &Value) -> Vec<Self> {
        let parse = |raw: &Value| Some(Self { id: Id::of(&raw["id"])?, raw: raw.clone() });
        rows(files).iter().filter_map(parse).collect()
    }

    pub fn id(&self) -> Id {
        self.id
    }

    pub fn name(&self) -> &str {
        text(&self.raw, "name")
    }

    /// Attachments and shared files are numbered apart, so an id alone does not tell.
    pub fn is_same(&self, other: &Self) -> bool {
        self.id == other.id && self.name() == other.name()
    }

    pub fn size(&self) -> u64 {
        self.raw["size"].as_u64().unwrap_or_default()
    }

    /// When it last changed, as a timestamp that sorts as text. Only a shared file can be replaced.
    pub fn date(&self) -> &str {
        self.raw["updated"].as_str().unwrap_or(text(&self.raw, "created"))
    }

    pub fn raw(&self) -> &Value {
        &self.raw
    }
}
