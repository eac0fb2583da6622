//! Whether replacing a stored text would lose a part that the caller may never have seen.
//!
//! A result may have cut the text anywhere, started in its middle, left gaps in it, or run its lines together.
//! Which result the caller read is unknown, so only the two texts are compared. White space does not count,
//! since a model may not copy it exactly.

use std::collections::HashSet;

use crate::text::mask::Masked;

/// No result cuts a text of fewer letters, and a text may lose this many as a matter of rewording.
const FEW: usize = 32;
/// A text may be replaced by an unrelated one that is shorter by this many letters.
const MANY: usize = 500;
/// Two texts that share this many letters in a row share them by copying.
const PHRASE: usize = 10;
/// A text that fits in an excerpt has fewer characters.
const LONGEST_EXCERPT: usize = 400;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Loss {
    #[error("is much shorter than the stored text, as a result that was cut would be")]
    Shorter,
    #[error("lacks the start of the stored text, as a result that was read on from a cursor does")]
    Start,
    #[error("lacks the end of the stored text, as a result that was cut does")]
    End,
    #[error("has … where the stored text goes on, as an excerpt does")]
    Gap,
    #[error("runs the stored text's lines together, as an excerpt does")]
    LineBreaks,
    #[error("lacks a secret that the stored text holds and that results mask")]
    Secret,
    #[error("lacks invisible characters that the stored text holds and that results leave out")]
    Invisible,
}

/// `view` is `stored` as results show it.
pub fn loss(stored: &str, view: &Masked<'_>, new: &str) -> Option<Loss> {
    let hidden =
        HashSet::<_>::from_iter(view.parts.iter().map(|part| (&stored[part.range.clone()], part.is_secret)));
    let lacks = |secret: bool| {
        let mut of_kind = hidden.iter().filter(|(_, is_secret)| *is_secret == secret);
        of_kind.any(|(part, _)| new.matches(part).count() < stored.matches(part).count())
    };
    if lacks(true) {
        return Some(Loss::Secret);
    }
    visible_loss(stored, new).or_else(|| lacks(false).then_some(Loss::Invisible))
}

fn visible_loss(stored: &str, new: &str) -> Option<Loss> {
    if stored.chars().count() < LONGEST_EXCERPT && joins_lines(stored, new) {
        return Some(Loss::LineBreaks);
    }
    let new_lines = HashSet::<_>::from_iter(new.lines().map(str::trim));
    let old_lines = || stored.lines().map(str::trim).filter(|line| line.contains(char::is_alphanumeric));
    if new.matches('…').count() > stored.matches('…').count()
        && !old_lines().all(|line| new_lines.contains(line))
    {
        return Some(Loss::Gap);
    }
    let [old_letters, new_letters] =
        [stored, new].map(|text| Vec::from_iter(text.chars().filter(|c| !c.is_whitespace())));
    if old_letters.len() < FEW {
        return None;
    }
    let fewer = old_letters.len().saturating_sub(new_letters.len());
    let phrases = HashSet::<_>::from_iter(new_letters.windows(PHRASE));
    let is_kept = Vec::from_iter(old_letters.windows(PHRASE).map(|phrase| phrases.contains(phrase)));
    let kept = is_kept.iter().filter(|is_kept| **is_kept).count();
    // A section that was read alone may be shorter than a phrase.
    let keeps_a_line = fewer > FEW && old_lines().any(|line| new_lines.contains(line));
    let is_a_copy = keeps_a_line || (kept > 0 && kept >= PHRASE.min(new_letters.len() / 2));
    if !is_a_copy {
        return (fewer > MANY).then_some(Loss::Shorter);
    }
    let start = &is_kept[..is_kept.len().min(FEW)];
    let [old_text, new_text] = [&old_letters, &new_letters].map(|letters| letters.iter().collect::<String>());
    if !new_text.contains(distinct_end(&old_text)) && !rewords_the_end(stored, new) {
        Some(Loss::End)
    } else if fewer > FEW {
        Some(Loss::Shorter)
    } else {
        (!start.contains(&true)).then_some(Loss::Start)
    }
}

/// The last letters of `text`. Sections often end alike, so they reach back a phrase past all that also occurs earlier.
fn distinct_end(text: &str) -> &str {
    let starts = Vec::from_iter(text.char_indices().map(|(at, _)| at));
    let distinct = starts.partition_point(|&at| text.find(&text[at..]) == Some(at));
    let first = distinct.saturating_sub(PHRASE).min(starts.len().saturating_sub(FEW));
    starts.get(first).map_or(text, |&at| &text[at..])
}

