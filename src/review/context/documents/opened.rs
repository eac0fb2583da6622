//! The files that a context has tried to read, and which of them are versions of one document.

use std::cmp::Reverse;
use std::sync::Arc;

use futures_util::future::join_all;

use crate::backlog::{AllowedFile, Error, File, Session};
use crate::document::{Changes, Document, Layout, diff};
use crate::formats::{Kind, Unreadable, Wanted};
use crate::passages::{Change, Version};
use crate::reader::{self, ReadError};
use crate::review::context::gap::{Gaps, Part, Reason};

/// A workbook of screenshots is large while its text is small.
const MAX_FILE_BYTES: usize = 10 << 20;
/// Of all the files of a context.
const MAX_BYTES: u64 = 30 << 20;
/// Files that share less are two documents with like names, such as the minutes of two days.
const LEAST_LIKENESS: f32 = 0.3;

enum Attempt {
    Read(Arc<Document>),
    Failed(Error),
    Unreadable(Reason),
}

#[derive(Default)]
pub(super) struct Opened {
    attempts: Vec<(AllowedFile, Attempt)>,
}

/// The newest version of a document.
pub(super) struct Current {
    pub file: AllowedFile,
    pub document: Arc<Document>,
    /// The version before it, and what has changed since.
    pub previous: Option<(AllowedFile, Changes)>,
}

pub(super) fn part_for(file: &AllowedFile) -> Part {
    Part::File { owner: file.owner().clone(), id: file.id(), name: file.name().to_owned() }
}

/// Why a file of this name and size is not read unasked, if it is not.
pub(super) fn ruled_out(file: &File) -> Option<Reason> {
    match Kind::of(file.name()) {
        Kind::Image => Some(Reason::Image),
        Kind::Unreadable => Some(Reason::Unreadable(Unreadable::UnknownKind)),
        // A log, a key or a dump may hold secrets, and seldom a requirement.
        _ if !Kind::is_document(file.name()) => Some(Reason::NotFollowed),
        _ if file.size() > MAX_FILE_BYTES as u64 => Some(Reason::OverLimit),
        _ => None,
    }
}

/// The files in groups that may be versions of one document, each with the newest first. The groups keep the
/// order of their first files.
pub(super) fn by_document(files: &[AllowedFile]) -> Vec<Vec<AllowedFile>> {
    let mut groups: Vec<Vec<(Version, &AllowedFile)>> = Vec::new();
    for file in files {
        let version = Version::of(file.name());
        match groups.iter_mut().find(|group| group[0].0.base == version.base) {
            Some(group) => group.push((version, file)),
            None => groups.push(vec![(version, file)]),
        }
    }
    let newest_first = |mut group: Vec<(Version, &AllowedFile)>| {
        group.sort_by_key(|(_, file)| Reverse((file.date(), file.id())));
        // Not every two names can be compared, so they are no key to sort by. They overrule the dates in turn.
        let mut ordered = Vec::new();
        while !group.is_empty() {
            let is_newest = |at: &usize| group.iter().all(|(other, _)| other.order(&group[*at].0).is_le());
            ordered.push(group.remove((0..group.len()).find(is_newest).unwrap_or(0)).1.clone());
        }
        ordered
    };
    groups.into_iter().map(newest_first).collect()
}

impl Opened {
    fn attempt_on(&self, file: &File) -> Option<&Attempt> {
        self.attempts.iter().find(|(tried, _)| tried.is_same(file)).map(|(_, attempt)| attempt)
    }

    pub fn document(&self, file: &File) -> Option<&Arc<Document>> {
        if let Attempt::Read(document) = self.attempt_on(file)? { Some(document) } else { None }
    }

