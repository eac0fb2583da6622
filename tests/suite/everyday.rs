//! What a developer asks for from an editor.

use backlog_mcp::internal::Fault;
use backlog_mcp::internal::shapes::{self, named, with};
use serde_json::{Value, json};

use crate::support::{App, FENCED, FULL_ACCESS, column, moongift};

#[tokio::test]
async fn my_unfinished_issues_include_those_in_custom_statuses() {
    let app = App::start(&[]).await;
    for (number, status) in [(6, 2), (7, 3), (8, 4), (9, 5)] {
        let fields = json!({"assignee": shapes::user(1), "status": shapes::status(&moongift(), status)});
        app.edit(&format!("MOONGIFT-{number}"), fields);
    }
    for status in
        [json!("not closed"), json!(["完了以外"]), json!("Not_Closed"), json!("未完了"), json!("not 完了")]
    {
        let mine = json!({"assignee": "me", "status": status});
        let rows = app.ok("get_issues", mine.clone()).await;
        assert_eq!(rows.keys(), ["MOONGIFT-9", "MOONGIFT-7", "MOONGIFT-6", "MOONGIFT-5"], "{status}");
        assert_eq!(app.ok("count_issues", mine).await.json["count"], 4);
    }
    for tool in ["get_issues", "count_issues"] {
        let open = app.ok(tool, json!({"status": ["Open"]})).await;
        assert!(
            open.last_request().ends_with(" statusId[]=1") && open.note.contains("\"not closed\""),
            "{open:?}"
        );
    }
}

#[tokio::test]
async fn statuses_can_be_left_out_together_and_across_many_projects() {
    let app = App::start(&[]).await;
    let ids = async |status: Value| {
        let answer = app.ok("count_issues", json!({"status": status})).await;
        answer.requests.last().unwrap().all("statusId[]").collect::<Vec<_>>().join(" ")
    };
    for id in 103..120 {
        app.sample.space().content.add_project(&shapes::project(id, &format!("P{id}"), ""), &[1]);
    }
    app.add("projects/119/statuses", [named((77, "Not started"))]);
    assert_eq!(ids(json!(["not closed", "処理済み以外"])).await, "1 2 5 77");
    assert_eq!(ids(json!("not started")).await, "77");
    app.refused("count_issues", json!({"status": "not finished yet"}), "Choices").await;
    let none = ["未対応以外", "処理中以外", "処理済み以外", "完了以外"];
    app.refused("count_issues", json!({"projectKey": "P103", "status": none}), "every status").await;
}

#[tokio::test]
async fn a_report_picks_its_fields_from_every_kind_of_row() {
    let fields = json!({"fields": ["estimatedHours", "actual_hours", "milestones", "keyId"]});
    for format in ["compact", "full"] {
        let app = App::start(&[("RESPONSE_FORMAT", format)]).await;
        for search in [
            json!({"keyword": "MOONGIFT-3"}),
            json!({"keyword": "ブックマーク一覧 ページング"}),
            json!({"keyword": "ページング", "sort": "updated"}),
            json!({"milestone": "v1.3"}),
        ] {
            let row = app.ok("get_issues", with(search.clone(), fields.clone())).await.json[0].take();
            let picked =
                ["issueKey", "estimatedHours", "actualHours", "keyId"].map(|name| row.get(name).cloned());
            assert_eq!(json!(picked), json!(["MOONGIFT-3", 6.5, null, 3]), "{search}");
            assert_eq!(column(&row["milestone"], "name"), ["v1.3"]);
            assert!(row.get("actualHours").is_some() && row.get("summary").is_none(), "{row}");
        }
    }
}

#[tokio::test]
async fn any_field_of_an_issue_can_be_picked_and_no_other() {
    let app = App::start(&[]).await;
    let issue = shapes::issue(&moongift(), 1, "", "");
    let names: Vec<_> = issue.as_object().unwrap().keys().collect();
    let rows = app.ok("get_issues", json!({"fields": names, "count": 1})).await;
    let missing: Vec<_> = names.into_iter().filter(|name| rows.json[0].get(name).is_none()).collect();
    assert!(missing == ["stars"] && rows.note.contains("does not hold stars"), "{rows:?}");
    assert!(!rows.text.contains("example.com"));
    assert!(app.refused("get_issues", json!({"fields": ["hours"]}), "actualHours").await.requests.is_empty());
}

fn add_activities(app: &App) {
    let change =
        |field, old, new| json!({"field": field, "old_value": old, "new_value": new, "type": "standard"});
    let changes =
        [change("status", "2", "5"), change("resolution", "", "0"), change("estimatedHours", "2", "3")];
    let contents = [
        (
            2,
            json!({"id": 1003, "key_id": 3, "summary": "x", "comment": {"id": 503, "content": ""}, "changes": changes}),
        ),
        (
            14,
            json!({"tx_id": 1, "link": [{"id": 1004, "key_id": 4, "title": "x"}], "changes": [change("priority", "", "2")]}),
        ),
        (6, json!({"id": 51, "name": "API設計ガイド", "content": "x"})),
        (
            19,
            json!({"id": 411, "number": 1, "repository": {"id": 41, "name": "web"}, "changes": [change("status", "1", "2")]}),
        ),
    ];
    let activity = |(id, (kind, content))| json!({"id": id, "project": moongift(), "type": kind, "content": content, "createdUser": shapes::user(2)});
    app.add("space/activities", (80..).zip(contents).map(activity));
}

