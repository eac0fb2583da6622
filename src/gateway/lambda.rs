//! From a Function URL, HTTP API or REST API event to the gateway, and back.

use std::convert::Infallible;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, SystemTime};

use http::StatusCode;
use http_body_util::Full;
use lambda_http::request::{LambdaRequest, RequestContext};
use lambda_http::{Adapter, Request, RequestExt, Service, service_fn};
use lambda_runtime::{Context, LambdaEvent};
use serde::Serialize;
use serde_json::{Value, json};
use tokio::time::Instant;

use super::{Arrival, Gateway, Refusal};
use crate::logging::Outcome;
use crate::tools::Scope;

/// The time to hand the answer to Lambda before it ends the invocation.
const MARGIN: Duration = Duration::from_millis(700);

#[derive(Serialize)]
#[serde(untagged)]
enum Answer<R> {
    Http(R),
    Malformed(Value),
}

pub async fn handle(gateway: &Gateway, event: LambdaEvent<LambdaRequest>) -> impl Serialize + use<> {
    let request_id = event.context.request_id.clone();
    let deadline = deadline(&event.context);
    let mut adapter = Adapter::from(service_fn(|request: Request| {
        let arrival = Arrival { request_id: request_id.clone(), path: path(&request), deadline };
        async move { Ok::<_, Infallible>(gateway.handle(request, arrival).await.map(Full::new)) }
    }));
    // `lambda_http` panics on a URL that it cannot parse and on a body of bad base64.
    let Ok(answer) = catch_unwind(AssertUnwindSafe(|| adapter.call(event))) else {
        tracing::warn!(request_id, outcome = "bad_request", status = 400, "request");
        let refusal = super::Response::from(Refusal::new(
            StatusCode::BAD_REQUEST,
            Outcome::BadRequest,
            "The URL or the body's encoding is malformed.",
        ));
        let body = String::from_utf8_lossy(refusal.body());
        return Answer::Malformed(
            json!({"statusCode": 400, "headers": {"content-type": "application/json"}, "body": body}),
        );
    };
    let Ok(answer) = answer.await;
    Answer::Http(answer)
}

/// Runs an event as Lambda would, with this much time left.
pub async fn invoke(gateway: &Gateway, event: &str, time_left: Duration) -> serde_json::Result<Value> {
    let mut context = Context::default();
    context.request_id = "local".into();
    context.deadline = (SystemTime::now() + time_left)
        .duration_since(SystemTime::UNIX_EPOCH)
        .unwrap_or_default()
        .as_millis() as u64;
    serde_json::to_value(handle(gateway, LambdaEvent::new(serde_json::from_str(event)?, context)).await)
}

fn deadline(context: &Context) -> Instant {
    // Lambda never sends a deadline in the past. `cargo lambda watch` does: a duration, read as a date in 1970.
    let left = context.deadline().duration_since(SystemTime::now()).unwrap_or(Duration::MAX);
    Instant::now() + left.saturating_sub(MARGIN).min(Scope::LONGEST)
}

/// An HTTP API's path starts with its stage. A REST API's does not.
fn path(request: &Request) -> String {
    let path = request.raw_http_path();
    let stage = match request.request_context_ref() {
        Some(RequestContext::ApiGatewayV2(context)) => context.stage.as_deref(),
        Some(RequestContext::ApiGatewayV1(context)) => context.stage.as_deref(),
        _ => None,
    };
    let below_stage = stage.and_then(|stage| path.strip_prefix('/')?.strip_prefix(stage));
    below_stage.filter(|rest| rest.is_empty() || rest.starts_with('/')).unwrap_or(path).to_owned()
}
