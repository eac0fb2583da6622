//! Making a change to a text that others have changed too.

use std::ops::Range;
use std::time::Duration;

use similar::{ChangeTag, DiffTag, MergeResolution, TextDiff, TextMerge};

/// Past this, a diff settles for more lines than the fewest.
const DIFF_TIME: Duration = Duration::from_millis(100);

/// A text before and after someone changed it.
#[derive(Clone)]
pub struct Change {
    pub old: String,
    pub new: String,
}

pub struct Merged {
    pub text: String,
    /// What others did to the lines that the change also touches, and that gave way to it.
    pub replaced: Vec<Change>,
}

impl Change {
    /// `current` with this change made. A part that is there already is not made again.
    pub fn made_to(&self, current: &str) -> Merged {
        self.merge(current, |old, now, new| {
            holding_both(old, now, new).or_else(|| side_by_side(old, now, new))
        })
    }

    /// The same for a change that `current` is known to lack. Its lines are added even if another addition has them too.
    pub fn newly_made_to(&self, current: &str) -> Merged {
        self.merge(current, |old, now, new| {
            side_by_side(old, now, new).or_else(|| holding_both(old, now, new))
        })
    }

    /// `with_both` is given the lines where the two changes meet: as they were, are now, and would become.
    fn merge(
        &self,
        current: &str,
        with_both: impl for<'a> Fn(&[&'a str], &[&'a str], &[&'a str]) -> Option<Vec<&'a str>>,
    ) -> Merged {
        let [old, now, new] = [&self.old, current, &self.new].map(with_plain_line_ends);
        let merge = TextMerge::from_lines(old.as_str(), now.as_str(), new.as_str());
        let [old, now, new] = [&old, &now, &new].map(|text| Vec::from_iter(text.lines()));
        let (mut merged, mut replaced) = (Vec::<&str>::new(), Vec::new());
        for region in merge.regions() {
            let [old, now, new] =
                [&old[region.base_range()], &now[region.ours_range()], &new[region.theirs_range()]];
            match region.resolution() {
                MergeResolution::Theirs => merged.extend(new),
                MergeResolution::Conflict => merged.extend(with_both(old, now, new).unwrap_or_else(|| {
                    replaced.push(Change { old: old.join("\n"), new: now.join("\n") });
                    new.to_vec()
                })),
                _ => merged.extend(now),
            }
        }
        if merged == now {
            return Merged { text: current.to_owned(), replaced };
        }
        let line_end = if current.contains("\r\n") { "\r\n" } else { "\n" };
        Merged { text: merged.join(line_end) + if current.ends_with('\n') { line_end } else { "" }, replaced }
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

/// Backlog may change line ends, and trim a text.
pub fn is_same(a: &str, b: &str) -> bool {
    a.trim().lines().eq(b.trim().lines())
}

/// Every line ends with LF, the last too, or appending would count as a change of the last line.
fn with_plain_line_ends(text: &str) -> String {
    text.replace("\r\n", "\n")
        .lines()
        .flat_map(|line| line.split('\r'))
        .flat_map(|line| [line, "\n"])
        .collect()
}

/// The side that holds all of the other's change.
fn holding_both<'a>(old: &[&str], now: &[&'a str], new: &[&'a str]) -> Option<Vec<&'a str>> {
    let holds = |longer: &[&str], shorter: &[&str]| {
        shorter.len() >= old.len().max(1) && longer.windows(shorter.len()).any(|run| run == shorter)
    };
    [(now, new), (new, now)]
        .into_iter()
        .find(|(longer, shorter)| holds(longer, shorter))
        .map(|(longer, _)| longer.to_vec())
}

/// Both sides' changes to `old`, if they only touch. Of two additions at one place, that of `now` comes first.
fn side_by_side<'a>(old: &[&'a str], now: &[&'a str], new: &[&'a str]) -> Option<Vec<&'a str>> {
    let mut replacements = Vec::<(Range<usize>, &[&str])>::new();
    for side in [now, new] {
        let diff = TextDiff::configure().timeout(DIFF_TIME).diff_slices(old, side);
        let changes = diff.ops().iter().filter(|op| op.tag() != DiffTag::Equal);
        replacements.extend(changes.map(|op| (op.old_range(), &side[op.new_range()])));
    }
    replacements.sort_by_key(|(place, _)| (place.start, place.end));
    replacements.dedup();
    let (mut lines, mut kept_from) = (Vec::new(), 0);
    for (place, added) in replacements {
        lines.extend(old.get(kept_from..place.start)?.iter().chain(added));
        kept_from = place.end;
    }
    lines.extend(&old[kept_from..]);
    Some(lines)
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
            ("a\nb", "a\nx\nb", "a\nb\nx", Some("a\nx\nb\nx")),
            ("a\nb", "a\nx\nb", "a\nB", Some("a\nx\nB")),
            ("", "x", "y", Some("y\nx")),
            ("a\nb\nc", "a\nB\nc", "A\nb\nc", Some("A\nB\nc")),
            ("a\nb\nc", "a\nc", "A\nb\nC", Some("A\nC")),
            ("a\nb", "a\nx", "a\ny", None),
        ] {
            let change = Change { old: old.into(), new: new.into() };
            let Merged { text, replaced } = change.made_to(current);
            assert_eq!(replaced.is_empty().then_some(text.as_str()), merged, "{new:?} into {current:?}");
        }
    }
}
