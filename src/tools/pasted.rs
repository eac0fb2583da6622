//! A pasted Backlog URL in place of an issue's key or a page's id.

use serde_json::{Map, Value, json};

use super::{Failure, Tool};
use crate::backlog::{IdOrKey, Link, PageName, Session};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Wanted {
    Issue,
    WikiPage,
    Document,
}

impl Wanted {
    fn by(argument: &str) -> Option<Self> {
        let is_issue = ["issuekey", "issueid", "issueidorkey"]
            .iter()
            .any(|ending| argument.to_ascii_lowercase().ends_with(ending));
        match argument {
            "wikiId" => Some(Self::WikiPage),
            "documentId" | "parentId" => Some(Self::Document),
            _ => is_issue.then_some(Self::Issue),
        }
    }
}

/// Replaces each such URL with the key or id that it names. Returns the last, since it may also name a comment.
pub(super) async fn resolve(
    tool: &Tool,
    arguments: &mut Map<String, Value>,
    session: &Session,
) -> Result<String, Failure> {
    let mut pasted = String::new();
    for (argument, value) in arguments {
        let (Some(wanted), Some(url)) =
            (Wanted::by(argument), value.as_str().filter(|text| text.contains("://")))
        else {
            continue;
        };
        pasted = url.trim().trim_matches(['<', '>', '"', '「', '」']).to_owned();
        let problem = |what: &str| Failure::invalid(format!("the URL in {} {what}", json!(argument)));
        let link = Link::parse(&pasted, session.space_url());
        *value = match (
            wanted,
            link.ok_or_else(|| problem(&format!("is not in this space, {}", session.space_url())))?,
        ) {
            (Wanted::Issue, Link::Issue { key, .. }) => key.to_string().into(),
            (Wanted::Document, Link::Document(id)) => id.to_string().into(),
            (Wanted::WikiPage, Link::Wiki(id)) => json!(id),
            (Wanted::WikiPage, Link::WikiNamed(project, name)) => {
                // A write must not fall on a page whose name only starts the same way.
                let name = if tool.only_reads() { name } else { PageName::exactly(name.as_written()) };
                json!(session.project(&IdOrKey::Key(project)).await?.wiki_named(&name).await?)
            }
            (_, Link::Issue { .. }) => return Err(problem("is an issue's, which get_issue reads")),
            (_, Link::Document(_)) => return Err(problem("is a document's, which get_document reads")),
            (_, Link::Wiki(_) | Link::WikiNamed(..)) => {
                return Err(problem("is a wiki page's, which get_wiki reads"));
            }
            (
                _,
                Link::SharedFile(_) | Link::SharedPath(..) | Link::DocumentFile(..) | Link::Attachment(_),
            ) => {
                return Err(problem("is a file's, which get_file reads"));
            }
            _ => return Err(problem("leads to no issue, wiki page or document")),
        };
    }
    Ok(pasted)
}
