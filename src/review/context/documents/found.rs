//! Documents that nobody pointed to one by one: those below a linked folder, and a repository's `sources`.
//!
//! They are picked by name, in three kinds: the likeliest designs; then the definitions and standards that lie
//! nearest to the best of those; and the files whose names hold an id that it uses.

use std::cmp::Reverse;
use std::collections::HashSet;

use futures_util::future::join_all;

use super::Leads;
use super::opened::{Opened, by_document, ruled_out};
use super::supplied::{SuppliedFile, shared_entry};
use crate::backlog::{
    AllowedFile, DocumentId, Error, FolderPath, IdOrKey, Link, PageId, ProjectKey, Result, Session,
    SharedEntry,
};
use crate::passages::names::{is_definitions, is_outdated_folder, is_reference};
use crate::passages::{self, Change, Supplied, ids_in, ids_used_by, rank_names};
use crate::review::context::gap::{ChildPage, Gaps, Part, Reason};
use crate::review::context::pages::{LinkedPage, descendants, read_page};
use crate::search::{Walk, folder_of};

pub const MAX_SOURCES: usize = 10;
/// For all of a context's folders.
const MAX_LISTINGS: usize = 32;
const MAX_DESIGNS: usize = 5;
const MAX_REFERENCES: usize = 5;
const MAX_USED_BY_DESIGN: usize = 2;
const MAX_CHILD_PAGES: usize = 3;
/// A folder's entry in `unread` names the likeliest of its other files.
const EXAMPLES: usize = 5;

pub(super) struct FoundPage {
    pub page: LinkedPage,
    pub supplied: Supplied,
    pub origin: String,
}

#[derive(Default)]
pub(super) struct Found {
    /// Each with the link that led to it.
    walks: Vec<(String, Walk)>,
    /// The files that `sources` gives one by one.
    source_files: Vec<(String, AllowedFile)>,
    pages: Vec<FoundPage>,
    picked: Vec<AllowedFile>,
    failures: Vec<(Part, Error)>,
    not_followed: Vec<(Part, Reason)>,
}

impl Found {
    /// Reads the pages of `sources`, and lists their folders and those that the issue links to.
    pub async fn explore(
        &mut self,
        session: &Session,
        for_folders: &Session,
        mut folders: Vec<(ProjectKey, FolderPath, String)>,
        sources: &[String],
        leads: Leads<'_>,
        change: &Change<'_>,
    ) {
        for url in sources {
            let Some(link) = Link::parse(url, session.space_url()) else {
                self.not_followed.push((Part::Outside(url.clone()), Reason::Outside));
                continue;
            };
            let outcome = match (shared_entry(for_folders, &link).await, &link) {
                (Some(Ok(SharedEntry::File(file))), _) => {
                    self.source_files.push((url.clone(), *file));
                    Ok(())
                }
                (Some(Ok(SharedEntry::Folder(path))), Link::SharedPath(project, _)) => {
                    folders.push((project.clone(), path, url.clone()));
                    Ok(())
                }
                (Some(Err(error)), _) => Err(error),
                _ => self.read_source_page(for_folders, &link, url, leads, change).await,
            };
            self.failures.extend(outcome.err().map(|error| (Part::Linked(link, url.clone()), error)));
        }
        let is_inside = |inner: &(ProjectKey, FolderPath, String),
                         outer: &(ProjectKey, FolderPath, String)| {
            inner.0 == outer.0 && inner.1.names().starts_with(outer.1.names())
        };
        // The deepest come first: whoever linked to one meant it more than the folder around it.
        folders.sort_by_key(|folder| Reverse(folder.1.names().len()));
        folders.dedup_by(|one, other| is_inside(one, other) && is_inside(other, one));
        let session = for_folders.reserving(MAX_DESIGNS + MAX_REFERENCES);
        let mut listings = MAX_LISTINGS.min(session.requests_left());
        for (left, (project, path, url)) in (1..=folders.len()).rev().zip(folders) {
            let part = Part::Linked(Link::SharedPath(project.clone(), path.names().to_vec()), url.clone());
            let walk = async {
                let project = session.project(&IdOrKey::Key(project)).await?;
                Walk::below(&session, project, path, change, (listings / left).max(1), |_| false).await
            };
            match walk.await {
                Ok(walk) => {
                    listings = listings.saturating_sub(walk.listings);
                    self.walks.push((url, walk));
                }
                Err(error) => self.failures.push((part, error)),
            }
        }
    }

