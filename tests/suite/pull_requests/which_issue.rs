//! Lists of keys, reverts, links to Backlog Git, and the author.

use backlog_mcp::internal::{Fault, shapes};
use serde_json::{Value, json};

use super::{review, web_space};
use crate::support::{App, FENCED, column};

/// Every row but the guesses, each as `WEB-12 named`.
async fn matches(app: &App, pull_request: Value) -> String {
    let answer = review(app, pull_request).await;
    let rows = answer.json.as_array().unwrap().iter().filter(|row| row["match"] != "guess");
    let text = |row: &Value| ["issueKey", "match"].map(|field| row[field].as_str().unwrap()).join(" ");
    rows.map(text).collect::<Vec<_>>().join(", ")
}

#[tokio::test]
async fn a_body_that_only_lists_keys_names_them_all() {
    let app = web_space(&[]).await;
    app.edit("WEB-161", json!({"summary": "四月のリリース"}));
    for count in [5, 12] {
        let keys: Vec<_> = (101..101 + count).map(|number| format!("WEB-{number}")).collect();
        let each = |form: &str| keys.iter().map(|key| form.replace("KEY", key)).collect::<String>();
        for body in [
            each("- KEY\n"),
            each("KEY "),
            each("・KEY 定例作業\r\n"),
            each("(1) KEY\n"),
            each("KEY 定例作業、"),
            each(&format!("{}/view/KEY\n", app.sample.url)),
            format!("## 変更\n{}", each("* Keep the minutes (KEY)\n")),
            format!("| No | 課題 |\n|---|---|\n{}", each("| 1 | KEY |\n")),
            each("- KEY 定例作業\n").replacen("定例作業", "対応ブラウザを増やす", 1),
        ] {
            let answer = review(&app, json!({"title": "四月のリリース", "body": body})).await;
            assert_eq!(answer.keys(), keys, "{body}");
            assert!(column(&answer.json, "match").iter().all(|how| how == "named"), "{body}");
        }
    }
    let sentences = json!({"title": "Kubernetes", "body": "- Align with WEB-101\n- WEB-102 に合わせる"});
    assert_eq!(matches(&app, sentences).await, "WEB-101 mentioned, WEB-102 mentioned");
}

