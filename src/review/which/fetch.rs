//! Reading the issues whose keys a text holds.

use futures_util::future::join_all;

use super::MatchNote;
use crate::backlog::{AllowedIssue, Error, IdOrKey, IssueKey, Result, Session};
use crate::review::Mention;

/// Issues, each with the `T` that asked for it, and what could not be read.
pub(super) struct Fetched<T> {
    issues: Vec<(T, AllowedIssue)>,
    missing: Vec<T>,
    /// Those whose request failed, with the cause.
    failed: Vec<(IssueKey, String)>,
    failure: Option<Error>,
}

impl<T> Default for Fetched<T> {
    fn default() -> Self {
        Self { issues: Vec::new(), missing: Vec::new(), failed: Vec::new(), failure: None }
    }
}

impl<T: AsRef<Mention> + Clone> Fetched<T> {
    pub async fn read(&mut self, session: &Session, wanted: &[T]) {
        let keys: Vec<_> = wanted.iter().map(|one| IdOrKey::Key(one.as_ref().key.clone())).collect();
        let answers = join_all(keys.iter().map(|key| session.issue_with_child_count(key))).await;
        for (one, answer) in wanted.iter().zip(answers) {
            let Mention { key, certain } = one.as_ref();
            match answer {
                // A moved issue answers to its old key as well.
                Ok(issue) if self.issues.iter().any(|(_, known)| known.id() == issue.id()) => {}
                Ok(issue) => self.issues.push((one.clone(), issue)),
                Err(error) if error.is_absence() => self.missing.extend(certain.then(|| one.clone())),
                Err(error) => {
                    self.failed.push((key.clone(), session.record_partial_failure(&error)));
                    self.failure = Some(error);
                }
            }
        }
    }

    pub fn failed(&self) -> &[(IssueKey, String)] {
        &self.failed
    }

    /// Keeps only the missing issues that are worth reporting.
    pub fn retain_missing(&mut self, matters: impl FnMut(&T) -> bool) {
        self.missing.retain(matters);
    }

    /// A failure is an error only where no issue was read.
    pub fn finish(self, notes: &mut Vec<MatchNote>) -> Result<Vec<(T, AllowedIssue)>> {
        if let Some(error) = self.failure.filter(|_| self.issues.is_empty()) {
            return Err(error);
        }
        notes.extend(self.failed.into_iter().map(|(key, cause)| MatchNote::NotRead { key, cause }));
        if !self.missing.is_empty() {
            notes.push(MatchNote::Unavailable(
                self.missing.iter().map(|one| one.as_ref().key.clone()).collect(),
            ));
        }
        Ok(self.issues)
    }
}
