//! A zip archive: its entries, or the content of one.

use std::io::Cursor;

use bytes::Bytes;
use encoding_rs::SHIFT_JIS;
use unicode_normalization::UnicodeNormalization;
use zip::ZipArchive;
use zip::result::ZipError;

use super::part::comparable;
use super::{Budget, Content, Entry, Extracted, Kind, MAX_BYTES, Omission, Selection, Unreadable};

const MAX_ENTRIES: usize = 20_000;
/// Of the path that `part` gives, which also bounds how deep archives are opened inside each other.
const MAX_STEPS: usize = 32;

pub(super) type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

pub(super) fn open(bytes: &[u8]) -> Result<Archive<'_>, Unreadable> {
    let archive = ZipArchive::new(Cursor::new(bytes))?;
    if archive.len() > MAX_ENTRIES {
        return Err(Unreadable::TooMuchContent);
    }
    Ok(archive)
}

impl From<ZipError> for Unreadable {
    fn from(error: ZipError) -> Self {
        match error {
            ZipError::CompressionMethodNotSupported(_) => Self::UnknownCompression,
            _ => Self::Damaged,
        }
    }
}

struct Listed {
    index: usize,
    entry: Entry,
    is_encrypted: bool,
}

pub(super) fn read(bytes: &[u8], wanted: &Selection, budget: &mut Budget) -> Result<Extracted, Unreadable> {
    let mut archive = open(bytes)?;
    let listing = list(&mut archive)?;
    let Some((listed, inner_part)) = wanted.part.as_deref().and_then(|path| find(&listing, path)) else {
        if !listing.is_empty() && listing.iter().all(|listed| listed.is_encrypted) {
            return Ok(listing_of(listing).omitting([Omission::LockedEntries]));
        }
        let no_such_part = wanted.part.as_ref().map(|_| Omission::NoSuchPart);
        return Ok(listing_of(listing).omitting(no_such_part).omitting([Omission::Entries]));
    };
    let name = &listed.entry.name;
    if listed.is_encrypted {
        return Err(Unreadable::Password);
    }
    if Kind::of(name) == Kind::Unreadable {
        return Err(Unreadable::UnknownKind);
    }
    if listed.entry.size > MAX_BYTES as u64 {
        return Err(Unreadable::TooLarge(MAX_BYTES));
    }
    let content = unpack(&mut archive, listed.index, budget)?;
    let mut extracted =
        super::extract(name, content, &Selection { part: inner_part, ..wanted.clone() }, budget)?;
    extracted.entry = Some(match extracted.entry {
        Some(inner) => format!("{name}/{inner}"),
        None => name.clone(),
    });
    Ok(extracted.with_parts_below(name))
}

/// One entry, which like any file may hold at most [`MAX_BYTES`], whatever size it claims.
pub(super) fn unpack(archive: &mut Archive<'_>, index: usize, budget: &Budget) -> Result<Bytes, Unreadable> {
    let bytes = budget.unpack(std::io::Read::take(archive.by_index(index)?, MAX_BYTES as u64 + 1))?;
    if bytes.len() > MAX_BYTES {
        return Err(Unreadable::TooLarge(MAX_BYTES));
    }
    Ok(bytes.into())
}

fn listing_of(listing: Vec<Listed>) -> Extracted {
    Extracted::new(Content::Entries(listing.into_iter().map(|listed| listed.entry).collect()))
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

/// The entry that `path` starts with, and the rest of it: `docs/a.xlsx/Sheet1` is the part `Sheet1` of `docs/a.xlsx`.
/// The folders may be left out where only one entry has the name.
fn find<'a>(listing: &'a [Listed], path: &str) -> Option<(&'a Listed, Option<String>)> {
    let steps: Vec<_> = path.trim_start_matches('/').split(['/', '\\']).collect();
    if steps.len() > MAX_STEPS {
        return None;
    }
    let names: Vec<_> = listing.iter().map(|listed| format!("/{}", comparable(&listed.entry.name))).collect();
    (1..=steps.len()).find_map(|length| {
        let typed = steps[..length].join("/");
        let ending = format!("/{}", comparable(&typed));
        let ends_so: Vec<_> = (0..names.len()).filter(|at| names[*at].ends_with(&ending)).collect();
        let as_typed = ends_so.iter().find(|at| listing[**at].entry.name == typed);
        let whole = as_typed.or_else(|| ends_so.iter().find(|at| names[**at] == ending));
        let found = whole.or(ends_so.first().filter(|_| ends_so.len() == 1))?;
        Some((&listing[*found], Some(steps[length..].join("/")).filter(|rest| !rest.is_empty())))
    })
}
