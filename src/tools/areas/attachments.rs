//! An issue's attachments.

use super::prelude::*;
use crate::backlog::{Error, IssueRoute, Thing};
use crate::files::Kind;
use crate::present::Attachment;

#[derive(Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Format {
    Auto,
    Base64,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Download {
    attachment_id: Id,
    format: Option<Format>,
    #[schemars(range(min = 1))]
    max_bytes: Option<usize>,
}

pub fn tools() -> Vec<Tool> {
    vec![Tool::reads(
        "get_issue_attachment",
        "Reads an attachment that get_issue lists: an image as an image, text or CSV as text, Excel as a table for each sheet.",
        get_issue_attachment,
    )]
}

async fn get_issue_attachment(call: Call, In { which, args }: In<WhichIssue, Download>) -> ToolResult {
    let issue = which.find(&call).await?;
    let listed = issue.attachments().into_iter().find(|file| file.id() == args.attachment_id);
    let listed = listed.ok_or(Error::NotFound(Thing::Attachment))?;
    let file = Attachment {
        id: args.attachment_id.0.get(),
        name: listed.name().to_owned(),
        size: listed.size(),
        url: call.present.url(&["view", &issue.key().to_string()]),
    };
    let as_bytes = args.format == Some(Format::Base64);
    if Kind::of(&file.name) == Kind::Unreadable && !as_bytes {
        return Ok(file.unread("only images, text and Excel workbooks can be read"));
    }
    let limit = args.max_bytes.unwrap_or(usize::MAX).min(Attachment::MAX_BYTES);
    let download = match file.size > limit as u64 {
        true => Err(Error::TooLarge(limit)),
        false => issue.handle().at(IssueRoute::Attachment(args.attachment_id)).download(limit).await,
    };
    match download {
        Ok(bytes) if as_bytes => Ok(file.encoded(&bytes)),
        Ok(bytes) => Ok(file.read(&bytes)),
        Err(Error::TooLarge(_)) => Ok(file.unread(&format!("it is over the limit of {limit} bytes"))),
        Err(error) => Err(error.into()),
    }
}
