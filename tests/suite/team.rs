//! A team's day: the stand-up, triage, moving many issues, and pull requests.

use backlog_mcp::internal::Fault;
use backlog_mcp::internal::shapes::{self, with};
use serde_json::{Value, json};

use crate::support::{App, FENCED, column, moongift};

const WRITE_ACCESS: (&str, &str) = ("BACKLOG_ACCESS", "write");
const PULLS: &str = "projects/101/git/repositories";

/// An update with an id as long as a real space's, at this many minutes after 2026-04-19 00:00 in Tokyo.
fn activity(minute: u64) -> Value {
    let created = chrono::DateTime::from_timestamp(1_776_524_400 + minute as i64 * 60, 0).unwrap();
    let change = json!({"field": "status", "old_value": "1", "new_value": "2", "type": "standard"});
    let (kind, comment, changes) = match minute / 20 % 3 {
        0 => (1, json!(null), json!([])),
        1 => (2, json!({"id": 1, "content": ""}), json!([change])),
        _ => (3, json!({"id": 1, "content": "確認しました。ステージングで再現します。"}), json!([])),
    };
    let content = json!({
        "id": 1003, "key_id": 123, "summary": "ブックマーク一覧にページングを追加", "description": "説明。".repeat(300),
        "comment": comment, "changes": changes,
    });
    json!({
        "id": 81_000_000 + minute, "project": moongift(), "type": kind, "content": content, "createdUser": shapes::user(2),
        "created": created.format("%FT%TZ").to_string(),
    })
}

#[tokio::test]
async fn a_stand_up_gets_a_day_in_short_rows() {
    let app = App::start(&[FENCED]).await;
    // 72 on the 19th, and 68 from midnight of the 20th.
    app.add("space/activities", (0..140).map(|step| activity(step * 20)));
    for (tool, which) in [
        ("get_space_activities", json!({})),
        ("get_space_activities", json!({"projectKey": "MOONGIFT"})),
        ("get_user_recent_updates", json!({"userId": "山田太郎"})),
    ] {
        let day = app.ok(tool, with(which, json!({"since": "2026/4/20"}))).await;
        assert_eq!(
            (column(&day.json, "id").len(), &day.json[67]["created"]),
            (68, &json!("2026-04-20T00:00+09:00"))
        );
        let tokens = bpe_openai::o200k_base().count(&day.text) / 68;
        println!("{tokens} tokens a row");
        assert!(tokens <= 75 && day.note.is_empty(), "{tokens} {}", day.note);
    }
    let first =
        app.ok("get_space_activities", json!({"since": "2026-04-19 0:10", "order": "asc", "count": 2})).await;
    assert_eq!(column(&first.json, "id"), [81_000_020, 81_000_040]);
    assert_eq!(first.note, "More may follow: repeat with minId=81000040.");
    assert_eq!(app.ok("get_space_activities", json!({"since": "2099-01-01"})).await.json, json!([]));
    assert!(
        app.refused("get_space_activities", json!({"since": "soon"}), "yesterday").await.requests.is_empty()
    );
}

#[tokio::test]
async fn a_period_too_long_to_read_says_where_it_goes_on() {
    let app = App::start(&[("MAX_TOKENS", "100000")]).await;
    app.sample.space().readings.inclusive_id_bounds = true;
    app.add("space/activities", (0..1100).map(activity));
    let newest = app.ok("get_space_activities", json!({"since": "2026-04-19"})).await;
    let ids = column(&newest.json, "id");
    assert!(
        newest.json[ids.len() - 1]["searched"].to_string().contains(&format!("maxId={}", ids[ids.len() - 1]))
    );
    let rest = app.ok("get_space_activities", json!({"since": "2026-04-19", "maxId": ids.last()})).await;
    assert_eq!(ids.len() + column(&rest.json, "id").len(), 1100);
}

/// Issues 101 and up. Every tenth has no assignee, every other no milestone, and every fourth no due date.
fn add_backlog(app: &App, count: u64) {
    app.sample.space().content.list_mut("issues").clear();
    let issue = |number: u64| {
        let fields = json!({
            "assignee": (!number.is_multiple_of(10)).then(|| shapes::user(1 + number % 2)),
            "milestone": Vec::from_iter((!number.is_multiple_of(2)).then(|| shapes::version(&moongift(), 22, "v1.3"))),
            "dueDate": (!number.is_multiple_of(4)).then_some("2026-05-01T00:00:00Z"),
        });
        with(shapes::issue(&moongift(), number, "一覧が遅い", ""), fields)
    };
    app.add("issues", (101..101 + count).map(issue));
}

