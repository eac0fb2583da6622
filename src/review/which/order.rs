//! One list from the issues that a pull request cites and those that share its words.

use serde::Serialize;

use crate::backlog::{AllowedIssue, Issue};
use crate::review::keys::{Claim, FoundIn, Reference};
use crate::search::Hit;
use crate::text::Verdict;

/// More possible keys than this are a list of other work, and no hint.
const MAX_HINTS: usize = 3;
/// Where one issue stands out, fewer of the other hits are worth their tokens.
const ROWS_WITH_A_LIKELY: usize = 5;

/// How sure it is that an issue is the pull request's own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Match {
    /// The author says so.
    Named,
    /// The pull request undoes its work, so its requirements are not to be met.
    Reverted,
    /// No key says so, but it stands clearly above the rest.
    Likely,
    /// Its key appears, but as background, an example or other work.
    Mentioned,
    /// It shares words.
    Guess,
}

impl Match {
    pub(super) fn comes_whole(self) -> bool {
        matches!(self, Self::Named | Self::Likely)
    }
}

pub(super) struct Row {
    pub issue: Issue,
    /// Set if its key appears.
    pub reference: Option<Reference>,
    pub how: Match,
    /// The passage that matched, if words did.
    pub excerpt: Option<String>,
    /// Its place among the hits.
    rank: Option<usize>,
}

/// The parts of the list, in order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Tier {
    Named,
    Reverted,
    StandsOut,
    Hinted,
    SharesWords,
    Rest,
}

impl Row {
    fn claim(&self) -> Option<Claim> {
        self.reference.as_ref().map(|reference| reference.claim)
    }
}

/// The rows, the likeliest first. `verdict` is that on the first hit.
/// The words of a revert are those of the work that it undoes, so there the issue that stands out is reverted.
pub(super) fn rows(
    cited: Vec<(Reference, AllowedIssue)>,
    hits: Vec<Hit<Issue>>,
    verdict: Verdict,
    is_a_revert: bool,
) -> Vec<Row> {
    let row = |(reference, issue): (Reference, AllowedIssue)| {
        let how = match reference.claim {
            Claim::Own if reference.is_undone(issue.summary(), issue.description()) => Match::Reverted,
            Claim::Own => Match::Named,
            Claim::Reverted => Match::Reverted,
            _ => Match::Mentioned,
        };
        Row { issue: issue.into_issue(), reference: Some(reference), how, excerpt: None, rank: None }
    };
    let mut rows: Vec<_> = cited.into_iter().map(row).collect();
    for (rank, hit) in hits.into_iter().enumerate() {
        let (excerpt, rank) = (Some(hit.excerpt), Some(rank));
        match rows.iter_mut().find(|row| row.issue.id() == hit.found.id()) {
            Some(row) => (row.excerpt, row.rank) = (excerpt, rank),
            None => rows.push(Row { issue: hit.found, reference: None, how: Match::Guess, excerpt, rank }),
        }
    }

    let is_possible = |row: &Row| matches!(row.claim(), Some(Claim::Possible | Claim::Number));
    let has_hints = rows.iter().filter(|row| is_possible(row)).count() <= MAX_HINTS;
    if let Some(best) = rows.iter_mut().find(|row| row.rank == Some(0)) {
        let is_likely = match (verdict, best.claim()) {
            (_, Some(Claim::OtherWork)) | (Verdict::Guess, _) => false,
            (Verdict::Likely, _) => true,
            // GitHub makes the title `Web 12 add paging` of a branch's name.
            (Verdict::Leads, _) => best
                .reference
                .as_ref()
                .is_some_and(|cited| cited.claim == Claim::Possible && cited.found_in != FoundIn::Body),
        };
        if is_likely {
            best.how = if is_a_revert { Match::Reverted } else { Match::Likely };
        }
    }
    if rows.iter().any(|row| matches!(row.how, Match::Likely | Match::Reverted)) {
        rows.retain(|row| row.how != Match::Guess || row.rank < Some(ROWS_WITH_A_LIKELY));
    }
    rows.sort_by_key(|row| {
        let tier = match row.rank {
            _ if row.how == Match::Named => Tier::Named,
            _ if row.how == Match::Reverted => Tier::Reverted,
            _ if row.claim() == Some(Claim::OtherWork) => Tier::Rest,
            _ if row.how == Match::Likely => Tier::StandsOut,
            _ if has_hints && is_possible(row) => Tier::Hinted,
            Some(_) => Tier::SharesWords,
            None => Tier::Rest,
        };
        (tier, row.rank.unwrap_or(usize::MAX))
    });
    rows
}
