//! The files that an issue, its ancestors and its pages attach, link or name, in the order in which they are worth reading.

use std::cmp::Reverse;

use super::Leads;
use super::named::{NamedFile, named_files};
use super::opened::{Opened, by_document, part_for, ruled_out};
use crate::backlog::{
    AllowedFile, Error, File, FolderPath, Id, IdOrKey, Link, ProjectKey, Result, Session, SharedEntry,
};
use crate::passages::names::stem;
use crate::passages::{Change, Supplied, rank_names};
use crate::review::context::gap::{Gaps, Part, Reason};
use crate::review::context::thread::Thread;
use crate::search::Walk;
use crate::text::caseless;
use crate::text::markup::without_struck;

/// Documents that are opened, each perhaps with its previous version.
const MAX_DOCUMENTS: usize = 12;
/// So few are opened without waiting for the comments.
const FEW: usize = 5;
const MAX_LINKS: usize = 8;
/// The requests that a search through folders leaves for the files that it finds.
const RESERVED_REQUESTS: usize = 4;
const LISTINGS_FOR_NAMES: usize = 30;

pub(super) struct SuppliedFile {
    pub file: AllowedFile,
    pub supplied: Supplied,
    /// Whether a text names it or links to it.
    is_named: bool,
    pub ruled_out: Option<Reason>,
}

#[derive(Default)]
pub(super) struct SuppliedFiles {
    /// What the links among the shared files led to.
    linked: Vec<(Link, String, Result<SharedEntry>)>,
    /// The files that a text names without a link, each with what was found.
    named: Vec<(NamedFile, Result<Vec<AllowedFile>>)>,
}

pub(super) fn few_of(thread: &Thread) -> Vec<AllowedFile> {
    let mut files = files_of(thread);
    files.retain(|file| ruled_out(file).is_none());
    if files.len() <= FEW { to_open(&files) } else { Vec::new() }
}

fn files_of(thread: &Thread) -> Vec<AllowedFile> {
    [thread.issue().attached_files(), thread.issue().linked_files()].concat()
}

fn to_open(files: &[AllowedFile]) -> Vec<AllowedFile> {
    let documents = Vec::from_iter(by_document(files).into_iter().take(MAX_DOCUMENTS));
    [0, 1]
        .iter()
        .flat_map(|version| documents.iter().filter_map(|versions| versions.get(*version).cloned()))
        .collect()
}

fn is_file_link(link: &Link) -> bool {
    matches!(link, Link::SharedFile(_) | Link::SharedPath(..) | Link::DocumentFile(..))
}

/// The id that a link to a file carries.
fn linked_id(link: &Link) -> Option<Id> {
    match link {
        Link::SharedFile(id) | Link::DocumentFile(_, id) | Link::Attachment(id) => Some(*id),
        _ => None,
    }
}

/// What a link among the shared files leads to. `None` for any other link.
pub(super) async fn shared_entry(session: &Session, link: &Link) -> Option<Result<SharedEntry>> {
    Some(match link {
        Link::SharedPath(project, names) => {
            let path = FolderPath::parse(&names.join("/"))?;
            async { session.project(&IdOrKey::Key(project.clone())).await?.shared_entry(&path).await }.await
        }
        // Backlog has no look-up by id, so folders are searched with the requests that downloads do not need.
        Link::SharedFile(id) => session
            .reserving(RESERVED_REQUESTS)
            .shared_file(*id)
            .await
            .map(|file| SharedEntry::File(file.into())),
        _ => return None,
    })
}

impl SuppliedFiles {
    /// Finds what the first links among the shared files lead to.
    pub async fn follow_links(&mut self, session: &Session, leads: Leads<'_>) {
        let listed = Vec::from_iter(
            leads.threads.iter().flat_map(|thread| thread.issue().shared_files()).map(|file| file.id()),
        );
        let links = leads
            .links()
            .filter(|(link, _)| is_file_link(link) && linked_id(link).is_none_or(|id| !listed.contains(&id)));
        for (link, written) in Vec::from_iter(links.take(MAX_LINKS)) {
            if !self.linked.iter().any(|known| known.0 == *link)
                && let Some(entry) = shared_entry(session, link).await
            {
                self.linked.push((link.clone(), written.clone(), entry));
            }
        }
    }

    /// The folders that links lead to, each with its link.
    pub fn folders(&self) -> Vec<(ProjectKey, FolderPath, String)> {
        let folders = self.linked.iter().filter_map(|(link, written, entry)| match (link, entry) {
            (Link::SharedPath(project, _), Ok(SharedEntry::Folder(path))) => {
                Some((project.clone(), path.clone(), written.clone()))
            }
            _ => None,
        });
        folders.collect()
    }

