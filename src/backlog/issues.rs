//! Issues: looking one up, and searching within the fence.

use std::ops::Deref;
use std::sync::atomic::Ordering::Relaxed;

use http::StatusCode;
use serde_json::Value;

use super::confine::is_allowed;
use super::{
    Comment, Error, ErrorCode, Handle, Id, IdOrKey, Issue, IssueRef, IssueRoute, Listing, Params, Project,
    ProjectId, Resource, Result, Session, Thing, WritePermit, lock,
};
use crate::text::LanguageMix;

/// How many project ids fit in one URL.
const MAX_PROJECTS_IN_URL: usize = 200;

/// An issue inside the fence, with the way to what lies below it.
#[derive(Clone)]
pub struct AllowedIssue {
    issue: Issue,
    project: Project,
    handle: Handle<IssueRoute>,
}

impl Deref for AllowedIssue {
    type Target = Issue;

    fn deref(&self) -> &Issue {
        &self.issue
    }
}

impl AllowedIssue {
    pub fn project(&self) -> &Project {
        &self.project
    }

    pub fn handle(&self) -> &Handle<IssueRoute> {
        &self.handle
    }

    pub fn into_issue(self) -> Issue {
        self.issue
    }
}

impl Handle<IssueRoute> {
    pub async fn comments(&self, params: &Params) -> Result<Listing<Comment>> {
        self.at(IssueRoute::Comments).page(params).await?.typed(Comment::parse)
    }

    pub async fn comment(&self, id: Id) -> Result<Comment> {
        Comment::parse(self.at(IssueRoute::Comment(id)).get(Params::NONE).await?).ok_or(Error::BadJson)
    }

    pub async fn related_issues(&self) -> Result<Vec<Issue>> {
        Ok(self.at(IssueRoute::RelatedIssues).page(Params::NONE).await?.typed(Issue::parse)?.rows)
    }
}

impl Session {
    pub async fn issue(&self, which: &IssueRef) -> Result<AllowedIssue> {
        self.issue_with(which, Params::NONE).await
    }

    /// The issue with `childIssueSummary`, which saves searching for children that it lacks.
    pub async fn issue_with_child_count(&self, which: &IssueRef) -> Result<AllowedIssue> {
        let lacks_expand = &self.account().space.lacks_expand;
        if lacks_expand.load(Relaxed) {
            return self.issue(which).await;
        }
        match self.issue_with(which, &Params::default().with("expand[]", "childIssueSummary")).await {
            // Only the plain request's success shows that it was `expand[]` that the space refused.
            Err(error) if error.code() == Some(ErrorCode::InvalidRequest) => {
                self.issue(which).await.inspect(|_| lacks_expand.store(true, Relaxed))
            }
            answer => answer,
        }
    }

    /// The way to an issue whose own fields are not wanted. Without a fence it costs no request.
    pub async fn issue_handle(&self, which: &IssueRef) -> Result<Handle<IssueRoute>> {
        if self.fence().is_open() {
            Ok(self.root("issues").below(which).into_handle())
        } else {
            Ok(self.issue(which).await?.handle)
        }
    }

    /// The way to what lies below an issue that a search or a list returned. It costs no request.
    pub fn allow(&self, issue: Issue) -> Result<AllowedIssue> {
        let resource = self.root("issues").below(issue.key());
        self.admit_issue(issue, resource)
    }

    async fn issue_with(&self, which: &IssueRef, params: &Params) -> Result<AllowedIssue> {
        if matches!(which, IdOrKey::Key(key) if !self.fence().allows(&key.project)) {
            return Err(Error::NotFound(Thing::Issue));
        }
        let resource = self.root("issues").below(which);
        let raw = self.found(resource.get(params).await, Thing::Issue)?;
        self.admit_issue(Issue::parse(raw).ok_or(Error::BadJson)?, resource)
    }

    /// An old key may lead to an issue that now lives elsewhere, so Backlog's answer decides.
    fn admit_issue(&self, issue: Issue, resource: Resource) -> Result<AllowedIssue> {
        let project_key = &issue.key().project;
        if !self.fence().allows(project_key) {
            return Err(Error::NotFound(Thing::Issue));
        }
        lock(&self.call.seen_issues).push(issue.id());
        lock(&self.call.seen_projects).push((issue.project_id(), project_key.clone()));
        let project = Project::known_by_name(self, issue.project_id(), project_key.clone());
        Ok(AllowedIssue { issue, project, handle: resource.into_handle() })
    }

    /// A search of these projects, or with none given, of all allowed ones.
    pub async fn search(&self, projects: &[Project]) -> Result<IssueSearch> {
        Ok(IssueSearch { session: self.clone(), projects: self.scope(projects).await? })
    }

