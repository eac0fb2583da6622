//! Names in place of ids.

use backlog_mcp::internal::shapes;
use serde_json::json;

use crate::support::{App, FENCED, FULL_ACCESS, moongift};

#[tokio::test]
async fn a_search_takes_names_in_either_language() {
    let app = App::start(&[]).await;
    for (arguments, filters) in [
        (json!({"status": ["in progress", "レビュー待ち"]}), "statusId[]=2 statusId[]=5"),
        (json!({"statusId": [1, "Closed"]}), "statusId[]=1 statusId[]=4"),
        (json!({"issueType": "bug"}), "issueTypeId[]=1010 issueTypeId[]=1020"),
        (json!({"issueType": "バグ", "projectKey": "moongift"}), "issueTypeId[]=1010 projectId[]=101"),
        (json!({"priority": "High", "resolution": "fixed"}), "priorityId[]=2 resolutionId[]=0"),
        (
            json!({"category": "ａｐｉ", "milestone": "V1.3", "version": "v1.2"}),
            "categoryId[]=11 milestoneId[]=22 versionId[]=21",
        ),
        (
            json!({"assignee": ["me", "山田花子さん", "jane"], "createdUser": "@taro"}),
            "assigneeId[]=1 assigneeId[]=3 assigneeId[]=4 createdUserId[]=2",
        ),
    ] {
        assert_eq!(app.ok("get_issues", arguments).await.last_request(), format!("GET /issues {filters}"));
    }
}

#[tokio::test]
async fn an_unknown_or_ambiguous_name_lists_the_choices() {
    let app = App::start(&[FULL_ACCESS, FENCED]).await;
    app.refused(
        "get_issues",
        json!({"category": "給与計算"}),
        r#"Choices: {"11":"API","12":"フロントエンド"}"#,
    )
    .await;
    let ambiguous = r#"ambiguous. Give the id of one of {"2":"山田 太郎","3":"山田 花子"}"#;
    assert!(
        !app.refused("update_issue", json!({"issueId": 1003, "assignee": "山田"}), ambiguous).await.wrote()
    );
}

#[tokio::test]
async fn a_follow_up_is_one_call() {
    let app = App::start(&[FULL_ACCESS]).await;
    let added = app.ok("add_issue", json!({"projectKey": "MOONGIFT", "summary": "境界値のテスト"})).await;
    assert_eq!(
        added.last_request(),
        "POST /issues summary=境界値のテスト issueTypeId=1011 priorityId=3 projectId=101"
    );
    assert!(added.json["url"].as_str().unwrap().ends_with("/view/MOONGIFT-9000"));

    let named = json!({"projectId": 101, "summary": "x", "issueType": "Bug", "priority": "低", "assignee": "me", "category": ["API"], "parentIssueKey": "MOONGIFT-1"});
    let form = "summary=x issueTypeId=1010 priorityId=4 assigneeId=1 categoryId[]=11 parentIssueId=1001 projectId=101";
    assert_eq!(app.ok("add_issue", named).await.last_request(), format!("POST /issues {form}"));
}

#[tokio::test]
async fn lists_are_remembered_but_what_is_new_is_found_and_issues_are_always_fresh() {
    let app = App::start(&[]).await;
    let search = async |category| {
        app.ok("get_issues", json!({"projectKey": "MOONGIFT", "category": category})).await.requests.len()
    };
    assert_eq!((search("API").await, search("API").await), (3, 1));
    app.add("projects/101/categories", [shapes::label(&moongift(), 14, "新着")]);
    assert_eq!(search("新着").await, 2);

    app.sample.space().content.add_project(&shapes::project(103, "NEW", "New"), &[1]);
    app.ok("get_statuses", json!({"projectKey": "NEW"})).await;
    app.issue("MOONGIFT-5").await;
    app.edit("MOONGIFT-5", json!({"summary": "changed"}));
    assert_eq!(app.issue("MOONGIFT-5").await.json["summary"], "changed");
}

#[tokio::test]
async fn a_part_of_a_word_is_nobodys_name() {
    let app = App::start(&[FULL_ACCESS]).await;
    app.add("projects/101/users", [(6, "小林 一"), (7, "佐藤次郎")].map(shapes::named));
    for name in ["林", "田さん", "Jan", "佐"] {
        assert!(
            !app.refused("update_issue", json!({"issueId": 1003, "assignee": name}), "Choices").await.wrote()
        );
    }
    for (name, id) in [("小林さん", 6), ("佐藤", 7), ("Doe", 4)] {
        let sent = app.ok("update_issue", json!({"issueId": 1003, "assignee": name})).await.last_request();
        assert!(sent.ends_with(&format!("assigneeId={id}")), "{sent}");
    }
}
