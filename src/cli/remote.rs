//! An MCP client for a deployment, which says what to do about each way that it can fail.

use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use http::StatusCode;
use serde_json::{Value, json};
use url::Url;

use crate::backlog::{rows, text};
use crate::config::{Env, SecretSource, SpaceUrl};
use crate::net;
use crate::secrets::{Manager, Secret, Tokens};

pub const PROTOCOL: &str = "2025-11-25";
const TIMEOUT: Duration = Duration::from_secs(35);

/// A tool's entry in the result of `tools/list`, whatever `PREFIX` stands before its name.
pub fn offered<'a>(tools: &'a Value, tool: &str) -> Result<&'a Value> {
    let found = rows(&tools["tools"]).iter().find(|listed| text(listed, "name").ends_with(tool));
    found.with_context(|| format!("A review needs {tool}. Check ENABLE_TOOLSETS and DISABLE_TOOLS."))
}

/// The result in a JSON-RPC answer.
pub fn result_of(answer: &Value) -> Result<Value> {
    let result = answer.get("result").cloned();
    result.with_context(|| format!("The answer is no MCP result. {}", text(&answer["error"], "message")))
}

pub struct Client {
    http: reqwest::Client,
    url: Url,
    pub token: String,
}

impl Client {
    pub async fn new(env: &Env, url: &str) -> Result<Self> {
        let url = Url::parse(url.trim())
            .ok()
            .filter(SpaceUrl::is_private)
            .context("--url must be the stack's McpUrl output, starting with https://")?;
        let http = net::client()?;
        let source = SecretSource::of_token(env)?
            .context("Set MCP_AUTH_TOKEN to what the stack's TokenCommand output prints.")?;
        let tokens = Secret::<Tokens>::new(&source, || Manager::new(env, &http))?
            .get()
            .await
            .context("The token cannot be used")?;
        Ok(Self { http, url, token: tokens.expose_first().to_owned() })
    }

    pub fn get(&self, accept: &str) -> reqwest::RequestBuilder {
        self.http.get(self.url.clone()).header("accept", accept)
    }

    pub fn post(&self, message: &Value) -> reqwest::RequestBuilder {
        let request =
            self.http.post(self.url.clone()).header("accept", "application/json, text/event-stream");
        request
            .header("content-type", "application/json")
            .header("mcp-protocol-version", PROTOCOL)
            .body(message.to_string())
    }

    pub async fn expect(&self, request: reqwest::RequestBuilder, expected: StatusCode) -> Result<Value> {
        let unreachable = |error| {
            anyhow!("No answer ({}). Compare the URL with the stack's McpUrl output.", net::cause(error))
        };
        let response = request.timeout(TIMEOUT).send().await.map_err(unreachable)?;
        let status = response.status();
        let body: Value =
            serde_json::from_slice(&response.bytes().await.map_err(unreachable)?).unwrap_or_default();
        let cure = match (body["error"]["message"].as_str(), status.as_u16()) {
            _ if status == expected => return Ok(body),
            (Some(message), _) => message,
            (_, 200..300) if expected == StatusCode::UNAUTHORIZED => {
                "Anyone who reaches this URL can read Backlog. Give the server a token."
            }
            (_, 403) => {
                "AWS refused the call: the URL is mistyped or removed, or a policy of the account forbids public Function URLs."
            }
            (_, 429) => {
                "Lambda is throttling the function. Raise ReservedConcurrency or the account's limit."
            }
            (_, 500..) => {
                "The function failed, probably at start-up on a bad setting. `sam logs` shows which."
            }
            _ => "This does not answer like backlog-mcp. Compare the URL with the stack's McpUrl output.",
        };
        bail!("HTTP {} where {} was expected. {cure}", status.as_u16(), expected.as_u16())
    }

    pub async fn request(&self, method: &str, params: Value) -> Result<Value> {
        let request = self
            .post(&json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}))
            .bearer_auth(&self.token);
        result_of(&self.expect(request, StatusCode::OK).await?)
    }
}
