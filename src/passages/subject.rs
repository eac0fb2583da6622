//! Which documents a change is about, as against those in which it only looks things up.

use super::change::Change;
use super::names::{is_reference, stem};
use super::source::{MAX_BLOCKS_SEARCHED, Source, Supplied};
use crate::document::{Matter, Selection};
use crate::text::{Scorer, caseless};

/// What is left of the score of a reference, and of a record such as a test sheet.
const REFERENCE: f32 = 0.5;
const RECORD: f32 = 0.3;
/// What the words of a document's text count for, beside those of its name.
const CONTENT: f32 = 1.0;
/// Of the best score, what another document needs to be a subject too: one that was found, and one of a series
/// that was supplied.
const NEAR_FOR_FOUND: f32 = 0.9;
const NEAR_IN_SERIES: f32 = 0.6;
/// Whoever attached no more designs than this meant them all.
const FEW_IN_SERIES: usize = 3;
/// The share of a reference's name that the change's words must cover for the change to be about it.
const NAMED_REFERENCE: f32 = 0.35;
/// The same for a long document, such as a wiki page that describes a whole system.
const NAMED_LONG: f32 = 0.2;
const LONG_TOKENS: usize = 8_000;
const CONTENT_BYTES: usize = 64 << 10;

/// How much each name suggests that the change is about it.
pub fn rank_names(names: &[&str], change: &Change<'_>) -> Vec<f32> {
    let mut scorer = Scorer::new(&change.query);
    names.iter().for_each(|name| scorer.add(stem(name), ""));
    let scores = scorer.scores().into_iter().zip(names);
    scores
        .map(|(score, name)| if score.strength > 0.0 { score.relevance * weight(name, change) } else { 0.0 })
        .collect()
}

fn weight(name: &str, change: &Change<'_>) -> f32 {
    if change.has_no_use_for(name) {
        RECORD
    } else if is_reference(name) {
        REFERENCE
    } else {
        1.0
    }
}

/// The places of the subjects among `sources`, the best first. `is_cited` tells of a source whether a text
/// cites a place in it.
pub(super) fn subjects(
    sources: &[Source<'_>],
    selections: &[Selection<'_>],
    change: &Change<'_>,
    is_cited: &dyn Fn(usize) -> bool,
) -> Vec<usize> {
    let (mut by_name, mut by_content) = (Scorer::new(&change.query), Scorer::new(&change.query));
    let bodies = Vec::from_iter(selections.iter().map(|selection| {
        let matter = &selection.outline.matter;
        Vec::from_iter((0..matter.len()).filter(|at| matter[*at] == Matter::Body).take(MAX_BLOCKS_SEARCHED))
    }));
    for ((source, selection), body) in sources.iter().zip(selections).zip(&bodies) {
        let mut text = String::new();
        for at in body {
            if text.len() < CONTENT_BYTES {
                text.extend([&selection.outline.blocks[*at].without_asides().plain(), "\n"]);
            }
        }
        by_name.add(stem(source.name), "");
        by_content.add("", &text);
    }
    let (names, contents) = (by_name.scores(), by_content.scores());
    let score = |at: usize| {
        (names[at].relevance + CONTENT * contents[at].relevance) * weight(sources[at].name, change)
    };
    let is_long = |at: usize| selections[at].cost(bodies[at].iter().copied(), LONG_TOKENS) > LONG_TOKENS;
    let could_come_whole = |at: usize| !is_cited(at) && sources[at].added.is_empty() && !is_long(at);
    let could_be_subject = |at: &usize| {
        let (source, named) = (&sources[*at], names[*at].title_covered);
        if is_reference(source.name) {
            named >= NAMED_REFERENCE && could_come_whole(*at)
        } else if source.supplied >= Supplied::BySources {
            names[*at].strength > 0.0 || contents[*at].strength >= 1.0
        } else {
            // Where nothing in a long document is known to matter more than the rest, any of it may.
            !is_cited(*at) || !is_long(*at) || (named >= NAMED_LONG && !source.document.layout.is_prose())
        }
    };
    let mut ranked = Vec::from_iter((0..sources.len()).filter(could_be_subject));
    ranked.sort_by(|a, b| score(*b).total_cmp(&score(*a)));

    let mut subjects: Vec<usize> = Vec::new();
    for &at in &ranked {
        let source = &sources[at];
        let is_near = |other: usize, share: f32| score(at) >= share * score(other);
        let is_subject = match source.supplied {
            _ if is_reference(source.name) => at == ranked[0],
            Supplied::BySources | Supplied::Found => subjects.len() < 2 && is_near(ranked[0], NEAR_FOR_FOUND),
            // An issue may carry the designs of several functions, of which this change makes one.
            _ => {
                let is_outdone = |other: &usize| {
                    is_same_series(source.name, sources[*other].name) && !is_near(*other, NEAR_IN_SERIES)
                };
                let is_own = source.supplied == Supplied::ByIssue;
                let series = sources.iter().filter(|other| is_same_series(source.name, other.name));
                (is_own && (series.count() <= FEW_IN_SERIES || !source.links.is_empty()))
                    || change.names(stem(source.name))
                    || (!subjects.iter().any(is_outdone) && (is_own || !change.has_no_use_for(source.name)))
            }
        };
        subjects.extend(is_subject.then_some(at));
    }
    // Where an issue supplies nothing but references, they are what it asks for.
    let own = (0..sources.len()).filter(|at| sources[*at].supplied == Supplied::ByIssue);
    if own.clone().all(|at| is_reference(sources[at].name)) {
        subjects.extend(Vec::from_iter(own.filter(|at| could_come_whole(*at) && !subjects.contains(at))));
    }
    subjects.sort_by_key(|at| (change.has_no_use_for(sources[*at].name), sources[*at].supplied));
    subjects
}

/// As `画面設計書_注文登録` and `画面設計書_注文取消` are.
fn is_same_series(one: &str, other: &str) -> bool {
    let series = |name: &str| Some(caseless(stem(name)).split_once(['_', '(', ' ', '-', '】'])?.0.to_owned());
    series(one).is_some_and(|series_of_one| Some(series_of_one) == series(other))
}
