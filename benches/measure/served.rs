//! `backlog-mcp serve`, and a client of it.

use backlog_mcp::internal::{API_KEY, client};
use serde_json::{Value, json};
use tokio::process::Child;

use crate::event::TOKEN;
use crate::{program, result};

pub struct Served {
    pub child: Child,
    url: String,
    http: reqwest::Client,
}

impl Served {
    pub async fn start(space: &str) -> Self {
        let settings = [("BACKLOG_DOMAIN", space), ("BACKLOG_API_KEY", API_KEY), ("MCP_AUTH_TOKEN", TOKEN)];
        let (mut child, url) = program::serve(&settings).await;
        let mut log = child.stderr.take().unwrap();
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
    result::blocks(&response["result"]).unwrap_or_else(|| panic!("no result: {response}"))
}
