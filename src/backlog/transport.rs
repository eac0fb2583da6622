//! One request to Backlog: the key, the deadline, retries, and the limits on its answer.

use std::pin::pin;
use std::time::Duration;

use backon::{ExponentialBuilder, Retryable};
use bytes::Bytes;
use http::header::CONTENT_TYPE;
use http::{HeaderMap, HeaderValue, Method, StatusCode};
use http_body_util::LengthLimitError;
use reqwest::multipart::{Form, Part};
use serde_json::Value;
use tokio::time::{Instant, sleep, timeout_at};

use super::json::parse;
use super::rate::retry_after;
use super::{Class, Error, ErrorCode, Params, Result, Session, lock, text};
use crate::config::KeyPlacement;
use crate::net;
use crate::secrets::{ApiKey, SecretError};
use crate::text::mask::masked;

/// A connection that died in a freeze hangs rather than fails, so a read that has not begun by now is retried.
const READ_TIMEOUT: Duration = Duration::from_secs(12);
/// How long one read may keep others waiting.
const LONGEST_TURN: Duration = Duration::from_secs(2);
/// A longer `Retry-After` is passed on to the caller instead of being waited for.
const LONGEST_WAIT: Duration = Duration::from_secs(3);
const ALWAYS_THERE: [&[&str]; 2] = [&["projects"], &["users", "myself"]];
const RETRIES: ExponentialBuilder =
    ExponentialBuilder::new().with_min_delay(Duration::from_millis(100)).with_max_times(2).with_jitter();

#[derive(Clone)]
pub(super) struct Request<'a> {
    pub method: Method,
    pub path: &'a [String],
    pub params: &'a Params,
    /// Sent in place of the parameters.
    pub file: Option<&'a Upload>,
    pub max_body: usize,
}

impl<'a> Request<'a> {
    pub const MAX_BODY: usize = 16 << 20;

    pub fn new(method: Method, path: &'a [String], params: &'a Params) -> Self {
        Self { method, path, params, file: None, max_body: Self::MAX_BODY }
    }
}

/// A file to send.
pub struct Upload {
    pub name: String,
    pub bytes: Bytes,
}

impl Upload {
    fn to_form(&self) -> Form {
        let headers =
            HeaderMap::from_iter([(CONTENT_TYPE, HeaderValue::from_static("application/octet-stream"))]);
        Form::new()
            .part("file", Part::bytes(self.bytes.to_vec()).file_name(self.name.clone()).headers(headers))
    }
}

impl Session {
    /// Sends a read, with retries, and returns the body of a successful answer.
    pub(super) async fn read(&self, request: &Request<'_>) -> Result<Bytes> {
        let attempts = (|| self.in_turn(request))
            .retry(RETRIES)
            .when(|error| self.is_worth_retrying(error) && self.requests_left() > 0)
            .adjust(|error, backoff| match error {
                Error::Unavailable { seconds } => {
                    backoff.and(Some(Duration::from_secs(*seconds))).filter(|wait| *wait <= LONGEST_WAIT)
                }
                Error::RateLimited { seconds } => backoff.and(Some(Duration::from_secs(*seconds))),
                _ => backoff,
            });
        // Boxed, or every caller's future would hold a whole HTTP exchange.
        timeout_at(self.deadline, Box::pin(attempts)).await.unwrap_or(Err(Error::TimedOut))
    }

    fn is_worth_retrying(&self, error: &Error) -> bool {
        error.is_transient() || self.affordable_wait(error).is_some()
    }

    /// The time until a rate limit resets, if waiting for it leaves at least as long again for the rest of the call.
    fn affordable_wait(&self, error: &Error) -> Option<Duration> {
        let Error::RateLimited { seconds } = error else { return None };
        let time_left = self.deadline.saturating_duration_since(Instant::now());
        Some(Duration::from_secs(*seconds)).filter(|wait| *wait <= time_left / 2)
    }

    /// One attempt, once a slot is free. A slow one gives up its slot and goes on waiting, so that a
    /// route that stalls does not hold up the healthy ones.
    async fn in_turn(&self, request: &Request<'_>) -> Result<Bytes> {
        let slot = self.call.slots.acquire().await;
        let now = Instant::now();
        let patience = LONGEST_TURN.min(self.deadline.saturating_duration_since(now) / 5);
        let mut attempt = pin!(self.authorised(request, now + READ_TIMEOUT));
        if let Ok(answer) = timeout_at(now + patience, &mut attempt).await {
            return answer;
        }
        drop(slot);
        attempt.await
    }

    /// Sends a write once. Backlog has no idempotency key, so a retry could apply it twice.
    pub(super) async fn write(&self, request: &Request<'_>) -> Result<Value> {
        if Instant::now() >= self.deadline {
            return Err(Error::TimedOut);
        }
        let mut body = self.authorised(request, self.deadline).await;
        // Nothing was applied at a rate limit. But a revised text would go stale during the wait.
        if let Some(wait) = body.as_ref().err().and_then(|error| self.affordable_wait(error))
            && !request.params.has_revised_text()
        {
            sleep(wait).await;
            body = self.authorised(request, self.deadline).await;
        }
        if request.path.first().is_some_and(|area| area == "projects") {
            self.account().cache.clear();
        }
        let answer = body.and_then(|body| {
            if body.is_empty() { Ok(Value::Null) } else { parse(&body, self.account().detail) }
        });
        answer.map_err(
            |error| if error.rules_out_a_write() { error } else { Error::MayHaveApplied(error.into()) },
        )
    }

