//! Secrets in the user part of a URL.

use std::ops::Range;

use super::values::{SHORTEST_TOKEN, is_placeholder, looks_random};

pub(super) fn find(text: &str) -> Vec<Range<usize>> {
    let starts = memchr::memmem::find_iter(text.as_bytes(), "://").map(|at| at + "://".len());
    starts.flat_map(|start| [token_in_url(text, start), password_in_url(text, start)]).flatten().collect()
}

/// Git hosts take a token in place of the user: `https://<token>@github.com`.
fn token_in_url(text: &str, start: usize) -> Option<Range<usize>> {
    let user = text[start..].split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next()?;
    let end = start + user.len();
    let stands_alone = ["@", ":@", ":x-oauth-basic@"].iter().any(|next| text[end..].starts_with(next));
    (stands_alone && user.len() >= SHORTEST_TOKEN && looks_random(user) && !is_placeholder(user))
        .then_some(start..end)
}

/// People paste passwords with `@`, `#` or `/` in them unescaped, so this is laxer than a URL parser.
fn password_in_url(text: &str, start: usize) -> Option<Range<usize>> {
    const LONGEST: usize = 300;
    let rest = &text[start..text.floor_char_boundary(start + LONGEST)];
    let rest = rest.find("://").map_or(rest, |next_url| &rest[..next_url]);
    let colon = rest.find(|c: char| !c.is_ascii_graphic() || ":/?[\"".contains(c))?;
    let after_user = rest[colon..].strip_prefix(':')?;
    let after_user = after_user.split(|c: char| !c.is_ascii_graphic() || c == '"').next()?;
    let first_at = after_user.find('@')?;
    // Where a host's name follows that `@`, any later one is in the path.
    let host = after_user[first_at..].split(['/', '?', ',']).next().unwrap_or_default();
    let host_end = if host.contains(['.', ':']) { first_at + host.len() } else { after_user.len() };
    let password = &after_user[..after_user[..host_end].rfind('@')?];
    let after_port = password.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_port = (after_port.len() < password.len() && after_port.starts_with(['/', '?', ',', ')', '|']))
        || password.to_ascii_lowercase().starts_with("port/");
    let start = start + colon + 1;
    (!is_port && !is_placeholder(password)).then_some(start..start + password.len())
}
