//! Only what a person sees is current, and what is drawn or set on a cell says what it shows.
//! Positions are in cells, which are 50 points wide and 15 high.

use rust_xlsxwriter::{
    Color, ConditionalFormatCell, ConditionalFormatCellRule, ConditionalFormatDataBar,
    ConditionalFormatFormula, DataValidation, Format, FormatBorder, FormatDiagonalBorder, FormatScript,
    Formula, Image, Table, Workbook,
};
use serde_json::json;

use super::drawings::{ARROW, BARE, OUTLINED, anchored, connector, drawn, drawn_over, figure, preset, shape};
use super::parts::{Parts, SHEET};
use super::{lines, read, read_with, says, xlsx};
use crate::support::App;

const WHITE: &str = r#"<a:solidFill><a:srgbClr val="FFFFFF"/></a:solidFill>"#;

fn filled(colour: impl Into<Color>) -> Format {
    Format::new().set_background_color(colour)
}

/// Within the first row, from one distance to another, in points.
fn across(from: u32, to: u32, content: &str) -> String {
    format!(
        r#"<xdr:absoluteAnchor><xdr:pos x="{}" y="0"/><xdr:ext cx="{}" cy="190500"/>{content}</xdr:absoluteAnchor>"#,
        from * 12_700,
        (to - from) * 12_700
    )
}

#[tokio::test]
async fn a_value_under_a_merge_is_left_out_and_one_in_a_hidden_row_of_a_merge_shows() {
    let file = xlsx(|sheet| {
        sheet.write_row_matrix(0, 0, [["郵便番号", "postalCode", "member_id"], ["古い行", "旧", "旧"]])?;
        sheet.write_row(2, 0, ["住所", "廃止"])?.write(3, 1, "番地")?.set_row_hidden(2)
    });
    let merges = r#"</sheetData><mergeCells><mergeCell ref="A1:A2"/><mergeCell ref="B1:C2"/><mergeCell ref="A3:A4"/></mergeCells>"#;
    let answer = read(Parts::of(file).replacing(SHEET, "</sheetData>", merges).zipped()).await;
    assert_eq!(lines(&answer), ["郵便番号|postalCode", "[hidden row] |廃止", "住所|番地"]);
}

#[tokio::test]
async fn text_that_its_looks_hide_is_marked_hidden() {
    let (plain, white) = (Format::new(), Format::new().set_font_color(Color::White));
    let code = |code: &str| Format::new().set_num_format(code);
    let answer = read(xlsx(|sheet| {
        sheet.write_rich_string(0, 0, &[(&plain, "上限は50件"), (&white, "20件")])?;
        sheet.write_with_format(1, 0, "黒塗り", &filled(Color::Black))?;
        sheet.write_with_format(2, 0, "白抜き", &filled(Color::Navy).set_font_color(Color::White))?;
        sheet.write_with_format(3, 0, "旧", &code(";;;"))?.write_with_format(3, 1, 20, &code(";;;"))?;
        sheet.write_row_with_format(4, 0, [0, 5], &code("0;-0;;@"))?;
        sheet.write(5, 0, "低い行")?.set_row_height(5, 0.75)?;
        sheet.write(6, 2, 30)?.set_column_width_pixels(2, 1)
    }))
    .await;
    let expected = [
        "上限は50件[hidden: 20件]",
        "[hidden: 黒塗り]",
        "白抜き",
        "[hidden: 旧]|[hidden: 20]",
        "[hidden: 0]|5",
        "[hidden row] 低い行",
        "||[hidden: 30]",
    ];
    assert_eq!(lines(&answer), expected);
    let painted = xlsx(|sheet| sheet.write_with_format(0, 0, "黒塗り", &filled(Color::Black)));
    let colours = r#"<fgColor rgb="FF000000"/><bgColor indexed="64"/>"#;
    let painted = Parts::of(painted).replacing("xl/styles.xml", colours, "").zipped();
    assert_eq!(lines(&read(painted).await), ["[hidden: 黒塗り]"]);
    let by_format = Format::new().set_num_format("[White]@");
    let by_format = xlsx(|sheet| sheet.write_with_format(0, 0, "白い字", &by_format));
    assert_eq!(lines(&read(by_format).await), ["[hidden: 白い字]"]);
    let in_table = xlsx(|sheet| sheet.add_table(0, 0, 1, 0, &Table::new())?.set_cell_format(0, 0, &white));
    assert_eq!(lines(&read(in_table).await), ["Column1"]);
}

