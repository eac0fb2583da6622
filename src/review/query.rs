//! The terms of a search, and which of them are worth a request.

use rust_stemmers::{Algorithm, Stemmer};

use super::fold::fold;

const MAX_TERMS: usize = 32;

const STOP_WORDS: &str = "a an and are as at be been but by can do does for from has have if in into is it its no not now of on or so \
    that the their then there these this to via was we were when which while will with wip http https";
/// Words that say what a change does to something, and not what that something is.
const WEAK_STEMS: &str = "add ad fix updat use remov support chang implement improv make allow creat refactor initi new some more \
    issu bug featur 追加 修正 対応 変更 削除 実装 改善 更新 作成 機能 調整 バグ";
/// The types of Conventional Commits, and the usual first parts of a branch's name.
const CHANGE_KINDS: &str =
    "feat fix docs style refactor perf test build ci chore revert feature bugfix hotfix";
/// Hiragana that joins or inflects, and so is never a word to search for.
const GRAMMAR: &str = "から まで より など ため よう とき こと もの これ それ する した して され できる でき ない ある いる なる なっ ます です \
    について において ください";

fn listed(list: &str, word: &str) -> bool {
    list.split(' ').any(|item| item == word)
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Form {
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
    telling: f32,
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

#[derive(Clone, Copy, PartialEq, Eq)]
enum Script {
    Latin,
    Kanji,
    Katakana,
    Hiragana,
    Other,
    None,
}

fn script(c: char) -> Script {
    match c {
        _ if c.is_ascii_alphanumeric() || matches!(c, '_' | '-' | '.') => Script::Latin,
        '一'..='鿿' | '々' | '㐀'..='䶿' | '\u{20000}'.. => Script::Kanji,
        'ァ'..='ヺ' | 'ー' => Script::Katakana,
        'ぁ'..='ゖ' => Script::Hiragana,
        _ if c.is_alphanumeric() => {
            if c < 'ɐ' {
                Script::Latin
            } else {
                Script::Other
            }
        }
        _ => Script::None,
    }
}

pub(super) fn stem(word: &str) -> String {
    Stemmer::create(Algorithm::English).stem(word).into_owned()
}

impl Query {
    pub fn parse(text: &str) -> Self {
        let text = fold(text.trim());
        let mut query = Self { terms: Vec::new() };
        let (scope, subject) = split_prefix(&text);
        query.read(subject);
        let subject_terms = query.terms.len();
        query.read(scope);
        query.terms[subject_terms..]
            .iter_mut()
            .for_each(|term| (term.weak, term.telling) = (true, term.telling * 0.3));
        if query.terms.is_empty() && !text.is_empty() {
            query.add_text(&text, Vec::new(), 1.0);
        }
        if query.terms.iter().all(|term| term.weak) {
            query.terms.iter_mut().for_each(|term| term.weak = false);
        }
        if query.terms.iter().all(|term| term.telling == 0.0) {
            query.terms.iter_mut().for_each(|term| term.telling = 1.0);
        }
        query
    }

    /// The terms to ask Backlog for, the most telling first. One that another would find is left out.
    pub fn probes(&self) -> Vec<Probe> {
        let mut terms: Vec<_> = self.terms.iter().filter(|term| term.telling > 0.0).collect();
        terms.sort_by(|a, b| b.telling.total_cmp(&a.telling));
        let mut probes: Vec<Probe> = Vec::new();
        for term in terms {
            let fallback = match &term.form {
                Form::Word { .. } => Some(term.typed.clone()).filter(|typed| *typed != term.needle),
                Form::Text { parts } => {
                    (parts.len() > 4).then(|| term.needle.chars().take(parts.len() / 2 + 1).collect())
                }
            };
            if !probes.iter().any(|probe| term.needle.contains(&probe.keyword)) {
                probes.push(Probe { keyword: term.needle.clone(), fallback });
            }
        }
        probes
    }

    fn read(&mut self, text: &str) {
        let chars: Vec<_> = text.chars().collect();
        let runs: Vec<_> = chars.chunk_by(|a, b| script(*a) == script(*b)).collect();
        for (at, run) in runs.iter().enumerate() {
            let word = String::from_iter(*run);
            let next =
                |ahead: usize, kind| runs.get(at + ahead).filter(|run| script(run[0]) == kind).copied();
            match script(run[0]) {
                Script::Latin => self.add_identifier(word.trim_matches(['.', '-', '_'])),
                Script::Katakana => self.add_katakana(run),
                Script::Kanji => self.add_kanji(run, next(1, Script::Hiragana), next(2, Script::Kanji)),
                Script::Hiragana => {
                    self.add_hiragana(&word, at > 0 && script(runs[at - 1][0]) != Script::None)
                }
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
            let telling = if is_prose { 0.0 } else { identifier.len().min(12) as f32 };
            self.add_text(identifier, Vec::new(), telling);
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
        let telling = needle.len().min(12) as f32 * if weak || is_number { 0.3 } else { 1.0 };
        self.add(Term { typed, needle, form: Form::Word { stem }, weak, telling });
    }

    /// `サーバー` is also written `サーバ`, and compounds are written with and without `の`.
    fn add_katakana(&mut self, run: &[char]) {
        let run = if run.len() > 3 { run.strip_suffix(&['ー']).unwrap_or(run) } else { run };
        if run.len() > 1 {
            let parts =
                if run.len() > 5 { run.windows(3).map(String::from_iter).collect() } else { Vec::new() };
            self.add_text(&String::from_iter(run), parts, kana_telling(run.len()));
        }
    }

    /// Most words are two kanji, so pairs stand in for a dictionary.
    fn add_kanji(&mut self, run: &[char], kana: Option<&[char]>, then: Option<&[char]>) {
        if let [kanji] = run {
            return match (kana, then) {
                // A compound verb such as `並び替え`.
                (Some([kana]), Some([then])) if !"のをがはにでとへもや".contains(*kana) => self
                    .add_text(
                        &String::from_iter([kanji, kana, then]),
                        vec![kanji.to_string(), then.to_string()],
                        6.0,
                    ),
                _ => self.add_text(&kanji.to_string(), Vec::new(), 2.0),
            };
        }
        for (at, pair) in run.windows(2).enumerate() {
            let is_likely_word = at.is_multiple_of(2) || (at + 2 == run.len() && run.len() % 2 == 1);
            self.add_text(
                &String::from_iter(pair),
                Vec::new(),
                if is_likely_word { 5.0 - at as f32 * 0.01 } else { 0.0 },
            );
        }
    }

    fn add_hiragana(&mut self, run: &str, follows_a_word: bool) {
        let word = run.trim_end_matches(['の', 'を', 'が', 'は', 'に', 'で', 'と', 'へ']);
        let length = word.chars().count();
        if !follows_a_word && length > 2 && !GRAMMAR.split(' ').any(|grammar| word.starts_with(grammar)) {
            self.add_text(word, Vec::new(), kana_telling(length));
        }
    }

    fn add_text(&mut self, text: &str, parts: Vec<String>, telling: f32) {
        let typed = text.to_ascii_lowercase();
        let weak = listed(WEAK_STEMS, &typed);
        let telling = if weak { telling * 0.3 } else { telling };
        self.add(Term { needle: typed.clone(), typed, form: Form::Text { parts }, weak, telling });
    }

    fn add(&mut self, term: Term) {
        if self.terms.len() < MAX_TERMS
            && !self.terms.iter().any(|known| known.needle == term.needle && known.form == term.form)
        {
            self.terms.push(term);
        }
    }
}

/// A kana is a syllable, so it tells more than a letter does.
fn kana_telling(length: usize) -> f32 {
    (1.5 * length as f32).min(12.0)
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
            listed(CHANGE_KINDS, &kind.trim_end_matches(['!', ' ']).to_ascii_lowercase())
                .then_some((scope, subject))
        },
    );
    split.unwrap_or(("", text))
}
