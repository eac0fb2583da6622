//! Attachments and shared files, and the things that own them.
//!
//! Nothing documents that Backlog confines a file's id to the owner in the path. So an [`AllowedFile`]
//! is made only from a row of an allowed owner's own listing, and only it can be downloaded.

mod shared;

use std::ops::Deref;

use bytes::Bytes;

use super::{
    AllowedIssue, AllowedPage, DocumentId, Error, File, Id, IdOrKey, IssueKey, PageId, Params, Project,
    ProjectId, ProjectKey, RepoName, RepoRoute, Resource, Result, Session, WikiId,
};
pub use shared::{FolderPath, SharedEntry};

/// Where a file is listed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FileOwner {
    Issue(IssueKey),
    Wiki(WikiId),
    Document(DocumentId),
    PullRequest { project: ProjectKey, repo: RepoName, number: Id },
    Folder(ProjectKey, FolderPath),
}

impl From<IssueKey> for FileOwner {
    fn from(key: IssueKey) -> Self {
        Self::Issue(key)
    }
}

impl From<PageId> for FileOwner {
    fn from(id: PageId) -> Self {
        match id {
            PageId::Wiki(id) => Self::Wiki(id),
            PageId::Document(id) => Self::Document(id),
        }
    }
}

/// A file inside the fence, with the way to its bytes.
#[derive(Clone)]
pub struct AllowedFile {
    file: File,
    owner: FileOwner,
    source: Source,
}

#[derive(Clone)]
enum Source {
    At(Resource),
    /// A shared file that an issue or a wiki page links to. Its project has yet to pass the fence.
    Linked(Session, ProjectId),
}

impl Deref for AllowedFile {
    type Target = File;

    fn deref(&self) -> &File {
        &self.file
    }
}

impl AllowedFile {
    pub fn owner(&self) -> &FileOwner {
        &self.owner
    }

    /// The same file, downloaded within `session`'s time and allowance.
    pub fn through(&self, session: &Session) -> Self {
        let mut file = self.clone();
        match &mut file.source {
            Source::At(resource) => resource.session = session.clone(),
            Source::Linked(own, _) => *own = session.clone(),
        }
        file
    }

    /// One request. A file that is listed as larger than `max_bytes` is refused without any.
    pub async fn download(&self, max_bytes: usize) -> Result<Bytes> {
        if self.size() > max_bytes as u64 {
            return Err(Error::TooLarge(max_bytes));
        }
        match &self.source {
            Source::At(resource) => resource.download(max_bytes).await,
            Source::Linked(session, project) => {
                session
                    .project(&IdOrKey::Id(*project))
                    .await?
                    .shared_files()
                    .below(self.id())
                    .download(max_bytes)
                    .await
            }
        }
    }
}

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
