//! From a pull request to its issues, within one budget of requests.
//!
//! The budget goes first on a row for each key, less what the next step needs. Then, unless a key is
//! named, on a search by words. What is left makes the named or likely issues whole.

use futures_util::future::join_all;

use super::MatchNote;
use super::fetch::Fetched;
use super::git_links::with_linked_issues;
use super::order::{self, Match, Row};
use crate::backlog::{AllowedIssue, Class, IdOrKey, Issue, IssueKey, Project, Result, Session};
use crate::logging::Outcome;
use crate::review::context::{MAX_REQUESTS as REQUESTS_FOR_CONTEXT, links_in_body};
use crate::review::keys::{Claim, Described, FoundIn, Reference, Scanner, is_a_revert, references};
use crate::review::{Focus, Gap, IssueContext, issue_in_context};
use crate::search::{Filter, Goal, IssueQuery, RankedIssues, SearchNote, Shortfall, ranked_issues};
use crate::text::{EXCERPT_CHARS, PullRequest, Query, Verdict, markdown, passage};

/// For the whole call, the look-up of its projects included.
pub const REQUESTS_FOR_A_PULL_REQUEST: usize = 40 + REQUESTS_FOR_FOLDERS;
/// These are spent only on the folders of the first issue and of the sources.
const REQUESTS_FOR_FOLDERS: usize = 20;
const MAX_SEARCHES: usize = 6;
const MAX_WHOLE_ISSUES: usize = 4;
/// Enough for an issue's comments and closest relatives. What it cannot read is in its `unread`.
const MIN_REQUESTS_FOR_A_WHOLE: usize = 4;
/// Keys are read this many at a time, so that a failure or a low rate limit stops the rest.
const KEYS_AT_ONCE: usize = 4;
/// About what a row costs. Whole issues share what the rows leave.
const TOKENS_FOR_A_ROW: usize = 200;

pub struct PullRequestMatches {
    /// The likeliest first.
    pub issues: Vec<MatchedIssue>,
    /// Keys that the pull request holds, and that there was no request left for, or whose request failed.
    pub unread_keys: Vec<IssueKey>,
    /// What its body links to, where no issue came whole to carry that.
    pub unread_links: Vec<Gap>,
    pub notes: Vec<MatchNote>,
}

impl PullRequestMatches {
    pub fn shortfalls(&self) -> Vec<Shortfall> {
        self.notes.iter().filter_map(MatchNote::shortfall).collect()
    }
}

pub struct MatchedIssue {
    pub shown: Shown,
    pub how: Match,
    pub found_in: Option<FoundIn>,
    /// Empty for a whole issue that is named.
    pub excerpt: String,
}

impl MatchedIssue {
    /// Its key, if it should have come whole and is only a row.
    pub fn key_if_not_whole(&self) -> Option<&IssueKey> {
        match &self.shown {
            Shown::Row(issue) if self.how.comes_whole() => Some(issue.key()),
            _ => None,
        }
    }
}

pub enum Shown {
    Whole(Box<IssueContext>),
    Row(Issue),
}

