//! A `.docx` file (ECMA-376). It reads as Word shows it once tracked changes are accepted.

mod body;
mod floating;
mod numbering;
mod styles;
mod vml;

use std::cell::RefCell;
use std::collections::BTreeMap;

use self::body::{Reader, Shared};
use self::styles::Styles;
use super::extras::Extras;
use super::source::Source;
use super::theme::Theme;
use super::word::{self, Story};
use crate::document::{Block, Omission, Part, Rgb};
use crate::formats::Unreadable;
use crate::formats::element::Element;
use crate::formats::office_package::Package;

pub(super) fn read(bytes: &[u8], extras: &Extras<'_>) -> Result<Vec<Part>, Unreadable> {
    let package = Package::open(bytes, extras.budget)?;
    let root = package.relations("")?;
    let main_part = root.first("officeDocument").unwrap_or("word/document.xml");
    let relations = package.relations(main_part)?;
    let theme = Theme::new(relations.first("theme").and_then(|part| package.tree(part).ok()).as_ref());
    let source = Source { package: &package, relations: &relations, theme: &theme, extras };

    let mut styles = Styles::new(source.tree_of_kind("styles"));
    let lists = source.tree_of_kind("numbering").map(|root| numbering::read(&root, &mut styles));
    let mut shared = Shared::new(styles, lists.unwrap_or_default());
    let remarks = ["footnotes", "endnotes", "comments"].map(|kind| read_remarks(source, &shared, kind));
    shared.remarks = RefCell::new(remarks);

    let reader = Reader { source, shared: &shared };
    let (mut story, mut is_document) = (Story::on(Some(Rgb::WHITE)), false);
    let wanted = [
        "background",
        "p",
        "tbl",
        "sdt",
        "altChunk",
        "sectPr",
        "AlternateContent",
        "del",
        "moveFrom",
        "oMathPara",
    ];
    let outcome = package.each(main_part, &wanted, |element| {
        is_document = true;
        reader.add_block(&element, &mut story);
        story.blocks.append(&mut shared.notes.borrow_mut().pending);
    });
    match outcome {
        Err(Unreadable::Damaged) if !story.blocks.is_empty() => extras.omit(Omission::Incomplete),
        Ok(()) if !is_document && package.tree(main_part)?.name() != "document" => {
            return Err(Unreadable::Damaged);
        }
        other => other?,
    }
    let mut body = story.into_blocks();
    // A comment on text that was deleted has lost its place.
    let [.., comments] = shared.remarks.take();
    body.extend(comments.into_values().flatten());

    let margins = shared.margins.take();
    let margins = margins.iter().filter_map(|part| {
        let (root, relations) = (source.tree(part)?, package.relations(part).ok()?);
        Some(
            Reader { source: Source { relations: &relations, ..source }, shared: &shared }
                .blocks(&root, None),
        )
    });
    Ok(word::parts(body, margins))
}

/// The footnotes, endnotes or comments, by their ids.
fn read_remarks(source: Source<'_>, shared: &Shared, kind: &str) -> BTreeMap<i64, Vec<Block>> {
    let read = || {
        let part = source.relations.first(kind)?;
        let (root, relations) = (source.tree(part)?, source.package.relations(part).ok()?);
        let reader = Reader { source: Source { relations: &relations, ..source }, shared };
        let remark = |element: &Element| {
            let mut blocks = reader.blocks(element, Some(Rgb::WHITE));
            if kind == "comments" {
                blocks =
                    vec![Block::paragraph(word::comment(element.attribute("author").as_deref(), blocks))];
            }
            Some((element.number("id")?, blocks))
        };
        Some(root.children.iter().filter_map(remark).collect())
    };
    read().unwrap_or_default()
}
