//! What nearly every area uses.

pub use schemars::JsonSchema;
pub use serde::{Deserialize, Serialize};
pub use serde_json::Value;

pub use crate::backlog::{Id, Params};
pub use crate::present::{Reply, Shape};
pub use crate::tools::arguments::paging::{ById, ByOffset};
pub use crate::tools::arguments::{Date, In, Line, Nothing, WhichIssue, WhichProject};
pub use crate::tools::call::telling;
pub use crate::tools::rewrite::{Consent, changing};
pub use crate::tools::{Call, Failure, Tool, ToolResult, WriteCall};
