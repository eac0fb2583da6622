//! The requirement as it stands today is in the first block, or `unread` names it with a call that works.

use backlog_mcp::internal::shapes::{self, with};
use serde_json::{Value, json};

use crate::support::{Answer, App, FENCED, column, moongift};

const CONVENTIONS: &str = "0193a1b2c3d4e5f60718293a4b5c6d7f";

fn push_notice(id: u64) -> Value {
    let text = format!(
        "山田さんがプッシュしました\n\n+ 変数名を整理 ([{id}abc](https://github.com/acme/web/commit/{id}abc))"
    );
    shapes::comment(id, 2, 9, &text)
}

/// The same issue through both tools.
async fn both_ways(app: &App, key: &str, body: &str) -> [Value; 2] {
    let review = app.ok("get_review_context", json!({"title": key, "body": body})).await;
    [app.issue(key).await.json, review.json[0].clone()]
}

fn unread(answer: &Answer) -> Vec<Value> {
    column(&answer.json["unread"], "what")
}

#[tokio::test]
async fn an_edit_after_a_comment_is_shown_as_its_changed_lines() {
    let app = App::start(&[]).await;
    let [old, new, ticked] = ["5 回\r\n- [ ] 通知", "10 回\n- [ ] 通知", "10 回\n- [x] 通知"]
        .map(|end| format!("目的\nロックは {end}"));
    let file =
        json!({"field": "attachment", "newValue": "図.png", "attachmentInfo": {"id": 7, "name": "図.png"}});
    app.edit("MOONGIFT-9", json!({"description": ticked}));
    app.add(
        "issues/1009/comments",
        [
            with(
                shapes::comment(1, 3, 5, "3 回でロックする"),
                json!({"updated": shapes::day(6), "changeLog": [file]}),
            ),
            shapes::change(2, 20, "description", &old, &new),
            shapes::change(3, 21, "description", &new, &ticked),
            shapes::change(4, 22, "limitDate", "", "2026-05-01"),
            shapes::change(5, 23, "対象画面", "一覧", "設定"),
        ],
    );
    let author = json!({"id": 2, "name": "山田 太郎"});
    let edit = |field, day, removed, added| json!({"field": field, "created": shapes::day(day), "createdUser": author, "removed": [removed], "added": [added]});
    for issue in both_ways(&app, "MOONGIFT-9", "").await {
        assert_eq!(
            issue["edits"],
            json!([
                edit("description", 20, "ロックは 5 回", "ロックは 10 回"),
                edit("対象画面", 23, "一覧", "設定")
            ])
        );
        assert_eq!(column(&issue["comments"], "updated"), [shapes::day(6)]);
        assert_eq!(issue["comments"][0]["attachments"], json!([{"id": 7, "name": "図.png"}]));
        assert_eq!(issue.get("unread"), None);
    }
}

#[tokio::test]
async fn the_parent_and_the_grandparent_come_with_their_own_discussion_fields_files_and_links() {
    let app = App::start(&[FENCED, ("MAX_TOKENS", "60000")]).await;
    app.edit("MOONGIFT-12", json!({"description": "親課題参照"}));
    let sibling =
        |number| with(shapes::issue(&moongift(), number, "別の作業", "説明"), json!({"parentIssueId": 1003}));
    app.add("issues", (100..130).map(sibling));
    for issue in both_ways(&app, "MOONGIFT-12", "").await {
        let parent = &issue["parent"];
        for (part, words) in [
            (&parent["comments"], "20 件"),
            (&parent["edits"], "最大 60 件"),
            (&parent["customFields"], "カスタマーサポート"),
            (&parent["linkedDocuments"], "400 を返し"),
            (&parent["attachments"], "前のページの nextCursor"),
            (&parent["parent"]["comments"], "退会した読者"),
        ] {
            assert!(part.to_string().contains(words), "{words}: {issue}");
        }
        assert_eq!(column(&issue["siblings"], "issueKey").len(), 20);
        assert_eq!(
            issue["siblings"][0],
            json!({"issueKey": "MOONGIFT-100", "summary": "別の作業", "status": {"id": 1, "name": "未対応"}})
        );
    }
}

