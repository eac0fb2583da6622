//! The one log line of a request.

use tokio::time::Instant;
use tracing::Level;

use crate::backlog::Usage;
use crate::logging::Outcome;

/// What the log may say of a call. It holds no text from the caller or from Backlog.
#[derive(Clone, Debug, Default)]
pub struct Report {
    pub tool: Option<&'static str>,
    /// The space that was called, where spaces have names.
    pub organization: Option<String>,
    pub outcome: Outcome,
    /// Whether there was a result in spite of the outcome.
    pub partial: bool,
    pub usage: Usage,
    /// The keys of the issues that were returned in full.
    pub issues: Option<String>,
}

/// What the transport adds.
pub struct Exchange<'a> {
    pub request_id: &'a str,
    pub client: Option<&'a str>,
    pub method: &'a str,
    pub status: Option<u16>,
    pub started: Instant,
    pub result_bytes: usize,
}

impl Report {
    pub fn log(&self, exchange: &Exchange<'_>) {
        let short = |text: &str| text.chars().take(64).collect::<String>();
        macro_rules! line {
            ($level:expr) => {
                tracing::event!(
                    $level,
                    request_id = short(exchange.request_id),
                    client = exchange.client.map(short),
                    method = short(exchange.method),
                    tool = self.tool,
                    organization = self.organization,
                    issues = self.issues,
                    outcome = self.outcome.as_str(),
                    partial = self.partial.then_some(true),
                    status = exchange.status,
                    duration_ms = exchange.started.elapsed().as_millis() as u64,
                    backlog_requests = self.usage.requests,
                    backlog_remaining = self.usage.remaining,
                    result_bytes = exchange.result_bytes,
                    "request"
                )
            };
        }
        // The alarm reads these lines, so a failure must survive LOG_LEVEL=warn.
        if matches!(self.outcome, Outcome::Ok | Outcome::NoStream) {
            line!(Level::INFO)
        } else {
            line!(Level::WARN)
        }
    }
}
