//! A fence holds however it was given, and a slip in giving it never opens the space.

use backlog_mcp::internal::{API_KEY, Fault, Sample, shapes};
use serde_json::{Value, json};

use crate::drop_in::Home;
use crate::support::nulab::Client;
use crate::support::{App, FENCED, FULL_ACCESS, column, event};

const BOTH: &[&str] = &["MOONGIFT", "PAYROLL"];
const WITH_AND_WITHOUT_A_COMMAND: [&[&str]; 2] = [&["stdio"], &[]];

fn one_space(url: &str) -> Vec<(&str, &str)> {
    vec![("BACKLOG_DOMAIN", url), ("BACKLOG_API_KEY", API_KEY)]
}

fn named_space(url: &str) -> Vec<(&str, &str)> {
    vec![("BACKLOG_ORG_A_DOMAIN", url), ("BACKLOG_ORG_A_API_KEY", API_KEY), ("BACKLOG_DEFAULT_ORG", "A")]
}

#[tokio::test]
async fn a_fence_in_dotenv_always_holds_and_only_narrows() {
    let sample = Sample::start().await.unwrap();
    let (one, named) = (one_space(&sample.url), named_space(&sample.url));
    for (space, (variable, outside), file, wanted) in [
        (&one, ("BACKLOG_PROJECTS", ""), "BACKLOG_PROJECTS=moongift", &["MOONGIFT"][..]),
        (&one, ("BACKLOG_PROJECTS", "*"), "export BACKLOG_PROJECTS='PAYROLL'", &["PAYROLL"]),
        (&one, ("BACKLOG_PROJECTS", "MOONGIFT,PAYROLL"), "BACKLOG_PROJECTS=PAYROLL", &["PAYROLL"]),
        (&one, FENCED, "BACKLOG_PROJECTS=MOONGIFT,PAYROLL", &["MOONGIFT"]),
        (&one, FENCED, "BACKLOG_PROJECTS=*", &["MOONGIFT"]),
        (&one, ("BACKLOG_PROJECTS", ""), "# BACKLOG_PROJECTS: WEB\nBACKLOG_ACCESS_TOKEN=x", BOTH),
        (&one, ("BACKLOG_PROJECTS", "*"), "BACKLOG_PROJECT_KEY=ANOTHER_PROGRAMS", BOTH),
        (&named, ("BACKLOG_ORG_A_PROJECTS", "*"), "BACKLOG_PROJECTS=PAYROLL", &["PAYROLL"]),
        (&named, FENCED, "BACKLOG_ORG_A_PROJECTS=*", &["MOONGIFT"]),
        (&named, ("BACKLOG_PROJECTS", ""), "BACKLOG_ORG_A_PROJECTS=PAYROLL", &["PAYROLL"]),
    ] {
        let home = Home::with(".env", file.as_bytes());
        for arguments in WITH_AND_WITHOUT_A_COMMAND {
            let mut editor = Client::connect(home.command(arguments, space).env(variable, outside)).await;
            let projects: Value =
                serde_json::from_str(&editor.call("get_project_list", &json!({})).await).unwrap();
            assert_eq!(column(&projects, "projectKey"), wanted, "{outside} {file} {arguments:?}");
        }
    }
}

#[tokio::test]
async fn a_fence_that_cannot_hold_stops_start_up() {
    let sample = Sample::start().await.unwrap();
    let nothing = ("BACKLOG_PROJECTS", "");
    for ((variable, outside), file, words) in [
        (("BACKLOG_PROJECT", "WEB"), "", "BACKLOG_PROJECT is no setting, but resembles BACKLOG_PROJECTS"),
        (("BACKLOG_ALLOWED_PROJECTS", "WEB"), "", "Example: BACKLOG_PROJECTS="),
        (("BACKLOG_ACESS", "read"), "", "resembles BACKLOG_ACCESS"),
        (nothing, "BACKLOG_PROJECT=WEB", "resembles BACKLOG_PROJECTS"),
        (FENCED, "backlog_projects=WEB", "resembles BACKLOG_PROJECTS"),
        (nothing, "BACKLOG_PROJECTS: WEB", "must be written exactly so"),
        (nothing, "BACKLOG_PROJECTS＝WEB", "must be written exactly so"),
        (nothing, "set BACKLOG_PROJECTS=WEB", "must be written exactly so"),
        (nothing, "BACKLOG_PROJECTS=WEB;API", "In .env: BACKLOG_PROJECTS must list"),
        (nothing, "BACKLOG_ORG_B_PROJECTS=WEB", "a space that is not set up"),
        (FENCED, "BACKLOG_PROJECTS=PAYROLL", "can only narrow"),
    ] {
        let home = Home::with(".env", file.as_bytes());
        for arguments in WITH_AND_WITHOUT_A_COMMAND {
            let mut command = home.command(arguments, &one_space(&sample.url));
            let ran = command.env(variable, outside).output().await.unwrap();
            let said = String::from_utf8_lossy(&ran.stderr);
            assert!(!ran.status.success() && said.contains(words), "{variable} {file} {arguments:?}: {said}");
        }
    }
    assert!(sample.take_requests().is_empty());
}

