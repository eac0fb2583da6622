//! Several spaces behind one server. The two here have the same project keys and ids.

use std::sync::{Arc, Mutex};

use backlog_mcp::internal::{API_KEY, Env, Sample, Service, all_tools, shapes::with};
use serde_json::{Value, json};

use crate::support::secrets_manager::{self, Vault};
use crate::support::{App, FULL_ACCESS, calls, column, env, event, log, program};

const OTHER_KEY: &str = "the-other-spaces-key";
/// In every name and summary of the second space.
const MARK: &str = "(globex)";

/// `ACME`, the default, is the app's own sample space.
struct Spaces {
    app: App,
    globex: Sample,
}

impl Spaces {
    async fn start(more: &[(&str, &str)]) -> Self {
        let (mut app, globex) = (App::start(&[]).await, Sample::start().await.unwrap());
        globex.space().api_key = OTHER_KEY.into();
        for (list, field) in [("projects", "name"), ("issues", "summary"), ("priorities", "name")] {
            for row in globex.space().content.list_mut(list) {
                row[field] = format!("{} {MARK}", row[field].as_str().unwrap()).into();
            }
        }
        let settings = env(&settings(&app.sample.url, &globex.url), Env::empty());
        let service = Service::with_parts(
            &env(more, settings.with("MCP_AUTH_TOKEN", event::TOKEN)),
            all_tools(),
            program::PATH.into(),
        )
        .unwrap();
        service.read_secrets().await;
        app.gateway = service.into_gateway(false).unwrap();
        Self { app, globex }
    }
}

fn settings<'a>(acme: &'a str, globex: &'a str) -> [(&'a str, &'a str); 5] {
    [
        ("BACKLOG_ORG_ACME_DOMAIN", acme),
        ("BACKLOG_ORG_ACME_API_KEY", API_KEY),
        ("BACKLOG_ORG_GLOBEX_JP_DOMAIN", globex),
        ("BACKLOG_ORG_GLOBEX_JP_API_KEY", OTHER_KEY),
        ("BACKLOG_DEFAULT_ORG", "ACME"),
    ]
}

fn in_globex(arguments: Value) -> Value {
    with(arguments, json!({"organization": "GLOBEX_JP"}))
}

fn at(query: &str, event: Value) -> Value {
    with(event, json!({"rawQueryString": query}))
}

#[tokio::test]
async fn every_tool_reaches_only_its_own_space_cached_or_not() {
    let Spaces { app, globex } = Spaces::start(&[FULL_ACCESS]).await;
    let mut marked = 0;
    for example in calls::all() {
        // The second round finds both caches full.
        for _ in 0..2 {
            let own = app.ok(&example.tool, example.arguments.clone()).await;
            assert!(globex.take_requests().is_empty(), "{}", example.tool);
            assert!(!own.text.contains(MARK) && !own.text.contains(&globex.url), "{}", own.text);

            let other = app.ok(&example.tool, in_globex(example.arguments.clone())).await;
            assert!(other.requests.is_empty() && !other.text.contains(&app.sample.url), "{}", example.tool);
            // Had it been served from the other's cache, it would have asked for less.
            assert_eq!(globex.take_requests().len(), own.requests.len(), "{}", example.tool);
            marked += usize::from(other.text.contains(MARK));
        }
    }
    assert!(marked >= 20, "{marked}");
}

#[tokio::test]
async fn a_name_that_one_space_has_cached_means_nothing_in_the_other() {
    let Spaces { app, globex } = Spaces::start(&[]).await;
    globex.space().content.list_mut("projects/101/categories").clear();
    let category = app.ok("get_categories", json!({"projectKey": "MOONGIFT"})).await.json[0]["name"].clone();
    let filter = json!({"projectKey": "MOONGIFT", "category": category});
    app.ok("get_issues", filter.clone()).await;
    assert!(app.call("get_issues", in_globex(filter)).await.is_error);
}

#[tokio::test]
async fn one_spaces_rate_limit_does_not_stop_the_other() {
    let Spaces { app, globex } = Spaces::start(&[]).await;
    globex.space().limits = Some([0, 0, 0]);
    for _ in 0..2 {
        app.refused("get_myself", in_globex(json!({})), "In organization GLOBEX_JP: ").await;
        app.ok("get_myself", json!({})).await;
    }
    assert_eq!(globex.take_requests().len(), 1);
    let lines = log::take();
    assert_eq!(column(&lines.into(), "organization"), ["GLOBEX_JP", "ACME", "GLOBEX_JP", "ACME"]);
}

