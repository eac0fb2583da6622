//! A bounded run of mixed calls against `serve`, while one in twenty of Backlog's answers is faulty.

use std::cell::{Cell, RefCell};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use backlog_mcp::internal::{Fault, Sample, shapes};
use futures_util::future::join_all;
use serde_json::{Value, json};

use crate::process::{peak_megabytes, resident_megabytes};
use crate::report::{Report, median, millis};
use crate::served::{Served, blocks};

/// Connections and their buffers build up through the first round. Later ones show a leak.
const ROUNDS: usize = 3;
const ROUND: usize = 20_000;
const CALLS: usize = ROUNDS * ROUND;
const CLIENTS: usize = 32;
const ISSUES: u64 = 150;
/// Past the server's own deadline.
const HANG: Duration = Duration::from_secs(27);

/// The same sequence on every run.
fn dice(throw: u64) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(throw)
}

/// Left out are a 429, after which the server rightly asks nothing for a minute, and an endless body,
/// whose 16 MiB the allocator may keep, which would hide a leak.
fn fault(dice: u64) -> Option<Fault> {
    Some(match dice % 10_000 {
        0..2 => Fault::Stall,
        2..4 => Fault::Trickle,
        4..130 => Fault::Hangup,
        130..260 => Fault::Error(500, 1),
        260..340 => Fault::Body(503, "<html>メンテナンス中</html>".into()),
        340..420 => Fault::Body(200, r#"[{"id": 1, "summ"#.into()),
        420..500 => Fault::Redirect("/login".into()),
        _ => return None,
    })
}

/// A word that only this issue holds.
fn mark(number: u64) -> String {
    format!("mark{number:04}x")
}

/// A call, and what its answer must hold.
fn call(id: usize) -> (&'static str, Value, String) {
    let number = 1 + dice(!(id as u64)) % ISSUES;
    let key = format!("SOAK-{number}");
    match id % 8 {
        0 => ("get_myself", json!({}), "Review Bot".into()),
        1 => ("get_project_list", json!({}), "SOAK".into()),
        2 => ("get_issues", json!({"keyword": format!("[{key}] fix")}), mark(number)),
        3 => ("get_issues", json!({"keyword": format!("{} の修正", mark(number))}), mark(number)),
        4 => ("get_issue_comments", json!({"issueKey": key}), mark(number)),
        5 => ("get_review_context", json!({"branch": format!("feature/{key}")}), mark(number)),
        6 => ("get_issue", json!({"issueKey": key}), mark(number)),
        _ => ("get_issue", json!({"issueKey": "MOONGIFT-3"}), "受け入れ条件".into()),
    }
}

async fn faulty_space() -> (Sample, Arc<[AtomicU64; 2]>) {
    let sample = Sample::start().await.unwrap();
    let project = shapes::project(103, "SOAK", "");
    sample.space().content.add_project(&project, &[1]);
    for number in 1..=ISSUES {
        let issue = shapes::issue(&project, number, &mark(number), "負荷をかけても答えが混ざらないこと。");
        let content = &mut sample.space().content;
        content
            .add(&format!("issues/{}/comments", issue["id"]), [shapes::comment(number, 2, 9, &mark(number))]);
        content.add("issues", [issue]);
    }
    let counts = Arc::new([const { AtomicU64::new(0) }; 2]);
    let counted = counts.clone();
    sample.inject(move |_| {
        let [requests, faults] = &*counted;
        fault(dice(requests.fetch_add(1, Relaxed))).inspect(|_| _ = faults.fetch_add(1, Relaxed))
    });
    (sample, counts)
}

pub async fn run(report: &mut Report) {
    let (sample, counts) = faulty_space().await;
    let server = Served::start(&sample.url).await;
    let [next, failed, hung, crossed] = [const { Cell::new(0) }; 4];
    let (times, memory) = (RefCell::new(Vec::new()), RefCell::new(Vec::new()));
    let client = async |_| {
        while next.get() < CALLS {
            let id = next.replace(next.get() + 1);
            let ((tool, arguments, expected), started) = (call(id), Instant::now());
            let Ok(response) = tokio::time::timeout(HANG, server.call(id, tool, &arguments)).await else {
                hung.update(|count| count + 1);
                continue;
            };
            times.borrow_mut().push(millis(started));
            let (text, is_error) = (blocks(&response)[0], response["result"]["isError"] == true);
            failed.update(|count| count + usize::from(is_error));
            let has_anothers = text.match_indices("mark0").any(|(at, _)| !text[at..].starts_with(&expected));
            if response["id"] != id || has_anothers || !(is_error || text.contains(&expected)) {
                eprintln!("{tool} {arguments}: {response}");
                crossed.update(|count| count + 1);
            }
            if id % 100 == 0 {
                memory.borrow_mut().push(resident_megabytes(&server.child));
            }
        }
    };
    let started = Instant::now();
    join_all((0..CLIENTS).map(client)).await;

    let [requests, faults] = counts.each_ref().map(|count| count.load(Relaxed));
    report.figure(
        "Calls",
        format!("{CALLS} from {CLIENTS} clients in {:.0} s", started.elapsed().as_secs_f64()),
    );
    report.figure("Backlog's answers", format!("{requests}, of which {faults} faulty"));
    report.figure("Calls that ended in an error message", failed.get().to_string());
    let times = times.into_inner();
    let slowest = times.iter().copied().fold(0.0, f64::max) / 1e3;
    report.figure("Time of a call", format!("median {:.0} ms, slowest {slowest:.1} s", median(times)));
    report.goal("Hangs", hung.get().to_string(), "none", hung.get() == 0);
    report.goal("Crossed or wrong answers", crossed.get().to_string(), "none", crossed.get() == 0);
    let memory = memory.into_inner();
    let lowest = |round: &[f64]| round.iter().copied().fold(f64::MAX, f64::min);
    let floors: Vec<_> = memory.chunks(memory.len().div_ceil(ROUNDS)).map(lowest).collect();
    let figures = format!("{floors:.1?} MB; peak {:.0} MB", peak_megabytes(&server.child));
    report.goal("Least memory in each 20,000 calls", figures, "no growth", floors[2] <= 1.1 * floors[1]);
}
