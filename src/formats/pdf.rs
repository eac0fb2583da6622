//! A PDF as the text of each page. A page holds only placed glyphs and lines, so what is seen of it, its order, and
//! its headings, tables and marks are all worked out from where those stand.
//!
//! A page goes through `instructions`, `recorder` and `visibility` to become a `PageContent`. `annotations` and
//! `drawings` add their marks to that, and `layout` makes blocks of it.

mod annotations;
mod artwork;
mod characters;
mod content;
mod damage;
mod drawings;
mod glyph;
mod grid;
mod instructions;
mod layout;
mod lines;
mod order;
mod pages;
mod picture;
mod recorder;
mod region;
mod rules;
mod table;
mod typesetting;
mod visibility;

use std::sync::Arc;

use bytes::Bytes;
use hayro_interpret::InterpreterCache;
use hayro_interpret::hayro_syntax::object::dict::keys::{EMBEDDED_FILES, KIDS, NAMES};
use hayro_interpret::hayro_syntax::object::{Array, Dict};
use hayro_interpret::hayro_syntax::page::Page;
use hayro_interpret::hayro_syntax::{DecryptionError, LoadPdfError, Pdf};

use super::{Budget, Unreadable, part};
use crate::document::{self, Block, Document, Layout, Omission, Part};
use characters::UNDECODABLE;
use content::PageContent;
use instructions::Unpacker;

/// Of all pages together. The later ones are read when asked for.
const MAX_TEXT_BYTES: usize = 4 << 20;

/// The pages that fall short, by how.
#[derive(Default)]
struct Shortfalls {
    scanned: Vec<usize>,
    recognised: Vec<usize>,
    illustrated: Vec<usize>,
    undecodable: Vec<usize>,
    damaged: Vec<usize>,
    later: Vec<usize>,
    has_attached_files: bool,
}

pub(super) fn read(bytes: Bytes, wanted: Option<&str>, budget: &Budget) -> Result<Document, Unreadable> {
    let pdf = Pdf::new(Arc::new(bytes)).map_err(|error| match error {
        LoadPdfError::Decryption(DecryptionError::InvalidEncryption) | LoadPdfError::Invalid => {
            Unreadable::Damaged
        }
        LoadPdfError::Decryption(_) => Unreadable::Password,
    })?;
    if pdf.pages().is_empty() {
        return Err(Unreadable::Damaged);
    }
    let numbered = pages::numbered(&pdf);
    let count = numbered.pages.len();
    let damage = (!numbered.are_in_place || damage::is_file_damaged(&pdf)).then_some(Omission::DamagedPdf);
    if let Some(numbers) = wanted.and_then(|wanted| picture::wanted_pages(wanted, count)) {
        return Ok(picture::read(&numbered.pages, &numbers, budget)?.omitting(damage));
    }
    // A section may be on any page.
    let asked_for =
        wanted.and_then(|wanted| document::numbers(wanted, count)).filter(|pages| !pages.is_empty());
    let (parts, mut shortfalls) =
        read_pages(&numbered.pages, &asked_for.unwrap_or_else(|| (1..=count).collect()), budget)?;
    shortfalls.has_attached_files |= has_attached_files(&pdf);
    let document = Document::new(Layout::Pages, parts).omitting(damage).omitting(shortfalls.omissions());
    let is_damage =
        |omission: &Omission| matches!(omission, Omission::DamagedPages(_) | Omission::DamagedPdf);
    if wanted.is_none() && document.omissions.iter().all(is_damage) && document.blocks().next().is_none() {
        return Err(Unreadable::NoText);
    }
    Ok(part::narrowed(document, wanted))
}

