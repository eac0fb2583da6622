//! What a context lacks: for a model in `unread`, and for a person in the note.

use crate::backlog::{Id, IssueId, IssueKey, Link, PageId};
use crate::formats::Unreadable;
use crate::passages::names::stem;
use crate::present::follow_up::FollowUp;
use crate::present::unread::{Source, Unread, Why};
use crate::review::{Gap, Part, Reason, Surroundings};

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
                    Part::Comments { of, .. }
                    | Part::Comment { of, .. }
                    | Part::RestOfIssue(of)
                    | Part::RestOfNeighbour(of) => ("comments", of),
                    Part::Parent { of, .. } => ("parent", of),
                    Part::Siblings { of, .. } => ("siblings", of),
                    Part::Children { of, .. } => ("children", of),
                    Part::Related { of } => ("related issues", of),
                    Part::Issue(_) | Part::Rows(_) => ("cited issues", issue),
                    Part::Citing(of) => ("citing issues", of),
                    Part::PullRequests { of, .. } => ("pull requests", of),
                    Part::File { .. } | Part::Folder { .. } | Part::NamedFile { .. } => ("files", issue),
                    Part::ChildPages { .. } | Part::PageEdits(_) => ("links", issue),
                    Part::Linked(..)
                    | Part::DocumentComments(_)
                    | Part::Outside(_)
                    | Part::FurtherLinks(_)
                    | Part::FurtherLinksOfPage(_) => ("links", issue),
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
    notes.extend(around.relatives.has_more_siblings.then(|| ContextNote::MoreSiblings(issue.clone())));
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
    let children =
        |of: &IssueKey, parent, offset| FollowUp::Children { project: of.project.clone(), parent, offset };
    let mut source = match part {
        Part::Comments { of, before: None } => {
            Source::new(format!("The comments of {of}"), FollowUp::Comments { of, before: None })
        }
        Part::Comments { of, before } => Source::older_comments(&of, before),
        Part::Comment { of, id } => Source::comment(&of, id),
        Part::Parent { of, id } => Source::new(format!("The parent of {of}"), FollowUp::IssueById(id)),
        Part::Siblings { of, parent } => {
            Source::new(format!("The siblings of {of}"), children(&of, parent, 0))
        }
        Part::Children { of, id, offset: 0 } => {
            Source::new(format!("The children of {of}"), children(&of, id, 0))
        }
        Part::Children { of, id, offset } => {
            Source::new(format!("More children of {of}"), children(&of, id, offset))
        }
        Part::Related { of } => {
            Source::new(format!("The related issues of {of}"), FollowUp::RelatedIssues(of))
        }
        Part::Issue(key) => Source::new(format!("{key}, which the text cites"), FollowUp::Issue(key)),
        Part::RestOfIssue(key) => Source::new(
            format!("Other comments or files of {key}, which the text cites"),
            FollowUp::Issue(key),
        ),
        Part::RestOfNeighbour(key) => {
            Source::new(format!("Other comments or files of {key}"), FollowUp::Issue(key))
        }
        Part::Rows(keys) => {
            let listed = Vec::from_iter(keys.iter().map(ToString::to_string)).join(", ");
            Source::new(
                format!("The description and comments of {listed}"),
                keys.into_iter().next().map(FollowUp::Issue),
            )
        }
        Part::Citing(key) => Source::new(format!("Issues that cite {key}"), FollowUp::IssuesCiting(key)),
        Part::PullRequests { of, id, repo } => {
            let what = format!("The pull requests of {of} in {repo}");
            Source::new(what, FollowUp::PullRequestsOf { project: of.project, repo, issue: id })
        }
        Part::FurtherLinksOfPage(id) => {
            let page = Source::page(&id);
            Source { what: format!("{}: its later links", page.what), ..page }
        }
        Part::Linked(link, written) => Source::new(&written, FollowUp::for_link(link, &written)),
        Part::DocumentComments(id) => Source::document_comments(&id),
        Part::File { owner, id, name } => Source::file(&owner, id, &name),
        Part::Folder { project, path, files, examples, unopened } => {
            let mut what = format!("The folder {path}: {files} other files");
            if !examples.is_empty() {
                what += &format!(", such as {}", examples.join(", "));
            }
            if unopened > 0 {
                what += &format!("; {unopened} folders were not opened");
            }
            Source::new(what, FollowUp::Folder { project, path, keyword: None })
        }
        Part::NamedFile { project, name } => {
            let keyword = Some(stem(&name).to_owned());
            Source::new(
                format!("{name}, which the text names"),
                FollowUp::Folder { project, path: "/".into(), keyword },
            )
        }
        Part::ChildPages { of, pages } => {
            const NAMED: usize = 8;
            let named =
                Vec::from_iter(pages.iter().take(NAMED).map(|page| format!("{} ({})", page.title, page.id)));
            let more = pages.len().checked_sub(NAMED).filter(|count| *count > 0);
            let more = more
                .map(|count| format!(" and {count} more, which get_document_tree lists"))
                .unwrap_or_default();
            let first = pages.first().map(|page| FollowUp::Page(PageId::Document(page.id.clone())));
            Source::new(format!("The pages below document {of}: {}{more}", named.join(", ")), first)
        }
        Part::PageEdits(id) => Source::new(format!("Wiki page {id}: earlier edits"), None),
        Part::Outside(link) => Source::new(link, None),
        Part::FurtherLinks(of) => Source::new(format!("The later links in {of}"), None),
    };
    if matches!(reason, Reason::Unavailable | Reason::Unreadable(Unreadable::UnknownKind)) {
        source.call = None;
    }
    source.unread(Why::NotRead(reason))
}
