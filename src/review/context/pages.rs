//! The documents and wiki pages that an issue links to, read by API and through the fence.

use std::sync::{Mutex, PoisonError};

use futures_util::future::join_all;

use super::gap::{Gaps, Part};
use crate::backlog::{
    AllowedFile, DocumentComment, Error, ErrorCode, IdOrKey, Link, Page, PageId, ProjectKey, Result, Session,
};
use crate::review::citations::{Citation, Citations};

/// For the issue itself, and again for its ancestors together.
const MAX_READ: usize = 3;

pub struct LinkedPage {
    pub page: Page,
    /// Known for a document, whose URL goes by it.
    pub project: Option<ProjectKey>,
    pub comments: Vec<DocumentComment>,
    pub(super) files: Vec<AllowedFile>,
}

struct Found {
    /// The place of the issue that links to it: 0 for the issue itself, 1 for its parent.
    owner: usize,
    linked: LinkedPage,
    comments_failure: Option<Error>,
}

#[derive(Default)]
pub(super) struct Pages {
    found: Vec<Found>,
    /// The links that were followed, each with its error if it failed.
    tried: Vec<(Link, Option<Error>)>,
    /// The pages that some link has led to, so that another form of that link costs no second read.
    claimed: Mutex<Vec<PageId>>,
}

fn page_links(citations: &Citations) -> impl Iterator<Item = (&Link, &String)> {
    citations.found.iter().filter_map(|citation| match citation {
        Citation::Link(link @ (Link::Document(_) | Link::Wiki(_) | Link::WikiNamed(..)), written) => {
            Some((link, written))
        }
        _ => None,
    })
}

impl Pages {
    /// Reads the first pages that each issue links to. A link that leads nowhere gives its place to the next.
    pub async fn read<'a>(&mut self, session: &Session, cited: impl IntoIterator<Item = &'a Citations>) {
        let cited: Vec<_> = cited.into_iter().collect();
        while session.requests_left() > 0 {
            let batch = self.next_batch(&cited);
            if batch.is_empty() {
                return;
            }
            let read = join_all(batch.iter().map(|(owner, link)| self.follow(session, *owner, link))).await;
            for ((_, link), read) in batch.into_iter().zip(read) {
                self.tried.push((link, read.as_ref().err().cloned()));
                self.found.extend(read.ok().flatten());
            }
        }
    }

    fn next_batch(&self, cited: &[&Citations]) -> Vec<(usize, Link)> {
        let mut batch: Vec<(usize, Link)> = Vec::new();
        for (owner, citations) in cited.iter().enumerate() {
            for (link, _) in page_links(citations) {
                let owners =
                    self.found.iter().map(|found| found.owner).chain(batch.iter().map(|next| next.0));
                let has_place = owners.filter(|other| (*other == 0) == (owner == 0)).count() < MAX_READ;
                let is_new = !self.tried.iter().any(|tried| tried.0 == *link)
                    && !batch.iter().any(|next| next.1 == *link);
                if has_place && is_new {
                    batch.push((owner, link.clone()));
                }
            }
        }
        batch
    }

    /// `None` if another link has led to the same page.
    async fn follow(&self, session: &Session, owner: usize, link: &Link) -> Result<Option<Found>> {
        let id = match link {
            Link::Document(id) => PageId::Document(id.clone()),
            Link::Wiki(id) => PageId::Wiki(*id),
            Link::WikiNamed(project, name) => {
                PageId::Wiki(session.project(&IdOrKey::Key(project.clone())).await?.wiki_named(name).await?)
            }
            _ => return Ok(None),
        };
        {
            let mut claimed = self.claimed.lock().unwrap_or_else(PoisonError::into_inner);
            if claimed.contains(&id) {
                return Ok(None);
            }
            claimed.push(id.clone());
        }
        let (files, page, project, comments) = match id {
            PageId::Wiki(id) => {
                let page = session.wiki(id).await?;
                (
                    [page.attached_files(), page.linked_files()].concat(),
                    page.into_page(),
                    None,
                    Ok(Vec::new()),
                )
            }
            PageId::Document(id) => {
                let (document, project) = session.document(&id).await?;
                let comments = document.handle().comments().await;
                (document.attached_files(), document.into_page(), Some(project.key().clone()), comments)
            }
        };
        // An older space has no comments on documents, and so no such route.
        let comments_failure =
            comments.as_ref().err().filter(|error| error.code() != Some(ErrorCode::NoResource)).cloned();
        let linked = LinkedPage { page, project, comments: comments.unwrap_or_default(), files };
        Ok(Some(Found { owner, linked, comments_failure }))
    }

    pub fn all(&self) -> impl Iterator<Item = &LinkedPage> {
        self.found.iter().map(|found| &found.linked)
    }

    pub fn report(&self, cited: &[Citations], gaps: &mut Gaps) {
        for (link, written) in cited.iter().flat_map(page_links) {
            let is_read = self.all().any(|linked| match (link, linked.page.id()) {
                (Link::Document(id), PageId::Document(read)) => id == read,
                (Link::Wiki(id), PageId::Wiki(read)) => id == read,
                _ => false,
            });
            match self.tried.iter().find(|tried| tried.0 == *link) {
                Some((_, None)) => {}
                _ if is_read => {}
                tried => gaps.missed(
                    Part::Linked(link.clone(), written.clone()),
                    tried.and_then(|tried| tried.1.as_ref()),
                ),
            }
        }
        for found in &self.found {
            if let (Some(error), PageId::Document(id)) = (&found.comments_failure, found.linked.page.id()) {
                gaps.failed(Part::DocumentComments(id.clone()), error);
            }
        }
    }

    pub fn take_those_of(&mut self, owner: usize) -> Vec<LinkedPage> {
        self.found.extract_if(.., |found| found.owner == owner).map(|found| found.linked).collect()
    }
}
