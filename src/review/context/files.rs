//! Reads a few small files around an issue in the same call, and names the others.

use std::sync::Arc;

use futures_util::future::join_all;
use tokio::time::Instant;

use super::file_order::{Candidate, candidates, is_same};
use super::gap::{Gaps, Part, Reason};
use super::pages::Pages;
use super::thread::Thread;
use crate::backlog::{AllowedFile, Error, File, FolderPath, Id, IdOrKey, Link, Result, Session, SharedEntry};
use crate::document::{Document, Layout};
use crate::formats::{Kind, Unreadable, Wanted};
use crate::reader::{self, ReadError};
use crate::review::citations::{Citation, Citations};

const MAX_READ: usize = 3;
const MAX_BYTES: usize = 2 << 20;

/// A file with its content.
pub struct ContextFile {
    pub file: AllowedFile,
    pub extracted: Document,
}

enum Attempt {
    Read(Arc<Document>),
    Failed(Error),
    Unreadable(Reason),
}

#[derive(Default)]
pub(super) struct Files {
    attempts: Vec<(AllowedFile, Attempt)>,
    /// What the links to shared files led to: a file, or `None` for a folder.
    linked: Vec<(Link, Result<Option<AllowedFile>>)>,
    /// The files that go into the answer.
    chosen: Vec<AllowedFile>,
}

/// Why a file is not read into a context, if it is not.
fn ruled_out(file: &AllowedFile, all: &[Candidate]) -> Option<Reason> {
    let is_newer = |other: &AllowedFile| {
        other.name() == file.name() && (other.date(), other.id()) > (file.date(), file.id())
    };
    match Kind::of(file.name()) {
        Kind::Image => Some(Reason::Image),
        Kind::Unreadable => Some(Reason::Unreadable(Unreadable::UnknownKind)),
        Kind::Archive => Some(Reason::NotFollowed),
        _ if all.iter().any(|other| other.is_struck && is_same(&other.file, file)) => Some(Reason::Struck),
        _ if all.iter().any(|other| is_newer(&other.file)) => Some(Reason::Superseded),
        _ if file.size() > MAX_BYTES as u64 => Some(Reason::OverLimit),
        _ => None,
    }
}

fn file_links(cited: &[Citations]) -> impl Iterator<Item = (&Link, &String)> {
    cited.iter().flat_map(|citations| &citations.found).filter_map(|citation| match citation {
        Citation::Link(
            link @ (Link::SharedFile(_) | Link::SharedPath(..) | Link::DocumentFile(..)),
            written,
        ) => Some((link, written)),
        _ => None,
    })
}

/// The id that a link to a file carries.
fn linked_id(link: &Link) -> Option<Id> {
    match link {
        Link::SharedFile(id) | Link::DocumentFile(_, id) => Some(*id),
        _ => None,
    }
}

impl Files {
    /// Finds the shared files that the first few links lead to.
    pub async fn follow_links(&mut self, session: &Session, threads: &[Thread], cited: &[Citations]) {
        let listed: Vec<_> =
            threads.iter().flat_map(|thread| thread.issue().shared_files()).map(|file| file.id()).collect();
        for (link, _) in file_links(cited).take(MAX_READ) {
            let found = match link {
                Link::SharedPath(project, names) => {
                    async {
                        let Some(path) = FolderPath::parse(&names.join("/")) else { return Ok(None) };
                        match session
                            .project(&IdOrKey::Key(project.clone()))
                            .await?
                            .shared_entry(&path)
                            .await?
                        {
                            SharedEntry::File(file) => Ok(Some(*file)),
                            SharedEntry::Folder(_) => Ok(None),
                        }
                    }
                    .await
                }
                // Backlog has no look-up by id, so folders are searched with the requests that downloads do not need.
                Link::SharedFile(id) if !listed.contains(id) => {
                    session.reserving(MAX_READ).shared_file(*id).await.map(Some)
                }
                _ => continue,
            };
            self.linked.push((link.clone(), found));
        }
    }

    fn candidates(&self, threads: &[Thread], pages: &Pages) -> Vec<Candidate> {
        candidates(threads, pages, self.linked_files())
    }

    /// The shared files that only a link leads to.
    pub fn linked_files(&self) -> Vec<AllowedFile> {
        let mut files: Vec<AllowedFile> = Vec::new();
        for file in self.linked.iter().filter_map(|(_, found)| found.as_ref().ok()?.as_ref()) {
            if !files.iter().any(|known| is_same(known, file)) {
                files.push(file.clone());
            }
        }
        files
    }

