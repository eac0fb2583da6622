//! The Lambda bootstrap.

#[cfg(panic = "abort")]
compile_error!("a panic must fail only its own call, so build with `panic = \"unwind\"`");

fn main() -> std::process::ExitCode {
    backlog_mcp::internal::read_file_if_asked();
    backlog_mcp::internal::function()
}
