//! The one HTTP client, shared by Backlog and Secrets Manager so that TLS is set up once, and reading a body.

use std::time::Duration;

use axum::BoxError;
use axum::body::HttpBody;
use bytes::{BufMut, Bytes};
use futures_util::TryStreamExt;
use http_body_util::{BodyExt, Limited};
use rustls::crypto::CryptoProvider;
use rustls::crypto::ring::{self, kx_group};

#[expect(
    deprecated,
    reason = "ring lacks post-quantum key exchange, but aws-lc would quadruple the cold start"
)]
pub fn client() -> reqwest::Result<reqwest::Client> {
    // X25519 first, as browsers have it. The default is P-384, which is much slower in ring.
    let kx_groups = vec![kx_group::X25519, kx_group::SECP256R1, kx_group::SECP384R1];
    // An error means that the provider is already installed.
    let _ = CryptoProvider { kx_groups, ..ring::default_provider() }.install_default();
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

/// Copies each piece as it comes. Kept, even a piece of one byte would hold on to a whole read buffer.
pub async fn collect(body: impl HttpBody<Error: Into<BoxError>>, limit: usize) -> Result<Bytes, BoxError> {
    let append = |mut whole: Vec<u8>, piece| {
        whole.put(piece);
        std::future::ready(Ok(whole))
    };
    Limited::new(body, limit).into_data_stream().try_fold(Vec::new(), append).await.map(Bytes::from)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_piece_is_let_go_before_the_next_arrives() {
        let buffer = Bytes::from(vec![b' '; 8192]);
        let pieces = (0..3).map(move |at| {
            assert!(buffer.is_unique(), "piece {at}");
            Ok::<_, BoxError>(buffer.slice(at..at + 1))
        });
        let body = axum::body::Body::from_stream(futures_util::stream::iter(pieces));
        assert_eq!(collect(body, 3).await.unwrap(), "   ");
    }
}
