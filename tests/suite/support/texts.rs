//! The three kinds of long text that can be changed in part.

use backlog_mcp::internal::Sample;
use backlog_mcp::internal::shapes::{editor_tree, with};
use serde_json::{Value, json};

use super::{Answer, App};

pub const DOCUMENT: &str = "0193a1b2c3d4e5f60718293a4b5c6d7e";

/// A kind of text: its tools, and where the sample space keeps it, as the first of `list`.
#[derive(Clone, Debug)]
pub struct Target {
    pub reader: &'static str,
    pub tool: &'static str,
    pub which: Value,
    pub list: &'static str,
    pub field: &'static str,
    pub parameter: &'static str,
}

pub fn targets() -> [Target; 3] {
    let target = |[reader, tool, list, field, parameter]: [&'static str; 5], which| Target {
        reader,
        tool,
        which,
        list,
        field,
        parameter,
    };
    [
        target(["get_wiki", "update_wiki", "wikis", "content", "content"], json!({"wikiId": 51})),
        target(
            ["get_issue", "update_issue", "issues", "description", "description"],
            json!({"issueKey": "MOONGIFT-1"}),
        ),
        target(
            ["get_document", "update_document_content", "documents", "plain", "content"],
            json!({"documentId": DOCUMENT}),
        ),
    ]
}

pub fn edit(old: &str, new: &str) -> Value {
    json!({"oldText": old, "newText": new})
}

impl Target {
    /// Sets the text, leaving no history.
    pub fn store(&self, sample: &Sample, text: impl Into<Value>) {
        let (mut space, text) = (sample.space(), text.into());
        let thing = &mut space.content.list_mut(self.list)[0];
        if self.list == "documents" {
            thing["json"] = editor_tree(text.as_str().unwrap_or_default()).into();
        }
        thing[self.field] = text;
    }

    /// Saves the text as a person in Backlog would.
    pub fn save(&self, sample: &Sample, text: &str) {
        let content = &mut sample.space().content;
        let thing = with(content.list(self.list)[0].clone(), json!({self.field: text}));
        content.save(&format!("{}/{}", self.list, thing["id"].to_string().trim_matches('"')), thing);
    }

    pub fn stored(&self, sample: &Sample) -> String {
        sample.space().content.list(self.list)[0][self.field].as_str().unwrap_or_default().to_owned()
    }

    pub async fn write(&self, app: &App, change: &Value) -> Answer {
        app.call(self.tool, with(self.which.clone(), change.clone())).await
    }

    pub async fn change(&self, app: &App, stored: impl Into<Value>, change: &Value) -> Answer {
        self.store(&app.sample, stored);
        self.write(app, change).await
    }

    pub fn sent(&self, answer: &Answer) -> String {
        assert!(!answer.is_error, "{}: {}", self.tool, answer.text);
        let write = answer.requests.iter().find(|seen| seen.method == "PATCH").unwrap();
        assert_eq!(write.params.len(), 1);
        write.get(self.parameter).unwrap().to_owned()
    }
}
