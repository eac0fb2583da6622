//! Updating documents, which only newer versions of Backlog's API can do.

use http::StatusCode;

use super::prelude::*;
use crate::backlog::{DocumentId, DocumentRoute, Error, ErrorCode, Resource};
use crate::tools::arguments::{LongText, TextChange};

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
    let updated = patch(&call, document.handle().at(DocumentRoute::Itself), &params).await?;
    let url = call.present.page_url(document.id(), Some(project.key()));
    Ok(Reply::new(call.present.adding(call.present.compact(Shape::Plain, updated), "url", url)))
}

async fn update_document_content(call: WriteCall, args: Content) -> ToolResult {
    let mut params = Params::of(&args);
    let (document, project) = call.backlog.document(&args.document_id).await?;
    let characters = args.change.apply(document.text(), "content", &mut params)?;
    if let Some(new) = LongText::of(args.content.as_deref(), call.max_tokens) {
        new.check_against(document.text().unwrap_or_default())?;
    }
    let updated = patch(&call, document.handle().at(DocumentRoute::Content), &changing(params)?).await?;
    let url = call.present.page_url(document.id(), Some(project.key()));
    Ok(match characters {
        Some(characters) => call.present.confirmation(&updated, url, characters),
        None => Reply::new(call.present.adding(call.present.compact(Shape::Plain, updated), "url", url)),
    })
}

/// The document has just been read, so what is missing now is the route.
async fn patch(call: &WriteCall, route: Resource, params: &Params) -> Result<Value, Failure> {
    route.patch(&call.permit, params).await.map_err(|error| match error {
        Error::Refused { code: ErrorCode::NoResource, .. }
        | Error::Refused { status: StatusCode::METHOD_NOT_ALLOWED, .. }
        | Error::NotJson(StatusCode::NOT_FOUND | StatusCode::METHOD_NOT_ALLOWED) => Failure::NotInThisSpace(
            "update documents. Nothing was changed. A person can edit it in Backlog, or add_document can add a new one",
        ),
        error => error.into(),
    })
}
