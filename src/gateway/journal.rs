//! What the gateway learns of a request for its log line.

use http::Request;
use http::header::USER_AGENT;
use tokio::time::Instant;

use super::Response;
use crate::tools::{Exchange, Report};

pub(super) struct Entry {
    started: Instant,
    /// The JSON-RPC method, or failing that the HTTP one.
    method: String,
    /// The name that the client gives itself, or failing that its `User-Agent`.
    client: Option<String>,
    pub report: Report,
}

impl Entry {
    pub fn begin<B>(request: &Request<B>) -> Self {
        let client =
            request.headers().get(USER_AGENT).and_then(|agent| agent.to_str().ok()).map(str::to_owned);
        Self {
            started: Instant::now(),
            method: request.method().to_string(),
            client,
            report: Report::default(),
        }
    }

    pub fn introduce(&mut self, method: Option<&str>, client: Option<&str>) {
        self.method = method.unwrap_or(&self.method).to_owned();
        self.client = client.map(str::to_owned).or(self.client.take());
    }

    pub fn write(self, request_id: &str, response: &Response) {
        self.report.log(&Exchange {
            request_id,
            client: self.client.as_deref(),
            method: &self.method,
            status: Some(response.status().as_u16()),
            started: self.started,
            result_bytes: response.body().len(),
        });
    }
}
