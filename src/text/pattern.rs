//! One way to write a term: what to look for in a text, and what to ask Backlog for.

use rust_stemmers::{Algorithm, Stemmer};

use super::okurigana;
use super::script::{Language, Script, script};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Form {
    /// A Latin word, matched in any of its forms.
    Word { stem: String },
    /// Two or more kanji, with or without okurigana between them.
    Kanji,
    /// One kanji that kana follow, as in `届く` and `届かない`. It does not match inside a compound.
    Inflected,
    /// So short that it is often a piece of another word, as `ログ` is of `ログイン`.
    Short,
    /// Matched wherever it stands. Some of its `parts` make a partial match.
    Text { parts: Vec<String> },
}

#[derive(Clone, Debug)]
pub(super) struct Pattern {
    /// Folded, and in lower case.
    pub typed: String,
    /// What every form of the word has in common.
    pub shared: String,
    pub form: Form,
    pub language: Language,
    /// Backlog matches text as it is written, so each spelling needs a search. The likeliest is first.
    pub spellings: Vec<String>,
    /// To ask for if the first spelling finds nothing, in case Backlog cuts words up in another way.
    pub fallback: Option<String>,
}

pub(super) fn stem(word: &str) -> String {
    Stemmer::create(Algorithm::English).stem(word).into_owned()
}

/// `サーバー` is also written `サーバ`.
pub(super) fn without_long_vowel(katakana: &str) -> &str {
    if katakana.chars().count() > 3 { katakana.strip_suffix('ー').unwrap_or(katakana) } else { katakana }
}

impl Pattern {
    fn new(typed: &str, shared: &str, form: Form) -> Self {
        Self {
            typed: typed.to_owned(),
            shared: shared.to_owned(),
            form,
            language: Language::of(typed),
            spellings: vec![shared.to_owned()],
            fallback: None,
        }
    }

    pub fn text(text: &str) -> Self {
        let text = text.to_ascii_lowercase();
        Self::new(&text, &text, Form::Text { parts: Vec::new() })
    }

    pub fn word(typed: &str) -> Self {
        let stem = stem(typed);
        let in_both = typed.chars().zip(stem.chars()).take_while(|(a, b)| a == b).map(|(letter, _)| letter);
        let mut shared = String::from_iter(in_both);
        // `query` and `queries` part before the stem's last letter.
        if stem.ends_with('i') && shared == stem && shared.len() > 3 {
            shared.pop();
        }
        let shared = if shared.len() < 3 { typed } else { &shared };
        let fallback = (typed != shared).then(|| typed.to_owned());
        Self { fallback, ..Self::new(typed, shared, Form::Word { stem }) }
    }

    /// A compound is written with and without `の` between its words, so its triples of kana match too.
    pub fn katakana(word: &str) -> Self {
        let word = without_long_vowel(word);
        let kana: Vec<_> = word.chars().collect();
        let form = match kana.len() {
            ..=3 => Form::Short,
            4..=5 => Form::Text { parts: Vec::new() },
            _ => Form::Text { parts: kana.windows(3).map(String::from_iter).collect() },
        };
        let fallback = (kana.len() > 6).then(|| String::from_iter(&kana[..kana.len() / 2]));
        Self { fallback, ..Self::new(word, word, form) }
    }

    /// `typed` is the `kanji` with any okurigana between them.
    pub fn kanji(typed: &str, kanji: &str) -> Self {
        let mut pattern = Self::new(typed, kanji, Form::Kanji);
        if typed != kanji {
            pattern.spellings.insert(0, typed.to_owned());
        } else if let [first, second] = kanji.chars().collect::<Vec<_>>()[..] {
            pattern.spellings.extend(okurigana::spelled_out(first, second));
        }
        pattern
    }

    pub fn lone_kanji(kanji: char) -> Self {
        Self::new(&kanji.to_string(), &kanji.to_string(), Form::Short)
    }

    pub fn inflected(kanji: char, ending: char) -> Self {
        let (typed, kanji) = (String::from_iter([kanji, ending]), kanji.to_string());
        let pattern = Self::new(&typed, &kanji, Form::Inflected);
        Self { spellings: vec![typed], fallback: Some(kanji), ..pattern }
    }

    /// A whole word or phrase as the glossary writes it, in either language.
    pub fn of_entry(entry: &str) -> Self {
        if entry.bytes().all(|byte| byte.is_ascii_lowercase()) {
            return Self::word(entry);
        }
        if entry.chars().all(|c| script(c) == Script::Katakana) {
            return Self::katakana(entry);
        }
        let Some(kanji) = okurigana::kanji_of(entry) else { return Self::text(entry) };
        match entry.chars().collect::<Vec<_>>()[..] {
            _ if kanji.chars().count() > 1 => Self::kanji(okurigana::core(entry), &kanji),
            [kanji] => Self::lone_kanji(kanji),
            [kanji, ending, ..] if script(kanji) == Script::Kanji => Self::inflected(kanji, ending),
            _ => Self::text(entry),
        }
    }

    /// The bytes that every match starts with.
    pub fn needle(&self) -> &str {
        match self.form {
            Form::Kanji => &self.shared[..self.shared.ceil_char_boundary(1)],
            _ => &self.shared,
        }
    }

    pub fn is_same_word(&self, other: &Self) -> bool {
        match (&self.form, &other.form) {
            (Form::Word { stem }, Form::Word { stem: other }) => stem == other,
            (form, other_form) => self.shared == other.shared && form == other_form,
        }
    }
}
