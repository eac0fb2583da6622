//! Settings that deserve a word, but do not stop start-up.

use std::path::PathBuf;

/// None repeats a variable's value, which may be a misplaced secret.
#[derive(Debug, thiserror::Error)]
pub enum Warning {
    #[error(
        "PREFIX has a '.', and Claude and Bedrock refuse every request that lists such a tool. Use letters, digits, '_' and '-'"
    )]
    DottedPrefix,
    #[error("No tool or argument has these description keys; --export-descriptions lists the keys: {}", .0.join(", "))]
    UnknownDescriptions(Vec<String>),
    #[error("{} is ignored: {problem}", path.display())]
    UnusableFile { path: PathBuf, problem: String },
    #[error("These are ignored in .env, and must be set in the environment: {}", .0.join(", "))]
    IgnoredInDotenv(Vec<String>),
    #[error("LOG_LEVEL is no known level, so info is used")]
    UnknownLogLevel,
    #[error("MAX_TOKENS is out of range, so {0} is used")]
    MaxTokensOutOfRange(usize),
}

impl Warning {
    pub fn log(&self) {
        tracing::warn!("{self}");
    }
}