    /// A document's children stand to it as files do to a folder.
    async fn read_source_page(
        &mut self,
        session: &Session,
        link: &Link,
        url: &str,
        leads: Leads<'_>,
        change: &Change<'_>,
    ) -> Result<()> {
        let id = match link {
            Link::Document(id) => PageId::Document(id.clone()),
            Link::Wiki(id) => PageId::Wiki(*id),
            Link::WikiNamed(project, name) => {
                PageId::Wiki(session.project(&IdOrKey::Key(project.clone())).await?.wiki_named(name).await?)
            }
            _ => {
                self.not_followed.push((Part::Linked(link.clone(), url.to_owned()), Reason::NoSource));
                return Ok(());
            }
        };
        let is_new = |found: &Self, id: &PageId| {
            !leads
                .pages
                .all()
                .chain(found.pages.iter().map(|found| &found.page))
                .any(|linked| linked.page.id() == id)
        };
        if !is_new(self, &id) {
            return Ok(());
        }
        let mut page = read_page(session, id.clone()).await?;
        let (PageId::Document(document), Some(project)) = (&id, page.project.clone()) else {
            self.add_page(page, Supplied::BySources, url);
            return Ok(());
        };
        let tree = async { session.project(&IdOrKey::Key(project)).await?.document_tree().await }.await;
        page.page.mark_if_trashed(tree.as_ref().ok());
        self.add_page(page, Supplied::BySources, url);
        let mut children = descendants(&tree?, document);
        children.retain(|child| is_new(self, &PageId::Document(child.id.clone())));
        self.read_likeliest_children(session, document, children, url, change).await;
        Ok(())
    }

    /// The others are named, with why each was not read.
    async fn read_likeliest_children(
        &mut self,
        session: &Session,
        parent: &DocumentId,
        children: Vec<ChildPage>,
        origin: &str,
        change: &Change<'_>,
    ) {
        let scores = rank_names(&Vec::from_iter(children.iter().map(|child| child.title.as_str())), change);
        let mut ranked = Vec::from_iter(children.into_iter().zip(scores));
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
        let relevant = ranked.partition_point(|(_, score)| *score > 0.0);
        let children = Vec::from_iter(ranked.into_iter().map(|(child, _)| child));
        let (likely, unlikely) = children.split_at(relevant);
        let (chosen, beyond) = likely.split_at(relevant.min(MAX_CHILD_PAGES));

        let part = |pages: &[ChildPage]| Part::ChildPages { of: parent.clone(), pages: pages.to_vec() };
        let reads = chosen.iter().map(|child| read_page(session, PageId::Document(child.id.clone())));
        for (child, read) in chosen.iter().zip(join_all(Vec::from_iter(reads)).await) {
            match read {
                Ok(page) => self.add_page(page, Supplied::BySources, origin),
                Err(error) => self.failures.push((part(std::slice::from_ref(child)), error)),
            }
        }
        for (pages, reason) in [(beyond, Reason::OverLimit), (unlikely, Reason::NotRelevant)] {
            self.not_followed.extend((!pages.is_empty()).then(|| (part(pages), reason)));
        }
    }

    /// Its comments and files are named, and not read.
    fn add_page(&mut self, page: LinkedPage, supplied: Supplied, origin: &str) {
        let files = page.files.iter().map(super::opened::part_for);
        let comments = if let PageId::Document(id) = page.page.id() {
            Some(Part::DocumentComments(id.clone()))
        } else {
            None
        };
        self.not_followed.extend(files.chain(comments).map(|part| (part, Reason::NotFollowed)));
        self.pages.push(FoundPage { page, supplied, origin: origin.to_owned() });
    }

    pub fn pages(&self) -> impl Iterator<Item = &FoundPage> {
        self.pages.iter()
    }

    pub fn walked_files(&self) -> Vec<AllowedFile> {
        self.walks.iter().flat_map(|(_, walk)| walk.files.iter().cloned()).collect()
    }

    /// The files that were opened.
    pub fn files(&self) -> Vec<AllowedFile> {
        self.picked.clone()
    }

