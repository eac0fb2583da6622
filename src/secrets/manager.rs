//! Secrets Manager through the AWS SDK, on our own HTTP client.
//!
//! `aws-config` and the SDK's default client would quadruple the cold start, so the SDK's
//! variables are read here. Profiles and instance metadata are never consulted.

use std::time::Duration;

use aws_sdk_secretsmanager::config::retry::RetryConfig;
use aws_sdk_secretsmanager::config::{BehaviorVersion, Credentials, IdentityCache, Region};
use aws_sdk_secretsmanager::error::ProvideErrorMetadata;
use aws_smithy_runtime_api::client::http::{
    HttpConnector, HttpConnectorFuture, SharedHttpConnector, http_client_fn,
};
use aws_smithy_runtime_api::client::orchestrator::{HttpRequest, HttpResponse};
use aws_smithy_runtime_api::client::result::ConnectorError;
use aws_smithy_types::body::SdkBody;
use secrecy::SecretString;

use super::SecretError;
use crate::config::{BadSetting, Env};

const GIVE_UP_AFTER: Duration = Duration::from_secs(2);

#[derive(Clone)]
pub struct Manager(aws_sdk_secretsmanager::Client);

impl Manager {
    pub fn new(env: &Env, http: &reqwest::Client) -> Result<Self, BadSetting> {
        let required = |name: &str, example| {
            let problem =
                "is needed to read a secret (for a profile, see `aws configure export-credentials`)";
            env.get(name).ok_or_else(|| BadSetting::new(name, problem, example))
        };
        let flag = |name| env.get(name).is_some_and(|value| value.eq_ignore_ascii_case("true"));
        let region = required("AWS_REGION", "ap-northeast-1")
            .or_else(|bad| env.get("AWS_DEFAULT_REGION").ok_or(bad))?;
        let credentials = Credentials::new(
            required("AWS_ACCESS_KEY_ID", "<access key id>")?,
            required("AWS_SECRET_ACCESS_KEY", "<secret access key>")?,
            env.get("AWS_SESSION_TOKEN"),
            None,
            "environment",
        );
        let connector = SharedHttpConnector::new(Connector(http.clone()));
        let mut config = aws_sdk_secretsmanager::Config::builder()
            .behavior_version(BehaviorVersion::latest())
            .region(Region::new(region))
            .credentials_provider(credentials)
            .identity_cache(IdentityCache::no_cache())
            .use_fips(flag("AWS_USE_FIPS_ENDPOINT"))
            .use_dual_stack(flag("AWS_USE_DUALSTACK_ENDPOINT"))
            .retry_config(
                RetryConfig::standard().with_max_attempts(2).with_initial_backoff(Duration::from_millis(50)),
            )
            .http_client(http_client_fn(move |_, _| connector.clone()));
        if !flag("AWS_IGNORE_CONFIGURED_ENDPOINT_URLS") {
            config.set_endpoint_url(
                env.get("AWS_ENDPOINT_URL_SECRETS_MANAGER").or_else(|| env.get("AWS_ENDPOINT_URL")),
            );
        }
        Ok(Self(aws_sdk_secretsmanager::Client::from_conf(config.build())))
    }

    pub async fn read(&self, id: &str) -> Result<SecretString, SecretError> {
        let read = tokio::time::timeout(GIVE_UP_AFTER, self.0.get_secret_value().secret_id(id).send());
        match read.await.map_err(|_| SecretError::Unreachable)? {
            Ok(secret) => secret
                .secret_string
                .map(SecretString::from)
                .ok_or(SecretError::Malformed("it is binary. Store it with --secret-string")),
            Err(error) => {
                let refused = error
                    .raw_response()
                    .is_some_and(|raw| raw.status().is_client_error() && raw.status().as_u16() != 429);
                Err(match error.code() {
                    // A secret that is scheduled for deletion answers InvalidRequestException.
                    Some("ResourceNotFoundException" | "InvalidRequestException" | "ValidationException") => {
                        SecretError::Missing
                    }
                    Some("ThrottlingException") => SecretError::Throttled,
                    Some(
                        "ExpiredTokenException" | "UnrecognizedClientException" | "InvalidSignatureException",
                    ) => SecretError::Credentials,
                    _ if refused => SecretError::Denied,
                    _ => SecretError::Unreachable,
                })
            }
        }
    }
}

#[derive(Debug)]
struct Connector(reqwest::Client);

impl HttpConnector for Connector {
    fn call(&self, request: HttpRequest) -> HttpConnectorFuture {
        fn io(error: impl std::error::Error + Send + Sync + 'static) -> ConnectorError {
            ConnectorError::io(error.into())
        }
        let client = self.0.clone();
        HttpConnectorFuture::new(async move {
            let request = request.try_into_http1x().map_err(io)?;
            let request = request.map(|body| body.bytes().unwrap_or_default().to_vec());
            let response = client.execute(request.try_into().map_err(io)?).await.map_err(io)?;
            let (parts, body) = http::Response::from(response).into_parts();
            let body = http_body_util::BodyExt::collect(body).await.map_err(io)?.to_bytes();
            HttpResponse::try_from(http::Response::from_parts(parts, SdkBody::from(body))).map_err(io)
        })
    }
}
