//! The answer to a request that has passed the checks of its route.

use axum::body::Body;
use axum::response::Response;
use serde::Serialize;
use serde_json::{Value, json};

use super::refusal::respond;
use super::search::{admits, field_of, page};
use super::{Content, Refusal, Seen, Space, files, shapes};

/// The id of whatever is added.
const NEW_ID: u64 = 9000;

type Answer = Result<Response<Body>, Refusal>;

fn ok(body: impl Serialize) -> Answer {
    Ok(respond(200, serde_json::to_string(&body).unwrap_or_default()))
}

pub(super) fn answer(space: &Space, seen: &Seen) -> Answer {
    let content = &space.content;
    if let Some(answer) = files::answer(space, seen) {
        return answer;
    }
    let path: Vec<_> = seen.path.split('/').collect();
    match (seen.method.as_str(), &path[..]) {
        ("GET", ["space"]) => ok(shapes::space()),
        ("GET", ["rateLimit"]) => ok(space.windows.report(space.limits)),
        ("GET", ["users", "myself"]) => ok(content.myself()),
        ("GET", ["users"]) if content.myself()["roleType"] != 1 => {
            Err(Refusal::new(403, 5, "You do not have permission."))
        }
        ("GET", ["documents", "tree"]) => ok(shapes::document_tree(
            named_project(content, seen)?,
            content.list("documents"),
            content.list("trash"),
        )),
        ("GET", [list @ .., "count"]) => {
            ok(json!({"count": select(space, &content.locate(list)?.list, seen)?.len()}))
        }
        ("POST", ["space", "attachment"]) => {
            // Nothing is stored, so the size is what tells one upload's id from another's.
            ok(shapes::attachment(
                NEW_ID + seen.file.len() as u64,
                seen.get("file").unwrap_or_default(),
                seen.file.len(),
            ))
        }
        ("POST", ["notifications", "markAsRead"]) => ok(json!({"count": 0})),
        ("POST", [item @ .., "markAsRead"]) => content.locate(item).map(|_| respond(204, "")),
        (method, _) => {
            let place = content.locate(&path)?;
            match (method, place.item) {
                ("GET", None) => list(space, &place.list, seen),
                ("GET", Some(issue)) if seen.get("expand[]").is_some() => {
                    ok(with_child_count(content, issue))
                }
                ("GET", Some(document))
                    if place.list == "documents" && space.readings.document_json_is_object =>
                {
                    ok(space.readings.document(document))
                }
                (_, Some(item)) => ok(item),
                (_, None) => ok(echo(content, blank(content, &place.list, seen)?, seen)?),
            }
        }
    }
}

pub(super) fn update(space: &mut Space, seen: &Seen) -> Answer {
    let (content, path) = (&space.content, seen.path.trim_end_matches("/content"));
    let steps = Vec::from_iter(path.split('/'));
    let thing = content.locate(&steps)?.item.ok_or_else(Refusal::missing)?;
    let updated = match (steps[0], seen.get("content")) {
        ("documents", Some(text)) => shapes::with(thing.clone(), json!({"plain": text})),
        ("documents", None) => {
            shapes::with(echo(content, thing.clone(), seen)?, json!({"plain": null, "json": null}))
        }
        _ => echo(content, thing.clone(), seen)?,
    };
    let changes_nothing =
        space.stores_updates && steps[0] == "issues" && updated == *thing && seen.get("comment").is_none();
    if seen.params.is_empty() || changes_nothing {
        return Err(Refusal::invalid("No comment content."));
    }
    if space.stores_updates {
        space.content.save(path, updated.clone());
    }
    ok(updated)
}

fn named_project<'a>(content: &'a Content, seen: &Seen) -> Result<&'a Value, Refusal> {
    content.find("projects", seen.get("projectIdOrKey").or(seen.get("projectId")).unwrap_or_default())
}

fn select<'a>(space: &'a Space, list: &str, seen: &Seen) -> Result<Vec<&'a Value>, Refusal> {
    let content = &space.content;
    let (source, owner) = match list.split('/').collect::<Vec<_>>()[..] {
        ["users", user, "activities"] => {
            ("space/activities", Some(("/createdUser/id", &content.find("users", user)?["id"])))
        }
        ["projects", project, "activities"] => {
            ("space/activities", Some(("/project/id", &content.find("projects", project)?["id"])))
        }
        ["issues"] if space.readings.needs_project_ids && seen.get("projectId[]").is_none() => {
            return Err(Refusal::invalid("error.required : projectId[]"));
        }
        ["users", _, "watchings"] => ("watchings", None),
        ["wikis"] => (list, Some(("/projectId", &named_project(content, seen)?["id"]))),
        _ => (list, None),
    };
    let owned = content
        .list(source)
        .iter()
        .filter(|row| owner.is_none_or(|(field, id)| row.pointer(field) == Some(id)));
    Ok(owned.filter(|row| admits(row, seen, space)).collect())
}

