//! Checking a deployment from outside, with the requests that CodeRabbit sends.

use anyhow::{Context, Result, ensure};
use http::StatusCode;
use serde_json::{Value, json};

use super::Steps;
use crate::backlog::{rows, text};
use crate::cli::remote::{Client, PROTOCOL, offered};
use crate::config::Env;
use crate::tools::{CHECK_READER, FAULT};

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

    let reader = client.request(CHECK_READER, json!({})).await;
    steps.report_reader(reader.map(|result| result["limitsMemory"] == true));

    // A deployment may have turned these two off; a review does not depend on them.
    if offered(&tools, "get_project_list").is_ok() {
        steps.report(
            "get_project_list",
            call(client, &tools, "get_project_list", json!({})).await,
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
        steps.report("get_myself", call(client, &tools, "get_myself", json!({})).await, |user| {
            text(user, "name").to_owned()
        });
    }
    let newest = call(client, &tools, "get_issues", json!({"count": 1})).await.and_then(|mut issues| {
        issues
            .get_mut(0)
            .map(Value::take)
            .context("The allowed projects have no issue. Add one, or check BACKLOG_PROJECTS.")
    });
    let issue = steps.report("get_issues", newest, |issue| format!("found {}", text(issue, "issueKey")))?;
    let found = call(client, &tools, "get_issues", json!({"keyword": issue["summary"], "count": 10}))
        .await
        .and_then(|found| {
            ensure!(
                !rows(&found).is_empty(),
                "An issue's own summary found nothing. Backlog's index may lag; try again in a few minutes."
            );
            Ok(rows(&found).len())
        });
    steps.report("get_issues by keyword", found, |count| format!("its summary finds {count}"));
    let whole = call(client, &tools, "get_issue", json!({"issueKey": issue["issueKey"]})).await;
    steps.report("get_issue", whole, |issue| {
        format!("read {} with {} comments", text(issue, "issueKey"), rows(&issue["comments"]).len())
    });
    Some(())
}

async fn call(client: &Client, tools: &Value, tool: &str, arguments: Value) -> Result<Value> {
    let result = client
        .request("tools/call", json!({"name": offered(tools, tool)?["name"], "arguments": arguments}))
        .await?;
    let first = text(&result["content"][0], "text");
    ensure!(result["isError"] != true, "{first}");
    ensure!(result["_meta"][FAULT].is_null(), "Only a part arrived. {}", text(&result["content"][1], "text"));
    serde_json::from_str(first).context("The result is not JSON")
}
