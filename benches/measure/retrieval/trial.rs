//! A folder of issues and linked titles, served as a Backlog space.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;

use backlog_mcp::internal::{Content, Sample, shapes};
use chrono::{DateTime, SecondsFormat};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::served::Served;

const OPEN: u64 = 1;
const CLOSED: u64 = 4;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Issue {
    key: String,
    summary: String,
    description: Option<String>,
    closed_at: Option<i64>,
    #[serde(default)]
    history: Vec<State>,
}

/// An issue's state from a time on.
#[derive(Clone, Deserialize)]
struct State {
    at: i64,
    closed: bool,
    assignee: Option<String>,
}

impl Issue {
    /// Oldest first.
    fn states(&self) -> Vec<State> {
        let closing = self.closed_at.map(|at| State { at, closed: true, assignee: None });
        let mut states: Vec<_> = self.history.iter().cloned().chain(closing).collect();
        states.sort_by_key(|state| state.at);
        states
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Title {
    pub title: String,
    pub title_without_key: String,
    pub issue: String,
    /// The highest issue number that existed at the time.
    newest: u64,
    /// When it was written.
    at: Option<i64>,
    pub body: Option<String>,
    pub branch: Option<String>,
    pub paths: Option<Vec<String>>,
    pub author: Option<String>,
    pub language: Option<String>,
}

pub struct Trial {
    /// The folder's.
    pub name: String,
    pub sample: Sample,
    pub server: Served,
    pub titles: Vec<Title>,
    project: Value,
    /// Oldest first.
    issues: Vec<Value>,
    /// By key.
    states: HashMap<String, Vec<State>>,
    /// By login.
    members: BTreeMap<String, Value>,
}

fn lines<T: DeserializeOwned>(file: &Path) -> Vec<T> {
    let text = std::fs::read_to_string(file).unwrap_or_else(|error| panic!("{}: {error}", file.display()));
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

impl Trial {
    pub async fn load(folder: &Path) -> Self {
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
        let states: HashMap<_, _> = issues.iter().map(|issue| (issue.key.clone(), issue.states())).collect();
        let mut issues: Vec<_> = issues.iter().map(shaped).collect();
        issues.sort_by_key(|issue| issue["keyId"].as_u64());
        let mut titles: Vec<Title> = lines(&folder.join("titles.jsonl"));
        titles.sort_by_key(|title| title.newest);

        let sample = Sample::start().await.unwrap();
        sample.space().content = Content::default();
        sample.space().content.add_project(&project, &[1]);
        let assignees = states.values().flatten().map(|state| &state.assignee);
        let logins: BTreeSet<_> =
            assignees.chain(titles.iter().map(|title| &title.author)).flatten().collect();
        let member =
            |(login, id): (&String, u64)| (login.clone(), json!({"id": id, "userId": login, "name": login}));
        let members: BTreeMap<_, _> = logins.into_iter().zip(100..).map(member).collect();
        sample.space().content.add("projects/101/users", members.values().cloned());
        let name = folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Self {
            name,
            server: Served::start(&sample.url).await,
            sample,
            titles,
            project,
            issues,
            states,
            members,
        }
    }

    /// Makes the space hold the issues that existed when the title was written.
    pub fn go_to(&self, title: &Title) {
        let existing = self.issues.partition_point(|issue| issue["keyId"].as_u64() <= Some(title.newest));
        let mut space = self.sample.space();
        let held = space.content.list_mut("issues");
        held.truncate(existing);
        held.extend_from_slice(&self.issues[held.len()..existing]);
    }

    /// Gives each issue in the space the status and the assignee that it had just before the title was written.
    pub fn replay_states_before(&self, title: &Title) {
        for issue in self.sample.space().content.list_mut("issues") {
            let states = &self.states[issue["issueKey"].as_str().unwrap()];
            let state = states.iter().rfind(|state| Some(state.at) < title.at);
            let assignee = state.and_then(|state| state.assignee.as_ref());
            issue["assignee"] = assignee.map(|login| self.members[login].clone()).into();
            let status = if state.is_some_and(|state| state.closed) { CLOSED } else { OPEN };
            if issue["status"]["id"] != status {
                issue["status"] = shapes::status(&self.project, status);
            }
        }
    }

    /// Runs `call` while the space lacks the title's own issue.
    pub async fn without_issue_of<T>(&self, title: &Title, call: impl Future<Output = T>) -> T {
        let at = self.issues.iter().position(|issue| issue["issueKey"] == title.issue).unwrap();
        let issue = self.sample.space().content.list_mut("issues").remove(at);
        let answer = call.await;
        self.sample.space().content.list_mut("issues").insert(at, issue);
        answer
    }
}
