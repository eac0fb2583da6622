//! The terms of a search, and which part of a pull request each came from.

mod english;
mod japanese;

pub(super) use english::is_stop_word;

use super::fold::{fold, unfolded_offset};
use super::pattern::{Form, Pattern};
use super::script::{Script, script};

/// More than this is trimmed. A pull request says what it is about at the start.
const BODY_CHARS: usize = 2000;
const MAX_FILES: usize = 100;

/// Words that say what a change does to something, and not what that something is.
const WEAK_STEMS: &str = "add ad fix updat use remov support chang implement improv make allow creat refactor initi new some more \
    issu bug featur 追加 修正 対応 変更 削除 実装 改善 更新 作成 機能 調整 バグ 不具合 不具 具合 場合 時 際 中 後 前 用 化 等 的 上 内 間 方 他";
/// What is left of a word's selectivity if it is weak, a number, or the scope in `feat(api):`.
const WEAK_SELECTIVITY: f32 = 0.3;
/// The types of Conventional Commits, and the usual first parts of a branch's name.
const CHANGE_KINDS: &str =
    "feat fix docs style refactor perf test build ci chore revert feature bugfix hotfix bug task issue";

fn listed(list: &str, word: &str) -> bool {
    list.split(' ').any(|item| item == word)
}

pub fn is_change_kind(word: &str) -> bool {
    listed(CHANGE_KINDS, &word.to_ascii_lowercase())
}

/// The words of a pull request. Any part may be empty.
#[derive(Clone, Copy, Default)]
pub struct PullRequest<'a> {
    pub title: &'a str,
    pub branch: &'a str,
    pub body: &'a str,
    pub files: &'a [String],
    pub keywords: &'a [String],
}

/// A part of a pull request. Each is scored by itself, so that a long body cannot drown the title.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Signal {
    Title,
    Keywords,
    Branch,
    Body,
    Files,
}

impl Signal {
    pub const ALL: [Self; 5] = [Self::Title, Self::Keywords, Self::Branch, Self::Body, Self::Files];

