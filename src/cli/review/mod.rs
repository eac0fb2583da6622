//! `review`: what the reviewer would get for a pull request, asked for as a client asks.

mod git;
mod identifiers;
mod outline;
mod report;

use std::io::{Write, stdout};

use anyhow::{Context, Result, ensure};
use clap::Args;
use serde::Serialize;
use serde_json::{Value, json};

use super::events::Handler;
use super::remote::{self, offered, result_of};
use crate::backlog::{rows, text};
use crate::config::Env;
use crate::tools::FAULT;

#[derive(Args)]
pub struct Options {
    /// The pull request's title. With no title, branch or body, they are read from the current git branch
    #[arg(long, allow_hyphen_values = true)]
    title: Option<String>,
    /// The name of its branch
    #[arg(long)]
    branch: Option<String>,
    /// Its description
    #[arg(long, allow_hyphen_values = true)]
    body: Option<String>,
    /// Its author's login or name [default: from git, where that is read]
    #[arg(long)]
    author: Option<String>,
    /// The git branch that it would be merged into [default: the nearest of origin/HEAD, main, master and develop]
    #[arg(long, conflicts_with_all = ["title", "branch", "body"])]
    base: Option<String>,
    /// The URL of a folder, page or document that reviews should consult. It may be repeated
    #[arg(long = "source", value_name = "URL")]
    sources: Vec<String>,
    /// A deployment to ask in place of the local settings, with the token in MCP_AUTH_TOKEN
    #[arg(long, conflicts_with = "sample")]
    url: Option<String>,
    /// Print the result's JSON as the reviewer gets it, and its note on standard error
    #[arg(long)]
    json: bool,
}

/// The arguments of `get_review_context`.
#[derive(Default, Serialize)]
struct PullRequest {
    #[serde(skip_serializing_if = "String::is_empty")]
    title: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    branch: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    body: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    author: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    files: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    keywords: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    sources: Vec<String>,
    /// Where it came from, for the person.
    #[serde(skip)]
    source: String,
}

/// A successful result, block by block.
struct Answer {
    json: String,
    notes: Vec<String>,
    images: usize,
    /// Whether a fault cost it a part.
    is_partial: bool,
}

enum Server {
    Local(Box<Handler>),
    Deployed(remote::Client),
}

impl Server {
    async fn request(&self, method: &str, params: Value) -> Result<Value> {
        match self {
            Self::Local(handler) => result_of(&handler.request(method, params).await?),
            Self::Deployed(client) => client.request(method, params).await,
        }
    }

    /// Leaves in `pull` only what was sent.
    async fn review_context(&self, pull: &mut PullRequest) -> Result<Answer> {
        let tools = self.request("tools/list", json!({})).await?;
        let tool = offered(&tools, "get_review_context")?;
        // An older deployment would refuse the whole call for these.
        let takes = |argument| tool["inputSchema"]["properties"].get(argument).is_some();
        if !takes("files") {
            pull.files.clear();
        }
        ensure!(
            pull.sources.is_empty() || takes("sources"),
            "This deployment is too old for --source. Update it first"
        );
        if !takes("keywords") {
            pull.keywords.clear();
        }
        if !takes("author") {
            pull.author.clear();
        }
        let result = self.request("tools/call", json!({"name": tool["name"], "arguments": pull})).await?;
        let (first, rest) = rows(&result["content"]).split_first().context("The result is empty")?;
        ensure!(result["isError"] != true, "{}", outline::printable(text(first, "text")));
        let of_type = |kind: &'static str| rest.iter().filter(move |block| block["type"] == kind);
        Ok(Answer {
            json: text(first, "text").to_owned(),
            notes: of_type("text").map(|block| text(block, "text").to_owned()).collect(),
            images: of_type("image").count(),
            is_partial: !result["_meta"][FAULT].is_null(),
        })
    }
}

impl Options {
    fn pull_request(&self) -> Result<PullRequest> {
        if self.title.is_none() && self.branch.is_none() && self.body.is_none() {
            return git::current_branch(self.base.as_deref());
        }
        Ok(PullRequest {
            title: self.title.clone().unwrap_or_default(),
            branch: self.branch.clone().unwrap_or_default(),
            body: self.body.clone().unwrap_or_default(),
            source: "as given".into(),
            ..PullRequest::default()
        })
    }
}

pub async fn run(env: Env, options: &Options) -> Result<()> {
    let mut pull = options.pull_request()?;
    pull.sources.clone_from(&options.sources);
    if let Some(author) = &options.author {
        pull.author.clone_from(author);
    }
    let server = match &options.url {
        Some(url) => Server::Deployed(remote::Client::new(&env, url).await?),
        None => Server::Local(Box::new(Handler::new(env).await?)),
    };
    let answer = server.review_context(&mut pull).await?;
    if options.json {
        writeln!(stdout(), "{}", answer.json)?;
        for note in &answer.notes {
            eprintln!("Note: {}", outline::printable(note));
        }
    } else {
        for line in report::lines(&pull, &answer)? {
            writeln!(stdout(), "{}", outline::printable(&line))?;
        }
    }
    ensure!(!answer.is_partial, "A fault cost the result a part, as its note says");
    Ok(())
}
