//! A blank in a call that writes erases nothing.

use std::collections::BTreeSet;

use backlog_mcp::internal::shapes::with;
use backlog_mcp::internal::{Access, Tool, all_tools};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::{Map, Value, json};

use crate::support::{Answer, App, FULL_ACCESS, calls, column};

/// The parameters of a call's writes, as `name=value`.
fn written(answer: &Answer) -> BTreeSet<String> {
    let writes = answer.requests.iter().filter(|seen| seen.method != "GET");
    writes.flat_map(|seen| &seen.params).map(|(name, value)| format!("{name}={value}")).collect()
}

/// What a client that fills every argument sends for one of this type.
fn filler(schema: &Value) -> Value {
    match schema["type"].as_str().unwrap() {
        "string" => json!(""),
        "array" => json!([]),
        "boolean" => json!(false),
        "object" => filled_in(schema, json!({})),
        _ => json!(0),
    }
}

fn filled_in(schema: &Value, meant: Value) -> Value {
    let properties = schema["properties"].as_object().unwrap();
    with(properties.iter().map(|(name, property)| (name.clone(), filler(property))).collect(), meant)
}

/// A writing tool, and a call of it that holds no more than it needs.
struct Write {
    tool: &'static str,
    /// As listed, since that is what a client fills in.
    schema: Value,
    meant: Value,
}

async fn writes(app: &App) -> Vec<Write> {
    const CHOOSERS: [&str; 8] = [
        "projectId",
        "projectKey",
        "issueKey",
        "repoName",
        "targetIssueId",
        "relatedIssueId",
        "summary",
        "title",
    ];
    let (listed, examples) = (app.tools().await, calls::all());
    let write = |tool: &Tool| {
        let schema = listed.iter().find(|listed| listed["name"] == tool.name).unwrap()["inputSchema"].clone();
        let example = examples.iter().find(|example| example.tool == tool.name).unwrap();
        let is_needed = |name: &str| {
            CHOOSERS.contains(&name)
                || schema["required"].as_array().is_some_and(|required| required.contains(&json!(name)))
                || matches!(
                    (tool.name, name),
                    ("update_wiki" | "update_project", "name")
                        | ("update_document_content", "content")
                        | ("update_issues", "statusId")
                )
        };
        let arguments = example.arguments.as_object().unwrap().clone();
        let meant = arguments.into_iter().filter(|(name, _)| is_needed(name)).collect();
        Write { tool: tool.name, schema, meant }
    };
    all_tools().iter().filter(|tool| tool.access > Access::Read).map(write).collect()
}

#[tokio::test]
async fn a_filled_in_call_writes_only_what_was_meant_in_every_tool() {
    let app = App::start(&[FULL_ACCESS]).await;
    let writes = writes(&app).await;
    assert!(writes.len() >= 29);
    for Write { tool, schema, meant } in writes {
        let expected = written(&app.ok(tool, meant.clone()).await);
        let filled = filled_in(&schema, meant);
        // Some clients also put one blank item in each list.
        let mut with_items = filled.clone();
        for (name, list) in with_items.as_object_mut().unwrap().iter_mut().filter(|pair| *pair.1 == json!([]))
        {
            *list = json!([filler(&schema["properties"][name]["items"])]);
        }
        for arguments in [filled, with_items] {
            assert_eq!(written(&app.ok(tool, arguments.clone()).await), expected, "{tool} {arguments}");
        }
    }
}

/// The table in docs/writing.md: what these blanks write.
fn documented(blanks: &Map<String, Value>) -> Vec<String> {
    let blanks = Vec::from_iter(blanks.iter().filter(|(_, blank)| !blank.is_null()));
    let can_be_zero = |name: &str| ["estimatedHours", "actualHours", "resolutionId"].contains(&name);
    match blanks[..] {
        [(name, blank)] if *blank == 0 && can_be_zero(name) => vec![format!("{name}=0")],
        _ if blanks.iter().all(|(_, blank)| **blank == false) => {
            let switches = blanks.iter().filter(|(name, _)| *name != "allowLoss");
            switches.map(|(name, _)| format!("{name}=false")).collect()
        }
        _ => Vec::new(),
    }
}

