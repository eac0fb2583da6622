//! The text that a race should have left: every save of it, made again in turn.
//!
//! ```text
//! history     A → A+x → A+y → A+z → A+x+y
//! A+y and A+z started from A, so the saves come to A+x, then A+x+y, then A+x+y+z
//! the last save is one of those results, so it is a repair, and brings nothing of its own
//! ```
//!
//! A writer replays from the text that it read, and takes what came before as meant. If a repair shows that an
//! earlier save was part of a race too, it goes on from that repair's replay. So all writers come to the same text.

use chrono::TimeDelta;

use super::merge::{Change, is_same};
use crate::backlog::Revision;

/// A write follows its read at once, so a text that stood for this long has no writer who has not seen it.
const SETTLED: TimeDelta = TimeDelta::seconds(5);

#[derive(Clone)]
pub struct Replay {
    pub text: String,
    /// What gave way to a later save that had changed the same lines without seeing it.
    pub lost: Vec<Change>,
}

/// A text that a writer would save to repair the race, if it replayed from the save at `start`.
struct Repair {
    start: usize,
    text: String,
}

impl Replay {
    /// `history` has the earliest save first. Ours is the one at `own`, and started from `read`.
    pub fn of(history: &[Revision], own: usize, read: &str) -> Self {
        let own_start = history[..=own].iter().rposition(|save| is_same(&save.old, read)).unwrap_or(0);
        let mut first = own_start;
        while first > 0 && follows_closely(&history[first - 1], &history[first]) {
            first -= 1;
        }
        let (race, own, own_start) = (&history[first..], own - first, own_start - first);
        // One replay from each save on.
        let (mut replays, mut repairs) = (Vec::<Self>::new(), Vec::<Repair>::new());
        for (at, save) in race.iter().enumerate() {
            replays.push(Self { text: save.old.clone(), lost: Vec::new() });
            let repaired = repairs.iter().filter(|repair| at != own && is_same(&repair.text, &save.new));
            if let Some(start) = repaired.map(|repair| repair.start).max() {
                let (earlier, later) = replays.split_at_mut(start + 1);
                later.fill(earlier[start].clone());
            } else {
                let mut changes = likeliest_changes(save, &race[..at]);
                // A writer who replays from a later save than we read can only guess at ours.
                if at == own {
                    changes[..=own_start].fill(Change { old: read.to_owned(), new: save.new.clone() });
                }
                for (replay, change) in replays.iter_mut().zip(changes) {
                    let merged = change.newly_made_to(&replay.text);
                    replay.text = merged.text;
                    // Another writer who met a race tells of its own losses. One who met none cannot know of them.
                    if at == own || change.old == save.old {
                        replay.lost.extend(merged.replaced);
                    }
                }
            }
            let unsaved = replays.iter().enumerate().filter(|(_, replay)| !is_same(&replay.text, &save.new));
            repairs.extend(unsaved.map(|(start, replay)| Repair { start, text: replay.text.clone() }));
        }
        replays.swap_remove(own_start)
    }
}

fn follows_closely(earlier: &Revision, later: &Revision) -> bool {
    later.saved.zip(earlier.saved).is_some_and(|(later, earlier)| later - earlier < SETTLED)
}

/// Backlog does not tell which text a writer started from. It is taken to be the one that needs the least change.
/// Gives that change for a replay from each of the `earlier` saves, and then from `save` itself.
fn likeliest_changes(save: &Revision, earlier: &[Revision]) -> Vec<Change> {
    // Two additions that share most of their lines look like an edit, which would lose one of them. Only a
    // long one is likelier to have been edited within seconds than added again.
    const COST_OF_A_REMOVED_LINE: usize = 20;
    let from = |start: &Revision| Change { old: start.old.clone(), new: save.new.clone() };
    let cost = |change: &Change| {
        let (removed, added) = change.lines();
        removed.len() * COST_OF_A_REMOVED_LINE + added.len()
    };
    let mut best = from(save);
    let (mut least, mut changes) = (cost(&best), vec![best.clone()]);
    for other in earlier.iter().rev().map(from) {
        // Nobody saves a text as they found it, so a return to an earlier one is an undo.
        if !is_same(&other.old, &other.new)
            && let cost = cost(&other)
            && cost < least
        {
            (best, least) = (other, cost);
        }
        changes.push(best.clone());
    }
    changes.reverse();
    changes
}

#[cfg(test)]
mod tests {
    use chrono::DateTime;
    use proptest::prelude::*;

    use super::*;

    /// The saves that lead from each text to the next, `seconds` apart.
    fn history(texts: &[String], seconds: i64) -> Vec<Revision> {
        let save = |(pair, at): (&[String], i64)| Revision {
            old: pair[0].clone(),
            new: pair[1].clone(),
            saved: DateTime::from_timestamp(at * seconds, 0),
        };
        texts.windows(2).zip(0..).map(save).collect()
    }

