//! `check --assumptions`: what Backlog does not document, settled by reading a real space.
//!
//! The table is meant for a public bug report. So every word of it is a constant here, and none comes from the space.

mod keyword;
mod shapes;
mod survey;
mod words;

use std::io::{Write, stdout};

use anyhow::Context;

use crate::backlog::Error;
use crate::config::Env;
use crate::service::Service;
use survey::Survey;

/// What the space showed of one question.
enum Finding {
    Settled(&'static str),
    /// What the space would need to hold.
    TooLittleData(&'static str),
    /// What Backlog did that leaves the question open.
    Unclear(&'static str),
}

type Found = Result<Finding, Error>;

#[derive(Default)]
struct Table {
    failures: usize,
}

impl Table {
    /// In Markdown, and lined up for a terminal.
    fn line(question: &str, answer: &str) -> std::io::Result<()> {
        writeln!(stdout(), "| {question:<46} | {answer} |")
    }

    fn row(&mut self, question: &str, found: Found) -> std::io::Result<()> {
        let answer = match found {
            Ok(Finding::Settled(answer)) => answer.to_owned(),
            Ok(Finding::TooLittleData(needed)) => format!("too little data: it needs {needed}"),
            Ok(Finding::Unclear(why)) => format!("cannot tell: {why}"),
            Err(error) if error.is_absence() => {
                "cannot tell: the plan or the user's role rules it out".to_owned()
            }
            // The error's own message may name the space or quote Backlog.
            Err(error) => {
                self.failures += 1;
                let code = error.code().map(|code| format!(" ({code:?})"));
                format!("FAILED: {}{}", error.outcome().as_str(), code.unwrap_or_default())
            }
        };
        Self::line(question, &answer)
    }
}

pub async fn assumptions(env: Env) -> anyhow::Result<()> {
    // The compact format drops a document's `json` as it parses.
    let service = Service::new(&env.with("RESPONSE_FORMAT", "full"))?;
    let space = Survey::take(&service.caller).await.context("The space's issues cannot be read")?;

    writeln!(stdout(), "Backlog, as backlog-mcp {} found it by reading\n", env!("CARGO_PKG_VERSION"))?;
    Table::line("Question", "This space")?;
    Table::line(&"-".repeat(46), &"-".repeat(10))?;
    let mut table = Table::default();
    table.row("keyword: part of an English word", keyword::part_of_a_word(&space).await)?;
    table.row("keyword: a Japanese word inside a sentence", keyword::inside_a_sentence(&space).await)?;
    table.row("keyword: several words", keyword::several_words(&space).await)?;
    table.row("keyword: full-width letters for half-width", keyword::width(&space).await)?;
    table.row("keyword: a word that only a comment holds", keyword::comments(&space).await)?;
    table.row("projectId[] in a search of issues", shapes::project_ids(&space).await)?;
    table.row("minId", shapes::bound(&space, shapes::Bound::Min).await)?;
    table.row("maxId", shapes::bound(&space, shapes::Bound::Max).await)?;
    table.row("The wiki's list", shapes::wiki_list(&space).await)?;
    table.row("A document's json", shapes::document_json(&space).await)?;
    table.row("A download", shapes::download(&space).await)?;
    writeln!(stdout(), "\n{} requests, all reads", space.requests())?;
    anyhow::ensure!(
        table.failures == 0,
        "{} of the questions failed. `check` alone may show why",
        table.failures
    );
    Ok(())
}
