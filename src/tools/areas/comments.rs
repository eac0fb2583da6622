//! Writing an issue's comments.

use super::hints;
use super::prelude::*;
use crate::backlog::{IssueRoute, UserId};
use crate::tools::arguments::{Files, Named};

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct NewComment {
    pub content: String,
    notified_user_id: Option<Vec<UserId>>,
    #[serde(skip_serializing)]
    pub notified_user: Option<Vec<Line>>,
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct CommentWithFiles {
    #[serde(flatten)]
    comment: NewComment,
    attachment_id: Option<Vec<Id>>,
    #[serde(flatten, skip_serializing)]
    files: Files,
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct EditedComment {
    #[serde(skip_serializing)]
    pub comment_id: Id,
    pub content: String,
    #[serde(flatten, skip_serializing)]
    pub consent: Consent,
}

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::adds(
            "add_issue_comment",
            "Comments on an issue, in its project's textFormattingRule.",
            add_issue_comment,
        )
        .needs_only_add_access(),
        Tool::changes(
            "update_issue_comment",
            "Replaces the text of one of your own comments on an issue.",
            update_issue_comment,
        ),
    ]
}

async fn add_issue_comment(
    call: WriteCall,
    In { which, args }: In<WhichIssue, CommentWithFiles>,
) -> ToolResult {
    let uploads = args.files.decode()?;
    let (notified, has_markdown) =
        (Named::notified(&args.comment.notified_user), hints::has_markdown([&*args.comment.content]));
    let (handle, issue) = which.find_if(&call, notified.is_given() || has_markdown).await?;
    let mut params = Params::of(&args);
    if let Some(issue) = &issue {
        notified.add_to(&call, issue.project(), &mut params).await?;
    }
    let notation = hints::notation_if(&call, has_markdown, issue.map(|issue| issue.project_id())).await;
    uploads.attach(&call, &mut params).await?;
    Ok(call.reply(handle.at(IssueRoute::Comments).post(&call.permit, &params).await?)?.noting(notation))
}

async fn update_issue_comment(
    call: WriteCall,
    In { which, args }: In<WhichIssue, EditedComment>,
) -> ToolResult {
    let has_markdown = hints::has_markdown([&*args.content]);
    let (handle, issue) = which.find_if(&call, has_markdown).await?;
    let notation = hints::notation_if(&call, has_markdown, issue.map(|issue| issue.project_id())).await;
    let (comment, params) = (handle.at(IssueRoute::Comment(args.comment_id)), Params::of(&args));
    args.consent.check_field(&call, "content", &params, comment.as_stored()).await?;
    Ok(call.reply(comment.patch(&call.permit, &params).await?)?.noting(notation))
}
