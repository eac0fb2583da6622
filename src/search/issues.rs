//! A search for issues: carrying out the plan, and ranking what it brings.

use std::collections::HashMap;

use super::plan::{Answer, Goal, PAGE, Plan, Step};
use super::{Filter, Hit, SearchNote, author};
use crate::backlog::{Issue, IssueId, IssueSearch, Listing, Params, Result, Session, UserId};
use crate::text::{Candidate, EXCERPT_CHARS, LanguageMix, Pool, Query, Verdict};

const ROWS_FOR_ONE_ISSUE: usize = 10;

pub struct IssueQuery<'a> {
    pub words: &'a Query,
    pub filter: &'a Filter,
    pub goal: Goal,
    /// Issues to rank with whatever the search finds.
    pub in_hand: Vec<Issue>,
    /// The login or name of whoever made the change. Their open issues rank higher.
    pub author: Option<&'a str>,
}

pub struct RankedIssues {
    /// The best first.
    pub hits: Vec<Hit<Issue>>,
    /// How sure we are that `hits[0]` is the right issue.
    pub verdict: Verdict,
    pub notes: Vec<SearchNote>,
}

/// Searches until the plan ends or `search` has no requests left. Only a failure of the first is an error.
pub async fn ranked_issues(
    session: &Session,
    search: &IssueSearch,
    query: IssueQuery<'_>,
) -> Result<RankedIssues> {
    let IssueQuery { words, filter, goal, in_hand, author } = query;
    let mut plan = Plan::new(words, goal, search.languages());
    let mut found = Candidates { pool: Pool::new(words), issues: Vec::new(), places: HashMap::new() };
    for issue in in_hand {
        found.add(issue);
    }
    let (mut cut_short, mut is_first, mut backlog_matched) = (None, true, false);
    let mut other_projects = None;

    while let Some(step) = plan.next(&found.pool).filter(|_| search.requests_left() > 0 && !words.is_empty())
    {
        let scope = other_projects.as_ref().filter(|_| matches!(step, Step::Elsewhere(_))).unwrap_or(search);
        let page = match scope.page(&params_of(&step, filter)).await {
            Ok(page) => page,
            Err(error) if is_first => return Err(error),
            Err(error) => {
                cut_short = Some(SearchNote::CutShort { cause: session.record_partial_failure(&error) });
                break;
            }
        };
        is_first = false;
        let languages = LanguageMix::of(page.rows.iter().map(Issue::summary));
        other_projects = match step {
            Step::Word { offset: 0, .. } => without_busy_project(search, &page).await,
            _ => None,
        };
        if matches!(step, Step::Newest) && filter.is_empty() && page.received == PAGE {
            search.remember_languages(languages);
        }
        let answer = Answer { rows: page.received, is_crowded: other_projects.is_some(), languages };
        for issue in page.rows.into_iter().filter(|issue| filter.admits(issue)) {
            let at = found.add(issue);
            match step.probe() {
                Some(probe) => found.pool.mark_as_found(at, &candidate(&found.issues[at]), probe),
                None => found.pool.mark_as_sample(at),
            }
            backlog_matched |= step.probe().is_some();
        }
        plan.record(step, &answer);
    }

    let mut ranked = found.pool.ranked();
    // An unfinished search may have missed the rival that would cast doubt.
    let mut verdict = if cut_short.is_none() { found.pool.verdict(&ranked) } else { Verdict::Guess };
    if let Some(name) = author
        && let Some(best_by_words) = ranked.first().map(|row| row.at)
        && let Some(author) = author::identify(session, name, &found.issues).await
    {
        found.mark_open_issues_of(author);
        ranked = found.pool.ranked();
        // People also work on others' issues, so an assignment neither makes an issue likely nor displaces one.
        if verdict == Verdict::Likely {
            ranked.sort_by_key(|row| row.at != best_by_words);
        } else if ranked[0].at != best_by_words {
            verdict = Verdict::Guess;
        }
    }
    let mut notes = Vec::from_iter(cut_short);
    if let Goal::Rows(count) = goal {
        if ranked.is_empty() && backlog_matched {
            notes.push(SearchNote::OnlyBacklogMatched);
        }
        if ranked.len() > count || plan.left_matches_unread() {
            notes.push(SearchNote::MoreIssuesMatch);
        }
    }
    ranked.truncate(if let Goal::Rows(count) = goal { count } else { ROWS_FOR_ONE_ISSUE });
    let (mut hits, mut in_comments) = (Vec::new(), Vec::new());
    for row in ranked {
        let issue = found.issues[row.at].clone();
        in_comments.extend(found.pool.matched_unseen(row.at).then(|| issue.key().clone()));
        hits.push(Hit { excerpt: found.pool.excerpt(issue.description(), EXCERPT_CHARS), found: issue });
    }
    if !in_comments.is_empty() {
        notes.push(SearchNote::MatchedInComments(in_comments));
    }
    Ok(RankedIssues { hits, verdict, notes })
}

fn params_of(step: &Step, filter: &Filter) -> Params {
    let offset = if let Step::Word { offset, .. } = step { *offset } else { 0 };
    let mut params = filter
        .params
        .clone()
        .with("sort", "updated")
        .with("order", "desc")
        .with("count", PAGE)
        .with("offset", offset);
    if let Some(probe) = step.probe() {
        params.push("keyword", &probe.keyword);
    }
    params
}

/// The search without the project that holds most of a full page, if there are others.
async fn without_busy_project(search: &IssueSearch, page: &Listing<Issue>) -> Option<IssueSearch> {
    let mut counts = HashMap::new();
    page.rows.iter().map(Issue::project_id).for_each(|project| *counts.entry(project).or_insert(0) += 1);
    let (busy, _) = counts.into_iter().find(|(_, count)| page.received == PAGE && *count > PAGE / 2)?;
    // Without the list of projects the search goes on as it is, only less well.
    search.without(busy).await.ok().flatten()
}

fn candidate(issue: &Issue) -> Candidate<'_> {
    Candidate {
        title: issue.summary(),
        body: issue.description(),
        updated: issue.updated(),
        project: issue.project_id().0.get(),
        is_closed: issue.is_closed(),
    }
}

struct Candidates<'q> {
    pool: Pool<'q>,
    /// In the pool's order.
    issues: Vec<Issue>,
    places: HashMap<IssueId, usize>,
}

impl Candidates<'_> {
    fn mark_open_issues_of(&mut self, author: UserId) {
        for (at, issue) in self.issues.iter().enumerate() {
            if !issue.is_closed() && UserId::of(&issue.assignee()["id"]) == Some(author) {
                self.pool.mark_as_authors(at);
            }
        }
    }

    /// Returns the issue's number in the pool, which it may have had already.
    fn add(&mut self, issue: Issue) -> usize {
        let place = *self.places.entry(issue.id()).or_insert(self.issues.len());
        if place == self.issues.len() {
            self.pool.add(&candidate(&issue));
            self.issues.push(issue);
        }
        place
    }
}
