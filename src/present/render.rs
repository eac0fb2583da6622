//! A reply as text within `MAX_TOKENS`, with every cut named in its note and in its `unread`.

use serde_json::{Map, Value, json};

use super::follow_up::{FollowUp, ToolCall};
use super::node::{Cut, Label, Node, unread_after};
use super::reply::Reply;
use super::unread::{Entry, Place, Source, Unread, Why};
use crate::budget::{BadCursor, Cursor, Progress, Remainder, digest};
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

/// How the caller reads a reply.
#[derive(Default)]
pub struct RenderOptions<'a> {
    pub max_tokens: usize,
    /// `None` for a write, which must not be repeated to read on.
    pub cursor: Option<&'a Cursor>,
    /// The call that is being answered, without its cursor. Without it, Backlog's shapes gain no `unread`.
    pub call: Option<ToolCall>,
    /// Stands before a tool's name in a call that the result suggests.
    pub prefix: &'a str,
    /// Added to every call that the result suggests.
    pub extra_arguments: Map<String, Value>,
}

pub struct Rendered {
    pub json: String,
    pub note: Option<String>,
    /// Base64 and its media type.
    pub images: Vec<(String, &'static str)>,
    pub issues: Option<String>,
}

struct Draft {
    json: String,
    note: String,
    /// All that the result as a whole lacks, of which `json` may list only the first.
    unread: Vec<Entry>,
}

struct Renderer<'a> {
    reply: &'a Reply,
    options: &'a RenderOptions<'a>,
    start: Cursor,
    notes: String,
}

impl Reply {
    pub fn render(mut self, options: &RenderOptions<'_>) -> Result<Rendered, BadCursor> {
        // Whatever we return may be quoted in a pull request.
        self.body.remove_everywhere("mailAddress");

        let mut start = options.cursor.cloned().unwrap_or_default();
        let unread_shown = start.unread_shown.take();
        let remainder = Remainder::new(&self.body, &start)?;
        let notes = whole_notes(&self.notes, options.max_tokens / 4);
        let renderer = Renderer { reply: &self, options, start, notes };
        let mut draft = renderer.shorten_until_it_fits(&remainder);
        // If the list has changed, something on it may be in the answer now, so the answer is given again.
        if let Some(shown) = unread_shown.filter(|shown| shown.digest == Some(digest_of(&draft.unread))) {
            draft = renderer.rest_of_unread(draft.unread, shown.offset);
        }
        let note = Some(draft.note).filter(|note| !note.is_empty());
        Ok(Rendered { json: draft.json, note, images: self.images, issues: self.issues })
    }
}

