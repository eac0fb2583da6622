//! The child process that parses a file: whatever becomes of it, the call is answered and nothing stays behind.

use std::process::Stdio;
use std::time::{Duration, Instant};

use backlog_mcp::internal::{API_KEY, all_tools, client};
use futures_util::future::join_all;
use serde_json::{Value, json};
use tokio::io::AsyncWriteExt;
use tokio::process::Child;

use super::{Attached, read, unread};
use crate::support::process::{Peak, children, resident_megabytes};
use crate::support::{App, program};

const FAILING_READER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/suite/files/failing-reader.sh");

/// An RTF file whose parser needs about this much memory, for the state of groups that never end.
fn needing_megabytes(megabytes: usize) -> Vec<u8> {
    format!(r"{{\rtf1 text{}", "{".repeat(megabytes * 14_000)).into()
}

fn get_file(id: u64) -> Value {
    let params = json!({"name": "get_file", "arguments": Attached::arguments(json!({"fileId": id}))});
    json!({"jsonrpc": "2.0", "id": id, "method": "tools/call", "params": params})
}

/// The local program, serving the space of `app`.
struct Served {
    process: Child,
    url: String,
}

impl Served {
    async fn start(app: &App) -> Self {
        let settings = [("BACKLOG_DOMAIN", app.sample.url.as_str()), ("BACKLOG_API_KEY", API_KEY)];
        let (process, url) = program::serve(&settings).await;
        Self { process, url }
    }

    fn id(&self) -> u32 {
        self.process.id().unwrap()
    }

    async fn get_file(&self, id: u64) -> String {
        let request = client().unwrap().post(&self.url).header("content-type", "application/json");
        let response = request.body(get_file(id).to_string()).send().await.unwrap();
        String::from_utf8(response.bytes().await.unwrap().into()).unwrap()
    }
}

async fn until_it_has_children(process: u32, count: usize) -> Vec<u32> {
    let started = Instant::now();
    loop {
        let children = children(process);
        if children.len() == count {
            return children;
        }
        assert!(started.elapsed() < Duration::from_secs(5), "{children:?}");
        tokio::time::sleep(Duration::from_millis(1)).await;
    }
}

/// Freezes the child that `process` is about to start, so that it ends only if it is killed.
async fn stall_its_child(process: u32) -> u32 {
    let child = until_it_has_children(process, 1).await[0];
    // Until it has loaded its program, a child holds up its parent.
    while !std::fs::read_to_string(format!("/proc/{child}/cmdline")).unwrap().contains("--read-file") {
        tokio::task::yield_now().await;
    }
    let stop = std::process::Command::new("sh").args(["-c", &format!("kill -STOP {child}")]).status();
    assert!(stop.unwrap().success());
    child
}

#[tokio::test]
async fn whatever_becomes_of_the_reader_the_issue_comes_with_the_file_in_unread() {
    for (reader, content, why) in [
        (FAILING_READER, "stall", "took too long"),
        (FAILING_READER, "killed", "memory"),
        (FAILING_READER, "garbage", "reader failed"),
        (FAILING_READER, "exit", "reader failed"),
        ("/no/such/program", "text", "reader failed"),
    ] {
        let mut app = App::with_parts(&[], all_tools(), reader).await;
        app.time_left = Duration::from_secs(6);
        app.attach([("仕様.txt", content.into())]);
        let issue = app.issue("MOONGIFT-3").await.json;
        let entry =
            issue["unread"].as_array().unwrap().iter().find(|entry| entry["what"] == "The file 仕様.txt");
        assert!(
            entry.is_some_and(|entry| entry["why"].as_str().unwrap().contains(why)),
            "{content}: {issue}"
        );
        assert!(issue["description"].is_string() && issue["comments"][0].is_object(), "{content}: {issue}");
    }
}

#[tokio::test]
async fn a_file_that_outgrows_a_small_share_is_read_with_all_the_memory() {
    let answer = read("a.rtf", needing_megabytes(150)).await;
    assert_eq!(answer.json["text"], "text\n", "{}", unread(&answer));
}

#[tokio::test]
async fn many_costly_files_at_once_stay_within_the_memory_and_give_it_back() {
    let app = App::start(&[]).await;
    // Each line of the document holds its own copy of a link of 200 KB.
    let page = |lines| format!("<a href='https://{}'>{}", "x".repeat(200_000), "a<br>".repeat(lines));
    let files = [("a.doc", page(10_000).into_bytes()), ("b.doc", page(65).into_bytes())];
    app.attach(files.iter().cycle().take(3).cloned());
    let served = Served::start(&app).await;
    // A debug build's own code takes most of the 60 MB that the benchmark holds a release build to.
    let before = resident_megabytes(&served.process);
    let (answers, peak) = Peak::during(served.id(), join_all([90, 92].map(|id| served.get_file(id)))).await;
    assert!(answers.iter().any(|answer| answer.contains("function's memory")), "{answers:?}");
    // This one fits, and so passes through the function's own memory.
    assert!(served.get_file(91).await.contains("xxxx"));
    assert!((400.0..900.0).contains(&peak.megabytes), "{peak:?}");
    let afterwards = resident_megabytes(&served.process);
    assert!(afterwards < before + 20.0 && children(served.id()).is_empty(), "{before} MB, then {afterwards}");
}

#[tokio::test]
async fn small_files_are_read_side_by_side_but_only_four_at_once() {
    let app = App::start(&[]).await;
    app.attach(vec![("a.rtf", needing_megabytes(20)); 12]);
    let served = Served::start(&app).await;
    let (answers, peak) = Peak::during(served.id(), join_all((90..102).map(|id| served.get_file(id)))).await;
    assert!(answers.iter().all(|answer| answer.contains(r"text\\n")), "{answers:?}");
    assert!((2..=4).contains(&peak.children), "{peak:?}");
}

#[tokio::test]
async fn a_child_has_no_secrets_and_ends_when_its_client_hangs_up() {
    let app = App::start(&[]).await;
    app.attach([("a.rtf", needing_megabytes(250))]);
    let served = Served::start(&app).await;
    let environment = tokio::select! {
        answer = served.get_file(90) => panic!("{answer}"),
        environment = async {
            std::fs::read_to_string(format!("/proc/{}/environ", stall_its_child(served.id()).await)).unwrap()
        } => environment,
    };
    assert_eq!(environment, "");
    until_it_has_children(served.id(), 0).await;
}

#[tokio::test]
async fn a_child_ends_when_its_call_is_cancelled() {
    let app = App::start(&[]).await;
    app.attach([("a.rtf", needing_megabytes(250))]);
    let settings = [("BACKLOG_DOMAIN", app.sample.url.as_str()), ("BACKLOG_API_KEY", API_KEY)];
    let mut process = program::command(&["stdio"], &settings).stderr(Stdio::null()).spawn().unwrap();
    let (id, mut input) = (process.id().unwrap(), process.stdin.take().unwrap());
    let client = json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "x", "version": "1"}});
    let hello = json!({"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": client});
    input.write_all(format!("{hello}\n{}\n", get_file(90)).as_bytes()).await.unwrap();
    stall_its_child(id).await;
    let cancel = json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": 90}});
    input.write_all(format!("{cancel}\n").as_bytes()).await.unwrap();
    until_it_has_children(id, 0).await;
    assert!(process.try_wait().unwrap().is_none());
}
