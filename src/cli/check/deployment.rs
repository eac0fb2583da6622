//! Checking a deployment from outside, with the requests that CodeRabbit sends.

use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use http::StatusCode;
use serde_json::{Value, json};
use url::Url;

use super::Steps;
use crate::backlog::{rows, text};
use crate::config::{Env, SecretSource, SpaceUrl};
use crate::net;
use crate::secrets::{Manager, Secret, Tokens};
use crate::tools::FAULT;

const PROTOCOL: &str = "2025-11-25";
const TIMEOUT: Duration = Duration::from_secs(35);

pub async fn deployment(env: &Env, url: &str) -> Result<()> {
    let mut steps = Steps::default();
    if let Some(client) =
        steps.report("settings", Client::new(env, url).await, |_| "a URL and a token are given".into())
    {
        run(&mut steps, &client).await;
    }
    steps.finish()
}

/// Stops at a failure that every later step would repeat.
async fn run(steps: &mut Steps, client: &Client) -> Option<()> {
    let said = |what: &'static str| move |_: &_| what.to_owned();
    steps.report(
        "probe",
        client.expect(client.get("*/*"), StatusCode::OK).await,
        said("the function is up"),
    )?;
    let unsigned = client
        .expect(
            client.post(&json!({"jsonrpc": "2.0", "id": 0, "method": "tools/list"})),
            StatusCode::UNAUTHORIZED,
        )
        .await;
    steps.report("no token", unsigned, said("refused"));
    let hello = json!({"protocolVersion": PROTOCOL, "capabilities": {}, "clientInfo": {"name": "backlog-mcp check", "version": env!("CARGO_PKG_VERSION")}});
    steps.report("initialize", client.request("initialize", hello).await, |result| {
        format!("{} {}", text(&result["serverInfo"], "name"), text(&result["serverInfo"], "version"))
    })?;
    let confirmation = client
        .post(&json!({"jsonrpc": "2.0", "method": "notifications/initialized"}))
        .bearer_auth(&client.token);
    steps.report("initialized", client.expect(confirmation, StatusCode::ACCEPTED).await, said("accepted"));
    let stream = client
        .expect(client.get("text/event-stream").bearer_auth(&client.token), StatusCode::METHOD_NOT_ALLOWED)
        .await;
    steps.report("event stream", stream, said("declined with 405, as it should be"));
    let tools = steps.report("tools/list", client.request("tools/list", json!({})).await, |list| {
        format!("{} tools", rows(&list["tools"]).len())
    })?;

    // A deployment may have turned these two off; a review does not depend on them.
    if offered(&tools, "get_project_list").is_ok() {
        steps.report(
            "get_project_list",
            client.call(&tools, "get_project_list", json!({})).await,
            |projects| {
                rows(projects)
                    .iter()
                    .map(|project| text(project, "projectKey"))
                    .collect::<Vec<_>>()
                    .join(", ")
            },
        );
    }
    if offered(&tools, "get_myself").is_ok() {
        steps.report("get_myself", client.call(&tools, "get_myself", json!({})).await, |user| {
            text(user, "name").to_owned()
        });
    }
    let newest = client.call(&tools, "get_issues", json!({"count": 1})).await.and_then(|mut issues| {
        issues
            .get_mut(0)
            .map(Value::take)
            .context("The allowed projects have no issue. Add one, or check BACKLOG_PROJECTS.")
    });
    let issue = steps.report("get_issues", newest, |issue| format!("found {}", text(issue, "issueKey")))?;
    let found = client
        .call(&tools, "get_issues", json!({"keyword": issue["summary"], "count": 10}))
        .await
        .and_then(|found| {
            ensure!(
                !rows(&found).is_empty(),
                "An issue's own summary found nothing. Backlog's index may lag; try again in a few minutes."
            );
            Ok(rows(&found).len())
        });
    steps.report("get_issues by keyword", found, |count| format!("its summary finds {count}"));
    let whole = client.call(&tools, "get_issue", json!({"issueKey": issue["issueKey"]})).await;
    steps.report("get_issue", whole, |issue| {
        format!("read {} with {} comments", text(issue, "issueKey"), rows(&issue["comments"]).len())
    });
    Some(())
}

/// The tool's name here, behind any `PREFIX`.
fn offered<'a>(tools: &'a Value, tool: &str) -> Result<&'a str> {
    let mut names = rows(&tools["tools"]).iter().map(|listed| text(listed, "name"));
    names
        .find(|name| name.ends_with(tool))
        .context("A review needs this tool. Check ENABLE_TOOLSETS and DISABLE_TOOLS.")
}

struct Client {
    http: reqwest::Client,
    url: Url,
    token: String,
}

impl Client {
    async fn new(env: &Env, url: &str) -> Result<Self> {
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

    fn get(&self, accept: &str) -> reqwest::RequestBuilder {
        self.http.get(self.url.clone()).header("accept", accept)
    }

    fn post(&self, message: &Value) -> reqwest::RequestBuilder {
        let request =
            self.http.post(self.url.clone()).header("accept", "application/json, text/event-stream");
        request
            .header("content-type", "application/json")
            .header("mcp-protocol-version", PROTOCOL)
            .body(message.to_string())
    }

    async fn expect(&self, request: reqwest::RequestBuilder, expected: StatusCode) -> Result<Value> {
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

    async fn request(&self, method: &str, params: Value) -> Result<Value> {
        let request = self
            .post(&json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}))
            .bearer_auth(&self.token);
        let answer = self.expect(request, StatusCode::OK).await?;
        answer
            .get("result")
            .cloned()
            .with_context(|| format!("The answer is no MCP result. {}", text(&answer["error"], "message")))
    }

    async fn call(&self, tools: &Value, tool: &str, arguments: Value) -> Result<Value> {
        let result = self
            .request("tools/call", json!({"name": offered(tools, tool)?, "arguments": arguments}))
            .await?;
        let first = text(&result["content"][0], "text");
        ensure!(result["isError"] != true, "{first}");
        ensure!(
            result["_meta"][FAULT].is_null(),
            "Only a part arrived. {}",
            text(&result["content"][1], "text")
        );
        serde_json::from_str(first).context("The result is not JSON")
    }
}
