//! From a pull request's title, branch and body to its issues.

mod which_issue;

use backlog_mcp::internal::shapes;
use serde_json::{Value, json};

use crate::support::{Answer, App, column};

#[tokio::test]
async fn a_pull_request_gives_its_issues_in_full_or_else_the_likeliest() {
    let app = App::start(&[]).await;
    let named = app.ok("get_review_context", json!({"title": "Add paging", "branch": "feature/MOONGIFT-3", "body": "Also closes MOONGIFT-12."})).await;
    assert_eq!(named.keys(), ["MOONGIFT-3", "MOONGIFT-12"]);
    let verdict = json!({"match": "named", "foundIn": "branch"});
    assert_eq!(named.json[0], shapes::with(app.issue("MOONGIFT-3").await.json, verdict));
    let guessed = app
        .ok("get_review_context", json!({"title": "ログイン後のリダイレクトを修正", "branch": "patch-1"}))
        .await;
    assert!(guessed.keys()[0] == "MOONGIFT-5" && guessed.note.contains("names no available"), "{guessed:?}");
    app.refused("get_review_context", json!({"title": ""}), "title, branch or body").await;
}

#[tokio::test]
async fn what_only_looks_like_a_key_does_not_hide_the_right_issue() {
    let app = App::start(&[]).await;
    let doubtful = app.ok("get_review_context", json!({"title": "MOONGIFT 2段階でダークモードに対応"})).await;
    assert_eq!(doubtful.keys()[..2], ["MOONGIFT-9", "MOONGIFT-2"]);
    let template =
        json!({"title": "ダークモード", "body": "<!-- 課題キー 例: MOONGIFT-1 -->\n<!-- MOONGIFT-2"});
    assert_eq!(app.ok("get_review_context", template).await.keys(), ["MOONGIFT-9"]);
}

#[tokio::test]
async fn the_branch_and_the_body_speak_where_the_title_does_not() {
    let app = App::start(&[]).await;
    for pull_request in [
        json!({"title": "最終行が欠ける", "branch": "fix/csv-export"}),
        json!({"title": "WIP", "body": "The CSV export drops a row."}),
    ] {
        assert_eq!(app.ok("get_review_context", pull_request).await.keys()[0], "MOONGIFT-4");
    }
}

#[tokio::test]
async fn named_issues_share_the_budget_and_cursors_reach_every_part() {
    let app = App::start(&[]).await;
    for issue in [1008, 1009] {
        let comment = |id| shapes::comment(id, 2, 9, &"長い議論。".repeat(40));
        app.add(&format!("issues/{issue}/comments"), (1..=60).map(comment));
    }
    let both = app.ok("get_review_context", json!({"title": "MOONGIFT-8 MOONGIFT-9"})).await;
    let newest = |at: usize| column(&both.json[at]["comments"], "id").pop();
    assert_eq!([newest(0), newest(1)], [Some(json!(60)), Some(json!(60))]);

    let app = App::start(&[("MAX_TOKENS", "500")]).await;
    let (mut cursors, mut read, mut next) = (vec![String::new()], String::new(), 0);
    while let Some(cursor) = cursors.get(next) {
        let arguments = json!({"title": "MOONGIFT-3 MOONGIFT-9", "cursor": cursor});
        let answer = app.ok("get_review_context", arguments).await;
        read += &answer.text;
        for cursor in answer.note.split('"').skip(1).step_by(2).map(str::to_owned) {
            if !cursors.contains(&cursor) {
                cursors.push(cursor);
            }
        }
        next += 1;
    }
    for part in ["もっと見る", "Export bookmarks", "nextCursor", "20 件", "ログイン中の読者", "配色", "iOS"]
    {
        assert!(read.contains(part), "{part}: {cursors:?}");
    }
}

/// A space with three more projects. `WEB` holds issues 101 to 170, with summaries that share no word with a test.
async fn web_space(settings: &[(&str, &str)]) -> App {
    let app = App::start(settings).await;
    for (id, key, numbers) in [(103, "WEB", vec![3, 7, 12]), (104, "API", vec![2, 404]), (105, "QA", vec![7])]
    {
        let project = shapes::project(id, key, key);
        app.sample.space().content.add_project(&project, &[1]);
        let numbers = numbers.into_iter().chain((101..=170).filter(|_| key == "WEB"));
        app.add(
            "issues",
            numbers.map(|number| shapes::issue(&project, number, "定例作業", "議事録を残す。")),
        );
    }
    app
}

