//! What is listed, and what can be called.

use std::fmt::Write;

use backlog_mcp::internal::all_tools;
use serde_json::{Value, json};

use crate::support::{App, FULL_ACCESS, calls, column};

async fn names(app: &App) -> Vec<Value> {
    column(&app.tools().await.into(), "name")
}

#[tokio::test]
async fn the_listing_of_each_access_level_is_reviewed() {
    let mut below = Vec::new();
    for access in ["read", "add", "write", "full"] {
        let tools = App::start(&[("BACKLOG_ACCESS", access)]).await.tools().await;
        assert!(below.iter().all(|tool| tools.contains(tool)));
        let added: Vec<_> = tools.iter().filter(|tool| !below.contains(*tool)).collect();
        insta::assert_json_snapshot!(format!("added_by_{access}"), added);
        below = tools;
    }
}

#[tokio::test]
async fn the_default_listing_costs_at_most_half_of_nulabs() {
    let tokens = bpe_openai::o200k_base().count(&json!(App::start(&[]).await.tools().await).to_string());
    println!("{tokens} tokens");
    assert!(tokens <= 4900, "{tokens}");
}

#[tokio::test]
async fn every_tool_works_and_its_annotations_are_true() {
    let examples = calls::all();
    assert_eq!(
        Vec::from_iter(examples.iter().map(|example| &example.tool)),
        Vec::from_iter(all_tools().iter().map(|tool| tool.name))
    );
    for format in ["compact", "full"] {
        let app = App::start(&[FULL_ACCESS, ("RESPONSE_FORMAT", format)]).await;
        let mut transcript = String::new();
        let listed = app.tools().await;
        for example in &examples {
            let tool = listed.iter().find(|tool| tool["name"] == example.tool).unwrap();
            let answer = app.ok(&example.tool, example.arguments.clone()).await;
            assert_eq!(tool["annotations"]["readOnlyHint"], !answer.wrote(), "{}", example.tool);
            let overwrites =
                answer.requests.iter().any(|seen| ["PATCH", "DELETE"].contains(&seen.method.as_str()));
            assert!(!overwrites || tool["annotations"]["destructiveHint"] == true, "{}", example.tool);
            assert!(
                !answer.text.contains("mailAddress") && !answer.text.contains("@example.com"),
                "{}",
                answer.text
            );
            writeln!(
                transcript,
                "# {}\n{}\n{}\n{}",
                example.tool,
                answer.last_request(),
                answer.text,
                answer.note
            )
            .unwrap();
        }
        if format == "compact" {
            insta::assert_snapshot!("answers", transcript.replace(&app.sample.url, "https://sample"));
        }
    }
}

#[tokio::test]
async fn what_is_not_listed_cannot_be_called() {
    let cases: [(&[_], usize); 5] = [
        (&[], 43),
        (&[("BACKLOG_ACCESS", "add")], 46),
        (&[("BACKLOG_ACCESS", "write")], 68),
        (&[FULL_ACCESS, ("ENABLE_TOOLSETS", "Wiki, space")], 11),
        (&[FULL_ACCESS, ("ENABLE_TOOLSETS", "all"), ("DISABLE_TOOLS", "delete_issue get_users")], 71),
    ];
    for (settings, count) in cases {
        let app = App::start(settings).await;
        let listed = names(&app).await;
        assert_eq!(listed.len(), count, "{settings:?}");
        for example in calls::all().into_iter().filter(|example| !listed.contains(&json!(example.tool))) {
            assert!(app.refused(&example.tool, example.arguments, "turned off").await.requests.is_empty());
        }
    }
}

#[tokio::test]
async fn add_access_adds_issues_and_comments_and_changes_nothing() {
    let (app, mut writes) = (App::start(&[("BACKLOG_ACCESS", "add")]).await, Vec::new());
    for example in calls::all() {
        let requests = app.call(&example.tool, example.arguments).await.requests;
        writes.extend(
            requests
                .iter()
                .filter(|seen| seen.method != "GET")
                .map(|seen| format!("{} {}", seen.method, seen.path)),
        );
    }
    let pull_comment = "POST projects/101/git/repositories/web/pullRequests/1/comments";
    assert_eq!(writes, ["POST issues/MOONGIFT-3/comments", "POST issues", pull_comment]);
    let rewrite = json!({"issueKey": "MOONGIFT-3", "summary": "x"});
    app.refused("update_issue", rewrite, "needs BACKLOG_ACCESS=write, and this server has add").await;
}

#[tokio::test]
async fn a_prefix_renames_every_tool() {
    let app = App::start(&[("PREFIX", "backlog_"), ("DISABLE_TOOLS", "backlog_get_users,get_space")]).await;
    let listed = names(&app).await;
    assert!(listed.len() == 41 && listed.iter().all(|name| name.as_str().unwrap().starts_with("backlog_")));
    app.ok("backlog_get_myself", json!({})).await;
    assert_eq!(
        app.send(&crate::support::event::call("get_myself", json!({}))).await.body["error"]["code"],
        -32602
    );
}

#[tokio::test]
async fn each_argument_lists_one_type_and_no_format() {
    fn check(name: &str, schema: &Value) {
        assert!(schema["type"].is_string() && schema.get("format").is_none(), "{name}: {schema}");
        assert!(name != "value" || schema["type"] == "string");
        assert!(name != "userId" || schema["type"] == "integer");
        assert_eq!(schema["type"] == "array", schema.get("items").is_some(), "{name}: {schema}");
        schema.get("items").into_iter().for_each(|items| check(name, items));
        schema["properties"]
            .as_object()
            .into_iter()
            .flatten()
            .for_each(|(name, property)| check(name, property));
    }
    for tool in App::start(&[FULL_ACCESS]).await.tools().await {
        check("", &tool["inputSchema"]);
        assert!(tool.get("outputSchema").is_none());
    }
}

#[tokio::test]
async fn a_client_that_keeps_only_the_first_tools_can_still_review() {
    for access in ["read", "full"] {
        let listed = names(&App::start(&[("BACKLOG_ACCESS", access)]).await).await;
        assert_eq!(listed[0], "get_review_context");
        for needed in [
            "get_issue",
            "get_issues",
            "get_issue_attachment",
            "search_docs",
            "get_document",
            "get_wiki",
            "get_project_list",
        ] {
            assert!(listed[..15].contains(&json!(needed)), "{needed} with {access} access");
        }
    }
}