    /// Looks for the files that a text names and that nothing lists: in the folders that were walked, and then in
    /// all of the project's.
    pub async fn find_named(&mut self, session: &Session, leads: Leads<'_>, walked: &[AllowedFile]) {
        let texts = leads.threads.iter().flat_map(Thread::texts).chain([leads.pull.body]);
        let listed = self.listed(leads);
        let known = listed
            .iter()
            .map(|(file, _)| file.name())
            .chain(leads.pages.all().map(|linked| linked.page.title()));
        let known = Vec::from_iter(known);
        let mut names = named_files(texts);
        names.retain(|named| !known.iter().any(|name| named.is(name)));
        let (met, missing): (Vec<_>, Vec<_>) =
            names.into_iter().partition(|named| !named.among(walked).is_empty());
        self.named.extend(met.into_iter().map(|named| (named.clone(), Ok(named.among(walked)))));
        if missing.is_empty() {
            return;
        }
        let words = Vec::from_iter(missing.iter().map(|named| named.written.as_str())).join(" ");
        let session = session.reserving(RESERVED_REQUESTS);
        let has_all = |files: &[AllowedFile]| missing.iter().all(|named| !named.among(files).is_empty());
        let walk = async {
            let project =
                session.project(&IdOrKey::Key(leads.threads[0].issue().key().project.clone())).await?;
            let listings = LISTINGS_FOR_NAMES.min(session.requests_left()).max(1);
            let mut walk = Walk::below(
                &session,
                project,
                FolderPath::default(),
                &Change::of_words(&words),
                listings,
                has_all,
            )
            .await?;
            walk.refresh(&Vec::from_iter(missing.iter().flat_map(|named| named.among(&walk.files)))).await;
            Ok::<_, Error>(walk)
        }
        .await;
        for named in missing {
            let files = walk.as_ref().map(|walk| named.among(&walk.files)).map_err(Error::clone);
            self.named.push((named, files));
        }
    }

    /// The shared files that only a link or a name leads to.
    pub fn linked_files(&self) -> Vec<AllowedFile> {
        let linked = self.linked.iter().filter_map(|(.., entry)| match entry {
            Ok(SharedEntry::File(file)) => Some(&**file),
            _ => None,
        });
        let mut files: Vec<AllowedFile> = Vec::new();
        for file in linked.chain(self.named.iter().flat_map(|(_, files)| files.iter().flatten())) {
            if !files.iter().any(|known| known.is_same(file)) {
                files.push(file.clone());
            }
        }
        files
    }

    pub fn links_to(&self, leads: Leads<'_>, file: &AllowedFile) -> Vec<String> {
        let leads_there = |link: &Link| {
            let is_it = |entry: &Result<SharedEntry>| matches!(entry, Ok(SharedEntry::File(found)) if found.is_same(file));
            linked_id(link) == Some(file.id())
                || self.linked.iter().any(|(known, _, entry)| known == link && is_it(entry))
        };
        leads.links().filter(|(link, _)| leads_there(link)).map(|(_, written)| written.clone()).collect()
    }

    /// Each file once: those that links lead to, then the nearest owner's, the newest first.
    fn listed(&self, leads: Leads<'_>) -> Vec<(AllowedFile, Supplied)> {
        let nearness = |is_issues_own| if is_issues_own { Supplied::ByIssue } else { Supplied::ByAncestor };
        let of_issues =
            leads.threads.iter().enumerate().map(|(at, thread)| (files_of(thread), nearness(at == 0)));
        let of_pages =
            leads.pages.all_with_nearness().map(|(linked, is_own)| (linked.files.clone(), nearness(is_own)));
        let mut all: Vec<(AllowedFile, Supplied)> = Vec::new();
        for (mut files, supplied) in
            [(self.linked_files(), Supplied::ByIssue)].into_iter().chain(of_issues).chain(of_pages)
        {
            files.sort_by_key(|file| Reverse((file.date().to_owned(), file.id())));
            files.retain(|file| !all.iter().any(|(known, _)| known.is_same(file)));
            all.extend(files.into_iter().map(|file| (file, supplied)));
        }
        all
    }