    fn attempt_on(&self, file: &File) -> Option<&Attempt> {
        self.attempts.iter().find(|(tried, _)| is_same(tried, file)).map(|(_, attempt)| attempt)
    }

    /// Reads these issues' files, if there are so few that no text need choose among them.
    pub async fn read_if_few(&mut self, session: &Session, threads: &[Thread]) {
        let all = self.candidates(threads, &Pages::default());
        if all.iter().filter(|candidate| ruled_out(&candidate.file, &all).is_none()).count() <= MAX_READ {
            self.read(session, threads, &Pages::default()).await;
            // The files that had to yield are tried again once the texts are read.
            self.attempts.retain(|(_, attempt)| !matches!(attempt, Attempt::Failed(Error::AllowanceSpent)));
        }
    }

    /// Reads the best files that are known so far. One that cannot be read gives its place to the next.
    pub async fn read(&mut self, session: &Session, threads: &[Thread], pages: &Pages) {
        let all = self.candidates(threads, pages);
        loop {
            let may_try = session.requests_left() > 0 && Instant::now() < session.deadline();
            let is_usable = |file: &&AllowedFile| match self.attempt_on(file) {
                Some(attempt) => matches!(attempt, Attempt::Read(_)),
                None => may_try && ruled_out(file, &all).is_none(),
            };
            self.chosen = all
                .iter()
                .map(|candidate| &candidate.file)
                .filter(is_usable)
                .take(MAX_READ)
                .cloned()
                .collect();
            let new: Vec<_> = self
                .chosen
                .iter()
                .filter(|file| self.attempt_on(file).is_none())
                .map(|file| file.through(session))
                .collect();
            if new.is_empty() {
                return;
            }
            let outcomes =
                join_all(new.iter().map(|file| reader::read(file, Wanted::default(), MAX_BYTES))).await;
            for (file, outcome) in new.into_iter().zip(outcomes) {
                let attempt = match outcome {
                    Ok(document) if matches!(document.layout, Layout::Images(_)) => {
                        Attempt::Unreadable(Reason::Image)
                    }
                    Ok(document) => Attempt::Read(document),
                    Err(ReadError::Unreadable(Unreadable::TooLarge(_))) => {
                        Attempt::Unreadable(Reason::OverLimit)
                    }
                    Err(ReadError::Unreadable(reason)) => Attempt::Unreadable(Reason::Unreadable(reason)),
                    Err(ReadError::Backlog(error)) => Attempt::Failed(error),
                };
                self.attempts.push((file, attempt));
            }
        }
    }

    pub fn report(&self, threads: &[Thread], pages: &Pages, cited: &[Citations], gaps: &mut Gaps) {
        let all = self.candidates(threads, pages);
        for Candidate { file, .. } in &all {
            let part =
                Part::File { owner: file.owner().clone(), id: file.id(), name: file.name().to_owned() };
            match (self.attempt_on(file), ruled_out(file, &all)) {
                _ if self.chosen.iter().any(|chosen| is_same(chosen, file)) => {}
                (Some(Attempt::Failed(error)), _) => gaps.failed(part, error),
                (Some(Attempt::Unreadable(reason)), _) => gaps.add(part, reason.clone()),
                (_, reason) => gaps.add(part, reason.unwrap_or(Reason::OverLimit)),
            }
        }
        for (link, written) in file_links(cited) {
            let part = Part::Linked(link.clone(), written.clone());
            match self.linked.iter().find(|linked| linked.0 == *link).map(|linked| &linked.1) {
                Some(Ok(Some(_))) => {}
                Some(Ok(None)) => gaps.add(part, Reason::NotFollowed),
                Some(Err(error)) => gaps.failed(part, error),
                None if all.iter().any(|listed| Some(listed.file.id()) == linked_id(link)) => {}
                None => gaps.add(part, Reason::NotFollowed),
            }
        }
    }

    pub fn finish(self) -> Vec<ContextFile> {
        let is_chosen = |file: &AllowedFile| self.chosen.iter().any(|chosen| is_same(chosen, file));
        let read = self.attempts.into_iter().filter_map(|(file, attempt)| match attempt {
            Attempt::Read(extracted) if is_chosen(&file) => {
                Some(ContextFile { file, extracted: Arc::unwrap_or_clone(extracted) })
            }
            _ => None,
        });
        read.collect()
    }
}
