//! Updating documents, which only newer versions of Backlog's API can do.

use super::prelude::*;
use crate::backlog::{DocumentId, DocumentRoute};
use crate::tools::rewrite::{Place, TextChange, patch_document};

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Clearable {
    Title,
    Emoji,
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Heading {
    #[serde(skip_serializing)]
    document_id: DocumentId,
    title: Option<Line>,
    emoji: Option<Line>,
    #[serde(skip_serializing)]
    clear: Option<Vec<Clearable>>,
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Content {
    #[serde(skip_serializing)]
    document_id: DocumentId,
    /// Markdown. Replaces the whole text.
    content: Option<String>,
    #[serde(flatten, skip_serializing)]
    change: TextChange,
}

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::changes("update_document", "Changes a document's title or emoji.", update_document),
        Tool::changes(
            "update_document_content",
            "Changes a document's text. To change a part, use append or edits: what you read of a long document may be cut.",
            update_document_content,
        )
        .idempotent(false),
    ]
}

async fn update_document(call: WriteCall, args: Heading) -> ToolResult {
    let mut params = Params::of(&args);
    for field in args.clear.iter().flatten() {
        let (parameter, value) = match field {
            Clearable::Title => ("title", &args.title),
            Clearable::Emoji => ("emoji", &args.emoji),
        };
        if value.is_some() {
            return Err(Failure::invalid(format!("{parameter} is both set and cleared")));
        }
        if !params.has(parameter) {
            params.push(parameter, "");
        }
    }
    let params = changing(params)?;
    let (document, project) = call.backlog.document(&args.document_id).await?;
    let updated = patch_document(document.handle().at(DocumentRoute::Itself), &call.permit, &params).await?;
    let url = call.present.page_url(document.id(), Some(project.key()));
    Ok(Reply::new(call.present.adding(call.present.compact(Shape::Plain, updated), "url", url)))
}

async fn update_document_content(call: WriteCall, args: Content) -> ToolResult {
    let (document, project) = call.backlog.document(&args.document_id).await?;
    let url = call.present.url(&["document", project.key().as_str(), &args.document_id.to_string()]);
    let place = Place::Document(document.handle().clone());
    let written = args.change.write(&call, &place, url.clone(), Params::of(&args)).await?;
    Ok(written.into_page_reply(&call, url))
}
