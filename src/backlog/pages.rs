//! Wiki pages and documents.

use serde_json::Value;
use serde_json::value::RawValue;

use super::issues::scoped;
use super::transport::parse;
use super::{DocumentId, Page, Params, Project, ProjectId, Resource, Result, Session, WikiId};

/// A wiki page or a document inside the fence, as just read.
pub struct Doc {
    pub data: Value,
    pub project: Project,
}

impl Session {
    pub async fn wiki(&self, id: WikiId) -> Result<Value> {
        let data = self.found(self.root("wikis").at(id).get(Params::NONE).await, "wiki page")?;
        if !self.fence().is_open() {
            self.owner(&data, "wiki page").await?;
        }
        Ok(data)
    }

    pub async fn wiki_resource(&self, id: WikiId) -> Result<Resource> {
        if !self.fence().is_open() {
            self.wiki(id).await?;
        }
        Ok(self.root("wikis").at(id))
    }

    pub async fn document(&self, id: &DocumentId) -> Result<Doc> {
        let data = self.found(self.root("documents").at(id).get(Params::NONE).await, "document")?;
        Ok(Doc { project: self.owner(&data, "document").await?, data })
    }

    /// Documents of these projects, or with none given, of all allowed ones.
    pub async fn documents(&self, projects: &[Project], params: &Params) -> Result<Page> {
        let scope = self.scope(projects).await?;
        let mut page = self.root("documents").page(&scoped(&scope, params)).await?;
        page.rows.retain(|row| {
            scope.is_empty() || ProjectId::of(&row["projectId"]).is_some_and(|id| scope.contains(&id))
        });
        Ok(page)
    }
}

impl Project {
    /// The wiki's pages, unparsed: the list has no paging, and parsed it takes eight times the memory.
    pub async fn wiki_pages(&self, keyword: Option<&str>) -> Result<Vec<Box<RawValue>>> {
        let params =
            keyword.into_iter().fold(self.named(), |params, keyword| params.with("keyword", keyword));
        parse(&self.session.root("wikis").get_bytes(&params).await?)
    }

    pub async fn wiki_count(&self) -> Result<Value> {
        self.session.root("wikis").at("count").get(&self.named()).await
    }

    pub async fn add_wiki(&self, params: Params) -> Result<Value> {
        self.session.root("wikis").post(&params.with("projectId", self.id)).await
    }

    pub async fn document_tree(&self) -> Result<Value> {
        self.session.root("documents").at("tree").get(&self.named()).await
    }

    pub async fn add_document(&self, params: Params) -> Result<Value> {
        self.session.root("documents").post(&params.with("projectId", self.id)).await
    }

    fn named(&self) -> Params {
        Params::default().with("projectIdOrKey", self.id)
    }
}
