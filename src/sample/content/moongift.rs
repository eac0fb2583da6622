//! The project under review: a site for reading articles.

use serde_json::{Value, json};

use super::history::{self, SPECIFICATION};
use super::shapes::*;
use super::{Content, files};

/// The summary and description of `MOONGIFT-1` and onwards.
const ISSUES: [(&str, &str); 12] = [
    (
        "「あとで読む」機能",
        "記事を保存して、あとから読めるようにする。ログイン中の読者だけが対象。\n\n5月のリリースでは保存と一覧までを出し、共有は見送る。",
    ),
    (
        "記事を保存する API を追加する",
        "POST /api/bookmarks で記事を保存する。同じ記事を二度保存しても 1 件のままにする。",
    ),
    (
        "ブックマーク一覧 (bookmarks) にページングを追加する",
        "保存した記事が多い読者から、一覧の表示が遅いという声がある。GET /api/bookmarks をページ分けする。\n\n## 受け入れ条件\n\
         - [ ] 1 ページは 50 件\n- [ ] limit で変えられるのは最大 60 件まで\n- [ ] 保存日時の新しい順に並べる\n- [ ] 他人のブックマークは返さない\n\nエラーの返し方は [[API設計ガイド]] に従う。項目の定義は「ブックマークAPI仕様書」を参照。",
    ),
    (
        "Export bookmarks as CSV",
        "Readers want to move their saved articles to other services. Offer a CSV download with the title, URL and date saved.",
    ),
    (
        "ログイン後に元のページへ戻らない",
        "記事ページからログインすると、トップページに移動してしまう。ログイン前に見ていた URL へリダイレクトする。",
    ),
    (
        "Retry failed webhook deliveries",
        "A delivery that times out is lost. Retry with exponential backoff, as set by retryPolicy, and sign each payload with SHA-256.",
    ),
    (
        "検索結果を並び替えられるようにする",
        "検索結果を新着順と人気順で切り替えたい。初期値は関連度順のまま。",
    ),
    (
        "画像のアップロードでタイムアウトする",
        "10MB を超える画像をアップロードすると、サーバーが 504 を返す。縮小は非同期にする。",
    ),
    ("ダークモードに対応する", "OS の設定に合わせて配色を切り替える。コードブロックの色も変える。"),
    (
        "Rate limit the public API",
        "One client can slow the site for everyone. Allow 100 requests a minute for each token, and answer 429 beyond that.",
    ),
    (
        "パスワード再設定メールが届かない",
        "一部の携帯キャリアで迷惑メールとして扱われている。送信ドメインの認証を見直す。",
    ),
    ("ページ送りの UI を作る", "一覧の末尾に「もっと見る」ボタンを置き、次のページを読み込む。"),
];

pub(super) fn add_to(content: &mut Content, space_url: &str) {
    let project = project(101, "MOONGIFT", "MOONGIFT 記事サイト");
    content.add_project(&project, &[1, 2, 3, 4]);
    content.add("projects/101/statuses", [status(&project, 5)]);
    content
        .add("projects/101/categories", [label(&project, 11, "API"), label(&project, 12, "フロントエンド")]);
    content.add("projects/101/versions", [version(&project, 21, "v1.2"), version(&project, 22, "v1.3")]);
    content.add("projects/101/customFields", custom_fields().map(|field| field.0));

    let mut issues: Vec<_> = (1..)
        .zip(ISSUES)
        .map(|(number, (summary, description))| issue(&project, number, summary, description))
        .collect();
    let details = [
        (
            2,
            json!({"parentIssueId": 1001, "status": status(&project, 4), "resolution": named((0, "対応済み")), "assignee": user(4)}),
        ),
        (3, under_review(&project, content, space_url)),
        (5, json!({"issueType": issue_type(&project, 0), "priority": named((2, "高")), "assignee": user(1)})),
        (8, json!({"issueType": issue_type(&project, 0), "assignee": user(3)})),
        (12, json!({"parentIssueId": 1003, "category": [label(&project, 12, "フロントエンド")]})),
    ];
    for (number, fields) in details {
        issues[number - 1] = with(issues[number - 1].take(), fields);
    }
    history::add_to(content, space_url, ISSUES[2].1);
    content.add("issues/1003/relatedIssues", [with(issues[3].clone(), json!({"type": "RELATES"}))]);
    add_pages(&project, content);

    let repository = repository(&project, 41, "web");
    let pull =
        pull_request(&repository, 1, "MOONGIFT-3 一覧にページングを追加", "feature/MOONGIFT-3", &issues[2]);
    content.add("projects/101/git/repositories/41/pullRequests", [pull]);
    content.add(
        "projects/101/git/repositories/41/pullRequests/411/comments",
        [comment(601, 1, 16, "境界値のテストを足してください。")],
    );
    content.add("projects/101/git/repositories", [repository]);
    for (id, issue) in [(71, &issues[2]), (73, &issues[4])] {
        feed_rows(id, &project, issue).into_iter().for_each(|(list, row)| content.add(list, [row]));
    }
    content.add("issues", issues);
}

