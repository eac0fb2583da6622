//! The client token.

use http::header::AUTHORIZATION;
use http::{HeaderMap, StatusCode};

use super::Refusal;
use crate::logging::Outcome;
use crate::secrets::{Secret, Tokens};

const NO_TOKEN: Refusal = Refusal::new(
    StatusCode::UNAUTHORIZED,
    Outcome::NoToken,
    "Send the token as 'Authorization: Bearer TOKEN' or 'X-API-Key: TOKEN'.",
);
const WRONG_TOKEN: Refusal = Refusal::new(
    StatusCode::UNAUTHORIZED,
    Outcome::TokenRejected,
    "The token is wrong. The stack's TokenCommand output prints the right one; it is not the Backlog API key.",
);
const CLOSED: Refusal = Refusal::new(
    StatusCode::SERVICE_UNAVAILABLE,
    Outcome::TokenUnreadable,
    "The server's own token cannot be read or is under 16 characters, so every call is refused. Its log says which.",
);

pub enum Auth {
    Token(Secret<Tokens>),
    /// No token, for `serve` on a loopback address only.
    Loopback,
}

impl Auth {
    pub(super) async fn admit(&self, headers: &HeaderMap) -> Result<(), Refusal> {
        let Self::Token(secret) = self else { return Ok(()) };
        let tokens = secret.get().await.map_err(|_| CLOSED)?;
        let presented = presented(headers);
        let accepts = |tokens: &Tokens| presented.iter().any(|token| tokens.accepts(token));
        if presented.is_empty() {
            Err(NO_TOKEN)
        } else if accepts(&tokens) || accepts(&*secret.after_rejection().await.map_err(|_| CLOSED)?) {
            Ok(())
        } else {
            Err(WRONG_TOKEN)
        }
    }
}

fn presented(headers: &HeaderMap) -> Vec<&[u8]> {
    let bearer = headers.get(AUTHORIZATION).and_then(|value| {
        let (scheme, token) = value.as_bytes().trim_ascii().split_at_checked("bearer ".len())?;
        scheme.eq_ignore_ascii_case(b"bearer ").then_some(token)
    });
    let key = headers.get("x-api-key").map(http::HeaderValue::as_bytes);
    bearer.into_iter().chain(key).map(<[u8]>::trim_ascii).collect()
}
