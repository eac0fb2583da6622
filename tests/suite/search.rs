//! Finding the right issue: by its key, or by rank.

use backlog_mcp::internal::{Matching, shapes};
use serde_json::{Value, json};

use crate::support::{App, FENCED, column, moongift};

#[tokio::test]
async fn a_key_comes_first_however_it_is_typed() {
    let app = App::start(&[]).await;
    app.add("issues", [shapes::issue(&moongift(), 30, "MOONGIFT-3 の続き", "")]);
    let url = format!("see {}/view/MOONGIFT-3#comment-503", app.sample.url);
    for typed in [
        "MOONGIFT-3",
        "moongift-3",
        "ＭＯＯＮＧＩＦＴ－３",
        "[MOONGIFT-3] Add paging",
        "【MOONGIFT-3】ページング",
        "課題MOONGIFT-3の対応",
        "fix_MOONGIFT-3_paging",
        "feature/moongift-3-add-paging",
        "Moongift 3 add paging",
        "Feature/moongift 3 add paging",
        "fix(MOONGIFT-3): dark mode",
        "Use SHA-256 (MOONGIFT-3)",
        "MOONGIFT-3①",
        "Refactor moongift 3 paging",
        &url,
    ] {
        let rows = app.search(typed).await;
        assert_eq!(rows.keys()[0], "MOONGIFT-3", "{typed}");
        assert!(rows.json[0]["description"].as_str().unwrap().contains("受け入れ条件"), "{typed}");
    }
    let thirty = app.search("MOONGIFT-30").await;
    assert_eq!((thirty.keys(), thirty.searches()), (vec![json!("MOONGIFT-30")], 0));
}

#[tokio::test]
async fn the_first_three_keys_are_fetched_and_the_note_names_the_rest() {
    let rows = App::start(&[])
        .await
        .search("MOONGIFT-5, MOONGIFT-1/MOONGIFT-5 MOONGIFT-2 MOONGIFT-7 MOONGIFT-8")
        .await;
    assert_eq!(rows.keys(), ["MOONGIFT-5", "MOONGIFT-1", "MOONGIFT-2"]);
    assert!(rows.note.contains("MOONGIFT-7, MOONGIFT-8"), "{}", rows.note);
}

#[tokio::test]
async fn what_is_no_available_key_falls_through_to_the_words() {
    let app = App::start(&[FENCED]).await;
    let hash = app.search("SHA-256").await;
    assert!(
        hash.keys() == ["MOONGIFT-6"] && hash.requests.iter().all(|seen| !seen.path.starts_with("issues/")),
        "{hash:?}"
    );
    for typed in
        ["MOONGIFT-999 webhook", "PAYROLL-1 webhook", "webhook https://other.backlog.com/view/MOONGIFT-3"]
    {
        assert_eq!(app.search(typed).await.keys()[0], "MOONGIFT-6", "{typed}");
    }
}

#[tokio::test]
async fn words_match_across_forms_widths_and_prefixes() {
    let app = App::start(&[FENCED]).await;
    for (typed, key) in [
        ("feat(api): retrying webhook delivery", "MOONGIFT-6"),
        ("honour retry_policy", "MOONGIFT-6"),
        ("ＥＸＰＯＲＴ ｃｓｖ", "MOONGIFT-4"),
        ("ﾀﾞｰｸﾓｰﾄﾞ", "MOONGIFT-9"),
        ("サーバのタイムアウトを修正", "MOONGIFT-8"),
        ("feature/rate-limiting", "MOONGIFT-10"),
    ] {
        assert_eq!(app.search(typed).await.keys()[0], key, "{typed}");
    }
}

/// The pairs of titles and issues in `japanese.json` are model-written and model-labelled.
#[tokio::test]
async fn japanese_titles_find_their_issues_under_each_reading_of_keyword() {
    let pairs: Vec<Value> = serde_json::from_str(include_str!("japanese.json")).unwrap();
    let text = |pair: &Value, field: &str| pair[field].as_str().unwrap().to_owned();
    for matching in [Matching::And, Matching::Or, Matching::Phrase] {
        let app = App::start(&[FENCED]).await;
        app.sample.space().matching = matching;
        app.add(
            "issues",
            (100..).zip(&pairs).map(|(number, pair)| {
                shapes::issue(&moongift(), number, &text(pair, "summary"), &text(pair, "description"))
            }),
        );
        // Newer issues push them all off the page of the newest.
        app.add(
            "issues",
            (200..350).map(|number| {
                shapes::issue(
                    &moongift(),
                    number,
                    &format!("定例作業 第{number}回"),
                    "議事録を更新して、対応状況を確認する。",
                )
            }),
        );
        let mut first = 0;
        for pair in &pairs {
            let rows = app.search(&text(pair, "title")).await;
            let place = column(&rows.json, "summary").iter().position(|summary| *summary == pair["summary"]);
            assert!(place.is_some() && rows.searches() <= 4, "{pair}: {rows:?}");
            first += usize::from(place == Some(0));
        }
        println!("{matching:?}: {first} of {} first", pairs.len());
        assert!(first * 10 >= pairs.len() * 9, "{first}");
    }
}

