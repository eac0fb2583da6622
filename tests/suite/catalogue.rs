//! What is listed, what can be called, and the reference that is generated from it.

use std::fmt::Write;

use backlog_mcp::internal::all_tools;
use serde_json::{Value, json};

use crate::support::{App, FULL_ACCESS, calls, column};

async fn names(app: &App) -> Vec<Value> {
    column(&app.tools().await.into(), "name")
}

#[tokio::test]
async fn the_listing_of_each_access_level_is_reviewed() {
    let mut below = Vec::new();
    for access in ["read", "write", "full"] {
        let tools = App::start(&[("BACKLOG_ACCESS", access)]).await.tools().await;
        assert!(below.iter().all(|tool| tools.contains(tool)));
        let added: Vec<_> = tools.iter().filter(|tool| !below.contains(*tool)).collect();
        insta::assert_json_snapshot!(format!("added_by_{access}"), added);
        below = tools;
    }
}

#[tokio::test]
async fn the_default_listing_costs_at_most_half_of_nulabs() {
    let tokens = bpe_openai::o200k_base().count(&json!(App::start(&[]).await.tools().await).to_string());
    println!("{tokens} tokens");
    assert!(tokens <= 4900, "{tokens}");
}

#[tokio::test]
async fn every_tool_works_and_its_annotations_are_true() {
    let examples = calls::all();
    assert_eq!(
        Vec::from_iter(examples.iter().map(|example| &example.tool)),
        Vec::from_iter(all_tools().iter().map(|tool| tool.name))
    );
    for format in ["compact", "full"] {
        let app = App::start(&[FULL_ACCESS, ("RESPONSE_FORMAT", format)]).await;
        let mut transcript = String::new();
        for (example, tool) in examples.iter().zip(app.tools().await) {
            let answer = app.ok(&example.tool, example.arguments.clone()).await;
            assert_eq!(tool["annotations"]["readOnlyHint"], !answer.wrote(), "{}", example.tool);
            let overwrites =
                answer.requests.iter().any(|seen| ["PATCH", "DELETE"].contains(&seen.method.as_str()));
            assert!(!overwrites || tool["annotations"]["destructiveHint"] == true, "{}", example.tool);
            assert!(
                !answer.text.contains("mailAddress") && !answer.text.contains("@example.com"),
                "{}",
                answer.text
            );
            writeln!(
                transcript,
                "# {}\n{}\n{}\n{}",
                example.tool,
                answer.last_request(),
                answer.text,
                answer.note
            )
            .unwrap();
        }
        if format == "compact" {
            insta::assert_snapshot!("answers", transcript.replace(&app.sample.url, "https://sample"));
        }
    }
}

#[tokio::test]
async fn what_is_not_listed_cannot_be_called() {
    let cases: [(&[_], usize); 4] = [
        (&[], 43),
        (&[("BACKLOG_ACCESS", "write")], 65),
        (&[FULL_ACCESS, ("ENABLE_TOOLSETS", "Wiki, space")], 11),
        (&[FULL_ACCESS, ("ENABLE_TOOLSETS", "all"), ("DISABLE_TOOLS", "delete_issue get_users")], 68),
    ];
    for (settings, count) in cases {
        let app = App::start(settings).await;
        let listed = names(&app).await;
        assert_eq!(listed.len(), count, "{settings:?}");
        for example in calls::all().into_iter().filter(|example| !listed.contains(&json!(example.tool))) {
            assert!(app.refused(&example.tool, example.arguments, "turned off").await.requests.is_empty());
        }
    }
}

#[tokio::test]
async fn a_prefix_renames_every_tool() {
    let app = App::start(&[("PREFIX", "backlog_"), ("DISABLE_TOOLS", "backlog_get_users,get_space")]).await;
    let listed = names(&app).await;
    assert!(listed.len() == 41 && listed.iter().all(|name| name.as_str().unwrap().starts_with("backlog_")));
    app.ok("backlog_get_myself", json!({})).await;
    assert_eq!(
        app.send(&crate::support::event::call("get_myself", json!({}))).await.body["error"]["code"],
        -32602
    );
}

#[tokio::test]
async fn schemas_are_plain_but_for_a_custom_fields_value() {
    fn check(name: &str, schema: &Value) {
        assert!(schema["type"].is_string() || name == "value", "{name}: {schema}");
        schema.get("items").into_iter().for_each(|items| check(name, items));
        schema["properties"]
            .as_object()
            .into_iter()
            .flatten()
            .for_each(|(name, property)| check(name, property));
    }
    for tool in App::start(&[FULL_ACCESS]).await.tools().await {
        check("", &tool["inputSchema"]);
        assert!(tool.get("outputSchema").is_none());
    }
}

fn type_name(schema: &Value) -> String {
    match (&schema["enum"], schema["type"].as_str()) {
        (Value::Array(choices), _) => {
            choices.iter().filter_map(Value::as_str).collect::<Vec<_>>().join(" / ")
        }
        (_, Some("array")) => format!("list of {}", type_name(&schema["items"])),
        (_, Some("object")) => format!("{{{}}}", arguments(schema)),
        _ if schema["format"] == "date" => "date".into(),
        (_, name) => name.unwrap_or("text, number or list").into(),
    }
}

fn arguments(schema: &Value) -> String {
    let listed = schema["properties"].as_object().unwrap().iter().filter(|(name, _)| *name != "cursor").map(
        |(name, property)| {
            let stress =
                if schema["required"].as_array().is_some_and(|required| required.contains(&json!(name))) {
                    "**"
                } else {
                    ""
                };
            let said = property["description"]
                .as_str()
                .map(|said| format!("; {}", said.trim_end_matches('.')))
                .unwrap_or_default();
            format!("{stress}`{name}`{stress} ({}{said})", type_name(property))
        },
    );
    listed.collect::<Vec<_>>().join(", ")
}

#[test]
fn the_reference_is_current() {
    const MARK: &str = "<!-- Generated from here on: UPDATE_DOCS=1 cargo test the_reference_is_current -->\n";
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/tools.md");
    let written = std::fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    let mut page = format!("{}{MARK}", written.split(MARK).next().unwrap());
    for toolset in all_tools().chunk_by(|a, b| a.toolset == b.toolset) {
        writeln!(
            page,
            "\n## Toolset `{}`\n\n| Tool | Access | What it does | Arguments |\n|---|---|---|---|",
            toolset[0].toolset
        )
        .unwrap();
        for tool in toolset {
            let fence = if tool.is_unfenced { ", no fence" } else { "" };
            writeln!(
                page,
                "| `{}` | {}{fence} | {} | {} |",
                tool.name,
                tool.access,
                tool.description,
                arguments(tool.schema())
            )
            .unwrap();
        }
    }
    if std::env::var_os("UPDATE_DOCS").is_some() {
        return std::fs::write(path, page).unwrap();
    }
    assert!(page == written, "docs/tools.md is out of date. {MARK}");
}
