//! Projects: listing them and looking one up.

use serde_json::Value;

use super::{
    Error, IdOrKey, Params, ProjectId, ProjectKey, ProjectRef, Resource, Result, Session, lock, text,
};
use crate::config::Fence;

/// A project inside the fence.
#[derive(Clone)]
pub struct Project {
    pub id: ProjectId,
    pub key: ProjectKey,
    /// False where the project is known to have its wiki turned off.
    pub may_have_wiki: bool,
    pub(super) session: Session,
}

impl Project {
    pub fn resource(&self) -> Resource {
        // By id, since Backlog may take a key of digits for another project's id.
        self.session.root("projects").at(self.id)
    }

    pub fn at(&self, area: &'static str) -> Resource {
        self.resource().at(area)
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
        if params.is_empty() { projects.refreshed().await } else { projects.list(params).await }
    }

    /// The allowed projects that the key's user has joined.
    pub async fn projects(&self) -> Result<Vec<Project>> {
        Ok(self.handles(&self.root("projects").remembered().await?))
    }

    pub async fn project_keys(&self) -> Result<Vec<ProjectKey>> {
        match self.fence() {
            Fence::Only(keys) => Ok(keys.iter().cloned().collect()),
            Fence::Open => Ok(self.projects().await?.into_iter().map(|project| project.key).collect()),
        }
    }

    pub async fn project(&self, which: &ProjectRef) -> Result<Project> {
        if matches!(which, IdOrKey::Key(key) if !self.fence().allows(key)) {
            return Err(Error::NotFound("project"));
        }
        let remembered = self.handles(&self.root("projects").recall().unwrap_or_default());
        let seen = lock(&self.call.seen_projects).clone();
        let seen =
            seen.into_iter().map(|(id, key)| Project { id, key, may_have_wiki: true, session: self.clone() });
        if let Some(project) = remembered.into_iter().chain(seen).find(|project| project.is(which)) {
            return Ok(project);
        }
        // The project may be newer than the remembered list.
        let listed = self.handles(&self.root("projects").refreshed().await?);
        match listed.into_iter().find(|project| project.is(which)) {
            Some(project) => Ok(project),
            None => self.unlisted_project(which).await,
        }
    }

    /// An administrator reaches projects that they have not joined.
    async fn unlisted_project(&self, which: &ProjectRef) -> Result<Project> {
        let row = self.found(self.root("projects").at(which).get(Params::NONE).await, "project")?;
        self.handles(&[row]).pop().filter(|project| project.is(which)).ok_or(Error::NotFound("project"))
    }

    /// The project that owns a wiki page or a document, if the fence allows it.
    pub(super) async fn owner(&self, object: &Value, thing: &'static str) -> Result<Project> {
        let id = ProjectId::of(&object["projectId"]).ok_or(Error::BadJson)?;
        self.found(self.project(&IdOrKey::Id(id)).await, thing)
    }

    fn handles(&self, rows: &[Value]) -> Vec<Project> {
        let handle = |row: &Value| {
            Some(Project {
                id: ProjectId::of(&row["id"])?,
                key: text(row, "projectKey").parse().ok().filter(|key| self.fence().allows(key))?,
                may_have_wiki: row["useWiki"] != false,
                session: self.clone(),
            })
        };
        rows.iter().filter_map(handle).collect()
    }
}
