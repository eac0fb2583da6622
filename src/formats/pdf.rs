//! A PDF as the text of each page. A page holds only placed glyphs and lines, so its headings, tables and
//! struck-out text are worked out from where those stand.

mod annotations;
mod characters;
mod ink;
mod layout;
mod measure;
mod rules;
mod table;

use std::sync::Arc;

use bytes::Bytes;
use hayro_interpret::InterpreterCache;
use hayro_interpret::hayro_syntax::{DecryptionError, LoadPdfError, Pdf};

use super::{Budget, Unreadable, part};
use crate::document::{self, Document, Layout, Numbers, Omission, Part};
use characters::{Characters, UNDECODABLE};
use ink::Ink;

/// Of all pages together. The later ones are read when asked for.
const MAX_TEXT_BYTES: usize = 4 << 20;

/// The pages that fall short, by how.
#[derive(Default)]
struct Shortfalls {
    scanned: Vec<usize>,
    illustrated: Vec<usize>,
    undecodable: Vec<usize>,
    damaged: Vec<usize>,
    later: Vec<usize>,
    glyphs: usize,
    undecodable_glyphs: usize,
}

pub(super) fn read(bytes: Bytes, wanted: Option<&str>, budget: &Budget) -> Result<Document, Unreadable> {
    measure::object_streams(&bytes, budget)?;
    let pdf = Pdf::new(Arc::new(bytes)).map_err(|error| match error {
        LoadPdfError::Decryption(DecryptionError::InvalidEncryption) | LoadPdfError::Invalid => {
            Unreadable::Damaged
        }
        LoadPdfError::Decryption(_) => Unreadable::Password,
    })?;
    measure::streams(&pdf, budget)?;
    let count = pdf.pages().len();
    if count == 0 {
        return Err(Unreadable::Damaged);
    }
    // A section may be on any page.
    let asked_for =
        wanted.and_then(|wanted| document::numbers(wanted, count)).filter(|pages| !pages.is_empty());
    let (parts, shortfalls) = read_pages(&pdf, &asked_for.unwrap_or_else(|| (1..=count).collect()), budget)?;
    if wanted.is_none() {
        shortfalls.check(&parts)?;
    }
    Ok(part::narrowed(Document::new(Layout::Pages, parts).omitting(shortfalls.omissions()), wanted))
}

/// A part for every page, of which those at `numbers` are read.
fn read_pages(pdf: &Pdf, numbers: &[usize], budget: &Budget) -> Result<(Vec<Part>, Shortfalls), Unreadable> {
    let (cache, characters) = (InterpreterCache::new(), Characters::of(pdf));
    let mut parts =
        Vec::from_iter((1..=pdf.pages().len()).map(|number| Part::new(number.to_string(), Vec::new())));
    let (mut shortfalls, mut text_bytes) = (Shortfalls::default(), 0);
    for (at, &number) in numbers.iter().enumerate() {
        let page = &pdf.pages()[number - 1];
        let drawn = budget.check_time().and_then(|()| Ink::of(page, &cache, &characters, budget));
        match drawn {
            Err(Unreadable::TooSlow) if at == 0 => return Err(Unreadable::TooSlow),
            Ok(mut ink) if text_bytes <= MAX_TEXT_BYTES => {
                shortfalls.add(number, &ink);
                let comments = annotations::apply(page, &mut ink);
                let blocks = [layout::blocks(ink), comments].concat();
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

impl Shortfalls {
    fn add(&mut self, number: usize, ink: &Ink) {
        let undecodable = ink.glyphs.iter().filter(|glyph| glyph.character == UNDECODABLE).count();
        self.glyphs += ink.glyphs.len();
        self.undecodable_glyphs += undecodable;
        if undecodable > 0 || ink.lacks_a_font {
            self.undecodable.push(number);
        }
        if ink.is_illustrated() {
            if ink.glyphs.is_empty() { &mut self.scanned } else { &mut self.illustrated }.push(number);
        }
    }

    /// Fails if there is next to nothing to show of the whole file.
    fn check(&self, parts: &[Part]) -> Result<(), Unreadable> {
        if self.undecodable_glyphs * 10 > self.glyphs * 9 {
            Err(Unreadable::UndecodableText)
        } else if parts.iter().any(|part| !part.blocks.is_empty()) || !self.later.is_empty() {
            Ok(())
        } else if !self.undecodable.is_empty() {
            Err(Unreadable::UndecodableText)
        } else if !self.scanned.is_empty() {
            Err(Unreadable::Scan)
        } else {
            Err(Unreadable::NoText)
        }
    }

    fn omissions(self) -> impl Iterator<Item = Omission> {
        let said = |pages: Vec<usize>, omission: fn(Numbers) -> Omission| {
            (!pages.is_empty()).then(|| omission(Numbers(pages)))
        };
        [
            said(self.scanned, Omission::ScannedPages),
            said(self.undecodable, Omission::UndecodablePages),
            said(self.damaged, Omission::DamagedPages),
            said(self.later, Omission::LaterPages),
            said(self.illustrated, Omission::IllustratedPages),
        ]
        .into_iter()
        .flatten()
    }
}
