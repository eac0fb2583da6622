//! Standard input at its edges.

use std::time::Duration;

use backlog_mcp::internal::{API_KEY, Env, Fault, Sample, Service};
use rmcp::ServiceExt;
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};

use crate::support::program::command;

fn hello() -> String {
    let params = json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "x", "version": "1"}});
    format!("{}\n", json!({"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": params}))
}

fn call(id: u64, tool: &str, arguments: Value) -> String {
    let params = json!({"name": tool, "arguments": arguments});
    format!("{}\n", json!({"jsonrpc": "2.0", "id": id, "method": "tools/call", "params": params}))
}

/// Every answer to this input, after which the input closes and the program must end well.
async fn answers(sample: &Sample, input: &[u8]) -> Vec<Value> {
    let settings =
        [("BACKLOG_DOMAIN", sample.url.as_str()), ("BACKLOG_API_KEY", API_KEY), ("BACKLOG_ACCESS", "write")];
    let mut child = command(&["stdio"], &settings).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input).await.unwrap();
    let output = child.wait_with_output().await.unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout)
        .unwrap()
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

#[tokio::test]
async fn a_slow_write_is_answered_after_the_input_has_closed() {
    let sample = Sample::start().await.unwrap();
    // Longer than the five seconds that `rmcp` would wait.
    sample.inject(|seen| (seen.method == "POST").then_some(Fault::Delay(Duration::from_secs(6))));
    let write = call(1, "add_issue_comment", json!({"issueKey": "MOONGIFT-3", "content": "done"}));
    let answers = answers(&sample, (hello() + write.trim_end()).as_bytes()).await;
    assert!(answers[1]["id"] == 1 && answers[1]["result"]["isError"] == false, "{answers:?}");
}

#[tokio::test]
async fn a_bad_line_is_answered_and_the_next_is_served() {
    let sample = Sample::start().await.unwrap();
    let too_long = vec![b'x'; (16 << 20) + 10];
    for (line, refusal) in [
        (&b"not json"[..], Some((json!(null), -32700))),
        (b"{\"jsonrpc\":\"2.0\",\"id\":7,", Some((json!(null), -32700))),
        (b"\"\x83\x65\x83\x58\x83\x67\"", Some((json!(null), -32700))),
        (b"[]", Some((json!(null), -32600))),
        (b"{\"id\":7,\"method\":\"ping\"}", Some((json!(7), -32600))),
        (&too_long, Some((json!(null), -32600))),
        (b"{\"method\":\"notifications/x\"}", None),
        (b" \r", None),
    ] {
        let (hello, call) = (format!("\u{feff}{}", hello()), call(1, "get_myself", json!({})));
        let answers =
            answers(&sample, &[line, b"\n", hello.as_bytes(), line, b"\n", call.as_bytes()].concat()).await;
        let (refusals, results): (Vec<_>, Vec<_>) =
            answers.iter().partition(|answer| answer["error"].is_object());
        let refusals =
            refusals.iter().map(|answer| (answer["id"].clone(), answer["error"]["code"].as_i64().unwrap()));
        assert!(refusals.eq(refusal.clone().into_iter().chain(refusal)), "{answers:?}");
        assert!(results.len() == 2 && results[1].to_string().contains("review-bot"), "{answers:?}");
    }
    assert!(answers(&sample, b"").await.is_empty());
}

#[tokio::test]
async fn a_request_that_reaches_the_server_without_a_caller_is_an_error() {
    let sample = Sample::start().await.unwrap();
    let server = Service::new(&sample.replacing_space_in(Env::empty())).unwrap().server;
    let (near, far) = tokio::io::duplex(1 << 16);
    tokio::spawn(async { server.serve(far).await.unwrap().waiting().await });
    let mut near = BufReader::new(near);
    let list = format!("{}\n", json!({"jsonrpc": "2.0", "id": 2, "method": "tools/list"}));
    near.write_all((hello() + &call(1, "get_project_list", json!({})) + &list).as_bytes()).await.unwrap();
    let mut lines = near.lines();
    lines.next_line().await.unwrap();
    for _ in 0..2 {
        let answer: Value = serde_json::from_str(&lines.next_line().await.unwrap().unwrap()).unwrap();
        assert_eq!(answer["error"]["message"], "The request has no caller.");
    }
    assert!(sample.take_requests().is_empty());
}
