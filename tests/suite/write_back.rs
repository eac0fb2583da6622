//! A text that was read, changed a little and written back whole loses nothing.

use std::cell::Cell;

use backlog_mcp::internal::shapes::with;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::{Value, json};

use crate::support::texts::{DOCUMENT, Target, edit, targets};
use crate::support::{Answer, App, FULL_ACCESS};

fn steps(lines: usize) -> String {
    (0..lines).map(|line| format!("{line}. 手順を確認する\r\n")).collect()
}

/// The ways in which a result comes to hold a text.
#[derive(Clone, Copy, Debug)]
enum Route {
    Direct,
    /// The second page of the direct read, if there is one.
    ReadOn,
    /// As a parent's description, or as a page that an issue links to.
    InContext,
    /// As the second issue of a review, or as a hit of a search of pages.
    AmongOthers,
    Row,
}

const ROUTES: [Route; 5] = [Route::Direct, Route::ReadOn, Route::InContext, Route::AmongOthers, Route::Row];

/// The text as that route shows it, if it does.
async fn read(app: &App, target: &Target, route: Route) -> Option<String> {
    let is_issue = target.list == "issues";
    let answer = match route {
        Route::Direct | Route::ReadOn => {
            let mut answer = app.ok(target.reader, target.which.clone()).await;
            if let (Route::ReadOn, Some(cursor)) = (route, answer.cursor()) {
                answer = app.ok(target.reader, with(target.which.clone(), json!({"cursor": cursor}))).await;
            }
            return answer.json[target.field].as_str().map(str::to_owned);
        }
        Route::InContext => {
            let links = format!("{0}/alias/wiki/51 {0}/document/MOONGIFT/{DOCUMENT}", app.sample.url);
            app.edit("MOONGIFT-9", json!({"parentIssueId": 1001, "description": links}));
            app.issue("MOONGIFT-9").await
        }
        Route::AmongOthers if is_issue => {
            app.ok("get_review_context", json!({"title": "MOONGIFT-5 MOONGIFT-1"})).await
        }
        Route::Row if is_issue => {
            app.ok("get_issues", json!({"sort": "created", "order": "asc", "count": 1})).await
        }
        Route::Row if target.list == "documents" => app.ok("get_documents", json!({})).await,
        Route::AmongOthers | Route::Row => app.ok("search_docs", json!({"keyword": "手順"})).await,
    };
    let id = app.sample.space().content.list(target.list)[0]["id"].clone();
    text_of(&answer.json, &id, target.field)
}

fn text_of(value: &Value, id: &Value, field: &str) -> Option<String> {
    match value {
        Value::Object(_) if value["id"] == *id => {
            value[field].as_str().or(value["excerpt"].as_str()).map(str::to_owned)
        }
        Value::Object(fields) => fields.values().find_map(|value| text_of(value, id, field)),
        Value::Array(items) => items.iter().find_map(|value| text_of(value, id, field)),
        _ => None,
    }
}

fn is_refused(answer: &Answer) -> bool {
    answer.is_error && answer.text.contains("allowLoss: true") && !answer.wrote()
}

#[tokio::test]
async fn a_long_text_is_shortened_only_on_purpose_however_it_was_read() {
    let app = App::start(&[FULL_ACCESS]).await;
    let long = steps(6000);
    for target in targets() {
        for route in ROUTES {
            target.store(&app.sample, &*long);
            let Some(read) = read(&app, &target, route).await else {
                // An issue's context leaves out a long page that has nothing on the issue.
                assert!(
                    matches!(route, Route::InContext) && target.list != "issues",
                    "{} {route:?}",
                    target.tool
                );
                continue;
            };
            for new in [read.replacen("確認", "実施", 1), format!("{read}\n追記")] {
                let answer = target.write(&app, &json!({target.parameter: new})).await;
                assert!(is_refused(&answer), "{} {route:?}: {}", target.tool, answer.text);
            }
        }
        for meant in [
            json!({target.parameter: "短い", "allowLoss": true}),
            json!({target.parameter: long.replacen("確認", "実施", 1)}),
        ] {
            assert!(meant[target.parameter] == target.sent(&target.write(&app, &meant).await));
        }
    }
}

