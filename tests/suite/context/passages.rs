//! The passages of an issue's documents that its change needs.

use backlog_mcp::internal::{Fault, estimate, shapes};
use proptest::prelude::*;
use rust_xlsxwriter::Workbook;
use serde_json::{Value, json};

use crate::properties::check;
use crate::support::{App, FENCED, column, moongift};

/// Sheets on graph paper: each under a page header, after a cover and a history.
fn workbook(sheets: &[(&str, String)]) -> Vec<u8> {
    let front = [("表紙", "第1版".to_owned()), ("変更履歴", "No.|内容\n1|新規".to_owned())];
    let mut book = Workbook::new();
    for (name, text) in front.iter().chain(sheets) {
        let sheet = book.add_worksheet().set_name(*name).unwrap();
        for (row, line) in (0..).zip(["システム名|受注", ""].into_iter().chain(text.lines())) {
            sheet.write_row(row, 0, line.split('|')).unwrap();
        }
    }
    book.save_to_buffer().unwrap()
}

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    Vec::from_iter((1..=count).map(line)).join("\n")
}

fn design(function: &str) -> Vec<u8> {
    let steps = lines(150, |step| format!("{function}の手順{step}を行う。"));
    workbook(&[("1. 処理", format!("1. {function}\n在庫がなければ errors.stock を表示する。\n{steps}"))])
}

fn definitions(length: usize) -> Vec<u8> {
    let others = lines(200, |row| format!("{}|項目{row}|field{row}|9", row + 2));
    workbook(&[(
        "定義",
        format!("No.|論理名|物理名|桁\n1|配送先|shipTo|{length}\n2|在庫なし|errors.stock|0\n{others}"),
    )])
}

fn long_page(heading: &str) -> String {
    let section = |number| {
        format!(
            "{heading} 7.{number} 規則{number}\n{}\n",
            lines(20, |line| format!("第{number}の決まり{line}を守る。"))
        )
    };
    format!(
        "{heading} 目次\n{}\n{}",
        lines(30, |number| format!("- 7.{number} 規則{number}")),
        lines(30, section)
    )
}

/// Makes `MOONGIFT-9` about 注文登録, with these files attached under ids from 901.
async fn with_issue(description: &str, files: Vec<(&str, Vec<u8>)>) -> App {
    with_issue_within(20_000, description, files).await
}

async fn with_issue_within(max_tokens: usize, description: &str, files: Vec<(&str, Vec<u8>)>) -> App {
    let app = App::start(&[FENCED, ("MAX_TOKENS", &max_tokens.to_string())]).await;
    let mut listed = Vec::new();
    for (id, (name, bytes)) in (901..).zip(files) {
        listed.push(shapes::attachment(id, name, bytes.len()));
        app.sample.space().content.files.insert(id, bytes.into());
    }
    let description = description.replace("SPACE", &app.sample.url);
    app.edit(
        "MOONGIFT-9",
        json!({"summary": "注文を登録する", "description": description, "attachments": listed}),
    );
    app
}

/// Adds a shared file, and the folders above it.
fn share(app: &App, id: u64, path: &str, bytes: Vec<u8>) {
    let mut space = app.sample.space();
    let (mut dir, names) = ("/".to_owned(), Vec::from_iter(path.split('/')));
    for (depth, name) in (1..).zip(&names[..names.len() - 1]) {
        if !space
            .content
            .list("projects/101/files")
            .iter()
            .any(|row| row["dir"] == dir && row["name"] == *name)
        {
            space
                .content
                .add("projects/101/files", [shapes::shared_folder(101, id * 10 + depth, &dir, name)]);
        }
        dir = format!("{dir}{name}/");
    }
    space
        .content
        .add("projects/101/files", [shapes::shared_file(101, id, &dir, names[names.len() - 1], bytes.len())]);
    space.content.files.insert(id, bytes.into());
}

fn text_of(file: &Value) -> String {
    column(&file["sheets"], "text").iter().filter_map(Value::as_str).collect()
}

fn entry<'a>(issue: &'a Value, what: &str) -> &'a Value {
    let mut entries = issue["unread"].as_array().into_iter().flatten();
    entries
        .find(|entry| entry["what"].as_str().unwrap().contains(what))
        .unwrap_or_else(|| panic!("{what} in {issue}"))
}

async fn review(app: &App, more: Value) -> crate::support::Answer {
    let mut answer = app.ok("get_review_context", shapes::with(json!({"title": "MOONGIFT-9"}), more)).await;
    answer.json = answer.json[0].take();
    answer
}