    pub fn origin_of(&self, file: &AllowedFile) -> (Supplied, String) {
        if let Some((url, _)) = self.source_files.iter().find(|(_, source)| source.is_same(file)) {
            return (Supplied::BySources, url.clone());
        }
        let walk = self.walks.iter().find(|(_, walk)| walk.files.iter().any(|walked| walked.is_same(file)));
        (Supplied::Found, walk.map(|(url, _)| url.clone()).unwrap_or_default())
    }

    pub async fn read(
        &mut self,
        session: &Session,
        change: &Change<'_>,
        supplied: &[SuppliedFile],
        opened: &mut Opened,
    ) {
        let is_new = |file: &AllowedFile| !supplied.iter().any(|known| known.file.is_same(file));
        self.source_files.retain(|(_, file)| is_new(file));
        self.walks.iter_mut().for_each(|(_, walk)| walk.files.retain(is_new));
        let sources = self.source_files.iter().map(|(_, file)| file).filter(|file| ruled_out(file).is_none());
        let sources = Vec::from_iter(sources.cloned());
        self.open(session, opened, |found| [sources.clone(), found.designs(change)].concat()).await;

        let designs =
            Vec::from_iter(self.picked.iter().filter_map(|file| Some((file, opened.document(file)?))));
        let best = passages::likeliest(
            &Vec::from_iter(designs.iter().map(|(file, document)| (file.name(), &***document))),
            change,
        );
        let used = best.map(|at| ids_used_by(designs[at].0.name(), designs[at].1)).unwrap_or_default();
        let best = best.map(|at| designs[at].0.clone());
        self.open(session, opened, |found| found.around(best.as_ref(), &used, change)).await;
    }

    /// Opens the files that `pick` gives, by today's listing of their folders.
    async fn open(
        &mut self,
        session: &Session,
        opened: &mut Opened,
        pick: impl Fn(&Self) -> Vec<AllowedFile>,
    ) {
        let files = pick(self);
        join_all(self.walks.iter_mut().map(|(_, walk)| walk.refresh(&files))).await;
        let mut files = pick(self);
        files.retain(|file| !self.picked.iter().any(|known| known.is_same(file)));
        opened.read(session, &files).await;
        self.picked.append(&mut files);
    }

