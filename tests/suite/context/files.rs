//! The files that come with an issue in the one call.

use backlog_mcp::internal::{estimate, shapes};
use serde_json::{Value, json};

use crate::support::{App, column};

/// Attaches files to `MOONGIFT-9`, the later ones newer, with ids from 901.
fn attach(app: &App, description: &str, files: &[(&str, &str)]) {
    let mut listed = Vec::new();
    for (day, (name, text)) in (1..).zip(files) {
        listed.push(shapes::with(
            shapes::attachment(900 + day, name, text.len()),
            json!({"created": shapes::day(day)}),
        ));
        app.sample.space().content.files.insert(900 + day, text.to_string().into());
    }
    app.edit("MOONGIFT-9", json!({"description": description, "attachments": listed}));
}

fn read_ids(issue: &Value) -> Vec<Value> {
    issue["attachments"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|file| file["text"].is_string())
        .map(|file| file["id"].clone())
        .collect()
}

#[tokio::test]
async fn twelve_documents_are_read_the_named_and_the_newest_first_and_the_others_have_their_call() {
    let app = App::start(&[]).await;
    let large = "x".repeat((10 << 20) + 1);
    let names = Vec::from_iter(('a'..='l').map(|letter| format!("{letter}.txt")));
    let mut files = vec![("画面仕様.txt", "旧"), ("画面仕様.txt", "新"), ("大.txt", &large)];
    files.extend(names.iter().map(|name| (&**name, &**name)));
    attach(&app, "画面仕様を参照", &files);
    let issue = app.issue("MOONGIFT-9").await.json;
    assert_eq!(read_ids(&issue), Vec::from_iter([902].into_iter().chain(905..=915)));
    assert_eq!(issue["attachments"][1]["created"], shapes::day(2));
    let unread = column(&issue["unread"], "call");
    assert_eq!(column(&json!(column(&json!(unread), "arguments")), "fileId"), [903, 901, 904]);
    assert_eq!(app.follow(&issue["unread"][2]).await.json["text"], "a.txt");
}

#[tokio::test]
async fn files_share_what_the_issue_leaves_of_the_budget() {
    let app = App::start(&[("MAX_TOKENS", "6000")]).await;
    let long = "一覧は保存日時の新しい順に並べる。\n".repeat(2000);
    attach(&app, "", &[("a.txt", &long), ("b.txt", &long), ("c.txt", "短い"), ("d.docx", "壊れている")]);
    let issue = app.issue("MOONGIFT-9").await.json;
    let tokens = estimate(&json!(column(&issue["attachments"], "text")).to_string());
    assert!((3500..=6000).contains(&tokens), "{tokens}");
    let mut unread = Vec::from_iter(column(&issue["unread"], "what").iter().map(Value::to_string));
    unread.sort();
    assert_eq!(unread, ["a.txt", "b.txt", "d.docx"].map(|name| format!("\"The file {name}\"")));
}
