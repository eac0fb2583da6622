//! A reply as text within `MAX_TOKENS`, with every cut named in its note and in its `unread`.

use std::borrow::Cow;

use serde_json::{Value, json};

use super::cursor::{BadCursor, Cursor, Progress, digest, follow, row_name};
use super::fit::{Cut, fit};
use super::unread::{self, ToolCall, Unread};
use super::{Reading, Reply};
use crate::text::tokens::{cost, estimate, fit_within};

/// A suggested call that would repeat more than this, such as a pull request's body, is described instead.
const LONGEST_REPEATED_CALL: usize = 100;

#[derive(thiserror::Error, Debug)]
enum CutNote {
    #[error("Cut to fit MAX_TOKENS. To read on, repeat the call with cursor {0}.")]
    ReadOn(String),
    #[error(
        "The change was made. Its answer was cut to fit MAX_TOKENS; the matching get_ tool reads it whole."
    )]
    AfterWrite,
    #[error("{0} more notes did not fit.")]
    MoreNotes(usize),
}

pub(super) struct Draft {
    pub json: String,
    pub note: String,
    /// All that the result as a whole lacks, of which `json` may list only the first.
    unread: Vec<Unread>,
}

struct Renderer<'a> {
    reply: &'a Reply,
    reading: &'a Reading<'a>,
    start: Cursor,
    notes: String,
}

impl Draft {
    pub fn within_budget(reply: &Reply, reading: &Reading<'_>) -> Result<Self, BadCursor> {
        let mut start = reading.cursor.cloned().unwrap_or_default();
        let unread_shown = start.unread_shown.take();
        let part = match start.is_at_start() {
            true => Cow::Borrowed(&reply.body),
            false => Cow::Owned(start.select(&reply.body, &reply.outline)?),
        };
        let renderer =
            Renderer { reply, reading, start, notes: whole_notes(&reply.notes, reading.max_tokens / 4) };
        let draft = renderer.shorten_until_it_fits(&part);
        Ok(match unread_shown {
            // If the list has changed, something on it may be in the answer now, so the answer is given again.
            Some(shown) if shown.digest == Some(digest_of(&draft.unread)) => {
                renderer.rest_of_unread(draft.unread, shown.offset)
            }
            _ => draft,
        })
    }
}