    /// The walked documents with their scores, the best first, each as its versions. None is in a folder such as 旧.
    fn ranked(&self, change: &Change<'_>) -> Vec<(Vec<AllowedFile>, f32)> {
        let mut documents: Vec<Vec<AllowedFile>> = Vec::new();
        for (_, walk) in &self.walks {
            let is_current =
                |file: &&AllowedFile| !walk.folders_above(file).iter().any(|name| is_outdated_folder(name));
            let is_new = |file: &&AllowedFile| {
                self.walks.len() == 1 || !documents.iter().flatten().any(|known| known.is_same(file))
            };
            let files =
                walk.files.iter().filter(|file| ruled_out(file).is_none()).filter(is_current).filter(is_new);
            let mut files = Vec::from_iter(files.cloned());
            files.sort_by_cached_key(|file| {
                (folder_of(file).map(ToString::to_string), file.name().to_owned())
            });
            documents.extend(files.chunk_by(|one, next| one.owner() == next.owner()).flat_map(by_document));
        }
        // Where files are called 設計書.xlsx, their folders tell what they are about.
        let names = Vec::from_iter(documents.iter().map(|versions| versions[0].name()));
        let folders = Vec::from_iter(documents.iter().map(|versions| {
            folder_of(&versions[0]).and_then(|folder| folder.names().last()).map_or("", String::as_str)
        }));
        let scores = rank_names(&names, change)
            .into_iter()
            .zip(rank_names(&folders, change))
            .map(|(own, folder)| own + folder / 3.0);
        let scores = Vec::from_iter(scores);
        let mut ranked = Vec::from_iter(documents.into_iter().zip(scores));
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1).then_with(|| b.0[0].date().cmp(a.0[0].date())));
        ranked
    }

    /// The likeliest by their names, the first with its previous version. Where names tell nothing, any will do.
    fn designs(&self, change: &Change<'_>) -> Vec<AllowedFile> {
        let ranked = self.ranked(change);
        let is_design = |name: &str| !change.has_no_use_for(name) && !is_reference(name);
        let designs = ranked
            .iter()
            .enumerate()
            .filter(|(at, (versions, score))| (*at == 0 && *score > 0.0) || is_design(versions[0].name()));
        let designs = Vec::from_iter(designs.map(|(_, (versions, _))| versions).take(MAX_DESIGNS));
        designs
            .iter()
            .map(|versions| &versions[0])
            .chain(designs.first().and_then(|versions| versions.get(1)))
            .cloned()
            .collect()
    }

    /// The references nearest to the design, definitions first, and the files whose names hold an id that it uses.
    fn around(
        &self,
        design: Option<&AllowedFile>,
        used: &HashSet<String>,
        change: &Change<'_>,
    ) -> Vec<AllowedFile> {
        let newest = self
            .ranked(change)
            .into_iter()
            .filter_map(|(versions, score)| Some((versions.into_iter().next()?, score)));
        let is_free = |file: &AllowedFile| {
            !change.has_no_use_for(file.name()) && !self.picked.iter().any(|known| known.is_same(file))
        };
        let (mut references, others): (Vec<_>, Vec<_>) =
            newest.filter(|(file, _)| is_free(file)).partition(|(file, _)| is_reference(file.name()));
        let nearness = |file: &AllowedFile| {
            let folders = design.and_then(folder_of).zip(folder_of(file));
            folders.map_or(0, |(own, other)| {
                own.names().iter().zip(other.names()).take_while(|(a, b)| a == b).count()
            })
        };
        // Another system's definitions have the same names, and other values.
        let nearest = references
            .iter()
            .filter(|(file, _)| is_definitions(file.name()))
            .map(|(file, _)| nearness(file))
            .max();
        references.retain(|(file, _)| {
            !is_definitions(file.name())
                || nearest.is_none_or(|nearest| {
                    nearness(file) + 1 >= nearest
                        && (nearness(file) == nearest || nearness(file) > self.depth())
                })
        });
        references.sort_by_key(|(file, _)| (!is_definitions(file.name()), Reverse(nearness(file))));
        let is_used = |file: &AllowedFile| ids_in(file.name()).iter().any(|id| used.contains(id));
        let used = others.into_iter().filter(|(file, _)| is_used(file)).take(MAX_USED_BY_DESIGN);
        references.into_iter().take(MAX_REFERENCES).chain(used).map(|(file, _)| file).collect()
    }

    /// How deep the outermost walked folder lies.
    fn depth(&self) -> usize {
        self.walks.iter().map(|(_, walk)| walk.start.names().len()).min().unwrap_or_default()
    }

    /// A folder is one gap. A file that was picked and could not be read has its own.
    pub fn report(&self, shown: &[AllowedFile], change: &Change<'_>, opened: &Opened, gaps: &mut Gaps) {
        for (_, walk) in &self.walks {
            let others = Vec::from_iter(
                walk.files
                    .iter()
                    .filter(|file| !shown.iter().any(|shown| shown.is_same(file)))
                    .map(|file| file.name()),
            );
            let mut ranked = Vec::from_iter(others.iter().zip(rank_names(&others, change)));
            ranked.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(b.0)));
            let part = Part::Folder {
                project: walk.project().key().clone(),
                path: walk.start.to_string(),
                files: others.len(),
                examples: ranked.into_iter().take(EXAMPLES).map(|(name, _)| (*name).to_owned()).collect(),
                unopened: walk.unopened.len(),
            };
            match &walk.failure {
                Some(error) => gaps.failed(part, error),
                None if !walk.unopened.is_empty() => gaps.yielded(part, crate::backlog::Class::Read),
                None if !others.is_empty() => gaps.add(part, Reason::NotRelevant),
                None => {}
            }
        }
        self.picked.iter().filter(|file| opened.has_failed(file)).for_each(|file| opened.report(file, gaps));
        for (_, file) in self.source_files.iter().filter(|(_, file)| opened.document(file).is_none()) {
            match ruled_out(file) {
                Some(reason) => gaps.add(super::opened::part_for(file), reason),
                None => opened.report(file, gaps),
            }
        }
        self.failures.iter().for_each(|(part, error)| gaps.failed(part.clone(), error));
        self.not_followed.iter().for_each(|(part, reason)| gaps.add(part.clone(), reason.clone()));
    }
}
