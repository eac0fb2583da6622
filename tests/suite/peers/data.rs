//! Our requests against a description of Backlog's API, and our results from its recorded answers.

use std::path::PathBuf;

use backlog_mcp::internal::{Fault, shapes};
use serde_json::{Value, json};

use crate::support::{App, FULL_ACCESS, calls, column};

fn data(name: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("BACKLOG_MCP_DATA").expect("BACKLOG_MCP_DATA names the data folder"))
        .join(name)
}

/// The reference writes `projectId(複数指定可)[]` for `projectId[]`.
fn bare(name: &str) -> &str {
    name.split(['(', '（', '[', ' ']).next().unwrap()
}

#[tokio::test]
#[ignore = "needs the data folder"]
async fn every_parameter_sent_is_documented() {
    // Documented by Nulab outside the OpenAPI file, or after it was made.
    const ELSEWHERE: [&str; 3] = ["customField_", "expand", "targetIssueId"];
    let reference: Value =
        serde_saphyr::from_str(&std::fs::read_to_string(data("backlog-openapi.yaml")).unwrap()).unwrap();
    let app = App::start(&[FULL_ACCESS]).await;
    let more = [
        ("get_issues", json!({"keyword": "MOONGIFT-3", "statusId": 2})),
        ("get_issues", json!({"keyword": "dark mode"})),
        ("get_documents", json!({"count": 1})),
        ("get_watching_list_items", json!({"userId": 1, "offset": 1, "count": 1})),
    ];
    let mut checked = 0;
    for (tool, arguments) in calls::all()
        .into_iter()
        .map(|example| (example.tool, example.arguments))
        .chain(more.map(|(tool, arguments)| (tool.into(), arguments)))
    {
        let requests = app.ok(&tool, arguments).await.requests;
        // Updating documents is newer than the OpenAPI file.
        for seen in
            requests.into_iter().filter(|seen| seen.method != "PATCH" || !seen.path.starts_with("documents/"))
        {
            let follows = |route: &str| {
                let steps = || route.split('/').skip(1);
                steps().count() == seen.path.split('/').count()
                    && steps()
                        .zip(seen.path.split('/'))
                        .all(|(step, sent)| step == sent || step.starts_with('{'))
            };
            let routes = reference["paths"].as_object().unwrap().iter().filter(|(route, _)| follows(route));
            let operation = routes
                .min_by_key(|(route, _)| route.matches('{').count())
                .map(|(_, methods)| &methods[seen.method.to_lowercase()])
                .unwrap_or_default();
            assert!(
                operation.is_object() || seen.path.contains("relatedIssues"),
                "{seen} is no documented operation"
            );
            let form = operation["requestBody"]["content"]["application/x-www-form-urlencoded"]["schema"]["properties"].as_object();
            let names: Vec<_> = column(&operation["parameters"], "name")
                .into_iter()
                .chain(form.into_iter().flatten().map(|field| json!(field.0)))
                .collect();
            for (name, _) in &seen.params {
                let is_documented = names.iter().any(|known| bare(known.as_str().unwrap()) == bare(name));
                assert!(
                    is_documented || ELSEWHERE.iter().any(|known| name.starts_with(known)),
                    "{name} in {seen}"
                );
                checked += 1;
            }
        }
    }
    assert!(checked > 0, "no request had a parameter");
    println!("{checked} parameters");
}

#[tokio::test]
#[ignore = "needs the data folder"]
async fn every_recorded_answer_is_presented() {
    let examples = calls::all();
    let mut presented = 0;
    for file in std::fs::read_dir(data("backlog4j"))
        .unwrap()
        .map(|file| file.unwrap().path())
        .filter(|file| file.extension().unwrap() == "json")
    {
        let (tool, path, status) = match file.file_stem().unwrap().to_str().unwrap() {
            "activities" => ("get_space_activities", "activities", 200),
            "custom_field_issue" | "issue" => ("get_issue", "MOONGIFT-3", 200),
            "custom_fields" => ("get_custom_fields", "customFields", 200),
            "custom_statuses" => ("get_statuses", "statuses", 200),
            "error" => ("get_space", "space", 400),
            "git_repositories" => ("get_git_repositories", "repositories", 200),
            "issue_comments" => ("get_issue_comments", "comments", 200),
            "issues" => ("get_issues", "issues", 200),
            "notifications" => ("get_notifications", "notifications", 200),
            "projects" => ("get_project_list", "projects", 200),
            "pull_request_comments" => ("get_pull_request_comments", "comments", 200),
            "pull_requests" | "pull_requests2" => ("get_pull_requests", "pullRequests", 200),
            "space" => ("get_space", "space", 200),
            "user" => ("get_myself", "myself", 200),
            "users" => ("get_users", "users", 200),
            "versions" => ("get_version_milestone_list", "versions", 200),
            "watch" => ("update_watching", "71", 200),
            "wiki" => ("get_wiki", "51", 200),
            "wikis" => ("get_wiki_pages", "wikis", 200),
            other => panic!("no tool is chosen for {other}"),
        };
        let recorded = std::fs::read_to_string(&file).unwrap();
        let mut arguments = examples.iter().find(|example| example.tool == tool).unwrap().arguments.clone();
        if tool == "get_issues" {
            arguments = shapes::with(arguments, json!({"customFields": null}));
        }
        arguments.as_object_mut().unwrap().retain(|name, _| !["minId", "maxId"].contains(&name.as_str()));
        for format in ["compact", "full"] {
            let app = App::start(&[FULL_ACCESS, ("RESPONSE_FORMAT", format), ("MAX_TOKENS", "200000")]).await;
            app.fail(path, Fault::Body(status, recorded.clone()));
            let answer = app.call(tool, arguments.clone()).await;
            assert!(
                answer.is_error == (status == 400) && !answer.text.contains("mailAddress"),
                "{file:?}: {answer:?}"
            );
            let recorded: Value = serde_json::from_str(&recorded).unwrap();
            assert_eq!(
                (column(&answer.json, "id"), &answer.json["id"]),
                (column(&recorded, "id"), &recorded["id"]),
                "{file:?}"
            );
        }
        presented += 1;
    }
    assert!(presented > 0);
    println!("{presented} answers");
}
