//! Changing a part of a wiki page, a description or a document.

use backlog_mcp::internal::Fault;
use backlog_mcp::internal::shapes::with;
use serde_json::{Value, json};

use crate::support::{Answer, App, FENCED, FULL_ACCESS};

const DOCUMENT: &str = "0193a1b2c3d4e5f60718293a4b5c6d7e";

/// A kind of text: its tool, and where the sample space keeps it.
struct Target {
    tool: &'static str,
    which: Value,
    list: &'static str,
    field: &'static str,
    parameter: &'static str,
}

fn targets() -> [Target; 3] {
    let target = |tool, which, list, field, parameter| Target { tool, which, list, field, parameter };
    [
        target("update_wiki", json!({"wikiId": 51}), "wikis", "content", "content"),
        target("update_issue", json!({"issueKey": "MOONGIFT-1"}), "issues", "description", "description"),
        target("update_document_content", json!({"documentId": DOCUMENT}), "documents", "plain", "content"),
    ]
}

impl Target {
    async fn change(&self, app: &App, stored: impl Into<Value>, change: &Value) -> Answer {
        app.sample.space().content.list_mut(self.list)[0][self.field] = stored.into();
        app.call(self.tool, with(self.which.clone(), change.clone())).await
    }

    fn sent(&self, answer: &Answer) -> String {
        assert!(!answer.is_error, "{}: {}", self.tool, answer.text);
        let write = answer.requests.iter().find(|seen| seen.method == "PATCH").unwrap();
        assert_eq!(write.params.len(), 1);
        write.get(self.parameter).unwrap().to_owned()
    }
}

fn edit(old: &str, new: &str) -> Value {
    json!({"oldText": old, "newText": new})
}

#[tokio::test]
async fn a_line_is_added_to_a_text_too_long_to_read_and_the_answer_is_short() {
    let long: String =
        (0..6000).map(|line| format!("{line}: 手順 ｶﾞ か\u{3099} 𠮷 100%+ <@project> \t\n")).collect();
    for format in ["compact", "full"] {
        let app = App::start(&[FULL_ACCESS, FENCED, ("RESPONSE_FORMAT", format)]).await;
        for target in targets() {
            let answer = target.change(&app, &*long, &json!({"append": "追記"})).await;
            assert!(target.sent(&answer) == format!("{long}追記"), "{}", target.tool);
            assert_eq!(answer.json["characters"], long.chars().count() + 2);
            assert!(
                answer.text.len() < 300 && answer.json["url"].is_string() && answer.note.is_empty(),
                "{}",
                answer.text
            );
        }
    }
}

#[tokio::test]
async fn only_the_named_parts_change() {
    let app = App::start(&[FULL_ACCESS]).await;
    for (stored, change, expected) in [
        ("a", json!({"append": "b"}), "a\nb"),
        ("a", json!({"append": "\n\nb"}), "a\n\nb"),
        ("", json!({"append": "b"}), "b"),
        ("一\r\n二", json!({"append": "三\n四"}), "一\r\n二\r\n三\r\n四"),
        ("一\r\n二\r\n三", json!({"edits": [edit("一\n二", "1\n2")]}), "1\r\n2\r\n三"),
        ("一\r\n二\r\n三", json!({"edits": [edit("\n二", "")]}), "一\r\n三"),
        ("一\r\n二\n三", json!({"edits": [edit("一\n二", "x")]}), "x\n三"),
        ("a b", json!({"edits": [edit("b", "a"), edit("a", "b")], "append": "c"}), "b a\nc"),
        ("a\n\n\nb", json!({"edits": [edit("\n\n\n", "\n")]}), "a\nb"),
        ("a b", json!({"edits": edit(" b", "")}), "a"),
        ("a b", json!({"edits": json!([edit("b", "$0")]).to_string()}), "a $0"),
        ("<@project> a", json!({"append": "<@project>"}), "<@project> a\n(@project)"),
        (
            "<@pro-ject> <@x",
            json!({"edits": [edit("-", ""), edit("x", "project>")]}),
            "(@project) (@project)",
        ),
    ] {
        for target in targets() {
            assert_eq!(target.sent(&target.change(&app, stored, &change).await), expected, "{change}");
        }
    }
}

