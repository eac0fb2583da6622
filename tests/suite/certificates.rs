//! Which root certificates the function reads and trusts. Only Linux, where it runs, can say.
#![cfg(target_os = "linux")]

use std::path::Path;
use std::process::Stdio;
use std::sync::Arc;
use std::time::Duration;

use rcgen::{CertificateParams, KeyPair};
use rustls::crypto::ring;
use rustls::pki_types::PrivatePkcs8KeyDer;
use tokio::net::TcpListener;
use tokio::process::{Child, Command};
use tokio_rustls::TlsAcceptor;

use crate::support::secrets_manager;

/// A server with a certificate that no public CA has signed.
struct PrivateServer {
    listener: TcpListener,
    acceptor: TlsAcceptor,
    certificate: String,
}

/// The function, up to the end of its first handshake.
struct Met {
    trusted: bool,
    /// From files. The system's roots alone are over 200,000.
    bytes_read: u64,
}

impl PrivateServer {
    #[expect(deprecated, reason = "ring is the one provider in the build")]
    async fn start() -> Self {
        let key = KeyPair::generate().unwrap();
        let own = CertificateParams::new(["127.0.0.1".to_owned()]).unwrap().self_signed(&key).unwrap();
        let config = rustls::ServerConfig::builder_with_provider(ring::default_provider().into())
            .with_safe_default_protocol_versions()
            .unwrap()
            .with_no_client_auth()
            .with_single_cert(vec![own.der().clone()], PrivatePkcs8KeyDer::from(key.serialize_der()).into())
            .unwrap();
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        Self { listener, acceptor: Arc::new(config).into(), certificate: own.pem() }
    }

    /// Stands for Secrets Manager, which the function calls as it starts.
    async fn meet_function(self, settings: &[(&str, &str)]) -> Met {
        let url = format!("https://{}", self.listener.local_addr().unwrap());
        // It never answers, so the function waits there.
        let runtime = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let function = Command::new(env!("CARGO_BIN_EXE_backlog-mcp-lambda"))
            .env_clear()
            .envs(secrets_manager::settings(&url))
            .env("AWS_LAMBDA_RUNTIME_API", runtime.local_addr().unwrap().to_string())
            .envs([
                ("AWS_LAMBDA_FUNCTION_NAME", "backlog-mcp"),
                ("AWS_LAMBDA_FUNCTION_VERSION", "$LATEST"),
                ("AWS_LAMBDA_FUNCTION_MEMORY_SIZE", "256"),
                ("BACKLOG_DOMAIN", &url),
            ])
            .envs(settings.iter().copied())
            .stdout(Stdio::null())
            .kill_on_drop(true)
            .spawn()
            .unwrap();
        let called = tokio::time::timeout(Duration::from_secs(30), self.listener.accept()).await;
        let (connection, _) = called.expect("the function starts").unwrap();
        let trusted = self.acceptor.accept(connection).await.is_ok();
        Met { trusted, bytes_read: bytes_read(&function) }
    }
}

fn bytes_read(process: &Child) -> u64 {
    let counts = std::fs::read_to_string(format!("/proc/{}/io", process.id().unwrap())).unwrap();
    counts.lines().find_map(|line| line.strip_prefix("rchar: ")).unwrap().parse().unwrap()
}

#[tokio::test]
async fn as_deployed_the_function_reads_no_certificates_and_trusts_no_private_ca() {
    for settings in [&[][..], &[("SSL_CERT_FILE", "")]] {
        let met = PrivateServer::start().await.meet_function(settings).await;
        assert!(!met.trusted && met.bytes_read < 50_000, "{settings:?}: read {} bytes", met.bytes_read);
    }
}

#[tokio::test]
async fn the_function_trusts_a_private_ca_that_a_variable_names() {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("private-ca");
    std::fs::create_dir_all(&folder).unwrap();
    let file = folder.join("ca.pem");
    for (variable, path) in [("SSL_CERT_FILE", &file), ("SSL_CERT_DIR", &folder)] {
        let server = PrivateServer::start().await;
        // As large as a system's store, which shows that reading one would be noticed.
        std::fs::write(&file, server.certificate.repeat(400)).unwrap();
        let met = server.meet_function(&[(variable, path.to_str().unwrap())]).await;
        assert!(met.trusted && met.bytes_read > 50_000, "{variable}: read {} bytes", met.bytes_read);
    }
}
