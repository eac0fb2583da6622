//! From the words of a pull request to issues: by the keys in them, or else by rank.

mod note;

use std::collections::HashSet;

use futures_util::future::join_all;

use super::{Focus, IssueContext, Mention, issue_in_context, mentions};
use crate::backlog::{AllowedIssue, IdOrKey, Issue, IssueKey, IssueSearch, Project, Result, Session};
use crate::search::{Filter, Hit, ranked_issues};
use crate::text::Query;
pub use note::MatchNote;

const MAX_KEYS: usize = 3;
const MAX_SEARCHES: usize = 4;
const MAX_GUESSES: usize = 5;

pub struct PullRequest {
    pub title: String,
    pub branch: String,
    pub body: String,
}

/// The issues that a text names by key, each as a `T`, and those that only share its words.
pub struct Matches<T> {
    pub named: Vec<T>,
    pub guesses: Vec<Hit<Issue>>,
    pub notes: Vec<MatchNote>,
}

struct Named {
    issue: AllowedIssue,
    /// False where the key was written without its hyphen.
    certain: bool,
}

/// The issues that a pull request names, each whole, and unless one is certainly meant, the likeliest others.
pub async fn issues_for_pull_request(
    session: &Session,
    projects: &[Project],
    pull: &PullRequest,
    max_tokens: usize,
) -> Result<Matches<IssueContext>> {
    let body = without_html_comments(&pull.body);
    let mut matches = named_issues(session, &[&pull.title, &pull.branch, &body]).await?;
    if matches.named.is_empty() {
        matches.notes.insert(0, MatchNote::NamesNoIssue);
    }
    let doubtful = matches.named.iter().filter(|named| !named.certain);
    matches.notes.extend(doubtful.map(|named| MatchNote::WithoutHyphen(named.issue.key().clone())));
    if !matches.is_settled() {
        let query = Query::of_pull_request(&pull.title, &pull.branch, &body);
        let search = session.search(projects).await?.limited_to(MAX_SEARCHES);
        let place = matches.notes.len();
        matches.add_guesses(session, &search, &query, &Filter::default(), MAX_GUESSES).await?;
        if !matches.guesses.is_empty() {
            matches.notes.insert(place, MatchNote::RowsAreGuesses);
        }
    }
    let share = max_tokens / matches.named.len().max(1);
    let wholes = matches.named.into_iter().enumerate().map(|(at, named)| {
        issue_in_context(session, named.issue, Focus { text: &body, only_comments: at > 0 }, share)
    });
    Ok(Matches { named: join_all(wholes).await, guesses: matches.guesses, notes: matches.notes })
}

/// The issues that `keyword` names and the filter admits, then, unless one is certainly meant, its best matches.
pub async fn issues_for_keyword(
    session: &Session,
    search: &IssueSearch,
    filter: &Filter,
    keyword: &str,
    count: usize,
) -> Result<Matches<Issue>> {
    let search = search.limited_to(MAX_SEARCHES);
    let mut matches = named_issues(session, &[keyword]).await?;
    matches.keep_admitted(&search, filter).await?;
    if matches.named.len() > count {
        let surplus = keys_of(&matches.named.split_off(count));
        matches.notes.push(MatchNote::AlsoNamed(surplus));
    }
    if !matches.is_settled() && matches.named.len() < count {
        matches.add_guesses(session, &search, &Query::parse(keyword), filter, count).await?;
        matches.guesses.truncate(count - matches.named.len());
    }
    let named = matches.named.into_iter().map(|named| named.issue.into_issue()).collect();
    Ok(Matches { named, guesses: matches.guesses, notes: matches.notes })
}

impl Matches<Named> {
    fn is_settled(&self) -> bool {
        self.named.iter().any(|named| named.certain)
    }

