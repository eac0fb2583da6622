//! Finding a file through its owner or its URL, and only inside the fence.

use backlog_mcp::internal::shapes;
use serde_json::{Value, json};

use crate::support::{App, FENCED, column};

const DOCUMENT: &str = "0193a1b2c3d4e5f60718293a4b5c6d7f";
const PAYROLL_DOCUMENT: &str = "0193ffffffffffffffffffffffffffff";
const SPECIFICATION: &str = "cursor の有効期限は~~1 時間~~24 時間とする。";

/// A fenced space in which an issue and a wiki page link to a shared file of each project.
async fn start() -> App {
    let app = App::start(&[FENCED]).await;
    let linked = json!([
        shapes::shared_file(101, 703, "/", "用語集.txt", 9),
        shapes::shared_file(102, 709, "/", "台帳.txt", 6)
    ]);
    app.edit("MOONGIFT-4", json!({"sharedFiles": linked}));
    app.sample.space().content.list_mut("wikis")[0]["sharedFiles"] = linked;
    app
}

fn url(app: &App, path: &str) -> Value {
    json!({"url": format!("{}/{path}", app.sample.url)})
}

fn with_id(arguments: Value, id: u64) -> Value {
    shapes::with(arguments, json!({"fileId": id}))
}

#[tokio::test]
async fn every_owner_gives_up_its_file() {
    let app = start().await;
    for (arguments, text) in [
        (json!({"issueKey": "MOONGIFT-3", "fileId": 82}), "保存件数"),
        (
            json!({"issueKey": "moongift-3", "projectKey": "MOONGIFT", "fileId": "84", "url": ""}),
            "一覧の表示が遅い: 14 件",
        ),
        (json!({"issueKey": "MOONGIFT-4", "fileId": 703}), "読者が保存した記事"),
        (json!({"wikiId": 52, "fileId": 91}), "ログインできること"),
        (json!({"wikiId": 51, "fileId": 703}), "読者が保存した記事"),
        (json!({"documentId": DOCUMENT, "fileId": 92}), "plural"),
        (json!({"projectKey": "MOONGIFT", "repoName": "web", "number": 1, "fileId": 93}), "120 ms"),
        (json!({"projectKey": "MOONGIFT", "fileId": 702}), SPECIFICATION),
        (json!({"projectKey": "MOONGIFT", "path": "仕様", "fileId": 702}), SPECIFICATION),
        (json!({"projectKey": "MOONGIFT", "path": "/仕様/ブックマークAPI仕様書.docx"}), SPECIFICATION),
        (url(&app, "alias/file/702"), SPECIFICATION),
        (url(&app, "file/MOONGIFT/%E4%BB%95%E6%A7%98/ブックマークapi仕様書.docxを参照"), SPECIFICATION),
        (url(&app, &format!("document/backend/MOONGIFT/{DOCUMENT}/file/92")), "plural"),
        (with_id(url(&app, "view/MOONGIFT-3#comment-503"), 82), "保存件数"),
        (with_id(url(&app, "git/MOONGIFT/web/pullRequests/1"), 93), "120 ms"),
    ] {
        let answer = app.ok("get_file", arguments.clone()).await;
        assert!(answer.text.contains(text), "{arguments}: {answer:?}");
    }
}

/// The sample space would serve each of these files under any owner.
#[tokio::test]
async fn no_owner_leads_to_another_projects_file() {
    let app = start().await;
    let pull = |project, repo| json!({"projectKey": project, "repoName": repo, "number": 1, "fileId": 96});
    for arguments in [
        json!({"issueKey": "PAYROLL-1", "fileId": 89}),
        json!({"issueKey": "MOONGIFT-3", "fileId": 89}),
        json!({"issueKey": "MOONGIFT-4", "fileId": 709}),
        json!({"wikiId": 59, "fileId": 94}),
        json!({"wikiId": 52, "fileId": 94}),
        json!({"wikiId": 51, "fileId": 709}),
        json!({"documentId": PAYROLL_DOCUMENT, "fileId": 95}),
        json!({"documentId": DOCUMENT, "fileId": 95}),
        pull("PAYROLL", "payroll"),
        pull("MOONGIFT", "web"),
        json!({"projectKey": "PAYROLL", "fileId": 709}),
        json!({"projectKey": "MOONGIFT", "fileId": 709}),
        url(&app, "alias/file/709"),
        url(&app, "file/PAYROLL/給与台帳.txt"),
        url(&app, "file/MOONGIFT/../PAYROLL/給与台帳.txt"),
        url(&app, &format!("document/backend/MOONGIFT/{PAYROLL_DOCUMENT}/file/95")),
        url(&app, &format!("document/backend/MOONGIFT/{DOCUMENT}/file/95")),
    ] {
        let answer = app.refused("get_file", arguments.clone(), "No such").await;
        let is_download =
            |path: &str| ["/89", "/94", "/95", "/96", "/709"].iter().any(|id| path.ends_with(id));
        assert!(!answer.requests.iter().any(|seen| is_download(&seen.path)), "{arguments}: {answer:?}");
    }
}

