//! What `get_issue` gathers around an issue.

mod documents;
mod files;
mod hard_reviews;
mod marker;
mod passages;
mod requirement;
mod story;

use std::time::{Duration, Instant};

use backlog_mcp::internal::{Fault, shapes};
use serde_json::json;

use crate::support::{Answer, App, FENCED, column, log, moongift};

#[tokio::test]
async fn one_call_holds_the_changed_requirement_and_the_linked_documents() {
    let app = App::start(&[FENCED]).await;
    let issue = app.issue("MOONGIFT-3").await;
    assert_eq!(column(&issue.json["comments"], "id"), [502, 503, 505]);
    assert!(issue.json["comments"][1]["content"].as_str().unwrap().contains("20 件"));
    assert!(issue.json["parent"]["description"].as_str().unwrap().contains("ログイン中の読者"));
    assert_eq!(column(&issue.json["children"], "issueKey"), ["MOONGIFT-12"]);
    assert_eq!(column(&issue.json["relatedIssues"], "issueKey"), ["MOONGIFT-4"]);
    assert_eq!(column(&issue.json["attachments"], "id"), [81, 82, 83, 84]);
    let linked = &issue.json["linkedDocuments"];
    assert!(
        linked[0]["content"].as_str().unwrap().contains("400 を返し")
            && linked[1]["plain"].as_str().unwrap().contains("nextCursor")
    );
    assert_eq!(issue.note, "");
}

#[tokio::test]
async fn nothing_is_asked_for_a_part_known_to_be_empty_or_turned_off() {
    let app = App::start(&[]).await;
    let paths: Vec<_> = app.issue("MOONGIFT-9").await.requests.into_iter().map(|seen| seen.path).collect();
    assert_eq!(
        paths,
        ["issues/MOONGIFT-9", "issues/MOONGIFT-9/comments", "issues/MOONGIFT-9/relatedIssues", "issues"]
    );
    let alone = app.ok("get_issue", json!({"issueKey": "MOONGIFT-3", "context": false})).await;
    assert!(alone.requests.len() == 1 && alone.json.get("comments").is_none());
}

#[tokio::test]
async fn the_discussion_is_reached_past_runs_of_changes_within_thirty_requests() {
    let app = App::start(&[]).await;
    app.add("issues/1003/comments", (1000..1250).map(|id| shapes::change(id, 15, "status", "a", "b")));
    let issue = app.issue("MOONGIFT-3").await;
    assert_eq!(
        (column(&issue.json["comments"], "id"), issue.note.as_str()),
        (vec![json!(502), json!(503), json!(505)], "")
    );

    app.add("issues/1003/comments", (2000..5000).map(|id| shapes::change(id, 15, "status", "a", "b")));
    let issue = app.issue("MOONGIFT-3").await;
    assert!(issue.requests.len() <= 30 && issue.note.contains("get_issue_comments with maxId="), "{issue:?}");
    assert_eq!(column(&issue.json["linkedDocuments"], "url").len(), 2);
}

#[tokio::test]
async fn the_first_three_links_into_this_space_are_followed() {
    let app = App::start(&[]).await;
    app.add(
        "wikis",
        [
            shapes::wiki(&moongift(), 53, "運用/当番 表", "月曜に交代"),
            shapes::wiki(&moongift(), 54, "四つ目", "x"),
        ],
    );
    let url = &app.sample.url;
    let text = format!(
        "https://other.backlog.com/alias/wiki/51 [[MOONGIFT-1]] [手順]({url}/alias/wiki/52) [[リリース手順]] {url}/wiki/MOONGIFT/運用%2F当番+表を参照"
    );
    app.edit("MOONGIFT-9", json!({"description": text}));
    app.add("issues/1009/comments", [shapes::comment(700, 2, 9, "[[API設計ガイド]] と [[四つ目]]")]);
    let issue = app.issue("MOONGIFT-9").await;
    assert_eq!(column(&issue.json["linkedDocuments"], "id"), [52, 53, 51]);
    assert_eq!(
        column(&issue.json["unread"], "what"),
        ["[[四つ目]]", "https://other.backlog.com/alias/wiki/51"]
    );
    assert_eq!(app.follow(&issue.json["unread"][0]).await.json[0]["id"], 54);
}

