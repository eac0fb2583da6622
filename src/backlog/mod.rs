//! The only place that talks to Backlog.
//!
//! A [`Session`] is one call's view of the space. It sends nothing for others directly: it looks
//! a thing up, checks its project against the fence, and returns a [`Resource`] to go on from.

mod cache;
mod confine;
mod error;
mod ids;
mod issues;
mod pages;
mod params;
mod projects;
mod rate;
mod resource;
mod space;
mod transport;

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde_json::Value;
use tokio::sync::Semaphore;
use tokio::time::Instant;

use crate::config::{Config, Fence, KeyPlacement, SpaceUrl};
use crate::secrets::{ApiKey, Secret};
pub use error::{Error, Result};
pub use ids::*;
pub use issues::{Issue, IssueSearch};
pub use params::Params;
pub use projects::Project;
pub use rate::Class;
pub use resource::{Page, Resource};
pub use space::{Feed, SpaceFact};

/// What outlives a call: the connection pool, the key, the rate limits and the caches.
pub struct Backlog {
    http: reqwest::Client,
    space: SpaceUrl,
    key: Secret<ApiKey>,
    key_placement: KeyPlacement,
    fence: Fence,
    concurrency: usize,
    rates: rate::Rates,
    cache: cache::Cache,
    /// Set once the space has refused `expand[]`, as an older Enterprise does.
    lacks_expand: AtomicBool,
}

impl Backlog {
    pub fn new(config: &Config, http: reqwest::Client, key: Secret<ApiKey>) -> Self {
        Self {
            http,
            space: config.space.clone(),
            key,
            key_placement: config.key_placement,
            fence: config.fence.clone(),
            concurrency: config.concurrency,
            rates: rate::Rates::default(),
            cache: cache::Cache::new(),
            lacks_expand: AtomicBool::new(false),
        }
    }

    pub fn key(&self) -> &Secret<ApiKey> {
        &self.key
    }

    pub fn fence(&self) -> &Fence {
        &self.fence
    }

    /// Starts a call that ends by `deadline`, inside both our fence and `narrowing`.
    pub fn session(self: &Arc<Self>, narrowing: &Fence, deadline: Instant) -> Session {
        let call = Call {
            backlog: self.clone(),
            fence: self.fence.narrowed(narrowing),
            deadline,
            slots: Semaphore::new(self.concurrency),
            usage: Mutex::default(),
            seen_projects: Mutex::default(),
        };
        Session { call: Arc::new(call), allowance: None }
    }
}

/// What one call has asked of Backlog.
#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    pub requests: usize,
    /// Requests left this minute, in the class last used.
    pub remaining: Option<u64>,
    /// The kind of the first fault that the call went on without.
    pub fault: Option<&'static str>,
}

struct Call {
    backlog: Arc<Backlog>,
    fence: Fence,
    deadline: Instant,
    slots: Semaphore,
    usage: Mutex<Usage>,
    /// Projects met through their issues, which saves looking them up.
    seen_projects: Mutex<Vec<(ProjectId, ProjectKey)>>,
}

#[derive(Clone)]
pub struct Session {
    call: Arc<Call>,
    allowance: Option<Arc<AtomicUsize>>,
}

impl Session {
    pub fn space_url(&self) -> &SpaceUrl {
        &self.backlog().space
    }

    pub fn fence(&self) -> &Fence {
        &self.call.fence
    }

    pub fn usage(&self) -> Usage {
        *lock(&self.call.usage)
    }

    /// Records that the call goes on without a part, so that the log shows it. Returns the reason, for a note.
    pub fn survive(&self, error: &Error) -> String {
        if !error.is_absence() {
            lock(&self.call.usage).fault.get_or_insert(error.kind());
        }
        error.brief()
    }

    /// Whether so few requests remain this minute that optional ones should be skipped.
    pub fn is_scarce(&self, class: Class) -> bool {
        self.backlog().rates.is_scarce(class)
    }

    /// The same call, allowed this many more requests, retries included.
    pub fn limited_to(&self, requests: usize) -> Self {
        Self { call: self.call.clone(), allowance: Some(Arc::new(AtomicUsize::new(requests))) }
    }

    pub fn requests_left(&self) -> usize {
        self.allowance.as_ref().map_or(usize::MAX, |left| left.load(Relaxed))
    }

    fn backlog(&self) -> &Backlog {
        &self.call.backlog
    }
}

/// A panic in one call must not fail the next, and no guarded value is ever half-written.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The text of a field, which Backlog may leave null or out.
pub fn text<'a>(object: &'a Value, field: &str) -> &'a str {
    object[field].as_str().unwrap_or_default()
}

/// The rows of a list, which Backlog may leave null or out.
pub fn rows(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}
