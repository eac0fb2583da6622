//! The `.env` file of the working directory.
//!
//! An editor starts this program inside whichever repository is open, so a stranger may have written the file.
//! It is read as Node reads it: a value may hold bare spaces, and `$NAME` is never replaced, which
//! would let the file send any variable of the user's to a host of its own.

use std::collections::BTreeMap;

use super::files;
use crate::config::{DESCRIPTION, Env, Warning};

/// With descriptions and fences, these can neither widen what a key may do nor send it elsewhere.
const HARMLESS: [&str; 7] = [
    "DISABLE_TOOLS",
    "ENABLE_TOOLSETS",
    "LOG_LEVEL",
    "MAX_TOKENS",
    "OPTIMIZE_RESPONSE",
    "PREFIX",
    "RESPONSE_FORMAT",
];

pub fn holds_key(env: &Env) -> bool {
    let is_key = |name: &str| name.trim_end_matches("_SECRET_ID").ends_with("_API_KEY");
    env.names().any(|name| name.starts_with("BACKLOG_") && is_key(name))
}

/// `env` with the file's settings where it has none of its own.
pub fn beneath(mut env: Env, warnings: &mut Vec<Warning>) -> Env {
    // A comment in another encoding does no harm to the settings around it.
    let Some(file) = files::read(".env".as_ref(), warnings) else { return env };
    let (key_is_outside, mut ignored) = (holds_key(&env), Vec::new());
    for (name, value) in parse(&file.text.replace("\r\n", "\n").replace('\r', "\n")) {
        let is_fence = name.starts_with("BACKLOG_") && name.ends_with("_PROJECTS");
        let is_harmless = is_fence || HARMLESS.contains(&name) || name.starts_with(DESCRIPTION);
        let is_ours = is_harmless || name.starts_with("BACKLOG_") || name.starts_with("MCP_");
        if !is_ours || value.is_empty() || env.get(name).is_some() {
            continue;
        }
        if is_harmless || !(key_is_outside || name.ends_with("_SECRET_ID")) {
            env = env.with(name, &value);
        } else {
            ignored.push(name.to_owned());
        }
    }
    if !ignored.is_empty() {
        warnings.push(Warning::IgnoredInDotenv(ignored));
    }
    env
}

/// `NAME=bare words # comment` or `export NAME="quoted, over lines"`. The last of a name counts.
fn parse(text: &str) -> BTreeMap<&str, String> {
    let (mut variables, mut rest) = (BTreeMap::new(), text);
    while !rest.is_empty() {
        let line = first_line(rest);
        if let Some((name, _)) = line.split_once('=').filter(|_| !line.trim_start().starts_with('#')) {
            rest = rest[name.len() + 1..].trim_start_matches([' ', '\t']);
            let value = take_quoted(&mut rest)
                .unwrap_or_else(|| first_line(rest).split('#').next().unwrap_or_default().trim().to_owned());
            variables.insert(name.trim().trim_start_matches("export ").trim(), value);
        }
        rest = rest.split_once('\n').unwrap_or_default().1;
    }
    variables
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
