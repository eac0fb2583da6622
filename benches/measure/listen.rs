//! Stand-ins on loopback, over plain HTTP or TLS.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;

use axum::Router;
use axum::serve::{Listener, ListenerExt};
use rustls::crypto::CryptoProvider;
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
    pub fn new() -> Self {
        let own = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
        let system = ["/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt"]
            .into_iter()
            .find_map(|path| std::fs::read_to_string(path).ok())
            .expect("the system has root certificates");
        let roots = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("roots.pem");
        std::fs::write(&roots, system + &own.cert.pem()).unwrap();
        let key = PrivatePkcs8KeyDer::from(own.signing_key.serialize_der());
        // This installs the function's own choice of algorithms, so the key exchange is X25519, as with browsers.
        backlog_mcp::internal::client().unwrap();
        let config =
            rustls::ServerConfig::builder_with_provider(CryptoProvider::get_default().unwrap().clone())
                .with_safe_default_protocol_versions()
                .unwrap()
                .with_no_client_auth()
                .with_single_cert(vec![own.cert.der().clone()], key.into());
        Self { acceptor: Arc::new(config.unwrap()).into(), roots }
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
