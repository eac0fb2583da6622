//! Changing a part of a stored text, which the caller knows only as results show it.

use std::ops::Range;
use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;
use similar::{DiffTag, TextDiff};

use crate::backlog::Revised;
use crate::text::mask::{MASK, Masked, masked};

const DIFF_TIME: Duration = Duration::from_millis(100);

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Edit {
    #[schemars(length(min = 0))]
    old_text: String,
    #[schemars(length(min = 0))]
    new_text: String,
}

#[derive(Deserialize, JsonSchema)]
pub struct Edits {
    /// Added to the end of the text, on a new line.
    append: Option<String>,
    /// Each oldText must occur exactly once in the text, or nothing changes.
    edits: Option<Vec<Edit>>,
}

/// Which edit went wrong, counted from 1.
#[derive(Debug, thiserror::Error)]
pub(super) enum BadEdit {
    #[error("the oldText of edit {0} is empty. To add to the end, use append")]
    Empty(usize),
    #[error("the oldText of edit {0} is not in the text. Read the text again, and copy it exactly")]
    Missing(usize),
    #[error("the oldText of edit {0} occurs more than once. Include more of the text around it")]
    Repeated(usize),
    #[error("edits {0} and {1} overlap. Make them one edit")]
    Overlapping(usize, usize),
    #[error(
        "a secret in the text would no longer be masked. Leave the words next to it as they are, or remove it too"
    )]
    Unmasks,
}

/// Where an edit falls in the stored text.
struct Located {
    edit: usize,
    span: Range<usize>,
    /// The parts of the span that change, in order, each with its new text.
    replacements: Vec<(Range<usize>, String)>,
}

impl Edits {
    pub fn are_given(&self) -> bool {
        self.append.is_some() || self.edits.as_ref().is_some_and(|edits| !edits.is_empty())
    }

    /// What the caller wrote.
    pub fn new_texts(&self) -> impl Iterator<Item = &str> {
        self.edits.iter().flatten().map(|edit| edit.new_text.as_str()).chain(self.append.as_deref())
    }

    /// Every edit is looked for in the text as it is now, so none can match what another wrote.
    pub(super) fn revise(&self, stored: &str, view: &Masked<'_>) -> Result<Revised, BadEdit> {
        let edits = (1..).zip(self.edits.iter().flatten());
        let mut located =
            edits.map(|(number, edit)| edit.locate(number, stored, view)).collect::<Result<Vec<_>, _>>()?;
        located.sort_by_key(|edit| edit.span.start);
        if let Some(pair) = located.windows(2).find(|pair| pair[0].span.end > pair[1].span.start) {
            return Err(BadEdit::Overlapping(pair[0].edit, pair[1].edit));
        }
        let (mut revised, mut kept_from) = (Revised::default(), 0);
        for (old, new) in located.iter().flat_map(|edit| &edit.replacements) {
            revised.keep(&stored[kept_from..old.start.max(kept_from)]);
            revised.write(new);
            kept_from = old.end.max(kept_from);
        }
        revised.keep(&stored[kept_from..]);
        if let Some(more) = &self.append {
            let text = revised.as_str();
            let is_on_a_new_line = text.is_empty() || text.ends_with('\n') || more.starts_with(['\r', '\n']);
            let line_break = if is_on_a_new_line { "" } else { "\n" };
            revised.write(&with_line_ends_of(stored, &format!("{line_break}{more}")));
        }
        if unmasks(stored, view, revised.as_str()) { Err(BadEdit::Unmasks) } else { Ok(revised) }
    }
}

/// A secret may be known only by the name before it, so changing that name would show it to the next read.
fn unmasks(stored: &str, view: &Masked<'_>, revised: &str) -> bool {
    let secrets = view.parts.iter().filter(|part| part.is_secret);
    let mut secrets = secrets.map(|part| &stored[part.range.clone()]).peekable();
    if secrets.peek().is_none() {
        return false;
    }
    let shown = masked(revised);
    secrets.any(|secret| shown.contains(secret) && !view.shown.contains(secret))
}

impl Edit {
    fn locate(&self, number: usize, stored: &str, view: &Masked<'_>) -> Result<Located, BadEdit> {
        if self.old_text.is_empty() {
            return Err(BadEdit::Empty(number));
        }
        let new = with_line_ends_of(stored, &self.new_text);
        // A page saved from a browser ends its lines with CR LF, and a model quotes it with LF.
        let spellings =
            [with_line_ends_of(stored, &self.old_text), self.old_text.clone(), with_crlf(&self.old_text)];
        let find_in = |text: &str| {
            let (start, old) = spellings.iter().find_map(|old| Some((text.find(old.as_str())?, old)))?;
            Some((start..start + old.len(), text.rfind(old.as_str()) == Some(start)))
        };
        // A caller who knows the stored text may quote that. A part of a secret never matches, or it could be guessed.
        let splits_a_secret = |span: &Range<usize>| {
            let mut secrets = view.parts.iter().filter(|part| part.is_secret).map(|part| &part.range);
            secrets.any(|secret| {
                span.start < secret.end
                    && secret.start < span.end
                    && (secret.start < span.start || span.end < secret.end)
            })
        };
        let as_shown = find_in(&view.shown);
        let as_stored = || find_in(stored).filter(|(span, _)| !splits_a_secret(span));
        let (found, is_only) = as_shown.clone().or_else(as_stored).ok_or(BadEdit::Missing(number))?;
        if !is_only {
            return Err(BadEdit::Repeated(number));
        }
        if as_shown.is_none() {
            return Ok(Located { edit: number, span: found.clone(), replacements: vec![(found, new)] });
        }
        let span = view.stored_range(found.clone()).ok_or(BadEdit::Missing(number))?;
        let old = &view.shown[found.clone()];
        if old == &stored[span.clone()] || old.contains(MASK) {
            return Ok(Located { edit: number, span: span.clone(), replacements: vec![(span, new)] });
        }
        // The span holds invisible characters. They stay, since only the characters that differ are replaced.
        let in_stored = |(at, new): (Range<usize>, &str)| {
            Some((view.stored_range(found.start + at.start..found.start + at.end)?, new.to_owned()))
        };
        let replacements = differences(old, &new).into_iter().map(in_stored).collect::<Option<_>>();
        Ok(Located { edit: number, span, replacements: replacements.ok_or(BadEdit::Missing(number))? })
    }
}

/// The byte ranges of `old` that differ, each with what `new` has there.
fn differences<'a>(old: &str, new: &'a str) -> Vec<(Range<usize>, &'a str)> {
    let [old_bytes, new_bytes] =
        [old, new].map(|text| Vec::from_iter(text.char_indices().map(|(at, _)| at).chain([text.len()])));
    let diff = TextDiff::configure().timeout(DIFF_TIME).diff_chars(old, new);
    let changed = diff.ops().iter().map(|op| op.as_tag_tuple()).filter(|(tag, ..)| *tag != DiffTag::Equal);
    changed
        .map(|(_, from, to)| {
            (old_bytes[from.start]..old_bytes[from.end], &new[new_bytes[to.start]..new_bytes[to.end]])
        })
        .collect()
}

/// `part` with CR LF if every line of `whole` ends so, and otherwise as it is.
fn with_line_ends_of(whole: &str, part: &str) -> String {
    let crlf = whole.matches("\r\n").count();
    if crlf > 0 && crlf == whole.matches('\n').count() { with_crlf(part) } else { part.to_owned() }
}

fn with_crlf(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\n', "\r\n")
}
