//! What files may take of the function's memory, however many calls read them.
//!
//! The children's shares, the downloads, the documents in use and the cache add up to 728 MiB. That leaves room
//! within 900 MB for the program itself, and for a download or an answer that is being copied.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use tokio::sync::{Semaphore, SemaphorePermit};

use super::message::Answer;
use super::share::{SMALL_SHARES, Share};
use crate::document::Document;
use crate::formats::Unreadable;

/// Of files that are being downloaded or parsed.
const DOWNLOADED_BYTES: usize = 48 << 20;
/// Of the documents that calls hold.
const HELD_WEIGHT: usize = 208 << 20;
/// What is freed of a smaller download or document is not worth giving back.
const LARGE_BYTES: usize = 2 << 20;

/// glibc's allocator keeps most of what a large document frees, and no safe call makes it give that back.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// The allocator waits a while before it gives free memory back, and then does so only as it is used. A frozen
/// function does not use it. So once there is something large to free, it is told to wait no more.
fn give_back_when_freed(bytes: usize) {
    if bytes > LARGE_BYTES {
        mimalloc::option_set(mimalloc::sys::mi_option_purge_delay, 0);
    }
}

struct Held {
    document: Weak<Document>,
    weight: usize,
}

pub(super) struct Memory {
    small_shares: Semaphore,
    downloaded_bytes: Semaphore,
    held: Mutex<Vec<Held>>,
}

impl Memory {
    pub fn new() -> Self {
        Self {
            small_shares: Semaphore::new(SMALL_SHARES as usize),
            downloaded_bytes: Semaphore::new(DOWNLOADED_BYTES),
            held: Mutex::default(),
        }
    }

    pub async fn for_download(&self, bytes: usize) -> Option<SemaphorePermit<'_>> {
        let permit = self.downloaded_bytes.acquire_many(bytes.min(DOWNLOADED_BYTES) as u32).await.ok();
        give_back_when_freed(DOWNLOADED_BYTES - self.downloaded_bytes.available_permits());
        permit
    }

    pub async fn for_child(&self, share: Share) -> Option<SemaphorePermit<'_>> {
        self.small_shares.acquire_many(share.in_small_shares()).await.ok()
    }

    /// Decodes a document if there is room for it. To wait would not help a call that itself holds the others.
    pub fn hold(&self, answer: &Answer) -> Result<Arc<Document>, Unreadable> {
        if let Some(reason) = answer.summary.unreadable {
            return Err(reason);
        }
        let (mut held, weight) = (self.held(), answer.summary.weight);
        let total = weight + held.iter().map(|held| held.weight).sum::<usize>();
        if total > HELD_WEIGHT {
            return Err(Unreadable::Busy);
        }
        give_back_when_freed(total);
        let document =
            Arc::new(postcard::from_bytes(&answer.document).map_err(|_| Unreadable::ReaderFailed)?);
        held.push(Held { document: Arc::downgrade(&document), weight });
        Ok(document)
    }

    /// Counts a part in the place of the whole that it was taken from, which is about to be dropped.
    pub fn hold_instead(&self, whole: &Arc<Document>, part: Document) -> Arc<Document> {
        let part = Arc::new(part);
        if let Some(held) = self.held().iter_mut().find(|held| held.document.as_ptr() == Arc::as_ptr(whole)) {
            held.document = Arc::downgrade(&part);
        }
        part
    }

    fn held(&self) -> MutexGuard<'_, Vec<Held>> {
        let mut held = self.held.lock().unwrap_or_else(PoisonError::into_inner);
        held.retain(|held| held.document.strong_count() > 0);
        held
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::reader::message::Summary;

    #[test]
    fn a_document_or_its_part_takes_room_until_it_is_dropped() {
        let heavy = Answer {
            summary: Summary { weight: HELD_WEIGHT / 3 * 2, ..Summary::default() },
            document: postcard::to_stdvec(&Document::default()).unwrap().into(),
        };
        let memory = Memory::new();
        let whole = memory.hold(&heavy).unwrap();
        assert_eq!(memory.hold(&heavy).err(), Some(Unreadable::Busy));
        let part = memory.hold_instead(&whole, Document::default());
        drop(whole);
        assert_eq!(memory.hold(&heavy).err(), Some(Unreadable::Busy));
        drop(part);
        assert!(memory.hold(&heavy).is_ok());
    }
}
