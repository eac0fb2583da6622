//! Excel workbooks keep their meaning. Every file here is made by the test that reads it.

mod biff;
mod cells;
mod drawings;
mod limits;
mod numbers;
mod old_format;
mod parts;
mod seen;

use rust_xlsxwriter::{Workbook, Worksheet, XlsxError};
use serde_json::json;

use crate::support::{Answer, App};

async fn read_with(app: &App, bytes: Vec<u8>) -> Answer {
    let name = if bytes.starts_with(b"PK") { "仕様.xlsx" } else { "仕様.xls" };
    app.attach([(name, bytes)]);
    app.ok("get_issue_attachment", json!({"issueKey": "MOONGIFT-3", "attachmentId": 90})).await
}

async fn read(bytes: Vec<u8>) -> Answer {
    read_with(&App::start(&[]).await, bytes).await
}

/// The lines of the first sheet.
fn lines(answer: &Answer) -> Vec<&str> {
    answer.json["sheets"][0]["text"].as_str().unwrap_or_else(|| panic!("{answer:?}")).lines().collect()
}

fn says(answer: &Answer, words: &str) -> bool {
    answer.note.contains(words) || answer.text.contains(words)
}

/// An `.xlsx` file of one sheet.
fn xlsx(fill: impl FnOnce(&mut Worksheet) -> Result<&mut Worksheet, XlsxError>) -> Vec<u8> {
    let mut book = Workbook::new();
    fill(book.add_worksheet()).unwrap();
    book.save_to_buffer().unwrap()
}
