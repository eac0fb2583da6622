//! Nulab's server from npm, driven over stdio. It needs Node 22, and `npm ci` in `.ci/node`.

use std::process::Stdio;

use backlog_mcp::internal::API_KEY;
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines};
use tokio::process::{Child, ChildStdout, Command};

/// An editor's end of a connection over stdio.
pub struct Client {
    pub child: Child,
    lines: Lines<BufReader<ChildStdout>>,
}

pub type Nulab = Client;

/// As `npx backlog-mcp-server`, with these arguments and no other variables.
pub fn command(arguments: &[&str], settings: &[(&str, &str)]) -> Command {
    const NODE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/.ci/node");
    let mut command = Command::new("node");
    command
        .args(["--import", &format!("{NODE}/plain-http.mjs")])
        .arg(format!("{NODE}/node_modules/backlog-mcp-server/build/index.js"))
        .args(arguments)
        .current_dir(NODE)
        .env_clear()
        .env("PATH", std::env::var_os("PATH").unwrap_or_default())
        .env("HOME", NODE)
        .envs(settings.iter().copied());
    command.kill_on_drop(true).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    command
}

impl Client {
    /// Nulab's server for this space.
    pub async fn start(space_url: &str) -> Self {
        let space =
            [("BACKLOG_DOMAIN", space_url.trim_start_matches("http://")), ("BACKLOG_API_KEY", API_KEY)];
        Self::connect(&mut command(&[], &space)).await
    }

    /// Starts either server.
    pub async fn connect(command: &mut Command) -> Self {
        let mut child = command.spawn().expect("the program is on PATH");
        let mut client = Self { lines: BufReader::new(child.stdout.take().unwrap()).lines(), child };
        let hello = json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "peer", "version": "1"}});
        client.request("initialize", hello).await;
        client.send(json!({"jsonrpc": "2.0", "method": "notifications/initialized"})).await;
        client
    }

    pub async fn request(&mut self, method: &str, params: Value) -> Value {
        self.send(json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})).await;
        let line = self
            .lines
            .next_line()
            .await
            .unwrap()
            .expect("the server runs; Nulab's needs Node 22, and `npm ci` in .ci/node");
        serde_json::from_str::<Value>(&line).unwrap()["result"].take()
    }

    /// The text of a call that must succeed.
    pub async fn call(&mut self, tool: &str, arguments: &Value) -> String {
        let result = self.request("tools/call", json!({"name": tool, "arguments": arguments})).await;
        super::result::success(&result).unwrap_or_else(|| panic!("{tool}: {result}"))
    }

    async fn send(&mut self, message: Value) {
        self.child.stdin.as_mut().unwrap().write_all(format!("{message}\n").as_bytes()).await.unwrap();
    }
}