#[tokio::test]
async fn notices_are_folded_and_a_linked_comment_is_kept_whatever_its_age() {
    for (count, max_tokens) in [(260, "20000"), (260, "2000"), (3000, "20000")] {
        let app = App::start(&[("MAX_TOKENS", max_tokens)]).await;
        let comment = |id| match id {
            5012 => shapes::comment(id, 3, 2, "タイムアウトは 45 秒に変更します。"),
            _ if id % 2 == 1 => push_notice(id),
            _ => shapes::comment(id, 2, 9, &"確認して、あとでお返事します。".repeat(12)),
        };
        app.add("issues/1009/comments", (5001..5001 + count).map(comment));
        let url = format!("{}/view/MOONGIFT-9#comment-5012", app.sample.url);
        let review =
            app.ok("get_review_context", json!({"title": "配色", "body": format!("{url} に対応")})).await;
        for issue in [&review.json[0], &app.issue(&url).await.json] {
            let ids = column(&issue["comments"], "id");
            assert_eq!((&ids[0], ids.last().unwrap()), (&json!(5012), &json!(5000 + count)));
            assert!(!issue.to_string().contains("プッシュ") && issue["foldedNotices"].as_u64() >= Some(50));
            let older = app.follow(&issue["unread"][0]).await;
            assert_eq!(older.json[1]["id"], ids[1].as_u64().unwrap() - 2, "{}", issue["unread"]);
        }
    }
}

#[tokio::test]
async fn only_a_machines_notice_is_folded() {
    const COMMIT: &str = "https://github.com/acme/web/commit/1f2e3d4";
    const PULL: &str = "https://github.com/acme/web/pull/7";
    let app = App::start(&[]).await;
    for (text, is_folded) in [
        (
            format!(
                "taroさんが[main](https://github.com/acme/web/tree/main)にプッシュしました\n\n+ [直す]({COMMIT}) (1f2e3d4)"
            ),
            true,
        ),
        (
            format!("山田 太郎さんがプッシュしました\r\n- [1f2e3d4]({COMMIT}) 一覧を直す\r\n- 整理 {COMMIT}"),
            true,
        ),
        (format!("taroさんがプルリクエストをマージしました\n\n+ [一覧]({PULL}) (#7)"), true),
        (format!("Jane Doe pushed 2 commits to main\n* Fix it ([1f2e3d4]({COMMIT}))"), true),
        (format!("jdoe opened a pull request:\n- [[Paging>{PULL}]]"), true),
        (format!("たにのりおさんがプルリクエストをマージしました\n\n+ [一覧]({PULL}) (#7)"), true),
        ("山田さんがプッシュしました".into(), false),
        (
            format!("山田さんがプッシュしました\n+ [直す]({COMMIT})\nただし上限は 30 件にしてください。"),
            false,
        ),
        (format!("山田さんがプッシュしました\n+ [直す]({COMMIT}) ←これは戻してください"), false),
        (format!("山田さんがプッシュしました\n+ [直す]({COMMIT})\n+ 上限は 30 件"), false),
        (format!("上限を 30 件にした版を山田さんがプッシュしました\n+ [直す]({COMMIT})"), false),
        (format!("Jane pushed the wrong limit, it must be 30\n- [fix]({COMMIT})"), false),
        (format!("Spec updated:\n- The time-out is now 30 s, see {PULL}"), false),
        (format!("We merged\n- [fix]({COMMIT})"), false),
    ] {
        *app.sample.space().content.list_mut("issues/1009/comments") = vec![shapes::comment(1, 2, 9, &text)];
        let issue = app.issue("MOONGIFT-9").await.json;
        assert_eq!(
            (issue["foldedNotices"] == 1, issue.get("comments").is_none()),
            (is_folded, is_folded),
            "{text}"
        );
    }
}

#[tokio::test]
async fn cited_issues_are_followed_for_one_hop() {
    let app = App::start(&[]).await;
    let qa = shapes::project(103, "QA", "");
    app.sample.space().content.add_project(&qa, &[1]);
    app.add("issues", [shapes::issue(&qa, 7, "丸め方は？", "MOONGIFT-4 も同じですか")]);
    app.add("issues/3007/comments", [shapes::comment(1, 3, 9, "切り捨てです。"), push_notice(2)]);
    let description = format!(
        "ＱＡ－７の回答のとおり。SHA-256 と FORM-12。期間は {}/view/MOONGIFT-7#comment-511 。",
        app.sample.url
    );
    app.edit("MOONGIFT-9", json!({"description": description}));
    app.add(
        "issues/1009/comments",
        [shapes::comment(1, 2, 9, "MOONGIFT-6 も"), shapes::comment(2, 2, 9, "MOONGIFT-10 に統合")],
    );
    for issue in both_ways(&app, "MOONGIFT-9", "").await {
        let cited = &issue["mentionedIssues"];
        let cited_as =
            |key: &str| &cited[column(cited, "issueKey").iter().position(|cited| cited == key).unwrap()];
        assert_eq!(column(&cited_as("QA-7")["comments"], "content"), ["切り捨てです。"]);
        assert_eq!(column(&cited_as("MOONGIFT-7")["comments"], "id"), [511]);
        assert!(cited_as("MOONGIFT-10")["description"].as_str().unwrap().contains("100 requests"));
        assert_eq!(column(&issue["unread"], "what"), ["MOONGIFT-6, which the text cites"]);
        assert_eq!(app.follow(&issue["unread"][0]).await.json["issueKey"], "MOONGIFT-6");
    }
}

