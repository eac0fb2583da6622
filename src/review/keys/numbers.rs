//! Issue numbers that stand without a project: those that continue a key, and those that replace one.

use std::num::NonZeroU64;
use std::ops::Range;

use crate::text::{fold, is_change_kind};

/// A longer number is a date or an id.
const MAX_DIGITS: usize = 6;
/// How far apart two numbers of different lengths may lie in one list, and the two ends of a range.
pub const MAX_GAP: u64 = 100;
/// A number before one of these counts something.
const COUNTERS: &str = "%件個回行日月年時分秒人名円点つ割倍段桁文枚本";

/// The digits at `start`, unless they begin a word such as `2fa` or a version such as `1.2`.
pub fn digits_at(text: &str, start: usize) -> Option<Range<usize>> {
    let end = start + text[start..].bytes().take_while(u8::is_ascii_digit).count();
    let runs_on = matches!(text.as_bytes()[end..], [b'.', b'0'..=b'9', ..] | [b'a'..=b'z' | b'A'..=b'Z', ..]);
    (end > start && !runs_on).then_some(start..end)
}

pub fn is_range_mark(c: char) -> bool {
    matches!(c, '〜' | '~')
}

/// The `,102` of `WEB-101,102`.
pub struct Continuation {
    pub number: NonZeroU64,
    pub end: usize,
    /// In `WEB-12, 30 files` it may as well be a count.
    pub is_doubtful: bool,
}

/// The number that continues the key which ends at `end` with the number `previous`.
pub fn continuation(text: &str, end: usize, previous: NonZeroU64) -> Option<Continuation> {
    let is_separator = |c| matches!(c, ',' | '、' | '/' | '・' | '&' | '+') || is_range_mark(c);
    let rest = text[end..].strip_prefix(' ').unwrap_or(&text[end..]).strip_prefix(is_separator)?;
    let is_spaced = rest.starts_with(' ');
    let digits = digits_at(text, text.len() - rest.len() + usize::from(is_spaced))?;
    let (written, after) = (&text[digits.clone()], &text[digits.end..]);
    let number: NonZeroU64 = written.parse().ok()?;
    let is_near = number.ilog10() == previous.ilog10()
        || (number > previous && number.get() - previous.get() <= MAX_GAP);
    if !is_near
        || written.starts_with('0')
        || after.starts_with(|c| COUNTERS.contains(c))
        || starts_a_date(after)
    {
        return None;
    }
    let precedes_a_word = matches!(after.as_bytes(), [b' ', next, ..] if next.is_ascii_alphabetic());
    Some(Continuation { number, end: digits.end, is_doubtful: is_spaced && precedes_a_word })
}

fn starts_a_date(after_number: &str) -> bool {
    matches!(after_number.as_bytes(), [b'-' | b':', b'0'..=b'9', ..])
}

fn issue_number(text: &str, start: usize) -> Option<NonZeroU64> {
    let digits = digits_at(text, start).filter(|digits| digits.len() <= MAX_DIGITS)?;
    text[digits.clone()].parse().ok().filter(|_| !starts_a_date(&text[digits.end..]))
}

/// The `101` of `#101 対応`. In `other/repo#101` it is GitHub's.
pub fn in_title(title: &str) -> Vec<NonZeroU64> {
    let title = fold(title);
    let marks = title.match_indices('#').map(|(at, _)| at);
    let marks = marks.filter(|at| !title[..*at].ends_with(|c: char| c.is_ascii_alphanumeric()));
    marks.filter_map(|at| issue_number(&title, at + 1)).collect()
}

/// The `101` of `feature/101_fix`, `101-fix` and `issue-101`.
pub fn in_branch(branch: &str) -> Option<NonZeroU64> {
    fold(branch).split('/').find_map(|part| {
        let start = part.find(|c: char| c.is_ascii_digit())?;
        let lead = part[..start].trim_end_matches(['-', '_', '#']);
        issue_number(part, start).filter(|_| lead.is_empty() || is_change_kind(lead))
    })
}
