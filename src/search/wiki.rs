//! Searching wikis, which Backlog does one project at a time, and reading the pages that it lists.

use futures_util::future::join_all;

use super::SearchNote;
use super::found_pages::{Found, candidate};
use crate::backlog::{Class, PageId, Project, Session};
use crate::text::{Pool, Probe, Query};

/// For the words as written, and again for their translations. Each counts against the scarcer limit.
const MAX_SEARCHES: usize = 4;
/// A wiki's list holds no text, so each page that is ranked by its text costs a request.
const MAX_READS: usize = 6;
const MAX_CANDIDATES: usize = 500;

pub(super) async fn search(
    projects: &[Project],
    probes: &[Probe],
    found: &mut Found,
    notes: &mut Vec<SearchNote>,
) {
    let projects: Vec<_> = projects.iter().filter(|project| project.may_have_wiki()).collect();
    let mut note = |note| {
        if !notes.contains(&note) {
            notes.push(note);
        }
    };
    if projects.len() > MAX_SEARCHES {
        note(SearchNote::TooManyWikis(MAX_SEARCHES));
    }
    if projects.len() > 1 && probes.len() > 1 && projects.len() * probes.len() > MAX_SEARCHES {
        note(SearchNote::WordsLeftOutOfWikis);
    }
    let searches = probes.iter().flat_map(|probe| projects.iter().map(move |project| (probe, project)));
    for (probe, project) in Vec::from_iter(searches.take(MAX_SEARCHES)) {
        if found.failure.is_some() {
            return;
        }
        match project.wiki_pages(Some(&probe.keyword)).await {
            Ok(pages) => {
                if pages.count() > MAX_CANDIDATES {
                    note(SearchNote::WordTooCommon { limit: MAX_CANDIDATES, project: project.key().clone() });
                }
                found.add_new((0..pages.count().min(MAX_CANDIDATES)).filter_map(|at| pages.page(at).ok()));
            }
            Err(error) if error.is_absence() => {}
            Err(error) => found.failure = Some(error),
        }
    }
}

/// Reads the pages whose names match first, then the newest.
pub(super) async fn read_texts(
    session: &Session,
    query: &Query,
    found: &mut Found,
    notes: &mut Vec<SearchNote>,
) {
    let pages = &mut found.pages;
    pages.sort_by(|a, b| b.updated().cmp(a.updated()));
    let mut pool = Pool::new(query);
    pages.iter().for_each(|page| pool.add(&candidate(page)));
    let by_name: Vec<_> = pool.ranked().into_iter().map(|row| row.at).collect();
    let order = by_name.iter().copied().chain((0..pages.len()).filter(|at| !by_name.contains(at)));
    let unread: Vec<_> = order
        .filter_map(|at| match pages[at].id() {
            PageId::Wiki(id) if pages[at].text().is_none() => Some((at, *id)),
            _ => None,
        })
        .collect();
    let reads = unread.len().min(if session.is_scarce(Class::Read) { 1 } else { MAX_READS });
    if unread.len() > reads {
        notes.push(SearchNote::RankedByNameAlone(unread.len() - reads));
    }
    let answers = join_all(unread[..reads].iter().map(|(_, id)| session.wiki(*id))).await;
    for ((at, _), page) in unread.iter().zip(answers) {
        match page {
            Ok(page) => pages[*at] = page.into_page(),
            Err(error) => found.failure = Some(error),
        }
    }
}
