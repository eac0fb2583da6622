//! The local program, run as a user runs it.

use backlog_mcp::internal::{API_KEY, Fault, Sample, client};
use serde_json::{Value, json};
use tokio::io::AsyncWriteExt;

use crate::support::TOKEN;
use crate::support::program::{command, run, serve};

#[tokio::test]
async fn the_demo_shows_a_changed_requirement_and_a_linked_document_whatever_the_settings() {
    let (passed, printed, _) = run(&["demo"], &[("BACKLOG_PROJECTS", "OTHER"), ("MAX_TOKENS", "bad")]).await;
    let issue = printed.split("→ get_issue {").nth(1).unwrap();
    let (edit, parents_decision, word_file) =
        ("added: [\"- [ ] limit", "退会した読者", "name: ブックマークAPI仕様書.docx");
    for words in ["50 件ではなく 20 件", "nextCursor を null", edit, parents_decision, word_file] {
        assert!(passed && issue.contains(words), "{words}: {printed}");
    }
}

#[tokio::test]
async fn invoke_prints_a_response_for_each_event() {
    let mut files: Vec<_> = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/events"))
        .unwrap()
        .map(|file| file.unwrap().path().display().to_string())
        .collect();
    files.sort();
    let arguments: Vec<_> =
        ["invoke", "--sample"].into_iter().chain(files.iter().map(String::as_str)).collect();
    for settings in [&[][..], &[("MCP_AUTH_TOKEN", TOKEN)]] {
        let (passed, printed, _) = run(&arguments, settings).await;
        let statuses: Vec<_> = printed
            .lines()
            .map(|line| serde_json::from_str::<Value>(line).unwrap()["statusCode"].take())
            .collect();
        assert!(
            passed
                && statuses == [200, 202, 405, 200, 200, 200, 200, 200, 200, 200, 200]
                && !printed.contains("isError\\\":true"),
            "{printed}"
        );
    }
}

#[tokio::test]
async fn a_command_that_cannot_run_says_why() {
    for (arguments, cause) in [
        (&["serve"][..], "BACKLOG_DOMAIN is not set"),
        (&["stdio"], "BACKLOG_DOMAIN is not set"),
        (&["invoke", "--sample", "missing.json"], "missing.json cannot be read"),
        (&["invoke", "--sample", concat!(env!("CARGO_MANIFEST_DIR"), "/Cargo.toml")], "not valid JSON"),
        (
            &["invoke", "--sample", concat!(env!("CARGO_MANIFEST_DIR"), "/tests/suite/japanese.json")],
            "no Function URL, HTTP API or REST API event",
        ),
    ] {
        let (passed, _, said) = run(arguments, &[]).await;
        assert!(!passed && said.contains(cause), "{said}");
    }
}

#[tokio::test]
async fn stdio_keeps_stdout_for_mcp() {
    let mut child = command(&["stdio", "--sample"], &[]).spawn().unwrap();
    let hello = json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "x", "version": "1"}});
    let messages = [
        json!({"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": hello}),
        json!({"jsonrpc": "2.0", "method": "notifications/initialized"}),
        json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "get_myself"}}),
    ];
    child
        .stdin
        .take()
        .unwrap()
        .write_all(messages.map(|message| format!("{message}\n")).concat().as_bytes())
        .await
        .unwrap();
    let output = child.wait_with_output().await.unwrap();
    let answers: Vec<Value> = String::from_utf8(output.stdout)
        .unwrap()
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    assert!(
        output.status.success()
            && answers[1]["result"]["content"][0]["text"].as_str().unwrap().contains("review-bot")
    );
    assert!(String::from_utf8(output.stderr).unwrap().contains("tool=\"get_myself\""));
}

