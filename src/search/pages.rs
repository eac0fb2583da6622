//! One ranked search over documents and wiki pages.

use futures_util::future::join_all;

use super::{Hit, Ranked, SearchNote};
use crate::backlog::{Class, Error, Page, PageId, Params, Project, Result, Session};
use crate::text::{Candidate, Pool, Probe, Query};

const MAX_PROBES: usize = 3;
/// A wiki is searched a project at a time, and each search counts against the scarcer limit.
const MAX_WIKI_SEARCHES: usize = 4;
/// A wiki's list holds no text, so each page that is ranked by its text costs a request.
const MAX_WIKI_READS: usize = 6;
const MAX_WIKI_CANDIDATES: usize = 500;
const MAX_WHOLE_DOCUMENTS: usize = 10;
const PASSAGE_CHARS: usize = 400;

/// Searches `projects`, or with none given, all allowed ones.
pub async fn ranked_pages(
    session: &Session,
    projects: &[Project],
    words: &str,
    count: usize,
) -> Result<Ranked<Page>> {
    let query = Query::parse(words);
    let mut probes = query.probes();
    let mut notes = Vec::new();
    if probes.len() > 1 && session.is_scarce(Class::Read) {
        notes.push(SearchNote::FewReadsLeft);
        probes.truncate(1);
    }
    probes.truncate(MAX_PROBES);
    let all = if projects.is_empty() { session.projects().await? } else { projects.to_vec() };
    let (documents, pages) = tokio::join!(
        documents(session, projects, &probes),
        wiki_pages(session, &all, &query, &probes, &mut notes)
    );

    // New spaces have no wiki, and old ones may have no documents.
    let is_fault = |error: &Error| !error.is_absence();
    let (documents_failure, wiki_failure) =
        (documents.failure.filter(is_fault), pages.failure.filter(is_fault));
    if let Some(error) = &documents_failure {
        notes.push(SearchNote::DocumentsFailed { cause: session.record_partial_failure(error) });
    }
    if let Some(error) = &wiki_failure {
        notes.push(SearchNote::WikiFailed { cause: session.record_partial_failure(error) });
    }
    let mut found = documents.pages;
    found.extend(pages.pages);
    if let Some(error) = wiki_failure.or(documents_failure).filter(|_| found.is_empty()) {
        return Err(error);
    }

    let mut pool = Pool::new(&query);
    found.iter().for_each(|page| pool.add(&candidate(page)));
    let ranked = pool.ranked();
    notes.extend((ranked.len() > count).then_some(SearchNote::MorePagesMatch));
    notes.push(if ranked.is_empty() { SearchNote::NoPageMatches } else { SearchNote::HowToReadPages });
    let hit = |at: usize| Hit {
        excerpt: pool.excerpt(candidate(&found[at]).body, PASSAGE_CHARS),
        found: found[at].clone(),
    };
    let mut hits: Vec<_> = ranked.into_iter().take(count).map(hit).collect();
    if session.returns_raw_json() {
        restore_editor_trees(session, &mut hits).await?;
    }
    Ok(Ranked { hits, notes })
}

/// The full format shows a document's editor tree, which candidates are read without.
async fn restore_editor_trees(session: &Session, hits: &mut [Hit<Page>]) -> Result<()> {
    for hit in hits.iter_mut().take(MAX_WHOLE_DOCUMENTS) {
        if let PageId::Document(id) = hit.found.id() {
            hit.found = session.document(id).await?.0.into_page();
        }
    }
    Ok(())
}

/// The pages that were found before any failure.
struct Found {
    pages: Vec<Page>,
    failure: Option<Error>,
}

fn candidate(page: &Page) -> Candidate<'_> {
    let project = page.project_id().map_or(0, |id| id.0.get());
    Candidate { title: page.title(), body: page.text().unwrap_or_default(), updated: page.updated(), project }
}

fn add_new(found: &mut Vec<Page>, pages: impl IntoIterator<Item = Page>) {
    for page in pages {
        if !found.iter().any(|known| known.id() == page.id()) {
            found.push(page);
        }
    }
}

async fn documents(session: &Session, projects: &[Project], probes: &[Probe]) -> Found {
    let mut found = Vec::new();
    for probe in probes {
        for keyword in [&probe.keyword].into_iter().chain(&probe.fallback) {
            // A list holds whole documents, each twice, so the page is kept small.
            let params = Params::default()
                .with("keyword", keyword)
                .with("sort", "updated")
                .with("offset", 0)
                .with("count", 50);
            match session.documents_to_rank(projects, &params).await {
                Ok(page) if page.rows.is_empty() => continue,
                Ok(page) => add_new(&mut found, page.rows),
                Err(error) => return Found { pages: found, failure: Some(error) },
            }
            break;
        }
    }
    Found { pages: found, failure: None }
}

async fn wiki_pages(
    session: &Session,
    projects: &[Project],
    query: &Query,
    probes: &[Probe],
    notes: &mut Vec<SearchNote>,
) -> Found {
    let projects: Vec<_> = projects.iter().filter(|project| project.may_have_wiki()).collect();
    if projects.len() > MAX_WIKI_SEARCHES {
        notes.push(SearchNote::TooManyWikis(MAX_WIKI_SEARCHES));
    }
    if projects.len() > 1 && probes.len() > 1 && projects.len() * probes.len() > MAX_WIKI_SEARCHES {
        notes.push(SearchNote::WordsLeftOutOfWikis);
    }
    let (mut found, mut failure) = (Vec::new(), None);
    let searches = probes.iter().flat_map(|probe| projects.iter().map(move |project| (probe, project)));
    for (probe, project) in Vec::from_iter(searches.take(MAX_WIKI_SEARCHES)) {
        match project.wiki_pages(Some(&probe.keyword)).await {
            Ok(pages) => {
                if pages.count() > MAX_WIKI_CANDIDATES {
                    notes.push(SearchNote::WordTooCommon {
                        limit: MAX_WIKI_CANDIDATES,
                        project: project.key().clone(),
                    });
                }
                add_new(
                    &mut found,
                    (0..pages.count().min(MAX_WIKI_CANDIDATES)).filter_map(|at| pages.page(at).ok()),
                );
            }
            Err(error) if error.is_absence() => {}
            Err(error) => return Found { pages: found, failure: Some(error) },
        }
    }

    notes.dedup();

    // Pages whose names match are read first, then the newest.
    found.sort_by(|a, b| b.updated().cmp(a.updated()));
    let mut pool = Pool::new(query);
    found.iter().for_each(|page| pool.add(&candidate(page)));
    let by_name = pool.ranked();
    let order = by_name.iter().copied().chain((0..found.len()).filter(|at| !by_name.contains(at)));
    let unread: Vec<_> = order
        .filter_map(|at| match found[at].id() {
            PageId::Wiki(id) if found[at].text().is_none() => Some((at, *id)),
            _ => None,
        })
        .collect();
    let reads = unread.len().min(if session.is_scarce(Class::Read) { 1 } else { MAX_WIKI_READS });
    if unread.len() > reads {
        notes.push(SearchNote::RankedByNameAlone(unread.len() - reads));
    }
    for ((at, _), page) in
        unread.iter().zip(join_all(unread[..reads].iter().map(|(_, id)| session.wiki(*id))).await)
    {
        match page {
            Ok(page) => found[*at] = page.into_page(),
            Err(error) => failure = Some(error),
        }
    }
    Found { pages: found, failure }
}
