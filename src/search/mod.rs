//! Which Backlog requests to spend on a query. Backlog has no relevance order, so it only supplies candidates.

mod author;
mod comments;
mod filter;
mod folders;
mod found_pages;
mod issues;
mod pages;
mod plan;
mod results;
mod scan;
mod wiki;

pub use comments::{CommentQuery, FoundComments, find_comments};
pub use filter::Filter;
pub use folders::{Walk, find_by_name, folder_of};
pub use issues::{IssueQuery, RankedIssues, ranked_issues};
pub use pages::{notation_of, ranked_pages};
pub use plan::Goal;
pub use results::{Hit, Ranked, SearchNote, Shortfall};
pub use scan::{Scanned, scan_issues};
