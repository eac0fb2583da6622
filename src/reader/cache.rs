//! What children have answered, within a fixed size. Nothing expires, since a file that changes gets another key.

use std::sync::{Mutex, MutexGuard, PoisonError};

use bytes::Bytes;
use quick_cache::Weighter;

use super::message::Answer;
use crate::backlog::FileVersion;
use crate::formats::Wanted;

/// Of the small answers together, and again of the large ones, which so cannot push the small ones out.
const BYTES: u64 = 12 << 20;
const MAX_SMALL_BYTES: usize = 1 << 20;
/// About what a key and a summary take.
const ENTRY_BYTES: usize = 512;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Key {
    pub account: usize,
    pub file: FileVersion,
    pub wanted: Wanted,
}

#[derive(Clone)]
struct BySize;

impl Weighter<Key, Answer> for BySize {
    fn weight(&self, key: &Key, answer: &Answer) -> u64 {
        (ENTRY_BYTES + key.wanted.part.as_ref().map_or(0, String::len) + answer.document.len()) as u64
    }
}

type Answers = quick_cache::unsync::Cache<Key, Answer, BySize>;

struct BySizeClass {
    small: Answers,
    large: Answers,
}

pub(super) struct Cache(Mutex<BySizeClass>);

impl Cache {
    pub fn new() -> Self {
        let answers = || Answers::with_weighter(BYTES, BySize);
        Self(Mutex::new(BySizeClass { small: answers(), large: answers() }))
    }

    pub fn get(&self, key: &Key) -> Option<Answer> {
        let answers = self.lock();
        answers.small.get(key).or_else(|| answers.large.get(key)).cloned()
    }

    pub fn put(&self, key: Key, answer: &Answer) {
        let size = answer.document.len();
        if size as u64 > BYTES {
            return;
        }
        // A copy has no spare capacity, which would not be counted.
        let answer =
            Answer { summary: answer.summary.clone(), document: Bytes::copy_from_slice(&answer.document) };
        let mut answers = self.lock();
        if size <= MAX_SMALL_BYTES { &mut answers.small } else { &mut answers.large }.insert(key, answer);
    }

    fn lock(&self) -> MutexGuard<'_, BySizeClass> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
