//! Files of every kind, read through `get_file`.

mod archives;
mod cache;
mod damage;
mod diagrams;
mod images;
pub mod made;
mod office;
mod owners;
mod pdf;
#[cfg(target_os = "linux")]
mod process;
mod slides;
mod text;
mod word;
mod wrapped;

use backlog_mcp::internal::shapes;
use serde_json::{Value, json};

use crate::support::{Answer, App};

/// Our own text as other programs save it: `spec.doc`, `deck.ppt`, `spec.pdf` and `locked.pdf` by LibreOffice,
/// and `locked.docx` by msoffcrypto-tool.
const SAVED: &[u8] = include_bytes!("files/saved.zip");

/// A space in which `MOONGIFT-3` has one attachment.
struct Attached(App);

impl Attached {
    async fn new(name: &str, bytes: impl Into<Vec<u8>>) -> Self {
        let attached = Self(App::start(&[]).await);
        attached.replace(name, bytes.into());
        attached
    }

    fn replace(&self, name: &str, bytes: Vec<u8>) {
        self.0.attach([(name, bytes)]);
    }

    fn arguments(more: Value) -> Value {
        shapes::with(json!({"issueKey": "MOONGIFT-3", "fileId": 90}), more)
    }

    async fn get(&self, more: Value) -> Answer {
        self.0.ok("get_file", Self::arguments(more)).await
    }

    async fn part(&self, part: &str) -> Answer {
        self.get(json!({"part": part})).await
    }
}

async fn read(name: &str, bytes: impl Into<Vec<u8>>) -> Answer {
    Attached::new(name, bytes).await.get(json!({})).await
}

/// What the first block says was left out, which some clients show alone.
fn unread(answer: &Answer) -> &str {
    answer.json["unread"][0]["why"].as_str().unwrap_or_default()
}
