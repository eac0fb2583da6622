//! Whether a `.docx` or `.pptx` fits in memory. Its parser builds the whole document and cannot be stopped,
//! so the package is first streamed through the budget and its content counted.

use std::io::{self, BufRead};

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use crate::formats::xml::attribute;
use crate::formats::{Budget, Unreadable, package};

/// Paragraphs, runs, cells and shapes, each of which takes the parser about a kilobyte.
const MAX_BLOCKS: usize = 300_000;
const MAX_ELEMENTS: usize = 3_000_000;
const MAX_XML_BYTES: u64 = 64 << 20;

#[derive(Default)]
pub(super) struct Survey {
    /// Whether a line with an arrowhead is drawn anywhere.
    pub has_arrows: bool,
    blocks: usize,
    elements: usize,
    xml_bytes: u64,
}

pub(super) fn check(bytes: &[u8], budget: &Budget) -> Result<Survey, Unreadable> {
    let mut survey = Survey::default();
    for embedded in survey.add_package(bytes, budget)? {
        // A damaged object is the parser's to report, beside the text that it can read.
        match survey.add_package(&embedded, budget) {
            Err(Unreadable::TooMuchContent) => return Err(Unreadable::TooMuchContent),
            _ => budget.check()?,
        }
    }
    Ok(survey)
}

impl Survey {
    /// Returns the packages that this one embeds, such as a pasted workbook.
    fn add_package(&mut self, bytes: &[u8], budget: &Budget) -> Result<Vec<Vec<u8>>, Unreadable> {
        let mut package = package::open(bytes)?;
        let mut embedded = Vec::new();
        for index in 0..package.len() {
            let mut entry = budget.reader(package.by_index(index)?);
            let start = entry.fill_buf().map_err(|_| Unreadable::Damaged)?;
            if start.starts_with(b"PK") {
                let mut bytes = Vec::new();
                io::copy(&mut entry, &mut bytes).map_err(|_| Unreadable::Damaged)?;
                embedded.push(bytes);
                continue;
            }
            if start.iter().take(8).any(|byte| *byte == b'<') {
                self.add_xml(&mut entry)?;
            }
            io::copy(&mut entry, &mut io::sink()).map_err(|_| Unreadable::Damaged)?;
        }
        Ok(embedded)
    }

    fn add_xml(&mut self, xml: impl BufRead) -> Result<(), Unreadable> {
        let (mut reader, mut buffer) = (Reader::from_reader(xml), Vec::new());
        reader.config_mut().check_end_names = false;
        let bytes_before = self.xml_bytes;
        loop {
            buffer.clear();
            match reader.read_event_into(&mut buffer) {
                Ok(Event::Eof) | Err(_) => return Ok(()),
                Ok(Event::Start(tag) | Event::Empty(tag)) => {
                    self.elements += 1;
                    self.has_arrows |= is_arrowhead(&tag);
                    self.blocks += usize::from(matches!(
                        tag.local_name().as_ref(),
                        "p" | "r"
                            | "br"
                            | "tab"
                            | "tbl"
                            | "tr"
                            | "tc"
                            | "c"
                            | "sp"
                            | "pic"
                            | "sectPr"
                            | "style"
                    ));
                }
                Ok(_) => {}
            }
            self.xml_bytes = bytes_before + reader.buffer_position();
            if self.blocks > MAX_BLOCKS || self.elements > MAX_ELEMENTS || self.xml_bytes > MAX_XML_BYTES {
                return Err(Unreadable::TooMuchContent);
            }
        }
    }
}

/// In today's drawings, and in those of Word 2003.
fn is_arrowhead(tag: &BytesStart<'_>) -> bool {
    let kind = match tag.local_name().as_ref() {
        "headEnd" | "tailEnd" => attribute(tag, "type"),
        "stroke" => attribute(tag, "endarrow").or_else(|| attribute(tag, "startarrow")),
        _ => None,
    };
    kind.is_some_and(|kind| kind != "none")
}
