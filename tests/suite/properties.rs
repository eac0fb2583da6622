//! What must hold for any input. The seed is fixed, so a failure repeats.

mod lossless;

use backlog_mcp::internal::{API_KEY, Fault, mentions, shapes};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::json;

use crate::support::{App, FULL_ACCESS, TOKEN, calls, log};

pub fn check<S: Strategy>(cases: u32, strategy: S, property: impl Fn(S::Value)) {
    let config = Config {
        cases,
        max_shrink_iters: 16,
        rng_seed: RngSeed::Fixed(20260401),
        failure_persistence: None,
        ..Config::default()
    };
    let ran = TestRunner::new(config).run(&strategy, |value| {
        property(value);
        Ok(())
    });
    ran.unwrap();
}

fn check_app<S: Strategy>(
    settings: &[(&str, &str)],
    cases: u32,
    strategy: S,
    property: impl AsyncFn(&App, S::Value),
) {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    let app = runtime.block_on(App::start(settings));
    check(cases, strategy, |value| runtime.block_on(property(&app, value)));
}

/// Any characters, mixed with the pieces that keys, links and paths are made of.
pub fn text() -> impl Strategy<Value = String> {
    let pieces = [
        "MOONGIFT",
        "moongift-3",
        "-",
        "ー",
        "_",
        " ",
        "３",
        "0",
        "99999999999999999999",
        "https://",
        "/view/",
        "[[",
        "]]",
        "..",
        "/",
        "%2F",
        "?",
        "#",
        "\\",
        "\"",
        "\n",
        "\0",
        "ｶﾞ",
        "\u{3099}",
        "İ",
        "ß",
        "㍿",
        "𠮷",
        "一覧の",
        "ページング",
        "feat(",
        "): ",
        "retryPolicy",
        "é",
    ];
    let piece =
        prop_oneof![3 => prop::sample::select(pieces.to_vec()).prop_map(str::to_owned), 1 => any::<String>()];
    prop::collection::vec(piece, 0..10).prop_map(|pieces| pieces.concat())
}

#[test]
fn no_text_breaks_key_extraction() {
    let (projects, space) = (["MOONGIFT".parse().unwrap()], "acme.backlog.com".parse().unwrap());
    check(3000, (text(), text()), |(before, after)| {
        let found = mentions(&format!("{before}\n[MOONGIFT-42] {after}"), &projects, &space);
        assert!(found.iter().all(|mention| mention.key.project == projects[0]));
        assert!(found.iter().any(|mention| mention.certain && mention.key.to_string() == "MOONGIFT-42"));
    });
}

#[test]
fn no_text_breaks_a_search_or_an_issue() {
    check_app(&[], 200, (text(), text()), async |app, (keyword, written)| {
        app.edit("MOONGIFT-9", json!({"summary": written, "description": format!("{}{keyword}{}/wiki/MOONGIFT/{written}", written.repeat(9), app.sample.url)}));
        let rows = app.search(&keyword).await;
        assert!(rows.json.is_array() && rows.searches() <= 4);
        assert!(app.issue("MOONGIFT-9").await.requests.len() <= 30);
    });
}

#[test]
fn no_identifier_changes_a_requests_path() {
    let cases = [
        ("get_issue_comments", "issueKey", "issues/*/comments"),
        ("delete_issue", "issueId", "issues/*"),
        ("get_statuses", "projectKey", "projects/*/statuses"),
        ("get_pull_requests_count", "repoName", "projects/101/git/repositories/*/pullRequests/count"),
        ("get_document", "documentId", "documents/*"),
        ("get_wiki", "wikiId", "wikis/*"),
    ];
    let near_misses = ("(MOONGIFT-3|MOONGIFT|web|51|[0-9a-f]{32})?", "[./%?#;\\\\ a2eEF]{0,6}")
        .prop_map(|(valid, tail)| valid + &tail);
    check_app(
        &[FULL_ACCESS],
        900,
        (prop::sample::select(cases.to_vec()), prop_oneof![text(), near_misses]),
        async |app, ((tool, argument, route), typed)| {
            let base = if argument == "repoName" { json!({"projectId": 101}) } else { json!({}) };
            for seen in app.call(tool, shapes::with(base, json!({argument: typed}))).await.requests {
                let is_plain = |step: &str| {
                    step.starts_with(|c: char| c != '.')
                        && step.chars().all(|c| c.is_ascii_alphanumeric() || "_-.".contains(c))
                };
                let follows = |route: &str| {
                    route.split('/').count() == seen.path.split('/').count()
                        && route
                            .split('/')
                            .zip(seen.path.split('/'))
                            .all(|(step, sent)| step == sent || step == "*" && is_plain(sent))
                };
                assert!(
                    [route, "projects", "projects/*"].into_iter().any(follows) && seen.params.is_empty(),
                    "{typed:?} became {seen}"
                );
            }
        },
    );
}

#[test]
fn no_secret_reaches_a_result_or_a_log() {
    let examples: Vec<_> =
        calls::all().into_iter().map(|example| (example.tool, example.arguments)).collect();
    for placement in ["header", "query"] {
        let faults = (prop::sample::select(vec![200u16, 302, 400, 401, 403, 404]), 0..4usize, text());
        check_app(
            &[FULL_ACCESS, ("BACKLOG_API_KEY_IN", placement)],
            200,
            (prop::sample::select(examples.clone()), faults),
            async |app, ((tool, arguments), (status, kind, noise))| {
                // A proxy's error page may echo the request, key and all.
                let echo = format!("{noise}?apiKey={API_KEY}");
                let fault = match kind {
                    0 => None,
                    1 => Some(Fault::Body(status, format!("<html>{echo}"))),
                    2 => Some(Fault::Body(
                        status.max(400),
                        json!({"errors": [{"code": 7, "message": echo, "moreInfo": echo}]}).to_string(),
                    )),
                    _ => Some(Fault::Redirect(format!("/login?apiKey={API_KEY}"))),
                };
                app.sample.inject(move |_| fault.clone());
                let answer = app.call(&tool, arguments).await;
                let visible = format!("{} {} {}", answer.text, answer.note, log::take_all());
                assert!(
                    visible.contains("request_id") && !visible.contains(API_KEY) && !visible.contains(TOKEN),
                    "{visible}"
                );
            },
        );
    }
}
