//! A number is shown as Excel shows it, except that dates are ISO.

use rust_xlsxwriter::Format;

use super::biff::Xls;
use super::parts::Parts;
use super::{lines, read, xlsx};

const CASES: &[(&str, f64, &str)] = &[
    ("0.0%_ ", 0.08, "8.0%"),
    ("0%", 0.07, "7%"),
    ("0000", 7.0, "0007"),
    (r"000\-0000", 600_001.0, "060-0001"),
    ("000-0000", 123_456.0, "012-3456"),
    (r"[<=999]000;[<=9999]000\-00;000\-0000", 1_000_001.0, "100-0001"),
    (r#"#,##0,"千円""#, 1_500_000.0, "1,500千円"),
    (r#"#,##0,,"百万円""#, 1_999_999.0, "2百万円"),
    ("#,", 999.0, "1"),
    ("#,##0,", -1499.0, "-1"),
    (r#"[>=1000]0,"K";0"#, 1999.0, "2K"),
    ("#,##0;[Red]#,##0", -5.0, "-5"),
    (r"0;[Red]\(0\)", -5.0, "(5)"),
    ("[White]0", 5.0, "[hidden: 5]"),
    ("[=0]\"\";yyyy/m/d", 45000.0, "2023-03-15"),
    ("[=0];[h]:mm", 0.5, "12:00"),
    ("[=0][White]h:mm;h:mm", 0.5, "12:00"),
    ("0;[白]0", 5.0, "5"),
    ("0;[白]0", -5.0, "[hidden: -5]"),
    ("0;-0;[Color2]0", 0.0, "[hidden: 0]"),
    ("[Red][>100]0;[White]0", 50.0, "[hidden: 50]"),
    ("[Red][>100]0;[White]0", 150.0, "150"),
    ("[<=99]0;0.0", -5.0, "-5"),
    (r#"0"ms""#, 500.0, "500ms"),
    (r#"0"days""#, 3.0, "3days"),
    ("0件", 3.0, "3件"),
    (r#""第"0"版""#, 2.0, "第2版"),
    (r###""¥"#,##0;[Red]"¥"\-#,##0"###, -1200.0, "¥-1,200"),
    ("[$¥-411]#,##0", 1200.0, "¥1,200"),
    (r###"#,##0;[赤]"▲"#,##0"###, -1200.0, "▲1,200"),
    (r"#,##0_);\(#,##0\)", -5.0, "(5)"),
    (r#"_ * #,##0_ ;_ * \-#,##0_ ;_ * "-"_ ;_ @_ "#, 0.0, "-"),
    ("[DBNum3]0", 12.0, "12"),
    ("0.0", 0.25, "0.3"),
    ("0.00", 1.005, "1.01"),
    ("0", 2.5, "3"),
    ("0.00", -1.5, "-1.50"),
    ("0", 4_901_234_567_894.0, "4901234567894"),
    ("0.00E+00", 12_345.0, "1.23E+04"),
    ("# ?/?", 1.5, "1 1/2"),
    ("G/標準", 12.0, "12"),
    (r#"G/標準"件""#, 12.0, "12件"),
    (r#"General"円""#, 123_456_789_012.0, "123456789012円"),
    (r#"General"件";"なし""#, 12.0, "12件"),
    (r#""No."General"#, 12.0, "No.12"),
    (r#"General;"▲"General"#, -12.0, "▲12"),
    ("0.000000000000000000000000", 1.5, "1.5"),
    ("@", 1.5, "1.5"),
    ("#,###", 0.0, "[hidden: 0]"),
    (";;;", 5.0, "[hidden: 5]"),
    ("h:mm", 0.729_166_666_666_666_6, "17:30"),
    ("hh:mm:ss", 0.041_666_666_666_666_6, "01:00:00"),
    ("h:mm", 1.0, "0:00 (24:00)"),
    ("[h]:mm", 1.062_5, "25:30"),
    ("[h]:mm", 0.333_333_333_333_333, "8:00"),
    ("[h]:mm:ss", -0.062_5, "-1:30:00"),
    ("h:mm", -0.020_833_333_333_333_3, "-0:30"),
    ("mm:ss.0", 0.001_047_453_703_703_7, "01:30.5"),
    (r#"h"時"mm"分""#, 0.375, "9時00分"),
    ("[$-F400]h:mm:ss AM/PM", 0.75, "6:00:00 PM"),
    ("yyyy/m/d h:mm", 46_113.5, "2026-04-01 12:00:00"),
    (r#"[$-411]ggge"年"m"月"d"日";@"#, 46_113.0, "2026-04-01"),
    ("m/d(aaa)", 46_113.0, "2026-04-01"),
    ("aaa", 46_113.0, "2026-04-01"),
    ("yyyy/m/d", 3e9, "3000000000"),
];

#[tokio::test]
async fn each_format_shows_the_same_in_both_kinds_of_file() {
    let new = xlsx(|sheet| {
        for (row, (code, value, _)) in (0..).zip(CASES) {
            sheet.write_with_format(row, 0, *value, &Format::new().set_num_format(*code))?;
        }
        Ok(sheet)
    });
    let mut old = Xls::default();
    for (row, (code, value, _)) in (0..).zip(CASES) {
        let style = old.formatted(code);
        old.number(row, 0, style, *value);
    }
    for file in [new, old.bytes()] {
        let answer = read(file).await;
        let wrong = Vec::from_iter(CASES.iter().zip(lines(&answer)).filter(|(case, shown)| case.2 != *shown));
        assert!(wrong.is_empty() && lines(&answer).len() == CASES.len(), "{wrong:#?}");
    }
}

#[tokio::test]
async fn the_formats_that_japanese_excel_only_numbers_are_known() {
    for (id, value, shown) in [
        (31, 46_113.0, "2026-04-01"),
        (56, 46_113.0, "2026-04-01"),
        (32, 0.375, "9時00分"),
        (38, -1200.0, "-1,200"),
    ] {
        let file = xlsx(|sheet| sheet.write_with_format(0, 0, value, &Format::new().set_num_format_index(9)));
        let parts =
            Parts::of(file).replacing("xl/styles.xml", r#"numFmtId="9""#, &format!(r#"numFmtId="{id}""#));
        assert_eq!(lines(&read(parts.zipped()).await), [shown]);
    }
}

#[tokio::test]
async fn dates_may_count_from_1904() {
    let file = xlsx(|sheet| sheet.write_with_format(0, 0, 44_651, &Format::new().set_num_format_index(14)));
    let new = Parts::of(file).replacing("xl/workbook.xml", "<workbookPr ", r#"<workbookPr date1904="1" "#);
    let mut old = Xls::default();
    old.global(0x0022, &[1, 0]);
    let style = old.formatted("yyyy/m/d");
    old.number(0, 0, style, 44_651.0);
    for file in [new.zipped(), old.bytes()] {
        assert_eq!(lines(&read(file).await), ["2026-04-01"]);
    }
}

#[tokio::test]
async fn a_format_may_put_words_around_a_text() {
    let file = xlsx(|sheet| sheet.write_with_format(0, 0, "山田", &Format::new().set_num_format(r#"@"様""#)));
    assert_eq!(lines(&read(file).await), ["山田様"]);
}
