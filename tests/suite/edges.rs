//! Spaces and answers that differ from the usual: stricter, slower, deeper or larger.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use backlog_mcp::internal::{Fault, shapes};
use serde_json::json;

use crate::support::{App, FENCED, column, event, moongift};

const DOCUMENT: &str = "0193a1b2c3d4e5f60718293a4b5c6d7e";

fn nested(opening: &str, inside: &str, levels: usize) -> String {
    format!("{}{inside}{}", opening.repeat(levels), "]}".repeat(levels))
}

#[tokio::test]
async fn a_deeply_nested_document_or_tree_is_read_in_either_format() {
    let list = nested(r#"{"type":"node","content":["#, r#"{"text":"奥"}"#, 31 * 2 + 8);
    let document =
        format!(r#"{{"id":"{DOCUMENT}","projectId":101,"title":"入れ子","plain":"奥の項目","json":{list}}}"#);
    let tree = |levels| nested(r#"{"name":"階層","children":["#, r#"{"name":"最深部"}"#, levels);
    for format in ["compact", "full"] {
        let app = App::start(&[("RESPONSE_FORMAT", format)]).await;
        // The answers are too deep for the tests' own parser, so they are read as text.
        let text = async |tool, arguments| {
            app.send(&event::call(tool, arguments)).await.body["result"]["content"][0]["text"].to_string()
        };
        app.fail(DOCUMENT, Fault::Body(200, document.clone()));
        assert!(text("get_document", json!({"documentId": DOCUMENT})).await.contains("奥の項目"));
        app.fail("documents", Fault::Body(200, format!("[{document}]")));
        assert!(text("get_documents", json!({})).await.contains("奥の項目"));
        for (levels, words) in [(70, "最深部"), (190, "最深部"), (5000, "nested more than 400 levels")]
        {
            app.fail("tree", Fault::Body(200, tree(levels)));
            assert!(
                text("get_document_tree", json!({"projectKey": "MOONGIFT"})).await.contains(words),
                "{levels}"
            );
        }
    }
}

#[tokio::test]
async fn a_space_that_needs_project_ids_is_given_them() {
    let app = App::start(&[]).await;
    app.sample.space().readings.needs_project_ids = true;
    assert!(app.search("bookmarks").await.keys().contains(&json!("MOONGIFT-3")));
    let count = app.ok("count_issues", json!({})).await;
    assert_eq!(
        (count.searches(), count.last_request().as_str()),
        (1, "GET /issues/count projectId[]=101 projectId[]=102")
    );
}

#[tokio::test]
async fn one_refusal_does_not_change_what_later_calls_send() {
    let app = App::start(&[]).await;
    app.fail("", Fault::Error(400, 7));
    app.refused("get_issue", json!({"issueKey": "MOONGIFT-9"}), "parameter invalid").await;
    app.fail("count", Fault::Error(400, 7));
    app.refused("count_issues", json!({}), "parameter invalid").await;
    app.sample.inject(|_| None);
    assert_eq!(app.issue("MOONGIFT-9").await.requests[0].get("expand[]"), Some("childIssueSummary"));
    assert_eq!(app.ok("count_issues", json!({})).await.last_request(), "GET /issues/count");
}

#[tokio::test]
async fn a_page_over_the_size_limit_is_read_in_quarters_or_else_names_a_cure_that_works() {
    let app = App::start(&[FENCED]).await;
    let too_large_from = |rows: u64| {
        app.sample.inject(move |seen| (seen.number("count") >= Some(rows)).then_some(Fault::Endless));
    };
    app.add("issues", (100..160).map(|number| shapes::issue(&moongift(), number, "sitemap", "")));
    too_large_from(50);
    let listed = app
        .ok("get_issues", json!({"keyword": "sitemap", "sort": "created", "offset": 2, "count": 100}))
        .await;
    assert_eq!(column(&listed.json, "id"), (1100..1158).rev().collect::<Vec<_>>());
    assert_eq!(app.search("sitemap").await.keys().len(), 10);
    assert_eq!(
        app.ok("search_docs", json!({"keyword": "permission"})).await.json[0]["title"],
        "Coding conventions"
    );

    too_large_from(10);
    app.refused("get_issues", json!({"keyword": "sitemap"}), "get_issues with sort and a low count").await;
    assert_eq!(
        app.ok("get_issues", json!({"keyword": "sitemap", "sort": "updated", "count": 3})).await.keys().len(),
        3
    );
}

#[tokio::test]
async fn retry_after_is_honoured() {
    let app = App::start(&[]).await;
    let sent = AtomicUsize::new(0);
    app.sample.inject(move |_| (sent.fetch_add(1, Relaxed) == 0).then(|| Fault::RetryAfter(503, "1".into())));
    let started = Instant::now();
    assert_eq!(app.ok("get_myself", json!({})).await.requests.len(), 2);
    assert!(started.elapsed() >= Duration::from_secs(1));

    for (status, header, words) in [
        (503, "600", "wait 600 seconds"),
        (429, "20", "Wait 20 seconds"),
        (429, "Fri, 01 Jan 2100 00:00:00 GMT", "Wait 3600 seconds"),
    ] {
        let app = App::start(&[]).await;
        app.fail("", Fault::RetryAfter(status, header.into()));
        assert_eq!(app.refused("get_myself", json!({}), words).await.requests.len(), 1);
    }
}
