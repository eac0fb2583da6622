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

#[tokio::test]
async fn a_name_is_resolved_in_each_project_by_that_projects_own_word() {
    let app = App::start(&[]).await;
    app.sample.space().content.list_mut("projects/102/issueTypes")[0]["name"] = "Bug".into();
    app.add("projects/101/categories", [shapes::named((15, "Other"))]);
    app.add("projects/102/categories", [shapes::named((16, "その他"))]);
    for (arguments, filters) in [
        (json!({"issueType": "Bug"}), "issueTypeId[]=1010 issueTypeId[]=1020"),
        (json!({"issueType": "バグ"}), "issueTypeId[]=1010 issueTypeId[]=1020"),
        (json!({"category": "その他"}), "categoryId[]=15 categoryId[]=16"),
    ] {
        let request = app.ok("count_issues", arguments).await.last_request();
        assert_eq!(request, format!("GET /issues/count {filters}"));
    }
}

#[tokio::test]
async fn a_name_or_a_key_works_wherever_its_id_does() {
    let app = App::start(&[FULL_ACCESS]).await;
    app.add("projects/101/versions", [shapes::version(&moongift(), 24, "21.0")]);
    let repo = |more| shapes::with(json!({"projectKey": "MOONGIFT", "repoName": "web"}), more);
    let field = |setting| json!({"issueId": 1003, "customFields": [setting]});
    for (tool, arguments, sent) in [
        ("update_issue", field(json!({"name": "リスク", "value": "高い"})), "customField_35=1"),
        ("update_issue", field(json!({"id": "ｽﾄｰﾘｰﾎﾟｲﾝﾄ", "value": 5})), "customField_33=5"),
        ("update_issue", json!({"issueId": 1003, "versionId": ["21.0"]}), "versionId[]=24"),
        (
            "add_issue_comment",
            json!({"issueId": 1003, "content": "x", "notifiedUser": "Jane"}),
            "notifiedUserId[]=4",
        ),
        (
            "add_issue_comment",
            json!({"issueId": 1003, "content": "x", "notifiedUserId": [2, "me"]}),
            "notifiedUserId[]=2 notifiedUserId[]=1",
        ),
        (
            "add_pull_request_comment",
            repo(json!({"number": 1, "content": "x", "notifiedUserId": "hanako"})),
            "notifiedUserId[]=3",
        ),
        ("update_pull_request", repo(json!({"number": 1, "assigneeId": "me"})), "assigneeId=1"),
        (
            "get_pull_requests",
            repo(json!({"assigneeId": "me", "issueId": "MOONGIFT-3", "createdUser": ["taro", 3]})),
            "assigneeId[]=1 issueId[]=1003 createdUserId[]=2 createdUserId[]=3",
        ),
        (
            "count_issues",
            json!({"parentIssueId": "MOONGIFT-1, 1003"}),
            "parentIssueId[]=1001 parentIssueId[]=1003",
        ),
        ("get_issues", json!({"parentIssueKey": "moongift-1"}), "parentIssueId[]=1001"),
        ("get_user_recent_updates", json!({"userId": "me"}), "/users/1/activities"),
        ("get_user_stars_count", json!({"userId": "山田 太郎"}), "/users/2/stars/count"),
        ("get_watching_list_items", json!({"userId": "me"}), "/users/1/watchings"),
        ("get_watching_list_count", json!({"userId": "１"}), "/users/1/watchings/count"),
    ] {
        let request = app.ok(tool, arguments).await.last_request();
        assert!(request.ends_with(sent), "{request}");
    }
    app.refused("update_issue", field(json!({"name": "危険度", "value": 1})), "\"35\":\"リスク\"").await;
    app.refused("update_issue", field(json!({"id": 31, "name": "リスク", "value": 1})), "disagree").await;
    app.refused("update_issue", field(json!({"value": 1})), "id or name").await;
}

#[tokio::test]
async fn a_name_or_a_key_does_not_reach_past_the_fence() {
    let app = App::start(&[FENCED]).await;
    app.refused("get_issues", json!({"parentIssueId": "PAYROLL-1"}), "No such issue").await;
    let refusal = app.refused("get_user_recent_updates", json!({"userId": "payroll-clerk"}), "Choices").await;
    assert!(!refusal.text.contains("給与"));
}

#[tokio::test]
async fn an_item_named_like_another_ones_id_is_never_taken_for_it() {
    let app = App::start(&[FULL_ACCESS]).await;
    let items: Vec<_> = (1..).zip(["1", "2", "3", "5", "8"]).map(shapes::named).collect();
    let points = |id, kind| json!({"id": id, "typeId": kind, "name": format!("Points {id}"), "items": items});
    app.add("projects/101/customFields", [points(39, 5), points(40, 6)]);
    let write = |id, value| json!({"issueId": 1003, "customFields": [{"id": id, "value": value}]});
    let search = |value| json!({"customFields": [{"type": "list", "id": 39, "value": value}]});

    for (value, id) in [(json!(5), 5), (json!("8"), 5), (json!("3"), 3), (json!("4"), 4), (json!("[5]"), 5)] {
        let written = app.ok("update_issue", write(39, value.clone())).await.last_request();
        assert!(written.ends_with(&format!(" customField_39={id}")), "{value}: {written}");
        let searched = app.ok("count_issues", search(value)).await.last_request();
        assert!(searched.ends_with(&format!(" customField_39[0]={id}")), "{searched}");
    }
    let both = "the name of the item with the id 4, and the id of the item named \"8\"";
    for (id, value) in [(39, json!("5")), (39, json!("５")), (40, json!([1, "5"])), (40, json!("3, 5"))] {
        assert!(!app.refused("update_issue", write(id, value), both).await.wrote());
    }
    app.refused("count_issues", search(json!("5")), both).await;
    let mixed = app.ok("update_issue", write(40, json!([5, "2"]))).await.last_request();
    assert!(mixed.ends_with("customField_40[0]=5 customField_40[1]=2"), "{mixed}");
    app.refused("update_issue", write(40, json!([8, "2"])), "has the id 8").await;

    for id in 103..113 {
        app.sample.space().content.add_project(&shapes::project(id, &format!("P{id}"), ""), &[1]);
    }
    app.ok("get_project_list", json!({})).await;
    assert!(app.ok("count_issues", search(json!("5"))).await.note.contains("taken as an item's id"));
}