impl Renderer<'_> {
    fn shorten_until_it_fits(&self, remainder: &Remainder<'_, Label>) -> Draft {
        let max_tokens = self.options.max_tokens;
        let whole = self.draft(remainder.whole(), &[]);
        if self.reply.is_never_cut || fit_within(&[&whole.json, &whole.note], max_tokens) {
            return whole;
        }
        let mut budget = max_tokens;
        loop {
            let (json, cuts) = remainder.within(budget);
            let draft = self.draft(json, &cuts);
            let excess = (estimate(&draft.json) + estimate(&draft.note)).saturating_sub(max_tokens);
            if excess == 0 || budget == 0 {
                return draft;
            }
            budget = budget.saturating_sub(excess.clamp(max_tokens / 50, max_tokens / 4));
        }
    }

    fn draft(&self, mut json: Value, cuts: &[Cut<'_>]) -> Draft {
        let page_is_shown = self.start.path.is_empty() && cuts.iter().all(|cut| !cut.around.is_empty());
        let next_page = self.reply.next_page.clone().filter(|_| page_is_shown);
        let cursors = Vec::from_iter(cuts.iter().map(|cut| cut.cursor.clone()));
        let cut_note = self.cut_note(&cursors).map(|note| note.to_string());
        let notes = [Some(self.notes.clone()).filter(|notes| !notes.is_empty()), cut_note, next_page];

        let (root, mut unread) = (&self.reply.body, Vec::new());
        if root.lists_unread() && (self.options.call.is_some() || self.reply.has_own_shape) {
            let other_cuts = self.add_unread_to_rows(&mut json, cuts);
            let shows_root = self.start.path.is_empty() && (json.is_array() || self.start.is_at_start());
            unread = self.entries(other_cuts, if shows_root { root.all_that_it_lacks() } else { Vec::new() });
            let more = |shown| self.source_of_rest_of_unread(&unread, shown);
            attach(&mut json, self.listed(&unread, self.options.max_tokens / 5, more));
        }
        Draft { json: json.to_string(), note: Vec::from_iter(notes.into_iter().flatten()).join(" "), unread }
    }

    /// In a list of whole issues, each has an `unread` of its own. Returns the cuts that lie in none of them.
    fn add_unread_to_rows<'c, 'n>(&self, json: &mut Value, cuts: &'c [Cut<'n>]) -> Vec<&'c Cut<'n>> {
        let mut cuts: Vec<_> = cuts.iter().collect();
        let Some(rows) = json.as_array_mut().filter(|_| self.start.path.is_empty()) else { return cuts };
        let listing_rows = self.reply.body.children().filter(|row| row.lists_unread()).count();
        // Such a list is read from its start, so the rows that are shown follow those that were.
        for (json, row) in rows.iter_mut().zip(self.reply.body.children().skip(self.start.shown.offset)) {
            let Some((source, _)) = row.source().filter(|_| row.lists_unread()) else { continue };
            let own_cuts;
            (own_cuts, cuts) = cuts.into_iter().partition(|cut| lies_in(cut, row));
            let unread = self.entries(own_cuts, row.all_that_it_lacks());
            attach(
                json,
                self.listed(&unread, self.options.max_tokens / 5 / listing_rows, |_| source.clone()),
            );
        }
        cuts
    }

    /// What was cut comes first, except that a file starts with what its reader left out.
    fn entries(&self, cuts: Vec<&Cut<'_>>, never_read: Vec<Unread>) -> Vec<Entry> {
        let cut = cuts.into_iter().flat_map(|cut| self.unread_after(cut));
        match self.reply.has_own_shape {
            true => Entry::gather(never_read.into_iter().chain(cut)),
            false => Entry::gather(cut.chain(never_read)),
        }
    }

    fn unread_after(&self, cut: &Cut<'_>) -> Vec<Unread> {
        // The source of the result as a whole is the call that is being answered, and needs the cursor.
        let is_whole_result = cut.around.is_empty() && cut.node.is_object();
        let named = if is_whole_result { Vec::new() } else { unread_after(cut) };
        if !named.is_empty() {
            return named;
        }
        let part = if cut.around.is_empty() { "this result".into() } else { cut.cursor.path.join("/") };
        let mut source = self.this_call_with(cut.cursor.clone());
        source.what = match source.call {
            Some(_) => format!("The rest of {part}"),
            None => format!("The rest of {part}; repeat the call with cursor {}", cut.cursor),
        };
        vec![source.unread(Why::Cut)]
    }

    fn this_call_with(&self, cursor: Cursor) -> Source {
        let is_short =
            |call: &&ToolCall| cost(&call.arguments, LONGEST_REPEATED_CALL) <= LONGEST_REPEATED_CALL;
        let call = self.options.call.as_ref().filter(is_short).map(|_| FollowUp::Again);
        Source { what: String::new(), call, place: Place::Cursor(cursor) }
    }

    fn source_of_rest_of_unread(&self, all: &[Entry], offset: usize) -> Source {
        let shown = Progress { offset, digest: Some(digest_of(all)) };
        self.this_call_with(Cursor { unread_shown: Some(shown), ..self.start.clone() })
    }

    /// The entries that fit `budget`. If that is not all, a last one has the call that `more` gives for their count.
    fn listed(&self, entries: &[Entry], budget: usize, more: impl Fn(usize) -> Source) -> Vec<Value> {
        let to_json = |entry: &Entry| entry.to_json(self.options.call.as_ref(), |call| self.written(call));
        let (mut listed, mut spent) = (Vec::new(), 0);
        for entry in entries.iter().map(to_json) {
            spent += cost(&entry, budget);
            if spent > budget && !listed.is_empty() {
                let what = format!("{} more unread parts", entries.len() - listed.len());
                listed.push(to_json(&Source { what, ..more(listed.len()) }.unread(Why::Cut).into()));
                break;
            }
            listed.push(entry);
        }
        listed
    }

    /// A call as this caller must make it.
    fn written(&self, ToolCall { tool, mut arguments }: ToolCall) -> Value {
        arguments.extend(self.options.extra_arguments.clone());
        json!({"tool": format!("{}{tool}", self.options.prefix), "arguments": arguments})
    }

    fn rest_of_unread(&self, all: Vec<Entry>, offset: usize) -> Draft {
        let more = |shown| self.source_of_rest_of_unread(&all, offset + shown);
        let listed =
            self.listed(all.get(offset..).unwrap_or_default(), self.options.max_tokens * 2 / 3, more);
        Draft { json: json!({"unread": listed}).to_string(), note: String::new(), unread: all }
    }

    fn cut_note(&self, cuts: &[Cursor]) -> Option<CutNote> {
        if cuts.is_empty() {
            return None;
        }
        if self.options.cursor.is_none() {
            return Some(CutNote::AfterWrite);
        }
        // Past a few, the cuts in one field or row share a cursor, which reads it from its start.
        let (exact, rest) = cuts.split_at(cuts.len().min(self.options.max_tokens / 250));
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

fn lies_in(cut: &Cut<'_>, row: &Node) -> bool {
    cut.around.iter().chain([&cut.node]).any(|node| std::ptr::eq(*node, row))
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

fn digest_of(entries: &[Entry]) -> u32 {
    digest(Vec::from_iter(entries.iter().map(|entry| &entry.source.what)))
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
