//! Nulab's server from npm, driven over stdio. It needs Node 22, and `npm ci` in `.ci/node`.

use std::process::Stdio;

use backlog_mcp::internal::API_KEY;
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines};
use tokio::process::{Child, ChildStdout, Command};

pub struct Nulab {
    pub child: Child,
    lines: Lines<BufReader<ChildStdout>>,
}

impl Nulab {
    pub async fn start(space_url: &str) -> Self {
        let mut child = Command::new("node")
            .args(["--import", "./plain-http.mjs", "node_modules/backlog-mcp-server/build/index.js"])
            .current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/.ci/node"))
            .env_clear()
            .env("PATH", std::env::var_os("PATH").unwrap_or_default())
            .envs([("BACKLOG_DOMAIN", space_url.trim_start_matches("http://")), ("BACKLOG_API_KEY", API_KEY)])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .kill_on_drop(true)
            .spawn()
            .expect("node is on PATH");
        let mut nulab = Self { lines: BufReader::new(child.stdout.take().unwrap()).lines(), child };
        let hello = json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "peer", "version": "1"}});
        nulab.request("initialize", hello).await;
        nulab.send(json!({"jsonrpc": "2.0", "method": "notifications/initialized"})).await;
        nulab
    }

    pub async fn request(&mut self, method: &str, params: Value) -> Value {
        self.send(json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})).await;
        let line = self
            .lines
            .next_line()
            .await
            .unwrap()
            .expect("Nulab's server runs: it needs Node 22, and `npm ci` in .ci/node");
        serde_json::from_str::<Value>(&line).unwrap()["result"].take()
    }

    /// The text of a call that must succeed.
    pub async fn call(&mut self, tool: &str, arguments: &Value) -> String {
        let result = self.request("tools/call", json!({"name": tool, "arguments": arguments})).await;
        super::result::success(&result).unwrap_or_else(|| panic!("Nulab's {tool}: {result}"))
    }

    async fn send(&mut self, message: Value) {
        self.child.stdin.as_mut().unwrap().write_all(format!("{message}\n").as_bytes()).await.unwrap();
    }
}
