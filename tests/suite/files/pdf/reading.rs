//! What is read of one page, by what the page shows.

use serde_json::json;

use crate::files::made::{self, Page};
use crate::files::{Attached, unread};

fn text(x: u32, y: u32, words: &str) -> String {
    Page::text(x, y, 10, words)
}

fn with(state: &str, drawing: String) -> String {
    format!("q {state} {drawing}Q ")
}

fn fill(colour: &str, rectangle: &str) -> String {
    format!("q {colour} {rectangle} re f Q ")
}

/// Cells of 100 by 20 points from (50, 700) down, drawn a row at a time. `|` stands between them.
fn cells(rows: &[&str]) -> String {
    let row = |(row, y): (&&str, u32)| -> String {
        row.split('|').zip(0..).map(|(cell, column)| text(55 + column * 100, 686 - y * 20, cell)).collect()
    };
    rows.iter().zip(0..).map(row).collect()
}

fn ruled(rows: &[&str]) -> String {
    let (right, bottom) = (50 + 100 * rows[0].split('|').count() as u32, 700 - 20 * rows.len() as u32);
    let level = (bottom..=700).step_by(20).map(|y| Page::line((50, y), (right, y)));
    let upright = (50..=right).step_by(100).map(|x| Page::line((x, bottom), (x, 700)));
    cells(rows) + &level.chain(upright).collect::<String>()
}