    /// Those that a text names come first, and then those whose names are most like the change.
    pub fn all(&self, leads: Leads<'_>, change: &Change<'_>) -> Vec<SuppliedFile> {
        let (listed, linked) = (self.listed(leads), self.linked_files());
        if listed.is_empty() {
            return Vec::new();
        }
        let page_texts = leads
            .pages
            .all()
            .filter(|linked| !linked.files.is_empty())
            .filter_map(|linked| linked.page.text());
        let page_texts = Vec::from_iter(page_texts.chain([leads.pull.body])).join("\n\n");
        let standing = Vec::from_iter(leads.threads.iter().flat_map(Thread::texts)).join("\n")
            + &without_struck(&page_texts);
        let written =
            Vec::from_iter(leads.threads.iter().flat_map(Thread::written_texts)).join("\n") + &page_texts;
        let (standing, written) = (caseless(&standing), caseless(&written));
        let files = Vec::from_iter(listed.iter().map(|(file, _)| file.clone()));
        let scores = rank_names(&Vec::from_iter(listed.iter().map(|(file, _)| file.name())), change);
        let mut all = Vec::from_iter(listed.into_iter().zip(scores).map(|((file, supplied), score)| {
            let is_named = linked.iter().any(|linked| linked.is_same(&file)) || refers_to(&standing, &file);
            // A struck name is that of the file that was replaced, and not of its replacement or of a shorter name in it.
            let is_meant_instead = |other: &AllowedFile| match caseless(other.name()) == caseless(file.name())
            {
                true => (other.date(), other.id()) < (file.date(), file.id()),
                false => {
                    other.name().contains(stem(file.name()))
                        && written.contains(&caseless(other.name()))
                        && !written.contains(&caseless(file.name()))
                }
            };
            let is_struck = !is_named && refers_to(&written, &file) && !files.iter().any(is_meant_instead);
            let ruled_out = if is_struck { Some(Reason::Struck) } else { ruled_out(&file) };
            (SuppliedFile { file, supplied, is_named, ruled_out }, score)
        }));
        all.sort_by(|(a, a_score), (b, b_score)| {
            b.is_named.cmp(&a.is_named).then(b_score.total_cmp(a_score))
        });
        all.into_iter().map(|(file, _)| file).collect()
    }

    pub async fn read(&self, session: &Session, leads: Leads<'_>, change: &Change<'_>, opened: &mut Opened) {
        let readable = self.all(leads, change).into_iter().filter(|file| file.ruled_out.is_none());
        opened.read(session, &to_open(&Vec::from_iter(readable.map(|file| file.file)))).await;
    }

    /// Names the files that were ruled out, and the links and names that led to no file.
    pub fn report(&self, leads: Leads<'_>, all: &[SuppliedFile], gaps: &mut Gaps) {
        for SuppliedFile { file, ruled_out, .. } in all {
            ruled_out.iter().for_each(|reason| gaps.add(part_for(file), reason.clone()));
        }
        for (link, written) in leads.links().filter(|(link, _)| is_file_link(link)) {
            let part = Part::Linked(link.clone(), written.clone());
            match self.linked.iter().find(|linked| linked.0 == *link).map(|linked| &linked.2) {
                Some(Ok(_)) => {}
                Some(Err(error)) => gaps.failed(part, error),
                None if all.iter().any(|listed| Some(listed.file.id()) == linked_id(link)) => {}
                None => gaps.add(part, Reason::NotFollowed),
            }
        }
        for (named, files) in &self.named {
            let project = leads.threads[0].issue().key().project.clone();
            let part = Part::NamedFile { project, name: named.written.clone() };
            match files {
                Ok(files) if !files.is_empty() => {}
                Err(error) if !error.is_absence() => gaps.failed(part, error),
                _ => gaps.add(part, Reason::NameNotFound),
            }
        }
    }
}

/// Whether `text` names the file, with or without its extension, or gives its id.
fn refers_to(text: &str, file: &File) -> bool {
    let name = caseless(file.name());
    let stem = name.rsplit_once('.').map_or(&*name, |(stem, _)| stem);
    // A short English stem such as `image` or `log` is an everyday word.
    let is_distinctive = stem.chars().count() >= if stem.is_ascii() { 12 } else { 3 };
    let id = file.id().to_string();
    let gives_id = text.match_indices(&id).any(|(at, _)| {
        let (before, after) = (&text[..at], &text[at + id.len()..]);
        let in_address =
            ["/file/", "/downloadattachment/", "attachmentid="].iter().any(|path| before.ends_with(path));
        // As in `#attach(label:ID)`.
        let in_notation = before.ends_with(['(', ':'])
            && after.starts_with(')')
            && before
                .rsplit('#')
                .next()
                .is_some_and(|call| call.starts_with("attach(") && !call.contains(')'));
        (in_address && !after.starts_with(|c: char| c.is_ascii_digit())) || in_notation
    });
    gives_id || text.contains(if is_distinctive { stem } else { &name })
}
