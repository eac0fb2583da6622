//! `unread`: whatever may hold a requirement and is not in the answer.
//!
//! Some clients show a model only a result's first block, so this stands there and not in a note.

use serde_json::{Value, json};

use super::follow_up::{FollowUp, ToolCall};
use crate::backlog::{DocumentId, FileOwner, Id, IssueKey, PageId};
use crate::budget::Cursor;
use crate::review::Reason;

/// An entry names this many parts for each reason, and counts the others.
const PARTS_NAMED: usize = 12;

/// Something that can be named in `unread`, and the call that reads it.
#[derive(Clone, Debug)]
pub(super) struct Source {
    /// It may quote Backlog's text, such as a file's name or a link.
    pub what: String,
    pub call: Option<FollowUp>,
    pub place: Place,
}

/// Where a source's call starts to read.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Place {
    Start,
    /// A sheet, page, slide or section, by the name that `part` takes.
    Part(String),
    /// The same, of which some is shown.
    RestOfPart(String),
    Cursor(Cursor),
}

#[derive(Clone, Debug)]
pub(super) struct Unread {
    pub source: Source,
    pub why: Why,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub(super) enum Why {
    #[error("Cut to fit MAX_TOKENS")]
    Cut,
    #[error("{}", explain(.0))]
    NotRead(Reason),
    /// What a reader says that it left out of a file, in sentences that hold nothing of the file's own text.
    #[error("{0}")]
    Omitted(String),
    #[error("Did not fit")]
    DidNotFit,
    #[error("On the next page")]
    NextPage,
    #[error("Only its row fitted this call")]
    OnlyItsRow,
    #[error("The pull request cites it, but this call could not read it")]
    CitedByPullRequest,
    #[error("The keyword names it, but it is not among the rows")]
    NamedByKeyword,
    /// What a search says of itself.
    #[error("{0}")]
    Shortfall(String),
}

fn explain(reason: &Reason) -> String {
    match reason {
        Reason::Failed { cause } => cause.clone(),
        Reason::Unavailable => {
            "It does not exist, the API key's user cannot see it, or it is outside the allowed projects"
                .into()
        }
        Reason::FewRequestsLeft => "Few Backlog requests remain this minute".into(),
        Reason::OverLimit => "Beyond what one answer holds".into(),
        Reason::NotFollowed => "Read only on request".into(),
        Reason::Outside => "No tool here can read it".into(),
        Reason::Image => "An image. Look at it if the text relies on it".into(),
        Reason::OutsideImage => "An image on another site. No tool here can show it".into(),
        Reason::OwnerUnknown => {
            "An attachment of another issue. get_file reads it with that issue's key".into()
        }
        Reason::Struck => "The text strikes out its name".into(),
        Reason::NotRelevant => "Does not seem to concern this change".into(),
        Reason::NameNotFound => "No file of this name was found".into(),
        Reason::NoSource => "A source must be a shared folder or file, a wiki page or a document".into(),
        Reason::Superseded => "A newer file is another version of it".into(),
        Reason::Unreadable(reason) => format!("The content is not shown: {reason}"),
    }
}

impl Source {
    pub fn new(what: impl Into<String>, call: impl Into<Option<FollowUp>>) -> Self {
        Self { what: what.into(), call: call.into(), place: Place::Start }
    }

    pub fn issue(key: &IssueKey) -> Self {
        Self::new(key.to_string(), FollowUp::Issue(key.clone()))
    }

    pub fn older_comments(of: &IssueKey, before: Option<Id>) -> Self {
        Self::new(format!("Older comments of {of}"), FollowUp::Comments { of: of.clone(), before })
    }

    pub fn comment(of: &IssueKey, id: Id) -> Self {
        Self::new(format!("Comment {id} of {of}"), FollowUp::Comment { of: of.clone(), id })
    }

    pub fn page(id: &PageId) -> Self {
        let what = match id {
            PageId::Document(id) => format!("Document {id}"),
            PageId::Wiki(id) => format!("Wiki page {id}"),
        };
        Self::new(what, FollowUp::Page(id.clone()))
    }

    pub fn document_comments(id: &DocumentId) -> Self {
        Self::new(format!("Document {id}: comments"), FollowUp::DocumentComments(id.clone()))
    }

    pub fn file(owner: &FileOwner, id: Id, name: &str) -> Self {
        Self::new(format!("The file {name}"), FollowUp::File { owner: owner.clone(), id })
    }

    /// One part of this file or page. However many of its parts are unread, they share one entry.
    pub fn part(&self, name: &str) -> Self {
        Self { place: Place::Part(name.to_owned()), ..self.clone() }
    }

