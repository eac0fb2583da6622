//! What follows a write: finding out whether it fell on someone else's change, and putting that change back.
//!
//! ```text
//! we read A, someone saves A+x, we write A+y      history: A → A+x → A+y
//! our revision replaced A+x, which we had not read, so we owe the change A → A+x
//! we read again, and write A+y+x                  and check that write in the same way
//! ```
//!
//! A document has no history, so there each writer looks after its own change: it waits until a write that
//! started from the same text would have landed, reads again, and repeats the change if it is gone.

use std::hash::{BuildHasher, RandomState};
use std::time::Duration;

use chrono::TimeDelta;
use serde_json::{Map, Value, json};
use tokio::time::{Instant, sleep_until};

use super::additions::Additions;
use super::merge::Change;
use super::place::Place;
use crate::backlog::{Params, Revised, Revision};
use crate::text::mask::masked;
use crate::tools::call::{Failure, WriteCall};

/// Each round of a race lets at least one writer finish.
const MAX_ROUNDS: usize = 10;
/// No call lasts so long, so no writer started from a text that was replaced earlier than this.
const LONGEST_RACE: TimeDelta = TimeDelta::seconds(60);
const SHORTEST_PAUSE: Duration = Duration::from_millis(200);
const LONGEST_PAUSE: Duration = Duration::from_secs(2);

/// A write that Backlog accepted.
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

/// Backlog may change line ends, and trim a text.
fn is_same(a: &str, b: &str) -> bool {
    a.trim().lines().eq(b.trim().lines())
}

/// Returns the last write, and the fields that tell the caller what happened.
pub(super) async fn settle(
    call: &WriteCall,
    place: &Place,
    write: Write,
) -> Result<(Write, Map<String, Value>), Failure> {
    let mut race = Race { call, place, write, additions: Additions::default(), told: Map::new() };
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
    /// All that the history has shown so far.
    additions: Additions,
    told: Map<String, Value>,
}