#[tokio::test]
async fn an_opaque_shape_hides_the_cells_and_shapes_that_it_covers() {
    let patch = |fill: &str| shape(9, &format!("{}{fill}", preset("rect")), "50件");
    let glass = r#"<a:solidFill><a:srgbClr val="FFFFFF"><a:alpha val="30000"/></a:srgbClr></a:solidFill>"#;
    let cells = || xlsx(|sheet| sheet.write_row(0, 0, ["上限", "20件"]));
    let app = App::start(&[]).await;
    for (fill, row) in [(WHITE, "上限|[hidden: 20件]"), (glass, "上限|20件"), (BARE, "上限|20件")] {
        let file = drawn_over(cells(), &[anchored((1, 0), (2, 1), &patch(fill))]).zipped();
        assert_eq!(lines(&read_with(&app, file).await), [row, "[shape] 50件"]);
    }
    let stacked = drawn(&[figure(1, (1, 1), (2, 2), "20件"), anchored((1, 1), (3, 3), &patch(WHITE))]);
    assert_eq!(lines(&read_with(&app, stacked).await), ["[shape] [hidden: 20件]|50件"]);
    let white_words = format!("50件</a:t></a:r><a:r><a:rPr>{WHITE}</a:rPr><a:t>20件");
    let boxed = drawn(&[anchored((1, 1), (3, 3), &shape(1, WHITE, &white_words))]);
    assert_eq!(lines(&read_with(&app, boxed).await), ["[shape] 50件[hidden: 20件]"]);
}

