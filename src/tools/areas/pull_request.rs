//! The issues behind a pull request.

use super::prelude::*;
use crate::review::{PullRequest, issues_for_pull_request};
use crate::tools::arguments::{InProjects, Words};

pub fn tools() -> Vec<Tool> {
    vec![Tool::reads(
        "get_review_context",
        "Start here to review a pull request. Returns the issues that it names, each in full as get_issue gives it, or else the likeliest ones.",
        get_review_context,
    )]
}

#[derive(Deserialize, JsonSchema)]
struct Described {
    title: Option<Words>,
    branch: Option<Words>,
    body: Option<String>,
}

async fn get_review_context(call: Call, In { which, args }: In<InProjects, Described>) -> ToolResult {
    if args.title.is_none() && args.branch.is_none() && args.body.is_none() {
        return Err(Failure::invalid("give the pull request's title, branch or body"));
    }
    let [title, branch] = [args.title, args.branch].map(|text| text.map(|text| text.0).unwrap_or_default());
    let pull = PullRequest { title, branch, body: args.body.unwrap_or_default() };
    let projects = which.find(&call, None).await?;
    let matches = issues_for_pull_request(&call.backlog, &projects, &pull, call.max_tokens).await?;
    Ok(call.present.pull_request_matches(matches))
}
