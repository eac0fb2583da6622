//! The results of searches: issues for a keyword or a pull request, and pages for words.

use serde_json::Value;

use super::{Presenter, Reply, Shape};
use crate::backlog::{Issue, Page, Project};
use crate::review::{IssueContext, Matches};
use crate::search::{Hit, Ranked};

impl Presenter {
    pub fn keyword_matches(&self, matches: Matches<Issue>) -> Reply {
        let named = matches.named.into_iter().map(|issue| {
            let description = issue.description().to_owned();
            self.issue_row_with(issue, "description", description)
        });
        let rows: Value = named.chain(matches.guesses.into_iter().map(|hit| self.issue_hit(hit))).collect();
        Reply::new(rows).noting(matches.notes)
    }

    pub fn pull_request_matches(&self, matches: Matches<IssueContext>) -> Reply {
        let wholes = matches.named.into_iter().map(|context| self.whole_issue(context));
        let guesses = matches.guesses.into_iter().map(|hit| self.issue_hit(hit).into());
        Reply::of_issues(wholes.chain(guesses).collect()).noting(matches.notes)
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
        Reply::new(ranked.hits.into_iter().map(row).collect::<Value>()).noting(ranked.notes)
    }

    fn issue_hit(&self, hit: Hit<Issue>) -> Value {
        self.issue_row_with(hit.found, "excerpt", hit.excerpt)
    }
}
