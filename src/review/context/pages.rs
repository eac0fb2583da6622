//! The documents and wiki pages that a context's issues link to, and those that such a page links to in turn.

use serde_json::Value;

use super::edits::Edit;
use super::fetch::{Fetcher, Memo, Priority, leads_nowhere};
use super::gap::{ChildPage, Gaps, Part, Reason};
use super::page_edits::{PageEdits, page_edits};
use crate::backlog::{
    AllowedFile, DocumentComment, DocumentId, DocumentRoute, ErrorCode, Handle, IdOrKey, Link, Page, PageId,
    ProjectKey, Result, Session, WikiId, WikiRoute, rows, text,
};
use crate::review::citations::{Citation, Citations, may_name_a_page};

/// A page's later links share one gap. An index would otherwise fill `unread`.
const MAX_CITATIONS_OF_A_PAGE: usize = 12;

#[derive(Clone)]
pub struct LinkedPage {
    /// A document's text is without the editor's noise.
    pub page: Page,
    /// Known for a document, whose URL goes by it.
    pub project: Option<ProjectKey>,
    pub comments: Vec<DocumentComment>,
    /// A wiki page's, since the issue was created.
    pub edits: Vec<Edit>,
    /// The page that links to it, where no issue does.
    pub linked_from: Option<PageId>,
    pub(super) files: Vec<AllowedFile>,
}

struct Opened {
    linked: LinkedPage,
    citations: Citations,
    /// The way to a document's comments.
    document: Option<Handle<DocumentRoute>>,
    /// The way to a wiki page's history.
    wiki: Option<Handle<WikiRoute>>,
}

/// A page that has a place in the answer.
struct Chosen {
    id: PageId,
    /// The place of the issue that leads to it: 0 for the issue itself, 1 for its parent.
    owner: usize,
    linked_from: Option<PageId>,
}

/// Each of these has places of its own, so that none can crowd out another.
#[derive(Clone, Copy)]
enum LinkedBy {
    Issue,
    Ancestors,
    Pages,
}

#[derive(Default)]
pub(super) struct Pages {
    /// The ids of the wiki pages that links give by name.
    named: Memo<Link, PageId>,
    opened: Memo<PageId, Opened>,
    comments: Memo<DocumentId, Vec<DocumentComment>>,
    /// A project's tree of documents. Only it tells which are in the trash.
    trees: Memo<ProjectKey, Value>,
    edits: Memo<WikiId, PageEdits>,
    chosen: Vec<Chosen>,
    /// The places still free, by `LinkedBy`.
    places: [usize; 3],
}

fn page_links(citations: &Citations) -> impl Iterator<Item = (&Link, &String)> {
    citations.found.iter().filter_map(|citation| match citation {
        Citation::Link(link @ (Link::Document(_) | Link::Wiki(_) | Link::WikiNamed(..)), written) => {
            Some((link, written))
        }
        _ => None,
    })
}

