//! A zip archive: its entries, or the content of one.

use bytes::Bytes;
use encoding_rs::SHIFT_JIS;
use unicode_normalization::UnicodeNormalization;

use super::package::{Archive, open, unpack};
use super::{Budget, Kind, MAX_BYTES, Unreadable, Wanted, part};
use crate::document::{Document, Entry, Layout, Omission, comparable};

/// Of the path that `part` gives, which also bounds how deep archives are opened inside each other.
const MAX_STEPS: usize = 32;

struct Listed {
    index: usize,
    entry: Entry,
    is_encrypted: bool,
}

pub(super) fn read(bytes: &[u8], wanted: &Wanted, budget: &Budget) -> Result<Document, Unreadable> {
    let mut archive = open(bytes)?;
    let listing = list(&mut archive)?;
    // The zip crate keeps one entry for each name.
    let repeated = (directory_length(bytes, &archive) > archive.len()).then_some(Omission::RepeatedNames);
    let names = Vec::from_iter(listing.iter().map(|listed| listed.entry.name.as_str()));
    let Some((at, inner_part)) = wanted.part.as_deref().and_then(|path| find(&names, path)) else {
        if !listing.is_empty() && listing.iter().all(|listed| listed.is_encrypted) {
            return Ok(listing_of(listing).omitting([Omission::LockedEntries]));
        }
        let no_such_part = wanted.part.as_ref().map(|_| Omission::NoSuchPart);
        return Ok(listing_of(listing)
            .omitting(no_such_part)
            .omitting(repeated)
            .omitting([Omission::Entries]));
    };
    let listed = &listing[at];
    if listed.is_encrypted {
        return Err(Unreadable::Password);
    }
    if listed.entry.size > MAX_BYTES as u64 {
        return Err(Unreadable::TooLarge(MAX_BYTES));
    }
    let content = unpack(&mut archive, listed.index, budget)?;
    read_entry(&listed.entry.name, content, &Wanted { part: inner_part, ..wanted.clone() }, budget)
        .map(|document| document.omitting(repeated))
}

/// How many records the central directory has. Each is 46 bytes, and then a name, extra fields and a comment.
fn directory_length(bytes: &[u8], archive: &Archive<'_>) -> usize {
    let (mut start, mut count) = (archive.central_directory_start() as usize, 0);
    while let Some(record) =
        bytes.get(start..).filter(|rest| rest.len() >= 46 && rest.starts_with(b"PK\x01\x02"))
    {
        let length_at = |at: usize| usize::from(u16::from_le_bytes([record[at], record[at + 1]]));
        start += 46 + length_at(28) + length_at(30) + length_at(32);
        count += 1;
    }
    count
}

/// Reads a file that lies inside another, and names its parts by their paths from there.
pub(super) fn read_entry(
    name: &str,
    bytes: Bytes,
    wanted: &Wanted,
    budget: &Budget,
) -> Result<Document, Unreadable> {
    if Kind::of(name) == Kind::Unreadable {
        return Err(Unreadable::UnknownKind);
    }
    let mut document = super::read_within(name, bytes, wanted, budget)?;
    document.entry = Some(match document.entry {
        Some(inner) => format!("{name}/{inner}"),
        None => name.to_owned(),
    });
    Ok(part::below(name, document))
}

fn listing_of(listing: Vec<Listed>) -> Document {
    Document::new(Layout::Archive(listing.into_iter().map(|listed| listed.entry).collect()), Vec::new())
}

fn list(archive: &mut Archive<'_>) -> Result<Vec<Listed>, Unreadable> {
    let mut listing = Vec::new();
    for index in 0..archive.len() {
        let file = archive.by_index_raw(index)?;
        let name = entry_name(file.name_raw());
        if !name.ends_with('/') && !name.starts_with("__MACOSX/") {
            listing.push(Listed {
                index,
                entry: Entry { name, size: file.size() },
                is_encrypted: file.encrypted(),
            });
        }
    }
    Ok(listing)
}

/// Japanese Windows writes Shift_JIS, and macOS decomposed UTF-8. Neither says so in the archive.
fn entry_name(raw: &[u8]) -> String {
    let name = str::from_utf8(raw).map_or_else(|_| SHIFT_JIS.decode_without_bom_handling(raw).0, Into::into);
    name.replace('\\', "/").nfc().collect()
}

/// The index of the name that `path` starts with, and the rest of it: `docs/a.xlsx/Sheet1` is the part `Sheet1` of `docs/a.xlsx`.
/// The folders may be left out where only one entry has the name.
pub(super) fn find(listing: &[&str], path: &str) -> Option<(usize, Option<String>)> {
    let steps: Vec<_> = path.trim_start_matches('/').split(['/', '\\']).collect();
    if steps.len() > MAX_STEPS {
        return None;
    }
    let names: Vec<_> = listing.iter().map(|name| format!("/{}", comparable(name))).collect();
    (1..=steps.len()).find_map(|length| {
        let typed = steps[..length].join("/");
        let ending = format!("/{}", comparable(&typed));
        let ends_so: Vec<_> = (0..names.len()).filter(|at| names[*at].ends_with(&ending)).collect();
        let as_typed = ends_so.iter().find(|at| listing[**at] == typed);
        let whole = as_typed.or_else(|| ends_so.iter().find(|at| names[**at] == ending));
        let found = whole.or(ends_so.first().filter(|_| ends_so.len() == 1))?;
        Some((*found, Some(steps[length..].join("/")).filter(|rest| !rest.is_empty())))
    })
}
