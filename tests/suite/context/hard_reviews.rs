//! Hard reviews, each with the text that decides its verdict. The cases are model-written.
//!
//! Each is run both ways: as one guided call, and as the four calls that CodeRabbit makes without guidance.
//! `cargo test --test suite hard_reviews -- --nocapture` prints the table.

use backlog_mcp::internal::shapes::{self, with};
use bpe_openai::o200k_base;
use rust_xlsxwriter::Workbook;
use serde_json::{Value, json};

use crate::support::{App, FENCED, moongift};

/// What the reviewer has of the deciding text, the worst first.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
enum Outcome {
    /// Nothing warns that it exists.
    Missed,
    /// `unread` names where it stands.
    Named,
    Shown,
}
use Outcome::{Missed, Named, Shown};

struct Review {
    name: &'static str,
    /// Changes the sample space. `MOONGIFT-9` starts with nothing around it.
    prepare: fn(&App),
    title: &'static str,
    /// `@` stands for the space's URL.
    body: &'static str,
    deciding: &'static str,
    /// How `unread` would name the place of the deciding text.
    place: &'static str,
    /// What would mislead, if it came too.
    outdated: Option<&'static str>,
    /// The least that the guided call and the unguided ones must give.
    wanted: (Outcome, Outcome),
}

const fn review(name: &'static str, deciding: &'static str, prepare: fn(&App)) -> Review {
    let title = "MOONGIFT-9 ダークモードの配色を実装";
    Review {
        name,
        prepare,
        title,
        body: "",
        deciding,
        place: deciding,
        outdated: None,
        wanted: (Shown, Shown),
    }
}

/// A review of the sample's own `MOONGIFT-3`.
const fn paging(name: &'static str, deciding: &'static str) -> Review {
    Review { title: "MOONGIFT-3 一覧にページングを追加", ..review(name, deciding, |_| {}) }
}

const DOCUMENT: &str = "000000000000000000000000000000aa";

fn describe(app: &App, description: &str) {
    app.edit("MOONGIFT-9", json!({"description": description.replace('@', &app.sample.url)}));
}

/// Adds `MOONGIFT-20` with one comment.
fn other_issue(app: &App, summary: &str, description: &str, comment: &str, fields: Value) -> Value {
    let issue = with(shapes::issue(&moongift(), 20, summary, description), fields);
    app.add("issues", [issue.clone()]);
    app.add("issues/1020/comments", [shapes::comment(1, 3, 9, comment)]);
    issue
}

fn link_document(app: &App, plain: &str, fields: Value) {
    app.add("documents", [with(shapes::document(&moongift(), DOCUMENT, "配色", plain), fields)]);
    describe(app, &format!("@/alias/document/{DOCUMENT} のとおり"));
}

fn attach(app: &App, files: Vec<(&str, Vec<u8>)>) {
    let mut listed = Vec::new();
    for (day, (name, bytes)) in (1..).zip(files) {
        listed.push(with(
            shapes::attachment(900 + day, name, bytes.len()),
            json!({"created": shapes::day(day)}),
        ));
        app.sample.space().content.files.insert(900 + day, bytes.into());
    }
    app.edit("MOONGIFT-9", json!({"attachments": listed}));
}

/// Puts a workbook in the shared folder `/設計/`.
fn share(app: &App, name: &str, bytes: Vec<u8>) {
    app.add("projects/101/files", [shapes::shared_folder(101, 910, "/", "設計")]);
    app.add("projects/101/files", [shapes::shared_file(101, 911, "/設計/", name, bytes.len())]);
    app.sample.space().content.files.insert(911, bytes.into());
}

/// A cover and a table of 1,500 settings, of which one near the end is about dark mode.
fn definitions(dark_mode_limit: &str) -> Vec<u8> {
    let mut workbook = Workbook::new();
    workbook.add_worksheet().set_name("表紙").unwrap().write(0, 0, "設定項目定義書").unwrap();
    let sheet = workbook.add_worksheet().set_name("設定項目").unwrap();
    sheet.write_row(0, 0, ["項目名", "物理名", "制約"]).unwrap();
    for row in 1..=1500 {
        let cells = match row {
            1400 => ["ダークモードの配色".into(), "theme_name".into(), dark_mode_limit.into()],
            _ => [
                format!("通知の宛先その{row}"),
                format!("notify_to_{row}"),
                format!("半角で{}桁まで", row % 90 + 10),
            ],
        };
        sheet.write_row(row, 0, cells).unwrap();
    }
    workbook.save_to_buffer().unwrap()
}

fn pull_request_notice(id: u64, action: &str) -> Value {
    let text = format!(
        "taroさんがプルリクエストを{action}しました\n\n+ [配色の定義](https://github.com/acme/web/pull/7) (#7)"
    );
    shapes::comment(id, 2, 9, &text)
}

fn given_up() -> Value {
    json!({"status": shapes::status(&moongift(), 4), "resolution": shapes::named((1, "対応しない"))})
}