fn has_attached_files(pdf: &Pdf) -> bool {
    let catalogue = pdf.xref().get::<Dict<'_>>(pdf.xref().root_id());
    let names = catalogue.and_then(|catalogue| catalogue.get::<Dict<'_>>(NAMES));
    let files = names.and_then(|names| names.get::<Dict<'_>>(EMBEDDED_FILES));
    let lists_any = |files: &Dict<'_>, key| {
        files.get::<Array<'_>>(key).is_some_and(|list| list.raw_iter().next().is_some())
    };
    files.is_some_and(|files| lists_any(&files, NAMES) || lists_any(&files, KIDS))
}

/// A part for every page, of which those at `numbers` are read.
fn read_pages(
    pages: &[Option<&Page<'_>>],
    numbers: &[usize],
    budget: &Budget,
) -> Result<(Vec<Part>, Shortfalls), Unreadable> {
    let (cache, mut unpacker) = (InterpreterCache::new(), Unpacker::default());
    let mut parts = Vec::from_iter((1..=pages.len()).map(|number| Part::new(number.to_string(), Vec::new())));
    let (mut shortfalls, mut text_bytes) = (Shortfalls::default(), 0);
    for (at, &number) in numbers.iter().enumerate() {
        let Some(page) = pages[number - 1] else {
            shortfalls.damaged.push(number);
            continue;
        };
        match budget
            .check_time()
            .and_then(|()| recorder::record(page, &unpacker.of_page(page), &cache, budget))
        {
            Err(Unreadable::TooSlow) if at == 0 => return Err(Unreadable::TooSlow),
            Ok(content) if text_bytes <= MAX_TEXT_BYTES => {
                let mut blocks = blocks(page, content, number, &mut shortfalls);
                if let Some(before) = parts[..number - 1].last() {
                    table::continue_from(&before.blocks, &mut blocks);
                }
                text_bytes += blocks.iter().map(|block| block.plain().len() + 1).sum::<usize>();
                parts[number - 1].blocks = blocks;
            }
            Ok(_) | Err(Unreadable::TooSlow) => {
                shortfalls.later = numbers[at..].to_vec();
                break;
            }
            Err(_) => shortfalls.damaged.push(number),
        }
    }
    Ok((parts, shortfalls))
}

/// The blocks of the page with this `number`. What they leave out is added to `shortfalls`.
fn blocks(
    page: &Page<'_>,
    mut content: PageContent,
    number: usize,
    shortfalls: &mut Shortfalls,
) -> Vec<Block> {
    let comments = annotations::apply(page, &mut content);
    let has_drawings = drawings::mark_and_find_others(&mut content);
    let undecodable = content.glyphs.iter().filter(|glyph| glyph.character == UNDECODABLE).count();
    shortfalls.has_attached_files |= content.has_attached_file;
    shortfalls.damaged.extend(content.is_damaged.then_some(number));
    shortfalls.undecodable.extend((undecodable > 0 || content.lacks_a_font).then_some(number));
    if content.has_recognised_text {
        shortfalls.recognised.push(number);
    } else if has_drawings && content.glyphs.is_empty() {
        shortfalls.scanned.push(number);
    } else if has_drawings {
        shortfalls.illustrated.push(number);
    }
    // A page of little but U+FFFD is not worth its tokens.
    if undecodable * 10 > content.glyphs.len() * 9 {
        return comments;
    }
    [layout::blocks(content), comments].concat()
}

impl Shortfalls {
    /// The one that loses most comes first, since its part is the one that is offered.
    fn omissions(self) -> impl Iterator<Item = Omission> {
        [
            Omission::of_pages(self.later, Omission::LaterPages),
            Omission::of_pages(self.scanned, Omission::ScannedPages),
            Omission::of_pages(self.undecodable, Omission::UndecodablePages),
            Omission::of_pages(self.damaged, Omission::DamagedPages),
            Omission::of_pages(self.recognised, Omission::RecognisedPages),
            Omission::of_pages(self.illustrated, Omission::IllustratedPages),
            self.has_attached_files.then_some(Omission::EmbeddedFiles),
        ]
        .into_iter()
        .flatten()
    }
}
