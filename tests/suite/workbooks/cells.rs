//! What the cells of an `.xlsx` file say, by their values and by their looks.

use rust_xlsxwriter::{Color, ExcelDateTime, Format, FormatPattern, Formula, Note, Url, Workbook};
use serde_json::json;

use super::parts::{Parts, SHEET};
use super::{lines, read, says, xlsx};

fn filled(colour: impl Into<Color>) -> Format {
    Format::new().set_background_color(colour)
}

#[tokio::test]
async fn a_workbook_is_a_table_for_each_sheet() {
    let mut book = Workbook::new();
    let sheet = book.add_worksheet().set_name("画面").unwrap();
    sheet.write(2, 3, "a|b\r\n次の行").unwrap().write(2, 9, 0.1 + 0.2).unwrap();
    let (day, format) =
        (ExcelDateTime::from_ymd(2026, 4, 1).unwrap(), Format::new().set_num_format("yyyy/m/d"));
    sheet.write_with_format(1_000_000, 16_000, day, &format).unwrap();
    book.add_worksheet().set_name("旧仕様").unwrap().set_hidden(true).write(0, 0, 20).unwrap();
    let answer = read(book.save_to_buffer().unwrap()).await;
    let sheets = json!([
        {"name": "画面", "text": "a\\|b<br>次の行|0.3\n||2026-04-01\n"},
        {"name": "旧仕様", "hidden": true, "text": "20\n"},
    ]);
    assert_eq!(answer.json["sheets"], sheets);
    assert!(!says(&answer, "In a file's text"), "no mark needs explaining");
}

#[tokio::test]
async fn struck_and_coloured_text_is_marked_to_the_letter() {
    let (plain, struck) = (Format::new(), Format::new().set_font_strikethrough());
    let ink = |colour: Color| Format::new().set_font_color(colour);
    let red = ink(Color::Red);
    let answer = read(xlsx(|sheet| {
        sheet.write_rich_string(
            0,
            0,
            &[(&plain, "上限は"), (&struck, "20"), (&red, "50"), (&plain, "件")],
        )?;
        sheet.write_with_format(1, 0, "廃止", &struck)?;
        sheet.write_rich_string_with_format(
            1,
            1,
            &[(&plain, "旧"), (&Format::new().set_bold(), "新")],
            &struck,
        )?;
        sheet.write_row_with_format(2, 0, ["追加", "必須"], &red)?;
        sheet.write_with_format(3, 0, "theme", &ink(Color::Theme(4, 0)))?;
        sheet.write_with_format(3, 1, "tint", &ink(Color::Theme(0, 4)))?;
        sheet.write_with_format(3, 2, "indexed", &ink(Color::RGB(0x123456)))?;
        sheet.write_with_format(4, 0, "nearly black", &ink(Color::RGB(0x333333)))?;
        sheet.write_with_format(4, 1, "white", &ink(Color::White))
    }))
    .await;
    let expected = ["上限は~~20~~[red: 50]件", "~~廃止~~|~~旧~~新", "[red row] 追加|必須"];
    assert_eq!(lines(&answer)[..3], expected);
    assert_eq!(lines(&answer)[3..], ["[blue: theme]|[grey: tint]|indexed", "nearly black|[hidden: white]"]);
    assert!(says(&answer, "~~x~~ is struck out; [red: x] or [red row] gives the colour of text"));
}

