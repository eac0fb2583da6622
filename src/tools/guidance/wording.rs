//! The pieces that the text on how to review has in every language.

/// One numbered step, a sentence a line. `{prefix}` stands before a tool's name.
pub(super) struct Step {
    /// What every reviewer is told, even one that has only the server's instructions.
    pub rule: &'static [&'static str],
    /// What a reviewer is also told when it is asked for a review.
    pub detail: &'static [&'static str],
}

pub(super) struct Wording {
    /// `{pull_request}` stands for the one to review.
    pub opening: &'static str,
    pub this_pull_request: &'static str,
    pub steps: [Step; 7],
    /// The further step of a check that must pass, fail or be inconclusive.
    pub outcome: &'static [&'static str],
    /// The head of the table of repositories.
    pub repository: &'static str,
    pub any_repository: &'static str,
}