#[tokio::test]
async fn raised_and_lowered_characters_keep_their_meaning() {
    let script = |script| Format::new().set_font_script(script);
    let (plain, raised, lowered) =
        (Format::new(), script(FormatScript::Superscript), script(FormatScript::Subscript));
    let cells = xlsx(|sheet| {
        sheet.write_rich_string(0, 0, &[(&plain, "10"), (&raised, "6"), (&plain, "件")])?;
        sheet.write_rich_string(0, 1, &[(&plain, "CO"), (&lowered, "2")])?.write_with_format(
            0,
            2,
            "小さい注記",
            &raised,
        )
    });
    let drawn = figure(1, (0, 3), (2, 5), r#"2</a:t></a:r><a:r><a:rPr baseline="30000"/><a:t>32"#);
    assert_eq!(
        lines(&read(drawn_over(cells, &[drawn]).zipped()).await),
        ["10^6件|CO_2|小さい注記", "[shape] 2^32"]
    );
}

#[tokio::test]
async fn indents_show_a_tree_and_a_margin_that_all_share_does_not() {
    let indent = |depth| Format::new().set_indent(depth);
    let answer = read(xlsx(|sheet| {
        sheet.write_row(0, 0, ["項目", "型", "名前"])?;
        for (row, (name, depth, typed)) in
            (1..).zip([("order", 0, "注文"), ("items", 2, "　明細"), ("price", 4, "　　単価")])
        {
            sheet.write_with_format(row, 0, name, &indent(depth))?.write_with_format(
                row,
                1,
                "x",
                &indent(1),
            )?;
            sheet.write(row, 2, typed)?;
        }
        Ok(sheet)
    }))
    .await;
    assert_eq!(lines(&answer)[1..], ["order|x|注文", "  items|x|  明細", "    price|x|    単価"]);
}

#[tokio::test]
async fn crossed_cells_are_marked_but_not_a_headers_corner() {
    let crossed = |kind| Format::new().set_border_diagonal(FormatBorder::Thin).set_border_diagonal_type(kind);
    let (once, twice) =
        (crossed(FormatDiagonalBorder::BorderDown), crossed(FormatDiagonalBorder::BorderUpDown));
    let answer = read(xlsx(|sheet| {
        sheet.write_with_format(0, 0, "項目 画面", &once)?.write_row(0, 1, ["新規", "編集"])?;
        sheet.write_row(1, 0, ["氏名", "必須"])?.write_blank(1, 2, &once)?;
        sheet.write_row_with_format(2, 0, ["性別", "必須"], &twice)
    }))
    .await;
    assert_eq!(lines(&answer), ["項目 画面|新規|編集", "氏名|必須|[crossed out]", "~~性別~~|~~必須~~"]);
}

#[tokio::test]
async fn a_line_or_a_cross_that_is_drawn_through_cells_strikes_them_out() {
    let cells = || xlsx(|sheet| sheet.write_row_matrix(0, 0, [["FAX", "必須"], ["氏名", "必須"]]));
    let line = |turn: &str| connector("", &format!("<a:xfrm {turn}/>"));
    let level = r#"<xdr:absoluteAnchor><xdr:pos x="0" y="100000"/><xdr:ext cx="1270000" cy="0"/>"#;
    let app = App::start(&[]).await;
    for (anchors, first) in [
        (vec![format!("{level}{}</xdr:absoluteAnchor>", line(""))], "~~FAX~~|~~必須~~"),
        (
            vec![anchored((0, 0), (2, 1), &line("")), anchored((0, 0), (2, 1), &line(r#"flipV="1""#))],
            "~~FAX~~|~~必須~~",
        ),
        (vec![anchored((0, 1), (2, 1), &line(""))], "FAX|必須"),
    ] {
        assert_eq!(
            lines(&read_with(&app, drawn_over(cells(), &anchors).zipped()).await),
            [first, "氏名|必須"]
        );
    }
}

#[tokio::test]
async fn a_filled_empty_cell_is_marked_where_its_column_is_not_all_so() {
    let (grey, pale) = (filled(0x595959), filled(0xFFFFCC));
    let answer = read(xlsx(|sheet| {
        sheet.write_blank(0, 0, &grey)?.write(0, 1, "は入力不可")?;
        sheet.write(5, 0, "性別")?.write_blank(5, 1, &grey)?.write_with_format(5, 2, "廃止", &grey)?;
        sheet.write_blank(5, 3, &pale)?;
        sheet.write_row(2, 0, ["項目", "新規", "編集", "備考"])?.write_column(
            3,
            0,
            ["登録日", "会員番号"],
        )?;
        sheet
            .write_blank(3, 2, &grey)?
            .write_blank(4, 1, &grey)?
            .write_blank(3, 3, &pale)?
            .write_blank(4, 3, &pale)
    }))
    .await;
    let expected = [
        "[grey fill]|は入力不可",
        "項目|新規|編集|備考",
        "登録日||[grey fill]",
        "会員番号|[grey fill]",
        "性別||[grey fill: 廃止]",
    ];
    assert_eq!(lines(&answer), expected);
}

#[tokio::test]
async fn a_ring_chooses_a_cell_or_one_of_the_options_in_it() {
    let ring = shape(1, &format!("{}<a:noFill/>{OUTLINED}", preset("ellipse")), "");
    let app = App::start(&[]).await;
    for (texts, anchor, expected) in [
        (&["通知", "要", "不要"][..], across(100, 130, &ring), "通知|要|[circled: 不要]"),
        (&["通知", "要", "不要"], across(46, 68, &shape(1, BARE, "○")), "通知|[circled: 要]|不要"),
        (&["要　・　不要"], across(42, 72, &ring), "要　・　[circled: 不要]"),
        (&["要　・　不要"], across(0, 16, &ring), "[circled: 要]　・　不要"),
        (&["通知が必要かどうかを選ぶ"], across(20, 40, &ring), "通知が必要かどうかを選ぶ"),
    ] {
        let file = drawn_over(xlsx(|sheet| sheet.write_row(0, 0, texts.to_vec())), &[anchor]).zipped();
        let answer = read_with(&app, file).await;
        assert_eq!(lines(&answer), [expected]);
        assert_eq!(says(&answer, "unclear which words"), !expected.contains("circled"));
    }
}

#[tokio::test]
async fn a_list_of_choices_is_given_once() {
    let list = |choices: &[&str]| DataValidation::new().allow_list_strings(choices).unwrap();
    let from = |place: &str| DataValidation::new().allow_list_formula(Formula::new(place));
    let answer = read(xlsx(|sheet| {
        sheet.write_row_matrix(0, 0, [["状態", "必須", "型", "担当"], ["保留", "○", "文字", "佐藤"]])?;
        sheet.add_data_validation(
            1,
            0,
            99,
            0,
            &list(&["保留", "却下"]).set_input_message("却下は管理者のみ")?,
        )?;
        sheet.add_data_validation(1, 1, 99, 1, &list(&["○", "×"]))?;
        sheet.add_data_validation(1, 2, 1, 2, &from("=データ!$A$2:$A$9"))?;
        sheet.add_data_validation(1, 3, 1, 3, &from("=$D$5:$D$6"))?.write_column(4, 3, ["佐藤", "鈴木"])
    }))
    .await;
    let expected = [
        "状態[choices: 保留, 却下][note: 却下は管理者のみ]|必須|型|担当",
        "保留|○|文字[choices: see データ!A2:A9]|佐藤[choices: 佐藤, 鈴木]",
    ];
    assert_eq!(lines(&answer)[..2], expected);
}

#[tokio::test]
async fn a_print_header_is_given_unless_it_only_numbers_the_pages() {
    let file =
        xlsx(|sheet| sheet.set_header("&C旧版につき使用禁止").set_footer("&C- &P -").write(0, 0, "上限"));
    assert_eq!(lines(&read(file).await), ["[header or footer: 旧版につき使用禁止]", "上限"]);
}

#[tokio::test]
async fn a_conditional_format_is_worked_out_or_said_to_be_unread() {
    let withdrawn = |test: &str| {
        ConditionalFormatFormula::new().set_rule(test).set_format(filled(0xC0C0C0).set_font_strikethrough())
    };
    let large = ConditionalFormatCell::new()
        .set_rule(ConditionalFormatCellRule::GreaterThan(30))
        .set_format(Format::new().set_font_color(Color::Red));
    let file = |unknown_from_row| {
        xlsx(|sheet| {
            sheet.write_row_matrix(0, 0, [["項目", "状態"], ["FAX", "廃止"], ["氏名", "有効"]])?;
            sheet.write(0, 2, "桁")?.write(2, 2, 50)?.add_conditional_format(1, 2, 9, 2, &large)?;
            sheet.add_conditional_format(1, 0, 9, 1, &withdrawn(r#"=$B2="廃止""#))?;
            sheet.add_conditional_format(1, 2, 8, 2, &ConditionalFormatDataBar::new())?;
            sheet.add_conditional_format(unknown_from_row, 0, 99, 0, &withdrawn("=$C1<TODAY()"))
        })
    };
    let answer = read(file(50)).await;
    assert_eq!(lines(&answer)[1..], ["[grey fill row] ~~FAX~~|~~廃止~~", "氏名|有効|[red: 50]"]);
    assert!(!says(&answer, "conditional formatting"), "{answer:?}");
    assert!(says(&read(file(0)).await, "conditional formatting"));

    let blanked =
        ConditionalFormatFormula::new().set_rule("=$A1>30").set_format(Format::new().set_num_format(";;;"));
    for (value, is_unread) in [(50, true), (10, false)] {
        let file = xlsx(|sheet| sheet.write(0, 0, value)?.add_conditional_format(0, 0, 0, 0, &blanked));
        assert_eq!(says(&read(file).await, "conditional formatting"), is_unread);
    }
}

#[tokio::test]
async fn an_arrow_is_followed_through_an_invisible_box() {
    let glued = |from: u32, to: u32, line: &str| {
        let glue = format!(r#"<a:stCxn id="{from}"/><a:endCxn id="{to}"/>"#);
        anchored((9, 20 + from), (9, 20 + from), &connector(&glue, line))
    };
    let unseen = |from, to| anchored(from, to, &shape(3, BARE, ""));
    let app = App::start(&[]).await;
    for drawing in [
        unseen((5, 1), (6, 2)) + &glued(1, 3, ARROW),
        anchored((5, 1), (6, 2), &shape(3, &format!("<a:noFill/><a:ln>{WHITE}</a:ln>"), ""))
            + &glued(1, 3, ARROW),
        unseen((3, 8), (4, 9)) + &glued(1, 3, "") + &glued(3, 2, ARROW),
    ] {
        let file = drawn(&[figure(1, (0, 0), (2, 4), "確認"), figure(2, (5, 0), (7, 4), "入力"), drawing]);
        assert_eq!(lines(&read_with(&app, file).await), ["確認 -> 入力"]);
    }
}

#[tokio::test]
async fn a_legends_sample_arrow_and_a_logo_are_no_omissions() {
    let sample = anchored((1, 4), (3, 4), &connector("", ARROW));
    let answer =
        read(drawn(&[figure(1, (0, 0), (8, 9), ""), figure(2, (0, 0), (2, 1), "凡　例"), sample])).await;
    assert!(lines(&answer) == ["[shape] 凡　例"] && answer.json["unread"].is_null(), "{answer:?}");

    let app = App::start(&[]).await;
    let logo = Image::new_from_buffer(&app.sample.space().content.files[&81])
        .unwrap()
        .set_scale_to_size(60, 30, false);
    for (row, is_omitted) in [(0, false), (9, true)] {
        let mut book = Workbook::new();
        book.add_worksheet().insert_image(row, 0, &logo).unwrap();
        book.add_worksheet().insert_image(row, 0, &logo).unwrap();
        let answer = read_with(&app, book.save_to_buffer().unwrap()).await;
        assert_eq!(says(&answer, "pictures are not shown"), is_omitted, "{answer:?}");
    }
}

#[tokio::test]
async fn a_picture_that_wps_put_in_a_cell_can_be_asked_for() {
    let app = App::start(&[]).await;
    let picture = app.sample.space().content.files[&81].to_vec();
    let formula = Formula::new(r#"_xlfn.DISPIMG("ID_01",1)"#).set_result(r#"=DISPIMG("ID_01",1)"#);
    let without = Parts::of(xlsx(|sheet| sheet.write(0, 0, "期待する画面")?.write(0, 1, formula)));
    let answer = read_with(&app, without.zipped()).await;
    assert!(lines(&answer) == ["期待する画面", "[picture B1]"] && says(&answer, "pictures are not shown"));

    let list = r#"<etc:cellImages><etc:cellImage><xdr:pic><xdr:nvPicPr><xdr:cNvPr name="ID_01"/></xdr:nvPicPr>
        <xdr:blipFill><a:blip r:embed="image"/></xdr:blipFill></xdr:pic></etc:cellImage></etc:cellImages>"#;
    let whole = without.with("xl/cellimages.xml", list).related(
        "xl/cellimages.xml",
        "image",
        "xl/media/a.png",
        picture,
    );
    assert_eq!(read_with(&app, whole.zipped()).await.json["pictures"], json!({"picture 1": "Sheet1!B1"}));
}