    pub fn unread(self, why: Why) -> Unread {
        Unread { source: self, why }
    }

    /// Whether an entry for this also stands for `other`. Each cursor reads something of its own.
    fn covers(&self, other: &Self) -> bool {
        let has_cursor = |source: &Self| matches!(source.place, Place::Cursor(_));
        let call_covers = match (&self.call, &other.call) {
            (Some(call), Some(other)) => call.covers(other),
            (call, other) => call == other,
        };
        self.what == other.what && call_covers && !has_cursor(self) && !has_cursor(other)
    }
}

/// One entry of `unread`: all that is missing of one thing, with the call for the first of it.
pub(super) struct Entry {
    pub source: Source,
    /// Each reason, with the parts that it applies to.
    reasons: Vec<(Why, Vec<String>)>,
}

impl Entry {
    pub fn gather(all: impl IntoIterator<Item = Unread>) -> Vec<Self> {
        let mut entries: Vec<Self> = Vec::new();
        for unread in all {
            match entries.iter_mut().find(|entry| entry.source.covers(&unread.source)) {
                Some(entry) => entry.add(unread),
                None => entries.push(unread.into()),
            }
        }
        entries
    }

    fn add(&mut self, Unread { source, why }: Unread) {
        let part = match source.place {
            // A reader's sentences name their parts themselves.
            Place::Part(name) if !matches!(why, Why::Omitted(_)) => Some(name),
            Place::RestOfPart(name) => Some(format!("the rest of {name}")),
            // That the rest did not fit has been said.
            _ if why == Why::NotRead(Reason::OverLimit) && !self.reasons.is_empty() => return,
            _ => None,
        };
        match self.reasons.iter_mut().find(|(known, _)| *known == why) {
            Some((_, parts)) => parts.extend(part.filter(|part| !parts.contains(part))),
            None => self.reasons.push((why, Vec::from_iter(part))),
        }
    }

    /// As in `Cut to fit MAX_TOKENS: 画面, 項目. Hidden rows are left out.`
    fn why(&self) -> String {
        let mut sentences = String::new();
        for (why, parts) in &self.reasons {
            if !sentences.is_empty() {
                sentences += if sentences.ends_with('.') { " " } else { ". " };
            }
            sentences += &why.to_string();
            if !parts.is_empty() {
                sentences += &format!(": {}", parts[..parts.len().min(PARTS_NAMED)].join(", "));
            }
            if parts.len() > PARTS_NAMED {
                sentences += &format!(" and {} more", parts.len() - PARTS_NAMED);
            }
        }
        sentences
    }

    /// `answered` is the call that is being answered, and `write` gives a call as this caller must make it.
    pub fn to_json(&self, answered: Option<&ToolCall>, write: impl Fn(ToolCall) -> Value) -> Value {
        let mut entry = json!({"what": self.source.what, "why": self.why()});
        if let Some(call) = self.source.call.as_ref().and_then(|call| call.to_call(answered)) {
            entry["call"] = write(match &self.source.place {
                Place::Start => call,
                Place::Part(name) | Place::RestOfPart(name) => call.with("part", name.as_str()),
                Place::Cursor(cursor) => call.with("cursor", cursor.to_string()),
            });
        }
        entry
    }
}

impl From<Unread> for Entry {
    fn from(unread: Unread) -> Self {
        let mut entry = Self { source: unread.source.clone(), reasons: Vec::new() };
        entry.add(unread);
        entry
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_parts_of_one_file_share_an_entry_whose_call_goes_to_the_first() {
        let owner = FileOwner::Issue("WEB-1".parse().unwrap());
        let file = |id: u64| Source::file(&owner, Id(id.try_into().unwrap()), "a.xlsx");
        let entries = Entry::gather([
            file(1).part("画面").unread(Why::Cut),
            file(2).unread(Why::NotRead(Reason::Superseded)),
            file(1).part("項目").unread(Why::Cut),
            file(1).part("表紙").unread(Why::NotRead(Reason::NotFollowed)),
        ]);
        let json =
            Vec::from_iter(entries.iter().map(|entry| entry.to_json(None, |call| call.arguments.into())));
        assert_eq!(json[0]["why"], "Cut to fit MAX_TOKENS: 画面, 項目. Read only on request: 表紙");
        assert_eq!(json[0]["call"], json!({"issueKey": "WEB-1", "fileId": 1, "part": "画面"}));
        assert_eq!((json.len(), &json[1]["call"]["fileId"]), (2, &json!(2)));
    }
}
