//! Backlog's error codes, and what each means to a user.

use http::StatusCode;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorCode {
    Internal,
    NotInPlan,
    LicenceExpired,
    AddressDenied,
    Forbidden,
    NoResource,
    InvalidRequest,
    StorageFull,
    TooManyResources,
    FileTooLarge,
    Authentication,
    NeedsTwoFactor,
    RateLimit,
    /// One that Backlog does not document, or 0 where it sent none.
    Other(u64),
}

pub(super) struct Meaning {
    pub cause: &'static str,
    pub cure: &'static str,
}

impl ErrorCode {
    /// In Backlog's numbering, which starts at 1.
    const DOCUMENTED: [Self; 13] = [
        Self::Internal,
        Self::NotInPlan,
        Self::LicenceExpired,
        Self::AddressDenied,
        Self::Forbidden,
        Self::NoResource,
        Self::InvalidRequest,
        Self::StorageFull,
        Self::TooManyResources,
        Self::FileTooLarge,
        Self::Authentication,
        Self::NeedsTwoFactor,
        Self::RateLimit,
    ];

    pub(in crate::backlog) fn from_number(number: u64) -> Self {
        Self::DOCUMENTED.into_iter().find(|code| code.number() == number).unwrap_or(Self::Other(number))
    }

    pub(super) fn number(self) -> u64 {
        match self {
            Self::Other(number) => number,
            documented => Self::DOCUMENTED.iter().take_while(|code| **code != documented).count() as u64 + 1,
        }
    }

    /// Where Backlog sent no code, the one that the status stands for.
    pub(super) fn or_implied_by(self, status: StatusCode) -> Self {
        match (self, status.as_u16()) {
            (Self::Other(0), 401) => Self::Authentication,
            (Self::Other(0), 403) => Self::Forbidden,
            (Self::Other(0), 404) => Self::NoResource,
            (Self::Other(0), 500..) => Self::Internal,
            _ => self,
        }
    }

    pub(super) fn meaning(self) -> Meaning {
        let (cause, cure) = match self {
            Self::Internal => ("Backlog had an internal error", "Try again later."),
            Self::NotInPlan => {
                ("The space's plan does not include this feature", "Use another tool, or upgrade the plan.")
            }
            Self::LicenceExpired => ("The space's licence has expired", "Its owner must renew the contract."),
            Self::AddressDenied => (
                "Backlog denied access from this address, as its IP restriction does",
                "Deploy with VpcSubnetIds and VpcSecurityGroupIds behind a NAT gateway, and allow that address in Backlog.",
            ),
            Self::Forbidden => (
                "The API key's user lacks the permission for this",
                "Give that user a higher role or project membership.",
            ),
            Self::NoResource => (
                "Backlog has no such resource",
                "Check the ids; if every call fails so, check BACKLOG_DOMAIN.",
            ),
            Self::InvalidRequest => {
                ("Backlog found a parameter invalid", "Correct the arguments and try again.")
            }
            Self::StorageFull => ("The space's storage is full", "Delete files, or upgrade the plan."),
            Self::TooManyResources => (
                "The space has reached its limit for this kind of resource",
                "Delete some, or upgrade the plan.",
            ),
            Self::FileTooLarge => ("The file is too large for Backlog", "Use a smaller one."),
            Self::Authentication => (
                "Backlog rejected the API key",
                "Store a valid key from Personal Settings, API, in the key's secret (or BACKLOG_API_KEY), and check that BACKLOG_DOMAIN is that key's space. An older Enterprise needs BACKLOG_API_KEY_IN=query.",
            ),
            Self::NeedsTwoFactor => {
                ("The space requires two-factor authentication", "Turn it on for the API key's user.")
            }
            Self::RateLimit | Self::Other(_) => {
                ("Backlog refused the request", "Its own message may say why.")
            }
        };
        Meaning { cause, cure }
    }
}
