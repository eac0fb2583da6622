//! An MCP server on AWS Lambda that gives CodeRabbit the Backlog issue behind each pull request.
//!
//! This library exists so that the two programs and their tests can share code. It offers no Rust
//! API: the interface is the tools, the settings and the commands that the README describes.

mod backlog;
mod cli;
mod config;
mod files;
mod gateway;
mod logging;
mod net;
mod present;
mod review;
mod sample;
mod search;
mod secrets;
mod service;
mod text;
mod tools;

/// For this package's own programs, tests and benchmarks. Any release may change it.
#[doc(hidden)]
pub mod internal {
    pub use crate::cli::main as cli;
    pub use crate::config::{Access, Config, Env, Format};
    pub use crate::gateway::{Gateway, lambda};
    pub use crate::net::client;
    pub use crate::present::{Reading, Reply};
    pub use crate::review::mentions;
    pub use crate::sample::{API_KEY, Content, Fault, Matching, Sample, Seen, shapes};
    pub use crate::service::Service;
    pub use crate::text::tokens::estimate;
    pub use crate::text::{Candidate, Pool, Query};
    pub use crate::tools::{Tool, all as all_tools};
    pub mod logging {
        pub use crate::logging::{install, json, level};
    }
}
