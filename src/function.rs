//! The Lambda function, from its start to its loop of events.
//!
//! It stands in the library because async code is compiled where it is first run. In the program, all that it
//! awaits would be compiled a second time.

use std::convert::Infallible;
use std::process::ExitCode;

use crate::config::Env;
use crate::gateway::lambda;
use crate::logging;
use crate::service::Service;

#[tokio::main(flavor = "current_thread")]
pub async fn main() -> ExitCode {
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