impl Race<'_> {
    async fn restore_others(&mut self) -> Result<(), Failure> {
        let mut restored = Vec::new();
        for round in 0..=MAX_ROUNDS {
            let owed = match self.place.revisions().await {
                Ok(history) => {
                    let owed = self.overwritten(&history);
                    if owed.as_ref().is_some_and(|owed| !owed.is_empty()) {
                        self.additions = self.additions.and(inserted_runs(&history));
                    }
                    owed.ok_or("Backlog's history does not show this write".into())
                }
                Err(error) => Err(self.call.backlog.record_partial_failure(&error)),
            };
            let owed = match owed {
                Ok(owed) if owed.is_empty() => break,
                Ok(owed) => owed,
                Err(cause) => {
                    self.tell_unchecked(&cause);
                    break;
                }
            };
            // Writers that collided would collide again if they went on in step.
            self.pause(self.write.took.mul_f64(4.0 * random_share())).await;
            let outcome =
                if round < MAX_ROUNDS { self.apply(&owed).await } else { Err(Obstacle::KeepsChanging) };
            let has_written = outcome.map_err(|obstacle| {
                Failure::Raced(format!(
                    "Your change was written, so do not repeat it. It overwrote a change that someone saved at the same moment, \
                     which could not be put back: {obstacle}. Read the text, and make their change again with edits: {}",
                    self.described(&owed)
                ))
            })?;
            restored.extend(owed);
            if !has_written {
                break;
            }
        }
        if !restored.is_empty() {
            self.told.insert("mergedWith".into(), self.described(&restored));
        }
        Ok(())
    }

    /// The changes that the last write fell on, or `None` if the history does not tell.
    fn overwritten(&self, history: &[Revision]) -> Option<Vec<Change>> {
        let (mut owed, mut is_found) = (Vec::new(), false);
        // Two writers may have sent the same text, so every revision since the read that looks like ours counts.
        for (at, revision) in history.iter().enumerate() {
            if is_found && is_same(&revision.new, &self.write.read) {
                break;
            }
            if self.write.is_stored_as(self.place, &revision.new) {
                is_found = true;
                if is_same(&revision.old, &self.write.read) {
                    break;
                }
                owed.push(change_that_led_to(revision, &self.write.read, &history[at + 1..]));
            }
        }
        is_found.then_some(owed)
    }

    async fn keep_own(&mut self) -> Result<(), Failure> {
        let own = [Change { old: self.write.read.clone(), new: self.write.sent.clone() }];
        // As Backlog spelt it, and as results show it.
        let shown = self.place.text_in(&self.write.answer).unwrap_or(&self.write.sent);
        let as_saved = Change { old: masked(&self.write.read).into(), new: masked(shown).into() };
        for _ in 0..MAX_ROUNDS {
            self.pause((self.write.took * 3).max(SHORTEST_PAUSE).mul_f64(1.0 + random_share())).await;
            let current = match self.place.read().await {
                Ok(stored) => stored.text.unwrap_or_default(),
                Err(error) => {
                    self.tell_unchecked(&self.call.backlog.record_partial_failure(&error));
                    return Ok(());
                }
            };
            let shown = masked(&current);
            if self.write.is_stored_as(self.place, &current)
                || as_saved.applied_to(&shown, &self.additions).is_some_and(|text| text == shown)
            {
                return Ok(());
            }
            if is_same(&current, &self.write.read) {
                self.tell_unchecked("Backlog still returns the earlier text");
                return Ok(());
            }
            match self.apply(&own).await {
                Ok(true) => {}
                Ok(false) => return Ok(()),
                Err(obstacle) => return Err(self.own_change_lost(&own, &obstacle)),
            }
        }
        Err(self.own_change_lost(&own, &Obstacle::KeepsChanging))
    }

    fn own_change_lost(&self, own: &[Change], obstacle: &Obstacle) -> Failure {
        Failure::Raced(format!(
            "Your change was written, but someone saved over it at the same moment, and it could not be put back: {obstacle}. \
             Read the text, and repeat what is missing of: {}",
            self.described(own)
        ))
    }

    /// Makes the changes to the text as it is now. Returns whether that took a write.
    async fn apply(&mut self, changes: &[Change]) -> Result<bool, Obstacle> {
        let started = Instant::now();
        let stored = self.place.read().await.map_err(|error| Obstacle::Failed(error.cause()))?;
        let read = stored.text.filter(|_| stored.flaw.is_none()).ok_or(Obstacle::NoText)?;
        let merged =
            changes.iter().try_fold(read.clone(), |text, change| change.applied_to(&text, &self.additions));
        let sent = merged.ok_or(Obstacle::SameLines)?;
        if sent == read {
            return Ok(false);
        }
        let (mut params, mut text) = (Params::default(), Revised::default());
        text.keep(&sent);
        params.push_revised(self.place.parameter(), text);
        match self.place.write(&self.call.permit, &params).await {
            Ok(answer) => self.write = Write { read, sent, answer, took: started.elapsed() },
            // Backlog refuses an update that changes nothing, and another writer may have just sent the same text.
            Err(_)
                if self
                    .place
                    .read()
                    .await
                    .is_ok_and(|now| now.text.is_some_and(|text| self.has_all(changes, &text))) =>
            {
                return Ok(false);
            }
            Err(failure) => {
                return Err(Obstacle::Failed(failure.to_string().trim_end_matches('.').to_owned()));
            }
        }
        Ok(true)
    }

    fn has_all(&self, changes: &[Change], text: &str) -> bool {
        changes
            .iter()
            .all(|change| change.applied_to(text, &self.additions).is_some_and(|merged| merged == text))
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
            let (removed, added) = Change { old: shown(&change.old), new: shown(&change.new) }.lines();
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

/// What each save of the race inserted, the earliest first.
///
/// A writer may have started from any text of the race. It is taken to be the one of which it removed the least.
fn inserted_runs(history: &[Revision]) -> Vec<String> {
    let race = &history[..history.iter().take_while(|revision| is_same_race(&history[0], revision)).count()];
    let own_change = |at: usize| {
        let changes =
            race[at..].iter().map(|start| Change { old: start.old.clone(), new: race[at].new.clone() });
        changes.min_by_key(|change| {
            let (removed, added) = change.lines();
            (removed.len(), added.len())
        })
    };
    (0..race.len()).rev().filter_map(own_change).flat_map(|change| change.inserted_runs()).collect()
}

fn is_same_race(later: &Revision, earlier: &Revision) -> bool {
    later.saved.zip(earlier.saved).is_some_and(|(later, earlier)| later - earlier < LONGEST_RACE)
}

/// The change that made the text which `ours` replaced.
///
/// Its writer may have started from an earlier text than we did. Measured from ours, the change would then seem
/// to undo what came between. So it is measured from the closest text that was current during the race.
fn change_that_led_to(ours: &Revision, read: &str, earlier: &[Revision]) -> Change {
    let up_to_our_read = earlier.iter().skip_while(|revision| !is_same(&revision.new, read));
    let starts = up_to_our_read
        .take_while(|revision| is_same_race(ours, revision))
        .map(|revision| revision.old.as_str());
    let starts = std::iter::once(read).chain(starts.filter(|start| !is_same(start, &ours.old)));
    let changes = starts.map(|start| Change { old: start.to_owned(), new: ours.old.clone() });
    changes.min_by_key(Change::size).unwrap_or_else(|| Change { old: read.to_owned(), new: ours.old.clone() })
}

/// From 0 to 1.
fn random_share() -> f64 {
    (RandomState::new().hash_one(()) % 1000) as f64 / 1000.0
}
