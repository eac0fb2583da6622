//! Routes, the token, and the limits on a request.

use backlog_mcp::internal::shapes::with;
use base64::prelude::*;
use serde_json::{Value, json};

use crate::support::{App, TOKEN, event};

fn ping() -> Value {
    event::rpc("ping", json!({}))
}

/// The event with these headers set, or with an empty value, removed.
fn with_headers(mut event: Value, headers: &[(&str, &str)]) -> Value {
    let all = event["headers"].as_object_mut().unwrap();
    all.extend(headers.iter().map(|(name, value)| (name.to_string(), json!(value))));
    all.retain(|_, value| value != "");
    event
}

fn request(method: &str, path: &str, headers: &[(&str, &str)]) -> Value {
    let mut event = with_headers(with(ping(), json!({"rawPath": path})), headers);
    event["requestContext"]["http"]["method"] = method.into();
    event
}

#[tokio::test]
async fn each_kind_of_request_gets_its_status() {
    let app = App::start(&[("MCP_ALLOWED_ORIGINS", "https://App.example.com/")]).await;
    type Headers<'a> = &'a [(&'a str, &'a str)];
    let cases: &[(&str, &str, Headers, u64)] = &[
        ("GET", "/", &[("accept", "*/*"), ("authorization", "")], 200),
        ("HEAD", "/mcp", &[("accept", ""), ("authorization", "")], 200),
        ("GET", "/", &[("accept", "text/event-stream")], 405),
        ("GET", "/mcp", &[("accept", "application/json, Text/Event-Stream;q=0.5")], 405),
        ("POST", "/mcp/", &[], 200),
        ("POST", "/", &[("accept", "application/json")], 200),
        ("POST", "/", &[("accept", "*/*")], 200),
        ("POST", "/", &[("accept", "")], 200),
        ("POST", "/", &[("accept", "text/html")], 406),
        ("POST", "/", &[("content-type", "Application/JSON; charset=utf-8")], 200),
        ("POST", "/", &[("content-type", "text/plain")], 415),
        ("POST", "/", &[("authorization", ""), ("x-api-key", TOKEN)], 200),
        ("POST", "/", &[("authorization", &format!("bearer  {TOKEN} "))], 200),
        ("POST", "/", &[("origin", "https://app.example.com")], 200),
        ("POST", "/", &[("origin", "https://evil.example.com")], 403),
        ("POST", "/", &[("origin", "null")], 403),
        ("OPTIONS", "/", &[("origin", "https://app.example.com"), ("authorization", "")], 204),
        ("OPTIONS", "/", &[], 405),
        ("DELETE", "/", &[], 405),
        ("POST", "/other", &[], 404),
        ("GET", "/.well-known/oauth-protected-resource", &[], 404),
    ];
    for (method, path, headers, status) in cases {
        let response = app.send(&request(method, path, headers)).await;
        assert_eq!(response.status, *status, "{method} {path} {headers:?}: {response:?}");
        assert_eq!(response.headers["allow"] == "POST", *status == 405);
        let is_listed = headers.contains(&("origin", "https://app.example.com"));
        assert_eq!(response.headers["access-control-allow-origin"] == "https://app.example.com", is_listed);
    }
    assert!(app.sample.take_requests().is_empty());
}

#[tokio::test]
async fn a_missing_wrong_or_truncated_token_gets_401_and_reaches_nothing() {
    let app = App::start(&[]).await;
    let (truncated, longer) = (format!("Bearer {}", &TOKEN[..TOKEN.len() - 1]), format!("Bearer {TOKEN}x"));
    for authorization in [
        "",
        "Bearer",
        "Bearer ",
        "Bearer another-token-of-some-length",
        &truncated,
        &longer,
        TOKEN,
        &format!("Basic {TOKEN}"),
    ] {
        for event in [event::call("get_myself", json!({})), event::post("not even JSON")] {
            let response = app.send(&with_headers(event, &[("authorization", authorization)])).await;
            assert_eq!(
                (response.status, &response.headers["www-authenticate"]),
                (401, &json!("Bearer")),
                "{authorization}"
            );
        }
    }
    assert!(app.sample.take_requests().is_empty());
}

#[tokio::test]
async fn a_short_token_closes_the_server_but_not_the_probe() {
    let app = App::start(&[("MCP_AUTH_TOKEN", "fifteen-letters")]).await;
    assert_eq!(
        app.send(&request("POST", "/", &[("authorization", "Bearer fifteen-letters")])).await.status,
        503
    );
    assert_eq!(
        app.send(&request("GET", "/", &[("accept", "*/*")])).await.body,
        json!({"status": "ok", "name": "backlog-mcp"})
    );
}

