//! Arguments that choose a project, an issue or a repository. Each leads through the fence.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::backlog::{
    AllowedIssue, Handle, Id, IdOrKey, IssueId, IssueKey, IssueRef, IssueRoute, Params, Project, ProjectId,
    ProjectKey, RepoName, RepoRoute,
};
use crate::config::Fence;
use crate::tools::{Call, Failure};

/// The key if there is one, since a model that gives both has usually made the id up.
fn either<I: Copy, K: Clone>(id: Option<I>, key: &Option<K>, names: &str) -> Result<IdOrKey<I, K>, Failure> {
    key.clone()
        .map(IdOrKey::Key)
        .or(id.map(IdOrKey::Id))
        .ok_or_else(|| Failure::invalid(format!("give {names}")))
}

fn disagree(id: &str, key: &str, right_id: impl std::fmt::Display) -> Failure {
    Failure::invalid(format!("{id} and {key} disagree: that {key} has the id {right_id}. Give one of them"))
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct WhichProject {
    project_id: Option<ProjectId>,
    project_key: Option<ProjectKey>,
}

impl WhichProject {
    pub fn is_given(&self) -> bool {
        self.project_id.is_some() || self.project_key.is_some()
    }

    pub async fn find(&self, call: &Call) -> Result<Project, Failure> {
        let project = call
            .backlog
            .project(&either(self.project_id, &self.project_key, "projectId or projectKey")?)
            .await?;
        match self.project_id {
            Some(id) if id != project.id() => Err(disagree("projectId", "projectKey", project.id())),
            _ => Ok(project),
        }
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct InProjects {
    #[schemars(with = "Option<Vec<ProjectKey>>")]
    project_key: Option<Vec<KeyOrAll>>,
}

/// A project's key, or `*`.
#[derive(Deserialize)]
#[serde(try_from = "String")]
struct KeyOrAll(Option<ProjectKey>);

impl TryFrom<String> for KeyOrAll {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        if Fence::means_all(&text) { Ok(Self(None)) } else { Ok(Self(Some(text.parse()?))) }
    }
}

impl InProjects {
    /// The projects with these keys or `ids`. None means all that are allowed.
    pub async fn find(&self, call: &Call, ids: Option<&[ProjectId]>) -> Result<Vec<Project>, Failure> {
        let keys = self.project_key.iter().flatten().map(|key| key.0.clone().map(IdOrKey::Key));
        let keys: Vec<_> = keys.collect::<Option<_>>().unwrap_or_default();
        let mut projects: Vec<Project> = Vec::new();
        for which in ids.unwrap_or_default().iter().copied().map(IdOrKey::Id).chain(keys) {
            if !projects.iter().any(|project| project.is(&which)) {
                projects.push(call.backlog.project(&which).await?);
            }
        }
        Ok(projects)
    }
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct WhichIssue {
    issue_id: Option<IssueId>,
    issue_key: Option<IssueKey>,
}

impl WhichIssue {
    /// The id of a second issue, which `<role>Id` or `<role>Key` names, once it has passed the fence.
    pub async fn other(
        call: &Call,
        role: &str,
        id: Option<IssueId>,
        key: &Option<IssueKey>,
    ) -> Result<IssueId, Failure> {
        match either(id, key, &format!("{role}Id or {role}Key"))? {
            IdOrKey::Id(id) if call.backlog.fence().is_open() => Ok(id),
            which => match call.backlog.issue(&which).await?.id() {
                found if id.is_some_and(|id| id != found) => {
                    Err(disagree(&format!("{role}Id"), &format!("{role}Key"), found))
                }
                found => Ok(found),
            },
        }
    }

    pub async fn find(&self, call: &Call) -> Result<AllowedIssue, Failure> {
        self.agreed(call.backlog.issue(&self.reference()?).await?)
    }

    pub async fn find_with_child_count(&self, call: &Call) -> Result<AllowedIssue, Failure> {
        self.agreed(call.backlog.issue_with_child_count(&self.reference()?).await?)
    }

    pub async fn handle(&self, call: &Call) -> Result<Handle<IssueRoute>, Failure> {
        if self.issue_id.is_some() && self.issue_key.is_some() {
            return Ok(self.find(call).await?.handle().clone());
        }
        Ok(call.backlog.issue_handle(&self.reference()?).await?)
    }

    /// The way to the issue, and the issue itself if it `is_needed`, which may cost a request.
    pub async fn find_if(
        &self,
        call: &Call,
        is_needed: bool,
    ) -> Result<(Handle<IssueRoute>, Option<AllowedIssue>), Failure> {
        if !is_needed {
            return Ok((self.handle(call).await?, None));
        }
        let issue = self.find(call).await?;
        Ok((issue.handle().clone(), Some(issue)))
    }

    pub fn reference(&self) -> Result<IssueRef, Failure> {
        either(self.issue_id, &self.issue_key, "issueId or issueKey")
    }

    fn agreed(&self, issue: AllowedIssue) -> Result<AllowedIssue, Failure> {
        match self.issue_id {
            Some(id) if id != issue.id() => Err(disagree("issueId", "issueKey", issue.id())),
            _ => Ok(issue),
        }
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct WhichRepo {
    #[serde(flatten)]
    pub project: WhichProject,
    repo_id: Option<Id>,
    repo_name: Option<RepoName>,
}

pub struct Repo {
    pub handle: Handle<RepoRoute>,
    pub project: Project,
    /// What its web pages go by.
    pub name: Option<RepoName>,
}

impl WhichRepo {
    pub fn is_given(&self) -> bool {
        self.repo_id.is_some() || self.repo_name.is_some()
    }

    /// Refuses a project or repository other than `repo`, which a URL named.
    pub async fn expect_same(&self, call: &Call, repo: &Repo) -> Result<(), Failure> {
        let refuse = |name: &str| -> Result<(), Failure> {
            Err(Failure::invalid(format!("url and {name} disagree. Give one of them")))
        };
        if self.project.is_given() && self.project.find(call).await?.id() != repo.project.id() {
            return refuse(if self.project.project_key.is_some() { "projectKey" } else { "projectId" });
        }
        if self.repo_name.is_some() && self.repo_name != repo.name {
            return refuse("repoName");
        }
        if self.repo_id.is_some()
            && self.repo_id != Id::of(&repo.handle.at(RepoRoute::Itself).get(Params::NONE).await?["id"])
        {
            return refuse("repoId");
        }
        Ok(())
    }

    pub async fn find(&self, call: &Call) -> Result<Repo, Failure> {
        let which = either(self.repo_id, &self.repo_name, "repoId or repoName")?;
        let project = self.project.find(call).await?;
        let handle = project.repository(&which);
        if let (Some(id), Some(_)) = (self.repo_id, &self.repo_name) {
            let found = Id::of(&handle.at(RepoRoute::Itself).get(Params::NONE).await?["id"])
                .ok_or(crate::backlog::Error::BadJson)?;
            if found != id {
                return Err(disagree("repoId", "repoName", found));
            }
        }
        Ok(Repo { handle, project, name: self.repo_name.clone() })
    }
}
