//! Wiki pages and documents.

use serde_json::{Value, json};

use super::compact::Presenter;
use super::marks::explain_marks;
use super::node::Node;
use super::reply::Reply;
use super::shape::Shape;
use super::unread::{Source, Why};
use crate::backlog::{Page, PageId, ProjectKey};
use crate::budget::{Fill, Rank};
use crate::document::{Document, Omission};
use crate::formats::Kind;
use crate::review::{PageEdits, Reason};

/// What a call asked of a page besides its whole text.
#[derive(Default)]
pub struct AskedOfPage {
    /// What `part` and `keyword` left of it.
    pub narrowed: Option<Document>,
    pub edits: PageEdits,
}

impl Presenter {
    /// A wiki page or a document with its URL. A document's URL needs its project.
    pub fn page(&self, shape: Shape, page: Page, project: Option<&ProjectKey>) -> Value {
        let url = self.page_url(page.id(), project);
        self.adding(self.compact(shape, page.into_raw()), "url", url)
    }

    pub fn page_url(&self, id: &PageId, project: Option<&ProjectKey>) -> Option<String> {
        Some(match id {
            PageId::Wiki(id) => self.url(&["alias", "wiki", &id.to_string()]),
            PageId::Document(id) => self.url(&["document", project?.as_str(), &id.to_string()]),
        })
    }

    /// A page as the whole of an answer. Its text is the last to be shortened, and its files are named as unread.
    pub fn whole_page(&self, mut page: Page, project: Option<&ProjectKey>, asked: AskedOfPage) -> Reply {
        let mut lacks = Vec::new();
        if let Some(narrowed) = &asked.narrowed {
            page = page.with_text(narrowed.to_text());
            let omitted = |omission: &Omission| {
                Source::new("some of this page", None).unread(Why::Omitted(omission.to_string()))
            };
            lacks.extend(narrowed.omissions.iter().map(omitted));
        }
        if asked.edits.has_earlier {
            lacks.push(Source::new("Earlier edits", None).unread(Why::NotRead(Reason::OverLimit)));
        }
        let (owner, text_field) = (page.id().clone().into(), page.text_field());
        let files = [page.attachments(), page.shared_files()].concat();
        let unread = files.iter().map(|file| {
            let reason =
                if Kind::of(file.name()) == Kind::Image { Reason::Image } else { Reason::NotFollowed };
            Source::file(&owner, file.id(), file.name()).unread(Why::NotRead(reason))
        });
        let mut node =
            Node::from(self.page(Shape::Plain, page, project)).ranking(&[text_field], Rank::SUBJECT);
        node.set("parts", json!(asked.narrowed.map(|narrowed| narrowed.part_names)));
        let edits = asked.edits.edits.into_iter().map(|edit| self.edit(edit).into());
        node.set("edits", Node::list(Fill::FromEnd, edits).ranked(Rank::SUBJECT));
        if self.is_compact() {
            explain_marks([&mut node]);
        }
        Reply::of(node).with_unread(lacks.into_iter().chain(unread))
    }
}