    async fn keep_admitted(&mut self, search: &IssueSearch, filter: &Filter) -> Result<()> {
        let mut left_out = keys_of(&self.named);
        self.named.retain(|named| search.covers(named.issue.project_id()) && filter.admits(&named.issue));
        if !self.named.is_empty() && !filter.params.is_empty() {
            let mut params = filter.params.clone();
            self.named.iter().for_each(|named| params.push("id[]", named.issue.id()));
            let admitted = search.page(&params).await?.rows;
            self.named.retain(|named| admitted.iter().any(|row| row.id() == named.issue.id()));
        }
        left_out.retain(|key| !self.named.iter().any(|named| named.issue.key() == key));
        if !left_out.is_empty() {
            self.notes.push(MatchNote::OutsideFilters(left_out));
        }
        Ok(())
    }

    /// A failed search is an error only where there is nothing else to show.
    async fn add_guesses(
        &mut self,
        session: &Session,
        search: &IssueSearch,
        query: &Query,
        filter: &Filter,
        count: usize,
    ) -> Result<()> {
        match ranked_issues(session, search, query, filter, count).await {
            Ok(ranked) => {
                self.guesses = ranked.hits;
                self.guesses.retain(|hit| !self.named.iter().any(|named| named.issue.id() == hit.found.id()));
                self.notes.extend(ranked.notes.into_iter().map(MatchNote::Search));
            }
            Err(error) if self.named.is_empty() => return Err(error),
            Err(error) => {
                self.notes.push(MatchNote::SearchFailed { cause: session.record_partial_failure(&error) })
            }
        }
        if self.named.is_empty() && self.guesses.is_empty() {
            self.notes.push(MatchNote::NothingMatches);
        }
        Ok(())
    }
}

fn keys_of(named: &[Named]) -> Vec<IssueKey> {
    named.iter().map(|named| named.issue.key().clone()).collect()
}

/// The first issues that `texts` name by key.
async fn named_issues(session: &Session, texts: &[&str]) -> Result<Matches<Named>> {
    let mut matches = Matches { named: Vec::new(), guesses: Vec::new(), notes: Vec::new() };
    if !texts.iter().any(|text| text.contains(char::is_numeric)) {
        return Ok(matches);
    }
    let projects = session.project_keys().await?;
    let mut keys: Vec<Mention> =
        texts.iter().flat_map(|text| mentions(text, &projects, session.space_url())).collect();
    keys.sort_by_key(|mention| !mention.certain);
    let mut seen = HashSet::new();
    keys.retain(|mention| seen.insert(mention.key.clone()));

    let (wanted, rest) = keys.split_at(keys.len().min(MAX_KEYS));
    let read = |mention: &Mention| {
        let which = IdOrKey::Key(mention.key.clone());
        async move { session.issue_with_child_count(&which).await }
    };
    let (mut missing, mut failure) = (Vec::new(), None);
    for (mention, issue) in wanted.iter().zip(join_all(wanted.iter().map(read)).await) {
        match issue {
            Ok(issue) => matches.named.push(Named { issue, certain: mention.certain }),
            Err(error) if error.is_absence() => missing.extend(mention.certain.then(|| mention.key.clone())),
            Err(error) => {
                let cause = session.record_partial_failure(&error);
                matches.notes.push(MatchNote::NotRead { key: mention.key.clone(), cause });
                failure = Some(error);
            }
        }
    }
    if let Some(error) = failure.filter(|_| matches.named.is_empty()) {
        return Err(error);
    }
    if !missing.is_empty() {
        matches.notes.push(MatchNote::Unavailable(missing));
    }
    if !rest.is_empty() {
        matches.notes.push(MatchNote::AlsoNamed(rest.iter().map(|mention| mention.key.clone()).collect()));
    }
    Ok(matches)
}

/// A template's `<!-- e.g. WEB-123 -->` is not the author's word.
fn without_html_comments(body: &str) -> String {
    let mut parts = body.split("<!--");
    let start = parts.next().unwrap_or_default();
    [start].into_iter().chain(parts.filter_map(|part| Some(part.split_once("-->")?.1))).collect()
}
