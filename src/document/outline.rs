//! A document with what each of its blocks stands under: its part, its sections and its table's header.

use std::ops::Range;

use super::front::{Matter, matter};
use super::sections::Section;
use super::{Block, Document, Part, Role};

pub struct Outline<'d> {
    pub document: &'d Document,
    pub blocks: Vec<&'d Block>,
    /// The blocks of each part.
    pub parts: Vec<Range<usize>>,
    /// In the order in which they start.
    pub sections: Vec<Section>,
    /// For each block, the rows that name its columns. It is empty for all but a table's body.
    pub headers: Vec<Range<usize>>,
    /// For each block.
    pub matter: Vec<Matter>,
    /// For each block, the index of the last heading's section that holds it.
    innermost: Vec<Option<usize>>,
}

impl<'d> Outline<'d> {
    pub fn of(document: &'d Document) -> Self {
        let (blocks, sections) = (Vec::from_iter(document.blocks()), document.sections());
        let mut end = 0;
        let parts = document.parts.iter().map(|part| {
            end += part.blocks.len();
            end - part.blocks.len()..end
        });
        let mut innermost = vec![None; blocks.len()];
        for (index, section) in sections.iter().enumerate().filter(|(_, section)| section.level > 0) {
            innermost[section.blocks.clone()].fill(Some(index));
        }
        let (parts, headers) = (parts.collect(), table_headers(&blocks, &sections));
        let matter = matter(&document.layout, &blocks, &sections);
        Self { document, blocks, parts, sections, headers, matter, innermost }
    }

    /// The part that holds a block, and all of its blocks.
    pub fn part_of(&self, at: usize) -> (&'d Part, Range<usize>) {
        let index = self.parts.partition_point(|blocks| blocks.end <= at);
        (&self.document.parts[index], self.parts[index].clone())
    }

    /// Whether the block is a heading, by its style or by its number.
    pub fn starts_section(&self, at: usize) -> bool {
        self.innermost[at].is_some_and(|section| self.sections[section].blocks.start == at)
    }

    /// Whether the section's heading is one in the file too.
    pub fn is_real_heading(&self, section: &Section) -> bool {
        section.level > 0 && matches!(self.blocks[section.blocks.start].role(), Role::Heading(_))
    }

    /// Where the next heading or part after a block is, or else the end.
    pub fn next_section_start(&self, at: usize) -> usize {
        let next = self.sections.get(self.sections.partition_point(|section| section.blocks.start <= at));
        next.map_or(self.blocks.len(), |section| section.blocks.start)
    }

    /// A section's blocks up to the first heading below it.
    pub fn own_blocks(&self, section: &Section) -> Range<usize> {
        section.blocks.start..self.next_section_start(section.blocks.start).min(section.blocks.end)
    }

    /// The part and the headings that a block stands under, the outermost first.
    pub fn sections_around(&self, at: usize) -> Vec<&Section> {
        let heading = self.innermost[at].map(|index| &self.sections[index]);
        let headings = std::iter::successors(heading, |section| Some(&self.sections[section.parent?]));
        let index = self.parts.partition_point(|blocks| blocks.end <= at);
        let part = self.sections.get(self.sections.partition_point(|section| section.part < index));
        let mut around =
            Vec::from_iter(headings.chain(part.filter(|part| part.level == 0 && part.part == index)));
        around.reverse();
        around
    }

    /// The headings and the header that give a block its meaning.
    pub fn context_of(&self, at: usize) -> impl Iterator<Item = usize> {
        let headings = self.sections_around(at).into_iter().filter(|section| section.level > 0);
        headings
            .map(|section| section.blocks.start)
            .chain(self.headers[at].clone())
            .filter(move |other| *other != at)
    }
}

fn table_headers(blocks: &[&Block], sections: &[Section]) -> Vec<Range<usize>> {
    let mut header = 0..0;
    let header_of = |(at, block): (usize, &&Block)| {
        if sections.binary_search_by_key(&at, |section| section.blocks.start).is_ok() {
            header = 0..0;
        }
        match block.role() {
            Role::Row { is_header: true, starts_table } => {
                let is_lower_tier = header.end == at && !header.is_empty() && !starts_table;
                header = if is_lower_tier { header.start..at + 1 } else { at..at + 1 };
                0..0
            }
            Role::Row { starts_table: false, .. } => header.clone(),
            Role::Drawing => 0..0,
            _ => {
                header = 0..0;
                0..0
            }
        }
    };
    blocks.iter().enumerate().map(header_of).collect()
}