#[tokio::test]
async fn triage_finds_what_is_not_set_and_says_how_far_it_looked() {
    let app = App::start(&[FENCED]).await;
    add_backlog(&app, 240);
    for (filter, count) in [
        (json!({"assignee": ["none"]}), 24),
        (json!({"assignee": "未設定", "status": "not closed"}), 24),
        (json!({"assigneeId": ["Unassigned", 1]}), 120),
        (json!({"assignee": ["me", "なし"]}), 120),
        (json!({"milestone": "none"}), 120),
        (json!({"dueDate": "none"}), 60),
        (json!({"dueDate": "2026/5/1"}), 180),
        (json!({"dueDate": "未設定", "assignee": "none", "milestone": "未設定"}), 12),
    ] {
        assert_eq!(app.ok("count_issues", filter.clone()).await.json["count"], count, "{filter}");
        let rows = app.ok("get_issues", with(filter.clone(), json!({"count": 100}))).await;
        assert_eq!(rows.keys().len(), count.min(100), "{filter}");
    }
    let first = app.ok("get_issues", json!({"assignee": "none"})).await;
    assert!(
        first.json[19]["searched"].to_string().contains("200 issues") && first.note.contains("offset=200"),
        "{first:?}"
    );
    let rest = app.ok("get_issues", json!({"assignee": "none", "offset": 200})).await;
    assert_eq!(rest.keys(), ["MOONGIFT-140", "MOONGIFT-130", "MOONGIFT-120", "MOONGIFT-110"]);
    assert!(rest.json[3]["searched"].to_string().contains("to the last"), "{rest:?}");

    let ranked = app.ok("get_issues", json!({"assignee": "none", "keyword": "一覧"})).await;
    assert!(
        column(&ranked.json, "assignee") == vec![Value::Null; 10] && ranked.note.contains("sort"),
        "{ranked:?}"
    );
    app.add("projects/101/categories", [shapes::label(&moongift(), 19, "なし")]);
    assert!(
        app.ok("count_issues", json!({"category": "なし"})).await.last_request().contains("categoryId[]=19")
    );
}

#[tokio::test]
async fn triage_that_stops_short_is_not_taken_for_complete() {
    let app = App::start(&[FENCED]).await;
    add_backlog(&app, 1100);
    let count = app.ok("count_issues", json!({"assignee": "none"})).await.json;
    assert!(count["atLeast"] == 100 && count.get("count").is_none(), "{count}");
    for issue in app.sample.space().content.list_mut("issues").iter_mut().skip(50) {
        issue["assignee"] = shapes::user(1);
    }
    app.refused("get_issues", json!({"assignee": "none"}), "offset=1000").await;
}

#[tokio::test]
async fn twelve_issues_move_in_one_call_with_a_short_row_each() {
    let app = App::start(&[WRITE_ACCESS, FENCED]).await;
    app.sample.space().stores_updates = true;
    app.ok("update_issue", json!({"issueKey": "MOONGIFT-2", "status": "レビュー待ち", "milestone": "v1.3"}))
        .await;
    app.fail("MOONGIFT-7", Fault::Error(403, 5));
    let mut keys = Vec::from_iter((1..=12).map(|number| format!("MOONGIFT-{number}")));
    keys.extend([format!("{}/view/MOONGIFT-1", app.sample.url), "moongift-999、PAYROLL-1".into()]);

    let moved = app
        .ok("update_issues", json!({"issueKeys": keys, "status": "レビュー待ち", "milestone": "v1.3"}))
        .await;
    let mut expected = ["updated"; 14];
    (expected[1], expected[6], expected[12], expected[13]) = ("already so", "failed", "failed", "failed");
    assert_eq!(column(&moved.json, "result"), expected);
    assert!(
        moved.note.starts_with("3 of 14") && bpe_openai::o200k_base().count(&moved.text) < 14 * 45,
        "{moved:?}"
    );
    assert!(moved.requests.iter().all(|seen| !seen.path.contains("PAYROLL")));
    assert_eq!(
        app.ok("count_issues", json!({"status": "レビュー待ち", "milestone": "v1.3"})).await.json["count"],
        11
    );

    app.sample.inject(|seen| (seen.method == "PATCH").then_some(Fault::Error(403, 5)));
    let none =
        app.ok("update_issues", json!({"issueKeys": ["MOONGIFT-7", "MOONGIFT-8"], "statusId": 3})).await;
    assert_eq!(column(&none.json, "result"), ["failed"; 2]);

    let many = Vec::from_iter((1..=51).map(|number| format!("MOONGIFT-{number}")));
    for (arguments, words) in [
        (json!({"issueKeys": keys, "status": "おわり"}), "Choices"),
        (json!({"issueKeys": keys, "milestone": []}), "name it in clear"),
        (json!({"issueKeys": many, "status": "完了"}), "1 to 50"),
        (json!({"issueKeys": ["MOONGIFT-1", "x"], "status": "完了"}), "no key"),
    ] {
        assert!(!app.refused("update_issues", arguments, words).await.wrote());
    }
}

