//! The server's instructions, and the prompt `review_pull_request`.

use serde_json::{Value, json};

use crate::support::{App, event};

async fn ask(app: &App, method: &str, params: Value) -> Value {
    app.send(&event::rpc(method, params)).await.body
}

async fn prompt(app: &App, arguments: Value) -> String {
    let answer =
        ask(app, "prompts/get", json!({"name": "review_pull_request", "arguments": arguments})).await;
    answer["result"]["messages"][0]["content"]["text"]
        .as_str()
        .unwrap_or_else(|| panic!("{answer}"))
        .to_owned()
}

#[tokio::test]
async fn the_instructions_are_short_and_every_rule_of_theirs_is_in_the_prompt() {
    let app = App::start(&[("PREFIX", "backlog_")]).await;
    let client = json!({"name": "x", "version": "1"});
    let hello = json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client});
    let result = ask(&app, "initialize", hello).await["result"].take();
    assert!(result["capabilities"]["prompts"].is_object(), "{result}");
    let instructions = result["instructions"].as_str().unwrap();
    // Claude Code is reported to cut a server's instructions at 2 KB.
    assert!(instructions.len() <= 2_048, "{}", instructions.len());
    insta::assert_snapshot!("instructions", instructions);
    let whole = prompt(&app, json!({})).await;
    for line in instructions.lines().skip(1) {
        assert!(whole.contains(line), "{line}");
    }
}

#[tokio::test]
async fn every_argument_of_the_prompt_is_optional_and_a_blank_one_is_absent() {
    let app = App::start(&[]).await;
    let listed = ask(&app, "prompts/list", json!({})).await["result"]["prompts"][0].take();
    assert_eq!(listed["name"], "review_pull_request");
    let arguments = listed["arguments"].as_array().unwrap();
    assert!(arguments.iter().all(|argument| argument["required"] == false), "{listed}");

    let bare = prompt(&app, Value::Null).await;
    assert!(bare.contains("the current branch") && !bare.contains("| projectKey |"), "{bare}");
    let blanks = arguments.iter().map(|argument| (argument["name"].as_str().unwrap(), " "));
    assert_eq!(prompt(&app, blanks.collect()).await, bare);
}

#[tokio::test]
async fn the_prompt_is_filled_in_without_asking_backlog() {
    let app = App::start(&[]).await;
    let sources = "https://a.backlog.com/alias/wiki/1,\nhttps://a.backlog.com/file/WEB/a|b, c";
    let text =
        prompt(&app, json!({"pullRequest": 42, "projectKey": "web, api", "sources": sources, "lang": "JA"}))
            .await;
    let row =
        r#"| API, WEB | ["https://a.backlog.com/alias/wiki/1","https://a.backlog.com/file/WEB/a%7Cb, c"] |"#;
    assert!(text.contains("対象: プルリクエスト 42\n") && text.ends_with(row), "{text}");
    assert!(app.sample.take_requests().is_empty());
}

#[tokio::test]
async fn a_wrong_request_for_the_prompt_is_refused_with_its_cause() {
    let app = App::start(&[]).await;
    for (name, arguments, cause) in [
        ("review", json!({}), "No prompt has this name"),
        ("review_pull_request", json!({"project": "WEB"}), "pullRequest, projectKey, sources, lang"),
        ("review_pull_request", json!({"projectKey": "WEB-12"}), "projectKey must list"),
        ("review_pull_request", json!({"lang": "fr"}), "en or ja"),
        ("review_pull_request", json!({"sources": "x".repeat(4_001)}), "4000 characters"),
    ] {
        let error =
            ask(&app, "prompts/get", json!({"name": name, "arguments": arguments})).await["error"].take();
        assert!(error["code"] == -32602 && error["message"].as_str().unwrap().contains(cause), "{error}");
    }
}

#[tokio::test]
async fn the_prompt_goes_with_the_tool_that_it_calls() {
    let app = App::start(&[("DISABLE_TOOLS", "get_review_context")]).await;
    assert_eq!(ask(&app, "prompts/list", json!({})).await["result"]["prompts"], json!([]));
    assert_eq!(
        ask(&app, "prompts/get", json!({"name": "review_pull_request"})).await["error"]["code"],
        -32602
    );
}
