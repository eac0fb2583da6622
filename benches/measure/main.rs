//! The figures of docs/performance.md. Each benchmark prints its rows and fails if a goal is missed.

#[path = "../../tests/suite/support/event.rs"]
mod event;
#[path = "../../tests/suite/support/nulab.rs"]
mod nulab;
#[path = "../../tests/suite/support/process.rs"]
mod process;
#[expect(dead_code, reason = "the benchmarks only serve")]
#[path = "../../tests/suite/support/program.rs"]
mod program;
#[path = "../../tests/suite/support/result.rs"]
mod result;
#[path = "../../tests/suite/support/secrets_manager.rs"]
mod secrets_manager;

mod files;
mod function;
mod listen;
mod passages;
mod report;
mod retrieval;
mod served;
mod sizes;
mod soak;
mod speed;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, Parser, Subcommand};

use report::Report;

#[derive(Parser)]
#[command(bin_name = "cargo bench --bench measure --")]
struct Cli {
    #[command(subcommand)]
    benchmark: Benchmark,
    /// Cargo passes this.
    #[arg(long, hide = true, global = true)]
    bench: bool,
}

#[derive(Subcommand)]
enum Benchmark {
    /// How often get_review_context and get_issues find the issue that an author linked
    Retrieval {
        /// Each holds issues.jsonl and titles.jsonl. get_issues is measured on the first.
        #[arg(required = true)]
        folders: Vec<PathBuf>,
    },
    /// Whether an issue's context holds the passages of design documents that its change needs
    Passages {
        /// Holds cases.jsonl and files/, and perhaps revised/
        folder: PathBuf,
        /// A folder to write each answer to
        #[arg(long)]
        answers: Option<PathBuf>,
    },
    /// Start-up, CPU and memory, beside Nulab's server
    Speed(Bootstrap),
    /// Time and memory on huge issues and lists
    Sizes(Bootstrap),
    /// How much of real files get_file reads, and its time and memory on the worst ones
    Files {
        /// Holds .docx, .pptx, .xlsx and .pdf files, at any depth
        folder: PathBuf,
        #[command(flatten)]
        of: Bootstrap,
        /// A Python that has python-docx, python-pptx and openpyxl
        #[arg(long, default_value = "python3")]
        python: PathBuf,
    },
    /// Three times 20,000 mixed calls from 32 clients, while Backlog misbehaves
    Soak,
}

#[derive(Args)]
struct Bootstrap {
    /// A release build of backlog-mcp-lambda
    #[arg(default_value = ".aws-sam/build/McpFunction/bootstrap")]
    bootstrap: PathBuf,
}

#[tokio::main]
async fn main() -> ExitCode {
    let mut report = Report::default();
    match Cli::parse().benchmark {
        Benchmark::Retrieval { folders } => retrieval::run(&folders, &mut report).await,
        Benchmark::Passages { folder, answers } => {
            passages::run(&folder, answers.as_deref(), &mut report).await
        }
        Benchmark::Speed(of) => speed::run(&of.bootstrap, &mut report).await,
        Benchmark::Sizes(of) => sizes::run(&of.bootstrap, &mut report).await,
        Benchmark::Files { folder, of, python } => {
            files::run(&folder, &python, &of.bootstrap, &mut report).await
        }
        Benchmark::Soak => soak::run(&mut report).await,
    }
    report.exit_code()
}