/// `pull.body` is Markdown. `projects` are those to search, and with none given, all allowed ones.
/// `session` is limited to [`REQUESTS_FOR_A_PULL_REQUEST`].
pub async fn issues_for_pull_request(
    session: &Session,
    projects: &[Project],
    pull: &PullRequest<'_>,
    author: Option<&str>,
    sources: &[String],
    max_tokens: usize,
) -> Result<PullRequestMatches> {
    let (whole_call, session) = (session, &session.reserving(REQUESTS_FOR_FOLDERS));
    let may_hold_a_key =
        [pull.title, pull.branch, pull.body].iter().any(|text| text.contains(char::is_numeric));
    let allowed = if may_hold_a_key { session.project_keys().await? } else { Vec::new() };
    let chosen: Vec<_> = projects.iter().map(|project| project.key().clone()).collect();
    let chosen = if chosen.is_empty() { &allowed } else { &chosen };
    let scanner = Scanner::new(&allowed, session.space_url());
    let body = markdown::lines(pull.body);
    let (mut notes, mut unread_keys) = (Vec::new(), Vec::new());
    let with_keys = with_linked_issues(session, &body, &mut notes).await;
    let references =
        references(&Described { title: pull.title, branch: pull.branch, body: &with_keys, chosen }, &scanner);

    let cited = read_cited(session, &references, &mut unread_keys, &mut notes).await?;
    let mut by_words = RankedIssues { hits: Vec::new(), verdict: Verdict::Guess, notes: Vec::new() };
    if !cited.iter().any(|(reference, _)| reference.claim <= Claim::Reverted) {
        notes.insert(0, MatchNote::NamesNoIssue);
        let [title, branch, body] =
            [pull.title, pull.branch, &markdown::prose(&body)].map(|text| scanner.without_keys(text));
        let words =
            Query::of_pull_request(&PullRequest { title: &title, branch: &branch, body: &body, ..*pull });
        match search(session, projects, &words, author, &cited).await {
            Ok(ranked) => by_words = ranked,
            Err(error) if cited.is_empty() => return Err(error),
            Err(error) => {
                notes.push(MatchNote::SearchFailed { cause: session.record_partial_failure(&error) })
            }
        }
    }
    let rows = order::rows(cited, by_words.hits, by_words.verdict, is_a_revert(pull.title));
    notes.extend(notes_on(&rows));
    for mut note in by_words.notes {
        if let SearchNote::MatchedInComments(keys) = &mut note {
            keys.retain(|key| rows.iter().any(|row| row.issue.key() == key));
            if keys.is_empty() {
                continue;
            }
        }
        notes.push(MatchNote::Search(note));
    }
    let visible_body = body.iter().map(|line| line.text.as_str()).collect::<Vec<_>>().join("\n");
    let issues = show(
        whole_call,
        rows,
        Focus {
            text: &visible_body,
            pull: PullRequest { body: &visible_body, ..*pull },
            sources,
            ..Focus::default()
        },
        max_tokens,
    )
    .await;
    let not_whole: Vec<_> = issues.iter().filter_map(MatchedIssue::key_if_not_whole).cloned().collect();
    if !not_whole.is_empty() {
        notes.push(MatchNote::NotWhole(not_whole));
    }
    let has_a_whole = issues.iter().any(|issue| matches!(issue.shown, Shown::Whole(_)));
    let unread_links = if has_a_whole {
        Vec::new()
    } else {
        links_in_body(session, &format!("{visible_body}\n{}", sources.join("\n")))
    };
    if !unread_links.is_empty() {
        notes.push(MatchNote::LinksNotRead(unread_links.len()));
    }
    Ok(PullRequestMatches { issues, unread_keys, unread_links, notes })
}

async fn read_cited(
    session: &Session,
    references: &[Reference],
    unread_keys: &mut Vec<IssueKey>,
    notes: &mut Vec<MatchNote>,
) -> Result<Vec<(Reference, AllowedIssue)>> {
    let is_named = references.iter().any(|reference| reference.claim == Claim::Own);
    let kept_back = MIN_REQUESTS_FOR_A_WHOLE + if is_named { MIN_REQUESTS_FOR_A_WHOLE } else { MAX_SEARCHES };
    let reader = session.reserving(kept_back);
    let (mut fetched, mut rest) = (Fetched::default(), references);
    while !rest.is_empty() && reader.requests_left() > 0 {
        let (next, later) = rest.split_at(rest.len().min(KEYS_AT_ONCE).min(reader.requests_left()));
        fetched.read(&reader, next).await;
        rest = later;
        if session.is_scarce(Class::Read) && !rest.is_empty() {
            session.record_shortfall(Outcome::RateLimited);
            break;
        }
        if fetched.failed().len() >= KEYS_AT_ONCE / 2 {
            break;
        }
    }
    unread_keys.extend(fetched.failed().iter().map(|(key, _)| key.clone()));
    // A template's example key need not exist.
    fetched.retain_missing(|reference| reference.claim <= Claim::Possible);
    let cited = fetched.finish(notes)?;
    if !rest.is_empty() {
        let keys: Vec<_> = rest.iter().map(|reference| reference.mention.key.clone()).collect();
        unread_keys.extend_from_slice(&keys);
        notes.push(MatchNote::TooManyKeys(keys));
    }
    Ok(cited)
}