impl Pages {
    /// Asks for the first pages that each issue links to. `cited` starts with the issue itself.
    pub fn advance<'a>(&mut self, fetcher: &mut Fetcher, cited: impl Iterator<Item = &'a Citations>) {
        self.chosen.clear();
        self.places = [3, 3, 2];
        for (owner, citations) in cited.enumerate() {
            for (link, _) in page_links(citations) {
                self.follow(fetcher, link, owner, None);
            }
        }
        let mut onward = Vec::new();
        for Chosen { id, owner, .. } in &self.chosen {
            let links = self.citations_of(id).into_iter().flat_map(page_links);
            onward.extend(links.map(|(link, _)| (link.clone(), *owner, id.clone())));
        }
        for (link, owner, from) in onward {
            self.follow(fetcher, &link, owner, Some(from));
        }
    }

    /// A link that leads nowhere, or to a page that is already chosen, gives its place to the next.
    fn follow(&mut self, fetcher: &mut Fetcher, link: &Link, owner: usize, linked_from: Option<PageId>) {
        let (by, priority) = match (&linked_from, owner) {
            (Some(_), _) => (LinkedBy::Pages, Priority::Optional),
            (None, 0) => (LinkedBy::Issue, Priority::Normal),
            (None, _) => (LinkedBy::Ancestors, Priority::Normal),
        };
        if self.places[by as usize] == 0 {
            return;
        }
        if let Link::WikiNamed(project, name) = link {
            let id = self.named.want(fetcher, priority, link, |session| {
                let (project, name) = (IdOrKey::Key(project.clone()), name.clone());
                async move { Ok(PageId::Wiki(session.project(&project).await?.wiki_named(&name).await?)) }
            });
            if leads_nowhere(id) {
                return;
            }
        }
        if let Some(id) = self.id_of(link) {
            let is_chosen = self.chosen.iter().any(|chosen| chosen.id == id);
            if is_chosen
                || leads_nowhere(
                    self.opened.want(fetcher, priority, &id, |session| open(session, id.clone())),
                )
            {
                return;
            }
            self.read_around_document(fetcher, priority, &id);
            self.chosen.push(Chosen { id, owner, linked_from });
        }
        self.places[by as usize] -= 1;
    }

    fn read_around_document(&mut self, fetcher: &mut Fetcher, priority: Priority, id: &PageId) {
        let (PageId::Document(document), Some(opened)) = (id, self.opened.value(id)) else { return };
        let (Some(handle), Some(project)) = (&opened.document, &opened.linked.project) else { return };
        self.comments.want(fetcher, priority, document, |session| {
            let handle = handle.through(&session);
            async move {
                match handle.comments().await {
                    // An older space has no comments on documents, and so no such route.
                    Err(error) if error.code() == Some(ErrorCode::NoResource) => Ok(Vec::new()),
                    comments => comments,
                }
            }
        });
        self.trees.want(fetcher, Priority::Optional, project, |session| {
            let project = IdOrKey::Key(project.clone());
            async move { session.project(&project).await?.document_tree().await }
        });
    }

    /// Whether the text of every chosen page has arrived.
    pub fn is_settled(&self) -> bool {
        self.named.is_settled() && self.opened.is_settled()
    }

    /// Asks for the history of each wiki page that has changed since this timestamp.
    pub fn read_edits(&mut self, fetcher: &mut Fetcher, since: &str) {
        for opened in self.chosen.iter().filter_map(|chosen| self.opened.value(&chosen.id)) {
            if let (PageId::Wiki(id), Some(handle)) = (opened.linked.page.id(), &opened.wiki)
                && opened.linked.page.updated() > since.max(text(opened.linked.page.raw(), "created"))
            {
                self.edits.want(fetcher, Priority::Normal, id, |session| {
                    let (handle, since) = (handle.through(&session), since.to_owned());
                    async move { page_edits(&handle, &since).await }
                });
            }
        }
    }

    /// The same as [`Self::all`], each with whether the issue itself links to it.
    pub fn all_with_nearness(&self) -> impl Iterator<Item = (&LinkedPage, bool)> {
        let is_near = |chosen: &Chosen| chosen.owner == 0 && chosen.linked_from.is_none();
        self.chosen
            .iter()
            .filter_map(move |chosen| Some((&self.opened.value(&chosen.id)?.linked, is_near(chosen))))
    }

    /// A document's child pages, and a wiki page's edits that were not read.
    fn report_around(&self, linked: &LinkedPage, gaps: &mut Gaps) {
        match (linked.page.id(), &linked.project) {
            (PageId::Wiki(id), _) => match self.edits.result(id) {
                Some(Ok(edits)) if edits.has_earlier => gaps.add(Part::PageEdits(*id), Reason::OverLimit),
                Some(Err(error)) => gaps.failed(Part::PageEdits(*id), error),
                _ => {}
            },
            (PageId::Document(id), Some(project)) => {
                let mut pages =
                    self.trees.value(project).map(|tree| descendants(tree, id)).unwrap_or_default();
                pages.retain(|page| {
                    !self.chosen.iter().any(|chosen| chosen.id == PageId::Document(page.id.clone()))
                });
                if !pages.is_empty() {
                    gaps.add(Part::ChildPages { of: id.clone(), pages }, Reason::NotFollowed);
                }
            }
            _ => {}
        }
    }

    pub fn id_of(&self, link: &Link) -> Option<PageId> {
        match link {
            Link::Document(id) => Some(PageId::Document(id.clone())),
            Link::Wiki(id) => Some(PageId::Wiki(*id)),
            _ => self.named.value(link).cloned(),
        }
    }

    fn citations_of(&self, id: &PageId) -> Option<&Citations> {
        Some(&self.opened.value(id)?.citations)
    }

    /// What the pages cite that an issue links to.
    pub fn followed_citations(&self) -> impl Iterator<Item = &Citations> {
        self.chosen
            .iter()
            .filter(|page| page.linked_from.is_none())
            .filter_map(|page| self.citations_of(&page.id))
    }

    /// What the other pages cite, which is named and not followed.
    pub fn further_citations(&self) -> impl Iterator<Item = &Citations> {
        self.chosen
            .iter()
            .filter(|page| page.linked_from.is_some())
            .filter_map(|page| self.citations_of(&page.id))
    }

    /// The pages that were read, without their comments.
    pub fn all(&self) -> impl Iterator<Item = &LinkedPage> {
        self.chosen.iter().filter_map(|chosen| Some(&self.opened.value(&chosen.id)?.linked))
    }

    /// `cited` holds the citations of the issues and of these pages.
    pub fn report(&self, cited: &[Citations], gaps: &mut Gaps) {
        for (link, written) in cited.iter().flat_map(page_links) {
            let id = self.id_of(link);
            if !self.all().any(|linked| Some(linked.page.id()) == id.as_ref()) {
                let error = id.and_then(|id| self.opened.error(&id)).or(self.named.error(link));
                gaps.missed(Part::Linked(link.clone(), written.clone()), error);
            }
        }
        self.all().for_each(|linked| self.report_around(linked, gaps));
        for Chosen { id, .. } in &self.chosen {
            if let PageId::Document(id) = id
                && let Some(error) = self.comments.error(id)
            {
                gaps.failed(Part::DocumentComments(id.clone()), error);
            }
            if self.citations_of(id).is_some_and(|citations| citations.is_cut) {
                gaps.add(Part::FurtherLinksOfPage(id.clone()), Reason::OverLimit);
            }
        }
    }

    /// The pages that the issue at this place leads to.
    pub fn those_of(&self, owner: usize) -> Vec<LinkedPage> {
        let finished = |chosen: &Chosen| {
            let mut linked = self.opened.value(&chosen.id)?.linked.clone();
            linked.linked_from = chosen.linked_from.clone();
            if let PageId::Wiki(id) = &chosen.id {
                linked.edits = self.edits.value(id).map(|read| read.edits.clone()).unwrap_or_default();
            }
            if let (PageId::Document(id), Some(project)) = (&chosen.id, &linked.project) {
                linked.page.mark_if_trashed(self.trees.value(project));
                linked.comments = self.comments.value(id).cloned().unwrap_or_default();
            }
            Some(linked)
        };
        self.chosen.iter().filter(|chosen| chosen.owner == owner).filter_map(finished).collect()
    }
}

