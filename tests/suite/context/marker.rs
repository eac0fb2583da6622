//! A marker anywhere in a random context is in the answer, or is reached by following `unread`.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use backlog_mcp::internal::Fault;
use backlog_mcp::internal::shapes::{self, with};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::properties::check;
use crate::support::{App, FENCED, moongift};

const MARKER: &str = "印XQZ";
const FENCED_MARKER: &str = "秘XQZ";
/// The issue, its parent and its grandparent, and two issues that it cites.
const ISSUES: [u64; 5] = [50, 51, 52, 53, 54];

/// Makes each text of a context, and plants the marker in one of them.
struct Writer {
    texts_left_before_marker: usize,
    /// The lengths of the texts, in turn.
    lengths: Vec<usize>,
    written: usize,
}

impl Writer {
    fn text(&mut self) -> String {
        let filler = "ここは要件の説明です。\n".repeat(self.lengths[self.written % self.lengths.len()]);
        let marker = if self.written == self.texts_left_before_marker { MARKER } else { "" };
        self.written += 1;
        format!("{filler}{}{marker}", self.written)
    }

    fn file(&mut self, app: &App, id: u64) -> Value {
        let text = self.text();
        let listed = shapes::attachment(id, &format!("{id}.txt"), text.len());
        app.sample.space().content.files.insert(id, text.into());
        listed
    }
}

fn build(app: &App, writer: &mut Writer, chatter: u64) {
    let url = &app.sample.url;
    app.edit("PAYROLL-1", json!({"description": FENCED_MARKER}));
    app.sample.space().content.list_mut("wikis")[2]["content"] = FENCED_MARKER.into();
    for number in ISSUES {
        let (document, wiki) = (format!("{number:032x}"), 100 + number);
        let links = format!("{url}/alias/document/{document} {url}/alias/wiki/59 {url}/view/PAYROLL-1");
        let cites = if number == 50 { "MOONGIFT-53 と MOONGIFT-54" } else { "" };
        let fields = json!({
            "parentIssueId": (number < 52).then_some(1001 + number),
            "attachments": [writer.file(app, 10 * number), writer.file(app, 10 * number + 1)],
            "customFields": [{"id": 32, "fieldTypeId": 2, "name": "補足", "value": writer.text()}],
        });
        app.add(
            "issues",
            [with(
                shapes::issue(&moongift(), number, "題", &format!("{cites} {links}\n{}", writer.text())),
                fields,
            )],
        );
        let mut comments = vec![
            shapes::comment(1, 2, 9, &format!("{url}/alias/wiki/{wiki}\n{}", writer.text())),
            shapes::change(2, 9, "description", "前の文", &writer.text()),
        ];
        comments.extend((10..10 + chatter).map(|id| shapes::comment(id, 2, 9, "了解")));
        comments.push(shapes::comment(1000, 2, 9, &writer.text()));
        app.add(&format!("issues/{}/comments", 1000 + number), comments);

        let page = shapes::wiki(&moongift(), wiki, &format!("頁{number}"), &writer.text());
        app.add("wikis", [with(page, json!({"attachments": [writer.file(app, 10 * number + 2)]}))]);
        app.add("documents", [shapes::document(&moongift(), &document, "文書", &writer.text())]);
        app.add(
            &format!("documents/{document}/comments"),
            [json!({"id": "a", "plain": "問", "replies": [{"id": "b", "plain": writer.text()}]})],
        );
    }
}

fn entries_in(value: &Value, entries: &mut Vec<Value>) {
    match value {
        Value::Array(rows) => rows.iter().for_each(|row| entries_in(row, entries)),
        Value::Object(fields) => {
            entries.extend(fields.get("unread").and_then(Value::as_array).cloned().unwrap_or_default())
        }
        _ => {}
    }
}

#[test]
fn a_marker_is_in_the_answer_or_reached_through_unread_and_a_fenced_one_never_appears() {
    // Each issue has eleven texts. A cited issue's own links are a second hop, so only its first seven count.
    let place =
        prop_oneof![4 => 0..33usize, 1 => prop::sample::select(vec![33, 35, 36, 37, 39, 44, 46, 47, 48, 50])];
    let lengths = prop::collection::vec(prop::sample::select(vec![0, 1, 1, 5, 40, 200]), 1..8);
    let budget = prop::sample::select(vec![800, 1500, 4000, 20_000]);
    let case = (place, lengths, prop::sample::select(vec![0, 8, 120]), budget, 0..6u64, any::<bool>());
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    check(40, case, |(place, lengths, chatter, max_tokens, fault_every, as_review)| {
        runtime.block_on(async {
            let app = App::start(&[FENCED, ("MAX_TOKENS", &max_tokens.to_string())]).await;
            build(&app, &mut Writer { texts_left_before_marker: place, lengths, written: 0 }, chatter);
            let requests = AtomicU64::new(0);
            app.sample.inject(move |seen| {
                let is_faulty = fault_every > 1 && requests.fetch_add(1, Relaxed) % fault_every == 1;
                // Broken JSON would be a perfectly good text file.
                let fault = match seen.path.contains("/attachments/") {
                    true => Fault::Error(400, 7),
                    false => Fault::Body(200, "[{".into()),
                };
                (is_faulty && !seen.path.ends_with("MOONGIFT-50")).then_some(fault)
            });
            let mut answer = match as_review {
                true => app.ok("get_review_context", json!({"title": "MOONGIFT-50"})).await,
                false => app.issue("MOONGIFT-50").await,
            };
            assert!(answer.requests.len() <= 30);
            app.sample.inject(|_| None);
            let (mut waiting, mut made) = (VecDeque::new(), Vec::new());
            loop {
                assert!(!answer.text.contains(FENCED_MARKER));
                // A cut may fall inside the marker.
                if answer.text.contains("XQZ") || answer.text.contains('印') {
                    return;
                }
                let mut entries = Vec::new();
                entries_in(&answer.json, &mut entries);
                for entry in entries.into_iter().filter(|entry| entry["call"].is_object()) {
                    if !made.contains(&entry["call"]) {
                        made.push(entry["call"].clone());
                        waiting.push_back(entry);
                    }
                }
                let next = waiting.pop_front().unwrap_or_else(|| panic!("lost after {}", json!(made)));
                // A link by id does not show its project until it is followed, and is then refused.
                answer = match next["call"]["arguments"]["wikiId"] == 59 {
                    true => app.refused("get_wiki", json!({"wikiId": 59}), "No such").await,
                    false => app.follow(&next).await,
                };
            }
        });
    });
}
