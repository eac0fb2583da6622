//! Putting a change that was overwritten back into the text as it is now.

use std::time::Duration;

use super::additions::Additions;
use similar::{ChangeTag, DiffOp, MergeResolution, TextDiff, TextMerge};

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
    /// Another writer may have put back some of what it added, and `known` tells what belongs together.
    pub fn applied_to(&self, current: &str, known: &Additions) -> Option<String> {
        let [old, now, new] = [&self.old, current, &self.new].map(with_plain_line_ends);
        let new = known.and(self.inserted_runs()).without_those_in(&old, &now, &new);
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

    /// The runs of lines that it inserted, each line with its LF. One that replaces lines is none.
    pub fn inserted_runs(&self) -> Vec<String> {
        let [old, new] = [&self.old, &self.new].map(|text| with_plain_line_ends(text));
        let (diff, lines) = (
            TextDiff::configure().timeout(DIFF_TIME).diff_lines(&old, &new),
            Vec::from_iter(new.split_inclusive('\n')),
        );
        let insertions = diff.ops().iter().filter(|op| matches!(op, DiffOp::Insert { .. }));
        insertions.map(|op| lines[op.new_range()].concat()).collect()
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
    // Both may have made the same edit, and one have added to it.
    let extends =
        |longer: &[&str], shorter: &[&str]| shorter.len() == old.len() && longer.starts_with(shorter);
    if new.starts_with(old) || extends(new, now) {
        Some([now, &new[old.len()..]].concat())
    } else if now.starts_with(old) || extends(now, new) {
        Some([new, &now[old.len()..]].concat())
    } else {
        None
    }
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
            ("a\nb", "a\nB", "a\nB\ny", Some("a\nB\ny")),
            ("a", "a\nA\nx\n1", "a\nB\nx\n2", Some("a\nB\nx\n2\nA\nx\n1")),
            ("a", "a\nA\nx", "a\nB\nx", Some("a\nB\nx\nA\nx")),
            ("", "x", "y", Some("y\nx")),
            ("a\nb", "a\nx", "a\ny", None),
        ] {
            let change = Change { old: old.into(), new: new.into() };
            assert_eq!(
                change.applied_to(current, &Additions::default()).as_deref(),
                merged,
                "{new:?} into {current:?}"
            );
        }
    }

    #[test]
    fn what_another_writer_put_back_comes_once_and_a_line_that_two_additions_share_twice() {
        let known = Additions::default().and(["x\n", "y\n", "z\n", "A\nx\n", "B\nx\n"].map(String::from));
        for (old, new, current, merged) in [
            ("a", "a\nx\nz", "a\ny\nx", "a\ny\nx\nz"),
            ("a", "a\nx\nz", "a\nx\ny", "a\nx\ny\nz"),
            ("a", "a\nx\ny\nz", "a\nz\ny", "a\nz\ny\nx"),
            ("a\nz", "a\nx\nz", "a\nz\nx", "a\nz\nx"),
            ("a", "a\nA\nx\ny", "a\ny\nB\nx", "a\ny\nB\nx\nA\nx"),
            ("a", "a\nx", "a\nB\nx", "a\nB\nx\nx"),
        ] {
            let change = Change { old: old.into(), new: new.into() };
            assert_eq!(change.applied_to(current, &known).unwrap(), merged, "{new:?} into {current:?}");
        }
    }
}
