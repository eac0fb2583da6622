//! Settings as people write them.

use backlog_mcp::internal::{API_KEY, Config, Env, Service};
use serde_json::json;

use crate::support::{App, TOKEN, column, env, log};

fn minimal() -> Env {
    Env::empty().with("BACKLOG_DOMAIN", "acme.backlog.com").with("BACKLOG_API_KEY", API_KEY)
}

#[test]
fn a_space_is_found_in_whatever_was_pasted() {
    for (pasted, root) in [
        (" ACME.backlog.jp/ ", "https://acme.backlog.jp"),
        ("ａｃｍｅ．backlog.com", "https://acme.backlog.com"),
        ("https://acme.backlog.com/view/WEB-1?x=1#comment-2", "https://acme.backlog.com"),
        ("https://acme.backlog.com/api/v2", "https://acme.backlog.com"),
        ("tracker.example.com:8443/backlog/dashboard", "https://tracker.example.com:8443/backlog"),
        ("http://localhost:8080", "http://localhost:8080"),
    ] {
        assert_eq!(Config::read(&minimal().with("BACKLOG_DOMAIN", pasted)).unwrap().space.to_string(), root);
    }
}

#[test]
fn a_bad_value_stops_start_up_with_its_name_and_an_example() {
    for (name, value) in [
        ("BACKLOG_DOMAIN", ""),
        ("BACKLOG_DOMAIN", "acme"),
        ("BACKLOG_DOMAIN", "http://acme.backlog.com"),
        ("BACKLOG_API_KEY", " "),
        ("BACKLOG_API_KEY_SECRET_ID", "also-set"),
        ("BACKLOG_API_KEY_IN", "cookie"),
        ("BACKLOG_PROJECTS", ", ,"),
        ("BACKLOG_PROJECTS", "WEB;API"),
        ("BACKLOG_ACCESS", "admin"),
        ("BACKLOG_CONCURRENCY", "9"),
        ("ENABLE_TOOLSETS", "issues"),
        ("DISABLE_TOOLS", "delete_isue"),
        ("PREFIX", "a b"),
        ("MAX_TOKENS", "lots"),
        ("OPTIMIZE_RESPONSE", "maybe"),
        ("RESPONSE_FORMAT", "xml"),
        ("MCP_ALLOWED_ORIGINS", "*"),
    ] {
        let error = Service::new(&minimal().with(name, value)).err().unwrap().to_string();
        assert!(error.starts_with(name) && error.contains(&format!("Example: {name}=")), "{error}");
    }
    let error = Service::new(&minimal()).unwrap().into_gateway(false).err().unwrap();
    assert_eq!(error.name, "MCP_AUTH_TOKEN");
}

#[test]
fn a_prefix_that_some_models_refuse_is_warned_of() {
    log::capture();
    for (prefix, warnings) in [("backlog.", 1), ("backlog_", 0), ("my-backlog-", 0)] {
        Service::new(&minimal().with("PREFIX", prefix)).unwrap();
        let lines = log::take();
        assert_eq!(lines.len(), warnings, "{prefix}");
        assert!(lines.iter().all(|line| line["message"].as_str().unwrap().starts_with("PREFIX has a '.'")));
    }
}

#[test]
fn debug_output_holds_no_secret() {
    let printed = format!("{:?}", Config::read(&env(&[("MCP_AUTH_TOKEN", TOKEN)], minimal())).unwrap());
    assert!(
        printed.contains("acme.backlog.com") && !printed.contains(API_KEY) && !printed.contains(TOKEN),
        "{printed}"
    );
}

#[tokio::test]
async fn project_keys_are_read_in_any_case_and_an_unknown_one_widens_nothing() {
    for (setting, keys) in [
        ("", &["MOONGIFT", "PAYROLL"][..]),
        ("moongift、 NOPE", &["MOONGIFT"]),
        ("ＰＡＹＲＯＬＬ moongift,", &["MOONGIFT", "PAYROLL"]),
        ("NOPE", &[]),
    ] {
        let app = App::start(&[("BACKLOG_PROJECTS", setting)]).await;
        assert_eq!(column(&app.ok("get_project_list", json!({})).await.json, "projectKey"), keys);
    }
    let app = App::start(&[("BACKLOG_PROJECTS", "NOPE")]).await;
    assert_eq!(app.refused("get_issues", json!({}), "BACKLOG_PROJECTS").await.searches(), 0);
}

#[tokio::test]
async fn the_key_can_go_in_the_query() {
    App::start(&[("BACKLOG_API_KEY_IN", "Query")]).await.ok("get_myself", json!({})).await;
}

#[tokio::test]
async fn the_full_format_is_backlogs_own_json_without_addresses() {
    let app = App::start(&[("RESPONSE_FORMAT", "full")]).await;
    let issue = app.issue("MOONGIFT-3").await;
    assert_eq!(issue.requests.len(), 1);
    assert_eq!(
        (issue.json.get("resolution"), issue.json.get("url"), issue.json.get("comments")),
        (Some(&json!(null)), None, None)
    );
    assert!(issue.json["assignee"]["nulabAccount"].is_object() && !issue.text.contains("mailAddress"));
}