#[tokio::test]
async fn a_part_that_fails_is_named_and_the_rest_is_returned() {
    const PARTS: [&str; 5] = ["comments", "parent", "children", "relatedIssues", "linkedDocuments"];
    for (path, part, named) in [
        ("comments", "comments", "comments"),
        ("issues/1001", "parent", "parent"),
        ("issues", "children", "children"),
        ("relatedIssues", "relatedIssues", "related issues"),
    ] {
        let app = App::start(&[]).await;
        app.fail(path, Fault::Error(500, 1));
        let issue = app.issue("MOONGIFT-3").await;
        assert!(
            issue.note.contains(&format!("The {named} of MOONGIFT-3 could not"))
                && issue.requests.len() <= 30,
            "{issue:?}"
        );
        app.sample.inject(|_| None);
        let entry = issue.json["unread"]
            .as_array()
            .unwrap()
            .iter()
            .find(|entry| entry["what"] == format!("The {named} of MOONGIFT-3"));
        app.follow(entry.unwrap()).await;
        assert!(
            PARTS.iter().all(|other| issue.json.get(other).is_some() == (*other != part)),
            "{part}: {issue:?}"
        );
    }
}

#[tokio::test]
async fn an_older_enterprise_without_expand_or_related_issues_is_served() {
    let app = App::start(&[]).await;
    app.sample.inject(|seen| {
        seen.get("expand[]")
            .map(|_| Fault::Error(400, 7))
            .or(seen.path.ends_with("relatedIssues").then_some(Fault::Error(400, 6)))
    });
    let issue = app.issue("MOONGIFT-3").await;
    assert_eq!((column(&issue.json["children"], "id"), issue.note.as_str()), (vec![json!(1012)], ""));
}

#[tokio::test]
async fn over_budget_the_description_and_the_newest_discussion_go_last() {
    let app = App::start(&[("MAX_TOKENS", "3000")]).await;
    let description = "要件です。".repeat(150);
    app.edit("MOONGIFT-3", json!({"description": format!("{description}[[API設計ガイド]]")}));
    app.edit("MOONGIFT-1", json!({"description": "親の説明。".repeat(2000)}));
    app.sample.space().content.list_mut("wikis")[0]["content"] = "資料の本文。".repeat(2000).into();
    app.add(
        "issues/1003/comments",
        (600..660).map(|id| shapes::comment(id, 2, 15, &"議論が続く。".repeat(10))),
    );
    let issue = app.issue("MOONGIFT-3").await;
    assert!(issue.json["description"].as_str().unwrap().starts_with(&description));
    assert_eq!(column(&issue.json["comments"], "id").last(), Some(&json!(659)));
    assert!(
        issue.json["parent"]["description"].as_str().is_none_or(|text| text.len() < 3000)
            && issue.cursor().is_some(),
        "{issue:?}"
    );
}

/// The issue, and how many round trips to a slow Backlog it took.
async fn round_trips(app: &App, key: &str) -> (Answer, usize) {
    const TRIP: Duration = Duration::from_millis(600);
    let arrivals = std::sync::Arc::new(std::sync::Mutex::new(Vec::new()));
    let noted = arrivals.clone();
    app.sample.inject(move |_| {
        noted.lock().unwrap().push(Instant::now());
        Some(Fault::Delay(TRIP))
    });
    let issue = app.issue(key).await;
    // A request starts a new trip if it may have waited for the answer to the one that started the last.
    let mut starts = arrivals.lock().unwrap().clone();
    starts.dedup_by(|later, start| *later - *start < TRIP);
    (issue, starts.len())
}

#[tokio::test]
async fn each_part_is_read_as_soon_as_what_it_depends_on_has_arrived() {
    let app = App::start(&[FENCED, ("BACKLOG_CONCURRENCY", "8")]).await;
    app.sample.space().content.files.insert(901, "添付の要件".into());
    let fields = json!({
        "parentIssueId": 1001,
        "description": format!("[[API設計ガイド]] と {}/document/MOONGIFT/0193a1b2c3d4e5f60718293a4b5c6d7e", app.sample.url),
        "attachments": [shapes::attachment(901, "a.txt", 15)],
    });
    app.edit("MOONGIFT-9", fields);
    let comment =
        |id| shapes::comment(id, 2, 9, if id == 129 { "MOONGIFT-7 の回答のとおり" } else { "了解" });
    app.add("issues/1009/comments", (1..=129).map(comment));
    let (issue, trips) = round_trips(&app, "MOONGIFT-9").await;
    for words in ["退会した読者", "添付の要件", "400 を返し", "200 と空の配列", "直近 7 日"]
    {
        assert!(issue.text.contains(words), "{words}");
    }
    assert_eq!(
        (column(&issue.json["comments"], "id").len(), issue.json.get("unread"), trips),
        (129, None, 4)
    );
}

