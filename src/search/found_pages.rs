//! The documents or wiki pages that a search has gathered.

use crate::backlog::{Error, Page};
use crate::text::Candidate;

/// The pages that were found before any failure.
#[derive(Default)]
pub(super) struct Found {
    pub pages: Vec<Page>,
    pub failure: Option<Error>,
}

impl Found {
    pub fn add_new(&mut self, pages: impl IntoIterator<Item = Page>) {
        for page in pages {
            if !self.pages.iter().any(|known| known.id() == page.id()) {
                self.pages.push(page);
            }
        }
    }
}

pub(super) fn candidate(page: &Page) -> Candidate<'_> {
    Candidate {
        title: page.title(),
        body: page.text().unwrap_or_default(),
        updated: page.updated(),
        project: page.project_id().map_or(0, |id| id.0.get()),
        is_closed: false,
    }
}
