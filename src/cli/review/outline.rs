//! A result's JSON as an outline for a person.
//!
//! It shows every field but bookkeeping, whether or not this program knows it, since a deployment may be newer.
//!
//! ```text
//! {"status": {"id": 2, "name": "Open"},                status: Open
//!  "comments": [{"id": 7, "content": "20, not 50",     comments:
//!    "createdUser": {"name": "Jane"},                    - Jane, 2026-04-07
//!    "created": "2026-04-07T01:00:00Z"}]}                  20, not 50
//! ```

use serde_json::{Map, Value};

/// They say which thing an entry is.
const NAMES: [&str; 5] = ["issueKey", "summary", "title", "name", "field"];
/// They say who made it, and when.
const ORIGIN: [&str; 2] = ["createdUser", "created"];
/// They hold an entry's own text, which needs no label.
const TEXT: [&str; 5] = ["description", "content", "plain", "excerpt", "value"];
/// Bookkeeping, and what the report shows in a place of its own.
const LEFT_OUT: [&str; 8] =
    ["id", "projectId", "parentIssueId", "keyId", "fieldTypeId", "match", "foundIn", "unread"];
const MAX_INLINE_CHARS: usize = 100;

/// Text from Backlog or a server must not steer the terminal.
pub fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\t', " ")
}

/// The first line of an entry: `WEB-3 Add paging (Jane, 2026-04-07)`, or as much of that as it has.
pub fn heading(entry: &Value) -> String {
    let what = NAMES.iter().filter_map(|field| entry[field].as_str()).collect::<Vec<_>>().join(" ");
    let origin = [entry["createdUser"]["name"].as_str(), entry["created"].as_str().map(day)];
    let origin = origin.into_iter().flatten().collect::<Vec<_>>().join(", ");
    if what.is_empty() || origin.is_empty() { what + &origin } else { format!("{what} ({origin})") }
}

/// All of an entry that is not in its heading: its short fields, its text, and then its longer parts.
pub fn details(entry: &Map<String, Value>) -> Vec<String> {
    let (mut short, mut own_text, mut long) = (Vec::new(), Vec::new(), Vec::new());
    for (name, value) in entry {
        let name = name.as_str();
        if NAMES.contains(&name) || ORIGIN.contains(&name) || LEFT_OUT.contains(&name) {
            continue;
        }
        match &lines(value)[..] {
            [] => {}
            lines if TEXT.contains(&name) => own_text.extend_from_slice(lines),
            [line] if name == "updated" => short.push(format!("{name}: {}", day(line))),
            [line] if !line.starts_with("- ") => short.push(format!("{name}: {line}")),
            lines => {
                long.push(format!("{name}:"));
                long.extend(indented(lines));
            }
        }
    }
    [packed(short), own_text, long].concat()
}

pub fn lines(value: &Value) -> Vec<String> {
    match value {
        Value::Null => Vec::new(),
        Value::String(text) => {
            text.lines().filter(|line| !line.trim().is_empty()).map(str::to_owned).collect()
        }
        Value::Array(items) => items.iter().flat_map(|item| bulleted(&lines(item))).collect(),
        Value::Object(entry) => {
            let heading = Some(heading(value)).filter(|heading| !heading.is_empty());
            heading.into_iter().chain(details(entry)).collect()
        }
        Value::Bool(_) | Value::Number(_) => vec![value.to_string()],
    }
}

pub fn indented(lines: &[String]) -> Vec<String> {
    lines.iter().map(|line| format!("  {line}")).collect()
}

fn bulleted(lines: &[String]) -> Vec<String> {
    match lines.split_first() {
        Some((first, rest)) => [vec![format!("- {first}")], indented(rest)].concat(),
        None => Vec::new(),
    }
}

/// Short fields, several to a line.
fn packed(fields: Vec<String>) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for field in fields {
        match lines.last_mut() {
            Some(line) if line.chars().count() + field.chars().count() < MAX_INLINE_CHARS => {
                line.push_str(" | ");
                line.push_str(&field);
            }
            _ => lines.push(field),
        }
    }
    lines
}

fn day(timestamp: &str) -> &str {
    timestamp.split_once('T').map_or(timestamp, |(day, _)| day)
}
