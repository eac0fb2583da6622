//! From a pull request to its issues (`which`), and from an issue to its requirement (`context`).

mod citations;
mod context;
mod keys;
mod links;
mod which;

pub use context::{
    ContextFile, Edit, Focus, Gap, IssueContext, LinkedPage, MAX_CHILDREN, Neighbour, Part, Reason,
    Requirement, Surroundings, issue_in_context, links_in_comments,
};
pub use keys::{Mention, links_as_its_own, mentions};
pub use links::urls;
pub use which::{
    KeywordMatches, MatchedIssue, PullRequestMatches, REQUESTS_FOR_A_PULL_REQUEST, Shown, issues_for_keyword,
    issues_for_pull_request,
};
