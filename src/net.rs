//! The one HTTP client, shared by Backlog and Secrets Manager so that TLS is set up once, and reading a body.

use std::time::Duration;

use axum::BoxError;
use axum::body::HttpBody;
use bytes::{BufMut, Bytes};
use futures_util::TryStreamExt;
use http_body_util::{BodyExt, Limited};
use rustls::crypto::CryptoProvider;
use rustls::crypto::ring::{self, kx_group};
use rustls::{ClientConfig, RootCertStore};

/// Whose certificates are trusted.
#[derive(Debug, PartialEq, Eq)]
enum Roots {
    /// Mozilla's, compiled in. Reading the system's would take nearly half of the function's start.
    BuiltIn,
    /// The system's store, where a company puts its own CA. On Linux, `SSL_CERT_FILE` and `SSL_CERT_DIR` replace it.
    System,
}

impl Roots {
    /// Lambda's own store holds only public roots, so it is worth reading only where a variable names another.
    fn choose(is_set: impl Fn(&str) -> bool) -> Self {
        let names_a_store = is_set("SSL_CERT_FILE") || is_set("SSL_CERT_DIR");
        if is_set("AWS_LAMBDA_RUNTIME_API") && !names_a_store { Self::BuiltIn } else { Self::System }
    }
}

pub fn client() -> anyhow::Result<reqwest::Client> {
    // An error means that the provider is already installed.
    let _ = provider().install_default();
    let builder = reqwest::Client::builder()
        .user_agent(concat!("backlog-mcp/", env!("CARGO_PKG_VERSION")))
        // reqwest does not know that Backlog's key header is secret, and would carry it to another host.
        .redirect(reqwest::redirect::Policy::none())
        .connect_timeout(Duration::from_secs(5))
        // A connection that sat through a Lambda freeze is often dead.
        .pool_idle_timeout(Duration::from_secs(20));
    // The process's own variables, since the library that reads the system's store looks there.
    let builder = match Roots::choose(|name| std::env::var_os(name).is_some_and(|value| !value.is_empty())) {
        Roots::BuiltIn => builder.tls_backend_preconfigured(trusting_built_in_roots()?),
        Roots::System => builder,
    };
    Ok(builder.build()?)
}

#[expect(
    deprecated,
    reason = "ring lacks post-quantum key exchange, but aws-lc would quadruple the cold start"
)]
fn provider() -> CryptoProvider {
    // X25519 first, as browsers have it. The default is P-384, which is much slower in ring.
    let kx_groups = vec![kx_group::X25519, kx_group::SECP256R1, kx_group::SECP384R1];
    CryptoProvider { kx_groups, ..ring::default_provider() }
}

fn trusting_built_in_roots() -> Result<ClientConfig, rustls::Error> {
    let roots = RootCertStore { roots: webpki_roots::TLS_SERVER_ROOTS.to_vec() };
    let builder =
        ClientConfig::builder_with_provider(provider().into()).with_safe_default_protocol_versions()?;
    let mut config = builder.with_root_certificates(roots).with_no_client_auth();
    config.alpn_protocols = vec![b"http/1.1".to_vec()];
    Ok(config)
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

    #[test]
    fn only_a_function_that_names_no_store_uses_the_built_in_roots() {
        for (variables, roots) in [
            (&["AWS_LAMBDA_RUNTIME_API"][..], Roots::BuiltIn),
            (&["AWS_LAMBDA_RUNTIME_API", "SSL_CERT_FILE"], Roots::System),
            (&["AWS_LAMBDA_RUNTIME_API", "SSL_CERT_DIR"], Roots::System),
            (&[], Roots::System),
        ] {
            assert_eq!(Roots::choose(|name| variables.contains(&name)), roots, "{variables:?}");
        }
    }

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
