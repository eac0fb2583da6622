//! Secrets that are known by the name before them: in a setting, a note, a sentence or a table's row.

use std::ops::Range;

use super::names::{Named, named_by, names_a_pair};
use super::places::Place;
use super::surroundings::{is_in_passing, tells_a_value};

/// A name, with its remark and the spaces after it, fits in this many bytes.
const LONGEST_LABEL: usize = 80;
const SPACES: [char; 2] = [' ', '　'];
const OPENING_QUOTES: [char; 6] = ['"', '\'', '`', '「', '『', '“'];
const CLOSING_QUOTES: [char; 6] = ['"', '\'', '`', '」', '』', '”'];
/// So many digits are no count of tests.
const LONG_NUMBER: usize = 6;

/// What stands between a name and its value.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Sign {
    Equals,
    /// `:`, or another mark that a person puts after a label.
    Colon,
    /// は, を, `is`, or only a space.
    Word,
    CellBorder,
    LineBreak,
}

impl Sign {
    /// The sign whose last byte is at `last`, and where it starts.
    fn ending_at(text: &str, last: usize) -> Option<(Self, usize)> {
        let mark = text.get(..=last)?.chars().next_back()?;
        let start = last + 1 - mark.len_utf8();
        let sign = match mark {
            '=' => Self::Equals,
            ':' | '>' | '：' | '＝' | '】' | '→' | '⇒' => Self::Colon,
            '|' | '\t' => Self::CellBorder,
            '\n' => Self::LineBreak,
            'は' | 'を' | '「' => Self::Word,
            ' ' if text[..start].ends_with(" is") => return Some((Self::Word, start - " is".len())),
            ' ' | '　' => Self::Word,
            _ => return None,
        };
        Some((sign, start))
    }
}

pub(super) fn find(text: &str) -> Vec<Range<usize>> {
    let (mut found, mut read_to) = (Vec::new(), 0);
    for last in (0..text.len()).filter(|last| may_end_a_sign(&text.as_bytes()[..=*last])) {
        let Some((sign, start)) = Sign::ending_at(text, last).filter(|_| last >= read_to) else { continue };
        let Some((value, place)) = value_after(text, sign, start..last + 1) else { continue };
        // Only these signs can stand within a value. Any other word may itself be the next name.
        if matches!(sign, Sign::Equals | Sign::Colon) {
            read_to = value.end;
        }
        if place.holds_a_secret(&text[value.clone()]) && !is_in_passing(text, &value) {
            found.push(value);
        }
    }
    found
}

/// Every text of every answer is searched, so most places are ruled out by their last bytes alone.
fn may_end_a_sign(bytes: &[u8]) -> bool {
    match bytes {
        // A space counts only after `is`, or the end of the commonest names. ド ends in 0x89.
        [.., b'i', b's', b' '] | [.., b'r' | b'w', b'd', b' '] | [.., b'D' | b'W' | b']' | 0x89, b' '] => {
            true
        }
        [.., b'd' | b'D', b' ', b'b' | b'B', b'y' | b'Y', b' '] => true,
        [.., b'd' | b'D' | b'W' | 0x89, 0xE3, 0x80, 0x80] => true,
        [.., last] => matches!(
            last,
            b'=' | b':' | b'>' | b'|' | b'\t' | b'\n' | 0x8C | 0x91 | 0x92 | 0x9A | 0x9D | 0xAF
        ),
        [] => false,
    }
}

