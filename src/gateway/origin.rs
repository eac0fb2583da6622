//! Browsers: which pages may call, and the defence against DNS rebinding.

use http::header::{
    ACCESS_CONTROL_ALLOW_HEADERS, ACCESS_CONTROL_ALLOW_METHODS, ACCESS_CONTROL_ALLOW_ORIGIN,
    ACCESS_CONTROL_REQUEST_HEADERS, HOST, ORIGIN, VARY,
};
use http::{HeaderMap, HeaderValue, StatusCode};
use url::Url;

use super::{Refusal, Response};
use crate::config::SpaceUrl;
use crate::logging::Outcome;

pub(super) fn is_listed(origin: &HeaderValue, allowed: &[String]) -> bool {
    allowed.iter().any(|allowed| allowed.as_bytes().eq_ignore_ascii_case(origin.as_bytes()))
}

/// With no token, a loopback `Host` is all that tells a local client from a web page under another name.
pub(super) fn check(headers: &HeaderMap, allowed: &[String], tokenless: bool) -> Result<(), Refusal> {
    let own = tokenless.then(|| {
        format!("http://{}", headers.get(HOST).and_then(|host| host.to_str().ok()).unwrap_or_default())
    });
    if own.as_ref().is_some_and(|own| !Url::parse(own).is_ok_and(|own| SpaceUrl::is_private(&own))) {
        return Err(Refusal::new(
            StatusCode::FORBIDDEN,
            Outcome::ForeignHost,
            "Without a token, Host must be localhost or a loopback address.",
        ));
    }
    match headers.get(ORIGIN) {
        Some(origin) if !is_listed(origin, allowed) && !is_listed(origin, own.as_slice()) => {
            Err(Refusal::new(
                StatusCode::FORBIDDEN,
                Outcome::ForeignOrigin,
                "This Origin is not in MCP_ALLOWED_ORIGINS.",
            ))
        }
        _ => Ok(()),
    }
}

pub(super) fn preflight(headers: &HeaderMap) -> Response {
    let mut response = Response::default();
    *response.status_mut() = StatusCode::NO_CONTENT;
    response.headers_mut().insert(ACCESS_CONTROL_ALLOW_METHODS, HeaderValue::from_static("GET, POST"));
    response.headers_mut().extend(
        headers
            .get(ACCESS_CONTROL_REQUEST_HEADERS)
            .map(|asked| (ACCESS_CONTROL_ALLOW_HEADERS, asked.clone())),
    );
    response
}

pub(super) fn allow(response: &mut Response, listed_origin: Option<HeaderValue>) {
    if let Some(origin) = listed_origin {
        response
            .headers_mut()
            .extend([(ACCESS_CONTROL_ALLOW_ORIGIN, origin), (VARY, HeaderValue::from_static("Origin"))]);
    }
}
