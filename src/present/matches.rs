//! The results of searches: issues for a keyword or a pull request, and pages for words.

use serde_json::{Value, json};

use super::context::{ShownIssue, unread_for};
use super::unread::{Source, Unread, Why};
use super::{Presenter, Reply, Shape};
use crate::backlog::{IssueKey, Page, Project};
use crate::review::{KeywordMatches, MatchedIssue, PullRequestMatches, Shown};
use crate::search::{Hit, Ranked, Shortfall};

/// Keys past these share one entry of `unread`, which lists this many more.
const KEYS_WITH_A_CALL: usize = 3;
const KEYS_LISTED: usize = 200;

impl Presenter {
    pub fn keyword_matches(&self, matches: KeywordMatches) -> Reply {
        let mut unread = unread_shortfalls(matches.shortfalls());
        unread.extend(unread_keys(&matches.unread_keys, Why::NamedByKeyword));
        let named = matches.named.into_iter().map(|issue| {
            let description = issue.description().to_owned();
            self.issue_row_with(issue, "description", description)
        });
        let by_words =
            matches.by_words.into_iter().map(|hit| self.issue_row_with(hit.found, "excerpt", hit.excerpt));
        list_lacking(named.chain(by_words).collect(), unread).noting(matches.notes)
    }

    pub fn pull_request_matches(&self, matches: PullRequestMatches) -> Reply {
        let not_whole: Vec<_> =
            matches.issues.iter().filter_map(MatchedIssue::key_if_not_whole).cloned().collect();
        let mut unread = unread_shortfalls(matches.shortfalls());
        unread.extend(unread_keys(&not_whole, Why::OnlyItsRow));
        unread.extend(unread_keys(&matches.unread_keys, Why::CitedByPullRequest));
        unread.extend(matches.unread_links.into_iter().flat_map(unread_for));
        let rows = matches.issues.into_iter().map(|issue| self.matched_issue(issue)).collect();
        Reply::of_issues(rows).with_unread(unread).noting(matches.notes)
    }

    fn matched_issue(&self, matched: MatchedIssue) -> ShownIssue {
        let is_named = matched.key_if_not_whole().is_some();
        let mut row = match matched.shown {
            Shown::Whole(context) => self.whole_issue(*context),
            // A release names more issues than come whole, and its reviewer checks that each belongs in it.
            Shown::Row(issue) if is_named => self.compact(Shape::NamedRow, issue.into_raw()).into(),
            Shown::Row(issue) => self.compact(Shape::IssueRow, issue.into_raw()).into(),
        };
        if self.is_compact() {
            row.node.set("excerpt", json!(matched.excerpt));
            // These say how to read the rest, so they come first.
            if let Some(found_in) = matched.found_in {
                row.node.set_first("foundIn", json!(found_in));
            }
            row.node.set_first("match", json!(matched.how));
        }
        row
    }

    /// `projects` are those that were searched.
    pub fn page_hits(&self, ranked: Ranked<Page>, projects: &[Project]) -> Reply {
        let row = |hit: Hit<Page>| {
            let project = projects.iter().find(|project| hit.found.project_id() == Some(project.id()));
            self.adding(
                self.page(Shape::PageHit, hit.found, project.map(Project::key)),
                "excerpt",
                hit.excerpt,
            )
        };
        let unread = unread_shortfalls(ranked.shortfalls());
        list_lacking(ranked.hits.into_iter().map(row).collect(), unread).noting(ranked.notes)
    }
}

fn unread_keys(keys: &[IssueKey], why: Why) -> Vec<Unread> {
    let (first, rest) = keys.split_at(keys.len().min(KEYS_WITH_A_CALL));
    let mut unread: Vec<_> = first.iter().map(|key| Source::issue(key).unread(why.clone())).collect();
    if let Some(next) = rest.first() {
        let mut what = rest.iter().take(KEYS_LISTED).map(ToString::to_string).collect::<Vec<_>>().join(", ");
        if rest.len() > KEYS_LISTED {
            what += " and more";
        }
        unread.push(Source { what, ..Source::issue(next) }.unread(why));
    }
    unread
}

fn unread_shortfalls(shortfalls: Vec<Shortfall>) -> Vec<Unread> {
    shortfalls
        .into_iter()
        .map(|Shortfall { what, why }| Source::new(what, None).unread(Why::Shortfall(why)))
        .collect()
}

/// Rows hold no requirement in full, so their being cut is no reason for `unread` by itself.
fn list_lacking(rows: Value, unread: Vec<Unread>) -> Reply {
    if unread.is_empty() { Reply::new(rows) } else { Reply::new(rows).with_unread(unread) }
}
