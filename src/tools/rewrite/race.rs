//! What follows a write: finding out whether it fell on someone else's change, and putting that change back.
//!
//! ```text
//! we read A, someone saves A+x, we write A+y      history: A → A+x → A+y
//! our save replaced A+x, which we had not read    so we replay the history, and write A+x+y
//! and look again, until the text is what the history comes to
//! ```
//!
//! A document has no history, so there each writer looks after its own change: it waits until a write that
//! started from the same text would have landed, reads again, and repeats the change if it is gone.

use std::hash::{BuildHasher, RandomState};
use std::time::Duration;

use serde_json::{Map, Value, json};
use tokio::time::{Instant, sleep_until};

use super::merge::{Change, is_same};
use super::place::Place;
use super::replay::Replay;
use crate::backlog::{Params, Revised, Revision};
use crate::text::mask::{MASK, masked};
use crate::tools::call::{Failure, WriteCall};

/// A repair is made again only if another write met it.
const MAX_ROUNDS: usize = 10;
const SHORTEST_PAUSE: Duration = Duration::from_millis(200);
const LONGEST_PAUSE: Duration = Duration::from_secs(2);

/// A write that Backlog accepted.
#[derive(Clone)]
pub(super) struct Write {
    /// The stored text that it started from.
    pub read: String,
    pub sent: String,
    /// Backlog's answer, in which the text may be masked, or spelt Backlog's way.
    pub answer: Value,
    /// From the start of the read to the end of the write.
    pub took: Duration,
}

impl Write {
    fn is_stored_as(&self, place: &Place, stored: &str) -> bool {
        is_same(stored, &self.sent)
            || place.text_in(&self.answer).is_some_and(|text| is_same(&masked(stored), &masked(text)))
    }
}

/// Returns the last write, and the fields that tell the caller what happened.
pub(super) async fn settle(
    call: &WriteCall,
    place: &Place,
    write: Write,
) -> Result<(Write, Map<String, Value>), Failure> {
    let mut race = Race { call, place, write, told: Map::new() };
    if place.has_history() {
        race.restore_others().await?
    } else {
        race.keep_own().await?
    }
    Ok((race.write, race.told))
}

struct Race<'a> {
    call: &'a WriteCall,
    place: &'a Place,
    write: Write,
    told: Map<String, Value>,
}