    /// Whether a search that names no project finds anything. The row is dropped, since it may lie outside the fence.
    pub async fn finds_issues_without_project_ids(&self) -> Result<bool> {
        Ok(self.root("issues").page(&Params::default().with("count", 1)).await?.received > 0)
    }

    /// The ids to send as `projectId[]`. Backlog reads none as all, which only no fence allows.
    pub(super) async fn scope(&self, projects: &[Project]) -> Result<Vec<ProjectId>> {
        if !projects.is_empty() || self.fence().is_open() {
            return Ok(projects.iter().map(Project::id).collect());
        }
        self.joined_project_ids().await
    }

    async fn joined_project_ids(&self) -> Result<Vec<ProjectId>> {
        let ids: Vec<_> = self.projects().await?.iter().map(Project::id).collect();
        if ids.is_empty() { Err(Error::NoProjects) } else { Ok(ids) }
    }
}

/// `params` with the ids of these projects. Every request that lists projects gets them here.
pub(super) fn scoped(projects: &[ProjectId], params: &Params) -> Result<Params> {
    if projects.len() > MAX_PROJECTS_IN_URL {
        return Err(Error::TooManyProjects(MAX_PROJECTS_IN_URL));
    }
    let mut params = params.clone();
    for id in projects {
        params.push("projectId[]", id);
    }
    Ok(params)
}

impl Project {
    pub async fn add_issue(&self, permit: &WritePermit, params: Params) -> Result<Value> {
        self.session.root("issues").post(permit, &params.with("projectId", self.id())).await
    }
}

/// Searches of a fixed set of allowed projects.
#[derive(Clone)]
pub struct IssueSearch {
    session: Session,
    /// Empty for all, where there is no fence.
    projects: Vec<ProjectId>,
}

impl IssueSearch {
    pub async fn page(&self, params: &Params) -> Result<Listing<Issue>> {
        let fence = self.session.fence();
        let detail = self.session.account().detail;
        let read = |session: &Session, params| session.root("issues").page_by_offset(params, detail);
        let mut page = self.with_projects(params, read).await?;
        page.rows.retain(|row| fence.is_open() || is_allowed(fence, row) == Some(true));
        page.typed(Issue::parse)
    }

    pub async fn count(&self, params: &Params) -> Result<Value> {
        let read = |session: &Session, params| {
            let count = session.root("issues").below("count");
            async move { count.get(&params).await }
        };
        self.with_projects(params, read).await
    }

    /// Backlog documents `projectId[]` as optional, but a live space is reported to refuse a search without it.
    async fn with_projects<T, F>(&self, params: &Params, read: impl Fn(&Session, Params) -> F) -> Result<T>
    where
        F: Future<Output = Result<T>>,
    {
        if !self.projects.is_empty() {
            return read(&self.session, scoped(&self.projects, params)?).await;
        }
        let (needs_ids, uncounted) =
            (&self.session.account().space.needs_project_ids, self.session.uncounted());
        if needs_ids.load(Relaxed) {
            return read(&self.session, scoped(&uncounted.joined_project_ids().await?, params)?).await;
        }
        match read(&self.session, params.clone()).await {
            Err(refusal @ Error::Refused { status: StatusCode::BAD_REQUEST, .. }) => {
                match scoped(&uncounted.joined_project_ids().await?, params) {
                    Ok(params) => read(&uncounted, params).await.inspect(|_| needs_ids.store(true, Relaxed)),
                    // If a plain search needs no ids, it was something else that the space refused.
                    Err(_) if uncounted.finds_issues_without_project_ids().await.is_ok() => Err(refusal),
                    Err(too_many) => Err(too_many),
                }
            }
            answer => answer,
        }
    }

    /// The languages of these projects' newest issues, if a search has lately seen them.
    pub fn languages(&self) -> Option<LanguageMix> {
        self.session.account().languages.get(&self.projects)
    }

    pub fn remember_languages(&self, mix: LanguageMix) {
        self.session.account().languages.put(&self.projects, mix);
    }

    pub fn covers(&self, project: ProjectId) -> bool {
        self.projects.is_empty() || self.projects.contains(&project)
    }

    /// The same search without one project, if that leaves any and they fit in a URL.
    pub async fn without(&self, project: ProjectId) -> Result<Option<Self>> {
        let mut projects = self.projects.clone();
        if projects.is_empty() {
            projects = self.session.joined_project_ids().await?;
        }
        projects.retain(|id| *id != project);
        let fits = (1..=MAX_PROJECTS_IN_URL).contains(&projects.len());
        Ok(fits.then(|| Self { session: self.session.clone(), projects }))
    }

    /// The same search, allowed this many requests, retries included.
    pub fn limited_to(&self, requests: usize) -> Self {
        Self { session: self.session.limited_to(requests), projects: self.projects.clone() }
    }

    pub fn requests_left(&self) -> usize {
        self.session.requests_left()
    }
}
