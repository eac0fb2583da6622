//! Backlog's error body.

use axum::body::Body;
use axum::response::Response;
use http::{HeaderValue, StatusCode};
use serde_json::json;

pub(super) struct Refusal {
    status: u16,
    code: u64,
    message: String,
}

impl Refusal {
    pub fn new(status: u16, code: u64, message: impl Into<String>) -> Self {
        Self { status, code, message: message.into() }
    }

    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(400, 7, message)
    }

    pub fn missing() -> Self {
        Self::new(404, 6, "No such resource.")
    }
}

impl From<Refusal> for Response<Body> {
    fn from(Refusal { status, code, message }: Refusal) -> Self {
        respond(
            status,
            json!({"errors": [{"message": message, "code": code, "moreInfo": "", "errorInfo": ""}]})
                .to_string(),
        )
    }
}

pub(super) fn respond(status: u16, body: impl Into<Body>) -> Response<Body> {
    let mut response = Response::new(body.into());
    *response.status_mut() = StatusCode::from_u16(status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
    response
        .headers_mut()
        .insert("content-type", HeaderValue::from_static("application/json; charset=utf-8"));
    response
}
