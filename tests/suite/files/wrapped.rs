//! Mail, saved web pages, and files that are something other than their names say.

use base64::prelude::*;
use encoding_rs::{EUC_JP, ISO_2022_JP, SHIFT_JIS, UTF_8};
use image::{ImageFormat, RgbImage};
use serde_json::json;

use super::made::{self, Word};
use super::{Attached, read, unread};

const REQUEST: &str = "再送は五回までに変更してください。①も同じです。";

fn part(headers: &str, body: impl AsRef<[u8]>) -> String {
    format!("{headers}\r\nContent-Transfer-Encoding: base64\r\n\r\n{}\r\n", BASE64_STANDARD.encode(body))
}

fn multipart(kind: &str, parts: &[String]) -> String {
    let parts = String::from_iter(parts.iter().map(|part| format!("--{kind}\r\n{part}")));
    format!("Content-Type: multipart/{kind}; boundary={kind}\r\n\r\n{parts}--{kind}--\r\n")
}

fn mail(body: &str) -> String {
    let subject = BASE64_STANDARD.encode(ISO_2022_JP.encode("仕様変更").0);
    format!(
        "Received: by mx.example.test\r\nFrom: Sato <sato@example.test>\r\nTo: dev@example.test\r\n\
         Subject: =?ISO-2022-JP?B?{subject}?=\r\nDate: Wed, 1 Apr 2026 09:30:00 +0900\r\nMIME-Version: 1.0\r\n{body}"
    )
}

pub fn with_attachment() -> String {
    let forwarded =
        format!("Content-Type: message/rfc822\r\n\r\n{}", mail(&part("Content-Type: text/html", REQUEST)));
    mail(&multipart("mixed", &[forwarded, part("Content-Type: text/csv; name=a.csv", "a,b")]))
}

const HEADERS: &str = "Subject: 仕様変更\nFrom: Sato <sato@example.test>\nTo: dev@example.test\nDate: 2026-04-01T09:30:00+09:00\n";

#[tokio::test]
async fn a_mail_reads_the_same_whatever_its_charset_is_or_claims_to_be() {
    let file = Attached::new("", []).await;
    for (name, encoding, label) in [
        ("a.eml", UTF_8, "; charset=utf-8"),
        ("a.EML", ISO_2022_JP, "; charset=\"ISO-2022-JP\""),
        ("a.eml", SHIFT_JIS, "; charset=CP932"),
        ("a.eml", SHIFT_JIS, "; charset=iso-2022-jp"),
        ("a.eml", ISO_2022_JP, "; charset=us-ascii"),
        ("saved.txt", EUC_JP, ""),
    ] {
        let body = part(&format!("Content-Type: text/plain{label}"), encoding.encode(REQUEST).0);
        file.replace(name, mail(&body).into());
        let answer = file.get(json!({})).await;
        assert_eq!(answer.json["text"], format!("{HEADERS}{REQUEST}\n"), "{} as {label}", encoding.name());
        assert_eq!(unread(&answer), "");
    }
}

#[tokio::test]
async fn a_mailbox_gives_each_mail_with_its_flowed_lines_joined() {
    let flowed =
        mail("Content-Type: text/plain; charset=utf-8; format=flowed; delsp=yes\r\n\r\n上限は5 \r\n0件\r\n");
    let printable = mail(
        "Content-Type: text/plain; charset=utf-8\r\nContent-Transfer-Encoding: quoted-printable\r\n\r\n=E5=\r\n=8F=AF\r\n",
    );
    let mailbox =
        [flowed, printable].map(|mail| format!("From a Wed Apr  1 09:30:00 2026\n{mail}\n")).concat();
    assert_eq!(read("a.mbox", mailbox).await.json["text"], format!("{HEADERS}上限は50件\n{HEADERS}可\n"));
}

