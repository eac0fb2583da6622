//! The ways in which the sample space can be told to go wrong.

use std::io;
use std::time::Duration;

use axum::body::Body;
use axum::response::Response;
use bytes::Bytes;
use futures_util::stream;
use http::header::{LOCATION, RETRY_AFTER};
use http::{HeaderName, HeaderValue};
use tokio::time::sleep;

use super::refusal::{Refusal, respond};

#[derive(Clone, Debug)]
pub enum Fault {
    /// The right answer, late.
    Delay(Duration),
    /// No answer, ever.
    Stall,
    /// A body that arrives a byte at a time and never ends.
    Trickle,
    /// A body that arrives at full speed and never ends.
    Endless,
    /// The connection closes without an answer.
    Hangup,
    /// An HTTP status and one of Backlog's error codes.
    Error(u16, u64),
    /// An HTTP status and any body.
    Body(u16, String),
    Redirect(String),
    /// An HTTP status and the value of `Retry-After`.
    RetryAfter(u16, String),
}

impl Fault {
    pub(super) async fn play(self, answer: impl FnOnce() -> Response<Body>) -> Response<Body> {
        let forever = |chunk: Bytes, pause: Duration| {
            let chunks = stream::unfold(chunk, move |chunk| async move {
                sleep(pause).await;
                Some((io::Result::Ok(chunk.clone()), chunk))
            });
            respond(200, Body::from_stream(chunks))
        };
        match self {
            Self::Delay(delay) => {
                sleep(delay).await;
                answer()
            }
            Self::Stall => std::future::pending().await,
            Self::Trickle => forever(" ".into(), Duration::from_millis(50)),
            Self::Endless => forever(vec![b' '; 1 << 20].into(), Duration::ZERO),
            Self::Hangup => respond(
                200,
                Body::from_stream(stream::iter([io::Result::<Bytes>::Err(
                    io::ErrorKind::ConnectionReset.into(),
                )])),
            ),
            Self::Error(status, code) => Refusal::new(status, code, "Injected.").into(),
            Self::Body(status, body) => respond(status, body),
            Self::Redirect(to) => with_header(respond(302, ""), LOCATION, to),
            Self::RetryAfter(status, wait) => with_header(respond(status, ""), RETRY_AFTER, wait),
        }
    }
}

fn with_header(mut response: Response<Body>, name: HeaderName, value: String) -> Response<Body> {
    response.headers_mut().extend(HeaderValue::try_from(value).ok().map(|value| (name, value)));
    response
}
