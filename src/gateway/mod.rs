//! HTTP in. One service answers for Lambda and for `serve`.

mod answer;
mod auth;
mod journal;
pub mod lambda;
mod narrowing;
mod origin;
mod rpc;

use std::sync::{Arc, OnceLock};

use bytes::Bytes;
use http::header::{ACCEPT, ORIGIN};
use http::{HeaderMap, Method, Request, StatusCode};
use http_body_util::LengthLimitError;
use lambda_http::Error as AnyError;
use serde_json::json;
use tokio::time::{Instant, timeout_at};

use crate::config::Site;
use crate::logging::Outcome;
use crate::net;
use crate::tools::{Callers, Scope, Server};
use answer::Refusal;
pub use answer::Response;
pub use auth::Auth;
use journal::Entry;

const MAX_BODY: usize = 1 << 20;

/// What the transport knows of a request beyond its HTTP.
pub struct Arrival {
    pub request_id: String,
    /// Without any API Gateway stage.
    pub path: String,
    pub deadline: Instant,
}

pub struct Gateway {
    rpc: rpc::Rpc,
    auth: Auth,
    /// Whoever passes `auth` acts as one of these callers, or as a narrower one.
    callers: Callers,
    allowed_origins: Vec<String>,
    site: Option<Site>,
}

impl Gateway {
    pub fn new(server: Server, auth: Auth, callers: Callers, allowed_origins: Vec<String>) -> Self {
        Self { rpc: rpc::Rpc::new(server), auth, callers, allowed_origins, site: None }
    }

    /// The same gateway at another path, with `/health` beside it.
    pub fn at(self, site: Option<Site>) -> Self {
        Self { site, ..self }
    }

    pub async fn handle<B>(&self, request: Request<B>, arrival: Arrival) -> Response
    where
        B: axum::body::HttpBody<Error: Into<AnyError>>,
    {
        let mut entry = Entry::begin(&request);
        let is_head = request.method() == Method::HEAD;
        let origin = request
            .headers()
            .get(ORIGIN)
            .filter(|origin| origin::is_listed(origin, &self.allowed_origins))
            .cloned();
        let mut response = self.route(request, &arrival, &mut entry).await.unwrap_or_else(|refusal| {
            entry.report.outcome = refusal.outcome;
            refusal.into()
        });
        origin::allow(&mut response, origin);
        if is_head {
            response.body_mut().clear();
        }
        entry.write(&arrival.request_id, &response);
        response
    }

    async fn route<B>(
        &self,
        request: Request<B>,
        arrival: &Arrival,
        entry: &mut Entry,
    ) -> Result<Response, Refusal>
    where
        B: axum::body::HttpBody<Error: Into<AnyError>>,
    {
        let (head, body) = request.into_parts();
        let no_route = |message| Err(Refusal::new(StatusCode::NOT_FOUND, Outcome::NoRoute, message));
        match (&self.site, arrival.path.trim_end_matches('/')) {
            (None, "" | "/mcp") => {}
            (None, _) => return no_route("Nothing is here. MCP is served at / and /mcp."),
            (Some(site), path) if path == site.path => {}
            // A load balancer's probe has the target's address as its `Host`, so that is not checked.
            (Some(_), "/health") if matches!(head.method, Method::GET | Method::HEAD) => {
                return Ok(answer::json(StatusCode::OK, &json!({"status": "healthy"})));
            }
            (Some(_), _) => {
                return no_route("Nothing is here. MCP is served at --http-path, by default /mcp.");
            }
        }
        origin::check(&head.headers, self)?;
        match head.method {
            Method::POST => {}
            // A 200 would make an MCP client reconnect every second.
            Method::GET if media_types(&head.headers).any(|media_type| media_type == "text/event-stream") => {
                return Err(Refusal::new(
                    StatusCode::METHOD_NOT_ALLOWED,
                    Outcome::NoStream,
                    "This server has no event stream. Use POST.",
                ));
            }
            Method::GET | Method::HEAD => {
                return Ok(answer::json(
                    StatusCode::OK,
                    &json!({"status": "ok", "name": env!("CARGO_PKG_NAME")}),
                ));
            }
            Method::OPTIONS if head.headers.contains_key(ORIGIN) => {
                return Ok(origin::preflight(&head.headers));
            }
            _ => return Err(Refusal::new(StatusCode::METHOD_NOT_ALLOWED, Outcome::BadMethod, "Use POST.")),
        }
        self.auth.admit(&head.headers).await?;
        let scope = Arc::new(Scope {
            callers: narrowing::narrow(&self.callers, head.uri.query().unwrap_or_default())?,
            deadline: arrival.deadline,
            report: OnceLock::new(),
        });
        let body = read(body, arrival.deadline).await?;
        self.rpc.answer(head.headers, body, scope, entry).await
    }
}

/// The media types that a request accepts, without their parameters.
fn media_types(headers: &HeaderMap) -> impl Iterator<Item = String> {
    let listed = headers
        .get_all(ACCEPT)
        .into_iter()
        .filter_map(|value| value.to_str().ok())
        .flat_map(|value| value.split(','));
    listed.map(essence).filter(|media_type| !media_type.is_empty())
}

fn essence(media_type: &str) -> String {
    media_type.split(';').next().unwrap_or_default().trim().to_ascii_lowercase()
}

async fn read<B>(body: B, deadline: Instant) -> Result<Bytes, Refusal>
where
    B: axum::body::HttpBody<Error: Into<AnyError>>,
{
    match timeout_at(deadline, net::collect(body, MAX_BODY)).await {
        Ok(Ok(body)) => Ok(body),
        Ok(Err(error)) if error.is::<LengthLimitError>() => Err(Refusal::new(
            StatusCode::PAYLOAD_TOO_LARGE,
            Outcome::TooLarge,
            "The body is over the limit of 1 MiB.",
        )),
        Ok(Err(_)) | Err(_) => Err(Refusal::new(
            StatusCode::REQUEST_TIMEOUT,
            Outcome::BadRequest,
            "The body did not arrive whole.",
        )),
    }
}