#[tokio::test]
async fn a_revert_does_not_name_the_issue_that_it_undoes() {
    let app = web_space(&[]).await;
    app.edit("WEB-132", json!({"summary": "退会時のポイント失効"}));
    let (undone, own, both) = ("WEB-132 reverted", "WEB-132 named", "WEB-133 named, WEB-132 reverted");
    for (title, branch, body, wanted) in [
        (r#"Revert "WEB-132 失効を追加""#, "revert-7-feature/WEB-132", "Reverts acme/web#7", undone),
        (r#"Revert "feat: 失効を追加 (WEB-132)" (#8)"#, "feature/WEB-132", "closes WEB-132", undone),
        ("Revert “[WEB-132] 失効を追…", "", "", undone),
        ("revert(points): feat: add expiry for WEB-132", "", "", undone),
        ("[Revert] WEB-132 失効", "", "", undone),
        ("WEB-132 をリバート", "", "", undone),
        ("ＷＥＢ－１３２の対応を取り消します。", "", "", undone),
        ("WEB-132 の切り戻し", "", "", undone),
        ("WEB-132 退会時のポイント失効の切り戻し", "feature/WEB-132", "", undone),
        ("WEB-132 ポイント失効をrevert", "", "", undone),
        ("WEB-132 を一旦切り戻す", "", "", undone),
        ("WEB-132 切り戻し対応", "", "", undone),
        ("WEB-132のロールバック（障害のため）", "", "", undone),
        ("Revert #12 (WEB-132)", "", "", undone),
        ("【切り戻し】ポイント失効 (WEB-132)", "", "", undone),
        ("ポイント失効の切り戻し", "", "WEB-132", undone),
        ("障害対応", "", "以下を切り戻します。\n\n- WEB-132", undone),
        ("障害対応", "", "切り戻し: 不要\n\nWEB-132", own),
        ("WEB-132 失敗時にロールバックする", "", "", own),
        ("WEB-132 失効を切り戻せるようにする", "", "", own),
        ("WEB-132 Add rollback", "", "", own),
        ("障害対応", "revert-7-feature/WEB-132", "", undone),
        ("障害対応", "", "This reverts WEB-132.", undone),
        (r#"Revert "失効を追加""#, "", "WEB-132", undone),
        (r#"Revert "退会時のポイント失効""#, "", "", undone),
        (r#"WEB-133 Revert "WEB-132 失効を追加""#, "", "", both),
        (r#"Revert "WEB-132 失効を追加" (WEB-133)"#, "", "", both),
        (r#"Revert "WEB-132 失効を追加""#, "hotfix/WEB-133", "", both),
        (r#"Revert "Revert "WEB-132 失効を追加"""#, "revert-8-revert-7-feature/WEB-132", "", own),
        (r#"Reapply "WEB-132 失効を追加""#, "", "", own),
        ("WEB-132 Revert button does nothing", "feature/WEB-132-revert-button", "", own),
        ("Revert button for drafts (WEB-132)", "", "", own),
        ("WEB-132 注文を取り消す", "", "", own),
        ("WEB-132 切り戻し手順を書く", "", "", own),
        ("WEB-132 失効を作り直す", "", "前回は WEB-132 をリバートしました。", own),
    ] {
        let found = matches(&app, json!({"title": title, "branch": branch, "body": body})).await;
        assert_eq!(found, wanted, "{title} | {branch} | {body}");
    }
    let answer = review(&app, json!({"title": r#"Revert "WEB-132 失効""#})).await;
    assert!(answer.json[0]["description"].is_null() && answer.note.contains("not to be met"), "{answer:?}");
}

#[tokio::test]
async fn a_rollback_that_the_issue_asks_for_is_its_work() {
    let app = web_space(&[]).await;
    app.edit("WEB-132", json!({"summary": "設定のロールバック機能"}));
    app.edit("WEB-133", json!({"description": "管理画面から切り戻しができること。"}));
    app.edit(
        "WEB-101",
        json!({"description": "失効を追加する。問題があれば切り戻します。\n## 切り戻し手順\n…"}),
    );
    app.edit("WEB-102", json!({"summary": "クーポン併用を切り戻す"}));
    for (title, wanted) in [
        ("WEB-101 失効の切り戻し", "WEB-101 reverted"),
        ("WEB-101 切り戻し", "WEB-101 reverted"),
        ("WEB-102 切り戻し", "WEB-102 named"),
        ("WEB-132 設定のロールバック", "WEB-132 named"),
        ("WEB-132 切り戻し対応", "WEB-132 named"),
        ("WEB-133 設定の切り戻し", "WEB-133 named"),
    ] {
        assert_eq!(matches(&app, json!({"title": title})).await, wanted, "{title}");
    }
}

#[tokio::test]
async fn the_key_at_the_start_of_a_summary_is_not_the_titles_own() {
    let app = web_space(&[]).await;
    for (title, wanted) in [
        ("WEB-133 WEB-132 で入った不具合の修正", "WEB-133 named, WEB-132 mentioned"),
        ("【WEB-133】WEB-132の対応で発生したデグレ", "WEB-133 named, WEB-132 mentioned"),
        ("WEB-133 WEB-132のデグレ修正", "WEB-133 named, WEB-132 mentioned"),
        ("WEB-133 WEB-132による不具合を直す", "WEB-133 named, WEB-132 mentioned"),
        ("WEB-133 WEB-132で混入したバグの修正", "WEB-133 named, WEB-132 mentioned"),
        ("WEB-133 WEB-132の横展開", "WEB-133 named, WEB-132 mentioned"),
        ("WEB-133 WEB-132対応時のバグ修正", "WEB-133 named, WEB-132 mentioned"),
        ("[WEB-133] 合計のずれを修正（WEB-132の影響）", "WEB-133 named, WEB-132 mentioned"),
        ("WEB-133の不具合とWEB-132の不具合を直す", "WEB-133 named, WEB-132 named"),
        ("WEB-132 を一旦元に戻す", "WEB-132 reverted"),
        ("WEB-132のデグレ修正", "WEB-132 named"),
        ("fix: WEB-133: WEB-132 の続き", "WEB-133 named, WEB-132 mentioned"),
        ("WEB-133 Fix a regression from WEB-132", "WEB-133 named, WEB-132 mentioned"),
        ("WEB-133 WEB-132 の対応", "WEB-133 named, WEB-132 named"),
        ("[WEB-133][WEB-132] 失効", "WEB-133 named, WEB-132 named"),
        ("Revert WEB-133 WEB-132", "WEB-133 reverted, WEB-132 reverted"),
    ] {
        assert_eq!(matches(&app, json!({"title": title})).await, wanted, "{title}");
    }
}

#[tokio::test]
async fn a_backlog_pull_requests_url_stands_for_its_issue() {
    let app = App::start(&[FENCED]).await;
    let url = format!("{}/git/MOONGIFT/web/pullRequests/1", app.sample.url);
    let with_body = |body: &str| json!({"title": "Kubernetes", "body": body});
    for (body, wanted) in [
        (url.clone(), "MOONGIFT-3 named"),
        (format!("{url}の対応です"), "MOONGIFT-3 named"),
        (format!("Mirror of [#1]({url}/diff)"), "MOONGIFT-3 named"),
        (format!("参考: {url}"), "MOONGIFT-3 mentioned"),
        (format!("{url}9"), ""),
        (url.replace("MOONGIFT", "PAYROLL"), ""),
    ] {
        assert_eq!(matches(&app, with_body(&body)).await, wanted, "{body}");
    }

    let pulls = "projects/101/git/repositories/41/pullRequests";
    let outside = shapes::issue(&shapes::project(102, "PAYROLL", ""), 1, "", "");
    for issue in [outside, Value::Null] {
        app.sample.space().content.list_mut(pulls)[0]["issue"] = issue;
        assert_eq!(review(&app, with_body(&url)).await.json, json!([]));
    }
    app.fail("pullRequests/1", Fault::Error(400, 7));
    let unread = review(&app, json!({"title": "ダークモード", "body": url})).await;
    assert!(unread.text.contains("The issue of pull request #1"), "{unread:?}");
}

#[tokio::test]
async fn ten_rows_come_when_none_is_likely() {
    let app = web_space(&[]).await;
    assert_eq!(column(&review(&app, json!({"title": "定例作業"})).await.json, "match"), ["guess"; 10]);
    app.edit("WEB-161", json!({"summary": "退会時のポイント失効を定例作業にする"}));
    let likely = review(&app, json!({"title": "退会時のポイント失効を定例作業にする"})).await;
    assert_eq!(column(&likely.json, "match"), ["likely", "guess", "guess", "guess", "guess"]);
}

#[tokio::test]
async fn the_authors_open_issue_ranks_higher() {
    let app = web_space(&[]).await;
    app.add("projects/103/users", [2, 3, 4].map(shapes::user));
    let closed = json!({"id": 4, "name": "完了"});
    app.edit("WEB-110", json!({"assignee": shapes::user(2)}));
    app.edit("WEB-111", json!({"assignee": shapes::user(4)}));
    app.edit("WEB-112", json!({"assignee": shapes::user(1), "status": closed}));
    let by = async |author: &str| review(&app, json!({"title": "定例作業", "author": author})).await;
    let plain = by("").await;
    assert!(!plain.keys().contains(&json!("WEB-110")), "{plain:?}");
    for (author, key) in [
        ("taro", "WEB-110"),
        ("@Taro", "WEB-110"),
        ("山田太郎", "WEB-110"),
        ("太郎　山田", "WEB-110"),
        ("taro@example.com", "WEB-110"),
        ("Doe, Jane", "WEB-111"),
        ("ｊｄｏｅ", "WEB-111"),
    ] {
        let answer = by(author).await;
        assert!(answer.keys()[0] == key && answer.json[0]["match"] == "guess", "{author}: {answer:?}");
    }
    // Two members are called 山田, though only one has an issue. The bot's issue is closed.
    for author in ["山田", "dependabot[bot]", "tar", "Jane Smith", "@", "review-bot"] {
        assert_eq!(by(author).await.text, plain.text, "{author}");
    }
    assert!(by("nobody").await.requests.iter().all(|seen| !seen.path.ends_with("users")));

    app.edit("WEB-161", json!({"summary": "退会時のポイント失効"}));
    app.edit("WEB-110", json!({"summary": "退会時のポイントを表示する"}));
    let clear = json!({"title": "退会時のポイント失効", "author": "taro"});
    assert_eq!(matches(&app, clear).await, "WEB-161 likely");
}
