//! How much of real files arrives, and what the worst files within the limits cost.

mod costly;
#[expect(dead_code, reason = "the tests use more of it")]
#[path = "../../tests/suite/files/made.rs"]
mod made;
mod memory;
mod words;
mod worst;

use std::path::Path;

use backlog_mcp::internal::{Sample, shapes};
use serde_json::{Value, json};

use crate::function::{self, Function};
use crate::listen;
use crate::report::Report;
use memory::MemoryUse;

pub async fn run(folder: &Path, python: &Path, bootstrap: &Path, report: &mut Report) {
    let secrets = listen::plain(function::secrets()).await;
    let bench = Bench { bootstrap, secrets };
    words::run(&bench, folder, python, report).await;
    worst::run(&bench, report).await;
    costly::run(&bench, report).await;
}

struct Bench<'a> {
    bootstrap: &'a Path,
    secrets: String,
}

/// A fresh function, and a space that holds one file.
struct Reader {
    function: Function,
    _sample: Sample,
}

struct Answer {
    json: Value,
    note: String,
    memory: MemoryUse,
}

impl Bench<'_> {
    async fn reader(&self, name: &str, bytes: Vec<u8>) -> Reader {
        let sample = Sample::start().await.unwrap();
        sample
            .space()
            .content
            .add("projects/101/files", [shapes::shared_file(101, 9000, "/", name, bytes.len())]);
        sample.space().content.files.insert(9000, bytes.into());
        Reader {
            function: Function::start(self.bootstrap, &sample.url, &self.secrets, &[]).await,
            _sample: sample,
        }
    }
}

impl Reader {
    async fn get(&mut self, more: Value) -> Answer {
        let arguments = shapes::with(json!({"projectKey": "MOONGIFT", "fileId": 9000}), more);
        let (blocks, memory) = MemoryUse::of_call(&mut self.function, "get_file", arguments).await;
        let mut values = serde_json::Deserializer::from_str(&blocks).into_iter();
        Answer {
            json: values.next().unwrap().unwrap(),
            note: blocks[values.byte_offset()..].to_owned(),
            memory,
        }
    }
}
