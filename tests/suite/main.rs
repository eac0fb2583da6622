//! Tests go in through a Lambda event, and out through real HTTP to the sample space.

mod arguments;
mod attachments;
mod catalogue;
mod commands;
mod context;
mod documents;
mod edges;
mod faults;
mod fence;
mod files;
mod http;
mod logs;
mod names;
mod peers;
mod properties;
mod pull_requests;
mod search;
mod secrets;
mod settings;
mod sizes;
mod support;
mod workbooks;