/// Cited issues are ranked with the rest, so that words can settle a doubtful key.
async fn search(
    session: &Session,
    projects: &[Project],
    words: &Query,
    author: Option<&str>,
    cited: &[(Reference, AllowedIssue)],
) -> Result<RankedIssues> {
    let search = session.search(projects).await?.limited_to(MAX_SEARCHES);
    let in_hand = cited
        .iter()
        .filter(|(reference, issue)| reference.claim != Claim::OtherWork && search.covers(issue.project_id()))
        .map(|(_, issue)| Issue::clone(issue))
        .collect();
    let query = IssueQuery { words, filter: &Filter::default(), goal: Goal::OneIssue, in_hand, author };
    ranked_issues(&session.reserving(MIN_REQUESTS_FOR_A_WHOLE), &search, query).await
}

/// What `match` says, for people, and for the full format, which has no such field.
fn notes_on(rows: &[Row]) -> Vec<MatchNote> {
    let keys = |how| rows.iter().filter(move |row| row.how == how).map(|row| row.issue.key().clone());
    let mut notes: Vec<_> = keys(Match::Likely).map(MatchNote::Likely).collect();
    if keys(Match::Reverted).next().is_some() {
        notes.push(MatchNote::Reverted(keys(Match::Reverted).collect()));
    }
    if keys(Match::Mentioned).next().is_some() {
        notes.push(MatchNote::OnlyMentioned(keys(Match::Mentioned).collect()));
    }
    if keys(Match::Guess).next().is_some() {
        notes.push(MatchNote::RowsAreGuesses);
    }
    if rows.is_empty() {
        notes.push(MatchNote::NothingMatches);
    }
    notes
}

/// Makes the first named or likely issues whole. The first has three shares of the requests left, and each other one.
async fn show(
    session: &Session,
    mut rows: Vec<Row>,
    focus: Focus<'_>,
    max_tokens: usize,
) -> Vec<MatchedIssue> {
    let left = session.requests_left().saturating_sub(REQUESTS_FOR_FOLDERS);
    let affordable = rows.iter().take(MAX_WHOLE_ISSUES.min(left / MIN_REQUESTS_FOR_A_WHOLE));
    let wholes = affordable.take_while(|row| row.how.comes_whole()).count();
    let others = wholes.saturating_sub(1);
    let for_first =
        REQUESTS_FOR_CONTEXT.min(left - others * (left / (wholes + 2)).max(MIN_REQUESTS_FOR_A_WHOLE));
    let for_each_other = (left - for_first) / others.max(1);
    let for_rows = ((rows.len() - wholes) * TOKENS_FOR_A_ROW).min(max_tokens / 2);
    let tokens_each = (max_tokens - for_rows) / wholes.max(1);
    let reads = rows.drain(..wholes).enumerate().map(|(at, row)| {
        let (requests, focus) = match at {
            0 => (
                for_first + REQUESTS_FOR_FOLDERS,
                Focus { requests_for_folders: REQUESTS_FOR_FOLDERS, ..focus },
            ),
            _ => (for_each_other, Focus { only_comments: true, sources: &[], ..focus }),
        };
        whole(session.limited_to(requests), row, focus, tokens_each)
    });
    let mut shown = join_all(reads).await;
    shown.extend(rows.into_iter().map(as_row));
    shown
}

async fn whole(session: Session, row: Row, focus: Focus<'_>, max_tokens: usize) -> MatchedIssue {
    let mut issue = session.allow(row.issue.clone());
    // A search does not say whether an issue has children, and a read is cheaper than a search for them.
    if row.reference.is_none() && !session.returns_raw_json() {
        issue = session.issue_with_child_count(&IdOrKey::Key(row.issue.key().clone())).await.or(issue);
    }
    let Ok(issue) = issue else { return as_row(row) };
    MatchedIssue {
        shown: Shown::Whole(Box::new(issue_in_context(&session, issue, focus, max_tokens).await)),
        how: row.how,
        found_in: row.reference.as_ref().map(|reference| reference.found_in),
        excerpt: row.excerpt.unwrap_or_default(),
    }
}

fn as_row(row: Row) -> MatchedIssue {
    let found_in = row.reference.as_ref().map(|reference| reference.found_in);
    let excerpt = row.excerpt.unwrap_or_else(|| passage(row.issue.description(), 0, EXCERPT_CHARS));
    MatchedIssue { shown: Shown::Row(row.issue), how: row.how, found_in, excerpt }
}