/// The rows that came from keys, each as `WEB-12 named body`.
fn cited(answer: &Answer) -> Vec<String> {
    let text = |row: &Value, field: &str| row[field].as_str().unwrap().to_owned();
    let rows = answer.json.as_array().unwrap().iter().filter(|row| !row["foundIn"].is_null());
    let check = |row: &&Value| {
        let is_whole = row["match"] == "named" || row["match"] == "likely";
        assert_eq!(row["description"].is_string(), is_whole, "{row}");
    };
    rows.inspect(check)
        .map(|row| ["issueKey", "match", "foundIn"].map(|field| text(row, field)).join(" "))
        .collect()
}

async fn review(app: &App, pull_request: Value) -> Answer {
    app.ok("get_review_context", pull_request).await
}

#[tokio::test]
async fn words_and_other_trackers_that_resemble_a_key_are_no_key() {
    let app = web_space(&[]).await;
    for pull_request in [
        json!({"branch": "feature/api-2fa"}),
        json!({"branch": "qa-7days-retention"}),
        json!({"branch": "preview/web-7f3a9c1"}),
        json!({"body": "https://acme.atlassian.net/browse/WEB-3"}),
        json!({"body": "closes [WEB-3](https://acme.atlassian.net/browse/WEB-3)"}),
        json!({"body": "acme.atlassian.net/browse/WEB-3"}),
        json!({"body": "https://other.backlog.com/view/WEB-3"}),
        json!({"body": "Preview: https://web-12.preview.example.com/"}),
        json!({"body": "~~WEB-12~~"}),
        json!({"title": "Bump web-3.1"}),
        json!({"branch": "release/2026-04-01", "title": "See other/repo#101", "projectKey": "WEB"}),
    ] {
        assert_eq!(cited(&review(&app, pull_request.clone()).await), [""; 0], "{pull_request}");
    }
}

#[tokio::test]
async fn outside_the_chosen_projects_a_key_needs_capitals_or_a_url() {
    let app = web_space(&[]).await;
    let url = format!("{}/view/API-404", app.sample.url);
    for (pull_request, wanted) in [
        (json!({"branch": "fix/api-404-page", "projectKey": "WEB"}), "API-404 mentioned branch"),
        (json!({"branch": "fix/API-404-page", "projectKey": "WEB"}), "API-404 named branch"),
        (json!({"body": url, "projectKey": "WEB"}), "API-404 named body"),
        (json!({"branch": "fix/api-404-page", "projectKey": "API"}), "API-404 named branch"),
        (json!({"branch": "fix/api-404-page"}), "API-404 named branch"),
        (json!({"branch": "fix/web_12_page"}), "WEB-12 named branch"),
    ] {
        assert_eq!(cited(&review(&app, pull_request.clone()).await), [wanted], "{pull_request}");
    }
}

#[tokio::test]
async fn a_key_set_aside_as_other_work_does_not_stop_the_search() {
    let app = web_space(&[]).await;
    app.edit("WEB-161", json!({"summary": "退会時のポイント失効"}));
    app.edit("WEB-150", json!({"summary": "退会時のポイント失効をメールで知らせる"}));
    for body in [
        "WEB-150 は別PRで対応します",
        "WEB-150 の対応は、別のＰＲで行います。",
        "通知は WEB-150 で対応します。",
        "## やらないこと\n- WEB-150",
        "WEB-150 will be handled in a separate PR.",
        "This does not fix WEB-150.",
        "WEB-150 は未対応です。",
        "WEB-150 の対応は今回は見送り。",
        "- WEB-150（対象外）",
        "対象外: WEB-150",
        "WEB-150 is out of scope.",
    ] {
        let answer = review(&app, json!({"title": "退会時のポイント失効", "body": body})).await;
        assert_eq!(
            (&answer.keys()[0], cited(&answer)),
            (&json!("WEB-161"), vec!["WEB-150 mentioned body".into()]),
            "{body}"
        );
    }
}

