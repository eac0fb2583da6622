//! Files that are damaged or past a limit.

use std::io::{Cursor, Read};
use std::time::{Duration, Instant};

use image::{ImageFormat, RgbImage};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::json;

use super::made::{self, Word};
use super::{Attached, SAVED, diagrams, office, pdf, read, unread, wrapped};

#[tokio::test]
async fn what_cannot_be_read_gets_its_name_size_link_and_reason() {
    let mut huge_bitmap = made::encoded(RgbImage::new(1, 1), ImageFormat::Bmp);
    huge_bitmap[18..26].copy_from_slice(&[20_000_u32.to_le_bytes(); 2].concat());
    let cut = |mut bytes: Vec<u8>| bytes.drain(..bytes.len() / 2).collect::<Vec<_>>();
    for (name, bytes, reason) in [
        ("cut.xlsx", b"PK\x03\x04 cut short".to_vec(), "damaged"),
        ("cut.docx", cut(office::specification()), "damaged"),
        ("cut.drawio", cut(diagrams::compressed()), "damaged"),
        ("cut.png", cut(made::encoded(RgbImage::new(90, 90), ImageFormat::Png)), "damaged"),
        ("empty.pdf", b"%PDF-1.4\n%%EOF\n".to_vec(), "damaged"),
        ("fake.png", b"<html>".to_vec(), "no PNG"),
        ("huge.bmp", huge_bitmap, "memory"),
        ("core.dump", vec![0, 1, 2, 0], "not text"),
        ("demo.mp4", vec![0], "only text, images"),
        ("huge.pdf", vec![0; (32 << 20) + 1], "over the limit"),
    ] {
        let answer = read(name, bytes).await;
        assert!(unread(&answer).contains(reason) && answer.note.contains(reason), "{answer:?}");
        assert!(answer.json["name"] == name && answer.json["url"].is_string() && answer.image.is_null());
        assert_eq!(
            answer.requests.len() == 1,
            ["demo.mp4", "huge.pdf"].contains(&name),
            "{name} is downloaded only if it may be read"
        );
    }
}

#[tokio::test]
async fn a_small_file_that_unpacks_to_too_much_is_refused() {
    let body = format!("<w:p/>{}", " ".repeat(1 << 20)).repeat(129);
    let answer = read("a.docx", Word { body, ..Word::default() }.bytes()).await;
    assert!(unread(&answer).contains("unpacks to more than 128 MiB"), "{answer:?}");
}

#[derive(Clone, Debug)]
enum Harm {
    Cut(Index),
    Overwrite(Vec<(Index, u8)>),
    Repeat(Index, Index),
}

impl Harm {
    fn any() -> impl Strategy<Value = Self> {
        prop_oneof![
            any::<Index>().prop_map(Self::Cut),
            prop::collection::vec(any::<(Index, u8)>(), 1..8).prop_map(Self::Overwrite),
            any::<(Index, Index)>().prop_map(|(from, to)| Self::Repeat(from, to)),
        ]
    }

    fn done_to(&self, mut bytes: Vec<u8>) -> Vec<u8> {
        let size = bytes.len();
        match self {
            _ if size == 0 => {}
            Self::Cut(end) => bytes.truncate(end.index(size)),
            Self::Overwrite(changes) => changes.iter().for_each(|(at, byte)| bytes[at.index(size)] = *byte),
            Self::Repeat(from, to) => bytes = [&bytes[..to.index(size)], &bytes[from.index(size)..]].concat(),
        }
        bytes
    }
}

fn entries(archive: &[u8]) -> Option<Vec<(String, Vec<u8>)>> {
    let mut archive = zip::ZipArchive::new(Cursor::new(archive)).ok()?;
    let count = archive.len();
    let entry = |index| {
        let (mut entry, mut bytes) = (archive.by_index(index).unwrap(), Vec::new());
        entry.read_to_end(&mut bytes).unwrap();
        (String::from_utf8_lossy(entry.name_raw()).into_owned(), bytes)
    };
    Some((0..count).map(entry).collect())
}

#[test]
fn cut_or_corrupted_files_neither_crash_nor_hang() {
    let image = |format| made::encoded(RgbImage::from_raw(16, 16, made::noise(768)).unwrap(), format);
    let mut files = vec![
        ("a.docx".to_owned(), office::specification()),
        ("a.pptx".into(), office::deck()),
        ("a.pdf".into(), pdf::specification()),
        ("a.drawio".into(), diagrams::plain()),
        ("b.drawio".into(), diagrams::compressed()),
        ("a.eml".into(), wrapped::with_attachment().into()),
        (
            "a.rtf".into(),
            br"{\rtf1{\colortbl;\red255;}\trowd\cellx9\intbl\cf1 \'82\u20877?{\footnote a}\cell\row}".into(),
        ),
        (
            "a.xls".into(),
            "<style>.a{color:red}</style><table><tr><td rowspan=2 class=a>値<td><ol><li>x<tr><td>y".into(),
        ),
        ("a.zip".into(), made::zip([("a.txt", "値")])),
    ];
    let formats =
        [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::Gif, ImageFormat::WebP, ImageFormat::Bmp];
    files.extend(formats.map(|format| (format!("a.{}", format.extensions_str()[0]), image(format))));
    files.extend([SAVED, office::SAVED_2003].into_iter().flat_map(|saved| entries(saved).unwrap()));

    let runtime = tokio::runtime::Runtime::new().unwrap();
    let attached = runtime.block_on(Attached::new("", []));
    for (name, bytes) in files {
        let config = Config {
            cases: 40,
            rng_seed: RngSeed::Fixed(12),
            failure_persistence: None,
            ..Config::default()
        };
        let check = |(harm, entry): (Harm, Option<Index>)| {
            // Harm to a package seldom gets past its checksums, so half of it is done to an entry before packing.
            let harmed = match (entries(&bytes), entry) {
                (Some(mut entries), Some(entry)) => {
                    let (_, content) = entry.get_mut(&mut entries);
                    *content = harm.done_to(content.clone());
                    made::zip(entries)
                }
                _ => harm.done_to(bytes.clone()),
            };
            attached.replace(&name, harmed);
            let started = Instant::now();
            let answer = runtime.block_on(attached.0.call("get_file", Attached::arguments(json!({}))));
            prop_assert!(
                !answer.is_error
                    && !unread(&answer).contains("reader failed")
                    && started.elapsed() < Duration::from_secs(8),
                "{name}: {answer:?}"
            );
            Ok(())
        };
        TestRunner::new(config).run(&(Harm::any(), any::<Option<Index>>()), check).unwrap();
    }
}
