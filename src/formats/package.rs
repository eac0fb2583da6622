//! Opening a zip file, which an Office file is too.

use std::io::Cursor;

use bytes::Bytes;
use zip::ZipArchive;
use zip::result::ZipError;

use super::{Budget, MAX_BYTES, Unreadable};

pub(super) type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

pub(super) fn open(bytes: &[u8]) -> Result<Archive<'_>, Unreadable> {
    Ok(ZipArchive::new(Cursor::new(bytes))?)
}

impl From<ZipError> for Unreadable {
    fn from(error: ZipError) -> Self {
        match error {
            ZipError::CompressionMethodNotSupported(_) => Self::UnknownCompression,
            _ => Self::Damaged,
        }
    }
}

/// One entry, which like any file may hold at most [`MAX_BYTES`], whatever size it claims.
pub(super) fn unpack(archive: &mut Archive<'_>, index: usize, budget: &Budget) -> Result<Bytes, Unreadable> {
    let bytes = budget.unpack(std::io::Read::take(archive.by_index(index)?, MAX_BYTES as u64 + 1))?;
    if bytes.len() > MAX_BYTES {
        return Err(Unreadable::TooLarge(MAX_BYTES));
    }
    Ok(bytes.into())
}