#[tokio::test]
async fn a_summary_that_excludes_something_does_not_set_its_own_key_aside() {
    let app = web_space(&[]).await;
    for summary in [
        "対象外の会員を一覧から除く",
        "税込価格に送料を含まない",
        "Store images separately",
        "Link does not resolve",
    ] {
        app.edit("WEB-12", json!({"summary": summary}));
        for title in
            [format!("WEB-12 {summary}"), format!("[WEB-12] {summary}"), format!("{summary} (WEB-12)")]
        {
            let answer = review(&app, json!({"title": title})).await;
            assert_eq!(cited(&answer), ["WEB-12 named title"], "{title}");
        }
        let pasted = review(&app, json!({"title": summary, "body": format!("WEB-12 {summary}")})).await;
        assert_eq!(pasted.keys()[0], "WEB-12");
        assert!(pasted.json[0]["description"].is_string(), "{summary}: {}", pasted.text);
    }
}

#[tokio::test]
async fn earlier_work_on_a_key_is_background() {
    let app = web_space(&[]).await;
    for body in [
        "WEB-101 の対応で入った不具合を直します。",
        "WEB-101 の修正で発生したデグレです。",
        "WEB-101 対応後にマージしてください。",
        "WEB-101 の実装に伴い、文言を変えます。",
        "WEB-101 が原因でした。",
    ] {
        let answer = review(&app, json!({"title": "ポイント", "body": body})).await;
        assert_eq!(cited(&answer), ["WEB-101 mentioned body"], "{body}");
    }
}

#[tokio::test]
async fn the_key_that_the_author_claims_comes_before_the_background() {
    let app = web_space(&[]).await;
    let background = "WEB-101 で一覧を作った。\nその後 WEB-102、WEB-103 と続いた。";
    for body in [
        format!("## 背景\n{background}\n\ncloses WEB-161"),
        format!("## 背景\r\n{background}\r\n\r\n## 課題\r\n- WEB-161 今後の予定を表示する"),
        format!("【背景】\n{background}\n【課題】\nＷＥＢ－１６１"),
        format!(
            "**背景**\n\n- WEB-101\n- WEB-102\n- WEB-103\n\n**チケット**\n\n{}/view/WEB-161",
            app.sample.url
        ),
        "| 項目 | 値 |\n|---|---|\n| 参考 | WEB-101, WEB-102, WEB-103 |\n| 課題 | WEB-161 |".into(),
        "Builds on WEB-101, WEB-102 and WEB-103. Fixes: WEB-161".into(),
    ] {
        let answer = review(&app, json!({"title": "ポイント", "body": body})).await;
        let wanted = [
            "WEB-161 named body",
            "WEB-101 mentioned body",
            "WEB-102 mentioned body",
            "WEB-103 mentioned body",
        ];
        assert_eq!((cited(&answer), answer.keys().len()), (wanted.map(String::from).to_vec(), 4), "{body}");
    }
    let titled = review(&app, json!({"title": "WEB-161 失効 (WEB-101 の続き)", "body": "WEB-102"})).await;
    assert_eq!(cited(&titled), ["WEB-161 named title", "WEB-102 mentioned body", "WEB-101 mentioned title"]);
}

#[tokio::test]
async fn a_templates_example_is_not_named() {
    let app = web_space(&[]).await;
    let url = format!("{}/view/WEB-101", app.sample.url);
    for example in [
        format!("例: {url}"),
        "課題キーを書く（例：WEB-101）".into(),
        format!("e.g. <{url}>"),
        "WEB-101 のように書く".into(),
    ] {
        let unfilled =
            review(&app, json!({"title": "ポイント", "body": format!("## 課題\n{example}")})).await;
        assert_eq!(cited(&unfilled), ["WEB-101 mentioned body"], "{example}");
        let filled = review(&app, json!({"body": format!("## 課題\n{example}\nWEB-12")})).await;
        assert_eq!(cited(&filled), ["WEB-12 named body", "WEB-101 mentioned body"], "{example}");
    }
}