#[tokio::test]
async fn a_citation_outside_the_fence_is_named_and_never_asked_for() {
    let app = App::start(&[FENCED]).await;
    app.edit("MOONGIFT-9", json!({"description": "PAYROLL-1 の回答のとおり\nFORM-12 の画面"}));
    let issue = app.issue("MOONGIFT-9").await;
    assert_eq!(
        (unread(&issue), issue.json["unread"][0].get("call")),
        (vec![json!("PAYROLL-1, which the text cites")], None)
    );
    assert_eq!(issue.requests.len(), 4);
}

#[tokio::test]
async fn every_form_of_link_is_read_in_the_issue_and_in_the_pull_requests_body() {
    let app = App::start(&[FENCED]).await;
    app.add("wikis", [shapes::wiki(&moongift(), 53, "Home", "トップの規約")]);
    for (path, words) in [
        (format!("alias/document/{CONVENTIONS}"), "permission check"),
        (format!("document/MOONGIFT/{CONVENTIONS}を参照"), "permission check"),
        ("document/MOONGIFT/0193a1b2c3d4e5f60718293a4b5c6d7e".into(), "200 と空の配列"),
        ("wiki/MOONGIFT".into(), "トップの規約"),
        ("wiki/MOONGIFT/リリース手順のとおり".into(), "エラー率"),
        ("alias/wiki/52".into(), "エラー率"),
        ("alias/file/702".into(), "\"text\":"),
        ("file/MOONGIFT/仕様/ブックマークAPI仕様書.docx".into(), "\"text\":"),
        ("git/MOONGIFT/web/pullRequests/1#comment-601".into(), "get_pull_request_comments"),
    ] {
        let link = format!("{}/{path}", app.sample.url);
        app.edit("MOONGIFT-9", json!({"description": ""}));
        let review = app.ok("get_review_context", json!({"title": "MOONGIFT-9", "body": link})).await;
        app.edit("MOONGIFT-9", json!({"description": link}));
        for text in [review.text, app.issue("MOONGIFT-9").await.text] {
            assert!(text.contains(words), "{path}: {text}");
        }
    }
    assert!(app.follow(&app.issue("MOONGIFT-9").await.json["unread"][0]).await.text.contains("境界値"));
}

#[tokio::test]
async fn unread_names_outside_specifications_but_not_commits_or_the_products_own_pages() {
    let app = App::start(&[]).await;
    for (text, named) in [
        (
            "[画面](https://www.figma.com/design/abc?node-id=1)",
            Some("https://www.figma.com/design/abc?node-id=1"),
        ),
        (
            "https://docs.google.com/spreadsheets/d/1/edit",
            Some("https://docs.google.com/spreadsheets/d/1/edit"),
        ),
        ("## 仕様\n\nhttps://intra.example/p/12", Some("https://intra.example/p/12")),
        ("https://cdn.example/a/帳票.pdf", Some("https://cdn.example/a/帳票.pdf")),
        ("https://other.backlog.com/view/WEB-1", Some("https://other.backlog.com/view/WEB-1")),
        (
            "https://github.com/acme/web/blob/main/docs/actions/a.md",
            Some("https://github.com/acme/web/blob/main/docs/actions/a.md"),
        ),
        ("[[消えたページ]]", Some("[[消えたページ]]")),
        ("詳細は https://github.com/acme/web/commit/1f2e3d4 を参照", None),
        ("https://stg.example/login を開くと落ちる", None),
        ("仕様: `curl https://api.example/v1` と `[[x]]`\n{code}[[y]]{/code}", None),
    ] {
        app.edit("MOONGIFT-9", json!({"description": text}));
        assert_eq!(unread(&app.issue("MOONGIFT-9").await), Vec::from_iter(named), "{text}");
    }
    app.edit(
        "MOONGIFT-9",
        json!({"externalFileLinks": [{"name": "見積", "url": "https://drive.example/1"}]}),
    );
    assert_eq!(unread(&app.issue("MOONGIFT-9").await), ["見積 https://drive.example/1"]);
}

