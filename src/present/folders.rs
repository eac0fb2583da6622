//! Shared files as rows.

use serde_json::Value;

use super::compact::Presenter;
use super::follow_up::FollowUp;
use super::reply::Reply;
use super::shape::Shape;
use super::unread::{Source, Why};
use crate::review::Reason;
use crate::search::Walk;

/// Each of the first folders that were not searched has its call, and the rest share one.
const FOLDERS_NAMED: usize = 10;

impl Presenter {
    /// A file or a folder in a listing of shared files.
    pub fn shared_file_row(&self, mut row: Value) -> Value {
        if let (true, Some(fields)) = (self.is_compact(), row.as_object_mut()) {
            fields
                .retain(|name, _| ["id", "type", "dir", "name", "size", "updated"].contains(&name.as_str()));
        }
        self.compact(Shape::Plain, row)
    }

    /// What a search by name found below a folder.
    pub fn files_by_name(&self, walk: Walk, keyword: &str) -> Reply {
        let project = walk.project().key();
        let search = |path: String, keyword: Option<&str>| FollowUp::Folder {
            project: project.clone(),
            path,
            keyword: keyword.map(str::to_owned),
        };
        let named = walk.unopened.iter().take(FOLDERS_NAMED);
        let named = named.map(|folder| {
            Source::new(format!("The folder {folder}"), search(folder.to_string(), Some(keyword)))
        });
        let others = walk.unopened.len().checked_sub(FOLDERS_NAMED).filter(|count| *count > 0);
        let others = others
            .map(|count| Source::new(format!("{count} more folders"), search(walk.start.to_string(), None)));
        let unread =
            Vec::from_iter(named.chain(others).map(|source| source.unread(Why::NotRead(Reason::OverLimit))));
        let rows = walk.files.iter().map(|file| file.raw()).chain(walk.folders.iter().map(|(_, row)| row));
        Reply::new(Value::from_iter(rows.map(|row| self.shared_file_row(row.clone())))).with_unread(unread)
    }
}