#[tokio::test]
async fn a_star_is_all_that_is_allowed_wherever_projects_are_given() {
    for (setting, wanted) in [("*", BOTH), (" ＊ ", BOTH), ("MOONGIFT", &["MOONGIFT"])] {
        let app = App::start(&[("BACKLOG_PROJECTS", setting)]).await;
        for query in ["", "projects=*", "projects=%2A"] {
            let list =
                shapes::with(event::call("get_project_list", json!({})), json!({"rawQueryString": query}));
            assert_eq!(column(&app.answer(&list).await.json, "projectKey"), wanted, "{setting} {query}");
        }
        let count = async |arguments| app.ok("count_issues", arguments).await.json;
        assert_eq!(count(json!({"projectKey": "*"})).await, count(json!({})).await);
    }
}

#[tokio::test]
async fn another_projects_shared_file_shows_only_if_that_project_is_allowed() {
    for format in ["compact", "full"] {
        for (fence, is_allowed) in [("MOONGIFT", false), ("MOONGIFT,PAYROLL", true), ("*", true)] {
            let app =
                App::start(&[("BACKLOG_PROJECTS", fence), ("RESPONSE_FORMAT", format), FULL_ACCESS]).await;
            let files = json!([
                shapes::shared_file(101, 703, "/", "用語集.txt", 9),
                shapes::shared_file(102, 709, "/", "台帳.txt", 6)
            ]);
            app.edit("MOONGIFT-9", json!({"sharedFiles": files}));
            app.sample.space().content.list_mut("wikis")[0]["sharedFiles"] = files.clone();
            app.sample.space().content.list_mut("watchings")[0]["issue"]["sharedFiles"] = files;
            for (tool, arguments, lists_files) in [
                ("get_issue", json!({"issueKey": "MOONGIFT-9"}), true),
                ("get_review_context", json!({"title": "ダークモードに対応する"}), true),
                ("get_issues", json!({"projectKey": "MOONGIFT", "fields": ["sharedFiles"]}), true),
                ("get_wiki", json!({"wikiId": 51}), true),
                ("get_watching_list_items", json!({"userId": 1}), false),
                ("update_issue", json!({"issueKey": "MOONGIFT-9", "summary": "配色"}), false),
            ] {
                let text = app.ok(tool, arguments).await.text;
                assert!(text.contains("用語集") || !lists_files, "{tool} {format}: {text}");
                let is_shown = is_allowed && text.contains("用語集");
                assert_eq!(text.contains("台帳"), is_shown, "{tool} {format} {fence}: {text}");
            }
        }
    }
}

#[tokio::test]
async fn a_folder_may_have_any_sign_in_its_name() {
    let app = App::start(&[]).await;
    app.add("projects/101/files", [shapes::shared_file(101, 799, "/C++ [旧]/", "a.txt", 1)]);
    let listed = app.ok("get_shared_files", json!({"projectKey": "MOONGIFT", "path": "C++ [旧]"})).await;
    assert_eq!(column(&listed.json, "id"), [799]);
    assert!(listed.last_request().contains("/C%2B%2B%20%5B%E6%97%A7%5D"), "{}", listed.last_request());
}

#[tokio::test]
async fn no_url_holds_more_than_two_hundred_project_ids() {
    let keys: Vec<_> = (200..401).map(|id| format!("P{id}")).collect();
    for fence in [keys.join(","), "*".to_owned()] {
        let app = App::start(&[("BACKLOG_PROJECTS", &fence)]).await;
        app.add("projects", (200..).zip(&keys).map(|(id, key)| shapes::project(id, key, key)));
        app.sample.space().readings.needs_project_ids = true;
        for tool in ["get_issues", "count_issues", "get_documents"] {
            let answer = app.call(tool, json!({})).await;
            assert!(answer.requests.iter().all(|seen| seen.all("projectId[]").count() <= 200), "{tool}");
            let needs_ids = fence != "*" || tool != "get_documents";
            assert_eq!(answer.text.contains("at most 200 projects"), needs_ids, "{tool}: {}", answer.text);
        }
        app.ok("get_issues", json!({"projectKey": "P200"})).await;
        if fence == "*" {
            app.sample.space().readings.needs_project_ids = false;
            app.fail("count", Fault::Error(400, 7));
            app.refused("count_issues", json!({}), "parameter invalid").await;
        }
    }
}
