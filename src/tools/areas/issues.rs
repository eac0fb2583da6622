//! Reading one issue: in full, or its comments.

use super::prelude::*;
use crate::review::{Focus, IssueContext, issue_in_context, links_in_comments};
use crate::search::{CommentQuery, find_comments};
use crate::tools::arguments::{Count, Order};

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::reads(
            "get_issue",
            "One issue with all that a review needs: description, fields, comments and edits (the newest statement wins), parent, cited issues, documents and files. unread lists what is missing. Give issueKey (WEB-12, or its URL) or issueId.",
            get_issue,
        ),
        Tool::reads(
            "get_issue_comments",
            "An issue's comments and field changes, newest first, or those that hold keyword. get_issue has the recent ones.",
            get_issue_comments,
        ),
    ]
}

#[derive(Deserialize, JsonSchema)]
struct Depth {
    /// false returns the issue alone.
    context: Option<bool>,
}

async fn get_issue(call: Call, In { which, args }: In<WhichIssue, Depth>) -> ToolResult {
    let is_alone =
        args.context == Some(false) || !call.present.is_compact() || call.cursor.is_within("description");
    let context = if is_alone {
        IssueContext::alone(which.find(&call).await?)
    } else {
        let focus = Focus { text: &call.pasted_url, only_comments: true, ..Focus::default() };
        issue_in_context(&call.backlog, which.find_with_child_count(&call).await?, focus, call.max_tokens)
            .await
    };
    Ok(Reply::of_issue(call.present.whole_issue(context)))
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct WhichComments {
    min_id: Option<Id>,
    max_id: Option<Id>,
    count: Option<Count>,
    order: Option<Order>,
    keyword: Option<Line>,
}

async fn get_issue_comments(call: Call, In { which, args }: In<WhichIssue, WhichComments>) -> ToolResult {
    let query = CommentQuery {
        min_id: args.min_id,
        max_id: args.max_id,
        oldest_first: args.order.map(|order| order == Order::Asc),
        count: args.count.map(|count| count.0),
        words: args.keyword.as_ref().map(|keyword| keyword.0.as_str()),
    };
    let found = find_comments(&which.handle(&call).await?, query).await?;
    let links = links_in_comments(&call.backlog, &which.reference()?, &found.comments).await;
    Ok(call.present.issue_comments(found, links, args.order == Some(Order::Asc)))
}
