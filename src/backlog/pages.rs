//! Wiki pages and documents.

use std::ops::Deref;

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::confine::retain_shared_files;
use super::issues::scoped;
use super::json::{Detail, expect_json, parse};
use super::{
    Class, DocumentComment, DocumentId, DocumentRoute, Error, Handle, IdOrKey, Listing, Page, PageId,
    PageName, Params, Project, Result, Session, Thing, WikiId, WikiRoute, WritePermit,
};

/// A wiki's list cannot be paged, and a common keyword may match most of its pages.
const MAX_WIKI_LIST: usize = 48 << 20;
const MAX_TREES: usize = 5;

/// A wiki page or a document inside the fence, with the way to what lies below it.
pub struct AllowedPage<R> {
    page: Page,
    handle: Handle<R>,
}

impl<R> Deref for AllowedPage<R> {
    type Target = Page;

    fn deref(&self) -> &Page {
        &self.page
    }
}

impl<R> AllowedPage<R> {
    pub fn handle(&self) -> &Handle<R> {
        &self.handle
    }

    pub fn into_page(self) -> Page {
        self.page
    }
}

impl Handle<WikiRoute> {
    pub async fn update(&self, permit: &WritePermit, params: &Params) -> Result<Page> {
        written(Page::wiki(self.at(WikiRoute::Itself).patch(permit, params).await?))
    }
}

/// The page that a write answered with.
fn written(page: Option<Page>) -> Result<Page> {
    page.ok_or_else(|| Error::MayHaveApplied(Error::BadJson.into()))
}

impl Handle<DocumentRoute> {
    pub async fn comments(&self) -> Result<Vec<DocumentComment>> {
        Ok(self
            .at(DocumentRoute::Comments)
            .list(Params::NONE)
            .await?
            .into_iter()
            .map(DocumentComment)
            .collect())
    }
}

impl Session {
    pub async fn wiki(&self, id: WikiId) -> Result<AllowedPage<WikiRoute>> {
        let resource = self.root("wikis").below(id);
        let raw = self.found(resource.get(Params::NONE).await, Thing::WikiPage)?;
        let page = Page::wiki(raw).ok_or(Error::BadJson)?;
        if !self.fence().is_open() {
            self.project_of(&page).await?;
        }
        Ok(AllowedPage { page, handle: resource.into_handle() })
    }

    /// The way to a wiki page whose own fields are not wanted. Without a fence it costs no request.
    pub async fn wiki_handle(&self, id: WikiId) -> Result<Handle<WikiRoute>> {
        if self.fence().is_open() {
            Ok(self.root("wikis").below(id).into_handle())
        } else {
            Ok(self.wiki(id).await?.handle)
        }
    }

    /// A document, and the project that its URL goes by.
    pub async fn document(&self, id: &DocumentId) -> Result<(AllowedPage<DocumentRoute>, Project)> {
        let resource = self.root("documents").below(id);
        let raw = self.found(resource.get(Params::NONE).await, Thing::Document)?;
        let page = Page::document(raw).ok_or(Error::BadJson)?;
        let project = self.project_of(&page).await?;
        Ok((AllowedPage { page, handle: resource.into_handle() }, project))
    }

    /// Marks the documents that are in the trash. It takes a request for each of their first few projects, and
    /// yields when few remain.
    pub async fn mark_trashed(&self, mut pages: Vec<&mut Page>) {
        pages.retain(|page| matches!(page.id(), PageId::Document(_)) && !self.returns_raw_json());
        let mut projects = Vec::new();
        for page in &pages {
            projects.extend(page.project_id().filter(|id| !projects.contains(id)));
        }
        for (asked, id) in projects.into_iter().enumerate() {
            let mut tree = None;
            if asked < MAX_TREES && !self.is_scarce(Class::Read) {
                let read = async { self.project(&IdOrKey::Id(id)).await?.document_tree().await }.await;
                tree = read.inspect_err(|error| drop(self.record_partial_failure(error))).ok();
            }
            let of_project = pages.iter_mut().filter(|page| page.project_id() == Some(id));
            of_project.for_each(|page| page.mark_if_trashed(tree.as_ref()));
        }
    }

