//! An issue in full.

use super::prelude::*;
use crate::review::issue_in_context;

pub fn tools() -> Vec<Tool> {
    vec![Tool::reads(
        "get_issue",
        "One issue with all that a review needs: description, custom fields, discussion (later comments may change the requirements), parent, children, related issues, attachments and the text of linked documents. Give issueKey, such as WEB-12, or issueId.",
        get_issue,
    )]
}

#[derive(Deserialize, JsonSchema)]
struct Depth {
    /// false returns the issue alone.
    context: Option<bool>,
}

async fn get_issue(call: Call, In { which, args }: In<WhichIssue, Depth>) -> ToolResult {
    if args.context == Some(false) || !call.present.is_compact() {
        let issue = which.find(&call).await?;
        let key = issue.key().clone();
        return Ok(Reply::new(call.present.issue(issue.into_issue())).about([key]));
    }
    let issue = which.find_with_child_count(&call).await?;
    let context = issue_in_context(&call.backlog, issue, call.max_tokens).await;
    Ok(Reply::of_issue(call.present.whole_issue(context)))
}
