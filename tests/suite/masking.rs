//! Secrets and invisible characters reach no compact result, and no write loses them.

use backlog_mcp::internal::shapes::{self, with};
use serde_json::{Value, json};

use crate::support::texts::{edit, targets};
use crate::support::{App, FULL_ACCESS, calls};

const MASK: &str = "[masked-secret]";
/// In every secret here, so that any piece of one is noticed.
const TELL: &str = "Zk2L";
const REQUIREMENT: &str = "パスワードは8文字以上。葛\u{E0100}飾";

fn token() -> String {
    format!("ghp_{}", "Zk2L9".repeat(8))
}

fn key(lines: std::ops::Range<usize>) -> String {
    let body = String::from_iter(lines.map(|line| format!("{line:04}{}\n", "Zk2L9".repeat(12))));
    format!("-----BEGIN PRIVATE KEY-----\n{body}-----END PRIVATE KEY-----")
}

fn secrets() -> String {
    format!("{}\u{E0041}\u{202E} {REQUIREMENT} redis://app:Zk2Lpw@cache\n{}", token(), key(0..25))
}

fn leaks(text: &str) -> bool {
    text.contains(TELL) || text.contains(['\u{E0041}', '\u{202E}'])
}

/// Puts the secrets before each text that people write.
fn plant(value: &mut Value) {
    const TEXTS: [&str; 7] = ["summary", "description", "content", "plain", "note", "title", "newValue"];
    match value {
        Value::Array(items) => items.iter_mut().for_each(plant),
        Value::Object(fields) => {
            for (name, field) in fields {
                match field.as_str() {
                    Some(text) if TEXTS.contains(&name.as_str()) => {
                        *field = format!("{}\n{text}", secrets()).into()
                    }
                    _ => plant(field),
                }
            }
        }
        _ => {}
    }
}

#[tokio::test]
async fn no_tool_shows_a_secret_whole_cut_or_in_an_excerpt() {
    const LISTS: [&str; 8] = [
        "issues",
        "issues/1003/comments",
        "wikis",
        "documents",
        "space/activities",
        "notifications",
        "watchings",
        "projects/101/git/repositories/41/pullRequests",
    ];
    for setting in [("MAX_TOKENS", "500"), ("OPTIMIZE_RESPONSE", "1"), ("RESPONSE_FORMAT", "full")] {
        let (app, mut leaking) = (App::start(&[FULL_ACCESS, setting]).await, Vec::new());
        for list in LISTS {
            app.sample.space().content.list_mut(list).iter_mut().for_each(plant);
        }
        let searches = [
            ("get_issues", json!({"keyword": "ページング cache"})),
            ("search_docs", json!({"keyword": "0012Zk2L9"})),
            ("get_issue_comments", json!({"issueId": 1003, "keyword": "cache"})),
            ("get_documents", json!({"fields": ["plain", "json"]})),
        ];
        let examples = calls::all().into_iter().map(|example| (example.tool, example.arguments));
        for (tool, arguments) in
            examples.chain(searches.map(|(tool, arguments)| (tool.to_owned(), arguments)))
        {
            let answer = app.call(&tool, arguments).await;
            leaking.extend((leaks(&answer.text) || leaks(&answer.note)).then_some(tool));
        }
        assert_eq!(leaking.len() > 10, setting.1 == "full", "{setting:?}: {leaking:?}");
        assert!(setting.1 == "full" || leaking.is_empty(), "{setting:?}: {leaking:?}");
    }
}

#[tokio::test]
async fn a_requirement_stays_and_one_edited_line_of_a_key_does_not_show() {
    let app = App::start(&[]).await;
    app.edit("MOONGIFT-3", json!({"description": secrets()}));
    app.add("issues/1003/comments", [shapes::change(900, 20, "description", &key(0..25), &key(1..26))]);
    let issue = app.issue("MOONGIFT-3").await;
    let expected = format!(
        "{MASK} {REQUIREMENT} redis://app:{MASK}@cache\n-----BEGIN PRIVATE KEY-----\n{MASK}\n-----END PRIVATE KEY-----"
    );
    assert_eq!(issue.json["description"], expected);
    assert!(!leaks(&issue.text));
}

