//! How often `get_review_context` finds the linked issue without its key, and how far `likely` can be trusted.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde_json::{Value, json};

use super::trial::{Title, Trial};
use crate::report::Report;
use crate::served::blocks;

/// For the published sets: the percentages to reach in the first five, and first.
const GOALS: [(&str, f64, f64); 4] = [
    ("springxd", 83.0, 66.0),
    ("commandmate, en", 83.0, 63.0),
    ("commandmate, ja", 92.0, 82.0),
    ("befold, ja", 95.0, 85.0),
];

/// What happened to one pull request.
#[derive(Clone, Copy)]
struct Outcome {
    /// Of the linked issue among the rows.
    place: Option<usize>,
    is_likely: bool,
    /// With the linked issue removed, where any `likely` is wrong.
    is_likely_without_it: bool,
    searches: usize,
}

struct Outcomes<'a>(&'a [Outcome]);

impl Outcomes<'_> {
    fn percent(&self, holds: impl Fn(&Outcome) -> bool) -> f64 {
        100.0 * self.0.iter().filter(|outcome| holds(outcome)).count() as f64 / self.0.len() as f64
    }

    fn within(&self, rows: usize) -> f64 {
        self.percent(|outcome| outcome.place.is_some_and(|place| place < rows))
    }

    /// The percentages that get a `likely`, of those that are right, and that get one without their issue.
    fn verdicts(&self) -> [f64; 3] {
        let likely = self.percent(|outcome| outcome.is_likely);
        let right = self.percent(|outcome| outcome.is_likely && outcome.place == Some(0));
        [likely, 100.0 * right / likely, self.percent(|outcome| outcome.is_likely_without_it)]
    }
}

async fn rows(trial: &Trial, title: &Title, author: Option<&str>) -> Vec<Value> {
    let arguments = json!({"title": title.title_without_key, "branch": title.branch, "body": title.body, "files": title.paths, "author": author});
    let response = trial.server.call(1, "get_review_context", &arguments).await;
    // The title may hold the key of some other issue, which the set lacks.
    if blocks(&response)[0].starts_with("Nothing was found") {
        return Vec::new();
    }
    serde_json::from_str(blocks(&response)[0]).unwrap_or_else(|_| panic!("{response}"))
}

async fn outcome(trial: &Trial, title: &Title, author: Option<&str>) -> Outcome {
    let has_likely = |rows: &[Value]| rows.iter().any(|row| row["match"] == "likely");
    trial.go_to(title);
    trial.replay_states_before(title);
    let without_it = trial.without_issue_of(title, rows(trial, title, author)).await;
    trial.sample.take_requests();
    let with_it = rows(trial, title, author).await;
    Outcome {
        place: with_it.iter().position(|row| row["issueKey"] == title.issue),
        is_likely: has_likely(&with_it),
        is_likely_without_it: has_likely(&without_it),
        searches: trial.sample.take_requests().iter().filter(|seen| seen.is_search()).count(),
    }
}

pub async fn run(folders: &[PathBuf], report: &mut Report) {
    println!(
        "get_review_context without the key. In the first five / first; likely / right / likely without the issue:"
    );
    let mut all = Vec::new();
    for folder in folders {
        let trial = Trial::load(folder).await;
        let (mut sets, mut with_author) = (BTreeMap::<_, Vec<_>>::new(), BTreeMap::<_, Vec<_>>::new());
        for title in &trial.titles {
            let set = title
                .language
                .as_ref()
                .map_or(trial.name.clone(), |language| format!("{}, {language}", trial.name));
            let plain = outcome(&trial, title, None).await;
            if let Some(author) = title.author.as_deref() {
                with_author
                    .entry(set.clone())
                    .or_default()
                    .push((plain, outcome(&trial, title, Some(author)).await));
            }
            sets.entry(set).or_default().push(plain);
        }
        for (set, outcomes) in sets {
            report_set(&set, &Outcomes(&outcomes), report);
            all.extend(outcomes);
        }
        for (set, pairs) in with_author {
            let (without, with): (Vec<_>, Vec<_>) = pairs.into_iter().unzip();
            report_set(&format!("{set}, with author"), &Outcomes(&with), report);
            let [in_five, first] =
                [5, 1].map(|rows| Outcomes(&with).within(rows) - Outcomes(&without).within(rows));
            let figures = format!("{in_five:+.1} / {first:+.1} points");
            report.goal(
                &format!("{set}: what author adds"),
                figures,
                "3 / 1",
                in_five >= 3.0 && first >= 1.0,
            );
        }
    }
    let [likely, right, without] = Outcomes(&all).verdicts();
    report.goal(
        &format!("Verdicts on all {}", all.len()),
        format!("{likely:.1}% / {right:.1}% / {without:.1}%"),
        "35% / 95% / at most 5%",
        likely >= 35.0 && right >= 95.0 && without <= 5.0,
    );
}

fn report_set(set: &str, outcomes: &Outcomes<'_>, report: &mut Report) {
    let (in_five, first, [likely, right, without]) =
        (outcomes.within(5), outcomes.within(1), outcomes.verdicts());
    let count = outcomes.0.len();
    let searches = outcomes.0.iter().map(|outcome| outcome.searches).sum::<usize>() as f64 / count as f64;
    let measure = format!("{set} ({count})");
    let figures = format!(
        "{in_five:.1}% / {first:.1}% in {searches:.1} searches; {likely:.1}% / {right:.1}% / {without:.1}%; listed {:.1}%",
        outcomes.within(usize::MAX)
    );
    match GOALS.iter().find(|(name, ..)| *name == set) {
        Some((_, five_goal, first_goal)) => {
            let holds = in_five >= *five_goal && first >= *first_goal;
            report.goal(&measure, figures, &format!("{five_goal}% / {first_goal}%"), holds);
        }
        None => report.figure(&measure, figures),
    }
}