const IN_THE_ISSUE_OR_ITS_LINKS: [Review; 11] = [
    paging("A comment changes the description", "50 件ではなく 20 件"),
    paging(
        "A later edit overrides that comment",
        r#""added":["- [ ] limit で変えられるのは最大 60 件まで"]"#,
    ),
    paging("A decision on the parent", "退会した読者の分は"),
    paging("A linked wiki page", "400 を返し"),
    paging("A reply on a linked document", "200 と空の配列"),
    paging("A shared Word file", "前のページの nextCursor"),
    Review {
        title: "ブックマーク一覧にページングを追加",
        ..paging("No key in the title", "50 件ではなく 20 件")
    },
    review("A comment on a cited issue", "直近 7 日", |app| {
        describe(app, "期間は @/view/MOONGIFT-7#comment-511 のとおり")
    }),
    review("A decision below 260 notices", "コントラスト比は 7", |app| {
        app.add("issues/1009/comments", [shapes::comment(1, 3, 2, "コントラスト比は 7 以上とします。")]);
        app.add("issues/1009/comments", (2..262).map(|id| pull_request_notice(id, "更新")));
    }),
    Review {
        body: "@/alias/wiki/52 に従いました",
        wanted: (Shown, Missed),
        ..review("A page that only the pull request links", "エラー率", |_| {})
    },
    Review {
        place: "figma.com",
        wanted: (Named, Named),
        ..review("A design in Figma", "(in Figma)", |app| describe(app, "https://www.figma.com/design/x"))
    },
];

const ELSEWHERE: [Review; 9] = [
    review("A question that cites the key", "画像は反転しない", |app| {
        other_issue(
            app,
            "MOONGIFT-9 画像について",
            "反転しますか",
            "画像は反転しないでください。",
            json!({}),
        );
    }),
    review("A later change that cites the key", "手動でも切り替え", |app| {
        other_issue(
            app,
            "【仕様変更】設定画面",
            "MOONGIFT-9 は手動でも切り替えられるようにする。",
            "了解",
            json!({}),
        );
    }),
    review("A related question", "印刷時は常に白", |app| {
        let question =
            other_issue(app, "印刷について", "どうしますか", "印刷時は常に白にします。", json!({}));
        app.add("issues/1009/relatedIssues", [question]);
    }),
    review("A parent that refers to its children", "背景は #121212", |app| {
        describe(app, "詳細は子課題を参照");
        let description = format!("{}背景は #121212 とする。", "いつもお世話になっております。".repeat(8));
        other_issue(app, "背景色", &description, "了解", json!({"parentIssueId": 1009}));
    }),
    review("Work that was already merged", r#"pull/7","state":"merged""#, |app| {
        app.add("issues/1009/comments", [pull_request_notice(1, "作成"), pull_request_notice(2, "マージ")]);
    }),
    Review {
        place: "shot.png",
        wanted: (Named, Named),
        ..review("Only a screenshot", "(in the image)", |app| {
            describe(app, "");
            attach(app, vec![("shot.png", Vec::new())]);
        })
    },
    review("A document that cites another", "stored in UTC", |app| {
        link_document(
            app,
            r#"[documentMention id="0193a1b2c3d4e5f60718293a4b5c6d7f" label="規約" url=""] に従う"#,
            json!({}),
        );
    }),
    Review {
        outdated: Some("1020"),
        ..review("A flattened document", "~~10~~20", |app| {
            let words = json!([{"type": "text", "text": "10", "marks": [{"type": "strike"}]}, {"type": "text", "text": "20色"}]);
            link_document(
                app,
                "1020色",
                json!({"json": {"type": "doc", "content": [{"type": "paragraph", "content": words}]}}),
            );
        })
    },
    review("A relative link", "エラー率", |app| describe(app, "[手順](/alias/wiki/52)")),
];

