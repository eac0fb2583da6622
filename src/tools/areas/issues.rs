//! An issue in full, by its key or by the pull request that it lies behind.

use futures_util::future::join_all;

use super::prelude::*;
use crate::backlog::Issue;
use crate::review::{Filter, find_issues, issue_in_context, named_issues};
use crate::tools::arguments::{InProjects, Words};

const LIKELIEST: usize = 5;
/// How much of a body is searched for, where there is no title or branch.
const BODY_WORDS_CHARS: usize = 200;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::new(
            "get_review_context",
            "Start here to review a pull request. Returns the issues that it names, each in full as get_issue gives it, or else the likeliest ones.",
            get_review_context,
        ),
        Tool::new(
            "get_issue",
            "One issue with all that a review needs: description, custom fields, discussion (later comments may change the requirements), parent, children, related issues, attachments and the text of linked documents. Give issueKey, such as WEB-12, or issueId.",
            get_issue,
        ),
    ]
}

#[derive(Deserialize, JsonSchema)]
struct Depth {
    /// false returns the issue alone.
    context: Option<bool>,
}

async fn get_issue(call: Call, In { which, args }: In<WhichIssue, Depth>) -> Outcome {
    if args.context == Some(false) || !call.show.is_compact() {
        let issue = which.find(&call).await?;
        return Ok(call.reply(issue.data)?.about([issue.key]));
    }
    let issue = which.find_with_child_count(&call).await?;
    let key = issue.key.clone();
    let whole = issue_in_context(&call.backlog, &call.show, issue, call.max_tokens).await;
    Ok(Reply::new(whole.found).noting(whole.notes).about([key]))
}

#[derive(Deserialize, JsonSchema)]
struct PullRequest {
    title: Option<Words>,
    branch: Option<Words>,
    body: Option<String>,
}

async fn get_review_context(call: Call, In { which, args }: In<InProjects, PullRequest>) -> Outcome {
    let start_of_body = args.body.as_ref().map(|body| body.chars().take(BODY_WORDS_CHARS).collect());
    let texts = [args.title.map(|title| title.0), args.branch.map(|branch| branch.0)];
    let words = texts.iter().flatten().next().cloned().or(start_of_body);
    let words = words.ok_or_else(|| Failure::invalid("give the pull request's title, branch or body"))?;
    let projects = which.find(&call, None).await?;
    let texts: Vec<_> = texts.iter().chain([&args.body]).flatten().map(String::as_str).collect();
    let named = named_issues(&call.backlog, &texts).await?;
    if !named.found.is_empty() {
        return Ok(in_full(&call, named.found).await.noting(named.notes));
    }
    let search = call.backlog.search(&projects).await?;
    let likeliest =
        find_issues(&call.backlog, &call.show, &search, named, (&words, &Filter::default(), LIKELIEST))
            .await?;
    let guess =
        "These are guesses from its words, and none may be the right one; get_issue reads one in full.";
    let notes = ["The pull request names no available issue."]
        .into_iter()
        .chain((!likeliest.found.is_empty()).then_some(guess));
    Ok(Reply::new(likeliest.found).noting(notes).noting(likeliest.notes))
}

async fn in_full(call: &Call, issues: Vec<(Issue, bool)>) -> Reply {
    let keys: Vec<_> = issues.iter().map(|(issue, _)| issue.key.clone()).collect();
    let doubtful = issues.iter().filter(|(_, certain)| !certain);
    let mut notes: Vec<_> = doubtful
        .map(|(issue, _)| format!("{} was written without its hyphen; check that it is meant.", issue.key))
        .collect();
    let share = call.max_tokens / issues.len();
    let mut found = Vec::new();
    for whole in join_all(
        issues.into_iter().map(|(issue, _)| issue_in_context(&call.backlog, &call.show, issue, share)),
    )
    .await
    {
        found.push(whole.found);
        notes.extend(whole.notes);
    }
    Reply::new(found).noting(notes).about(keys)
}