impl Race<'_> {
    async fn restore_others(&mut self) -> Result<(), Failure> {
        let (read, first) = (self.write.read.clone(), self.write.clone());
        let Some((mut history, mut own)) = self.history_since(&first).await else { return Ok(()) };
        if is_same(&history[own].old, &read) {
            return Ok(());
        }
        let mut rounds = 0;
        loop {
            let Replay { text, mut lost } = Replay::of(&history, own, &read);
            let repair = Change { old: history[history.len() - 1].new.clone(), new: text };
            if is_same(&repair.old, &repair.new) {
                if !lost.is_empty() {
                    return Err(self.other_change_lost(&lost, &Obstacle::SameLines));
                }
                if !is_same(&repair.new, &first.sent) {
                    let others = self.described(&[Change { old: first.sent, new: repair.new }]);
                    self.told.insert("mergedWith".into(), others);
                }
                return Ok(());
            }
            lost.push(repair.clone());
            rounds += 1;
            if rounds > MAX_ROUNDS {
                return Err(self.other_change_lost(&lost, &Obstacle::KeepsChanging));
            }
            let outcome = self.send(repair.old.clone(), repair.new, Instant::now()).await;
            let later = self.history_since(&first).await;
            // Backlog refuses an update that changes nothing, and another writer may have just sent the same text.
            let has_moved_on =
                later.as_ref().is_some_and(|(later, _)| later[later.len() - 1].new != repair.old);
            if !has_moved_on {
                outcome.map_err(|obstacle| self.other_change_lost(&lost, &obstacle))?;
            }
            let Some(later) = later else {
                // The repair was stored, so it is not among the losses.
                lost.pop();
                return if lost.is_empty() {
                    Ok(())
                } else {
                    Err(self.other_change_lost(&lost, &Obstacle::SameLines))
                };
            };
            (history, own) = later;
        }
    }

    /// The latest saves, the earliest first, and which of them is `first`. Tells the caller if they cannot be had.
    async fn history_since(&mut self, first: &Write) -> Option<(Vec<Revision>, usize)> {
        let cause = match self.place.revisions().await {
            Ok(mut history) => {
                history.reverse();
                let find = |write: &Write| {
                    history.iter().rposition(|save| write.is_stored_as(self.place, &save.new))
                };
                match (find(first), find(&self.write)) {
                    (Some(own), Some(_)) => return Some((history, own)),
                    _ => "Backlog's history does not show this write".into(),
                }
            }
            Err(error) => self.call.backlog.record_partial_failure(&error),
        };
        self.tell_unchecked(&cause);
        None
    }

    fn other_change_lost(&self, lost: &[Change], obstacle: &Obstacle) -> Failure {
        Failure::Raced(format!(
            "Your change was written, so do not repeat it. It overwrote a change that someone saved at the same moment, \
             which could not be put back: {obstacle}. Read the text, and make their change again with edits: {}",
            self.described(lost)
        ))
    }

    async fn keep_own(&mut self) -> Result<(), Failure> {
        let own = Change { old: self.write.read.clone(), new: self.write.sent.clone() };
        // As Backlog spelt it, and as results show it.
        let shown = self.place.text_in(&self.write.answer).unwrap_or(&self.write.sent);
        let as_saved = Change { old: masked(&self.write.read).into(), new: masked(shown).into() };
        for _ in 0..MAX_ROUNDS {
            self.pause((self.write.took * 3).max(SHORTEST_PAUSE).mul_f64(1.0 + random_share())).await;
            let started = Instant::now();
            let stored = match self.place.read().await {
                Ok(stored) => stored,
                Err(error) => {
                    self.tell_unchecked(&self.call.backlog.record_partial_failure(&error));
                    return Ok(());
                }
            };
            let current = stored.text.clone().unwrap_or_default();
            let (shown, merged) = (masked(&current), own.made_to(&current));
            if self.write.is_stored_as(self.place, &current)
                || as_saved.made_to(&shown).text == shown
                || merged.text == current
            {
                return Ok(());
            }
            if is_same(&current, &self.write.read) {
                self.tell_unchecked("Backlog still returns the earlier text");
                return Ok(());
            }
            let outcome = if stored.text.is_none() || stored.flaw.is_some() {
                Err(Obstacle::NoText)
            } else if !merged.replaced.is_empty() {
                Err(Obstacle::SameLines)
            } else {
                self.send(current, merged.text, started).await
            };
            outcome.map_err(|obstacle| self.own_change_lost(&own, &obstacle))?;
        }
        Err(self.own_change_lost(&own, &Obstacle::KeepsChanging))
    }

    fn own_change_lost(&self, own: &Change, obstacle: &Obstacle) -> Failure {
        Failure::Raced(format!(
            "Your change was written, but someone saved over it at the same moment, and it could not be put back: {obstacle}. \
             Read the text, and repeat what is missing of: {}",
            self.described(std::slice::from_ref(own))
        ))
    }

    /// Writes `sent` over `read`, which was read from `started` on.
    async fn send(&mut self, read: String, sent: String, started: Instant) -> Result<(), Obstacle> {
        let (mut params, mut text) = (Params::default(), Revised::default());
        text.keep(&sent);
        params.push_revised(self.place.parameter(), text);
        let answer = self.place.write(&self.call.permit, &params).await;
        let answer = answer
            .map_err(|failure| Obstacle::Failed(failure.to_string().trim_end_matches('.').to_owned()))?;
        self.write = Write { read, sent, answer, took: started.elapsed() };
        Ok(())
    }

    /// Leaves half of the call's time for what follows.
    async fn pause(&self, wanted: Duration) {
        let (now, deadline) = (Instant::now(), self.call.backlog.deadline());
        sleep_until(now + wanted.min(LONGEST_PAUSE).min(deadline.saturating_duration_since(now) / 2)).await;
    }

    fn tell_unchecked(&mut self, cause: &str) {
        let words = format!("Written, but not checked against a change saved at the same moment: {cause}.");
        self.told.insert("unchecked".into(), words.into());
    }

    /// The lines stay inside JSON, since they are other people's text. Whole texts are masked before any is picked.
    fn described(&self, changes: &[Change]) -> Value {
        let shown = |text: &str| {
            if self.call.present.is_compact() { masked(text).into_owned() } else { text.to_owned() }
        };
        let describe = |change: &Change| {
            let change = Change { old: shown(&change.old), new: shown(&change.new) };
            let (mut removed, mut added) = change.lines();
            // Only a secret was changed, so its line reads the same before and after.
            if removed.is_empty() && added.is_empty() {
                added.extend(change.new.lines().filter(|line| line.contains(MASK)).map(String::from));
                removed.clone_from(&added);
            }
            json!({"removed": removed, "added": added})
        };
        changes.iter().map(describe).collect()
    }
}

#[derive(Debug, thiserror::Error)]
enum Obstacle {
    #[error("both changed the same lines")]
    SameLines,
    #[error("the text keeps changing")]
    KeepsChanging,
    #[error("Backlog did not send the text whole")]
    NoText,
    #[error("{0}")]
    Failed(String),
}

/// From 0 to 1.
fn random_share() -> f64 {
    (RandomState::new().hash_one(()) % 1000) as f64 / 1000.0
}
