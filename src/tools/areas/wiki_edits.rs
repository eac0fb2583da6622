//! Adding and updating wiki pages.

use super::hints;
use super::prelude::*;
use crate::backlog::{ProjectId, WikiId};
use crate::tools::rewrite::{Place, TextChange};

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct NewPage {
    name: Line,
    content: String,
    mail_notify: Option<bool>,
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct EditedPage {
    #[serde(skip_serializing)]
    wiki_id: WikiId,
    name: Option<Line>,
    /// Replaces the whole text.
    content: Option<String>,
    #[serde(flatten, skip_serializing)]
    change: TextChange,
    mail_notify: Option<bool>,
}

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::adds("add_wiki", "Adds a wiki page to a project, in its textFormattingRule.", add_wiki),
        Tool::changes(
            "update_wiki",
            "Changes a wiki page's name or text. To change a part, use append or edits: what you read of a long page may be cut.",
            update_wiki,
        )
        .idempotent(false),
    ]
}

async fn add_wiki(call: WriteCall, In { which, args }: In<WhichProject, NewPage>) -> ToolResult {
    let project = which.find(&call).await?;
    let notation = hints::notation(&call, project.id()).await;
    let page = project.add_wiki(&call.permit, Params::of(&args)).await?;
    Ok(Reply::new(call.present.page(Shape::Plain, page, None)).noting(notation))
}

async fn update_wiki(call: WriteCall, args: EditedPage) -> ToolResult {
    let place = Place::WikiPage(call.backlog.wiki_handle(args.wiki_id).await?);
    let url = call.present.url(&["alias", "wiki", &args.wiki_id.to_string()]);
    let written = args.change.write(&call, &place, url.clone(), Params::of(&args)).await?;
    let has_markdown = hints::has_markdown(args.change.edits.new_texts().chain(args.content.as_deref()));
    let notation = hints::notation_if(&call, has_markdown, ProjectId::of(&written.answer["projectId"])).await;
    Ok(written.into_page_reply(&call, url).noting(notation))
}
