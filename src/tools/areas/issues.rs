//! An issue in full, by its key or by the pull request that it lies behind.

use futures_util::future::join_all;

use super::prelude::*;
use crate::backlog::{self, Issue, Project};
use crate::review::{Filter, Noted, find_issues, issue_in_context, named_issues};
use crate::text::Query;
use crate::tools::arguments::{InProjects, Words};

const LIKELIEST: usize = 5;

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
    if args.title.is_none() && args.branch.is_none() && args.body.is_none() {
        return Err(Failure::invalid("give the pull request's title, branch or body"));
    }
    let [title, branch] = [args.title, args.branch].map(|text| text.map(|text| text.0).unwrap_or_default());
    let body = without_comments(&args.body.unwrap_or_default());
    let projects = which.find(&call, None).await?;
    let Noted { found: named, mut notes } = named_issues(&call.backlog, &[&title, &branch, &body]).await?;
    let keys: Vec<_> = named.iter().map(|(issue, _)| issue.key.clone()).collect();
    let is_settled = named.iter().any(|(_, certain)| *certain);
    let mut found = in_full(&call, named, &mut notes).await;
    if keys.is_empty() {
        notes.insert(0, "The pull request names no available issue.".into());
    }
    if !is_settled {
        match likeliest(&call, &projects, &Query::of_pull_request(&title, &branch, &body)).await {
            Ok(mut guesses) => {
                guesses.found.retain(|row| !found.iter().any(|whole| whole["id"] == row["id"]));
                if !guesses.found.is_empty() {
                    notes.push("Rows that it does not name are guesses from its words, and may all be wrong; get_issue reads one in full.".into());
                }
                if keys.is_empty() {
                    notes.extend(guesses.notes);
                }
                found.extend(guesses.found);
            }
            Err(error) if keys.is_empty() => return Err(error.into()),
            Err(error) => {
                notes.push(format!("The search by words failed: {}.", call.backlog.survive(&error)))
            }
        }
    }
    let reply = Reply::new(found).noting(notes);
    Ok(if keys.is_empty() { reply } else { reply.showing_every_row().about(keys) })
}

/// A template's `<!-- e.g. WEB-123 -->` is not the author's word.
fn without_comments(body: &str) -> String {
    let mut parts = body.split("<!--");
    let start = parts.next().unwrap_or_default();
    [start].into_iter().chain(parts.filter_map(|part| Some(part.split_once("-->")?.1))).collect()
}

async fn likeliest(call: &Call, projects: &[Project], query: &Query) -> backlog::Result<Noted<Vec<Value>>> {
    let search = call.backlog.search(projects).await?;
    let wanted = (query, &Filter::default(), LIKELIEST);
    find_issues(&call.backlog, &call.show, &search, Noted::default(), wanted).await
}

async fn in_full(call: &Call, issues: Vec<(Issue, bool)>, notes: &mut Vec<String>) -> Vec<Value> {
    for (issue, _) in issues.iter().filter(|(_, certain)| !certain) {
        notes.push(format!("{} was written without its hyphen; check that it is meant.", issue.key));
    }
    let share = call.max_tokens / issues.len().max(1);
    let wholes =
        issues.into_iter().map(|(issue, _)| issue_in_context(&call.backlog, &call.show, issue, share));
    let mut found = Vec::new();
    for whole in join_all(wholes).await {
        found.push(whole.found);
        notes.extend(whole.notes);
    }
    found
}
