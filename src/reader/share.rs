//! How much memory one child may take.

use serde::{Deserialize, Serialize};

use super::weight::MAX_WEIGHT;

/// Of all children together.
const BYTES: usize = 448 << 20;
pub(super) const SMALL_SHARES: u32 = 4;
/// A larger file would seldom fit a small share.
const MAX_SMALL_FILE: usize = 4 << 20;

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Share {
    Small,
    Whole,
}

impl Share {
    pub fn for_file(bytes: usize) -> Self {
        if bytes <= MAX_SMALL_FILE { Self::Small } else { Self::Whole }
    }

    pub fn in_small_shares(self) -> u32 {
        match self {
            Self::Small => 1,
            Self::Whole => SMALL_SHARES,
        }
    }

    /// Of the child's resident memory.
    pub fn bytes(self) -> usize {
        self.of(BYTES)
    }

    /// Of the child's document, which the function takes in while other children hand over theirs.
    pub fn max_weight(self) -> usize {
        self.of(MAX_WEIGHT)
    }

    fn of(self, whole: usize) -> usize {
        whole / SMALL_SHARES as usize * self.in_small_shares() as usize
    }
}
