//! The function and Nulab's server in turn, against one sample space.

use std::hint::black_box;
use std::io::{Cursor, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use backlog_mcp::internal::{Candidate, Fault, Pool, Query, Sample};
use serde_json::{Value, json};

use crate::function::{self, Function};
use crate::listen::{self, Tls};
use crate::nulab::Nulab;
use crate::process::{cpu_millis, peak_megabytes};
use crate::report::{Report, median, millis};

const STARTS: usize = 21;
const WARM_UP: usize = 200;
const CALLS: usize = 2000;
/// The two servers take turns of this many calls, so that a busy spell on the machine slows both.
const TURN: usize = 100;

struct Stage<'a> {
    bootstrap: &'a Path,
    sample: Sample,
    tls: Tls,
    /// The URLs of the space and of Secrets Manager.
    plain: [String; 2],
    secure: [String; 2],
}

pub async fn run(bootstrap: &Path, report: &mut Report) {
    let (sample, tls) = (Sample::start().await.unwrap(), Tls::new());
    let plain = [sample.url.clone(), listen::plain(function::secrets()).await];
    let secure = [tls.serve(sample.router()).await, tls.serve(function::secrets()).await];
    let stage = Stage { bootstrap, sample, tls, plain, secure };
    stage.start_up(report).await;
    stage.zip(report);
    stage.round_trips(report).await;
    stage.warm_calls(report).await;
    stage.ranking(report);
}

/// Milliseconds from the start of the process to its first tool answer.
async fn first_answer(mut function: Function) -> f64 {
    function.call("get_myself", &json!({})).await;
    let taken = millis(function.started);
    function.child.kill().await.unwrap();
    taken
}

