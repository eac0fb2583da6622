//! From a keyword or a pull request to issues: by the keys in it, or else by rank.

mod fetch;
mod git_links;
mod keyword;
mod note;
mod order;
mod pull_request;

pub use keyword::{KeywordMatches, issues_for_keyword};
use note::MatchNote;
pub use pull_request::{
    MatchedIssue, PullRequestMatches, REQUESTS_FOR_A_PULL_REQUEST, Shown, issues_for_pull_request,
};
