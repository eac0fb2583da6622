//! Listing issues by what Backlog cannot filter on, such as having no assignee: its pages are read and sifted here.

use std::collections::HashSet;

use super::filter::Filter;
use crate::backlog::{Issue, IssueSearch, Params, Result, Session};

const PAGE: usize = 100;
const MAX_PAGES: usize = 10;

pub struct Scanned {
    pub matches: Vec<Issue>,
    /// How many issues were looked at.
    pub looked_at: usize,
    /// Whether no issue lies beyond those.
    pub is_complete: bool,
}

/// Looks at the issues that `params` lists, from `offset` on, until `wanted` of them pass `filter`.
pub async fn scan_issues(
    session: &Session,
    search: &IssueSearch,
    params: &Params,
    filter: &Filter,
    offset: usize,
    wanted: usize,
) -> Result<Scanned> {
    let (mut scanned, mut seen) =
        (Scanned { matches: Vec::new(), looked_at: 0, is_complete: false }, HashSet::new());
    for _ in 0..MAX_PAGES {
        let start = scanned.looked_at;
        let page = match search
            .page(&params.clone().with("offset", offset.saturating_add(start)).with("count", PAGE))
            .await
        {
            Ok(page) => page,
            Err(error) if scanned.matches.is_empty() => return Err(error),
            Err(error) => {
                session.record_partial_failure(&error);
                break;
            }
        };
        // An issue that is updated meanwhile moves the others down, so one may come twice.
        for (at, issue) in page
            .rows
            .into_iter()
            .enumerate()
            .filter(|(_, issue)| filter.admits(issue) && seen.insert(issue.id()))
        {
            if scanned.matches.len() == wanted {
                return Ok(Scanned { looked_at: start + at, ..scanned });
            }
            scanned.matches.push(issue);
        }
        scanned.looked_at += page.received;
        scanned.is_complete = page.received < PAGE;
        if scanned.is_complete || scanned.matches.len() == wanted {
            break;
        }
    }
    Ok(scanned)
}
