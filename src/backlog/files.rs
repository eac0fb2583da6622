//! Attachments and shared files, and the things that own them.
//!
//! Nothing documents that Backlog confines a file's id to the owner in the path. So an [`AllowedFile`]
//! is made only from a row of an allowed owner's own listing, and only it can be downloaded.

mod allowed;
mod folder_path;
mod shared;

use super::{
    AllowedIssue, AllowedPage, Error, File, Id, IdOrKey, Params, Project, ProjectId, RepoName, RepoRoute,
    Resource, Result, Session,
};
use allowed::Source;
pub use allowed::{AllowedFile, FileOwner, FileVersion};
pub use folder_path::FolderPath;
pub use shared::{FolderPage, SharedEntry};

fn attached(files: Vec<File>, owner: &FileOwner, below: &Resource) -> Vec<AllowedFile> {
    let allowed = |file: File| {
        let source = Source::At(below.below("attachments").below(file.id()));
        AllowedFile { file, owner: owner.clone(), source }
    };
    files.into_iter().map(allowed).collect()
}

fn linked(
    files: Vec<File>,
    owner: &FileOwner,
    session: &Session,
    project: Option<ProjectId>,
) -> Vec<AllowedFile> {
    let allowed = |file: File| {
        let source = Source::Linked(session.clone(), ProjectId::of(&file.raw()["projectId"]).or(project)?);
        Some(AllowedFile { file, owner: owner.clone(), source })
    };
    files.into_iter().filter_map(allowed).collect()
}

impl AllowedIssue {
    pub fn attached_files(&self) -> Vec<AllowedFile> {
        attached(self.attachments(), &FileOwner::Issue(self.key().clone()), &self.handle().owner)
    }

    /// The shared files that the issue links to.
    pub fn linked_files(&self) -> Vec<AllowedFile> {
        let owner = FileOwner::Issue(self.key().clone());
        linked(self.shared_files(), &owner, &self.handle().owner.session, Some(self.project_id()))
    }
}

impl<R> AllowedPage<R> {
    pub fn attached_files(&self) -> Vec<AllowedFile> {
        attached(self.attachments(), &self.as_owner(), &self.handle().owner)
    }

    /// The shared files that a wiki page links to.
    pub fn linked_files(&self) -> Vec<AllowedFile> {
        linked(self.shared_files(), &self.as_owner(), &self.handle().owner.session, self.project_id())
    }

    fn as_owner(&self) -> FileOwner {
        self.id().clone().into()
    }
}

impl Project {
    async fn pull_request_files(&self, repo: &RepoName, number: Id) -> Result<Vec<AllowedFile>> {
        let pull = self.repository(&IdOrKey::Key(repo.clone())).at(RepoRoute::PullRequest(number));
        // A pull request's own `attachments` may hold only ids.
        let listed = pull.below("attachments").list(Params::NONE).await?;
        let owner = FileOwner::PullRequest { project: self.key().clone(), repo: repo.clone(), number };
        Ok(attached(File::list(&listed.into()), &owner, &pull))
    }
}

impl Session {
    /// The file with this id, if its owner is allowed and lists it.
    pub async fn file(&self, owner: &FileOwner, id: Id) -> Result<AllowedFile> {
        let listed = match owner {
            FileOwner::Issue(key) => {
                let issue = self.issue(&IdOrKey::Key(key.clone())).await?;
                [issue.attached_files(), issue.linked_files()].concat()
            }
            FileOwner::Wiki(wiki) => {
                let page = self.wiki(*wiki).await?;
                [page.attached_files(), page.linked_files()].concat()
            }
            FileOwner::Document(document) => self.document(document).await?.0.attached_files(),
            FileOwner::PullRequest { project, repo, number } => {
                self.project(&IdOrKey::Key(project.clone())).await?.pull_request_files(repo, *number).await?
            }
            FileOwner::Folder(project, folder) => {
                let project = self.project(&IdOrKey::Key(project.clone())).await?;
                return shared::search(&[project], folder, id).await;
            }
        };
        listed.into_iter().find(|file| file.id() == id).ok_or(Error::NotFound(super::Thing::File))
    }

    /// A shared file of which only the id is known, as from `/alias/file/ID`. It may take many requests.
    pub async fn shared_file(&self, id: Id) -> Result<AllowedFile> {
        shared::search(&self.projects().await?, &FolderPath::default(), id).await
    }
}
