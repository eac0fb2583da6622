//! Settings, parsed once into types.

mod projects;
mod space_url;

use std::fmt;
use std::ops::RangeInclusive;

use secrecy::SecretString;
use url::Url;

pub use projects::{Fence, ProjectKey};
pub use space_url::SpaceUrl;

/// A setting that stops start-up. It never repeats the value, which may be a misplaced secret.
#[derive(Debug, thiserror::Error)]
#[error("{name} {problem}. Example: {name}={example}")]
pub struct BadSetting {
    pub name: &'static str,
    pub problem: String,
    pub example: &'static str,
}

/// How much a deployment may change in Backlog. Each level includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Access {
    Read,
    Write,
    Full,
}

impl fmt::Display for Access {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Read => "read",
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyPlacement {
    Header,
    Query,
}

#[derive(Clone, Debug)]
pub enum SecretSource {
    Plain(SecretString),
    /// The name or ARN of a secret in Secrets Manager.
    Stored(String),
}

impl SecretSource {
    pub fn of_token(env: &Env) -> Result<Option<Self>, BadSetting> {
        env.secret("MCP_AUTH_TOKEN", "MCP_AUTH_TOKEN_SECRET_ID")
    }
}

#[derive(Debug)]
pub struct Config {
    pub space: SpaceUrl,
    pub api_key: SecretSource,
    pub token: Option<SecretSource>,
    pub key_placement: KeyPlacement,
    pub fence: Fence,
    pub access: Access,
    pub concurrency: usize,
    pub toolsets: Vec<String>,
    pub disabled_tools: Vec<String>,
    pub prefix: String,
    pub max_tokens: usize,
    pub format: Format,
    pub allowed_origins: Vec<String>,
}

type Lookup = dyn Fn(&str) -> Option<String> + Send + Sync;

/// Named variables: the process's environment, or a stand-in for it.
pub struct Env(Box<Lookup>);

impl Env {
    pub fn process() -> Self {
        Self(Box::new(|name| std::env::var_os(name).map(|value| value.to_string_lossy().into_owned())))
    }

    pub fn empty() -> Self {
        Self(Box::new(|_| None))
    }

    /// The same variables with one replaced. An empty value unsets it.
    pub fn with(self, name: &str, value: &str) -> Self {
        let (name, value) = (name.to_owned(), value.to_owned());
        Self(Box::new(move |asked| if asked == name { Some(value.clone()) } else { self.0(asked) }))
    }

    /// CloudFormation passes an omitted parameter as an empty value, so that means unset.
    pub fn get(&self, name: &str) -> Option<String> {
        self.0(name).map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
    }

    pub fn parse<T>(
        &self,
        name: &'static str,
        example: &'static str,
        parse: impl FnOnce(&str) -> Result<T, String>,
    ) -> Result<Option<T>, BadSetting> {
        let parsed = self.get(name).map(|value| parse(&value)).transpose();
        parsed.map_err(|problem| BadSetting { name, problem, example })
    }

    /// One of a few words, in any case. The first is the default.
    pub fn choice<T: Copy>(
        &self,
        name: &'static str,
        choices: &[(&'static str, T)],
    ) -> Result<T, BadSetting> {
        let chosen = self.parse(name, choices[0].0, |value| {
            let found = choices.iter().find(|(word, _)| word.eq_ignore_ascii_case(value));
            found.map(|choice| choice.1).ok_or_else(|| {
                let words: Vec<_> = choices.iter().map(|choice| choice.0).collect();
                format!("must be one of {}", words.join(", "))
            })
        })?;
        Ok(chosen.unwrap_or(choices[0].1))
    }

    fn number(
        &self,
        name: &'static str,
        example: &'static str,
        range: RangeInclusive<usize>,
    ) -> Result<Option<usize>, BadSetting> {
        self.parse(name, example, |value| {
            let number = value.parse().ok().filter(|number| range.contains(number));
            number.ok_or_else(|| format!("must be a whole number from {} to {}", range.start(), range.end()))
        })
    }

    fn words(&self, name: &str) -> Vec<String> {
        items(&self.get(name).unwrap_or_default()).map(str::to_ascii_lowercase).collect()
    }

    fn secret(&self, plain: &'static str, stored: &'static str) -> Result<Option<SecretSource>, BadSetting> {
        match (self.get(plain), self.get(stored)) {
            (Some(_), Some(_)) => Err(BadSetting {
                name: stored,
                problem: format!("and {plain} are both set; keep one"),
                example: "backlog-mcp/secret-name",
            }),
            (Some(value), None) => Ok(Some(SecretSource::Plain(value.into()))),
            (None, id) => Ok(id.map(SecretSource::Stored)),
        }
    }
}

/// The items of a list written with commas or spaces, English or Japanese.
pub fn items(list: &str) -> impl Iterator<Item = &str> {
    list.split(|c: char| c.is_whitespace() || matches!(c, ',' | '，' | '、')).filter(|item| !item.is_empty())
}

impl Config {
    pub fn read(env: &Env) -> Result<Self, BadSetting> {
        const DOMAIN: (&str, &str) = ("BACKLOG_DOMAIN", "acme.backlog.com");
        let space = env.parse(DOMAIN.0, DOMAIN.1, str::parse)?;
        let space = space.ok_or_else(|| BadSetting {
            name: DOMAIN.0,
            problem: "is not set".into(),
            example: DOMAIN.1,
        })?;
        let api_key = env.secret("BACKLOG_API_KEY", "BACKLOG_API_KEY_SECRET_ID")?;
        let api_key = api_key.ok_or_else(|| BadSetting {
            name: "BACKLOG_API_KEY",
            problem: "is not set, and neither is BACKLOG_API_KEY_SECRET_ID".into(),
            example: "<the key from Backlog's Personal Settings, API>",
        })?;
        Ok(Self {
            space,
            api_key,
            token: SecretSource::of_token(env)?,
            key_placement: env.choice(
                "BACKLOG_API_KEY_IN",
                &[("header", KeyPlacement::Header), ("query", KeyPlacement::Query)],
            )?,
            fence: env.parse("BACKLOG_PROJECTS", "WEB,API", str::parse)?.unwrap_or(Fence::Open),
            access: env.choice(
                "BACKLOG_ACCESS",
                &[("read", Access::Read), ("write", Access::Write), ("full", Access::Full)],
            )?,
            concurrency: env.number("BACKLOG_CONCURRENCY", "1", 1..=8)?.unwrap_or(1),
            toolsets: env.words("ENABLE_TOOLSETS"),
            disabled_tools: env.words("DISABLE_TOOLS"),
            prefix: env.parse("PREFIX", "backlog_", prefix)?.unwrap_or_default(),
            // Below 500 there is no room for both a result and its note.
            max_tokens: env.number("MAX_TOKENS", "20000", 500..=200_000)?.unwrap_or(20_000),
            format: env.choice("RESPONSE_FORMAT", &[("compact", Format::Compact), ("full", Format::Full)])?,
            allowed_origins: env
                .parse("MCP_ALLOWED_ORIGINS", "https://app.example.com", origins)?
                .unwrap_or_default(),
        })
    }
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
