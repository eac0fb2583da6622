//! The files and pages of a context: which are opened, and which of their passages are shown.

mod found;
mod named;
mod opened;
mod supplied;

use std::sync::Arc;

use super::gap::Gaps;
use super::pages::{LinkedPage, Pages};
use super::thread::Thread;
use crate::backlog::{AllowedFile, Link, PageId, Session};
use crate::document::{Changes, Document, Passages};
use crate::formats::markup::{self, Notation};
use crate::passages::{self, Change, Source, Supplied};
use crate::review::citations::{Citation, Citations};
use crate::search::notation_of;
use crate::text::PullRequest;
use crate::text::tokens::estimate;
use found::Found;
pub use found::MAX_SOURCES;
use opened::Opened;
use supplied::SuppliedFiles;

/// What an issue's fields, a comment's fields, and a document's entry with its line in `unread` cost.
const ISSUE_TOKENS: usize = 400;
const COMMENT_TOKENS: usize = 40;
const DOCUMENT_TOKENS: usize = 300;
/// However long the discussion, documents may ask for this share of the budget, and their changes for a share of that.
const LEAST_SHARE: usize = 4;
const SHARE_FOR_CHANGES: usize = 5;

/// A file with the passages that were chosen from it.
pub struct ContextFile {
    pub file: AllowedFile,
    pub passages: Passages,
    pub changes: Option<FileChanges>,
}

pub struct FileChanges {
    /// The previous version.
    pub from: AllowedFile,
    pub changes: Changes,
    /// How many further rows were removed or added.
    pub more: usize,
}

/// A file or a page that the issue does not itself attach, link or name.
pub struct FoundDocument {
    /// The link to the folder or the source that it came from.
    pub origin: String,
    pub content: FoundContent,
}

pub enum FoundContent {
    File(Box<ContextFile>),
    Page(Box<LinkedPage>, Box<Passages>),
}

#[derive(Default)]
pub struct Chosen {
    /// Whoever owns them.
    pub files: Vec<ContextFile>,
    pub pages: Vec<(PageId, Passages)>,
    pub found: Vec<FoundDocument>,
}

/// What leads to documents.
#[derive(Clone, Copy)]
pub(super) struct Leads<'a> {
    /// The issue, and then its ancestors.
    pub threads: &'a [Thread],
    pub pages: &'a Pages,
    pub cited: &'a [Citations],
    pub pull: PullRequest<'a>,
}

impl<'a> Leads<'a> {
    fn change(&self) -> Change<'a> {
        let own = self.threads[0].issue();
        let texts = self
            .threads
            .iter()
            .flat_map(|thread| [thread.issue().summary()].into_iter().chain(thread.texts()));
        Change::new(
            own.summary(),
            self.threads[0].texts().next().unwrap_or_default(),
            &self.pull,
            texts.collect(),
        )
    }

    fn links(&self) -> impl Iterator<Item = (&'a Link, &'a String)> + use<'a> {
        self.cited.iter().flat_map(|citations| &citations.found).filter_map(|citation| match citation {
            Citation::Link(link, written) => Some((link, written)),
            _ => None,
        })
    }
}

#[derive(Default)]
pub(super) struct Documents {
    opened: Opened,
    supplied: SuppliedFiles,
    found: Found,
    notations: Vec<(PageId, Notation)>,
}

/// A document to choose from.
struct Candidate {
    what: What,
    document: Arc<Document>,
    supplied: Supplied,
    links: Vec<String>,
    /// For one that was found.
    origin: Option<String>,
}

enum What {
    File(AllowedFile, Option<Box<(AllowedFile, Changes)>>),
    Page(LinkedPage),
}

impl Documents {
    /// Reads the issue's own files, if there are so few that no text need choose among them.
    pub async fn read_if_few(&mut self, session: &Session, issue: &Thread) {
        self.opened.read(session, &supplied::few_of(issue)).await;
        self.opened.forget_those_that_yielded();
    }

    /// `for_folders` may make more requests than `session`.
    pub async fn read(
        &mut self,
        session: &Session,
        for_folders: &Session,
        leads: Leads<'_>,
        sources: &[String],
    ) {
        let change = leads.change();
        self.supplied.follow_links(session, leads).await;
        self.supplied.read(session, leads, &change, &mut self.opened).await;

        let folders = self.supplied.folders();
        self.found.explore(session, for_folders, folders, sources, leads, &change).await;
        self.supplied.find_named(for_folders, leads, &self.found.walked_files()).await;
        self.supplied.read(for_folders, leads, &change, &mut self.opened).await;
        self.found.read(for_folders, &change, &self.supplied.all(leads, &change), &mut self.opened).await;

        for linked in leads.pages.all().chain(self.found.pages().map(|found| &found.page)) {
            self.notations.push((linked.page.id().clone(), notation_of(session, &linked.page).await));
        }
    }

    /// The shared files that only a link or a name leads to.
    pub fn linked_files(&self) -> Vec<AllowedFile> {
        self.supplied.linked_files()
    }

