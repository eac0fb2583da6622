//! One search over documents and wiki pages.

use backlog_mcp::internal::Fault;
use serde_json::json;

use crate::support::{App, FENCED, column};

#[tokio::test]
async fn documents_and_wiki_pages_are_ranked_together_with_their_passages() {
    let app = App::start(&[FENCED]).await;
    let both = app.ok("search_docs", json!({"keyword": "一覧の cursor"})).await;
    assert_eq!(column(&both.json, "url").len(), 2);
    assert!(
        column(&both.json, "excerpt").iter().all(|excerpt| excerpt
            .as_str()
            .unwrap()
            .to_lowercase()
            .contains("cursor")),
        "{both:?}"
    );
    assert_eq!(
        app.ok("search_docs", json!({"keyword": "ステージングでの確認手順"})).await.json[0]["name"],
        "リリース手順"
    );
    assert_eq!(app.ok("search_docs", json!({"keyword": "kubernetes"})).await.json, json!([]));
}

#[tokio::test]
async fn a_missing_wiki_is_normal_and_a_failing_one_is_named() {
    for (fault, is_named) in
        [(Fault::Error(403, 5), false), (Fault::Error(400, 2), false), (Fault::Error(500, 1), true)]
    {
        let app = App::start(&[FENCED]).await;
        app.fail("wikis", fault);
        let rows = app.ok("search_docs", json!({"keyword": "testing permissions"})).await;
        assert_eq!(
            (&rows.json[0]["title"], rows.note.contains("Not all wiki pages")),
            (&json!("Coding conventions"), is_named)
        );
    }
    let app = App::start(&[FENCED]).await;
    app.sample.space().content.list_mut("projects")[0]["useWiki"] = false.into();
    assert_eq!(app.ok("search_docs", json!({"keyword": "仕様"})).await.searches(), 0);
}

#[tokio::test]
async fn words_that_the_wikis_were_not_searched_for_are_admitted() {
    let words = json!({"keyword": "kubernetes operator naming"});
    App::start(&[]).await.refused("search_docs", words.clone(), "not searched for every").await;
    assert!(!App::start(&[FENCED]).await.ok("search_docs", words).await.note.contains("not searched"));
}

#[tokio::test]
async fn english_finds_japanese_pages_and_the_reverse() {
    let app = App::start(&[FENCED]).await;
    let wiki = app.ok("search_docs", json!({"keyword": "release procedure"})).await;
    assert_eq!(wiki.json[0]["name"], "リリース手順");
    let document = app.ok("search_docs", json!({"keyword": "bookmarks"})).await;
    assert!(document.json[0]["excerpt"].as_str().unwrap().contains("ブックマーク"), "{document:?}");
    assert_eq!(
        app.ok("search_docs", json!({"keyword": "権限"})).await.json[0]["title"],
        "Coding conventions"
    );
}
