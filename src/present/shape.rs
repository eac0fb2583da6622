//! The kinds of thing in Backlog's answers, and which fields the compact format keeps of each.

/// A tool names the shape of its answer. The shape of anything inside follows from the field that holds it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// Keeps every field that is set.
    Plain,
    Issue,
    IssueRow,
    /// The row of an issue that a pull request names.
    NamedRow,
    /// The issue of a notification, a watch or a pull request: a row with an excerpt.
    IssueInside,
    /// A parent or a grandparent.
    Ancestor,
    Sibling,
    /// An issue that another's text cites, or that cites it.
    Mentioned,
    /// A child or a related issue that is more than a row.
    Relative,
    Project,
    ProjectRow,
    /// The project of an activity or a notification.
    ProjectInside,
    /// A user who is the answer, and so keeps their login and role.
    Member,
    /// A person, a status or an issue type that something refers to.
    Name,
    File,
    DatedFile,
    DocumentComment,
    CustomField,
    /// A comment with the changes that came with it.
    Comment,
    /// A comment in an issue's context.
    Remark,
    /// A wiki page or a document in an issue's context.
    LinkedPage,
    /// A wiki page or a document that a search found.
    PageHit,
    WikiRow,
}

impl Shape {
    /// The shape of what a field of this shape holds.
    pub(super) fn inside(self, field: &str) -> Self {
        if (self, field) == (Self::NamedRow, "milestone") { Self::Name } else { Self::of_field(field) }
    }

    pub(super) fn of_field(name: &str) -> Self {
        match name {
            "createdUser" | "updatedUser" | "assignee" | "sender" | "user" | "users" | "members"
            | "presenter" => Self::Name,
            "issueType" | "status" => Self::Name,
            "issue" => Self::IssueInside,
            "project" => Self::ProjectInside,
            "attachments" => Self::File,
            "replies" => Self::DocumentComment,
            "customFields" => Self::CustomField,
            _ => Self::Plain,
        }
    }

    pub(super) fn keeps(self, field: &str) -> bool {
        let kept: &[&str] = match self {
            Self::Plain | Self::Issue | Self::Project | Self::CustomField => return true,
            Self::IssueRow | Self::IssueInside => &[
                "id",
                "projectId",
                "issueKey",
                "issueType",
                "summary",
                "status",
                "resolution",
                "priority",
                "assignee",
                "dueDate",
                "parentIssueId",
                "updated",
                "type",
            ],
            Self::Ancestor => {
                let own = ["description", "customFields", "attachments", "sharedFiles"];
                return own.contains(&field) || Self::IssueRow.keeps(field);
            }
            Self::NamedRow => return field == "milestone" || Self::IssueRow.keeps(field),
            Self::Relative => return Self::IssueRow.keeps(field) || Self::Mentioned.keeps(field),
            Self::Sibling => &["issueKey", "summary", "status", "resolution"],
            Self::Mentioned => &[
                "id",
                "issueKey",
                "summary",
                "description",
                "status",
                "resolution",
                "customFields",
                "updated",
            ],
            // The rest of a project's fields are switches for features that no tool here uses.
            Self::ProjectRow => &["id", "projectKey", "name", "archived", "textFormattingRule"],
            Self::ProjectInside => &["id", "projectKey", "name"],
            Self::Member => &["id", "userId", "name", "roleType"],
            Self::Name => &["id", "name"],
            Self::File => &["id", "name", "size"],
            Self::DatedFile => &["id", "name", "size", "created"],
            // Its `content` is the same text as an editor tree.
            Self::DocumentComment => &["id", "plain", "statusId", "createdUser", "created", "replies"],
            Self::Comment => &["id", "content", "changeLog", "createdUser", "created", "updated"],
            Self::Remark => &["id", "content", "createdUser", "created"],
            Self::LinkedPage => &["id", "title", "name", "plain", "content", "updated", "trashed"],
            Self::PageHit => &["id", "projectId", "title", "name", "updated", "trashed"],
            Self::WikiRow => &["id", "name", "tags", "updated"],
        };
        kept.contains(&field)
    }

    /// The first segment of its web page's path, and the field that holds the second.
    pub(super) fn web_page(self) -> Option<(&'static str, &'static str)> {
        match self {
            Self::Issue
            | Self::IssueRow
            | Self::IssueInside
            | Self::Ancestor
            | Self::Mentioned
            | Self::Relative
            | Self::NamedRow => Some(("view", "issueKey")),
            Self::Project | Self::ProjectRow | Self::ProjectInside => Some(("projects", "projectKey")),
            _ => None,
        }
    }
}
