//! The documents and wiki pages that an issue links to, read by API and through the fence.

use std::collections::{HashMap, VecDeque};

use futures_util::future::join_all;

use crate::backlog::{
    AllowedIssue, Error, IdOrKey, Link, Page, ProjectKey, Result, Session, Thing, WikiName,
};
use crate::review::links::links;

const MAX_READ: usize = 3;
/// Bounds the work on a text that is all links.
const MAX_KNOWN: usize = 50;
const MAX_NAMED: usize = 5;

pub struct LinkedPage {
    pub page: Page,
    pub project: Option<ProjectKey>,
}

pub(super) struct Linked<'a> {
    session: &'a Session,
    issue: &'a AllowedIssue,
    known: Vec<Link>,
    waiting: VecDeque<Link>,
    /// Each wiki's pages, since Backlog has no look-up by name.
    wikis: HashMap<ProjectKey, Result<Vec<WikiName>>>,
    texts: Vec<LinkedPage>,
    failures: Vec<Error>,
}

impl<'a> Linked<'a> {
    pub fn new(session: &'a Session, issue: &'a AllowedIssue) -> Self {
        Self {
            session,
            issue,
            known: Vec::new(),
            waiting: VecDeque::new(),
            wikis: HashMap::new(),
            texts: Vec::new(),
            failures: Vec::new(),
        }
    }

    pub fn collect<'t>(&mut self, texts: impl Iterator<Item = &'t str>) {
        for link in texts.flat_map(|text| links(text, self.session.space_url(), self.issue.project().key())) {
            if self.known.len() < MAX_KNOWN && !self.known.contains(&link) {
                self.known.push(link.clone());
                self.waiting.push_back(link);
            }
        }
    }

    /// One for each text still wanted, and one for a wiki's list.
    pub fn requests_needed(&self) -> usize {
        let wanted = self.waiting.len().min(MAX_READ - self.texts.len());
        wanted + usize::from(wanted > 0)
    }

    pub async fn read(&mut self, skip: bool) {
        while !skip && self.requests_needed() > 0 && self.session.requests_left() > 0 {
            let mut batch = Vec::new();
            while let Some(link) =
                (self.texts.len() + batch.len() < MAX_READ).then(|| self.waiting.pop_front()).flatten()
            {
                match self.by_id(link).await {
                    Ok(link) => batch.extend(link),
                    Err(error) => self.failures.push(error),
                }
            }
            for text in join_all(batch.iter().map(|link| self.fetch(link))).await {
                match text {
                    Ok(text) => self.texts.push(text),
                    Err(error) => self.failures.push(error),
                }
            }
        }
    }

    /// The link by id, or `None` if another link leads to the same page.
    async fn by_id(&mut self, link: Link) -> Result<Option<Link>> {
        let Link::WikiNamed(project, name) = link else {
            return Ok(Some(link));
        };
        if !self.wikis.contains_key(&project) {
            let pages = self.page_names(&project).await;
            self.wikis.insert(project.clone(), pages);
        }
        let is_meant = name.matcher();
        let pages = self.wikis[&project].as_ref().map_err(Error::clone)?;
        let page = pages
            .iter()
            .filter(|page| is_meant(&page.name))
            .max_by_key(|page| page.name.len())
            .ok_or(Error::NotFound(Thing::WikiPage))?;
        let link = Link::Wiki(page.id);
        if self.known.contains(&link) {
            return Ok(None);
        }
        self.known.push(link.clone());
        Ok(Some(link))
    }

    async fn page_names(&self, project: &ProjectKey) -> Result<Vec<WikiName>> {
        self.session.project(&IdOrKey::Key(project.clone())).await?.wiki_pages(None).await?.names()
    }

    async fn fetch(&self, link: &Link) -> Result<LinkedPage> {
        match link {
            Link::Document(id) => {
                let (document, project) = self.session.document(id).await?;
                Ok(LinkedPage { page: document.into_page(), project: Some(project.key().clone()) })
            }
            Link::Wiki(id) => {
                Ok(LinkedPage { page: self.session.wiki(*id).await?.into_page(), project: None })
            }
            _ => Err(Error::NotFound(Thing::WikiPage)),
        }
    }

    pub fn finish(self, notes: &mut Vec<String>) -> Vec<LinkedPage> {
        let key = self.issue.key();
        let (absent, faults): (Vec<_>, Vec<_>) = self.failures.iter().partition(|error| error.is_absence());
        if !absent.is_empty() {
            notes.push(format!(
                "Links in {key} that lead to no available document or wiki page: {}.",
                absent.len()
            ));
        }
        if let Some(error) = faults.first() {
            notes.push(format!(
                "Linked documents of {key} that could not be read: {}. {}.",
                faults.len(),
                self.session.record_partial_failure(error)
            ));
        }
        if !self.waiting.is_empty() {
            let mut calls: Vec<_> = self.waiting.iter().take(MAX_NAMED).map(call_for).collect();
            calls.dedup();
            notes.push(format!("Further links in {key}: {}. See {}.", self.waiting.len(), calls.join("; ")));
        }
        self.texts
    }
}

/// A page's name is the issue's text, which a note never repeats.
fn call_for(link: &Link) -> String {
    match link {
        Link::Document(id) => format!("get_document {id}"),
        Link::Wiki(id) => format!("get_wiki {id}"),
        Link::WikiNamed(project, _) => format!("get_wiki_pages of {project}, with the name as keyword"),
        _ => String::new(),
    }
}
