//! Arguments as models really send them.

use backlog_mcp::internal::shapes::with;
use serde_json::{Value, json};

use crate::support::{App, FULL_ACCESS, column};

#[tokio::test]
async fn untidy_arguments_send_what_clean_ones_do() {
    let app = App::start(&[FULL_ACCESS]).await;
    let alone = |arguments| with(arguments, json!({"context": "False"}));
    let cases = [
        ("get_issue", alone(json!({"issueId": 0, "issueKey": "MOONGIFT-3"})), "GET /issues/MOONGIFT-3"),
        ("get_issue", alone(json!({"issueId": 1003, "issueKey": ""})), "GET /issues/1003"),
        ("get_issue", alone(json!({"issueId": "MOONGIFT-3", "issueKey": null})), "GET /issues/MOONGIFT-3"),
        (
            "get_issue",
            alone(json!({"issueId": "MOONGIFT-3", "issueKey": "moongift-3"})),
            "GET /issues/MOONGIFT-3",
        ),
        ("get_issue", alone(json!({"issueId": 1003, "issueKey": "MOONGIFT-3"})), "GET /issues/MOONGIFT-3"),
        ("get_issue", alone(json!({"issueIdOrKey": " ｍｏｏｎｇｉｆｔー３ "})), "GET /issues/MOONGIFT-3"),
        ("get_issue", alone(json!({"issueIdOrKey": 1003.0})), "GET /issues/1003"),
        ("get_issue", alone(json!({"issueKey": "1003"})), "GET /issues/1003"),
        (
            "get_issues",
            json!({"count": "１０", "statusId": 1, "order": "ASC"}),
            "GET /issues statusId[]=1 order=asc count=10",
        ),
        (
            "get_issues",
            json!({"statusId": "1, 2", "priorityId": "[3]", "assigneeId": [0], "categoryId": []}),
            "GET /issues statusId[]=1 statusId[]=2 priorityId[]=3",
        ),
        (
            "get_issues",
            json!({"keyword": " ", "count": 0, "sort": "", "customFields": [{}], "dueDateSince": null}),
            "GET /issues",
        ),
        ("get_issues", json!({"projectId": "moongift"}), "GET /issues projectId[]=101"),
        (
            "get_issues",
            json!({"createdSince": "2026/4/1", "createdUntil": "2026-04-01T09:30:00+09:00"}),
            "GET /issues createdSince=2026-04-01 createdUntil=2026-04-01",
        ),
        (
            "get_issues",
            json!({"updatedSince": "２０２６年４月１日", "updatedUntil": "2026.4.1 9:30"}),
            "GET /issues updatedSince=2026-04-01 updatedUntil=2026-04-01",
        ),
        ("get_categories", json!({"projectIdOrKey": "MOONGIFT"}), "GET /projects/101/categories"),
        ("get_document_tree", json!({"projectKey": "MOONGIFT"}), "GET /documents/tree projectIdOrKey=101"),
        ("add_watching", json!({"issueId": 1003}), "POST /watchings note= issueIdOrKey=1003"),
        ("update_watching", json!({"watchId": "71", "note": ""}), "PATCH /watchings/71 note="),
    ];
    for (tool, arguments, request) in cases {
        assert_eq!(app.ok(tool, arguments.clone()).await.last_request(), request, "{arguments}");
    }
}

