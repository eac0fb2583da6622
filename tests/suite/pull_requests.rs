//! From a pull request's title, branch and body to its issues.

use backlog_mcp::internal::shapes;
use serde_json::json;

use crate::support::{App, column};

#[tokio::test]
async fn a_pull_request_gives_its_issues_in_full_or_else_the_likeliest() {
    let app = App::start(&[]).await;
    let named = app.ok("get_review_context", json!({"title": "Add paging", "branch": "feature/MOONGIFT-3", "body": "Also closes MOONGIFT-12."})).await;
    assert_eq!(named.keys(), ["MOONGIFT-3", "MOONGIFT-12"]);
    assert_eq!(named.json[0], app.issue("MOONGIFT-3").await.json);
    let guessed = app
        .ok("get_review_context", json!({"title": "ログイン後のリダイレクトを修正", "branch": "patch-1"}))
        .await;
    assert!(guessed.keys()[0] == "MOONGIFT-5" && guessed.note.contains("guesses"), "{guessed:?}");
    app.refused("get_review_context", json!({"title": ""}), "title, branch or body").await;
}

#[tokio::test]
async fn what_only_looks_like_a_key_does_not_hide_the_right_issue() {
    let app = App::start(&[]).await;
    let doubtful = app.ok("get_review_context", json!({"title": "MOONGIFT 2段階でダークモードに対応"})).await;
    assert_eq!(doubtful.keys()[..2], ["MOONGIFT-2", "MOONGIFT-9"]);
    let template =
        json!({"title": "ダークモード", "body": "<!-- 課題キー 例: MOONGIFT-1 -->\n<!-- MOONGIFT-2"});
    assert_eq!(app.ok("get_review_context", template).await.keys(), ["MOONGIFT-9"]);
}

#[tokio::test]
async fn the_branch_and_the_body_speak_where_the_title_does_not() {
    let app = App::start(&[]).await;
    for pull_request in [
        json!({"title": "最終行が欠ける", "branch": "fix/csv-export"}),
        json!({"title": "WIP", "body": "The CSV export drops a row."}),
    ] {
        assert_eq!(app.ok("get_review_context", pull_request).await.keys()[0], "MOONGIFT-4");
    }
}

#[tokio::test]
async fn named_issues_share_the_budget_and_cursors_reach_every_part() {
    let app = App::start(&[]).await;
    for issue in [1008, 1009] {
        let comment = |id| shapes::comment(id, 2, 9, &"長い議論。".repeat(40));
        app.add(&format!("issues/{issue}/comments"), (1..=60).map(comment));
    }
    let both = app.ok("get_review_context", json!({"title": "MOONGIFT-8 MOONGIFT-9"})).await;
    let newest = |at: usize| column(&both.json[at]["comments"], "id").pop();
    assert_eq!([newest(0), newest(1)], [Some(json!(60)), Some(json!(60))]);

    let app = App::start(&[("MAX_TOKENS", "500")]).await;
    let (mut cursors, mut read, mut next) = (vec![String::new()], String::new(), 0);
    while let Some(cursor) = cursors.get(next) {
        let arguments = json!({"title": "MOONGIFT-3 MOONGIFT-9", "cursor": cursor});
        let answer = app.ok("get_review_context", arguments).await;
        read += &answer.text;
        for cursor in answer.note.split('"').skip(1).step_by(2).map(str::to_owned) {
            if !cursors.contains(&cursor) {
                cursors.push(cursor);
            }
        }
        next += 1;
    }
    for part in ["もっと見る", "Export bookmarks", "nextCursor", "20 件", "ログイン中の読者", "配色", "iOS"]
    {
        assert!(read.contains(part), "{part}: {cursors:?}");
    }
}
