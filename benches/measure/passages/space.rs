//! A Backlog space with one issue, whose shared files are a folder of design documents.

use std::cell::Cell;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use backlog_mcp::internal::{Content, Sample, shapes};
use serde_json::{Value, json};

use crate::served::{Served, blocks};

pub const KEY: &str = "DEV-1";
const PROJECT_ID: u64 = 101;
const TOP_FOLDER: &str = "docs";

pub struct DesignSpace {
    pub files: PathBuf,
    /// Every file below `files`.
    pub paths: Vec<PathBuf>,
    sample: Sample,
    next_id: Cell<u64>,
    answers: Option<PathBuf>,
    calls: Cell<usize>,
}

pub struct Answer {
    pub json: Value,
    /// Of all its blocks.
    pub tokens: usize,
    pub requests: usize,
}

pub fn tokens(text: &str) -> usize {
    bpe_openai::o200k_base().count(text)
}

pub fn name_of(path: &Path) -> &str {
    path.file_name().unwrap().to_str().unwrap()
}

/// In an order that has nothing to do with their names, and is the same in every run.
fn shuffled(mut paths: Vec<PathBuf>, seed: &str) -> Vec<PathBuf> {
    paths.sort_by_cached_key(|path| {
        let mut hasher = DefaultHasher::new();
        (seed, name_of(path)).hash(&mut hasher);
        hasher.finish()
    });
    paths
}

impl DesignSpace {
    pub async fn start(files: &Path, answers: Option<&Path>) -> Self {
        let sample = Sample::start().await.unwrap();
        sample.space().content = Content::default();
        sample.space().content.add_project(&project(), &[1]);
        let answers = answers.map(Path::to_owned);
        let mut space = Self {
            files: files.to_owned(),
            paths: Vec::new(),
            sample,
            next_id: 1.into(),
            answers,
            calls: 0.into(),
        };
        space.share(files, "/", TOP_FOLDER);
        space
    }

    fn new_id(&self) -> u64 {
        self.next_id.replace(self.next_id.get() + 1)
    }

    /// Returns the file's id and size.
    fn store(&self, path: &Path) -> (u64, usize) {
        let (id, bytes) = (self.new_id(), std::fs::read(path).unwrap());
        let size = bytes.len();
        self.sample.space().content.files.insert(id, bytes.into());
        (id, size)
    }

    fn share(&mut self, path: &Path, dir: &str, name: &str) {
        let row = if path.is_dir() {
            let entries = std::fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path());
            for entry in shuffled(entries.collect(), name) {
                self.share(&entry, &format!("{dir}{name}/"), name_of(&entry));
            }
            shapes::shared_folder(PROJECT_ID, self.new_id(), dir, name)
        } else {
            self.paths.push(path.to_owned());
            let (id, size) = self.store(path);
            shapes::shared_file(PROJECT_ID, id, dir, name, size)
        };
        self.sample.space().content.add(&format!("projects/{PROJECT_ID}/files"), [row]);
    }

    pub fn folder_url(&self) -> String {
        format!("{}/file/DEV/{TOP_FOLDER}/", self.sample.url)
    }

    pub fn set_issue(&self, summary: &str, description: &str, attached: Vec<PathBuf>) {
        let attach = |path: PathBuf| {
            let (id, size) = self.store(&path);
            shapes::attachment(id, name_of(&path), size)
        };
        let attachments = Vec::from_iter(shuffled(attached, summary).into_iter().map(attach));
        let issue = shapes::with(
            shapes::issue(&project(), 1, summary, description),
            json!({"attachments": attachments}),
        );
        *self.sample.space().content.list_mut("issues") = vec![issue];
    }

    /// Rewrites the issue's description, and leaves its files.
    pub fn describe(&self, description: &str) {
        self.sample.space().content.list_mut("issues")[0]["description"] = description.into();
    }

    pub async fn new_server(&self) -> Served {
        Served::start(&self.sample.url).await
    }

    pub async fn call(&self, server: &Served, tool: &str, arguments: &Value) -> Answer {
        self.sample.take_requests();
        let number = self.calls.replace(self.calls.get() + 1);
        let response = server.call(number, tool, arguments).await;
        let blocks = blocks(&response);
        if let Some(folder) = &self.answers {
            std::fs::write(folder.join(format!("{number}.json")), blocks[0]).unwrap();
        }
        Answer {
            json: serde_json::from_str(blocks[0]).unwrap_or_else(|_| panic!("{}", blocks[0])),
            tokens: blocks.iter().map(|block| tokens(block)).sum(),
            requests: self.sample.take_requests().len(),
        }
    }
}

fn project() -> Value {
    shapes::project(PROJECT_ID, "DEV", "")
}
