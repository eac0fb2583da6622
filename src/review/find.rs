//! From the words of a pull request to issues: by the keys in them, or else by rank.

use futures_util::future::join_all;
use serde_json::Value;

use super::{Mention, Noted, mentions, search};
use crate::backlog::{IdOrKey, Issue, IssueKey, IssueSearch, Params, Result, Session, rows};
use crate::present::Presenter;
use crate::text::Query;

const MAX_KEYS: usize = 3;
const MAX_SEARCHES: usize = 4;

/// Everything but the words that an issue must match.
#[derive(Default)]
pub struct Filter {
    pub params: Params,
    /// List custom fields, each with the items of which an issue must have one.
    pub list_fields: Vec<(u64, Vec<u64>)>,
}

impl Filter {
    /// Backlog is reported to ignore a list filter that it does not understand, so those are checked again.
    pub fn admits(&self, issue: &Value) -> bool {
        self.list_fields.iter().all(|(id, wanted)| {
            let value = rows(&issue["customFields"])
                .iter()
                .find(|field| field["id"] == *id)
                .map_or(&Value::Null, |field| &field["value"]);
            rows(value)
                .iter()
                .chain([value])
                .any(|item| item["id"].as_u64().is_some_and(|item| wanted.contains(&item)))
        })
    }
}

/// The first issues that `texts` name by key, each with whether it is certainly meant.
pub async fn named_issues(session: &Session, texts: &[&str]) -> Result<Noted<Vec<(Issue, bool)>>> {
    let mut named = Noted::<Vec<_>>::default();
    if !texts.iter().any(|text| text.contains(char::is_numeric)) {
        return Ok(named);
    }
    let projects = session.project_keys().await?;
    let mut keys: Vec<Mention> =
        texts.iter().flat_map(|text| mentions(text, &projects, session.space_url())).collect();
    keys.sort_by_key(|mention| !mention.certain);
    let mut seen = std::collections::HashSet::new();
    keys.retain(|mention| seen.insert(mention.key.to_string()));

    let (wanted, rest) = keys.split_at(keys.len().min(MAX_KEYS));
    let read = |mention: &Mention| {
        let which = IdOrKey::Key(mention.key.clone());
        async move { session.issue_with_child_count(&which).await }
    };
    let (mut missing, mut failure) = (Vec::new(), None);
    for (mention, issue) in wanted.iter().zip(join_all(wanted.iter().map(read)).await) {
        match issue {
            Ok(issue) => named.found.push((issue, mention.certain)),
            Err(error) if error.is_absence() => missing.extend(mention.certain.then_some(&mention.key)),
            Err(error) => {
                named.notes.push(format!("{} could not be read: {}.", mention.key, session.survive(&error)));
                failure = Some(error);
            }
        }
    }
    if let Some(error) = failure.filter(|_| named.found.is_empty()) {
        return Err(error);
    }
    named.notes.extend(listing("No such issue is available:", missing));
    named
        .notes
        .extend(listing("Also named, for get_issue:", rest.iter().map(|mention| &mention.key).collect()));
    Ok(named)
}

fn listing(lead: &str, keys: Vec<&IssueKey>) -> Option<String> {
    const MAX_LISTED: usize = 20;
    let listed: Vec<_> = keys.iter().take(MAX_LISTED).map(ToString::to_string).collect();
    let more = if keys.len() > MAX_LISTED {
        format!(" and {} more", keys.len() - MAX_LISTED)
    } else {
        String::new()
    };
    (!keys.is_empty()).then(|| format!("{lead} {}{more}.", listed.join(", ")))
}

/// Rows for the `named` issues that pass the filter, then, unless one is certainly meant, the best matches of `query`.
pub async fn find_issues(
    session: &Session,
    show: &Presenter,
    search: &IssueSearch,
    named: Noted<Vec<(Issue, bool)>>,
    (query, filter, count): (&Query, &Filter, usize),
) -> Result<Noted<Vec<Value>>> {
    let search = search.limited_to(MAX_SEARCHES);
    let Noted { found: mut named, mut notes } = named;
    let keys: Vec<_> = named.iter().map(|(issue, _)| issue.key.clone()).collect();
    named.retain(|(issue, _)| search.covers(issue.project.id) && filter.admits(&issue.data));
    if !named.is_empty() && !filter.params.is_empty() {
        let passing = search
            .page(
                &named.iter().fold(filter.params.clone(), |params, (issue, _)| params.with("id[]", issue.id)),
            )
            .await?;
        named.retain(|(issue, _)| passing.rows.iter().any(|row| row["id"] == issue.data["id"]));
    }
    let filtered_out = keys.iter().filter(|key| !named.iter().any(|(issue, _)| issue.key == **key));
    notes.extend(listing("Named, but outside the other filters:", filtered_out.collect()));
    notes.extend(listing(
        "Also named, for get_issue:",
        named.iter().skip(count).map(|(issue, _)| &issue.key).collect(),
    ));

    let settled = named.iter().any(|(_, certain)| *certain);
    let mut found: Vec<_> =
        named.into_iter().map(|(issue, _)| show.issue_row_with_description(issue.data)).collect();
    if !settled && found.len() < count {
        match search::ranked(session, &search, query, filter, count).await {
            Ok(ranked) => {
                let new = ranked
                    .found
                    .into_iter()
                    .filter(|(issue, _)| !found.iter().any(|row| row["id"] == issue["id"]));
                let new: Vec<_> = new.map(|(issue, excerpt)| show.issue_row(issue, Some(excerpt))).collect();
                found.extend(new);
                notes.extend(ranked.notes);
            }
            Err(error) if found.is_empty() => return Err(error),
            Err(error) => notes.push(format!("The search by words failed: {}.", session.survive(&error))),
        }
    }
    found.truncate(count);
    if found.is_empty() {
        notes.push(
            "No issue matches. Try other words, or the team's own language, which is often Japanese.".into(),
        );
    }
    Ok(Noted { found, notes })
}
