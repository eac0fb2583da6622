//! Huge things stay within the budget, and can be read to their end.

use backlog_mcp::internal::{RenderOptions, Reply, estimate, shapes};
use serde_json::{Value, json};

use crate::support::{Answer, App, column, moongift};

const BUDGET: usize = 20_000;

/// By a real tokeniser, not only by our estimate.
fn assert_fits(answer: &Answer, budget: usize) {
    let tokens = bpe_openai::o200k_base().count(&answer.text) + bpe_openai::o200k_base().count(&answer.note);
    assert!(tokens <= budget && estimate(&answer.text) + estimate(&answer.note) <= budget, "{tokens} tokens");
}

/// Follows the cursors, for at most so many calls.
async fn read_on(app: &App, tool: &str, arguments: Value, calls: usize) -> Vec<Answer> {
    let mut answers = vec![app.ok(tool, arguments.clone()).await];
    while let Some(cursor) = answers.last().unwrap().cursor().filter(|_| answers.len() < calls) {
        answers.push(app.ok(tool, shapes::with(arguments.clone(), json!({"cursor": cursor}))).await);
    }
    answers
}

fn joined(answers: &[Answer], field: &str) -> String {
    answers.iter().map(|answer| answer.json[field].as_str().unwrap()).collect()
}

fn ids(answers: &[Answer]) -> Vec<Value> {
    answers.iter().flat_map(|answer| column(&answer.json, "id")).collect()
}

#[tokio::test]
async fn a_long_text_is_read_to_its_end_without_loss() {
    let app = App::start(&[("MAX_TOKENS", "1000")]).await;
    let text: String = (0..300).map(|line| format!("{line}: \"要件\" 𠮷野家 \\ é\n")).collect();
    app.edit("MOONGIFT-9", json!({"description": text}));
    let answers = read_on(&app, "get_issue", json!({"issueKey": "MOONGIFT-9"}), 100).await;
    answers.iter().for_each(|answer| assert_fits(answer, 1000));
    assert!(answers.len() > 3 && joined(&answers, "description") == text);
}

#[tokio::test]
async fn a_two_megabyte_description_fits() {
    let app = App::start(&[]).await;
    let text = "一覧は保存日時の新しい順に並べる。Sort the list by the date saved.\n".repeat(25_000);
    app.edit("MOONGIFT-3", json!({"description": text}));
    let answers = read_on(&app, "get_issue", json!({"issueKey": "MOONGIFT-3"}), 2).await;
    answers.iter().for_each(|answer| assert_fits(answer, BUDGET));
    assert!(
        text.len() > 2_000_000
            && answers[1].cursor().is_some()
            && text.starts_with(&joined(&answers, "description"))
    );
    assert_eq!(column(&answers[0].json["comments"], "id"), [502, 503, 505]);
    for keyword in ["MOONGIFT-3", "保存日時 saved"] {
        assert_fits(&app.search(keyword).await, BUDGET);
    }
}

#[tokio::test]
async fn of_five_thousand_comments_the_newest_come_and_the_rest_can_be_read() {
    let app = App::start(&[]).await;
    app.add(
        "issues/1009/comments",
        (1..=5000).map(|id| {
            shapes::comment(id, 2, 9, &format!("{id} 件目の意見です。配色をもう一度見直してください。"))
        }),
    );
    let answers = read_on(&app, "get_issue", json!({"issueKey": "MOONGIFT-9"}), 2).await;
    answers.iter().for_each(|answer| assert_fits(answer, BUDGET));
    let (newest, older) = (column(&answers[0].json["comments"], "id"), column(&answers[1].json, "id"));
    assert_eq!(
        (newest.last().unwrap(), older.last().unwrap()),
        (&json!(5000), &json!(newest[0].as_u64().unwrap() - 1))
    );
    assert!(
        answers[0].requests.len() <= 30 && answers[0].note.contains("get_issue_comments with maxId="),
        "{}",
        answers[0].note
    );
}

