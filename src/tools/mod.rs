//! The catalogue of tools, served through `rmcp`.

mod areas;
mod arguments;
mod call;
mod catalogue;
mod server;
mod tool;

pub use call::{Call, Failure, Outcome};
pub use catalogue::{Catalogue, all};
pub use server::{Report, Scope, Server};
pub use tool::Tool;
