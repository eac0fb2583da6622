//! An issue's comments.

use super::prelude::*;
use crate::backlog::UserId;

const SHOWN: [&str; 6] = ["id", "content", "changeLog", "createdUser", "created", "updated"];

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
        Tool::new(
            "get_issue_comments",
            "An issue's comments and field changes, newest first. get_issue already holds the recent discussion.",
            |call, In { which, args }: In<WhichIssue, ById>| async move {
                let page = which.resource(&call).await?.at("comments").page(&Params::of(&args)).await?;
                Ok(args.reply(page, |comment| call.show.thing_with_only(comment, &SHOWN)))
            },
        ),
        Tool::new(
            "add_issue_comment",
            "Comments on an issue.",
            |call, In { which, args }: In<WhichIssue, NewComment>| async move {
                call.reply(which.resource(&call).await?.at("comments").post(&Params::of(&args)).await?)
            },
        )
        .adds(),
        Tool::new(
            "update_issue_comment",
            "Replaces the text of one of your own comments on an issue.",
            |call, In { which, args }: In<WhichIssue, EditedComment>| async move {
                call.reply(
                    which
                        .resource(&call)
                        .await?
                        .at("comments")
                        .at(args.comment_id)
                        .patch(&Params::of(&args))
                        .await?,
                )
            },
        )
        .changes(),
    ]
}