#[tokio::test]
async fn every_kind_of_event_works_with_or_without_a_stage() {
    let app = App::start(&[]).await;
    let file = |text: &str| serde_json::from_str::<Value>(&text.replace("YOUR_TOKEN", TOKEN)).unwrap();
    let (http_api, rest_api) =
        (file(include_str!("../../events/http-api.json")), file(include_str!("../../events/rest-api.json")));
    let encoded =
        json!({"body": BASE64_STANDARD.encode(http_api["body"].as_str().unwrap()), "isBase64Encoded": true});
    let events = [
        with(http_api.clone(), json!({"rawPath": "/prod"})),
        with(http_api.clone(), json!({"rawPath": "/prod/"})),
        with(http_api.clone(), json!({"rawPath": "/mcp"})),
        with(http_api.clone(), encoded),
        with(rest_api.clone(), json!({"path": "/"})),
        http_api.clone(),
        rest_api.clone(),
    ];
    for event in events {
        assert_eq!(app.answer(&event).await.json["issueKey"], "MOONGIFT-3", "{event}");
    }
    assert_eq!(app.send(&with(http_api, json!({"rawPath": "/production"}))).await.status, 404);
    let narrowed = json!({"queryStringParameters": {"projects": "PAYROLL"}, "multiValueQueryStringParameters": {"projects": ["PAYROLL"]}});
    assert!(app.answer(&with(rest_api, narrowed)).await.is_error);
}

#[tokio::test]
async fn each_protocol_version_is_spoken() {
    let app = App::start(&[]).await;
    for version in ["2025-03-26", "2025-06-18", "2025-11-25"] {
        let hello = event::rpc(
            "initialize",
            json!({"protocolVersion": version, "capabilities": {}, "clientInfo": {"name": "x", "version": "1"}}),
        );
        let result = &app.send(&with_headers(hello, &[("mcp-protocol-version", "")])).await.body["result"];
        assert_eq!(
            (&result["protocolVersion"], &result["serverInfo"]["name"]),
            (&json!(version), &json!("backlog-mcp"))
        );
        let call = with_headers(event::call("get_myself", json!({})), &[("mcp-protocol-version", version)]);
        assert_eq!(app.answer(&call).await.json["userId"], "review-bot");
    }
    let meta = json!({
        "io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": {},
        "io.modelcontextprotocol/clientInfo": {"name": "x", "version": "1"},
    });
    let call = event::rpc("tools/call", json!({"name": "get_myself", "_meta": meta}));
    let call = with_headers(
        call,
        &[("mcp-protocol-version", "2026-07-28"), ("mcp-method", "tools/call"), ("mcp-name", "get_myself")],
    );
    assert_eq!(app.answer(&call).await.json["userId"], "review-bot");
    assert_eq!(
        app.send(&event::post(r#"{"jsonrpc":"2.0","method":"notifications/initialized"}"#)).await.status,
        202
    );
}

#[tokio::test]
async fn a_malformed_nested_or_oversized_request_gets_an_error_and_the_next_call_works() {
    let app = App::start(&[]).await;
    let nested = format!(
        r#"{{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{{"name":"get_issue","arguments":{{"issueKey":{}{}}}}}}}"#,
        "[".repeat(200_000),
        "]".repeat(200_000)
    );
    let cases = [
        (event::post(""), 400, -32700),
        (event::post(r#"{"jsonrpc":"2.0","id":1,"meth"#), 400, -32700),
        (event::post(r#"[{"jsonrpc":"2.0","id":1,"method":"ping"}]"#), 400, -32600),
        (event::post(r#"{"hello":1}"#), 400, -32600),
        (event::post("7"), 400, -32600),
        (event::post(&nested), 400, -32700),
        (event::post(&" ".repeat((1 << 20) + 1)), 413, -32600),
        (event::call("no_such_tool", json!({})), 200, -32602),
        (event::rpc("no/such/method", json!({})), 200, -32601),
        (with(ping(), json!({"body": "%%%", "isBase64Encoded": true})), 400, -32600),
        (with(ping(), json!({"rawQueryString": "a b"})), 400, -32600),
    ];
    for (at, (event, status, code)) in cases.into_iter().enumerate() {
        let response = app.send(&event).await;
        assert_eq!(
            (response.status, &response.body["error"]["code"]),
            (status, &json!(code)),
            "case {at}: {response:?}"
        );
        app.ok("get_myself", json!({})).await;
    }
}

#[tokio::test]
async fn the_deadline_that_cargo_lambda_watch_sends_does_not_end_the_call() {
    let app = App::start(&[]).await;
    let mut context = lambda_runtime::Context::default();
    context.deadline = 600_000;
    let event = serde_json::from_str(&event::call("get_myself", json!({})).to_string()).unwrap();
    let event = lambda_runtime::LambdaEvent::new(event, context);
    let response = json!(backlog_mcp::internal::lambda::handle(&app.gateway, event).await);
    assert!(response["body"].as_str().unwrap().contains("Review Bot"), "{response}");
}
