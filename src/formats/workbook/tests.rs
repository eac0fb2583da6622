//! What no answer shows as such: where tables start, and how a long sheet is read in turns.

use rust_xlsxwriter::{Format, FormatAlign, FormatBorder, Workbook, Worksheet, XlsxError};

use crate::document::{Block, Document, Omission};
use crate::formats::{self, Wanted};

fn read(bytes: &[u8], part: Option<&str>) -> Document {
    let wanted = Wanted { part: part.map(str::to_owned), ..Wanted::default() };
    formats::read("a.xlsx", bytes.to_vec().into(), &wanted, &Default::default()).unwrap()
}

/// A letter for each row: `H` starts a table and is a header, `h` is a further tier, `S` starts a table without one.
fn roles(fill: impl FnOnce(&mut Worksheet) -> Result<&mut Worksheet, XlsxError>) -> String {
    let mut book = Workbook::new();
    fill(book.add_worksheet()).unwrap();
    let document = read(&book.save_to_buffer().unwrap(), None);
    let role = |block: &Block| match block {
        Block::Row(row) => {
            [['.', 'h'], ['S', 'H']][usize::from(row.starts_table)][usize::from(row.is_header)]
        }
        _ => '?',
    };
    document.blocks().map(role).collect()
}

#[test]
fn later_rows_keep_the_heading_that_their_passwords_are_masked_by() {
    let mut book = Workbook::new();
    let rows = [
        "接続先",
        "",
        "環境|ID|パスワード",
        "検証|taro|sunshine",
        "本番|hanako|moonlight",
        "",
        "",
        "備考|later",
    ];
    let sheet = book.add_worksheet();
    for (row, line) in (0..).zip(rows) {
        sheet.write_row(row, 0, line.split('|')).unwrap();
    }
    let bytes = book.save_to_buffer().unwrap();
    let shown = |part| {
        let document = read(&bytes, Some(part));
        document.masked().unwrap_or(document).write().parts.remove(0).text
    };
    assert_eq!(shown("#1/rows 5-"), "環境|ID|パスワード\n本番|hanako|[masked-secret]\n備考|later\n");
    assert_eq!(shown("#1/rows 8-"), "備考|later\n");
}

fn boxed() -> Format {
    Format::new().set_border(FormatBorder::Thin)
}

fn filled() -> Format {
    boxed().set_background_color(0xCCFFFF)
}

#[test]
fn a_header_of_three_tiers_directly_under_a_title_starts_its_own_table() {
    let roles = roles(|sheet| {
        sheet.write(0, 0, "1. 顧客")?.merge_range(1, 0, 3, 0, "項目", &filled())?;
        sheet.merge_range(1, 1, 1, 2, "INDEX", &filled())?.write_row_with_format(2, 1, [1, 2], &filled())?;
        sheet.write_with_format(3, 1, "U", &filled())?.write_row_with_format(
            4,
            0,
            ["氏名", "○", "-"],
            &boxed(),
        )?;
        sheet.write(5, 0, "※ 注記")
    });
    assert_eq!(roles, "SHhh.S");
}

#[test]
fn a_table_directly_under_another_has_its_own_header_and_a_groups_title_does_not_end_one() {
    let roles = roles(|sheet| {
        for (row, texts, format) in [
            (0, &["ID", "内容"][..], filled()),
            (1, &["E01", "必須です"], boxed()),
            (2, &["独自のもの"], filled()),
            (3, &["E02", "長すぎます"], boxed()),
            (4, &["表", "列"], filled()),
            (5, &["顧客", "氏名"], boxed()),
            (6, &["検索条件"], filled()),
            (7, &["氏名が一致する"], boxed()),
        ] {
            sheet.write_row_with_format(row, 0, texts.to_vec(), &format)?;
        }
        Ok(sheet)
    });
    assert_eq!(roles, "H...H.S.");
}

#[test]
fn a_form_has_no_header_even_where_its_values_are_empty() {
    let roles = roles(|sheet| {
        sheet.write_with_format(0, 0, "媒体", &filled())?.write_with_format(0, 2, "形式", &filled())?;
        sheet.write_with_format(1, 0, "文字コード", &filled())?.write_with_format(1, 1, "UTF-8", &boxed())?;
        sheet.write_row_matrix(3, 0, [["画面ID", "SC01"], ["画面名", "検索"]])
    });
    assert_eq!(roles, "S.S.");
}

#[test]
fn a_header_needs_no_fill_and_holds_across_an_empty_row() {
    let roles = roles(|sheet| {
        sheet.write_row_with_format(0, 0, ["版数", "内容"], &boxed().set_align(FormatAlign::Center))?;
        sheet.write_row_with_format(1, 0, ["初版", "新規"], &boxed())?;
        sheet.write_row_with_format(3, 0, ["二版", "変更"], &boxed())?;
        sheet.write_row_with_format(6, 0, ["表", "列"], &filled())
    });
    assert_eq!(roles, "H..H");
}

#[test]
fn a_plain_header_may_have_a_tier_of_groups_above_it() {
    let roles = roles(|sheet| {
        sheet.write(0, 1, "旧")?.write(0, 3, "新")?.write_row(
            1,
            0,
            ["分類", "コード", "名称", "コード", "名称"],
        )?;
        sheet.write_row(2, 0, ["地形", "011", "山", "0101", "山岳"])
    });
    assert_eq!(roles, "Hh.");
}

/// Each sheet has so many rows of its number and a text of so many bytes.
fn long_workbook(sheets: usize, rows: u32, bytes: usize) -> Vec<u8> {
    let (mut book, text) = (Workbook::new(), "x".repeat(bytes));
    for _ in 0..sheets {
        let sheet = book.add_worksheet();
        for row in 0..rows {
            sheet.write(row, 0, row).unwrap().write(row, 1, &text).unwrap();
        }
    }
    book.save_to_buffer().unwrap()
}

#[test]
fn a_sheet_that_is_cut_among_others_is_whole_when_asked_for() {
    let file = long_workbook(3, 10_000, 450);
    let all = read(&file, None);
    assert!(all.parts[1].is_cut && all.omissions == [Omission::LaterCells { first_sheet: 2 }]);
    for part in ["Sheet2", "２", "#2"] {
        let one = read(&file, Some(part));
        assert_eq!((one.parts.len(), one.parts[0].blocks.len(), one.parts[0].is_cut), (1, 10_000, false));
        assert!(one.omissions.is_empty() && one.part_names.len() == 3 && one.parts[0].name == "Sheet2");
    }
}

#[test]
fn a_sheet_too_long_for_one_reading_names_the_part_that_goes_on() {
    let file = long_workbook(1, 1_000, 30_000);
    let first = read(&file, Some("Sheet1"));
    let rest = read(&file, first.part_for_omissions().as_deref());
    assert!(first.parts[0].is_cut && !rest.parts[0].is_cut && rest.omissions.is_empty());
    let numbers =
        first.blocks().chain(rest.blocks()).map(|block| block.plain().split('\t').next()?.parse().ok());
    assert!(numbers.eq((0..1_000).map(Some::<u32>)));
}