#[tokio::test]
async fn the_spaces_are_listed_whatever_the_toolsets_and_chosen_by_name() {
    let Spaces { app, globex } = Spaces::start(&[("ENABLE_TOOLSETS", "project")]).await;
    let domain = |sample: &Sample| sample.url.replace("http://", "");
    assert_eq!(
        app.ok("list_organizations", json!({})).await.json,
        json!([
            {"name": "ACME", "domain": domain(&app.sample), "isDefault": true},
            {"name": "GLOBEX_JP", "domain": domain(&globex), "isDefault": false},
        ])
    );
    for tool in app.tools().await {
        let takes_it = tool["inputSchema"]["properties"]["organization"]["type"] == "string";
        assert_eq!(takes_it, tool["name"] != "list_organizations");
    }
    for (name, is_globex) in
        [(json!(" globex_ｊｐ"), true), (json!("ACME"), false), (json!(""), false), (json!(null), false)]
    {
        let projects = app.ok("get_project_list", json!({"organization": name})).await;
        assert_eq!(projects.text.contains(MARK), is_globex, "{name}");
    }
    for name in [json!("GLOBEX"), json!(["ACME", "GLOBEX_JP"]), json!(2)] {
        let refusal = app.refused("get_project_list", json!({"organization": name}), "ACME, GLOBEX_JP").await;
        assert!(refusal.requests.is_empty());
    }
}

#[tokio::test]
async fn a_pasted_url_picks_its_space() {
    let Spaces { app, globex } = Spaces::start(&[FULL_ACCESS]).await;
    let [ours, theirs] = [&app.sample, &globex].map(|space| format!("{}/view/MOONGIFT-3", space.url));
    for (tool, arguments) in [
        ("get_review_context", json!({"title": "Paging", "body": format!("課題: [これ]({theirs})を参照")})),
        ("get_review_context", json!({"title": theirs, "body": format!("As in {ours}")})),
        ("get_issues", json!({"keyword": theirs})),
    ] {
        let answer = app.ok(tool, arguments).await;
        assert!(answer.requests.is_empty() && answer.text.contains(MARK), "{tool}: {}", answer.text);
        assert!(answer.note.contains("give organization \"GLOBEX_JP\""), "{}", answer.note);
    }
    let issue = app.ok("get_issue", json!({"issueKey": theirs})).await;
    assert!(issue.requests.is_empty() && issue.text.contains(MARK));
    assert_eq!(issue.json["unread"][0]["call"]["arguments"]["organization"], "GLOBEX_JP");
    assert!(app.ok("get_file", json!({"url": theirs, "fileId": 82})).await.requests.is_empty());
    let both = json!({"body": format!("{ours} {theirs}")});
    app.refused("get_review_context", both.clone(), "lead to ACME, GLOBEX_JP").await;
    assert!(app.ok("get_review_context", in_globex(both)).await.text.contains(MARK));

    globex.take_requests();
    app.refused("delete_issue", in_globex(json!({"issueKey": ours})), "the URL is in ACME").await;
    app.ok("add_issue_comment", json!({"issueKey": "MOONGIFT-3", "content": theirs})).await;
    app.ok("add_document", json!({"projectKey": "MOONGIFT", "title": theirs})).await;
    app.ok("get_review_context", json!({"title": "MOONGIFT-3", "body": format!("{}/dashboard", globex.url)}))
        .await;
    assert!(globex.take_requests().is_empty());
}