/// Whether the last lines were changed and not cut off: line for line, few letters are gone, and the texts end alike.
fn rewords_the_end(stored: &str, new: &str) -> bool {
    let [old_lines, new_lines] = [stored, new].map(|text| Vec::from_iter(text.trim().lines().map(str::trim)));
    let (Some(&old_line), Some(&new_line)) = (old_lines.last(), new_lines.last()) else { return false };
    let is_cut_line = old_line != new_line && old_line.starts_with(new_line);
    old_lines.len() == new_lines.len()
        && old_lines.iter().zip(&new_lines).map(|(old, new)| replaced_letters(old, new)).sum::<usize>() <= FEW
        && replaced_letters(old_line, new_line) * 2 <= old_line.chars().count()
        && old_line.chars().next_back() == new_line.chars().next_back()
        && !is_cut_line
}

/// How many letters of `old` lie between the start and the end that it shares with `new`.
fn replaced_letters(old: &str, new: &str) -> usize {
    let start = old.chars().zip(new.chars()).take_while(|(a, b)| a == b).count();
    let end = old.chars().rev().zip(new.chars().rev()).take_while(|(a, b)| a == b).count();
    old.chars().count().saturating_sub((start + end).min(new.chars().count()))
}

fn joins_lines(stored: &str, new: &str) -> bool {
    let lines = Vec::from_iter(stored.lines().map(str::trim).filter(|line| !line.is_empty()));
    let has_fewer_lines = new.lines().filter(|line| !line.trim().is_empty()).count() < lines.len();
    let is_new = |joint: String| new.contains(&joint) && !stored.contains(&joint);
    lines.windows(2).any(|pair| {
        let end = &pair[0][pair[0].floor_char_boundary(pair[0].len().saturating_sub(6))..];
        let start = &pair[1][..pair[1].ceil_char_boundary(6)];
        // The caller's change may have touched one side of the joint.
        is_new(format!("{end} {start}"))
            || (has_fewer_lines && (is_new(format!("{end} ")) || is_new(format!(" {start}"))))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::mask::hidden_parts;

    fn lost(stored: &str, new: &str) -> Option<Loss> {
        loss(stored, &Masked::with_parts(stored, hidden_parts(stored)), new)
    }

    fn steps(numbers: std::ops::Range<usize>) -> String {
        numbers.map(|number| format!("{number}. 手順を確認してください。\n")).collect()
    }

    #[test]
    fn a_part_of_a_text_does_not_replace_it() {
        let stored = steps(0..100);
        let long_line = "追記".repeat(100);
        for (new, why) in [
            (steps(0..30).replacen("確認", "実施", 1), Loss::End),
            (steps(0..99) + "100. 最後に報告してください。\n101. 終わったら帰ってください。", Loss::End),
            (format!("{}\n{long_line}", &stored[..stored.len() - 7]), Loss::End),
            (steps(0..97) + "追記その一。\n追記その二。\n追記その三。", Loss::End),
            (steps(70..100), Loss::Shorter),
            (steps(0..10) + &steps(90..100), Loss::Shorter),
            (steps(0..10) + "…\n" + &steps(12..100) + &long_line, Loss::Gap),
            ("短い".into(), Loss::Shorter),
        ] {
            assert_eq!(lost(&stored, &new), Some(why), "{new}");
        }
        let ending = "この節の内容に変更があるときは、必ず担当者に連絡してから作業を始めてください。";
        let sections = |numbers: std::ops::Range<usize>| -> String {
            numbers.map(|number| format!("## 画面{number}\n{ending}\n")).collect()
        };
        assert_eq!(lost(&sections(0..20), &(sections(0..13) + &sections(30..40))), Some(Loss::End));
        assert_eq!(lost(&sections(0..20), &sections(0..23)), None);
        let introduced = format!("{}\n{stored}", "この文書はリリースの担当者に向けたものです。".repeat(3));
        assert_eq!(lost(&introduced, &format!("{stored}{long_line}")), Some(Loss::Start));
        assert_eq!(lost("- 一覧\n- 詳細", "- 一覧 - 詳細\n- 検索"), Some(Loss::LineBreaks));
    }

    #[test]
    fn a_whole_text_with_a_change_replaces_it() {
        let stored = steps(0..100);
        for new in [
            stored.replacen("確認", "実施", 1),
            stored.replace("99. 手順を確認", "99. 結果を報告"),
            stored.replace("50. 手順を確認してください。\n", ""),
            stored.replace('\n', "\r\n") + "追記",
            format!("前書き\n{stored}"),
            "全部を書き直した。".repeat(200),
        ] {
            assert_eq!(lost(&stored, &new), None, "{new}");
        }
        assert_eq!(lost(&steps(0..10), "別の短い説明"), None);
    }

    #[test]
    fn what_results_hide_is_not_lost() {
        let stored = "接続先 redis://app:hunter2@cache\u{200B} を使う";
        assert_eq!(lost(stored, "接続先 redis://app@cache を使う"), Some(Loss::Secret));
        assert_eq!(lost(stored, "接続先 redis://app:hunter2@cache を使う"), Some(Loss::Invisible));
        assert_eq!(lost(stored, &stored.replace("接続先", "保存先")), None);
        // A new last word cannot be told from a cut with something added.
        assert_eq!(lost(stored, &stored.replace("使う", "選ぶ")), Some(Loss::End));
    }
}