/// Checks each page's text, and that `unread` holds `said`, or is empty if that is.
async fn check(said: &str, cases: Vec<(&str, Page, &str)>) {
    let (file, mut faults) = (Attached::new("a.pdf", []).await, Vec::new());
    for (what, page, expected) in cases {
        file.replace(&format!("{what}.pdf"), made::pdf(&[page]));
        let answer = file.get(json!({})).await;
        let text = answer.json["pages"][0]["text"].as_str().unwrap_or_default().trim_end();
        if text != expected
            || !unread(&answer).contains(said)
            || said.is_empty() != unread(&answer).is_empty()
        {
            faults.push(format!("{what}: {text:?} for {expected:?}. {}", unread(&answer)));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

fn page(drawing: &[String]) -> Page {
    Page::of(drawing.concat())
}

#[tokio::test]
async fn only_what_is_seen_is_current() {
    let (old, new) = (|| text(50, 600, "旧"), || text(50, 700, "新"));
    let cases = vec![
        (
            "painted over",
            page(&[text(50, 700, "上限は20件"), fill("1 g", "80 697 20 13"), text(80, 700, "50")]),
            "上限は50件",
        ),
        (
            "under a shape",
            page(&[new(), old(), "0.9 g 40 590 m 90 590 l 90 630 l 60 630 l 40 630 l f ".into()]),
            "新",
        ),
        (
            "under a broad line",
            page(&[new(), old(), with("1 G 14 w", Page::line((40, 604), (90, 604)))]),
            "新",
        ),
        ("clipped", page(&[new(), with("40 690 200 30 re W n", old())]), "新"),
        ("off the page", page(&[new(), text(600, 600, "旧")]), "新"),
        ("white on white", page(&[new(), with("1 g", old())]), "新"),
        ("black on black", page(&[new(), fill("0 g", "40 590 90 30"), old()]), "新"),
        ("invisible", page(&[new(), with("3 Tr", old())]), "新"),
        ("transparent", page(&[new(), with("/Clear gs", old())]), "新"),
        ("white on black", page(&[fill("0 g", "40 690 90 30"), with("1 g", new())]), "新"),
        ("white with an outline", page(&[with("1 g 2 Tr", new())]), "新"),
        ("under a veil", page(&[new(), fill("/Half gs 1 g", "40 690 90 30")]), "新"),
        ("in a frame's hole", page(&[new(), "20 660 200 90 re 30 670 180 70 re f* ".into()]), "新"),
        (
            "cut off within a character",
            page(&[
                ruled(&["備考|桁", "|8"]),
                with("50 660 100 20 re W n", text(63, 666, "税込みの上限は月額100")),
            ]),
            "備考|桁\n税込みの上限は月額[hidden: 100]|8",
        ),
        (
            "cut off by its cell",
            page(&[
                ruled(&["備考|桁", "|8"]),
                with("50 660 97 20 re W n", text(55, 666, "税込みの上限は月1000")),
            ]),
            "備考|桁\n税込みの上限は月1[hidden: 000]|8",
        ),
    ];
    check("", cases).await;
    let scan = || Page::SCAN.to_owned();
    let cases =
        vec![("over", page(&[scan(), with("3 Tr", new())]), "新"), ("under", page(&[new(), scan()]), "新")];
    check("recognised", cases).await;
    let pasted = "q 200 0 0 100 40 560 cm BI /W 1 /H 1 /CS /G /BPC 8 /F /AHx ID 80> EI Q ".into();
    check("pictures or drawings", vec![("under a screenshot", page(&[new(), old(), pasted]), "新")]).await;
}

#[tokio::test]
async fn characters_keep_their_meaning() {
    let small = |x, y, words| Page::text(x, y, 6, words);
    let cases = vec![
        (
            "ruby",
            page(&[text(50, 700, "請求の"), Page::text(82, 710, 5, "しめび"), text(80, 700, "締日は月末")]),
            "請求の締日は月末",
        ),
        ("raised", page(&[text(50, 700, "10"), small(70, 704, "6"), text(76, 700, "件")]), "10^6件"),
        ("raised first", page(&[small(44, 704, "1"), text(50, 700, "30日")]), "^(1)30日"),
        ("lowered", page(&[text(50, 700, "H"), small(60, 698, "2"), text(66, 700, "と")]), "H_2と"),
        ("only smaller", page(&[text(50, 700, "10"), small(70, 700, "円")]), "10円"),
        (
            "a fraction",
            page(&[
                text(50, 700, "税="),
                text(75, 708, "p×10"),
                Page::line((74, 704), (116, 704)),
                text(80, 692, "110"),
            ]),
            "税= (p×10)/110",
        ),
        (
            "an underline",
            page(&[
                text(50, 700, "上限は五十"),
                Page::line((80, 698), (100, 698)),
                text(50, 688, "下限は二十"),
            ]),
            "上限は五十\n下限は二十",
        ),
        ("dark red", page(&[with("0.6 0 0 rg", text(50, 700, "変更"))]), "[red: 変更]"),
        ("blue", page(&[text(50, 700, "上限は"), with("0 0 1 rg", text(80, 700, "50"))]), "上限は[blue: 50]"),
        ("all blue", page(&[with("0 0 1 rg", text(50, 700, "上限は50"))]), "上限は50"),
    ];
    check("", cases).await;
}

#[tokio::test]
async fn order_and_columns_follow_the_page() {
    const RIGHTS: [&str; 3] = ["機能|管理者|一般", "削除|○|", "退会||○"];
    const READ: &str = "機能|管理者|一般\n削除|○\n退会||○";
    let column = |x, lines: &[&str]| {
        lines.iter().zip(0..).map(|(line, at)| text(x, 686 - at * 20, line)).collect::<String>()
    };
    let downwards = |x, line: &str| {
        line.chars().zip(0..).map(|(c, at)| text(x, 700 - at * 10, &c.to_string())).collect::<String>()
    };
    let (one, two) = ("左の段の文章は上から下へと続き", "右の段の文章はその後に読まれる");
    let prose = format!("題\n{one}\n{one}\n{two}\n{two}\n次の章");
    let cases = vec![
        (
            "a late heading",
            page(&[ruled(&["項目|桁", "氏名|40"]), text(50, 640, "以上"), text(50, 710, "対象")]),
            "対象\n項目|桁\n氏名|40\n以上",
        ),
        (
            "a tree",
            page(&[
                text(50, 700, "注文"),
                text(60, 685, "明細"),
                text(70, 670, "単価"),
                text(60, 655, "合計"),
            ]),
            "注文\n  明細\n    単価\n  合計",
        ),
        (
            "centred lines",
            page(&[text(50, 700, "基本設計書"), text(60, 685, "第二版"), text(55, 670, "受注管理")]),
            "基本設計書\n第二版\n受注管理",
        ),
        (
            "a tree in a table",
            page(&[ruled(&["項目|型", "注文|a", "|b", "|c"]), text(65, 646, "明細"), text(75, 626, "単価")]),
            "項目|型\n注文|a\n  明細|b\n    単価|c",
        ),
        (
            "a row that starts late",
            page(&[ruled(&["a|b", "1|2"]), "150 640 100 20 re S ".into(), text(155, 646, "3")]),
            "a|b\n1|2\n|3",
        ),
        ("no rules", page(&[cells(&RIGHTS)]), READ),
        (
            "no rules, drawn by columns",
            page(&[
                column(55, &["機能", "削除", "退会"]),
                column(155, &["管理者", "○"]),
                column(255, &["一般", "", "○"]),
            ]),
            READ,
        ),
        (
            "rules between columns only",
            page(&[cells(&RIGHTS), "50 640 300 60 re 150 640 100 60 re S ".into()]),
            READ,
        ),
        ("sideways", page(&[with("0 1 -1 0 800 0 cm", ruled(&RIGHTS))]), READ),
        ("sideways without rules", page(&[with("0 -1 1 0 -200 800 cm", cells(&RIGHTS))]), READ),
        (
            "two columns of prose",
            page(&[
                text(50, 720, "題"),
                column(50, &[one, one]),
                column(220, &[two, two]),
                text(50, 600, "次の章"),
            ]),
            &prose,
        ),
        (
            "before and after",
            page(&[
                text(50, 700, "変更前"),
                text(300, 700, "変更後"),
                text(300, 670, "50件"),
                text(50, 670, "20件"),
            ]),
            "変更前|変更後\n20件|50件",
        ),
        (
            "two boxes",
            page(&[
                "290 650 99 60 re S 40 650 99 60 re S ".into(),
                column(300, &["変更後", "50件"]),
                column(50, &["変更前", "20件"]),
            ]),
            "変更前\n20件\n変更後\n50件",
        ),
        (
            "vertical",
            page(&[downwards(300, "締日は月末"), downwards(285, "支払は翌月")]),
            "締日は月末\n支払は翌月",
        ),
    ];
    check("", cases).await;
}

#[tokio::test]
async fn choices_and_withdrawals_are_marked() {
    let table = || ruled(&["項目|桁", "性別|1", "住所|80"]);
    let header = || fill("0.8 g", "50 680 200 20");
    let annotated = |drawing: String, annotations: &str| Page { drawing, annotations: annotations.into() };
    let oval = "77 704 m 77 710 84 714 92 714 c 100 714 107 710 107 704 c 107 698 100 694 92 694 c 84 694 77 698 77 704 c S ";
    let stripes = [660, 620].map(|y| fill("0.95 g", &format!("50 {y} 200 20"))).concat();
    let cases = vec![
        (
            "a highlight",
            page(&[fill("1 1 0 rg", "80 697 20 13"), text(50, 700, "上限は50件")]),
            "上限は[yellow fill: 50]件",
        ),
        (
            "a reviewer's white patch",
            annotated(
                text(50, 700, "上限は50件"),
                "<< /Subtype /Square /IC [1 1 1] /Rect [80 697 100 710] >>",
            ),
            "上限は[hidden: 50]件",
        ),
        (
            "a reviewer's highlight",
            annotated(
                text(50, 700, "上限は50件"),
                "<< /Subtype /Highlight /C [0 1 0] /QuadPoints [80 710 100 710 80 697 100 697] >>",
            ),
            "上限は[green fill: 50]件",
        ),
        (
            "a grey row",
            page(&[header(), fill("0.8 g", "50 660 200 20"), table()]),
            "項目|桁\n[grey fill row] 性別|1\n住所|80",
        ),
        (
            "a shaded cell",
            page(&[header(), fill("1 1 0 rg", "150 640 100 20"), table()]),
            "項目|桁\n性別|1\n住所|[yellow fill: 80]",
        ),
        ("labels", page(&[header(), fill("0.8 g", "50 640 100 40"), table()]), "項目|桁\n性別|1\n住所|80"),
        (
            "an empty grey cell",
            page(&[header(), fill("0.8 g", "150 660 100 20"), ruled(&["項目|新規", "性別|", "住所|"])]),
            "項目|新規\n性別|[grey fill]\n住所|",
        ),
        (
            "a cross without borders",
            page(&[cells(&["性別"]), Page::line((50, 680), (150, 700)), Page::line((50, 700), (150, 680))]),
            "~~性別~~",
        ),
        ("a frame's edge", page(&[cells(&["性別|1"]), "40 690 200 50 re S ".into()]), "性別  1"),
        ("stripes", page(&[stripes, ruled(&["a|b", "1|2", "3|4", "5|6", "7|8"])]), "a|b\n1|2\n3|4\n5|6\n7|8"),
        (
            "a line through a row",
            page(&[table(), Page::line((50, 670), (250, 670))]),
            "項目|桁\n~~性別~~|~~1~~\n住所|80",
        ),
        (
            "a crossed cell",
            page(&[table(), Page::line((150, 660), (250, 680))]),
            "項目|桁\n性別|~~1~~\n住所|80",
        ),
        (
            "a circled option",
            page(&[text(56, 700, "要・"), text(82, 700, "不要"), oval.into()]),
            "要・[circled: 不要]",
        ),
        (
            "a form",
            annotated(
                cells(&["上限", "メール", "郵送", "頻度"]),
                "<< /Subtype /Widget /FT /Tx /V (37) /Rect [150 682 210 698] >> \
                 << /Subtype /Widget /FT /Btn /V /Yes /Rect [150 663 164 677] >> \
                 << /Subtype /Widget /Parent << /FT /Btn /V /mail >> /AS /Off /Rect [150 643 164 657] >> \
                 << /Subtype /Widget /FT /Ch /V (w) /Opt [[(d) (daily)] [(w) (weekly)]] /Rect [150 622 210 638] >> \
                 << /Subtype /Widget /FT /Tx /V (old) /F 2 /Rect [150 602 210 618] >>",
            ),
            "上限|37\nメール|[x]\n郵送|[ ]\n頻度|weekly",
        ),
    ];
    check("", cases).await;
}

#[tokio::test]
async fn a_small_diagram_is_said_to_be_there() {
    let labels = || text(60, 700, "公開") + &text(260, 700, "下書き");
    let boxes = || "50 690 80 30 re S 250 690 80 30 re S ".to_owned();
    let drawn = |joint: &str| page(&[labels(), boxes(), joint.into()]);
    let cases = [
        ("an open arrow", "250 705 m 130 705 l 138 709 m 130 705 l 138 701 l S"),
        ("a block arrow", "240 700 m 160 700 l 160 695 l 140 705 l 160 715 l 160 710 l 240 710 l f"),
        ("the bars of a chart", "q 0 0 1 rg 150 690 20 30 re f 180 690 20 15 re f Q"),
        ("a plain connector", "250 705 m 130 705 l S"),
        ("a curved connector", "250 705 m 200 740 180 740 130 705 c S"),
        ("a small picture", "q 90 0 0 40 145 685 cm BI /W 1 /H 1 /CS /G /BPC 8 /F /AHx ID 80> EI Q"),
    ];
    check("pictures or drawings", cases.map(|(what, joint)| (what, drawn(joint), "公開  下書き")).into())
        .await;
    let note = page(&[
        ruled(&["項目|桁", "性別|", "住所|"]),
        with("1 0.8 0.6 rg", "120 650 120 20 re B ".into()),
        text(125, 656, "桁は未定とする"),
    ]);
    check(
        "pictures or drawings",
        vec![("a note over a table", note, "項目|桁\n性別|\n住所|\n桁は未定とする")],
    )
    .await;
    check("", vec![("a logo", drawn("20 800 m 40 800 l 30 820 l f"), "公開  下書き")]).await;
}
