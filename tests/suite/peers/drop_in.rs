//! Nulab's server and ours, started with the same command line, variables and files.

use std::collections::BTreeSet;
use std::time::Duration;

use backlog_mcp::internal::{API_KEY, Sample, client};
use serde_json::{Map, Value, json};
use tokio::process::Command;

use crate::drop_in::{Home, listing, named, ping};
use crate::support::nulab::{self, Client};
use crate::support::{App, FULL_ACCESS, column};

/// Nulab's, then ours. Its domains have no scheme, so a stand-in without TLS needs `http://` only for ours.
fn both(home: &Home, line: &str, variables: &[(&str, &str)]) -> [Command; 2] {
    let arguments: Vec<_> = line.split_whitespace().collect();
    let schemeless = variables.iter().map(|(name, value)| (*name, value.trim_start_matches("http://")));
    [
        home.holding(nulab::command(&arguments, &schemeless.collect::<Vec<_>>())),
        home.command(&arguments, &[variables, &[FULL_ACCESS]].concat()),
    ]
}

fn one_space(sample: &Sample) -> Vec<(&str, &str)> {
    vec![("BACKLOG_DOMAIN", &sample.url), ("BACKLOG_API_KEY", API_KEY)]
}

fn two_spaces<'a>(first: &'a Sample, second: &'a Sample) -> Vec<(&'a str, &'a str)> {
    vec![
        ("BACKLOG_ORG_A_DOMAIN", &first.url),
        ("BACKLOG_ORG_A_API_KEY", API_KEY),
        ("BACKLOG_ORG_B_DOMAIN", &second.url),
        ("BACKLOG_ORG_B_API_KEY", API_KEY),
        ("BACKLOG_DEFAULT_ORG", "A"),
    ]
}

#[tokio::test]
#[ignore = "needs Nulab's server"]
async fn the_same_start_lists_the_same_tools_and_arguments() {
    let (first, second) = (Sample::start().await.unwrap(), Sample::start().await.unwrap());
    let home = Home::empty();
    let every_name = column(
        &listing(both(&home, "", &one_space(&first)).into_iter().next().unwrap()).await.0.into(),
        "name",
    );
    for (line, more, space) in [
        ("", &[][..], one_space(&first)),
        (
            "--enable-toolsets wiki git --prefix b_",
            &[("PREFIX", "x"), ("LOG_LEVEL", "silent")],
            one_space(&first),
        ),
        ("--max-tokens=10000", &[("ENABLE_TOOLSETS", "space,notifications")], one_space(&first)),
        ("--optimize-response", &[], two_spaces(&first, &second)),
        ("--enable-toolsets document", &[("OPTIMIZE_RESPONSE", "1")], two_spaces(&first, &second)),
    ] {
        let [theirs, ours] = both(&home, line, &[&space, more].concat());
        let (theirs, ours) = (listing(theirs).await.0, listing(ours).await.0);
        for name in column(&ours.clone().into(), "name") {
            let is_nulabs = every_name.contains(&name.as_str().unwrap().trim_start_matches("b_").into());
            assert!(
                !is_nulabs || theirs.iter().any(|tool| tool["name"] == name),
                "{line}: only we list {name}"
            );
        }
        for tool in &theirs {
            let own = &named(&ours, tool["name"].as_str().unwrap())["inputSchema"]["properties"];
            for (name, argument) in tool["inputSchema"]["properties"].as_object().unwrap() {
                assert!(own.get(name).is_some(), "{line}: {} lacks {name}", tool["name"]);
                if name == "fields" && tool["name"] == "get_issues" {
                    // Its schema spends no tokens on the names, so they are tried. An unknown one is an error.
                    let app = App::start(&[]).await;
                    app.ok("get_issues", json!({"fields": argument["items"]["enum"].as_array().unwrap()}))
                        .await;
                } else if name == "fields" {
                    let [mut offered, own] = [argument, &own[name]].map(|fields| {
                        serde_json::from_value::<BTreeSet<String>>(fields["items"]["enum"].clone()).unwrap()
                    });
                    offered.remove("mailAddress");
                    assert_eq!(own, offered, "{}", tool["name"]);
                }
            }
        }
    }
}

#[tokio::test]
#[ignore = "needs Nulab's server"]
async fn the_same_calls_reach_the_same_spaces_and_pick_the_same_fields() {
    let (first, second) = (Sample::start().await.unwrap(), Sample::start().await.unwrap());
    let (home, mut outcomes) = (Home::empty(), Vec::new());
    for mut command in both(&home, "--optimize-response", &two_spaces(&first, &second)) {
        let (mut editor, mut outcome) = (Client::connect(&mut command).await, Vec::new());
        for (tool, arguments) in [
            ("list_organizations", json!({})),
            ("get_project_list", json!({"fields": ["id", "useWiki"]})),
            ("get_issue_types", json!({"organization": "B", "projectId": 101, "fields": ["id", "color"]})),
        ] {
            let answer: Value = serde_json::from_str(&editor.call(tool, &arguments).await).unwrap();
            outcome.push((answer, [&first, &second].map(|space| space.take_requests().is_empty())));
        }
        outcomes.push(outcome);
    }
    assert_eq!(outcomes[0], outcomes[1]);
}

