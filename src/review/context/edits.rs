//! Changes to what an issue asks for, as the lines that differ.

use std::time::Duration;

use serde_json::Value;
use similar::{ChangeTag, TextDiff};

use crate::backlog::{ChangedField, Comment};

/// Past this, the diff settles for more lines than the fewest.
const DIFF_TIME: Duration = Duration::from_millis(50);

/// A change to the summary, the description or a custom field.
#[derive(Clone)]
pub struct Edit {
    pub field: String,
    /// The time and the author, as Backlog gives them.
    pub created: Value,
    pub created_user: Value,
    pub removed: Vec<String>,
    pub added: Vec<String>,
}

pub(super) fn edits_in(entry: &Comment) -> Vec<Edit> {
    let mut edits = Vec::new();
    for change in entry.changes() {
        if !matches!(change.field(), ChangedField::Summary | ChangedField::Description | ChangedField::Custom)
        {
            continue;
        }
        let (removed, added) = changed_lines(change.old_value(), change.new_value());
        if !removed.is_empty() || !added.is_empty() {
            let (created, created_user) =
                (entry.raw()["created"].clone(), entry.raw()["createdUser"].clone());
            edits.push(Edit { field: change.field_name().to_owned(), created, created_user, removed, added });
        }
    }
    edits
}

/// The lines that were removed, and those that were added.
pub(super) fn changed_lines(old: &str, new: &str) -> (Vec<String>, Vec<String>) {
    let [old, new] = [old, new]
        .map(|text| Vec::from_iter(text.lines().map(str::trim_end).filter(|line| !line.is_empty())));
    // Ticking a box rewrites the description. As an edit, it would date an old line after the comment that overrode it.
    let unticked = [&old, &new].map(|lines| {
        Vec::from_iter(lines.iter().map(|line| line.replace("[x]", "[ ]").replace("[X]", "[ ]")))
    });
    let [before, after] = unticked.each_ref().map(|lines| Vec::from_iter(lines.iter().map(String::as_str)));
    let (mut removed, mut added) = (Vec::new(), Vec::new());
    for change in TextDiff::configure().timeout(DIFF_TIME).diff_slices(&before, &after).iter_all_changes() {
        match change.tag() {
            ChangeTag::Delete => removed.extend(change.old_index().map(|at| old[at].to_owned())),
            ChangeTag::Insert => added.extend(change.new_index().map(|at| new[at].to_owned())),
            ChangeTag::Equal => {}
        }
    }
    (removed, added)
}
