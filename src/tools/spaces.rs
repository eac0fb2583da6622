//! The spaces that a connection may reach, and which of them a call is for.

use std::sync::Arc;

use serde_json::{Map, Value, json};
use tokio::time::Instant;

use super::call::Failure;
use crate::backlog::{Caller, Link};
use crate::review::{links_as_its_own, mentions, urls};
use crate::text::caseless;

/// Nulab's word for a space, and the argument that names one.
pub(super) const ORGANIZATION: &str = "organization";
/// Arguments that say which thing a call is about. A URL in any other, such as a comment's text, picks nothing.
const SUBJECTS: [&str; 6] = ["url", "issueKey", "issueId", "issueIdOrKey", "wikiId", "documentId"];
/// The prose that a reading tool looks for issues or pages with, the most telling first.
const SEARCH_TEXTS: [&str; 3] = ["title", "keyword", "body"];
/// The arguments in which a key names the issue that is meant.
const HEADLINES: [&str; 3] = ["title", "branch", "keyword"];

/// One connection's caller in each space that it may reach.
#[derive(Clone)]
pub enum Callers {
    /// The only space, or the one that the connection's URL keeps to. It holds nothing of any other.
    One(Caller),
    /// Spaces with names, the default one first.
    Named(Arc<[Caller]>),
}

pub(super) struct Chosen<'a> {
    pub caller: &'a Caller,
    /// Whether a URL led away from the default space, which the model may not expect.
    is_by_url: bool,
}

impl Chosen<'_> {
    pub fn note(&self) -> Option<String> {
        let name = self.caller.space_name().filter(|_| self.is_by_url)?;
        Some(format!("The URL led to another space: give {ORGANIZATION} \"{name}\" to read more of it."))
    }
}

impl Callers {
    pub fn all(&self) -> &[Caller] {
        match self {
            Self::One(caller) => std::slice::from_ref(caller),
            Self::Named(callers) => callers,
        }
    }

    pub fn default(&self) -> &Caller {
        &self.all()[0]
    }

    pub fn are_named(&self) -> bool {
        matches!(self, Self::Named(_))
    }

    /// The space of this name, in any case or width unless two differ only so.
    pub fn named(&self, name: &str) -> Option<&Caller> {
        let plain = |name: &str| caseless(name.trim());
        let alike = |caller: &&Caller| caller.space_name().is_some_and(|own| plain(own) == plain(name));
        match self.all().iter().filter(alike).collect::<Vec<_>>()[..] {
            [only] => Some(only),
            ref several => several.iter().copied().find(|caller| caller.space_name() == Some(name)),
        }
    }

