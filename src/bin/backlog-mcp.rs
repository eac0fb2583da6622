//! The same service on a laptop.

fn main() -> std::process::ExitCode {
    backlog_mcp::internal::cli()
}
