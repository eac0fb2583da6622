//! What can go wrong with Backlog. Each error has a cause and a cure.

use std::fmt;

use http::StatusCode;

use crate::logging::Outcome;
use crate::secrets::SecretError;
pub use code::ErrorCode;

mod code;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Clone, Debug)]
pub enum Error {
    /// The same whether the thing is missing or fenced off, so that it reveals neither.
    NotFound(Thing),
    NoProjects,
    Fenced,
    /// `detail` is Backlog's own message, and so stays out of notes and logs.
    Refused {
        status: StatusCode,
        code: ErrorCode,
        detail: String,
    },
    RateLimited {
        seconds: u64,
    },
    /// A server error with `Retry-After`.
    Unavailable {
        seconds: u64,
    },
    Key(SecretError),
    Unreachable {
        space: String,
        cause: String,
    },
    NoSpace,
    Broken,
    TimedOut,
    Redirected(StatusCode),
    NotJson(StatusCode),
    BadJson,
    /// Nested over this many levels.
    TooDeep(usize),
    /// Over this many bytes.
    TooLarge(usize),
    AllowanceSpent,
    /// A shared file was sought by its id alone.
    TooManyFolders,
    /// A search would have to name more projects than this many, which fit in a URL.
    TooManyProjects(usize),
    MayHaveApplied(Box<Error>),
}

/// A kind of thing that can be asked for by id or key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Thing {
    Issue,
    Project,
    WikiPage,
    Document,
    Watch,
    Attachment,
    File,
    SharedFile,
}

impl Thing {
    /// Its name, and how to find the right one.
    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Issue => ("issue", "Check the key, or search with get_issues."),
            Self::Project => ("project", "get_project_list shows the projects."),
            Self::WikiPage => ("wiki page", "Check the id, or search with search_docs."),
            Self::Document => ("document", "Check the id, or search with search_docs."),
            Self::Watch => ("watch", "get_watching_list_items shows the watches."),
            Self::Attachment => ("attachment", "get_issue lists an issue's attachments."),
            Self::File => ("file", "Its owner lists it under attachments or sharedFiles."),
            Self::SharedFile => ("shared file", "get_shared_files lists a folder."),
        }
    }
}

impl Error {
    /// Backlog's own error code, where it sent one.
    pub fn code(&self) -> Option<ErrorCode> {
        match self {
            Self::Refused { code, .. } => Some(*code),
            _ => None,
        }
    }

    /// The code, or for a refusal without one, the code that its status stands for.
    fn implied_code(&self) -> Option<ErrorCode> {
        match self {
            Self::Refused { code, status, .. } => Some(code.or_implied_by(*status)),
            _ => None,
        }
    }

    /// Whether the thing or feature is not there for this user, as opposed to a fault.
    pub fn is_absence(&self) -> bool {
        matches!(self, Self::NotFound(_))
            || matches!(
                self.code(),
                Some(ErrorCode::NotInPlan | ErrorCode::Forbidden | ErrorCode::NoResource)
            )
    }

    pub fn is_forbidden(&self) -> bool {
        self.implied_code() == Some(ErrorCode::Forbidden)
    }

    pub fn is_key_rejection(&self) -> bool {
        self.implied_code() == Some(ErrorCode::Authentication)
    }

    /// Whether the same read may succeed a moment later.
    pub(super) fn is_transient(&self) -> bool {
        match self {
            Self::Unreachable { .. } | Self::Unavailable { .. } | Self::Broken | Self::TimedOut => true,
            Self::Refused { status, .. } => {
                status.is_server_error() && self.implied_code() == Some(ErrorCode::Internal)
            }
            Self::NotJson(status) => status.is_server_error(),
            _ => false,
        }
    }

    /// Whether a write that was sent and ended so was certainly not applied.
    pub(super) fn rules_out_a_write(&self) -> bool {
        match self {
            Self::Refused { .. } => !self.is_transient(),
            Self::NotJson(status) => status.is_client_error(),
            Self::Unavailable { .. } => false,
            Self::Broken | Self::TimedOut | Self::BadJson | Self::TooDeep(_) | Self::TooLarge(_) => false,
            _ => true,
        }
    }

    pub fn outcome(&self) -> Outcome {
        match self {
            _ if self.is_key_rejection() => Outcome::KeyRejected,
            Self::NotFound(_) | Self::Refused { code: ErrorCode::NoResource, .. } => Outcome::NotFound,
            Self::Fenced => Outcome::NotOffered,
            Self::NoProjects => Outcome::NoProjects,
            Self::Refused { .. } | Self::Unavailable { .. } => Outcome::BacklogRefused,
            Self::RateLimited { .. } => Outcome::RateLimited,
            Self::Key(_) => Outcome::KeyUnreadable,
            Self::Unreachable { .. } | Self::NoSpace | Self::Broken => Outcome::BacklogUnreachable,
            Self::TimedOut => Outcome::Timeout,
            Self::Redirected(_) | Self::NotJson(_) | Self::BadJson | Self::TooDeep(_) | Self::TooLarge(_) => {
                Outcome::BadAnswer
            }
            Self::AllowanceSpent | Self::TooManyFolders | Self::TooManyProjects(_) => Outcome::RequestLimit,
            Self::MayHaveApplied(_) => Outcome::WriteUnknown,
        }
    }

