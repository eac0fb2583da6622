//! How often `get_issues` finds the issue that a commit's author linked. docs/performance.md has the format.

use std::path::Path;

use backlog_mcp::internal::{Content, Matching, Sample, shapes};
use chrono::{DateTime, SecondsFormat};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::nulab::Nulab;
use crate::report::Report;
use crate::served::{Served, blocks};

const TOKEN_SEARCHES: usize = 200;

#[derive(Deserialize)]
struct Issue {
    key: String,
    summary: String,
    description: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Title {
    title: String,
    title_without_key: String,
    issue: String,
    /// The highest issue number that existed at the time.
    newest: u64,
}

impl Title {
    fn longest_word(&self) -> &str {
        let words = self.title_without_key.split(|c: char| !c.is_alphanumeric());
        words.rev().max_by_key(|word| word.chars().count()).unwrap_or_default()
    }
}

/// Percentages of the titles, and searches a title.
#[derive(Default)]
struct Score {
    in_ten: f64,
    first: f64,
    searches: f64,
}

struct Trial {
    sample: Sample,
    server: Served,
    /// Oldest first.
    issues: Vec<Value>,
    titles: Vec<Title>,
}

fn lines<T: DeserializeOwned>(file: &Path) -> Vec<T> {
    let text = std::fs::read_to_string(file).unwrap_or_else(|error| panic!("{}: {error}", file.display()));
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

impl Trial {
    async fn load(folder: &Path) -> Self {
        let issues: Vec<Issue> = lines(&folder.join("issues.jsonl"));
        let project = shapes::project(101, issues[0].key.rsplit_once('-').unwrap().0, "");
        // The data has no dates, so an issue's number stands for its age.
        let shaped = |issue: &Issue| {
            let number: u64 = issue.key.rsplit_once('-').unwrap().1.parse().unwrap();
            let time = DateTime::from_timestamp(1_700_000_000 + 3600 * number as i64, 0).unwrap();
            let time = time.to_rfc3339_opts(SecondsFormat::Secs, true);
            let description = issue.description.as_deref().unwrap_or_default();
            let issue = shapes::issue(&project, number, &issue.summary, description);
            shapes::with(issue, json!({"created": time, "updated": time}))
        };
        let mut issues: Vec<_> = issues.iter().map(shaped).collect();
        issues.sort_by_key(|issue| issue["keyId"].as_u64());
        let mut titles: Vec<Title> = lines(&folder.join("titles.jsonl"));
        titles.sort_by_key(|title| title.newest);

        let sample = Sample::start().await.unwrap();
        sample.space().content = Content::default();
        sample.space().content.add_project(&project, &[1]);
        Self { server: Served::start(&sample.url).await, sample, issues, titles }
    }

    /// Makes the space hold the issues that existed when the title was written.
    fn go_to(&self, title: &Title) {
        let existing = self.issues.partition_point(|issue| issue["keyId"].as_u64() <= Some(title.newest));
        let mut space = self.sample.space();
        let held = space.content.list_mut("issues");
        held.truncate(existing);
        held.extend_from_slice(&self.issues[held.len()..existing]);
    }

    /// The keys found, and the answer's text. A `sort` has the keyword passed to Backlog as it is.
    async fn search(&self, keyword: &str, sort: Option<&str>) -> (Vec<Value>, String) {
        let arguments = json!({"keyword": keyword, "count": 10, "sort": sort});
        let response = self.server.call(1, "get_issues", &arguments).await;
        let blocks = blocks(&response);
        let rows: Vec<Value> = serde_json::from_str(blocks[0]).unwrap_or_else(|_| panic!("{response}"));
        (rows.iter().map(|row| row["issueKey"].clone()).collect(), blocks.concat())
    }

    async fn score(&self, keyword: fn(&Title) -> &str, sort: Option<&str>) -> Score {
        let (mut score, share) = (Score::default(), 1.0 / self.titles.len() as f64);
        for title in &self.titles {
            self.go_to(title);
            let place = self.search(keyword(title), sort).await.0.iter().position(|key| *key == title.issue);
            let searches = self.sample.take_requests().iter().filter(|seen| seen.is_search()).count();
            score.in_ten += 100.0 * share * f64::from(place.is_some());
            score.first += 100.0 * share * f64::from(place == Some(0));
            score.searches += share * searches as f64;
        }
        score
    }

    /// Our score, that of pass-through, and both as text.
    async fn compare(&self, keyword: fn(&Title) -> &str) -> (Score, Score, String) {
        let (ours, plain) = (self.score(keyword, None).await, self.score(keyword, Some("updated")).await);
        let figures = format!(
            "{:.1}% / {:.1}% in {:.1} searches; pass-through {:.1}% / {:.1}%",
            ours.in_ten, ours.first, ours.searches, plain.in_ten, plain.first
        );
        (ours, plain, figures)
    }

    /// The mean tokens of our answer and of Nulab's, over the one-word searches that fill ten rows in both.
    async fn tokens(&self) -> (f64, f64) {
        let mut nulab = Nulab::start(&self.sample.url).await;
        let (mut ours, mut theirs, mut searches) = (0, 0, 0);
        for title in self.titles.iter().step_by(self.titles.len().div_ceil(TOKEN_SEARCHES)) {
            self.go_to(title);
            let (keys, our_text) = self.search(title.longest_word(), None).await;
            let their_text =
                nulab.call("get_issues", &json!({"keyword": title.longest_word(), "count": 10})).await;
            if keys.len() == 10 && their_text.matches("\"issueKey\"").count() == 10 {
                ours += bpe_openai::o200k_base().count(&our_text);
                theirs += bpe_openai::o200k_base().count(&their_text);
                searches += 1;
            }
        }
        (ours as f64 / f64::from(searches), theirs as f64 / f64::from(searches))
    }
}

pub async fn run(folder: &Path, report: &mut Report) {
    let trial = Trial::load(folder).await;
    println!("{} titles, {} issues. In the first ten / first:", trial.titles.len(), trial.issues.len());

    let (ours, _, figures) = trial.compare(|title| &title.title).await;
    report.goal("Title with its key", figures, "first 99%", ours.first >= 99.0);

    for matching in [Matching::And, Matching::Or, Matching::Phrase] {
        trial.sample.space().matching = matching;
        let (ours, _, figures) = trial.compare(|title| &title.title_without_key).await;
        let holds = ours.in_ten >= 78.0 && ours.first >= 54.0;
        report.goal(
            &format!("Title without its key, words read as {matching:?}"),
            figures,
            "78% / 54%",
            holds,
        );
    }

    trial.sample.space().matching = Matching::And;
    let (ours, plain, figures) = trial.compare(Title::longest_word).await;
    let holds = ours.in_ten >= plain.in_ten && ours.first >= 1.5 * plain.first;
    report.goal("The title's longest word", figures, "no worse / 1.5 times", holds);

    let (ours, theirs) = trial.tokens().await;
    let figures = format!("{ours:.0}; Nulab's {theirs:.0}; ratio {:.3}", ours / theirs);
    report.goal("Tokens (o200k) of a ten-row search", figures, "a fifth", ours <= theirs / 5.0);
}
