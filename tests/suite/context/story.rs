//! Requirements that stand in other issues, and requirements that no longer stand.

use backlog_mcp::internal::Matching;
use backlog_mcp::internal::shapes::{self, with};
use serde_json::{Value, json};

use crate::support::{App, FENCED, column, moongift};

fn issue(number: u64, summary: &str, description: &str) -> Value {
    shapes::issue(&moongift(), number, summary, description)
}

fn given_up(issue: Value) -> Value {
    with(
        issue,
        json!({"status": shapes::status(&moongift(), 4), "resolution": shapes::named((1, "対応しない"))}),
    )
}

#[tokio::test]
async fn issues_that_cite_the_key_come_with_their_answers_and_a_longer_key_is_another() {
    for matching in [Matching::And, Matching::Or, Matching::Phrase] {
        let app = App::start(&[]).await;
        app.sample.space().matching = matching;
        app.sample.space().readings.keyword_matches_comments = true;
        let qa = shapes::project(103, "QA", "");
        app.sample.space().content.add_project(&qa, &[1]);
        app.add(
            "issues",
            [
                shapes::issue(&qa, 1, "MOONGIFT-6 再送の回数について", "何回までですか"),
                issue(
                    20,
                    "【仕様変更】署名",
                    &format!("{}/view/MOONGIFT-6 は SHA-512 にする", app.sample.url),
                ),
                issue(21, "定例の宿題", ""),
                issue(22, "MOONGIFT-60 配送日について", "MOONGIFT-61 も"),
                issue(23, "別件", "~~MOONGIFT-6 に合わせる~~"),
            ],
        );
        app.add("issues/3001/comments", [shapes::comment(1, 3, 9, "5 回までです。")]);
        let remark =
            |id| shapes::comment(id, 3, 9, if id == 10 { "MOONGIFT-6 の間隔は 30 秒" } else { "別の話" });
        app.add("issues/1021/comments", (10..20).map(remark));
        let cited_by = app.issue("MOONGIFT-6").await.json["citedBy"].take();
        assert_eq!(column(&cited_by, "issueKey"), ["QA-1", "MOONGIFT-20", "MOONGIFT-21"]);
        for (at, words) in ["5 回までです", "SHA-512", "30 秒"].into_iter().enumerate() {
            assert!(cited_by[at].to_string().contains(words), "{cited_by}");
        }
    }
}

#[tokio::test]
async fn a_longer_key_in_an_issue_does_not_hide_its_comment_on_the_shorter() {
    let app = App::start(&[]).await;
    app.add("issues", [issue(20, "MOONGIFT-60 の質問", "")]);
    app.add("issues/1020/comments", [shapes::comment(1, 3, 9, "MOONGIFT-6 の配送日は翌日に変更")]);
    let cited_by = app.issue("MOONGIFT-6").await.json["citedBy"].take();
    assert_eq!(column(&cited_by, "issueKey"), ["MOONGIFT-20"]);
    assert!(cited_by.to_string().contains("翌日に変更"), "{cited_by}");
}

#[tokio::test]
async fn hits_that_were_not_checked_are_unread_though_the_checked_ones_were_false() {
    let app = App::start(&[]).await;
    app.add("issues", (20..24).map(|number| issue(number, "定例", "")));
    for number in 20..24 {
        let remark = shapes::comment(number, 3, 9, "MOONGIFT-60 の送料は800円に決定");
        app.add(&format!("issues/10{number}/comments"), [remark]);
    }
    let context = app.issue("MOONGIFT-6").await.json;
    assert!(context["unread"].to_string().contains("Issues that cite MOONGIFT-6"), "{context}");
}

#[tokio::test]
async fn the_search_for_citing_issues_passes_the_fence_yields_and_says_what_it_left() {
    let app = App::start(&[FENCED]).await;
    app.edit("PAYROLL-1", json!({"description": "MOONGIFT-6 の秘密"}));
    let alone = app.issue("MOONGIFT-6").await;
    assert!(!alone.text.contains("秘密") && alone.requests.len() == 4, "{alone:?}");

    app.add("issues", (20..24).map(|number| issue(number, "MOONGIFT-6 の質問", "")));
    let many = app.issue("MOONGIFT-6").await.json;
    assert_eq!(column(&many["citedBy"], "id").len(), 3);
    assert_eq!(app.follow(&many["unread"][0]).await.keys().len(), 4);

    app.sample.space().limits = Some([600, 3, 150]);
    app.ok("count_issues", json!({})).await;
    let frugal = app.issue("MOONGIFT-6").await;
    assert_eq!(
        (frugal.searches(), &frugal.json["unread"][0]["what"]),
        (0, &json!("Issues that cite MOONGIFT-6"))
    );
}

#[tokio::test]
async fn a_related_question_comes_with_its_answer() {
    let app = App::start(&[]).await;
    let questions = Vec::from_iter((20..25).map(|number| issue(number, "質問", "端数はどうしますか")));
    app.add("issues", questions.clone());
    app.add("issues/1009/relatedIssues", questions);
    app.add("issues/1024/comments", [shapes::comment(1, 3, 9, "切り上げです。")]);
    let context = app.issue("MOONGIFT-9").await.json;
    assert_eq!(context["relatedIssues"][4]["comments"][0]["content"], "切り上げです。");
    assert_eq!(
        column(&context["unread"], "what"),
        ["The description and comments of MOONGIFT-20, MOONGIFT-21"]
    );
}

