//! `backlog-mcp check --assumptions`, against the sample space in each of its readings.

use backlog_mcp::internal::{API_KEY, Fault, Matching, Readings, Sample};
use serde_json::json;
use tokio::io::{AsyncBufReadExt, BufReader};

use crate::support::program::{command, run};

const CHECK: [&str; 2] = ["check", "--assumptions"];

struct Table {
    passed: bool,
    printed: String,
}

impl Table {
    async fn of(sample: &Sample, projects: &str) -> Self {
        let settings = [
            ("BACKLOG_DOMAIN", sample.url.as_str()),
            ("BACKLOG_API_KEY", API_KEY),
            ("BACKLOG_PROJECTS", projects),
        ];
        let (passed, printed, _) = run(&CHECK, &settings).await;
        Self { passed, printed }
    }

    /// Each question with its answer.
    fn rows(&self) -> Vec<[&str; 2]> {
        let lines = self.printed.lines().filter(|line| line.starts_with('|')).skip(2);
        lines
            .map(|line| line.trim_matches('|').split_once('|').unwrap())
            .map(|row| [row.0.trim(), row.1.trim()])
            .collect()
    }

    fn answers(&self, topic: &str) -> Vec<&str> {
        self.rows()
            .into_iter()
            .filter(|[question, _]| question.contains(topic))
            .map(|[_, answer]| answer)
            .collect()
    }
}

#[tokio::test]
async fn each_reading_changes_its_own_answers_and_no_others() {
    let usual = Table::of(&Sample::start().await.unwrap(), "").await;
    let manual = std::fs::read_to_string("docs/first-run.md").unwrap();
    assert_eq!(usual.rows(), Table { passed: true, printed: between(&manual, "```text", "```") }.rows());
    assert!(usual.passed && usual.rows().len() == 11, "{}", usual.printed);

    let default = Readings::default();
    let and = Matching::And;
    let cases: [(Readings, Matching, &[[&str; 2]]); 10] = [
        (default, Matching::Or, &[["several words", "any one is enough"]]),
        (default, Matching::Phrase, &[["several words", "they are one phrase"]]),
        (
            Readings { keyword_matches_inside_words: false, ..default },
            and,
            &[["English word", "does not match"], ["Japanese word", "does not match"]],
        ),
        (Readings { keyword_folds_width: true, ..default }, and, &[["full-width", "matches"]]),
        (Readings { keyword_matches_comments: false, ..default }, and, &[["comment", "does not match"]]),
        (Readings { needs_project_ids: true, ..default }, and, &[["projectId[]", "required"]]),
        (
            Readings { inclusive_id_bounds: true, ..default },
            and,
            &[["minId", "includes that id"], ["maxId", "includes that id"]],
        ),
        (Readings { wiki_list_has_bodies: false, ..default }, and, &[["wiki", "leaves the pages' text out"]]),
        (Readings { document_json_is_object: true, ..default }, and, &[["json", "an object"]]),
        (
            Readings { downloads_redirect: true, ..default },
            and,
            &[["download", "redirects, so this server cannot read files"]],
        ),
    ];
    for (readings, matching, changes) in cases {
        let sample = Sample::start().await.unwrap();
        sample.space().readings = readings;
        sample.space().matching = matching;
        let mut expected = usual.rows();
        for [topic, answer] in changes {
            let row = expected.iter_mut().find(|[question, _]| question.contains(topic)).unwrap();
            assert_ne!(row[1], *answer);
            row[1] = answer;
        }
        for projects in ["", "MOONGIFT"] {
            let table = Table::of(&sample, projects).await;
            assert_eq!((table.passed, table.rows()), (true, expected.clone()), "{projects}");
        }
    }
}

fn between(text: &str, start: &str, end: &str) -> String {
    text.split_once(start).unwrap().1.split_once(end).unwrap().0.to_owned()
}

#[tokio::test]
async fn it_only_reads_within_a_free_plans_limits_and_counts_its_requests() {
    let sample = Sample::start().await.unwrap();
    sample.space().limits = Some([60, 20, 0]);
    let table = Table::of(&sample, "").await;
    let requests = sample.take_requests();
    assert!(table.passed && requests.iter().all(|seen| seen.method == "GET"), "{}", table.printed);
    assert!(table.printed.contains(&format!("\n{} requests", requests.len())), "{}", table.printed);
}

#[tokio::test]
async fn it_waits_before_it_would_use_up_the_minutes_searches() {
    let sample = Sample::start().await.unwrap();
    sample.space().limits = Some([600, 6, 0]);
    let space = [("BACKLOG_DOMAIN", sample.url.as_str()), ("BACKLOG_API_KEY", API_KEY)];
    let mut check = command(&CHECK, &space).spawn().unwrap();
    let said = BufReader::new(check.stderr.as_mut().unwrap()).lines().next_line().await.unwrap();
    assert!(said.is_some_and(|line| line.contains("Waiting")));
    tokio::time::sleep(std::time::Duration::from_millis(1500)).await;
    assert_eq!(sample.take_requests().iter().filter(|seen| seen.path == "issues").count(), 4);
}

#[tokio::test]
async fn a_space_with_too_little_data_is_told_what_it_needs() {
    let sample = Sample::start().await.unwrap();
    for list in ["wikis", "documents"] {
        sample.space().content.list_mut(list).clear();
    }
    sample.space().content.list_mut("issues").truncate(1);
    sample.space().content.list_mut("issues")[0]["summary"] = json!("x");
    sample.space().content.list_mut("issues")[0]["description"] = json!(null);
    let table = Table::of(&sample, "").await;
    let settled: Vec<_> =
        table.rows().into_iter().filter(|row| !row[1].starts_with("too little data")).collect();
    assert_eq!((table.passed, settled), (true, vec![["projectId[] in a search of issues", "optional"]]));
}

#[tokio::test]
async fn a_search_that_finds_nothing_or_everything_settles_nothing() {
    let sample = Sample::start().await.unwrap();
    let every_issue = json!(sample.space().content.list("issues")).to_string();
    for (answer, why) in
        [("[]".to_owned(), "not found even by a whole word"), (every_issue, "a word that it lacks")]
    {
        sample.inject(move |seen| seen.get("keyword").map(|_| Fault::Body(200, answer.clone())));
        let table = Table::of(&sample, "").await;
        let answers = table.answers("keyword");
        assert!(answers.len() == 5 && answers.iter().all(|answer| answer.contains(why)), "{}", table.printed);
    }
}

#[tokio::test]
async fn a_fault_fails_its_own_row_and_the_table_quotes_nothing_of_the_space() {
    let sample = Sample::start().await.unwrap();
    let refusal = json!({"errors": [{"code": 7, "message": "MOONGIFT の機密"}]}).to_string();
    sample.inject(move |seen| match seen.path.as_str() {
        "documents" => Some(Fault::Body(400, refusal.clone())),
        path if path.contains("attachments") => Some(Fault::Error(403, 5)),
        _ => None,
    });
    let table = Table::of(&sample, "").await;
    assert_eq!(table.answers("json"), ["FAILED: backlog_refused (InvalidRequest)"]);
    assert_eq!(table.answers("download"), ["cannot tell: the plan or the user's role rules it out"]);
    assert!(!table.passed && table.answers("minId") == ["leaves that id out"], "{}", table.printed);
    let names_the_space = ["MOONGIFT", "127.0.0.1"].iter().any(|name| table.printed.contains(name));
    assert!(table.printed.is_ascii() && !names_the_space, "{}", table.printed);
}
