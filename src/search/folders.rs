//! Walking a folder of shared files. Backlog lists one folder a request and searches no names, so the folders
//! whose names promise most are opened first.

use futures_util::future::join_all;

use crate::backlog::{
    AllowedFile, Class, Error, FileOwner, FolderPage, FolderPath, Project, Result, Session, SharedEntry,
};
use crate::document::comparable;
use crate::passages::{Change, names, rank_names};

/// Listings that are asked for together.
const AT_ONCE: usize = 8;
/// What a folder gains for a name such as 設計, and loses for each level that it lies deeper.
const LIKE_A_SPECIFICATION: f32 = 0.3;
const DEEPER: f32 = 0.05;
const OUTDATED: f32 = -10.0;
const LISTINGS_FOR_A_KEYWORD: usize = 55;

pub struct Walk {
    project: Project,
    pub start: FolderPath,
    pub files: Vec<AllowedFile>,
    pub folders: Vec<(FolderPath, serde_json::Value)>,
    /// The folders that were not listed, or not to their end.
    pub unopened: Vec<FolderPath>,
    /// The first failure that left a folder among those.
    pub failure: Option<Error>,
    pub listings: usize,
    /// The pages of folders that came from the cache.
    cached: Vec<(FolderPath, usize)>,
}

struct Step {
    folder: FolderPath,
    page: usize,
    promise: f32,
}

impl Walk {
    /// Reads at most `max_listings`, and stops once `is_enough` says so of the files that it has met. A cached
    /// listing counts too, so that a call gives the same answer warm or cold.
    pub async fn below(
        session: &Session,
        project: Project,
        start: FolderPath,
        wanted: &Change<'_>,
        max_listings: usize,
        is_enough: impl Fn(&[AllowedFile]) -> bool,
    ) -> Result<Self> {
        let mut waiting = vec![Step { folder: start.clone(), page: 0, promise: 0.0 }];
        let (files, folders, unopened, cached) = Default::default();
        let mut walk = Self { project, start, files, folders, unopened, failure: None, listings: 0, cached };
        while !waiting.is_empty()
            && walk.listings < max_listings
            && walk.failure.is_none()
            && !is_enough(&walk.files)
        {
            if walk.listings > 0 && session.is_scarce(Class::Read) {
                session.record_shortfall(crate::logging::Outcome::RateLimited);
                break;
            }
            waiting.sort_by(|a, b| b.promise.total_cmp(&a.promise));
            // Near the end, fewer at once, so that what they show can still be followed down.
            let count = AT_ONCE.min((max_listings - walk.listings).div_ceil(3)).min(waiting.len());
            let steps = Vec::from_iter(waiting.drain(..count));
            let pages =
                join_all(steps.iter().map(|step| walk.project.recent_folder_page(&step.folder, step.page)))
                    .await;
            for (step, page) in steps.into_iter().zip(pages) {
                walk.listings += 1;
                match page {
                    Ok(page) => waiting.extend(walk.take_in(step, page, wanted)),
                    Err(error) if walk.listings == 1 => return Err(error),
                    Err(error) => {
                        walk.failure.get_or_insert(error);
                        walk.unopened.push(step.folder);
                    }
                }
            }
        }
        walk.unopened.extend(waiting.into_iter().map(|step| step.folder));
        Ok(walk)
    }

    /// Returns the next steps. A folder inherits the promise of the one above, so a good branch is followed to its end.
    fn take_in(&mut self, step: Step, page: FolderPage, wanted: &Change<'_>) -> Vec<Step> {
        self.cached.extend(page.is_cached.then(|| (step.folder.clone(), step.page)));
        let known = self.folders.len();
        for (entry, row) in page.entries {
            match entry {
                SharedEntry::File(file) => self.files.push(*file),
                SharedEntry::Folder(folder) => self.folders.push((folder, row)),
            }
        }
        let folders = &self.folders[known..];
        let names = Vec::from_iter(
            folders.iter().map(|(folder, _)| folder.names().last().map_or("", String::as_str)),
        );
        let promise = |(name, score): (&&str, f32)| match names::is_specification(name) {
            _ if names::is_outdated_folder(name) => OUTDATED,
            _ if wanted.has_no_use_for(name) => -LIKE_A_SPECIFICATION,
            true => score + LIKE_A_SPECIFICATION,
            false => score,
        };
        let promises = names.iter().zip(rank_names(&names, wanted)).map(promise);
        let mut steps = Vec::from_iter(folders.iter().zip(promises).map(|((folder, _), promise)| Step {
            folder: folder.clone(),
            page: 0,
            promise: step.promise + promise - DEEPER,
        }));
        steps.extend(page.has_more.then(|| Step { page: step.page + 1, ..step }));
        steps
    }

    /// Lists the folders of these files again where their listing was cached. A file's date tells whether what was
    /// read of it before still holds, so it must be today's.
    pub async fn refresh(&mut self, files: &[AllowedFile]) {
        let is_wanted = |(folder, _): &mut (FolderPath, usize)| {
            files.iter().any(|file| folder_of(file) == Some(&*folder))
        };
        let stale = Vec::from_iter(self.cached.extract_if(.., is_wanted));
        let pages =
            join_all(stale.iter().map(|(folder, page)| self.project.folder_page(folder, *page))).await;
        self.files.retain(|file| !stale.iter().any(|(folder, _)| folder_of(file) == Some(folder)));
        for ((folder, _), page) in stale.into_iter().zip(pages) {
            match page {
                Ok(page) => {
                    self.files.extend(page.entries.into_iter().filter_map(|(entry, _)| match entry {
                        SharedEntry::File(file) => Some(*file),
                        SharedEntry::Folder(_) => None,
                    }))
                }
                Err(error) => {
                    self.failure.get_or_insert(error);
                    self.unopened.push(folder);
                }
            }
        }
    }

    pub fn project(&self) -> &Project {
        &self.project
    }

    /// The names of the folders between the start and a file.
    pub fn folders_above<'a>(&self, file: &'a AllowedFile) -> &'a [String] {
        folder_of(file).and_then(|folder| folder.names().get(self.start.names().len()..)).unwrap_or_default()
    }
}

pub fn folder_of(file: &AllowedFile) -> Option<&FolderPath> {
    match file.owner() {
        FileOwner::Folder(_, folder) => Some(folder),
        _ => None,
    }
}

/// A walk that has only the files and folders whose names hold every word of `keyword`.
pub async fn find_by_name(
    session: &Session,
    project: Project,
    start: FolderPath,
    keyword: &str,
) -> Result<Walk> {
    let words = Vec::from_iter(keyword.split_whitespace().map(comparable));
    let holds = |name: &str| words.iter().all(|word| comparable(name).contains(word));
    let wanted = Change::of_words(keyword);
    let mut walk = Walk::below(session, project, start, &wanted, LISTINGS_FOR_A_KEYWORD, |_| false).await?;
    walk.files.retain(|file| holds(file.name()));
    walk.folders.retain(|(folder, _)| folder.names().last().is_some_and(|name| holds(name)));
    if let Some(error) = &walk.failure {
        session.record_partial_failure(error);
    }
    Ok(walk)
}