/// The overriding texts anywhere in a schema, which are the words that start with `@`.
fn overrides(schema: &Value) -> BTreeSet<String> {
    schema
        .to_string()
        .split(['"', ' '])
        .filter(|word| word.starts_with("@TOOL_"))
        .map(str::to_owned)
        .collect()
}

#[tokio::test]
#[ignore = "needs Nulab's server"]
async fn every_one_of_nulabs_description_keys_describes_the_same_thing() {
    let sample = Sample::start().await.unwrap();
    let (space, empty) = (two_spaces(&sample, &sample), Home::empty());
    let mut exports = Vec::new();
    for mut command in both(&empty, "--export-descriptions", &space) {
        exports.push(
            serde_json::from_slice::<Map<String, Value>>(&command.output().await.unwrap().stdout).unwrap(),
        );
    }
    assert_eq!(exports[0].len(), 358);
    assert_eq!(exports[0].keys().find(|key| !exports[1].contains_key(*key)), None);

    let file: Value = exports[0].keys().map(|key| (key.clone(), format!("@{key}"))).collect();
    let home = Home::with(".backlog-mcp-serverrc.json", file.to_string().as_bytes());
    let [theirs, ours] = both(&home, "", &space);
    let ((theirs, _), (ours, said)) = (listing(theirs).await, listing(ours).await);
    assert_eq!(said, "");
    for tool in &theirs {
        let own = named(&ours, tool["name"].as_str().unwrap());
        assert_eq!(own["description"], tool["description"]);
        for (name, argument) in tool["inputSchema"]["properties"].as_object().unwrap() {
            // Nulab's server gives an argument named `description` the text of its tool.
            if argument["description"] != tool["description"] {
                let own = overrides(&own["inputSchema"]["properties"][name]);
                assert!(own.is_superset(&overrides(argument)), "{} {name}: {own:?}", tool["name"]);
            }
        }
    }
}

#[tokio::test]
#[ignore = "needs Nulab's server"]
async fn the_same_dotenv_reads_the_same() {
    let sample = Sample::start().await.unwrap();
    let values = ["bare words # comment", "\"two\nlines\\nand # more\"", "'$HOME \\n'", "`a \"b\"`", " a=b "];
    let tools = ["get_space", "get_myself", "get_users", "get_wiki", "get_issue"];
    let lines = tools.iter().zip(values).map(|(tool, value)| {
        format!("export BACKLOG_MCP_TOOL_{}_DESCRIPTION={value}\r\n", tool.to_uppercase())
    });
    let home = Home::with(".env", lines.collect::<String>().as_bytes());
    let [theirs, ours] = both(&home, "", &one_space(&sample));
    let (theirs, ours) = (listing(theirs).await.0, listing(ours).await.0);
    for tool in tools {
        assert_eq!(named(&ours, tool)["description"], named(&theirs, tool)["description"]);
    }
}

#[tokio::test]
#[ignore = "needs Nulab's server"]
async fn the_same_http_flags_admit_the_same_requests() {
    let (sample, home) = (Sample::start().await.unwrap(), Home::empty());
    let (host, origin) = (("host", "mcp.example.com"), ("origin", "https://app.example.com:8443"));
    for flags in ["", "--http-allowed-hosts mcp.example.com --http-allowed-origins app.example.com"] {
        let mut outcomes = Vec::new();
        let line =
            format!("--transport http --http-host 127.0.0.1 --http-path team --http-json-response {flags}");
        for mut command in both(&home, &line, &one_space(&sample)) {
            let address = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
            let mut server = command.env("MCP_HTTP_PORT", address.port().to_string()).spawn().unwrap();
            while !client()
                .unwrap()
                .get(format!("http://{address}/health"))
                .send()
                .await
                .is_ok_and(|up| up.status() == 200)
            {
                assert!(server.try_wait().unwrap().is_none());
                tokio::time::sleep(Duration::from_millis(100)).await;
            }
            let mut statuses = Vec::new();
            for path in ["team", "mcp"] {
                for headers in
                    [&[][..], &[host], &[origin], &[host, origin], &[("origin", "http://localhost:6274")]]
                {
                    statuses.push(ping(&format!("http://{address}/{path}"), headers).await == 200);
                }
            }
            outcomes.push(statuses);
        }
        assert!(outcomes[0] == outcomes[1] && outcomes[0].contains(&true), "{flags}: {outcomes:?}");
    }
}
