//! `get_issue_attachment`. The readers that it shares with `get_file` are tested in `files`.

use backlog_mcp::internal::Fault;
use base64::prelude::*;
use serde_json::json;

use crate::support::{Answer, App};

async fn fetch(app: &App, id: u64) -> Answer {
    app.ok("get_issue_attachment", json!({"issueKey": "MOONGIFT-3", "attachmentId": id})).await
}

#[tokio::test]
async fn each_kind_in_the_sample_is_read_in_its_own_way() {
    let app = App::start(&[]).await;
    let image = fetch(&app, 81).await.image;
    assert_eq!(image["mimeType"], "image/png");
    assert_eq!(
        BASE64_STANDARD.decode(image["data"].as_str().unwrap()).unwrap(),
        app.sample.space().content.files[&81]
    );
    assert!(fetch(&app, 82).await.json["text"].as_str().unwrap().starts_with("ケース,保存件数"));
    assert!(fetch(&app, 83).await.json["sheets"][0]["text"].as_str().unwrap().contains("\nlimit|整数|"));
    assert!(fetch(&app, 84).await.json["pages"][0]["text"].as_str().unwrap().starts_with("問い合わせ集計"));
    let bytes = app
        .ok("get_issue_attachment", json!({"issueId": 1003, "attachmentId": 84, "format": "base64"}))
        .await;
    assert_eq!(bytes.json["content"], BASE64_STANDARD.encode(&app.sample.space().content.files[&84]));
}

#[tokio::test]
async fn a_download_is_capped_whatever_its_size_was_said_to_be() {
    let app = App::start(&[]).await;
    app.fail("attachments/82", Fault::Endless);
    assert!(fetch(&app, 82).await.note.contains("over the limit"));
}

#[tokio::test]
async fn a_file_over_max_bytes_gets_its_name_size_and_link_without_a_download() {
    let app = App::start(&[]).await;
    for format in ["auto", "base64"] {
        let arguments = json!({"issueId": 1003, "attachmentId": 82, "maxBytes": 10, "format": format});
        let answer = app.ok("get_issue_attachment", arguments).await;
        assert!(answer.note.contains("over the limit of 10 bytes") && answer.requests.len() == 1);
        assert_eq!(answer.json["url"], format!("{}/view/MOONGIFT-3", app.sample.url));
        assert!(
            answer.json["id"] == 82
                && answer.json["name"] == "テストケース.csv"
                && answer.json["size"].is_u64()
        );
    }
}

#[tokio::test]
async fn base64_is_whole_or_refused() {
    let app = App::start(&[]).await;
    for (size, max_bytes, is_whole) in [
        (19_000, None, true),
        (1 << 20, None, false),
        (1 << 20, Some(5 << 20), true),
        (5 << 20, Some(5 << 20), false),
    ] {
        let bytes = Vec::from_iter((0..size).map(|at: usize| (at * at % 251) as u8));
        app.edit(
            "MOONGIFT-3",
            json!({"attachments": [backlog_mcp::internal::shapes::attachment(84, "a.bin", size)]}),
        );
        app.sample.space().content.files.insert(84, bytes.clone().into());
        let arguments =
            json!({"issueId": 1003, "attachmentId": 84, "format": "base64", "maxBytes": max_bytes});
        let answer = app.call("get_issue_attachment", arguments).await;
        match answer.json["content"].as_str() {
            Some(content) => assert!(is_whole && BASE64_STANDARD.decode(content).unwrap() == bytes, "{size}"),
            None => assert!(
                !is_whole
                    && ["give maxBytes", "over the limit"].iter().any(|words| answer.text.contains(words))
            ),
        }
    }
}
