//! What a presenter knows about the parts of a result: which matter most, and how each is read by itself.

use super::unread::{ToolCall, Unread};

/// The order in which the parts of one value get the budget.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    /// What the thing is about: an issue's description, a page's text, the comment that was linked to.
    Subject,
    Discussion,
    Parent,
    Documents,
    Rest,
}

/// Which rows of a list are kept when not all fit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fill {
    FromStart,
    /// A discussion is cut from its start and read backwards, since the newest word counts most.
    FromEnd,
    /// Each row is shortened, where otherwise the later ones would be dropped.
    EveryRow,
}

/// The call that reads a part by itself.
#[derive(Clone, Debug)]
pub struct Source {
    pub what: String,
    pub call: ToolCall,
    pub resume: Resume,
}

/// How a source's call is told what was already shown.
#[derive(Clone, Debug)]
pub enum Resume {
    FromStart,
    /// By a cursor. The part stands at this path of the call's result.
    Cursor(Vec<String>),
    /// By `maxId`.
    OlderComments,
}

/// A tree beside a result's JSON. A part that it does not name has the defaults.
#[derive(Clone, Debug)]
pub struct Outline {
    pub rank: Rank,
    pub fill: Fill,
    pub source: Option<Source>,
    /// Set where this part has an `unread` of its own. It starts with what was never read.
    pub unread: Option<Vec<Unread>>,
    /// By the step that a cursor takes to each.
    pub(super) parts: Vec<(String, Outline)>,
}

static PLAIN: Outline = Outline::new(Rank::Rest);

impl Default for Outline {
    fn default() -> Self {
        Self::new(Rank::Rest)
    }
}

impl Outline {
    pub const fn new(rank: Rank) -> Self {
        Self { rank, fill: Fill::FromStart, source: None, unread: None, parts: Vec::new() }
    }

    pub fn filled(self, fill: Fill) -> Self {
        Self { fill, ..self }
    }

    pub fn read_by(self, what: String, call: ToolCall, resume: Resume) -> Self {
        Self { source: Some(Source { what, call, resume }), ..self }
    }

    pub fn with(mut self, field: &str, part: Self) -> Self {
        self.parts.push((field.to_owned(), part));
        self
    }

    pub(super) fn part(&self, step: &str) -> &Self {
        self.parts.iter().find(|part| part.0 == step).map_or(&PLAIN, |part| &part.1)
    }

    pub(super) fn at(&self, path: &[String]) -> &Self {
        path.iter().fold(self, |outline, step| outline.part(step))
    }
}

/// A part of a result with its outline.
pub struct Outlined {
    pub json: serde_json::Value,
    pub outline: Outline,
}

impl Outlined {
    pub fn list(rows: impl IntoIterator<Item = Self>, mut outline: Outline) -> Self {
        let mut list = Vec::new();
        for row in rows {
            outline.parts.push((super::cursor::row_name(&row.json, list.len()), row.outline));
            list.push(row.json);
        }
        Self { json: list.into(), outline }
    }

    /// Sets a field of this object, unless there is nothing in it.
    pub(super) fn set(&mut self, name: &str, part: Self) {
        if !super::compact::is_blank(&part.json) {
            self.json[name] = part.json;
            self.outline.parts.push((name.to_owned(), part.outline));
        }
    }
}

impl From<serde_json::Value> for Outlined {
    fn from(json: serde_json::Value) -> Self {
        Self { json, outline: Outline::default() }
    }
}