#[tokio::test]
async fn the_summary_outweighs_the_description_and_recent_outweighs_old() {
    let app = App::start(&[FENCED]).await;
    let issue = |number, day, summary, description| {
        shapes::with(
            shapes::issue(&moongift(), number, summary, description),
            json!({"updated": shapes::day(day)}),
        )
    };
    app.add(
        "issues",
        [
            issue(41, 20, "Tidy up", "The sitemap too"),
            issue(42, 2, "Build the sitemap", ""),
            issue(43, 9, "Split the sitemap", ""),
        ],
    );
    let rows = app.search("sitemap").await;
    assert_eq!(
        (rows.keys(), rows.searches()),
        (vec![json!("MOONGIFT-43"), json!("MOONGIFT-42"), json!("MOONGIFT-41")], 2)
    );
}

#[tokio::test]
async fn an_excerpt_shows_the_match_and_no_row_matches_nothing() {
    let app = App::start(&[]).await;
    app.edit("MOONGIFT-9", json!({"description": format!("{}コントラスト比は 4.5 以上にする。{}", "前置きです。".repeat(200), "後書きです。".repeat(200))}));
    let rows = app.search("コントラスト").await;
    assert!(
        rows.keys() == ["MOONGIFT-9"]
            && rows.json[0]["excerpt"].as_str().unwrap().contains("コントラスト比は 4.5"),
        "{rows:?}"
    );
    let none = app.search("add kubernetes operator").await;
    assert!(none.json == json!([]) && none.note.contains("No issue matches"), "{none:?}");
}

#[tokio::test]
async fn other_filters_apply_to_keys_and_to_words() {
    let app = App::start(&[]).await;
    assert_eq!(
        app.ok("get_issues", json!({"keyword": "bookmarks", "status": "Closed"})).await.keys(),
        ["MOONGIFT-2"]
    );
    for filtered in [
        json!({"keyword": "MOONGIFT-3", "statusId": [4]}),
        json!({"keyword": "MOONGIFT-3", "projectKey": "PAYROLL"}),
    ] {
        let rows = app.ok("get_issues", filtered).await;
        assert!(
            rows.json == json!([]) && rows.note.contains("outside the other filters: MOONGIFT-3"),
            "{rows:?}"
        );
    }
}

#[tokio::test]
async fn a_sort_or_an_offset_asks_for_backlogs_own_matching() {
    let app = App::start(&[]).await;
    let sorted = app
        .ok("get_issues", json!({"keyword": "bookmarks", "sort": "created", "order": "asc", "count": 2}))
        .await;
    assert_eq!(sorted.last_request(), "GET /issues sort=created order=asc count=2 keyword=bookmarks");
    assert_eq!(sorted.note, "More may follow: repeat with offset=2.");
    assert_eq!(
        app.ok("get_issues", json!({"keyword": "a b", "offset": 2})).await.last_request(),
        "GET /issues offset=2 keyword=a b"
    );
    let ranked = app.ok("get_issues", json!({"keyword": "bookmarks", "offset": 0, "count": 1})).await;
    assert!(ranked.keys().len() == 1 && ranked.note.contains("no next page"), "{ranked:?}");
}

#[tokio::test]
async fn a_busy_project_does_not_drown_a_quiet_one() {
    let app = App::start(&[]).await;
    let busy = shapes::project(103, "BUSY", "Busy");
    app.sample.space().content.add_project(&busy, &[1]);
    app.add(
        "issues",
        (100..700).map(|number| {
            shapes::issue(
                &busy,
                number,
                &format!("Nightly job {number}"),
                "The webhook deliveries failed; we retry by hand.",
            )
        }),
    );
    for typed in ["webhook", "Retry webhook deliveries that failed"] {
        let rows = app.search(typed).await;
        assert!(rows.keys()[0] == "MOONGIFT-6" && rows.searches() <= 4, "{typed}: {rows:?}");
    }
}

