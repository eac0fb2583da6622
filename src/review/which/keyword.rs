//! From the keyword of `get_issues` to issues.

use super::MatchNote;
use super::fetch::Fetched;
use crate::backlog::{Issue, IssueKey, IssueSearch, Result, Session};
use crate::review::mentions;
use crate::search::{Filter, Goal, Hit, IssueQuery, Shortfall, ranked_issues};
use crate::text::Query;

const MAX_KEYS: usize = 3;
const MAX_SEARCHES: usize = 4;

pub struct KeywordMatches {
    /// The issues whose keys the keyword holds.
    pub named: Vec<Issue>,
    pub by_words: Vec<Hit<Issue>>,
    /// Keys that it holds too, and that were not read.
    pub unread_keys: Vec<IssueKey>,
    pub notes: Vec<MatchNote>,
}

impl KeywordMatches {
    pub fn is_empty(&self) -> bool {
        self.named.is_empty() && self.by_words.is_empty()
    }

    /// With no rows, a key that does not exist is no shortfall but the answer.
    pub fn shortfalls(&self) -> Vec<Shortfall> {
        let is_the_answer = |note: &&MatchNote| self.is_empty() && matches!(note, MatchNote::Unavailable(_));
        self.notes.iter().filter(|note| !is_the_answer(note)).filter_map(MatchNote::shortfall).collect()
    }
}

struct Named {
    issue: Issue,
    /// False where the key was written without its hyphen.
    certain: bool,
}

/// The issues that `keyword` names and the filter admits, then, unless one is certainly meant, its best matches.
pub async fn issues_for_keyword(
    session: &Session,
    search: &IssueSearch,
    filter: &Filter,
    keyword: &str,
    count: usize,
) -> Result<KeywordMatches> {
    let search = &search.limited_to(MAX_SEARCHES);
    let (mut by_words, mut notes) = (Vec::new(), Vec::new());
    let mut named = named_issues(session, keyword, &mut notes).await?;
    keep_admitted(&mut named, search, filter, &mut notes).await?;
    if named.len() > count {
        notes.push(MatchNote::AlsoNamed(keys_of(&named.split_off(count))));
    }
    if !named.iter().any(|named| named.certain) && named.len() < count {
        let words = &Query::parse(keyword);
        let query = IssueQuery { words, filter, goal: Goal::Rows(count), in_hand: Vec::new(), author: None };
        match ranked_issues(session, search, query).await {
            Ok(ranked) => {
                by_words = ranked.hits;
                by_words.retain(|hit| !named.iter().any(|named| named.issue.id() == hit.found.id()));
                by_words.truncate(count - named.len());
                notes.extend(ranked.notes.into_iter().map(MatchNote::Search));
            }
            Err(error) if named.is_empty() => return Err(error),
            Err(error) => {
                notes.push(MatchNote::SearchFailed { cause: session.record_partial_failure(&error) })
            }
        }
        if named.is_empty() && by_words.is_empty() {
            notes.push(MatchNote::NothingMatches);
        }
    }
    let unread_keys = notes.iter().flat_map(|note| match note {
        MatchNote::AlsoNamed(keys) => keys.clone(),
        MatchNote::NotRead { key, .. } => vec![key.clone()],
        _ => Vec::new(),
    });
    let (named, unread_keys) = (named.into_iter().map(|named| named.issue).collect(), unread_keys.collect());
    Ok(KeywordMatches { named, by_words, unread_keys, notes })
}

/// The first issues that `keyword` names by key.
async fn named_issues(session: &Session, keyword: &str, notes: &mut Vec<MatchNote>) -> Result<Vec<Named>> {
    if !keyword.contains(char::is_numeric) {
        return Ok(Vec::new());
    }
    let mut wanted = mentions(keyword, &session.project_keys().await?, session.space_url());
    let rest = wanted.split_off(wanted.len().min(MAX_KEYS));
    let mut fetched = Fetched::default();
    fetched.read(session, &wanted).await;
    let issues = fetched.finish(notes)?;
    if !rest.is_empty() {
        notes.push(MatchNote::AlsoNamed(rest.into_iter().map(|mention| mention.key).collect()));
    }
    Ok(issues
        .into_iter()
        .map(|(mention, issue)| Named { issue: issue.into_issue(), certain: mention.certain })
        .collect())
}

async fn keep_admitted(
    named: &mut Vec<Named>,
    search: &IssueSearch,
    filter: &Filter,
    notes: &mut Vec<MatchNote>,
) -> Result<()> {
    let mut left_out = keys_of(named);
    named.retain(|named| search.covers(named.issue.project_id()) && filter.admits(&named.issue));
    if !named.is_empty() && !filter.params.is_empty() {
        let mut params = filter.params.clone();
        named.iter().for_each(|named| params.push("id[]", named.issue.id()));
        let admitted = search.page(&params).await?.rows;
        named.retain(|named| admitted.iter().any(|row| row.id() == named.issue.id()));
    }
    left_out.retain(|key| !named.iter().any(|named| named.issue.key() == key));
    if !left_out.is_empty() {
        notes.push(MatchNote::OutsideFilters(left_out));
    }
    Ok(())
}

fn keys_of(named: &[Named]) -> Vec<IssueKey> {
    named.iter().map(|named| named.issue.key().clone()).collect()
}
