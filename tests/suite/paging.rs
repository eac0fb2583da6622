//! Paging by id, whether or not Backlog includes the bounds.

use backlog_mcp::internal::shapes::{self, with};
use serde_json::{Value, json};

use crate::support::{App, FENCED, column};

/// The ids on each page, from following the notes to the end.
async fn pages(app: &App, tool: &str, mut arguments: Value) -> Vec<Vec<Value>> {
    let mut pages = Vec::new();
    while pages.len() < 20 {
        let page = app.ok(tool, arguments.clone()).await;
        pages.push(column(&page.json, "id"));
        let Some((_, next)) = page.note.split_once("repeat with ") else { return pages };
        let (bound, id) = next.trim_end_matches('.').split_once('=').unwrap();
        arguments[bound] = id.into();
    }
    panic!("{tool} {arguments} does not end: {pages:?}");
}

#[tokio::test]
async fn every_row_comes_once_in_either_direction() {
    let pull = json!({"projectKey": "MOONGIFT", "repoName": "web", "number": 1});
    let lists = [
        ("get_issue_comments", json!({"issueKey": "MOONGIFT-3"})),
        ("get_issue_comments", json!({"issueKey": "MOONGIFT-3", "minId": 501, "maxId": 505})),
        ("get_pull_request_comments", pull),
        ("get_notifications", json!({})),
        ("get_space_activities", json!({})),
        ("get_space_activities", json!({"projectKey": "MOONGIFT"})),
        ("get_user_recent_updates", json!({"userId": 2})),
    ];
    for settings in [&[][..], &[FENCED]] {
        let app = App::start(settings).await;
        let more = [1, 602, 610].map(|id| shapes::comment(id, 1, 16, "x"));
        app.add("projects/101/git/repositories/41/pullRequests/411/comments", more);
        for (tool, which) in &lists {
            for (order, count) in [("desc", 1), ("desc", 2), ("asc", 1), ("asc", 2)] {
                let arguments = with(which.clone(), json!({"order": order}));
                app.sample.space().readings.inclusive_id_bounds = false;
                let all = column(&app.ok(tool, arguments.clone()).await.json, "id");
                assert!(all.len() >= 2);
                for inclusive in [false, true] {
                    app.sample.space().readings.inclusive_id_bounds = inclusive;
                    let pages = pages(&app, tool, with(arguments.clone(), json!({"count": count}))).await;
                    assert_eq!(pages.concat(), all, "{tool} {arguments} by {count}, inclusive: {inclusive}");
                    if settings.is_empty() {
                        assert!(
                            pages[..pages.len() - 1].iter().all(|page| page.len() == count),
                            "{tool}: {pages:?}"
                        );
                    }
                }
            }
        }
    }
}
