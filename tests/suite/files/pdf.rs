//! PDF.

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
        assert!(unread(&answer).contains(reason) && answer.json.get("pages").is_none(), "{answer:?}");
    }
    let mut pages = numbered(3);
    pages[1] = Page::of(Page::SCAN);
    pages[2].drawing += UNDECODABLE;
    pages[0].drawing += Page::SCAN;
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
