//! Stand-ins on loopback, over plain HTTP or TLS.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;

use axum::Router;
use axum::serve::{Listener, ListenerExt};
use rcgen::{CertificateParams, KeyPair, PKCS_ECDSA_P256_SHA256};
use rustls::crypto::{CryptoProvider, ring};
use rustls::pki_types::PrivatePkcs8KeyDer;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::mpsc;
use tokio_rustls::TlsAcceptor;
use tokio_rustls::server::TlsStream;

async fn bind() -> (impl Listener<Io = TcpStream, Addr = SocketAddr>, SocketAddr) {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = listener.local_addr().unwrap();
    (listener.tap_io(|connection| connection.set_nodelay(true).unwrap()), address)
}

/// Serves until the benchmark ends, and returns the URL.
pub async fn plain(router: Router) -> String {
    let (listener, address) = bind().await;
    tokio::spawn(axum::serve(listener, router).into_future());
    format!("http://{address}")
}

pub struct Tls {
    acceptor: TlsAcceptor,
    /// The system's roots and ours, so that a client has as many to read as usual.
    pub roots: PathBuf,
}

impl Tls {
    #[expect(deprecated, reason = "ring is the one provider in the build")]
    pub fn new() -> Self {
        // rcgen's default, P-384, is far slower to verify than the usual P-256 or RSA.
        let key = KeyPair::generate_for(&PKCS_ECDSA_P256_SHA256).unwrap();
        let own = CertificateParams::new(["127.0.0.1".to_owned()]).unwrap().self_signed(&key).unwrap();
        let system = ["/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt"]
            .into_iter()
            .find_map(|path| std::fs::read_to_string(path).ok())
            .expect("the system has root certificates");
        let roots = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("roots.pem");
        std::fs::write(&roots, system + &own.pem()).unwrap();
        let key = PrivatePkcs8KeyDer::from(key.serialize_der());
        // Given the choice, a rustls server asks for a second hello with P-384.
        let provider = CryptoProvider { kx_groups: vec![ring::kx_group::X25519], ..ring::default_provider() };
        let mut config = rustls::ServerConfig::builder_with_provider(provider.into())
            .with_safe_default_protocol_versions()
            .unwrap()
            .with_no_client_auth()
            .with_single_cert(vec![own.der().clone()], key.into())
            .unwrap();
        // The stand-ins share a host name, so Backlog's handshake would resume that of Secrets Manager.
        config.send_tls13_tickets = 0;
        Self { acceptor: Arc::new(config).into(), roots }
    }

    pub async fn serve(&self, router: Router) -> String {
        let (mut listener, address) = bind().await;
        let (greeted, connections) = mpsc::unbounded_channel();
        let acceptor = self.acceptor.clone();
        tokio::spawn(async move {
            loop {
                let (handshake, greeted) = (acceptor.accept(listener.accept().await.0), greeted.clone());
                tokio::spawn(async move { greeted.send(handshake.await.expect("the client trusts us")) });
            }
        });
        tokio::spawn(axum::serve(Greeted(connections), router).into_future());
        format!("https://{address}")
    }
}

/// Connections whose handshake is done.
struct Greeted(mpsc::UnboundedReceiver<TlsStream<TcpStream>>);

impl Listener for Greeted {
    type Io = TlsStream<TcpStream>;
    type Addr = ();

    async fn accept(&mut self) -> (Self::Io, ()) {
        (self.0.recv().await.unwrap(), ())
    }

    fn local_addr(&self) -> std::io::Result<()> {
        Ok(())
    }
}
