//! Terms from Japanese, which has no spaces. Changes of script stand in for a dictionary.

use super::{Form, Query, Term};
use crate::text::script::{Script, script};

const PARTICLES: [char; 10] = ['の', 'を', 'が', 'は', 'に', 'で', 'と', 'へ', 'も', 'や'];
/// Hiragana that joins or inflects, and so is never a word to search for.
const GRAMMAR: &str = "から まで より など ため よう とき こと もの これ それ する した して しな され でき ない なか なく ある あり あっ \
    いる なる なっ ます です について において ください";

/// A kana is a syllable, so it tells more than a letter does.
fn selectivity(kana: usize) -> f32 {
    (1.5 * kana as f32).min(12.0)
}

impl Query {
    /// `サーバー` is also written `サーバ`, and compounds are written with and without `の`.
    pub(super) fn add_katakana(&mut self, run: &[char]) {
        let run = if run.len() > 3 { run.strip_suffix(&['ー']).unwrap_or(run) } else { run };
        if run.len() > 1 {
            let parts =
                if run.len() > 5 { run.windows(3).map(String::from_iter).collect() } else { Vec::new() };
            self.add_text(&String::from_iter(run), parts, selectivity(run.len()));
        }
    }

    /// Most words in kanji are two long, so each pair is a term.
    pub(super) fn add_kanji(&mut self, before: &[&[char]], run: &[char], after: &[&[char]]) {
        if let [kanji] = run {
            return self.add_lone_kanji(before.last().and_then(|run| run.last()), *kanji, after);
        }
        for (at, pair) in run.windows(2).enumerate() {
            let is_likely_word = at.is_multiple_of(2) || (at + 2 == run.len() && run.len() % 2 == 1);
            let selectivity = if is_likely_word { 5.0 - at as f32 * 0.01 } else { 0.0 };
            self.add_text(&String::from_iter(pair), Vec::new(), selectivity);
        }
    }

    /// Alone, a kanji is found in too many other words, so the kana around it are kept with it.
    fn add_lone_kanji(&mut self, previous: Option<&char>, kanji: char, after: &[&[char]]) {
        let ending = after.first().map(|run| run[0]);
        let ending = ending.filter(|kana| script(*kana) == Script::Hiragana && !PARTICLES.contains(kana));
        if let (Some(kana), [[_], [then], ..]) = (ending, after)
            && script(*then) == Script::Kanji
        {
            // `申し込み` is also written `申込`.
            self.add_text(&String::from_iter([kanji, kana, *then]), Vec::new(), 6.0);
            self.add_text(&String::from_iter([kanji, *then]), Vec::new(), 1.0);
        }
        if let Some(honorific @ ('お' | 'ご')) = previous {
            return self.add_text(&String::from_iter([*honorific, kanji]), Vec::new(), 5.5);
        }
        match ending {
            Some(kana) => {
                let typed = String::from_iter([kanji, kana]);
                self.add(Term::new(typed, kanji.to_string(), Form::Inflected, false, 2.5));
            }
            None => self.add_text(&kanji.to_string(), Vec::new(), 2.0),
        }
    }

    /// Straight after another word, hiragana is its ending, unless a particle parts the two.
    pub(super) fn add_hiragana(&mut self, before: &[&[char]], run: &str) {
        let follows_a_word = before.last().is_some_and(|run| script(run[0]) != Script::None);
        let word = if follows_a_word { run.strip_prefix(['の', 'を', 'が']) } else { Some(run) };
        let word = word.unwrap_or_default().split('を').next().unwrap_or_default();
        let word = word.trim_end_matches('お').trim_end_matches(&PARTICLES[..8]);
        let length = word.chars().count();
        if length > 2 && !GRAMMAR.split(' ').any(|grammar| word.starts_with(grammar)) {
            self.add_text(word, Vec::new(), selectivity(length));
        }
    }
}
