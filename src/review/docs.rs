//! One ranked search over documents and wiki pages.

use futures_util::future::join_all;
use serde_json::Value;

use super::Noted;
use crate::backlog::{Class, Error, Params, Project, Result, Session, WikiId, text};
use crate::present::Presenter;
use crate::text::{Candidate, Pool, Probe, Query};

const MAX_PROBES: usize = 3;
/// A wiki is searched a project at a time, and each search counts against the scarcer limit.
const MAX_WIKI_SEARCHES: usize = 4;
/// A wiki's list holds no text, so each page that is ranked by its text costs a request.
const MAX_WIKI_READS: usize = 6;
const MAX_WIKI_CANDIDATES: usize = 500;
const PASSAGE_CHARS: usize = 400;

/// Searches `projects`, or with none given, all allowed ones.
pub async fn search_docs(
    session: &Session,
    show: &Presenter,
    projects: &[Project],
    words: &str,
    count: usize,
) -> Result<Noted<Vec<Value>>> {
    let query = Query::parse(words);
    let mut probes = query.probes();
    let mut notes = Vec::new();
    if probes.len() > 1 && session.is_scarce(Class::Read) {
        notes.push("Few Backlog requests remain this minute, so the search was not widened.".to_owned());
        probes.truncate(1);
    }
    probes.truncate(MAX_PROBES);
    let all = if projects.is_empty() { session.projects().await? } else { projects.to_vec() };
    let (documents, pages) = tokio::join!(
        documents(session, projects, &probes),
        wiki_pages(session, &all, &query, &probes, &mut notes)
    );

    let mut found = Vec::new();
    let mut failure = None;
    for (kind, (things, error)) in [("documents", documents), ("wiki pages", pages)] {
        found.extend(things);
        // New spaces have no wiki, and old ones may have no documents.
        if let Some(error) = error.filter(|error| !error.is_absence()) {
            notes.push(format!("Not all {kind} could be searched: {}.", session.survive(&error)));
            failure = Some(error);
        }
    }
    if let Some(error) = failure.filter(|_| found.is_empty()) {
        return Err(error);
    }

    let mut pool = Pool::new(&query);
    found.iter().for_each(|thing| pool.add(&candidate(thing)));
    let ranked = pool.ranked();
    notes.push(match ranked.len() {
        0 => "No document or wiki page matches.".into(),
        matches if matches > count => {
            "These are the best matches. get_document reads a row with a title, get_wiki one with a name."
                .into()
        }
        _ => "get_document reads a row with a title, get_wiki one with a name.".into(),
    });
    let row = |at: usize| {
        let excerpt = pool.excerpt(candidate(&found[at]).body, PASSAGE_CHARS);
        let project = all.iter().find(|project| found[at]["projectId"] == project.id.0.get());
        let row = show.thing_with_only(found[at].take(), &["id", "projectId", "title", "name", "updated"]);
        let row = match project {
            _ if !is_document(&row) => show.with_wiki_url(row),
            Some(project) => show.with_document_url(row, project.key.as_str()),
            None => row,
        };
        show.adding(row, "excerpt", excerpt)
    };
    Ok(Noted { found: ranked.into_iter().take(count).map(row).collect(), notes })
}

fn is_document(thing: &Value) -> bool {
    thing["id"].is_string()
}

fn candidate(thing: &Value) -> Candidate<'_> {
    if is_document(thing) {
        Candidate::of(thing, "title", "plain")
    } else {
        Candidate::of(thing, "name", "content")
    }
}

fn add_new(found: &mut Vec<Value>, things: impl IntoIterator<Item = Value>) {
    for thing in things {
        if !found.iter().any(|known| known["id"] == thing["id"]) {
            found.push(thing);
        }
    }
}

async fn documents(session: &Session, projects: &[Project], probes: &[Probe]) -> (Vec<Value>, Option<Error>) {
    let mut found = Vec::new();
    for probe in probes {
        for keyword in [&probe.keyword].into_iter().chain(&probe.fallback) {
            // A list holds whole documents, each twice, so the page is kept small.
            let params = Params::default()
                .with("keyword", keyword)
                .with("sort", "updated")
                .with("offset", 0)
                .with("count", 50);
            match session.documents(projects, &params).await {
                Ok(page) if page.rows.is_empty() => continue,
                Ok(page) => add_new(&mut found, page.rows),
                Err(error) => return (found, Some(error)),
            }
            break;
        }
    }
    (found, None)
}

async fn wiki_pages(
    session: &Session,
    projects: &[Project],
    query: &Query,
    probes: &[Probe],
    notes: &mut Vec<String>,
) -> (Vec<Value>, Option<Error>) {
    let projects: Vec<_> = projects.iter().filter(|project| project.may_have_wiki).collect();
    if projects.len() > MAX_WIKI_SEARCHES {
        notes.push(format!("Only the wikis of the first {MAX_WIKI_SEARCHES} projects were searched; projectKey chooses others."));
    }
    if projects.len() > 1 && probes.len() > 1 && projects.len() * probes.len() > MAX_WIKI_SEARCHES {
        notes.push("The wikis were not searched for every word; with one projectKey they are.".into());
    }
    let (mut found, mut failure) = (Vec::new(), None);
    let searches = probes.iter().flat_map(|probe| projects.iter().map(move |project| (probe, project)));
    for (probe, project) in Vec::from_iter(searches.take(MAX_WIKI_SEARCHES)) {
        match project.wiki_pages(Some(&probe.keyword)).await {
            Ok(pages) => {
                if pages.len() > MAX_WIKI_CANDIDATES {
                    notes.push(format!("A word is in over {MAX_WIKI_CANDIDATES} pages of {}'s wiki; the later ones were not ranked.", project.key));
                }
                let pages = pages
                    .iter()
                    .take(MAX_WIKI_CANDIDATES)
                    .filter_map(|page| serde_json::from_str::<Value>(page.get()).ok());
                add_new(&mut found, pages.filter(Value::is_object));
            }
            Err(error) if error.is_absence() => {}
            Err(error) => return (found, Some(error)),
        }
    }

    notes.dedup();

    // Pages whose names match are read first, then the newest.
    found.sort_by(|a, b| text(b, "updated").cmp(text(a, "updated")));
    let mut pool = Pool::new(query);
    found.iter().for_each(|page| pool.add(&candidate(page)));
    let by_name = pool.ranked();
    let order = by_name.iter().copied().chain((0..found.len()).filter(|at| !by_name.contains(at)));
    let unread: Vec<_> = order
        .filter(|at| found[*at]["content"].is_null())
        .filter_map(|at| Some((at, WikiId::of(&found[at]["id"])?)))
        .collect();
    let reads = unread.len().min(if session.is_scarce(Class::Read) { 1 } else { MAX_WIKI_READS });
    if unread.len() > reads {
        notes.push(format!("{} more wiki pages were ranked by name alone.", unread.len() - reads));
    }
    for ((at, _), page) in
        unread.iter().zip(join_all(unread[..reads].iter().map(|(_, id)| session.wiki(*id))).await)
    {
        match page {
            Ok(page) => found[*at] = page,
            Err(error) => failure = Some(error),
        }
    }
    (found, failure)
}