#[tokio::test]
async fn the_mask_is_not_among_the_words_that_an_issue_is_found_by() {
    let app = App::start(&[]).await;
    app.edit("MOONGIFT-6", json!({"summary": "Quokka", "description": "DB_PASSWORD=sunshine"}));
    app.edit(
        "MOONGIFT-9",
        json!({"summary": "Quokka", "description": format!("Secret. {}", "More words. ".repeat(9))}),
    );
    let found = app.ok("get_issues", json!({"keyword": "quokka masked secret"})).await;
    assert_eq!(found.keys()[..2], ["MOONGIFT-9", "MOONGIFT-6"]);
}

#[tokio::test]
async fn a_file_is_masked_before_a_keyword_picks_its_lines() {
    let (app, log) = (App::start(&[]).await, secrets());
    app.edit("MOONGIFT-3", json!({"attachments": [shapes::attachment(84, "deploy.log", log.len())]}));
    app.sample.space().content.files.insert(84, log.into());
    let file = json!({"issueKey": "MOONGIFT-3", "fileId": 84});
    let whole = app.ok("get_file", file.clone()).await.text;
    assert!(whole.contains(MASK) && whole.contains(REQUIREMENT) && !leaks(&whole), "{whole}");
    let picked = app.ok("get_file", with(file, json!({"keyword": "0012"}))).await.text;
    assert!(!leaks(&picked), "{picked}");
}

#[tokio::test]
async fn a_change_keeps_what_was_masked_or_dropped() {
    let app = App::start(&[FULL_ACCESS]).await;
    app.sample.space().stores_updates = true;
    let stored = format!("上\u{200B}限は 50 件\u{202C}\nDB_PASSWORD=Zk2Lpw\n鍵 {}", token());
    for target in targets() {
        for (change, expected) in [
            (json!({"append": "追記"}), format!("{stored}\n追記")),
            (json!({"edits": [edit("上限は 50 件\nDB", "上限は 20 件\nDB")]}), stored.replace("50", "20")),
            (json!({"edits": [edit("上\u{200B}限", "下限")]}), stored.replace("上\u{200B}限", "下限")),
            (
                json!({"edits": [edit(&format!("鍵 {MASK}"), "鍵は別紙")]}),
                stored.replace(&format!(" {}", token()), "は別紙"),
            ),
        ] {
            let answer = target.change(&app, &*stored, &change).await;
            assert!(!answer.is_error && !leaks(&answer.text), "{answer:?}");
            assert_eq!(target.stored(&app.sample), expected);
        }
        target.store(&app.sample, &*stored);
        let read = app.ok(target.reader, target.which.clone()).await.json[target.field].take();
        let read = read.as_str().unwrap().replace("50", "20");
        for (change, words) in [
            (json!({target.parameter: read}), MASK),
            (json!({target.parameter: read, "allowLoss": true}), MASK),
            (json!({"append": MASK}), MASK),
            (json!({"append": r"\[masked-secret\]"}), MASK),
            (json!({target.parameter: read.replace(MASK, "")}), "lacks a secret"),
            (json!({"edits": [edit("PASSWORD=Z", "PASSWORD=Y")]}), "not in the text"),
            (json!({"edits": [edit("DB_PASSWORD", "DB")]}), "no longer be masked"),
        ] {
            let answer = target.write(&app, &change).await;
            assert!(
                answer.is_error && answer.text.contains(words) && !answer.wrote(),
                "{change}: {answer:?}"
            );
        }
        let answer = target.change(&app, "上\u{200B}限は 50", &json!({target.parameter: "上限は 20"})).await;
        assert!(answer.text.contains("invisible characters") && !answer.wrote(), "{answer:?}");
    }
    let comment = with(json!({"issueId": 1003}), json!({"content": format!("鍵は {MASK}")}));
    assert!(!app.refused("add_issue_comment", comment, MASK).await.wrote());
}
