//! What Backlog has said of its rate limits.

use std::sync::Mutex;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use chrono::DateTime;
use http::header::RETRY_AFTER;
use http::{HeaderMap, Method};
use tokio::time::Instant;

use super::{Error, Result, lock};

/// Backlog counts each of these separately, per user and minute.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Read,
    Search,
    Update,
}

impl Class {
    pub(super) fn of(method: &Method, path: &[String]) -> Self {
        let path: Vec<_> = path.iter().map(String::as_str).collect();
        match path[..] {
            _ if method != Method::GET => Self::Update,
            ["issues" | "wikis"] | ["issues" | "wikis", "count"] => Self::Search,
            _ => Self::Read,
        }
    }
}

#[derive(Clone, Copy)]
struct Window {
    scarce: bool,
    refused: bool,
    ends: Instant,
}

#[derive(Default)]
pub(super) struct Rates(Mutex<[Option<Window>; 3]>);

impl Rates {
    /// Fails while an earlier 429 still holds.
    pub fn admit(&self, class: Class) -> Result<()> {
        match self.current(class) {
            Some(window) if window.refused => Err(wait_until(window.ends)),
            _ => Ok(()),
        }
    }

    pub fn is_scarce(&self, class: Class) -> bool {
        self.current(class).is_some_and(|window| window.scarce)
    }

    /// Notes an answer's headers, and returns the requests that remain.
    pub fn observe(&self, class: Class, headers: &HeaderMap) -> Option<u64> {
        let remaining = number(headers, "x-ratelimit-remaining")?;
        // Ten of a free plan's 60 reads are kept for the issues themselves.
        let reserve = number(headers, "x-ratelimit-limit").map_or(10, |limit| (limit / 6).clamp(3, 12));
        // An answer that was overtaken by a 429 must not lift it.
        if self.admit(class).is_ok() {
            lock(&self.0)[class as usize] =
                Some(Window { scarce: remaining < reserve, refused: false, ends: reset(headers) });
        }
        Some(remaining)
    }

    pub fn refuse(&self, class: Class, headers: &HeaderMap) -> Error {
        let asked = retry_after(headers).map(|seconds| Instant::now() + Duration::from_secs(seconds));
        let ends = asked.unwrap_or_else(|| reset(headers));
        lock(&self.0)[class as usize] = Some(Window { scarce: true, refused: true, ends });
        wait_until(ends)
    }

    fn current(&self, class: Class) -> Option<Window> {
        lock(&self.0)[class as usize].filter(|window| window.ends > Instant::now())
    }
}

fn number(headers: &HeaderMap, name: &str) -> Option<u64> {
    headers.get(name)?.to_str().ok()?.parse().ok()
}

/// The seconds from now until a time given in seconds since 1970.
fn seconds_until(time: u64) -> u64 {
    time.saturating_sub(SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs())
}

/// The seconds that `Retry-After` asks for, up to an hour. Backlog is reported not to send it, but a proxy may.
pub(super) fn retry_after(headers: &HeaderMap) -> Option<u64> {
    let date = || DateTime::parse_from_rfc2822(headers.get(RETRY_AFTER)?.to_str().ok()?).ok();
    let seconds = number(headers, RETRY_AFTER.as_str())
        .or_else(|| Some(seconds_until(date()?.timestamp().try_into().ok()?)))?;
    Some(seconds.clamp(1, 3600))
}

/// A window lasts a minute. The bounds keep a wrong clock or header from blocking us for long.
fn reset(headers: &HeaderMap) -> Instant {
    let seconds = number(headers, "x-ratelimit-reset").map_or(60, |at| seconds_until(at).clamp(1, 120));
    Instant::now() + Duration::from_secs(seconds)
}

fn wait_until(end: Instant) -> Error {
    Error::RateLimited { seconds: (end - Instant::now()).as_millis().div_ceil(1000) as u64 }
}
