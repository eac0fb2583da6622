//! Terms from Japanese, which has no spaces. Changes of script stand in for a dictionary.

use super::{Run, Term};
use crate::text::pattern::Pattern;
use crate::text::script::{Script, script};
use crate::text::{glossary, okurigana};

const PARTICLES: [char; 10] = ['の', 'を', 'が', 'は', 'に', 'で', 'と', 'へ', 'も', 'や'];
/// Hiragana that joins or inflects, and so is never a word to search for.
const GRAMMAR: &str = "から まで より など ため よう とき こと もの これ それ する した して しな され でき ない なか なく ある あり あっ \
    いる なる なっ ます です について において ください";
/// No word of the glossary is longer, in kanji and in katakana.
const LONGEST_KANJI_WORD: usize = 5;
const LONGEST_KATAKANA_WORD: usize = 12;
/// The selectivity of two kanji and of a longer word, and what a piece of a word keeps of its own.
const PAIR: f32 = 5.0;
const LONGER_WORD: f32 = 6.0;
const PIECE: f32 = 0.5;

fn translated(pattern: Pattern, selectivity: f32) -> Term {
    let translations = glossary::english_for(&pattern);
    Term::new(pattern, translations, selectivity)
}

/// A kana is a syllable, so it tells more than a letter does.
fn kana_selectivity(word: &str) -> f32 {
    (1.5 * word.chars().count() as f32).min(12.0)
}

/// A compound that the glossary lacks also counts by the words that it has: `ダーク` and `モード`.
pub(super) fn katakana_terms(run: &str) -> Vec<Term> {
    let term = |word: &str| {
        let pattern = Pattern::katakana(word);
        let selectivity = kana_selectivity(&pattern.shared);
        translated(pattern, selectivity)
    };
    let is_known = |term: &Term| term.patterns.len() > 1;
    let kana: Vec<_> = run.chars().collect();
    if kana.len() < 2 {
        return Vec::new();
    }
    let mut terms = vec![term(run)];
    let mut rest = if is_known(&terms[0]) { &[] } else { &kana[..] };
    while let Some((length, word)) = (2..=rest.len().min(LONGEST_KATAKANA_WORD))
        .rev()
        .map(|length| (length, term(&String::from_iter(&rest[..length]))))
        .find(|(_, word)| is_known(word))
    {
        terms.push(Term { selectivity: word.selectivity * PIECE, ..word.derived() });
        rest = &rest[length..];
    }
    // With something left over, the pieces were chance: `ログ` is no word of `ログレス`.
    if !rest.is_empty() {
        terms.truncate(1);
    }
    terms
}

/// The bytes of the kanji at the start of `text`, with the okurigana inside a compound such as `再読み込`.
pub(super) fn compound_length(text: &str) -> usize {
    let is_kanji = |c: char| script(c) == Script::Kanji;
    let mut end = 0;
    loop {
        let start = end;
        end += text[start..].find(|c| !is_kanji(c)).unwrap_or(text.len() - start);
        let (mut before, mut after) = (text[start..end].chars().rev(), text[end..].chars());
        let (Some(last), Some(kana), Some(next)) = (before.next(), after.next(), after.next()) else {
            return end;
        };
        // `高い確率` and `確認し直す` are two words each.
        let both_stand_alone = before.next().is_none() && !after.next().is_some_and(is_kanji);
        let is_inside = okurigana::is_verb(last, kana) || (both_stand_alone && okurigana::joins(kana));
        if !(is_inside && is_kanji(next)) {
            return end;
        }
        end += kana.len_utf8();
    }
}

/// Most words in kanji are two long, so each pair is a term. `請求書発行` gives `請求`, `求書`, `書発` and
/// `発行`, and `請求書` too, since the glossary has it.
pub(super) fn kanji_terms(before: Option<&Run<'_>>, run: &str, after: Option<&Run<'_>>) -> Vec<Term> {
    let kanji: Vec<_> = run.char_indices().filter(|(_, c)| script(*c) == Script::Kanji).collect();
    if let [(_, only)] = kanji[..] {
        return vec![lone_kanji_term(before, only, after)];
    }
    let word = |part: &[(usize, char)]| {
        let ((start, _), (last, last_kanji)) = (part[0], part[part.len() - 1]);
        let bare: String = part.iter().map(|(_, kanji)| kanji).collect();
        Pattern::kanji(&run[start..last + last_kanji.len_utf8()], &bare)
    };
    let (mut terms, mut in_longer_word) = (Vec::new(), vec![false; kanji.len()]);
    for length in 3..=LONGEST_KANJI_WORD {
        for (at, part) in kanji.windows(length).enumerate() {
            let term = translated(word(part), LONGER_WORD).derived();
            if term.patterns.len() > 1 {
                in_longer_word[at..at + length - 1].fill(true);
                terms.push(term);
            }
        }
    }
    for (at, pair) in kanji.windows(2).enumerate() {
        let mut term = translated(word(pair), PAIR);
        let is_in_step = at.is_multiple_of(2) || at + 2 == kanji.len();
        let is_known = term.patterns.len() > 1 || term.written().spellings.len() > 1;
        if !is_in_step && !is_known {
            term.selectivity = 0.0;
        } else if in_longer_word[at] {
            term.selectivity *= PIECE;
        }
        terms.push(term);
    }
    terms
}

/// Alone, a kanji is found in too many other words, so the kana around it are kept with it.
fn lone_kanji_term(before: Option<&Run<'_>>, kanji: char, after: Option<&Run<'_>>) -> Term {
    let ending = after.filter(|run| run.script == Script::Hiragana).and_then(|run| run.text.chars().next());
    let ending = ending.filter(|kana| !PARTICLES.contains(kana));
    if let Some(honorific @ ('お' | 'ご')) = before.and_then(|run| run.text.chars().last()) {
        let translations = ending.map(|kana| glossary::english_for(&Pattern::inflected(kanji, kana)));
        let pattern = Pattern::text(&String::from_iter([honorific, kanji]));
        return Term::new(pattern, translations.unwrap_or_default(), 5.5);
    }
    match ending {
        Some(kana) => translated(Pattern::inflected(kanji, kana), 2.5),
        None => translated(Pattern::lone_kanji(kanji), 2.0),
    }
}

/// Straight after another word, hiragana is its ending, unless a particle parts the two.
pub(super) fn hiragana_terms(before: Option<&Run<'_>>, run: &str) -> Vec<Term> {
    let follows_a_word = before.is_some_and(|run| run.script != Script::None);
    let word = if follows_a_word { run.strip_prefix(['の', 'を', 'が']) } else { Some(run) };
    let word = word.unwrap_or_default().split('を').next().unwrap_or_default();
    let word = word.trim_end_matches('お').trim_end_matches(&PARTICLES[..8]);
    if word.chars().count() < 3 || GRAMMAR.split(' ').any(|grammar| word.starts_with(grammar)) {
        return Vec::new();
    }
    vec![translated(Pattern::text(word), kana_selectivity(word))]
}
