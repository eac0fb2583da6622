//! An issue, its parent and its grandparent, each with its discussion. Backlog has no deeper tree.

use super::fetch::{Fetcher, Memo, Priority};
use super::gap::{Gaps, Part};
use super::thread::Thread;
use crate::backlog::{AllowedIssue, Id, IdOrKey, IssueId, IssueKey};

const GENERATIONS: usize = 3;
/// Pages of the issue's own comments that are read beside everything else. An ancestor gets one.
const FIRST_COMMENT_PAGES: usize = 3;

pub(super) struct Lineage {
    /// The issue itself comes first, and is always there.
    pub threads: Vec<Thread>,
    parents: Memo<IssueId, AllowedIssue>,
    max_tokens: usize,
}

impl Lineage {
    pub fn new(own: Thread, max_tokens: usize) -> Self {
        Self { threads: vec![own], parents: Memo::default(), max_tokens }
    }

    pub fn own(&self) -> &Thread {
        &self.threads[0]
    }

    pub fn keys(&self) -> Vec<IssueKey> {
        self.threads.iter().map(|thread| thread.issue().key().clone()).collect()
    }

    pub fn is_settled(&self) -> bool {
        self.parents.is_settled() && self.threads.iter().all(Thread::is_settled)
    }

    /// The eldest issue so far, and its parent, if that is wanted.
    fn next_parent(&self) -> Option<(&IssueKey, IssueId)> {
        let eldest = self.threads.last().filter(|_| self.threads.len() < GENERATIONS)?.issue();
        Some((eldest.key(), eldest.parent_id()?))
    }

    pub fn advance(&mut self, fetcher: &mut Fetcher) {
        self.threads[0].advance(fetcher, FIRST_COMMENT_PAGES);
        while let Some((_, id)) = self.next_parent() {
            let parent = self.parents.want(fetcher, Priority::Normal, &id, |session| async move {
                session.issue(&IdOrKey::Id(id)).await
            });
            let Some(Ok(parent)) = parent else { break };
            self.threads.push(Thread::new(parent.clone(), Priority::Normal, Vec::new(), self.max_tokens / 2));
        }
        self.threads[1..].iter_mut().for_each(|ancestor| ancestor.advance(fetcher, 1));
    }

    /// Pins those of these comments that are on one of its issues.
    pub fn pin(&mut self, fetcher: &mut Fetcher, comments: &[(IssueKey, Id)]) {
        for (key, id) in comments {
            if let Some(thread) = self.threads.iter_mut().find(|thread| thread.issue().key() == key) {
                thread.pin(fetcher, *id);
            }
        }
    }

    /// Reads older comments while requests and budget remain, the nearest issue's first.
    pub fn read_on(&mut self, fetcher: &mut Fetcher) {
        for thread in &mut self.threads {
            thread.advance(fetcher, usize::MAX);
            if thread.is_paging() {
                return;
            }
        }
    }

    pub fn report(&self, gaps: &mut Gaps) {
        self.threads.iter().for_each(|thread| thread.report(gaps));
        if let Some((of, id)) = self.next_parent() {
            gaps.missed(Part::Parent { of: of.clone(), id }, self.parents.error(&id));
        }
    }
}