/// A page by itself, without its comments or what it links to.
pub(super) async fn read_page(session: &Session, id: PageId) -> Result<LinkedPage> {
    Ok(open(session.clone(), id).await?.linked)
}

/// The documents below one in its project's tree, the nearest first.
pub(super) fn descendants(tree: &Value, of: &DocumentId) -> Vec<ChildPage> {
    fn breadth_first(top: &Value) -> Vec<&Value> {
        let mut nodes = vec![top];
        let mut next = 0;
        while let Some(node) = nodes.get(next).copied() {
            nodes.extend(rows(&node["children"]));
            next += 1;
        }
        nodes
    }
    let own = breadth_first(&tree["activeTree"]).into_iter().find(|node| text(node, "id") == of.to_string());
    let page = |node: &Value| {
        Some(ChildPage { id: text(node, "id").parse().ok()?, title: text(node, "name").to_owned() })
    };
    own.map(breadth_first).unwrap_or_default().into_iter().skip(1).filter_map(page).collect()
}

async fn open(session: Session, id: PageId) -> Result<Opened> {
    let mut wiki = None;
    let (files, page, project, document) = match id {
        PageId::Wiki(id) => {
            let page = session.wiki(id).await?;
            wiki = Some(page.handle().clone());
            ([page.attached_files(), page.linked_files()].concat(), page.into_page(), None, None)
        }
        PageId::Document(id) => {
            let (document, project) = session.document(&id).await?;
            let (files, handle) = (document.attached_files(), document.handle().clone());
            (files, document.into_page().without_editor_noise(), Some(project.key().clone()), Some(handle))
        }
    };
    let written = page.text().unwrap_or_default();
    // `[[name]]` means a page of the same wiki.
    let home = match page.project_id() {
        Some(id) if project.is_none() && may_name_a_page(written) => {
            session.project(&IdOrKey::Id(id)).await.ok().map(|project| project.key().clone())
        }
        _ => project.clone(),
    };
    let mut citations = Citations::default();
    citations.add(written, session.space_url(), home.as_ref());
    citations.found.retain(|citation| match citation {
        Citation::Link(Link::DocumentFile(_, id) | Link::Attachment(id), _) => {
            files.iter().all(|file| file.id() != *id)
        }
        _ => true,
    });
    citations.keep_first(MAX_CITATIONS_OF_A_PAGE);
    let linked =
        LinkedPage { page, project, comments: Vec::new(), edits: Vec::new(), linked_from: None, files };
    Ok(Opened { linked, citations, document, wiki })
}