impl Renderer<'_> {
    fn shorten_until_it_fits(&self, part: &Value) -> Draft {
        let max_tokens = self.reading.max_tokens;
        let whole = self.draft(part.clone(), &[]);
        if fit_within(&[&whole.json, &whole.note], max_tokens) {
            return whole;
        }
        let start = Cut { path: self.start.path.clone(), offset: self.start.shown.offset };
        let mut budget = max_tokens;
        loop {
            let (fitted, cuts) = fit(part, start.clone(), self.reply.outline.at(&start.path), budget);
            let draft = self.draft(fitted, &Vec::from_iter(cuts.into_iter().map(|cut| self.cursor_at(cut))));
            let excess = (estimate(&draft.json) + estimate(&draft.note)).saturating_sub(max_tokens);
            if excess == 0 || budget == 0 {
                return draft;
            }
            budget = budget.saturating_sub(excess.clamp(max_tokens / 50, max_tokens / 4));
        }
    }

    fn cursor_at(&self, Cut { path, offset }: Cut) -> Cursor {
        let value = follow(&self.reply.body, &path).unwrap_or_default();
        let shown = Progress::through(value, self.reply.outline.at(&path).fill, offset);
        Cursor { path, shown: shown.unwrap_or(Progress { offset, digest: None }), unread_shown: None }
    }

    fn draft(&self, fitted: Value, cuts: &[Cursor]) -> Draft {
        let page_is_shown = self.start.path.is_empty() && cuts.iter().all(|cut| !cut.path.is_empty());
        let next_page = self.reply.next_page.clone().filter(|_| page_is_shown);
        let cut_note = self.cut_note(cuts).map(|note| note.to_string());
        let notes = [Some(self.notes.clone()).filter(|notes| !notes.is_empty()), cut_note, next_page];

        let mut json = self.start.wrap(fitted);
        let mut unread = Vec::new();
        if self.reading.call.is_some() && self.reply.outline.unread.is_some() {
            let other_cuts = self.add_unread_to_rows(&mut json, cuts);
            unread = self.entries(&[], other_cuts);
            if self.start.path.is_empty() && (json.is_array() || self.start.is_at_start()) {
                add_new(&mut unread, self.reply.outline.unread.iter().flatten().cloned());
            }
            let more = |shown| self.call_for_rest_of_unread(&unread, shown);
            attach(&mut json, self.listed(&unread, self.reading.max_tokens / 5, more));
        }
        Draft { json: json.to_string(), note: Vec::from_iter(notes.into_iter().flatten()).join(" "), unread }
    }

    /// In a list of whole issues, each has an `unread` of its own. Returns the cuts that lie in none of them.
    fn add_unread_to_rows<'c>(&self, json: &mut Value, cuts: &'c [Cursor]) -> Vec<&'c Cursor> {
        let mut cuts: Vec<_> = cuts.iter().collect();
        let Some(rows) = json.as_array_mut().filter(|_| self.start.path.is_empty()) else { return cuts };
        let wholes = self.reply.outline.parts.iter().filter(|(_, row)| row.unread.is_some()).count();
        for (at, row) in rows.iter_mut().enumerate() {
            let path = [row_name(row, at)];
            let outline = self.reply.outline.at(&path);
            let (Some(never_read), Some(source)) = (&outline.unread, &outline.source) else { continue };
            let own_cuts;
            (own_cuts, cuts) = cuts.into_iter().partition(|cut| cut.path.starts_with(&path));
            let mut unread = self.entries(&path, own_cuts);
            add_new(&mut unread, never_read.iter().cloned());
            attach(
                row,
                self.listed(&unread, self.reading.max_tokens / 5 / wholes, |_| Some(source.call.clone())),
            );
        }
        cuts
    }

    /// The entries for cuts in the part at `path`.
    fn entries(&self, path: &[String], cuts: Vec<&Cursor>) -> Vec<Unread> {
        let mut entries = Vec::new();
        for cut in cuts {
            // The source of the result as a whole is the call that is being answered, and needs the cursor.
            let is_whole_result = path.is_empty() && cut.path.is_empty() && self.reply.body.is_object();
            let mut named = if is_whole_result {
                Vec::new()
            } else {
                unread::for_cut(cut, &self.reply.body, &self.reply.outline)
            };
            if named.is_empty() {
                let part = if cut.path.is_empty() { "this result".into() } else { cut.path.join("/") };
                let call = self.repeated_call(cut);
                let how = if call.is_some() {
                    String::new()
                } else {
                    format!("; repeat the call with cursor {cut}")
                };
                named.push(Unread::cut(format!("The rest of {part}{how}"), call));
            }
            entries.extend(named);
        }
        entries
    }

    fn repeated_call(&self, cursor: &Cursor) -> Option<ToolCall> {
        let call = self.reading.call.clone()?;
        (cost(&call.arguments, LONGEST_REPEATED_CALL) <= LONGEST_REPEATED_CALL)
            .then(|| call.with("cursor", cursor.to_string()))
    }

    fn call_for_rest_of_unread(&self, all: &[Unread], offset: usize) -> Option<ToolCall> {
        let shown = Progress { offset, digest: Some(digest_of(all)) };
        self.repeated_call(&Cursor { unread_shown: Some(shown), ..self.start.clone() })
    }

    /// The entries that fit `budget`. If that is not all, a last one has the call that `more` makes from their count.
    fn listed(
        &self,
        entries: &[Unread],
        budget: usize,
        more: impl Fn(usize) -> Option<ToolCall>,
    ) -> Vec<Value> {
        let to_json = |entry: &Unread| entry.to_json(self.reading.prefix, &self.reading.extra_arguments);
        let (mut listed, mut spent) = (Vec::new(), 0);
        for entry in entries.iter().map(to_json) {
            spent += cost(&entry, budget);
            if spent > budget && !listed.is_empty() {
                let what = format!("{} more unread parts", entries.len() - listed.len());
                listed.push(to_json(&Unread::cut(what, more(listed.len()))));
                break;
            }
            listed.push(entry);
        }
        listed
    }

    fn rest_of_unread(&self, all: Vec<Unread>, offset: usize) -> Draft {
        let more = |shown| self.call_for_rest_of_unread(&all, offset + shown);
        let listed =
            self.listed(all.get(offset..).unwrap_or_default(), self.reading.max_tokens * 2 / 3, more);
        Draft { json: json!({"unread": listed}).to_string(), note: String::new(), unread: all }
    }

    fn cut_note(&self, cuts: &[Cursor]) -> Option<CutNote> {
        if cuts.is_empty() {
            return None;
        }
        if self.reading.cursor.is_none() {
            return Some(CutNote::AfterWrite);
        }
        // Past a few, the cuts in one field or row share a cursor, which reads it from its start.
        let (exact, rest) = cuts.split_at(cuts.len().min(self.reading.max_tokens / 250));
        let depth = self.start.path.len() + 1;
        let whole = |cut: &Cursor| match cut.path.len() > depth {
            true => Cursor { path: cut.path[..depth].to_vec(), ..Cursor::default() },
            false => cut.clone(),
        };
        let mut listed: Vec<_> =
            exact.iter().cloned().chain(rest.iter().map(whole)).map(|cut| format!("\"{cut}\"")).collect();
        listed.dedup();
        Some(CutNote::ReadOn(listed.join(" or ")))
    }
}

/// A cut's entry comes first, and covers what was never read of the same part.
fn add_new(entries: &mut Vec<Unread>, never_read: impl Iterator<Item = Unread>) {
    let cuts = entries.len();
    for entry in never_read {
        if !entries[..cuts].iter().any(|cut| cut.what == entry.what) {
            entries.push(entry);
        }
    }
}

/// A list has no field of its own, so its `unread` goes on its last row.
fn attach(json: &mut Value, entries: Vec<Value>) {
    let holder = match json {
        Value::Array(rows) => rows.last_mut(),
        object => Some(object),
    };
    if let Some(Value::Object(fields)) = holder.filter(|_| !entries.is_empty())
        && let Value::Array(listed) = fields.entry("unread").or_insert(json!([]))
    {
        listed.extend(entries);
    }
}

fn digest_of(entries: &[Unread]) -> u32 {
    digest(Vec::from_iter(entries.iter().map(|entry| &entry.what)))
}

/// The first notes that fit `budget`, each whole.
fn whole_notes(notes: &[String], budget: usize) -> String {
    let (mut kept, mut spent) = (Vec::new(), 0);
    for note in notes {
        spent += estimate(note);
        if spent > budget {
            kept.push(CutNote::MoreNotes(notes.len() - kept.len()).to_string());
            break;
        }
        kept.push(note.clone());
    }
    kept.join(" ")
}
