//! File names that may be versions of one document: `仕様書.xlsx`, `仕様書_v2.xlsx`, `【最新】20260401_仕様書(1).xlsx`.

use std::cmp::Ordering;

use super::names::stem;
use crate::text::caseless;

const NEWER_WORDS: [&str; 13] = [
    "最新版",
    "最終版",
    "改訂版",
    "修正版",
    "差し替え版",
    "差替版",
    "最新",
    "修正後",
    "変更後",
    "latest",
    "final",
    "new",
    "revised",
];
const OLDER_WORDS: [&str; 6] = ["旧版", "修正前", "変更前", "旧", "old", "bak"];
/// The longest first.
const NUMBER_PREFIXES: [&str; 7] = ["version", "ver.", "rev.", "ver", "rev", "v", "第"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Version {
    /// The name without what tells its version.
    pub base: String,
    number: Vec<u32>,
    date: Option<u32>,
    /// Below zero for a word such as 旧.
    newness: i8,
}

impl Version {
    pub fn of(name: &str) -> Self {
        let name = caseless(name);
        let stem = stem(&name);
        let mut version = Self { base: String::new(), number: Vec::new(), date: None, newness: 0 };
        let mut at = 0;
        while let Some(next) = stem[at..].chars().next() {
            let length = version.read_mark(&stem[..at], &stem[at..]);
            version.base.extend((length.is_none() && next.is_alphanumeric()).then_some(next));
            at += length.unwrap_or(next.len_utf8());
        }
        // `.xls` becomes `.xlsx`, but a workbook and its PDF are no versions of each other.
        version.base += name[stem.len()..].trim_end_matches(['x', 'm']);
        version
    }

    /// Takes in the mark of a version that `rest` starts with, and returns its length.
    fn read_mark(&mut self, before: &str, rest: &str) -> Option<usize> {
        let follows_letter = before.ends_with(|c: char| c.is_ascii_alphanumeric());
        let ends_word = |length: usize| !rest[length..].starts_with(|c: char| c.is_ascii_alphanumeric());
        for (words, newness) in [(&NEWER_WORDS[..], 1), (&OLDER_WORDS[..], -1)] {
            let stands_apart = |word: &&&str| {
                let is_apart = |c: Option<char>| c.is_none_or(|c| !c.is_alphanumeric());
                let (left, right) =
                    (is_apart(before.chars().last()), is_apart(rest[word.len()..].chars().next()));
                if word.is_ascii() { left && right } else { right && (left || word.chars().count() > 1) }
            };
            if let Some(word) = words.iter().filter(|word| rest.starts_with(**word)).find(stands_apart) {
                self.newness = newness;
                return Some(word.len());
            }
        }
        if follows_letter && !rest.starts_with('(') {
            return None;
        }
        if let Some((date, length)) = date(rest).filter(|(_, length)| ends_word(*length)) {
            self.date = Some(date);
            return Some(length);
        }
        let prefix =
            NUMBER_PREFIXES.iter().find(|prefix| rest.starts_with(**prefix)).map_or(0, |prefix| prefix.len());
        // A copy that a browser numbered.
        let start = if rest.starts_with('(') { 1 } else { prefix };
        let digits = rest[start..].split(|c: char| !c.is_ascii_digit() && c != '.').next()?;
        let number: Option<Vec<u32>> =
            digits.split('.').map(|count| count.parse().ok().filter(|_| count.len() <= 2)).collect();
        let (number, end) = (number?, start + digits.len());
        if rest.starts_with('(') {
            return rest[end..].starts_with(')').then_some(end + 1);
        }
        let is_edition = rest[end..].starts_with('版');
        (is_edition || (prefix > 0 && !rest.starts_with('第') && ends_word(end))).then(|| {
            self.number = number;
            end + if is_edition { '版'.len_utf8() } else { 0 }
        })
    }

    /// Whether the name says that it is a version. A date alone may be that of a meeting.
    pub fn is_explicit(&self) -> bool {
        !self.number.is_empty() || self.newness != 0
    }

    /// Which is the later by their names. They are equal where the names do not say.
    pub fn order(&self, other: &Self) -> Ordering {
        let dates = self.date.zip(other.date).map_or(Ordering::Equal, |(own, other)| own.cmp(&other));
        let has_numbers = !self.number.is_empty() && !other.number.is_empty();
        let numbers = if has_numbers { self.number.cmp(&other.number) } else { Ordering::Equal };
        // Any file may once have been called the latest, so only 旧 outweighs the day on which it was uploaded.
        numbers.then(dates).then(self.newness.min(0).cmp(&other.newness.min(0)))
    }
}

/// `20260401`, `260401`, `2026-04-01` or `2026年4月1日` as 20260401, and its length.
fn date(text: &str) -> Option<(u32, usize)> {
    fn digits(text: &str) -> (&str, &str) {
        text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()))
    }
    let (first, rest) = digits(text);
    let (date, rest) = match first.len() {
        8 => (first.parse().ok()?, rest),
        6 => (20_000_000 + first.parse::<u32>().ok()?, rest),
        4 => {
            let (month, rest) = digits(rest.strip_prefix(['-', '_', '.', '年'])?);
            let (day, rest) = digits(rest.strip_prefix(['-', '_', '.', '月'])?);
            let [year, month, day] =
                [first, month, day].map(|count| count.parse::<u16>().ok().map(u32::from));
            (year? * 10_000 + month? * 100 + day?, rest.strip_prefix('日').unwrap_or(rest))
        }
        _ => return None,
    };
    let is_date = (2010..2050).contains(&(date / 10_000))
        && (1..=12).contains(&(date / 100 % 100))
        && (1..=31).contains(&(date % 100));
    is_date.then_some((date, text.len() - rest.len()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_that_differ_in_a_version_or_a_date_share_a_base_and_have_an_order() {
        for (older, newer, order) in [
            ("仕様書_v1.xlsx", "仕様書_Ｖ２.xlsx", Ordering::Less),
            ("仕様書 ver1.9.xls", "仕様書ver1.10.xlsx", Ordering::Less),
            ("仕様書(第1版).docx", "仕様書_第2版.docx", Ordering::Less),
            ("20260331_仕様書.xlsx", "仕様書_2026-4-1.xlsx", Ordering::Less),
            ("【旧】仕様書.xlsx", "仕様書.xlsx", Ordering::Less),
            ("仕様書.xlsx", "仕様書 (1).xlsx", Ordering::Equal),
            ("仕様書_最新.xlsx", "仕様書修正版.xlsx", Ordering::Equal),
            ("カ\u{3099}イド.pdf", "ガイド.pdf", Ordering::Equal),
        ] {
            let (one, other) = (Version::of(older), Version::of(newer));
            assert_eq!((&one.base, one.order(&other)), (&other.base, order), "{older}");
        }
        for (one, other) in [
            ("設計_WA10201.xlsx", "設計_WA10202.xlsx"),
            ("第1章.docx", "第2章.docx"),
            ("a.xlsx", "a.pdf"),
            ("新旧表.pdf", "新表.pdf"),
        ] {
            assert_ne!(Version::of(one).base, Version::of(other).base);
        }
    }
}
