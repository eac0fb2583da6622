//! Every fault of Backlog ends in time, with a true and useful answer.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use backlog_mcp::internal::{Fault, Sample, Tool, all_tools};
use serde_json::{Map, Value, json};

use crate::support::{App, FENCED, FULL_ACCESS};

const SHORT: Duration = Duration::from_secs(3);

fn comment() -> Value {
    json!({"issueId": 1003, "content": "x"})
}

#[tokio::test]
async fn a_wrong_key_an_unknown_issue_and_a_mistyped_domain_name_cause_and_cure() {
    let wrong_key = App::start(&[("BACKLOG_API_KEY", "wrong")]).await;
    wrong_key.refused("get_myself", json!({}), "rejected the API key. Store a valid key").await;
    App::start(&[])
        .await
        .refused("get_issue", json!({"issueKey": "MOONGIFT-999"}), "Check the key, or search with get_issues")
        .await;

    // A socket that is bound but never listens refuses connections, and keeps its port from others.
    let closed = tokio::net::TcpSocket::new_v4().unwrap();
    closed.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let mistyped = App::start(&[
        ("BACKLOG_DOMAIN", &format!("http://{}", closed.local_addr().unwrap())),
        ("BACKLOG_API_KEY_IN", "query"),
        FULL_ACCESS,
    ])
    .await;
    for (tool, arguments) in [("get_myself", json!({})), ("add_issue_comment", comment())] {
        let said = mistyped.refused(tool, arguments, "Check BACKLOG_DOMAIN for a typo").await.text;
        assert!(!said.contains("may have been applied") && !said.contains("apiKey"), "{said}");
    }
}

#[tokio::test]
async fn a_stall_or_a_trickle_ends_before_the_deadline_with_what_was_read() {
    let case = async |fault: Fault, path| {
        let mut app = App::start(&[]).await;
        app.time_left = SHORT;
        app.fail(path, fault);
        let started = Instant::now();
        let answer = app.call("get_issue", json!({"issueKey": "MOONGIFT-3"})).await;
        assert!(started.elapsed() < SHORT, "{:?}", started.elapsed());
        if path == "MOONGIFT-3" {
            assert!(answer.is_error && answer.text.contains("did not answer in time"), "{answer:?}");
        } else {
            assert!(
                answer.json["comments"].is_array()
                    && answer.note.contains("related issues of MOONGIFT-3 could not be read"),
                "{answer:?}"
            );
        }
    };
    tokio::join!(
        case(Fault::Stall, "MOONGIFT-3"),
        case(Fault::Trickle, "MOONGIFT-3"),
        case(Fault::Stall, "relatedIssues"),
        case(Fault::Trickle, "relatedIssues")
    );
}

#[tokio::test]
async fn a_read_is_retried_after_a_dead_connection_or_a_5xx() {
    for fault in [Fault::Hangup, Fault::Error(500, 1), Fault::Body(502, "<html>Bad Gateway</html>".into())] {
        let app = App::start(&[]).await;
        let (sent, twice) = (AtomicUsize::new(0), fault.clone());
        app.sample.inject(move |_| (sent.fetch_add(1, Relaxed) < 2).then(|| twice.clone()));
        let started = Instant::now();
        assert_eq!(app.ok("get_myself", json!({})).await.requests.len(), 3);
        assert!(started.elapsed() >= Duration::from_millis(300), "no backoff");
        app.fail("", fault);
        let given_up = app.call("get_myself", json!({})).await;
        assert!(given_up.is_error && given_up.requests.len() == 3);
    }
}

#[tokio::test]
async fn a_write_of_unknown_outcome_is_never_retried_and_says_how_to_check() {
    let mut app = App::start(&[FULL_ACCESS]).await;
    app.time_left = SHORT;
    for fault in [
        Fault::Hangup,
        Fault::Stall,
        Fault::Error(500, 1),
        Fault::Body(504, "<html>".into()),
        Fault::Body(201, "{\"id\":".into()),
    ] {
        app.fail("", fault);
        let answer = app.refused("add_issue_comment", comment(), "may have been applied").await;
        assert!(answer.requests.len() == 1 && answer.text.contains("check by reading"), "{answer:?}");
    }
    app.fail("", Fault::Error(400, 7));
    assert!(
        !app.refused("add_issue_comment", comment(), "parameter invalid").await.text.contains("may have")
    );
}

#[tokio::test]
async fn after_a_429_that_class_is_not_asked_until_the_reset() {
    let app = App::start(&[]).await;
    app.sample.space().limits = Some([600, 0, 150]);
    for requests in [1, 0] {
        let answer = app.refused("count_issues", json!({}), "Wait ").await;
        let seconds: u64 = answer.text.split(' ').find_map(|word| word.parse().ok()).unwrap();
        assert!((50..=60).contains(&seconds) && answer.requests.len() == requests, "{answer:?}");
    }
    app.ok("get_myself", json!({})).await;
    app.sample.space().limits = None;
    tokio::time::pause();
    tokio::time::advance(Duration::from_secs(61)).await;
    tokio::time::resume();
    app.ok("count_issues", json!({})).await;
}