#[tokio::test]
async fn a_parents_children_come_with_their_descriptions_and_decisions() {
    let app = App::start(&[]).await;
    let greeting = "お世話になっております。".repeat(10);
    let child = |number| {
        with(issue(number, "子", &format!("{greeting}上限は {number} 件")), json!({"parentIssueId": 1009}))
    };
    app.add("issues", [given_up(child(20))].into_iter().chain((21..30).map(child)));
    app.add("issues/1021/comments", [shapes::comment(1, 3, 9, "99 件に決まりました。")]);
    app.edit("MOONGIFT-9", json!({"description": "詳細は子課題を参照\n特に MOONGIFT-29"}));
    let answer = app.issue("MOONGIFT-9").await;
    for words in ["上限は 21 件", "上限は 27 件", "上限は 29 件", "99 件に決まりました"] {
        assert!(answer.json["children"].to_string().contains(words), "{words}: {answer:?}");
    }
    assert_eq!(
        column(&answer.json["unread"], "what"),
        ["The description and comments of MOONGIFT-20, MOONGIFT-28"]
    );
    assert_eq!(answer.json.get("mentionedIssues"), None);
}

#[tokio::test]
async fn the_other_pull_requests_come_from_notices_and_from_backlog_git() {
    let app = App::start(&[]).await;
    let url = |number| format!("https://github.com/acme/web/pull/{number}");
    let notice = |id, action: &str, number, title: &str| {
        let text =
            format!("taroさんがプルリクエストを{action}しました\n\n+ [{title}]({}) (#{number})", url(number));
        shapes::comment(id, 2, 9, &text)
    };
    app.add(
        "issues/1009/comments",
        [
            notice(1, "作成", 7, "配色の定義"),
            notice(2, "マージ", 7, "配色の定義"),
            shapes::comment(3, 2, 9, "MOONGIFT/web#2 切り替え がこの課題に関連付けられました。"),
            notice(4, "作成", 8, "MOONGIFT-9 コードの色"),
        ],
    );
    let repository = shapes::repository(&moongift(), 41, "web");
    let own = shapes::pull_request(&repository, 2, "切り替えボタン", "b", &issue(9, "", ""));
    app.add(
        "projects/101/git/repositories/41/pullRequests",
        [with(own, json!({"status": shapes::named((2, "Closed"))}))],
    );

    let review = app.ok("get_review_context", json!({"title": "MOONGIFT-9 コードの色"})).await.json[0].take();
    let in_backlog = format!("{}/git/MOONGIFT/web/pullRequests/2", app.sample.url);
    assert_eq!(
        review["pullRequests"],
        json!([
            {"title": "切り替えボタン", "url": in_backlog, "state": "closed"},
            {"title": "配色の定義", "url": url(7), "state": "merged"},
        ])
    );
    assert_eq!((&review["foldedNotices"], review.get("comments")), (&json!(4), None));
    assert_eq!(
        column(&app.issue("MOONGIFT-9").await.json["pullRequests"], "state"),
        ["closed", "open", "merged"]
    );
    assert_eq!(column(&app.issue("MOONGIFT-3").await.json["pullRequests"], "state"), ["open"]);
}

#[tokio::test]
async fn every_image_is_unread_and_marked_as_one() {
    let app = App::start(&[]).await;
    let image = app.sample.space().content.files[&81].clone();
    app.sample.space().content.files.insert(4823018, image);
    let attachments = [shapes::attachment(4823018, "shot.PNG", 100)];
    for description in ["添付のとおり修正", "", "#image(4823018)", "保存すると落ちる"] {
        app.edit("MOONGIFT-9", json!({"description": description, "attachments": attachments}));
        let unread = app.issue("MOONGIFT-9").await.json["unread"].take();
        assert!(
            unread[0]["why"].as_str().unwrap().starts_with("An image") && unread[1].is_null(),
            "{unread}"
        );
        assert!(app.follow(&unread[0]).await.image.is_object());
    }
    app.edit("MOONGIFT-9", json!({"description": "![画面](https://img.example/a)", "attachments": []}));
    assert!(app.issue("MOONGIFT-9").await.json["unread"][0]["why"].as_str().unwrap().starts_with("An image"));
}

