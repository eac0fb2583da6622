//! The files of a context, each with its date, and a few with their content.

use serde_json::{Map, Value};

use crate::backlog::{File, FileOwner, Id};
use crate::present::file::{FileContent, file_name, get_file_call};
use crate::present::fit::{Cut, fit};
use crate::present::outline::{Fill, Outline, Outlined, Rank, Resume};
use crate::present::unread::Unread;
use crate::present::{Presenter, Shape};
use crate::review::ContextFile;
use crate::text::tokens::cost;

/// With less than this, a file's content says too little to be worth its tokens.
const LEAST_CONTENT: usize = 100;

struct Content {
    id: Id,
    name: String,
    fields: Map<String, Value>,
}

/// The content of the files that were read, until each has found its entry.
pub(super) struct FileContents(Vec<Content>);

impl FileContents {
    /// Cuts the files to `budget` together. What that or a reader leaves out is added to `unread`.
    pub fn within(files: Vec<ContextFile>, budget: usize, unread: &mut Vec<Unread>) -> Self {
        let equal_share = budget / files.len().max(1);
        let mut files: Vec<_> = files
            .into_iter()
            .map(|read| (read.file, FileContent::new(read.extracted, equal_share)))
            .collect();
        // The smallest come first, and pass on what they do not need.
        files.sort_by_cached_key(|(_, content)| cost(&content.fields, budget));
        let (mut left, mut contents) = (budget, Vec::new());
        for (waiting, (file, content)) in (1..=files.len()).rev().zip(files) {
            let (what, call, share) =
                (file_name(file.name()), get_file_call(file.owner(), file.id()), left / waiting);
            let mut fields = Value::from(content.fields);
            if cost(&fields, share) > share {
                let share = if share < LEAST_CONTENT { 0 } else { share * 19 / 20 };
                fields = fit(&fields, Cut { path: Vec::new(), offset: 0 }, &Outline::default(), share).0;
                unread.push(Unread::cut(what, Some(call)));
            } else if let Some(why) = content.left_out {
                unread.push(Unread { what, why, call: Some(call) });
            }
            left = left.saturating_sub(cost(&fields, budget));
            if let Value::Object(fields) = fields {
                contents.push(Content { id: file.id(), name: file.name().to_owned(), fields });
            }
        }
        Self(contents)
    }

    fn take(&mut self, file: &File) -> Option<Content> {
        let at = self.0.iter().position(|content| content.id == file.id() && content.name == file.name())?;
        Some(self.0.remove(at))
    }
}

impl Presenter {
    pub(super) fn add_files(
        &self,
        to: &mut Outlined,
        attachments: Vec<(File, FileOwner)>,
        shared_files: Vec<(File, FileOwner)>,
        contents: &mut FileContents,
    ) {
        for (field, shape, files) in
            [("attachments", Shape::DatedFile, attachments), ("sharedFiles", Shape::Plain, shared_files)]
        {
            let entry = |(file, owner): (File, FileOwner)| {
                let (mut json, content) = (self.compact(shape, file.raw().clone()), contents.take(&file));
                let call = get_file_call(&owner, file.id());
                if let (Some(fields), Some(content)) = (json.as_object_mut(), content) {
                    fields.extend(content.fields);
                }
                Outlined {
                    json,
                    outline: Outline::default().read_by(file_name(file.name()), call, Resume::FromStart),
                }
            };
            to.set(
                field,
                Outlined::list(
                    files.into_iter().map(entry),
                    Outline::new(Rank::Documents).filled(Fill::EveryRow),
                ),
            );
        }
    }
}