#[tokio::test]
async fn a_path_cannot_lead_out_of_its_project() {
    let app = start().await;
    for path in ["../../../102/files/metadata", "..\\..", "仕様/.\t./x"] {
        for tool in ["get_shared_files", "get_file"] {
            let answer =
                app.refused(tool, json!({"projectKey": "MOONGIFT", "path": path}), "without ..").await;
            assert!(answer.requests.is_empty());
        }
    }
    let odd = app.call("get_shared_files", json!({"projectKey": "MOONGIFT", "path": "%2e%2e/a?b#c"})).await;
    assert_eq!(odd.requests.last().unwrap().path, "projects/101/files/metadata/%252e%252e/a%3Fb%23c");
}

#[tokio::test]
async fn a_call_that_names_no_one_file_says_what_to_give() {
    let app = start().await;
    for (arguments, words) in [
        (json!({"fileId": 82}), "one owner"),
        (json!({"fileId": 82, "issueKey": "MOONGIFT-3", "wikiId": 52}), "one owner"),
        (json!({"fileId": 93, "projectKey": "MOONGIFT", "repoName": "web"}), "one owner"),
        (json!({"issueKey": "MOONGIFT-3"}), "give fileId"),
        (json!({"url": "https://example.com/alias/file/702"}), "not in this Backlog space"),
        (url(&app, "downloadAttachment/82/a.csv"), "whose it is"),
        (url(&app, "file/MOONGIFT/仕様/"), "is a folder"),
        (url(&app, "file/MOONGIFT/用語集.txt.bak"), "No such shared file"),
        (with_id(url(&app, "file/MOONGIFT/用語集.txt"), 702), "different files"),
    ] {
        app.refused("get_file", arguments, words).await;
    }
}

#[tokio::test]
async fn a_folder_is_listed_and_searched_a_page_at_a_time() {
    let app = start().await;
    let top = app.ok("get_shared_files", json!({"projectKey": "MOONGIFT"})).await;
    assert_eq!(column(&top.json, "name"), ["用語集.txt", "仕様"]);
    assert_eq!(column(&top.json, "type"), ["file", "directory"]);
    app.add(
        "projects/101/files",
        (1000..1120).map(|id| shapes::shared_file(101, id, "/仕様/", &format!("{id}.txt"), 1)),
    );
    let first = app.ok("get_shared_files", json!({"projectKey": "MOONGIFT", "path": "/仕様/"})).await;
    assert_eq!(
        (column(&first.json, "id").len(), first.note.as_str()),
        (100, "More may follow: repeat with offset=100.")
    );
    for on_second_page in
        [url(&app, "alias/file/702"), url(&app, "file/MOONGIFT/仕様/ブックマークAPI仕様書.docx")]
    {
        assert!(app.ok("get_file", on_second_page).await.text.contains(SPECIFICATION));
    }
}

#[tokio::test]
async fn a_search_by_id_alone_is_bounded_and_says_how_to_narrow_it() {
    let app = start().await;
    for id in 1000..1050 {
        let folder = shapes::shared_folder(101, id, "/", &id.to_string());
        app.add(
            "projects/101/files",
            [folder, shapes::shared_file(101, id + 100, &format!("/{id}/"), "a.txt", 1)],
        );
    }
    let answer = app
        .refused("get_file", json!({"projectKey": "MOONGIFT", "fileId": 702}), "projectKey and path")
        .await;
    assert!(answer.requests.len() <= 31);
}
