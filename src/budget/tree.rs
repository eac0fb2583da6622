//! A JSON value in which every field and row has a rank, and may have a label.

use std::collections::HashSet;

use serde::{Serialize, Serializer};
use serde_json::Value;

/// The order in which the fields of one object, or the rows of one list, get the budget. The lowest is first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank(pub u8);

impl Rank {
    /// What the thing is about. A row of this rank is kept wherever it stands in its list.
    pub const SUBJECT: Self = Self(0);
    /// The rank of a node that was given none.
    pub const REST: Self = Self(u8::MAX);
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

/// `L` is whatever the caller wants to know about a node once it has been cut.
#[derive(Debug)]
pub struct Node<L> {
    pub(super) content: Content<L>,
    pub rank: Rank,
    pub fill: Fill,
    pub label: Option<Box<L>>,
}

#[derive(Debug)]
pub(super) enum Content<L> {
    /// Null, a boolean or a number, none of which can be shortened.
    Atom(Value),
    Text(String),
    List(Vec<Node<L>>),
    Object(Vec<(String, Node<L>)>),
}

impl<L> From<Value> for Node<L> {
    fn from(value: Value) -> Self {
        Self::new(match value {
            Value::String(text) => Content::Text(text),
            Value::Array(rows) => Content::List(rows.into_iter().map(Self::from).collect()),
            Value::Object(fields) => {
                Content::Object(fields.into_iter().map(|(name, field)| (name, field.into())).collect())
            }
            atom => Content::Atom(atom),
        })
    }
}

impl<L> Serialize for Node<L> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.content {
            Content::Atom(atom) => atom.serialize(serializer),
            Content::Text(text) => serializer.serialize_str(text),
            Content::List(rows) => serializer.collect_seq(rows),
            Content::Object(fields) => {
                serializer.collect_map(fields.iter().map(|(name, field)| (name, field)))
            }
        }
    }
}

impl<L> Node<L> {
    fn new(content: Content<L>) -> Self {
        Self { content, rank: Rank::REST, fill: Fill::FromStart, label: None }
    }

    pub fn list(fill: Fill, rows: impl IntoIterator<Item = Self>) -> Self {
        Self { fill, ..Self::new(Content::List(rows.into_iter().collect())) }
    }

    pub fn ranked(self, rank: Rank) -> Self {
        Self { rank, ..self }
    }

    /// Gives a rank to those of these fields that the object has.
    pub fn ranking(mut self, names: &[&str], rank: Rank) -> Self {
        if let Content::Object(fields) = &mut self.content {
            let named = fields.iter_mut().filter(|(name, _)| names.contains(&name.as_str()));
            named.for_each(|(_, field)| field.rank = rank);
        }
        self
    }

    /// Replaces a field of this object, or adds it at the end. A node with nothing in it is not set.
    pub fn set(&mut self, name: &str, field: impl Into<Self>) {
        let field = field.into();
        if let (Content::Object(fields), false) = (&mut self.content, field.is_blank()) {
            match fields.iter_mut().find(|(existing, _)| existing == name) {
                Some((_, existing)) => *existing = field,
                None => fields.push((name.to_owned(), field)),
            }
        }
    }

    /// Adds a field before all others.
    pub fn set_first(&mut self, name: &str, field: impl Into<Self>) {
        if let Content::Object(fields) = &mut self.content {
            fields.insert(0, (name.to_owned(), field.into()));
        }
    }

    /// Rewrites the JSON. This node keeps its rank and label, and those inside it lose theirs.
    pub fn map_json(self, change: impl FnOnce(Value) -> Value) -> Self {
        Self { content: Self::from(change(self.to_json())).content, ..self }
    }

    /// Removes every field of this name, at any depth.
    pub fn remove_everywhere(&mut self, unwanted: &str) {
        match &mut self.content {
            Content::List(rows) => rows.iter_mut().for_each(|row| row.remove_everywhere(unwanted)),
            Content::Object(fields) => {
                fields.retain(|(name, _)| name != unwanted);
                fields.iter_mut().for_each(|(_, field)| field.remove_everywhere(unwanted));
            }
            Content::Atom(_) | Content::Text(_) => {}
        }
    }

    /// Whether any text inside it passes the test.
    pub fn has_text(&self, test: &impl Fn(&str) -> bool) -> bool {
        matches!(&self.content, Content::Text(text) if test(text))
            || self.children().any(|child| child.has_text(test))
    }

    pub fn to_json(&self) -> Value {
        serde_json::to_value(self).unwrap_or_default()
    }

    pub fn is_object(&self) -> bool {
        matches!(self.content, Content::Object(_))
    }

    fn is_blank(&self) -> bool {
        match &self.content {
            Content::Atom(atom) => atom.is_null(),
            Content::Text(text) => text.is_empty(),
            Content::List(rows) => rows.is_empty(),
            Content::Object(fields) => fields.is_empty(),
        }
    }

    pub fn field(&self, wanted: &str) -> Option<&Self> {
        let Content::Object(fields) = &self.content else { return None };
        fields.iter().find(|(name, _)| name == wanted).map(|(_, field)| field)
    }

    /// The rows of a list, or the fields of an object.
    pub fn children(&self) -> impl DoubleEndedIterator<Item = &Self> {
        let (rows, fields): (&[_], &[_]) = match &self.content {
            Content::List(rows) => (rows, &[]),
            Content::Object(fields) => (&[], fields),
            Content::Atom(_) | Content::Text(_) => (&[], &[]),
        };
        rows.iter().chain(fields.iter().map(|(_, field)| field))
    }

    /// The step that a cursor takes to each of the children.
    ///
    /// A row goes by its id, which still means the same row after the list has grown. A cursor stands in a
    /// note, so it repeats a name or an id only where that cannot be prose. Otherwise it gives the place.
    pub(super) fn steps(&self) -> Vec<String> {
        let names: Vec<_> = match &self.content {
            Content::List(rows) => rows.iter().map(Self::step_by_id).collect(),
            Content::Object(fields) => {
                let is_usable =
                    |name: &&String| is_plain(name) && !name.starts_with(|c: char| c.is_ascii_digit());
                fields.iter().map(|(name, _)| Some(name).filter(is_usable).cloned()).collect()
            }
            Content::Atom(_) | Content::Text(_) => Vec::new(),
        };
        let mut taken = HashSet::new();
        let step = |(place, name): (usize, Option<String>)| {
            name.filter(|name| taken.insert(name.clone())).unwrap_or_else(|| place.to_string())
        };
        names.into_iter().enumerate().map(step).collect()
    }

    fn step_by_id(&self) -> Option<String> {
        match &self.field("id")?.content {
            Content::Atom(Value::Number(id)) => Some(format!("#{id}")),
            Content::Text(id) if is_plain(id) => Some(format!("#{id}")),
            _ => None,
        }
    }
}

fn is_plain(name: &str) -> bool {
    (1..=32).contains(&name.len()) && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}
