//! A document as the editor gives it: its mentions, its flattened text, and the trash.

use backlog_mcp::internal::Fault;
use backlog_mcp::internal::shapes::{self, with};
use serde_json::{Value, json};

use crate::support::{App, FENCED, column, moongift};

const ID: &str = "000000000000000000000000000000aa";
const CONVENTIONS: &str = "0193a1b2c3d4e5f60718293a4b5c6d7f";

async fn linking(document: Value) -> App {
    let app = App::start(&[FENCED]).await;
    app.add("documents", [document]);
    app.edit("MOONGIFT-9", json!({"description": format!("{}/alias/document/{ID}", app.sample.url)}));
    app
}

#[tokio::test]
async fn what_a_linked_document_cites_is_followed_for_one_hop_or_named() {
    let tags = [
        json!({"type": "documentMention", "attrs": {"id": CONVENTIONS, "label": "規約", "url": ""}}),
        json!({"type": "issueMention", "attrs": {"id": "MOONGIFT-7", "label": "並び替え"}}),
        json!({"type": "sharedFileAttachmentBadge", "attrs": {"id": 702, "name": "仕様書"}}),
        json!({"type": "figma", "attrs": {"src": "https://www.figma.com/design/x"}}),
    ];
    let plain = format!(
        "## 配色 {{#h1}}\n\n[documentMention id=\"{CONVENTIONS}\" label=\"規約\" url=\"\"]\n\n:::paragraph\n\n:::\n\n\
         [issueMention #MOONGIFT-7 label=\"並び替え\"] [sharedFileAttachmentBadge #702 name=\"仕様書\"]\n\n\
         :::figma {{src=\"https://www.figma.com/design/x\"}} :::"
    );
    let written = shapes::document(&moongift(), ID, "画面", &plain);
    let flattened = with(written.clone(), json!({"plain": "", "json": {"type": "doc", "content": tags}}));
    for document in [written, flattened] {
        let app = linking(document).await;
        app.sample.space().content.list_mut("documents")[1]["plain"] =
            "権限を試す。\n\n/alias/wiki/52".into();
        let answer = app.issue("MOONGIFT-9").await;
        for words in ["権限を試す", "直近 7 日", "cursor が期限切れ"] {
            assert!(answer.text.contains(words), "{words}: {answer:?}");
        }
        assert_eq!(answer.json["linkedDocuments"][1]["linkedFrom"], format!("Document {ID}"));
        assert_eq!(
            column(&answer.json["unread"], "what"),
            [format!("{}/alias/wiki/52", app.sample.url).as_str(), "https://www.figma.com/design/x"]
        );
        assert!(["Mention", ":::", "{#"].iter().all(|noise| !answer.text.contains(noise)), "{answer:?}");
    }
}

#[tokio::test]
async fn a_flattened_text_is_read_from_the_editors_tree() {
    let tree = json!({"type": "doc", "content": [{"type": "paragraph", "content": [
        {"type": "text", "text": "配色は"},
        {"type": "text", "text": "10", "marks": [{"type": "strike"}]},
        {"type": "text", "text": "20種類"},
    ]}]});
    for tree in [json!(tree.to_string()), tree] {
        let app =
            linking(with(shapes::document(&moongift(), ID, "画面", "配色は1020種類"), json!({"json": tree})))
                .await;
        for answer in [
            app.issue("MOONGIFT-9").await,
            app.ok("get_document", json!({"documentId": ID})).await,
            app.ok("search_docs", json!({"keyword": "配色"})).await,
            app.ok("get_documents", json!({})).await,
        ] {
            assert!(
                answer.text.contains("配色は~~10~~20種類") && !answer.text.contains("1020"),
                "{answer:?}"
            );
        }
    }
}

#[tokio::test]
async fn a_document_in_the_trash_is_marked() {
    let app = linking(shapes::document(&moongift(), ID, "旧画面", "配色の案")).await;
    for is_trashed in [false, true] {
        app.add("trash", is_trashed.then(|| json!(ID)));
        for answer in [
            app.issue("MOONGIFT-9").await,
            app.ok("get_document", json!({"documentId": ID})).await,
            app.ok("search_docs", json!({"keyword": "配色"})).await,
            app.ok("get_documents", json!({})).await,
        ] {
            assert_eq!(
                answer.text.matches("\"trashed\":true").count(),
                usize::from(is_trashed),
                "{answer:?}"
            );
        }
    }
}

#[tokio::test]
async fn a_document_says_so_if_the_trash_could_not_be_read() {
    let app = linking(shapes::document(&moongift(), ID, "旧画面", "配色の案")).await;
    app.fail("documents/tree", Fault::Error(403, 5));
    for answer in [
        app.issue("MOONGIFT-9").await,
        app.ok("get_document", json!({"documentId": ID})).await,
        app.ok("search_docs", json!({"keyword": "配色"})).await,
        app.ok("get_documents", json!({})).await,
    ] {
        assert!(answer.text.contains(r#""trashed":"unknown""#), "{answer:?}");
    }
}
