//! The commands of the local program.

mod check;
mod demo;
mod dotenv;
mod drop_in;
mod events;
mod files;
mod invoke;
mod remote;
mod review;
mod serve;
mod setup;
mod stdio;

use std::io::{IsTerminal, Write};
use std::net::IpAddr;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, CommandFactory, Parser, Subcommand};

use crate::config::{Env, Listener, NAMED_SPACE, Warning};
use crate::logging;
use crate::sample::{API_KEY, Sample};
use dotenv::Dotenv;

const SETTINGS: &str = "\
Settings are environment variables:
  BACKLOG_DOMAIN    Your space, such as acme.backlog.com (required, except with --sample)
  BACKLOG_API_KEY   From Backlog's Personal Settings, API (required, except with --sample)
  BACKLOG_PROJECTS  The project keys that may be reached, such as WEB,API [default: *, all joined]
  BACKLOG_ACCESS    read, add, write or full [default: read]
  MCP_AUTH_TOKEN    The token that HTTP clients must present, of 16 characters or more
The rest are in docs/settings.md.";

/// An MCP server that gives code reviewers the Backlog issue behind a pull request.
///
/// Started by an editor without a command, it serves MCP on standard input and output.
#[derive(Parser)]
#[command(name = "backlog-mcp", version, after_help = SETTINGS)]
#[command(args_conflicts_with_subcommands = true, args_override_self = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    space: Space,
    #[command(flatten)]
    flags: drop_in::Flags,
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
        /// Find out what Backlog does not document, and print a table for a bug report. It holds no text of the space
        #[arg(long, conflicts_with = "url")]
        assumptions: bool,
        #[command(flatten)]
        space: Space,
    },
    /// Show what the reviewer would get for a pull request, or for the current git branch. It only reads
    #[command(after_help = SETTINGS)]
    Review {
        #[command(flatten)]
        options: review::Options,
        #[command(flatten)]
        space: Space,
    },
    /// Print everything to paste or commit for a reviewer. With Backlog's key, it also suggests sources
    Setup {
        #[command(flatten)]
        options: setup::Options,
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
    /// A command's settings, and the sample space that they may point to, which runs until it is dropped.
    async fn open(&self) -> anyhow::Result<(Env, Option<Sample>)> {
        let (mut env, mut warnings) = (Env::process(), Vec::new());
        if !self.sample {
            let file = Dotenv::read(&mut warnings)?;
            env =
                if dotenv::holds_key(&env) { file.fencing(env)? } else { file.beneath(env, &mut warnings)? };
        }
        env = files::descriptions_beneath(env, &mut warnings);
        // Some commands keep no log.
        warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
        self.open_with(env).await
    }

    async fn open_with(&self, env: Env) -> anyhow::Result<(Env, Option<Sample>)> {
        if !self.sample {
            return Ok((env, None));
        }
        let sample = Sample::start().await?;
        Ok((sample.replacing_space_in(env.without(NAMED_SPACE)), Some(sample)))
    }
}

pub fn main() -> ExitCode {
    let cli = Cli::parse();
    let is_bare = std::env::args_os().len() == 1 && Env::process().get("MCP_TRANSPORT").is_none();
    if is_bare && std::io::stdin().is_terminal() {
        eprint!("{}", Cli::command().render_help());
        return ExitCode::from(2);
    }
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let ran = runtime.map_err(anyhow::Error::from).and_then(|runtime| {
        let ran = match cli.command {
            Some(command) => runtime.block_on(run(command)),
            None => runtime.block_on(run_without_command(&cli.space, &cli.flags)),
        };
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
    if !matches!(
        command,
        Command::Demo | Command::Check { .. } | Command::Review { .. } | Command::Setup { .. }
    ) {
        logging::install(logging::readable(logging::level(&Env::process())?));
    }
    match command {
        Command::Demo => demo::run().await,
        Command::Serve { host, port, space } => {
            serve::run(&space.open().await?.0, Listener { address: (host, port).into(), site: None }).await
        }
        Command::Stdio(space) => stdio::run(&space.open().await?.0).await,
        Command::Invoke { events, space } => {
            let (env, _sample) = space.open().await?;
            invoke::run(env, &events).await
        }
        Command::Check { url: Some(url), .. } => check::deployment(&Env::process(), &url).await,
        Command::Check { assumptions: true, space, .. } => {
            let (env, _sample) = space.open().await?;
            check::assumptions(env).await
        }
        Command::Check { space, .. } => check::settings(&space.open().await?.0).await,
        Command::Review { options, space } => {
            let (env, _sample) = space.open().await?;
            review::run(env, &options).await
        }
        Command::Setup { options, space } => {
            let (env, _sample) = space.open().await?;
            setup::run(&env, &options).await
        }
        Command::Sample { port } => sample(port).await,
    }
}

async fn run_without_command(space: &Space, flags: &drop_in::Flags) -> anyhow::Result<()> {
    let mut warnings = Vec::new();
    let env = Dotenv::read(&mut warnings)?.beneath(Env::process(), &mut warnings)?;
    let env = files::descriptions_beneath(env, &mut warnings);
    let env = flags.over(env, &mut warnings);
    logging::install(logging::readable(logging::level(&env)?));
    warnings.iter().for_each(Warning::log);
    flags.run(&space.open_with(env).await?.0).await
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
