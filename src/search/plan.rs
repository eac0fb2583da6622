//! Which request to make next. Backlog has no relevance order, so each one only supplies candidates:
//! the 100 most recently updated issues that hold one word.
//!
//! For the title `Retry bookmark export`, in a busy project that writes Japanese, with four requests:
//!
//! | Request | Why | Answer |
//! |---|---|---|
//! | `bookmark` | The longest word is likely to be the rarest | 2 issues, and no title like ours |
//! | No word | Most pull requests start from a recent issue, whatever its words | 100 issues, all Japanese |
//! | `ブックマーク` | Translations now come before English words | 100 issues, most from one project |
//! | `ブックマーク`, without that project | It may have pushed a quiet project's issue off the page | 3 issues |
//!
//! It stops early once a title says what the query says.

use std::collections::VecDeque;

use crate::text::{LanguageMix, Pool, Probe, Query, Verdict};

pub const PAGE: usize = 100;
/// What a spelling keeps of its promise once another has found issues. A team mostly keeps to one.
const SECOND_SPELLING: f32 = 0.5;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Goal {
    /// This many good rows.
    Rows(usize),
    /// The one issue behind a pull request, and a verdict on it.
    OneIssue,
}

#[derive(Clone, Debug)]
pub enum Step {
    /// The newest issues. They also show the project's language, and how common each word is.
    Newest,
    /// The issues that hold a word, after the newest `offset` of them.
    Word { probe: Probe, offset: usize },
    /// The same word in the projects that a busy one pushed off the page.
    Elsewhere(Probe),
}

impl Step {
    pub fn probe(&self) -> Option<&Probe> {
        match self {
            Self::Newest => None,
            Self::Word { probe, .. } | Self::Elsewhere(probe) => Some(probe),
        }
    }
}

/// What a step brought.
pub struct Answer {
    pub rows: usize,
    /// Whether one project of several holds most of a full page.
    pub is_crowded: bool,
    pub languages: LanguageMix,
}

/// How many of the issues the page of the newest has shown.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Seen {
    None,
    Newest,
    All,
}

pub struct Plan {
    goal: Goal,
    is_one_term: bool,
    is_one_name: bool,
    waiting: Vec<Probe>,
    /// The probes that were sent, and those of them that found something.
    sent: Vec<Probe>,
    fruitful: Vec<Probe>,
    elsewhere: Option<Step>,
    /// The next page of each word whose last page was full.
    older: VecDeque<Step>,
    seen: Seen,
    was_crowded: bool,
    languages: Option<LanguageMix>,
}

impl Plan {
    /// `languages` is what an earlier search of the same projects learned, if any.
    pub fn new(query: &Query, goal: Goal, languages: Option<LanguageMix>) -> Self {
        Self {
            goal,
            is_one_term: query.is_one_term(),
            is_one_name: query.is_one_name(),
            waiting: query.probes(),
            sent: Vec::new(),
            fruitful: Vec::new(),
            elsewhere: None,
            older: VecDeque::new(),
            seen: Seen::None,
            was_crowded: false,
            languages,
        }
    }

    pub fn next(&mut self, pool: &Pool<'_>) -> Option<Step> {
        if let Some(elsewhere) = self.elsewhere.take() {
            return Some(elsewhere);
        }
        if self.is_settled(pool) {
            return None;
        }
        if self.wants_newest() {
            return Some(Step::Newest);
        }
        if let Some(probe) = self.take_best_probe(pool) {
            return Some(Step::Word { probe, offset: 0 });
        }
        self.older.pop_front().filter(|_| self.is_one_term || self.goal == Goal::OneIssue)
    }

    pub fn record(&mut self, step: Step, answer: &Answer) {
        let is_full = answer.rows == PAGE;
        match step {
            Step::Newest => {
                self.seen = if is_full { Seen::Newest } else { Seen::All };
                self.languages = Some(answer.languages);
            }
            Step::Word { probe, offset } => {
                if is_full {
                    self.older.push_back(Step::Word { probe: probe.clone(), offset: offset + PAGE });
                }
                if offset == 0 {
                    self.was_crowded |= answer.is_crowded;
                    self.elsewhere = answer.is_crowded.then(|| Step::Elsewhere(probe.clone()));
                    match answer.rows {
                        0 => self.waiting.extend(probe.fallback()),
                        _ => self.fruitful.push(probe.clone()),
                    }
                    self.sent.push(probe);
                }
            }
            Step::Elsewhere(_) => {}
        }
    }

    /// Whether a search for one word left some of its matches unread.
    pub fn left_matches_unread(&self) -> bool {
        self.is_one_term && !self.older.is_empty()
    }

    fn is_settled(&self, pool: &Pool<'_>) -> bool {
        match self.goal {
            _ if self.sent.is_empty() => false,
            // Whoever asks for `RetryPolicy` wants that name. One more search, for a part of it, is enough.
            Goal::Rows(_) if self.is_one_name && self.sent.len() > 1 && !self.fruitful.is_empty() => true,
            Goal::Rows(count) if self.is_one_term => pool.full_titles() >= count,
            Goal::Rows(_) => pool.has_a_close_title(),
            Goal::OneIssue if self.seen == Seen::All && pool.verdict(&pool.ranked()) == Verdict::Likely => {
                true
            }
            // Until a word has been read to its end, an issue with the same title may lie further back.
            Goal::OneIssue => pool.has_a_close_title() && self.older.len() < self.fruitful.len(),
        }
    }

    fn wants_newest(&self) -> bool {
        let needs_language = self.languages.is_none() && self.waiting.iter().any(Probe::is_translation);
        match self.goal {
            _ if self.seen != Seen::None => false,
            Goal::OneIssue => true,
            // The first word often settles it.
            Goal::Rows(_) if self.sent.is_empty() && !self.waiting.is_empty() => false,
            // A busy project would fill this page as well.
            Goal::Rows(_) => needs_language || !(self.is_one_term || self.was_crowded),
        }
    }

    fn take_best_probe(&mut self, pool: &Pool<'_>) -> Option<Probe> {
        self.waiting.retain(|probe| {
            let is_answered = self.sent.iter().any(|sent| sent.keyword == probe.keyword)
                || self.fruitful.iter().any(|wider| probe.is_within(wider));
            // With every issue in hand, a word can add only matches in comments, and a title beats those.
            let adds_little = self.seen == Seen::All && pool.is_in_a_title(probe);
            !is_answered && !adds_little
        });
        let promises = self.waiting.iter().map(|probe| {
            let is_respelled = self.fruitful.iter().any(|found| probe.is_spelling_of(found));
            probe.promise(self.languages, pool.share_of_sample(probe))
                * if is_respelled { SECOND_SPELLING } else { 1.0 }
        });
        let (best, promise) = promises.enumerate().min_by(|(_, a), (_, b)| b.total_cmp(a))?;
        // With nothing found, even a language that the newest issues do not use is worth a try.
        (promise > 0.0 || !pool.has_a_match()).then(|| self.waiting.remove(best))
    }
}
