//! Word and PowerPoint files, old and new, as text under headings or on slides.

mod measure;
mod numbering;
mod render;
mod slides;

use std::io::Cursor;

use bytes::Bytes;
use office_oxide::doc::DocError;
use office_oxide::ir::{DocumentIR, Element, inline_to_text};
use office_oxide::options::ParseOptions;
use office_oxide::ppt::PptError;
use office_oxide::{Document, DocumentFormat, OfficeError};

use super::budget::MAX_UNPACKED;
use super::{Budget, Extracted, Omission, Part, PartKind, Unreadable, part};
use numbering::HeadingNumbers;
use render::Renderer;

/// A deeper heading stays inside the part above it.
const DEEPEST_PART: u8 = 3;
const MAX_TEXT_CHARS: usize = 8 << 20;
/// The crate derives its bounds on copied pictures and padded tables from this.
const MEMORY_BYTES: u64 = 256 << 20;

pub(super) fn read(
    bytes: Bytes,
    format: DocumentFormat,
    wanted: Option<&str>,
    budget: &Budget,
) -> Result<Extracted, Unreadable> {
    let is_package = matches!(format, DocumentFormat::Docx | DocumentFormat::Pptx);
    let survey = if is_package { measure::check(&bytes, budget)? } else { measure::Survey::default() };
    let document = Document::from_reader_with(Cursor::new(bytes.clone()), format, &options())?;
    budget.check_time()?;
    let content = document.to_ir();
    let mut renderer = Renderer::new(&content);
    let mut omissions = Vec::new();
    let (kind, parts) = match format {
        DocumentFormat::Docx | DocumentFormat::Doc => {
            omissions.extend(survey.has_arrows.then_some(Omission::Arrows));
            let numbers = document.as_docx().map(HeadingNumbers::of).unwrap_or_default();
            (PartKind::Section, sections(&content, numbers, &mut renderer))
        }
        _ => {
            let drawings = match document.as_pptx() {
                Some(deck) => slides::drawings(deck, &bytes, budget)?,
                None => Vec::new(),
            };
            omissions
                .extend(drawings.iter().any(|slide| slide.has_loose_arrows).then_some(Omission::LooseArrows));
            (PartKind::Slide, slides::parts(&content, &drawings, &mut renderer))
        }
    };
    if let Some(wanted) = part::wanted_picture(wanted, renderer.pictures.len()) {
        return wanted.read(Bytes::copy_from_slice(renderer.pictures[wanted.index]), budget);
    }
    omissions.extend((!renderer.pictures.is_empty()).then_some(Omission::Pictures));
    omissions.extend(content.metadata.text_truncated.then_some(Omission::Incomplete));
    omissions.extend((format == DocumentFormat::Ppt).then_some(Omission::PptStyles));
    Ok(part::select(kind, parts, wanted).omitting(omissions))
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

/// A part for each heading, after one for what precedes the first.
fn sections<'a>(
    content: &'a DocumentIR,
    mut numbers: HeadingNumbers,
    renderer: &mut Renderer<'a>,
) -> Vec<Part> {
    let mut parts = Vec::new();
    let mut part = Part { name: "(start)".into(), depth: DEEPEST_PART, ..Part::default() };
    for element in content.sections.iter().flat_map(|section| &section.elements) {
        let mut text = renderer.block(element);
        if let Element::Heading(heading) = element
            && let Some(marks_end) = text.find(' ')
        {
            let title = inline_to_text(&heading.content).trim().replace('\n', " ");
            let number = numbers.take(&title);
            text.insert_str(marks_end + 1, &number);
            if heading.level <= DEEPEST_PART {
                let next = Part { name: number + &title, depth: heading.level, ..Part::default() };
                parts.push(std::mem::replace(&mut part, next));
            }
        }
        part.text += &text;
    }
    parts.push(part);
    parts.push(Part {
        name: "(headers and footers)".into(),
        text: margins(content, renderer),
        ..Part::default()
    });
    parts.retain(|part| !part.text.is_empty());
    parts
}

/// A design document keeps its name, version and date in its header. Each is given once.
fn margins<'a>(content: &'a DocumentIR, renderer: &mut Renderer<'a>) -> String {
    let mut seen = std::collections::HashSet::new();
    let mut text = String::new();
    for section in &content.sections {
        let headers = [&section.first_page_header, &section.header, &section.even_page_header];
        let footers = [&section.first_page_footer, &section.footer, &section.even_page_footer];
        for margin in headers.into_iter().chain(footers).flatten() {
            let said = renderer.blocks(&margin.content);
            if said.contains(char::is_alphabetic) && seen.insert(said.clone()) {
                text += &format!("[header or footer: {}]\n", render::on_one_line(&said));
            }
        }
    }
    text
}