#[tokio::test]
async fn wrong_arguments_are_refused_with_what_is_valid_and_nothing_is_sent() {
    let app = App::start(&[FULL_ACCESS]).await;
    let cases = [
        ("get_issue", json!({"key": "MOONGIFT-3"}), "\"key\" is unknown. Valid: issueId, issueKey, context"),
        ("get_issue", json!({}), "give issueId or issueKey"),
        ("get_issue", json!({"issueKey": "bookmarks"}), "looks like WEB-12"),
        ("get_issue", json!({"issueId": "MOONGIFT-4", "issueKey": "MOONGIFT-3"}), "disagree"),
        ("get_issue", json!({"issueId": -1}), "issueId must be a whole number of 1 or more"),
        ("get_issue", json!({"issueKey": ["MOONGIFT-3", "MOONGIFT-4"]}), "single"),
        ("get_issue", json!({"issueKey": "MOONGIFT-3", "cursor": "next"}), "cursor"),
        ("get_issues", json!({"count": 500}), "count must be a whole number from 1 to 100"),
        ("get_issues", json!({"count": 1.5}), "from 1 to 100"),
        ("get_issues", json!({"sort": "relevance"}), "sort must be one of issueType, category"),
        ("get_issues", json!({"createdSince": "2026-02-30"}), "createdSince must be a date"),
        ("get_issues", json!({"createdSince": "yesterday"}), "such as 2026-04-01"),
        ("get_issues", json!({"createdSince": "26/4/1"}), "such as 2026-04-01"),
        ("get_issues", json!({"keyword": "x".repeat(2001)}), "limit of 2000 characters"),
        ("get_issues", json!({"statusId": vec![1; 101]}), "at most 100 items"),
        ("get_issues", json!({"customFields": [{"id": 31, "value": "x"}]}), "type is required"),
        ("get_issues", json!({"customFields": [{"type": "date", "id": 34, "min": "soon"}]}), "takes a date"),
        ("add_issue", json!({"projectKey": "MOONGIFT", "summary": ""}), "summary is required"),
        (
            "update_issue",
            json!({"issueKey": "MOONGIFT-3", "summary": "", "dueDate": null}),
            "at least one field",
        ),
        (
            "update_issue",
            json!({"issueKey": "MOONGIFT-3", "dueDate": "2026-04-01", "clear": "dueDate"}),
            "both set and cleared",
        ),
        ("update_issue", json!({"issueKey": "MOONGIFT-3", "clear": ["summary"]}), "clear must be one of"),
        (
            "update_pull_request",
            json!({"projectKey": "MOONGIFT", "repoName": "web", "number": 1, "statusId": 2}),
            "not a documented Backlog parameter",
        ),
    ];
    for (tool, arguments, words) in cases {
        assert!(app.refused(tool, arguments.clone(), words).await.requests.is_empty(), "{arguments}");
    }
}

#[tokio::test]
async fn an_id_and_a_key_that_disagree_change_nothing() {
    let app = App::start(&[FULL_ACCESS]).await;
    for (tool, arguments) in [
        ("delete_issue", json!({"issueId": 1004, "issueKey": "MOONGIFT-3"})),
        ("delete_project", json!({"projectId": 102, "projectKey": "MOONGIFT"})),
        ("get_pull_requests", json!({"projectId": 101, "repoId": 42, "repoName": "web"})),
        ("update_issue", json!({"issueId": 1003, "statusId": 1, "status": "完了"})),
        ("update_issue", json!({"issueId": 1003, "parentIssueId": 1002, "parentIssueKey": "MOONGIFT-1"})),
    ] {
        assert!(!app.refused(tool, arguments, "disagree").await.wrote());
    }
}

async fn update(app: &App, fields: Value) -> String {
    let request = app.ok("update_issue", with(json!({"issueId": 1003}), fields)).await.last_request();
    request.strip_prefix("PATCH /issues/1003 ").unwrap().to_owned()
}

#[tokio::test]
async fn only_what_is_meant_to_be_cleared_is() {
    let app = App::start(&[FULL_ACCESS]).await;
    let placeholders = json!({
        "comment": "x", "description": "", "assigneeId": 0, "assignee": "", "dueDate": "", "startDate": null, "parentIssueId": 0, "resolutionId": null,
        "milestoneId": "", "categoryId": [0], "versionId": [""], "clear": [], "customFields": [{"id": 31, "value": ""}, {"id": 36, "value": [null]}],
    });
    for (fields, form) in [
        (placeholders, "comment=x"),
        (json!({"milestoneId": [], "milestone": ["v1.2"]}), "milestoneId[]=21"),
        (json!({"clear": ["assignee", "dueDate"]}), "assigneeId= dueDate="),
        (json!({"clear": "assigneeId, category", "categoryId": []}), "assigneeId= categoryId[]="),
        (json!({"actualHours": "0", "resolutionId": 0}), "resolutionId=0 actualHours=0"),
        (json!({"customFields": {"id": 36, "clear": true}}), "customField_36="),
    ] {
        assert_eq!(update(&app, fields).await, form);
    }
}

