//! Checks against other people's software and data, which `cargo test` does not have.
//! docs/development.md says how to run them.

mod bundle;
mod clients;
mod data;
mod drop_in;
mod emulator;
mod mcpb;
mod moto;
mod nulab;
mod release;
mod setup;