    /// A rejected key may have been rotated. Nothing was applied, so the new one is safe to try.
    async fn authorised(&self, request: &Request<'_>, until: Instant) -> Result<Bytes> {
        let secret = &self.account().key;
        let key = secret.get().await?;
        let answer = self.exchange(request, &key, until).await;
        if answer.as_ref().is_err_and(Error::is_key_rejection) {
            let newest = secret.after_rejection().await?;
            if newest.expose() != key.expose() {
                return self.exchange(request, &newest, until).await;
            }
        }
        answer
    }

    async fn exchange(&self, request: &Request<'_>, key: &ApiKey, until: Instant) -> Result<Bytes> {
        let account = self.account();
        let class = Class::of(&request.method, request.path);
        if Instant::now() >= self.deadline {
            return Err(Error::TimedOut);
        }
        account.rates.admit(class)?;
        self.spend_request()?;

        let sent = timeout_at(until, self.build(request, key)?.send()).await;
        let response = sent.map_err(|_| Error::TimedOut)?.map_err(|error| match error.is_connect() {
            true => Error::Unreachable { space: account.space.url.to_string(), cause: net::cause(error) },
            false => Error::Broken,
        })?;
        let (head, body) = http::Response::from(response).into_parts();
        tracing::debug!(method = %request.method, path = request.path.join("/"), status = head.status.as_u16(), "backlog");
        if let Some(remaining) = account.rates.observe(class, &head.headers) {
            lock(&self.call.usage).remaining = Some(remaining);
        }
        match head.status {
            StatusCode::TOO_MANY_REQUESTS => Err(account.rates.refuse(class, &head.headers)),
            status
                if status.is_server_error()
                    && let Some(seconds) = retry_after(&head.headers) =>
            {
                Err(Error::Unavailable { seconds })
            }
            status if status.is_redirection() => Err(Error::Redirected(status)),
            status if status.is_success() => collect(body, request.max_body, self.deadline).await,
            status => match refusal(status, &collect(body, Request::MAX_BODY, until).await?, key) {
                error if error.code() == Some(ErrorCode::RateLimit) => {
                    Err(account.rates.refuse(class, &head.headers))
                }
                // Every space has these, so it is the space that is missing.
                error
                    if error.code() == Some(ErrorCode::NoResource)
                        && ALWAYS_THERE.iter().any(|path| *path == request.path) =>
                {
                    Err(Error::NoSpace)
                }
                error => Err(error),
            },
        }
    }

    fn build(&self, request: &Request<'_>, key: &ApiKey) -> Result<reqwest::RequestBuilder> {
        let account = self.account();
        let is_read = request.method == Method::GET;
        let mut url =
            account.space.url.join(["api", "v2"].into_iter().chain(request.path.iter().map(String::as_str)));
        if is_read && !request.params.is_empty() {
            url.query_pairs_mut().extend_pairs(request.params.pairs());
        }
        if account.space.key_placement == KeyPlacement::Query {
            url.query_pairs_mut().append_pair("apiKey", key.expose());
        }
        let mut builder = account.http.request(request.method.clone(), url);
        if account.space.key_placement == KeyPlacement::Header {
            let mut value = HeaderValue::from_str(key.expose())
                .map_err(|_| SecretError::Malformed("it is no valid header value"))?;
            value.set_sensitive(true);
            builder = builder.header("Backlog-API-Key", value);
        }
        if let Some(file) = request.file {
            builder = builder.multipart(file.to_form());
        } else if !is_read {
            builder = builder
                .header(CONTENT_TYPE, "application/x-www-form-urlencoded")
                .body(request.params.to_form());
        }
        Ok(builder)
    }
}

async fn collect(body: reqwest::Body, limit: usize, until: Instant) -> Result<Bytes> {
    match timeout_at(until, net::collect(body, limit)).await {
        Ok(Ok(body)) => Ok(body),
        Ok(Err(error)) if error.is::<LengthLimitError>() => Err(Error::TooLarge(limit)),
        Ok(Err(_)) => Err(Error::Broken),
        Err(_) => Err(Error::TimedOut),
    }
}

fn refusal(status: StatusCode, body: &[u8], key: &ApiKey) -> Error {
    let Ok(body) = serde_json::from_slice::<Value>(body) else {
        return Error::NotJson(status);
    };
    let errors = super::rows(&body["errors"]);
    if errors.is_empty() && status != StatusCode::UNAUTHORIZED {
        return Error::NotJson(status);
    }
    let said = errors.iter().flat_map(|error| [text(error, "message"), text(error, "moreInfo")]);
    let detail = said.filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ");
    Error::Refused {
        status,
        code: ErrorCode::from_number(errors.first().and_then(|error| error["code"].as_u64()).unwrap_or(0)),
        // A proxy's error may echo the request.
        detail: masked(&detail.replace(key.expose(), "[key]")).chars().take(200).collect(),
    }
}
