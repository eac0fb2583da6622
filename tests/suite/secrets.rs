//! Secrets through the real SDK: caching, rotation and outages.

use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use backlog_mcp::internal::API_KEY;
use serde_json::json;

use crate::support::secrets_manager::{self, Vault};
use crate::support::{App, TOKEN, event, log};

const NEW_TOKEN: &str = "the-token-after-its-rotation";

struct Deployment {
    app: App,
    vault: Arc<Mutex<Vault>>,
}

impl Deployment {
    async fn start(key: &str, token: &str) -> Self {
        Self::with(Vault {
            secrets: [("key".into(), key.into()), ("token".into(), token.into())].into(),
            ..Vault::default()
        })
        .await
    }

    async fn with(vault: Vault) -> Self {
        let vault = Arc::new(Mutex::new(vault));
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let endpoint = format!("http://{}", listener.local_addr().unwrap());
        tokio::spawn(axum::serve(listener, secrets_manager::router(vault.clone())).into_future());
        Self { app: App::start(&secrets_manager::settings(&endpoint)).await, vault }
    }

    fn vault(&self) -> MutexGuard<'_, Vault> {
        self.vault.lock().unwrap()
    }

    fn take_reads(&self) -> usize {
        std::mem::take(&mut self.vault().reads)
    }

    async fn status_with(&self, token: &str) -> u64 {
        let mut ping = event::rpc("ping", json!({}));
        ping["headers"]["authorization"] = format!("Bearer {token}").into();
        self.app.send(&ping).await.status
    }
}

async fn pass(seconds: u64) {
    tokio::time::pause();
    tokio::time::advance(Duration::from_secs(seconds)).await;
    tokio::time::resume();
}

#[tokio::test]
async fn both_are_read_at_start_and_kept_for_five_minutes() {
    let deployment = Deployment::start(API_KEY, TOKEN).await;
    assert_eq!((deployment.take_reads(), deployment.app.sample.take_requests().len()), (2, 0));
    for (seconds, reads) in [(0, 0), (280, 0), (21, 2)] {
        pass(seconds).await;
        deployment.app.ok("get_myself", json!({})).await;
        assert_eq!(deployment.take_reads(), reads);
    }
}

#[tokio::test]
async fn a_secret_is_understood_however_it_was_saved() {
    for shape in ["{}\n", " {} \r\n", "\u{feff}{}", r#"{"value":"{}"}"#, "{\r\n  \"キー\": \" {} \"\r\n}\n"]
    {
        let deployment = Deployment::start(&shape.replace("{}", API_KEY), &shape.replace("{}", TOKEN)).await;
        deployment.app.ok("get_myself", json!({})).await;
    }
    for (saved, cause) in [
        ("", "exactly one key"),
        (r#"{"a":"x","b":"y"}"#, "object of one string"),
        (r#"{"a":"x""#, "starts like JSON"),
        ("ｋｅｙ", "ASCII"),
    ] {
        Deployment::start(saved, TOKEN).await.app.refused("get_myself", json!({}), cause).await;
    }
}

#[tokio::test]
async fn a_rotated_key_works_at_once_and_a_wrong_one_is_reread_once_in_ten_seconds() {
    let deployment = Deployment::start(API_KEY, TOKEN).await;
    deployment.app.sample.space().api_key = "the-new-key".into();
    deployment.vault().secrets.insert("key".into(), "the-new-key".into());
    assert_eq!(deployment.app.ok("get_myself", json!({})).await.requests.len(), 2);

    deployment.app.sample.space().api_key = "a-key-that-nobody-stored".into();
    deployment.take_reads();
    for (seconds, reads) in [(0, 0), (11, 1), (0, 0), (5, 0), (6, 1)] {
        pass(seconds).await;
        deployment.app.refused("get_myself", json!({}), "rejected the API key").await;
        assert_eq!(deployment.take_reads(), reads);
    }
}

#[tokio::test]
async fn two_tokens_work_while_clients_are_switched_over() {
    let deployment = Deployment::start(API_KEY, TOKEN).await;
    deployment.vault().secrets.insert("token".into(), format!("{NEW_TOKEN},{TOKEN}"));
    assert_eq!((deployment.status_with(NEW_TOKEN).await, deployment.status_with(TOKEN).await), (200, 200));

    deployment.take_reads();
    for _ in 0..20 {
        assert_eq!(deployment.status_with("a-guess-of-the-right-length").await, 401);
    }
    assert_eq!(deployment.take_reads(), 0);
    deployment.vault().secrets.insert("token".into(), NEW_TOKEN.into());
    pass(301).await;
    assert_eq!((deployment.status_with(NEW_TOKEN).await, deployment.status_with(TOKEN).await), (200, 401));
}

#[tokio::test]
async fn in_an_outage_the_last_good_values_serve_for_an_hour() {
    let deployment = Deployment::start(API_KEY, TOKEN).await;
    deployment.vault().failure = Some((500, "InternalServiceError"));
    pass(3500).await;
    deployment.app.ok("get_myself", json!({})).await;
    pass(101).await;
    assert_eq!(deployment.status_with(TOKEN).await, 503);
    deployment.vault().failure = None;
    pass(11).await;
    deployment.app.ok("get_myself", json!({})).await;
}

#[tokio::test]
async fn a_stalled_read_gives_up_after_two_seconds_and_rests_for_ten() {
    let started = Instant::now();
    let deployment = Deployment::with(Vault { stalls: true, ..Vault::default() }).await;
    assert!((2..6).contains(&started.elapsed().as_secs()), "{:?}", started.elapsed());
    deployment.take_reads();
    assert_eq!((deployment.status_with(TOKEN).await, deployment.take_reads()), (503, 0));
    let probe = serde_json::from_str(include_str!("../../events/04-get-probe.json")).unwrap();
    assert_eq!(deployment.app.send(&probe).await.status, 200);
    pass(10).await;
    assert_eq!((deployment.status_with(TOKEN).await, deployment.take_reads()), (503, 1));
}

#[tokio::test]
async fn a_denied_or_deleted_secret_closes_at_once() {
    for (exception, cause) in [
        ("AccessDeniedException", "denied"),
        ("ResourceNotFoundException", "no such secret"),
        ("InvalidRequestException", "deleted"),
    ] {
        let deployment = Deployment::start(API_KEY, TOKEN).await;
        deployment.vault().failure = Some((400, exception));
        pass(301).await;
        assert_eq!(deployment.status_with(TOKEN).await, 503);
        assert!(log::take_all().contains(cause));
    }
}

#[tokio::test]
async fn nothing_but_a_whole_token_opens_the_door() {
    const PASSWORD: &str = "Ab3$kq9!Zp0#Lm2&x,Qw8*Er5^Ty1(Ui7)z";
    let deployment = Deployment::start(API_KEY, PASSWORD).await;
    assert_eq!(
        (deployment.status_with(PASSWORD).await, deployment.status_with(&PASSWORD[..17]).await),
        (200, 401)
    );
    let described = json!({"description": "coderabbit-production", "token": TOKEN}).to_string();
    assert_eq!(Deployment::start(API_KEY, &described).await.status_with("coderabbit-production").await, 503);
}

#[tokio::test]
async fn throttling_and_stale_credentials_are_named_and_close_nothing() {
    for (exception, cause) in [("ThrottlingException", "throttling"), ("ExpiredTokenException", "fresh ones")]
    {
        let deployment = Deployment::start(API_KEY, TOKEN).await;
        deployment.vault().failure = Some((400, exception));
        pass(301).await;
        assert!(deployment.status_with(TOKEN).await == 200 && log::take_all().contains(cause));
    }
}