#[tokio::test]
async fn a_numbered_colour_comes_from_the_workbooks_own_palette_if_it_has_one() {
    let file = xlsx(|sheet| sheet.write_with_format(0, 0, "変更", &Format::new().set_font_color(0x123456)));
    let numbered = Parts::of(file).replacing("xl/styles.xml", r#"rgb="FF123456""#, r#"indexed="10""#);
    assert_eq!(lines(&read(numbered.zipped()).await), ["[red: 変更]"]);
    let palette = format!(
        "<colors><indexedColors>{}</indexedColors></colors></styleSheet>",
        r#"<rgbColor rgb="FF008000"/>"#.repeat(11)
    );
    let recoloured = numbered.replacing("xl/styles.xml", "</styleSheet>", &palette);
    assert_eq!(lines(&read(recoloured.zipped()).await), ["[green: 変更]"]);
}

#[tokio::test]
async fn greyed_rows_and_cells_are_marked_and_a_heading_in_the_same_grey_is_not() {
    let grey = filled(Color::Theme(0, 2));
    let answer = read(xlsx(|sheet| {
        sheet.write(0, 0, "項目定義")?.write_row_with_format(1, 0, ["No", "項目", "型"], &grey)?;
        sheet.write_with_format(2, 0, 1, &grey)?.write_row_with_format(2, 1, ["FAX", "数字"], &grey)?;
        sheet.write_row(3, 0, ["2", "氏名", "文字"])?;
        sheet.write_row(4, 0, ["3", "住所"])?.write_with_format(4, 2, "未定", &grey)?;
        sheet.write_row(5, 0, ["4", "年齢"])?.write_with_format(5, 2, "整数", &filled(Color::Yellow))?;
        sheet.write_row_with_format(
            6,
            0,
            ["5", "性別", "区分"],
            &Format::new().set_pattern(FormatPattern::LightGray),
        )
    }))
    .await;
    let expected = [
        "項目定義",
        "No|項目|型",
        "[grey fill row] 1|FAX|数字",
        "2|氏名|文字",
        "3|住所|[grey fill: 未定]",
        "4|年齢|[yellow fill: 整数]",
        "[grey fill row] 5|性別|区分",
    ];
    assert_eq!(lines(&answer), expected);
}

#[tokio::test]
async fn the_fills_of_labels_tiers_and_stripes_are_not_marked() {
    let (grey, pale) = (filled(0xC0C0C0), filled(0xF2F2F2));
    let answer = read(xlsx(|sheet| {
        sheet.write_with_format(0, 0, "画面ID", &grey)?.write(0, 1, "SC01")?;
        sheet.write_with_format(0, 2, "作成", &grey)?.write(0, 3, "山田")?;
        sheet.write_with_format(1, 0, "概要", &grey)?.write(1, 2, "検索する")?;
        sheet.merge_range(3, 0, 4, 0, "表", &grey)?.write_with_format(3, 1, "操作", &grey)?;
        sheet.write_row_with_format(4, 1, ["C", "R"], &pale)?;
        for row in 5..13 {
            let format = if row % 2 == 0 { &pale } else { &Format::new() };
            sheet.write_row_with_format(row, 0, ["顧客", "○", "-"], format)?;
        }
        Ok(sheet)
    }))
    .await;
    assert_eq!(lines(&answer).len(), 12);
    assert!(!says(&answer, " fill"), "{answer:?}");
}

#[tokio::test]
async fn hidden_rows_and_columns_are_marked() {
    let answer = read(xlsx(|sheet| {
        sheet.write_row_matrix(0, 0, [["氏名", "旧名", "必須"], ["FAX", "電話", "任意"]])?;
        sheet.set_row_hidden(1)?.set_column_hidden(1)
    }))
    .await;
    assert_eq!(lines(&answer), ["氏名|[hidden: 旧名]|必須", "[hidden row] FAX|電話|任意"]);
}

#[tokio::test]
async fn a_cell_merged_down_is_shown_to_cover_its_rows() {
    let answer = read(xlsx(|sheet| {
        sheet.merge_range(0, 0, 3, 1, "住所", &Format::new())?;
        sheet.write(0, 2, "都道府県")?.write(2, 2, "番地")?.write(4, 2, "電話")
    }))
    .await;
    assert_eq!(lines(&answer), ["住所|都道府県", "^|番地", "|電話"]);
}

#[tokio::test]
async fn a_note_stands_beside_its_cell_and_a_templates_advice_is_given_once() {
    let advice =
        "項目を識別するためのIDを書く。数値だけのIDは使えない。レコードの種類ごとに一意になるようにする。";
    let note = |text: &str| Note::new(text).add_author_prefix(false);
    let mut book = Workbook::new();
    let first = book.add_worksheet().write(0, 0, "全角のみ").unwrap();
    first.insert_note(0, 0, &note("半角も\n許可")).unwrap().insert_note(1, 1, &note(advice)).unwrap();
    book.add_worksheet().insert_note(0, 0, &note(advice)).unwrap();
    let answer = read(book.save_to_buffer().unwrap()).await;
    assert_eq!(lines(&answer), ["全角のみ[note: 半角も<br>許可]", &format!("|[note: {advice}]")]);
    assert_eq!(answer.json["sheets"][1]["text"], "[note: 項目を識別するための…]\n");
}

#[tokio::test]
async fn a_thread_of_comments_comes_with_its_authors_and_without_its_stand_in() {
    let file =
        xlsx(|sheet| sheet.write(0, 0, "20件")?.insert_note(0, 0, &Note::new("[Threaded comment] ...")));
    let thread = r#"<ThreadedComments>
        <threadedComment ref="A1" personId="{1}" id="{a}" done="1"><text>50件では?</text></threadedComment>
        <threadedComment ref="A1" personId="{2}" parentId="{a}"><text>20件で確定</text></threadedComment>
    </ThreadedComments>"#;
    let people = r#"<personList><person displayName="佐藤" id="{1}"/><person displayName="鈴木" id="{2}"/></personList>"#;
    let parts = Parts::of(file)
        .related(SHEET, "threadedComment", "xl/threadedComments/threadedComment1.xml", thread)
        .related("xl/workbook.xml", "person", "xl/persons/person.xml", people);
    assert_eq!(
        lines(&read(parts.zipped()).await),
        ["20件[note: (resolved) 佐藤: 50件では?][note: 鈴木: 20件で確定]"]
    );
}

#[tokio::test]
async fn a_link_keeps_its_target() {
    let answer = read(xlsx(|sheet| {
        sheet.write_url(0, 0, Url::new("https://example.com/?a=1&b=2#top").set_text("画面"))?;
        sheet.write_url(1, 0, "https://example.com/")?;
        sheet.write_url(2, 0, Url::new("internal:API!B2").set_text("API"))?;
        sheet.write(3, 0, Formula::new(r#"HYPERLINK("https://example.com/b","設計")"#).set_result("設計"))
    }))
    .await;
    let expected = [
        "[画面](https://example.com/?a=1&b=2#top)",
        "https://example.com/",
        "[API](#API!B2)",
        "[設計](https://example.com/b)",
    ];
    assert_eq!(lines(&answer), expected);
}

#[tokio::test]
async fn a_formula_shows_only_where_it_has_no_saved_value() {
    let rows = r#"<sheetData>
        <row><c><f t="shared" si="0" ref="A1:A3">B1*$C$1</f><v>6</v></c><c><f>SUM(C1:D1)</f><v/></c></row>
        <row><c><f t="shared" si="0"/></c><c t="str"><f>""</f><v></v></c></row>
        <row><c t="e"><f>1/0</f><v>#DIV/0!</v></c><c t="b"><v>1</v></c></row>
    </sheetData>"#;
    let parts = Parts::of(xlsx(|sheet| Ok(sheet))).replacing(SHEET, "<sheetData/>", rows);
    assert_eq!(lines(&read(parts.zipped()).await), ["6|[=SUM(C1:D1)]", "[=B2*$C$1]", "#DIV/0!|TRUE"]);
}

#[tokio::test]
async fn the_readings_of_kanji_are_left_out() {
    let with_reading = r#"<t>氏名</t><rPh sb="0" eb="2"><t>シメイ</t></rPh><phoneticPr fontId="1"/>"#;
    let parts = Parts::of(xlsx(|sheet| sheet.write(0, 0, "氏名"))).replacing(
        "xl/sharedStrings.xml",
        "<t>氏名</t>",
        with_reading,
    );
    assert_eq!(lines(&read(parts.zipped()).await), ["氏名"]);
}
