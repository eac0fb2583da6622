//! The Backlog key and the client token: cached, re-read on rotation, and unprintable.

mod manager;
mod value;

use std::sync::Arc;
use std::time::Duration;

use secrecy::ExposeSecret;
use tokio::sync::Mutex;
use tokio::time::Instant;

use crate::config::SecretSource;
pub use manager::Manager;
pub use value::{ApiKey, SecretValue, Tokens};

const FRESH_FOR: Duration = Duration::from_secs(5 * 60);
/// How long the last good value serves while Secrets Manager is unreachable.
const USABLE_FOR: Duration = Duration::from_secs(60 * 60);
/// The gap after a failed read, and between reads that rejections cause.
const PAUSE: Duration = Duration::from_secs(10);

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SecretError {
    #[error(
        "Secrets Manager did not answer. In a VPC, the function needs a NAT gateway or a Secrets Manager endpoint"
    )]
    Unreachable,
    #[error("Secrets Manager is throttling this account's requests. Try again shortly")]
    Throttled,
    #[error("AWS rejected the credentials as expired or invalid. Export fresh ones, and check the clock")]
    Credentials,
    #[error(
        "Secrets Manager denied access. The role needs secretsmanager:GetSecretValue on the secret, and kms:Decrypt on a customer-managed key"
    )]
    Denied,
    #[error(
        "Secrets Manager has no such secret, or it is deleted. Check its name and that it is in the function's region"
    )]
    Missing,
    #[error("{0}")]
    Malformed(&'static str),
}

pub struct Secret<T>(Source<T>);

enum Source<T> {
    Plain(Result<Arc<T>, SecretError>),
    Stored { manager: Manager, id: String, state: Mutex<State<T>> },
}

struct State<T> {
    good: Option<(Arc<T>, Instant)>,
    failure: Option<(SecretError, Instant)>,
    last_rejection: Option<Instant>,
}

impl<T: SecretValue> Secret<T> {
    /// `manager` is called only for a stored secret, so plain values need no AWS settings.
    pub fn new<E>(source: &SecretSource, manager: impl FnOnce() -> Result<Manager, E>) -> Result<Self, E> {
        Ok(Self(match source {
            SecretSource::Plain(text) => {
                Source::Plain(T::parse(text.expose_secret()).inspect_err(log_failure::<T>).map(Arc::new))
            }
            SecretSource::Stored(id) => Source::Stored {
                manager: manager()?,
                id: id.clone(),
                state: Mutex::new(State { good: None, failure: None, last_rejection: None }),
            },
        }))
    }

    pub async fn get(&self) -> Result<Arc<T>, SecretError> {
        self.read(false).await
    }

    /// The value after the cached one was rejected, which may mean that it was rotated.
    pub async fn after_rejection(&self) -> Result<Arc<T>, SecretError> {
        self.read(true).await
    }

    async fn read(&self, rejected: bool) -> Result<Arc<T>, SecretError> {
        let (manager, id, state) = match &self.0 {
            Source::Plain(value) => return value.clone(),
            Source::Stored { manager, id, state } => (manager, id, state),
        };
        // The lock is held across the read, so that concurrent callers share one.
        let mut state = state.lock().await;
        let stale = state.good.as_ref().is_none_or(|(_, at)| at.elapsed() >= FRESH_FOR);
        let doubted = rejected && state.last_rejection.is_none_or(|at| at.elapsed() >= PAUSE);
        let resting = state.failure.as_ref().is_some_and(|(_, at)| at.elapsed() < PAUSE);
        if (stale || doubted) && !resting {
            if rejected {
                state.last_rejection = Some(Instant::now());
            }
            let text = manager.read(id).await;
            state.record(text.and_then(|text| T::parse(text.expose_secret())));
        }
        match (&state.good, &state.failure) {
            (Some((value, at)), _) if at.elapsed() < USABLE_FOR => Ok(value.clone()),
            (_, Some((error, _))) => Err(error.clone()),
            (_, None) => Err(SecretError::Unreachable),
        }
    }
}

impl<T: SecretValue> State<T> {
    fn record(&mut self, read: Result<T, SecretError>) {
        match read {
            Ok(value) => {
                self.good = Some((Arc::new(value), Instant::now()));
                self.failure = None;
            }
            Err(error) => {
                log_failure::<T>(&error);
                // Denying or deleting a secret is how an operator shuts the door.
                if matches!(error, SecretError::Denied | SecretError::Missing | SecretError::Malformed(_)) {
                    self.good = None;
                }
                self.failure = Some((error, Instant::now()));
            }
        }
    }
}

fn log_failure<T: SecretValue>(error: &SecretError) {
    tracing::warn!(secret = T::NAME, %error, "secret not read");
}
