//! PDF.

mod reading;

use std::time::{Duration, Instant};

use base64::prelude::*;
use serde_json::json;

use super::made::{self, Page};
use super::{Attached, SAVED, read, unread};
use crate::support::column;

const UNDECODABLE: &str = "BT /U 10 Tf 50 600 Td <000500060007> Tj ET ";

pub fn specification() -> Vec<u8> {
    let drawing = [
        Page::text(50, 780, 18, "一覧の仕様"),
        Page::text(50, 750, 10, "上限は二十五十件とする。"),
        Page::line((80, 753), (100, 753)),
        // An underline, and an arrow that passes behind its label, strike nothing.
        Page::line((50, 748), (80, 748)),
        format!("1 0 0 rg {}0 g ", Page::text(300, 730, 10, "保存")),
        Page::line((200, 733), (400, 733)),
        "BT /L 10 Tf 50 710 Td [(Sor) -20 (t) -300 (newest) -300 (first)] TJ ET ".into(),
        "50 640 300 60 re S 50 679.8 300 0.4 re f ".into(),
        Page::line((150, 660), (350, 660)),
        Page::line((150, 640), (150, 700)),
        Page::line((250, 640), (250, 700)),
        // Drawn a column at a time.
        Page::text(55, 685, 10, "区分") + &Page::text(55, 655, 10, "入力"),
        Page::text(155, 685, 10, "名前")
            + &Page::text(155, 665, 10, "件数")
            + &Page::text(155, 645, 10, "位置"),
        Page::text(255, 685, 10, "必須") + &Page::text(255, 645, 10, "○"),
        // Bold by printing twice.
        Page::text(50, 600, 10, "期限は翌日") + &Page::text(50, 600, 10, "期限は翌日"),
        Page::text(50, 580, 10, "印刷できる"),
    ];
    let comment = format!("<< /Subtype /Text /T (Sato) /Contents <FEFF{}> >>", Page::hex("合意済み"));
    let strike = "<< /Subtype /StrikeOut /QuadPoints [50 589 100 589 50 578 100 578] >>";
    made::pdf(&[Page { drawing: drawing.concat(), annotations: comment + strike }])
}

fn numbered(count: usize) -> Vec<Page> {
    let page = |number| {
        Page::of(Page::text(50, 700, 10, &format!("第{number}章の有効")) + &Page::text(50, 685, 10, "期限"))
    };
    (1..=count).map(page).collect()
}

#[tokio::test]
async fn a_page_keeps_its_headings_tables_strikes_and_comments() {
    let text = "# 一覧の仕様\n上限は~~二十~~五十件とする。\n[red: 保存]\nSort newest first\n区分|名前|必須\n入力|件数\n^|位置|○\n\
                期限は翌日\n~~印刷できる~~\n[comment by Sato: 合意済み]\n";
    let answer = read("仕様.pdf", specification()).await;
    assert_eq!((&answer.json["pages"], unread(&answer)), (&json!([{"name": "1", "text": text}]), ""));
}

#[tokio::test]
async fn japanese_is_read_from_an_embedded_font() {
    let file = Attached::new("saved.zip", SAVED).await;
    let page = file.part("spec.pdf").await;
    for expected in ["上限は~~20~~50", "区分|名前|型\\n入力|limit|整数\\n^|"] {
        assert!(page.text.contains(expected), "{expected} in {page:?}");
    }
}

#[tokio::test]
async fn pages_are_picked_as_people_write_them() {
    let file = Attached::new("長い.pdf", made::pdf(&numbered(12))).await;
    for (part, pages) in
        [("2", &["2"][..]), ("p.2-3, 12", &["2", "3", "12"]), ("１１〜", &["11", "12"]), ("3ページ", &["3"])]
    {
        let answer = file.part(part).await;
        assert_eq!(column(&answer.json["pages"], "name"), pages, "{part}");
        assert_eq!(answer.json["parts"], json!(["1-12"]));
    }
    for part in ["13", "0", "付録", "1-99999999999999999999999"] {
        assert!(unread(&file.part(part).await).contains("no such part"), "{part}");
    }
    let across_lines = file.get(json!({"keyword": "第7章の有効期限"})).await;
    assert_eq!(column(&across_lines.json["pages"], "name"), ["7"]);
}

#[tokio::test]
async fn a_scan_or_undecodable_text_is_said_to_be_so() {
    for (drawing, reason) in [(Page::SCAN, "as in a scan"), (UNDECODABLE, "cannot be decoded"), ("", "blank")]
    {
        let answer = read("a.pdf", made::pdf(&[Page::of(drawing)])).await;
        assert!(unread(&answer).contains(reason) && answer.json["pages"][0].is_null(), "{answer:?}");
    }
    let mut pages = numbered(3);
    pages[1] = Page::of(Page::SCAN);
    pages[2].drawing += UNDECODABLE;
    pages[0].drawing.insert_str(0, Page::SCAN);
    let mixed = read("a.pdf", made::pdf(&pages)).await;
    assert_eq!(column(&mixed.json["pages"], "name"), ["1", "3"]);
    for said in ["as in a scan: 2.", "U+FFFD, on these pages: 3.", "labels that are text are read: 1."] {
        assert!(unread(&mixed).contains(said), "{said} in {mixed:?}");
    }
}

#[tokio::test]
async fn characters_come_as_people_type_them_however_the_font_names_its_glyphs() {
    // In Adobe-Japan1, the glyphs 843 and 845 are あ and い.
    let drawing = "BT /E 10 Tf 50 700 Td <034B034D> Tj /R 10 Tf 0 -20 Td (ABC) Tj ET";
    assert_eq!(
        read("a.pdf", made::pdf(&[Page::of(drawing)])).await.json["pages"][0]["text"],
        "あい\n日長fi\n"
    );
}