#[tokio::test]
async fn a_mail_shows_its_html_and_what_it_forwards_and_gives_attachments_and_pictures_as_parts() {
    let page = "<p>上限は<s>20</s><span style='color:red'>50</span>件<img src='cid:shot' alt='画面'>";
    let picture = made::encoded(RgbImage::new(9, 9), ImageFormat::Png);
    let shown = multipart(
        "alternative",
        &[
            part("Content-Type: text/plain; charset=utf-8", "上限は2050件"),
            multipart(
                "related",
                &[
                    part("Content-Type: text/html; charset=utf-8", page),
                    part("Content-Type: image/png; name=a.png\r\nContent-ID: <shot>", picture),
                ],
            ),
        ],
    );
    let word = Word { body: Word::paragraph("", "期限は七日"), ..Word::default() }.bytes();
    let table = |row| part("Content-Type: text/csv; name=a.csv", SHIFT_JIS.encode(row).0);
    let parts = [
        shown,
        part(
            "Content-Type: application/octet-stream\r\nContent-Disposition: attachment; filename*=utf-8''%E4%BB%95%E6%A7%98.docx",
            word,
        ),
        table("保存件数,五十件までとします\n"),
        table("並び順,新しい順とします\n"),
        format!("Content-Type: message/rfc822\r\n\r\n{}", mail(&part("Content-Type: text/plain", REQUEST))),
    ];
    let file = Attached::new("依頼.eml", mail(&multipart("mixed", &parts))).await;
    let whole = file.get(json!({})).await;
    let text = format!(
        "{HEADERS}上限は~~20~~[red: 50]件[picture 1: 画面]\nAttachment: 仕様.docx\nAttachment: a.csv\nAttachment: (3) a.csv\n\
         (A forwarded mail follows.)\n{HEADERS}{REQUEST}\n(The forwarded mail ends here.)\n"
    );
    assert_eq!(whole.json["text"], text);
    assert!(unread(&whole).contains("attachments are only named") && unread(&whole).contains("pictures"));
    for (name, text) in [
        ("仕様.docx", "期限は七日\n"),
        ("a.csv", "保存件数,五十件までとします\n"),
        ("(3) a.csv", "並び順,新しい順とします\n"),
    ] {
        let answer = file.part(name).await;
        assert_eq!((&answer.json["entry"], &answer.json["text"]), (&json!(name), &json!(text)));
    }
    assert_eq!(file.part("picture 1").await.image["mimeType"], "image/png");
}

#[tokio::test]
async fn a_mail_that_is_cut_short_says_so() {
    let parts = [part("Content-Type: text/plain", REQUEST), part("Content-Type: text/plain", REQUEST)];
    let whole = mail(&multipart("mixed", &parts));
    for end in [whole.len() - 30, whole.rfind("--mixed\r\n").unwrap()] {
        let answer = read("a.eml", &whole[..end]).await;
        assert!(unread(&answer).contains("damaged"), "{answer:?}");
    }
}

#[tokio::test]
async fn a_workbook_saved_as_one_web_page_keeps_its_sheets_and_styles() {
    let saved = |media_type: &str, path: &str, body: &str| {
        let headers =
            format!("Content-Location: file:///C:/x/{path}\r\nContent-Type: {media_type}; charset=shift_jis");
        part(&headers, SHIFT_JIS.encode(body).0)
    };
    let list = r#"<!--[if gte mso 9]><xml><x:ExcelWorksheet><x:Name>画面</x:Name>
        <x:WorksheetSource HRef="a.files/sheet001.htm"/></x:ExcelWorksheet></xml><![endif]-->
        <frameset><frame src="a.files/sheet001.htm"></frameset>"#;
    let parts = [
        saved("text/html", "a.htm", list),
        saved("text/css", "a.files/stylesheet.css", ".xl65 {text-decoration:line-through}"),
        saved("text/html", "a.files/sheet001.htm", "<table><tr><td>上限<td class=xl65>20<td>50</table>"),
        saved("text/xml", "a.files/filelist.xml", "<xml/>"),
    ];
    for name in ["a.mht", "a.xls"] {
        let answer = read(name, format!("MIME-Version: 1.0\r\n{}", multipart("related", &parts))).await;
        assert_eq!(answer.json["sheets"], json!([{"name": "画面", "text": "上限|~~20~~|50\n"}]));
        assert_eq!(unread(&answer), "");
    }
}

#[tokio::test]
async fn text_under_an_office_name_reads_as_office_would_show_it() {
    let page =
        "<meta charset=shift_jis><table><tr><td>上限<td><del>20</del><td style='display:none'>30</table>";
    let xml = r#"<?xml version="1.0"?><Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet"/>"#;
    let utf16 = |text: &str| Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    let file = Attached::new("", []).await;
    for (name, bytes, text, omission) in [
        ("a.xls", SHIFT_JIS.encode(page).0.into_owned(), "上限|~~20~~|[hidden: 30]\n", ""),
        ("a.doc", utf16(&format!("\u{feff}{page}")), "上限|~~20~~|[hidden: 30]\n", ""),
        ("a.html", page.into(), page, ""),
        ("a.xls", utf16("\u{feff}上限\t50\r\n"), "上限\t50\r\n", ""),
        ("a.doc", br"{\rtf1\ansicpg932 \'8c\'dc{\strike 3}\par}".into(), "五~~3~~\n", ""),
        ("a.xls", xml.into(), xml, "XML source"),
    ] {
        file.replace(name, bytes);
        let answer = file.get(json!({})).await;
        assert_eq!(answer.json["text"], text, "{name}");
        assert!(unread(&answer).contains(omission) && unread(&answer).is_empty() == omission.is_empty());
    }
}

#[tokio::test]
async fn nuls_do_not_make_a_table_unreadable() {
    for encoding in [UTF_8, SHIFT_JIS] {
        let bytes = encoding.encode("項目,説明\r\n保存件数\0\0\0,五十件までとします\0\r\n\0\0\0\0").0;
        assert_eq!(read("a.csv", bytes).await.json["text"], "項目,説明\r\n保存件数␀,五十件までとします␀\r\n");
    }
}
