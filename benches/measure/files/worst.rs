//! The function's time and peak memory on files at its limits, and on some beyond them.

use image::{GrayImage, ImageFormat, Luma, Rgb, RgbImage, Rgba, RgbaImage};
use rust_xlsxwriter::Workbook;
use serde_json::json;

use super::Bench;
use super::made::{self, Page, Slide, Word};
use super::memory::MemoryUse;
use crate::process::cpu_millis;
use crate::report::Report;

const TEMPLATE: &str = include_str!("../../../template.yaml");
/// Lambda gives a function of this size one whole core, and a smaller one its share.
const MEGABYTES_FOR_A_CORE: f64 = 1769.0;
const MAX_BYTES: usize = 32 << 20;
const LINE: &str = "一覧は保存日時の新しい順に並べる。Sort the list by the date saved.";

#[derive(Clone, Copy, PartialEq)]
enum Expected {
    Read,
    Refused,
}

struct Case {
    about: &'static str,
    name: &'static str,
    expected: Expected,
    keyword: &'static str,
    make: fn() -> Vec<u8>,
}

fn read(about: &'static str, name: &'static str, make: fn() -> Vec<u8>) -> Case {
    Case { about, name, expected: Expected::Read, keyword: "", make }
}

fn refused(about: &'static str, name: &'static str, make: fn() -> Vec<u8>) -> Case {
    Case { expected: Expected::Refused, ..read(about, name, make) }
}

