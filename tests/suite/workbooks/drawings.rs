//! What lies over the cells of an `.xlsx` file. Positions are in cells, which are 50 points wide and 15 high.

use rust_xlsxwriter::{Chart, ChartType, Image, Shape, Workbook};

use super::parts::{Parts, SHEET};
use super::{lines, read, says, xlsx};
use crate::support::App;

/// A column and a row.
pub type Corner = (u32, u32);

pub const OUTLINED: &str = "<a:ln><a:solidFill/></a:ln>";
pub const BARE: &str = "<a:noFill/><a:ln><a:noFill/></a:ln>";
pub const ARROW: &str = r#"<a:ln><a:tailEnd type="triangle"/></a:ln>"#;

pub fn anchored(from: Corner, to: Corner, content: &str) -> String {
    let corner = |(column, row)| format!("<xdr:col>{column}</xdr:col><xdr:row>{row}</xdr:row>");
    format!(
        "<xdr:twoCellAnchor><xdr:from>{}</xdr:from><xdr:to>{}</xdr:to>{content}</xdr:twoCellAnchor>",
        corner(from),
        corner(to)
    )
}

pub fn shape(id: u32, properties: &str, text: &str) -> String {
    format!(
        r#"<xdr:sp><xdr:nvSpPr><xdr:cNvPr id="{id}"/></xdr:nvSpPr><xdr:spPr>{properties}</xdr:spPr>
        <xdr:txBody><a:p><a:r><a:t>{text}</a:t></a:r></a:p></xdr:txBody></xdr:sp>"#
    )
}

