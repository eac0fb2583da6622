//! Which passages of which documents a change needs. Nothing here does I/O.
//!
//! Tokens go, in this order, to what the texts cite and what changed since the version before; to short
//! documents and those that the change is about, whole; and to the rows and sections of the others that define a
//! name which the change or those documents use, or that share its words.

mod change;
mod cited;
mod identifiers;
pub mod names;
mod source;
mod subject;
mod versions;
mod words;

use std::ops::Range;

use crate::document::{Document, Matter, Passages, Selection};
pub use change::Change;
use cited::{Target, cited_blocks};
use identifiers::{Identifiers, NameIndex};
pub use identifiers::{code_words, ids_in, ids_used_by};
use source::MAX_BLOCKS_SEARCHED;
pub use source::{Source, Supplied};
pub use subject::rank_names;
pub use versions::Version;
pub use words::best_section;

/// A document of this many tokens comes whole, since choosing would save little.
const SHORT: usize = 1_500;
/// A larger document that the design only refers to is left for a call of its own.
const USED_BY_ID: usize = 2_000;
const ENTRY_IN_UNREAD: usize = 50;
/// A table whose name the change uses comes whole up to this size. Of a larger one, only rows that are named do.
const NAMED_SECTION: usize = 1_200;
/// The share of the tokens that a long design must leave to the rows that the caller's own names ask for.
const KEPT_FOR_ROWS: usize = 5;

