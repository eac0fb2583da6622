//! What a tool is given, and what it gives back.

use serde_json::{Value, json};

use crate::backlog::{self, Session};
use crate::present::{BadCursor, Cursor, Presenter, Reply};

pub struct Call {
    pub backlog: Session,
    pub show: Presenter,
    pub max_tokens: usize,
    pub cursor: Cursor,
}

pub type Outcome = Result<Reply, Failure>;

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("Invalid arguments: {0}.")]
    Invalid(String),
    #[error("This tool is turned off here: {0}. Only the server's operator can change that.")]
    Withheld(String),
    #[error(transparent)]
    Backlog(#[from] backlog::Error),
    /// Backlog's error, with a cure that only this tool knows.
    #[error("{0} {1}")]
    Advised(backlog::Error, &'static str),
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

    /// A word for the log.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Invalid(_) | Self::Cursor(_) => "invalid_arguments",
            Self::Withheld(_) => "not_offered",
            Self::Backlog(error) | Self::Advised(error, _) => error.kind(),
            Self::Panicked => "panic",
        }
    }
}

impl Call {
    /// Backlog's answer in the configured format. Some writes have none.
    pub fn reply(&self, answer: impl Into<Value>) -> Outcome {
        Ok(Reply::new(match answer.into() {
            Value::Null => json!({"success": true}),
            answer => self.show.thing(answer),
        }))
    }
}