#[tokio::test]
async fn a_batch_stops_at_the_rate_limit_and_names_the_rest() {
    let app = App::start(&[WRITE_ACCESS]).await;
    app.sample.space().limits = Some([60, 15, 5]);
    let keys = Vec::from_iter((1..=8).map(|number| format!("MOONGIFT-{number}")));
    let moved = app.ok("update_issues", json!({"issueKeys": keys, "clear": "dueDate"})).await;
    assert_eq!(column(&moved.json, "result"), [&["updated"; 5][..], &["not tried"; 3]].concat());
    assert_eq!(moved.requests.iter().filter(|seen| seen.method == "PATCH").count(), 5);
}

#[tokio::test]
async fn the_pull_requests_that_wait_for_me_come_from_every_repository() {
    let app = App::start(&[FENCED]).await;
    for (id, name) in [(43, "api"), (44, "batch")] {
        let repository = shapes::repository(&moongift(), id, name);
        let pull = |number: u64| {
            let fields = json!({"assignee": shapes::user(number), "created": shapes::day(id - 23)});
            with(shapes::pull_request(&repository, number, "x", "x", &Value::Null), fields)
        };
        app.add(&format!("{PULLS}/{id}/pullRequests"), [pull(1), pull(2)]);
        app.add(PULLS, [repository]);
    }
    let mine = json!({"projectKey": "MOONGIFT", "assignee": "me", "statusId": 1});
    let rows = app.ok("get_pull_requests", mine.clone()).await.json;
    assert_eq!(column(&rows, "repoName"), ["batch", "api"]);
    assert_eq!(rows[1]["url"], format!("{}/git/MOONGIFT/api/pullRequests/1", app.sample.url));
    let page = app.ok("get_pull_requests", json!({"projectKey": "MOONGIFT", "offset": 3, "count": 2})).await;
    assert!(column(&page.json, "repoName") == ["api", "web"] && page.note.contains("offset=5"), "{page:?}");

    app.fail("44/pullRequests", Fault::Error(500, 1));
    let rows = app.ok("get_pull_requests", mine.clone()).await.json;
    assert_eq!(rows[0]["notSearched"]["repositories"], json!(["batch"]));
    app.refused("get_pull_requests", with(mine, json!({"assignee": "Jane"})), "batch").await;
}

#[tokio::test]
async fn a_pasted_pull_request_opens() {
    let app = App::start(&[FENCED]).await;
    let url = |path: &str| json!({"url": format!("{}/{path}", app.sample.url)});
    for path in ["git/MOONGIFT/web/pullRequests/1", "git/MOONGIFT/web/pullRequests/1/diff#comment-601"] {
        assert_eq!(app.ok("get_pull_request", url(path)).await.json["number"], 1);
        assert_eq!(app.ok("get_pull_request_comments", url(path)).await.json[0]["id"], 601);
    }
    app.refused("get_pull_request", url("git/PAYROLL/payroll/pullRequests/1"), "No such project").await;
    app.refused("get_pull_request", url("view/MOONGIFT-3"), "no pull request").await;
    let mut contradicted = url("git/MOONGIFT/web/pullRequests/1");
    contradicted["repoName"] = json!("other");
    app.refused("get_pull_request", contradicted, "url and repoName disagree").await;
    let elsewhere = json!({"url": "https://git.example/acme/web/pull/1"});
    assert!(app.refused("get_pull_request", elsewhere, "get_review_context").await.requests.is_empty());
}
