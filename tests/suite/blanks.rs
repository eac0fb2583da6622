//! Blanks in a call that writes erase only what docs/writing.md says.

use std::collections::BTreeSet;

use backlog_mcp::internal::shapes::with;
use backlog_mcp::internal::{Access, Tool, all_tools};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::{Map, Value, json};

use crate::support::{Answer, App, FULL_ACCESS, calls};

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
                    ("update_wiki" | "update_project", "name") | ("update_document_content", "content")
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

/// The table in docs/writing.md: what one blank may write, in a call that was not filled in.
fn documented(tool: &str, name: &str, blank: &Value) -> Option<String> {
    const LISTS: [&str; 3] = ["category", "version", "milestone"];
    const BY_ID: [&str; 3] = ["assignee", "resolution", "parentIssue"];
    const PLAIN: [&str; 5] = ["description", "startDate", "dueDate", "estimatedHours", "actualHours"];
    let subject = name.trim_end_matches("Id").trim_end_matches("Key");
    match blank.to_string().as_str() {
        "false" => Some(format!("{name}=false")),
        "0" if ["estimatedHours", "actualHours", "resolutionId"].contains(&name) => Some(format!("{name}=0")),
        "[]" if tool == "update_issue" && LISTS.contains(&subject) => Some(format!("{subject}Id[]=")),
        "[]" if tool == "update_issue" && BY_ID.contains(&subject) => Some(format!("{subject}Id=")),
        "[]" if tool == "update_issue" && PLAIN.contains(&name) => Some(format!("{name}=")),
        "[]" if tool == "update_document" && name == "emoji" => Some("emoji=".into()),
        _ => None,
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
        let picks = size.prop_flat_map(|size| prop::collection::vec((0..optional.len(), 0..8usize), size));
        let cases = 12 * optional.len() as u32;
        let config = Config {
            cases,
            rng_seed: RngSeed::Fixed(20260401),
            failure_persistence: None,
            ..Config::default()
        };
        let ran = TestRunner::new(config).run(&picks, |picks| {
            let blank = |(at, kind): (usize, usize)| {
                let (name, property) = optional[at];
                let odd = [json!(null), json!(""), json!(" "), json!([]), json!([null])];
                (name.clone(), odd.get(kind).cloned().unwrap_or_else(|| filler(property)))
            };
            let blanks: Map<_, _> = picks.into_iter().map(blank).collect();
            let sent = written(&runtime.block_on(app.ok(tool, with(meant.clone(), blanks.clone().into()))));

            let mut all_written = expected.clone();
            all_written.extend(blanks.iter().filter_map(|(name, blank)| documented(tool, name, blank)));
            prop_assert!(sent == expected || sent == all_written, "{tool} {blanks:?} wrote {sent:?}");
            let empty_texts = blanks.values().filter(|blank| *blank == "").count();
            prop_assert!(
                empty_texts < 2 || sent == expected,
                "{tool} {blanks:?} was filled in, and wrote {sent:?}"
            );
            Ok(())
        });
        ran.unwrap();
    }
}

#[tokio::test]
async fn a_blank_is_written_only_where_the_call_shows_that_it_was_meant() {
    let app = App::start(&[FULL_ACCESS]).await;
    let three = json!({"categoryId": [], "resolutionId": 0, "estimatedHours": 0});
    let and = |more| with(three.clone(), more);
    let all_three = "resolutionId=0 estimatedHours=0 categoryId[]=";
    for (fields, form) in [
        (three.clone(), all_three),
        (and(json!({"issueId": 0})), all_three),
        (and(json!({"dueDate": null, "assignee": null, "summary": null})), all_three),
        (and(json!({"comment": "x", "category": []})), "comment=x"),
        (and(json!({"comment": "x", "resolution": ""})), "comment=x"),
        (and(json!({"comment": "x", "dueDate": "", "assigneeId": 0})), "comment=x"),
        (and(json!({"comment": "x", "notifiedUserId": [], "attachmentId": "[]"})), "comment=x"),
        (
            and(json!({"dueDate": "", "summary": "", "clear": ["milestone"], "actualHours": "0"})),
            "actualHours=0 milestoneId[]=",
        ),
        (json!({"assignee": []}), "assigneeId="),
        (
            json!({"assigneeId": [], "parentIssueKey": [], "clear": "dueDate"}),
            "assigneeId= parentIssueId= dueDate=",
        ),
        (json!({"assignee": [], "assigneeId": 4}), "assigneeId=4"),
    ] {
        let answer = app.ok("update_issue", with(json!({"issueKey": "MOONGIFT-3"}), fields.clone())).await;
        assert_eq!(answer.last_request(), format!("PATCH /issues/MOONGIFT-3 {form}"), "{fields}");
    }
}

#[tokio::test]
async fn one_sign_is_enough_where_every_argument_is_given() {
    let app = App::start(&[FULL_ACCESS]).await;
    let arguments = json!({
        "projectId": 101, "projectKey": "MOONGIFT", "name": "x", "key": "", "textFormattingRule": "markdown",
        "chartEnabled": false, "subtaskingEnabled": false, "projectLeaderCanEditProjectLeader": false, "archived": false,
    });
    let answer = app.ok("update_project", arguments).await;
    assert_eq!(answer.last_request(), "PATCH /projects/101 name=x textFormattingRule=markdown");
}

#[tokio::test]
async fn an_ignored_blank_is_named_with_the_way_to_erase() {
    let app = App::start(&[FULL_ACCESS]).await;
    let filled = json!({"issueId": 1003, "summary": "x", "actualHours": 0, "dueDate": "", "assigneeId": 0});
    let note = app.ok("update_issue", filled).await.note;
    assert!(note.contains("including actualHours.") && note.contains("name it in clear"), "{note}");

    let said = "Blank, and so ignored: assignee. To erase a field, name it in clear.";
    for blank in [json!(""), json!(null)] {
        assert_eq!(
            app.ok("update_issue", json!({"issueId": 1003, "summary": "x", "assignee": blank})).await.note,
            said
        );
        assert!(
            !app.refused("update_issue", json!({"issueId": 1003, "assignee": blank}), said).await.wrote()
        );
    }
    assert_eq!(app.ok("update_issue", json!({"issueId": 1003, "actualHours": 0})).await.note, "");
}
