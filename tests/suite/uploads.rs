//! Files that come with a write.

use backlog_mcp::internal::Fault;
use backlog_mcp::internal::shapes::with;
use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};
use serde_json::{Value, json};

use crate::support::{App, FENCED, FULL_ACCESS};

const PNG: &[u8] = b"\x89PNG\r\n\x1a\n\0\xff\xfe\xfb\xef\r\n\r\n--";

fn comment_with(files: Value) -> Value {
    json!({"issueKey": "MOONGIFT-3", "content": "x", "files": files})
}

#[tokio::test]
async fn a_log_and_a_screenshot_are_attached_in_one_call() {
    let app = App::start(&[FULL_ACCESS, FENCED]).await;
    let log = "エラー\r\n<@project>\n";
    let files = json!([{"name": "/var/log/障害 1.log", "text": log}, {"name": "C:\\tmp\\a.png", "base64": STANDARD.encode(PNG), "text": ""}]);
    for (tool, arguments) in [
        ("add_issue", json!({"projectKey": "MOONGIFT", "summary": "落ちる"})),
        ("update_issue", json!({"issueKey": "MOONGIFT-3"})),
        ("add_issue_comment", json!({"issueKey": "MOONGIFT-3", "content": "ログです"})),
    ] {
        let answer = app.ok(tool, with(arguments, json!({"files": files, "attachmentId": [81]}))).await;
        let uploads = answer.requests.iter().filter(|seen| seen.path == "space/attachment");
        let uploads: Vec<_> = uploads.map(|seen| (seen.get("file").unwrap(), &seen.file[..])).collect();
        assert_eq!(uploads, [("障害 1.log", log.as_bytes()), ("a.png", PNG)]);
        let attached: Vec<_> = answer.requests.last().unwrap().all("attachmentId[]").collect();
        assert_eq!(attached, [81, 9000 + log.len(), 9000 + PNG.len()].map(|id| id.to_string()));
    }
}

#[tokio::test]
async fn base64_is_read_however_it_was_written() {
    let app = App::start(&[FULL_ACCESS]).await;
    let plain = STANDARD.encode(PNG);
    for base64 in [
        format!("data:image/png;base64,{plain}"),
        format!("{}\r\n{}\n", &plain[..8], &plain[8..]),
        URL_SAFE_NO_PAD.encode(PNG),
    ] {
        let answer =
            app.ok("add_issue_comment", comment_with(json!({"name": "\"a\".png", "base64": base64}))).await;
        assert_eq!((answer.requests[0].get("file"), &answer.requests[0].file[..]), (Some("\"a\".png"), PNG));
    }
}

#[tokio::test]
async fn the_stated_size_fits_in_a_request_and_a_bad_file_costs_none() {
    let app = App::start(&[FULL_ACCESS]).await;
    let of_size = |bytes| json!({"name": "a.bin", "base64": STANDARD.encode(vec![0xff; bytes])});
    assert_eq!(
        app.ok("add_issue_comment", comment_with(of_size(700_000))).await.requests[0].file.len(),
        700_000
    );
    for (files, words) in [
        (json!([of_size(700_000), of_size(1)]), "700001 bytes, over the limit of 700000"),
        (json!(vec![of_size(1); 11]), "at most 10 files"),
        (json!([of_size(1), {"name": "a", "base64": "ログ"}]), "file 2 is not valid base64"),
        (json!({"name": "a"}), "either text or base64"),
        (json!({"name": "a", "text": "a", "base64": "YQ=="}), "either text or base64"),
        (json!({"name": "a\r\nb: c", "text": "a"}), "a name of one line"),
        (json!({"text": "a"}), "name is required"),
    ] {
        assert!(app.refused("add_issue_comment", comment_with(files), words).await.requests.is_empty());
    }
}

#[tokio::test]
async fn a_refused_call_uploads_nothing_and_a_failed_upload_writes_nothing() {
    let app = App::start(&[FULL_ACCESS, FENCED]).await;
    let files = json!({"files": [{"name": "a.log", "text": "a"}]});
    for (arguments, words) in [
        (json!({"issueId": 2001}), "No such issue"),
        (json!({"issueId": 1003, "parentIssueId": 2001}), "No such issue"),
        (json!({"issueId": 1003, "assignee": "nobody"}), "Choices"),
    ] {
        assert!(!app.refused("update_issue", with(arguments, files.clone()), words).await.wrote());
    }
    for fault in [Fault::Error(400, 10), Fault::Hangup] {
        app.fail("space/attachment", fault);
        let answer = app
            .refused("update_issue", with(json!({"issueId": 1003}), files.clone()), "nothing was written")
            .await;
        assert_eq!(answer.last_request(), "POST /space/attachment file=a.log");
        assert!(!answer.text.contains("may have been applied"));
    }
}
