//! What changed between two versions of a document, by its rows and paragraphs.

use std::collections::HashMap;
use std::time::Duration;

use similar::{ChangeTag, TextDiff};

use super::front::Matter;
use super::outline::Outline;
use super::select::close_up_columns;
use super::{Block, Cell, Document, Layout, Part, Text};

/// Past this, the diff settles for more rows than the fewest.
const DIFF_TIME: Duration = Duration::from_millis(200);

pub struct Changes {
    pub removed: Vec<ChangedBlock>,
    pub added: Vec<ChangedBlock>,
    /// The share of the two versions' blocks that both have, from 0 to 1.
    pub likeness: f32,
}

pub struct ChangedBlock {
    /// Its place among the blocks of its own version.
    pub at: usize,
    /// The sheet, the heading or both.
    pub place: String,
    pub text: String,
}

/// Front matter is left aside: its dates and version numbers change every time.
pub fn diff(old: &Document, new: &Document) -> Changes {
    let [old, new] = [old, new].map(Outline::of);
    let [before, after] = [&old, &new].map(|outline| {
        let is_compared = |at: &usize| outline.matter[*at] == Matter::Body && !outline.blocks[*at].is_blank();
        let places = Vec::from_iter((0..outline.blocks.len()).filter(is_compared));
        (Vec::from_iter(places.iter().map(|at| meaning(outline, *at))), places)
    });
    let [old_lines, new_lines] =
        [&before.0, &after.0].map(|lines| Vec::from_iter(lines.iter().map(String::as_str)));
    let (mut removed, mut added) = (Vec::new(), Vec::new());
    for change in
        TextDiff::configure().timeout(DIFF_TIME).diff_slices(&old_lines, &new_lines).iter_all_changes()
    {
        match change.tag() {
            ChangeTag::Delete => removed.extend(change.old_index().map(|at| changed(&old, before.1[at]))),
            ChangeTag::Insert => added.extend(change.new_index().map(|at| changed(&new, after.1[at]))),
            ChangeTag::Equal => {}
        }
    }
    // A block that has only moved still shows that the two are versions of one document.
    let mut unmatched: HashMap<&str, isize> = HashMap::new();
    old_lines.iter().for_each(|line| *unmatched.entry(line).or_default() += 1);
    new_lines.iter().for_each(|line| *unmatched.entry(line).or_default() -= 1);
    let different = unmatched.values().map(|count| count.unsigned_abs()).sum::<usize>();
    let likeness = 1.0 - different as f32 / (old_lines.len() + new_lines.len()).max(1) as f32;
    Changes { removed, added, likeness }
}

/// A block as it is compared: with its marks, with each cell under its column's name and not its position, and
/// without the running number that an inserted row changes in all the rows below.
fn meaning(outline: &Outline<'_>, at: usize) -> String {
    let is_hidden = outline.part_of(at).0.hidden;
    let Block::Row(row) = outline.blocks[at] else {
        return format!("{is_hidden}{}", written(outline.blocks[at].clone()));
    };
    let header = outline.headers[at].clone().filter_map(|at| match outline.blocks[at] {
        Block::Row(header) => Some(header.filled_cells()),
        _ => None,
    });
    let header = Vec::from_iter(header.flatten());
    let column_name = |cell: &Cell| {
        let names = header.iter().filter(|name| name.column <= cell.column);
        names.max_by_key(|name| name.column).map(|name| name.text.without_asides()).unwrap_or_default()
    };
    let is_running_number = |cell: &Cell| {
        let name = super::comparable(&column_name(cell).plain());
        ["no", "no.", "#", "項番", "番号", "通番", "連番"].contains(&&*name)
            && cell.text.plain().parse::<u32>().is_ok()
    };
    let cells = row.filled_cells().filter(|cell| !is_running_number(cell));
    let named = cells.flat_map(|cell| [column_name(cell), cell.text.clone()]);
    format!("{is_hidden}{}{}", row.is_hidden, written(Block::paragraph(Text::joined(named, "|"))))
}

fn changed(outline: &Outline<'_>, at: usize) -> ChangedBlock {
    let around = outline.sections_around(at);
    let mut names = Vec::from_iter(
        around
            .first()
            .filter(|part| part.level == 0)
            .into_iter()
            .chain(around.last())
            .map(|section| &*section.name),
    );
    names.dedup();
    // Its columns are those that it has under its header.
    let mut blocks =
        Vec::from_iter(outline.headers[at].clone().chain([at]).map(|at| outline.blocks[at].clone()));
    close_up_columns(&mut blocks);
    let mut block = blocks.pop().unwrap_or(Block::Gap);
    if let Block::Row(row) = &mut block {
        row.is_hidden |= outline.part_of(at).0.hidden;
    }
    ChangedBlock { at, place: names.join(" > "), text: written(block) }
}

fn written(block: Block) -> String {
    let document =
        Document { layout: Layout::Prose, parts: vec![Part::new("", vec![block])], ..Document::default() };
    document.write().parts.iter().map(|part| part.text.trim_end()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::document::samples::sheets;

    fn texts(changed: &[ChangedBlock]) -> Vec<String> {
        changed.iter().map(|block| format!("{}: {}", block.place, block.text)).collect()
    }

    #[test]
    fn an_inserted_row_and_a_moved_tick_are_changes_and_renumbering_and_the_cover_are_not() {
        let old = sheets(&[("表紙", "第1版"), ("権限", "No.|操作|管理者|一般\n1|参照|○|○\n2|削除||○")]);
        let new =
            sheets(&[("表紙", "第2版"), ("権限", "No.|操作|管理者|一般\n1|出力|○\n2|参照|○|○\n3|削除|○")]);
        let changes = diff(&old, &new);
        assert_eq!(texts(&changes.removed), ["権限: 2|削除||○"]);
        assert_eq!(texts(&changes.added), ["権限: 1|出力|○", "権限: 3|削除|○"]);
        assert!(changes.likeness > 0.5 && diff(&old, &sheets(&[("議事", "日程\n予算")])).likeness == 0.0);
    }
}
