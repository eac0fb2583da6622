//! What a search gives back.

use crate::backlog::{IssueKey, ProjectKey};

/// Something that a search found, with its passage that matches best.
pub struct Hit<T> {
    pub found: T,
    pub excerpt: String,
}

/// Hits, the best first, and what the reader should know about the search.
pub struct Ranked<T> {
    pub hits: Vec<Hit<T>>,
    pub notes: Vec<SearchNote>,
}

/// A `cause` is that of a Backlog error, which holds none of Backlog's text.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SearchNote {
    #[error("The search was cut short, so a better match may exist: {cause}.")]
    CutShort { cause: String },
    #[error(
        "Backlog matched a word in some issues, but not as a word of their summary or description. Set sort to list its matches."
    )]
    OnlyBacklogMatched,
    #[error("Backlog found a word in the comments of {}, which the excerpt does not show.", .0.iter().map(IssueKey::to_string).collect::<Vec<_>>().join(", "))]
    MatchedInComments(Vec<IssueKey>),
    #[error(
        "These are the best matches; a ranked result has no next page. For others, add words or filters, or set sort."
    )]
    MoreIssuesMatch,
    #[error("Not all documents could be searched: {cause}.")]
    DocumentsFailed { cause: String },
    #[error("Not all wiki pages could be searched: {cause}.")]
    WikiFailed { cause: String },
    #[error("Only the wikis of the first {0} projects were searched; projectKey chooses others.")]
    TooManyWikis(usize),
    #[error("The wikis were not searched for every word; with one projectKey they are.")]
    WordsLeftOutOfWikis,
    #[error("A word is in over {limit} pages of {project}'s wiki; the later ones were not ranked.")]
    WordTooCommon { limit: usize, project: ProjectKey },
    #[error("{0} more wiki pages were ranked by name alone.")]
    RankedByNameAlone(usize),
    #[error("No document or wiki page matches.")]
    NoPageMatches,
    #[error("These are the best matches.")]
    MorePagesMatch,
    #[error("get_document reads a row with a title, get_wiki one with a name.")]
    HowToReadPages,
}

impl SearchNote {
    /// What was left unsearched, where the note says that something was.
    pub fn unsearched(&self) -> Option<&'static str> {
        match self {
            Self::CutShort { .. } => Some("The rest of the search"),
            Self::DocumentsFailed { .. } => Some("Some documents"),
            Self::WikiFailed { .. }
            | Self::TooManyWikis(_)
            | Self::WordsLeftOutOfWikis
            | Self::WordTooCommon { .. }
            | Self::RankedByNameAlone(_) => Some("Some wiki pages"),
            Self::OnlyBacklogMatched
            | Self::MatchedInComments(_)
            | Self::MoreIssuesMatch
            | Self::NoPageMatches
            | Self::MorePagesMatch
            | Self::HowToReadPages => None,
        }
    }
}

/// Something that a result lacks, and that changes how the rest should be read.
pub struct Shortfall {
    pub what: String,
    /// A sentence that holds none of Backlog's text.
    pub why: String,
}

impl<T> Ranked<T> {
    pub fn shortfalls(&self) -> Vec<Shortfall> {
        let shortfall =
            |note: &SearchNote| Some(Shortfall { what: note.unsearched()?.into(), why: note.to_string() });
        self.notes.iter().filter_map(shortfall).collect()
    }
}
