//! What a search could not do stands in the first block, and in the log.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use backlog_mcp::internal::{Fault, shapes};
use serde_json::{Value, json};

use crate::support::{Answer, App, FULL_ACCESS, column, log, moongift};

fn unread(answer: &Answer) -> String {
    Value::from(column(&answer.json, "unread")).to_string()
}

fn logged_outcome() -> Value {
    log::take().pop().unwrap()["outcome"].take()
}

/// MOONGIFT-6 is about webhooks, and lies behind a full page of newer issues.
async fn busy_space(searches: u64) -> App {
    let app = App::start(&[]).await;
    app.add("issues", (100..220).map(|number| shapes::issue(&moongift(), number, "Weekly chores", "")));
    app.sample.space().limits = Some([600, searches, 150]);
    app
}

#[tokio::test]
async fn the_last_searches_of_a_minute_are_used() {
    let app = busy_space(72).await;
    for _ in 0..62 {
        app.ok("count_issues", json!({})).await;
    }
    let review = app.ok("get_review_context", json!({"title": "Retry failed webhook deliveries"})).await;
    assert!(review.keys()[0] == "MOONGIFT-6" && review.json[0]["match"] == "likely", "{review:?}");
    assert!(!unread(&review).contains("cut short"), "{review:?}");
    assert_eq!(app.search("kubernetes webhook").await.keys(), ["MOONGIFT-6"]);
    assert_eq!(logged_outcome(), "ok");
    assert_eq!(
        app.ok("search_docs", json!({"keyword": "release", "projectKey": "MOONGIFT"})).await.json[0]["name"],
        "リリース手順"
    );
}

#[tokio::test]
async fn a_search_cut_short_is_in_unread_or_else_an_error() {
    for (tool, argument, searches) in [("get_review_context", "title", 2), ("get_issues", "keyword", 1)] {
        let some =
            busy_space(searches).await.ok(tool, json!({argument: "exponential webhook signatures"})).await;
        assert!(some.keys() == ["MOONGIFT-6"] && some.json[0]["match"] != "likely", "{some:?}");
        assert!(unread(&some).contains("cut short") && unread(&some).contains("rate limit"), "{some:?}");
        assert_eq!(logged_outcome(), "rate_limited");

        let arguments = json!({argument: "kubernetes webhook"});
        let none = busy_space(1).await.refused(tool, arguments, "rate limit is used up").await;
        assert!(!none.text.contains("No issue matches"), "{none:?}");
        assert_eq!(logged_outcome(), "rate_limited");
    }
}

#[tokio::test]
async fn a_search_of_pages_that_left_some_out_says_so() {
    let app = App::start(&[]).await;
    app.fail("wikis", Fault::Error(400, 7));
    assert!(
        unread(&app.ok("search_docs", json!({"keyword": "permission"})).await).contains("Some wiki pages")
    );

    let app = App::start(&[]).await;
    app.add("projects", (110..115).map(|id| shapes::project(id, &format!("P{id}"), "")));
    app.refused("search_docs", json!({"keyword": "kubernetes"}), "projectKey chooses others").await;
    let whole = app.ok("search_docs", json!({"keyword": "kubernetes", "projectKey": "MOONGIFT"})).await;
    assert_eq!(whole.json, json!([]));
}

#[tokio::test]
async fn a_rate_limit_that_resets_soon_is_waited_for() {
    let refusing_once = async |time_left| {
        let mut app = App::start(&[FULL_ACCESS]).await;
        let sent = AtomicUsize::new(0);
        app.sample
            .inject(move |_| (sent.fetch_add(1, Relaxed) == 0).then(|| Fault::RetryAfter(429, "3".into())));
        app.time_left = Duration::from_secs(time_left);
        app
    };
    let waits = async |tool, arguments| {
        let (app, started) = (refusing_once(30).await, Instant::now());
        assert_eq!(app.ok(tool, arguments).await.requests.len(), 2);
        assert!(started.elapsed() >= Duration::from_secs(3));
    };
    tokio::join!(
        waits("count_issues", json!({})),
        waits("add_issue_comment", json!({"issueId": 1003, "content": "x"})),
        async { refusing_once(4).await.refused("count_issues", json!({}), "Wait 3 seconds").await },
    );
}

#[tokio::test]
async fn a_key_that_does_not_exist_is_named_in_the_first_block() {
    let app = App::start(&[]).await;
    for (tool, argument) in [("get_review_context", "title"), ("get_issues", "keyword")] {
        let answer = app.ok(tool, json!({argument: "MOONGIFT-999 ダークモードに対応する"})).await;
        assert!(answer.keys()[0] == "MOONGIFT-9" && unread(&answer).contains("MOONGIFT-999"), "{answer:?}");
    }
    let beside = app.ok("get_review_context", json!({"title": "MOONGIFT-9, MOONGIFT-999"})).await;
    assert!(unread(&beside).contains("MOONGIFT-999"), "{beside:?}");
    app.refused("get_review_context", json!({"title": "MOONGIFT-999 kubernetes"}), "MOONGIFT-999").await;

    let example =
        app.ok("get_review_context", json!({"title": "MOONGIFT-9", "body": "例: MOONGIFT-999"})).await;
    assert!(!example.text.contains("MOONGIFT-999"), "{example:?}");
}