    /// The way to a document whose own fields are not wanted. Without a fence it costs no request.
    pub async fn document_handle(&self, id: &DocumentId) -> Result<Handle<DocumentRoute>> {
        if self.fence().is_open() {
            Ok(self.root("documents").below(id).into_handle())
        } else {
            Ok(self.document(id).await?.0.handle)
        }
    }

    /// Documents of these projects, or with none given, of all allowed ones.
    pub async fn documents(&self, projects: &[Project], params: &Params) -> Result<Listing<Page>> {
        self.documents_in(self.account().detail, projects, params).await
    }

    /// The same without their editor trees, whatever the format. Most candidates of a search are never shown.
    pub async fn documents_to_rank(&self, projects: &[Project], params: &Params) -> Result<Listing<Page>> {
        self.documents_in(Detail { has_every_field: false, ..self.account().detail }, projects, params).await
    }

    async fn documents_in(
        &self,
        detail: Detail,
        projects: &[Project],
        params: &Params,
    ) -> Result<Listing<Page>> {
        let scope = self.scope(projects).await?;
        let listing = self.root("documents").page_by_offset(scoped(&scope, params)?, detail).await?;
        let mut listing = listing.typed(Page::document)?;
        listing
            .rows
            .retain(|page| scope.is_empty() || page.project_id().is_some_and(|id| scope.contains(&id)));
        Ok(listing)
    }
}

/// A wiki's list. It has no paging and may carry every page's text, so a row is parsed only when it is wanted.
pub struct WikiList {
    rows: Vec<Box<RawValue>>,
    detail: Detail,
    is_fenced: bool,
}

#[derive(Deserialize)]
pub struct WikiName {
    pub id: WikiId,
    #[serde(default)]
    pub name: String,
}

impl WikiList {
    pub fn count(&self) -> usize {
        self.rows.len()
    }

    pub fn names(&self) -> Result<Vec<WikiName>> {
        self.rows.iter().map(|row| serde_json::from_str(row.get()).map_err(|_| Error::BadJson)).collect()
    }

    pub fn page(&self, at: usize) -> Result<Page> {
        let row = self.rows.get(at).ok_or(Error::BadJson)?;
        let mut row = parse(row.get().as_bytes(), self.detail)?;
        // Backlog documents no files in this list. Should it send some, the page itself has those of other allowed projects.
        retain_shared_files(&mut row, &mut |_| !self.is_fenced);
        Page::wiki(row).ok_or(Error::BadJson)
    }
}

impl Project {
    pub async fn wiki_pages(&self, keyword: Option<&str>) -> Result<WikiList> {
        let mut params = self.named();
        if let Some(keyword) = keyword {
            params.push("keyword", keyword);
        }
        let body = self.session.root("wikis").get_at_most(&params, MAX_WIKI_LIST).await?;
        expect_json(&body)?;
        let rows = serde_json::from_slice(&body).map_err(|_| Error::BadJson)?;
        Ok(WikiList {
            rows,
            detail: self.session.account().detail,
            is_fenced: !self.session.fence().is_open(),
        })
    }

    /// The page that a link names. Backlog has no look-up by name, and a whole list may carry every page's text.
    pub async fn wiki_named(&self, name: &PageName) -> Result<WikiId> {
        let is_meant = name.matcher();
        for keyword in name.keywords() {
            let pages = self.wiki_pages(Some(keyword)).await?.names()?;
            if let Some(page) =
                pages.into_iter().filter(|page| is_meant(&page.name)).max_by_key(|page| page.name.len())
            {
                return Ok(page.id);
            }
        }
        Err(Error::NotFound(Thing::WikiPage))
    }

    pub async fn wiki_count(&self) -> Result<Value> {
        self.session.root("wikis").below("count").get(&self.named()).await
    }

    pub async fn add_wiki(&self, permit: &WritePermit, params: Params) -> Result<Page> {
        let added = self.session.root("wikis").post(permit, &params.with("projectId", self.id())).await?;
        written(Page::wiki(added))
    }

    pub async fn document_tree(&self) -> Result<Value> {
        self.session.root("documents").below("tree").get(&self.named()).await
    }

    pub async fn add_document(&self, permit: &WritePermit, params: Params) -> Result<Page> {
        let added = self.session.root("documents").post(permit, &params.with("projectId", self.id())).await?;
        written(Page::document(added))
    }

    fn named(&self) -> Params {
        Params::default().with("projectIdOrKey", self.id())
    }
}
