//! The statuses of a search, which may be given by what they are not.

use std::collections::BTreeSet;

use serde_json::Value;

use super::Line;
use super::names::{self, Kind};
use super::spelling::plain;
use crate::backlog::Project;
use crate::tools::{Call, Failure};

/// Higher than for a name, since "my unfinished issues" is asked across all projects. Each costs a request.
const MAX_PROJECTS: usize = 40;
const NOT_CLOSED: [&str; 4] = ["未完了", "unfinished", "incomplete", "not done"];

/// The status that `not closed` or `完了以外` leaves out.
fn left_out(name: &str) -> Option<String> {
    let name = plain(name);
    if NOT_CLOSED.contains(&name.as_str()) {
        return Some("closed".into());
    }
    let after_not = name.strip_prefix("not").and_then(|rest| rest.strip_prefix([' ', '_', '-']));
    after_not.or_else(|| name.strip_suffix("以外")).map(str::to_owned)
}

/// Whether the caller may have meant every unfinished issue, as `open` does in other trackers.
pub fn is_open_alone(given: &[Line]) -> bool {
    matches!(given, [only] if plain(&only.0) == "open")
}

/// The ids to search for. `["not closed", "not resolved"]` is every status but those two.
pub async fn ids(call: &Call, projects: &[Project], given: &[Line]) -> Result<Vec<Value>, Failure> {
    if given.iter().all(|name| left_out(&name.0).is_none()) {
        return names::ids_of_all(call, projects, Kind::Status, "status", given).await;
    }
    let sources = names::sources(call, projects, Kind::Status).await?;
    if sources.len() > MAX_PROJECTS {
        return Err(names::too_many_projects("status", MAX_PROJECTS));
    }
    names::look_up(&sources, |lists| among(lists, given)).await
}

fn among(lists: &[Vec<Value>], given: &[Line]) -> Result<Vec<Value>, Failure> {
    let (mut wanted, mut unwanted) = (Vec::new(), Vec::new());
    for Line(name) in given {
        // A custom status may itself be called "Not started".
        match (names::choose(lists, Kind::Status, "status", name), left_out(name)) {
            (Err(_), Some(other)) => unwanted.extend(names::choose(lists, Kind::Status, "status", &other)?),
            (named, _) => wanted.extend(named?),
        }
    }
    if !unwanted.is_empty() {
        let all = lists.iter().flatten().map(|status| &status["id"]);
        wanted.extend(all.filter(|id| !unwanted.contains(id)).cloned());
    }
    let ids: BTreeSet<_> = wanted.iter().filter_map(Value::as_u64).collect();
    if ids.is_empty() {
        // Backlog would read no status as any.
        return Err(Failure::invalid("status leaves out every status"));
    }
    Ok(ids.into_iter().map(Value::from).collect())
}
