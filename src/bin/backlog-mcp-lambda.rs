//! The Lambda bootstrap.

use std::convert::Infallible;
use std::process::ExitCode;

use backlog_mcp::internal::{Env, Service, lambda, logging, read_file_if_asked};

#[cfg(panic = "abort")]
compile_error!("a panic must fail only its own call, so build with `panic = \"unwind\"`");

fn main() -> ExitCode {
    read_file_if_asked();
    serve()
}

#[tokio::main(flavor = "current_thread")]
async fn serve() -> ExitCode {
    match run(&Env::process()).await {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            tracing::error!(outcome = "start_failed", error = format!("{error:#}"), "stopped");
            ExitCode::FAILURE
        }
    }
}

async fn run(env: &Env) -> anyhow::Result<()> {
    let level = logging::level(env);
    logging::install(logging::json(*level.as_ref().unwrap_or(&tracing::Level::INFO), std::io::stdout));
    level?;
    anyhow::ensure!(
        env.get("AWS_LAMBDA_RUNTIME_API").is_some(),
        "This program runs inside AWS Lambda. On a laptop, use backlog-mcp."
    );
    // Lambda gives start-up more CPU than it gives a small function's calls, so the costly work is done here.
    let service = Service::new(env)?;
    service.read_secrets().await;
    let gateway = &service.into_gateway(false)?;
    let handler = lambda_runtime::service_fn(|event| async move {
        Ok::<_, Infallible>(lambda::handle(gateway, event).await)
    });
    lambda_runtime::run(handler).await.map_err(anyhow::Error::from_boxed)
}
