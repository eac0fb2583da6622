//! The parts of the service, wired from the settings. Both binaries start here.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Context;
use futures_util::future::join_all;

use crate::backlog::{Account, Caller, Space};
use crate::config::{BadSetting, Config, Env, Warning};
use crate::gateway::{Auth, Gateway};
use crate::net;
use crate::reader::Reader;
use crate::secrets::{ApiKey, Manager, Secret, SecretValue, Tokens};
use crate::tools::{self, Callers, Catalogue, Server, Tool};

pub struct Service {
    pub config: Config,
    /// The widest caller that the settings allow in the default space.
    pub caller: Caller,
    /// The same for every space.
    pub callers: Callers,
    pub server: Server,
    pub tokens: Option<Secret<Tokens>>,
    /// Already logged.
    pub warnings: Vec<Warning>,
}

impl Service {
    /// Sends nothing, to Backlog or to AWS.
    pub fn new(env: &Env) -> anyhow::Result<Self> {
        // If this is not known, only the reading of files fails, and `check` says so.
        Self::with_parts(env, tools::all(), std::env::current_exe().unwrap_or_default())
    }

    /// `program` is started to read each file. A test names it, since its own program is the test.
    pub fn with_parts(env: &Env, tools: Vec<Tool>, program: PathBuf) -> anyhow::Result<Self> {
        let config = Config::read(env)?;
        // A stored key can be mended while the server runs, but a plain one cannot.
        for space in &config.spaces {
            env.parse(&space.key_variable(), "<the key alone>", |key| {
                ApiKey::parse(key).map_err(|error| format!("is unusable: {error}"))
            })?;
        }
        let catalogue = Catalogue::new(tools, &config)?;
        let warnings: Vec<_> = config.prefix_warning().into_iter().chain(catalogue.warning()).collect();
        warnings.iter().for_each(Warning::log);
        let http = net::client()
            .context("TLS cannot be set up. Check the system's root certificates and SSL_CERT_FILE")?;
        let mut shared = None;
        let mut manager = || match &shared {
            Some(manager) => Ok(Manager::clone(manager)),
            None => Manager::new(env, &http).map(|manager| shared.insert(manager).clone()),
        };
        let (reader, mut each) = (Reader::new(program), Vec::new());
        for space in &config.spaces {
            let key = Secret::new(&space.api_key, &mut manager)?;
            let account = Account::new(Space::new(space), key, http.clone(), &config);
            let account = reader.serving(account);
            each.push(Caller::new(Arc::new(account), space.fence.clone(), config.access));
        }
        let tokens = config.token.as_ref().map(|source| Secret::new(source, &mut manager)).transpose()?;
        let caller = each[0].clone();
        let callers = if config.has_named_spaces() {
            Callers::Named(each.into())
        } else {
            Callers::One(caller.clone())
        };
        Ok(Self { server: Server::new(&config, catalogue), config, caller, callers, tokens, warnings })
    }

    /// Reads every secret now. A failure is logged and met again by the call that needs the secret.
    pub async fn read_secrets(&self) {
        let token = async { self.tokens.as_ref()?.get().await.ok() };
        let keys = join_all(self.callers.all().iter().map(|caller| caller.account().key().get()));
        let _ = tokio::join!(keys, token);
    }

    /// Only a server on loopback may go without a token.
    pub fn into_gateway(self, on_loopback: bool) -> Result<Gateway, BadSetting> {
        let auth = self.tokens.map(Auth::Token).or(on_loopback.then_some(Auth::Loopback)).ok_or_else(|| {
            let problem =
                "is not set, and neither is MCP_AUTH_TOKEN_SECRET_ID; only loopback may go without a token";
            BadSetting::new("MCP_AUTH_TOKEN", problem, "$(openssl rand -hex 24)")
        })?;
        Ok(Gateway::new(self.server, auth, self.callers, self.config.allowed_origins))
    }
}
