//! What reading one file may cost. An archive inside an archive draws on the same budget.

use std::cell::Cell;
use std::io::{self, BufRead, BufReader, Read};
use std::time::Instant;

use super::unreadable::{MAX_UNPACKED, Unreadable};

#[derive(Default)]
pub struct Budget {
    unpacked_bytes: Cell<u64>,
    deadline: Option<Instant>,
}

impl Budget {
    pub fn until(deadline: Instant) -> Self {
        Self { deadline: Some(deadline), ..Self::default() }
    }

    /// For a reader that can stop early and hand over what it has. Any other is ended with its process.
    pub(super) fn check_time(&self) -> Result<(), Unreadable> {
        match self.deadline {
            Some(deadline) if Instant::now() >= deadline => Err(Unreadable::TooSlow),
            _ => Ok(()),
        }
    }

    /// Fails once the bytes are spent.
    pub(super) fn check(&self) -> Result<(), Unreadable> {
        if self.unpacked_bytes.get() > MAX_UNPACKED { Err(Unreadable::UnpacksTooLarge) } else { Ok(()) }
    }

    /// An archive's entry as a stream, which fails once the bytes are spent.
    /// A parser may report that as [`Unreadable::Damaged`]: [`super::read`] names the true cause.
    pub(super) fn reader(&self, entry: impl Read) -> impl BufRead {
        BufReader::with_capacity(64 << 10, Metered { entry, budget: self })
    }

    /// The bytes of an archive's entry.
    pub(super) fn unpack(&self, entry: impl Read) -> Result<Vec<u8>, Unreadable> {
        let mut bytes = Vec::new();
        let outcome = self.reader(entry).read_to_end(&mut bytes);
        self.check()?;
        outcome.map_err(|_| Unreadable::Damaged)?;
        Ok(bytes)
    }
}

/// An archive may lie about its sizes, so they are measured.
struct Metered<'a, R> {
    entry: R,
    budget: &'a Budget,
}

impl<R: Read> Read for Metered<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.entry.read(buffer)?;
        self.budget.unpacked_bytes.update(|bytes| bytes + count as u64);
        self.budget.check().map_err(io::Error::other)?;
        Ok(count)
    }
}