#[tokio::test]
async fn a_free_plan_serves_whole_reviews_and_then_the_issue_without_its_context() {
    let app = App::start(&[FENCED]).await;
    app.sample.space().limits = Some([60, 15, 15]);
    for _ in 0..2 {
        app.ok("get_project_list", json!({})).await;
        app.ok("get_myself", json!({})).await;
        app.search("ブックマークのページング").await;
        assert_eq!(app.issue("MOONGIFT-3").await.note, "");
    }
    while app.issue("MOONGIFT-9").await.requests.len() > 2 {}
    let frugal = app.issue("MOONGIFT-3").await;
    assert!(
        frugal.requests.len() == 2
            && frugal.json["comments"].is_array()
            && frugal.note.contains("were not read"),
        "{frugal:?}"
    );
}

#[tokio::test]
async fn what_is_not_backlogs_json_gets_a_short_message_with_the_likely_cause() {
    let (app, elsewhere) = (App::start(&[]).await, Sample::start().await.unwrap());
    let page = format!("<!DOCTYPE html>{}", "<p>maintenance</p>".repeat(5000));
    for (fault, cause) in [
        (Fault::Body(200, page.clone()), "under maintenance"),
        (Fault::Body(403, page.clone()), "restricts IP addresses"),
        (Fault::Body(404, page.clone()), "BACKLOG_DOMAIN may be mistyped"),
        (Fault::Body(503, page), "down or under maintenance"),
        (Fault::Body(200, "[{\"id\":1,\"na".into()), "cut short"),
        (Fault::Body(200, "{}".into()), "unexpected shape"),
        (Fault::Body(200, "[".repeat(100_000)), "unexpected shape"),
        (Fault::Redirect(format!("{}/api/v2/projects", elsewhere.url)), "not followed"),
        (Fault::Endless, "over the limit of 16 MiB"),
    ] {
        app.fail("", fault);
        assert!(app.refused("get_project_list", json!({}), cause).await.text.len() < 400);
    }
    assert!(elsewhere.take_requests().is_empty());
}

#[tokio::test]
async fn each_error_code_gives_its_meaning_and_cure() {
    let app = App::start(&[]).await;
    let meanings = [
        "internal error. Try again",
        "plan does not include",
        "licence has expired",
        "VpcSubnetIds",
        "lacks the permission",
        "no such resource",
        "parameter invalid",
        "storage is full",
        "reached its limit",
        "file is too large",
        "rejected the API key",
        "two-factor",
        "rate limit is used up. Wait",
    ];
    for (code, meaning) in (1..).zip(meanings) {
        app.fail("", Fault::Error(400, code));
        app.refused("get_space", json!({}), meaning).await;
    }
}

#[tokio::test]
async fn a_tool_that_panics_or_hangs_fails_alone() {
    let mut tools = all_tools();
    tools.push(Tool::reads("panics", "", |_, _: Map<String, Value>| async { panic!("on purpose") }));
    tools.push(Tool::reads("hangs", "", |_, _: Map<String, Value>| std::future::pending()));
    let mut app = App::with_tools(&[], tools).await;
    app.time_left = SHORT;
    app.refused("panics", json!({}), "hit a bug").await;
    app.refused("hangs", json!({}), "in time").await;
    app.ok("get_myself", json!({})).await;
}

#[tokio::test]
async fn an_answer_that_is_still_arriving_is_not_asked_for_again() {
    let app = App::start(&[]).await;
    app.fail("", Fault::Trickle);
    let watch = async {
        for seconds in [13, 0] {
            tokio::time::sleep(Duration::from_millis(600)).await;
            tokio::time::pause();
            tokio::time::advance(Duration::from_secs(seconds)).await;
            tokio::time::resume();
        }
    };
    tokio::select! {
        answer = app.call("get_myself", json!({})) => panic!("{answer:?}"),
        () = watch => assert_eq!(app.sample.take_requests().len(), 1),
    }
}

#[tokio::test]
async fn a_missing_space_plan_or_permission_is_not_called_a_missing_issue() {
    let app = App::start(&[]).await;
    for (fault, tool, cause) in [
        (Fault::Error(404, 6), "get_project_list", "no space at this address"),
        (Fault::Body(403, r#"{"message":"Forbidden"}"#.into()), "get_myself", "restricts IP addresses"),
        (Fault::Error(403, 5), "get_issue", "lacks the permission"),
        (Fault::Error(400, 2), "get_issue", "plan does not include"),
    ] {
        app.fail("", fault);
        app.refused(tool, if tool == "get_issue" { json!({"issueId": 1003}) } else { json!({}) }, cause)
            .await;
    }
}