#[tokio::test]
async fn a_passing_link_does_not_move_the_titles_key() {
    let Spaces { app, globex } = Spaces::start(&[]).await;
    let (ours, theirs) = (&app.sample.url, &globex.url);
    for (place, headline, body, moves) in [
        ("title", "MOONGIFT-9 配色", format!("前に {theirs}/view/MOONGIFT-4 でも直した"), false),
        ("title", "moongift-9 配色", format!("手順: {theirs}/alias/wiki/52"), false),
        ("title", "MOONGIFT-9", format!("{ours}/view/MOONGIFT-9\n\n{theirs}/view/MOONGIFT-4"), false),
        (
            "title",
            "MOONGIFT-9",
            format!("MOONGIFT-9 の対応です。\n\n## 参考\n{theirs}/view/MOONGIFT-9"),
            false,
        ),
        ("branch", "feature/MOONGIFT-9", format!("{theirs}/view/MOONGIFT-4"), false),
        ("title", "MOONGIFT-9 配色", format!("課題: {theirs}/view/MOONGIFT-9"), true),
        ("title", "x", format!("closes MOONGIFT-9\n\n参考: {theirs}/view/MOONGIFT-4"), false),
        ("title", "x", format!("closes MOONGIFT-9\n\n手順: {theirs}/alias/wiki/52"), false),
        ("title", "x", format!("closes MOONGIFT-9\n\n課題: {theirs}/view/MOONGIFT-9"), true),
        ("title", "UTF-8 で保存する", format!("{theirs}/view/MOONGIFT-9"), true),
    ] {
        let answer = app.ok("get_review_context", json!({place: headline, "body": body})).await;
        let space = if moves { theirs } else { ours };
        let first = &answer.json[0];
        assert!(
            first["url"] == format!("{space}/view/MOONGIFT-9") && first["match"] == "named",
            "{body}: {first}"
        );
    }
    let rows = app.search(&format!("MOONGIFT-9 {theirs}/alias/wiki/52")).await;
    assert!(rows.keys() == ["MOONGIFT-9"] && !rows.text.contains(MARK), "{rows:?}");
}

#[tokio::test]
async fn each_space_has_its_own_fence() {
    for acme in ["BACKLOG_PROJECTS", "BACKLOG_ORG_ACME_PROJECTS"] {
        for (fence, keys) in [("payroll", &["PAYROLL"][..]), ("*", &["MOONGIFT", "PAYROLL"])] {
            let Spaces { app, globex: _running } =
                Spaces::start(&[(acme, "MOONGIFT"), ("BACKLOG_ORG_GLOBEX_JP_PROJECTS", fence)]).await;
            assert_eq!(column(&app.ok("get_project_list", json!({})).await.json, "projectKey"), ["MOONGIFT"]);
            assert_eq!(
                column(&app.ok("get_project_list", in_globex(json!({}))).await.json, "projectKey"),
                keys
            );
            let listed = column(&app.tools().await.into(), "name");
            assert_eq!(listed.contains(&json!("get_user_stars_count")), fence == "*");
            app.refused("get_user_stars_count", json!({"userId": 1}), "cannot be confined").await;
        }
    }
}

#[test]
fn settings_that_leave_a_space_half_made_or_open_by_accident_stop_start_up() {
    for (more, blamed) in [
        (&[("BACKLOG_PROJECTS", "WEB")][..], "BACKLOG_ORG_GLOBEX_JP_PROJECTS is not set"),
        (&[("BACKLOG_ORG_ACME_PROJECTS", "WEB")], "BACKLOG_ORG_GLOBEX_JP_PROJECTS is not set"),
        (&[("BACKLOG_ORG_GLOBEX_JP_PROJECTS", "WEB")], "BACKLOG_ORG_ACME_PROJECTS is not set"),
        (&[("BACKLOG_PROJECTS", "WEB"), ("BACKLOG_ORG_ACME_PROJECTS", "*")], "BACKLOG_ORG_ACME_PROJECTS and"),
        (&[("BACKLOG_ORG_ACME_PROJECT", "WEB")], "BACKLOG_ORG_ACME_PROJECT is no setting"),
        (&[("BACKLOG_ORG_ACEM_PROJECTS", "WEB")], "BACKLOG_ORG_ACEM_DOMAIN is not set"),
        (&[("BACKLOG_ORG_GLOBEX_JP_API_KEY", "")], "BACKLOG_ORG_GLOBEX_JP_API_KEY is not set"),
        (&[("BACKLOG_ORG_ACME_API_KEY", "two words")], "BACKLOG_ORG_ACME_API_KEY is unusable"),
        (&[("BACKLOG_DEFAULT_ORG", "")], "BACKLOG_DEFAULT_ORG must name"),
        (&[("BACKLOG_DEFAULT_ORG", "INITECH")], "BACKLOG_DEFAULT_ORG must name"),
    ] {
        let both = env(&settings("acme.backlog.com", "globex.backlog.jp"), Env::empty());
        let error = Service::new(&env(more, both)).err().unwrap().to_string();
        assert!(error.starts_with(blamed), "{error}");
    }
}