#[tokio::test]
async fn a_bodys_only_key_is_named_and_settles_it() {
    let app = web_space(&[]).await;
    let url = format!("{}/view/WEB-12", app.sample.url);
    for body in [
        "WEB-12",
        "WEB-12 の対応です",
        "WEB-12 の対応です（テストは別PRで追加します）",
        "## 背景\nWEB-12 の対応です。",
        "## 関連課題\n- WEB-12",
        "例外が出るのを直した。web-12",
        "This adds paging for WEB-12, as discussed.",
        "`<!--` をエスケープする。\n\nWEB-12",
        "```html\n<!--\n```\nWEB-12",
        "<!-- 例: WEB-101\n\n-->\nWEB-12",
        "<details><summary>課題</summary>WEB-12</details>",
        &format!("[課題]({url})"),
        &format!("{url}の対応"),
    ] {
        let answer = review(&app, json!({"title": "ポイント", "body": body})).await;
        assert_eq!((cited(&answer), answer.keys().len()), (vec!["WEB-12 named body".into()], 1), "{body}");
        assert!(
            answer.requests.iter().all(|seen| seen.get("keyword").is_none_or(|keyword| keyword == "WEB-12")),
            "{body}"
        );
    }
}

#[tokio::test]
async fn lists_and_ranges_give_every_key() {
    let app = web_space(&[]).await;
    for (text, numbers) in [
        ("WEB-101,102", 101..=102),
        ("WEB-101/102", 101..=102),
        ("WEB-101・102対応", 101..=102),
        ("WEB-101, 102、103", 101..=103),
        ("WEB-110〜113", 110..=113),
        ("WEB-110～WEB-112", 110..=112),
        ("WEB-110~111 と WEB-112~113", 110..=113),
        ("WEB-101、120件まで", 101..=101),
        ("WEB-101, 3 files", 101..=101),
        ("WEB-101/2026-04", 101..=101),
    ] {
        for place in ["title", "body"] {
            let wanted: Vec<_> =
                numbers.clone().map(|number| format!("WEB-{number} named {place}")).collect();
            assert_eq!(cited(&review(&app, json!({place: text})).await), wanted, "{text}");
        }
    }
}

#[tokio::test]
async fn a_bare_number_is_offered_where_there_is_one_project() {
    let app = web_space(&[]).await;
    for (pull_request, wanted) in [
        (
            json!({"title": "#101 対応", "branch": "feature/101_fix", "projectKey": "WEB"}),
            vec!["WEB-101 mentioned title"],
        ),
        (
            json!({"title": "対応", "branch": "issue-101", "projectKey": "WEB"}),
            vec!["WEB-101 mentioned branch"],
        ),
        (json!({"title": "#101 対応", "branch": "feature/101_fix"}), vec![]),
        (json!({"title": "WEB-12 対応 (#101)", "projectKey": "WEB"}), vec!["WEB-12 named title"]),
    ] {
        assert_eq!(cited(&review(&app, pull_request.clone()).await), wanted, "{pull_request}");
    }
    let fenced =
        review(&web_space(&[("BACKLOG_PROJECTS", "WEB")]).await, json!({"title": "＃１０１ 対応"})).await;
    assert_eq!(fenced.keys()[0], "WEB-101");
}

#[tokio::test]
async fn a_release_gets_a_row_for_each_key_within_forty_requests() {
    let app = web_space(&[]).await;
    for (count, lead) in [(25, "- "), (25, "closes "), (70, "- "), (70, "closes ")] {
        let keys: Vec<_> = (101..101 + count).map(|number| format!("WEB-{number}")).collect();
        let body: String = keys.iter().map(|key| format!("{lead}{key}\n")).collect();
        let answer = review(&app, json!({"title": "Release 2026-04", "body": body})).await;
        assert!(answer.requests.len() <= 40, "{}", answer.requests.len());
        let rows = answer.json.as_array().unwrap();
        let unread = rows.last().unwrap()["unread"].to_string();
        for key in &keys {
            let row = rows.iter().find(|row| row["issueKey"] == *key);
            let is_shown =
                row.is_some_and(|row| row["summary"].is_string() && row["status"]["name"].is_string());
            assert!(is_shown || (count > 25 && unread.contains(key)), "{key} of {count}: {unread}");
        }
        let is_marked = |row: &Value| {
            row["description"].is_string() || unread.contains(row["issueKey"].as_str().unwrap())
        };
        assert!(rows.iter().filter(|row| row["match"] == "named").all(is_marked), "{answer:?}");
    }
}