#[tokio::test]
async fn so_is_every_other_text_that_a_tool_replaces() {
    let app = App::start(&[FULL_ACCESS]).await;
    let pull = |more| with(json!({"projectKey": "MOONGIFT", "repoName": "web", "number": 1}), more);
    let (long, cut) = (steps(300), steps(100));
    app.edit(
        "MOONGIFT-3",
        json!({"customFields": [{"id": 31, "fieldTypeId": 2, "name": "x", "value": long}]}),
    );
    let pulls = "projects/101/git/repositories/41/pullRequests";
    for (list, field) in [
        ("issues/1003/comments", "content"),
        (pulls, "description"),
        (&format!("{pulls}/411/comments"), "content"),
        ("projects/101/versions", "description"),
        ("watchings", "note"),
    ] {
        app.sample.space().content.list_mut(list).iter_mut().for_each(|row| row[field] = long.clone().into());
    }
    for (tool, arguments) in [
        ("update_issue", json!({"issueId": 1003, "customFields": [{"id": 31, "value": cut}]})),
        ("update_issue_comment", json!({"issueId": 1003, "commentId": 505, "content": cut})),
        ("update_pull_request", pull(json!({"description": cut}))),
        ("update_pull_request_comment", pull(json!({"commentId": 601, "content": cut}))),
        ("update_version_milestone", json!({"projectId": 101, "id": 21, "name": "v", "description": cut})),
        ("update_watching", json!({"watchId": 71, "note": cut})),
    ] {
        assert!(is_refused(&app.call(tool, arguments.clone()).await), "{tool}");
        assert!(app.ok(tool, with(arguments, json!({"allowLoss": true}))).await.wrote());
    }
}

/// Lines that often repeat, some with what results hide. The first holds the one word that gets changed.
fn any_text() -> impl Strategy<Value = String> {
    let plain = [
        "手順を確認する。",
        "- [ ] 一覧は 20 件ずつ表示する",
        "Return 404 when it is missing.",
        "## 仕様",
        "| a | b |",
        "",
    ];
    let hiding = ["上\u{200B}限\u{E0041}", "redis://app:hunter2@cache"];
    let line = prop_oneof![
        100 => prop::sample::select(plain.to_vec()).prop_map(str::to_owned),
        100 => "[a-zあ-ん一-龠0-9]{1,40}",
        1 => prop::sample::select(hiding.to_vec()).prop_map(str::to_owned),
    ];
    let lines = prop_oneof![0..4usize, 0..40usize, 0..400usize]
        .prop_flat_map(move |count| prop::collection::vec(line.clone(), count));
    (lines, prop::sample::select(vec!["\n", "\r\n"]))
        .prop_map(|(lines, end)| Vec::from_iter(["手順 OLD".to_owned()].into_iter().chain(lines)).join(end))
}

#[test]
fn a_small_change_to_what_was_read_is_all_that_changes() {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    let config = Config {
        cases: 300,
        rng_seed: RngSeed::Fixed(20260402),
        failure_persistence: None,
        max_shrink_time: 10_000,
        ..Config::default()
    };
    let cases = (
        any_text(),
        prop::sample::select(targets().to_vec()),
        prop::sample::select(ROUTES.to_vec()),
        500..6000usize,
        0..4usize,
    );
    let (written, refused) = (Cell::new(0), Cell::new(0));
    let ran = TestRunner::new(config).run(&cases, |(stored, target, route, budget, kind)| {
        runtime.block_on(async {
            let app = App::start(&[FULL_ACCESS, ("MAX_TOKENS", &budget.to_string())]).await;
            app.sample.space().stores_updates = true;
            target.store(&app.sample, &*stored);
            let Some(read) = read(&app, &target, route).await else { return Ok(()) };
            let first_lines = String::from_iter(read.chars().take(30));
            let (change, expected) = match kind {
                0 => (json!({target.parameter: read.replace("OLD", "NEW")}), stored.replace("OLD", "NEW")),
                1 => (json!({target.parameter: format!("{read}\n追記")}), format!("{stored}\n追記")),
                2 => (json!({target.parameter: format!("追記\n{read}")}), format!("追記\n{stored}")),
                _ => (
                    json!({"edits": [edit(&first_lines, &first_lines.replace("OLD", "NEW"))]}),
                    stored.replace("OLD", "NEW"),
                ),
            };
            let answer = target.write(&app, &change).await;
            let now = target.stored(&app.sample);
            // An excerpt has no white space at its end.
            let is_changed = now.trim_end() == expected.trim_end()
                || (kind == 1 && now == format!("{}\n追記", stored.trim_end()));
            prop_assert!(
                if answer.is_error { now == stored } else { is_changed },
                "{change} made {now:?}: {}",
                answer.text
            );
            let count = if answer.is_error { &refused } else { &written };
            count.set(count.get() + 1);
            Ok(())
        })
    });
    ran.unwrap();
    println!("{} written, {} refused", written.get(), refused.get());
    assert!(written.get() > 50 && refused.get() > 50);
}
