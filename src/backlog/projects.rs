//! Projects: listing them and looking one up.

use serde_json::Value;

use super::{
    Error, Handle, IdOrKey, Page, PageId, Params, ProjectId, ProjectKey, ProjectRef, ProjectRoute, RepoRef,
    RepoRoute, Resource, Result, Session, Thing, lock, text,
};
use crate::config::Fence;

/// A project inside the fence. Its fields are private, so that it cannot be turned into another.
#[derive(Clone)]
pub struct Project {
    id: ProjectId,
    key: ProjectKey,
    may_have_wiki: bool,
    pub(super) session: Session,
}

impl Project {
    /// An allowed project of which only the id and the key are known.
    pub(super) fn known_by_name(session: &Session, id: ProjectId, key: ProjectKey) -> Self {
        Self { id, key, may_have_wiki: true, session: session.clone() }
    }

    pub fn id(&self) -> ProjectId {
        self.id
    }

    pub fn key(&self) -> &ProjectKey {
        &self.key
    }

    /// False where the project is known to have its wiki turned off.
    pub fn may_have_wiki(&self) -> bool {
        self.may_have_wiki
    }

    pub fn at(&self, route: ProjectRoute) -> Resource {
        // By id, since Backlog may take a key of digits for another project's id.
        self.session.root("projects").below(self.id).into_handle().at(route)
    }

    pub fn repository(&self, which: &RepoRef) -> Handle<RepoRoute> {
        self.at(ProjectRoute::Repositories).below(which).into_handle()
    }

    pub fn is(&self, which: &ProjectRef) -> bool {
        match which {
            IdOrKey::Id(id) => self.id == *id,
            IdOrKey::Key(key) => self.key == *key,
        }
    }
}

impl Session {
    /// The allowed projects as Backlog lists them now.
    pub async fn project_rows(&self, params: &Params) -> Result<Vec<Value>> {
        let projects = self.root("projects");
        if params.is_empty() { projects.fetch_and_cache().await } else { projects.list(params).await }
    }

    /// The allowed projects that the key's user has joined.
    pub async fn projects(&self) -> Result<Vec<Project>> {
        Ok(self.allowed_among(&self.root("projects").cached_or_fetch().await?))
    }

    pub async fn project_keys(&self) -> Result<Vec<ProjectKey>> {
        match self.fence() {
            Fence::Only(keys) => Ok(keys.iter().cloned().collect()),
            Fence::Open => Ok(self.projects().await?.into_iter().map(|project| project.key).collect()),
        }
    }

    pub async fn project(&self, which: &ProjectRef) -> Result<Project> {
        if matches!(which, IdOrKey::Key(key) if !self.fence().allows(key)) {
            return Err(Error::NotFound(Thing::Project));
        }
        let cached = self.allowed_among(&self.root("projects").cached().unwrap_or_default());
        let seen = lock(&self.call.seen_projects).clone();
        let seen = seen.into_iter().map(|(id, key)| Project::known_by_name(self, id, key));
        if let Some(project) = cached.into_iter().chain(seen).find(|project| project.is(which)) {
            return Ok(project);
        }
        // The project may be newer than the cached list.
        let listed = self.allowed_among(&self.root("projects").fetch_and_cache().await?);
        match listed.into_iter().find(|project| project.is(which)) {
            Some(project) => Ok(project),
            None => self.unlisted_project(which).await,
        }
    }

    /// An administrator reaches projects that they have not joined.
    async fn unlisted_project(&self, which: &ProjectRef) -> Result<Project> {
        let row = self.found(self.root("projects").below(which).get(Params::NONE).await, Thing::Project)?;
        self.allowed_among(&[row])
            .pop()
            .filter(|project| project.is(which))
            .ok_or(Error::NotFound(Thing::Project))
    }

    /// The project that owns a wiki page or a document, if the fence allows it.
    pub(super) async fn project_of(&self, page: &Page) -> Result<Project> {
        let thing = match page.id() {
            PageId::Document(_) => Thing::Document,
            PageId::Wiki(_) => Thing::WikiPage,
        };
        self.found(self.project(&IdOrKey::Id(page.project_id().ok_or(Error::BadJson)?)).await, thing)
    }

    fn allowed_among(&self, rows: &[Value]) -> Vec<Project> {
        let project = |row: &Value| {
            Some(Project {
                id: ProjectId::of(&row["id"])?,
                key: text(row, "projectKey").parse().ok().filter(|key| self.fence().allows(key))?,
                may_have_wiki: row["useWiki"] != false,
                session: self.clone(),
            })
        };
        rows.iter().filter_map(project).collect()
    }
}