fn list(space: &Space, list: &str, seen: &Seen) -> Answer {
    let selected = select(space, list, seen)?;
    match list.rsplit('/').next().unwrap_or_default() {
        // A document's comments are not paged.
        "comments" if list.starts_with("documents/") => ok(selected),
        "documents" if space.readings.document_json_is_object => {
            let documents = page(selected, seen, "updated").into_iter();
            ok(Vec::from_iter(documents.map(|document| space.readings.document(document))))
        }
        "issues" | "documents" => ok(page(selected, seen, "updated")),
        "comments" | "activities" | "notifications" | "watchings" | "pullRequests" => {
            ok(page(selected, seen, "id"))
        }
        "history" => ok(page(selected, seen, "version")),
        "wikis" if !space.readings.wiki_list_has_bodies => {
            ok(Vec::from_iter(selected.into_iter().map(shapes::wiki_row)))
        }
        _ => ok(selected),
    }
}

fn with_child_count(content: &Content, issue: &Value) -> Value {
    let children: Vec<_> =
        content.list("issues").iter().filter(|other| other["parentIssueId"] == issue["id"]).collect();
    let closed = children.iter().filter(|child| child["status"]["id"] == 4).count();
    shapes::with(issue.clone(), json!({"childIssueSummary": {"total": children.len(), "closed": closed}}))
}

/// What a new thing holds before the form is applied.
fn blank(content: &Content, list: &str, seen: &Seen) -> Result<Value, Refusal> {
    let issue = |parameter| content.find("issues", seen.get(parameter).unwrap_or_default());
    let own = match list.split('/').collect::<Vec<_>>()[..] {
        ["issues"] => return Ok(shapes::issue(named_project(content, seen)?, NEW_ID, "", "")),
        ["issues", _, "relatedIssues"] => {
            return Ok(shapes::with(issue("targetIssueId")?.clone(), json!({"type": "RELATES"})));
        }
        ["watchings"] => json!({"type": "issue", "issue": issue("issueIdOrKey")?}),
        ["projects"] => json!({"projectKey": seen.get("key"), "archived": false}),
        ["wikis"] => json!({"projectId": named_project(content, seen)?["id"]}),
        ["documents"] => {
            json!({"id": format!("{NEW_ID:032x}"), "projectId": named_project(content, seen)?["id"], "plain": seen.get("content")})
        }
        ["projects", project, .., "pullRequests"] => {
            json!({"projectId": content.find("projects", project)?["id"], "number": NEW_ID})
        }
        _ => json!({}),
    };
    Ok(shapes::with(json!({"id": NEW_ID, "createdUser": content.myself(), "created": shapes::TODAY}), own))
}

/// The thing as it would be after the write. An id must be one of its project's.
fn echo(content: &Content, mut thing: Value, seen: &Seen) -> Result<Value, Refusal> {
    for (name, value) in &seen.params {
        let field = field_of(name);
        let of_project = |area: &str| format!("projects/{}/{area}", thing["projectId"]);
        let source = match field {
            "status" => of_project("statuses"),
            "issueType" => of_project("issueTypes"),
            "category" => of_project("categories"),
            "versions" | "milestone" => of_project("versions"),
            "assignee" => of_project("users"),
            "priority" => "priorities".into(),
            "resolution" => "resolutions".into(),
            "issue" => "issues".into(),
            "summary" | "description" | "name" | "title" | "note" | "base" | "branch" | "content"
            | "emoji" | "startDate" | "dueDate" => {
                thing[field] = Some(value.as_str()).filter(|value| !value.is_empty()).into();
                continue;
            }
            _ => continue,
        };
        let chosen = seen.all(name).filter(|id| !id.is_empty()).map(|id| content.find(&source, id).cloned());
        let mut chosen: Vec<_> = chosen
            .collect::<Result<_, _>>()
            .map_err(|_| Refusal::invalid(format!("error.invalid : {name}")))?;
        thing[field] = if name.ends_with("[]") { chosen.into() } else { chosen.pop().into() };
    }
    Ok(thing)
}
