//! Word and PowerPoint files, old and new, as text under headings or on slides.

mod blocks;
mod measure;
mod numbering;
mod slides;

use std::io::Cursor;

use bytes::Bytes;
use office_oxide::doc::DocError;
use office_oxide::ir::{DocumentIR, Element, inline_to_text};
use office_oxide::options::ParseOptions;
use office_oxide::ppt::PptError;
use office_oxide::{DocumentFormat, OfficeError};

use super::budget::MAX_UNPACKED;
use super::{Budget, Unreadable, part};
use crate::document::{Aside, Block, Document, Layout, Omission, Part, Text};
use blocks::Converter;
use numbering::HeadingNumbers;

const MAX_TEXT_CHARS: usize = 8 << 20;
/// The crate derives its bounds on copied pictures and padded tables from this.
const MEMORY_BYTES: u64 = 256 << 20;

pub(super) fn read(
    bytes: Bytes,
    format: DocumentFormat,
    wanted: Option<&str>,
    budget: &Budget,
) -> Result<Document, Unreadable> {
    let is_package = matches!(format, DocumentFormat::Docx | DocumentFormat::Pptx);
    let survey = if is_package { measure::check(&bytes, budget)? } else { measure::Survey::default() };
    let document = office_oxide::Document::from_reader_with(Cursor::new(bytes.clone()), format, &options())?;
    budget.check_time()?;
    let content = document.to_ir();
    let mut converter = Converter::new(&content);
    let mut omissions = Vec::new();
    let (layout, parts) = match format {
        DocumentFormat::Docx | DocumentFormat::Doc => {
            omissions.extend(survey.has_arrows.then_some(Omission::Arrows));
            let numbers = document.as_docx().map(HeadingNumbers::of).unwrap_or_default();
            (Layout::Prose, body_and_margins(&content, numbers, &mut converter))
        }
        _ => {
            let drawings = match document.as_pptx() {
                Some(deck) => slides::drawings(deck, &bytes, budget)?,
                None => Vec::new(),
            };
            omissions
                .extend(drawings.iter().any(|slide| slide.has_loose_arrows).then_some(Omission::LooseArrows));
            (Layout::Slides, slides::parts(&content, &drawings, &mut converter))
        }
    };
    if let Some(wanted) = part::wanted_picture(wanted, converter.pictures.len()) {
        return wanted.read(Bytes::copy_from_slice(converter.pictures[wanted.index]), budget);
    }
    omissions.extend((!converter.pictures.is_empty()).then_some(Omission::Pictures));
    omissions.extend(content.metadata.text_truncated.then_some(Omission::Incomplete));
    omissions.extend((format == DocumentFormat::Ppt).then_some(Omission::PptStyles));
    Ok(part::narrowed(Document::new(layout, parts).omitting(omissions), wanted))
}

/// The defaults leave out hidden text and what a tracked change deleted, as Word does once changes are accepted.
fn options() -> ParseOptions {
    let mut options = ParseOptions::default();
    options.limits.package_bytes = MAX_UNPACKED;
    options.limits.embedded_depth = 1;
    options.limits.text_chars = MAX_TEXT_CHARS;
    options.limits.memory_bytes = MEMORY_BYTES;
    options
}

impl From<OfficeError> for Unreadable {
    fn from(error: OfficeError) -> Self {
        match error {
            OfficeError::Doc(DocError::Encrypted) | OfficeError::Ppt(PptError::Encrypted) => Self::Password,
            OfficeError::Panic(_) => Self::ReaderFailed,
            _ => Self::Damaged,
        }
    }
}

fn body_and_margins<'a>(
    content: &'a DocumentIR,
    mut numbers: HeadingNumbers,
    converter: &mut Converter<'a>,
) -> Vec<Part> {
    let mut body = Vec::new();
    for element in content.sections.iter().flat_map(|section| &section.elements) {
        let mut blocks = converter.blocks(std::slice::from_ref(element));
        if let (Element::Heading(heading), Some(Block::Heading { text, .. })) = (element, blocks.first_mut())
        {
            let number = numbers.take(&inline_to_text(&heading.content));
            *text = Text::joined([number.as_str().into(), std::mem::take(text)], "");
        }
        body.append(&mut blocks);
    }
    let parts = [Part::new("", body), Part::new("(headers and footers)", margins(content, converter))];
    parts.into_iter().filter(|part| !part.blocks.is_empty()).collect()
}

/// A design document keeps its name, version and date in its header. Each is given once.
fn margins<'a>(content: &'a DocumentIR, converter: &mut Converter<'a>) -> Vec<Block> {
    let mut seen = std::collections::HashSet::new();
    let mut blocks = Vec::new();
    for section in &content.sections {
        let headers = [&section.first_page_header, &section.header, &section.even_page_header];
        let footers = [&section.first_page_footer, &section.footer, &section.even_page_footer];
        for margin in headers.into_iter().chain(footers).flatten() {
            let said = converter.text(&margin.content);
            if said.plain().contains(char::is_alphabetic) && seen.insert(said.clone()) {
                blocks.push(Block::paragraph(Text::aside(Aside::HeaderOrFooter, said)));
            }
        }
    }
    blocks
}
