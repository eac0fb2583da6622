//! One call's requests: their deadline, their allowance, and what the log says of them.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use tokio::sync::Semaphore;
use tokio::time::Instant;

use super::json::Detail;
use super::{Account, Caller, Class, Error, ProjectId, ProjectKey, lock};
use crate::config::{Fence, SpaceUrl};
use crate::logging::Outcome;

/// What one call has asked of Backlog.
#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    pub requests: usize,
    /// Requests left this minute, in the class last used.
    pub remaining: Option<u64>,
    /// The first fault that the call went on without.
    pub fault: Option<Outcome>,
}

pub(super) struct Call {
    caller: Caller,
    pub deadline: Instant,
    /// One for each read that may be in flight.
    pub slots: Semaphore,
    pub usage: Mutex<Usage>,
    /// Projects met through their issues, which saves looking them up.
    pub seen_projects: Mutex<Vec<(ProjectId, ProjectKey)>>,
}

#[derive(Clone)]
pub struct Session {
    pub(super) call: Arc<Call>,
    /// How many more requests may be made, where that is limited.
    pub(super) allowance: Option<Arc<AtomicUsize>>,
}

impl Session {
    pub(super) fn new(caller: Caller, deadline: Instant) -> Self {
        let slots = Semaphore::new(caller.account().concurrency);
        let call = Call { caller, deadline, slots, usage: Mutex::default(), seen_projects: Mutex::default() };
        Self { call: Arc::new(call), allowance: None }
    }

    pub fn space_url(&self) -> &SpaceUrl {
        self.account().space_url()
    }

    pub fn fence(&self) -> &Fence {
        self.call.caller.fence()
    }

    /// Whether results are Backlog's own JSON, with nothing left out and no context added.
    pub fn returns_raw_json(&self) -> bool {
        self.account().detail == Detail::Everything
    }

    pub fn deadline(&self) -> Instant {
        self.call.deadline
    }

    pub fn usage(&self) -> Usage {
        *lock(&self.call.usage)
    }

    /// Records that the call goes on without a part, so that the log shows it. Returns the cause, for a note.
    pub fn record_partial_failure(&self, error: &Error) -> String {
        if !error.is_absence() {
            self.record_shortfall(error.outcome());
        }
        error.cause()
    }

    /// Records that the result lacks a part for a reason that an operator should hear of.
    pub fn record_shortfall(&self, outcome: Outcome) {
        lock(&self.call.usage).fault.get_or_insert(outcome);
    }

    /// Whether so few requests remain this minute that optional ones should be skipped.
    pub fn is_scarce(&self, class: Class) -> bool {
        self.account().rates.is_scarce(class)
    }

    /// The same call, allowed this many more requests, retries included.
    pub fn limited_to(&self, requests: usize) -> Self {
        Self { call: self.call.clone(), allowance: Some(Arc::new(AtomicUsize::new(requests))) }
    }

    pub fn requests_left(&self) -> usize {
        self.allowance.as_ref().map_or(usize::MAX, |left| left.load(Relaxed))
    }

    pub(super) fn account(&self) -> &Account {
        self.call.caller.account()
    }
}
