//! The commands of the local program.

mod check;
mod demo;
mod events;
mod invoke;
mod serve;

use std::io::Write;
use std::net::IpAddr;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, Parser, Subcommand};
use rmcp::ServiceExt;

use crate::config::Env;
use crate::logging;
use crate::sample::{API_KEY, Sample};
use crate::service::Service;

const SETTINGS: &str = "\
Settings are environment variables:
  BACKLOG_DOMAIN    Your space, such as acme.backlog.com (required, except with --sample)
  BACKLOG_API_KEY   From Backlog's Personal Settings, API (required, except with --sample)
  BACKLOG_PROJECTS  The project keys that may be reached, such as WEB,API [default: all joined]
  BACKLOG_ACCESS    read, write or full [default: read]
  MCP_AUTH_TOKEN    The token that HTTP clients must present, of 16 characters or more
The rest are in docs/settings.md.";

/// An MCP server that gives code reviewers the Backlog issue behind a pull request.
#[derive(Parser)]
#[command(name = "backlog-mcp", version, after_help = SETTINGS)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Replay CodeRabbit's requests against the sample space, and print each exchange
    Demo,
    /// Serve MCP over HTTP
    #[command(after_help = SETTINGS)]
    Serve {
        /// The address to listen on. Any but a loopback one needs MCP_AUTH_TOKEN
        #[arg(long, default_value = "127.0.0.1")]
        host: IpAddr,
        /// The port to listen on; 0 picks a free one
        #[arg(long, default_value_t = 3333)]
        port: u16,
        #[command(flatten)]
        space: Space,
    },
    /// Serve MCP on standard input and output, for an editor or agent that starts this program
    #[command(after_help = SETTINGS)]
    Stdio(Space),
    /// Run Lambda events through the function's handler, and print each response as a line of JSON
    #[command(after_help = SETTINGS)]
    Invoke {
        /// Function URL, HTTP API or REST API events, as in events/. YOUR_TOKEN in a header stands for the right token
        #[arg(required = true, value_name = "EVENT.json")]
        events: Vec<PathBuf>,
        #[command(flatten)]
        space: Space,
    },
    /// Test the local settings, or a deployment, step by step. It only reads
    #[command(after_help = SETTINGS)]
    Check {
        /// A deployment to test as CodeRabbit would, with the token in MCP_AUTH_TOKEN
        #[arg(long, conflicts_with = "sample")]
        url: Option<String>,
        #[command(flatten)]
        space: Space,
    },
    /// Run the sample space alone, as a Backlog for the Lambda function, and print each request as a line of JSON
    Sample {
        /// The port to listen on at 127.0.0.1; 0 picks a free one
        #[arg(long, default_value_t = 3334)]
        port: u16,
    },
}

#[derive(Args)]
struct Space {
    /// Use the built-in fictional space in place of BACKLOG_DOMAIN and BACKLOG_API_KEY
    #[arg(long)]
    sample: bool,
}

impl Space {
    /// The settings, and the sample space that they may point to, which runs until it is dropped.
    async fn open(&self) -> anyhow::Result<(Env, Option<Sample>)> {
        if !self.sample {
            return Ok((Env::process(), None));
        }
        let sample = Sample::start().await?;
        Ok((sample.replacing_space_in(Env::process()), Some(sample)))
    }
}

pub fn main() -> ExitCode {
    let command = Cli::parse().command;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let ran = runtime.map_err(anyhow::Error::from).and_then(|runtime| {
        let ran = runtime.block_on(run(command));
        // A read of standard input cannot be cancelled, and would hold the exit up.
        runtime.shutdown_background();
        ran
    });
    match ran {
        Ok(()) => ExitCode::SUCCESS,
        // The reader has seen enough, as `head` does.
        Err(error)
            if error
                .downcast_ref::<std::io::Error>()
                .is_some_and(|error| error.kind() == std::io::ErrorKind::BrokenPipe) =>
        {
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

async fn run(command: Command) -> anyhow::Result<()> {
    if !matches!(command, Command::Demo | Command::Check { .. }) {
        logging::install(logging::readable(logging::level(&Env::process())?));
    }
    match command {
        Command::Demo => demo::run().await,
        Command::Serve { host, port, space } => serve::run(&space.open().await?.0, (host, port).into()).await,
        Command::Stdio(space) => stdio(&space.open().await?.0).await,
        Command::Invoke { events, space } => {
            let (env, _sample) = space.open().await?;
            invoke::run(env, &events).await
        }
        Command::Check { url: Some(url), .. } => check::deployment(&Env::process(), &url).await,
        Command::Check { url: None, space } => check::settings(&space.open().await?.0).await,
        Command::Sample { port } => sample(port).await,
    }
}

async fn stdio(env: &Env) -> anyhow::Result<()> {
    let service = Service::new(env)?;
    service.server.for_stdio(service.caller).serve(rmcp::transport::stdio()).await?.waiting().await?;
    Ok(())
}

async fn sample(port: u16) -> anyhow::Result<()> {
    let sample = Sample::start_on(port).await?;
    sample.inject(|seen| {
        let _ = writeln!(std::io::stdout(), "{}", serde_json::json!(seen));
        None
    });
    eprintln!("The sample space is up: BACKLOG_DOMAIN={} BACKLOG_API_KEY={API_KEY}", sample.url);
    Ok(tokio::signal::ctrl_c().await?)
}
