//! The files around an issue, in the order in which they are worth reading.

use std::cmp::Reverse;

use super::pages::Pages;
use super::thread::Thread;
use crate::backlog::{AllowedFile, File};
use crate::text::caseless;
use crate::text::markup::without_struck;

pub(super) struct Candidate {
    pub file: AllowedFile,
    /// Whether a text names it or links to it.
    pub is_named: bool,
    /// Whether the texts do so only where they are struck out.
    pub is_struck: bool,
}

pub(super) fn is_same(a: &File, b: &File) -> bool {
    a.id() == b.id() && a.name() == b.name()
}

/// Whether `text` names the file, with or without its extension, or gives its id.
fn refers_to(text: &str, file: &File) -> bool {
    let name = caseless(file.name());
    let stem = name.rsplit_once('.').map_or(&*name, |(stem, _)| stem);
    // A short English stem such as `image` or `log` is an everyday word.
    let is_distinctive = stem.chars().count() >= if stem.is_ascii() { 12 } else { 3 };
    let id = file.id().to_string();
    let gives_id = text.match_indices(&id).any(|(at, _)| {
        let (before, after) = (&text[..at], &text[at + id.len()..]);
        let in_address =
            ["/file/", "/downloadattachment/", "attachmentid="].iter().any(|path| before.ends_with(path));
        // As in `#attach(label:ID)`.
        let in_notation = before.ends_with(['(', ':'])
            && after.starts_with(')')
            && before
                .rsplit('#')
                .next()
                .is_some_and(|call| call.starts_with("attach(") && !call.contains(')'));
        (in_address && !after.starts_with(|c: char| c.is_ascii_digit())) || in_notation
    });
    gives_id || text.contains(if is_distinctive { stem } else { &name })
}

/// Every file of these issues and pages, the named ones first, then the nearest owner's, then the newest.
pub(super) fn candidates(threads: &[Thread], pages: &Pages, linked: Vec<AllowedFile>) -> Vec<Candidate> {
    let of_issues = threads
        .iter()
        .map(|thread| [thread.issue().attached_files(), thread.issue().linked_files()].concat());
    let owners: Vec<_> = of_issues.chain(pages.all().map(|linked| linked.files.clone())).collect();
    let mut all: Vec<_> =
        linked.into_iter().map(|file| Candidate { file, is_named: true, is_struck: false }).collect();
    if owners.iter().all(Vec::is_empty) {
        return all;
    }
    let page_texts =
        pages.all().filter(|linked| !linked.files.is_empty()).filter_map(|linked| linked.page.text());
    let page_texts = Vec::from_iter(page_texts).join("\n\n");
    let standing =
        Vec::from_iter(threads.iter().flat_map(Thread::texts)).join("\n") + &without_struck(&page_texts);
    let written = Vec::from_iter(threads.iter().flat_map(Thread::written_texts)).join("\n") + &page_texts;
    let (standing, written) = (caseless(&standing), caseless(&written));
    for mut files in owners {
        files.sort_by_key(|file| Reverse((file.date().to_owned(), file.id())));
        files.retain(|file| !all.iter().any(|known| is_same(&known.file, file)));
        all.extend(files.into_iter().map(|file| {
            let is_named = refers_to(&standing, &file);
            Candidate { is_named, is_struck: !is_named && refers_to(&written, &file), file }
        }));
    }
    all.sort_by_key(|candidate| !candidate.is_named);
    all
}