    /// Chooses the passages within what the issues' own texts leave of `max_tokens`, and names all that was not read.
    pub fn finish(self, leads: Leads<'_>, max_tokens: usize, other_tokens: usize, gaps: &mut Gaps) -> Chosen {
        let change = leads.change();
        let candidates = self.candidates(leads, &change, gaps);
        if candidates.is_empty() {
            self.found.report(&[], &change, &self.opened, gaps);
            return Chosen::default();
        }
        let texts =
            leads.threads.iter().flat_map(Thread::written_texts).map(|text| COMMENT_TOKENS + estimate(text));
        let shown = candidates.iter().filter(|candidate| candidate.supplied != Supplied::Found).count();
        let others =
            texts.sum::<usize>() + ISSUE_TOKENS * leads.threads.len() + DOCUMENT_TOKENS * (shown + 1);
        let mut tokens =
            (max_tokens * 19 / 20).saturating_sub(others + other_tokens).max(max_tokens / LEAST_SHARE);

        let added = Vec::from_iter(candidates.iter().map(Candidate::added));
        let mut for_changes = tokens / SHARE_FOR_CHANGES;
        tokens -= for_changes;
        let (mut candidates, mut changes) = (candidates, Vec::new());
        for candidate in &mut candidates {
            let previous = if let What::File(_, previous) = &mut candidate.what {
                previous.take().map(|boxed| *boxed)
            } else {
                None
            };
            changes
                .push(previous.map(|(from, changes)| FileChanges::within(from, changes, &mut for_changes)));
        }
        let sources = candidates.iter().zip(&added).map(|(candidate, added)| Source {
            name: candidate.name(),
            document: &candidate.document,
            supplied: candidate.supplied,
            links: &candidate.links,
            added,
        });
        let passages = passages::choose(&Vec::from_iter(sources), &change, tokens + for_changes);

        let (mut chosen, mut shown_files) = (Chosen::default(), Vec::new());
        for ((candidate, passages), changes) in candidates.into_iter().zip(passages).zip(changes) {
            let Some(passages) = passages else { continue };
            match (candidate.what, candidate.origin) {
                (What::File(file, _), origin) => {
                    shown_files.push(file.clone());
                    let file = ContextFile { file, passages, changes };
                    match origin {
                        Some(origin) => chosen
                            .found
                            .push(FoundDocument { origin, content: FoundContent::File(file.into()) }),
                        None => chosen.files.push(file),
                    }
                }
                (What::Page(linked), None) => chosen.pages.push((linked.page.id().clone(), passages)),
                (What::Page(linked), Some(origin)) => {
                    chosen.found.push(FoundDocument {
                        origin,
                        content: FoundContent::Page(linked.into(), passages.into()),
                    });
                }
            }
        }
        self.found.report(&shown_files, &change, &self.opened, gaps);
        chosen
    }

    fn candidates(&self, leads: Leads<'_>, change: &Change<'_>, gaps: &mut Gaps) -> Vec<Candidate> {
        let mut candidates = Vec::new();
        let page = |linked: &LinkedPage, supplied, links, origin| {
            let notation = self.notations.iter().find(|(id, _)| id == linked.page.id());
            let text = linked.page.text().unwrap_or_default();
            let document =
                markup::page(text, notation.map_or(Notation::Markdown, |(_, notation)| *notation)).into();
            Candidate { what: What::Page(linked.clone()), document, supplied, links, origin }
        };
        for (linked, is_issues_own) in leads.pages.all_with_nearness() {
            let links =
                leads.links().filter(|(link, _)| leads.pages.id_of(link).as_ref() == Some(linked.page.id()));
            let supplied = if is_issues_own { Supplied::ByIssue } else { Supplied::ByAncestor };
            candidates.push(page(
                linked,
                supplied,
                links.map(|(_, written)| written.clone()).collect(),
                None,
            ));
        }
        let supplied = self.supplied.all(leads, change);
        self.supplied.report(leads, &supplied, gaps);
        let files = Vec::from_iter(
            supplied.iter().filter(|file| file.ruled_out.is_none()).map(|file| file.file.clone()),
        );
        for current in self.opened.current_versions(&files, change, Some(gaps)) {
            let Some(file) = supplied.iter().find(|supplied| supplied.file.is_same(&current.file)) else {
                continue;
            };
            let (supplied, links) = (file.supplied, self.supplied.links_to(leads, &current.file));
            let what = What::File(current.file, current.previous.map(Box::new));
            candidates.push(Candidate { what, document: current.document, supplied, links, origin: None });
        }
        for found in self.found.pages() {
            candidates.push(page(
                &found.page,
                found.supplied,
                vec![found.origin.clone()],
                Some(found.origin.clone()),
            ));
        }
        for current in self.opened.current_versions(&self.found.files(), change, None) {
            let (supplied, origin) = self.found.origin_of(&current.file);
            let what = What::File(current.file, current.previous.map(Box::new));
            candidates.push(Candidate {
                what,
                document: current.document,
                supplied,
                links: Vec::new(),
                origin: Some(origin),
            });
        }
        candidates
    }
}

impl Candidate {
    fn name(&self) -> &str {
        match &self.what {
            What::File(file, _) => file.name(),
            What::Page(linked) => linked.page.title(),
        }
    }

    /// That a found file has changed is no sign that it concerns this change.
    fn added(&self) -> Vec<usize> {
        match &self.what {
            What::File(_, Some(previous)) if self.origin.is_none() => {
                let (_, changes) = &**previous;
                changes.added.iter().map(|block| block.at).collect()
            }
            _ => Vec::new(),
        }
    }
}

impl FileChanges {
    /// Keeps the first rows of both sides that `tokens` pay for.
    fn within(from: AllowedFile, mut changes: Changes, tokens: &mut usize) -> Self {
        const ROW_TOKENS: usize = 10;
        let count = changes.removed.len() + changes.added.len();
        let pay_for_pair = |index: &usize| {
            let pair = changes.removed.get(*index).into_iter().chain(changes.added.get(*index));
            let price: usize =
                pair.map(|block| ROW_TOKENS + estimate(&block.place) + estimate(&block.text)).sum();
            tokens.checked_sub(price).map(|left| *tokens = left).is_some()
        };
        let kept = (0..count).take_while(pay_for_pair).count();
        changes.removed.truncate(kept);
        changes.added.truncate(kept);
        Self { from, more: count - changes.removed.len() - changes.added.len(), changes }
    }
}
