//! Small files that cost a parser far more than their size. Each is attached to an issue, which must still come.

use std::io::{Cursor, Write};

use backlog_mcp::internal::{Sample, shapes};
use flate2::Compression;
use flate2::write::ZlibEncoder;
use serde_json::{Value, json};

use super::Bench;
use super::made::{self, Page, Slide};
use super::memory::MemoryUse;
use crate::function::Function;
use crate::report::Report;

struct Case {
    about: &'static str,
    name: &'static str,
    bytes: Vec<u8>,
    /// Otherwise it will do to name the file in `unread`.
    must_be_read: bool,
}

fn cases() -> Vec<Case> {
    let case = |about, name, bytes| Case { about, name, bytes, must_be_read: false };
    let rectangles = Page::of("1 1 9 9 re ".repeat(2_000_000) + "S");
    let shapes = Slide::shape(1, "", "", "A") + &Slide::shape(2, "", "", "B");
    let connectors =
        Slide { shapes: shapes + &Slide::arrow(1, 2, "tailEnd").repeat(50_000), ..Slide::default() };
    vec![
        Case {
            must_be_read: true,
            ..case("PDF: 1,000 pages that share a 1 MB letterhead", "a.pdf", letterhead())
        },
        case("PDF: one path of two million rectangles", "a.pdf", made::pdf(&[rectangles])),
        case("PDF: a chain of 17,000 colour spaces", "a.pdf", colour_spaces()),
        case("Word 97: a million paragraphs", "a.doc", old_word(&"a\r".repeat(1_000_000))),
        case("PowerPoint: a slide of 50,000 connectors", "a.pptx", made::deck(&[connectors])),
        case(
            "RTF: two million groups that never end",
            "a.rtf",
            format!(r"{{\rtf1 a{}", "{".repeat(2_000_000)).into(),
        ),
    ]
}

pub async fn run(bench: &Bench<'_>, report: &mut Report) {
    for Case { about, name, bytes, must_be_read } in cases() {
        let sample = Sample::start().await.unwrap();
        {
            let content = &mut sample.space().content;
            let issue = content.list_mut("issues").iter_mut().find(|issue| issue["issueKey"] == "MOONGIFT-9");
            issue.unwrap()["attachments"] = json!([shapes::attachment(9000, name, bytes.len())]);
            content.files.insert(9000, bytes.into());
        }
        let mut function = Function::start(bench.bootstrap, &sample.url, &bench.secrets, &[]).await;
        let (blocks, memory) =
            MemoryUse::of_call(&mut function, "get_issue", json!({"issueKey": "MOONGIFT-9"})).await;
        let issue: Value = serde_json::Deserializer::from_str(&blocks).into_iter().next().unwrap().unwrap();
        let is_read =
            ["text", "pages", "slides"].iter().any(|field| !issue["attachments"][0][field].is_null());
        let mut unread = issue["unread"].as_array().into_iter().flatten();
        let why =
            unread.find(|entry| entry["call"]["arguments"]["fileId"] == 9000).map(|entry| &entry["why"]);
        let outcome = if is_read { "read".into() } else { why.unwrap_or(&Value::Null).to_string() };
        let holds = (is_read || (why.is_some() && !must_be_read)) && memory.is_within_bounds();
        report.goal(about, format!("{memory}; {outcome}"), &MemoryUse::goal(), holds);
    }
}

/// The objects are numbered from 3, and the last `pages` of them are the pages.
fn pdf(objects: Vec<Vec<u8>>, pages: usize) -> Vec<u8> {
    let end = objects.len() + 3;
    let kids = String::from_iter((end - pages..end).map(|number| format!("{number} 0 R ")));
    let tree = format!("<< /Type /Pages /Kids [{kids}] /Count {pages} /MediaBox [0 0 595 842] >>");
    let (mut file, mut offsets) = (b"%PDF-1.4\n".to_vec(), String::from("0000000000 65535 f \n"));
    for (object, number) in
        ["<< /Type /Catalog /Pages 2 0 R >>".into(), tree.into()].into_iter().chain(objects).zip(1..)
    {
        offsets += &format!("{:010} 00000 n \n", file.len());
        file.extend([format!("{number} 0 obj\n").into(), object, b"\nendobj\n".to_vec()].concat());
    }
    let start = file.len();
    file.extend(
        format!(
            "xref\n0 {end}\n{offsets}trailer\n<< /Size {end} /Root 1 0 R >>\nstartxref\n{start}\n%%EOF\n"
        )
        .bytes(),
    );
    file
}

fn stream(drawing: &str) -> Vec<u8> {
    let mut packer = ZlibEncoder::new(Vec::new(), Compression::new(3));
    packer.write_all(drawing.as_bytes()).unwrap();
    let packed = packer.finish().unwrap();
    [
        format!("<< /Filter /FlateDecode /Length {} >>\nstream\n", packed.len()).as_bytes(),
        &packed,
        b"\nendstream",
    ]
    .concat()
}

fn page(contents: &str, resources: &str) -> Vec<u8> {
    let font = "/Font << /L << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> >>";
    format!("<< /Type /Page /Parent 2 0 R /Contents [{contents}] /Resources << {font} {resources} >> >>")
        .into()
}

const WORDS: &str = "BT /L 12 Tf 72 700 Td (The limit is 50.) Tj ET ";

fn letterhead() -> Vec<u8> {
    let logo = format!("20 800 m {} S ", "21 801 22 803 24 800 c ".repeat((1 << 20) / 23));
    let mut objects = vec![stream(&logo), stream(WORDS)];
    objects.extend(vec![page("3 0 R 4 0 R", ""); 1000]);
    pdf(objects, 1000)
}

fn colour_spaces() -> Vec<u8> {
    const COUNT: usize = 17_000;
    let mut objects =
        Vec::from_iter((4..COUNT + 4).map(|base| format!("[/Indexed {base} 0 R 0 <00>]").into_bytes()));
    objects.extend(["/DeviceGray".into(), stream(&format!("/C cs 0 sc {WORDS}"))]);
    objects.push(page(&format!("{} 0 R", COUNT + 4), "/ColorSpace << /C 3 0 R >>"));
    pdf(objects, 1)
}

/// The least that [MS-DOC] needs: a header, ASCII text, and a table of one piece that points to the text.
fn old_word(text: &str) -> Vec<u8> {
    const TEXT_AT: u32 = 2048;
    const ONE_BYTE_CHARACTERS: u32 = 1 << 30;
    let length = text.len() as u32;
    let place = (TEXT_AT * 2) | ONE_BYTE_CHARACTERS;
    let pieces = [
        &[2][..],
        &16_u32.to_le_bytes(),
        &[0; 4],
        &length.to_le_bytes(),
        &[0; 2],
        &place.to_le_bytes(),
        &[0; 2],
    ]
    .concat();
    let mut main = vec![0; TEXT_AT as usize];
    // The magic number with the version, the text's length, and the size of the table of pieces.
    for (at, value) in [(0, 0x00C1_A5EC), (0x4C, length), (0x1A6, pieces.len() as u32)] {
        main[at..at + 4].copy_from_slice(&value.to_le_bytes());
    }
    main.extend(text.bytes());
    let mut file = cfb::CompoundFile::create_with_version(cfb::Version::V3, Cursor::new(Vec::new())).unwrap();
    for (name, bytes) in [("WordDocument", main), ("0Table", pieces)] {
        let mut entry = file.create_stream(name).unwrap();
        entry.write_all(&bytes).and_then(|()| entry.flush()).unwrap();
    }
    file.into_inner().into_inner()
}
