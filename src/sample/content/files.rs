//! The attachments of `MOONGIFT-3`.

use std::io::{Cursor, Write};

use base64::prelude::*;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

const ONE_PIXEL_PNG: &str =
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAADElEQVR4nGNwOjcfAAMFAbA8yYXfAAAAAElFTkSuQmCC";
const CSV: &str = "ケース,保存件数,期待する結果\r\n保存なし,0,空の一覧を返す\r\nちょうど一ページ,20,次のページはない\r\n一件あふれる,21,次のページがある\r\n";
const TABLE: [[&str; 3]; 3] = [
    ["項目", "型", "説明"],
    ["limit", "整数", "1 から 100。省略すると 20"],
    ["cursor", "文字列", "前のページの nextCursor"],
];

pub(super) fn all() -> [(&'static str, Vec<u8>); 4] {
    [
        ("画面案.png", BASE64_STANDARD.decode(ONE_PIXEL_PNG).unwrap_or_default()),
        ("テストケース.csv", encoding_rs::SHIFT_JIS.encode(CSV).0.into_owned()),
        ("パラメータ定義.xlsx", workbook().unwrap_or_default()),
        ("問い合わせ集計.pdf", b"%PDF-1.4\n%%EOF\n".to_vec()),
    ]
}

/// The fewest parts that make a workbook.
fn workbook() -> zip::result::ZipResult<Vec<u8>> {
    const SCHEMAS: &str = "http://schemas.openxmlformats.org";
    let cells =
        |row: &[&str; 3]| row.map(|text| format!(r#"<c t="inlineStr"><is><t>{text}</t></is></c>"#)).concat();
    let rows = TABLE.each_ref().map(|row| format!("<row>{}</row>", cells(row))).concat();
    let link = |kind: &str, target: &str| {
        let link = format!(
            r#"<Relationship Id="r1" Type="{SCHEMAS}/officeDocument/2006/relationships/{kind}" Target="{target}"/>"#
        );
        format!(r#"<Relationships xmlns="{SCHEMAS}/package/2006/relationships">{link}</Relationships>"#)
    };
    let namespaces = format!(
        r#"xmlns="{SCHEMAS}/spreadsheetml/2006/main" xmlns:r="{SCHEMAS}/officeDocument/2006/relationships""#
    );
    let parts = [
        ("_rels/.rels", link("officeDocument", "xl/workbook.xml")),
        ("xl/_rels/workbook.xml.rels", link("worksheet", "worksheets/sheet1.xml")),
        (
            "xl/workbook.xml",
            format!(
                r#"<workbook {namespaces}><sheets><sheet name="リクエスト" sheetId="1" r:id="r1"/></sheets></workbook>"#
            ),
        ),
        (
            "xl/worksheets/sheet1.xml",
            format!("<worksheet {namespaces}><sheetData>{rows}</sheetData></worksheet>"),
        ),
    ];
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, xml) in parts {
        archive.start_file(
            name,
            SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored),
        )?;
        archive.write_all(xml.as_bytes())?;
    }
    Ok(archive.finish()?.into_inner())
}
