//! Choosing blocks within a number of tokens. A chosen block brings the headings above it and its table's header.

use std::collections::BTreeSet;
use std::ops::Range;

use super::front::Matter;
use super::outline::Outline;
use super::sections::Section;
use super::{Block, Content, Document, Layout, Omission, Part};
use crate::text::tokens::estimate;

/// What a part costs besides its name and its blocks.
const PART_TOKENS: usize = 10;

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Unwanted,
    DidNotFit,
    /// A heading or a header that is there for the sake of a chosen block.
    Context,
    Chosen,
}

pub struct Selection<'d> {
    pub outline: Outline<'d>,
    states: Vec<State>,
}

/// The chosen passages, and the names by which `part` reaches the rest.
pub struct Passages {
    pub document: Document,
    /// A name is `None` for text that has no parts.
    pub did_not_fit: Vec<Option<String>>,
    /// Front matter comes last.
    pub unwanted: Vec<Option<String>>,
}

impl<'d> Selection<'d> {
    pub fn new(document: &'d Document) -> Self {
        let outline = Outline::of(document);
        Self { states: vec![State::Unwanted; outline.blocks.len()], outline }
    }

    fn is_shown(&self, at: usize) -> bool {
        matches!(self.states[at], State::Context | State::Chosen)
    }

    /// Whether nothing of it was wanted.
    pub fn is_untouched(&self) -> bool {
        self.states.iter().all(|state| *state == State::Unwanted)
    }

    /// What these blocks cost by themselves, or some number above `limit`.
    pub fn cost(&self, blocks: impl IntoIterator<Item = usize>, limit: usize) -> usize {
        let mut total = 0;
        for at in blocks {
            total += cost(self.outline.blocks[at]);
            if total > limit {
                break;
            }
        }
        total
    }

    /// Takes the blocks in their order for as long as `tokens` last, and pays for them.
    pub fn choose(&mut self, blocks: impl IntoIterator<Item = usize>, tokens: &mut usize) {
        let mut is_full = false;
        for at in blocks {
            if self.is_shown(at) {
                self.states[at] = State::Chosen;
            } else if is_full || !self.choose_one(at, tokens) {
                (is_full, self.states[at]) = (true, State::DidNotFit);
            }
        }
    }

    fn choose_one(&mut self, at: usize, tokens: &mut usize) -> bool {
        let context = Vec::from_iter(self.outline.context_of(at).filter(|at| !self.is_shown(*at)));
        let (part, blocks) = self.outline.part_of(at);
        // Looking back from the block finds a shown neighbour at once where a run is being taken.
        let opens_part = !(blocks.start..at).rev().chain(at..blocks.end).any(|at| self.is_shown(at));
        let price = self.cost([at], usize::MAX)
            + context.iter().map(|at| cost(&self.outline.blocks[*at].without_asides())).sum::<usize>()
            + if opens_part { PART_TOKENS + estimate(&part.name) } else { 0 };
        let Some(left) = tokens.checked_sub(price) else { return false };
        *tokens = left;
        context.into_iter().for_each(|at| self.states[at] = State::Context);
        self.states[at] = State::Chosen;
        true
    }

    /// The chosen blocks in their own order, with a gap wherever others stood between them.
    pub fn finish(self) -> Passages {
        let source = self.outline.document;
        if self.states.iter().all(|state| *state == State::Chosen) {
            return Passages { document: source.clone(), did_not_fit: Vec::new(), unwanted: Vec::new() };
        }
        let mut parts = Vec::new();
        for (part, blocks) in source.parts.iter().zip(&self.outline.parts) {
            if blocks.clone().any(|at| self.is_shown(at)) {
                parts.push(Part { name: part.name.clone(), blocks: self.shown(blocks.clone()), ..*part });
            }
        }
        let did_not_fit = self.names(|at| self.states[at] == State::DidNotFit, true);
        let is_unwanted =
            |at: usize, matter| self.states[at] == State::Unwanted && self.outline.matter[at] == matter;
        let mut unwanted = Vec::new();
        for matter in [Matter::Body, Matter::History, Matter::CoverOrContents] {
            let names = self.names(|at| is_unwanted(at, matter), false);
            unwanted.extend(Vec::from_iter(names.into_iter().filter(|name| !unwanted.contains(name))));
        }
        // The names of the other parts stand in `unread`.
        let mut document = Document { part_names: Vec::new(), ..source.with_parts(parts) };
        let places = BTreeSet::from_iter(document.parts.iter().flat_map(picture_places));
        document.pictures.retain(|picture| places.contains(&picture.place));
        let spans = || document.blocks().flat_map(Block::texts).flat_map(|text| text.spans());
        if !spans().any(|span| matches!(span.content, Content::Picture { .. })) {
            document.omissions.retain(|omission| *omission != Omission::Pictures);
        }
        Passages { document, did_not_fit, unwanted }
    }

