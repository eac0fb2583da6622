//! `serve`: the gateway on a socket.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use anyhow::Context;
use axum::Router;
use axum::body::Body;
use axum::extract::Request;
use axum::serve::ListenerExt;
use tokio::net::TcpListener;
use tokio::time::Instant;

use crate::config::{Env, Listener};
use crate::gateway::Arrival;
use crate::service::Service;
use crate::tools::Scope;

pub async fn run(env: &Env, Listener { address, site }: Listener) -> anyhow::Result<()> {
    static REQUESTS: AtomicU64 = AtomicU64::new(1);
    let service = Service::new(env)?;
    service.read_secrets().await;
    let token = if service.tokens.is_some() { "with a token" } else { "without a token" };
    let (path, port_flag) = match &site {
        Some(site) => (site.path.clone(), "--http-port"),
        None => ("/mcp".to_owned(), "--port"),
    };
    let gateway = Arc::new(service.into_gateway(address.ip().is_loopback())?.at(site));
    let listener = TcpListener::bind(address)
        .await
        .with_context(|| format!("Cannot listen on {address}; {port_flag} chooses another port"))?;
    eprintln!("Serving MCP at http://{}{path} {token}", listener.local_addr()?);
    let router = Router::new().fallback(move |request: Request| async move {
        let request_id = REQUESTS.fetch_add(1, Relaxed).to_string();
        let arrival = Arrival {
            request_id,
            path: request.uri().path().to_owned(),
            deadline: Instant::now() + Scope::LONGEST,
        };
        gateway.handle(request, arrival).await.map(Body::from)
    });
    let listener = listener.tap_io(|connection| drop(connection.set_nodelay(true)));
    tokio::select! {
        served = axum::serve(listener, router) => Ok(served?),
        interrupted = tokio::signal::ctrl_c() => Ok(interrupted?),
    }
}
