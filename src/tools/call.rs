//! What a tool is given, and what it gives back.

use std::ops::Deref;

use serde_json::{Value, json};

use super::turns::Turns;
use crate::backlog::{self, Session, WritePermit};
use crate::budget::{BadCursor, Cursor};
use crate::logging::Outcome;
use crate::present::{Presenter, Reply, Shape};
use crate::search::Shortfall;

pub struct Call {
    pub backlog: Session,
    pub present: Presenter,
    pub max_tokens: usize,
    pub cursor: Cursor,
    /// The URL that stood in place of a key or an id, or else empty.
    pub pasted_url: String,
    pub turns: Turns,
}

/// What a tool that writes is given.
pub struct WriteCall {
    pub(super) call: Call,
    pub permit: WritePermit,
}

impl Deref for WriteCall {
    type Target = Call;

    fn deref(&self) -> &Call {
        &self.call
    }
}

pub type ToolResult = Result<Reply, Failure>;

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("Invalid arguments: {0}.")]
    Invalid(String),
    /// `note` says which blanks were ignored.
    #[error("Invalid arguments: give at least one field to change.{}", note.as_ref().map(|note| format!(" {note}")).unwrap_or_default())]
    NothingToChange { note: Option<String> },
    #[error("Nothing was stored: {0}.")]
    NotStored(String),
    /// Two writes met, and one change is now missing from the text.
    #[error("{0}")]
    Raced(String),
    #[error("This space's version of the Backlog API cannot {0}.")]
    NotInThisSpace(&'static str),
    #[error("This tool is turned off here: {0}. Only the server's operator can change that.")]
    Withheld(String),
    #[error(transparent)]
    Backlog(#[from] backlog::Error),
    /// Backlog's error, with a cure that only this tool knows.
    #[error("{0} {1}")]
    Advised(backlog::Error, &'static str),
    #[error("Nothing was found, but that is not the whole answer. {reasons}")]
    Inconclusive { reasons: String, outcome: Outcome },
    #[error(transparent)]
    Cursor(#[from] BadCursor),
    #[error(
        "The tool hit a bug in backlog-mcp; the server's log says where. If it was a write, check whether it was applied."
    )]
    Panicked,
}

impl Failure {
    pub fn invalid(problem: impl Into<String>) -> Self {
        Self::Invalid(problem.into())
    }

    /// Nothing was found before one of our own limits. An empty list could not say so.
    pub fn stopped_short(reasons: String) -> Self {
        Self::Inconclusive { reasons, outcome: Outcome::RequestLimit }
    }

    pub fn outcome(&self) -> Outcome {
        match self {
            Self::Invalid(_) | Self::NothingToChange { .. } | Self::Cursor(_) => Outcome::InvalidArguments,
            Self::Withheld(_) | Self::NotInThisSpace(_) => Outcome::NotOffered,
            Self::Backlog(error) | Self::Advised(error, _) => error.outcome(),
            Self::Inconclusive { outcome, .. } => *outcome,
            Self::NotStored(_) => Outcome::BacklogRefused,
            Self::Raced(_) => Outcome::WriteUnknown,
            Self::Panicked => Outcome::Panic,
        }
    }
}

/// Puts fields that change how a result should be read into its first block. In a list, they go on the last row.
pub fn telling(reply: Reply, fields: impl IntoIterator<Item = (String, Value)>) -> Reply {
    let fields = Vec::from_iter(fields);
    if fields.is_empty() {
        return reply;
    }
    reply.map_body(|mut body| {
        let holder = match &mut body {
            Value::Array(rows) => rows.last_mut(),
            object => Some(object),
        };
        if let Some(Value::Object(own)) = holder {
            *own = fields.into_iter().chain(std::mem::take(own)).collect();
        }
        body
    })
}

impl Call {
    /// For a search that found nothing. An empty list has no row to carry `unread`, so a shortfall makes it an error.
    pub fn expect_complete(&self, shortfalls: Vec<Shortfall>) -> Result<(), Failure> {
        if shortfalls.is_empty() {
            return Ok(());
        }
        let reasons = shortfalls.into_iter().map(|shortfall| shortfall.why).collect::<Vec<_>>().join(" ");
        Err(Failure::Inconclusive {
            reasons,
            outcome: self.backlog.usage().fault.unwrap_or(Outcome::NotFound),
        })
    }

    /// Backlog's answer in the configured format, where it is no issue, project or user.
    pub fn reply(&self, answer: impl Into<Value>) -> ToolResult {
        self.reply_as(Shape::Plain, answer)
    }

    /// Backlog's answer in the configured format. Some writes have none.
    pub fn reply_as(&self, shape: Shape, answer: impl Into<Value>) -> ToolResult {
        Ok(Reply::new(match answer.into() {
            Value::Null => json!({"success": true}),
            answer => self.present.compact(shape, answer),
        }))
    }
}
