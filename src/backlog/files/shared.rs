//! A project's shared files. Backlog describes a file only in its folder's listing, never by its id.

use std::collections::VecDeque;

use serde_json::Value;

use super::allowed::{AllowedFile, FileOwner, Source};
use super::folder_path::FolderPath;
use crate::backlog::{Error, File, Id, Listing, Params, Project, ProjectId, Resource, Result, Thing, text};
use crate::text::caseless;

/// Backlog's English reference allows no more.
const PAGE_ROWS: usize = 100;
/// Listings that may be read to find one file.
const MAX_PAGES: usize = 30;

/// What a path among the shared files leads to.
pub enum SharedEntry {
    File(Box<AllowedFile>),
    Folder(FolderPath),
}

pub struct FolderPage {
    /// Each with its row.
    pub entries: Vec<(SharedEntry, Value)>,
    pub has_more: bool,
    pub is_cached: bool,
}

impl Project {
    fn folder(&self, folder: &FolderPath) -> Resource {
        let mut resource = self.shared_files().below("metadata");
        for name in folder.names() {
            resource = resource.below(name);
        }
        if folder.names().is_empty() {
            resource = resource.below("");
        }
        resource
    }

    fn own_rows(&self, mut listing: Listing) -> Listing {
        listing
            .rows
            .retain(|row| ProjectId::of(&row["projectId"]).is_none_or(|project| project == self.id()));
        listing
    }

    /// Some of a folder's files and folders.
    pub async fn shared_folder(&self, folder: &FolderPath, params: &Params) -> Result<Listing> {
        Ok(self.own_rows(self.folder(folder).page(params).await?))
    }

    /// A folder's page of this number, from 0, as it is now.
    pub async fn folder_page(&self, folder: &FolderPath, page: usize) -> Result<FolderPage> {
        Ok(self.as_page(folder, self.folder(folder).fetch_and_cache_page(&nth_page(page)).await?, false))
    }

    /// The same, as read within the last minute.
    pub async fn recent_folder_page(&self, folder: &FolderPath, page: usize) -> Result<FolderPage> {
        match self.folder(folder).cached_page(&nth_page(page)) {
            Some(listing) => Ok(self.as_page(folder, listing, true)),
            None => self.folder_page(folder, page).await,
        }
    }

    fn as_page(&self, folder: &FolderPath, listing: Listing, is_cached: bool) -> FolderPage {
        let Listing { rows, received, .. } = self.own_rows(listing);
        let entries = rows.into_iter().filter_map(|row| Some((self.entry(folder, &row)?, row)));
        FolderPage { entries: entries.collect(), has_more: received >= PAGE_ROWS, is_cached }
    }

    /// What `path` names. It may come from a link in running text, and so have prose after its last name.
    pub async fn shared_entry(&self, path: &FolderPath) -> Result<SharedEntry> {
        let Some((written, above)) = path.names().split_last() else {
            return Ok(SharedEntry::Folder(path.clone()));
        };
        let folder = FolderPath(above.to_vec());
        let mut candidates = Vec::new();
        for page in 0..MAX_PAGES {
            let listing = self.shared_folder(&folder, &nth_page(page)).await?;
            candidates
                .extend(listing.rows.into_iter().filter(|row| starts_with_name(written, text(row, "name"))));
            if listing.received < PAGE_ROWS || candidates.iter().any(|row| text(row, "name") == written) {
                break;
            }
        }
        let best =
            candidates.iter().max_by_key(|row| (text(row, "name") == written, text(row, "name").len()));
        best.and_then(|row| self.entry(&folder, row)).ok_or(Error::NotFound(Thing::SharedFile))
    }

    fn entry(&self, folder: &FolderPath, row: &Value) -> Option<SharedEntry> {
        if text(row, "type").starts_with("dir") {
            return folder.child(text(row, "name")).map(SharedEntry::Folder);
        }
        let file = File::list(&Value::Array(vec![row.clone()])).pop()?;
        let source = Source::At(self.shared_files().below(file.id()));
        let owner = FileOwner::Folder(self.key().clone(), folder.clone());
        Some(SharedEntry::File(Box::new(AllowedFile { file, owner, source })))
    }
}

fn nth_page(page: usize) -> Params {
    Params::default().with("offset", page * PAGE_ROWS).with("count", PAGE_ROWS)
}

/// `仕様.xlsxを参照` starts with the name `仕様.xlsx`, but not with `仕様.xls` or `仕様`.
fn starts_with_name(written: &str, name: &str) -> bool {
    caseless(written).strip_prefix(&caseless(name)).is_some_and(|rest| {
        let runs_on =
            rest.trim_start_matches(['.', '_', '-']).starts_with(|c: char| c.is_ascii_alphanumeric());
        rest.is_empty() || (name.contains('.') && !runs_on)
    })
}

/// Looks for an id in `start` and then in the folders below it, the nearest first.
pub(super) async fn search(projects: &[Project], start: &FolderPath, id: Id) -> Result<AllowedFile> {
    struct Step<'a> {
        project: &'a Project,
        folder: FolderPath,
        page: usize,
    }
    let mut steps: VecDeque<_> =
        projects.iter().map(|project| Step { project, folder: start.clone(), page: 0 }).collect();
    for _ in 0..MAX_PAGES {
        let Some(Step { project, folder, page }) = steps.pop_front() else { break };
        let listing = match project.shared_folder(&folder, &nth_page(page)).await {
            // One project's file sharing may be off.
            Err(error) if error.is_absence() && projects.len() > 1 => continue,
            listing => listing?,
        };
        for entry in listing.rows.iter().filter_map(|row| project.entry(&folder, row)) {
            match entry {
                SharedEntry::File(file) if file.id() == id => return Ok(*file),
                SharedEntry::File(_) => {}
                SharedEntry::Folder(folder) => steps.push_back(Step { project, folder, page: 0 }),
            }
        }
        if listing.received >= PAGE_ROWS {
            steps.push_front(Step { project, folder, page: page + 1 });
        }
    }
    Err(if steps.is_empty() { Error::NotFound(Thing::SharedFile) } else { Error::TooManyFolders })
}
