//! The plan of a search for issues.

use std::collections::{HashMap, VecDeque};

use super::{Filter, Hit, Ranked, SearchNote};
use crate::backlog::{Class, Issue, IssueId, IssueSearch, ProjectId, Result, Session};
use crate::text::{Candidate, EXCERPT_CHARS, Pool, Probe, Query};

const PAGE: usize = 100;

enum Step {
    Probe(Probe),
    /// The same term in the projects that a busy one pushed off the page.
    Elsewhere(String, IssueSearch),
    /// The same term, further back in time.
    Older(String, usize),
    /// The newest issues, where most pull requests start, whatever their words.
    Newest,
}

/// The best `count` issues, each with its matching passage.
pub async fn ranked_issues(
    session: &Session,
    search: &IssueSearch,
    query: &Query,
    filter: &Filter,
    count: usize,
) -> Result<Ranked<Issue>> {
    let mut plan: VecDeque<_> = query.probes().into_iter().map(Step::Probe).collect();
    let one_term = query.is_one_term();
    if !one_term {
        plan.insert(plan.len().min(1), Step::Newest);
    }
    let mut found = Candidates { pool: Pool::new(query), issues: Vec::new(), places: HashMap::new() };
    let (mut notes, mut answered, mut truncated, mut backlog_matched) = (Vec::new(), false, false, false);

    while let Some(step) = plan.pop_front().filter(|_| search.requests_left() > 0) {
        if answered && session.is_scarce(Class::Search) {
            notes.push(SearchNote::FewSearchesLeft);
            break;
        }
        let (scope, keyword, offset) = match &step {
            Step::Probe(probe) => (search, Some(&probe.keyword), 0),
            Step::Elsewhere(keyword, others) => (others, Some(keyword), 0),
            Step::Older(keyword, offset) => (search, Some(keyword), *offset),
            Step::Newest => (search, None, 0),
        };
        let mut params = filter
            .params
            .clone()
            .with("sort", "updated")
            .with("order", "desc")
            .with("count", PAGE)
            .with("offset", offset);
        keyword.into_iter().for_each(|keyword| params.push("keyword", keyword));
        let page = match scope.page(&params).await {
            Ok(page) => page,
            Err(error) if answered => {
                notes.push(SearchNote::CutShort { cause: session.record_partial_failure(&error) });
                break;
            }
            Err(error) => return Err(error),
        };
        answered = true;
        let is_full = page.received == PAGE;
        let busy = busiest(&page.rows).filter(|_| is_full);
        let is_empty = page.rows.is_empty();
        backlog_matched |= keyword.is_some() && page.rows.iter().any(|row| filter.admits(row));
        found.add(page.rows.into_iter().filter(|row| filter.admits(row)), keyword.is_none());

        truncated = is_full && keyword.is_some();
        let settled =
            if one_term { found.pool.full_titles() >= count } else { found.pool.has_a_close_title() };
        match step {
            // A short page of the newest issues is all the issues that there are.
            Step::Newest if !is_full => break,
            Step::Probe(Probe { fallback: Some(keyword), .. }) if is_empty => {
                plan.insert(plan.len().min(1), Step::Probe(Probe { keyword, fallback: None }));
            }
            Step::Probe(Probe { keyword, .. }) if is_full => {
                if one_term {
                    plan.push_back(Step::Older(keyword.clone(), PAGE));
                }
                if let Some(others) = elsewhere(search, busy).await {
                    // The busy project would fill the page of the newest issues as well.
                    plan.make_contiguous().sort_by_key(|step| matches!(step, Step::Newest));
                    plan.push_front(Step::Elsewhere(keyword, others));
                    continue;
                }
            }
            Step::Older(keyword, offset) if is_full => plan.push_back(Step::Older(keyword, offset + PAGE)),
            _ => {}
        }
        if settled {
            break;
        }
    }

    let mut ranked = found.pool.ranked();
    if ranked.is_empty() && backlog_matched {
        notes.push(SearchNote::OnlyBacklogMatched);
    }
    if ranked.len() > count || (one_term && truncated) {
        notes.push(SearchNote::MoreIssuesMatch);
    }
    ranked.truncate(count);
    let hit = |at: usize| {
        let issue = found.issues[at].clone();
        Hit { excerpt: found.pool.excerpt(issue.description(), EXCERPT_CHARS), found: issue }
    };
    Ok(Ranked { hits: ranked.into_iter().map(hit).collect(), notes })
}

/// Without the list of projects the search goes on as it is, only less well.
async fn elsewhere(search: &IssueSearch, busy: Option<ProjectId>) -> Option<IssueSearch> {
    search.without(busy?).await.ok().flatten()
}

/// The project that holds most of a page.
fn busiest(rows: &[Issue]) -> Option<ProjectId> {
    let mut counts = HashMap::new();
    rows.iter().map(Issue::project_id).for_each(|project| *counts.entry(project).or_insert(0) += 1);
    counts.into_iter().find(|(_, count)| *count > PAGE / 2).map(|busy| busy.0)
}

struct Candidates<'q> {
    pool: Pool<'q>,
    issues: Vec<Issue>,
    places: HashMap<IssueId, usize>,
}

impl Candidates<'_> {
    fn add(&mut self, issues: impl Iterator<Item = Issue>, as_sample: bool) {
        for issue in issues {
            let place = *self.places.entry(issue.id()).or_insert(self.issues.len());
            if place == self.issues.len() {
                self.pool.add(&Candidate {
                    title: issue.summary(),
                    body: issue.description(),
                    updated: issue.updated(),
                    project: issue.project_id().0.get(),
                });
                self.issues.push(issue);
            }
            if as_sample {
                self.pool.mark_as_sample(place);
            }
        }
    }
}