#[tokio::test]
async fn the_design_comes_whole_with_the_rows_that_it_and_the_keywords_name() {
    let app = with_issue(
        "",
        vec![("項目定義書.xlsx", definitions(40)), ("設計書_注文登録.xlsx", design("注文登録"))],
    )
    .await;
    let alone = app.issue("MOONGIFT-9").await.json;
    let (rows, design) = (text_of(&alone["attachments"][0]), text_of(&alone["attachments"][1]));
    assert!(
        design.contains("手順150") && design.matches("システム名").count() == 1 && !design.contains("第1版"),
        "{design}"
    );
    assert_eq!(rows, "No.|論理名|物理名|桁\n…\n2|在庫なし|errors.stock|0\n…\n");
    let rest = entry(&alone, "項目定義書");
    assert_eq!(rest["why"], "Does not seem to concern this change: the rest of 定義, 変更履歴, 表紙");
    assert!(text_of(&app.follow(rest).await.json).contains("field200"));

    let guided = review(&app, json!({"keywords": ["ship_to"]})).await.json;
    assert!(text_of(&guided["attachments"][0]).contains("1|配送先|shipTo|40\n2|在庫なし"));
}

#[tokio::test]
async fn a_cited_section_of_a_long_page_comes_alone_in_either_notation() {
    for (rule, heading, cited) in [
        ("markdown", "##", " の 7.17 を参照"),
        ("backlog", "**", " の「規則17」"),
        ("markdown", "##", "#717-規則17"),
    ] {
        let app = with_issue(&format!("SPACE/alias/wiki/77{cited}"), Vec::new()).await;
        app.sample.space().content.list_mut("projects")[0]["textFormattingRule"] = rule.into();
        app.add("wikis", [shapes::wiki(&moongift(), 77, "業務の手引き", &long_page(heading))]);
        let issue = app.issue("MOONGIFT-9").await;
        let text = issue.json["linkedDocuments"][0]["content"].as_str().unwrap();
        assert!(
            text.starts_with(&format!("…\n{heading} 7.17 規則17\n")) && text.contains("第17の決まり20"),
            "{cited}: {text}"
        );
        assert!(estimate(&issue.text) < 1500 && !text.contains("第16"), "{}", issue.text);
        let first = app.follow(entry(&issue.json, "Wiki page 77")).await.json;
        assert!(first["content"].as_str().unwrap().starts_with(&format!("{heading} 7.1 規則1\n")), "{first}");
    }
}

#[tokio::test]
async fn a_pages_part_keyword_and_passage_are_read_by_hand() {
    let app = App::start(&[]).await;
    app.add("wikis", [shapes::wiki(&moongift(), 77, "手引き", &long_page("##"))]);
    let document = format!("{:032x}", 77);
    app.add("documents", [shapes::document(&moongift(), &document, "手引き", &long_page("##"))]);
    for (tool, which, field) in [
        ("get_wiki", json!({"wikiId": 77}), "content"),
        ("get_document", json!({"documentId": document}), "plain"),
    ] {
        let get = async |more| app.ok(tool, shapes::with(which.clone(), more)).await.json;
        let part = get(json!({"part": "７．１７"})).await;
        assert!(
            part[field].as_str().unwrap().starts_with("## 7.17") && part["parts"][30] == "7.30 規則30",
            "{part}"
        );
        assert_eq!(
            get(json!({"keyword": "第17の決まり20"})).await[field],
            "## 7.17 規則17\n第17の決まり20を守る。\n"
        );
        assert!(
            get(json!({"part": "9.9"})).await["unread"][0]["why"].as_str().unwrap().contains("no such part")
        );
    }
    let hits = app.ok("search_docs", json!({"keyword": "規則17"})).await.json;
    assert!(hits[0]["excerpt"].as_str().unwrap().contains("第17の決まり1"), "{hits}");
}

#[tokio::test]
async fn a_linked_wiki_page_has_its_edits_since_the_issue_was_created() {
    let app = with_issue("SPACE/alias/wiki/77", Vec::new()).await;
    app.edit("MOONGIFT-9", json!({"created": shapes::day(5)}));
    app.add(
        "wikis",
        [shapes::with(
            shapes::wiki(&moongift(), 77, "上限", "件数\n30 件"),
            json!({"updated": shapes::day(8)}),
        )],
    );
    let version = |version, day, limit| json!({"pageId": 77, "version": version, "content": format!("件数\n{limit} 件"), "created": shapes::day(day)});
    app.add("wikis/77/history", [version(1, 1, 10), version(2, 3, 20), version(3, 8, 30)]);
    let edits = app.issue("MOONGIFT-9").await.json["linkedDocuments"][0]["edits"].take();
    assert_eq!(
        edits,
        json!([{"field": "content", "created": shapes::day(8), "removed": ["20 件"], "added": ["30 件"]}])
    );
    let by_hand = app.ok("get_wiki", json!({"wikiId": 77, "since": &shapes::day(2)[..10]})).await.json;
    assert_eq!(column(&by_hand["edits"], "added"), [json!(["20 件"]), json!(["30 件"])]);
}

