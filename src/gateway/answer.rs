//! The responses that the gateway writes itself.

use bytes::Bytes;
use http::header::{ALLOW, CONTENT_TYPE, RETRY_AFTER, WWW_AUTHENTICATE};
use http::{HeaderValue, StatusCode};
use rmcp::model::ErrorCode;
use serde_json::{Value, json};

use crate::logging::Outcome;

pub type Response = http::Response<Bytes>;

pub(super) const JSON: HeaderValue = HeaderValue::from_static("application/json");

pub(super) fn json(status: StatusCode, body: &Value) -> Response {
    let mut response = Response::new(body.to_string().into());
    *response.status_mut() = status;
    response.headers_mut().insert(CONTENT_TYPE, JSON);
    response
}

/// An error in JSON-RPC's shape, which MCP clients show to their user.
pub(super) fn error(status: StatusCode, code: ErrorCode, message: &str) -> Response {
    json(status, &json!({"jsonrpc": "2.0", "id": null, "error": {"code": code, "message": message}}))
}

pub(super) struct Refusal {
    status: StatusCode,
    code: ErrorCode,
    pub outcome: Outcome,
    message: &'static str,
}

impl Refusal {
    pub const fn new(status: StatusCode, outcome: Outcome, message: &'static str) -> Self {
        Self { status, code: ErrorCode::INVALID_REQUEST, outcome, message }
    }

    pub const fn with_code(self, code: ErrorCode) -> Self {
        Self { code, ..self }
    }
}

impl From<Refusal> for Response {
    fn from(refusal: Refusal) -> Self {
        let mut response = error(refusal.status, refusal.code, refusal.message);
        let header = match refusal.status {
            StatusCode::UNAUTHORIZED => Some((WWW_AUTHENTICATE, "Bearer")),
            StatusCode::METHOD_NOT_ALLOWED => Some((ALLOW, "POST")),
            StatusCode::SERVICE_UNAVAILABLE => Some((RETRY_AFTER, "10")),
            _ => None,
        };
        response.headers_mut().extend(header.map(|(name, value)| (name, HeaderValue::from_static(value))));
        response
    }
}