#[tokio::test]
async fn an_issue_that_stands_out_is_likely_and_comes_whole() {
    let app = App::start(&[]).await;
    let answer = review(&app, json!({"title": "ブックマーク一覧にページングを追加"})).await;
    let (first, whole) = (&answer.json[0], app.issue("MOONGIFT-3").await.json);
    assert!(
        first["match"] == "likely" && first["foundIn"].is_null() && first["excerpt"].is_string(),
        "{first}"
    );
    assert!(whole.as_object().unwrap().iter().all(|(field, value)| first[field] == *value), "{first}");
    assert!(column(&answer.json, "match")[1..].iter().all(|how| how == "guess"), "{answer:?}");

    let hinted = review(&app, json!({"title": "Moongift 3 add paging"})).await;
    assert_eq!(cited(&hinted), ["MOONGIFT-3 likely title"]);
    let one_word_in_common =
        review(&app, json!({"title": "Rotate the Kubernetes webhook certificates"})).await;
    assert_eq!(
        (&one_word_in_common.keys()[0], &one_word_in_common.json[0]["match"]),
        (&json!("MOONGIFT-6"), &json!("guess"))
    );
}

#[tokio::test]
async fn near_identical_issues_are_never_likely_and_the_open_one_is_first() {
    let app = web_space(&[]).await;
    let pull_request = json!({"title": "退会時のポイント失効", "body": "夜間バッチで残高を消す。"});
    let closed = json!({"id": 4, "name": "完了"});
    let fields = json!({"summary": "退会時のポイント失効", "description": "夜間バッチで残高を消す。", "status": closed});
    app.edit("WEB-161", fields);
    app.edit("WEB-163", json!({"summary": "ポイントの有効期限を表示する"}));
    let alone = review(&app, pull_request.clone()).await;
    assert_eq!((&alone.keys()[0], &alone.json[0]["match"]), (&json!("WEB-161"), &json!("likely")));

    for description in ["", "夜間バッチで残高を消す。"] {
        app.edit("WEB-150", json!({"summary": "退会時のポイント失効（再）", "description": description}));
        let twins = review(&app, pull_request.clone()).await;
        assert_eq!(column(&twins.json, "match")[..2], ["guess", "guess"]);
        assert!(description.is_empty() || twins.keys()[0] == "WEB-150", "{twins:?}");
    }
}

#[tokio::test]
async fn files_and_keywords_find_what_the_title_does_not() {
    let app = App::start(&[]).await;
    let many: Vec<_> = (0..3000).map(|at| format!("src/webhook/RetryPolicy{at}.ts")).collect();
    for (pull_request, key) in [
        (json!({"title": "WIP", "files": ["src/jobs/RetryPolicy.ts"]}), "MOONGIFT-6"),
        (json!({"title": "WIP", "files": "README.md\nsrc\\jobs\\RetryPolicy.ts"}), "MOONGIFT-6"),
        (json!({"title": "WIP", "files": many}), "MOONGIFT-6"),
        (json!({"title": "Tweak SPF", "keywords": ["迷惑メール", "送信ドメイン"]}), "MOONGIFT-11"),
        (json!({"title": "Tweak SPF", "keywords": "迷惑メール 送信ドメイン"}), "MOONGIFT-11"),
    ] {
        let answer = review(&app, pull_request).await;
        assert_eq!(answer.keys()[0], key);
        assert!(answer.requests.iter().filter(|seen| seen.get("sort") == Some("updated")).count() <= 6);
    }
}

#[tokio::test]
async fn the_full_format_has_no_verdict_but_in_the_note() {
    let app = App::start(&[("RESPONSE_FORMAT", "full")]).await;
    let answer = review(&app, json!({"title": "ダークモードに対応", "body": "参考: MOONGIFT-1"})).await;
    assert_eq!(answer.json[0], app.issue("MOONGIFT-9").await.json);
    assert!(column(&answer.json, "match").iter().all(Value::is_null));
    assert!(
        answer.note.contains("MOONGIFT-9 is likely") && answer.note.contains("MOONGIFT-1"),
        "{}",
        answer.note
    );
}
