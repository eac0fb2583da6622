//! An entry of the activity feeds as one short row. A day has dozens, and each names the thing to read for more.
//!
//! ```text
//! {"id":81,"created":"2026-04-20T10:05+09:00","user":"山田 太郎","typeName":"issue updated",
//!  "issueKey":"WEB-3","summary":"一覧のページング","changes":{"status":"処理中 → 完了"}}
//! ```

use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde_json::{Value, json};

use super::{Presenter, Shape};
use crate::backlog::{ChangeNames, NameList, Subject, activity_type, rows, text};
use crate::text::passage;

const TITLE_CHARS: usize = 80;
const COMMENT_CHARS: usize = 60;
const VALUE_CHARS: usize = 30;

impl Presenter {
    /// With a `zone`, its time is that zone's.
    pub fn activity(&self, activity: Value, names: &ChangeNames, zone: Option<&TimeZone>) -> Value {
        if !self.is_compact() {
            return activity;
        }
        let (content, kind) = (&activity["content"], activity_type(&activity));
        let local = zone.zip(text(&activity, "created").parse::<Timestamp>().ok());
        let local = local.map(|(zone, created)| {
            created.to_zoned_datetime(zone.clone()).strftime("%Y-%m-%dT%H:%M%:z").to_string()
        });
        let mut row = json!({
            "id": activity["id"],
            "created": local.map_or_else(|| activity["created"].clone(), Value::from),
            "user": activity["createdUser"]["name"],
            "typeName": kind.map_or_else(|| format!("type {}", activity["type"]), |(name, _)| name.to_owned()),
        });
        let subject = kind.map_or(Subject::Other, |(_, subject)| subject);
        let project = text(&activity["project"], "projectKey");
        let commit = &content["revisions"][0]["comment"];
        let comment =
            [&content["comment"]["content"], &content["comment"]["plain"], &content["comment"], commit];
        let comment = comment.into_iter().find_map(Value::as_str).unwrap_or_default();
        let details = json!({
            "changes": changes(&activity, names),
            "attachments": names_in(&content["attachments"]),
            "comment": passage(comment, 0, COMMENT_CHARS),
        });
        for (name, value) in
            [about(subject, project, content), details].iter().filter_map(Value::as_object).flatten()
        {
            row[name] = value.clone();
        }
        self.compact(Shape::Plain, row)
    }
}

/// The thing that the activity is about, under the names of the arguments that read it.
fn about(subject: Subject, project: &str, content: &Value) -> Value {
    let title = ["summary", "name", "title"].iter().find_map(|field| content[field].as_str());
    let title = passage(title.unwrap_or_default(), 0, TITLE_CHARS);
    let key = |issue: &Value| issue["key_id"].as_u64().map(|number| format!("{project}-{number}"));
    let repository = &content["repository"]["name"];
    match subject {
        Subject::Issue | Subject::DeletedIssue => json!({"issueKey": key(content), "summary": title}),
        Subject::Issues => {
            json!({"issueKeys": Value::from_iter(rows(&content["link"]).iter().filter_map(key))})
        }
        Subject::WikiPage => json!({"projectKey": project, "wikiId": content["id"], "name": title}),
        Subject::Document => json!({"projectKey": project, "documentId": content["id"], "title": title}),
        Subject::PullRequest => {
            json!({"projectKey": project, "repoName": repository, "number": content["number"], "summary": title})
        }
        Subject::Other => json!({
            "projectKey": project, "repoName": repository, "ref": content["ref"], "commits": content["revision_count"],
            "dir": content["dir"], "name": title, "members": names_in(&content["users"]),
        }),
    }
}

fn names_in(list: &Value) -> Value {
    rows(list).iter().map(|thing| thing["name"].clone()).collect()
}

/// `{"field": "status", "old_value": "2", "new_value": "4"}` becomes `"status": "処理中 → 完了"`.
fn changes(activity: &Value, names: &ChangeNames) -> Value {
    let change = |change: &Value| {
        let (field, list) = (text(change, "field"), NameList::of(activity, change));
        let [old, new] = ["old_value", "new_value"].map(|end| text(change, end));
        let [old, new] =
            [old, new].map(|value| list.and_then(|list| names.name(list, value)).unwrap_or(value));
        let [short_old, short_new] = [old, new].map(|value| passage(value, 0, VALUE_CHARS));
        // The start of a long text would not show what changed.
        let is_long =
            field == "description" || [&short_old, &short_new].iter().any(|value| value.ends_with('…'));
        let shown = if is_long {
            "edited".to_owned()
        } else {
            format!("{short_old} → {short_new}").trim().to_owned()
        };
        (field.to_owned(), Value::from(shown))
    };
    rows(&activity["content"]["changes"]).iter().map(change).collect()
}
