//! `setup`: everything to paste or commit for one reviewer, filled in. It is printed as Markdown.

mod address;
mod piece;
mod reviewers;
mod suggest;

use std::io::{Write, stdout};

use anyhow::{Result, bail, ensure};
use clap::Args;

use super::dotenv;
use crate::config::{Env, Fence, ProjectKey};
use crate::review::MAX_SOURCES;
use crate::tools::guidance::{Guidance, Locale, Repository};
use address::ServerUrl;
use reviewers::Reviewer;

// The values are checked here and not by clap, whose errors would repeat a token that was pasted in the wrong place.
#[derive(Args)]
pub struct Options {
    #[arg(ignore_case = true)]
    reviewer: Reviewer,
    /// The deployment's URL, which is the stack's McpUrl output
    #[arg(long)]
    url: String,
    /// The repository's Backlog project, such as WEB, or several, such as WEB,API
    #[arg(long, required = true, value_name = "KEY")]
    project: Vec<String>,
    /// A Backlog folder, wiki page or document that reviews should consult. Repeat it for up to ten
    #[arg(long, value_name = "URL")]
    source: Vec<String>,
    /// The repository's name, for a guidance that several repositories will share
    #[arg(long, value_name = "NAME")]
    repo: Option<String>,
    /// The language of the texts: en or ja
    #[arg(long, default_value = "en")]
    lang: Locale,
    /// The deployment's PREFIX, if it has one
    #[arg(long)]
    prefix: Option<String>,
}

impl Options {
    fn projects(&self) -> Result<Vec<ProjectKey>> {
        match self.project.join(",").parse::<Fence>() {
            Ok(Fence::Only(keys)) => Ok(keys.into_iter().collect()),
            _ => bail!(
                "--project must be a project's key, such as the WEB of WEB-12, or several, such as WEB,API"
            ),
        }
    }

    fn sources(&self) -> Result<Vec<String>> {
        let mut sources = Vec::new();
        for (at, written) in self.source.iter().enumerate() {
            let Some(source) = address::source(written) else {
                bail!(
                    "--source number {} must be the URL of one folder, file, wiki page or document in Backlog, \
                     such as https://acme.backlog.com/file/WEB/設計書/",
                    at + 1
                );
            };
            if !sources.contains(&source) {
                sources.push(source);
            }
        }
        // With more, the server would refuse every review.
        ensure!(
            sources.len() <= MAX_SOURCES,
            "A review takes {MAX_SOURCES} sources. Give their folder as --source"
        );
        Ok(sources)
    }

    fn guidance(&self) -> Result<Guidance> {
        let name = plain_name(self.repo.as_deref(), "--repo", "-_./")?;
        let prefix = plain_name(self.prefix.as_deref(), "--prefix", "-_.")?.unwrap_or_default();
        let repository = Repository { name, projects: self.projects()?, sources: self.sources()? };
        Ok(Guidance { locale: self.lang, prefix, repository })
    }
}

/// A name that needs no quoting in any of the formats that are printed.
fn plain_name(given: Option<&str>, flag: &str, symbols: &str) -> Result<Option<String>> {
    let name = given.map(str::trim).filter(|name| !name.is_empty());
    let is_plain = |name: &str| name.chars().all(|c| c.is_ascii_alphanumeric() || symbols.contains(c));
    ensure!(name.is_none_or(is_plain), "{flag} may have only ASCII letters, digits and any of {symbols}");
    Ok(name.map(str::to_owned))
}

pub async fn run(env: &Env, options: &Options) -> Result<()> {
    let (url, guidance) = (ServerUrl::parse(&options.url)?, options.guidance()?);
    for project in &guidance.repository.projects {
        ensure!(
            url.allows(project),
            "The ?projects= of --url leaves out {project}, so no review could read it"
        );
    }
    if let Some(project) = guidance.repository.sources.iter().find_map(|source| url.blocked_project(source)) {
        bail!("The ?projects= of --url leaves out {project}, so no review could read the --source there");
    }
    let pieces = options.reviewer.pieces(url.as_str(), &guidance)?;
    writeln!(stdout(), "{}", pieces.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n\n"))?;
    if dotenv::holds_key(env) {
        match suggest::sources(env, url.organization().as_deref(), &guidance).await {
            Ok(piece) => writeln!(stdout(), "\n{piece}")?,
            // What was printed holds without them.
            Err(error) => eprintln!("warning: No sources can be suggested. {error:#}"),
        }
    }
    Ok(())
}
