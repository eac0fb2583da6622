//! The Lambda events in `events/`, and running one through the function's handler.

use std::time::Duration;

use anyhow::Context;
use serde_json::{Value, json};

use crate::backlog::text;
use crate::config::Env;
use crate::gateway::{Gateway, lambda};
use crate::service::Service;

/// Stands for the token in an event's headers.
const PLACEHOLDER: &str = "YOUR_TOKEN";
/// For a handler that no socket leads to, and that was given no token.
const LOCAL_TOKEN: &str = "a-token-for-this-process-only";
/// The template's `Timeout`.
const TIME_LEFT: Duration = Duration::from_secs(30);

macro_rules! events {
    ($($name:literal: $what:literal),* $(,)?) => {
        [$(($what, include_str!(concat!("../../events/", $name, ".json")))),*]
    };
}

/// What CodeRabbit sends, in order.
pub const CODERABBIT: [(&str, &str); 9] = events![
    "01-initialize": "Registration: CodeRabbit introduces itself",
    "02-initialized": "It confirms",
    "03-get-event-stream": "It asks for an event stream, and 405 tells it not to ask again",
    "04-get-probe": "A health probe, which needs no token",
    "05-tools-list": "It lists the tools",
    "06-get-project-list": "A review begins: which projects are there?",
    "07-get-myself": "Whose key is this?",
    "08-get-issues": "It searches with a word from the pull request's title",
    "09-get-issue": "It reads the issue",
];

pub struct Handler {
    gateway: Gateway,
    token: String,
}

impl Handler {
    pub async fn new(env: Env) -> anyhow::Result<Self> {
        let has_token = env.get("MCP_AUTH_TOKEN").or(env.get("MCP_AUTH_TOKEN_SECRET_ID")).is_some();
        let service = Service::new(&if has_token { env } else { env.with("MCP_AUTH_TOKEN", LOCAL_TOKEN) })?;
        let tokens = service
            .tokens
            .as_ref()
            .context("There is no token")?
            .get()
            .await
            .context("The client token cannot be read")?;
        Ok(Self { token: tokens.expose_first().to_owned(), gateway: service.into_gateway(false)? })
    }

    pub async fn invoke(&self, event: &str) -> anyhow::Result<Value> {
        let mut event: Value = serde_json::from_str(event).context("it is not valid JSON")?;
        for headers in ["headers", "multiValueHeaders"] {
            event.get_mut(headers).into_iter().for_each(|headers| self.fill_in(headers));
        }
        let response = lambda::invoke(&self.gateway, &event.to_string(), TIME_LEFT).await;
        response.ok().context("it is no Function URL, HTTP API or REST API event; events/ has examples")
    }

    /// Sends a JSON-RPC request as CodeRabbit would, and returns the answer.
    pub async fn request(&self, method: &str, params: Value) -> anyhow::Result<Value> {
        let body = json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).to_string();
        let mut event: Value = serde_json::from_str(include_str!("../../events/05-tools-list.json"))?;
        event["headers"]["content-length"] = body.len().to_string().into();
        event["body"] = body.into();
        let response = self.invoke(&event.to_string()).await?;
        serde_json::from_str(text(&response, "body"))
            .with_context(|| format!("The handler answered HTTP {} without JSON", response["statusCode"]))
    }

    fn fill_in(&self, value: &mut Value) {
        match value {
            Value::String(text) => *text = text.replace(PLACEHOLDER, &self.token),
            Value::Array(values) => values.iter_mut().for_each(|value| self.fill_in(value)),
            Value::Object(headers) => headers.values_mut().for_each(|value| self.fill_in(value)),
            _ => {}
        }
    }
}