    /// Takes `organization` out of the arguments. It decides, or else a pasted URL does, or else the default.
    pub(super) async fn choose(
        &self,
        only_reads: bool,
        arguments: &mut Map<String, Value>,
        deadline: Instant,
    ) -> Result<Chosen<'_>, Failure> {
        if !self.are_named() {
            return Ok(Chosen { caller: self.default(), is_by_url: false });
        }
        let asked = self.asked_for(arguments.shift_remove(ORGANIZATION))?;
        let by_subject = self.linked_from(&SUBJECTS, arguments);
        if let Some(caller) = asked {
            if !by_subject.is_empty() && !by_subject.iter().any(|linked| linked.is_in_space_of(caller)) {
                let problem =
                    format!("the URL is in {}, but {ORGANIZATION} names another", names(by_subject));
                return Err(Failure::invalid(problem));
            }
            return Ok(Chosen { caller, is_by_url: false });
        }
        let mut linked = by_subject;
        if linked.is_empty() && only_reads {
            linked = self.linked_from_prose(arguments, deadline).await?;
        }
        match &linked[..] {
            // Two names may stand for one space, each with its own key.
            linked if linked.iter().all(|caller| caller.is_in_space_of(self.default())) => {
                Ok(Chosen { caller: self.default(), is_by_url: false })
            }
            [caller] => Ok(Chosen { caller, is_by_url: true }),
            several => Err(Failure::invalid(format!(
                "the URLs lead to {}. Call once for each that matters, with its name as {ORGANIZATION}",
                names(several.iter().copied())
            ))),
        }
    }

    /// The spaces that the URLs in a search's texts lead to.
    ///
    /// Spaces may share a project key. Where the title, or else the body, has a key of the default space, a link to a
    /// page or another issue elsewhere must not turn it into that space's issue. Only a link to the same key can.
    async fn linked_from_prose(
        &self,
        arguments: &Map<String, Value>,
        deadline: Instant,
    ) -> Result<Vec<&Caller>, Failure> {
        let mut by_text = SEARCH_TEXTS.iter().map(|text| self.linked_from(&[text], arguments));
        let linked = by_text.find(|linked| !linked.is_empty()).unwrap_or_default();
        let joined = |names: &[&str]| {
            names.iter().filter_map(|name| arguments.get(*name)?.as_str()).collect::<Vec<_>>().join("\n\n")
        };
        let headline = joined(&HEADLINES);
        // A link in a headline outranks the body's keys.
        let body = if self.linked_from(&HEADLINES, arguments).is_empty() {
            joined(&["body"])
        } else {
            String::new()
        };
        let without_urls =
            |text: &str| urls(text).fold(text.to_owned(), |rest, (_, url)| rest.replacen(url, " ", 1));
        let body = without_urls(&body);
        let may_hold_a_key =
            without_urls(&headline).contains(char::is_numeric) || body.contains(char::is_numeric);
        if !may_hold_a_key || linked.iter().all(|caller| caller.is_in_space_of(self.default())) {
            return Ok(linked);
        }
        let session = self.default().session(deadline);
        let projects = session.project_keys().await?;
        let certain_keys = |text: &str| {
            let mut keys = mentions(text, &projects, session.space_url());
            keys.retain(|mention| mention.certain);
            keys
        };
        let Some(keys) =
            [certain_keys(&headline), certain_keys(&body)].into_iter().find(|keys| !keys.is_empty())
        else {
            return Ok(linked);
        };
        let prose = joined(&SEARCH_TEXTS);
        let has_the_key = |caller: &&Caller| {
            keys.iter().any(|mention| links_as_its_own(&prose, &mention.key, caller.account().space_url()))
        };
        Ok(linked.into_iter().filter(has_the_key).collect())
    }

    fn asked_for(&self, organization: Option<Value>) -> Result<Option<&Caller>, Failure> {
        let name = match organization {
            None | Some(Value::Null) => return Ok(None),
            Some(Value::String(name)) if name.trim().is_empty() => return Ok(None),
            Some(Value::String(name)) => name,
            Some(other) => other.to_string(),
        };
        let unknown = || Failure::invalid(format!("{ORGANIZATION} must be one of {}", names(self.all())));
        self.named(&name).map(Some).ok_or_else(unknown)
    }

    /// The spaces in which the URLs in these arguments name something. A link to a dashboard names nothing.
    fn linked_from(&self, names: &[&str], arguments: &Map<String, Value>) -> Vec<&Caller> {
        let texts = names.iter().filter_map(|name| arguments.get(*name)?.as_str());
        let pasted: Vec<_> = texts.flat_map(urls).map(|(_, url)| url).collect();
        let is_linked = |caller: &&Caller| {
            let mut links = pasted.iter().filter_map(|url| Link::parse(url, caller.account().space_url()));
            links.any(|link| link != Link::Navigation)
        };
        self.all().iter().filter(is_linked).collect()
    }
}

fn names<'a>(callers: impl IntoIterator<Item = &'a Caller>) -> String {
    callers.into_iter().filter_map(Caller::space_name).collect::<Vec<_>>().join(", ")
}

/// How every other tool lists the argument.
pub(super) fn organization_schema(prefix: &str) -> Value {
    json!({"type": "string", "description": format!("A space from {prefix}list_organizations.")})
}
