//! Writing an issue's comments.

use super::prelude::*;
use crate::backlog::{IssueRoute, UserId};

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct NewComment {
    content: String,
    notified_user_id: Option<Vec<UserId>>,
    attachment_id: Option<Vec<Id>>,
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct EditedComment {
    #[serde(skip_serializing)]
    pub comment_id: Id,
    content: String,
}

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::adds(
            "add_issue_comment",
            "Comments on an issue.",
            |call, In { which, args }: In<WhichIssue, NewComment>| async move {
                call.reply(
                    which
                        .handle(&call)
                        .await?
                        .at(IssueRoute::Comments)
                        .post(&call.permit, &Params::of(&args))
                        .await?,
                )
            },
        ),
        Tool::changes(
            "update_issue_comment",
            "Replaces the text of one of your own comments on an issue.",
            |call, In { which, args }: In<WhichIssue, EditedComment>| async move {
                call.reply(
                    which
                        .handle(&call)
                        .await?
                        .at(IssueRoute::Comment(args.comment_id))
                        .patch(&call.permit, &Params::of(&args))
                        .await?,
                )
            },
        ),
    ]
}
