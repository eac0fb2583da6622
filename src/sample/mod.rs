//! The sample space: a small fictional Backlog, served over real HTTP on loopback.
//!
//! It is as strict as Backlog about keys and parameters. A write is validated, recorded and echoed.
//! An update is stored only where a test asks for that.

mod api;
mod content;
mod fault;
mod files;
mod limits;
mod readings;
mod refusal;
mod routes;
mod search;
mod seen;
mod store;

use std::collections::VecDeque;
use std::net::Ipv4Addr;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use axum::Router;
use axum::body::Body;
use axum::extract::{Request, State};
use axum::response::Response;
use tokio::net::TcpListener;
use tokio::task::JoinHandle;

use crate::config::Env;
pub use content::{Content, shapes};
pub use fault::Fault;
pub use readings::Readings;
use refusal::Refusal;
pub use search::Matching;
pub use seen::Seen;

pub const API_KEY: &str = "sample-space-api-key";
const MAX_RECORDED: usize = 1000;

type Hook = dyn Fn(&Seen) -> Option<Fault> + Send + Sync;

/// Everything about the space that a test may change.
pub struct Space {
    pub content: Content,
    pub api_key: String,
    pub matching: Matching,
    pub readings: Readings,
    /// Requests a minute for reads, searches and updates. Without them, none is ever refused.
    pub limits: Option<[u64; 3]>,
    /// Whether an update is kept, with the history of a changed text.
    pub stores_updates: bool,
    windows: limits::Windows,
    hook: Option<Arc<Hook>>,
    recorded: VecDeque<Seen>,
}

type Shared = Arc<Mutex<Space>>;

fn lock(space: &Shared) -> MutexGuard<'_, Space> {
    space.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A running sample space. It stops when dropped.
pub struct Sample {
    pub url: String,
    space: Shared,
    server: JoinHandle<()>,
}

impl Sample {
    pub async fn start() -> std::io::Result<Self> {
        Self::start_on(0).await
    }

    pub async fn start_on(port: u16) -> std::io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await?;
        let url = format!("http://{}", listener.local_addr()?);
        let space = Arc::new(Mutex::new(Space {
            content: Content::sample(&url),
            api_key: API_KEY.into(),
            matching: Matching::And,
            readings: Readings::default(),
            limits: None,
            stores_updates: false,
            windows: limits::Windows::default(),
            hook: None,
            recorded: VecDeque::new(),
        }));
        let router = router(&space);
        Ok(Self { url, space, server: tokio::spawn(async { drop(axum::serve(listener, router).await) }) })
    }

    /// The same space, to be served on another listener.
    pub fn router(&self) -> Router {
        router(&self.space)
    }

    pub fn space(&self) -> MutexGuard<'_, Space> {
        lock(&self.space)
    }

    /// `env` with this space in place of whichever one it names.
    pub fn replacing_space_in(&self, env: Env) -> Env {
        env.with("BACKLOG_DOMAIN", &self.url)
            .with("BACKLOG_API_KEY", API_KEY)
            .with("BACKLOG_API_KEY_SECRET_ID", "")
    }

    /// Has `hook` see each request first, and decide whether it goes wrong.
    pub fn inject(&self, hook: impl Fn(&Seen) -> Option<Fault> + Send + Sync + 'static) {
        self.space().hook = Some(Arc::new(hook));
    }

    /// The latest requests since the last call, oldest first.
    pub fn take_requests(&self) -> Vec<Seen> {
        self.space().recorded.drain(..).collect()
    }
}

impl Drop for Sample {
    fn drop(&mut self) {
        self.server.abort();
    }
}

fn router(space: &Shared) -> Router {
    Router::new().fallback(serve).with_state(space.clone())
}

async fn serve(State(space): State<Shared>, request: Request) -> Response<Body> {
    let seen = Seen::read(request).await;
    let hook = {
        let mut space = lock(&space);
        if space.recorded.len() == MAX_RECORDED {
            space.recorded.pop_front();
        }
        space.recorded.push_back(seen.clone());
        space.hook.clone()
    };
    match hook.and_then(|hook| hook(&seen)) {
        Some(fault) => fault.play(|| lock(&space).answer(&seen)).await,
        None => lock(&space).answer(&seen),
    }
}

impl Space {
    fn answer(&mut self, seen: &Seen) -> Response<Body> {
        if seen.key.as_ref() != Some(&self.api_key) {
            return Refusal::new(401, 11, "Authentication failure.").into();
        }
        let (headers, admitted) = self.windows.count(seen, self.limits);
        let answer = admitted.and_then(|()| routes::check(seen)).and_then(|()| match seen.method.as_str() {
            "PATCH" => api::update(self, seen),
            _ => api::answer(self, seen),
        });
        let mut response = answer.unwrap_or_else(Into::into);
        response.headers_mut().extend(headers);
        response
    }
}
