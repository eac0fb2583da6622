//! The calls that a result may suggest.

use serde_json::{Map, Value, json};

use crate::backlog::{DocumentId, FileOwner, Id, IssueId, IssueKey, Link, PageId, ProjectKey, RepoName};
use crate::review::MAX_CHILDREN;

/// A call as a client makes it.
#[derive(Clone, Debug)]
pub struct ToolCall {
    pub tool: &'static str,
    pub arguments: Map<String, Value>,
}

impl ToolCall {
    /// `arguments` is an object. Its nulls are left out.
    fn new(tool: &'static str, arguments: Value) -> Self {
        let mut arguments = if let Value::Object(arguments) = arguments { arguments } else { Map::new() };
        arguments.retain(|_, value| !value.is_null());
        Self { tool, arguments }
    }

    pub(super) fn with(mut self, name: &str, value: impl Into<Value>) -> Self {
        self.arguments.insert(name.to_owned(), value.into());
        self
    }
}

/// What to read next.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum FollowUp {
    /// The call that is being answered.
    Again,
    /// The call that is being answered, for the comments beyond this bound.
    NextComments(CommentBound),
    Issue(IssueKey),
    IssueById(IssueId),
    Comments {
        of: IssueKey,
        before: Option<Id>,
    },
    Comment {
        of: IssueKey,
        id: Id,
    },
    /// The same search as a context's own, so that its offset means the same.
    Children {
        project: ProjectKey,
        parent: IssueId,
        offset: usize,
    },
    RelatedIssues(IssueKey),
    /// A search for an issue's key.
    IssuesCiting(IssueKey),
    PullRequestsOf {
        project: ProjectKey,
        repo: RepoName,
        issue: IssueId,
    },
    Page(PageId),
    WikiAtUrl(String),
    WikiSearch {
        project: ProjectKey,
        keyword: String,
    },
    DocumentComments(DocumentId),
    File {
        owner: FileOwner,
        id: Id,
    },
    FileAtUrl(String),
    Folder {
        project: ProjectKey,
        path: String,
        keyword: Option<String>,
    },
    PullRequestComment {
        project: ProjectKey,
        repo: RepoName,
        number: Id,
        id: Id,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum CommentBound {
    After(Id),
    Before(Id),
}

impl CommentBound {
    pub fn argument(self) -> (&'static str, Id) {
        match self {
            Self::After(id) => ("minId", id),
            Self::Before(id) => ("maxId", id),
        }
    }
}

impl FollowUp {
    /// The call that reads what a link leads to. `written` is the link as its text has it.
    pub fn for_link(link: Link, written: &str) -> Option<Self> {
        Some(match link {
            Link::Document(id) => Self::Page(PageId::Document(id)),
            Link::Wiki(id) => Self::Page(PageId::Wiki(id)),
            Link::WikiNamed(project, name) if !written.contains("://") => {
                Self::WikiSearch { project, keyword: name.as_written().to_owned() }
            }
            Link::WikiNamed(..) => Self::WikiAtUrl(written.to_owned()),
            Link::SharedPath(project, names) if !names.last().is_some_and(|name| name.contains('.')) => {
                Self::Folder { project, path: names.join("/"), keyword: None }
            }
            Link::SharedPath(..) | Link::SharedFile(_) | Link::DocumentFile(..) => {
                Self::FileAtUrl(written.to_owned())
            }
            Link::PullRequest { project, repo, number, comment: Some(id) } => {
                Self::PullRequestComment { project, repo, number, id }
            }
            _ => return None,
        })
    }

    /// Whether following this call, and what its answer suggests in turn, also reads what `other` does.
    pub fn covers(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Comments { of, .. }, Self::Comments { of: other, .. }) => of == other,
            _ => self == other,
        }
    }

    /// `answered` is the call that is being answered, where it may be repeated.
    pub fn to_call(&self, answered: Option<&ToolCall>) -> Option<ToolCall> {
        let of_issue = |tool, key: &IssueKey| ToolCall::new(tool, json!({"issueKey": key.to_string()}));
        Some(match self {
            Self::Again => answered?.clone(),
            Self::NextComments(bound) => {
                let (name, id) = bound.argument();
                answered?.clone().with(name, id.0.get())
            }
            Self::Issue(key) => of_issue("get_issue", key),
            Self::IssueById(id) => ToolCall::new("get_issue", json!({"issueId": id})),
            Self::Comments { of, before } => ToolCall::new(
                "get_issue_comments",
                json!({"issueKey": of.to_string(), "count": 100, "maxId": before}),
            ),
            Self::Comment { of, id } => only_comment(of_issue("get_issue_comments", of), *id),
            Self::Children { project, parent, offset } => {
                let search = json!({
                    "projectKey": [project], "parentIssueId": [parent], "sort": "created", "order": "asc",
                    "offset": offset, "count": MAX_CHILDREN,
                });
                ToolCall::new("get_issues", search)
            }
            Self::RelatedIssues(key) => of_issue("get_related_issues", key),
            Self::IssuesCiting(key) => {
                ToolCall::new("get_issues", json!({"keyword": key.to_string(), "sort": "updated"}))
            }
            Self::PullRequestsOf { project, repo, issue } => ToolCall::new(
                "get_pull_requests",
                json!({"projectKey": project, "repoName": repo, "issueId": [issue]}),
            ),
            Self::Page(PageId::Document(id)) => ToolCall::new("get_document", json!({"documentId": id})),
            Self::Page(PageId::Wiki(id)) => ToolCall::new("get_wiki", json!({"wikiId": id})),
            Self::WikiAtUrl(url) => ToolCall::new("get_wiki", json!({"wikiId": url})),
            Self::WikiSearch { project, keyword } => {
                ToolCall::new("get_wiki_pages", json!({"projectKey": project, "keyword": keyword}))
            }
            Self::DocumentComments(id) => ToolCall::new("get_document_comments", json!({"documentId": id})),
            Self::File { owner, id } => ToolCall::new("get_file", naming(owner)).with("fileId", id.0.get()),
            Self::FileAtUrl(url) => ToolCall::new("get_file", json!({"url": url})),
            Self::Folder { project, path, keyword } => ToolCall::new(
                "get_shared_files",
                json!({"projectKey": project, "path": path, "keyword": keyword}),
            ),
            Self::PullRequestComment { project, repo, number, id } => {
                let pull_request = json!({"projectKey": project, "repoName": repo, "number": number});
                only_comment(ToolCall::new("get_pull_request_comments", pull_request), *id)
            }
        })
    }
}

/// The bounds themselves are left out of the answer.
fn only_comment(call: ToolCall, id: Id) -> ToolCall {
    call.with("minId", id.0.get() - 1).with("maxId", id.0.get().saturating_add(1))
}

/// The arguments of `get_file` that name a file's owner.
fn naming(owner: &FileOwner) -> Value {
    match owner {
        FileOwner::Issue(key) => json!({"issueKey": key.to_string()}),
        FileOwner::Wiki(id) => json!({"wikiId": id}),
        FileOwner::Document(id) => json!({"documentId": id.to_string()}),
        FileOwner::PullRequest { project, repo, number } => {
            json!({"projectKey": project.as_str(), "repoName": repo.to_string(), "number": number})
        }
        FileOwner::Folder(project, folder) => {
            json!({"projectKey": project.as_str(), "path": folder.to_string()})
        }
    }
}
