//! Who is asking, with whose key, and of which space.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::cache::Cache;
use super::json::{Detail, NEVER_SHOWN};
use super::languages::Languages;
use super::rate::Rates;
use crate::config::{Access, Config, Fence, Format, KeyPlacement, SpaceSettings, SpaceUrl};
use crate::secrets::{ApiKey, Secret};

/// One Backlog space, and what it has turned out to lack.
pub struct Space {
    name: Option<String>,
    pub(super) url: SpaceUrl,
    pub(super) key_placement: KeyPlacement,
    /// Set once the space has refused `expand[]`, as an older Enterprise does.
    pub(super) lacks_expand: AtomicBool,
    /// Set once the space has refused a search of issues that names no project.
    pub(super) needs_project_ids: AtomicBool,
}

impl Space {
    pub fn new(settings: &SpaceSettings) -> Self {
        Self {
            name: settings.name.clone(),
            url: settings.url.clone(),
            key_placement: settings.key_placement,
            lacks_expand: false.into(),
            needs_project_ids: false.into(),
        }
    }
}

/// One user's key to a space. Backlog counts rate limits by user, and nothing cached is shared between accounts.
/// A clone is the same account.
#[derive(Clone)]
pub struct Account {
    pub(super) space: Arc<Space>,
    pub(super) key: Arc<Secret<ApiKey>>,
    pub(super) http: reqwest::Client,
    pub(super) concurrency: usize,
    pub(super) detail: Detail,
    pub(super) rates: Arc<Rates>,
    pub(super) cache: Arc<Cache>,
    pub(super) languages: Arc<Languages>,
    /// What the modules above this one keep for the account, by its type.
    pub(super) extensions: http::Extensions,
}

impl Account {
    pub fn new(space: Space, key: Secret<ApiKey>, http: reqwest::Client, config: &Config) -> Self {
        let detail = match config.format {
            Format::Compact => Detail::SHOWN,
            Format::Full => Detail::EVERYTHING,
        };
        let (rates, cache) = (Arc::default(), Cache::new().into());
        Self {
            space: space.into(),
            key: key.into(),
            http,
            concurrency: config.concurrency,
            detail,
            rates,
            cache,
            languages: Languages::new().into(),
            extensions: http::Extensions::new(),
        }
    }

    /// The same account, in whose sessions `extension` finds `value`.
    pub fn with_extension(mut self, value: impl Clone + Send + Sync + 'static) -> Self {
        self.extensions.insert(value);
        self
    }

    pub fn key(&self) -> &Secret<ApiKey> {
        &self.key
    }

    pub fn space_url(&self) -> &SpaceUrl {
        &self.space.url
    }
}

/// What one request may do. Nothing reaches Backlog without one.
#[derive(Clone)]
pub struct Caller {
    account: Arc<Account>,
    fence: Fence,
    access: Access,
}

/// Proof that the caller may write. Only a [`Caller`] issues one, and a tool that only reads is given neither.
pub struct WritePermit(());

impl Caller {
    pub fn new(account: Arc<Account>, fence: Fence, access: Access) -> Self {
        Self { account, fence, access }
    }

    /// The same caller, confined to the projects that `fence` allows as well.
    pub fn narrowed(&self, fence: &Fence) -> Self {
        Self { fence: self.fence.narrowed(fence), ..self.clone() }
    }

    /// The same caller, for whom these fields of an answer are kept even if the compact format never shows them.
    pub fn with_raw_fields(&self, fields: &[String]) -> Self {
        if !fields.iter().any(|field| NEVER_SHOWN.contains(&field.as_str())) {
            return self.clone();
        }
        let account = Account {
            detail: Detail { has_every_field: true, ..self.account.detail },
            ..Account::clone(&self.account)
        };
        Self { account: account.into(), ..self.clone() }
    }

    /// The `<NAME>` of the space's `BACKLOG_ORG_<NAME>_DOMAIN`, where it was set up so.
    pub fn space_name(&self) -> Option<&str> {
        self.account.space.name.as_deref()
    }

    pub fn is_in_space_of(&self, other: &Self) -> bool {
        self.account.space_url() == other.account.space_url()
    }

    pub fn account(&self) -> &Account {
        &self.account
    }

    pub fn fence(&self) -> &Fence {
        &self.fence
    }

    pub fn access(&self) -> Access {
        self.access
    }

    pub fn write_permit(&self) -> Option<WritePermit> {
        (self.access >= Access::Add).then_some(WritePermit(()))
    }
}