#[tokio::test]
async fn serve_without_a_token_answers_only_to_a_loopback_name() {
    let (_server, url) = serve(&[]).await;
    for (header, value, status) in [
        ("host", "localhost:1", 200),
        ("host", "rebound.example.com", 403),
        ("origin", "http://rebound.example.com", 403),
    ] {
        let request = client()
            .unwrap()
            .post(&url)
            .header(header, value)
            .body(r#"{"jsonrpc":"2.0","id":1,"method":"ping"}"#);
        assert_eq!(request.send().await.unwrap().status(), status, "{value}");
    }
    let (passed, printed, _) = run(&["check", "--url", &url], &[("MCP_AUTH_TOKEN", TOKEN)]).await;
    assert!(!passed && printed.contains("FAIL  no token"), "{printed}");
}

#[tokio::test]
async fn check_walks_a_deployment_as_coderabbit_does() {
    let (_server, url) = serve(&[("MCP_AUTH_TOKEN", TOKEN), ("PREFIX", "backlog_")]).await;
    let (passed, printed, _) = run(&["check", "--url", &url], &[("MCP_AUTH_TOKEN", TOKEN)]).await;
    assert!(
        passed
            && printed.contains("ok    no token: refused")
            && printed.contains("ok    file reader: its process runs, with a limit of time and memory")
            && printed.contains("ok    get_issue: read MOONGIFT-3"),
        "{printed}"
    );
    for (url, token, cure) in [
        (url.as_str(), "a-wrong-token-of-some-length", "TokenCommand"),
        (&url, "", "Set MCP_AUTH_TOKEN"),
        ("lambda-url", TOKEN, "McpUrl"),
    ] {
        let (passed, printed, _) = run(&["check", "--url", url], &[("MCP_AUTH_TOKEN", token)]).await;
        assert!(!passed && printed.lines().last().unwrap().contains(cure), "{printed}");
    }
}

#[tokio::test]
async fn check_tests_local_settings_and_only_reads() {
    let sample = Sample::start().await.unwrap();
    for (key, projects, should_pass, line) in [
        (API_KEY, "moongift", true, "ok    project MOONGIFT: 12 issues"),
        (
            API_KEY,
            "MOONGIFT,TYPO",
            false,
            "FAIL  project TYPO: The key's user is in no such project. Correct BACKLOG_PROJECTS",
        ),
        ("wrong", "", false, "FAIL  key: Backlog rejected the API key. Store a valid key"),
        ("", "", false, "FAIL  settings: BACKLOG_API_KEY is not set"),
        ("two words", "", false, "FAIL  settings: BACKLOG_API_KEY is unusable"),
    ] {
        let (passed, printed, _) = run(
            &["check"],
            &[("BACKLOG_DOMAIN", &sample.url), ("BACKLOG_API_KEY", key), ("BACKLOG_PROJECTS", projects)],
        )
        .await;
        assert!(passed == should_pass && printed.contains(line), "{printed}");
    }
    assert!(sample.take_requests().iter().all(|seen| seen.method == "GET"));
}

#[tokio::test]
async fn check_fails_the_step_that_is_at_fault() {
    let sample = Sample::start().await.unwrap();
    let space =
        [("BACKLOG_DOMAIN", sample.url.as_str()), ("BACKLOG_API_KEY", API_KEY), ("MCP_AUTH_TOKEN", TOKEN)];
    let fails = async |arguments: &[&str], more: &[(&str, &str)], line: &str| {
        let (passed, printed, _) = run(arguments, &[&space, more].concat()).await;
        assert!(!passed && printed.contains(line), "{printed}");
    };
    fails(&["check"], &[("LOG_LEVEL", "verbose")], "FAIL  settings: LOG_LEVEL").await;
    for (status, body) in [(200, "{}"), (404, r#"{"message":"Not Found"}"#)] {
        sample.inject(move |_| Some(Fault::Body(status, body.into())));
        fails(&["check"], &[], "FAIL  domain").await;
    }
    sample.inject(|seen| seen.path.ends_with("comments").then_some(Fault::Error(500, 1)));
    let (_server, url) = serve(&space).await;
    fails(&["check", "--url", &url], &[], "FAIL  get_issue: Only a part arrived").await;
}
