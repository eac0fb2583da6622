//! One call's requests: their deadline, their allowance, and what the log says of them.

use std::sync::{Arc, Mutex};

use tokio::sync::Semaphore;
use tokio::time::Instant;

use super::allowance::Allowance;
use super::json::Detail;
use super::{Account, Caller, Class, Error, IssueId, ProjectId, ProjectKey, lock};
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
    /// One for each read that may be in flight.
    pub slots: Semaphore,
    pub usage: Mutex<Usage>,
    /// Projects met through their issues, which saves looking them up.
    pub seen_projects: Mutex<Vec<(ProjectId, ProjectKey)>>,
    /// Issues that have passed the fence, which saves reading one again to filter a list by it.
    pub seen_issues: Mutex<Vec<IssueId>>,
}

#[derive(Clone)]
pub struct Session {
    pub(super) call: Arc<Call>,
    pub(super) deadline: Instant,
    allowance: Allowance,
}

impl Caller {
    /// Starts a call whose requests end by `deadline`.
    pub fn session(&self, deadline: Instant) -> Session {
        let slots = Semaphore::new(self.account().concurrency);
        let call = Call {
            caller: self.clone(),
            slots,
            usage: Mutex::default(),
            seen_projects: Mutex::default(),
            seen_issues: Mutex::default(),
        };
        Session { call: Arc::new(call), deadline, allowance: Allowance::Unlimited }
    }
}

impl Session {
    pub fn space_name(&self) -> Option<&str> {
        self.call.caller.space_name()
    }

    pub fn space_url(&self) -> &SpaceUrl {
        self.account().space_url()
    }

    pub fn fence(&self) -> &Fence {
        self.call.caller.fence()
    }

    /// Whether results are Backlog's own JSON, with nothing left out and no context added.
    pub fn returns_raw_json(&self) -> bool {
        self.account().detail == Detail::EVERYTHING
    }

    /// See [`Account::with_extension`].
    pub fn extension<T: Send + Sync + 'static>(&self) -> Option<&T> {
        self.account().extensions.get()
    }

    pub fn deadline(&self) -> Instant {
        self.deadline
    }

    pub fn usage(&self) -> Usage {
        *lock(&self.call.usage)
    }

    /// Records that the call goes on without a part, so that the log shows it. Returns the cause, for a note.
    pub fn record_partial_failure(&self, error: &Error) -> String {
        // Reaching our own allowance is a choice, and no fault.
        if !error.is_absence() && !matches!(error, Error::AllowanceSpent) {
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

    /// The same call, allowed at most this many of its remaining requests, retries included.
    pub fn limited_to(&self, requests: usize) -> Self {
        Self { allowance: self.allowance.limited_to(requests), ..self.clone() }
    }

    /// The same call, for a request that only makes up for one that was already counted.
    pub(super) fn uncounted(&self) -> Self {
        Self { allowance: Allowance::Unlimited, ..self.clone() }
    }

    /// The same call and allowance with this share of the time left, so that a stall leaves time for later steps.
    pub fn with_share_of_time(&self, share: f32) -> Self {
        let now = Instant::now();
        Self { deadline: now + self.deadline.saturating_duration_since(now).mul_f32(share), ..self.clone() }
    }

    pub fn requests_left(&self) -> usize {
        self.allowance.left()
    }

    /// The same call and allowance, stopping this many requests short of its end.
    pub fn reserving(&self, requests: usize) -> Self {
        Self { allowance: self.allowance.reserving(requests), ..self.clone() }
    }

    /// Takes one request from the allowance.
    pub(super) fn spend_request(&self) -> Result<(), Error> {
        // The lock also makes the call's allowances spend in turn.
        let mut usage = lock(&self.call.usage);
        if !self.allowance.spend() {
            return Err(Error::AllowanceSpent);
        }
        usage.requests += 1;
        Ok(())
    }

    pub(super) fn account(&self) -> &Account {
        self.call.caller.account()
    }
}
