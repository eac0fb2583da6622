//! Taking a `part` from a document that was read whole, in place of parsing its file again.

use crate::document::{Aside, Block, Content, Document, Layout, Omission, Span, comparable, numbers};

/// What [`super::read`] would give for `part`. `None` where only the file can tell.
pub fn part_of(whole: &Document, part: &str) -> Option<Document> {
    let is_partial = whole.parts.iter().any(|part| part.is_cut)
        || whole.omissions.iter().any(|omission| matches!(omission, Omission::LaterPages(_)));
    let may_be_inside = matches!(whole.layout, Layout::Archive(_) | Layout::Images(_))
        || whole.omissions.contains(&Omission::Attachments)
        || comparable(part).starts_with("picture");
    if is_partial || may_be_inside {
        return None;
    }
    let mut found = whole.with_only_part(part);
    match found.layout {
        _ if found.omissions.contains(&Omission::NoSuchPart) => return None,
        // A workbook's omissions do not say which sheets they are of.
        Layout::Sheets if !found.omissions.is_empty() || found.blocks().any(has_shortened_note) => {
            return None;
        }
        Layout::Sheets => {
            let sheets = Vec::from_iter(found.parts.iter().map(|sheet| format!("{}!", sheet.name)));
            found.pictures.retain(|picture| sheets.iter().any(|sheet| picture.place.starts_with(sheet)));
        }
        Layout::Pages => {
            if let Some(pages) = numbers(part, whole.parts.len()) {
                found.omissions.retain_mut(|omission| narrow_to(&pages, omission));
            }
        }
        _ => {}
    }
    Some(found)
}

/// Such a note is whole on an earlier sheet, which may not be among those asked for.
fn has_shortened_note(block: &Block) -> bool {
    let is_shortened = |span: &Span| matches!(span.content, Content::Aside(Aside::RepeatedNote, _));
    matches!(block, Block::Row(row) if row.cells.iter().flat_map(|cell| cell.text.spans()).any(is_shortened))
}

/// Drops the other pages from an omission, and returns whether it still applies.
fn narrow_to(pages: &[usize], omission: &mut Omission) -> bool {
    let (Omission::ScannedPages(named)
    | Omission::RecognisedPages(named)
    | Omission::IllustratedPages(named)
    | Omission::UndecodablePages(named)
    | Omission::DamagedPages(named)) = omission
    else {
        return true;
    };
    named.0.retain(|page| pages.binary_search(page).is_ok());
    !named.0.is_empty()
}
