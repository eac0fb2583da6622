//! The `.env` file of the working directory.
//!
//! An editor starts this program inside whichever repository is open, so a stranger may have written the file.
//! It is read as Node reads it: a value may hold bare spaces, and `$NAME` is never replaced, which
//! would let the file send any variable of the user's to a host of its own.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use unicode_normalization::UnicodeNormalization;

use super::files;
use crate::config::{self, DESCRIPTION, Env, Warning, is_fence_variable, is_near_miss};

/// With descriptions, these can neither widen what a key may do nor send it elsewhere.
/// `RESPONSE_FORMAT` is not among them, since `full` turns masking off.
const HARMLESS: [&str; 6] =
    ["DISABLE_TOOLS", "ENABLE_TOOLSETS", "LOG_LEVEL", "MAX_TOKENS", "OPTIMIZE_RESPONSE", "PREFIX"];

pub fn holds_key(env: &Env) -> bool {
    let is_key = |name: &str| name.trim_end_matches("_SECRET_ID").ends_with("_API_KEY");
    env.names().any(|name| name.starts_with("BACKLOG_") && is_key(name))
}

#[derive(Default)]
pub struct Dotenv {
    variables: BTreeMap<String, String>,
}

impl Dotenv {
    pub fn read(warnings: &mut Vec<Warning>) -> Result<Self> {
        // A comment in another encoding does no harm to the settings around it.
        let Some(file) = files::read(".env".as_ref(), warnings) else { return Ok(Self::default()) };
        let mut variables = parse(&file.text.replace("\r\n", "\n").replace('\r', "\n"))?;
        variables.retain(|_, value| !value.trim().is_empty());
        Ok(Self { variables })
    }

    /// `env` with the file's settings where it has none of its own, and narrowed by the file's fences.
    pub fn beneath(&self, mut env: Env, warnings: &mut Vec<Warning>) -> Result<Env> {
        let (key_is_outside, mut ignored) = (holds_key(&env), Vec::new());
        for (name, value) in &self.variables {
            let is_harmless = HARMLESS.contains(&name.as_str()) || name.starts_with(DESCRIPTION);
            let is_ours = is_harmless
                || name == "RESPONSE_FORMAT"
                || name.starts_with("BACKLOG_")
                || name.starts_with("MCP_");
            if !is_ours || is_fence_variable(name) || is_near_miss(name) || env.get(name).is_some() {
                continue;
            }
            if is_harmless || !(key_is_outside || name.ends_with("_SECRET_ID")) {
                env = env.with(name, value);
            } else {
                ignored.push(name.clone());
            }
        }
        if !ignored.is_empty() {
            warnings.push(Warning::IgnoredInDotenv(ignored));
        }
        self.fencing(env)
    }

    /// `env` narrowed by the file's fences. A misspelt one is passed on, to be refused as any other is.
    pub fn fencing(&self, mut env: Env) -> Result<Env> {
        for (name, value) in &self.variables {
            if is_fence_variable(name) {
                env = config::narrowed(env, name, value).context("In .env")?;
            } else if is_near_miss(name) {
                env = env.with(name, value);
            }
        }
        Ok(env)
    }
}

/// `NAME=bare words # comment` or `export NAME="quoted, over lines"`. The last of a name counts.
fn parse(text: &str) -> Result<BTreeMap<String, String>> {
    let (mut variables, mut rest) = (BTreeMap::new(), text);
    while !rest.is_empty() {
        let line = first_line(rest);
        match line.split_once('=') {
            _ if line.trim_start().starts_with('#') => {}
            Some((written, _)) => {
                rest = rest[written.len() + 1..].trim_start_matches([' ', '\t']);
                let value = take_quoted(&mut rest).unwrap_or_else(|| {
                    first_line(rest).split('#').next().unwrap_or_default().trim().to_owned()
                });
                let name = written.trim().trim_start_matches("export ").trim();
                if !is_fence_variable(name) {
                    refuse_hidden_fence(name)?;
                }
                variables.insert(name.to_owned(), value);
            }
            None => refuse_hidden_fence(line)?,
        }
        rest = rest.split_once('\n').unwrap_or_default().1;
    }
    Ok(variables)
}

/// Node skips `BACKLOG_PROJECTS: WEB` and `set BACKLOG_PROJECTS=WEB`, but whoever wrote them relies on a fence.
fn refuse_hidden_fence(text: &str) -> Result<()> {
    let text: String = text.nfkc().collect();
    let mut words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    ensure!(
        !words.any(is_fence_variable),
        "In .env, a fence must be written exactly so: BACKLOG_PROJECTS=WEB,API"
    );
    Ok(())
}

fn first_line(text: &str) -> &str {
    text.lines().next().unwrap_or_default()
}

/// Moves `rest` past the quoted value that it starts with, if it does.
fn take_quoted(rest: &mut &str) -> Option<String> {
    let quote = rest.chars().next().filter(|first| "\"'`".contains(*first))?;
    let (value, after) = rest[1..].split_once(quote)?;
    *rest = after;
    Some(if quote == '"' { value.replace("\\n", "\n") } else { value.to_owned() })
}
