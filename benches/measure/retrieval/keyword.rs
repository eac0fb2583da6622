//! How often `get_issues` finds the linked issue from a title, and in how many tokens.

use backlog_mcp::internal::Matching;
use serde_json::{Value, json};

use super::trial::{Title, Trial};
use crate::nulab::Nulab;
use crate::report::Report;
use crate::served::blocks;

const TOKEN_SEARCHES: usize = 200;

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

impl Trial {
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

pub async fn run(trial: &Trial, report: &mut Report) {
    println!("get_issues on {}. In the first ten / first:", trial.name);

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
