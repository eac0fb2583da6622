//! An issue and its discussion, while they are being read.

use std::collections::BTreeMap;

use super::discussion::{Discussion, PAGE};
use super::edits::Edit;
use super::fetch::{Fetcher, Memo, Priority};
use super::gap::{Gaps, Part};
use super::pages::LinkedPage;
use crate::backlog::{AllowedFile, AllowedIssue, Comment, Id, Issue, Listing, Params};
use crate::review::citations::{Citation, Citations};
use crate::text::markup::without_struck;

/// Comments that are fetched one by one because a link names them.
const MAX_FETCHED_COMMENTS: usize = 3;

/// One issue's own word on what is asked for.
pub struct Requirement {
    pub issue: Issue,
    /// What people wrote, oldest first.
    pub comments: Vec<Comment>,
    /// The comments that were linked to.
    pub pinned: Vec<Id>,
    /// How many machine-posted notices `comments` leaves out.
    pub notices: usize,
    /// Oldest first.
    pub edits: Vec<Edit>,
    pub pages: Vec<LinkedPage>,
    /// The shared files that a text links to. Only the issue itself lists them.
    pub linked_files: Vec<AllowedFile>,
}

impl Requirement {
    pub(super) fn bare(issue: Issue) -> Self {
        let (comments, pinned, edits, pages, linked_files) = Default::default();
        Self { issue, comments, pinned, notices: 0, edits, pages, linked_files }
    }
}

pub(super) struct Thread {
    issue: AllowedIssue,
    /// That of its newest comments.
    priority: Priority,
    discussion: Discussion,
    /// The description and the custom fields, without what is struck out.
    standing_fields: Vec<String>,
    /// The comments read so far, likewise.
    standing_comments: BTreeMap<Id, String>,
    /// What the text that led here cites. It comes before the issue's own citations.
    cited_from_outside: Vec<Citation>,
    citations: Citations,
    /// By the comment that each ends before.
    pages: Memo<Option<Id>, Listing<Comment>>,
    is_paging: bool,
    pinned: Vec<Id>,
    single_comments: Memo<Id, Comment>,
}

impl Thread {
    pub fn new(
        issue: AllowedIssue,
        priority: Priority,
        cited_from_outside: Vec<Citation>,
        max_tokens: usize,
    ) -> Self {
        let fields = [issue.description()].into_iter().chain(issue.custom_fields().map(|field| field.text()));
        let mut thread = Self {
            standing_fields: fields.map(|text| without_struck(text).into_owned()).collect(),
            issue,
            priority,
            discussion: Discussion::new(max_tokens),
            standing_comments: BTreeMap::new(),
            cited_from_outside,
            citations: Citations::default(),
            pages: Memo::default(),
            is_paging: false,
            pinned: Vec::new(),
            single_comments: Memo::default(),
        };
        thread.find_citations();
        thread
    }

    pub fn issue(&self) -> &AllowedIssue {
        &self.issue
    }

    pub fn discussion(&self) -> &Discussion {
        &self.discussion
    }

    pub fn is_settled(&self) -> bool {
        self.pages.is_settled() && self.single_comments.is_settled()
    }

    /// Whether a page of its comments is on its way.
    pub fn is_paging(&self) -> bool {
        self.is_paging
    }

    /// The description, the custom fields, and then the comments read so far, newest first.
    /// What is struck out in them no longer stands, and is left out.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.standing_fields.iter().chain(self.standing_comments.values().rev()).map(String::as_str)
    }

    /// The same texts as they were written.
    pub fn written_texts(&self) -> impl Iterator<Item = &str> {
        let fields = self.issue.custom_fields().map(|field| field.text());
        let comments = self.discussion.comments.values().rev().map(Comment::content);
        [self.issue.description()].into_iter().chain(fields).chain(comments)
    }

    pub fn citations(&self) -> &Citations {
        &self.citations
    }

    /// Takes in the comments that have arrived, and asks for older ones until `max_pages` have been read.
    pub fn advance(&mut self, fetcher: &mut Fetcher, max_pages: usize) {
        let known = self.discussion.comments.len();
        for comment in self.pinned.iter().filter_map(|id| self.single_comments.value(id)) {
            if !self.discussion.comments.contains_key(&comment.id()) {
                self.discussion.keep(comment);
            }
        }
        self.is_paging = false;
        while self.discussion.wants_more() && self.discussion.pages_read < max_pages {
            let before = self.discussion.reached;
            let priority = if before.is_none() { self.priority } else { Priority::Normal };
            let page = self.pages.want(fetcher, priority, &before, |session| {
                let handle = self.issue.handle().through(&session);
                let mut params = Params::default().with("order", "desc").with("count", PAGE);
                if let Some(id) = before {
                    params.push("maxId", id);
                }
                async move { handle.comments(&params).await }
            });
            self.is_paging = page.is_none();
            let Some(Ok(page)) = page else { break };
            self.discussion.add_older_page(page);
        }
        if self.discussion.comments.len() > known {
            self.find_citations();
        }
    }

    fn find_citations(&mut self) {
        for (id, comment) in &self.discussion.comments {
            self.standing_comments
                .entry(*id)
                .or_insert_with(|| without_struck(comment.content()).into_owned());
        }
        let (space, home) = (self.issue.handle().space_url(), self.issue.project().key());
        let mut citations = Citations { found: self.cited_from_outside.clone(), is_cut: false };
        for text in [self.issue.summary()].into_iter().chain(self.texts()) {
            citations.add(text, space, Some(home));
        }
        self.citations = citations;
    }

    /// Pins a comment that a link names, and fetches it if the newest page has not brought it.
    pub fn pin(&mut self, fetcher: &mut Fetcher, id: Id) {
        if !self.pinned.contains(&id) {
            self.pinned.push(id);
        }
        let is_missing = self.pages.result(&None).is_some() && !self.discussion.comments.contains_key(&id);
        if is_missing && self.single_comments.started() < MAX_FETCHED_COMMENTS {
            let led_here = |citation: &Citation| citation.issue() == Some((self.issue.key(), Some(id)));
            let is_essential =
                self.single_comments.started() == 0 && self.cited_from_outside.iter().any(led_here);
            let priority = if is_essential { Priority::Essential } else { Priority::Normal };
            self.single_comments.want(fetcher, priority, &id, |session| {
                let handle = self.issue.handle().through(&session);
                async move { handle.comment(id).await }
            });
        }
    }

    pub fn report(&self, gaps: &mut Gaps) {
        let (of, discussion) = (self.issue.key(), &self.discussion);
        let is_missing =
            |id: &&Id| !discussion.comments.contains_key(id) && self.single_comments.value(id).is_none();
        for id in self.pinned.iter().filter(is_missing) {
            gaps.missed(Part::Comment { of: of.clone(), id: *id }, self.single_comments.error(id));
        }
        if !discussion.is_complete {
            let before = discussion.reached;
            gaps.missed(Part::Comments { of: of.clone(), before }, self.pages.error(&before));
        }
    }

    pub fn finish(self, pages: Vec<LinkedPage>) -> Requirement {
        Requirement {
            issue: self.issue.into_issue(),
            comments: self.discussion.comments.into_values().collect(),
            pinned: self.pinned,
            notices: self.discussion.notices.len(),
            edits: self.discussion.edits.into_values().flatten().collect(),
            pages,
            linked_files: Vec::new(),
        }
    }
}
