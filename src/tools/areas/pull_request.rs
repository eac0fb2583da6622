//! The issues behind a pull request.

use super::prelude::*;
use crate::review::{MAX_SOURCES, REQUESTS_FOR_A_PULL_REQUEST, issues_for_pull_request};
use crate::text::PullRequest;
use crate::tools::arguments::{InProjects, Words, urls};

pub fn tools() -> Vec<Tool> {
    vec![Tool::reads(
        "get_review_context",
        "Start here to review a pull request. Also give author (login or name), files (changed paths), keywords (your words for the change, in the team's language, and the diff's identifiers) and sources (URLs of design folders or standards). match says how sure: named and likely issues come in full; mentioned and guess rows may be wrong; a reverted one is being undone.",
        get_review_context,
    )]
}

#[derive(Deserialize, JsonSchema)]
struct Described {
    title: Option<Words>,
    branch: Option<Words>,
    body: Option<String>,
    author: Option<Words>,
    #[schemars(extend("keepFirst" = 100))]
    files: Option<Vec<String>>,
    #[schemars(extend("keepFirst" = 100))]
    keywords: Option<Vec<String>>,
    sources: Option<Vec<String>>,
}

async fn get_review_context(call: Call, In { which, args }: In<InProjects, Described>) -> ToolResult {
    // A model may send all the paths in one string.
    let files = args.files.iter().flatten().flat_map(|paths| paths.split(['\n', ',']));
    let files: Vec<_> = files.map(|path| path.trim().to_owned()).collect();
    let sources = Vec::from_iter(args.sources.iter().flatten().flat_map(|list| urls(list)));
    if sources.len() > MAX_SOURCES {
        return Err(Failure::invalid(format!(
            "sources takes at most {MAX_SOURCES} URLs. Give their folder instead"
        )));
    }
    let keywords = args.keywords.unwrap_or_default();
    if args.title.is_none()
        && args.branch.is_none()
        && args.body.is_none()
        && files.is_empty()
        && keywords.is_empty()
    {
        return Err(Failure::invalid("give the pull request's title, branch or body"));
    }
    let [title, branch] = [args.title, args.branch].map(|text| text.map(|text| text.0).unwrap_or_default());
    let body = args.body.unwrap_or_default();
    let pull =
        PullRequest { title: &title, branch: &branch, body: &body, files: &files, keywords: &keywords };
    let call = Call { backlog: call.backlog.limited_to(REQUESTS_FOR_A_PULL_REQUEST), ..call };
    let author = args.author.as_ref().map(|author| author.0.as_str());
    let projects = which.find(&call, None).await?;
    let matches =
        issues_for_pull_request(&call.backlog, &projects, &pull, author, &sources, call.max_tokens).await?;
    if matches.issues.is_empty() {
        call.expect_complete(matches.shortfalls())?;
    }
    Ok(call.present.pull_request_matches(matches))
}