#[tokio::test]
async fn a_name_in_a_large_wiki_is_looked_up_by_keyword() {
    let app = App::start(&[]).await;
    let minutes = "x".repeat(20_000);
    app.add("wikis", (100..1050).map(|id| shapes::wiki(&moongift(), id, &format!("議事録/{id}"), &minutes)));
    app.edit("MOONGIFT-9", json!({"description": "[[リリース手順]]"}));
    let issue = app.issue("MOONGIFT-9").await;
    assert_eq!(column(&issue.json["linkedDocuments"], "id"), [52]);
    assert!(
        issue.requests.iter().all(|seen| seen.path != "wikis" || seen.get("keyword") == Some("リリース手順"))
    );
}

#[tokio::test]
async fn a_description_over_the_budget_is_read_to_its_end_by_the_first_block_alone() {
    let app = App::start(&[("MAX_TOKENS", "1000"), ("PREFIX", "")]).await;
    let text: String = (0..400).map(|line| format!("{line} 番目の要件\n")).collect();
    app.edit("MOONGIFT-9", json!({"description": text}));
    for mut part in both_ways(&app, "MOONGIFT-9", "").await {
        let mut read = part["description"].as_str().unwrap().to_owned();
        while part.get("unread").is_some() {
            part = app.follow(&part["unread"][0]).await.json;
            read += part["description"].as_str().unwrap();
        }
        assert_eq!(read, text);
    }
}

#[tokio::test]
async fn an_issue_with_nothing_around_it_gains_no_field_and_takes_four_requests() {
    let app = App::start(&[]).await;
    let (whole, alone) = (
        app.issue("MOONGIFT-6").await,
        app.ok("get_issue", json!({"issueId": 1006, "context": false})).await,
    );
    assert_eq!(whole.json, with(alone.json, json!({"childIssueSummary": {"total": 0, "closed": 0}})));
    assert_eq!((whole.requests.len(), whole.note.as_str()), (4, ""));
}

#[tokio::test]
async fn a_pasted_url_stands_for_a_key_or_an_id() {
    let app = App::start(&[FENCED]).await;
    let url = |path: &str| format!(" {}/{path} ", app.sample.url);
    for (tool, argument, path, id) in [
        ("get_issue", "issueKey", "view/MOONGIFT-9", json!(1009)),
        ("get_issue", "issueId", "view/MOONGIFT-9?x=1", json!(1009)),
        ("get_wiki", "wikiId", "alias/wiki/52", json!(52)),
        (
            "get_wiki",
            "wikiId",
            "wiki/MOONGIFT/%E3%83%AA%E3%83%AA%E3%83%BC%E3%82%B9%E6%89%8B%E9%A0%86",
            json!(52),
        ),
        ("get_document", "documentId", &format!("alias/document/{CONVENTIONS}"), json!(CONVENTIONS)),
    ] {
        assert_eq!(app.ok(tool, json!({argument: url(path)})).await.json["id"], id, "{path}");
    }
    app.refused("get_wiki", json!({"wikiId": url("view/MOONGIFT-9")}), "which get_issue reads").await;
    app.refused("get_wiki", json!({"wikiId": url("wiki/PAYROLL/給与の締め日")}), "No such").await;
    app.refused(
        "get_issue",
        json!({"issueKey": "https://other.backlog.com/view/MOONGIFT-9"}),
        "not in this space",
    )
    .await;
}

#[tokio::test]
async fn comments_are_searched_by_keyword_and_paged_under_either_reading_of_the_bounds() {
    for inclusive in [false, true] {
        let app = App::start(&[]).await;
        app.sample.space().readings.inclusive_id_bounds = inclusive;
        let text = |id| if id % 150 == 1 { "API のタイムアウト" } else { "API の件" };
        app.add("issues/1009/comments", (1..=400).map(|id| shapes::comment(id, 2, 9, text(id))));
        for (arguments, wanted) in [
            (json!({"keyword": "ﾀｲﾑｱｳﾄ api", "count": 2}), vec![301, 151, 1]),
            (json!({"maxId": 4, "count": 1}), vec![3, 2, 1]),
            (json!({"minId": 397, "count": 1, "order": "asc"}), vec![398, 399, 400]),
        ] {
            let mut page =
                app.ok("get_issue_comments", with(arguments, json!({"issueKey": "MOONGIFT-9"}))).await.json;
            let mut ids = column(&page, "id");
            while let Some(next) = column(&page, "unread").pop().filter(Value::is_array) {
                page = app.follow(&next[0]).await.json;
                ids.extend(column(&page, "id"));
            }
            assert_eq!(ids, wanted);
        }
    }
}

