//! Attachments as something that a model can read.

use std::io::{Cursor, Write};

use backlog_mcp::internal::{Fault, shapes};
use base64::prelude::*;
use rust_xlsxwriter::{ExcelDateTime, Format, Shape, Workbook};
use serde_json::json;

use crate::support::{Answer, App, event};

async fn fetch(app: &App, id: u64) -> Answer {
    app.ok("get_issue_attachment", json!({"issueKey": "MOONGIFT-3", "attachmentId": id})).await
}

async fn read(name: &str, bytes: impl Into<Vec<u8>>) -> Answer {
    let app = App::start(&[]).await;
    attach(&app, name, bytes.into());
    fetch(&app, 90).await
}

fn attach(app: &App, name: &str, bytes: Vec<u8>) {
    app.edit("MOONGIFT-3", json!({"attachments": [shapes::attachment(90, name, bytes.len())]}));
    app.sample.space().content.files.insert(90, bytes.into());
}

#[tokio::test]
async fn each_kind_in_the_sample_is_read_in_its_own_way() {
    let app = App::start(&[]).await;
    let image = fetch(&app, 81).await.image;
    assert_eq!(image["mimeType"], "image/png");
    assert_eq!(
        BASE64_STANDARD.decode(image["data"].as_str().unwrap()).unwrap(),
        app.sample.space().content.files[&81]
    );
    assert!(fetch(&app, 82).await.json["text"].as_str().unwrap().starts_with("ケース,保存件数"));
    assert!(
        fetch(&app, 83).await.json["sheets"][0]["text"]
            .as_str()
            .unwrap()
            .starts_with("項目|型|説明\nlimit|整数|")
    );
    let pdf = fetch(&app, 84).await;
    assert_eq!(
        pdf.json,
        json!({"id": 84, "name": "問い合わせ集計.pdf", "size": 15, "url": format!("{}/view/MOONGIFT-3", app.sample.url)})
    );
    assert!(pdf.requests.len() == 1 && pdf.note.contains("not shown"));
    let bytes = app
        .ok("get_issue_attachment", json!({"issueId": 1003, "attachmentId": 84, "format": "base64"}))
        .await;
    assert_eq!(bytes.json["content"], BASE64_STANDARD.encode("%PDF-1.4\n%%EOF\n"));
}

#[tokio::test]
async fn text_reads_the_same_in_every_encoding() {
    const TEXT: &str = "項目,説明\r\n保存件数,一覧に表示する記事の数です。\r\n";
    let utf16 = [0xFF, 0xFE].into_iter().chain(TEXT.encode_utf16().flat_map(u16::to_le_bytes)).collect();
    let legacy = [encoding_rs::SHIFT_JIS, encoding_rs::EUC_JP, encoding_rs::ISO_2022_JP]
        .map(|encoding| encoding.encode(TEXT).0.into_owned());
    for bytes in [TEXT.into(), format!("\u{feff}{TEXT}").into_bytes(), utf16].into_iter().chain(legacy) {
        assert_eq!(read("仕様.CSV", bytes).await.json["text"], TEXT);
    }
}

#[tokio::test]
async fn a_workbook_is_a_table_for_each_sheet() {
    let mut book = Workbook::new();
    let sheet = book.add_worksheet().set_name("画面").unwrap();
    sheet.write(2, 3, "a|b\n次の行").unwrap().write(2, 9, 0.1 + 0.2).unwrap();
    sheet
        .write_with_format(
            1_000_000,
            16_000,
            ExcelDateTime::from_ymd(2026, 4, 1).unwrap(),
            &Format::new().set_num_format("yyyy/m/d"),
        )
        .unwrap();
    book.add_worksheet().set_name("API").unwrap().write(0, 0, 20).unwrap();
    let sheets = json!([{"name": "画面", "text": "a\\|b<br>次の行|0.3\n||2026-04-01\n"}, {"name": "API", "text": "20\n"}]);
    assert_eq!(read("仕様.xlsx", book.save_to_buffer().unwrap()).await.json["sheets"], sheets);
}

#[tokio::test]
async fn a_workbook_shows_what_is_struck_out_hidden_or_drawn() {
    let (plain, struck) = (Format::new(), Format::new().set_font_strikethrough());
    let mut book = Workbook::new();
    let sheet = book.add_worksheet().set_name("仕様").unwrap();
    sheet.write_rich_string(0, 0, &[(&plain, "上限は"), (&struck, "20"), (&plain, "50件")]).unwrap();
    sheet.write_with_format(1, 0, "廃止", &struck).unwrap();
    sheet
        .write_rich_string_with_format(1, 1, &[(&plain, "旧"), (&Format::new().set_bold(), "新")], &struck)
        .unwrap();
    sheet.write_with_format(2, 0, 0.07, &Format::new().set_num_format("0%")).unwrap();
    sheet.write_with_format(2, 1, 0.5, &Format::new().set_num_format_index(9)).unwrap();
    sheet.insert_shape(5, 0, &Shape::textbox().set_text("保存 & 戻る\n確認する")).unwrap();
    book.add_worksheet().set_name("旧仕様").unwrap().set_hidden(true).write(0, 0, "古い").unwrap();
    let sheets = json!([
        {"name": "仕様", "text": "上限は~~20~~50件\n~~廃止~~|~~旧~~新\n7%|50%\n"},
        {"name": "旧仕様", "hidden": true, "text": "古い\n"},
        {"name": "(shapes)", "text": "保存 & 戻る\n確認する\n"},
    ]);
    assert_eq!(read("仕様.xlsx", book.save_to_buffer().unwrap()).await.json["sheets"], sheets);
}

#[tokio::test]
async fn what_cannot_be_read_gets_its_name_size_link_and_reason() {
    let mut bomb = zip::ZipWriter::new(Cursor::new(Vec::new()));
    bomb.start_file("xl/sharedStrings.xml", zip::write::SimpleFileOptions::default()).unwrap();
    bomb.write_all(&vec![b' '; 17 << 20]).unwrap();
    for (name, bytes, reason) in [
        ("bomb.xlsx", bomb.finish().unwrap().into_inner(), "unpacks to more than 16 MiB"),
        ("cut.xlsx", b"PK\x03\x04 cut short".to_vec(), "damaged"),
        ("locked.xls", vec![0xD0; 600], "password"),
        ("fake.png", b"<html>".to_vec(), "no PNG"),
        ("core.dump", vec![0, 1, 2, 0], "not text"),
        ("huge.png", vec![0; (4 << 20) + 1], "over the limit"),
    ] {
        let answer = read(name, bytes).await;
        assert!(
            answer.note.contains(reason)
                && answer.json["name"] == name
                && answer.json["url"].is_string()
                && answer.image.is_null(),
            "{answer:?}"
        );
    }
}

#[tokio::test]
async fn a_download_is_capped_whatever_its_size_was_said_to_be() {
    let app = App::start(&[]).await;
    app.fail("attachments/82", Fault::Endless);
    assert!(fetch(&app, 82).await.note.contains("over the limit"));
}

#[tokio::test]
async fn the_largest_image_fits_lambdas_response() {
    let app = App::start(&[]).await;
    attach(
        &app,
        "photo.jpg",
        [0xFF, 0xD8].into_iter().chain(std::iter::repeat(0xFF)).take(4 << 20).collect(),
    );
    let response =
        app.send(&event::call("get_issue_attachment", json!({"issueId": 1003, "attachmentId": 90}))).await;
    assert!((5_500_000..6_000_000).contains(&json!(response.body.to_string()).to_string().len()));
}