#[tokio::test]
async fn relative_links_attachment_addresses_and_titled_links_are_understood() {
    let app = App::start(&[]).await;
    let url = &app.sample.url;
    for (description, words) in [
        ("[手順](/alias/wiki/52)".to_owned(), "エラー率"),
        ("[[手順>/wiki/MOONGIFT/リリース手順]]".into(), "エラー率"),
        ("[[回答:/view/MOONGIFT-7#comment-511]]".into(), "直近 7 日"),
        (
            format!("MOONGIFT-3 の {url}/downloadAttachment/82/a.csv"),
            r#""issueKey":"MOONGIFT-3","fileId":82"#,
        ),
        (format!("{url}/ViewAttachment.action?attachmentId=82"), "An attachment of another issue"),
    ] {
        app.edit("MOONGIFT-9", json!({"description": description}));
        let answer = app.issue("MOONGIFT-9").await;
        assert!(answer.text.contains(words) && !answer.text.contains("No tool here"), "{answer:?}");
    }
    app.edit(
        "MOONGIFT-9",
        json!({"description": "POST /file/upload と /api/view/A と `/alias/wiki/52` の仕様"}),
    );
    assert_eq!(app.issue("MOONGIFT-9").await.requests.len(), 4);

    let address = format!("{url}/downloadAttachment/82/a.csv");
    app.edit("MOONGIFT-3", json!({"description": address, "externalFileLinks": [{"title": "見積", "url": "https://drive.example/1"}]}));
    let own = app.issue("MOONGIFT-3").await.json;
    assert!(own["attachments"][1]["text"].is_string());
    let unread = column(&own["unread"], "what");
    assert!(
        unread.contains(&json!("見積 https://drive.example/1")) && !unread.contains(&json!(address)),
        "{unread:?}"
    );
    assert_eq!(app.ok("get_file", json!({"url": address, "issueKey": "MOONGIFT-3"})).await.json["id"], 82);
}

#[tokio::test]
async fn what_is_struck_out_is_not_followed_and_backlogs_mark_is_explained() {
    let app = App::start(&[]).await;
    let names = ["旧仕様書.txt", "新仕様書.txt"];
    for (id, name) in (901..).zip(names) {
        app.sample.space().content.files.insert(id, format!("{name}の中身").into());
    }
    let attachments = Vec::from_iter((901..).zip(names).map(|(id, name)| shapes::attachment(id, name, 30)));
    for mark in ["%%", "~~"] {
        let description =
            "@[[リリース手順]] を参照@ [[API設計ガイド]]\n@MOONGIFT-7 の案で@\n@旧仕様書.txt@ 新仕様書.txt"
                .replace('@', mark);
        app.edit("MOONGIFT-9", json!({"description": description, "attachments": attachments}));
        let answer = app.issue("MOONGIFT-9").await;
        assert_eq!(
            (column(&answer.json["linkedDocuments"], "id"), answer.json.get("mentionedIssues")),
            (vec![json!(51)], None)
        );
        assert!(
            answer.text.contains("新仕様書.txtの中身") && !answer.text.contains("旧仕様書.txtの中身"),
            "{answer:?}"
        );
        assert_eq!(column(&answer.json["unread"], "why"), ["The text strikes out its name"]);
        assert_eq!(answer.json["marks"].as_str().is_some_and(|marks| marks.contains("%%")), mark == "%%");
    }
}

#[tokio::test]
async fn a_row_says_that_its_issue_was_given_up() {
    let app = App::start(&[]).await;
    let fields = json!({"parentIssueId": 1001, "milestone": [shapes::version(&moongift(), 22, "v1.3")]});
    app.add("issues", [with(given_up(issue(20, "共有ボタン", "")), fields)]);
    let release = json!({"title": "Release v1.3", "body": "Closes MOONGIFT-4\nCloses MOONGIFT-5\nCloses MOONGIFT-6\nCloses MOONGIFT-7\nCloses MOONGIFT-20"});
    let release = app.ok("get_review_context", release).await.json;
    for rows in [
        app.search("共有ボタン").await.json,
        app.issue("MOONGIFT-1").await.json["children"].take(),
        app.issue("MOONGIFT-3").await.json["siblings"].take(),
        release.clone(),
    ] {
        let row = rows.as_array().unwrap().iter().find(|row| row["issueKey"] == "MOONGIFT-20").unwrap();
        assert_eq!(row["resolution"]["name"], "対応しない", "{row}");
    }
    assert_eq!(release[4]["milestone"], json!([{"id": 22, "name": "v1.3"}]));
}

#[tokio::test]
async fn a_wiki_page_named_in_quotes_is_cited_like_one_in_brackets() {
    let app = App::start(&[]).await;
    app.edit("MOONGIFT-6", json!({"description": "Wikiの「配送仕様」を参照"}));
    let context = app.issue("MOONGIFT-6").await.json;
    assert!(context["unread"].to_string().contains("[[配送仕様]]"), "{context}");
}

#[tokio::test]
async fn a_maintenance_page_is_not_taken_for_a_files_content() {
    let page = "\n<!DOCTYPE html><html><body><p>メンテナンス中</p></body></html>";
    for (name, size, is_read) in [("a.txt", 900, false), ("a.txt", page.len(), true), ("a.HTML", 900, true)] {
        let app = App::start(&[]).await;
        app.sample.space().content.files.insert(901, page.into());
        let attachments = [shapes::attachment(901, name, size)];
        app.edit("MOONGIFT-6", json!({"description": format!("{name} を参照"), "attachments": attachments}));
        let context = app.issue("MOONGIFT-6").await.json.to_string();
        assert_eq!(context.contains("メンテナンス中"), is_read, "{context}");
        assert_eq!(context.contains("but HTML"), !is_read, "{context}");
    }
}
