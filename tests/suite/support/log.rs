//! The log, kept apart for each test. A test runs on one thread, with all that it starts.

use std::cell::RefCell;
use std::io;

use backlog_mcp::internal::logging;
use serde_json::Value;

thread_local!(static LOG: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) });

struct Writer;

impl io::Write for Writer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        LOG.with_borrow_mut(|log| log.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub fn capture() {
    let _ = tracing::subscriber::set_global_default(logging::json(tracing::Level::DEBUG, || Writer));
}

/// Everything since the last call, at the most talkative level.
pub fn take_all() -> String {
    String::from_utf8(LOG.take()).unwrap()
}

/// The lines since the last call that the default level writes.
pub fn take() -> Vec<Value> {
    take_all()
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap())
        .filter(|line| line["level"] != "DEBUG")
        .collect()
}
