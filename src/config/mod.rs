//! Settings, parsed once into types.

mod env;
mod listener;
mod near_miss;
mod projects;
mod secret_source;
mod space_url;
mod spaces;
mod warning;

use std::collections::BTreeMap;
use std::fmt;
use std::ops::RangeInclusive;

use url::Url;

pub use env::{BadSetting, Env, items};
pub use listener::{Listener, Site, host_name};
pub use near_miss::is_near_miss;
pub use projects::{Fence, ProjectKey};
pub use secret_source::SecretSource;
pub use space_url::SpaceUrl;
pub use spaces::{KeyPlacement, NAMED_SPACE, SpaceSettings, is_fence_variable, narrowed};
pub use warning::Warning;

/// Below 500 there is no room for both a result and its note.
pub const MAX_TOKENS: RangeInclusive<usize> = 500..=200_000;
/// What stands before a description's key in the variable that overrides it.
pub const DESCRIPTION: &str = "BACKLOG_MCP_";

/// How much a deployment may change in Backlog. Each level includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Access {
    Read,
    /// Adds issues and comments, and changes nothing that is there.
    Add,
    Write,
    Full,
}

impl fmt::Display for Access {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Read => "read",
            Self::Add => "add",
            Self::Write => "write",
            Self::Full => "full",
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Compact,
    Full,
}

#[derive(Debug)]
pub struct Config {
    /// The address of the default space.
    pub space: SpaceUrl,
    /// At least one, and the default one first.
    pub spaces: Vec<SpaceSettings>,
    pub token: Option<SecretSource>,
    pub access: Access,
    pub concurrency: usize,
    pub toolsets: Vec<String>,
    pub disabled_tools: Vec<String>,
    pub prefix: String,
    pub max_tokens: usize,
    pub format: Format,
    /// Whether the list tools take `fields`.
    pub offers_fields: bool,
    pub descriptions: BTreeMap<String, String>,
    pub allowed_origins: Vec<String>,
}

impl Config {
    pub fn read(env: &Env) -> Result<Self, BadSetting> {
        let spaces = spaces::read(env)?;
        near_miss::refuse_any(env)?;
        Ok(Self {
            space: spaces[0].url.clone(),
            spaces,
            token: SecretSource::of_token(env)?,
            access: env.choice(
                near_miss::ACCESS,
                &[
                    ("read", Access::Read),
                    ("add", Access::Add),
                    ("write", Access::Write),
                    ("full", Access::Full),
                ],
            )?,
            concurrency: env.number("BACKLOG_CONCURRENCY", "1", 1..=8)?.unwrap_or(1),
            toolsets: env.words("ENABLE_TOOLSETS"),
            disabled_tools: env.words("DISABLE_TOOLS"),
            prefix: env.parse("PREFIX", "backlog_", prefix)?.unwrap_or_default(),
            max_tokens: env.number("MAX_TOKENS", "20000", MAX_TOKENS)?.unwrap_or(20_000),
            format: env.choice("RESPONSE_FORMAT", &[("compact", Format::Compact), ("full", Format::Full)])?,
            offers_fields: env.switch("OPTIMIZE_RESPONSE")?,
            descriptions: descriptions(env),
            allowed_origins: env
                .parse("MCP_ALLOWED_ORIGINS", "https://app.example.com", origins)?
                .unwrap_or_default(),
        })
    }

    pub fn has_named_spaces(&self) -> bool {
        self.spaces.iter().any(|space| space.name.is_some())
    }

    /// MCP allows a dot in a tool's name, but some models do not.
    pub fn prefix_warning(&self) -> Option<Warning> {
        self.prefix.contains('.').then_some(Warning::DottedPrefix)
    }
}

/// The overrides of descriptions, by key.
pub fn descriptions(env: &Env) -> BTreeMap<String, String> {
    let entry = |name: &str| Some((name.strip_prefix(DESCRIPTION)?.to_owned(), env.get(name)?));
    env.names().filter_map(entry).collect()
}

/// Clients limit a tool's name to 64 of these characters, and our longest has 31.
fn prefix(value: &str) -> Result<String, String> {
    let fits = value.len() <= 32 && value.chars().all(|c| c.is_ascii_alphanumeric() || "_-.".contains(c));
    fits.then(|| value.to_owned()).ok_or_else(|| "must be up to 32 letters, digits, '_', '-' or '.'".into())
}

fn origins(value: &str) -> Result<Vec<String>, String> {
    items(value)
        .map(|item| {
            let origin = Url::parse(item).ok().map(|url| url.origin()).filter(url::Origin::is_tuple);
            origin
                .map(|origin| origin.ascii_serialization())
                .ok_or_else(|| "must list origins, each with its scheme".into())
        })
        .collect()
}
