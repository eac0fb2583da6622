//! A file is downloaded and parsed once, for as long as it stays the same.

use backlog_mcp::internal::shapes;
use serde_json::json;

use super::made::{self, Page};
use super::{Attached, office, pdf};
use crate::support::{Answer, App};

fn downloads(answer: &Answer) -> usize {
    let is_download = |path: &str| {
        path.contains("/attachments/") || path.contains("/files/") && !path.contains("/metadata")
    };
    answer.requests.iter().filter(|seen| is_download(&seen.path)).count()
}

fn two_sheets() -> Vec<u8> {
    let mut book = rust_xlsxwriter::Workbook::new();
    for name in ["入力", "出力"] {
        book.add_worksheet().set_name(name).unwrap().write(0, 0, format!("{name}の件数")).unwrap();
    }
    book.save_to_buffer().unwrap()
}

#[tokio::test]
async fn a_second_review_downloads_nothing_and_gets_the_same_answer() {
    let app = App::start(&[]).await;
    app.attach([("a.docx", office::specification()), ("b.docx", b"PK damaged".to_vec())]);
    let (first, second) = (app.issue("MOONGIFT-3").await, app.issue("MOONGIFT-3").await);
    assert!(downloads(&first) >= 2 && first.text.contains("damaged"), "{first:?}");
    assert_eq!((downloads(&second), second.text), (0, first.text));
}

#[tokio::test]
async fn a_part_or_a_keyword_comes_from_the_cached_whole_as_it_would_from_the_file() {
    for (name, bytes, part) in [
        ("a.md", "# 1 入力\n氏名\n# 2 出力\n件数\n".into(), "出力"),
        ("a.docx", office::specification(), "1"),
        ("a.pptx", office::deck(), "2"),
        ("a.pdf", pdf::specification(), "1"),
        ("b.pdf", made::pdf(&[Page::of(Page::text(20, 20, 10, "件数")), Page::of(Page::SCAN)]), "1"),
        ("a.xlsx", two_sheets(), "出力"),
    ] {
        let file = Attached::new(name, bytes.clone()).await;
        let fresh = file.part(part).await;
        file.replace(name, bytes);
        assert_eq!(downloads(&file.get(json!({})).await), 1);
        let (cached, searched) = (file.part(part).await, file.get(json!({"keyword": "件"})).await);
        assert_eq!((downloads(&cached), downloads(&searched)), (0, 0), "{name}");
        assert_eq!(cached.text, fresh.text);
    }
}

#[tokio::test]
async fn a_replaced_shared_file_is_read_anew_though_its_id_and_size_are_the_same() {
    let app = App::start(&[]).await;
    app.add("projects/101/files", [shapes::shared_file(101, 90, "/", "上限.txt", 2)]);
    for (day, text) in [(10, "20"), (11, "50")] {
        {
            let content = &mut app.sample.space().content;
            content.list_mut("projects/101/files").last_mut().unwrap()["updated"] = shapes::day(day).into();
            content.files.insert(90, text.into());
        }
        for expected in [1, 0] {
            let answer = app.ok("get_file", json!({"projectKey": "MOONGIFT", "path": "/上限.txt"})).await;
            assert_eq!((answer.json["text"].as_str(), downloads(&answer)), (Some(text), expected));
        }
    }
}

#[tokio::test]
async fn a_cached_file_is_still_kept_from_a_caller_whose_fence_leaves_its_project_out() {
    let app = App::start(&[]).await;
    let other = app.sample.space().content.list_mut("projects").last().unwrap()["id"].as_u64().unwrap();
    app.edit("MOONGIFT-3", json!({"sharedFiles": [shapes::shared_file(other, 90, "/", "a.txt", 6)]}));
    app.add(&format!("projects/{other}/files"), [shapes::shared_file(other, 90, "/", "a.txt", 6)]);
    app.sample.space().content.files.insert(90, "secret".into());
    let mut call = crate::support::event::call("get_file", Attached::arguments(json!({})));
    assert_eq!(app.answer(&call).await.json["text"], "secret");
    call["rawQueryString"] = "projects=MOONGIFT".into();
    let fenced = app.answer(&call).await;
    assert!(fenced.is_error && !fenced.text.contains("secret"), "{fenced:?}");
}

#[tokio::test]
async fn large_files_do_not_push_small_ones_out() {
    let app = App::start(&[]).await;
    let large = ("a.txt", format!("{}\n", "x".repeat(999)).repeat(3000).into_bytes());
    app.attach([vec![("small.txt", b"small".to_vec())], vec![large; 6]].concat());
    let get =
        async |id: u64| downloads(&app.ok("get_file", Attached::arguments(json!({"fileId": id}))).await);
    let mut again = 0;
    for id in 90..97 {
        assert_eq!(get(id).await, 1);
    }
    for id in 91..97 {
        again += get(id).await;
    }
    assert!(again >= 2, "18 MB do not fit the cache");
    assert_eq!(get(90).await, 0);
}
