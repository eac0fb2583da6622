//! A short, bounded memory of lists that rarely change: projects, statuses, members and the like.

use std::time::Duration;

use bytes::Bytes;
use quick_cache::Weighter;
use tokio::time::Instant;

use super::lock;

const FRESH_FOR: Duration = Duration::from_secs(45);
const MAX_BYTES: u64 = 4 << 20;

type Entry = (Bytes, Instant);

#[derive(Clone)]
struct BySize;

impl Weighter<String, Entry> for BySize {
    fn weight(&self, path: &String, (body, _): &Entry) -> u64 {
        (path.len() + body.len() + 128) as u64
    }
}

/// Bodies by path, as Backlog sent them. Each caller's fence is applied after reading.
pub(super) struct Cache(std::sync::Mutex<quick_cache::unsync::Cache<String, Entry, BySize>>);

impl Cache {
    pub fn new() -> Self {
        Self(quick_cache::unsync::Cache::with_weighter(MAX_BYTES, BySize).into())
    }

    pub fn get(&self, path: &[String]) -> Option<Bytes> {
        let cache = lock(&self.0);
        cache.get(&path.join("/")).filter(|(_, at)| at.elapsed() < FRESH_FOR).map(|(body, _)| body.clone())
    }

    pub fn put(&self, path: &[String], body: Bytes) {
        lock(&self.0).insert(path.join("/"), (body, Instant::now()));
    }

    pub fn clear(&self) {
        lock(&self.0).clear();
    }
}
