//! An issue with its context, outlined so that the budget goes to requirements first.

mod files;
mod gaps;

use serde_json::{Value, json};

use super::outline::{Fill, Outline, Outlined, Rank, Resume};
use super::unread::ToolCall;
use super::{Presenter, Reply, Shape};
use crate::backlog::{ChangedField, Comment, File, Id, Issue, IssueKey};
use crate::review::{Edit, IssueContext, LinkedPage, MentionedIssue, Requirement};
use files::FileContents;
pub(super) use gaps::unread_for;
use gaps::{ContextNote, comment_call, comments_call, issue_call, older_comments};

/// One issue of a result, whole or as a row. A row is made from its JSON with `into`.
pub struct ShownIssue {
    /// Fields may be added to it.
    pub json: Value,
    outline: Outline,
    /// The key, where the issue is whole.
    whole: Option<IssueKey>,
    notes: Vec<ContextNote>,
}

impl From<Value> for ShownIssue {
    fn from(json: Value) -> Self {
        Self { json, outline: Outline::default(), whole: None, notes: Vec::new() }
    }
}

impl Reply {
    pub fn of_issue(ShownIssue { json, outline, whole, notes }: ShownIssue) -> Self {
        Self::from(Outlined { json, outline }).noting(notes).about(whole)
    }

    /// A list of issues, the likeliest first. Over budget, whole ones are shortened rather than dropped, the first one last.
    pub fn of_issues(issues: Vec<ShownIssue>) -> Self {
        let (mut rows, mut keys, mut notes) = (Vec::new(), Vec::new(), Vec::new());
        for ShownIssue { json, mut outline, whole, notes: own_notes } in issues {
            outline.rank = if whole.is_some() && keys.is_empty() { Rank::Subject } else { Rank::Rest };
            rows.push(Outlined { json, outline });
            keys.extend(whole);
            notes.extend(own_notes);
        }
        let fill = if keys.is_empty() { Fill::FromStart } else { Fill::EveryRow };
        let reply = Self::from(Outlined::list(rows, Outline::default().filled(fill)))
            .noting(notes)
            .naming_what_is_cut();
        if keys.is_empty() { reply } else { reply.about(keys) }
    }
}

impl Presenter {
    pub fn whole_issue(&self, IssueContext { own, mut around, max_tokens }: IssueContext) -> ShownIssue {
        let key = own.issue.key().clone();
        let (mut unread, notes) = (Vec::new(), gaps::notes(&key, &around));
        let mut contents =
            FileContents::within(std::mem::take(&mut around.files), max_tokens / 3, &mut unread);
        unread.splice(0..0, around.gaps.into_iter().flat_map(unread_for));

        let mut whole = self.requirement(Shape::Issue, own, &mut contents);
        let mut parent = None;
        for ancestor in around.ancestors.into_iter().rev() {
            let mut child = self.requirement(Shape::Ancestor, ancestor, &mut contents);
            child.outline.rank = Rank::Parent;
            if let Some(grandparent) = parent.take() {
                child.set("parent", grandparent);
            }
            parent = Some(child);
        }
        if let Some(parent) = parent {
            whole.set("parent", parent);
        }
        let siblings =
            around.siblings.into_iter().map(|sibling| self.compact(Shape::Sibling, sibling.into_raw()));
        whole.set("siblings", Value::from_iter(siblings).into());
        let rows = |issues: Vec<Issue>| {
            Value::from_iter(issues.into_iter().map(|issue| self.issue_row(issue))).into()
        };
        whole.set("children", rows(around.children));
        whole.set("relatedIssues", rows(around.related));
        let mentioned = around.mentioned.into_iter().map(|mentioned| self.mentioned_issue(mentioned));
        whole.set(
            "mentionedIssues",
            Outlined::list(mentioned, Outline::new(Rank::Documents).filled(Fill::EveryRow)),
        );

        whole.outline.unread = Some(unread);
        ShownIssue { json: whole.json, outline: whole.outline, whole: Some(key), notes }
    }

