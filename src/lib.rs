//! An MCP server on AWS Lambda that gives CodeRabbit the Backlog issue behind each pull request.
//!
//! This library exists so that the two programs and their tests can share code. It offers no Rust
//! API: the interface is the tools, the settings and the commands that the README describes.

mod backlog;
mod config;
mod gateway;
mod logging;
mod net;
mod present;
mod review;
mod secrets;
mod service;
mod tools;

/// For this package's own programs, tests and benchmarks. Any release may change it.
#[doc(hidden)]
pub mod internal {
    pub use crate::config::Env;
    pub use crate::gateway::{Gateway, lambda};
    pub use crate::service::Service;
    pub mod logging {
        pub use crate::logging::{install, json, level};
    }
}