    /// What happened, as a sentence without its full stop. It holds none of Backlog's text, so a note may carry it.
    pub fn cause(&self) -> String {
        match self {
            Self::NotFound(thing) => format!(
                "No such {} is available: it does not exist, the API key's user cannot see it, or it is outside the allowed projects",
                thing.words().0
            ),
            Self::NoProjects => "None of the allowed projects is one that the API key's user has joined".into(),
            Self::Fenced => {
                "This cannot be confined to projects, so it is not offered while BACKLOG_PROJECTS or ?projects= is set".into()
            }
            Self::Refused { code, status, .. } => code.or_implied_by(*status).meaning().cause.into(),
            Self::RateLimited { seconds } => format!("Backlog's rate limit is used up for {seconds} seconds"),
            Self::Unavailable { seconds } => format!("Backlog is unavailable, and asks to wait {seconds} seconds"),
            Self::Key(error) => format!("The Backlog API key cannot be read: {error}"),
            Self::Unreachable { space, cause } => format!("Could not connect to {space} ({cause})"),
            Self::NoSpace => "Backlog knows no space at this address".into(),
            Self::Broken => "The connection to Backlog broke before its answer was complete".into(),
            Self::TimedOut => "Backlog did not answer in time".into(),
            Self::Redirected(status) => {
                format!("Backlog answered with a redirect (HTTP {}), which is not followed", status.as_u16())
            }
            Self::NotJson(status) => {
                format!("The answer was not Backlog's JSON but HTML or other text (HTTP {})", status.as_u16())
            }
            Self::BadJson => "Backlog's JSON was cut short or had an unexpected shape".into(),
            Self::TooDeep(limit) => format!("Backlog's JSON is nested more than {limit} levels deep"),
            Self::TooLarge(limit) => format!("Backlog's answer is over the limit of {} and was not read", size(*limit)),
            Self::TooManyFolders => "There are too many shared folders to find a file by its id alone".into(),
            Self::TooManyProjects(limit) => format!("One search can name at most {limit} projects, and this one needs more"),
            Self::AllowanceSpent => "This call has used all the Backlog requests that it may make".into(),
            Self::MayHaveApplied(_) => {
                "The outcome of this write is unknown: it may have been applied, and it was not retried".into()
            }
        }
    }

    /// What to do about it, where anything can be done.
    fn cure(&self) -> Option<&'static str> {
        Some(match self {
            Self::NotFound(thing) => thing.words().1,
            Self::NoProjects => "Check BACKLOG_PROJECTS, the URL's ?projects= and the user's memberships.",
            Self::Refused { code, status, .. } => code.or_implied_by(*status).meaning().cure,
            Self::Unreachable { .. } => {
                "Check BACKLOG_DOMAIN for a typo; in a VPC, check the route to the internet."
            }
            Self::NoSpace => "Check BACKLOG_DOMAIN for a typo, and .com against .jp.",
            Self::Broken => "Try again.",
            Self::TimedOut => "Try again, or ask for less.",
            Self::Redirected(_) => {
                "BACKLOG_DOMAIN may be mistyped or the space renamed; check .com against .jp."
            }
            Self::NotJson(status) => likely_source_of_html(*status),
            Self::BadJson => "Try again; if it repeats, look for a proxy in between.",
            Self::TooManyFolders => {
                "Give get_file its projectKey and path, or the issueKey or wikiId that links to it."
            }
            Self::TooManyProjects(_) => "Choose fewer with projectKey or projectId.",
            Self::TooDeep(_) => "A person can open it in Backlog.",
            Self::TooLarge(_) => {
                "A list takes a lower count, and get_wiki_pages a keyword. A ranked search always reads full pages, so in its place use get_issues with sort and a low count, or get_documents with a low count."
            }
            Self::MayHaveApplied(_) => {
                "Before sending it again, check by reading the item or its list with the matching get_ tool."
            }
            Self::Fenced
            | Self::RateLimited { .. }
            | Self::Unavailable { .. }
            | Self::Key(_)
            | Self::AllowanceSpent => return None,
        })
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Self::RateLimited { seconds } = self {
            return write!(f, "Backlog's rate limit is used up. Wait {seconds} seconds, then try again.");
        }
        write!(f, "{}.", self.cause())?;
        if let Some(cure) = self.cure() {
            write!(f, " {cure}")?;
        }
        match self {
            Self::Refused { status, code, detail } => {
                write!(f, " (Backlog error {}, HTTP {}{})", code.number(), status.as_u16(), quoted(detail))
            }
            Self::MayHaveApplied(error) => write!(f, " Cause: {}", error.cause()),
            _ => Ok(()),
        }
    }
}

impl std::error::Error for Error {}

impl From<SecretError> for Error {
    fn from(error: SecretError) -> Self {
        Self::Key(error)
    }
}

fn quoted(detail: &str) -> String {
    if detail.is_empty() { String::new() } else { format!(": {}", serde_json::Value::from(detail)) }
}

fn likely_source_of_html(status: StatusCode) -> &'static str {
    match status.as_u16() {
        401 | 403 => {
            "The space probably restricts IP addresses: deploy with VpcSubnetIds and VpcSecurityGroupIds behind a NAT gateway, and allow that address."
        }
        500.. => "Backlog is probably down or under maintenance. Try again later.",
        _ => {
            "BACKLOG_DOMAIN may be mistyped (check .com against .jp), or the space is under maintenance or restricts IP addresses."
        }
    }
}

fn size(bytes: usize) -> String {
    if bytes >= 1 << 20 { format!("{} MiB", bytes >> 20) } else { format!("{bytes} bytes") }
}
