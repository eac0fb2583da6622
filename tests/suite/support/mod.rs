//! The function under test, wired to a sample space.

pub mod calls;
pub mod event;
pub mod log;
pub mod nulab;
#[cfg(target_os = "linux")]
#[expect(dead_code, reason = "the benchmarks use more of it")]
pub mod process;
pub mod program;
mod result;
pub mod secrets_manager;
pub mod texts;

use std::sync::atomic::{AtomicI64, Ordering::Relaxed};
use std::time::Duration;

use backlog_mcp::internal::{Env, Fault, Gateway, Sample, Seen, Service, Tool, all_tools, lambda, shapes};
use chrono::{DateTime, TimeDelta, Utc};
use serde_json::{Value, json};

pub use event::TOKEN;

pub const FENCED: (&str, &str) = ("BACKLOG_PROJECTS", "MOONGIFT");
pub const FULL_ACCESS: (&str, &str) = ("BACKLOG_ACCESS", "full");

pub struct App {
    pub sample: Sample,
    pub gateway: Gateway,
    pub time_left: Duration,
}

#[derive(Debug)]
pub struct Http {
    pub status: u64,
    pub headers: Value,
    pub body: Value,
}

#[derive(Debug)]
pub struct Answer {
    pub is_error: bool,
    /// The first block: JSON, or an error's message.
    pub text: String,
    pub json: Value,
    pub note: String,
    pub image: Value,
    /// What Backlog was asked during the call.
    pub requests: Vec<Seen>,
}

pub fn env(settings: &[(&str, &str)], base: Env) -> Env {
    settings.iter().fold(base, |env, (name, value)| env.with(name, value))
}

impl App {
    pub async fn start(settings: &[(&str, &str)]) -> Self {
        Self::with_tools(settings, all_tools()).await
    }

    pub async fn with_tools(settings: &[(&str, &str)], tools: Vec<Tool>) -> Self {
        Self::with_parts(settings, tools, program::PATH).await
    }

    /// `reader` is the program that is started to read a file.
    pub async fn with_parts(settings: &[(&str, &str)], tools: Vec<Tool>, reader: &str) -> Self {
        log::capture();
        let sample = Sample::start().await.unwrap();
        let env = env(settings, sample.replacing_space_in(Env::empty()).with("MCP_AUTH_TOKEN", TOKEN));
        let service = Service::with_parts(&env, tools, reader.into()).unwrap();
        service.read_secrets().await;
        Self { gateway: service.into_gateway(false).unwrap(), sample, time_left: Duration::from_secs(30) }
    }

    pub async fn send(&self, event: &Value) -> Http {
        let response = lambda::invoke(&self.gateway, &event.to_string(), self.time_left).await.unwrap();
        let body = serde_json::from_str(response["body"].as_str().unwrap_or_default()).unwrap_or_default();
        let lists = response["multiValueHeaders"]
            .as_object()
            .into_iter()
            .flatten()
            .map(|(name, values)| (name.clone(), values[0].clone()));
        let headers = response["headers"].as_object().cloned().into_iter().flatten().chain(lists).collect();
        Http { status: response["statusCode"].as_u64().unwrap(), headers, body }
    }

    pub async fn tools(&self) -> Vec<Value> {
        self.send(&event::rpc("tools/list", json!({}))).await.body["result"]["tools"]
            .as_array()
            .unwrap()
            .clone()
    }

    pub async fn call(&self, tool: &str, arguments: Value) -> Answer {
        self.answer(&event::call(tool, arguments)).await
    }

    pub async fn answer(&self, event: &Value) -> Answer {
        self.sample.take_requests();
        let response = self.send(event).await;
        let result = &response.body["result"];
        let blocks = result["content"].as_array().unwrap_or_else(|| panic!("no result: {response:?}"));
        let text = |at: usize| {
            blocks.get(at).and_then(|block| block["text"].as_str()).unwrap_or_default().to_owned()
        };
        let is_error = result["isError"] == true;
        Answer {
            is_error,
            json: if is_error {
                Value::Null
            } else {
                serde_json::from_str(&text(0)).expect("a result is JSON")
            },
            text: text(0),
            note: text(1),
            image: blocks.iter().find(|block| block["type"] == "image").cloned().unwrap_or_default(),
            requests: self.sample.take_requests(),
        }
    }