    fn shown(&self, part: Range<usize>) -> Vec<Block> {
        let (mut blocks, mut section_start) = (Vec::new(), 0);
        let is_graph_paper = matches!(self.outline.document.layout, Layout::Sheets);
        for at in part {
            let block = self.outline.blocks[at];
            if is_graph_paper && self.outline.starts_section(at) {
                close_up_columns(&mut blocks[section_start..]);
                section_start = blocks.len();
            }
            match self.states[at] {
                State::Chosen => blocks.push(block.clone()),
                // Notes on a heading or a header are mostly a template's advice on what to write below.
                State::Context => blocks.push(block.without_asides()),
                _ if !self.is_worth_naming(at) || blocks.last() == Some(&Block::Gap) => {}
                _ => blocks.push(Block::Gap),
            }
        }
        if is_graph_paper {
            close_up_columns(&mut blocks[section_start..]);
        }
        blocks
    }

    fn is_worth_naming(&self, at: usize) -> bool {
        self.outline.matter[at] != Matter::PageHeader && !self.outline.blocks[at].is_blank()
    }

    /// The sheets, slides or pages that hold such blocks, or in prose the widest sections of which nothing is
    /// shown. With `by_section`, a sheet that is shown in part goes by its sections too.
    fn names(&self, is_meant: impl Fn(usize) -> bool, by_section: bool) -> Vec<Option<String>> {
        let is_prose = self.outline.document.layout.is_prose();
        let (mut names, mut seen, mut at) = (Vec::new(), BTreeSet::new(), 0);
        while at < self.states.len() {
            if !is_meant(at) || !self.is_worth_naming(at) {
                at += 1;
                continue;
            }
            let around = self.outline.sections_around(at);
            let is_unseen = |section: &&&Section| !section.blocks.clone().any(|at| self.is_shown(at));
            let section = if is_prose || by_section {
                around.iter().find(is_unseen).or(around.last())
            } else {
                around.first()
            };
            let name = match section {
                Some(section) => Some(section.name.clone()),
                None => self.outline.name_of_start(),
            };
            if seen.insert(name.clone()) {
                names.push(name);
            }
            let is_whole = |section: &&&Section| is_unseen(section) || !(is_prose || by_section);
            let next_section = || self.outline.next_section_start(at);
            at = section.filter(is_whole).map_or_else(next_section, |section| section.blocks.end);
        }
        names
    }
}

/// Such as `画面!B12`.
fn picture_places(part: &Part) -> impl Iterator<Item = String> {
    let spans = part.blocks.iter().flat_map(Block::texts).flat_map(|text| text.spans());
    spans.filter_map(|span| match &span.content {
        Content::Picture { name, .. } => Some(format!("{}!{}", part.name, name.strip_prefix("picture ")?)),
        _ => None,
    })
}

/// Close to what the block costs once it is written, and a little above.
fn cost(block: &Block) -> usize {
    let signs = match block {
        Block::Row(row) => row.cells.iter().map(|cell| 1 + 2 * cell.text.spans().len()).sum(),
        Block::Source { .. } => 1,
        _ => 4,
    };
    let words = block.plain();
    estimate(&words) + 3 * words.matches('\n').count() + signs + 1
}

/// On graph paper each table has columns of its own, which are empty in all the sheet's other tables.
pub(super) fn close_up_columns(blocks: &mut [Block]) {
    fn cells(blocks: &mut [Block]) -> impl Iterator<Item = &mut super::Cell> {
        blocks
            .iter_mut()
            .flat_map(|block| if let Block::Row(row) = block { &mut row.cells[..] } else { &mut [] })
    }
    let used = Vec::from_iter(BTreeSet::from_iter(cells(blocks).map(|cell| cell.column)));
    cells(blocks).for_each(|cell| cell.column = used.partition_point(|column| *column < cell.column) as u32);
}
