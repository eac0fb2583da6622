//! The files and pages of a context, each with its date, and those that were read with their passages.

use serde_json::{Value, json};

use crate::backlog::{File, FileOwner, text};
use crate::budget::Fill;
use crate::document::{ChangedBlock, Legend, Passages};
use crate::present::compact::Presenter;
use crate::present::file::FileContent;
use crate::present::node::{DOCUMENTS, Node, Resume};
use crate::present::shape::Shape;
use crate::present::unread::{Place, Source, Unread, Why};
use crate::review::{Chosen, ContextFile, FileChanges, Reason};

/// The fields of a file whose rows are parts that `get_file` can be asked for.
const LISTS_OF_PARTS: [&str; 4] = ["sheets", "slides", "pages", "diagrams"];

/// The passages that were chosen, until each has found its entry.
pub(super) struct Contents {
    pub chosen: Chosen,
    /// The marks in those that have.
    pub legend: Legend,
    /// The context's share of the result.
    pub max_tokens: usize,
}

impl Presenter {
    pub(super) fn add_files(
        &self,
        to: &mut Node,
        attachments: Vec<(File, FileOwner)>,
        shared_files: Vec<(File, FileOwner)>,
        contents: &mut Contents,
    ) {
        for (field, shape, files) in
            [("attachments", Shape::DatedFile, attachments), ("sharedFiles", Shape::Plain, shared_files)]
        {
            let entries = files.into_iter().map(|(file, owner)| {
                let source = Source::file(&owner, file.id(), file.name());
                let read = contents.chosen.files.extract_if(.., |read| read.file.is_same(&file)).next();
                let entry = Node::from(self.compact(shape, file.raw().clone()));
                match read {
                    Some(read) => self.with_passages(entry, read, source, contents),
                    None => entry.read_by(source, Resume::FromStart),
                }
            });
            to.set(field, Node::list(Fill::EveryRow, entries).ranked(DOCUMENTS));
        }
    }

    pub(super) fn found_file(&self, read: ContextFile, contents: &mut Contents) -> Node {
        let source = Source::file(read.file.owner(), read.file.id(), read.file.name());
        self.with_passages(self.shared_file_row(read.file.raw().clone()).into(), read, source, contents)
    }

    /// A part that does not fit is cut rather than dropped, and `unread` then leads to that part.
    fn with_passages(
        &self,
        mut entry: Node,
        read: ContextFile,
        file: Source,
        contents: &mut Contents,
    ) -> Node {
        let mut unread = left_out(&read.passages, &file);
        entry.set("changes", read.changes.map_or(Value::Null, |changes| self.changes(changes)));
        let content = FileContent::new(&read.passages.document, contents.max_tokens);
        contents.legend.merge(content.legend);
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
        // A scanned page among the passages matters more than the parts that do not seem to.
        let place = read.passages.did_not_fit.len();
        unread.splice(place..place, content.left_out.map(|omissions| source.unread(Why::Omitted(omissions))));
        entry.lacking(unread).read_by(file, Resume::FromStart)
    }

    fn changes(&self, FileChanges { from, changes, more }: FileChanges) -> Value {
        let rows = |blocks: Vec<ChangedBlock>| {
            Value::from_iter(blocks.into_iter().map(|block| json!({"in": block.place, "text": block.text})))
        };
        let changes = json!({
            "from": self.compact(Shape::DatedFile, from.raw().clone()),
            "unchanged": changes.is_same.then_some(true),
            "removed": rows(changes.removed),
            "added": rows(changes.added),
            "moreRows": (more > 0).then_some(more),
        });
        self.compact(Shape::Plain, changes)
    }
}

/// The parts that are not among the passages. Those that were wanted come first, so the entry's call goes there.
pub(super) fn left_out(passages: &Passages, whole: &Source) -> Vec<Unread> {
    let did_not_fit = passages.did_not_fit.iter().map(|name| (name, Why::DidNotFit));
    let unwanted = passages.unwanted.iter().map(|name| (name, Why::NotRead(Reason::NotRelevant)));
    let source = |name: &Option<String>| match name {
        Some(name) if passages.document.parts.iter().any(|part| part.name == *name) => {
            Source { place: Place::RestOfPart(name.clone()), ..whole.clone() }
        }
        Some(name) => whole.part(name),
        None => whole.clone(),
    };
    did_not_fit.chain(unwanted).map(|(name, why)| source(name).unread(why)).collect()
}
