//! Word and PowerPoint.

use image::{ImageFormat, RgbImage};
use serde_json::json;

use super::made::{self, Slide, Word};
use super::{Attached, SAVED, read, unread};
use crate::support::column;

pub fn specification() -> Vec<u8> {
    let changed = [
        Word::run("", "上限は"),
        Word::run("<w:strike/>", "2"),
        Word::run("<w:strike/><w:b/>", "0"),
        r#"<w:del w:id="1"><w:r><w:delText>30</w:delText></w:r></w:del>"#.into(),
        format!(r#"<w:ins w:id="2">{}</w:ins>"#, Word::run(r#"<w:color w:val="FF0000"/>"#, "50")),
        Word::run("", "件"),
        r#"<w:r><w:commentReference w:id="7"/></w:r>"#.into(),
    ];
    let body = [
        Word::paragraph("H1", "一覧"),
        format!("<w:p>{}</w:p>", changed.concat()),
        Word::paragraph("H2", "項目"),
        Word::table(&[&["区分", "名前", "型"], &["入力", "limit", "整数"], &["^", "a|b", "文字列"]]),
        Word::paragraph("H1", "削除"),
        Word::paragraph("Gone", "物理削除する"),
        Word::paragraph("H2", "項目"),
        Word::picture(0),
    ];
    Word {
        body: body.concat(),
        comments: format!(
            r#"<w:comment w:id="7" w:author="佐藤">{}</w:comment>"#,
            Word::paragraph("", "顧客と合意済み")
        ),
        pictures: vec![made::encoded(RgbImage::new(3, 2), ImageFormat::Png)],
        ..Word::default()
    }
    .bytes()
}

pub fn deck() -> Vec<u8> {
    let flow = [
        Slide::shape(1, "title", "", "画面遷移"),
        Slide::shape(2, "", "", "一覧"),
        Slide::shape(3, "", "", "詳細"),
        Slide::shape(4, "", r#"strike="sngStrike""#, "印刷"),
        Slide::arrow(2, 3, "tailEnd"),
        Slide::arrow(4, 3, "headEnd"),
    ];
    made::deck(&[
        Slide { shapes: flow.concat(), notes: "戻るときは位置を保つ", ..Slide::default() },
        Slide {
            shapes: Slide::shape(1, "title", r#"strike="sngStrike""#, "旧案")
                + &Slide::arrow(1, 77, "tailEnd"),
            is_hidden: true,
            ..Slide::default()
        },
    ])
}

const LIST: &str = "# 1. 一覧\n上限は~~20~~[red: 50]件[comment by 佐藤: 顧客と合意済み]\n";
const ITEMS: &str = "## 1.1 項目\n区分|名前|型\n入力|limit|整数\n^|a\\|b|文字列\n";
const DELETION: &str = "# 2. 削除\n~~物理削除する~~\n## 2.1 項目\n[picture 1]\n";

#[tokio::test]
async fn word_keeps_headings_tables_and_comments_and_shows_what_no_longer_holds() {
    let answer = read("仕様書.docx", specification()).await;
    assert_eq!(answer.json["text"], [LIST, ITEMS, DELETION].concat());
    assert!(unread(&answer).contains("pictures are not shown"));
}

#[tokio::test]
async fn a_heading_is_a_part_with_all_that_stands_under_it() {
    let file = Attached::new("仕様書.docx", specification()).await;
    for (part, text) in
        [("削除", DELETION), ("２", DELETION), ("1.1", ITEMS), ("1. 一覧", [LIST, ITEMS].concat().as_str())]
    {
        assert_eq!(file.part(part).await.json["text"], text, "{part}");
    }
    let missing = file.part("付録").await;
    assert_eq!(missing.json["parts"], json!(["1. 一覧", "1.1 項目", "2. 削除", "2.1 項目"]));
    assert!(unread(&missing).contains("no such part") && missing.json["text"] == "");
    assert_eq!(file.part("Picture 1").await.image["mimeType"], "image/png");
}

#[tokio::test]
async fn a_keyword_gives_its_rows_under_their_heading_and_header() {
    let file = Attached::new("仕様書.docx", specification()).await;
    let found = file.get(json!({"keyword": "ＬＩＭＩＴ　整数"})).await;
    assert_eq!(found.json["text"], "## 1.1 項目\n区分|名前|型\n入力|limit|整数\n");
    assert_eq!(file.get(json!({"keyword": "50件"})).await.json["text"], LIST);
    assert!(unread(&file.get(json!({"keyword": "offset"})).await).contains("holds the keyword"));
}

#[tokio::test]
async fn an_answer_that_is_cut_lists_every_part() {
    let chapter = |number| {
        Word::paragraph("H1", &format!("機能{number}")) + &Word::paragraph("", &"長い説明。".repeat(400))
    };
    let file =
        Attached::new("長い.docx", Word { body: (1..=40).map(chapter).collect(), ..Word::default() }.bytes())
            .await;
    let cut = file.get(json!({})).await;
    assert!(cut.cursor().is_some() && cut.json["text"].as_str().unwrap().starts_with("# 1. 機能1\n"));
    assert_eq!(
        cut.json["parts"],
        json!(Vec::from_iter((1..=40).map(|number| format!("{number}. 機能{number}"))))
    );
    assert!(file.part("40. 機能40").await.cursor().is_none());
}

#[tokio::test]
async fn slides_keep_their_notes_arrows_and_strikes() {
    let file = Attached::new("画面.pptx", deck()).await;
    let answer = file.get(json!({})).await;
    let flow = "## 画面遷移\n一覧\n詳細\n~~印刷~~\n一覧 -> 詳細\n詳細 -> ~~印刷~~\n[speaker notes: 戻るときは位置を保つ]\n";
    assert_eq!(
        answer.json["slides"],
        json!([{"name": "1 画面遷移", "text": flow}, {"name": "2 旧案", "hidden": true, "text": "## ~~旧案~~\n"}])
    );
    assert!(unread(&answer).contains("not attached to shapes"));
    for wanted in
        [json!({"part": 2}), json!({"part": "slide 2"}), json!({"part": "旧案"}), json!({"keyword": "旧案"})]
    {
        assert_eq!(column(&file.get(wanted).await.json["slides"], "name"), ["2 旧案"]);
    }
}

#[tokio::test]
async fn the_formats_of_2003_are_read() {
    let file = Attached::new("saved.zip", SAVED).await;
    let word = file.part("spec.doc").await;
    let text = word.json["text"].as_str().unwrap();
    for expected in ["一覧\n上限は~~20~~", "入力|limit|整数\n", "顧客と合意済み"] {
        assert!(text.contains(expected), "{expected} in {text}");
    }
    let slides = file.part("deck.ppt").await;
    assert!(slides.text.contains("詳細") && slides.text.contains("戻るときは位置を保つ"), "{slides:?}");
    assert!(unread(&slides).contains("struck-out text looks current"));
}

#[tokio::test]
async fn a_password_is_named() {
    let file = Attached::new("saved.zip", SAVED).await;
    for name in ["locked.docx", "locked.pdf"] {
        assert!(unread(&file.part(name).await).contains("protected by a password"), "{name}");
    }
}

#[tokio::test]
async fn the_bytes_count_for_more_than_the_name() {
    assert!(read("renamed.doc", specification()).await.text.contains("上限は"));
    assert_eq!(read("export.xls", "<table><td>値</td></table>").await.json["text"], "値\n");
}

/// `looks.doc` and `looks.ppt`: our own samples of what a page shows, as LibreOffice saves them.
pub const SAVED_2003: &[u8] = include_bytes!("saved-2003.zip");

#[tokio::test]
async fn a_doc_reads_as_its_pages_show_it() {
    let file = Attached::new("saved.zip", SAVED_2003).await;
    let lines = [
        "# 第1条 退会",
        "  (ア) 停止",
        "  (イ) 履歴",
        "上限は[hidden: 20]~~30~~[red: 40][yellow fill: 50]件",
        "締日は10^6",
        "[x]メール[ ]電話夜[choices: 朝, 夜]",
        "番号|機能",
        "REQ-01|検索",
        "[grey fill row] REQ-02|印刷",
        "|出力",
        "変更前\n20件\n変更後\n50件",
        "[picture 1]",
        "[header or footer: 旧版]\n",
    ];
    assert_eq!(file.part("looks.doc").await.json["text"], lines.join("\n"));
    assert_eq!(file.part("looks.doc/picture 1").await.image["mimeType"], "image/png");
}

#[tokio::test]
async fn a_ppt_reads_as_its_slides_show_it() {
    let file = Attached::new("saved.zip", SAVED_2003).await;
    assert_eq!(
        column(&file.part("looks.ppt").await.json["slides"], "text"),
        [
            "## 上限\n変更前\n20件\n変更後\n50件\n[hidden: 30件]\n[hidden: 10件]\n",
            "## 流れ\n公開\n10^6[red: 件]\n下書き\n下書き -> 公開\n",
            "## 項目\n項目|必須\n氏名|\n[grey fill row] 性別|○\n[picture 1]\n",
        ]
    );
    assert_eq!(file.part("looks.ppt/picture 1").await.image["mimeType"], "image/png");
}
