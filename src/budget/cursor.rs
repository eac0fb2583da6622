//! Where to read on in a result that was cut: a path into it, and an offset there.
//!
//! Nothing is stored. The same call is made again, and the cursor picks a part of its result.
//! `comments/#52/content@900~3fa2c1` is the text of comment 52 from byte 900. What follows `~` is a
//! digest of what was already shown, so that a change in Backlog cannot shift the place unnoticed.

use std::fmt;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::str::FromStr;

use super::tree::{Content, Fill, Node};

#[derive(Debug, thiserror::Error)]
pub enum BadCursor {
    #[error(
        "The cursor does not fit this result. Copy it from the note and repeat the other arguments unchanged; if the item has changed since, call without a cursor."
    )]
    DoesNotFit,
    #[error(
        "What came before this cursor has changed in Backlog since it was shown, so reading on could skip a part. Call again without a cursor."
    )]
    Changed,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Cursor {
    pub path: Vec<String>,
    pub shown: Progress,
    /// Set to read the rest of that answer's `unread`, which was itself too long.
    pub unread_shown: Option<Progress>,
}

/// How much of a value was already shown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Progress {
    /// Bytes of a text, rows of a list or fields of an object.
    pub offset: usize,
    pub digest: Option<u32>,
}

pub fn digest(what: impl Hash) -> u32 {
    let mut hasher = DefaultHasher::new();
    what.hash(&mut hasher);
    hasher.finish() as u32 & 0xFF_FFFF
}

impl Progress {
    /// `None` if `node` is too short to have had `offset` shown.
    pub(super) fn through<L>(node: &Node<L>, offset: usize) -> Option<Self> {
        let digest = match &node.content {
            Content::Text(text) => digest(text.get(..offset)?),
            Content::List(rows) => {
                let shown = match node.fill {
                    Fill::FromEnd => &rows[rows.len().checked_sub(offset)?..],
                    Fill::FromStart | Fill::EveryRow => rows.get(..offset)?,
                };
                digest(Vec::from_iter(shown.iter().map(|row| row.field("id").unwrap_or(row).to_json())))
            }
            Content::Object(fields) => {
                digest(Vec::from_iter(fields.get(..offset)?.iter().map(|(name, _)| name)))
            }
            Content::Atom(_) => return None,
        };
        Some(Self { offset, digest: Some(digest).filter(|_| offset > 0) })
    }

    /// Fails unless `node` still starts with what was shown of it.
    pub(super) fn check<L>(self, node: &Node<L>) -> Result<(), BadCursor> {
        match Self::through(node, self.offset) {
            now if self.digest.is_some() && now != Some(self) => Err(BadCursor::Changed),
            Some(_) => Ok(()),
            None => Err(BadCursor::DoesNotFit),
        }
    }
}

impl Cursor {
    /// The first row that this cursor reads, in a result that is a list of things with these ids.
    pub fn first_row(&self, mut ids: impl Iterator<Item = u64>) -> usize {
        match self.path.first() {
            Some(step) => ids.position(|id| format!("#{id}") == *step).unwrap_or_default(),
            None => self.shown.offset,
        }
    }

    /// Whether it reads on in this field of the result.
    pub fn is_within(&self, field: &str) -> bool {
        self.path.first().is_some_and(|step| step == field)
    }

    pub fn is_at_start(&self) -> bool {
        self.path.is_empty() && self.shown.offset == 0
    }
}

impl FromStr for Progress {
    type Err = BadCursor;

    fn from_str(text: &str) -> Result<Self, BadCursor> {
        let (offset, digest) =
            text.split_once('~').map_or((text, None), |(offset, digest)| (offset, Some(digest)));
        let digest = digest.map(|digest| u32::from_str_radix(digest, 16)).transpose();
        match (offset.parse(), digest) {
            (Ok(offset), Ok(digest)) => Ok(Self { offset, digest }),
            _ => Err(BadCursor::DoesNotFit),
        }
    }
}

impl FromStr for Cursor {
    type Err = BadCursor;

    fn from_str(text: &str) -> Result<Self, BadCursor> {
        let (path, place) = text.trim().trim_matches('"').rsplit_once('@').ok_or(BadCursor::DoesNotFit)?;
        let path = path.split('/').filter(|step| !step.is_empty()).map(str::to_owned).collect();
        let (shown, unread) =
            place.split_once('+').map_or((place, None), |(shown, unread)| (shown, Some(unread)));
        Ok(Self { path, shown: shown.parse()?, unread_shown: unread.map(str::parse).transpose()? })
    }
}

impl fmt::Display for Progress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.offset)?;
        self.digest.map_or(Ok(()), |digest| write!(f, "~{digest:x}"))
    }
}

impl fmt::Display for Cursor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}@{}", self.path.join("/"), self.shown)?;
        self.unread_shown.map_or(Ok(()), |unread| write!(f, "+{unread}"))
    }
}
