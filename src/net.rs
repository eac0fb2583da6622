//! The one HTTP client, shared by Backlog and Secrets Manager so that TLS is set up once.

use std::time::Duration;

#[expect(
    deprecated,
    reason = "ring lacks post-quantum key exchange, but aws-lc would quadruple the cold start"
)]
pub fn client() -> reqwest::Result<reqwest::Client> {
    // An error means that the provider is already installed.
    let _ = rustls::crypto::ring::default_provider().install_default();
    reqwest::Client::builder()
        .user_agent(concat!("backlog-mcp/", env!("CARGO_PKG_VERSION")))
        // reqwest does not know that Backlog's key header is secret, and would carry it to another host.
        .redirect(reqwest::redirect::Policy::none())
        .connect_timeout(Duration::from_secs(5))
        // A connection that sat through a Lambda freeze is often dead.
        .pool_idle_timeout(Duration::from_secs(20))
        .build()
}

/// The innermost reason for a failure. The outer ones repeat the URL, which may hold the key.
pub fn cause(error: reqwest::Error) -> String {
    let error = error.without_url();
    let mut cause: &dyn std::error::Error = &error;
    while let Some(source) = cause.source() {
        cause = source;
    }
    cause.to_string()
}
