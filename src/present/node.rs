//! A result as a tree of ranked values, and the one way from it into `unread`.
//!
//! A presenter says how a node is read by itself (`read_by`) and what it lacks (`lacking`). After the tree
//! has been cut to the budget, both become entries of the nearest node that lists them (`listing_unread`).

use super::follow_up::FollowUp;
use super::unread::{Place, Source, Unread, Why};
use crate::backlog::Id;
use crate::budget::{self, Cursor, Fill, Rank};

pub(super) type Node = budget::Node<Label>;
pub(super) type Cut<'a> = budget::Cut<'a, Label>;

/// The ranks between an issue's own text, which is its subject, and the rest.
pub(super) const DISCUSSION: Rank = Rank(10);
pub(super) const PARENT: Rank = Rank(20);
pub(super) const DOCUMENTS: Rank = Rank(30);

#[derive(Debug, Default)]
pub(super) struct Label {
    source: Option<(Source, Resume)>,
    /// What belongs to this node and was never in it.
    lacks: Vec<Unread>,
    lists_unread: bool,
}

/// How a source's call is told what was already shown.
#[derive(Debug)]
pub(super) enum Resume {
    /// It is not: the call reads the file or the part again.
    FromStart,
    /// By a cursor. The node stands at this path of the call's result.
    Cursor(Vec<String>),
    /// By `maxId`.
    OlderComments,
}

impl Node {
    /// Says which call reads this node, should it be cut or dropped.
    pub(super) fn read_by(mut self, source: Source, resume: Resume) -> Self {
        self.label.get_or_insert_default().source = Some((source, resume));
        self
    }

    /// Says what belongs to this node and is not in it.
    pub(super) fn lacking(mut self, unread: impl IntoIterator<Item = Unread>) -> Self {
        self.label.get_or_insert_default().lacks.extend(unread);
        self
    }

    /// Gives this node an `unread`, for itself and all that is inside it. A list has it on its last row.
    pub(super) fn listing_unread(mut self) -> Self {
        self.label.get_or_insert_default().lists_unread = true;
        self
    }

    pub(super) fn lists_unread(&self) -> bool {
        self.label.as_ref().is_some_and(|label| label.lists_unread)
    }

    pub(super) fn source(&self) -> Option<&(Source, Resume)> {
        self.label.as_ref()?.source.as_ref()
    }

    /// What this node lacks, and those inside it that have no `unread` of their own.
    pub(super) fn all_that_it_lacks(&self) -> Vec<Unread> {
        let mut lacks = self.label.as_ref().map(|label| label.lacks.clone()).unwrap_or_default();
        lacks.extend(self.children().filter(|child| !child.lists_unread()).flat_map(Self::all_that_it_lacks));
        lacks
    }
}

/// What a cut leaves unread, or nothing where no node around it has a source.
///
/// Rows that were dropped are named one by one where each has a source. Otherwise the nearest source
/// around the cut is told where to go on.
pub(super) fn unread_after(cut: &Cut<'_>) -> Vec<Unread> {
    let dropped_rows = || cut.node.children().skip(cut.cursor.shown.offset);
    let sources = match cut.node.source() {
        None if cut.node.fill == Fill::EveryRow && dropped_rows().all(|row| row.source().is_some()) => {
            dropped_rows().flat_map(sources_of_whole).collect()
        }
        Some(_) if cut.node.is_object() => sources_of_whole(cut.node),
        _ => {
            let mut inwards = Vec::from_iter(cut.around.iter().chain([&cut.node]).enumerate());
            inwards.reverse();
            let nearest = inwards.into_iter().find_map(|(depth, node)| Some((depth, node.source()?)));
            Vec::from_iter(nearest.map(|(depth, (source, resume))| {
                resumed(source.clone(), resume, &cut.cursor.path[depth..], cut)
            }))
        }
    };
    sources.into_iter().map(|source| source.unread(Why::Cut)).collect()
}

/// A node's own source, and those of its files and a document's comments, which its call does not read.
fn sources_of_whole(node: &Node) -> Vec<Source> {
    let inside = node.children().flat_map(|field| [field].into_iter().chain(field.children()));
    let apart = inside.filter_map(Node::source).filter(|(_, resume)| matches!(resume, Resume::FromStart));
    node.source().into_iter().chain(apart).map(|(source, _)| source.clone()).collect()
}

/// `inside` is the path from the source's node to the cut.
fn resumed(source: Source, resume: &Resume, inside: &[String], cut: &Cut<'_>) -> Source {
    let shown = cut.cursor.shown.offset;
    match (resume, inside.first(), &source.call) {
        (Resume::Cursor(start), Some(field), _) => Source {
            what: format!("{}: {}{field}", source.what, if shown > 0 { "the rest of " } else { "" }),
            place: Place::Cursor(Cursor { path: [start, inside].concat(), ..cut.cursor.clone() }),
            ..source
        },
        (Resume::OlderComments, None, Some(FollowUp::Comments { of, .. })) if shown > 0 => {
            let oldest_shown = cut.node.children().rev().nth(shown - 1).and_then(|row| row.field("id"));
            Source::older_comments(of, oldest_shown.and_then(|id| Id::of(&id.to_json())))
        }
        _ => source,
    }
}