pub fn preset(name: &str) -> String {
    format!(r#"<a:prstGeom prst="{name}"/>"#)
}

pub fn connector(glue: &str, properties: &str) -> String {
    format!(
        r#"<xdr:cxnSp><xdr:nvCxnSpPr><xdr:cNvPr id="99"/><xdr:cNvCxnSpPr>{glue}</xdr:cNvCxnSpPr></xdr:nvCxnSpPr>
        <xdr:spPr>{properties}</xdr:spPr></xdr:cxnSp>"#
    )
}

pub fn figure(id: u32, from: Corner, to: Corner, text: &str) -> String {
    anchored(from, to, &shape(id, OUTLINED, text))
}

fn arrow(from: Corner, to: Corner, turn: &str) -> String {
    anchored(from, to, &connector("", &format!("<a:xfrm {turn}/>{ARROW}")))
}

pub fn drawn_over(file: Vec<u8>, anchors: &[String]) -> Parts {
    Parts::of(file).related(
        SHEET,
        "drawing",
        "xl/drawings/drawing1.xml",
        format!("<xdr:wsDr>{}</xdr:wsDr>", anchors.concat()),
    )
}

pub fn drawn(anchors: &[String]) -> Vec<u8> {
    drawn_over(xlsx(|sheet| Ok(sheet)), anchors).zipped()
}

#[tokio::test]
async fn shapes_stand_in_their_own_sheet_in_the_order_of_its_rows() {
    let text_box = |text: &str| Shape::textbox().set_text(text);
    let mut book = Workbook::new();
    let sheet = book.add_worksheet().write(0, 0, "上").unwrap().write(14, 0, "下").unwrap();
    sheet.insert_shape(20, 0, &text_box("最後")).unwrap().insert_shape(5, 4, &text_box("10\n20")).unwrap();
    sheet.insert_shape(5, 0, &text_box("保存 & 戻る")).unwrap();
    book.add_worksheet().insert_shape(0, 0, &text_box("別のシート")).unwrap();
    let answer = read(book.save_to_buffer().unwrap()).await;
    assert_eq!(lines(&answer), ["上", "[shape] 保存 & 戻る|10<br>20", "下", "[shape] 最後"]);
    assert_eq!(answer.json["sheets"][1]["text"], "[shape] 別のシート\n");
}

#[tokio::test]
async fn a_line_break_and_a_strike_in_a_shape_show() {
    let text = r#"10</a:t></a:r><a:br/><a:r><a:rPr strike="sngStrike"/><a:t>20"#;
    assert_eq!(lines(&read(drawn(&[figure(1, (0, 0), (2, 2), text)])).await), ["[shape] 10<br>~~20~~"]);
}

#[tokio::test]
async fn an_arrow_joins_two_shapes_however_it_was_drawn() {
    let glue = r#"<a:stCxn id="1"/><a:endCxn id="2"/>"#;
    let elbow = format!(r#"<a:xfrm rot="5400000" flipH="1" flipV="1"/>{}{ARROW}"#, preset("bentConnector3"));
    let cases = [
        (anchored((9, 20), (9, 21), &connector(glue, ARROW)), "入力 -> 確認"),
        (anchored((9, 20), (9, 21), &connector(glue, "")), "入力 -- 確認"),
        (
            anchored((2, 2), (5, 2), &connector(glue, r#"<a:ln><a:headEnd type="arrow"/></a:ln>"#)),
            "確認 -> 入力",
        ),
        (
            anchored(
                (2, 2),
                (5, 2),
                &connector("", r#"<a:ln><a:headEnd type="arrow"/><a:tailEnd type="arrow"/></a:ln>"#),
            ),
            "入力 <-> 確認",
        ),
        (arrow((2, 2), (5, 2), ""), "入力 -> 確認"),
        (arrow((2, 2), (5, 2), r#"flipH="1""#), "確認 -> 入力"),
        (arrow((2, 2), (5, 2), r#"rot="10800000""#), "確認 -> 入力"),
        (anchored((2, 1), (5, 3), &connector("", &elbow)), "入力 -> 確認"),
        (anchored((2, 1), (5, 3), &shape(3, &preset("leftArrow"), "戻る")), "確認 -> 入力 : 戻る"),
        (
            arrow((2, 2), (5, 2), "") + &anchored((3, 1), (4, 2), &shape(3, BARE, "次へ")),
            "入力 -> 確認 : 次へ",
        ),
        (anchored((2, 2), (3, 2), &connector("", "")) + &arrow((3, 2), (5, 2), ""), "入力 -> 確認"),
    ];
    let app = App::start(&[]).await;
    for (line, expected) in cases {
        let file =
            drawn(&[figure(1, (0, 0), (2, 4), "入力"), figure(2, (5, 0), (7, 4), "確認"), line.clone()]);
        assert_eq!(lines(&super::read_with(&app, file).await), [expected], "{line}");
    }
}

/// Boxes in a group, a bar that forks, an icon with a caption, and a frame around two tables.
pub fn flow_chart() -> Parts {
    let member = |id, x: u32, text| {
        shape(
            id,
            &format!(r#"<a:xfrm><a:off x="{x}" y="500"/><a:ext cx="200" cy="100"/></a:xfrm>{OUTLINED}"#),
            text,
        )
    };
    let group = format!(
        r#"<xdr:grpSp><xdr:grpSpPr><a:xfrm><a:chOff x="1000" y="500"/><a:chExt cx="600" cy="100"/></a:xfrm></xdr:grpSpPr>{}{}</xdr:grpSp>"#,
        member(2, 1000, "完了"),
        member(3, 1400, "完了"),
    );
    let anchors = [
        figure(1, (2, 2), (4, 4), ""),
        anchored((2, 1), (4, 2), &shape(8, BARE, "受付")),
        arrow((3, 4), (3, 6), ""),
        anchored((1, 6), (5, 6), &connector("", "")),
        arrow((1, 6), (1, 8), ""),
        arrow((5, 6), (5, 8), ""),
        anchored((0, 8), (6, 10), &group),
        arrow((1, 10), (1, 14), ""),
        figure(4, (0, 14), (6, 20), ""),
        figure(5, (1, 16), (2, 18), "請求"),
        figure(6, (3, 16), (4, 18), "顧客"),
    ];
    drawn_over(xlsx(|sheet| Ok(sheet)), &anchors)
}

#[tokio::test]
async fn a_flow_is_followed_through_groups_bars_icons_and_frames() {
    let answer = read(flow_chart().zipped()).await;
    assert_eq!(lines(&answer), ["受付 -> 完了@A9", "受付 -> 完了@E9", "完了@A9 -> {請求, 顧客}"]);
}

#[tokio::test]
async fn an_arrow_may_join_cells_and_one_that_joins_nothing_is_owned_up_to() {
    let cells = xlsx(|sheet| sheet.write(1, 0, "申請")?.write(1, 3, "承認"));
    let answer =
        read(drawn_over(cells, &[arrow((1, 1), (3, 1), ""), arrow((1, 9), (3, 9), "")]).zipped()).await;
    assert_eq!(lines(&answer), ["申請|承認", "申請 -> 承認"]);
    assert!(says(&answer, "Some arrows are left out"));
}

#[tokio::test]
async fn a_balloon_stands_under_the_row_that_it_points_at() {
    let tip = r#"<a:prstGeom prst="wedgeRectCallout"><a:avLst><a:gd name="adj2" fmla="val -275000"/></a:avLst></a:prstGeom>"#;
    let cells = xlsx(|sheet| sheet.write_column(0, 0, ["氏名", "住所", "電話"]));
    let file = drawn_over(cells, &[anchored((2, 6), (4, 8), &shape(1, tip, "必須にする"))]).zipped();
    assert_eq!(lines(&read(file).await), ["氏名", "住所", "[shape] 必須にする", "電話"]);
}

fn control(id: u32, kind: &str, column: u32, label: &str, state: &str) -> String {
    format!(
        r#"<v:shape id="_x0000_s{id}"><v:textbox><div><font>{label}</font></div></v:textbox>
        <x:ClientData ObjectType="{kind}"><x:Anchor>
          {column}, 2, 0, 18, {column}, 60, 2, 1</x:Anchor>{state}</x:ClientData></v:shape>"#
    )
}

/// Form controls, one of them under a copy of itself, and an ActiveX tick box.
pub fn form() -> Parts {
    let ticked = "<x:Checked>1</x:Checked>";
    let controls = [
        control(1, "Checkbox", 1, "日次", ""),
        control(2, "Checkbox", 1, "日次", ticked),
        control(3, "Radio", 2, "週次<br>\n   (月曜)", ""),
        control(4, "Checkbox", 3, "", ticked),
        control(5, "Pict", 4, "", ""),
        control(6, "Button", 5, "実行", ""),
        control(7, "Drop", 6, "", ""),
    ];
    // A class id, a version and a length; a mask for DisplayStyle, Size, Value and Caption; then those.
    let mut saved = [&[0; 16][..], &[0, 2, 36, 0], &0x00C0_0140_u64.to_le_bytes()].concat();
    saved.extend([4, 0x8000_0001, 4, 2000, 500, u32::from(b'1')].into_iter().flat_map(u32::to_le_bytes));
    saved.extend("随時".encode_utf16().flat_map(u16::to_le_bytes));
    let active_x = r#"<ax:ocx ax:classid="{8BD21D40-EC42-11CE-9E0D-00AA006002F3}" r:id="binary"/>"#;
    Parts::of(xlsx(|sheet| sheet.write(1, 0, "周期")?.write(1, 3, "月次")))
        .replacing(
            SHEET,
            "</worksheet>",
            r#"<controls><control shapeId="5" r:id="control"/></controls></worksheet>"#,
        )
        .related(
            SHEET,
            "vmlDrawing",
            "xl/drawings/vmlDrawing1.vml",
            format!("<xml>{}</xml>", controls.concat()),
        )
        .related(SHEET, "control", "xl/activeX/activeX1.xml", active_x)
        .related("xl/activeX/activeX1.xml", "binary", "xl/activeX/activeX1.bin", saved)
}

#[tokio::test]
async fn tick_boxes_and_radio_buttons_show_their_state_where_they_stand() {
    let answer = read(form().zipped()).await;
    assert_eq!(lines(&answer), ["周期|[x] 日次|[ ] 週次 (月曜)|[x] 月次|[x] 随時", "[shape] 実行"]);
    assert!(says(&answer, "such as list boxes"));
    let in_cells = xlsx(|sheet| sheet.insert_checkbox(0, 0, true)?.insert_checkbox(0, 1, false));
    assert_eq!(lines(&read(in_cells).await), ["[x]|[ ]"]);
}

#[tokio::test]
async fn pictures_and_charts_are_said_to_be_there_and_stay_packed() {
    let app = App::start(&[]).await;
    let picture = Image::new_from_buffer(&app.sample.space().content.files[&81]).unwrap();
    let mut chart = Chart::new(ChartType::Line);
    chart.add_series().set_values("Sheet1!$A$1:$A$2");
    let file = xlsx(|sheet| {
        sheet.insert_image(11, 1, &picture)?.embed_image(2, 0, &picture)?.insert_chart(20, 0, &chart)
    });
    // Unpacking this one would fail, since its checksum is wrong.
    let mut file = Parts::of(file).with("xl/media/image1.png", "SCREENSHOT").zipped();
    let checksum = zip::ZipArchive::new(std::io::Cursor::new(&file))
        .unwrap()
        .by_name("xl/media/image1.png")
        .unwrap()
        .crc32();
    while let Some(at) = file.windows(4).position(|bytes| bytes == checksum.to_le_bytes()) {
        file[at] ^= 1;
    }
    let answer = read(file).await;
    assert_eq!(lines(&answer), ["[picture A3]", "[picture B12]"]);
    assert!(says(&answer, "charts are not shown"), "{answer:?}");
}

#[tokio::test]
async fn a_damaged_drawing_costs_only_the_drawing() {
    let parts = drawn_over(xlsx(|sheet| sheet.write(0, 0, "仕様")), &["<xdr:twoCellAnchor><xdr:sp>".into()]);
    let answer = read(parts.zipped()).await;
    assert!(lines(&answer) == ["仕様"] && says(&answer, "are damaged, and left out"), "{answer:?}");
}