#[tokio::test]
async fn the_call_of_a_scanned_page_shows_it_as_a_picture() {
    let mut pages = numbered(6);
    pages[1] = Page::of(
        "1 0 0 rg 0 421 595 421 re f q 595 0 0 421 0 0 cm BI /W 1 /H 1 /CS /G /BPC 8 /F /AHx ID 80> EI Q",
    );
    let bytes = made::pdf(&pages);
    for (name, bytes, part, picture_part) in [
        ("a.pdf", bytes.clone(), json!({}), "picture of page 2"),
        ("a.zip", made::zip([("a.pdf", &bytes)]), json!({"part": "a.pdf"}), "a.pdf/picture of page 2"),
    ] {
        let file = Attached::new(name, bytes).await;
        let call = file.get(part).await.json["unread"][0]["call"].clone();
        assert_eq!((&call["tool"], &call["arguments"]["part"]), (&json!("get_file"), &json!(picture_part)));
        let answer = file.0.ok("get_file", call["arguments"].clone()).await;
        let png = BASE64_STANDARD.decode(answer.image["data"].as_str().unwrap()).unwrap();
        let picture = image::load_from_memory(&png).unwrap().into_rgb8();
        assert!(picture.height() >= 1999 && unread(&answer).is_empty(), "{}", unread(&answer));
        assert_eq!([500, 1500].map(|y| picture.get_pixel(700, y).0), [[255, 0, 0], [128; 3]]);
    }
}

#[tokio::test]
async fn a_picture_says_what_it_lacks() {
    let file = Attached::new("a.pdf", made::pdf(&numbered(2))).await;
    for part in ["Picture of p.2", "２ページ目の画像"] {
        let answer = file.part(part).await;
        assert!(!answer.image.is_null() && unread(&answer).contains("lacks a font"), "{}", unread(&answer));
        assert_eq!(answer.json["unread"][0]["call"]["arguments"]["part"], "2");
    }
    assert!(unread(&file.part("picture of page 3").await).contains("no such part"));
}

#[tokio::test]
async fn a_damaged_page_is_named_and_the_others_keep_their_numbers() {
    let whole = made::pdf(&numbered(3));
    let place = |text: &str| memchr::memmem::find(&whole, text.as_bytes()).unwrap();
    let overwritten = |at: usize, with: &[u8]| [&whole[..at], with, &whole[at + with.len()..]].concat();
    let drawing = |more: &str| {
        let mut pages = numbered(3);
        pages[1].drawing += more;
        made::pdf_sharing(&pages, "", "BT /Lost 10 Tf (a) Tj ET")
    };
    for (what, bytes) in [
        ("the page", overwritten(place("\n13 0 obj"), &[0; 30])),
        ("its drawing", overwritten(place("\n14 0 obj"), &[0; 30])),
        ("packed bytes", overwritten(place("\n15 0 obj") - 40, b"\x55\x55")),
        ("the checksum", overwritten(place("\n15 0 obj") - 20, b"\x55\x55")),
        ("an instruction", drawing("BT (a) Tx ET")),
        ("a string", drawing("BT (a Tj ET")),
        ("too many instructions", drawing(&" ".repeat(25 << 20))),
        ("a lost form", drawing("/Lost Do")),
        ("a form's font", drawing("/Form Do")),
    ] {
        let answer = read("a.pdf", bytes).await;
        assert!(unread(&answer).contains("missing or wrong: 2."), "{what}: {answer:?}");
        let last = answer.json["pages"].as_array().unwrap().last().unwrap();
        assert_eq!(last, &json!({"name": "3", "text": "第3章の有効\n期限\n"}), "{what}");
    }
    let mut embedded = made::pdf(&[Page::of("BT /E 10 Tf 50 700 Td <034B> Tj ET")]);
    let in_font = memchr::memmem::find(&embedded, b"\n9 0 obj").unwrap() - 100;
    embedded[in_font] ^= 0xFF;
    assert!(unread(&read("a.pdf", embedded).await).contains("missing or wrong: 1."));
    let cut = read("a.pdf", &whole[..place("\n15 0 obj")]).await;
    assert!(unread(&cut).contains("cut short") && unread(&cut).contains("wrong: 3."), "{cut:?}");
    assert_eq!(unread(&read("a.pdf", whole).await), "");
}

#[tokio::test]
async fn pages_that_share_a_large_letterhead_are_all_read() {
    // The band is the largest path, and so stays behind the white text on every page.
    let specks = "0.5 g 10 810 0.5 0.5 re f\n".repeat(8000);
    let letterhead = format!("{specks}0 g 0 800 595 42 re f 1 g {}0 g ", Page::text(50, 815, 10, "社外秘"));
    let answer = read("a.pdf", made::pdf_sharing(&numbered(100), &letterhead, "")).await;
    assert_eq!(answer.json["pages"][99], json!({"name": "100", "text": "社外秘\n第100章の有効\n期限\n"}));
}

#[tokio::test]
async fn at_the_deadline_the_pages_so_far_come_and_the_rest_are_named() {
    // The form draws itself twice, fifty deep, so only the deadline ends page 3.
    let mut pages = numbered(5);
    pages[2].drawing += "/Form Do";
    let mut file = Attached::new("a.pdf", made::pdf_sharing(&pages, "", "/Form Do /Form Do")).await;
    file.0.time_left = Duration::from_secs(6);
    let started = Instant::now();
    let answer = file.get(json!({})).await;
    assert!(started.elapsed() < Duration::from_secs(6));
    assert_eq!(column(&answer.json["pages"], "name"), ["1", "2"]);
    assert_eq!(answer.json["unread"][0]["call"]["arguments"]["part"], "3-5");
}
