//! A slide reads as it is shown.

use serde_json::json;

use super::made::{self, Slide};
use super::{Attached, read, unread};
use crate::support::Answer;

const BARE: &str = "<a:noFill/>";
const OUTLINED: &str = r#"<a:noFill/><a:ln><a:solidFill><a:srgbClr val="FF0000"/></a:solidFill></a:ln>"#;
const ARROWHEAD: &str = r#"<a:ln><a:tailEnd type="triangle"/></a:ln>"#;

fn filled(hex: &str) -> String {
    format!(r#"<a:solidFill><a:srgbClr val="{hex}"/></a:solidFill>"#)
}

fn run(attributes: &str, properties: &str, text: &str) -> String {
    format!("<a:r><a:rPr {attributes}>{properties}</a:rPr><a:t>{text}</a:t></a:r>")
}

fn line(text: &str) -> String {
    format!("<a:p>{}</a:p>", run("", "", text))
}

/// `frame` is the left, top, width and height in points. Its text is 18 points high.
fn shape(geometry: &str, frame: [i64; 4], looks: &str, paragraphs: &str) -> String {
    let [x, y, width, height] = frame.map(|points| points * 12_700);
    format!(
        r#"<p:sp><p:nvSpPr><p:cNvPr id="1" name=""/></p:nvSpPr><p:spPr><a:xfrm><a:off x="{x}" y="{y}"/><a:ext cx="{width}" cy="{height}"/></a:xfrm><a:prstGeom prst="{geometry}"/>{looks}</p:spPr><p:txBody>{paragraphs}</p:txBody></p:sp>"#
    )
}

fn boxed(left: i64, top: i64, text: &str) -> String {
    shape("rect", [left, top, 160, 40], &filled("DDEEFF"), &line(text))
}

fn written(paragraphs: &str) -> String {
    shape("rect", [0, 0, 400, 200], BARE, paragraphs)
}

async fn answer_for(shapes: String) -> Answer {
    read("画面.pptx", made::deck(&[Slide { shapes, ..Slide::default() }])).await
}

async fn check(cases: &[(&[String], &str)]) {
    for (shapes, text) in cases {
        let answer = answer_for(shapes.concat()).await;
        assert_eq!((answer.json["slides"][0]["text"].as_str().unwrap(), unread(&answer)), (*text, ""));
    }
}

#[tokio::test]
async fn only_what_is_seen_is_current() {
    let white = format!("<a:p>{}</a:p>", run("", &filled("FFFFFF"), "20件"));
    let current = || boxed(0, 0, "50件");
    let cells = ["上限", "50件"].map(|text| {
        format!("<a:tc><a:txBody>{}</a:txBody><a:tcPr>{}</a:tcPr></a:tc>", line(text), filled("FFFFFF"))
    });
    let table = format!(
        r#"<p:graphicFrame><p:xfrm><a:off x="0" y="0"/><a:ext cx="2540000" cy="762000"/></p:xfrm><a:graphic><a:graphicData><a:tbl><a:tblGrid><a:gridCol w="1270000"/><a:gridCol w="1270000"/></a:tblGrid><a:tr h="762000">{}</a:tr></a:tbl></a:graphicData></a:graphic></p:graphicFrame>"#,
        cells.concat()
    );
    check(&[
        (&[boxed(0, 0, "20件"), table], "上限|50件\n[hidden: 20件]\n"),
        (&[boxed(800, 0, "20件"), current()], "50件\n[hidden: 20件]\n"),
        (
            &[boxed(0, 100, "20件").replace(r#"name="""#, r#"hidden="1""#), current()],
            "50件\n[hidden: 20件]\n",
        ),
        (&[boxed(0, 0, "20件"), current()], "50件\n[hidden: 20件]\n"),
        (
            &[written(&(line("20件") + &line("7日"))), shape("rect", [0, 0, 90, 26], &filled("FFFFFF"), "")],
            "[hidden: 20件]\n7日\n",
        ),
        (&[written(&white)], "[hidden: 20件]\n"),
        (&[shape("rect", [0, 0, 500, 300], &filled("000080"), ""), written(&white)], "20件\n"),
        (&[boxed(0, 0, "20件"), shape("rect", [0, 0, 160, 40], OUTLINED, "")], "20件\n"),
    ])
    .await;
}

#[tokio::test]
async fn characters_keep_their_meaning() {
    let numbered = |depth: u8, scheme: &str, text| {
        format!(
            r#"<a:p><a:pPr lvl="{depth}"><a:buAutoNum type="{scheme}"/></a:pPr>{}</a:p>"#,
            run("", "", text)
        )
    };
    let list = [
        numbered(0, "arabicParenBoth", "登録"),
        numbered(1, "circleNumDbPlain", "確認"),
        numbered(0, "arabicParenBoth", "退会"),
    ];
    let half = "<a14:m><m:oMath><m:f><m:num><m:r><m:t>a+b</m:t></m:r></m:num><m:den><m:r><m:t>2</m:t></m:r></m:den></m:f></m:oMath></a14:m>";
    check(&[
        (
            &[written(&format!("<a:p>{}{}</a:p>", run("", "", "10"), run(r#"baseline="30000""#, "", "6")))],
            "10^6\n",
        ),
        (&[written(&list.concat())], "(1) 登録\n  ① 確認\n(2) 退会\n"),
        (&[written(&format!("<a:p>{half}</a:p>"))], "(a+b)/2\n"),
        (
            &[written(&format!("<a:p>{}</a:p>", run("", r#"<a:sym typeface="Wingdings"/>"#, "A\u{F0E0}B")))],
            "A→B\n",
        ),
    ])
    .await;
}

#[tokio::test]
async fn boxes_are_read_by_columns_or_as_a_table() {
    let columns =
        [boxed(400, 155, "50件"), boxed(400, 100, "変更後"), boxed(0, 100, "変更前"), boxed(0, 160, "20件")]
            .concat();
    let across = |top, text| shape("rect", [0, top, 600, 40], BARE, &line(text));
    let pairs = [("上限", "50件"), ("期限", "7日"), ("再送", "5回")].into_iter().zip([0, 50, 100]);
    let pairs =
        Vec::from_iter(pairs.map(|((name, value), top)| boxed(400, top, value) + &boxed(0, top, name)));
    check(&[
        (&[across(300, "以上"), columns, across(0, "検索")], "検索\n変更前\n20件\n変更後\n50件\n以上\n"),
        (&pairs, "上限|50件\n期限|7日\n再送|5回\n"),
    ])
    .await;
}

#[tokio::test]
async fn choices_and_withdrawals_are_marked() {
    let marked = |properties: &str| {
        written(&format!("<a:p>{}{}</a:p>", run("", "", "上限は"), run("", properties, "50")))
    };
    let cell = |properties: &str, text: &str| {
        format!("<a:tc><a:txBody>{}</a:txBody><a:tcPr>{properties}</a:tcPr></a:tc>", line(text))
    };
    let row = |properties: &str, texts: [&str; 2]| {
        format!("<a:tr>{}</a:tr>", texts.map(|text| cell(properties, text)).concat())
    };
    let rows = [
        row(&filled("4F81BD"), ["項目", "必須"]),
        row(&filled("A6A6A6"), ["性別", "○"]),
        row(&format!("<a:lnTlToBr>{}</a:lnTlToBr>", filled("000000")), ["住所", "○"]),
    ];
    let table = format!(
        "<p:graphicFrame><a:graphic><a:graphicData><a:tbl>{}</a:tbl></a:graphicData></a:graphic></p:graphicFrame>",
        rows.concat()
    );
    let greyed = shape("rect", [0, 100, 160, 40], &filled("BFBFBF"), &line("印刷"));
    check(&[
        (&[marked(&filled("990000"))], "上限は[red: 50]\n"),
        (&[marked(&filled("0000FF"))], "上限は[blue: 50]\n"),
        (&[marked(r#"<a:highlight><a:srgbClr val="FFFF00"/></a:highlight>"#)], "上限は[yellow fill: 50]\n"),
        (&[table], "項目|必須\n[grey fill row] 性別|○\n~~住所~~|~~○~~\n"),
        (
            &[written(&line("要・不要")), shape("ellipse", [40, 0, 44, 28], OUTLINED, "")],
            "要・[circled: 不要]\n",
        ),
        (
            &[written(&(line("20件") + &line("50件"))), shape("line", [0, 14, 60, 0], "", "")],
            "~~20件~~\n50件\n",
        ),
        (&[written(&line("20件")), shape("line", [0, 26, 60, 0], "", "")], "20件\n"),
        (&[boxed(0, 0, "印刷"), shape("mathMultiply", [0, 0, 60, 40], &filled("FF0000"), "")], "~~印刷~~\n"),
        (&[boxed(0, 0, "検索"), boxed(0, 50, "出力"), greyed], "検索\n出力\n[grey fill: 印刷]\n"),
    ])
    .await;
}

#[tokio::test]
async fn arrows_that_are_not_glued_join_what_they_point_at() {
    let ends = boxed(0, 100, "公開") + &boxed(400, 100, "下書き");
    let label = shape("rect", [250, 90, 60, 30], BARE, &line("戻す"));
    check(&[
        (&[ends.clone(), shape("leftArrow", [200, 100, 160, 40], "", "")], "公開\n下書き\n下書き -> 公開\n"),
        (
            &[ends.clone(), shape("line", [162, 120, 236, 0], ARROWHEAD, ""), label],
            "公開\n下書き\n公開 -> 下書き : 戻す\n",
        ),
    ])
    .await;
    for loose in
        [shape("line", [162, 120, 99, 0], ARROWHEAD, ""), shape("uturnArrow", [200, 100, 160, 40], "", "")]
    {
        assert!(unread(&answer_for(ends.clone() + &loose).await).contains("arrows"));
    }
}

#[tokio::test]
async fn an_embedded_workbook_follows_the_slides() {
    let mut workbook = rust_xlsxwriter::Workbook::new();
    workbook.add_worksheet().set_name("料金").unwrap().write(0, 0, "330円").unwrap();
    let shapes = r#"<p:graphicFrame><a:graphic><a:graphicData><p:oleObj r:id="a.bin"/></a:graphicData></a:graphic></p:graphicFrame>"#;
    let parts = vec![("package", "a.bin", workbook.save_to_buffer().unwrap())];
    let answer =
        read("画面.pptx", made::deck(&[Slide { shapes: shapes.into(), parts, ..Slide::default() }])).await;
    assert_eq!(
        answer.json["slides"],
        json!([{"name": "1", "text": "[embedded file 1]\n"}, {"name": "embedded file 1: 料金", "text": "330円\n"}])
    );
}

#[tokio::test]
async fn a_slide_too_crowded_to_compare_its_shapes_keeps_its_glued_arrows() {
    let shapes = [
        Slide::shape(1, "", "", "一覧"),
        Slide::shape(2, "", "", "詳細"),
        Slide::arrow(1, 2, "tailEnd").repeat(4_000),
    ];
    let file =
        Attached::new("画面.pptx", made::deck(&[Slide { shapes: shapes.concat(), ..Slide::default() }]))
            .await;
    assert_eq!(file.get(json!({})).await.json["slides"][0]["text"], "一覧\n詳細\n一覧 -> 詳細\n");
}
