//! What a reviewer added to a page: comments and strike-outs.

use encoding_rs::WINDOWS_1252;
use hayro_interpret::TransformExt;
use hayro_interpret::hayro_syntax::object::dict::keys::{ANNOTS, CONTENTS, SUBTYPE, T};
use hayro_interpret::hayro_syntax::object::{Array, Dict, Name, String as PdfString};
use hayro_interpret::hayro_syntax::page::Page;
use hayro_interpret::kurbo::Point;

use super::ink::Ink;
use crate::document::{Aside, Block, Text};

const MAX_ANNOTATIONS: usize = 1000;
const MAX_COMMENT_BYTES: usize = 8 << 10;

/// Adds the strike-outs to `ink` as lines, and returns a block for each comment.
pub(super) fn apply(page: &Page<'_>, ink: &mut Ink) -> Vec<Block> {
    let mut comments = Vec::new();
    let Some(annotations) = page.raw().get::<Array<'_>>(ANNOTS) else { return comments };
    let to_page = page.initial_transform(true).to_kurbo();
    for annotation in annotations.iter::<Dict<'_>>().take(MAX_ANNOTATIONS) {
        match annotation.get::<Name<'_>>(SUBTYPE).as_ref().map(Name::as_str) {
            // A pop-up repeats its parent's comment, and a form's field is drawn with the page.
            Some("Popup" | "Link" | "Widget") => continue,
            Some("StrikeOut") => {
                let corners = annotation.get::<Vec<f64>>(b"QuadPoints").unwrap_or_default();
                for [left, top, right, _, _, bottom, _, _] in corners.as_chunks().0 {
                    let middle = top.midpoint(*bottom);
                    ink.rules.add(to_page * Point::new(*left, middle), to_page * Point::new(*right, middle));
                }
            }
            _ => {}
        }
        if let Some(comment) = text(&annotation, CONTENTS) {
            let author = text(&annotation, T).map(Into::into);
            comments.push(Block::paragraph(Text::aside(Aside::Comment { author }, comment.as_str().into())));
        }
    }
    comments
}

/// A string is Unicode behind a byte order mark, and otherwise all but Latin-1.
fn text(annotation: &Dict<'_>, key: &[u8]) -> Option<String> {
    let string = annotation.get::<PdfString<'_>>(key)?;
    let bytes = string.as_bytes();
    let (text, ..) = WINDOWS_1252.decode(&bytes[..bytes.len().min(MAX_COMMENT_BYTES)]);
    let lines: Vec<_> = text.split(['\r', '\n']).filter(|line| !line.trim().is_empty()).collect();
    let cut = if bytes.len() > MAX_COMMENT_BYTES { "… (cut)" } else { "" };
    (!lines.is_empty()).then(|| lines.join("\n") + cut)
}
