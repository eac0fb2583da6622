//! Where log lines go. Only this crate's events pass, since dependencies log whole messages.

use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt::MakeWriter;
use tracing_subscriber::prelude::*;

use crate::config::{BadSetting, Env};

/// How a request ended. docs/operations.md explains each, and the template's alarm names some.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Outcome {
    #[default]
    Ok,
    NoStream,
    NoToken,
    TokenRejected,
    TokenUnreadable,
    BadRequest,
    TooLarge,
    NoRoute,
    BadMethod,
    ForeignOrigin,
    ForeignHost,
    InvalidArguments,
    NotFound,
    NotOffered,
    NoProjects,
    KeyRejected,
    KeyUnreadable,
    BacklogRefused,
    BacklogUnreachable,
    BadAnswer,
    RateLimited,
    Timeout,
    RequestLimit,
    WriteUnknown,
    Panic,
}

impl Outcome {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Ok => "ok",
            Self::NoStream => "no_stream",
            Self::NoToken => "no_token",
            Self::TokenRejected => "token_rejected",
            Self::TokenUnreadable => "token_unreadable",
            Self::BadRequest => "bad_request",
            Self::TooLarge => "too_large",
            Self::NoRoute => "no_route",
            Self::BadMethod => "bad_method",
            Self::ForeignOrigin => "foreign_origin",
            Self::ForeignHost => "foreign_host",
            Self::InvalidArguments => "invalid_arguments",
            Self::NotFound => "not_found",
            Self::NotOffered => "not_offered",
            Self::NoProjects => "no_projects",
            Self::KeyRejected => "key_rejected",
            Self::KeyUnreadable => "key_unreadable",
            Self::BacklogRefused => "backlog_refused",
            Self::BacklogUnreachable => "backlog_unreachable",
            Self::BadAnswer => "bad_answer",
            Self::RateLimited => "rate_limited",
            Self::Timeout => "timeout",
            Self::RequestLimit => "request_limit",
            Self::WriteUnknown => "write_unknown",
            Self::Panic => "panic",
        }
    }
}

pub fn level(env: &Env) -> Result<Level, BadSetting> {
    env.choice(
        "LOG_LEVEL",
        &[
            ("info", Level::INFO),
            ("debug", Level::DEBUG),
            ("warn", Level::WARN),
            ("error", Level::ERROR),
            // Nulab's other levels. Only a panic or a failed start is an error, and neither should pass unsaid.
            ("trace", Level::DEBUG),
            ("fatal", Level::ERROR),
            ("silent", Level::ERROR),
        ],
    )
}

fn ours(level: Level) -> Targets {
    Targets::new().with_target(env!("CARGO_CRATE_NAME"), level)
}

/// Makes `subscriber` the process's log. A panic's message may quote an issue, so only its place is logged.
pub fn install(subscriber: impl tracing::Subscriber + Send + Sync + 'static) {
    // An error means that there is a log already.
    let _ = tracing::subscriber::set_global_default(subscriber);
    std::panic::set_hook(Box::new(|panic| {
        tracing::error!(at = panic.location().map(ToString::to_string), "panic")
    }));
}

/// One flat JSON object a line. CloudWatch adds the time.
pub fn json<W>(level: Level, writer: W) -> impl tracing::Subscriber + Send + Sync
where
    W: for<'a> MakeWriter<'a> + Send + Sync + 'static,
{
    let lines = tracing_subscriber::fmt::layer().json().flatten_event(true).with_target(false).without_time();
    tracing_subscriber::registry().with(lines.with_writer(writer)).with(ours(level))
}

/// Lines for a person, on stderr, since `stdio` speaks MCP on stdout.
pub fn readable(level: Level) -> impl tracing::Subscriber + Send + Sync {
    let lines = tracing_subscriber::fmt::layer().with_target(false).with_writer(std::io::stderr);
    tracing_subscriber::registry().with(lines).with(ours(level))
}
