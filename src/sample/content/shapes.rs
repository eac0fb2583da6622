//! Things in the shape that Backlog gives them, nulls and all.

use serde_json::{Value, json};

use crate::backlog::text;

pub const TODAY: &str = "2026-04-20T01:00:00Z";

/// `thing` with these fields set.
pub fn with(mut thing: Value, fields: Value) -> Value {
    if let (Some(thing), Value::Object(fields)) = (thing.as_object_mut(), fields) {
        thing.extend(fields);
    }
    thing
}

/// A morning in April 2026.
pub fn day(day: u64) -> String {
    format!("2026-04-{day:02}T01:00:00Z")
}

pub fn named((id, name): (u64, &str)) -> Value {
    json!({"id": id, "name": name})
}

pub fn space() -> Value {
    json!({
        "spaceKey": "sample", "name": "サンプル株式会社", "ownerId": 2, "lang": "ja", "timezone": "Asia/Tokyo", "reportSendTime": "08:00:00",
        "textFormattingRule": "markdown", "created": day(1), "updated": day(1),
    })
}

pub fn user(id: u64) -> Value {
    let (login, name, role) = match id {
        1 => ("review-bot", "Review Bot", 1),
        2 => ("taro", "山田 太郎", 1),
        3 => ("hanako", "山田 花子", 2),
        4 => ("jdoe", "Jane Doe", 2),
        _ => ("payroll-clerk", "給与 担当", 2),
    };
    json!({
        "id": id, "userId": login, "name": name, "roleType": role, "lang": "ja", "mailAddress": format!("{login}@example.com"),
        "nulabAccount": {"nulabId": format!("{id:0>50}"), "name": name, "uniqueId": login}, "keyword": format!("{name} {login}"), "lastLoginTime": TODAY,
    })
}

fn authored(thing: Value, by: u64, on: u64) -> Value {
    with(
        thing,
        json!({"createdUser": user(by), "created": day(on), "updatedUser": user(by), "updated": day(on)}),
    )
}

pub fn project(id: u64, key: &str, name: &str) -> Value {
    json!({
        "id": id, "projectKey": key, "name": name, "chartEnabled": true, "useResolvedForChart": false, "subtaskingEnabled": true,
        "projectLeaderCanEditProjectLeader": false, "useWiki": true, "useDocument": true, "useFileSharing": true, "useGit": true,
        "textFormattingRule": "markdown", "archived": false, "displayOrder": id, "useDevAttributes": true,
    })
}

pub fn label(project: &Value, id: u64, name: &str) -> Value {
    json!({"id": id, "projectId": project["id"], "name": name, "displayOrder": id})
}

pub fn status(project: &Value, id: u64) -> Value {
    let name = ["未対応", "処理中", "処理済み", "完了"].get(id as usize - 1).unwrap_or(&"レビュー待ち");
    with(label(project, id, name), json!({"color": "#4488c5"}))
}

pub fn issue_type(project: &Value, place: usize) -> Value {
    let id = project["id"].as_u64().unwrap_or_default() * 10 + place as u64;
    with(label(project, id, ["バグ", "タスク", "要望"][place]), json!({"color": "#7ea800"}))
}

pub fn version(project: &Value, id: u64, name: &str) -> Value {
    with(
        label(project, id, name),
        json!({"description": null, "startDate": null, "releaseDueDate": "2026-05-29T00:00:00Z", "archived": false}),
    )
}

/// An open task. `MOONGIFT-3` has the id 1003.
pub fn issue(project: &Value, number: u64, summary: &str, description: &str) -> Value {
    let first_id = project["id"].as_u64().unwrap_or_default().saturating_sub(100) * 1000;
    let issue = json!({
        "id": first_id + number, "projectId": project["id"], "issueKey": format!("{}-{number}", text(project, "projectKey")), "keyId": number,
        "issueType": issue_type(project, 1), "summary": summary, "description": description, "resolution": null, "priority": named((3, "中")),
        "status": status(project, 1), "assignee": null, "category": [], "versions": [], "milestone": [], "startDate": null, "dueDate": null,
        "estimatedHours": null, "actualHours": null, "parentIssueId": null,
    });
    with(
        authored(issue, 2, number.min(28)),
        json!({"customFields": [], "attachments": [], "sharedFiles": [], "externalFileLinks": [], "stars": []}),
    )
}

pub fn comment(id: u64, by: u64, on: u64, content: &str) -> Value {
    json!({"id": id, "content": content, "changeLog": [], "createdUser": user(by), "created": day(on), "updated": day(on), "stars": [], "notifications": []})
}

/// The comment that Backlog makes of a changed field.
pub fn change(id: u64, on: u64, field: &str, from: &str, to: &str) -> Value {
    let change = json!({"field": field, "newValue": to, "originalValue": from, "attachmentInfo": null, "attributeInfo": null, "notificationInfo": null});
    with(comment(id, 2, on, ""), json!({"content": null, "changeLog": [change]}))
}

