//! What a context lacks: for a model in `unread`, and for a person in the note.

use serde_json::json;

use crate::backlog::{Id, IssueId, IssueKey, Link, PageId};
use crate::present::file::{file_name, get_file_call};
use crate::present::unread::{ToolCall, Unread};
use crate::review::{Gap, MAX_CHILDREN, Part, Reason, Surroundings};

#[derive(Debug, PartialEq, thiserror::Error)]
pub(super) enum ContextNote {
    #[error("The {part} of {of} could not be read: {cause}.")]
    Failed { part: &'static str, of: IssueKey, cause: String },
    #[error(
        "Few Backlog requests remain this minute, so the parts in unread were not read. Ask again in a minute."
    )]
    FewRequestsLeft,
    #[error("Older comments of {of}: get_issue_comments with maxId={before}.")]
    OlderComments { of: IssueKey, before: Id },
    #[error(
        "More children may exist: get_issues with parentIssueId={id}, sort=created, order=asc and offset={offset}."
    )]
    MoreChildren { id: IssueId, offset: usize },
    #[error("{0} has more siblings than are listed; get_issues with parentIssueId lists them all.")]
    MoreSiblings(IssueKey),
}

/// The notes of `issue`'s context. Unlike `unread`, they hold none of Backlog's text.
pub(super) fn notes(issue: &IssueKey, around: &Surroundings) -> Vec<ContextNote> {
    let mut notes = Vec::new();
    for Gap { part, reason } in &around.gaps {
        let note = match (part, reason) {
            (_, Reason::FewRequestsLeft) => ContextNote::FewRequestsLeft,
            (_, Reason::Failed { cause }) => {
                let (part, of) = match part {
                    Part::Comments { of, .. } | Part::Comment { of, .. } | Part::RestOfIssue(of) => {
                        ("comments", of)
                    }
                    Part::Parent { of, .. } => ("parent", of),
                    Part::Siblings { of, .. } => ("siblings", of),
                    Part::Children { of, .. } => ("children", of),
                    Part::Related { of } => ("related issues", of),
                    Part::Issue(_) => ("cited issues", issue),
                    Part::File { .. } => ("files", issue),
                    Part::Linked(..)
                    | Part::DocumentComments(_)
                    | Part::Outside(_)
                    | Part::FurtherLinks(_) => ("links", issue),
                };
                ContextNote::Failed { part, of: of.clone(), cause: cause.clone() }
            }
            (Part::Comments { of, before: Some(before) }, _) => {
                ContextNote::OlderComments { of: of.clone(), before: *before }
            }
            (Part::Children { id, offset, .. }, _) => ContextNote::MoreChildren { id: *id, offset: *offset },
            _ => continue,
        };
        if !notes.contains(&note) {
            notes.push(note);
        }
    }
    notes.extend(around.has_more_siblings.then(|| ContextNote::MoreSiblings(issue.clone())));
    notes
}

/// The entries for a gap. A document has two, since `get_document` does not return its comments.
pub(in crate::present) fn unread_for(gap: Gap) -> Vec<Unread> {
    let comments = match &gap.part {
        Part::Linked(Link::Document(id), _) if gap.reason != Reason::Unavailable => {
            Some(Gap { part: Part::DocumentComments(id.clone()), reason: gap.reason.clone() })
        }
        _ => None,
    };
    [gap].into_iter().chain(comments).map(unread).collect()
}