#[tokio::test]
async fn one_bad_edit_changes_nothing() {
    let app = App::start(&[FULL_ACCESS]).await;
    for target in targets() {
        for (change, words) in [
            (
                json!({"edits": [edit("one", "1"), edit("three", "3")], "append": "x"}),
                "edit 2 is not in the text",
            ),
            (json!({"edits": [edit("o", "0")]}), "edit 1 occurs more than once"),
            (json!({"edits": [edit("aa", "b")]}), "edit 1 occurs more than once"),
            (json!({"edits": [edit("one t", "1"), edit("two", "2")]}), "edits 1 and 2 overlap"),
            (json!({"edits": [edit("", "x")]}), "use append"),
            (json!({"edits": [{"oldText": "one"}]}), "newText is required"),
            (json!({"edits": [edit("one", "one")]}), "at least one field"),
            (json!({"append": "x", target.parameter: "y"}), "replaces the whole text"),
        ] {
            let answer = target.change(&app, "one two aaa", &change).await;
            assert!(
                answer.is_error && answer.text.contains(words) && !answer.wrote(),
                "{change}: {answer:?}"
            );
        }
    }
}

#[tokio::test]
async fn a_page_whose_text_was_not_sent_is_not_taken_for_empty() {
    let app = App::start(&[FULL_ACCESS]).await;
    for target in targets().iter().filter(|target| target.tool != "update_issue") {
        let answer = target.change(&app, Value::Null, &json!({"append": "x"})).await;
        assert!(answer.text.contains("sent no text") && !answer.wrote(), "{answer:?}");
    }
}

#[tokio::test]
async fn a_document_is_renamed_rewritten_and_cleared() {
    let app = App::start(&[FULL_ACCESS]).await;
    for (tool, arguments, request) in [
        ("update_document", json!({"title": "仕様", "emoji": ""}), " title=仕様"),
        ("update_document", json!({"clear": ["emoji"]}), " emoji="),
        ("update_document_content", json!({"content": "# 新"}), "/content content=# 新"),
    ] {
        let answer = app.ok(tool, with(json!({"documentId": DOCUMENT}), arguments)).await;
        assert_eq!(answer.last_request(), format!("PATCH /documents/{DOCUMENT}{request}"));
        assert!(answer.json["url"].as_str().unwrap().ends_with(&format!("/document/MOONGIFT/{DOCUMENT}")));
    }
}

#[tokio::test]
async fn a_space_that_cannot_update_documents_is_told_from_a_missing_document() {
    let app = App::start(&[FULL_ACCESS]).await;
    for fault in [Fault::Error(400, 6), Fault::Error(404, 6), Fault::Body(405, "<html>".into())] {
        app.sample.inject(move |seen| (seen.method == "PATCH").then(|| fault.clone()));
        for (tool, argument) in [("update_document", "title"), ("update_document_content", "content")] {
            app.refused(tool, json!({"documentId": DOCUMENT, argument: "x"}), "cannot update documents")
                .await;
            app.refused(tool, json!({"documentId": "0".repeat(32), argument: "x"}), "No such document").await;
        }
    }
}

#[tokio::test]
async fn a_text_that_was_read_cut_cannot_be_written_back_over_the_whole() {
    let app = App::start(&[FULL_ACCESS, ("MAX_TOKENS", "4000")]).await;
    let long: String = (0..1500).map(|line| format!("{line}. 手順を確認する\r\n")).collect();
    for (target, reader) in targets().iter().zip(["get_wiki", "get_issue", "get_document"]) {
        target.change(&app, &*long, &json!({})).await;
        let read = app.ok(reader, target.which.clone()).await.json[target.field].take();
        let read = read.as_str().unwrap().replace("\r\n", "\n");
        assert!(read.len() < long.len() / 2);
        let answer = target.change(&app, &*long, &json!({target.parameter: format!("{read}\n追記")})).await;
        assert!(
            answer.text.contains("Use append or edits") && !answer.wrote(),
            "{}: {}",
            target.tool,
            answer.text
        );

        let without_the_middle = format!("{read}{}", &long[long.find("1480. ").unwrap()..]);
        for meant in ["短い".to_owned(), read.replace("確認", "実施"), without_the_middle] {
            assert!(
                target.sent(&target.change(&app, &*long, &json!({target.parameter: meant})).await) == meant
            );
        }
    }
}

#[tokio::test]
async fn a_wiki_update_needs_one_argument_of_any_kind() {
    let app = App::start(&[FULL_ACCESS]).await;
    let answer = app.ok("update_wiki", json!({"wikiId": 51, "mailNotify": true})).await;
    let write = answer.requests.iter().find(|seen| seen.method == "PATCH").unwrap();
    assert_eq!((write.params.len(), write.get("mailNotify")), (1, Some("true")));

    let answer = app.call("update_wiki", json!({"wikiId": 51})).await;
    assert!(answer.is_error && answer.text.contains("at least one field"), "{}", answer.text);
}