    #[test]
    fn every_change_of_a_race_is_kept_once() {
        // A letter is a line. The last save is ours.
        for (texts, seconds, read, wanted) in [
            ("a ax ay", 0, "a", "axy"),
            ("a ax ay az", 0, "a", "axyz"),
            ("a ax ay axy az", 0, "a", "axyz"),
            ("a axy az axyz azw", 0, "az", "axyzw"),
            ("a ax ay axy axw", 0, "ax", "axyw"),
            ("ab abx abX aBX AbX", 0, "abX", "ABX"),
            ("ab abxy aby aBy Aby", 0, "aby", "ABy"),
            ("a ax aBxy", 0, "a", "axBxy"),
            ("ab axb abx", 0, "ab", "axbx"),
            ("ab Ab abx aby", 0, "ab", "Abxy"),
            ("a aAxyz aBxyz aw", 0, "a", "aAxyzBxyzw"),
            ("a ax a axw", 0, "ax", "aw"),
            ("a ax ay axw", 60, "ax", "ayw"),
            ("a abcdefghijklmnopqrstuvx abcdefghijklmnopqrstuvX aw", 0, "a", "abcdefghijklmnopqrstuvXw"),
            ("a ax ay axw", 0, "ax", "ayw"),
        ] {
            let lines = |letters: &str| Vec::from_iter(letters.chars().map(String::from)).join("\n");
            let history = history(&Vec::from_iter(texts.split(' ').map(lines)), seconds);
            let replay = Replay::of(&history, history.len() - 1, &lines(read));
            assert_eq!((replay.text, replay.lost.len()), (lines(wanted), 0), "{texts}");
        }
    }

    #[test]
    fn a_change_that_a_later_writer_never_saw_is_told_as_lost() {
        let texts = ["上限は 50", "上限は 30", "上限は 50\n追記", "最大は 50\n追記"].map(String::from);
        let replay = Replay::of(&history(&texts, 0), 1, &texts[0]);
        assert_eq!(Vec::from_iter(replay.lost.iter().map(|change| change.new.as_str())), ["上限は 30"]);
    }

    /// A process that reads, writes, and then looks and repairs until it finds nothing to do.
    #[derive(Clone)]
    enum Step {
        Read,
        Write,
        Look,
        Repair(String),
        Done,
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::with_cases(500) })]

        #[test]
        fn five_writers_keep_every_change_in_whatever_order_they_take_their_steps(
            order in prop::collection::vec(0..5_usize, 30),
        ) {
            const START: &str = "## 氏名\n- 50 文字\n## 住所\n- 200 文字\n以上";
            let changes = [
                ("- 50 文字", "- 50 文字\n- 必須"),
                ("## 住所", "## 所在地"),
                ("以上", "以上\n追記"),
                ("以上", "以上\n## 画面 A\n- 必須\n- 半角\n- 一意\n- 10 文字"),
                ("以上", "以上\n## 画面 B\n- 必須\n- 半角\n- 一意\n- 10 文字"),
            ];
            let mut texts = vec![START.to_owned()];
            let mut writers = vec![(Step::Read, String::new(), 0); 5];
            for at in order.into_iter().chain((0..5).cycle().take(100)) {
                let ((step, read, own), current) = (&mut writers[at], texts[texts.len() - 1].clone());
                *step = match step.clone() {
                    Step::Read => {
                        *read = current;
                        Step::Write
                    }
                    Step::Write => {
                        *own = texts.len() - 1;
                        texts.push(read.replace(changes[at].0, changes[at].1));
                        if current == *read { Step::Done } else { Step::Look }
                    }
                    Step::Look => {
                        let replay = Replay::of(&history(&texts, 0), *own, read);
                        prop_assert!(replay.lost.is_empty(), "{texts:#?}");
                        if replay.text == current { Step::Done } else { Step::Repair(replay.text) }
                    }
                    Step::Repair(text) => {
                        texts.extend((text != current).then_some(text));
                        Step::Look
                    }
                    Step::Done => Step::Done,
                };
            }
            prop_assert!(writers.iter().all(|(step, ..)| matches!(step, Step::Done)));
            let mut rest = texts[texts.len() - 1].clone();
            for addition in changes[2..].iter().map(|(old, new)| &new[old.len()..]) {
                prop_assert!(rest.contains(addition), "{texts:#?}");
                rest = rest.replacen(addition, "", 1);
            }
            prop_assert_eq!(rest, "## 氏名\n- 50 文字\n- 必須\n## 所在地\n- 200 文字\n以上", "{:#?}", texts);
        }
    }
}