#[tokio::test]
async fn reads_go_one_at_a_time_unless_concurrency_allows_four_round_trips() {
    for (concurrency, trips) in [("", 21), ("8", 4)] {
        let app = App::start(&[FENCED, ("BACKLOG_CONCURRENCY", concurrency)]).await;
        let (issue, took) = round_trips(&app, "MOONGIFT-3").await;
        assert_eq!((issue.requests.len(), took), (21, trips));
    }
}

#[tokio::test]
async fn a_wiki_url_ends_where_its_pages_name_does() {
    let app = App::start(&[]).await;
    let pages = [(53, "Home"), (54, "仕様"), (55, "設計（画面）")];
    app.add("wikis", pages.map(|(id, name)| shapes::wiki(&moongift(), id, name, "x")));
    for (written, page) in [
        ("**@Home**", Some(53)),
        ("`@Home`", Some(53)),
        ("【@Home】", Some(53)),
        ("（@Home）", Some(53)),
        ("@Home参照", Some(53)),
        ("See @Home.", Some(53)),
        ("@設計（画面）", Some(55)),
        ("@%E4%BB%95%E6%A7%98参照", Some(54)),
        ("@%E4%BB%95%E6%A7%98%E3%81%AE%E6%97%A7%E7%89%88", None),
        ("@仕様書", None),
        ("@Home2", None),
        ("@Home/old", None),
    ] {
        let description = written.replace('@', &format!("{}/wiki/MOONGIFT/", app.sample.url));
        app.edit("MOONGIFT-9", json!({"description": description}));
        assert_eq!(
            app.issue("MOONGIFT-9").await.json["linkedDocuments"][0]["id"].as_u64(),
            page,
            "{written}"
        );
    }
}

#[tokio::test]
async fn a_route_that_stalls_costs_only_its_own_part() {
    let mut app = App::start(&[FENCED]).await;
    app.time_left = Duration::from_secs(8);
    app.edit("MOONGIFT-1", json!({"description": "[[リリース手順]]"}));
    app.fail("comments", Fault::Stall);
    let issue = app.issue("MOONGIFT-3").await;
    for words in [
        "MOONGIFT-12",
        "Export bookmarks",
        "400 を返し",
        "nextCursor を null",
        "エラー率",
        "前のページの",
        "The comments of MOONGIFT-3",
    ] {
        assert!(issue.text.contains(words), "{words}: {issue:?}");
    }
}

#[tokio::test]
async fn reaching_our_own_allowance_is_no_fault() {
    for comments in [129, 3000] {
        let app = App::start(&[FENCED]).await;
        let name = |id| format!("資料{id}");
        app.add("wikis", (60..64).map(|id| shapes::wiki(&moongift(), id, &name(id), "本文")));
        app.edit(
            "MOONGIFT-12",
            json!({"description": (60..64).map(|id| format!("[[{}]] ", name(id))).collect::<String>()}),
        );
        app.add("issues/1012/comments", (1..=comments).map(|id| shapes::comment(id, 2, 9, "了解")));
        let issue = app.issue("MOONGIFT-12").await;
        assert!(issue.requests.len() <= 30 && issue.json["unread"].is_array(), "{issue:?}");
        assert_eq!(column(&log::take().into(), "outcome"), ["ok"]);
    }
}

#[tokio::test]
async fn the_call_for_further_children_continues_exactly() {
    let app = App::start(&[]).await;
    let child = |number: u64| {
        let fields = json!({"parentIssueId": 1009, "updated": shapes::day(1 + number % 7)});
        shapes::with(shapes::issue(&moongift(), number, "子", ""), fields)
    };
    app.add("issues", (100..230).map(child));
    let issue = app.issue("MOONGIFT-9").await;
    let rest = app.follow(&issue.json["unread"][0]).await;
    assert_eq!(
        [column(&issue.json["children"], "id"), column(&rest.json, "id")].concat(),
        Vec::from_iter(1100..1230)
    );
    assert!(issue.note.contains("sort=created, order=asc and offset=100"), "{}", issue.note);
}
