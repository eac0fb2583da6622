//! What a model should hear once it has written: the project's markup, and the issue type's template.

use std::time::Duration;

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, Tag};
use serde_json::{Map, Value};
use tokio::time::timeout;

use crate::backlog::{self, Params, Project, ProjectId, ProjectRoute, text};
use crate::tools::Call;

/// A hint is never worth a write, so its look-up may neither fail the call nor use up its time.
const PATIENCE: Duration = Duration::from_secs(3);

#[derive(Debug, thiserror::Error)]
pub enum Hint {
    #[error(
        "This project uses Backlog notation, and shows Markdown as typed. Write * Heading, - bullet, + numbered, \
         ''bold'', [[label>url]] and {{code}}...{{/code}}. If the text was Markdown, update it if you can."
    )]
    BacklogNotation,
    #[error(
        "This issue type has a template that the issue does not follow: see templateSummary and templateDescription. \
         Fill it in with update_issue, or without that tool, in a comment."
    )]
    Template,
}

async fn if_quick<T>(look_up: impl Future<Output = backlog::Result<T>>) -> Option<T> {
    timeout(PATIENCE, look_up).await.ok()?.ok()
}

pub async fn notation(call: &Call, project: ProjectId) -> Option<Hint> {
    if_quick(call.backlog.uses_backlog_notation(project)).await?.then_some(Hint::BacklogNotation)
}

/// For a tool that is not told the project. Plain text reads the same in both, so it costs no look-up.
pub async fn notation_if(call: &Call, has_markdown: bool, project: Option<ProjectId>) -> Option<Hint> {
    notation(call, project.filter(|_| has_markdown)?).await
}

/// Whether any of the texts holds Markdown that Backlog notation spells differently.
pub fn has_markdown<'a>(texts: impl IntoIterator<Item = &'a str>) -> bool {
    let differs = |event: Event<'_>| match event {
        Event::Code(_) => true,
        Event::Start(tag) => matches!(
            tag,
            Tag::Heading { .. }
                | Tag::CodeBlock(CodeBlockKind::Fenced(_))
                | Tag::Strong
                | Tag::Strikethrough
                | Tag::Table(_)
                | Tag::List(Some(_))
                | Tag::Link { link_type: LinkType::Inline, .. }
                | Tag::Image { .. }
        ),
        _ => false,
    };
    let options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH;
    texts.into_iter().any(|text| Parser::new_ext(text, options).any(differs))
}

/// The parts of its type's template that a new issue does not follow, under Backlog's names for them.
pub async fn unfollowed_template(project: &Project, issue: &Params) -> Map<String, Value> {
    let given = |parameter| issue.values(parameter).next().unwrap_or_default();
    let types = if_quick(project.at(ProjectRoute::IssueTypes).cached_or_fetch()).await.unwrap_or_default();
    let issue_type =
        types.iter().find(|row| row["id"].as_u64() == given("issueTypeId").parse().ok()).unwrap_or_default();
    [("templateSummary", "summary"), ("templateDescription", "description")]
        .into_iter()
        .filter(|(template, parameter)| !follows(given(parameter), text(issue_type, template)))
        .map(|(template, _)| (template.to_owned(), issue_type[template].clone()))
        .collect()
}

/// Whether at least half of the template's lines were kept. The others are examples to write over.
fn follows(written: &str, template: &str) -> bool {
    let lines: Vec<_> = template.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    lines.iter().filter(|line| written.contains(**line)).count() * 2 >= lines.len()
}
