//! The function's time and peak memory on huge things, at a quarter of the size and then whole.

use std::path::Path;
use std::time::Instant;

use backlog_mcp::internal::{Content, Sample, shapes};
use serde_json::{Value, json};

use crate::function::{self, Function};
use crate::listen;
use crate::process::peak_megabytes;
use crate::report::{Report, median, millis};

const LINE: &str = "一覧は保存日時の新しい順に並べる。Sort the list by the date saved.\n";

struct Case {
    name: &'static str,
    size: u64,
    fill: fn(&mut Content, u64),
    call: (&'static str, Value),
}

fn project() -> Value {
    shapes::project(101, "MOONGIFT", "")
}

fn text(bytes: u64) -> String {
    LINE.repeat(bytes as usize / LINE.len())
}

/// An editor tree, as an object. Fifty of 250 rows are 12 MiB.
fn table(rows: u64) -> Value {
    let paragraph = json!({"type": "paragraph", "content": [{"type": "text", "text": "値"}]});
    let cell = json!({"type": "tableCell", "attrs": {"colspan": 1, "rowspan": 1, "colwidth": null}, "content": [paragraph]});
    let row = json!({"type": "tableRow", "content": vec![cell; 7]});
    json!({"type": "doc", "content": [{"type": "table", "content": vec![row; rows as usize]}]})
}

fn cases() -> [Case; 6] {
    let get_issue = |key: &str| ("get_issue", json!({"issueKey": key}));
    [
        Case {
            name: "A 2 MB description",
            size: 2_000_000,
            fill: |content, size| content.add("issues", [shapes::issue(&project(), 50, "長い", &text(size))]),
            call: get_issue("MOONGIFT-50"),
        },
        Case {
            name: "5,000 comments",
            size: 5000,
            fill: |content, size| {
                content.add("issues/1009/comments", (1..=size).map(|id| shapes::comment(id, 2, 9, LINE)));
            },
            call: get_issue("MOONGIFT-9"),
        },
        Case {
            name: "10,000 wiki pages",
            size: 10_000,
            fill: |content, size| {
                let page = |id| shapes::wiki(&project(), 100 + id, &format!("議事録/{id}"), "");
                content.add("wikis", (0..size).map(page));
            },
            call: ("get_wiki_pages", json!({"projectId": 101})),
        },
        Case {
            name: "500 projects",
            size: 500,
            fill: |content, size| {
                content.add(
                    "projects",
                    (200..200 + size).map(|id| shapes::project(id, &format!("P{id}"), "案件")),
                );
            },
            call: ("get_project_list", json!({})),
        },
        Case {
            name: "A search of 400 issues of 100 KB each",
            size: 100_000,
            fill: |content, size| {
                content.add(
                    "issues",
                    (100..500).map(|number| shapes::issue(&project(), number, "長い", &text(size))),
                );
            },
            call: ("get_issues", json!({"keyword": "sort"})),
        },
        Case {
            name: "Three searches of 50 documents with a 250-row table",
            size: 250,
            fill: |content, size| {
                let document = |number: u64| {
                    let word = ["invoice", "warehouse", "shipment"][number as usize % 3];
                    shapes::with(
                        shapes::document(&project(), &format!("{number:032x}"), word, LINE),
                        json!({"json": table(size)}),
                    )
                };
                content.add("documents", (0..150).map(document));
            },
            call: ("search_docs", json!({"keyword": "invoice warehouse shipment", "projectKey": "MOONGIFT"})),
        },
    ]
}

pub async fn run(bootstrap: &Path, report: &mut Report) {
    let secrets = listen::plain(function::secrets()).await;
    for Case { name, size, fill, call: (tool, arguments) } in cases() {
        let start = async |size| {
            let sample = Sample::start().await.unwrap();
            fill(&mut sample.space().content, size);
            (Function::start(bootstrap, &sample.url, &secrets, &[]).await, sample, Vec::new())
        };
        let mut runs = [start(size / 4).await, start(size).await];
        // The sizes take turns, so that a busy spell on the machine slows both.
        for _ in 0..9 {
            for (function, _, times) in &mut runs {
                let started = Instant::now();
                function.call(tool, &arguments).await;
                times.push(millis(started));
            }
        }
        let [(small_time, small_memory), (time, memory)] =
            runs.map(|(function, _, times)| (median(times), peak_megabytes(&function.child)));
        let figures =
            format!("{time:.0} ms, {memory:.0} MB; a quarter: {small_time:.0} ms, {small_memory:.0} MB");
        // Four times the size may take six times as long, for noise. The square would be sixteen.
        report.goal(name, figures, "linear, within 100 MB", memory < 100.0 && time <= 6.0 * small_time);
    }
}