fn cases() -> Vec<Case> {
    vec![
        read("Text: 32 MiB of Shift_JIS", "a.log", log),
        Case { keyword: "見つからない", ..read("Text: the same, searched", "a.log", log) },
        read("Word: 149,000 paragraphs", "a.docx", || word(Word::paragraph("", LINE).repeat(149_000))),
        read("Word: a table of 290,000 cells", "a.docx", || {
            const CELL: &str = r#"<w:tc><w:tcPr><w:gridSpan w:val="2"/></w:tcPr></w:tc>"#;
            word(format!("<w:tbl>{}</w:tbl>", format!("<w:tr>{}</w:tr>", CELL.repeat(50)).repeat(5800)))
        }),
        read("Word: 30 MiB of pictures", "a.docx", || {
            let picture = |index| [vec![index], made::noise(1 << 20)].concat();
            Word {
                body: (0..30).map(Word::picture).collect(),
                pictures: (0..30).map(picture).collect(),
                ..Word::default()
            }
            .bytes()
        }),
        read("PowerPoint: 3,000 slides of 30 shapes", "a.pptx", || {
            let shapes = (0..30).map(|id| Slide::shape(id, "", "", LINE)).collect::<String>()
                + &Slide::arrow(1, 2, "tailEnd");
            made::deck(&vec![Slide { shapes, ..Slide::default() }; 3000])
        }),
        read("PDF: 3,000 full pages", "a.pdf", || {
            let lines: String = (0..60).map(|line| Page::text(20, 20 + line * 12, 10, LINE)).collect();
            made::pdf(&vec![Page::of(lines); 3000])
        }),
        read("PDF: 1,000 pages that share a 1 MB letterhead", "a.pdf", || {
            let letterhead: String =
                (0..50_000).map(|at| Page::line((at % 500, 800), (at % 500 + 3, 810))).collect();
            made::pdf_sharing(&vec![Page::of(Page::text(20, 20, 10, LINE)); 1000], &letterhead, "")
        }),
        read("PDF: a drawing of a million lines", "a.pdf", || {
            let lines: String =
                (0..1_000_000).map(|at| Page::line((at % 590, at % 830), (at % 590 + 5, at % 830))).collect();
            made::pdf(&[Page::of(lines + &Page::text(20, 20, 10, LINE))])
        }),
        read("Excel: a million cells", "a.xlsx", || workbook(50_000, 20, "保存")),
        read("Excel: a 32,000-character text in 3,000 cells", "a.xlsx", || {
            workbook(3000, 1, &"長".repeat(32_000))
        }),
        read("draw.io: 99,000 shapes and arrows", "a.drawio", || {
            let pair = |id| {
                format!(r#"<mxCell id="{id}" value="{LINE}"/><mxCell edge="1" source="{id}" target="0"/>"#)
            };
            format!("<mxfile><diagram>{}</diagram></mxfile>", (0..49_500).map(pair).collect::<String>())
                .into()
        }),
        read("Zip: 20,000 entries", "a.zip", || {
            made::zip((0..20_000).map(|at| (format!("資料/{at}.txt"), "")))
        }),
        read("Image: a photo of 50 megapixels", "a.jpg", || {
            let photo = RgbImage::from_fn(8160, 6120, |x, y| Rgb([x as u8, y as u8, ((x * y) >> 6) as u8]));
            made::encoded(photo, ImageFormat::Jpeg)
        }),
        read("Image: a screenshot of 2560×15000", "a.png", || {
            let shade = |x: u32, y: u32| if (x / 3 * 7 + y / 3 * 13).is_multiple_of(11) { 0 } else { 255 };
            made::encoded(
                RgbaImage::from_fn(2560, 15_000, |x, y| Rgba([shade(x, y), shade(x, y), 255, 255])),
                ImageFormat::Png,
            )
        }),
        read("Image: 30 MB of noise", "a.png", || {
            made::encoded(
                RgbImage::from_raw(3200, 3200, made::noise(3200 * 3200 * 3)).unwrap(),
                ImageFormat::Png,
            )
        }),
        refused("Beyond: 33 MiB", "a.pdf", || vec![0; 33 << 20]),
        read("PowerPoint: a slide of 50,000 connectors", "a.pptx", || {
            let shapes = Slide::shape(1, "", "", LINE)
                + &Slide::shape(2, "", "", LINE)
                + &Slide::arrow(1, 2, "tailEnd").repeat(50_000);
            made::deck(&[Slide { shapes, ..Slide::default() }])
        }),
        refused("Beyond: a PDF that unpacks to 500 MiB", "a.pdf", || {
            made::pdf(&[Page::of(" ".repeat(500 << 20))])
        }),
        refused("Beyond: an image of 100 megapixels", "a.png", || {
            made::encoded(GrayImage::from_pixel(10_000, 10_000, Luma([0])), ImageFormat::Png)
        }),
    ]
}

fn log() -> Vec<u8> {
    let line = encoding_rs::SHIFT_JIS.encode(&format!("{LINE}\r\n")).0.into_owned();
    line.repeat(MAX_BYTES / line.len())
}

fn word(body: String) -> Vec<u8> {
    Word { body, ..Word::default() }.bytes()
}

fn workbook(rows: u32, columns: u16, text: &str) -> Vec<u8> {
    let mut book = Workbook::new();
    let sheet = book.add_worksheet();
    for row in 0..rows {
        sheet.write_row(row, 0, vec![text; columns.into()]).unwrap();
    }
    book.save_to_buffer().unwrap()
}

fn setting(name: &str) -> f64 {
    TEMPLATE
        .lines()
        .find_map(|line| line.trim().strip_prefix(name)?.trim().parse().ok())
        .expect("the template sets it")
}

pub async fn run(bench: &Bench<'_>, report: &mut Report) {
    let (megabytes, timeout) = (setting("MemorySize:"), setting("Timeout:"));
    let share = (megabytes / MEGABYTES_FOR_A_CORE).min(1.0);
    for Case { about, name, expected, keyword, make } in cases() {
        let mut reader = bench.reader(name, make()).await;
        let answer = reader.get(json!({"keyword": keyword})).await;
        let outcome =
            if answer.json["unread"][0]["what"] == "this file" { Expected::Refused } else { Expected::Read };
        let (cpu, memory) = (cpu_millis(&reader.function.child) / 1000.0, answer.memory);
        let mut figures = format!("{cpu:.2} s of CPU, so {:.1} s at {megabytes} MB; {memory}", cpu / share);
        if outcome != expected {
            figures += &format!("; unexpected answer: {}", answer.note);
        }
        let most_time = timeout / 3.0;
        let holds = outcome == expected && cpu / share <= most_time && memory.is_within_bounds();
        report.goal(about, figures, &format!("{most_time:.0} s, {}", MemoryUse::goal()), holds);
    }
}
