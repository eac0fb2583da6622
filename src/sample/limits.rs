//! Rate limits, counted by class in windows of a minute.

use std::time::{SystemTime, UNIX_EPOCH};

use http::HeaderMap;
use serde_json::{Value, json};

use super::{Refusal, Seen};

const PAID_PLAN: [u64; 3] = [600, 150, 150];

/// For each class, the requests made and the second at which its window ends.
#[derive(Default)]
pub(super) struct Windows([(u64, u64); 3]);

fn now() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs()
}

impl Windows {
    pub fn count(&mut self, seen: &Seen, limits: Option<[u64; 3]>) -> (HeaderMap, Result<(), Refusal>) {
        let class = if seen.method == "GET" { usize::from(seen.is_search()) } else { 2 };
        let (made, ends) = &mut self.0[class];
        if *ends <= now() || limits.is_none() {
            (*made, *ends) = (0, now() + 60);
        }
        *made += 1;
        let limit = limits.unwrap_or(PAID_PLAN)[class];
        let mut headers = HeaderMap::new();
        headers.insert("x-ratelimit-limit", limit.into());
        headers.insert("x-ratelimit-remaining", limit.saturating_sub(*made).into());
        headers.insert("x-ratelimit-reset", (*ends).into());
        (headers, if *made > limit { Err(Refusal::new(429, 13, "Too many requests.")) } else { Ok(()) })
    }

    pub fn report(&self, limits: Option<[u64; 3]>) -> Value {
        let [read, search, update] = [0, 1, 2].map(|class| {
            let (limit, (made, ends)) = (limits.unwrap_or(PAID_PLAN)[class], self.0[class]);
            json!({"limit": limit, "remaining": limit.saturating_sub(made), "reset": ends.max(now())})
        });
        json!({"rateLimit": {"read": read, "search": search, "update": update}})
    }
}