impl Stage<'_> {
    async fn function(&self, [space, secrets]: &[String; 2], settings: &[(&str, &str)]) -> Function {
        Function::start(self.bootstrap, space, secrets, settings).await
    }

    /// With no setting but the template's. Every comparison with Nulab's server uses this.
    async fn as_deployed(&self) -> Function {
        self.function(&self.plain, &[]).await
    }

    /// No public CA signs for loopback, so TLS can be timed only as an Enterprise space would set it up.
    async fn with_private_ca(&self) -> Function {
        self.function(&self.secure, &[("SSL_CERT_FILE", self.tls.roots.to_str().unwrap())]).await
    }

    async fn start_up(&self, report: &mut Report) {
        let mut times = [const { Vec::new() }; 3];
        for _ in 0..STARTS {
            times[0].push(first_answer(self.as_deployed().await).await);
            times[1].push(first_answer(self.with_private_ca().await).await);
            let started = Instant::now();
            let mut nulab = Nulab::start(&self.sample.url).await;
            nulab.call("get_myself", &json!({})).await;
            times[2].push(millis(started));
            nulab.child.kill().await.unwrap();
        }
        let [ours, secure, theirs] = times.map(median);
        let figures = format!("{ours:.1} ms; Nulab's {theirs:.0} ms; {:.0} times faster", theirs / ours);
        report.goal("Process start to the first tool answer", figures, "90 times", theirs >= 90.0 * ours);
        let figures = format!("{secure:.1} ms; {:+.1} ms", secure - ours);
        report.goal(
            "The same, with TLS to both and a private CA",
            figures,
            "within 10 ms",
            secure - ours <= 10.0,
        );
    }

    /// The CPU of a call and the peak memory, ours and then Nulab's.
    async fn cost_of(&self, calls: &[(&str, Value)]) -> [(f64, f64); 2] {
        let mut function = self.as_deployed().await;
        let mut nulab = Nulab::start(&self.sample.url).await;
        let mut cpu = [0.0; 2];
        for count in [WARM_UP, CALLS] {
            let before = [&function.child, &nulab.child].map(cpu_millis);
            for _ in 0..count / TURN {
                for (tool, arguments) in calls.iter().cycle().take(TURN) {
                    function.call(tool, arguments).await;
                }
                for (tool, arguments) in calls.iter().cycle().take(TURN) {
                    nulab.call(tool, arguments).await;
                }
            }
            cpu = [cpu_millis(&function.child) - before[0], cpu_millis(&nulab.child) - before[1]];
        }
        [(cpu[0], &function.child), (cpu[1], &nulab.child)]
            .map(|(cpu, child)| (cpu / CALLS as f64, peak_megabytes(child)))
    }

    async fn warm_calls(&self, report: &mut Report) {
        let beside = |ours: f64, theirs: f64, unit: &str| {
            format!("{ours:.2} {unit}; Nulab's {theirs:.2} {unit}; ratio {:.3}", ours / theirs)
        };
        let review = [
            ("get_project_list", json!({})),
            ("get_myself", json!({})),
            ("get_issues", json!({"keyword": "bookmarks", "count": 10})),
            ("get_issue", json!({"issueKey": "MOONGIFT-3"})),
        ];
        let [(cpu, memory), (their_cpu, their_memory)] = self.cost_of(&review).await;
        report.figure("CPU per warm call, where get_issue reads three files", beside(cpu, their_cpu, "ms"));
        report.figure("Peak memory, where get_issue reads three files", beside(memory, their_memory, "MB"));

        // The goals are for calls without files, which Nulab's server does not read.
        for issue in self.sample.space().content.list_mut("issues") {
            (issue["attachments"], issue["sharedFiles"]) = (json!([]), json!([]));
        }
        let [(cpu, memory), (their_cpu, their_memory)] = self.cost_of(&review).await;
        let figures = beside(cpu, their_cpu, "ms");
        report.goal("CPU per warm call, over CodeRabbit's four", figures, "half", cpu <= their_cpu / 2.0);
        let [(cpu, _), (their_cpu, _)] = self.cost_of(&review[1..2]).await;
        report.figure("CPU per warm get_myself, the same work in both", beside(cpu, their_cpu, "ms"));
        let figures = beside(memory, their_memory, "MB");
        report.goal("Peak memory, over CodeRabbit's four", figures, "a tenth", memory <= their_memory / 10.0);
    }

    fn zip(&self, report: &mut Report) {
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        zip.start_file("bootstrap", zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(&std::fs::read(self.bootstrap).unwrap()).unwrap();
        let megabytes = zip.finish().unwrap().into_inner().len() as f64 / 1e6;
        report.goal("Deployment zip", format!("{megabytes:.2} MB"), "16 MB", megabytes <= 16.0);
    }

    /// With every answer equally late, the time of a cold call counts its round trips.
    async fn round_trips(&self, report: &mut Report) {
        const DELAY: Duration = Duration::from_millis(300);
        self.sample.inject(|_| Some(Fault::Delay(DELAY)));
        self.sample.take_requests();
        let mut function = self.function(&self.plain, &[("BACKLOG_CONCURRENCY", "8")]).await;
        function.call("get_issue", &json!({"issueKey": "MOONGIFT-3"})).await;
        let trips = function.started.elapsed().div_duration_f64(DELAY).floor();
        self.sample.inject(|_| None);
        let figures = format!("{trips} round trips for {} requests", self.sample.take_requests().len());
        report.goal("get_issue with full context, BACKLOG_CONCURRENCY=8", figures, "three", trips <= 3.0);
    }

    /// Each candidate's body is the sample's Japanese and English descriptions, from a different start.
    fn ranking(&self, report: &mut Report) {
        const CHARS: usize = 1000;
        let issues = self.sample.space().content.list("issues").to_vec();
        let text = |at: usize, field: &str| issues[at % issues.len()][field].as_str().unwrap();
        let bodies = [CHARS, 10 * CHARS].map(|chars| {
            let body = |first| (first..).flat_map(|at| text(at, "description").chars()).take(chars).collect();
            (0..400).map(body).collect::<Vec<String>>()
        });
        // The sizes take turns, so that a busy spell on the machine slows both.
        let mut times = [const { Vec::new() }; 2];
        for _ in 0..21 {
            for (bodies, times) in bodies.iter().zip(&mut times) {
                let started = Instant::now();
                let query =
                    Query::parse("feat(api): ブックマーク一覧にページングを追加 and retry failed exports");
                let mut pool = Pool::new(&query);
                for (at, body) in bodies.iter().enumerate() {
                    pool.add(&Candidate { title: text(at, "summary"), body, ..Candidate::default() });
                }
                for row in pool.ranked().into_iter().take(10) {
                    black_box(pool.excerpt(&bodies[row.at], 160));
                }
                times.push(millis(started));
            }
        }
        let [real, tenfold] = times.map(median);
        report.goal(
            "Ranking 400 candidates of 1,000 characters",
            format!("{real:.1} ms"),
            "15 ms",
            real < 15.0,
        );
        let figures = format!("{tenfold:.1} ms; {:.1} times as long", tenfold / real);
        report.goal("The same at ten times the text", figures, "linear", tenfold <= 11.0 * real);
    }
}
