//! Nothing of another project is shown or changed.

use backlog_mcp::internal::{Access, Fault, all_tools, shapes::with};
use serde_json::{Value, json};

use crate::support::{Answer, App, FENCED, FULL_ACCESS, calls, column, event};

fn leaks(answer: &Answer) -> bool {
    let shown = answer.text.to_lowercase();
    shown.contains("payroll") || shown.contains("給与")
}

fn narrowed(query: &str, event: Value) -> Value {
    with(event, json!({"rawQueryString": query}))
}

/// The arguments that can name a thing of some project.
const AIMS: [&str; 10] = [
    "issueKeys",
    "projectId",
    "projectKey",
    "projectIdOrKey",
    "issueId",
    "issueIdOrKey",
    "wikiId",
    "documentId",
    "watchId",
    "id",
];

#[tokio::test]
async fn every_tool_stays_inside() {
    let full = ("RESPONSE_FORMAT", "full");
    for (settings, query) in [
        (&[FULL_ACCESS, FENCED][..], ""),
        (&[FULL_ACCESS, FENCED, full], "projects=MOONGIFT,PAYROLL"),
        (&[FULL_ACCESS], "projects=moongift"),
        (&[("BACKLOG_ACCESS", "add"), FENCED], ""),
    ] {
        let app = App::start(settings).await;
        // A wider caller fills the caches first.
        app.call("get_issues", json!({"assignee": "Jane"})).await;
        let listed = column(
            &app.send(&narrowed(query, event::rpc("tools/list", json!({})))).await.body["result"]["tools"],
            "name",
        );
        let examples = calls::all();
        let access = if settings.contains(&FULL_ACCESS) { Access::Full } else { Access::Add };
        for tool in all_tools().into_iter().filter(|tool| tool.access <= access) {
            let example =
                examples.iter().find(|example| example.tool == tool.name).expect("calls.json has every tool");
            let call = async |arguments: &Value| {
                app.answer(&narrowed(query, event::call(tool.name, arguments.clone()))).await
            };
            let inside = call(&example.arguments).await;
            assert_eq!(
                (inside.is_error, listed.contains(&json!(tool.name))),
                (tool.is_unfenced, !tool.is_unfenced),
                "{}: {inside:?}",
                tool.name
            );
            assert!(
                !leaks(&inside) && (!tool.is_unfenced || inside.requests.is_empty()),
                "{}: {inside:?}",
                tool.name
            );

            let can_be_aimed = AIMS.iter().any(|name| tool.schema()["properties"].get(name).is_some());
            assert!(
                !can_be_aimed || tool.is_unfenced || !example.outside.is_empty(),
                "{} needs an `outside` in calls.json",
                tool.name
            );
            for arguments in &example.outside {
                let outside = call(arguments).await;
                let is_fenced =
                    outside.text.starts_with("No such") || outside.text.contains("cannot be confined");
                assert!(
                    outside.is_error && is_fenced && !outside.wrote() && !leaks(&outside),
                    "{} {arguments}: {outside:?}",
                    tool.name
                );
            }
        }
    }
}

#[tokio::test]
async fn without_a_fence_the_same_answers_do_show_the_other_project() {
    let app = App::start(&[]).await;
    let mixed = [
        "get_review_context",
        "get_related_issues",
        "get_watching_list_items",
        "search_docs",
        "get_project_list",
        "get_pull_request",
        "get_users",
        "get_space_activities",
        "get_user_recent_updates",
        "get_notifications",
    ];
    for example in calls::all().into_iter().filter(|example| mixed.contains(&example.tool.as_str())) {
        assert!(leaks(&app.ok(&example.tool, example.arguments).await), "{}", example.tool);
    }
}

#[tokio::test]
async fn exactly_what_cannot_be_confined_is_withheld() {
    let withheld: Vec<_> = all_tools().iter().filter(|tool| tool.is_unfenced).map(|tool| tool.name).collect();
    assert_eq!(
        withheld,
        [
            "get_watching_list_count",
            "add_project",
            "get_user_stars_count",
            "count_notifications",
            "reset_unread_notification_count",
            "mark_notification_as_read"
        ]
    );
}

