//! `backlog-mcp serve`, and a client of it.

use std::process::Stdio;

use backlog_mcp::internal::{API_KEY, client};
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::{Child, Command};

use crate::event::TOKEN;

pub struct Served {
    pub child: Child,
    url: String,
    http: reqwest::Client,
}

impl Served {
    pub async fn start(space: &str) -> Self {
        let mut child = Command::new(env!("CARGO_BIN_EXE_backlog-mcp"))
            .args(["serve", "--port", "0"])
            .env_clear()
            .envs([("BACKLOG_DOMAIN", space), ("BACKLOG_API_KEY", API_KEY), ("MCP_AUTH_TOKEN", TOKEN)])
            .stderr(Stdio::piped())
            .kill_on_drop(true)
            .spawn()
            .unwrap();
        let mut log = BufReader::new(child.stderr.take().unwrap());
        let mut greeting = String::new();
        log.read_line(&mut greeting).await.unwrap();
        let url = greeting.split(' ').find(|word| word.starts_with("http://")).expect(&greeting).to_owned();
        tokio::spawn(async move { tokio::io::copy(&mut log, &mut tokio::io::sink()).await });
        Self { child, url, http: client().unwrap() }
    }

    /// The JSON-RPC response.
    pub async fn call(&self, id: usize, tool: &str, arguments: &Value) -> Value {
        let params = json!({"name": tool, "arguments": arguments});
        let message = json!({"jsonrpc": "2.0", "id": id, "method": "tools/call", "params": params});
        let request = self.http.post(&self.url).bearer_auth(TOKEN).header("content-type", "application/json");
        let response = request.body(message.to_string()).send().await.expect("the server is up");
        serde_json::from_slice(&response.bytes().await.unwrap()).unwrap()
    }
}

/// The texts of a result's blocks.
pub fn blocks(response: &Value) -> Vec<&str> {
    let content = response["result"]["content"].as_array().unwrap_or_else(|| panic!("no result: {response}"));
    content.iter().filter_map(|block| block["text"].as_str()).collect()
}