#[tokio::test]
async fn a_cited_issue_that_is_missing_or_incomplete_is_named() {
    let app = App::start(&[]).await;
    app.edit("MOONGIFT-9", json!({"description": format!("{}/view/QA-7", app.sample.url)}));
    assert_eq!(unread(&app.issue("MOONGIFT-9").await), ["QA-7, which the text cites"]);

    app.edit("MOONGIFT-9", json!({"description": "MOONGIFT-8 に統合"}));
    let overridden =
        vec![shapes::comment(1, 2, 5, "3 回"), shapes::change(2, 20, "description", "5 回", "10 回")];
    for (description, comments, is_complete) in
        [("10 回", vec![], true), ("10 回", overridden, false), ("[[リリース手順]]", vec![], false)]
    {
        app.edit("MOONGIFT-8", json!({"description": description}));
        *app.sample.space().content.list_mut("issues/1008/comments") = comments;
        assert_eq!(unread(&app.issue("MOONGIFT-9").await).is_empty(), is_complete, "{description}");
    }
}

#[tokio::test]
async fn a_sibling_is_read_only_where_the_parent_says_to_look_there() {
    let app = App::start(&[]).await;
    for (description, cited) in
        [("子課題: MOONGIFT-2", vec![]), ("形式は MOONGIFT-2 のとおり", vec!["MOONGIFT-2"])]
    {
        app.edit("MOONGIFT-1", json!({"description": description}));
        assert_eq!(column(&app.issue("MOONGIFT-3").await.json["mentionedIssues"], "issueKey"), cited);
    }
}

#[tokio::test]
async fn a_document_in_the_body_is_named_even_where_no_issue_comes_whole() {
    let app = App::start(&[]).await;
    let body = format!("MOONGIFT-5 は別PRで対応します\n\n{}/alias/document/{CONVENTIONS}", app.sample.url);
    let rows = app.ok("get_review_context", json!({"title": "zzz", "body": body})).await;
    let unread = column(&rows.json, "unread").pop().unwrap();
    assert!(app.follow(&unread[0]).await.text.contains("permission check"));
    assert_eq!(unread[1]["call"]["tool"], "get_document_comments");
}

#[tokio::test]
async fn comments_read_by_themselves_name_what_they_cite() {
    for (settings, payroll_has_a_call) in [(&[][..], true), (&[FENCED][..], false)] {
        let app = App::start(settings).await;
        let url = &app.sample.url;
        let texts = [
            "PAYROLL-1 の回答のとおり。画面 SCR-12 と MOONGIFT-9 の話です".to_owned(),
            format!("[[ログイン画面]] と {url}/alias/document/{CONVENTIONS} と https://figma.com/file/x"),
            format!("{url}/view/MOONGIFT-3#comment-7"),
        ];
        app.add("issues/1009/comments", [push_notice(1), shapes::comment(2, 2, 9, "了解です")]);
        let plain = app.ok("get_issue_comments", json!({"issueKey": "MOONGIFT-9"})).await;
        assert!(!plain.text.contains("unread"), "{}", plain.text);

        // A screen's number on a line that says to look there is named only where a fence hides the projects.
        let screen = (!payroll_has_a_call).then_some("SCR-12, which the text cites");
        app.add("issues/1009/comments", (3..).zip(&texts).map(|(id, text)| shapes::comment(id, 2, 9, text)));
        for mut arguments in [json!({"issueKey": "MOONGIFT-9"}), json!({"issueId": 1009})] {
            arguments["order"] = "asc".into();
            let answer = app.ok("get_issue_comments", arguments).await;
            let entries = &answer.json[4]["unread"];
            let (document, its_comments) =
                (format!("{url}/alias/document/{CONVENTIONS}"), format!("Document {CONVENTIONS}: comments"));
            let mut expected = vec!["PAYROLL-1, which the text cites"];
            expected.extend(screen);
            expected.extend(["Comment 7 of MOONGIFT-3", "[[ログイン画面]]", &document, &its_comments]);
            expected.push("https://figma.com/file/x");
            assert_eq!(column(entries, "what"), expected);
            assert_eq!(entries[0]["call"].is_object(), payroll_has_a_call);
            for entry in entries.as_array().unwrap().iter().filter(|entry| entry["call"].is_object()) {
                app.follow(entry).await;
            }
        }
    }
}
