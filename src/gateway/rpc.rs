//! Handing an admitted request to `rmcp`, statelessly and as plain JSON.

use std::sync::Arc;

use bytes::Bytes;
use http::header::{ACCEPT, CONTENT_TYPE, HOST};
use http::{HeaderMap, HeaderValue, Method, Request, StatusCode};
use http_body_util::{BodyExt, Full};
use rmcp::model::ErrorCode;
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::answer::{self, JSON};
use super::{Entry, Refusal, Response, essence, media_types};
use crate::logging::Outcome;
use crate::tools::{Scope, Server};

pub(super) struct Rpc(StreamableHttpService<Server, NeverSessionManager>);

/// What the log wants of a message.
#[derive(Default, Deserialize)]
#[serde(default)]
struct LogFields {
    method: Option<String>,
    params: Option<Introduction>,
    error: Option<IgnoredAny>,
}

/// A client names itself in `initialize`, or from 2026-07-28 in every request's `_meta`.
#[derive(Deserialize)]
struct Introduction {
    #[serde(rename = "clientInfo", alias = "io.modelcontextprotocol/clientInfo")]
    client: Option<Client>,
    #[serde(rename = "_meta")]
    meta: Option<Box<Introduction>>,
}

#[derive(Deserialize)]
struct Client {
    name: String,
}

impl Rpc {
    pub fn new(server: Server) -> Self {
        // The gateway has checked Host and Origin, and a Function URL's host is on no list.
        let config = StreamableHttpServerConfig::default()
            .with_legacy_session_mode(false)
            .with_json_response(true)
            .disable_allowed_hosts();
        Self(StreamableHttpService::new(move || Ok(server.clone()), Arc::default(), config))
    }

    pub async fn answer(
        &self,
        mut headers: HeaderMap,
        body: Bytes,
        scope: Arc<Scope>,
        entry: &mut Entry,
    ) -> Result<Response, Refusal> {
        negotiate(&mut headers)?;
        read_log_fields(&body, entry)?;
        let mut request = Request::new(Full::new(body));
        *request.method_mut() = Method::POST;
        *request.headers_mut() = headers;
        request.extensions_mut().insert(scope.clone());
        let (head, body) = self.0.handle(request).await.into_parts();
        let Ok(body) = body.collect().await.map(|body| body.to_bytes());

        let is_json = head
            .headers
            .get(CONTENT_TYPE)
            .is_some_and(|media_type| media_type.as_bytes().starts_with(JSON.as_bytes()));
        if let Some(report) = scope.report.get() {
            entry.report = report.clone();
        } else if !head.status.is_success()
            || serde_json::from_slice::<LogFields>(&body).is_ok_and(|answer| answer.error.is_some())
        {
            entry.report.outcome = Outcome::BadRequest;
        }
        if head.status.is_client_error() && !is_json {
            // `rmcp` refuses in plain text, and calls a malformed message an unsupported media type.
            let reason: String = String::from_utf8_lossy(&body).chars().take(300).collect();
            return Ok(answer::error(
                StatusCode::BAD_REQUEST,
                ErrorCode::INVALID_REQUEST,
                &format!("This is no valid MCP message: {reason}"),
            ));
        }
        Ok(Response::from_parts(head, body))
    }
}

/// `rmcp` wants every client to accept an event stream, though we never send one.
fn negotiate(headers: &mut HeaderMap) -> Result<(), Refusal> {
    let accepted: Vec<_> = media_types(headers).collect();
    if !accepted.is_empty()
        && !accepted
            .iter()
            .any(|media_type| ["application/json", "application/*", "*/*"].contains(&media_type.as_str()))
    {
        return Err(Refusal::new(
            StatusCode::NOT_ACCEPTABLE,
            Outcome::BadRequest,
            "Accept must allow application/json.",
        ));
    }
    if headers
        .get(CONTENT_TYPE)
        .is_some_and(|sent| essence(sent.to_str().unwrap_or_default()) != "application/json")
    {
        return Err(Refusal::new(
            StatusCode::UNSUPPORTED_MEDIA_TYPE,
            Outcome::BadRequest,
            "Content-Type must be application/json.",
        ));
    }
    headers.insert(CONTENT_TYPE, JSON);
    headers.insert(ACCEPT, HeaderValue::from_static("application/json, text/event-stream"));
    headers.insert(HOST, HeaderValue::from_static("localhost"));
    Ok(())
}

fn read_log_fields(body: &[u8], entry: &mut Entry) -> Result<(), Refusal> {
    if serde_json::from_slice::<IgnoredAny>(body).is_err() {
        return Err(Refusal::new(
            StatusCode::BAD_REQUEST,
            Outcome::BadRequest,
            "The body is not valid JSON.",
        )
        .with_code(ErrorCode::PARSE_ERROR));
    }
    if body.trim_ascii_start().starts_with(b"[") {
        return Err(Refusal::new(
            StatusCode::BAD_REQUEST,
            Outcome::BadRequest,
            "Batches are not supported. Send one JSON-RPC message a request.",
        ));
    }
    let message: LogFields = serde_json::from_slice(body).unwrap_or_default();
    let client = message.params.and_then(|params| params.client.or_else(|| params.meta?.client));
    entry.introduce(message.method.as_deref(), client.as_ref().map(|client| client.name.as_str()));
    Ok(())
}