    fn requirement(&self, shape: Shape, requirement: Requirement, contents: &mut FileContents) -> Outlined {
        let Requirement { issue, comments, pinned, notices, edits, pages, linked_files } = requirement;
        let key = issue.key().clone();
        let mut shown = self.outlined_issue(shape, issue.clone());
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
            shown.json["foldedNotices"] = notices.into();
        }
        let edits = Value::from_iter(edits.into_iter().map(|edit| self.edit(edit)));
        shown.set(
            "edits",
            Outlined { json: edits, outline: Outline::new(Rank::Discussion).filled(Fill::FromEnd) },
        );
        let pages = Vec::from_iter(pages.into_iter().map(|linked| self.linked_page(linked, contents)));
        shown.set(
            "linkedDocuments",
            Outlined::list(pages, Outline::new(Rank::Documents).filled(Fill::EveryRow)),
        );
        shown
    }

    fn outlined_issue(&self, shape: Shape, issue: Issue) -> Outlined {
        let outline = Outline::default()
            .read_by(issue.key().to_string(), issue_call(issue.key()), Resume::Cursor(Vec::new()))
            .with("summary", Outline::new(Rank::Subject))
            .with("description", Outline::new(Rank::Subject))
            .with("customFields", Outline::new(Rank::Subject));
        Outlined { json: self.compact(shape, issue.into_raw()), outline }
    }

    fn discussion(&self, issue: &IssueKey, comments: Vec<Comment>, pinned: &[Id]) -> Outlined {
        let row = |comment: Comment| {
            let id = comment.id();
            let rank = if pinned.contains(&id) { Rank::Subject } else { Rank::Discussion };
            let resume = Resume::Cursor(vec![format!("#{id}")]);
            let outline = Outline::new(rank).read_by(
                format!("Comment {id} of {issue}"),
                comment_call(issue, id),
                resume,
            );
            Outlined { json: self.remark(comment), outline }
        };
        let outline = Outline::new(Rank::Discussion).filled(Fill::FromEnd);
        let outline = outline.read_by(older_comments(issue), comments_call(issue), Resume::OlderComments);
        Outlined::list(comments.into_iter().map(row), outline)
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

    fn edit(&self, Edit { field, created, created_user, removed, added }: Edit) -> Value {
        let edit = json!({"field": field, "created": created, "createdUser": created_user, "removed": removed, "added": added});
        self.compact(Shape::Plain, edit)
    }

    fn linked_page(&self, linked: LinkedPage, contents: &mut FileContents) -> Outlined {
        let LinkedPage { page, project, comments, .. } = linked;
        let (id, attachments, shared_files) = (page.id().clone(), page.attachments(), page.shared_files());
        let outline = Outline::default()
            .read_by(gaps::page_name(&id), gaps::page_call(&id), Resume::Cursor(Vec::new()))
            .with(page.text_field(), Outline::new(Rank::Subject));
        let mut shown = Outlined { json: self.page(Shape::LinkedPage, page, project.as_ref()), outline };
        let owned =
            |files: Vec<File>| Vec::from_iter(files.into_iter().map(|file| (file, id.clone().into())));
        self.add_files(&mut shown, owned(attachments), owned(shared_files), contents);
        let call = ToolCall { tool: "get_document_comments", ..gaps::page_call(&id) };
        let outline = Outline::new(Rank::Discussion).read_by(
            format!("{}: comments", gaps::page_name(&id)),
            call,
            Resume::FromStart,
        );
        shown.set("comments", Outlined { json: self.document_comments(comments), outline });
        shown
    }

    fn mentioned_issue(&self, MentionedIssue { issue, comments }: MentionedIssue) -> Outlined {
        let key = issue.key().clone();
        let mut shown = self.outlined_issue(Shape::Mentioned, issue);
        shown.set("comments", self.discussion(&key, comments, &[]));
        shown
    }
}
