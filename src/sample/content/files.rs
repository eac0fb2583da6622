//! The sample's files: one of each kind, and one for each kind of owner.

use std::io::{Cursor, Write};

use base64::prelude::*;
use serde_json::json;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::{Content, shapes};

const SCHEMAS: &str = "http://schemas.openxmlformats.org";
const ONE_PIXEL_PNG: &str =
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAADElEQVR4nGNwOjcfAAMFAbA8yYXfAAAAAElFTkSuQmCC";
const CSV: &str = "ケース,保存件数,期待する結果\r\n保存なし,0,空の一覧を返す\r\nちょうど一ページ,20,次のページはない\r\n一件あふれる,21,次のページがある\r\n";
const TABLE: [[&str; 3]; 3] = [
    ["項目", "型", "説明"],
    ["limit", "整数", "1 から 100。省略すると 20"],
    ["cursor", "文字列", "前のページの nextCursor"],
];
/// The workbook's other rows are each of these fields of each of these things.
const THINGS: [(&str, &str); 12] = [
    ("author", "著者"),
    ("banner", "バナー"),
    ("campaign", "企画"),
    ("coupon", "クーポン"),
    ("feed", "フィード"),
    ("invoice", "請求"),
    ("mail", "メール"),
    ("notice", "お知らせ"),
    ("plan", "プラン"),
    ("ranking", "ランキング"),
    ("series", "連載"),
    ("survey", "アンケート"),
];
const FIELDS: [[&str; 3]; 8] = [
    ["Id", "整数", "の番号"],
    ["Name", "文字列", "の名称"],
    ["Code", "文字列", "の管理コード"],
    ["Status", "文字列", "の状態"],
    ["Owner", "整数", "の担当者"],
    ["Note", "文字列", "の備考"],
    ["From", "日付", "の開始日"],
    ["Until", "日付", "の終了日"],
];

const INQUIRIES: [&str; 3] =
    ["問い合わせ集計 2026年3月", "一覧の表示が遅い: 14 件", "保存した記事が見つからない: 3 件"];

