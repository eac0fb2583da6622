//! An MCP server on AWS Lambda that gives an AI code reviewer the Backlog issue behind each pull request.
//!
//! This library exists so that the two programs and their tests can share code. It offers no Rust
//! API: the interface is the tools, the settings and the commands that the README describes.

mod backlog;
mod budget;
mod cli;
mod config;
mod document;
mod formats;
mod function;
mod gateway;
mod logging;
mod net;
mod passages;
mod present;
mod reader;
mod review;
mod sample;
mod search;
mod secrets;
mod service;
mod text;
mod tools;

/// For this package's own programs, tests and benchmarks. Any release may change it.
///
/// The fence is a type. A tool may do this:
///
/// ```
/// # use backlog_mcp::internal::{Project, ProjectRoute, WriteCall};
/// async fn tool(call: WriteCall, project: Project) {
///     let _ = (project.id(), project.at(ProjectRoute::Itself).delete(&call.permit).await);
/// }
/// ```
///
/// It cannot name a path of its own, extend a route, turn a project into another, or write from a tool that reads:
///
/// ```compile_fail,E0308
/// fn tool(project: backlog_mcp::internal::Project) { project.at("activities"); }
/// ```
///
/// ```compile_fail,E0624
/// # use backlog_mcp::internal::{Project, ProjectRoute};
/// fn tool(project: Project) { project.at(ProjectRoute::Users).below("recentlyViewedIssues"); }
/// ```
///
/// ```compile_fail,E0616
/// # use backlog_mcp::internal::Project;
/// fn tool(mut project: Project, other: Project) { project.id = other.id(); }
/// ```
///
/// ```compile_fail,E0609
/// # use backlog_mcp::internal::{Call, Project, ProjectRoute};
/// async fn tool(call: Call, project: Project) { project.at(ProjectRoute::Itself).delete(&call.permit).await; }
/// ```
#[doc(hidden)]
pub mod internal {
    pub use crate::backlog::{Project, ProjectRoute};
    pub use crate::cli::main as cli;
    pub use crate::config::{Access, Config, Env, Format};
    pub use crate::function::main as function;
    pub use crate::gateway::{Gateway, lambda};
    pub use crate::net::client;
    pub use crate::present::{RenderOptions, Reply};
    pub use crate::reader::child::run_if_asked as read_file_if_asked;
    pub use crate::review::mentions;
    pub use crate::sample::{API_KEY, Content, Fault, Matching, Readings, Sample, Seen, shapes};
    pub use crate::service::Service;
    pub use crate::text::tokens::estimate;
    pub use crate::text::{Candidate, Pool, Query};
    pub use crate::tools::{Call, Tool, WriteCall, all as all_tools};
    pub mod logging {
        pub use crate::logging::{install, json, level};
    }
}
