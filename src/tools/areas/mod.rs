//! The tools, a file for each area of Backlog.

mod activities;
mod attachments;
mod comments;
mod document_edits;
mod documents;
mod git;
mod git_edits;
mod hints;
mod issue_batches;
mod issue_edits;
mod issue_form;
mod issue_search;
mod issues;
mod labels;
mod notifications;
mod prelude;
mod projects;
mod pull_request;
mod related;
mod space;
mod watches;
mod wiki;
mod wiki_edits;

use super::Tool;

type Area = fn() -> Vec<Tool>;

/// The tools that a review needs. They are listed first, in this order, since some clients use only the first 40.
const FOR_A_REVIEW: &[&str] = &[
    "get_review_context",
    "get_issue",
    "get_issues",
    "get_issue_comments",
    "get_issue_attachment",
    "get_file",
    "get_shared_files",
    "get_related_issues",
    "search_docs",
    "get_document",
    "get_document_comments",
    "get_wiki",
    "get_project_list",
    "get_myself",
];

/// A key for a stable sort of the listing.
pub fn place_in_listing(tool: &Tool) -> usize {
    FOR_A_REVIEW.iter().position(|name| *name == tool.name).unwrap_or(FOR_A_REVIEW.len())
}

/// The toolsets are Nulab's.
pub const TOOLSETS: [(&str, &[Area]); 7] = [
    (
        "issue",
        &[
            pull_request::tools,
            issues::tools,
            issue_search::tools,
            comments::tools,
            attachments::tools,
            related::tools,
            issue_edits::tools,
            issue_batches::tools,
            labels::tools,
            watches::tools,
        ],
    ),
    ("document", &[documents::tools, document_edits::tools]),
    ("wiki", &[wiki::tools, wiki_edits::tools]),
    ("project", &[projects::tools]),
    ("git", &[git::tools, git_edits::tools]),
    ("space", &[space::tools, activities::tools]),
    ("notifications", &[notifications::tools]),
];
