//! The one log line of a request.

use http::Request;
use http::header::USER_AGENT;
use tokio::time::Instant;

use super::Response;
use crate::tools::Report;

pub(super) struct Entry {
    started: Instant,
    /// The JSON-RPC method, or failing that the HTTP one.
    method: String,
    /// The name that the client gives itself, or failing that its `User-Agent`.
    client: Option<String>,
    pub report: Report,
}

fn short(text: &str) -> String {
    text.chars().take(64).collect()
}

impl Entry {
    pub fn begin<B>(request: &Request<B>) -> Self {
        let client = request.headers().get(USER_AGENT).and_then(|agent| agent.to_str().ok()).map(short);
        Self {
            started: Instant::now(),
            method: short(request.method().as_str()),
            client,
            report: Report { outcome: "ok", ..Report::default() },
        }
    }

    pub fn introduce(&mut self, method: Option<&str>, client: Option<&str>) {
        self.method = short(method.unwrap_or(&self.method));
        self.client = client.map(short).or(self.client.take());
    }

    pub fn write(self, request_id: &str, response: &Response) {
        tracing::info!(
            request_id,
            client = self.client,
            method = self.method,
            tool = self.report.tool,
            issues = self.report.issues,
            outcome = self.report.outcome,
            status = response.status().as_u16(),
            duration_ms = self.started.elapsed().as_millis() as u64,
            backlog_requests = self.report.usage.requests,
            backlog_remaining = self.report.usage.remaining,
            result_bytes = response.body().len(),
            "request"
        );
    }
}
