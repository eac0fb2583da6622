//! A URL's query narrows the connection, or the request is refused.

use backlog_mcp::internal::shapes::with;
use serde_json::{Value, json};

use crate::support::{App, column, event};

fn list_projects(query: &str) -> Value {
    with(event::call("get_project_list", json!({})), json!({"rawQueryString": query}))
}

#[tokio::test]
async fn a_near_miss_is_refused_with_the_right_spelling() {
    let app = App::start(&[]).await;
    let projects = [
        "porjects=WEB",
        "pojects=WEB",
        "rpoject=WEB",
        "prj=WEB",
        "projects[]=WEB",
        "projects:WEB",
        "projectKey=WEB",
        "%EF%BD%90rojects=WEB",
        "%E3%83%97%E3%83%AD%E3%82%B8%E3%82%A7%E3%82%AF%E3%83%88=WEB",
        "?projects=WEB",
        "v=2&amp;projects=WEB",
        "x=1?projects=WEB",
        "x=1?porjects=WEB",
        "x=1;projects=WEB",
        "x=1,projects=WEB",
        "x=1%26projects%3DWEB",
        "x=1%EF%BC%86projects%EF%BC%9DWEB",
        "projects=WEB?x=1",
        "projects=WEB,*",
    ];
    let organization = [
        "organisation=A",
        "Organization=A",
        "orgnization=A",
        "org=A",
        "space=A",
        "projects=WEB&org=A",
        "v=2?organization=A",
        "organization=",
        "organization=A",
    ];
    for (queries, cure) in [(&projects[..], "?projects=WEB,API"), (&organization, "?organization=ACME")] {
        for query in queries {
            let answer = app.send(&list_projects(query)).await;
            assert!(answer.status == 400 && answer.body.to_string().contains(cure), "{query}: {answer:?}");
        }
    }
    assert!(app.sample.take_requests().is_empty());
}

#[tokio::test]
async fn unrelated_parameters_change_nothing() {
    let app = App::start(&[]).await;
    for query in
        ["v=2", "profile=ci&protocol=2025", "origin=editor", "label=my-project", "sig=YWJj==", "x=1?y=2"]
    {
        assert_eq!(column(&app.answer(&list_projects(query)).await.json, "id").len(), 2, "{query}");
        let narrowed = list_projects(&format!("{query}&projects=MOONGIFT"));
        assert_eq!(column(&app.answer(&narrowed).await.json, "id"), [101], "{query}");
    }
}