#[tokio::test]
async fn a_word_of_kanji_and_kana_is_not_found_inside_other_words() {
    let app = App::start(&[FENCED]).await;
    let wanted = [
        ("お知らせ", "お知らせの既読表示"),
        ("お気に入り", "お気に入りの順序"),
        ("氏名のふりがな", "ふりがなを必須にする"),
        ("商品のおすすめを出す", "おすすめ枠の新設"),
        ("申し込み", "申込の受付"),
        ("崩れる", "表が崩れた"),
        ("ＰＤＦ", "ＰＤＦ出力"),
        ("サインアップ時", "サインアップの失敗"),
    ];
    app.add(
        "issues",
        (40..).zip(wanted).map(|(number, pair)| shapes::issue(&moongift(), number, pair.1, "")),
    );
    let noise = "通知の入力欄と天気、営業時間の崩壊";
    app.add("issues", (100..550).map(|number| shapes::issue(&moongift(), number, noise, "")));
    for (typed, summary) in wanted {
        let found = column(&app.search(typed).await.json, "summary");
        assert!(
            found.first() == Some(&json!(summary)) && !found.contains(&json!(noise)),
            "{typed}: {found:?}"
        );
    }
}

#[tokio::test]
async fn a_match_inside_another_word_is_only_mentioned() {
    let rows = App::start(&[]).await.search("ook").await;
    assert!(rows.json == json!([]) && rows.note.contains("Set sort"), "{rows:?}");
}

/// Issues with these summaries, behind 450 newer ones that share their characters but none of their words.
async fn busy_space(summaries: &[&str]) -> App {
    let app = App::start(&[FENCED]).await;
    app.add(
        "issues",
        (40..).zip(summaries).map(|(number, summary)| shapes::issue(&moongift(), number, summary, "")),
    );
    let noise =
        |number| shapes::issue(&moongift(), number, "定例の質問と申請", "場合によっては見込みを合算する。");
    app.add("issues", (100..550).map(noise));
    app
}

async fn assert_both_tools_find(app: &App, typed: &str, summary: &str) {
    let rows = app.search(typed).await;
    assert!(rows.json[0]["summary"] == summary && rows.searches() <= 4, "{typed}: {rows:?}");
    let review = app.ok("get_review_context", json!({"title": typed})).await;
    assert_eq!(review.json[0]["summary"], summary, "{typed}");
}

#[tokio::test]
async fn okurigana_does_not_matter_even_for_an_old_issue() {
    for (one, other) in [
        ("問合せ", "お問い合わせ"),
        ("申込", "申し込み"),
        ("申込み", "申し込み"),
        ("振込手数料", "振り込み手数料"),
        ("再読込", "再読み込み"),
        ("取消", "取り消し"),
        ("引落し", "引き落とし"),
        ("見積書", "見積もり書"),
    ] {
        for (typed, written) in [(one, other), (other, one)] {
            let summary = format!("{written}の画面が崩れる");
            let app = busy_space(&[&summary]).await;
            assert_both_tools_find(&app, typed, &summary).await;
            assert_both_tools_find(&app, &format!("{typed}の不具合を修正"), &summary).await;
        }
    }
}

#[tokio::test]
async fn english_finds_an_old_japanese_issue() {
    let pairs = [
        ("invoices", "請求書の端数がずれる"),
        ("Fix inventory shortage warning", "在庫が不足しても警告が出ない"),
        ("feat: inquiry form", "お問合せフォームを作る"),
        ("couponDiscount", "クーポンの割引を二重にしない"),
        ("Validate the postal code", "郵便番号の桁数を確かめる"),
    ];
    for (typed, summary) in pairs {
        // Each starts cold, so the search has to learn the project's language.
        assert_both_tools_find(&busy_space(&pairs.map(|pair| pair.1)).await, typed, summary).await;
    }
}

#[tokio::test]
async fn japanese_finds_an_old_english_issue_and_no_search_is_spent_on_the_wrong_language() {
    let app = App::start(&[FENCED]).await;
    let issue = |number, summary| shapes::issue(&moongift(), number, summary, "");
    app.add("issues", [issue(40, "Invoice totals are wrong"), issue(41, "Warn about low inventory")]);
    app.add("issues", (100..550).map(|number| issue(number, "Weekly meeting")));
    assert_both_tools_find(&app, "請求書", "Invoice totals are wrong").await;
    assert_both_tools_find(&app, "在庫の警告を追加", "Warn about low inventory").await;
    for (typed, searches) in [("inventory", 1), ("inventory report layout", 4)] {
        let rows = app.search(typed).await;
        assert!(rows.requests.iter().filter_map(|seen| seen.get("keyword")).all(str::is_ascii), "{rows:?}");
        assert_eq!(rows.searches(), searches);
    }
}

#[tokio::test]
async fn an_issue_that_matches_only_in_its_comments_is_kept() {
    let app = App::start(&[]).await;
    app.add("issues/1009/comments", [shapes::comment(901, 2, 9, "Stripe の画面も暗くする。")]);
    for answer in [app.search("Stripe").await, app.ok("get_review_context", json!({"title": "Stripe"})).await]
    {
        assert!(
            answer.keys() == ["MOONGIFT-9"] && answer.note.contains("comments of MOONGIFT-9"),
            "{answer:?}"
        );
    }
}