#[tokio::test]
async fn two_versions_give_the_newers_changes_and_two_meetings_do_not() {
    let minutes = |text: &str| text.as_bytes().to_vec();
    let files = vec![
        ("項目定義書_v2.xlsx", definitions(128)),
        ("項目定義書_v1.xlsx", definitions(120)),
        ("議事録_20260401.txt", minutes("締めは月末")),
        ("議事録_20260408.txt", minutes("送料は無料")),
    ];
    let issue = with_issue("定義を差し替えた", files).await.issue("MOONGIFT-9").await.json;
    let (newer, row) = (
        &issue["attachments"][0],
        |length| json!([{"in": "定義", "text": format!("1|配送先|shipTo|{length}")}]),
    );
    let changes = &newer["changes"];
    assert_eq!(
        (&changes["from"]["id"], &changes["removed"], &changes["added"]),
        (&json!(902), &row(120), &row(128))
    );
    assert_eq!(text_of(newer), "No.|論理名|物理名|桁\n1|配送先|shipTo|128\n…\n");
    assert!(entry(&issue, "v1")["why"].as_str().unwrap().contains("newer"));
    assert_eq!(column(&issue["attachments"], "text")[2..], ["締めは月末", "送料は無料"]);
}

#[tokio::test]
async fn a_struck_name_spares_its_replacement_and_a_text_may_go_back_to_an_older_version() {
    let versions = |names: [&'static str; 2]| vec![(names[0], b"20".to_vec()), (names[1], b"50".to_vec())];
    for (description, names, shown) in [
        ("~~項目仕様.md~~ → 差し替えました", ["項目仕様.md"; 2], json!([null, "50"])),
        ("~~項目仕様_v2.md~~ は取り下げ", ["項目仕様.md", "項目仕様_v2.md"], json!(["20", null])),
        ("項目仕様_v1.md のとおりに戻す", ["項目仕様_v1.md", "項目仕様_v2.md"], json!(["20", "50"])),
    ] {
        let issue = with_issue(description, versions(names)).await.issue("MOONGIFT-9").await.json;
        assert_eq!(json!(column(&issue["attachments"], "text")), shown, "{description}");
    }
}

fn share_designs(app: &App) {
    share(app, 801, "設計/受注/機能/設計書_注文登録.xlsx", design("注文登録"));
    share(app, 802, "設計/受注/機能/設計書_返品受付.xlsx", design("返品受付"));
    share(app, 803, "設計/受注/データ/項目定義書.xlsx", definitions(40));
    share(app, 804, "設計/受注/old/設計書_注文登録.xlsx", design("旧い注文登録"));
    share(app, 805, "設計/受注/テスト/テスト仕様書_注文登録.xlsx", design("注文登録の試験"));
    share(app, 806, "設計/会計/データ/項目定義書.xlsx", definitions(99));
}

#[tokio::test]
async fn a_linked_folder_gives_the_design_and_its_own_systems_definitions_and_is_one_entry() {
    let app = with_issue("SPACE/file/MOONGIFT/設計", Vec::new()).await;
    share_designs(&app);
    let issue = review(&app, json!({"keywords": ["shipTo"]})).await.json;
    assert_eq!(column(&issue["foundDocuments"], "id"), [801, 803], "{issue}");
    assert!(issue["foundDocuments"][0]["foundIn"].as_str().unwrap().ends_with("/file/MOONGIFT/設計"));
    let folder = entry(&issue, "4 other files");
    assert_eq!(column(&app.follow(folder).await.json, "name").len(), 2);

    // The listings are cached by now, and a file that is replaced must not be.
    app.sample.space().content.files.insert(803, definitions(77).into());
    {
        let mut space = app.sample.space();
        let replaced = space.content.list_mut("projects/101/files").iter_mut().find(|row| row["id"] == 803);
        replaced.unwrap()["updated"] = shapes::day(20).into();
    }
    assert!(review(&app, json!({"keywords": ["shipTo"]})).await.text.contains("shipTo|77"));
}

#[tokio::test]
async fn sources_are_consulted_through_the_fence() {
    let app = with_issue("", Vec::new()).await;
    share_designs(&app);
    app.add("wikis", [shapes::wiki(&moongift(), 77, "コーディング規約", "金額は整数で持つ。")]);
    let sources = ["file/MOONGIFT/設計/受注", "alias/wiki/77", "alias/wiki/59", "file/PAYROLL/"]
        .map(|path| format!("{}/{path}", app.sample.url));
    let answer = review(&app, json!({"sources": sources})).await;
    assert_eq!(column(&answer.json["foundDocuments"], "id"), [77, 801, 803], "{}", answer.text);
    assert_eq!(answer.json["foundDocuments"][0]["content"], "金額は整数で持つ。");
    assert!(
        !answer.text.contains("給与") && entry(&answer.json, "PAYROLL").get("call").is_none(),
        "{}",
        answer.text
    );
    app.refused(
        "get_review_context",
        json!({"title": "MOONGIFT-9", "sources": vec![&sources[0]; 11]}),
        "at most 10",
    )
    .await;
}

#[tokio::test]
async fn a_file_that_is_only_named_is_found_or_said_to_be_missing() {
    let app = with_issue("共有ファイルの「設計書_返品受付」と「料金表.xlsx」を参照", Vec::new()).await;
    share_designs(&app);
    let issue = app.issue("MOONGIFT-9").await.json;
    assert!(text_of(&issue["sharedFiles"][0]).contains("返品受付の手順150"), "{issue}");
    assert_eq!(app.follow(entry(&issue, "料金表")).await.json, json!([]));
    let by_name = app
        .ok(
            "get_shared_files",
            json!({"projectKey": "MOONGIFT", "path": "設計/受注", "keyword": "注文 設計"}),
        )
        .await;
    assert_eq!(column(&by_name.json, "dir").len(), 2);
}

#[tokio::test]
async fn six_hundred_files_in_two_hundred_folders_stay_within_the_limits_and_the_rest_is_named() {
    let app = with_issue("SPACE/file/MOONGIFT/資料", Vec::new()).await;
    for file in 0..600 {
        share(
            &app,
            2000 + file,
            &format!("資料/班{}/機能{}/メモ{file}.txt", file / 30, file / 3),
            "色は青".into(),
        );
    }
    share(&app, 801, "資料/班7/注文/設計書_注文登録.xlsx", design("注文登録"));
    let answer = review(&app, json!({})).await;
    assert!(answer.requests.len() <= 60 && estimate(&answer.text) < 6000, "{}", answer.requests.len());
    assert_eq!(answer.json["foundDocuments"][0]["id"], 801, "{}", answer.text);
    assert!(entry(&answer.json, "not opened")["call"].is_object());
    app.refused(
        "get_shared_files",
        json!({"projectKey": "MOONGIFT", "keyword": "どこにもない"}),
        "not searched",
    )
    .await;
}

#[tokio::test]
async fn a_documents_child_pages_are_named() {
    let (parent, child) = (format!("{:032x}", 77), format!("{:032x}", 78));
    let app = with_issue(&format!("SPACE/alias/document/{parent}"), Vec::new()).await;
    let below = shapes::with(
        shapes::document(&moongift(), &child, "エラー", "409 を返す"),
        json!({"parentId": parent}),
    );
    app.add("documents", [shapes::document(&moongift(), &parent, "注文API", "概要"), below]);
    let issue = app.issue("MOONGIFT-9").await.json;
    assert_eq!(app.follow(entry(&issue, "エラー")).await.json["plain"], "409 を返す");
}

#[tokio::test]
async fn a_sources_child_page_is_called_irrelevant_only_if_it_seems_so() {
    let app = with_issue("", Vec::new()).await;
    let id = |number: usize| format!("{number:032x}");
    let titles = ["注文登録の画面", "注文登録の入力", "注文登録の権限", "注文登録の通知", "忘年会"];
    let child = |(title, number): (&str, usize)| {
        shapes::with(shapes::document(&moongift(), &id(number), title, "本文"), json!({"parentId": id(77)}))
    };
    app.add("documents", [shapes::document(&moongift(), &id(77), "設計", "目次")]);
    app.add("documents", Vec::from_iter(titles.into_iter().zip(80..).map(child)));
    app.sample.inject(move |seen| {
        (80..84).any(|number| seen.path.ends_with(&id(number))).then_some(Fault::Error(400, 7))
    });
    let arguments = json!({
        "title": "MOONGIFT-9 注文登録",
        "sources": [format!("{}/alias/document/{}", app.sample.url, id(77))],
    });
    let answer = review(&app, arguments).await.json;
    for title in titles {
        let why = entry(&answer, title)["why"].as_str().unwrap();
        assert_eq!(why.starts_with("Does not seem"), title == "忘年会", "{title}: {why}");
    }
}

#[tokio::test]
async fn only_documents_are_read_unasked_and_their_secrets_are_masked() {
    let secret = "DATABASE_URL=postgres://app:s3cr3tpass@db/main\n";
    let names = [".env", "deploy.pem", "error.har", "a.log", "b.log.txt", "手順.md"];
    let app = with_issue("error.har と a.log を添付", names.map(|name| (name, secret.into())).into()).await;
    let issue = app.issue("MOONGIFT-9").await;
    let read = Vec::from_iter(column(&issue.json["attachments"], "text").iter().map(Value::is_string));
    assert_eq!(read, [false, false, false, false, false, true]);
    let by_hand = app.follow(entry(&issue.json, ".env")).await;
    for text in [issue.text, by_hand.text] {
        assert!(text.contains("postgres://app:[masked-secret]@db") && !text.contains("s3cr3t"), "{text}");
    }
}

/// The calls that an answer offers: those in `unread`, one for each of a file's `parts`, and one for each row of a folder.
fn offered(answer: &Value, call: &Value) -> Vec<Value> {
    let rows = answer.as_array().cloned().unwrap_or_else(|| vec![answer.clone()]);
    let mut calls =
        Vec::from_iter(rows.iter().flat_map(|row| column(&row["unread"], "call")).filter(Value::is_object));
    for part in answer["parts"].as_array().into_iter().flatten() {
        let arguments = shapes::with(call["arguments"].clone(), json!({"part": part, "cursor": null}));
        calls.push(json!({"tool": call["tool"], "arguments": arguments}));
    }
    for row in rows.iter().filter(|_| call["tool"] == "get_shared_files") {
        let path = format!("{}{}", row["dir"].as_str().unwrap(), row["name"].as_str().unwrap());
        let tool = if row["type"] == "file" { "get_file" } else { "get_shared_files" };
        calls.push(json!({"tool": tool, "arguments": {"projectKey": "MOONGIFT", "path": path}}));
    }
    calls
}

#[test]
fn a_marker_in_any_sheet_of_a_file_or_a_folder_is_in_the_answer_or_reached_through_unread() {
    const NAMES: [&str; 4] =
        ["設計書_注文登録.xlsx", "設計書_返品受付.xlsx", "項目定義書.xlsx", "UI標準.xlsx"];
    let budget = prop::sample::select(vec![2500, 6000, 20_000]);
    let case = (
        0..NAMES.len(),
        0..3usize,
        prop::sample::select(vec![2, 30, 70]),
        budget,
        any::<bool>(),
        any::<bool>(),
    );
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    check(16, case, |(marked_file, marked_sheet, length, max_tokens, is_in_folder, is_cited)| {
        runtime.block_on(async {
            let file = |file: usize| {
                let sheet = |sheet: usize| {
                    let marker = if (file, sheet) == (marked_file, marked_sheet) { "印XQZ" } else { "" };
                    let text = lines(length, |line| format!("規則{file}の{line}を守る。"));
                    (
                        ["一", "二", "三"][sheet],
                        format!("{0}.1. 概要\n{text}\n{0}.2. 詳細\n結び{marker}", sheet + 1),
                    )
                };
                (NAMES[file], workbook(&[0, 1, 2].map(sheet)))
            };
            let files = Vec::from_iter((0..NAMES.len()).map(file));
            let cited =
                if is_cited { "UI標準の 2.1 と設計書_注文登録の 1.1 を参照" } else { "" };
            let link = if is_in_folder { "SPACE/file/MOONGIFT/設計" } else { "" };
            let attached = if is_in_folder { Vec::new() } else { files.clone() };
            let app = with_issue_within(max_tokens, &format!("{cited}\n{link}"), attached).await;
            for (id, (name, bytes)) in (801..).zip(files) {
                share(&app, id, &format!("設計/班{}/{name}", id % 2), bytes);
            }
            let mut calls = vec![json!({"tool": "get_issue", "arguments": {"issueKey": "MOONGIFT-9"}})];
            for next in 0.. {
                let call = calls.get(next).unwrap_or_else(|| panic!("lost after {}", json!(calls))).clone();
                let answer = app.follow(&json!({"call": call})).await;
                if answer.text.contains("XQZ") {
                    return;
                }
                let new = Vec::from_iter(
                    offered(&answer.json, &call).into_iter().filter(|call| !calls.contains(call)),
                );
                calls.extend(new);
            }
        });
    });
}
