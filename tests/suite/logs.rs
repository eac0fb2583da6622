//! One line a request, with nothing in it that should not be kept.

use backlog_mcp::internal::Fault;
use serde_json::json;

use crate::support::{App, column, event, log};

#[tokio::test]
async fn a_call_is_one_line_with_what_an_operator_needs() {
    let app = App::start(&[]).await;
    app.issue("MOONGIFT-3").await;
    let [mut line] = log::take().try_into().unwrap();
    assert!(line["duration_ms"].take().is_u64() && line["result_bytes"].take().as_u64() > Some(3000));
    let expected = json!({
        "level": "INFO", "message": "request", "request_id": "local", "client": "node", "method": "tools/call", "tool": "get_issue", "issues": "MOONGIFT-3",
        "outcome": "ok", "status": 200, "duration_ms": null, "backlog_requests": 21, "backlog_remaining": 599, "result_bytes": null,
    });
    assert_eq!(line, expected);
}

#[tokio::test]
async fn outcomes_are_told_apart_and_no_keyword_or_issue_text_is_logged() {
    let app = App::start(&[]).await;
    app.search("ブックマーク confidential").await;
    app.call("get_issues", json!({"confidential": 1})).await;
    app.send(&event::call("confidential", json!({}))).await;
    app.call("get_issue", json!({"issueKey": "MOONGIFT-99"})).await;
    app.fail("", Fault::Body(401, json!({"errors": [{"code": 11, "message": "confidential"}]}).to_string()));
    app.call("get_myself", json!({})).await;
    let mut stranger = event::rpc("ping", json!({}));
    stranger["headers"]["authorization"] = "Bearer confidential".into();
    app.send(&stranger).await;
    let lines = json!(log::take());
    assert_eq!(
        column(&lines, "outcome"),
        ["ok", "invalid_arguments", "bad_request", "not_found", "key_rejected", "token_rejected"]
    );
    assert!(
        !lines.to_string().contains("confidential") && !lines.to_string().contains("ブックマーク"),
        "{lines}"
    );
}

#[tokio::test]
async fn a_clients_name_stays_text() {
    let app = App::start(&[]).await;
    let name = "Code\"Rabbit\n{\"outcome\":1}";
    app.send(&event::rpc("initialize", json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": name, "version": "1"}}))).await;
    assert_eq!(column(&log::take().into(), "client"), [name]);
}

#[tokio::test]
async fn a_result_that_lacks_a_part_is_logged_by_its_fault() {
    for (fault, outcome) in [(Fault::Error(401, 11), "key_rejected"), (Fault::Error(429, 13), "rate_limited")]
    {
        let app = App::start(&[]).await;
        app.fail("comments", fault);
        app.issue("MOONGIFT-3").await;
        let [line] = log::take().try_into().unwrap();
        assert_eq!(json!([line["level"], line["outcome"], line["partial"]]), json!(["WARN", outcome, true]));
    }
}
