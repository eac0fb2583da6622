//! Attachments and shared files.

use std::sync::Arc;

use super::prelude::*;
use crate::backlog::{
    AllowedFile, DocumentId, Error, FileOwner, FolderPath, IdOrKey, IssueKey, Link, ProjectKey, RepoName,
    SharedEntry, Thing, WikiId,
};
use crate::formats::{self, Unreadable};
use crate::reader::{self, ReadError};
use crate::search::find_by_name;
use crate::tools::arguments::{Count, Words};

/// A third more as base64, this still fits Lambda's response of 6 MB.
const MAX_ENCODED_BYTES: usize = 4 << 20;

#[derive(Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Format {
    Auto,
    Base64,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Download {
    attachment_id: Id,
    format: Option<Format>,
    #[schemars(range(min = 1))]
    max_bytes: Option<usize>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct WhichFile {
    file_id: Option<Id>,
    issue_key: Option<IssueKey>,
    wiki_id: Option<WikiId>,
    document_id: Option<DocumentId>,
    project_key: Option<ProjectKey>,
    repo_name: Option<RepoName>,
    number: Option<Id>,
    path: Option<Words>,
    url: Option<Words>,
}

#[derive(Deserialize, JsonSchema)]
struct Wanted {
    part: Option<Words>,
    keyword: Option<Line>,
    encoding: Option<Line>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Folder {
    project_key: ProjectKey,
    path: Option<Words>,
    offset: Option<usize>,
    keyword: Option<Line>,
}

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::reads(
            "get_file",
            "Reads an Office, PDF, mail, text, image, zip or draw.io file, by url or by fileId and its owner (projectKey and path if shared). part picks a sheet, section, pages or zip entry.",
            get_file,
        ),
        Tool::reads(
            "get_shared_files",
            "Lists a folder of shared files, or searches the names below it by keyword.",
            get_shared_files,
        ),
        Tool::reads(
            "get_issue_attachment",
            "Reads an attachment that get_issue lists, as get_file does, or as base64.",
            get_issue_attachment,
        ),
    ]
}

async fn get_file(call: Call, In { which, args }: In<WhichFile, Wanted>) -> ToolResult {
    let encoding = args.encoding.map(|name| name.0.parse()).transpose();
    let wanted = formats::Wanted {
        encoding: encoding.map_err(|error: formats::UnknownEncoding| Failure::invalid(error.to_string()))?,
        part: args.part.map(|part| part.0.trim().to_owned()),
    };
    read(&call, &which.find(&call).await?, wanted, args.keyword, formats::MAX_BYTES).await
}

async fn get_issue_attachment(call: Call, In { which, args }: In<WhichIssue, Download>) -> ToolResult {
    let attached = which.find(&call).await?.attached_files();
    let file = attached
        .iter()
        .find(|file| file.id() == args.attachment_id)
        .ok_or(Error::NotFound(Thing::Attachment))?;
    let max_bytes = args.max_bytes.unwrap_or(usize::MAX);
    if args.format != Some(Format::Base64) {
        return read(&call, file, formats::Wanted::default(), None, max_bytes.min(formats::MAX_BYTES)).await;
    }
    // A byte costs about a token in base64, so more than a result's worth must be asked for.
    let limit = args.max_bytes.unwrap_or(call.max_tokens).min(MAX_ENCODED_BYTES);
    match file.download(limit).await {
        Err(Error::TooLarge(_)) if args.max_bytes.is_none() => Err(Failure::invalid(format!(
            "as base64 this file is over MAX_TOKENS, and a part of it is of no use. Leave format out to read it. \
             To get it whole all the same, give maxBytes, up to {MAX_ENCODED_BYTES}"
        ))),
        Ok(bytes) => Ok(call.present.encoded_file(file, &bytes)),
        Err(Error::TooLarge(limit)) => Ok(call.present.unread_file(file, Unreadable::TooLarge(limit))),
        Err(error) => Err(error.into()),
    }
}

async fn read(
    call: &Call,
    file: &AllowedFile,
    wanted: formats::Wanted,
    keyword: Option<Line>,
    max_bytes: usize,
) -> ToolResult {
    match reader::read(file, wanted, max_bytes).await {
        Ok(document) => {
            let masked = call.present.is_compact().then(|| document.masked()).flatten();
            let document = masked.map_or(document, Arc::new);
            let document = match keyword {
                Some(keyword) => document.with_only_keyword(&keyword.0),
                None => Arc::unwrap_or_clone(document),
            };
            Ok(call.present.file(file, document, call.max_tokens))
        }
        Err(ReadError::Unreadable(reason)) => Ok(call.present.unread_file(file, reason)),
        Err(ReadError::Backlog(error)) => Err(error.into()),
    }
}

async fn get_shared_files(call: Call, args: Folder) -> ToolResult {
    let folder = folder_path(args.path.as_ref().map_or("", |path| &path.0))?;
    let project = call.backlog.project(&IdOrKey::Key(args.project_key)).await?;
    if let Some(Line(keyword)) = args.keyword {
        let walk = find_by_name(&call.backlog, project, folder, &keyword).await?;
        // An empty list cannot say that it is incomplete.
        if walk.files.is_empty() && walk.folders.is_empty() && !walk.unopened.is_empty() {
            let count = walk.unopened.len();
            return Err(walk.failure.map_or_else(
                || {
                    Failure::invalid(format!(
                        "no name matches so far, and {count} folders were not searched. Give a deeper path"
                    ))
                },
                Failure::from,
            ));
        }
        return Ok(call.present.files_by_name(walk, &keyword));
    }
    let paging = ByOffset { offset: args.offset, count: Some(Count(100)) };
    let listing = project.shared_folder(&folder, &Params::of(&paging)).await?;
    Ok(paging.reply(listing, |row| call.present.shared_file_row(row)))
}