fn unread(Gap { part, reason }: Gap) -> Unread {
    let (what, call) = match part {
        Part::Comments { of, before: Some(id) } => {
            (older_comments(&of), Some(comments_call(&of).with("maxId", json!(id))))
        }
        Part::Comments { of, before: None } => (format!("The comments of {of}"), Some(comments_call(&of))),
        Part::Comment { of, id } => (format!("Comment {id} of {of}"), Some(comment_call(&of, id))),
        Part::Parent { of, id } => {
            (format!("The parent of {of}"), Some(ToolCall::new("get_issue", json!({"issueId": id}))))
        }
        Part::Siblings { of, parent } => {
            (format!("The siblings of {of}"), Some(children_call(&of, parent, 0)))
        }
        Part::Children { of, id, offset: 0 } => {
            (format!("The children of {of}"), Some(children_call(&of, id, 0)))
        }
        Part::Children { of, id, offset } => {
            (format!("More children of {of}"), Some(children_call(&of, id, offset)))
        }
        Part::Related { of } => (
            format!("The related issues of {of}"),
            Some(ToolCall { tool: "get_related_issues", ..issue_call(&of) }),
        ),
        Part::Issue(key) => (format!("{key}, which the text cites"), Some(issue_call(&key))),
        Part::RestOfIssue(key) => {
            (format!("Other comments or files of {key}, which the text cites"), Some(issue_call(&key)))
        }
        Part::Linked(link, written) => {
            let call = link_call(link, &written);
            (written, call)
        }
        Part::DocumentComments(id) => {
            let id = PageId::Document(id);
            (
                format!("{}: comments", page_name(&id)),
                Some(ToolCall { tool: "get_document_comments", ..page_call(&id) }),
            )
        }
        Part::File { owner, id, name } => (file_name(&name), Some(get_file_call(&owner, id))),
        Part::Outside(link) => (link, None),
        Part::FurtherLinks(of) => (format!("The later links in {of}"), None),
    };
    let why = match &reason {
        Reason::Failed { cause } => cause.clone(),
        Reason::Unavailable => {
            "It does not exist, the API key's user cannot see it, or it is outside the allowed projects"
                .into()
        }
        Reason::FewRequestsLeft => "Few Backlog requests remain this minute".into(),
        Reason::OverLimit => "Beyond what one answer holds".into(),
        Reason::NotFollowed => "Read only on request".into(),
        Reason::Outside => "No tool here can read it".into(),
        Reason::Image => "An image that the text refers to".into(),
        Reason::Superseded => "A newer file has the same name".into(),
        Reason::Unreadable(reason) => format!("The content is not shown: {reason}"),
    };
    Unread { what, why, call: call.filter(|_| reason != Reason::Unavailable) }
}

fn link_call(link: Link, written: &str) -> Option<ToolCall> {
    Some(match link {
        Link::Document(id) => page_call(&PageId::Document(id)),
        Link::Wiki(id) => page_call(&PageId::Wiki(id)),
        Link::WikiNamed(project, name) if !written.contains("://") => {
            ToolCall::new("get_wiki_pages", json!({"projectKey": project, "keyword": name.as_written()}))
        }
        Link::WikiNamed(..) => ToolCall::new("get_wiki", json!({"wikiId": written})),
        Link::SharedPath(project, names) if !names.last().is_some_and(|name| name.contains('.')) => {
            ToolCall::new("get_shared_files", json!({"projectKey": project, "path": names.join("/")}))
        }
        Link::SharedPath(..) | Link::SharedFile(_) | Link::DocumentFile(..) => {
            ToolCall::new("get_file", json!({"url": written}))
        }
        Link::PullRequest { project, repo, number, comment: Some(id) } => {
            let arguments = json!({"projectKey": project, "repoName": repo, "number": number});
            only_comment(ToolCall::new("get_pull_request_comments", arguments), id)
        }
        _ => return None,
    })
}

pub(super) fn older_comments(of: &IssueKey) -> String {
    format!("Older comments of {of}")
}

pub(super) fn issue_call(key: &IssueKey) -> ToolCall {
    ToolCall::new("get_issue", json!({"issueKey": key.to_string()}))
}

pub(super) fn comments_call(of: &IssueKey) -> ToolCall {
    ToolCall { tool: "get_issue_comments", ..issue_call(of) }.with("count", 100)
}

pub(super) fn comment_call(of: &IssueKey, id: Id) -> ToolCall {
    only_comment(ToolCall { tool: "get_issue_comments", ..issue_call(of) }, id)
}

/// The bounds themselves are left out of the answer.
fn only_comment(call: ToolCall, id: Id) -> ToolCall {
    call.with("minId", id.0.get() - 1).with("maxId", id.0.get().saturating_add(1))
}

/// The same search as the context's own, so that its offset means the same.
fn children_call(relative: &IssueKey, parent: IssueId, offset: usize) -> ToolCall {
    let search = json!({
        "projectKey": [relative.project], "parentIssueId": [parent], "sort": "created", "order": "asc", "offset": offset, "count": MAX_CHILDREN,
    });
    ToolCall::new("get_issues", search)
}

pub(super) fn page_name(id: &PageId) -> String {
    match id {
        PageId::Document(id) => format!("Document {id}"),
        PageId::Wiki(id) => format!("Wiki page {id}"),
    }
}

pub(super) fn page_call(id: &PageId) -> ToolCall {
    match id {
        PageId::Document(id) => ToolCall::new("get_document", json!({"documentId": id})),
        PageId::Wiki(id) => ToolCall::new("get_wiki", json!({"wikiId": id})),
    }
}