#[tokio::test]
async fn each_type_of_custom_field_is_written_searched_and_shown() {
    let app = App::start(&[FULL_ACCESS]).await;
    let shown = app.issue("MOONGIFT-3").await.json["customFields"].take();
    assert_eq!(
        (column(&shown, "fieldTypeId"), &shown[6]["otherValue"]),
        ((1..=8).map(Value::from).collect(), &json!("iOS の WebView"))
    );
    let cases = [
        (
            31,
            json!({"value": "007"}),
            "customField_31=007",
            json!({"type": "text", "value": "サポート"}),
            json!({"value": "営業"}),
        ),
        (
            32,
            json!({"value": "一行目\n二行目"}),
            "customField_32=一行目\n二行目",
            json!({"type": "text", "value": "画面"}),
            json!({"value": "帳票"}),
        ),
        (
            33,
            json!({"value": "２.５"}),
            "customField_33=2.5",
            json!({"type": "numeric", "min": 3}),
            json!({"min": "3.5"}),
        ),
        (
            34,
            json!({"value": "2026/6/1"}),
            "customField_34=2026-06-01",
            json!({"type": "date", "value": "2026/5/12"}),
            json!({"value": "2026/5/13"}),
        ),
        (
            35,
            json!({"value": "高い"}),
            "customField_35=1",
            json!({"type": "list", "value": 2}),
            json!({"value": 1}),
        ),
        (
            36,
            json!({"value": [3, "設定"]}),
            "customField_36[0]=3 customField_36[1]=4",
            json!({"type": "list", "value": [4, 3]}),
            json!({"value": [4]}),
        ),
        (
            37,
            json!({"value": [5], "otherValue": "Edge"}),
            "customField_37[0]=5 customField_37_otherValue=Edge",
            json!({"type": "list", "value": "6"}),
            json!({"value": 9}),
        ),
        (
            38,
            json!({"otherValue": "臨時"}),
            "customField_38_otherValue=臨時",
            json!({"type": "list", "value": 7}),
            json!({"value": 8}),
        ),
    ];
    for (id, setting, form, matching, missing) in cases {
        assert_eq!(update(&app, json!({"customFields": [with(setting, json!({"id": id}))]})).await, form);
        let matching = with(matching, json!({"id": id}));
        assert_eq!(
            app.ok("get_issues", json!({"customFields": [matching]})).await.keys(),
            ["MOONGIFT-3"],
            "{matching}"
        );
        assert_eq!(
            app.ok("count_issues", json!({"customFields": [with(matching, missing)]})).await.json["count"],
            0,
            "{id}"
        );
    }
    let one_item =
        app.ok("get_issues", json!({"customFields": [{"type": "list", "id": 35, "value": 2}]})).await;
    assert_eq!(one_item.last_request(), "GET /issues customField_35[0]=2");
}

#[tokio::test]
async fn text_stays_text_and_never_notifies_a_whole_project() {
    let app = App::start(&[FULL_ACCESS]).await;
    let typed = "a&statusId=4 100% +1 <@U2>\r\n𠮷";
    let sent = app
        .ok(
            "add_issue_comment",
            json!({"issueId": 1003, "content": format!("{typed} <<@project>> <@PROJECT>")}),
        )
        .await;
    assert_eq!(sent.requests[0].params, [("content".to_owned(), format!("{typed} <(@project)> (@project)"))]);
}

#[tokio::test]
async fn an_ordinary_members_get_users_points_to_get_project_users() {
    let app = App::start(&[]).await;
    app.sample.space().content.list_mut("users")[0]["roleType"] = 2.into();
    app.refused("get_users", json!({}), "get_project_users").await;
}

#[tokio::test]
async fn a_list_sent_as_text_inside_an_object_is_a_list_unless_the_field_holds_text() {
    let app = App::start(&[FULL_ACCESS]).await;
    let both = "customField_37[0]=5 customField_37[1]=6";
    for (id, value, form) in [
        (37, "[5, 6]", both),
        (37, r#"["Chrome", "Safari"]"#, both),
        (37, "Chrome、Safari", both),
        (35, "[1]", "customField_35=1"),
        (31, "[5, 6]", "customField_31=[5, 6]"),
    ] {
        let setting = json!({"id": id, "value": value});
        for fields in [json!([setting]), json!([setting.to_string()]), json!(json!([setting]).to_string())] {
            assert_eq!(update(&app, json!({"customFields": fields})).await, form);
        }
    }
    for value in ["[4, 3]", "一覧"] {
        let condition = json!({"customFields": [{"type": "list", "id": 36, "value": value}]});
        assert_eq!(app.ok("get_issues", condition).await.keys(), ["MOONGIFT-3"]);
    }
}

#[tokio::test]
async fn what_known_clients_add_is_ignored_and_nothing_else() {
    let app = App::start(&[FULL_ACCESS]).await;
    let n8n = json!({"toolCallId": "call_1", "sessionId": "", "action": "", "chatInput": "課題を閉じて"});
    assert_eq!(update(&app, with(n8n.clone(), json!({"actualHours": 0}))).await, "actualHours=0");
    app.ok("get_myself", json!({"random_string": "dummy"})).await;
    app.refused("get_myself", with(n8n, json!({"session": 1})), "\"session\" is unknown").await;
    let nested = json!({"issueId": 1003, "customFields": [{"id": 31, "action": "clear"}]});
    app.refused("update_issue", nested, "\"action\" is unknown").await;
}
