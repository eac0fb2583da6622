//! One ranked search over documents and wiki pages.

use super::found_pages::{Found, candidate};
use super::{Hit, Ranked, SearchNote, wiki};
use crate::backlog::{Error, Page, PageId, Params, Project, Result, Session};
use crate::formats::markup::{self, Notation};
use crate::passages::best_section;
use crate::text::{Language, LanguageMix, Pool, Probe, Query};

/// For the words as written, and again for their translations.
const MAX_PROBES: usize = 3;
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
    let all = if projects.is_empty() { session.projects().await? } else { projects.to_vec() };
    let (mut documents, mut pages, mut notes) = (Found::default(), Found::default(), Vec::new());
    let probes = words_as_written(&query);
    tokio::join!(
        search_documents(session, projects, &probes, &mut documents),
        wiki::search(&all, &probes, &mut pages, &mut notes)
    );
    let probes = translations(&query, [&documents, &pages], session.search(projects).await?.languages());
    tokio::join!(
        search_documents(session, projects, &probes, &mut documents),
        wiki::search(&all, &probes, &mut pages, &mut notes)
    );
    if pages.failure.is_none() {
        wiki::read_texts(session, &query, &mut pages, &mut notes).await;
    }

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
    let mut hits = Vec::new();
    for page in ranked.into_iter().take(count).map(|row| &found[row.at]) {
        let text = page.text().unwrap_or_default();
        let section = best_section(&markup::page(text, notation_of(session, page).await), &query, words);
        let mut excerpt = pool.excerpt(section.as_deref().unwrap_or(text), PASSAGE_CHARS);
        // A short section must not pass for the whole page.
        if section.is_some_and(|section| section != text.trim()) && !excerpt.ends_with('…') {
            excerpt.push('…');
        }
        hits.push(Hit { excerpt, found: page.clone() });
    }
    session.mark_trashed(hits.iter_mut().map(|hit| &mut hit.found).collect()).await;
    hits.sort_by_key(|hit| hit.found.is_trashed());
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

/// The words of the query to ask for, each in the spellings that it has.
fn words_as_written(query: &Query) -> Vec<Probe> {
    let mut probes: Vec<Probe> = Vec::new();
    for probe in query.probes().into_iter().filter(|probe| !probe.is_translation()) {
        if probes.len() < MAX_PROBES && !probes.iter().any(|wider| probe.is_within(wider)) {
            probes.push(probe);
        }
    }
    probes
}

/// The best translations, unless what was found makes them needless. Most teams write Japanese, so only
/// the languages of their issues, where a search has seen those, can say otherwise.
fn translations(query: &Query, found: [&Found; 2], languages: Option<LanguageMix>) -> Vec<Probe> {
    let mut pool = Pool::new(query);
    found.iter().flat_map(|found| &found.pages).for_each(|page| pool.add(&candidate(page)));
    let found_nothing = found.iter().all(|found| found.pages.is_empty());
    let is_used =
        |language| languages.map_or(language == Language::Japanese, |mix| mix.share(language) > 0.0);
    if !query.is_one_term() && pool.has_a_close_title() {
        return Vec::new();
    }
    let probes = query.probes().into_iter();
    probes
        .filter(|probe| probe.is_translation() && (found_nothing || is_used(probe.language)))
        .take(MAX_PROBES)
        .collect()
}

async fn search_documents(session: &Session, projects: &[Project], probes: &[Probe], found: &mut Found) {
    for probe in probes {
        for probe in [probe.clone()].into_iter().chain(probe.fallback()) {
            if found.failure.is_some() {
                return;
            }
            // A list holds whole documents, each twice, so the page is kept small.
            let params = Params::default()
                .with("keyword", probe.keyword)
                .with("sort", "updated")
                .with("offset", 0)
                .with("count", 50);
            match session.documents_to_rank(projects, &params).await {
                Ok(page) if page.rows.is_empty() => continue,
                Ok(page) => found.add_new(page.rows),
                Err(error) => found.failure = Some(error),
            }
            break;
        }
    }
}

/// A project's notation is in the list of projects, which is nearly always cached.
pub async fn notation_of(session: &Session, page: &Page) -> Notation {
    let has_stars = page.text().is_some_and(|text| text.lines().any(|line| line.starts_with('*')));
    match (page.id(), page.project_id()) {
        (PageId::Wiki(_), Some(project))
            if has_stars && session.uses_backlog_notation(project).await.unwrap_or(false) =>
        {
            Notation::Backlog
        }
        _ => Notation::Markdown,
    }
}
