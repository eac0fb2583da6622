//! Running the local program.

use std::process::Stdio;

use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::{Child, Command};

pub const PATH: &str = env!("CARGO_BIN_EXE_backlog-mcp");

pub fn command(arguments: &[&str], settings: &[(&str, &str)]) -> Command {
    let mut command = Command::new(PATH);
    command
        .args(arguments)
        .env_clear()
        // Away from the developer's own `.env` and file of descriptions.
        .current_dir(env!("CARGO_TARGET_TMPDIR"))
        .env("HOME", env!("CARGO_TARGET_TMPDIR"))
        .envs(std::env::vars().filter(|(name, _)| name.starts_with("SSL_CERT")))
        .envs(settings.iter().copied());
    command.kill_on_drop(true).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

/// Whether it succeeded, and what it printed to stdout and to stderr.
pub async fn run(arguments: &[&str], settings: &[(&str, &str)]) -> (bool, String, String) {
    let output = command(arguments, settings).output().await.unwrap();
    (
        output.status.success(),
        String::from_utf8(output.stdout).unwrap(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

pub async fn serve(settings: &[(&str, &str)]) -> (Child, String) {
    let sample = settings.iter().all(|setting| setting.0 != "BACKLOG_DOMAIN").then_some("--sample");
    let mut child = command(&["serve", "--port", "0"], settings).args(sample).spawn().unwrap();
    let mut line = String::new();
    BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut line).await.unwrap();
    (child, line.split(' ').find(|word| word.starts_with("http://127.0.0.1:")).unwrap().to_owned())
}
