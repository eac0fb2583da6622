//! What changed between two versions of a document, by its rows and paragraphs.

use std::collections::{HashMap, HashSet};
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
    /// Whether the two read the same throughout, front matter included.
    pub is_same: bool,
}

pub struct ChangedBlock {
    /// Its place among the blocks of its own version.
    pub at: usize,
    /// The sheet, the heading or both.
    pub place: String,
    pub text: String,
}

/// The body's changes come first, and then those of the page header and the history, each once. A cover's date and
/// version change every time, and are not listed.
pub fn diff(old: &Document, new: &Document) -> Changes {
    let outlines = [old, new].map(Outline::of);
    let mut changes = diff_of(&outlines, &[Matter::Body]);
    let front = diff_of(&outlines, &[Matter::PageHeader, Matter::History]);
    for (all, more) in [(&mut changes.removed, front.removed), (&mut changes.added, front.added)] {
        let mut seen = HashSet::new();
        all.extend(more.into_iter().filter(|block| seen.insert(block.text.replace('|', ""))));
    }
    Changes { is_same: old.to_text() == new.to_text(), ..changes }
}

fn diff_of([old, new]: &[Outline<'_>; 2], matters: &[Matter]) -> Changes {
    let [before, after] = [old, new].map(|outline| {
        let is_compared =
            |at: &usize| matters.contains(&outline.matter[*at]) && !outline.blocks[*at].is_blank();
        let places = Vec::from_iter((0..outline.blocks.len()).filter(is_compared));
        let lines = Vec::from_iter(places.iter().map(|at| meaning(outline, *at)));
        // A row that moves under another heading has changed, though its words have not.
        let placed =
            Vec::from_iter(places.iter().zip(&lines).map(|(at, line)| heading_above(outline, *at) + line));
        Compared { places, lines, placed }
    });
    let [old_lines, new_lines] =
        [&before, &after].map(|side| Vec::from_iter(side.placed.iter().map(String::as_str)));
    let (mut removed, mut added) = (Vec::new(), Vec::new());
    for change in
        TextDiff::configure().timeout(DIFF_TIME).diff_slices(&old_lines, &new_lines).iter_all_changes()
    {
        match change.tag() {
            ChangeTag::Delete => removed.extend(change.old_index().map(|at| changed(old, before.places[at]))),
            ChangeTag::Insert => added.extend(change.new_index().map(|at| changed(new, after.places[at]))),
            ChangeTag::Equal => {}
        }
    }
    // A block that has only moved still shows that the two are versions of one document.
    let mut unmatched: HashMap<&str, isize> = HashMap::new();
    before.lines.iter().for_each(|line| *unmatched.entry(line).or_default() += 1);
    after.lines.iter().for_each(|line| *unmatched.entry(line).or_default() -= 1);
    let different = unmatched.values().map(|count| count.unsigned_abs()).sum::<usize>();
    let likeness = 1.0 - different as f32 / (old_lines.len() + new_lines.len()).max(1) as f32;
    Changes { removed, added, likeness, is_same: false }
}

/// The blocks of one version that are compared.
struct Compared {
    places: Vec<usize>,
    lines: Vec<String>,
    /// Each line after its heading.
    placed: Vec<String>,
}

/// Without its number, which a new section changes in all that follow.
fn heading_above(outline: &Outline<'_>, at: usize) -> String {
    let heading = outline.sections_around(at).pop().filter(|section| section.level > 0);
    heading.map(|section| section.name.chars().filter(|c| c.is_alphabetic()).collect()).unwrap_or_default()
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
            && cell.text.plain().parse().is_ok_and(|number: usize| number <= at - outline.headers[at].end + 1)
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
    fn a_code_a_page_header_and_a_move_under_another_heading_are_changes() {
        let book = |code, seconds| {
            let sheet = |name| format!("待ち時間|{seconds}秒\n\n番号|{name}\n{code}|在庫なし");
            sheets(&[("一", &sheet("甲")), ("二", &sheet("乙"))])
        };
        assert_eq!(
            texts(&diff(&book(4001, 30), &book(4091, 30)).added),
            ["一: 4091|在庫なし", "二: 4091|在庫なし"]
        );
        assert_eq!(texts(&diff(&book(4001, 30), &book(4001, 5)).added), ["一: 待ち時間|5秒"]);
        let [old, new] = ["1. 許可\n参照\n削除\n2. 禁止", "1. 許可\n参照\n2. 禁止\n削除"]
            .map(|text| sheets(&[("権限", text)]));
        assert_eq!(texts(&diff(&old, &new).added), ["権限 > 2. 禁止: 削除"]);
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
