//! Changing a part of a long text, which the caller may never have seen whole.

use std::ops::Range;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::backlog::{Params, Revised};
use crate::tools::Failure;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Edit {
    #[schemars(length(min = 0))]
    old_text: String,
    #[schemars(length(min = 0))]
    new_text: String,
}

#[derive(Deserialize, JsonSchema)]
pub struct TextChange {
    /// Added to the end of the text, on a new line.
    append: Option<String>,
    /// Each oldText must occur exactly once in the text, or nothing changes.
    edits: Option<Vec<Edit>>,
}

/// Which edit went wrong, counted from 1.
#[derive(Debug, thiserror::Error)]
enum BadEdit {
    #[error("the oldText of edit {0} is empty. To add to the end, use append")]
    Empty(usize),
    #[error("the oldText of edit {0} is not in the text. Read the text again, and copy it exactly")]
    Missing(usize),
    #[error("the oldText of edit {0} occurs more than once. Include more of the text around it")]
    Repeated(usize),
    #[error("edits {0} and {1} overlap. Make them one edit")]
    Overlapping(usize, usize),
}

struct Replacement {
    edit: usize,
    old: Range<usize>,
    new: String,
}

impl TextChange {
    pub fn is_given(&self) -> bool {
        self.append.is_some() || self.edits.as_ref().is_some_and(|edits| !edits.is_empty())
    }

    /// What the caller wrote.
    pub fn new_texts(&self) -> impl Iterator<Item = &str> {
        self.edits.iter().flatten().map(|edit| edit.new_text.as_str()).chain(self.append.as_deref())
    }

    /// Sets `parameter` to `current` as changed, and returns the new length in characters, if a change was given.
    ///
    /// `current` is `None` where Backlog sent no text. That need not mean that there is none.
    pub fn apply(
        &self,
        current: Option<&str>,
        parameter: &str,
        params: &mut Params,
    ) -> Result<Option<usize>, Failure> {
        if !self.is_given() {
            return Ok(None);
        }
        if params.has(parameter) {
            return Err(Failure::invalid(format!(
                "{parameter} replaces the whole text, so it cannot go with append or edits"
            )));
        }
        let current = current.ok_or_else(|| {
            Failure::invalid(format!("Backlog sent no text to change. If it is empty, give {parameter}"))
        })?;
        let revised = self
            .revise(current)
            .map_err(|bad| Failure::invalid(format!("nothing was changed, since {bad}")))?;
        let characters = revised.as_str().chars().count();
        if revised.as_str() != current {
            params.push_revised(parameter, revised);
        }
        Ok(Some(characters))
    }

    /// Every edit is looked for in the text as it is now, so none can match what another wrote.
    fn revise(&self, current: &str) -> Result<Revised, BadEdit> {
        let edits = (1..).zip(self.edits.iter().flatten());
        let mut replacements =
            edits.map(|(number, edit)| edit.locate(number, current)).collect::<Result<Vec<_>, _>>()?;
        replacements.sort_by_key(|replacement| replacement.old.start);
        if let Some(pair) = replacements.windows(2).find(|pair| pair[0].old.end > pair[1].old.start) {
            return Err(BadEdit::Overlapping(pair[0].edit, pair[1].edit));
        }
        let (mut revised, mut kept_from) = (Revised::default(), 0);
        for replacement in &replacements {
            revised.keep(&current[kept_from..replacement.old.start]);
            revised.write(&replacement.new);
            kept_from = replacement.old.end;
        }
        revised.keep(&current[kept_from..]);
        if let Some(more) = &self.append {
            let text = revised.as_str();
            let is_on_a_new_line = text.is_empty() || text.ends_with('\n') || more.starts_with(['\r', '\n']);
            let line_break = if is_on_a_new_line { "" } else { "\n" };
            revised.write(&with_line_ends_of(current, &format!("{line_break}{more}")));
        }
        Ok(revised)
    }
}

impl Edit {
    fn locate(&self, number: usize, text: &str) -> Result<Replacement, BadEdit> {
        if self.old_text.is_empty() {
            return Err(BadEdit::Empty(number));
        }
        // A page saved from a browser ends its lines with CR LF, and a model quotes it with LF.
        let spellings =
            [with_line_ends_of(text, &self.old_text), self.old_text.clone(), with_crlf(&self.old_text)];
        let found = spellings.iter().find_map(|old| Some((text.find(old.as_str())?, old)));
        let (start, old) = found.ok_or(BadEdit::Missing(number))?;
        if text.rfind(old.as_str()) != Some(start) {
            return Err(BadEdit::Repeated(number));
        }
        Ok(Replacement {
            edit: number,
            old: start..start + old.len(),
            new: with_line_ends_of(text, &self.new_text),
        })
    }
}

/// `part` with CR LF if every line of `whole` ends so, and otherwise as it is.
fn with_line_ends_of(whole: &str, part: &str) -> String {
    let crlf = whole.matches("\r\n").count();
    if crlf > 0 && crlf == whole.matches('\n').count() { with_crlf(part) } else { part.to_owned() }
}

fn with_crlf(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\n', "\r\n")
}
