//! The tools, a file for each area of Backlog.

mod attachments;
mod comments;
mod documents;
mod git;
mod issue_edits;
mod issue_search;
mod issues;
mod labels;
mod notifications;
mod projects;
mod pull_request;
mod related;
mod space;
mod watches;
mod wiki;

use super::Tool;

type Area = fn() -> Vec<Tool>;

/// The toolsets are Nulab's. A reviewer's tools come first, where a model and a person look first.
pub const TOOLSETS: [(&str, &[Area]); 7] = [
    (
        "issue",
        &[
            pull_request::tools,
            issues::tools,
            issue_search::tools,
            comments::tools,
            attachments::tools,
            related::tools,
            issue_edits::tools,
            labels::tools,
            watches::tools,
        ],
    ),
    ("document", &[documents::tools]),
    ("wiki", &[wiki::tools]),
    ("project", &[projects::tools]),
    ("git", &[git::tools]),
    ("space", &[space::tools]),
    ("notifications", &[notifications::tools]),
];

/// What nearly every area uses.
mod prelude {
    pub use schemars::JsonSchema;
    pub use serde::{Deserialize, Serialize};
    pub use serde_json::Value;

    pub use crate::backlog::{Id, Params};
    pub use crate::present::{Reply, Shape};
    pub use crate::tools::arguments::paging::{ById, ByOffset};
    pub use crate::tools::arguments::{Date, In, Line, Nothing, WhichIssue, WhichProject};
    pub use crate::tools::{Call, Failure, Tool, ToolResult, WriteCall};

    /// Backlog answers an update that changes nothing with an error that does not say so.
    pub fn changing(params: Params) -> Result<Params, Failure> {
        if params.is_empty() {
            Err(Failure::invalid("give at least one field to change"))
        } else {
            Ok(params)
        }
    }
}
