//! The three kinds of long text that can be changed in part, and how each is read and written.

use http::StatusCode;
use serde_json::Value;

use super::document::{Flaw, flaw};
use crate::backlog::{
    self, DocumentRoute, Error, ErrorCode, Handle, IssueRoute, Params, Resource, Revision, WikiRoute,
    WritePermit, text,
};
use crate::tools::call::Failure;

pub enum Place {
    Description(Handle<IssueRoute>),
    WikiPage(Handle<WikiRoute>),
    Document(Handle<DocumentRoute>),
}

/// A text with nothing masked.
pub(super) struct Stored {
    /// `None` where Backlog sent no text. That need not mean that there is none.
    pub text: Option<String>,
    pub flaw: Option<Flaw>,
}

impl Place {
    pub(super) fn parameter(&self) -> &'static str {
        match self {
            Self::Description(_) => "description",
            Self::WikiPage(_) | Self::Document(_) => "content",
        }
    }

    pub(super) fn text_in<'a>(&self, thing: &'a Value) -> Option<&'a str> {
        match self {
            Self::Description(_) => Some(text(thing, "description")),
            Self::WikiPage(_) => thing["content"].as_str(),
            Self::Document(_) => thing["plain"].as_str(),
        }
    }

    pub(super) async fn read(&self) -> backlog::Result<Stored> {
        let resource = match self {
            Self::Description(issue) => issue.at(IssueRoute::Itself),
            Self::WikiPage(page) => page.at(WikiRoute::Itself),
            Self::Document(document) => document.at(DocumentRoute::Itself),
        };
        let thing = resource.as_stored().await?;
        let flaw = if matches!(self, Self::Document(_)) { flaw(&thing) } else { None };
        Ok(Stored { text: self.text_in(&thing).map(str::to_owned), flaw })
    }

    pub(super) async fn write(&self, permit: &WritePermit, params: &Params) -> Result<Value, Failure> {
        match self {
            Self::Description(issue) => Ok(issue.at(IssueRoute::Itself).patch(permit, params).await?),
            Self::WikiPage(page) => Ok(page.update(permit, params).await?.into_raw()),
            Self::Document(document) => {
                patch_document(document.at(DocumentRoute::Content), permit, params).await
            }
        }
    }

    pub(super) fn has_history(&self) -> bool {
        !matches!(self, Self::Document(_))
    }

    /// The newest first.
    pub(super) async fn revisions(&self) -> backlog::Result<Vec<Revision>> {
        match self {
            Self::Description(issue) => issue.description_revisions().await,
            Self::WikiPage(page) => page.revisions().await,
            Self::Document(_) => Ok(Vec::new()),
        }
    }
}

/// For a document that has just been read. Backlog may answer 200 and store nothing, with the reason in `code`.
pub async fn patch_document(
    route: Resource,
    permit: &WritePermit,
    params: &Params,
) -> Result<Value, Failure> {
    let answer = route.patch(permit, params).await.map_err(|error| match error {
        Error::Refused { status: StatusCode::CONFLICT, .. } | Error::NotJson(StatusCode::CONFLICT) => Failure::NotStored(
            "someone changed the document at the same moment. Read it again, and repeat the change if it still applies".into(),
        ),
        // The document is there, so what is missing is the route.
        Error::Refused { code: ErrorCode::NoResource, .. }
        | Error::Refused { status: StatusCode::METHOD_NOT_ALLOWED, .. }
        | Error::NotJson(StatusCode::NOT_FOUND | StatusCode::METHOD_NOT_ALLOWED) => Failure::NotInThisSpace(
            "update documents. Nothing was changed. A person can edit it in Backlog, or add_document can add a new one",
        ),
        error => error.into(),
    })?;
    match &answer["code"] {
        code if code.is_null() || code == "" => Ok(answer),
        code if code == "NO_CHANGE" => Err(Failure::NotStored(
            "Backlog found no difference from the document as it is (NO_CHANGE). If you meant one, read the document and check your text".into(),
        )),
        code => Err(Failure::NotStored(format!(
            "Backlog answered with the code {code}. Read the document to see its state; a person can make the change in Backlog"
        ))),
    }
}
