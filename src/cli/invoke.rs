//! `invoke`: event files through the function's handler.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Context;

use super::events::Handler;
use crate::config::Env;

pub async fn run(env: Env, files: &[PathBuf]) -> anyhow::Result<()> {
    let handler = Handler::new(env).await?;
    for file in files {
        let bytes = std::fs::read(file).with_context(|| format!("{} cannot be read", file.display()))?;
        let (event, ..) = encoding_rs::UTF_8.decode(&bytes);
        let response =
            handler.invoke(&event).await.with_context(|| format!("{} cannot be run", file.display()))?;
        writeln!(std::io::stdout(), "{response}")?;
    }
    Ok(())
}
