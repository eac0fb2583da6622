//! Changing a part of a wiki page, a description or a document.

use backlog_mcp::internal::Fault;
use backlog_mcp::internal::shapes::with;
use serde_json::{Value, json};

use crate::support::texts::{DOCUMENT, edit, targets};
use crate::support::{App, FENCED, FULL_ACCESS};

#[tokio::test]
async fn a_line_is_added_to_a_text_too_long_to_read_and_the_answer_is_short() {
    let long: String =
        (0..6000).map(|line| format!("{line}: 手順 ｶﾞ か\u{3099} 𠮷 100%+ <@project> \t\n")).collect();
    for format in ["compact", "full"] {
        let app = App::start(&[FULL_ACCESS, FENCED, ("RESPONSE_FORMAT", format)]).await;
        app.sample.space().stores_updates = true;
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
async fn a_document_whose_markdown_is_not_the_whole_of_it_is_not_written_over() {
    let app = App::start(&[FULL_ACCESS]).await;
    let limit = json!([{"type": "text", "text": "10", "marks": [{"type": "strike"}]}, {"type": "text", "text": "20"}]);
    let blocks = [json!([{"type": "text", "text": "上限"}]), limit]
        .map(|content| json!({"type": "paragraph", "content": content}));
    for (plain, words) in [("上限1020", "flattened"), ("上限\n\n~~10~~", "out of date")] {
        let fields = json!({"plain": plain, "json": json!({"type": "doc", "content": blocks}).to_string()});
        let stored = app.sample.space().content.list("documents")[0].clone();
        app.sample.space().content.list_mut("documents")[0] = with(stored, fields);
        let change = |change| with(json!({"documentId": DOCUMENT}), change);
        for unsafe_change in [
            json!({"append": "x"}),
            json!({"append": "x", "allowLoss": true}),
            json!({"edits": [edit("上限", "下限")]}),
            json!({"content": format!("{plain}x")}),
        ] {
            assert!(!app.refused("update_document_content", change(unsafe_change), words).await.wrote());
        }
        app.ok("update_document_content", change(json!({"content": "新", "allowLoss": true}))).await;
    }
}

#[tokio::test]
async fn a_document_write_says_what_really_happened() {
    let app = App::start(&[FULL_ACCESS]).await;
    let answer_with =
        |fault: Fault| app.sample.inject(move |seen| (seen.method == "PATCH").then(|| fault.clone()));
    let accepted = |fields| Fault::Body(200, with(json!({"id": DOCUMENT, "code": null}), fields).to_string());
    for change in [json!({"append": "x"}), json!({"content": "x", "allowLoss": true})] {
        let change = with(json!({"documentId": DOCUMENT}), change);
        for (fault, words) in [
            (accepted(json!({"code": "NO_CHANGE"})), "Nothing was stored: Backlog found no difference"),
            (
                accepted(json!({"code": "TOO_LARGE"})),
                "Nothing was stored: Backlog answered with the code \"TOO_LARGE\"",
            ),
            (
                Fault::Error(409, 7),
                "Nothing was stored: someone changed the document at the same moment. Read it again",
            ),
        ] {
            answer_with(fault);
            app.refused("update_document_content", change.clone(), words).await;
        }
        answer_with(accepted(json!({"markdownIsFallback": true})));
        let answer = app.ok("update_document_content", change).await;
        assert!(answer.json["warning"].as_str().unwrap().contains("Make no further edits"), "{answer:?}");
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