#[tokio::test]
async fn a_narrowed_connection_keeps_to_one_space_and_learns_of_no_other() {
    let Spaces { app, globex } = Spaces::start(&[]).await;
    let alone = App::start(&[]).await;
    // The listing for both spaces is made first, and must not be the one that is remembered.
    app.tools().await;
    let url = format!("{}/view/MOONGIFT-3", globex.url);
    for event in [
        event::rpc("tools/list", json!({})),
        event::call("list_organizations", json!({})),
        event::call("get_myself", in_globex(json!({}))),
        event::call("get_issue", json!({"issueKey": "MOONGIFT-999"})),
        event::call("get_issue", json!({"issueKey": url})),
        event::call("get_review_context", json!({"body": url})),
    ] {
        let event = at("projects=MOONGIFT", event);
        let pinned = app.send(&event).await.body.to_string().replace(&app.sample.url, &alone.sample.url);
        assert_eq!(pinned, alone.send(&event).await.body.to_string());
    }
    assert!(globex.take_requests().is_empty());

    let list = |query| at(query, event::call("get_project_list", json!({})));
    for (query, count) in [("organization=GLOBEX_JP", 2), ("projects=PAYROLL&organization=globex_jp", 1)] {
        let answer = app.answer(&list(query)).await;
        assert!(answer.requests.is_empty() && answer.text.matches(MARK).count() == count, "{}", answer.text);
    }
    for query in ["organization=INITECH", "organization=ACME&organization=GLOBEX_JP"] {
        let refusal = app.send(&list(query)).await;
        assert!(refusal.status == 400 && !refusal.body.to_string().contains("GLOBEX"), "{query}");
    }
}

#[tokio::test]
async fn a_spaces_key_may_be_stored_and_an_unreadable_one_stops_no_other() {
    let vault = Vault { secrets: [("globex".into(), OTHER_KEY.into())].into(), ..Vault::default() };
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let endpoint = format!("http://{}", listener.local_addr().unwrap());
    tokio::spawn(axum::serve(listener, secrets_manager::router(Arc::new(Mutex::new(vault)))).into_future());
    for (secret, is_readable) in [("globex", true), ("missing", false)] {
        let mut more = secrets_manager::settings(&endpoint).to_vec();
        more.retain(|(name, _)| name.starts_with("AWS_"));
        more.extend([
            ("BACKLOG_ORG_GLOBEX_JP_API_KEY", ""),
            ("BACKLOG_ORG_GLOBEX_JP_API_KEY_SECRET_ID", secret),
        ]);
        let Spaces { app, globex: _running } = Spaces::start(&more).await;
        assert_eq!(app.call("get_myself", in_globex(json!({}))).await.is_error, !is_readable);
        app.ok("get_myself", json!({})).await;
    }
}

#[tokio::test]
async fn check_tests_every_space_and_sample_replaces_them_all() {
    let (acme, globex) = (Sample::start().await.unwrap(), Sample::start().await.unwrap());
    let both = settings(&acme.url, &globex.url);
    assert!(program::run(&["check", "--sample"], &both).await.0);
    assert!(acme.take_requests().is_empty() && globex.take_requests().is_empty());
    let (passed, printed, _) = program::run(&["check"], &both).await;
    let (first, second) = printed.split_once("organization: GLOBEX_JP").unwrap();
    assert!(!passed && !first.contains("FAIL") && second.contains("FAIL  key: "), "{printed}");
}

#[tokio::test]
async fn a_file_that_is_cached_for_one_space_is_not_served_for_the_other() {
    let Spaces { app, globex } = Spaces::start(&[]).await;
    let listed = json!([backlog_mcp::internal::shapes::attachment(90, "a.txt", 4)]);
    for (sample, text) in [(&app.sample, "acme"), (&globex, "glob")] {
        let content = &mut sample.space().content;
        content.list_mut("issues").iter_mut().for_each(|issue| issue["attachments"] = listed.clone());
        content.files.insert(90, text.into());
    }
    let file = json!({"issueKey": "MOONGIFT-3", "fileId": 90});
    assert_eq!(app.ok("get_file", file.clone()).await.json["text"], "acme");
    assert_eq!(app.ok("get_file", in_globex(file)).await.json["text"], "glob");
}
