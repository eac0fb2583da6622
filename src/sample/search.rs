//! Filtering, ordering and paging a list.

use serde_json::Value;

use super::{Seen, Space};
use crate::backlog::{rows, text};

/// How several words in `keyword` combine. Backlog does not say, so the sample can do each.
#[derive(Clone, Copy, Debug)]
pub enum Matching {
    And,
    Or,
    Phrase,
}

const SEARCHED: [&str; 6] = ["summary", "description", "name", "content", "title", "plain"];

/// The field of a row that a parameter is about: `assignee` for `assigneeId[]`.
pub(super) fn field_of(parameter: &str) -> &str {
    match parameter.trim_end_matches("[]") {
        same @ ("id" | "projectId" | "parentIssueId") => same,
        "activityTypeId" => "type",
        "versionId" => "versions",
        other => other.trim_end_matches("Id"),
    }
}

/// Whether a field is one of these ids, or holds a thing that is.
fn is_among<'a>(field: &Value, mut ids: impl Iterator<Item = &'a str>) -> bool {
    ids.any(|id| {
        id.parse().is_ok_and(|id: u64| {
            rows(field).iter().chain([field]).any(|item| *item == id || item["id"] == id)
        })
    })
}

pub(super) fn admits(row: &Value, seen: &Seen, space: &Space) -> bool {
    let is_bound =
        |value: &str| space.readings.inclusive_id_bounds && row["id"].as_u64() == value.parse().ok();
    seen.params.iter().all(|(name, value)| {
        let day = |field: &str| text(row, field).get(..10);
        match name.as_str() {
            "keyword" => has_words(row, value, space),
            "minId" => row["id"].as_u64() > value.parse().ok() || is_bound(value),
            "maxId" => row["id"].as_u64() < value.parse().ok() || is_bound(value),
            "hasDueDate" => row["dueDate"].is_null(),
            "archived" | "alreadyRead" | "resourceAlreadyRead" => row[name].as_bool() == value.parse().ok(),
            _ if name.starts_with("customField_") => has_custom_value(row, name, value, seen),
            _ if name.ends_with("[]") => is_among(&row[field_of(name)], seen.all(name)),
            _ => match (name.strip_suffix("Since"), name.strip_suffix("Until")) {
                (Some(field), _) => day(field).is_some_and(|day| day >= value.as_str()),
                (_, Some(field)) => day(field).is_some_and(|day| day <= value.as_str()),
                _ => true,
            },
        }
    })
}

fn has_words(row: &Value, keyword: &str, space: &Space) -> bool {
    let mut texts = Vec::from(SEARCHED.map(|field| space.readings.comparable(text(row, field))));
    if space.readings.keyword_matches_comments && row.get("issueKey").is_some() {
        let comments = space.content.list(&format!("issues/{}/comments", row["id"]));
        texts.extend(comments.iter().map(|comment| space.readings.comparable(text(comment, "content"))));
    }
    let keyword = space.readings.comparable(keyword);
    let has = |word: &str| texts.iter().any(|text| space.readings.finds(word, text));
    match space.matching {
        Matching::And => keyword.split_whitespace().all(has),
        Matching::Or => keyword.split_whitespace().any(has),
        Matching::Phrase => has(keyword.trim()),
    }
}

fn has_custom_value(issue: &Value, name: &str, wanted: &str, seen: &Seen) -> bool {
    let (stem, form) =
        name.split_at(name.rfind(['[', '_']).filter(|at| *at > "customField".len()).unwrap_or(name.len()));
    let field = rows(&issue["customFields"])
        .iter()
        .find(|field| format!("customField_{}", field["id"]) == stem)
        .unwrap_or_default();
    let value = &field["value"];
    let order = || {
        value.as_f64().map_or_else(
            || Some(value.as_str()?.get(..10)?.cmp(wanted)),
            |number| number.partial_cmp(&wanted.parse().ok()?),
        )
    };
    match form {
        "_min" => order().is_some_and(std::cmp::Ordering::is_ge),
        "_max" => order().is_some_and(std::cmp::Ordering::is_le),
        // As on a real space, a list filter without brackets is ignored.
        "" => {
            field["fieldTypeId"].as_u64() > Some(4)
                || value.as_str().is_some_and(|text| text.contains(wanted))
        }
        _ => is_among(
            value,
            seen.params
                .iter()
                .filter(|pair| pair.0.starts_with(&format!("{stem}[")))
                .map(|pair| pair.1.as_str()),
        ),
    }
}

/// The page that the request asks for, newest first unless it says otherwise.
pub(super) fn page<'a>(mut list: Vec<&'a Value>, seen: &Seen, default_sort: &str) -> Vec<&'a Value> {
    let sort = seen.get("sort").unwrap_or(default_sort);
    list.sort_by_cached_key(|row| {
        (row[sort].as_str(), row[sort].as_u64().or(row[sort]["id"].as_u64()), row["id"].as_u64())
    });
    if seen.get("order") != Some("asc") {
        list.reverse();
    }
    list.into_iter()
        .skip(seen.number("offset").unwrap_or(0) as usize)
        .take(seen.number("count").unwrap_or(20) as usize)
        .collect()
}