fn folder_path(path: &str) -> Result<FolderPath, Failure> {
    FolderPath::parse(path.trim())
        .ok_or_else(|| Failure::invalid("a path is names between slashes, such as /設計/画面, without .."))
}

impl WhichFile {
    async fn find(self, call: &Call) -> Result<AllowedFile, Failure> {
        if let Some(url) = &self.url {
            return self.at_url(call, &url.0).await;
        }
        match (self.owner()?, self.file_id) {
            (FileOwner::Folder(project, path), None) if !path.names().is_empty() => {
                at_path(call, project, &path, None).await
            }
            // The path may be the file's own.
            (FileOwner::Folder(project, path), id @ Some(_))
                if path.names().last().is_some_and(|name| name.contains('.')) =>
            {
                at_path(call, project, &path, id).await
            }
            (owner, id) => Ok(call.backlog.file(&owner, required(id)?).await?),
        }
    }

    /// A model often adds the project to another owner, so that alone is no second one.
    fn owner(&self) -> Result<FileOwner, Failure> {
        let mut owners = Vec::new();
        owners.extend(self.issue_key.clone().map(FileOwner::Issue));
        owners.extend(self.wiki_id.map(FileOwner::Wiki));
        owners.extend(self.document_id.clone().map(FileOwner::Document));
        match (self.project_key.clone(), self.repo_name.clone(), self.number) {
            (Some(project), Some(repo), Some(number)) => {
                owners.push(FileOwner::PullRequest { project, repo, number })
            }
            (Some(project), None, None) if owners.is_empty() => {
                owners.push(FileOwner::Folder(
                    project,
                    folder_path(self.path.as_ref().map_or("", |path| &path.0))?,
                ));
            }
            _ => {}
        }
        let [owner] = owners.try_into().map_err(|_| {
            Failure::invalid(
                "give url, or fileId with one owner: issueKey; wikiId; documentId; projectKey, repoName and number for a pull request; or projectKey and path for a shared file",
            )
        })?;
        Ok(owner)
    }

    async fn at_url(&self, call: &Call, url: &str) -> Result<AllowedFile, Failure> {
        let link = Link::parse(url, call.backlog.space_url());
        let (owner, id) = match link
            .ok_or_else(|| Failure::invalid("url is not in this Backlog space, and no other site is read"))?
        {
            Link::SharedPath(project, names) => {
                return at_path(call, project, &folder_path(&names.join("/"))?, self.file_id).await;
            }
            Link::SharedFile(id) => match self.owner() {
                Ok(owner) => (owner, Some(id)),
                Err(_) => return Ok(call.backlog.shared_file(id).await?),
            },
            Link::DocumentFile(document, id) => (FileOwner::Document(document), Some(id)),
            Link::Issue { key, .. } => (FileOwner::Issue(key), self.file_id),
            Link::Wiki(id) => (FileOwner::Wiki(id), self.file_id),
            Link::Document(id) => (FileOwner::Document(id), self.file_id),
            Link::PullRequest { project, repo, number, .. } => {
                (FileOwner::PullRequest { project, repo, number }, self.file_id)
            }
            Link::Attachment(id) => {
                let problem = "an attachment's url does not say whose it is. Give issueKey too";
                (self.owner().map_err(|_| Failure::invalid(problem))?, Some(id))
            }
            _ => match (self.owner(), self.file_id) {
                (Ok(owner), id @ Some(_)) => (owner, id),
                _ => {
                    return Err(Failure::invalid(
                        "url does not say whose file it is. Give fileId with its owner, such as issueKey",
                    ));
                }
            },
        };
        Ok(call.backlog.file(&owner, required(id)?).await?)
    }
}

fn required(id: Option<Id>) -> Result<Id, Failure> {
    id.ok_or_else(|| {
        Failure::invalid("give fileId, from the owner's attachments or sharedFiles, or from get_shared_files")
    })
}

/// The shared file at `path`, or the one with `id` in the folder at `path`.
async fn at_path(
    call: &Call,
    project: ProjectKey,
    path: &FolderPath,
    id: Option<Id>,
) -> Result<AllowedFile, Failure> {
    match (call.backlog.project(&IdOrKey::Key(project.clone())).await?.shared_entry(path).await?, id) {
        (SharedEntry::File(file), id) if id.is_none_or(|id| id == file.id()) => Ok(*file),
        (SharedEntry::File(_), _) => {
            Err(Failure::invalid("fileId and the path name different files. Give one of them"))
        }
        (SharedEntry::Folder(folder), Some(id)) => {
            Ok(call.backlog.file(&FileOwner::Folder(project, folder), id).await?)
        }
        (SharedEntry::Folder(_), None) => {
            Err(Failure::invalid("that is a folder, which get_shared_files lists"))
        }
    }
}