#[tokio::test]
async fn a_refusal_looks_the_same_whether_or_not_the_thing_exists() {
    let app = App::start(&[FULL_ACCESS, FENCED]).await;
    for (tool, argument, exists, missing) in [
        ("get_issue", "issueKey", json!("PAYROLL-1"), json!("NOPE-1")),
        ("get_issue", "issueKey", json!("PAYROLL-1"), json!("MOONGIFT-999")),
        ("get_issue_comments", "issueId", json!(2001), json!(2999)),
        ("get_project", "projectId", json!(102), json!(999)),
        ("get_wiki", "wikiId", json!(59), json!(999)),
        ("get_document", "documentId", json!(format!("0193{}", "f".repeat(28))), json!("0".repeat(32))),
        ("delete_watching", "watchId", json!(72), json!(999)),
    ] {
        let refusal = app.refused(tool, json!({argument: exists}), "No such").await;
        assert_eq!(refusal.text, app.call(tool, json!({argument: missing})).await.text);
    }
}

#[tokio::test]
async fn searches_and_context_leave_the_other_project_out() {
    let app = App::start(&[FENCED]).await;
    let links = format!(
        "{0}/alias/wiki/59 {0}/wiki/PAYROLL/x {0}/document/MOONGIFT/0193{1}",
        app.sample.url,
        "f".repeat(28)
    );
    app.edit("MOONGIFT-4", json!({"parentIssueId": 2001, "description": links}));
    let issue = app.issue("MOONGIFT-4").await;
    assert!(
        ["parent", "relatedIssues", "linkedDocuments"].iter().all(|part| issue.json.get(part).is_none()),
        "{issue:?}"
    );
    for arguments in [
        json!({}),
        json!({"keyword": "reports clerks"}),
        json!({"keyword": "PAYROLL-2 clerks"}),
        json!({"keyword": "clerks", "sort": "updated"}),
    ] {
        let rows = app.ok("get_issues", arguments).await;
        assert!(column(&rows.json, "projectId").iter().all(|id| id == 101), "{rows:?}");
    }
    assert_eq!(app.ok("count_issues", json!({})).await.json["count"], 12);
    assert!(!leaks(&app.ok("get_documents", json!({})).await));
}

#[tokio::test]
async fn an_issue_that_moved_out_is_refused_under_its_old_key() {
    let app = App::start(&[FENCED]).await;
    let moved = app.sample.space().content.list("issues").last().unwrap().to_string();
    app.fail("MOONGIFT-5", Fault::Body(200, moved));
    app.refused("get_issue", json!({"issueKey": "MOONGIFT-5"}), "No such issue").await;
}

#[tokio::test]
async fn a_path_cannot_be_hidden_in_a_name() {
    let app = App::start(&[FENCED]).await;
    for name in ["..", "../../../PAYROLL/git/repositories/payroll", "web/../..", "%2e%2e", "web?x=1"] {
        let answer = app
            .refused(
                "get_git_repository",
                json!({"projectKey": "MOONGIFT", "repoName": name}),
                "a repository name is",
            )
            .await;
        assert!(answer.requests.is_empty());
    }
}

#[tokio::test]
async fn paging_goes_by_the_unfiltered_page() {
    let app = App::start(&[FENCED]).await;
    let page = app.ok("get_notifications", json!({"count": 2})).await;
    assert_eq!(
        (column(&page.json, "id"), page.note.as_str()),
        (vec![json!(73)], "More may follow: repeat with maxId=72.")
    );
    assert_eq!(column(&app.ok("get_notifications", json!({"count": 2, "maxId": 72})).await.json, "id"), [71]);
}

#[tokio::test]
async fn a_url_can_narrow_the_fence_but_never_widen_or_silently_drop_it() {
    let app = App::start(&[FENCED]).await;
    let list = |query| narrowed(query, event::call("get_project_list", json!({})));
    for query in ["projects=PAYROLL", "projects=MOONGIFT&projects=PAYROLL"] {
        assert_eq!(app.answer(&list(query)).await.json, json!([]));
    }
    assert_eq!(column(&app.answer(&list("projects=payroll%2C+moongift")).await.json, "id"), [101]);
    for query in ["projects=", "projects", "project=MOONGIFT", "Projects=MOONGIFT", "projects=A%3BB"] {
        assert_eq!(app.send(&list(query)).await.status, 400, "{query}");
    }
}
