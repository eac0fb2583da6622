//! An entry of the activity feeds, in which Backlog gives numbers where a reader needs names.

use std::collections::HashMap;

use serde_json::Value;

use super::{IdOrKey, ProjectId, ProjectRoute, Result, Session, SpaceRoute, rows, text};

/// Each project's statuses cost a request.
const MAX_LISTS: usize = 12;

/// What an activity's `content` describes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Subject {
    Issue,
    DeletedIssue,
    /// Several issues, in `link`.
    Issues,
    WikiPage,
    Document,
    PullRequest,
    Other,
}

/// The name and the subject of an activity's `type`, by the numbers in Nulab's client library.
pub fn activity_type(activity: &Value) -> Option<(&'static str, Subject)> {
    use Subject::*;
    Some(match activity["type"].as_u64()? {
        1 => ("issue added", Issue),
        2 => ("issue updated", Issue),
        3 => ("issue commented on", Issue),
        4 => ("issue deleted", DeletedIssue),
        5 => ("wiki page added", WikiPage),
        6 => ("wiki page updated", WikiPage),
        7 => ("wiki page deleted", Other),
        8 => ("shared file added", Other),
        9 => ("shared file updated", Other),
        10 => ("shared file deleted", Other),
        11 => ("Subversion commit", Other),
        12 => ("Git push", Other),
        13 => ("Git repository added", Other),
        14 => ("several issues updated", Issues),
        15 => ("member added", Other),
        16 => ("member removed", Other),
        17 => ("people notified of a comment", Issue),
        18 => ("pull request added", PullRequest),
        19 => ("pull request updated", PullRequest),
        20 => ("pull request commented on", PullRequest),
        21 => ("pull request merged", PullRequest),
        22 => ("milestone added", Other),
        23 => ("milestone updated", Other),
        24 => ("milestone deleted", Other),
        25 => ("team added", Other),
        26 => ("team removed", Other),
        34 => ("status deleted", Other),
        35 => ("dates of several issues updated", Issues),
        36 => ("document added", Document),
        37 => ("document deleted", Other),
        38 => ("document renamed", Document),
        40 => ("document commented on", Other),
        41 => ("document comment updated", Other),
        42 => ("document comment deleted", Other),
        43 => ("document reply added", Other),
        44 => ("document reply updated", Other),
        45 => ("document reply deleted", Other),
        46 => ("file attached to a document", Other),
        47 => ("several issues added", Issues),
        48 => ("several documents added", Other),
        _ => return None,
    })
}

/// A list in which the values of a change are ids.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum NameList {
    Statuses(ProjectId),
    Priorities,
    Resolutions,
}

impl NameList {
    /// The list for one of an activity's `changes`. A pull request's statuses are not an issue's.
    pub fn of(activity: &Value, change: &Value) -> Option<Self> {
        let is_of_issues = matches!(activity_type(activity)?.1, Subject::Issue | Subject::Issues);
        let has_ids = ["old_value", "new_value"].iter().any(|end| text(change, end).parse::<u64>().is_ok());
        // A custom field goes by its own name, which may be "status".
        if !is_of_issues || !has_ids || change["type"] == "custom" {
            return None;
        }
        match text(change, "field") {
            "status" => ProjectId::of(&activity["project"]["id"]).map(Self::Statuses),
            "priority" => Some(Self::Priorities),
            "resolution" => Some(Self::Resolutions),
            _ => None,
        }
    }
}

/// The names behind the ids in some activities' changes.
#[derive(Default)]
pub struct ChangeNames {
    lists: HashMap<NameList, Vec<Value>>,
    pub are_incomplete: bool,
}

impl ChangeNames {
    pub fn name(&self, list: NameList, id: &str) -> Option<&str> {
        let id: u64 = id.parse().ok()?;
        self.lists.get(&list)?.iter().find(|row| row["id"] == id)?["name"].as_str()
    }
}

impl Session {
    /// Reads only the lists that these activities need. The activities are worth showing without them.
    pub async fn change_names(&self, activities: &[Value]) -> ChangeNames {
        let mut needed = Vec::new();
        for activity in activities {
            for change in rows(&activity["content"]["changes"]) {
                needed.extend(NameList::of(activity, change).filter(|list| !needed.contains(list)));
            }
        }
        let mut names = ChangeNames { are_incomplete: needed.len() > MAX_LISTS, ..ChangeNames::default() };
        for list in needed.into_iter().take(MAX_LISTS) {
            match self.name_list(list).await {
                Ok(rows) => drop(names.lists.insert(list, rows)),
                Err(error) => {
                    self.record_partial_failure(&error);
                    names.are_incomplete = true;
                }
            }
        }
        names
    }

    async fn name_list(&self, list: NameList) -> Result<Vec<Value>> {
        let source = match list {
            NameList::Statuses(project) => {
                self.project(&IdOrKey::Id(project)).await?.at(ProjectRoute::Statuses)
            }
            NameList::Priorities => self.space(SpaceRoute::Priorities),
            NameList::Resolutions => self.space(SpaceRoute::Resolutions),
        };
        source.cached_or_fetch().await
    }
}
