//! The labels that Word puts before list items and headings. The text cites them, as in 「3.2 を参照」, but the file
//! stores only how to count.

use std::collections::HashMap;

use crate::formats::office::numerals;

pub const LEVELS: usize = 9;
/// Word's own limit.
const MAX_PATTERN_CHARS: usize = 255;

#[derive(Clone, Default)]
pub struct Level {
    pub start: u32,
    /// Word's name for a way to count, or `bullet`.
    pub style: String,
    /// `%1.%2` stands for the counts of the first two levels.
    pub pattern: String,
    /// It shows every count in digits.
    pub is_legal: bool,
    /// How many of the topmost levels make it start again. By default, all above it.
    pub restarting_levels: Option<usize>,
    /// In points.
    pub indent: Option<f64>,
}

#[derive(Clone, Default)]
pub struct List {
    /// Lists that share a definition go on counting from each other.
    pub definition: u32,
    pub levels: [Level; LEVELS],
    /// Where a level starts instead, the first time that this list uses it.
    pub new_starts: [Option<u32>; LEVELS],
}

#[derive(Default)]
pub struct Lists {
    pub by_id: HashMap<u32, List>,
    counts: HashMap<u32, [Option<u32>; LEVELS]>,
}

pub struct Item {
    /// `None` for a bullet.
    pub label: Option<String>,
    pub indent: Option<f64>,
}

impl Lists {
    /// Counts one more item.
    pub fn next(&mut self, id: u32, depth: usize) -> Option<Item> {
        let List { definition, levels, new_starts } = self.by_id.get_mut(&id)?;
        let level = levels.get(depth)?;
        let counts = self.counts.entry(*definition).or_default();
        let next = counts[depth].map_or(level.start, |count| count.saturating_add(1));
        counts[depth] = Some(new_starts[depth].take().unwrap_or(next));
        for deeper in depth + 1..LEVELS {
            if levels[deeper].restarting_levels.is_none_or(|restarting| depth < restarting) {
                counts[deeper] = None;
            }
        }
        let mut label: String = level.pattern.chars().take(MAX_PATTERN_CHARS).collect();
        for (above, counted) in levels.iter().enumerate().take(depth + 1) {
            let count =
                *counts[above].get_or_insert_with(|| new_starts[above].take().unwrap_or(counted.start));
            let style =
                if level.is_legal && counted.style != "decimalZero" { "decimal" } else { &counted.style };
            label = label.replace(&format!("%{}", above + 1), &numerals::written(count, style));
        }
        // A bullet is decoration, unless it is a box to tick or the sign of a remark.
        let is_plain_bullet = level.style == "bullet" && !label.contains(['☐', '☑', '☒', '※']);
        Some(Item { label: (!is_plain_bullet).then(|| label.trim().to_owned()), indent: level.indent })
    }
}