    /// Reads those that have not been tried, in their order, for as long as the bytes last.
    pub async fn read(&mut self, session: &Session, files: &[AllowedFile]) {
        let mut bytes: u64 = self.attempts.iter().map(|(file, _)| file.size()).sum();
        let mut new: Vec<AllowedFile> = Vec::new();
        for file in files.iter().filter(|file| self.attempt_on(file).is_none()) {
            if bytes + file.size() <= MAX_BYTES && !new.iter().any(|known| known.is_same(file)) {
                bytes += file.size();
                new.push(file.through(session));
            }
        }
        let outcomes =
            join_all(new.iter().map(|file| reader::read(file, Wanted::default(), MAX_FILE_BYTES))).await;
        for (file, outcome) in new.into_iter().zip(outcomes) {
            let attempt = match outcome {
                Ok(document) if matches!(document.layout, Layout::Images(_)) => {
                    Attempt::Unreadable(Reason::Image)
                }
                Ok(document) => Attempt::Read(document.masked().map_or(document, Arc::new)),
                Err(ReadError::Unreadable(Unreadable::TooLarge(_))) => Attempt::Unreadable(Reason::OverLimit),
                Err(ReadError::Unreadable(reason)) => Attempt::Unreadable(Reason::Unreadable(reason)),
                Err(ReadError::Backlog(error)) => Attempt::Failed(error),
            };
            self.attempts.push((file, attempt));
        }
    }

    /// The files that had no request are tried again later.
    pub fn forget_those_that_yielded(&mut self) {
        self.attempts.retain(|(_, attempt)| !matches!(attempt, Attempt::Failed(Error::AllowanceSpent)));
    }

    pub fn has_failed(&self, file: &File) -> bool {
        matches!(self.attempt_on(file), Some(Attempt::Failed(_) | Attempt::Unreadable(_)))
    }

    /// Names a file that was not read.
    pub fn report(&self, file: &AllowedFile, gaps: &mut Gaps) {
        match self.attempt_on(file) {
            Some(Attempt::Failed(error)) => gaps.failed(part_for(file), error),
            Some(Attempt::Unreadable(reason)) => gaps.add(part_for(file), reason.clone()),
            _ => gaps.add(part_for(file), Reason::OverLimit),
        }
    }

    /// Those of `files` that were read and that no other supersedes. The rest are named in `gaps`.
    pub fn current_versions(
        &self,
        files: &[AllowedFile],
        change: &Change<'_>,
        mut gaps: Option<&mut Gaps>,
    ) -> Vec<Current> {
        let mut all = Vec::new();
        for versions in by_document(files) {
            let newest = &versions[0];
            let current = |file: &AllowedFile| {
                Some(Current { file: file.clone(), document: self.document(file)?.clone(), previous: None })
            };
            let (mut first, mut others) = (current(newest), Vec::new());
            if let (None, Some(gaps)) = (&first, &mut gaps) {
                self.report(newest, gaps);
            }
            for older in &versions[1..] {
                let changes =
                    self.document(older).zip(first.as_ref()).map(|(old, new)| diff(old, &new.document));
                let is_version = is_surely_version(older, newest)
                    || changes
                        .as_ref()
                        .map_or(older.name() == newest.name(), |changes| changes.likeness >= LEAST_LIKENESS);
                // A text may go back to an older version.
                let is_version = is_version && (!change.names(older.name()) || change.names(newest.name()));
                if let (true, Some(first), Some(changes)) = (is_version, &mut first, changes) {
                    first.previous.get_or_insert((older.clone(), changes));
                }
                match (is_version, current(older), &mut gaps) {
                    (true, _, Some(gaps)) => gaps.add(part_for(older), Reason::Superseded),
                    (false, Some(other), _) => others.push(other),
                    (false, None, Some(gaps)) => self.report(older, gaps),
                    (_, _, None) => {}
                }
            }
            all.extend(first.into_iter().chain(others));
        }
        all
    }
}

/// One name on one issue is one document, and so are names that say which is the later.
fn is_surely_version(older: &AllowedFile, newer: &AllowedFile) -> bool {
    let [old, new] = [older, newer].map(|file| Version::of(file.name()));
    let is_same_name = crate::text::caseless(older.name()) == crate::text::caseless(newer.name());
    (is_same_name && older.owner() == newer.owner()) || old.is_explicit() || new.is_explicit()
}