    /// A call that must succeed.
    pub async fn ok(&self, tool: &str, arguments: Value) -> Answer {
        let answer = self.call(tool, arguments.clone()).await;
        assert!(!answer.is_error, "{tool} {arguments}: {}", answer.text);
        answer
    }

    /// A call that must fail with these words.
    pub async fn refused(&self, tool: &str, arguments: Value, words: &str) -> Answer {
        let answer = self.call(tool, arguments.clone()).await;
        assert!(
            answer.is_error && answer.text.contains(words),
            "{tool} {arguments} should say {words:?}: {}",
            answer.text
        );
        answer
    }

    /// Makes the call of an entry of `unread`, which must succeed.
    pub async fn follow(&self, entry: &Value) -> Answer {
        let tool = entry["call"]["tool"].as_str().unwrap_or_else(|| panic!("no call: {entry}"));
        self.ok(tool, entry["call"]["arguments"].clone()).await
    }

    pub async fn search(&self, keyword: &str) -> Answer {
        self.ok("get_issues", json!({"keyword": keyword})).await
    }

    pub async fn issue(&self, key: &str) -> Answer {
        self.ok("get_issue", json!({"issueKey": key})).await
    }

    /// Makes every request whose path ends so go wrong.
    pub fn fail(&self, ending: &'static str, fault: Fault) {
        self.sample.inject(move |seen| seen.path.ends_with(ending).then(|| fault.clone()));
    }

    pub fn add(&self, list: &str, rows: impl IntoIterator<Item = Value>) {
        self.sample.space().content.add(list, rows);
    }

    /// Gives `MOONGIFT-3` these attachments, with ids from 90. They are dated anew, or they would pass for cached ones.
    pub fn attach<'a>(&self, files: impl IntoIterator<Item = (&'a str, Vec<u8>)>) {
        static SECONDS: AtomicI64 = AtomicI64::new(0);
        let first: DateTime<Utc> = shapes::day(3).parse().unwrap();
        let created = json!({"created": first + TimeDelta::seconds(SECONDS.fetch_add(1, Relaxed))});
        let mut listed = Vec::new();
        for (id, (name, bytes)) in (90..).zip(files) {
            listed.push(shapes::with(shapes::attachment(id, name, bytes.len()), created.clone()));
            self.sample.space().content.files.insert(id, bytes.into());
        }
        self.edit("MOONGIFT-3", json!({"attachments": listed}));
    }

    /// Sets fields of the issue with this key.
    pub fn edit(&self, key: &str, fields: Value) {
        let mut space = self.sample.space();
        let issue =
            space.content.list_mut("issues").iter_mut().find(|issue| issue["issueKey"] == key).unwrap();
        *issue = shapes::with(issue.take(), fields);
    }
}

pub fn moongift() -> Value {
    shapes::project(101, "MOONGIFT", "")
}

/// One field of each row.
pub fn column(rows: &Value, field: &str) -> Vec<Value> {
    rows.as_array().into_iter().flatten().map(|row| row[field].clone()).collect()
}

impl Answer {
    pub fn keys(&self) -> Vec<Value> {
        column(&self.json, "issueKey")
    }

    /// The last write, which reads may follow to check it, or else the last read.
    pub fn last_request(&self) -> String {
        let write = self.requests.iter().rfind(|seen| seen.method != "GET");
        write.or(self.requests.last()).map(ToString::to_string).unwrap_or_default()
    }

    pub fn searches(&self) -> usize {
        self.requests.iter().filter(|seen| seen.is_search()).count()
    }

    pub fn wrote(&self) -> bool {
        self.requests.iter().any(|seen| seen.method != "GET")
    }

    /// The first cursor that the note offers.
    pub fn cursor(&self) -> Option<&str> {
        self.note.split_once("with cursor \"")?.1.split('"').next()
    }
}
