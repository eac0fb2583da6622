//! Reading a file on a thread of its own, so that the call keeps its deadline and survives a panic.

use std::thread;
use std::time::Duration;

use bytes::Bytes;
use tokio::sync::oneshot;
use tokio::time::Instant;

use crate::document::Document;
use crate::formats::{self, Budget, Unreadable, Wanted};

/// A third of the function's time-out, less the grace.
const MAX_TIME: Duration = Duration::from_secs(9);
/// For a reader that stops on time to hand over what it has.
const GRACE: Duration = Duration::from_millis(500);
/// The parsers recurse into nested tables and forms. Only the pages that are touched take memory.
const STACK_BYTES: usize = 32 << 20;

pub async fn read_before(
    deadline: Instant,
    name: &str,
    bytes: Bytes,
    wanted: Wanted,
) -> Result<Document, Unreadable> {
    let time = deadline.saturating_duration_since(Instant::now()).saturating_sub(GRACE).min(MAX_TIME);
    let (name, budget) = (name.to_owned(), Budget::until(std::time::Instant::now() + time));
    on_own_thread(time + GRACE, move || formats::read(&name, bytes, &wanted, &budget)).await
}

async fn on_own_thread<T: Send + 'static>(
    patience: Duration,
    work: impl FnOnce() -> Result<T, Unreadable> + Send + 'static,
) -> Result<T, Unreadable> {
    let (sender, receiver) = oneshot::channel();
    let thread = thread::Builder::new().stack_size(STACK_BYTES);
    thread.spawn(move || drop(sender.send(work()))).map_err(|_| Unreadable::ReaderFailed)?;
    match tokio::time::timeout(patience, receiver).await {
        Ok(Ok(outcome)) => outcome,
        // A panic drops the sender.
        Ok(Err(_)) => Err(Unreadable::ReaderFailed),
        Err(_) => Err(Unreadable::TooSlow),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_reader_that_panics_or_overruns_is_an_error() {
        let panicked = on_own_thread::<()>(Duration::from_secs(60), || panic!("a parser's fault"));
        assert_eq!(panicked.await, Err(Unreadable::ReaderFailed));
        let overran = on_own_thread(Duration::from_millis(10), || {
            thread::sleep(Duration::from_secs(5));
            Ok(())
        });
        assert_eq!(overran.await, Err(Unreadable::TooSlow));
    }
}