#[test]
fn blanks_in_any_set_of_arguments_write_what_is_documented_or_nothing() {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    let app = runtime.block_on(App::start(&[FULL_ACCESS]));
    for Write { tool, schema, meant } in runtime.block_on(writes(&app)) {
        let expected = written(&runtime.block_on(app.ok(tool, meant.clone())));
        let properties = schema["properties"].as_object().unwrap().iter();
        let optional: Vec<_> = properties.filter(|(name, _)| meant.get(name).is_none()).collect();
        if optional.is_empty() {
            continue;
        }
        // Small sets are where a blank is written, and large ones are where it must not be.
        let size = prop_oneof![1..=3usize, 1..=2 * optional.len()];
        let picks = size.prop_flat_map(|size| prop::collection::vec((0..optional.len(), 0..9usize), size));
        let cases = 6 * optional.len() as u32;
        let config = Config {
            cases,
            rng_seed: RngSeed::Fixed(20260401),
            failure_persistence: None,
            ..Config::default()
        };
        let ran = TestRunner::new(config).run(&picks, |picks| {
            let blank = |(at, kind): (usize, usize)| {
                let (name, property) = optional[at];
                let odd = [json!(null), json!(""), json!(" "), json!([]), json!([null]), json!(0)];
                (name.clone(), odd.get(kind).cloned().unwrap_or_else(|| filler(property)))
            };
            let blanks: Map<_, _> = picks.into_iter().map(blank).collect();
            let sent = written(&runtime.block_on(app.ok(tool, with(meant.clone(), blanks.clone().into()))));

            let mut all_written = expected.clone();
            all_written.extend(documented(&blanks));
            prop_assert!(sent == all_written, "{tool} {blanks:?} wrote {sent:?}");
            Ok(())
        });
        ran.unwrap();
    }
}

#[tokio::test]
async fn only_clear_erases_and_a_zero_is_written_only_as_the_one_blank() {
    let app = App::start(&[FULL_ACCESS]).await;
    for (fields, more) in [
        (json!({"categoryId": []}), ""),
        (json!({"description": [], "milestone": "[]", "assignee": []}), ""),
        (json!({"description": "", "estimatedHours": 0, "resolutionId": 0}), ""),
        (json!({"estimatedHours": 0, "resolutionId": 0}), ""),
        (json!({"summary": 0}), ""),
        (json!({"customFields": [{"id": 37, "value": []}, {"name": "リスク", "value": "[]"}]}), ""),
        (json!({"categoryId": [], "customFields": [{"id": 37, "value": 0}]}), ""),
        (json!({"customFields": [{"id": 37, "value": 0, "clear": false}]}), ""),
        (json!({"customFields": [{"id": 37, "value": 0}]}), " customField_37=0"),
        (json!({"resolutionId": 0, "dueDate": null}), " resolutionId=0"),
        (json!({"dueDate": "", "clear": ["milestone"], "actualHours": "0"}), " actualHours=0 milestoneId[]="),
        (json!({"customFields": [{"id": 37, "value": "", "clear": true}]}), " customField_37="),
        (json!({"assignee": [], "assigneeId": 4}), " assigneeId=4"),
    ] {
        let answer = app
            .ok("update_issue", with(json!({"issueKey": "MOONGIFT-3", "comment": "x"}), fields.clone()))
            .await;
        assert_eq!(answer.last_request(), format!("PATCH /issues/MOONGIFT-3 comment=x{more}"), "{fields}");
        assert!(!more.is_empty() || answer.json["notWritten"].is_array(), "{fields}");
    }
    let comment = json!({"issueId": 1003, "commentId": 505, "content": 0});
    assert!(!app.refused("update_issue_comment", comment, "content is required").await.wrote());
}

#[tokio::test]
async fn a_switch_is_not_turned_off_beside_a_blank_of_another_kind() {
    let app = App::start(&[FULL_ACCESS]).await;
    let arguments = json!({
        "projectId": 101, "projectKey": "MOONGIFT", "name": "x", "key": "", "textFormattingRule": "markdown",
        "chartEnabled": false, "subtaskingEnabled": false, "projectLeaderCanEditProjectLeader": false, "archived": false,
    });
    let answer = app.ok("update_project", arguments).await;
    assert_eq!(answer.last_request(), "PATCH /projects/101 name=x textFormattingRule=markdown");
}

#[tokio::test]
async fn the_first_block_names_what_was_not_written_and_how_to_write_it() {
    let app = App::start(&[FULL_ACCESS]).await;
    let filled = json!({"issueId": 1003, "issueKey": "", "comment": "x", "summary": 0, "actualHours": 0, "categoryId": []});
    let groups = app.ok("update_issue", filled).await.json["notWritten"].take();
    assert_eq!(
        column(&groups, "arguments"),
        [json!(["categoryId"]), json!(["actualHours"]), json!(["summary"])]
    );
    assert!(
        groups[0]["how"].to_string().contains("name it in clear")
            && groups[1]["how"].to_string().contains("as text")
    );

    for blank in [json!(""), json!(null), json!([])] {
        let said = "Not written: assignee. A blank never erases. To erase a field, name it in clear.";
        assert!(
            !app.refused("update_issue", json!({"issueId": 1003, "assignee": blank}), said).await.wrote()
        );
    }
    let plain = app.ok("update_issue", json!({"issueId": 1003, "actualHours": 0})).await;
    assert!(plain.json.get("notWritten").is_none() && plain.note.is_empty());
}
