//! Issues: looking one up, and searching within the fence.

use std::sync::atomic::Ordering::Relaxed;

use serde_json::Value;

use super::confine::is_allowed;
use super::{
    Error, IdOrKey, IssueId, IssueKey, IssueRef, Page, Params, Project, ProjectId, Resource, Result, Session,
    lock,
};

/// An issue inside the fence, as just read.
pub struct Issue {
    pub id: IssueId,
    pub key: IssueKey,
    pub data: Value,
    pub project: Project,
    pub resource: Resource,
}

impl Issue {
    /// The same issue, with further requests counted against `session`'s allowance.
    pub fn through(mut self, session: &Session) -> Self {
        self.project.session = session.clone();
        self.resource.session = session.clone();
        self
    }
}

impl Session {
    pub async fn issue(&self, which: &IssueRef) -> Result<Issue> {
        self.issue_with(which, Params::NONE).await
    }

    /// The issue with `childIssueSummary`, which saves searching for children that it lacks.
    pub async fn issue_with_child_count(&self, which: &IssueRef) -> Result<Issue> {
        let lacks_expand = &self.backlog().lacks_expand;
        if !lacks_expand.load(Relaxed) {
            match self.issue_with(which, &Params::default().with("expand[]", "childIssueSummary")).await {
                Err(error) if error.code() == Some(Error::INVALID) => lacks_expand.store(true, Relaxed),
                answer => return answer,
            }
        }
        self.issue(which).await
    }

    /// The way to an issue whose own fields are not wanted. Without a fence it costs no request.
    pub async fn issue_resource(&self, which: &IssueRef) -> Result<Resource> {
        if self.fence().is_open() {
            Ok(self.root("issues").at(which))
        } else {
            Ok(self.issue(which).await?.resource)
        }
    }

    async fn issue_with(&self, which: &IssueRef, params: &Params) -> Result<Issue> {
        const NOT_FOUND: Error = Error::NotFound("issue");
        if matches!(which, IdOrKey::Key(key) if !self.fence().allows(&key.project)) {
            return Err(NOT_FOUND);
        }
        let resource = self.root("issues").at(which);
        let data = self.found(resource.get(params).await, "issue")?;
        let (Some(id), Some(key), Some(project_id)) =
            (IssueId::of(&data["id"]), IssueKey::of(&data), ProjectId::of(&data["projectId"]))
        else {
            return Err(Error::BadJson);
        };
        // An old key may lead to an issue that now lives elsewhere, so the answer decides.
        if !self.fence().allows(&key.project) {
            return Err(NOT_FOUND);
        }
        lock(&self.call.seen_projects).push((project_id, key.project.clone()));
        let project =
            Project { id: project_id, key: key.project.clone(), may_have_wiki: true, session: self.clone() };
        Ok(Issue { id, key, data, project, resource })
    }

    /// A search of these projects, or with none given, of all allowed ones.
    pub async fn search(&self, projects: &[Project]) -> Result<IssueSearch> {
        Ok(IssueSearch { session: self.clone(), projects: self.scope(projects).await? })
    }

    /// The ids to send as `projectId[]`. Backlog reads none as all, which only no fence allows.
    pub(super) async fn scope(&self, projects: &[Project]) -> Result<Vec<ProjectId>> {
        let ids = |projects: &[Project]| projects.iter().map(|project| project.id).collect::<Vec<_>>();
        if !projects.is_empty() || self.fence().is_open() {
            return Ok(ids(projects));
        }
        Some(ids(&self.projects().await?)).filter(|ids| !ids.is_empty()).ok_or(Error::NoProjects)
    }
}

pub(super) fn scoped(projects: &[ProjectId], params: &Params) -> Params {
    projects.iter().fold(params.clone(), |params, id| params.with("projectId[]", id))
}

impl Project {
    pub async fn add_issue(&self, params: Params) -> Result<Value> {
        self.session.root("issues").post(&params.with("projectId", self.id)).await
    }
}

/// Searches of a fixed set of allowed projects.
#[derive(Clone)]
pub struct IssueSearch {
    session: Session,
    projects: Vec<ProjectId>,
}

impl IssueSearch {
    pub async fn page(&self, params: &Params) -> Result<Page> {
        let fence = self.session.fence();
        let mut page = self.session.root("issues").page(&scoped(&self.projects, params)).await?;
        page.rows.retain(|row| fence.is_open() || is_allowed(fence, row) == Some(true));
        Ok(page)
    }

    pub async fn count(&self, params: &Params) -> Result<Value> {
        self.session.root("issues").at("count").get(&scoped(&self.projects, params)).await
    }

    pub fn covers(&self, project: ProjectId) -> bool {
        self.projects.is_empty() || self.projects.contains(&project)
    }

    /// The same search without one project, if that leaves any and they fit in a URL.
    pub async fn without(&self, project: ProjectId) -> Result<Option<Self>> {
        const MAX_IN_URL: usize = 200;
        let mut projects = self.projects.clone();
        if projects.is_empty() {
            projects = self.session.projects().await?.iter().map(|project| project.id).collect();
        }
        projects.retain(|id| *id != project);
        Ok((1..=MAX_IN_URL)
            .contains(&projects.len())
            .then(|| Self { session: self.session.clone(), projects }))
    }

    /// The same search, allowed this many requests, retries included.
    pub fn limited_to(&self, requests: usize) -> Self {
        Self { session: self.session.limited_to(requests), projects: self.projects.clone() }
    }

    pub fn requests_left(&self) -> usize {
        self.session.requests_left()
    }
}
