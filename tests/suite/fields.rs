//! `fields` on the list tools, under `OPTIMIZE_RESPONSE`.

use backlog_mcp::internal::shapes::with;
use serde_json::{Value, json};

use crate::support::{App, FENCED, calls, column};

const OPTIMIZED: (&str, &str) = ("OPTIMIZE_RESPONSE", "1");

#[tokio::test]
async fn every_offered_field_comes_back_wherever_backlog_sends_it() {
    let (app, raw) = (App::start(&[OPTIMIZED]).await, App::start(&[("RESPONSE_FORMAT", "full")]).await);
    let (tools, mut checked) = (app.tools().await, 0);
    for example in calls::all().into_iter().filter(|example| example.tool != "get_issues") {
        let listed = tools.iter().find(|tool| tool["name"] == example.tool);
        let offered = listed.map(|tool| &tool["inputSchema"]["properties"]["fields"]["items"]["enum"]);
        let Some(Value::Array(offered)) = offered else { continue };
        let sent = raw.ok(&example.tool, example.arguments.clone()).await.json;
        assert!(sent[0].is_object(), "{}", example.tool);
        for field in offered.iter().filter_map(Value::as_str) {
            let picked =
                app.ok(&example.tool, with(example.arguments.clone(), json!({"fields": [field]}))).await;
            assert_eq!(column(&picked.json, "id"), column(&sent, "id"));
            for (row, whole) in picked.json.as_array().unwrap().iter().zip(sent.as_array().unwrap()) {
                assert!(row.as_object().unwrap().keys().all(|name| name == "id" || name == field), "{row}");
                match whole.get(field) {
                    Some(Value::Array(_) | Value::Object(_)) => {
                        assert!(!row[field].is_null(), "{field}: {row}")
                    }
                    scalar => assert_eq!(row.get(field), scalar, "{} {field}", example.tool),
                }
            }
        }
        checked += 1;
    }
    assert_eq!(checked, 20);
}

#[tokio::test]
async fn picked_rows_stay_compact_inside_and_behind_the_fence() {
    let app = App::start(&[OPTIMIZED, FENCED]).await;
    let projects = app.ok("get_project_list", json!({"fields": "projectKey, use_wiki"})).await;
    assert_eq!(projects.json, json!([{"id": 101, "projectKey": "MOONGIFT", "useWiki": true}]));
    let comments = json!({"issueKey": "MOONGIFT-3", "fields": ["createdUser", "stars"]});
    let comment = &app.ok("get_issue_comments", comments).await.json[0];
    assert!(
        comment["createdUser"].as_object().unwrap().keys().eq(["id", "name"]) && comment["stars"].is_array()
    );
}

#[tokio::test]
async fn no_fields_means_the_usual_rows_and_a_wrong_one_is_refused() {
    let (app, plain) = (App::start(&[OPTIMIZED]).await, App::start(&[]).await);
    let usual = app.ok("get_project_list", json!({})).await.json;
    for nothing in [json!([]), json!(""), json!(null)] {
        assert_eq!(app.ok("get_project_list", json!({"fields": nothing})).await.json, usual);
    }
    app.refused("get_project_list", json!({"fields": ["title"]}), "must be one of id, projectKey").await;
    app.refused("get_myself", json!({"fields": ["id"]}), "is unknown").await;
    plain.refused("get_project_list", json!({"fields": ["id"]}), "is unknown").await;
}

#[tokio::test]
async fn a_long_list_of_short_rows_is_read_to_its_end() {
    let app = App::start(&[OPTIMIZED, ("MAX_TOKENS", "500")]).await;
    let first = app.sample.space().content.list("wikis")[0].clone();
    app.add("wikis", (1000..1200).map(|id| with(first.clone(), json!({"id": id, "name": "a"}))));
    let (mut names, mut cursor) = (Vec::new(), None);
    loop {
        let arguments = json!({"projectKey": "MOONGIFT", "fields": ["name"], "cursor": cursor});
        let page = app.ok("get_wiki_pages", arguments).await;
        names.extend(column(&page.json, "name"));
        cursor = page.cursor().map(str::to_owned);
        if cursor.is_none() {
            break;
        }
    }
    assert!(names.iter().all(Value::is_string));
    assert_eq!(names.iter().filter(|name| *name == "a").count(), 200);
}
