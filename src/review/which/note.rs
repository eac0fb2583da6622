//! What the reader should know about how issues were matched.

use crate::backlog::{Id, IssueKey};
use crate::search::{SearchNote, Shortfall};

#[derive(Debug, thiserror::Error)]
pub enum MatchNote {
    #[error("The pull request names no available issue.")]
    NamesNoIssue,
    #[error("{0} is likely its issue: its words stand clearly above the rest.")]
    Likely(IssueKey),
    #[error("The pull request undoes the work of {}, whose requirements are therefore not to be met.", listed(.0))]
    Reverted(Vec<IssueKey>),
    #[error("A Backlog pull request that the body links to may name its issue, and was not read: {cause}.")]
    PullRequestNotRead { number: Id, cause: String },
    #[error("Only mentioned, and so not known to be its issue: {}.", listed(.0))]
    OnlyMentioned(Vec<IssueKey>),
    #[error("Also cited, but not read, for get_issue: {}.", listed(.0))]
    TooManyKeys(Vec<IssueKey>),
    #[error("Shown only as rows; get_issue reads each in full: {}.", listed(.0))]
    NotWhole(Vec<IssueKey>),
    #[error("Other rows are guesses from its words, and may all be wrong; get_issue reads one in full.")]
    RowsAreGuesses,
    #[error("{key} could not be read: {cause}.")]
    NotRead { key: IssueKey, cause: String },
    #[error("No such issue is available: {}. It does not exist, or the API key's user cannot see it.", listed(.0))]
    Unavailable(Vec<IssueKey>),
    #[error("Also named, for get_issue: {}.", listed(.0))]
    AlsoNamed(Vec<IssueKey>),
    #[error("Named, but outside the other filters: {}.", listed(.0))]
    OutsideFilters(Vec<IssueKey>),
    #[error("The search by words failed: {cause}.")]
    SearchFailed { cause: String },
    #[error("No issue matches. Try other words, or the team's own language, which is often Japanese.")]
    NothingMatches,
    #[error("Links in its body that may hold a requirement, and were not read: {0}.")]
    LinksNotRead(usize),
    #[error(transparent)]
    Search(SearchNote),
}

impl MatchNote {
    /// What the result lacks, where this note says that it lacks something.
    pub(super) fn shortfall(&self) -> Option<Shortfall> {
        let what = match self {
            Self::Unavailable(keys) => listed(keys),
            Self::PullRequestNotRead { number, .. } => format!("The issue of pull request #{number}"),
            Self::SearchFailed { .. } => "The search by words".into(),
            Self::Search(note) => note.unsearched()?.into(),
            _ => return None,
        };
        Some(Shortfall { what, why: self.to_string() })
    }
}

fn listed(keys: &[IssueKey]) -> String {
    const MAX_LISTED: usize = 20;
    let listed = keys.iter().take(MAX_LISTED).map(ToString::to_string).collect::<Vec<_>>().join(", ");
    if keys.len() > MAX_LISTED { format!("{listed} and {} more", keys.len() - MAX_LISTED) } else { listed }
}
