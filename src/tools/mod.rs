//! The catalogue of tools, served through `rmcp`.

mod areas;
mod arguments;
mod call;
mod catalogue;
mod descriptions;
mod fields;
pub mod guidance;
mod pasted;
mod prompt;
mod report;
mod rewrite;
mod server;
mod spaces;
mod tool;
mod turns;

pub use call::{Call, Failure, ToolResult, WriteCall};
pub use catalogue::{Catalogue, all, list_organizations};
pub use descriptions::Descriptions;
pub use report::{Exchange, Report};
pub use server::{CHECK_READER, FAULT, Scope, Server};
pub use spaces::Callers;
pub use tool::Tool;
