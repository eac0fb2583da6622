//! The catalogue of tools, served through `rmcp`.

mod areas;
mod arguments;
mod call;
mod catalogue;
mod instructions;
mod pasted;
mod report;
mod server;
mod tool;

pub use call::{Call, Failure, ToolResult, WriteCall};
pub use catalogue::{Catalogue, all};
pub use report::{Exchange, Report};
pub use server::{FAULT, Scope, Server};
pub use tool::Tool;
