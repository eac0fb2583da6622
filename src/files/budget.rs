//! What reading one file may cost. An archive inside an archive draws on the same budget.

use std::io::Read;

use super::Unreadable;

const MAX_UNPACKED: u64 = 16 << 20;

pub struct Budget {
    unpacked_bytes_left: u64,
}

impl Default for Budget {
    fn default() -> Self {
        Self { unpacked_bytes_left: MAX_UNPACKED }
    }
}

impl Budget {
    /// The bytes of an archive's entry. An archive may lie about its sizes, so they are measured.
    pub(super) fn unpack(&mut self, entry: impl Read) -> Result<Vec<u8>, Unreadable> {
        let mut bytes = Vec::new();
        entry.take(self.unpacked_bytes_left + 1).read_to_end(&mut bytes).map_err(|_| Unreadable::Damaged)?;
        self.unpacked_bytes_left =
            self.unpacked_bytes_left.checked_sub(bytes.len() as u64).ok_or(Unreadable::UnpacksTooLarge)?;
        Ok(bytes)
    }
}