/// The attachments of `MOONGIFT-3`.
pub(super) fn all() -> [(&'static str, Vec<u8>); 4] {
    [
        ("画面案.png", BASE64_STANDARD.decode(ONE_PIXEL_PNG).unwrap_or_default()),
        ("テストケース.csv", encoding_rs::SHIFT_JIS.encode(CSV).0.into_owned()),
        ("パラメータ定義.xlsx", workbook().unwrap_or_default()),
        ("問い合わせ集計.pdf", pdf(&INQUIRIES)),
    ]
}

/// The files of wiki pages, documents and pull requests, and each project's shared folder.
pub(super) fn add_to(content: &mut Content) {
    let attached = [
        ("wikis", 1, 91, "確認項目.txt", "ログインできること。記事を保存できること。"),
        ("documents", 1, 92, "naming.md", "Tables are named in the plural."),
        (
            "projects/101/git/repositories/41/pullRequests",
            0,
            93,
            "計測結果.txt",
            "一覧の応答は 120 ms になった。",
        ),
        ("wikis", 2, 94, "給与の締め日.txt", "給与"),
        ("documents", 2, 95, "給与の端数.txt", "給与"),
        ("projects/102/git/repositories/42/pullRequests", 0, 96, "給与の差分.txt", "給与"),
    ];
    for (list, place, id, name, text) in attached {
        if let Some(owner) = content.list_mut(list).get_mut(place) {
            owner["attachments"] = json!([shapes::attachment(id, name, text.len())]);
        }
        content.files.insert(id, text.into());
    }
    content.add("projects/101/files", [shapes::shared_folder(101, 701, "/", "仕様")]);
    let shared = [
        (101, 702, "/仕様/", SPECIFICATION_NAME, specification()),
        (101, 703, "/", "用語集.txt", "ブックマーク: 読者が保存した記事。".into()),
        (102, 709, "/", "給与台帳.txt", "給与".into()),
    ];
    for (project, id, dir, name, bytes) in shared {
        content.add(
            &format!("projects/{project}/files"),
            [shapes::shared_file(project, id, dir, name, bytes.len())],
        );
        content.files.insert(id, bytes.into());
    }
}

pub(super) const SPECIFICATION_NAME: &str = "ブックマークAPI仕様書.docx";

/// A Word document with headings, a table, and a limit that was struck out and replaced.
pub(super) fn specification() -> Vec<u8> {
    let run = |font: &str, text: &str| format!("<w:r><w:rPr>{font}</w:rPr><w:t>{text}</w:t></w:r>");
    let paragraph = |text: &str| format!("<w:p>{}</w:p>", run("", text));
    let heading = |text| format!(r#"<w:p><w:pPr><w:outlineLvl w:val="0"/></w:pPr>{}</w:p>"#, run("", text));
    let row = |cells: [&str; 2]| {
        format!("<w:tr>{}</w:tr>", cells.map(|text| format!("<w:tc>{}</w:tc>", paragraph(text))).concat())
    };
    let errors = [["条件", "ステータス"], ["limit が範囲外", "400"], ["cursor が期限切れ", "410"]];
    let body = [
        heading("一覧の取得"),
        paragraph("保存日時が同じ記事は、id の大きい順に並べる。"),
        format!(
            "<w:p>{}{}{}</w:p>",
            run("", "cursor の有効期限は"),
            run("<w:strike/>", "1 時間"),
            run("", "24 時間とする。")
        ),
        heading("エラー"),
        format!("<w:tbl>{}</w:tbl>", errors.map(row).concat()),
    ];
    let main_type = "application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml";
    let types = format!(
        r#"<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/><Override PartName="/word/document.xml" ContentType="{main_type}"/>"#
    );
    let namespace = format!("{SCHEMAS}/wordprocessingml/2006/main");
    let parts = [
        (
            "[Content_Types].xml",
            format!(r#"<Types xmlns="{SCHEMAS}/package/2006/content-types">{types}</Types>"#),
        ),
        ("_rels/.rels", link("officeDocument", "word/document.xml")),
        (
            "word/document.xml",
            format!(r#"<w:document xmlns:w="{namespace}"><w:body>{}</w:body></w:document>"#, body.concat()),
        ),
    ];
    package(parts).unwrap_or_default()
}

/// One page in a Japanese font that is not embedded.
fn pdf(lines: &[&str]) -> Vec<u8> {
    let hex = |line: &&str| line.encode_utf16().map(|unit| format!("{unit:04X}")).collect::<String>();
    let shown: String = lines.iter().map(|line| format!("<{}> Tj T* ", hex(line))).collect();
    let drawing = format!("BT /F 12 Tf 20 TL 72 770 Td {shown}ET");
    let font = "/Type /Font /BaseFont /HeiseiKakuGo-W5";
    let objects = [
        "<< /Type /Catalog /Pages 2 0 R >>".to_owned(),
        "<< /Type /Pages /Kids [3 0 R] /Count 1 >>".to_owned(),
        "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Contents 4 0 R /Resources << /Font << /F 5 0 R >> >> >>".to_owned(),
        format!("<< /Length {} >>\nstream\n{drawing}\nendstream", drawing.len()),
        format!("<< {font} /Subtype /Type0 /Encoding /UniJIS-UCS2-H /DescendantFonts [6 0 R] >>"),
        format!("<< {font} /Subtype /CIDFontType0 /FontDescriptor 7 0 R /CIDSystemInfo << /Registry (Adobe) /Ordering (Japan1) /Supplement 2 >> >>"),
        "<< /Type /FontDescriptor /FontName /HeiseiKakuGo-W5 /Flags 4 >>".to_owned(),
    ];
    let (mut file, mut offsets) = (String::from("%PDF-1.4\n"), String::from("0000000000 65535 f \n"));
    for (object, number) in objects.iter().zip(1..) {
        offsets += &format!("{:010} 00000 n \n", file.len());
        file += &format!("{number} 0 obj\n{object}\nendobj\n");
    }
    let (size, start) = (objects.len() + 1, file.len());
    format!(
        "{file}xref\n0 {size}\n{offsets}trailer\n<< /Size {size} /Root 1 0 R >>\nstartxref\n{start}\n%%EOF\n"
    )
    .into_bytes()
}

/// The definitions of every request parameter, of which a change needs a few rows.
fn workbook() -> zip::result::ZipResult<Vec<u8>> {
    let row = |cells: [&str; 3]| {
        format!(
            "<row>{}</row>",
            cells.map(|text| format!(r#"<c t="inlineStr"><is><t>{text}</t></is></c>"#)).concat()
        )
    };
    let mut rows = Vec::from_iter(THINGS.iter().flat_map(|(thing, name)| {
        FIELDS.map(|[field, kind, meaning]| {
            row([&format!("{thing}{field}"), kind, &format!("{name}{meaning}")])
        })
    }));
    rows.splice(48..48, TABLE[1..].iter().copied().map(row));
    let rows = row(TABLE[0]) + &rows.concat();
    let namespaces = format!(
        r#"xmlns="{SCHEMAS}/spreadsheetml/2006/main" xmlns:r="{SCHEMAS}/officeDocument/2006/relationships""#
    );
    package([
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
    ])
}

fn link(kind: &str, target: &str) -> String {
    let link = format!(
        r#"<Relationship Id="r1" Type="{SCHEMAS}/officeDocument/2006/relationships/{kind}" Target="{target}"/>"#
    );
    format!(r#"<Relationships xmlns="{SCHEMAS}/package/2006/relationships">{link}</Relationships>"#)
}

fn package<const N: usize>(parts: [(&str, String); N]) -> zip::result::ZipResult<Vec<u8>> {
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