/// The passages of each source, within `tokens` together. `None` for one that was only found, and does not seem
/// to concern the change.
pub fn choose(sources: &[Source<'_>], change: &Change<'_>, mut tokens: usize) -> Vec<Option<Passages>> {
    let mut selections = Vec::from_iter(sources.iter().map(|source| Selection::new(source.document)));
    let cited = cited_places(sources, &selections, change);
    let is_pinpointed = |at: usize| !cited[at].is_empty() || !sources[at].added.is_empty();
    let mut subjects = subject::subjects(sources, &selections, change, &|at| !cited[at].is_empty());
    let is_short = |at: &usize| {
        let selection = &selections[*at];
        sources[*at].supplied != Supplied::Found
            && selection.cost(0..selection.outline.blocks.len(), SHORT) <= SHORT
    };
    let short = Vec::from_iter((0..sources.len()).filter(is_short));
    subjects.extend(used_by_id(sources, &selections, &subjects));
    // Another function's design shares this one's template, and would match by that alone.
    let is_looked_up = |at: &usize| {
        sources[*at].supplied != Supplied::Found
            || names::is_reference(sources[*at].name)
            || subjects.is_empty()
    };
    let references = (0..sources.len()).filter(|at| !subjects.contains(at) && !short.contains(at));
    let references = Vec::from_iter(references.filter(is_looked_up));
    let indexes = Vec::from_iter(
        references.iter().map(|at| NameIndex::of(&selections[*at].outline, MAX_BLOCKS_SEARCHED)),
    );

    for (selection, cited) in selections.iter_mut().zip(&cited) {
        cited.iter().for_each(|blocks| choose_body(selection, blocks.clone(), &mut tokens));
    }
    for (selection, source) in selections.iter_mut().zip(sources) {
        selection.choose(source.added.iter().copied(), &mut tokens);
    }
    let given = Identifiers::given(change.keywords, &change.texts);
    let define = |names: &Identifiers, selections: &mut [Selection<'_>], tokens: &mut usize| {
        for (at, index) in references.iter().zip(&indexes) {
            for blocks in names.definitions(index) {
                if blocks.len() == 1 || selections[*at].cost(blocks.clone(), NAMED_SECTION) <= NAMED_SECTION {
                    choose_body(&mut selections[*at], blocks, tokens);
                }
            }
        }
    };
    let mut for_rows = tokens / KEPT_FOR_ROWS;
    tokens -= for_rows;
    define(&given, &mut selections, &mut for_rows);
    tokens += for_rows;

    // Those that cannot come whole share what the others leave.
    let mut too_long = Vec::new();
    for at in subjects.iter().chain(short.iter().filter(|at| !subjects.contains(at))) {
        let selection = &mut selections[*at];
        let blocks = whole(selection);
        if selection.cost(blocks.iter().copied(), tokens) <= tokens {
            selection.choose(blocks, &mut tokens);
        } else {
            too_long.push(*at);
        }
    }
    for (waiting, at) in (1..=too_long.len()).rev().zip(too_long) {
        let (selection, mut share) = (&mut selections[at], tokens / waiting);
        tokens -= share;
        for blocks in words::best_first(&selection.outline, &change.query) {
            choose_body(selection, blocks, &mut share);
        }
        selection.choose(whole(selection), &mut share);
        tokens += share;
    }

    define(&given, &mut selections, &mut tokens);
    let design = subjects.iter().flat_map(|at| {
        let outline = &selections[*at].outline;
        outline
            .blocks
            .iter()
            .zip(&outline.matter)
            .filter(|(_, matter)| **matter == Matter::Body)
            .map(|(block, _)| *block)
    });
    define(&Identifiers::used_by(design), &mut selections, &mut tokens);
    for at in references.iter().filter(|at| !is_pinpointed(**at)) {
        // Words are a weak reason to show what nobody pointed to, once the design itself is there.
        let is_wary = sources[*at].supplied == Supplied::Found && !subjects.is_empty();
        for blocks in words::matching(&selections[*at].outline, &change.query, is_wary) {
            choose_body(&mut selections[*at], blocks, &mut tokens);
        }
    }

    let finish = |(selection, source): (Selection<'_>, &Source<'_>)| {
        (source.supplied != Supplied::Found || !selection.is_untouched()).then(|| selection.finish())
    };
    selections.into_iter().zip(sources).map(finish).collect()
}

/// The found documents, such as the layout of a message, whose names hold an id that the first subject uses.
fn used_by_id(sources: &[Source<'_>], selections: &[Selection<'_>], subjects: &[usize]) -> Vec<usize> {
    let Some(&design) = subjects.first() else { return Vec::new() };
    let used = ids_used_by(sources[design].name, sources[design].document);
    let is_used = |at: &usize| {
        sources[*at].supplied == Supplied::Found
            && !subjects.contains(at)
            && ids_in(sources[*at].name).iter().any(|id| used.contains(id))
            && selections[*at].cost(whole(&selections[*at]), USED_BY_ID) <= USED_BY_ID
    };
    (0..sources.len()).filter(is_used).collect()
}

/// The place of the document, of those that were found, that the change is most likely about.
pub fn likeliest(documents: &[(&str, &Document)], change: &Change<'_>) -> Option<usize> {
    let sources = documents.iter().map(|(name, document)| Source {
        name,
        document,
        supplied: Supplied::Found,
        links: &[],
        added: &[],
    });
    let selections = Vec::from_iter(documents.iter().map(|(_, document)| Selection::new(document)));
    subject::subjects(&Vec::from_iter(sources), &selections, change, &|_| false).first().copied()
}

fn cited_places(
    sources: &[Source<'_>],
    selections: &[Selection<'_>],
    change: &Change<'_>,
) -> Vec<Vec<Range<usize>>> {
    let targets = sources.iter().zip(selections).map(|(source, selection)| Target {
        outline: &selection.outline,
        name: source.name,
        links: source.links,
        is_supplied: source.supplied < Supplied::BySources,
    });
    cited_blocks(&Vec::from_iter(targets), &change.texts)
}

fn choose_body(selection: &mut Selection<'_>, blocks: Range<usize>, tokens: &mut usize) {
    let body = Vec::from_iter(blocks.filter(|at| selection.outline.matter[*at] != Matter::PageHeader));
    selection.choose(body, tokens);
}

/// The blocks of the body, with the page header once. Front matter comes too where naming it would cost as much.
fn whole(selection: &Selection<'_>) -> Vec<usize> {
    let matter = &selection.outline.matter;
    let front = (0..matter.len()).filter(|at| matter[*at] != Matter::Body);
    if selection.cost(front, ENTRY_IN_UNREAD) <= ENTRY_IN_UNREAD {
        return (0..matter.len()).collect();
    }
    let Some(first) = matter.iter().position(|matter| *matter == Matter::Body) else {
        return (0..matter.len()).collect();
    };
    let header =
        (selection.outline.part_of(first).1.start..first).filter(|at| matter[*at] == Matter::PageHeader);
    header.chain((first..matter.len()).filter(|at| matter[*at] == Matter::Body)).collect()
}

#[cfg(test)]
mod tests;