#[tokio::test]
async fn a_projects_activities_say_who_changed_what() {
    let app = App::start(&[]).await;
    add_activities(&app);
    let answer = app.ok("get_space_activities", json!({"projectKey": "moongift", "order": "asc"})).await;
    assert_eq!(column(&answer.json, "id"), [71, 73, 80, 81, 82, 83]);
    let changes =
        json!({"status": "処理中 → レビュー待ち", "resolution": "→ 対応済み", "estimatedHours": "2 → 3"});
    let rows = [
        json!({"typeName": "issue updated", "issueKey": "MOONGIFT-3", "summary": "x", "changes": changes}),
        json!({"typeName": "several issues updated", "issueKeys": ["MOONGIFT-4"], "changes": {"priority": "→ 高"}}),
        json!({"typeName": "wiki page updated", "projectKey": "MOONGIFT", "wikiId": 51, "name": "API設計ガイド"}),
        // A pull request's statuses are not an issue's.
        json!({"typeName": "pull request updated", "projectKey": "MOONGIFT", "repoName": "web", "number": 1, "changes": {"status": "1 → 2"}}),
    ];
    for (at, row) in rows.into_iter().enumerate() {
        assert_eq!(answer.json[at + 2], with(json!({"id": 80 + at, "user": "山田 太郎"}), row));
    }
}

#[tokio::test]
async fn activities_outlive_their_names_and_the_full_format_adds_none() {
    let app = App::start(&[FENCED]).await;
    add_activities(&app);
    app.fail("statuses", Fault::Error(403, 5));
    let answer = app.ok("get_user_recent_updates", json!({"userId": "山田太郎", "activityTypeId": 2})).await;
    assert!(answer.json[0]["changes"]["status"] == "2 → 5" && answer.note.contains("are ids"), "{answer:?}");

    let app = App::start(&[("RESPONSE_FORMAT", "full")]).await;
    add_activities(&app);
    let answer = app.ok("get_space_activities", json!({})).await;
    assert!(
        answer.requests.len() == 1
            && !["typeName", "issueKey", "_name"].iter().any(|added| answer.text.contains(added))
    );
}

#[tokio::test]
async fn a_writer_is_told_of_backlog_notation() {
    let text = "## 再現手順\n1. `make` する";
    let pull = json!({"projectKey": "MOONGIFT", "repoName": "web", "number": 1});
    let writes = [
        ("add_issue", json!({"projectKey": "MOONGIFT", "summary": "x"})),
        ("add_wiki", json!({"projectKey": "MOONGIFT", "name": "x", "content": text})),
        ("update_issue", json!({"issueId": 1003, "comment": text})),
        ("update_issue", json!({"issueId": 1003, "append": text})),
        ("add_issue_comment", json!({"issueId": 1003, "content": text})),
        ("update_issue_comment", json!({"issueId": 1003, "commentId": 505, "content": text})),
        ("update_wiki", json!({"wikiId": 51, "content": text})),
        ("update_pull_request", with(pull.clone(), json!({"description": text}))),
        ("add_pull_request_comment", with(pull, json!({"content": text}))),
    ];
    for rule in ["backlog", "markdown"] {
        let app = App::start(&[FULL_ACCESS]).await;
        app.sample.space().content.list_mut("projects")[0]["textFormattingRule"] = rule.into();
        for (tool, arguments) in &writes {
            let note = app.ok(tool, arguments.clone()).await.note;
            assert_eq!(note.contains("Backlog notation"), rule == "backlog", "{tool}: {note}");
        }
        let fitting = json!({"issueId": 1003, "content": "* 見出し\n** 小見出し\n- ''太字''"});
        let answer = app.ok("add_issue_comment", fitting).await;
        assert!(answer.note.is_empty() && answer.requests.len() == 1, "{answer:?}");
    }
}

#[tokio::test]
async fn a_writer_is_shown_the_template_that_an_issue_does_not_follow() {
    let app = App::start(&[FULL_ACCESS]).await;
    let template = "## 再現手順\r\n(ここに書く)\r\n\r\n## 期待する結果\r\n";
    let templates = json!({"templateSummary": "【不具合】", "templateDescription": template});
    let bug = with(shapes::issue_type(&moongift(), 0), templates);
    app.sample.space().content.list_mut("projects/101/issueTypes")[0] = bug;
    let add = async |fields| {
        app.ok("add_issue", with(json!({"projectKey": "MOONGIFT", "summary": "落ちる"}), fields)).await
    };

    app.fail("issueTypes", Fault::Error(500, 1));
    assert_eq!(add(json!({"issueTypeId": 1010})).await.note, "", "a hint is not worth a failed write");
    app.sample.inject(|_| None);
    for kind in [json!({"issueTypeId": 1010}), json!({"issueType": "Bug"})] {
        let answer = add(kind).await;
        assert_eq!(
            (&answer.json["templateSummary"], &answer.json["templateDescription"]),
            (&json!("【不具合】"), &json!(template))
        );
        assert!(answer.note.contains("template") && !answer.note.contains("再現手順"), "{}", answer.note);
    }
    let followed = json!({"issueType": "Bug", "summary": "【不具合】落ちる", "description": "## 再現手順\n開く\n## 期待する結果\n見える"});
    assert_eq!((add(followed).await.note, add(json!({})).await.note), (String::new(), String::new()));
}
