//! A stand-in for Secrets Manager's `GetSecretValue`.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use axum::Router;
use http::StatusCode;
use serde_json::{Value, json};

#[derive(Default)]
pub struct Vault {
    pub secrets: HashMap<String, String>,
    /// A status and an exception's name, in place of every answer.
    pub failure: Option<(u16, &'static str)>,
    pub stalls: bool,
    pub reads: usize,
}

pub fn router(vault: Arc<Mutex<Vault>>) -> Router {
    Router::new().fallback(move |body: String| async move {
        let (stalls, found) = {
            let mut vault = vault.lock().unwrap();
            vault.reads += 1;
            let asked: Value = serde_json::from_str(&body).unwrap();
            let secret = vault.secrets.get(asked["SecretId"].as_str().unwrap()).cloned();
            (
                vault.stalls,
                vault.failure.map_or_else(|| secret.ok_or((400, "ResourceNotFoundException")), Err),
            )
        };
        if stalls {
            std::future::pending::<()>().await;
        }
        match found {
            Ok(secret) => (StatusCode::OK, json!({"SecretString": secret}).to_string()),
            Err((status, name)) => {
                (StatusCode::from_u16(status).unwrap(), json!({"__type": name}).to_string())
            }
        }
    })
}

/// The settings that have the function read the secrets `key` and `token` from `endpoint`.
pub fn settings(endpoint: &str) -> [(&str, &str); 9] {
    [
        ("AWS_ENDPOINT_URL", endpoint),
        ("AWS_EC2_METADATA_DISABLED", "true"),
        ("AWS_REGION", "ap-northeast-1"),
        ("AWS_ACCESS_KEY_ID", "testing"),
        ("AWS_SECRET_ACCESS_KEY", "testing"),
        ("BACKLOG_API_KEY", ""),
        ("BACKLOG_API_KEY_SECRET_ID", "key"),
        ("MCP_AUTH_TOKEN", ""),
        ("MCP_AUTH_TOKEN_SECRET_ID", "token"),
    ]
}
