//! From a pull request to its issues (`which`), and from an issue to its requirement (`context`).

mod citations;
mod context;
mod keys;
mod links;
mod which;

pub use context::{
    Chosen, ContextFile, Edit, FileChanges, Focus, FoundContent, FoundDocument, Gap, IssueContext,
    LinkedPage, MAX_CHILDREN, MAX_SOURCES, Neighbour, PageEdits, Part, Reason, Requirement, Surroundings,
    issue_in_context, links_in_comments, page_edits,
};
pub use keys::{Mention, links_as_its_own, mentions};
pub use links::urls;
pub use which::{
    KeywordMatches, MatchedIssue, PullRequestMatches, REQUESTS_FOR_A_PULL_REQUEST, Shown, issues_for_keyword,
    issues_for_pull_request,
};
