//! The same service on a laptop.

fn main() -> std::process::ExitCode {
    backlog_mcp::internal::read_file_if_asked();
    backlog_mcp::internal::cli()
}
