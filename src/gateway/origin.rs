//! Browsers: which pages may call, and the defence against DNS rebinding.

use http::header::{
    ACCESS_CONTROL_ALLOW_HEADERS, ACCESS_CONTROL_ALLOW_METHODS, ACCESS_CONTROL_ALLOW_ORIGIN,
    ACCESS_CONTROL_REQUEST_HEADERS, HOST, ORIGIN, VARY,
};
use http::{HeaderMap, HeaderValue, StatusCode};
use url::Url;

use super::{Auth, Gateway, Refusal, Response};
use crate::config::{SpaceUrl, host_name};
use crate::logging::Outcome;

pub(super) fn is_listed(origin: &HeaderValue, allowed: &[String]) -> bool {
    allowed.iter().any(|allowed| allowed.as_bytes().eq_ignore_ascii_case(origin.as_bytes()))
}

/// With no token, `Host` is all that tells a local client from a web page under another name.
pub(super) fn check(headers: &HeaderMap, gateway: &Gateway) -> Result<(), Refusal> {
    let forbidden = |outcome, message| Err(Refusal::new(StatusCode::FORBIDDEN, outcome, message));
    let (hosts, origin_hosts) = match &gateway.site {
        Some(site) => (&site.hosts[..], &site.origin_hosts[..]),
        None => Default::default(),
    };
    let host = headers.get(HOST).and_then(|host| host.to_str().ok()).unwrap_or_default();
    let own = matches!(gateway.auth, Auth::Loopback).then(|| format!("http://{host}"));
    let is_loopback = |own: &String| Url::parse(own).is_ok_and(|own| SpaceUrl::is_private(&own));
    if hosts.is_empty() && !own.iter().all(is_loopback) {
        return forbidden(
            Outcome::ForeignHost,
            "Without a token, Host must be localhost or a loopback address.",
        );
    }
    if !hosts.is_empty() && !has_host_in(host, hosts) {
        return forbidden(Outcome::ForeignHost, "This Host is not in MCP_HTTP_ALLOWED_HOSTS.");
    }
    let Some(origin) = headers.get(ORIGIN) else { return Ok(()) };
    if is_listed(origin, &gateway.allowed_origins)
        || is_listed(origin, own.as_slice())
        || has_host_in(origin.to_str().unwrap_or_default(), origin_hosts)
    {
        return Ok(());
    }
    forbidden(Outcome::ForeignOrigin, "This Origin is not in MCP_ALLOWED_ORIGINS.")
}

fn has_host_in(header: &str, names: &[String]) -> bool {
    host_name(header).is_some_and(|name| names.contains(&name))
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
