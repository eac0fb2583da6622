//! The files of a context, each with its date, and a few with their content.

use serde_json::Value;

use crate::backlog::{File, FileOwner, text};
use crate::budget::Fill;
use crate::present::compact::Presenter;
use crate::present::file::FileContent;
use crate::present::node::{DOCUMENTS, Node, Resume};
use crate::present::shape::Shape;
use crate::present::unread::{Source, Why};
use crate::review::ContextFile;

/// The fields of a file whose rows are parts that `get_file` can be asked for.
const LISTS_OF_PARTS: [&str; 4] = ["sheets", "slides", "pages", "diagrams"];

/// The files that were read, until each has found its entry.
pub(super) struct FileContents {
    pub files: Vec<ContextFile>,
    /// The context's share of the result.
    pub max_tokens: usize,
}

impl FileContents {
    fn take(&mut self, file: &File) -> Option<FileContent> {
        let at = self
            .files
            .iter()
            .position(|read| read.file.id() == file.id() && read.file.name() == file.name())?;
        Some(FileContent::new(self.files.remove(at).extracted, self.max_tokens))
    }
}

impl Presenter {
    pub(super) fn add_files(
        &self,
        to: &mut Node,
        attachments: Vec<(File, FileOwner)>,
        shared_files: Vec<(File, FileOwner)>,
        contents: &mut FileContents,
    ) {
        for (field, shape, files) in
            [("attachments", Shape::DatedFile, attachments), ("sharedFiles", Shape::Plain, shared_files)]
        {
            let entries = files.into_iter().map(|(file, owner)| {
                let source = Source::file(&owner, file.id(), file.name());
                let mut entry = Node::from(self.compact(shape, file.raw().clone()));
                if let Some(content) = contents.take(&file) {
                    entry = with_content(entry, content, &source);
                }
                entry.read_by(source, Resume::FromStart)
            });
            to.set(field, Node::list(Fill::EveryRow, entries).ranked(DOCUMENTS));
        }
    }
}

/// A part that does not fit is cut rather than dropped, and `unread` then leads to that part.
fn with_content(mut entry: Node, content: FileContent, file: &Source) -> Node {
    for (name, value) in content.fields {
        let field = match value {
            Value::Array(parts) if LISTS_OF_PARTS.contains(&name.as_str()) => {
                let part = |part: Value| {
                    let source = file.part(text(&part, "name"));
                    Node::from(part).read_by(source, Resume::FromStart)
                };
                Node::list(Fill::EveryRow, parts.into_iter().map(part))
            }
            value => value.into(),
        };
        entry.set(&name, field);
    }
    let source = content.part_left_out.map_or_else(|| file.clone(), |part| file.part(&part));
    entry.lacking(content.left_out.map(|omissions| source.unread(Why::Omitted(omissions))))
}