    fn max_terms(self) -> usize {
        match self {
            Self::Title | Self::Keywords | Self::Files => 32,
            Self::Branch => 12,
            Self::Body => 96,
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Term {
    /// The word as it was written, and then its translations.
    pub patterns: Vec<Pattern>,
    pub signals: Vec<Signal>,
    /// A weak term ranks a row, but is no reason to return it.
    pub weak: bool,
    /// How likely the term is to single an issue out, in letters of an English word. Zero keeps it out of requests.
    pub selectivity: f32,
    /// A piece of another term, or two terms joined. A title may say the same without it.
    pub derived: bool,
}

impl Term {
    fn new(written: Pattern, translations: Vec<Pattern>, selectivity: f32) -> Self {
        let weak = match &written.form {
            Form::Word { stem } => listed(WEAK_STEMS, stem),
            _ => listed(WEAK_STEMS, &written.typed),
        };
        let patterns = [written].into_iter().chain(translations).collect();
        let term = Self { patterns, signals: Vec::new(), weak: false, selectivity, derived: false };
        if weak { term.weakened() } else { term }
    }

    fn weakened(self) -> Self {
        Self { weak: true, selectivity: self.selectivity * WEAK_SELECTIVITY, ..self }
    }

    fn derived(self) -> Self {
        Self { derived: true, ..self }
    }

    pub fn written(&self) -> &Pattern {
        &self.patterns[0]
    }

    /// Whether the caller chose this word to say what is sought.
    pub fn is_headline(&self) -> bool {
        self.signals.iter().any(|signal| matches!(signal, Signal::Title | Signal::Keywords))
    }
}

#[derive(Clone, Debug)]
pub struct Query {
    pub(super) terms: Vec<Term>,
    is_one_identifier: bool,
}

impl Query {
    pub fn parse(text: &str) -> Self {
        let query = Self::of_pull_request(&PullRequest { title: text, ..PullRequest::default() });
        Self {
            is_one_identifier: fold(text.trim()).bytes().all(|byte| byte.is_ascii_alphanumeric()),
            ..query
        }
    }

    pub fn of_pull_request(pull: &PullRequest<'_>) -> Self {
        let mut query = Self { terms: Vec::new(), is_one_identifier: false };
        query.read(Signal::Title, pull.title);
        query.read(Signal::Keywords, &pull.keywords.join("\n"));
        query.read(Signal::Branch, pull.branch.rsplit('/').next().unwrap_or_default());
        query.read(Signal::Body, pull.body);
        query.read(Signal::Files, &file_names(pull.files));
        if query.terms.is_empty() && !pull.title.trim().is_empty() {
            query.add(Signal::Title, Term::new(Pattern::text(&fold(pull.title.trim())), Vec::new(), 1.0));
        }
        if query.terms.iter().all(|term| term.weak) {
            query.terms.iter_mut().for_each(|term| term.weak = false);
        }
        if query.terms.iter().all(|term| term.selectivity == 0.0) {
            query.terms.iter_mut().for_each(|term| term.selectivity = 1.0);
        }
        query
    }

    /// The words of an issue, and of the pull request that is made for it.
    pub fn of_change(summary: &str, description: &str, pull: &PullRequest<'_>) -> Self {
        let mut query = Self::of_pull_request(pull);
        query.read(Signal::Title, summary);
        query.read(Signal::Body, description);
        query
    }

    pub fn is_empty(&self) -> bool {
        self.terms.is_empty()
    }

    /// Whether it is a single name of several words, such as `RetryPolicy`.
    pub fn is_one_name(&self) -> bool {
        self.is_one_identifier && self.terms.len() > 1
    }

    /// Whether it is a single word or name.
    pub fn is_one_term(&self) -> bool {
        self.is_one_identifier || self.terms.iter().filter(|term| !term.derived).count() == 1
    }

    fn read(&mut self, signal: Signal, typed: &str) {
        let typed = typed.trim();
        let typed = typed.char_indices().nth(BODY_CHARS).map_or(typed, |(end, _)| &typed[..end]);
        let text = fold(typed);
        let (scope, subject) = split_prefix(&text);
        let terms = terms(subject).chain(terms(scope).map(Term::weakened));
        let mut count = 0;
        for mut term in terms {
            if matches!(signal, Signal::Title | Signal::Keywords) {
                let written = &mut term.patterns[0];
                written.spellings.extend(in_other_width(typed, &text, &written.typed));
            }
            count += usize::from(self.add(signal, term));
            if count == signal.max_terms() {
                break;
            }
        }
    }

    /// Returns whether the term is new to this signal.
    fn add(&mut self, signal: Signal, term: Term) -> bool {
        match self.terms.iter_mut().find(|known| known.written().is_same_word(term.written())) {
            Some(known) if known.signals.contains(&signal) => return false,
            Some(known) => known.signals.push(signal),
            None => self.terms.push(Term { signals: vec![signal], ..term }),
        }
        true
    }
}

/// The terms of a folded text, in order.
fn terms(text: &str) -> impl Iterator<Item = Term> {
    let runs = runs(text);
    (0..runs.len()).flat_map(move |at| {
        let (before, run, after) = (&runs[..at], runs[at], &runs[at + 1..]);
        match run.script {
            Script::Latin => english::terms(run.text, after),
            Script::Katakana => japanese::katakana_terms(run.text),
            Script::Kanji => japanese::kanji_terms(before.last(), run.text, after.first()),
            Script::Hiragana => japanese::hiragana_terms(before.last(), run.text),
            Script::Other => {
                vec![Term::new(Pattern::text(run.text), Vec::new(), run.text.chars().count() as f32)]
            }
            Script::None => Vec::new(),
        }
    })
}

/// Characters of one script. A run of kanji includes the okurigana inside it.
#[derive(Clone, Copy)]
struct Run<'a> {
    script: Script,
    text: &'a str,
}

fn runs(mut text: &str) -> Vec<Run<'_>> {
    let mut runs = Vec::new();
    while let Some(first) = text.chars().next().map(script) {
        let end = match first {
            Script::Kanji => japanese::compound_length(text),
            _ => text.find(|c| script(c) != first).unwrap_or(text.len()),
        };
        runs.push(Run { script: first, text: &text[..end] });
        text = &text[end..];
    }
    runs
}

/// A word as it was typed, where that was `ＰＤＦ` for `pdf`. Backlog may tell the two apart.
fn in_other_width(typed: &str, folded: &str, word: &str) -> Option<String> {
    let at = folded.to_ascii_lowercase().find(word)?;
    let original = typed.get(unfolded_offset(typed, at)..unfolded_offset(typed, at + word.len()))?;
    let refolded = fold(original);
    (refolded != original && refolded.eq_ignore_ascii_case(word)).then(|| original.to_owned())
}

/// Each file's name without its folders and extension, a line each.
fn file_names(paths: &[String]) -> String {
    let names = paths.iter().take(MAX_FILES).map(|path| {
        let name = path.rsplit(['/', '\\']).next().unwrap_or_default();
        name.trim_start_matches('.').split('.').next().unwrap_or_default()
    });
    names.collect::<Vec<_>>().join("\n")
}

/// Splits `feat(api): paging` into `api` and `paging`, and takes the kind off `feature/paging`.
fn split_prefix(text: &str) -> (&str, &str) {
    if let Some((prefix, subject)) = text.split_once([':', '/']) {
        let (kind, scope) = prefix.split_once('(').unwrap_or((prefix, ""));
        if is_change_kind(kind.trim_end_matches(['!', ' '])) && !subject.trim().is_empty() {
            return (scope, subject);
        }
    }
    ("", text)
}
