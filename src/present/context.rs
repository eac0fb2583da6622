//! An issue with its context, ranked so that the budget goes to requirements first.

mod files;
mod gaps;

use serde_json::{Value, json};

use super::marks::explain_marks;
use super::node::{DISCUSSION, DOCUMENTS, Node, PARENT, Resume};
use super::unread::Source;
use super::{Presenter, Reply, Shape};
use crate::backlog::{ChangedField, Comment, File, Id, Issue, IssueKey, PageId};
use crate::budget::{Fill, Rank};
use crate::document::{Legend, Passages};
use crate::review::{Edit, FoundContent, FoundDocument, IssueContext, LinkedPage, Neighbour, Requirement};
use files::Contents;
use gaps::ContextNote;
pub(super) use gaps::unread_for;

/// One issue of a result, whole or as a row. A row is made from its JSON with `into`.
pub struct ShownIssue {
    /// Fields may be added to it.
    pub(super) node: Node,
    /// The key, where the issue is whole.
    whole: Option<IssueKey>,
    notes: Vec<ContextNote>,
}

impl From<Value> for ShownIssue {
    fn from(json: Value) -> Self {
        Self { node: json.into(), whole: None, notes: Vec::new() }
    }
}

impl Reply {
    pub fn of_issue(ShownIssue { mut node, whole, notes }: ShownIssue) -> Self {
        explain_marks(Some(&mut node).filter(|node| node.lists_unread()));
        Self::of(node).noting(notes).about(whole)
    }

    /// A list of issues, the likeliest first. Over budget, whole ones are shortened rather than dropped, the first one last.
    pub fn of_issues(issues: Vec<ShownIssue>) -> Self {
        let (mut rows, mut keys, mut notes) = (Vec::new(), Vec::new(), Vec::new());
        for ShownIssue { node, whole, notes: own_notes } in issues {
            rows.push(node.ranked(if whole.is_some() && keys.is_empty() {
                Rank::SUBJECT
            } else {
                Rank::REST
            }));
            keys.extend(whole);
            notes.extend(own_notes);
        }
        explain_marks(rows.iter_mut().filter(|row| row.lists_unread()));
        let fill = if keys.is_empty() { Fill::FromStart } else { Fill::EveryRow };
        let reply = Self::of(Node::list(fill, rows)).noting(notes).naming_what_is_cut();
        if keys.is_empty() { reply } else { reply.about(keys) }
    }
}

impl Presenter {
    pub fn whole_issue(&self, IssueContext { own, around, max_tokens }: IssueContext) -> ShownIssue {
        let key = own.issue.key().clone();
        let notes = gaps::notes(&key, &around);
        let mut contents = Contents { chosen: around.documents, legend: Legend::default(), max_tokens };

        let mut whole = self.requirement(Shape::Issue, own, &mut contents);
        let mut parent = None;
        for ancestor in around.ancestors.into_iter().rev() {
            let mut child = self.requirement(Shape::Ancestor, ancestor, &mut contents).ranked(PARENT);
            if let Some(grandparent) = parent.take() {
                child.set("parent", grandparent);
            }
            parent = Some(child);
        }
        if let Some(parent) = parent {
            whole.set("parent", parent);
        }
        let siblings = around
            .relatives
            .siblings
            .into_iter()
            .map(|sibling| self.compact(Shape::Sibling, sibling.into_raw()));
        whole.set("siblings", Value::from_iter(siblings));
        for (field, shape, neighbours) in [
            ("children", Shape::Relative, around.relatives.children),
            ("relatedIssues", Shape::Relative, around.relatives.related),
            ("mentionedIssues", Shape::Mentioned, around.mentioned),
            ("citedBy", Shape::Mentioned, around.cited_by),
        ] {
            let rows = neighbours.into_iter().map(|neighbour| self.neighbour(shape, neighbour));
            whole.set(field, Node::list(Fill::EveryRow, rows).ranked(DOCUMENTS));
        }
        let found = std::mem::take(&mut contents.chosen.found);
        let found = found.into_iter().map(|found| self.found_document(found, &mut contents));
        whole.set("foundDocuments", Node::list(Fill::EveryRow, found).ranked(DOCUMENTS));
        whole.set("marks", Node::from(json!(contents.legend.sentence())).ranked(DISCUSSION));
        let pull_requests = self.compact(Shape::Plain, json!(around.pull_requests));
        whole.set("pullRequests", Node::from(pull_requests).ranked(DISCUSSION));

        let node = match self.is_compact() {
            true => whole.lacking(around.gaps.into_iter().flat_map(unread_for)).listing_unread(),
            false => whole,
        };
        ShownIssue { node, whole: Some(key), notes }
    }

