//! Whether an issue's context holds the passages that its change needs, on one system's design documents.

mod sections;
mod space;

use std::path::Path;

use serde::Deserialize;
use serde_json::{Value, json};
use unicode_normalization::UnicodeNormalization;

use crate::report::{Report, median};
use space::{Answer, DesignSpace};

/// A text counts by its first characters, and a design is whole if this share of its texts arrive.
const TEXT_CHARS: usize = 20;
const WHOLE_SHARE: f64 = 0.95;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Case {
    summary: String,
    title: String,
    paths: Vec<String>,
    keywords: Vec<String>,
    design_text: Vec<String>,
    attached: Vec<String>,
    rows: Vec<NeededRow>,
}

#[derive(Deserialize)]
struct NeededRow {
    cells: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Way {
    Attached,
    IssueAlone,
    Folder,
}

struct Goals {
    name: &'static str,
    whole: f64,
    rows: Option<f64>,
    tokens: f64,
    requests: usize,
}

impl Way {
    fn goals(self) -> Goals {
        match self {
            Self::Attached => {
                Goals { name: "Attached", whole: 0.9, rows: Some(0.85), tokens: 8_000.0, requests: 15 }
            }
            Self::IssueAlone => {
                Goals { name: "get_issue alone", whole: 0.8, rows: None, tokens: 10_000.0, requests: 15 }
            }
            Self::Folder => {
                Goals { name: "Below a folder", whole: 0.8, rows: Some(0.6), tokens: 10_000.0, requests: 45 }
            }
        }
    }
}

const WARM_REQUESTS: usize = 20;

/// `answers` is a folder to write each answer to.
pub async fn run(folder: &Path, answers: Option<&Path>, report: &mut Report) {
    let cases = std::fs::read_to_string(folder.join("cases.jsonl")).unwrap();
    let cases: Vec<Case> = cases.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let space = DesignSpace::start(&folder.join("files"), answers).await;
    for way in [Way::Attached, Way::IssueAlone, Way::Folder] {
        measure(&space, &cases, way, report).await;
    }
    sections::run(&space, report).await;
    revision(&space, &folder.join("revised"), report).await;
}

async fn measure(space: &DesignSpace, cases: &[Case], way: Way, report: &mut Report) {
    let (mut whole, mut rows, mut tokens, mut cold, mut warm) = (0, 0, Vec::new(), 0, 0);
    for case in cases {
        match way {
            Way::Folder => space.set_issue(&case.summary, &space.folder_url(), Vec::new()),
            _ => space.set_issue(
                &case.summary,
                "",
                case.attached.iter().map(|path| space.files.join(path)).collect(),
            ),
        }
        let title = format!("{} {}", space::KEY, case.title);
        let (tool, arguments) = match way {
            Way::IssueAlone => ("get_issue", json!({"issueKey": space::KEY})),
            _ => (
                "get_review_context",
                json!({"title": title, "files": case.paths, "keywords": case.keywords}),
            ),
        };
        let server = space.new_server().await;
        let answer = space.call(&server, tool, &arguments).await;
        cold = cold.max(answer.requests);
        if way == Way::Folder {
            warm = warm.max(space.call(&server, tool, &arguments).await.requests);
        }
        whole += usize::from(share_that_arrives(&case.design_text, &answer) >= WHOLE_SHARE);
        let lines = Vec::from_iter(strings(&answer.json).into_iter().flat_map(str::lines).map(bare));
        let arrives = |row: &&NeededRow| {
            lines.iter().any(|line| row.cells.iter().all(|cell| line.contains(&bare(cell))))
        };
        rows += case.rows.iter().filter(arrives).count();
        tokens.push(answer.tokens as f64);
    }
    let Goals { name, whole: least_whole, rows: least_rows, tokens: most_tokens, requests } = way.goals();
    let (needed, most) =
        (cases.iter().map(|case| case.rows.len()).sum::<usize>(), tokens.iter().copied().fold(0.0, f64::max));
    let holds = whole as f64 >= least_whole * cases.len() as f64;
    report.goal(
        &format!("{name}: designs whole"),
        format!("{whole} of {}", cases.len()),
        &format!("{}%", least_whole * 100.0),
        holds,
    );
    let (measure, figures) = (format!("{name}: needed rows"), format!("{rows} of {needed}"));
    match least_rows {
        Some(least) => report.goal(
            &measure,
            figures,
            &format!("{}%", least * 100.0),
            rows as f64 >= least * needed as f64,
        ),
        None => report.figure(&measure, figures),
    }
    let tokens = median(tokens);
    report.goal(
        &format!("{name}: median tokens"),
        format!("{tokens} (at most {most})"),
        &most_tokens.to_string(),
        tokens <= most_tokens,
    );
    report.goal(&format!("{name}: most requests"), cold.to_string(), &requests.to_string(), cold <= requests);
    if way == Way::Folder {
        report.goal(
            &format!("{name}: most requests, warm"),
            warm.to_string(),
            &WARM_REQUESTS.to_string(),
            warm <= WARM_REQUESTS,
        );
    }
}

/// The folder holds two versions of one file, whose names sort in their order.
async fn revision(space: &DesignSpace, folder: &Path, report: &mut Report) {
    const MOST_TOKENS: usize = 500;
    let Ok(entries) = std::fs::read_dir(folder) else { return };
    space.set_issue("定義を差し替えた", "", entries.map(|entry| entry.unwrap().path()).collect());
    let answer = space.call(&space.new_server().await, "get_issue", &json!({"issueKey": space::KEY})).await;
    let mut files = answer.json["attachments"].as_array().into_iter().flatten();
    let changes = files.find_map(|file| file.get("changes")).cloned().unwrap_or_default();
    let (tokens, count) =
        (space::tokens(&changes.to_string()), |side: &str| changes[side].as_array().map_or(0, Vec::len));
    let figures = format!(
        "{} removed and {} added rows in {tokens} tokens, of {}",
        count("removed"),
        count("added"),
        answer.tokens
    );
    report.goal(
        "A revision's changes",
        figures,
        &MOST_TOKENS.to_string(),
        count("added") > 0 && tokens <= MOST_TOKENS,
    );
}

fn share_that_arrives(texts: &[String], answer: &Answer) -> f64 {
    let shown = bare(&strings(&answer.json).concat());
    let arrives = |text: &&String| shown.contains(&String::from_iter(bare(text).chars().take(TEXT_CHARS)));
    texts.iter().filter(arrives).count() as f64 / texts.len().max(1) as f64
}

/// Without regard to width and white space, of which `<br>` is one kind.
fn bare(text: &str) -> String {
    text.replace("<br>", "").nfkc().filter(|c| !c.is_whitespace()).collect()
}

fn strings(value: &Value) -> Vec<&str> {
    match value {
        Value::String(text) => vec![text],
        Value::Array(rows) => rows.iter().flat_map(strings).collect(),
        Value::Object(fields) => fields.values().flat_map(strings).collect(),
        _ => Vec::new(),
    }
}
