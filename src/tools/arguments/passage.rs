//! Asking for some of a page.

use schemars::JsonSchema;
use serde::Deserialize;

use super::values::{Line, Words};
use crate::backlog::{Page, Session};
use crate::document::Document;
use crate::formats::markup;
use crate::search::notation_of;

#[derive(Deserialize, JsonSchema)]
pub struct WhichPassage {
    part: Option<Words>,
    keyword: Option<Line>,
}

impl WhichPassage {
    /// `None` if all of the page is wanted.
    pub async fn of(&self, session: &Session, page: &Page) -> Option<Document> {
        if self.part.is_none() && self.keyword.is_none() {
            return None;
        }
        let mut document = markup::page(page.text().unwrap_or_default(), notation_of(session, page).await);
        if let Some(part) = &self.part {
            document = document.with_only_part(part.0.trim());
        }
        Some(match &self.keyword {
            Some(keyword) => document.with_only_keyword(&keyword.0),
            None => document,
        })
    }
}