pub fn attachment(id: u64, name: &str, size: usize) -> Value {
    json!({"id": id, "name": name, "size": size, "createdUser": user(3), "created": day(3)})
}

/// `dir` is its folder, as in `/仕様/`.
pub fn shared_file(project_id: u64, id: u64, dir: &str, name: &str, size: usize) -> Value {
    authored(
        json!({"id": id, "projectId": project_id, "type": "file", "dir": dir, "name": name, "size": size}),
        3,
        2,
    )
}

pub fn shared_folder(project_id: u64, id: u64, dir: &str, name: &str) -> Value {
    with(shared_file(project_id, id, dir, name, 0), json!({"type": "directory", "size": null}))
}

pub fn wiki(project: &Value, id: u64, name: &str, content: &str) -> Value {
    let page = json!({"id": id, "projectId": project["id"], "name": name, "content": content, "tags": [], "attachments": [], "sharedFiles": [], "stars": []});
    authored(page, 3, 2)
}

/// A page as Backlog documents it in a wiki's list: without its text.
pub fn wiki_row(page: &Value) -> Value {
    let listed = page
        .as_object()
        .into_iter()
        .flatten()
        .filter(|(name, _)| !["content", "attachments", "sharedFiles", "stars"].contains(&name.as_str()));
    listed.map(|(name, value)| (name.clone(), value.clone())).collect()
}

/// A document's `json`, with a paragraph for each line.
pub fn editor_tree(plain: &str) -> String {
    let paragraphs: Vec<_> = plain
        .lines()
        .map(|line| json!({"type": "paragraph", "content": [{"type": "text", "text": line}]}))
        .collect();
    json!({"type": "doc", "content": paragraphs}).to_string()
}

pub fn document(project: &Value, id: &str, title: &str, plain: &str) -> Value {
    let tree = editor_tree(plain);
    authored(
        json!({"id": id, "projectId": project["id"], "title": title, "plain": plain, "json": tree, "statusId": 1, "emoji": null, "attachments": [], "tags": []}),
        3,
        2,
    )
}

/// `trash` holds the ids of those that were deleted.
pub fn document_tree(project: &Value, documents: &[Value], trash: &[Value]) -> Value {
    // Backlog's own documents have no `parentId`. A test gives one to put a document below another.
    fn below(parent: &Value, documents: &[&Value]) -> Vec<Value> {
        let children = documents.iter().filter(|document| document["parentId"] == *parent);
        children.map(|child| json!({"id": child["id"], "name": child["title"], "children": below(&child["id"], documents)})).collect()
    }
    let own = Vec::from_iter(documents.iter().filter(|document| document["projectId"] == project["id"]));
    let (trashed, active): (Vec<_>, Vec<_>) =
        below(&Value::Null, &own).into_iter().partition(|node| trash.contains(&node["id"]));
    json!({"projectId": project["id"], "activeTree": {"id": "Active", "children": active}, "trashTree": {"id": "Trash", "children": trashed}})
}

pub fn repository(project: &Value, id: u64, name: &str) -> Value {
    let url = format!("https://sample.example/git/{}/{name}.git", text(project, "projectKey"));
    authored(
        with(
            label(project, id, name),
            json!({"description": "", "hookUrl": null, "httpUrl": url, "pushedAt": TODAY}),
        ),
        2,
        1,
    )
}

pub fn pull_request(repository: &Value, number: u64, summary: &str, branch: &str, issue: &Value) -> Value {
    let pull = json!({
        "id": repository["id"].as_u64().unwrap_or_default() * 10 + number, "projectId": repository["projectId"], "repositoryId": repository["id"],
        "number": number, "summary": summary, "description": "レビューをお願いします。", "base": "main", "branch": branch, "status": named((1, "Open")),
        "assignee": user(2), "issue": issue, "baseCommit": null, "branchCommit": null, "mergeCommit": null, "closeAt": null, "mergeAt": null,
    });
    authored(pull, 2, 15)
}

/// An issue's creation, as the space's activities, the notifications and the watches show it.
pub fn feed_rows(id: u64, project: &Value, issue: &Value) -> [(&'static str, Value); 3] {
    let content = json!({"id": issue["id"], "key_id": issue["keyId"], "summary": issue["summary"], "description": issue["description"]});
    let made = &issue["created"];
    [
        (
            "space/activities",
            json!({"id": id, "project": project, "type": 1, "content": content, "notifications": [], "createdUser": user(2), "created": made}),
        ),
        (
            "notifications",
            json!({"id": id, "alreadyRead": false, "reason": 3, "resourceAlreadyRead": false, "project": project, "issue": issue, "comment": null, "sender": user(2), "created": made}),
        ),
        (
            "watchings",
            json!({"id": id, "resourceAlreadyRead": true, "note": "", "type": "issue", "issue": issue, "created": made, "updated": made}),
        ),
    ]
}
