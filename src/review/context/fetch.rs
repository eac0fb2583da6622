//! Reading by dependencies: a request starts as soon as what it needs is known, and is never made twice.
//!
//! Each part of a context has an `advance` method, which asks its [`Memo`]s for all that it wants, given what
//! has arrived. That is repeated after every answer, until nothing is left running.

use std::sync::{Arc, OnceLock};

use futures_util::StreamExt;
use futures_util::future::BoxFuture;
use futures_util::stream::FuturesUnordered;

use crate::backlog::{Class, Error, Result, Session};

/// Of the time left, what one read may take, so that a route that stalls costs its own part and no other.
/// Of 25 s, it is enough for one retry of a dead connection.
const SHARE_OF_TIME: f32 = 0.6;
/// The requests that optional reads leave for the others, and for files.
const RESERVED_REQUESTS: usize = 6;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Priority {
    /// Read even when few of Backlog's requests remain this minute.
    Essential,
    Normal,
    /// Neither the issue nor its ancestors point to it.
    Optional,
}

pub(super) struct Fetcher {
    session: Session,
    running: FuturesUnordered<BoxFuture<'static, ()>>,
    /// Set once few of Backlog's requests remain this minute.
    is_frugal: bool,
}

impl Fetcher {
    pub fn new(session: Session) -> Self {
        Self { session, running: FuturesUnordered::new(), is_frugal: false }
    }

    pub fn is_frugal(&self) -> bool {
        self.is_frugal
    }

    /// The session for a read that starts now. Where the read must yield, it is allowed no request.
    pub fn session_for(&mut self, priority: Priority) -> Session {
        self.is_frugal |= self.session.is_scarce(Class::Read);
        match priority {
            Priority::Essential => self.session.clone(),
            _ if self.is_frugal => self.session.limited_to(0),
            Priority::Normal => self.session.clone(),
            Priority::Optional => self.session.reserving(RESERVED_REQUESTS),
        }
    }

    /// Calls `advance` at once and after every answer, until no read is left.
    pub async fn run(&mut self, mut advance: impl FnMut(&mut Self)) {
        self.run_until(|fetcher| {
            advance(fetcher);
            false
        })
        .await;
    }

    /// The same, but only until `advance` returns true. The reads that are left keep their turn with Backlog,
    /// so whatever is read next must run beside them.
    pub async fn run_until(&mut self, mut advance: impl FnMut(&mut Self) -> bool) {
        while !advance(self) && self.running.next().await.is_some() {}
    }
}

/// The reads of one kind, by what they were asked for.
pub(super) struct Memo<K, T>(Vec<(K, Arc<OnceLock<Result<T>>>)>);

impl<K, T> Default for Memo<K, T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<K: Clone + PartialEq, T: Send + Sync + 'static> Memo<K, T> {
    /// Starts `read` unless `key` was asked for before. Returns its result once that has arrived.
    pub fn want<F>(
        &mut self,
        fetcher: &mut Fetcher,
        priority: Priority,
        key: &K,
        read: impl FnOnce(Session) -> F,
    ) -> Option<&Result<T>>
    where
        F: Future<Output = Result<T>> + Send + 'static,
    {
        if !self.has_started(key) {
            let reading = read(fetcher.session_for(priority).with_share_of_time(SHARE_OF_TIME));
            let slot = Arc::new(OnceLock::new());
            self.0.push((key.clone(), slot.clone()));
            fetcher.running.push(Box::pin(async move {
                let result = reading.await;
                slot.get_or_init(|| result);
            }));
        }
        self.result(key)
    }

    pub fn has_started(&self, key: &K) -> bool {
        self.0.iter().any(|(asked, _)| asked == key)
    }

    pub fn started(&self) -> usize {
        self.0.len()
    }

    /// Whether all that was asked for has arrived.
    pub fn is_settled(&self) -> bool {
        self.0.iter().all(|(_, slot)| slot.get().is_some())
    }

    /// The value of the last read, if it has arrived.
    pub fn into_value(mut self) -> Option<T> {
        Arc::into_inner(self.0.pop()?.1)?.into_inner()?.ok()
    }

    /// `None` while it is being read, or if it was never asked for.
    pub fn result(&self, key: &K) -> Option<&Result<T>> {
        self.0.iter().find(|(asked, _)| asked == key)?.1.get()
    }

    pub fn value(&self, key: &K) -> Option<&T> {
        self.result(key)?.as_ref().ok()
    }

    pub fn error(&self, key: &K) -> Option<&Error> {
        self.result(key)?.as_ref().err()
    }
}

/// Whether a read failed in a way that gives its place to the next in line. Without requests, the next would fail too.
pub(super) fn leads_nowhere<T>(result: Option<&Result<T>>) -> bool {
    matches!(result, Some(Err(error)) if !matches!(error, Error::AllowanceSpent))
}