    fn requirement(&self, shape: Shape, requirement: Requirement, contents: &mut Contents) -> Node {
        let Requirement { issue, comments, pinned, notices, edits, pages, linked_files } = requirement;
        let key = issue.key().clone();
        let mut shown = self.issue_node(shape, issue.clone());
        if !self.is_compact() {
            return shown;
        }
        let owned =
            |files: Vec<File>| Vec::from_iter(files.into_iter().map(|file| (file, key.clone().into())));
        let mut shared_files = owned(issue.shared_files());
        for file in linked_files {
            if !shared_files.iter().any(|(listed, _)| listed.id() == file.id()) {
                shared_files.push((File::clone(&file), file.owner().clone()));
            }
        }
        self.add_files(&mut shown, owned(issue.attachments()), shared_files, contents);
        shown.set("comments", self.discussion(&key, comments, &pinned));
        if notices > 0 {
            shown.set("foldedNotices", json!(notices));
        }
        let edits = edits.into_iter().map(|edit| self.edit(edit).into());
        shown.set("edits", Node::list(Fill::FromEnd, edits).ranked(DISCUSSION));
        let pages = pages.into_iter().map(|linked| {
            let passages = contents.chosen.pages.extract_if(.., |(id, _)| id == linked.page.id()).next();
            self.linked_page(linked, passages.map(|(_, passages)| passages), contents)
        });
        shown.set("linkedDocuments", Node::list(Fill::EveryRow, pages).ranked(DOCUMENTS));
        shown
    }

    fn issue_node(&self, shape: Shape, issue: Issue) -> Node {
        let source = Source::issue(issue.key());
        Node::from(self.compact(shape, issue.into_raw()))
            .ranking(&["summary", "description", "customFields"], Rank::SUBJECT)
            .read_by(source, Resume::Cursor(Vec::new()))
    }

    fn discussion(&self, issue: &IssueKey, comments: Vec<Comment>, pinned: &[Id]) -> Node {
        let row = |comment: Comment| {
            let id = comment.id();
            Node::from(self.remark(comment))
                .ranked(if pinned.contains(&id) { Rank::SUBJECT } else { DISCUSSION })
                .read_by(Source::comment(issue, id), Resume::Cursor(vec![format!("#{id}")]))
        };
        Node::list(Fill::FromEnd, comments.into_iter().map(row))
            .ranked(DISCUSSION)
            .read_by(Source::older_comments(issue, None), Resume::OlderComments)
    }

    fn remark(&self, comment: Comment) -> Value {
        let added = comment
            .changes()
            .filter(|change| change.field() == ChangedField::Attachment && !change.new_value().is_empty());
        let added = Value::from_iter(
            added.map(|change| json!({"id": change.attachment_id(), "name": change.new_value()})),
        );
        let updated = comment.is_edited().then(|| comment.raw()["updated"].clone());
        let remark = self.adding(self.compact(Shape::Remark, comment.into_raw()), "updated", updated);
        self.adding(remark, "attachments", self.compact(Shape::File, added))
    }

    pub(super) fn edit(&self, Edit { field, created, created_user, removed, added }: Edit) -> Value {
        let edit = json!({"field": field, "created": created, "createdUser": created_user, "removed": removed, "added": added});
        self.compact(Shape::Plain, edit)
    }

    fn found_document(
        &self,
        FoundDocument { origin, content }: FoundDocument,
        contents: &mut Contents,
    ) -> Node {
        let mut shown = match content {
            FoundContent::File(file) => self.found_file(*file, contents),
            FoundContent::Page(linked, passages) => self.linked_page(*linked, Some(*passages), contents),
        };
        shown.set("foundIn", json!(origin));
        shown
    }

    fn linked_page(&self, linked: LinkedPage, passages: Option<Passages>, contents: &mut Contents) -> Node {
        let LinkedPage { mut page, project, comments, edits, linked_from, .. } = linked;
        let (mut resume, mut unread) = (Resume::Cursor(Vec::new()), Vec::new());
        // A cursor counts in the whole text.
        if let Some(passages) = passages.filter(|passages| passages.document.is_selection) {
            (resume, unread) = (Resume::FromStart, files::left_out(&passages, &Source::page(page.id())));
            page = page.with_text(passages.document.to_text());
        }
        let (id, attachments, shared_files) = (page.id().clone(), page.attachments(), page.shared_files());
        let text_field = page.text_field();
        let mut shown = Node::from(self.page(Shape::LinkedPage, page, project.as_ref()))
            .ranking(&[text_field], Rank::SUBJECT)
            .lacking(unread)
            .read_by(Source::page(&id), resume);
        let edits = edits.into_iter().map(|edit| self.edit(edit).into());
        shown.set("edits", Node::list(Fill::FromEnd, edits).ranked(DISCUSSION));
        shown.set("linkedFrom", json!(linked_from.map(|id| Source::page(&id).what)));
        let owned =
            |files: Vec<File>| Vec::from_iter(files.into_iter().map(|file| (file, id.clone().into())));
        self.add_files(&mut shown, owned(attachments), owned(shared_files), contents);
        if let PageId::Document(id) = &id {
            let comments = Node::from(self.document_comments(comments)).ranked(DISCUSSION);
            shown.set("comments", comments.read_by(Source::document_comments(id), Resume::FromStart));
        }
        shown
    }

    fn neighbour(&self, shape: Shape, Neighbour { issue, comments }: Neighbour) -> Node {
        let Some(comments) = comments else { return self.issue_row(issue).into() };
        let key = issue.key().clone();
        let mut shown = self.issue_node(shape, issue);
        shown.set("comments", self.discussion(&key, comments, &[]));
        shown
    }
}
