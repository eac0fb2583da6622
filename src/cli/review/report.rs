//! A result for a person: what was asked, each match and why, its requirement, what was not read, and the size.

use anyhow::{Context, Result};
use serde_json::Value;

use super::outline::{self, indented};
use super::{Answer, PullRequest};
use crate::backlog::{rows, text};
use crate::text::tokens::estimate;

pub fn lines(pull: &PullRequest, answer: &Answer) -> Result<Vec<String>> {
    let found: Value = serde_json::from_str(&answer.json).context("The result is not JSON")?;
    let found = found.as_array().context("The result is no list of issues. --json prints it as it is")?;
    let mut sections = vec![asked(pull)];
    if found.is_empty() {
        sections.push(vec!["No issue was found. Put its key in the title or the branch's name.".into()]);
    }
    sections.extend(found.iter().map(issue));
    sections.extend(answer.notes.iter().map(|note| vec![format!("Note to the reviewer: {note}")]));
    sections.push(vec![size(answer)]);
    Ok(sections.join(&String::new()))
}

fn asked(pull: &PullRequest) -> Vec<String> {
    let count = |count: usize, noun: &str| match count {
        0 => String::new(),
        1 => format!("1 {noun}"),
        _ => format!("{count} {noun}s"),
    };
    let parts = [
        ("title", pull.title.clone()),
        ("branch", pull.branch.clone()),
        ("author", pull.author.clone()),
        ("body", count(pull.body.lines().count(), "line")),
        ("files", count(pull.files.len(), "changed path")),
    ];
    let given = parts.iter().filter(|(_, value)| !value.is_empty());
    let mut lines = vec![format!("Pull request, {}", pull.source)];
    lines.extend(given.map(|(name, value)| format!("  {name}: {value}")));
    lines
}

fn issue(row: &Value) -> Vec<String> {
    let mut body = Vec::from_iter(why(row));
    body.extend(row.as_object().map(outline::details).unwrap_or_default());
    let unread = unread(row);
    if !unread.is_empty() {
        body.push("Not read:".into());
        body.extend(indented(&unread));
    }
    [vec![outline::heading(row)], indented(&body)].concat()
}

/// An older deployment does not say.
fn why(row: &Value) -> Option<String> {
    let place = match &row["foundIn"] {
        Value::String(part) => format!("the {part}"),
        _ => "the pull request".into(),
    };
    let kind = row["match"].as_str()?;
    let reason = match kind {
        "named" => format!("its key is in {place}, as this pull request's issue"),
        "reverted" => "the pull request undoes its work, so its requirements are not to be met".into(),
        "likely" => "no key says so, but it stands clearly above the rest".into(),
        "mentioned" => format!("its key is in {place}, but as background or other work"),
        "guess" => "it shares words, and may be wrong".into(),
        _ => return Some(format!("Match: {kind}")),
    };
    Some(format!("Match: {kind} ({reason})"))
}

/// The `unread` entries of a thing and of all that it holds, such as its parent and its files.
fn unread(thing: &Value) -> Vec<String> {
    let mut lines = Vec::new();
    for entry in rows(&thing["unread"]) {
        lines.push(format!("- {}: {}", text(entry, "what"), text(entry, "why")));
        if let Some(tool) = entry["call"]["tool"].as_str() {
            lines.push(format!("  The reviewer can call {tool} {}", entry["call"]["arguments"]));
        }
    }
    match thing {
        Value::Array(items) => lines.extend(items.iter().flat_map(unread)),
        Value::Object(fields) => lines.extend(fields.values().flat_map(unread)),
        _ => {}
    }
    lines
}

fn size(answer: &Answer) -> String {
    let tokens = estimate(&answer.json) + answer.notes.iter().map(|note| estimate(note)).sum::<usize>();
    match answer.images {
        0 => format!("About {tokens} tokens"),
        1 => format!("About {tokens} tokens, and 1 image"),
        images => format!("About {tokens} tokens, and {images} images"),
    }
}
