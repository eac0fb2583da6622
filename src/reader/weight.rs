//! A document's weight: about the most memory that the function needs to hold it and to write it out.

use postcard::ser_flavors::Size;
use serde::Serialize;

use crate::document::{Block, Cell, Content, Document, Layout, Omission, Span, Text};
use crate::formats::Unreadable;

pub(super) const MAX_WEIGHT: usize = 176 << 20;
/// The rest is for the names of the parts, and the like.
const MAX_WEIGHT_OF_BLOCKS: usize = 160 << 20;
/// A text is held encoded, decoded and written.
const COPIES: usize = 3;
/// What the allocator may add to a short string.
const ROUNDING: usize = 16;
/// A part, a picture or an archive's entry becomes an object of JSON.
const LISTED: usize = 1 << 10;

/// Drops the last blocks of a document that is too heavy, and returns its weight.
pub(super) fn cut_to_fit(document: &mut Document) -> Result<usize, Unreadable> {
    cut_blocks(document, MAX_WEIGHT_OF_BLOCKS);
    let entries = if let Layout::Archive(entries) = &document.layout { entries.len() } else { 0 };
    let listed = entries + document.parts.len() + document.pictures.len();
    let weight = LISTED * listed
        + COPIES * encoded_size(document)
        + document.blocks().map(structure_of_block).sum::<usize>();
    if weight > MAX_WEIGHT { Err(Unreadable::TooMuchContent) } else { Ok(weight) }
}

fn cut_blocks(document: &mut Document, max_weight: usize) {
    let mut weight = 0;
    for part in &mut document.parts {
        let first_too_heavy = part.blocks.iter().position(|block| {
            weight += COPIES * encoded_size(block) + structure_of_block(block);
            weight > max_weight
        });
        if let Some(at) = first_too_heavy {
            part.blocks.truncate(at);
            part.is_cut = true;
        }
    }
    if weight > max_weight && !document.omissions.contains(&Omission::Incomplete) {
        document.omissions.push(Omission::Incomplete);
    }
}

fn encoded_size(value: &impl Serialize) -> usize {
    postcard::serialize_with_flavor(value, Size::default()).unwrap_or_default()
}

/// What a block takes besides its words.
fn structure_of_block(block: &Block) -> usize {
    let inside = match block {
        Block::Heading { text, .. } => structure_of_text(text),
        Block::Paragraph { indent, text } => 2 * usize::from(*indent) + structure_of_text(text),
        Block::Row(row) => {
            // Each column that a row passes over is written as a bar.
            let bars = row.cells.last().map_or(0, |cell| cell.column as usize);
            bars + row
                .cells
                .iter()
                .map(|cell| size_of::<Cell>() + structure_of_text(&cell.text))
                .sum::<usize>()
        }
        Block::Gap => 0,
        Block::Shapes(texts) => texts.iter().map(structure_of_text).sum(),
        Block::Arrow(arrow) => [&arrow.from, &arrow.to, &arrow.label].map(structure_of_text).iter().sum(),
        Block::Source { .. } => ROUNDING,
    };
    size_of::<Block>() + inside
}

fn structure_of_text(text: &Text) -> usize {
    let inside = |span: &Span| match &span.content {
        Content::Aside(_, text) => structure_of_text(text),
        _ => ROUNDING,
    };
    text.spans().iter().map(|span| size_of::<Span>() + inside(span)).sum()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::document::{Part, Row};

    #[test]
    fn a_heavy_document_keeps_its_start_and_says_where_it_is_cut() {
        let far_cell = Block::Row(Row::in_table(0, vec![Cell::new(16_000, "値".into())]));
        let sheet = |name, rows| Part::new(name, vec![far_cell.clone(); rows]);
        let mut document = Document::new(Layout::Sheets, vec![sheet("a", 2), sheet("b", 9), sheet("c", 1)]);
        cut_blocks(&mut document, 1 << 20);
        assert_eq!((document.blocks().count(), &document.omissions[..]), (12, &[][..]));
        cut_blocks(&mut document, 100_000);
        let parts = Vec::from_iter(document.parts.iter().map(|part| (part.blocks.len(), part.is_cut)));
        assert_eq!(parts, [(2, false), (4, true), (0, true)]);
        assert_eq!(document.omissions, [Omission::Incomplete]);
    }
}
