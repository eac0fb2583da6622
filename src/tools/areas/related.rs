//! Links between issues.

use super::prelude::*;
use crate::backlog::{IssueId, IssueKey, IssueRoute};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Target {
    target_issue_id: Option<IssueId>,
    target_issue_key: Option<IssueKey>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Related {
    related_issue_id: Option<IssueId>,
    related_issue_key: Option<IssueKey>,
}

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::reads(
            "get_related_issues",
            "The issues linked to an issue.",
            |call, which: WhichIssue| async move {
                let related = which.handle(&call).await?.related_issues().await?;
                Ok(Reply::new(
                    related.into_iter().map(|issue| call.present.issue_row(issue)).collect::<Value>(),
                ))
            },
        ),
        Tool::adds(
            "add_related_issue",
            "Links an issue to a target issue.",
            |call, In { which, args }: In<WhichIssue, Target>| async move {
                let target =
                    WhichIssue::other(&call, "targetIssue", args.target_issue_id, &args.target_issue_key)
                        .await?;
                call.reply_as(
                    Shape::Issue,
                    which
                        .handle(&call)
                        .await?
                        .at(IssueRoute::RelatedIssues)
                        .post(&call.permit, &Params::default().with("targetIssueId", target))
                        .await?,
                )
            },
        ),
        Tool::changes(
            "remove_related_issue",
            "Removes the link between two issues.",
            |call, In { which, args }: In<WhichIssue, Related>| async move {
                let related =
                    WhichIssue::other(&call, "relatedIssue", args.related_issue_id, &args.related_issue_key)
                        .await?;
                call.reply_as(
                    Shape::Issue,
                    which
                        .handle(&call)
                        .await?
                        .at(IssueRoute::RelatedIssue(related))
                        .delete(&call.permit)
                        .await?,
                )
            },
        ),
    ]
}
