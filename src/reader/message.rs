//! What the function and its child say to each other, in postcard's encoding.
//!
//! The child's input is a [`Request`] and then the file. Its output is a [`Summary`] and then the document, if
//! there is one.

use std::time::Duration;

use bytes::Bytes;
use serde::{Deserialize, Serialize};

use super::share::Share;
use crate::formats::{Unreadable, Wanted};

/// The arguments that make either program a child. The encoding has no field names, so both sides must be of one
/// version, though the program's file may have been replaced since the parent started.
pub(super) const ARGUMENTS: [&str; 2] = ["--read-file", env!("CARGO_PKG_VERSION")];

/// After its time, for a child that stops on time to hand over what it has.
pub(super) const GRACE: Duration = Duration::from_millis(500);

/// The exit code of a child that stopped itself at its limit of memory.
pub(super) const OUT_OF_MEMORY: u8 = 3;
/// The same, at its limit of time.
pub(super) const OUT_OF_TIME: u8 = 4;
/// The exit code of a child that was asked something that it does not understand.
pub(super) const BAD_REQUEST: u8 = 5;

#[derive(Serialize, Deserialize)]
pub(super) struct Request {
    pub name: String,
    pub wanted: Wanted,
    pub time: Duration,
    pub share: Share,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Summary {
    /// Why no document follows.
    pub unreadable: Option<Unreadable>,
    /// The place in the source code, if a parser panicked.
    pub panicked_at: Option<String>,
    /// See [`super::weight`].
    pub weight: usize,
    pub ran_out_of_time: bool,
    pub was_memory_watched: bool,
}

/// A child's output. The document stays encoded until it is used, since it is then many times smaller.
#[derive(Clone)]
pub(super) struct Answer {
    pub summary: Summary,
    pub document: Bytes,
}

impl Answer {
    pub fn parse(output: Bytes) -> Option<Self> {
        let (summary, document) = postcard::take_from_bytes(&output).ok()?;
        Some(Self { summary, document: output.slice_ref(document) })
    }

    pub fn too_much_content() -> Self {
        let summary = Summary { unreadable: Some(Unreadable::TooMuchContent), ..Summary::default() };
        Self { summary, document: Bytes::new() }
    }
}