fn under_review(project: &Value, content: &mut Content, space_url: &str) -> Value {
    let mut attachments = Vec::new();
    for (id, (name, bytes)) in (81..).zip(files::all()) {
        attachments.push(attachment(id, name, bytes.len()));
        content.files.insert(id, bytes.into());
    }
    let mut fields = custom_fields().map(|field| field.1);
    fields[1]["value"] = format!("画面の仕様: {space_url}/document/MOONGIFT/{SPECIFICATION}").into();
    json!({
        "parentIssueId": 1001, "status": status(project, 2), "assignee": user(4), "category": [label(project, 11, "API")],
        "milestone": [version(project, 22, "v1.3")], "dueDate": "2026-04-30T00:00:00Z", "estimatedHours": 6.5, "updated": day(14),
        "customFields": fields, "attachments": attachments,
        "sharedFiles": [shared_file(101, 702, "/仕様/", files::SPECIFICATION_NAME, files::specification().len())],
    })
}

/// One field of each of the eight types: its definition, and its value on `MOONGIFT-3`.
fn custom_fields() -> [(Value, Value); 8] {
    let items = |first: u64, names: [&str; 2]| [named((first, names[0])), named((first + 1, names[1]))];
    let (risk, screens, browsers, release) = (
        items(1, ["高い", "低い"]),
        items(3, ["一覧", "設定"]),
        items(5, ["Chrome", "Safari"]),
        items(7, ["定期", "緊急"]),
    );
    let fields = [
        (1, "依頼元", json!([]), json!("カスタマーサポート")),
        (2, "補足", json!([]), Value::Null),
        (3, "ストーリーポイント", json!([]), json!(3)),
        (4, "公開予定日", json!([]), json!("2026-05-12T00:00:00Z")),
        (5, "リスク", json!(risk), json!(risk[1])),
        (6, "対象画面", json!(screens), json!([screens[0]])),
        (7, "確認ブラウザ", json!(browsers), json!(browsers)),
        (8, "リリース区分", json!(release), json!(release[0])),
    ];
    fields.map(|(kind, name, items, value): (u64, _, _, _)| {
        let definition = json!({"id": 30 + kind, "typeId": kind, "name": name, "description": "", "required": false, "items": items, "allowInput": kind >= 7});
        let other = (kind == 7).then_some("iOS の WebView");
        (definition, json!({"id": 30 + kind, "fieldTypeId": kind, "name": name, "value": value, "otherValue": other}))
    })
}

fn add_pages(project: &Value, content: &mut Content) {
    let guide = "# API設計ガイド\n\n- 不正なパラメータには 400 を返し、code と message を含める。\n- 一覧は cursor で続きを取る。offset は使わない。";
    let release = "# リリース手順\n\n1. ステージングで動作を確認する。\n2. main にタグを付ける。\n3. 30 分間エラー率を監視する。";
    content.add(
        "wikis",
        [wiki(project, 51, "API設計ガイド", guide), wiki(project, 52, "リリース手順", release)],
    );
    let specification = "## ブックマーク一覧\n\n最後のページでは nextCursor を null にする。\n削除された記事は一覧に出さず、件数にも含めない。";
    let conventions = "## Coding conventions\n\nEvery endpoint has a test for its permission check.\nTimes are stored in UTC and shown in the reader's zone.";
    let documents = [
        (SPECIFICATION, "ブックマーク画面仕様", specification),
        ("0193a1b2c3d4e5f60718293a4b5c6d7f", "Coding conventions", conventions),
    ];
    content.add("documents", documents.map(|(id, title, plain)| document(project, id, title, plain)));
}
