//! Putting a change that was overwritten back into the text as it is now.

use std::ops::Range;
use std::time::Duration;

use similar::{ChangeTag, MergeResolution, TextDiff, TextMerge};

/// Past this, a diff settles for more lines than the fewest.
const DIFF_TIME: Duration = Duration::from_millis(100);

/// A text before and after someone changed it.
#[derive(Clone)]
pub struct Change {
    pub old: String,
    pub new: String,
}

impl Change {
    /// `current` with this change made, or `None` if it has changed the same lines in another way.
    pub fn applied_to(&self, current: &str) -> Option<String> {
        let [old, now, new] = [&self.old, current, &self.new].map(with_plain_line_ends);
        let merge = TextMerge::from_lines(old.as_str(), now.as_str(), new.as_str());
        let [old, now, new] = [&old, &now, &new].map(|text| Vec::from_iter(text.lines()));
        let mut merged = Vec::<&str>::new();
        for region in merge.regions() {
            let [old, now, new] = [
                old.get(region.base_range())?,
                now.get(region.ours_range())?,
                new.get(region.theirs_range())?,
            ];
            match region.resolution() {
                MergeResolution::Theirs => merged.extend(new),
                MergeResolution::Conflict => merged.extend(with_both_additions(old, now, new)?),
                _ => merged.extend(now),
            }
        }
        if merged == now {
            return Some(current.to_owned());
        }
        let line_end = if current.contains("\r\n") { "\r\n" } else { "\n" };
        Some(merged.join(line_end) + if current.ends_with('\n') { line_end } else { "" })
    }

    /// The lines that it removed, and those that it added.
    pub fn lines(&self) -> (Vec<String>, Vec<String>) {
        let [old, new] = [&self.old, &self.new].map(|text| with_plain_line_ends(text));
        let diff = TextDiff::configure().timeout(DIFF_TIME).diff_lines(&old, &new);
        let lines = |tag| {
            let changes = diff.iter_all_changes().filter(|change| change.tag() == tag);
            changes.map(|change| change.value().trim_end_matches('\n').to_owned()).collect()
        };
        (lines(ChangeTag::Delete), lines(ChangeTag::Insert))
    }

    pub fn size(&self) -> usize {
        let (removed, added) = self.lines();
        removed.len() + added.len()
    }
}

/// Every line ends with LF, the last too, or appending would count as a change of the last line.
fn with_plain_line_ends(text: &str) -> String {
    text.replace("\r\n", "\n")
        .lines()
        .flat_map(|line| line.split('\r'))
        .flat_map(|line| [line, "\n"])
        .collect()
}

/// Where one side only added lines after the old ones, the other side's lines come first, and then those.
fn with_both_additions<'a>(old: &[&str], now: &[&'a str], new: &[&'a str]) -> Option<Vec<&'a str>> {
    let added =
        |side: &[&str]| -> Option<Range<usize>> { side.starts_with(old).then_some(old.len()..side.len()) };
    let (first, more) = match added(new) {
        Some(range) => (now, &new[range]),
        None => (new, &now[added(now)?]),
    };
    // Another writer may have put them back already. Only a whole run shows that, since two additions may share a line.
    let is_there = |run: &[&str]| {
        let count = |lines: &[&str]| lines.windows(run.len()).filter(|own| *own == run).count();
        count(first) > count(old)
    };
    let present = (1..=more.len())
        .rev()
        .find(|&length| {
            (length == more.len() || first.ends_with(&more[..length])) && is_there(&more[..length])
        })
        .unwrap_or(0);
    Some([first, &more[present..]].concat())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_is_made_beside_others_and_never_over_them() {
        for (old, new, current, merged) in [
            ("a\nb", "a\nb\nx", "a\nb\ny", Some("a\nb\ny\nx")),
            ("a\r\nb\r\n", "A\r\nb\r\n", "a\r\nb\r\ny\r\n", Some("A\r\nb\r\ny\r\n")),
            ("a\nb", "a\nB", "a\nb\ny", Some("a\nB\ny")),
            ("a\nb", "a\nb\nx", "a\nB", Some("a\nB\nx")),
            ("a\nb\nc", "a\nc", "a\nb\nc\ny", Some("a\nc\ny")),
            ("a", "a\nx", "a\nx\ny", Some("a\nx\ny")),
            ("a", "a\nx\nz", "a\ny\nx", Some("a\ny\nx\nz")),
            ("a", "a\nA\nx\n1", "a\nB\nx\n2", Some("a\nB\nx\n2\nA\nx\n1")),
            ("a", "a\nA\nx", "a\nB\nx", Some("a\nB\nx\nA\nx")),
            ("", "x", "y", Some("y\nx")),
            ("a\nb", "a\nx", "a\ny", None),
        ] {
            let change = Change { old: old.into(), new: new.into() };
            assert_eq!(change.applied_to(current).as_deref(), merged, "{new:?} into {current:?}");
        }
    }
}