#[tokio::test]
async fn ten_thousand_wiki_pages_and_five_hundred_projects_are_paged_by_cursor() {
    let app = App::start(&[]).await;
    app.sample.space().content.list_mut("wikis").clear();
    app.add("wikis", (1..=10_000).map(|id| shapes::wiki(&moongift(), id, &format!("議事録/{id}"), "")));
    let pages = read_on(&app, "get_wiki_pages", json!({"projectId": 101}), 2).await;
    assert!(pages[1].cursor().is_some() && ids(&pages).iter().zip(1..).all(|(id, next)| *id == next));
    let last = app.ok("get_wiki_pages", json!({"projectId": 101, "cursor": "@9998"})).await;
    assert_eq!((column(&last.json, "id"), last.cursor()), (vec![json!(9999), json!(10_000)], None));

    app.add(
        "projects",
        (103..=600).map(|id| shapes::project(id, &format!("P{id}"), "とても大切なプロジェクト")),
    );
    let projects = read_on(&app, "get_project_list", json!({}), 10).await;
    assert_eq!(ids(&projects), (101..=600).collect::<Vec<_>>());
    pages.iter().chain(&projects).for_each(|answer| assert_fits(answer, BUDGET));
    assert_eq!(app.search("Retry webhook deliveries").await.keys()[0], "MOONGIFT-6");
    assert_eq!(app.ok("get_issues", json!({"status": "Closed"})).await.keys(), ["MOONGIFT-2"]);
}

#[tokio::test]
async fn a_write_is_never_offered_a_cursor() {
    let app = App::start(&[("MAX_TOKENS", "500"), ("BACKLOG_ACCESS", "write")]).await;
    let answer =
        app.ok("add_issue_comment", json!({"issueId": 1003, "content": "長い本文。".repeat(500)})).await;
    assert!(answer.cursor().is_none() && answer.note.contains("The change was made"), "{answer:?}");
}

#[tokio::test]
async fn any_text_ends_within_the_limit_and_prose_fills_most_of_it() {
    let app = App::start(&[]).await;
    let scattered = |piece: fn(u64) -> String| {
        (0..40_000u64).map(|at| piece(at.wrapping_mul(2_654_435_761) >> 7)).collect()
    };
    let texts: [(&str, String); 8] = [
        ("numbers", scattered(|number| format!("{} ", number % 100))),
        ("columns", scattered(|number| format!("{:>8}", number % 1000))),
        ("hex dump", scattered(|number| format!("{:02x} ", number % 256))),
        ("hashes", scattered(|number| format!("{number:08X}"))),
        (
            "half-width kana",
            scattered(|number| char::from_u32(0xFF66 + (number % 56) as u32).unwrap().into()),
        ),
        ("rare kanji", scattered(|number| char::from_u32(0x4E00 + (number % 20_000) as u32).unwrap().into())),
        ("Japanese prose", include_str!("../../README.ja.md").repeat(30)),
        ("English prose", include_str!("../../LICENSE").repeat(200)),
    ];
    for (kind, text) in texts {
        app.edit("MOONGIFT-9", json!({"description": text}));
        let answer = app.ok("get_issue", json!({"issueKey": "MOONGIFT-9", "context": false})).await;
        let tokens = bpe_openai::o200k_base().count(&(answer.text + &answer.note));
        println!("{kind}: {tokens}");
        assert!((BUDGET * 8 / 10..=BUDGET).contains(&tokens), "{kind}: {tokens}");
    }
}

#[tokio::test]
async fn a_cursor_holds_its_place_or_says_that_it_cannot() {
    let app = App::start(&[("MAX_TOKENS", "1500")]).await;
    let lines =
        |range: std::ops::Range<u32>| range.map(|line| format!("line {line:03}\n")).collect::<String>();
    let resume = |key: &str, answer: &Answer| json!({"issueKey": key, "cursor": answer.cursor()});
    app.edit("MOONGIFT-9", json!({"description": lines(0..600)}));
    let first = app.issue("MOONGIFT-9").await;
    app.edit("MOONGIFT-9", json!({"description": lines(0..400)}));
    let rest = app.ok("get_issue", resume("MOONGIFT-9", &first)).await;
    let again = resume("MOONGIFT-9", &first);
    assert_eq!(joined(&[first, rest], "description"), lines(0..400));
    app.edit("MOONGIFT-9", json!({"description": lines(20..600)}));
    app.refused("get_issue", again, "has changed in Backlog").await;

    app.add("issues/1008/comments", (1..=30).map(|id| shapes::comment(id, 2, 9, "意見です。")));
    let first = app.issue("MOONGIFT-8").await;
    app.sample.space().content.list_mut("issues/1008/comments").pop();
    app.refused("get_issue", resume("MOONGIFT-8", &first), "has changed in Backlog").await;
}

#[test]
fn a_note_is_kept_whole_or_left_out() {
    let notes = vec!["This sentence is one of far too many notes."; 100];
    let reading = RenderOptions { max_tokens: 500, ..RenderOptions::default() };
    let note = Reply::new(json!({})).noting(notes).render(&reading).unwrap().note.unwrap();
    assert!(
        note.ends_with(" more notes did not fit.")
            && note.matches("This").count() == note.matches("many notes.").count()
    );
}