/// Where the value is, and what its place says of it, if the name of a secret stands before the sign.
fn value_after(text: &str, sign: Sign, at: Range<usize>) -> Option<(Range<usize>, Place)> {
    let lead = &text[text.ceil_char_boundary(at.start.saturating_sub(LONGEST_LABEL))..at.start];
    let lead = if sign == Sign::LineBreak { lead.trim_end_matches(['\r', ' ', ':', '：']) } else { lead };
    let label = lead.trim_end_matches([' ', '　', '"', '\'', '\\', '*', '`', ']', '】', '」']);
    // `-----END PRIVATE KEY-----` is no label.
    let named = named_by(label).filter(|_| !label.ends_with('-'))?;

    let mut opened = text[at.end..].trim_start_matches([' ', '　', '>', '*', '\\', '、']);
    match sign {
        // In `password : x`, the sign is the colon.
        Sign::Word | Sign::LineBreak if opened.starts_with([':', '=', '|']) => return None,
        Sign::Colon if opened.starts_with("//") => return None,
        _ => opened = opened.trim_start_matches(['=', '>', ' ']),
    }
    let mut lacks_login = false;
    if names_a_pair(label) {
        let after_login = opened.trim_start_matches(|c: char| c.is_ascii_graphic() && !"/|=:,".contains(c));
        let password = after_login.trim_start_matches(SPACES).strip_prefix(['/', '／', ',', '、', '・']);
        lacks_login = password.is_none();
        opened = match password {
            Some(password) => password.trim_start_matches(SPACES),
            None => Some(opened).filter(|_| named == Named::Password)?,
        };
    }
    let rest = opened.strip_prefix(OPENING_QUOTES).unwrap_or(opened);
    let is_quoted = rest.len() < opened.len() || text[..at.end].ends_with('「');

    let before_name = label.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
    let is_in_list = before_name.ends_with(['?', '&', ';']);
    let may_hold_separators = matches!(sign, Sign::Equals | Sign::Colon) && !is_in_list;
    let ends_value = |&(at, c): &(usize, char)| match c {
        ',' | ';' => !is_quoted && (!may_hold_separators || ends_a_setting(&rest[at + 1..])),
        '<' => {
            !is_quoted && (sign != Sign::Equals || rest[at..].chars().take(LONGEST_LABEL).any(|c| c == '>'))
        }
        '|' => !is_quoted,
        '&' => is_in_list,
        _ => !c.is_ascii_graphic() || "\"'`\\".contains(c),
    };
    let value = rest.char_indices().find(ends_value).map_or(rest, |(at, _)| &rest[..at]);
    let value = if is_quoted { value } else { value.trim_end_matches(['.', ')']).trim_end_matches("**") };
    let (start, after) = (text.len() - rest.len(), &rest[value.len()..]);

    // In `PASSWORD= USER=a`, the password has no value.
    let is_apart = matches!(sign, Sign::Word | Sign::LineBreak) || (sign == Sign::Equals && start > at.end);
    if is_apart && !is_quoted && is_a_setting(value.trim_end_matches('=')) {
        return None;
    }
    // `"password": "8 characters or more"` and `PASSWORD=UUID形式` go on as prose.
    let is_whole = if is_quoted {
        after.starts_with(CLOSING_QUOTES) || after.starts_with('\\')
    } else {
        !after.starts_with(char::is_alphabetic)
    };
    let is_assigned = sign == Sign::Equals
        && label.len() == lead.len()
        && start == at.end
        && (is_in_list
            || before_name.ends_with(['.', '-'])
            || label.ends_with(|c: char| c.is_ascii_uppercase()));
    // In code, `password: input,` and `password = input` name a variable.
    let may_be_code = label.ends_with(|c: char| c.is_ascii_lowercase())
        && !is_quoted
        && (sign == Sign::Equals || after.trim_start_matches(' ').starts_with([',', ';', ')', '}']));
    let is_long_number = value.len() >= LONG_NUMBER && value.bytes().all(|byte| byte.is_ascii_digit());
    let is_alone = (named == Named::Password || is_long_number) && !may_be_code && is_all_that_is_said(after);
    let line = label.rsplit('\n').next().unwrap_or_default();
    let starts_row = !line.trim_start_matches(['|', '\t', ' ']).contains(['|', '\t']);
    let place = match sign {
        _ if named == Named::Token => Place::AfterTokenName,
        Sign::Equals | Sign::Colon if is_whole && (is_assigned || opened.starts_with(['"', '\''])) => {
            Place::Setting
        }
        Sign::CellBorder if is_alone && starts_row && ends_row(after) => Place::Alone,
        Sign::CellBorder | Sign::LineBreak => Place::AmongNames,
        // After a bare space or を comes any word at all: `password reset`, `パスワードを Cognito へ`.
        Sign::Word if !is_quoted && !["は", " is "].contains(&&text[at]) => Place::InText,
        // `Basic認証は CloudFront です` tells where it is done.
        Sign::Word if lacks_login && label.ends_with("認証") => Place::InText,
        _ if is_alone => Place::Alone,
        _ => Place::InText,
    };
    Some((start..start + value.len(), place))
}

/// Whether the word before `after` is all that is said of the password. A remark in brackets may follow it, and
/// then the end of the sentence, or another label: `PW: x（検証用）, URL: y`.
fn is_all_that_is_said(after: &str) -> bool {
    let after = &after[..after.floor_char_boundary(2 * LONGEST_LABEL)];
    let line = after.lines().next().unwrap_or_default();
    let line = line.trim_start_matches(CLOSING_QUOTES).trim_start_matches('*');
    let remark = line.trim_start_matches(SPACES).strip_prefix(['(', '（']);
    let rest = remark.map_or(line, |remark| remark.split_once([')', '）']).map_or("", |(_, rest)| rest));
    let next = rest.trim_start_matches([' ', '　', ',', '、']);
    let is_labelled = next.split_whitespace().next().is_some_and(|word| word.contains([':', '：']));
    !next.starts_with(|c: char| c.is_alphanumeric() || OPENING_QUOTES.contains(&c))
        || tells_a_value(next)
        || (next.len() < rest.len() && is_labelled)
}

fn ends_row(after: &str) -> bool {
    after.trim_start_matches([' ', '|', '\t']).chars().next().is_none_or(|c| c == '\r' || c == '\n')
}

/// Whether nothing, or another setting, follows a `,` or `;`. Otherwise that sign is part of the value.
fn ends_a_setting(next: &str) -> bool {
    !next.starts_with(|c: char| c.is_ascii_alphanumeric()) || after_a_name(next).starts_with(['=', ':'])
}

fn is_a_setting(text: &str) -> bool {
    after_a_name(text).starts_with('=')
}

fn after_a_name(text: &str) -> &str {
    text.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_')
}
