//! What can go wrong with Backlog, each with its cure.

use http::StatusCode;

use crate::secrets::SecretError;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    /// The same whether the thing is missing or fenced off, so that it reveals neither.
    #[error("No such {0} is available: it does not exist, the API key's user cannot see it, or it is outside the allowed projects. {next}", next = next_step(.0))]
    NotFound(&'static str),
    #[error(
        "None of the allowed projects is one that the API key's user has joined. Check BACKLOG_PROJECTS, the URL's ?projects= and the user's memberships."
    )]
    NoProjects,
    #[error(
        "This cannot be confined to projects, so it is not offered while BACKLOG_PROJECTS or ?projects= is set."
    )]
    Fenced,
    #[error("{} (Backlog error {code}, HTTP {}{})", meaning(*code, *status), status.as_u16(), quoted(detail))]
    Refused { status: StatusCode, code: u64, detail: String },
    #[error("Backlog's rate limit is used up. Wait {seconds} seconds, then try again.")]
    RateLimited { seconds: u64 },
    #[error("The Backlog API key cannot be read: {0}.")]
    Key(#[from] SecretError),
    #[error(
        "Could not connect to {space} ({cause}). Check BACKLOG_DOMAIN for a typo; in a VPC, check the route to the internet."
    )]
    Unreachable { space: String, cause: String },
    #[error("Backlog knows no space at this address. Check BACKLOG_DOMAIN for a typo, and .com against .jp.")]
    NoSpace,
    #[error("The connection to Backlog broke before its answer was complete. Try again.")]
    Broken,
    #[error("Backlog did not answer in time. Try again, or ask for less.")]
    TimedOut,
    #[error("Backlog answered with a redirect (HTTP {}), which is not followed. BACKLOG_DOMAIN may be mistyped or the space renamed; check .com against .jp.", .0.as_u16())]
    Redirected(StatusCode),
    #[error("The answer was not Backlog's JSON but HTML or other text (HTTP {}). {}", .0.as_u16(), likely_cause(*.0))]
    NotJson(StatusCode),
    #[error(
        "Backlog's JSON was cut short or had an unexpected shape. Try again; if it repeats, look for a proxy in between."
    )]
    BadJson,
    #[error("Backlog's answer is over the limit of {} and was not read. Ask for less, with a lower count or more filters.", size(*.0))]
    TooLarge(usize),
    #[error("This call has used all the Backlog requests that it may make.")]
    AllowanceSpent,
    #[error("The outcome of this write is unknown: it may have been applied, and it was not retried. Before sending it again, check by reading the item or its list with the matching get_ tool. Cause: {}", first_sentence(.0))]
    MayHaveApplied(Box<Error>),
}

impl Error {
    pub const INTERNAL: u64 = 1;
    pub const LICENCE: u64 = 2;
    pub const FORBIDDEN: u64 = 5;
    pub const NO_RESOURCE: u64 = 6;
    pub const INVALID: u64 = 7;
    const AUTHENTICATION: u64 = 11;
    pub(super) const RATE_LIMIT: u64 = 13;

    /// Backlog's own error code, where it sent one.
    pub fn code(&self) -> Option<u64> {
        match self {
            Self::Refused { code, .. } => Some(*code),
            _ => None,
        }
    }

    /// Whether the thing or feature is not there for this user, as opposed to a fault.
    pub fn is_absence(&self) -> bool {
        matches!(self, Self::NotFound(_))
            || matches!(self.code(), Some(Self::LICENCE | Self::FORBIDDEN | Self::NO_RESOURCE))
    }

    pub fn is_forbidden(&self) -> bool {
        matches!(
            self,
            Self::Refused { code: Self::FORBIDDEN, .. }
                | Self::Refused { code: 0, status: StatusCode::FORBIDDEN, .. }
        )
    }

    pub fn is_key_rejection(&self) -> bool {
        matches!(
            self,
            Self::Refused { code: Self::AUTHENTICATION, .. }
                | Self::Refused { code: 0, status: StatusCode::UNAUTHORIZED, .. }
        )
    }