const NO_LONGER_STANDING: [Review; 4] = [
    Review {
        outdated: Some("エラー率"),
        ..review("A link that is struck out", "400 を返し", |app| {
            describe(app, "%%[[リリース手順]] を参照%% [[API設計ガイド]]")
        })
    },
    review("A sibling that was given up", "対応しない", |app| {
        app.edit("MOONGIFT-9", json!({"parentIssueId": 1001}));
        other_issue(app, "自動切り替え", "", "見送ります", with(given_up(), json!({"parentIssueId": 1001})));
    }),
    Review {
        title: "Release v1.3",
        body: "- MOONGIFT-4\n- MOONGIFT-5\n- MOONGIFT-6\n- MOONGIFT-8\n- MOONGIFT-20",
        wanted: (Shown, Missed),
        ..review("A release with work that was given up", "対応しない", |app| {
            other_issue(app, "共有ボタン", "", "見送ります", given_up());
        })
    },
    Review {
        title: "Revert \"MOONGIFT-9 ダークモードの配色を実装\"",
        wanted: (Shown, Missed),
        ..review("A revert", r#""match":"reverted""#, |_| {})
    },
];

const IN_LONG_DOCUMENTS: [Review; 5] = [
    Review {
        place: "Wiki page 60",
        ..review("A section of a long wiki page", "暗い背景では影を付けない", |app| {
            let section = |number: usize| {
                let text = if number == 136 {
                    "暗い背景では影を付けない。".into()
                } else {
                    "余白と文字の大きさは、部品ごとの表に従う。".repeat(12)
                };
                format!("## {}.{} 部品の規則\n{text}\n", number / 20 + 1, number % 20 + 1)
            };
            app.add(
                "wikis",
                [shapes::wiki(&moongift(), 60, "UI標準", &String::from_iter((0..160).map(section)))],
            );
            describe(app, "[[UI標準]] の 7.17 に従う");
        })
    },
    Review {
        place: "設定項目定義書",
        ..review("A row of a long workbook", "全角で16文字まで", |app| {
            attach(app, vec![("設定項目定義書.xlsx", definitions("全角で16文字まで"))]);
        })
    },
    Review {
        place: "設定項目定義書_v2",
        ..review("One cell of a replaced workbook", "全角で32文字まで", |app| {
            describe(app, "定義書を差し替えました。");
            let (old, new) = (definitions("全角で16文字まで"), definitions("全角で32文字まで"));
            attach(app, vec![("設定項目定義書_v1.xlsx", old), ("設定項目定義書_v2.xlsx", new)]);
        })
    },
    Review {
        place: "設計",
        ..review("A workbook in a linked folder", "全角で16文字まで", |app| {
            share(app, "ダークモード設定項目定義書.xlsx", definitions("全角で16文字まで"));
            describe(app, "設計書は @/file/MOONGIFT/設計/ にあります。");
        })
    },
    Review {
        place: "設定項目定義書.xlsx",
        ..review("A shared file that is only named", "全角で16文字まで", |app| {
            share(app, "設定項目定義書.xlsx", definitions("全角で16文字まで"));
            describe(app, "共有ファイルの「設定項目定義書」を参照。");
        })
    },
];

/// The calls of `events/06` to `events/09`. The search is for the title, and the issue that is read is its first row.
async fn unguided(app: &App, title: &str) -> Vec<Value> {
    let mut answers =
        vec![app.ok("get_project_list", json!({})).await, app.ok("get_myself", json!({})).await];
    answers.push(app.ok("get_issues", json!({"keyword": title, "count": 10})).await);
    if let Some(key) = answers[2].json[0]["issueKey"].as_str() {
        answers.push(app.issue(key).await);
    }
    answers.into_iter().map(|answer| answer.json).collect()
}

/// The outcome, and the o200k tokens of the first blocks.
fn judge(review: &Review, answers: &[Value]) -> (Outcome, usize) {
    let text = String::from_iter(answers.iter().map(Value::to_string));
    assert!(review.outdated.is_none_or(|outdated| !text.contains(outdated)), "{}: {text}", review.name);
    let things = answers
        .iter()
        .flat_map(|answer| answer.as_array().map_or(std::slice::from_ref(answer), Vec::as_slice));
    let unread = String::from_iter(things.map(|thing| thing["unread"].to_string()));
    let outcome = match (text.contains(review.deciding), unread.contains(review.place)) {
        (true, _) => Shown,
        (_, true) => Named,
        _ => Missed,
    };
    (outcome, o200k_base().count(&text))
}

#[tokio::test]
async fn hard_reviews_get_their_deciding_text() {
    let reviews = [&IN_THE_ISSUE_OR_ITS_LINKS[..], &ELSEWHERE, &NO_LONGER_STANDING, &IN_LONG_DOCUMENTS];
    let (mut results, mut worse) = ([Vec::new(), Vec::new()], Vec::new());
    for review in reviews.into_iter().flatten() {
        let app = App::start(&[FENCED]).await;
        (review.prepare)(&app);
        let arguments = json!({"title": review.title, "body": review.body.replace('@', &app.sample.url)});
        let guided = judge(review, &[app.ok("get_review_context", arguments).await.json]);
        let unguided = judge(review, &unguided(&app, review.title).await);
        println!("| {} | {guided:?} | {unguided:?} |", review.name);
        if guided.0 < review.wanted.0 || unguided.0 < review.wanted.1 {
            worse.push(review.name);
        }
        results[0].push(guided);
        results[1].push(unguided);
    }
    for (way, mut results) in ["Guided", "Unguided"].into_iter().zip(results) {
        results.sort_by_key(|(_, tokens)| *tokens);
        let counts =
            [Shown, Named, Missed].map(|outcome| results.iter().filter(|result| result.0 == outcome).count());
        let (median, most) = (results[results.len() / 2].1, results[results.len() - 1].1);
        println!("{way}: shown, named and missed {counts:?}; tokens: median {median}, most {most}");
    }
    assert_eq!(worse, [""; 0]);
}
