//! A file that has passed the fence, and its download.

use std::ops::Deref;

use bytes::Bytes;
use http::StatusCode;

use super::folder_path::FolderPath;
use crate::backlog::{
    DocumentId, Error, File, Id, IdOrKey, IssueKey, PageId, Project, ProjectId, ProjectKey, RepoName,
    Resource, Result, Session, WikiId,
};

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
    pub(super) file: File,
    pub(super) owner: FileOwner,
    pub(super) source: Source,
}

#[derive(Clone)]
pub(super) enum Source {
    At(Resource),
    /// A shared file that an issue or a wiki page links to. Its project has yet to pass the fence.
    Linked(Session, ProjectId),
}

/// Tells a file from the others of its space, and from itself before it was replaced or renamed.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct FileVersion {
    path: String,
    name: String,
    size: u64,
    date: String,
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
        let body = self.resource().await?.download(max_bytes).await?;
        // Maintenance pages and proxies answer with HTML, even under the status 200.
        let has_other_length = self.size() > 0 && self.size() != body.len() as u64;
        if has_other_length && is_html(&body) && !is_named_as_html(self.name()) {
            return Err(Error::NotJson(StatusCode::OK));
        }
        Ok(body)
    }

    /// The session within which it is downloaded.
    pub fn session(&self) -> &Session {
        match &self.source {
            Source::At(resource) => &resource.session,
            Source::Linked(session, _) => session,
        }
    }

    /// Like a download, this fails for a linked file whose project is outside the fence.
    pub async fn version(&self) -> Result<FileVersion> {
        let path = self.resource().await?.path().join("/");
        Ok(FileVersion {
            path,
            name: self.name().to_owned(),
            size: self.size(),
            date: self.date().to_owned(),
        })
    }

    async fn resource(&self) -> Result<Resource> {
        Ok(match &self.source {
            Source::At(resource) => resource.clone(),
            Source::Linked(session, project) => {
                session.project(&IdOrKey::Id(*project)).await?.shared_files().below(self.id())
            }
        })
    }
}

/// A comment or an XML declaration may come before the first tag.
fn is_html(body: &[u8]) -> bool {
    let start = String::from_utf8_lossy(&body[..body.len().min(1024)]).to_ascii_lowercase();
    start.trim_start_matches('\u{feff}').trim_start().starts_with('<')
        && ["<!doctype html", "<html", "<head", "<body"].iter().any(|tag| start.contains(*tag))
}

fn is_named_as_html(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    [".html", ".htm", ".xhtml"].iter().any(|extension| name.ends_with(*extension))
}

impl Project {
    pub(super) fn shared_files(&self) -> Resource {
        self.session.root("projects").below(self.id()).below("files")
    }
}