    /// Whether the same read may succeed a moment later.
    pub(super) fn is_transient(&self) -> bool {
        match self {
            Self::Unreachable { .. } | Self::Broken | Self::TimedOut => true,
            Self::Refused { status, code, .. } => {
                status.is_server_error() && matches!(*code, 0 | Self::INTERNAL)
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
            Self::Broken | Self::TimedOut | Self::BadJson | Self::TooLarge(_) => false,
            _ => true,
        }
    }

    /// A word for the log, which must hold none of Backlog's text.
    pub fn kind(&self) -> &'static str {
        match self {
            _ if self.is_key_rejection() => "key_rejected",
            Self::NotFound(_) | Self::Refused { code: Self::NO_RESOURCE, .. } => "not_found",
            Self::Fenced => "not_offered",
            Self::NoProjects => "no_projects",
            Self::Refused { .. } => "backlog_refused",
            Self::RateLimited { .. } => "rate_limited",
            Self::Key(_) => "key_unreadable",
            Self::Unreachable { .. } | Self::NoSpace | Self::Broken => "backlog_unreachable",
            Self::TimedOut => "timeout",
            Self::Redirected(_) | Self::NotJson(_) | Self::BadJson | Self::TooLarge(_) => "bad_answer",
            Self::AllowanceSpent => "request_limit",
            Self::MayHaveApplied(_) => "write_unknown",
        }
    }

    /// The message for a note, which holds none of Backlog's text either.
    pub(super) fn brief(&self) -> String {
        match self {
            Self::RateLimited { seconds } => format!("Backlog's rate limit is used up for {seconds} seconds"),
            other => first_sentence(other),
        }
    }
}

fn first_sentence(error: &Error) -> String {
    let message = error.to_string();
    message.split(". ").next().unwrap_or_default().trim_end_matches('.').to_owned()
}

fn next_step(thing: &str) -> &'static str {
    match thing {
        "issue" => "Check the key, or search with get_issues.",
        "project" => "get_project_list shows the projects.",
        "watch" => "get_watching_list_items shows the watches.",
        "attachment" => "get_issue lists an issue's attachments.",
        _ => "Check the id, or search with search_docs.",
    }
}

fn meaning(code: u64, status: StatusCode) -> &'static str {
    match (code, status.as_u16()) {
        (1, _) | (0, 500..) => "Backlog had an internal error. Try again later.",
        (2, _) => "The space's plan does not include this feature. Use another tool, or upgrade the plan.",
        (3, _) => "The space's licence has expired. Its owner must renew the contract.",
        (4, _) => {
            "Backlog denied access from this address, as its IP restriction does. Deploy with VpcSubnetIds and VpcSecurityGroupIds behind a NAT gateway, and allow that address in Backlog."
        }
        (5, _) | (0, 403) => {
            "The API key's user lacks the permission for this. Give that user a higher role or project membership."
        }
        (6, _) | (0, 404) => {
            "Backlog has no such resource. Check the ids; if every call fails so, check BACKLOG_DOMAIN."
        }
        (7, _) => "Backlog found a parameter invalid. Correct the arguments and try again.",
        (8, _) => "The space's storage is full. Delete files, or upgrade the plan.",
        (9, _) => {
            "The space has reached its limit for this kind of resource. Delete some, or upgrade the plan."
        }
        (10, _) => "The file is too large for Backlog. Use a smaller one.",
        (11, _) | (0, 401) => {
            "Backlog rejected the API key. Store a valid key from Personal Settings, API, in the key's secret (or BACKLOG_API_KEY), and check that BACKLOG_DOMAIN is that key's space. An older Enterprise needs BACKLOG_API_KEY_IN=query."
        }
        (12, _) => "The space requires two-factor authentication. Turn it on for the API key's user.",
        _ => "Backlog refused the request. Its own message may say why.",
    }
}

fn quoted(detail: &str) -> String {
    if detail.is_empty() { String::new() } else { format!(": {}", serde_json::Value::from(detail)) }
}

fn likely_cause(status: StatusCode) -> &'static str {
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
