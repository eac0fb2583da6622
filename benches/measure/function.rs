//! The bootstrap, run through a stand-in for Lambda's Runtime API.

use std::path::Path;
use std::process::Stdio;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};

use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::routing::{get, post};
use backlog_mcp::internal::API_KEY;
use http::StatusCode;
use serde_json::Value;
use tokio::process::{Child, Command};
use tokio::sync::mpsc;

use crate::secrets_manager::{self, Vault};
use crate::{event, listen, result};

const TIMEOUT: Duration = Duration::from_secs(30);
/// The most that Lambda lets a function answer.
const MAX_ANSWER_BYTES: usize = 6 << 20;

pub struct Function {
    pub child: Child,
    pub started: Instant,
    events: mpsc::UnboundedSender<String>,
    answers: mpsc::UnboundedReceiver<String>,
}

/// A Secrets Manager that holds the sample space's key and the events' token.
pub fn secrets() -> Router {
    let secrets = [("key", API_KEY), ("token", event::TOKEN)].map(|(id, value)| (id.into(), value.into()));
    secrets_manager::router(Arc::new(Mutex::new(Vault { secrets: secrets.into(), ..Vault::default() })))
}

impl Function {
    pub async fn start(bootstrap: &Path, space: &str, secrets: &str, settings: &[(&str, &str)]) -> Self {
        let (events, waiting) = mpsc::unbounded_channel();
        let (answered, answers) = mpsc::unbounded_channel();
        let waiting = Arc::new(tokio::sync::Mutex::new(waiting));
        let next = move || async move {
            let event: String = waiting.lock().await.recv().await.unwrap_or_default();
            let deadline = (SystemTime::now() + TIMEOUT).duration_since(UNIX_EPOCH).unwrap().as_millis();
            let headers = [
                ("lambda-runtime-aws-request-id", "measure".to_owned()),
                ("lambda-runtime-deadline-ms", deadline.to_string()),
            ];
            (headers, event)
        };
        let respond = move |answer: String| async move {
            answered.send(answer).unwrap();
            StatusCode::ACCEPTED
        };
        let runtime = Router::new()
            .route("/2018-06-01/runtime/invocation/next", get(next))
            .route("/2018-06-01/runtime/invocation/{id}/response", post(respond))
            .layer(DefaultBodyLimit::max(MAX_ANSWER_BYTES));
        let runtime = listen::plain(runtime).await;

        let started = Instant::now();
        let child = Command::new(bootstrap)
            .env_clear()
            .envs(secrets_manager::settings(secrets))
            .envs([
                ("AWS_LAMBDA_RUNTIME_API", runtime.trim_start_matches("http://")),
                ("AWS_LAMBDA_FUNCTION_NAME", "backlog-mcp"),
                ("AWS_LAMBDA_FUNCTION_VERSION", "$LATEST"),
                ("AWS_LAMBDA_FUNCTION_MEMORY_SIZE", "1024"),
            ])
            // With the secrets' names above, these are the template's variables at their defaults.
            .envs([("BACKLOG_DOMAIN", space), ("BACKLOG_PROJECTS", ""), ("BACKLOG_ACCESS", "read")])
            .envs(settings.iter().copied())
            .stdout(Stdio::null())
            .kill_on_drop(true)
            .spawn()
            .expect("the bootstrap exists: run `sam build`, or give the path of a release build");
        Self { child, started, events, answers }
    }

    /// The text of a call that must succeed.
    pub async fn call(&mut self, tool: &str, arguments: &Value) -> String {
        self.events.send(event::call(tool, arguments.clone()).to_string()).unwrap();
        let answer = tokio::time::timeout(TIMEOUT, self.answers.recv()).await.expect("the function answers");
        let response: Value = serde_json::from_str(&answer.unwrap()).unwrap();
        let body: Value = serde_json::from_str(response["body"].as_str().unwrap()).unwrap();
        result::success(&body["result"]).unwrap_or_else(|| panic!("{tool}: {body}"))
    }
}
