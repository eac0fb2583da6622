//! The parts of the service, wired from the settings. Both binaries start here.

use std::sync::Arc;

use anyhow::Context;

use crate::backlog::{Account, Caller, Space};
use crate::config::{BadSetting, Config, Env};
use crate::gateway::{Auth, Gateway};
use crate::net;
use crate::secrets::{ApiKey, Manager, Secret, SecretValue, Tokens};
use crate::tools::{self, Catalogue, Server, Tool};

pub struct Service {
    pub config: Config,
    /// The widest caller that the settings allow.
    pub caller: Caller,
    pub server: Server,
    pub tokens: Option<Secret<Tokens>>,
}

impl Service {
    /// Sends nothing, to Backlog or to AWS.
    pub fn new(env: &Env) -> anyhow::Result<Self> {
        Self::with_tools(env, tools::all())
    }

    pub fn with_tools(env: &Env, tools: Vec<Tool>) -> anyhow::Result<Self> {
        let config = Config::read(env)?;
        // A stored key can be mended while the server runs, but a plain one cannot.
        env.parse("BACKLOG_API_KEY", "<the key alone>", |key| {
            ApiKey::parse(key).map_err(|error| format!("is unusable: {error}"))
        })?;
        let catalogue = Catalogue::new(tools, &config)?;
        let http = net::client()
            .context("TLS cannot be set up. Check the system's root certificates and SSL_CERT_FILE")?;
        let mut shared = None;
        let mut manager = || match &shared {
            Some(manager) => Ok(Manager::clone(manager)),
            None => Manager::new(env, &http).map(|manager| shared.insert(manager).clone()),
        };
        let key = Secret::new(&config.api_key, &mut manager)?;
        let tokens = config.token.as_ref().map(|source| Secret::new(source, &mut manager)).transpose()?;
        let account =
            Account::new(Space::new(config.space.clone(), config.key_placement), key, http, &config);
        let caller = Caller::new(Arc::new(account), config.fence.clone(), config.access);
        Ok(Self { server: Server::new(&config, catalogue), config, caller, tokens })
    }

    /// Reads both secrets now. A failure is logged and met again by the call that needs the secret.
    pub async fn read_secrets(&self) {
        let token = async { self.tokens.as_ref()?.get().await.ok() };
        let _ = tokio::join!(self.caller.account().key().get(), token);
    }

    /// Only a server on loopback may go without a token.
    pub fn into_gateway(self, on_loopback: bool) -> Result<Gateway, BadSetting> {
        let auth = self.tokens.map(Auth::Token).or(on_loopback.then_some(Auth::Loopback)).ok_or_else(|| BadSetting {
            name: "MCP_AUTH_TOKEN",
            problem: "is not set, and neither is MCP_AUTH_TOKEN_SECRET_ID; only loopback may go without a token".into(),
            example: "$(openssl rand -hex 24)",
        })?;
        Ok(Gateway::new(self.server, auth, self.caller, self.config.allowed_origins))
    }
}
