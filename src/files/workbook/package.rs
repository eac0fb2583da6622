//! What an `.xlsx` archive holds that `calamine` does not report: struck-out runs of text, shapes and pictures.

use std::io::{Cursor, Write};

use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use super::{OWN_FONT, STRUCK};
use crate::files::{Budget, Unreadable};

pub(super) struct Package {
    /// The same workbook, with struck-out runs marked in its text.
    pub archive: Vec<u8>,
    /// A line for each paragraph.
    pub shapes: String,
    pub has_pictures: bool,
}

pub(super) fn open(bytes: &[u8], budget: &mut Budget) -> Result<Package, Unreadable> {
    let mut packed = ZipArchive::new(Cursor::new(bytes)).map_err(|_| Unreadable::Damaged)?;
    let mut marked = ZipWriter::new(Cursor::new(Vec::new()));
    let (mut shapes, mut has_pictures) = (String::new(), false);
    for at in 0..packed.len() {
        let entry = packed.by_index(at).map_err(|_| Unreadable::Damaged)?;
        let name = String::from_utf8_lossy(entry.name_raw()).into_owned();
        if name.starts_with("xl/media/") {
            has_pictures = true;
            continue;
        }
        let mut part = budget.unpack(entry)?;
        if let Some(xml) = str::from_utf8(&part).ok().filter(|_| name.ends_with(".xml")) {
            if name.starts_with("xl/drawings/") {
                shapes += &paragraphs(&with_runs_marked(xml)?)?.replace(OWN_FONT, "");
            } else if xml.contains("rPr") {
                part = with_runs_marked(xml)?.into_bytes();
            }
        }
        let stored = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
        marked.start_file(name, stored).map_err(|_| Unreadable::Damaged)?;
        marked.write_all(&part).map_err(|_| Unreadable::Damaged)?;
    }
    Ok(Package {
        archive: marked.finish().map_err(|_| Unreadable::Damaged)?.into_inner(),
        shapes,
        has_pictures,
    })
}

/// In cells and shapes alike, a run `r` may have a font `rPr`, and then has its text `t`.
fn with_runs_marked(xml: &str) -> Result<String, Unreadable> {
    let xml = xml.trim_start_matches('\u{feff}');
    let (mut reader, mut marked, mut font, mut strike) = (Reader::from_str(xml), String::new(), "", "");
    loop {
        let from = reader.buffer_position() as usize;
        let event = reader.read_event().map_err(|_| Unreadable::Damaged)?;
        let written = xml.get(from..reader.buffer_position() as usize).ok_or(Unreadable::Damaged)?;
        match event {
            Event::Eof => return Ok(marked),
            Event::Start(tag) if tag.local_name().as_ref() == "t" => marked.extend([written, font, strike]),
            Event::End(tag) if tag.local_name().as_ref() == "t" => {
                marked.extend([strike, written]);
                (font, strike) = ("", "");
            }
            Event::Start(tag) | Event::Empty(tag) => {
                marked += written;
                match tag.local_name().as_ref() {
                    "r" | "si" => (font, strike) = ("", ""),
                    "rPr" => font = OWN_FONT,
                    _ => {}
                }
                strike = if strikes(&tag) { STRUCK } else { strike };
            }
            _ => marked += written,
        }
    }
}

fn strikes(tag: &BytesStart<'_>) -> bool {
    let attribute = |name| tag.try_get_attribute(name).ok().flatten().map(|attribute| attribute.value);
    match tag.local_name().as_ref() {
        "strike" => attribute("val").is_none_or(|on| on != "0" && on != "false"),
        "rPr" => attribute("strike").is_some_and(|kind| kind != "noStrike"),
        _ => false,
    }
}

fn paragraphs(xml: &str) -> Result<String, Unreadable> {
    let (mut reader, mut text) = (Reader::from_str(xml), String::new());
    loop {
        match reader.read_event().map_err(|_| Unreadable::Damaged)? {
            Event::Eof => return Ok(text),
            Event::Start(tag) if tag.local_name().as_ref() == "t" => {
                let escaped = reader.read_text(tag.name()).map_err(|_| Unreadable::Damaged)?;
                text += &unescape(&escaped).map_err(|_| Unreadable::Damaged)?;
            }
            Event::End(tag)
                if tag.local_name().as_ref() == "p" && !text.is_empty() && !text.ends_with('\n') =>
            {
                text.push('\n')
            }
            _ => {}
        }
    }
}
