//! The terms of a search, and which of them are worth a request.

mod japanese;

use rust_stemmers::{Algorithm, Stemmer};

use super::fold::{fold, unfolded_offset};
use super::script::{Script, script};

const MAX_TERMS: usize = 32;
const BODY_CHARS: usize = 200;

const STOP_WORDS: &str = "a an and are as at be been but by can do does for from has have if in into is it its no not now of on or so \
    that the their then there these this to via was we were when which while will with wip http https";
/// Words that say what a change does to something, and not what that something is.
const WEAK_STEMS: &str = "add ad fix updat use remov support chang implement improv make allow creat refactor initi new some more \
    issu bug featur 追加 修正 対応 変更 削除 実装 改善 更新 作成 機能 調整 バグ 場合 時 際 中 後 前 用 化 等 的 上 内 間 方 他";
/// The types of Conventional Commits, and the usual first parts of a branch's name.
const CHANGE_KINDS: &str =
    "feat fix docs style refactor perf test build ci chore revert feature bugfix hotfix bug task issue";

fn listed(list: &str, word: &str) -> bool {
    list.split(' ').any(|item| item == word)
}

pub fn is_change_kind(word: &str) -> bool {
    listed(CHANGE_KINDS, &word.to_ascii_lowercase())
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Form {
    /// One kanji that kana follow, as in `届く` and `届かない`. It does not match inside a compound.
    Inflected,
    /// A Latin word, matched in any of its forms.
    Word { stem: String },
    /// Matched wherever it stands. Some of its `parts` make a partial match.
    Text { parts: Vec<String> },
}

#[derive(Clone, Debug)]
pub(super) struct Term {
    pub typed: String,
    /// What every form of the term holds.
    pub needle: String,
    pub form: Form,
    /// A weak term ranks a row, but is no reason to return it.
    pub weak: bool,
    /// How likely the term is to single an issue out. Zero keeps it out of requests.
    selectivity: f32,
    /// As it was typed, where that was in another width. Backlog may tell the two apart.
    other_width: Option<String>,
}

impl Term {
    fn new(typed: String, needle: String, form: Form, weak: bool, selectivity: f32) -> Self {
        Self { typed, needle, form, weak, selectivity, other_width: None }
    }
}

/// A single term to send as `keyword`. One word means the same under AND, OR and phrase matching.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Probe {
    pub keyword: String,
    /// To send if `keyword` finds nothing, in case Backlog cuts words up in another way.
    pub fallback: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Query {
    pub(super) terms: Vec<Term>,
}

pub(super) fn stem(word: &str) -> String {
    Stemmer::create(Algorithm::English).stem(word).into_owned()
}

impl Query {
    pub fn parse(text: &str) -> Self {
        Self::of_pull_request(text, "", "")
    }

    /// The title counts most. The body is often a template, so it is used only where the rest says little.
    pub fn of_pull_request(title: &str, branch: &str, body: &str) -> Self {
        let mut query = Self { terms: Vec::new() };
        query.read_part(title, 1.0);
        query.read_part(branch.rsplit('/').next().unwrap_or_default(), 0.4);
        if query.terms.iter().filter(|term| !term.weak).count() < 2 {
            query.read_part(&body.trim().chars().take(BODY_CHARS).collect::<String>(), 0.8);
        }
        if query.terms.is_empty() && !title.trim().is_empty() {
            query.add_text(&fold(title.trim()), Vec::new(), 1.0);
        }
        if query.terms.iter().all(|term| term.weak) {
            query.terms.iter_mut().for_each(|term| term.weak = false);
        }
        if query.terms.iter().all(|term| term.selectivity == 0.0) {
            query.terms.iter_mut().for_each(|term| term.selectivity = 1.0);
        }
        query
    }

    pub fn is_one_term(&self) -> bool {
        self.terms.len() == 1
    }

    fn read_part(&mut self, typed: &str, worth: f32) {
        let (typed, first) = (typed.trim(), self.terms.len());
        let text = fold(typed);
        let (scope, subject) = split_prefix(&text);
        self.read(subject);
        let subject_terms = self.terms.len();
        self.read(scope);
        for term in &mut self.terms[subject_terms..] {
            (term.weak, term.selectivity) = (true, term.selectivity * 0.3);
        }
        let lower = text.to_ascii_lowercase();
        for term in &mut self.terms[first..] {
            term.selectivity *= worth;
            let ends = lower.find(&term.typed).map(|at| [at, at + term.typed.len()]);
            let original =
                ends.map(|ends| ends.map(|at| unfolded_offset(typed, at))).map(|[from, to]| &typed[from..to]);
            let differs = |original: &&str| {
                fold(original) != **original && fold(original).eq_ignore_ascii_case(&term.typed)
            };
            term.other_width = original.filter(differs).map(str::to_owned);
        }
    }

    /// The terms to ask Backlog for, the most selective first. One that another would find is left out.
    pub fn probes(&self) -> Vec<Probe> {
        let mut terms: Vec<_> = self.terms.iter().filter(|term| term.selectivity > 0.0).collect();
        terms.sort_by(|a, b| b.selectivity.total_cmp(&a.selectivity));
        let mut probes: Vec<Probe> = Vec::new();
        for term in terms {
            let (keyword, fallback) = match &term.form {
                Form::Word { .. } => {
                    (&term.needle, Some(term.typed.clone()).filter(|typed| *typed != term.needle))
                }
                Form::Inflected => (&term.typed, Some(term.needle.clone())),
                Form::Text { parts } => (
                    &term.needle,
                    (parts.len() > 4).then(|| term.needle.chars().take(parts.len() / 2 + 1).collect()),
                ),
            };
            if !probes.iter().any(|probe| {
                keyword.contains(&probe.keyword)
                    || probe.keyword.contains(keyword) && term.form == Form::Inflected
            }) {
                probes.push(Probe { keyword: keyword.clone(), fallback });
                probes.extend(term.other_width.clone().map(|keyword| Probe { keyword, fallback: None }));
            }
        }
        probes
    }

    fn read(&mut self, text: &str) {
        let chars: Vec<_> = text.chars().collect();
        let runs: Vec<_> = chars.chunk_by(|a, b| script(*a) == script(*b)).collect();
        for (at, run) in runs.iter().enumerate() {
            let word = String::from_iter(*run);
            match script(run[0]) {
                Script::Latin => self.add_identifier(word.trim_matches(['.', '-', '_'])),
                Script::Katakana => self.add_katakana(run),
                Script::Kanji => self.add_kanji(&runs[..at], run, &runs[at + 1..]),
                Script::Hiragana => self.add_hiragana(&runs[..at], &word),
                Script::Other => self.add_text(&word, Vec::new(), run.len() as f32),
                Script::None => {}
            }
        }
    }

    /// `retryPolicy`, `max_size` and `SHA-256` count as a whole and by their parts.
    fn add_identifier(&mut self, identifier: &str) {
        let mut parts = Vec::new();
        for piece in identifier.split(['.', '-', '_']).filter(|piece| !piece.is_empty()) {
            let joints = (1..piece.len()).filter(|at| is_joint(piece.as_bytes(), *at)).chain([piece.len()]);
            parts.extend(joints.scan(0, |start, end| Some(&piece[std::mem::replace(start, end)..end])));
        }
        let is_prose = identifier.contains('-')
            && (parts.len() > 2 || !identifier.contains(|c: char| c.is_ascii_digit()));
        if parts.len() > 1 && !(is_prose && parts.len() > 2) {
            let selectivity = if is_prose { 0.0 } else { identifier.len().min(12) as f32 };
            self.add_text(identifier, Vec::new(), selectivity);
        }
        parts.into_iter().for_each(|part| self.add_word(part.to_ascii_lowercase()));
    }

    fn add_word(&mut self, typed: String) {
        if typed.len() < 2 || listed(STOP_WORDS, &typed) {
            return;
        }
        let stem = stem(&typed);
        let shared = typed.chars().zip(stem.chars()).take_while(|(a, b)| a == b).map(|pair| pair.0);
        let mut needle = String::from_iter(shared);
        // `query` and `queries` part before the stem's last letter.
        if stem.ends_with('i') && needle == stem && needle.len() > 3 {
            needle.pop();
        }
        if needle.len() < 3 {
            needle.clone_from(&typed);
        }
        let is_number = typed.bytes().all(|byte| byte.is_ascii_digit());
        let weak = listed(WEAK_STEMS, &stem) || (is_number && typed.len() < 3);
        let selectivity = needle.len().min(12) as f32 * if weak || is_number { 0.3 } else { 1.0 };
        self.add(Term::new(typed, needle, Form::Word { stem }, weak, selectivity));
    }

    fn add_text(&mut self, text: &str, parts: Vec<String>, selectivity: f32) {
        let typed = text.to_ascii_lowercase();
        let weak = listed(WEAK_STEMS, &typed);
        let selectivity = if weak { selectivity * 0.3 } else { selectivity };
        self.add(Term::new(typed.clone(), typed, Form::Text { parts }, weak, selectivity));
    }

    fn add(&mut self, term: Term) {
        if self.terms.len() < MAX_TERMS
            && !self.terms.iter().any(|known| known.needle == term.needle && known.form == term.form)
        {
            self.terms.push(term);
        }
    }
}

/// Whether a new word of a `camelCase` or `HTTPServer` name starts at this byte.
pub(super) fn is_joint(text: &[u8], at: usize) -> bool {
    let starts_a_word =
        || text.get(at + 1..at + 3).is_some_and(|next| next.iter().all(u8::is_ascii_lowercase));
    text[at].is_ascii_uppercase()
        && (text[at - 1].is_ascii_lowercase() || text[at - 1].is_ascii_uppercase() && starts_a_word())
}

/// Splits `feat(api): paging` into `api` and `paging`, and takes the kind off `feature/paging`.
fn split_prefix(text: &str) -> (&str, &str) {
    let split = text.split_once([':', '/']).filter(|(_, subject)| !subject.trim().is_empty()).and_then(
        |(prefix, subject)| {
            let (kind, scope) = prefix.split_once('(').unwrap_or((prefix, ""));
            is_change_kind(kind.trim_end_matches(['!', ' '])).then_some((scope, subject))
        },
    );
    split.unwrap_or(("", text))
}
