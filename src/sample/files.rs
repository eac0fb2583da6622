//! The routes that list and download files.
//!
//! Nothing documents that Backlog checks a file's id against the owner in the path, so this space does not.

use axum::response::{IntoResponse, Redirect};
use percent_encoding::percent_decode_str;
use serde_json::Value;

use super::refusal::respond;
use super::search::page;
use super::{Content, Refusal, Seen, Space};

type Answer = Result<axum::response::Response, Refusal>;

/// `None` for any other route.
pub(super) fn answer(space: &Space, seen: &Seen) -> Option<Answer> {
    let content = &space.content;
    let path: Vec<_> = seen.path.split('/').collect();
    match (seen.method.as_str(), &path[..]) {
        ("GET", ["projects", project, "files", "metadata", names @ ..]) => {
            Some(folder(content, project, names, seen))
        }
        ("GET", [.., "attachments" | "files", id]) if space.readings.downloads_redirect => {
            Some(Ok(Redirect::to(&format!("/storage/{id}")).into_response()))
        }
        ("GET", [owner @ .., "attachments" | "files", id]) => Some(download(content, owner, id)),
        ("GET", [owner @ .., "attachments"]) => Some(attachments(content, owner)),
        _ => None,
    }
}

fn download(content: &Content, owner: &[&str], id: &str) -> Answer {
    content.locate(owner)?;
    let bytes = id.parse().ok().and_then(|id| content.files.get(&id)).ok_or_else(Refusal::missing)?;
    Ok(axum::response::Response::new(bytes.clone().into()))
}

fn attachments(content: &Content, owner: &[&str]) -> Answer {
    let owner = content.locate(owner)?.item.ok_or_else(Refusal::missing)?;
    Ok(respond(200, Value::from(crate::backlog::rows(&owner["attachments"])).to_string()))
}

/// A project's files and folders are one list, in which each has its folder as `dir`.
fn folder(content: &Content, project: &str, names: &[&str], seen: &Seen) -> Answer {
    let all = content.list(&format!("projects/{}/files", content.find("projects", project)?["id"]));
    let names = names.iter().filter(|name| !name.is_empty());
    // Backlog writes a space as `+`, so it may read one so.
    let dir: String = names
        .map(|name| format!("{}/", percent_decode_str(&name.replace('+', " ")).decode_utf8_lossy()))
        .collect();
    let rows: Vec<_> = all.iter().filter(|row| row["dir"] == format!("/{dir}")).collect();
    if rows.is_empty() && !dir.is_empty() {
        return Err(Refusal::missing());
    }
    Ok(respond(200, serde_json::to_string(&page(rows, seen, "id")).unwrap_or_default()))
}
