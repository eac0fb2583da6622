//! The container of a `.doc`, a `.ppt` and an embedded object: a small file system of named streams.

use std::io::{Cursor, Read, Write};

use bytes::Bytes;
use cfb::CompoundFile;

use crate::formats::Unreadable;

pub(super) type Compound<'a> = CompoundFile<Cursor<&'a [u8]>>;

pub(super) fn open(bytes: &[u8]) -> Result<Compound<'_>, Unreadable> {
    CompoundFile::open(Cursor::new(bytes)).map_err(|_| Unreadable::Damaged)
}

pub(super) fn stream(file: &mut Compound<'_>, path: &str) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    file.open_stream(path).ok()?.read_to_end(&mut bytes).ok()?;
    Some(bytes)
}

/// A folder's streams as a file of their own.
pub(super) fn folder_as_file(file: &mut Compound<'_>, folder: &str) -> Option<Bytes> {
    let streams = file.read_storage(folder).ok()?.filter(|entry| entry.is_stream());
    let mut copy = CompoundFile::create(Cursor::new(Vec::new())).ok()?;
    for name in Vec::from_iter(streams.map(|entry| entry.name().to_owned())) {
        let mut copied = copy.create_stream(&name).ok()?;
        copied.write_all(&stream(file, &format!("{folder}/{name}"))?).and_then(|()| copied.flush()).ok()?;
    }
    Some(copy.into_inner().into_inner().into())
}

/// Little-endian numbers at an offset. Each is 0 past the end, as a field that an older version lacks is.
pub(super) trait At {
    fn array_at<const N: usize>(&self, offset: usize) -> [u8; N];

    fn u8_at(&self, offset: usize) -> u8 {
        u8::from_le_bytes(self.array_at(offset))
    }

    fn u16_at(&self, offset: usize) -> u16 {
        u16::from_le_bytes(self.array_at(offset))
    }

    fn i16_at(&self, offset: usize) -> i16 {
        i16::from_le_bytes(self.array_at(offset))
    }

    fn u32_at(&self, offset: usize) -> u32 {
        u32::from_le_bytes(self.array_at(offset))
    }

    fn i32_at(&self, offset: usize) -> i32 {
        i32::from_le_bytes(self.array_at(offset))
    }

    /// A 32-bit offset or length.
    fn size_at(&self, offset: usize) -> usize {
        self.u32_at(offset) as usize
    }

    /// As much as there is of `length` bytes from `offset`.
    fn slice(&self, offset: usize, length: usize) -> &[u8];

    fn after(&self, offset: usize) -> &[u8] {
        self.slice(offset, usize::MAX)
    }
}

impl At for [u8] {
    fn array_at<const N: usize>(&self, offset: usize) -> [u8; N] {
        self.slice(offset, N).try_into().unwrap_or([0; N])
    }

    fn slice(&self, offset: usize, length: usize) -> &[u8] {
        let rest = self.get(offset..).unwrap_or_default();
        &rest[..length.min(rest.len())]
    }
}
