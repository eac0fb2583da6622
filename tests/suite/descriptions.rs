//! A team's own descriptions of tools and arguments.

use serde_json::{Value, json};

use crate::drop_in::{Home, listing, named};
use crate::support::program::run;
use crate::support::{App, FULL_ACCESS, log};

const RC: &str = ".backlog-mcp-serverrc";

#[tokio::test]
async fn variables_describe_tools_and_arguments_under_regular_and_irregular_keys() {
    let cases = [
        ("BACKLOG_MCP_TOOL_ADD_ISSUE_DESCRIPTION", "課題を追加", "add_issue", ""),
        ("BACKLOG_MCP_TOOL_ADD_ISSUE_DUE_DATE", "期限日", "add_issue", "/dueDate"),
        ("BACKLOG_MCP_TOOL_ADD_ISSUE_DESCRIPTION_ARGUMENT", "詳細", "add_issue", "/description"),
        (
            "BACKLOG_MCP_TOOL_ADD_ISSUE_CUSTOM_FIELD_ID",
            "属性",
            "add_issue",
            "/customFields/items/properties/id",
        ),
        ("BACKLOG_MCP_TOOL_GET_WIKI_ID", "ページ", "get_wiki", "/wikiId"),
    ];
    let mut settings = vec![FULL_ACCESS, ("PREFIX", "b_"), ("BACKLOG_MCP_TOOL_GET_ISUE_DESCRIPTION", "x")];
    settings.extend(cases.map(|(variable, text, ..)| (variable, text)));
    let app = App::start(&settings).await;
    assert!(log::take()[0]["message"].as_str().unwrap().ends_with("keys: TOOL_GET_ISUE_DESCRIPTION"));
    let tools = app.tools().await;
    for (_, text, tool, argument) in cases {
        let place =
            if argument.is_empty() { String::new() } else { format!("/inputSchema/properties{argument}") };
        assert_eq!(named(&tools, &format!("b_{tool}")).pointer(&place).unwrap()["description"], text);
    }
}

#[tokio::test]
async fn the_file_is_read_however_it_was_saved() {
    let json =
        "{\r\n\t\"TOOL_GET_SPACE_DESCRIPTION\": \"スペース\",\r\n\t\"TOOL_GET_MYSELF_DESCRIPTION\": 5\r\n}";
    let yaml = "# 説明\nTOOL_GET_SPACE_DESCRIPTION: >-\n  スペース\n";
    let utf16 = format!("\u{feff}{json}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (ending, bytes) in [
        ("", json.into()),
        ("", yaml.into()),
        (".json", format!("\u{feff}{json}").into_bytes()),
        (".json", utf16),
        (
            ".json",
            br#"{"TOOL_GET_SPACE_DESCRIPTION":"\u30b9\u30da\u30fc\u30b9","TOOL_GET_WIKI_ID":"\ud83d\ude00"}"#
                .into(),
        ),
        (".json", r#"{"TOOL_GET_SPACE_DESCRIPTION":"x","TOOL_GET_SPACE_DESCRIPTION":"スペース"}"#.into()),
        (".yaml", yaml.into()),
        (".yml", yaml.into()),
    ] {
        let home = Home::with(&format!("{RC}{ending}"), &bytes);
        let (tools, said) = listing(home.command(&["--sample"], &[])).await;
        assert_eq!(named(&tools, "get_space")["description"], "スペース", "{ending} {said}");
        assert!(named(&tools, "get_myself")["description"].as_str().unwrap().contains("Backlog user"));
    }
}

#[tokio::test]
async fn a_variable_beats_the_file_and_a_bad_file_is_only_logged() {
    let variable = [("BACKLOG_MCP_TOOL_GET_SPACE_DESCRIPTION", "variable")];
    let shift_jis = encoding_rs::SHIFT_JIS.encode("TOOL_GET_SPACE_DESCRIPTION: 説明").0;
    for (bytes, warning) in [
        (&b"TOOL_GET_SPACE_DESCRIPTION: file"[..], None),
        (b"", None),
        (b"{\n\"TOOL_GET_SPACE_DESCRIPTION\": \"file", Some("not valid JSON or YAML at line")),
        (b"[1]", Some("must map keys to texts")),
        (&shift_jis, Some("not UTF-8")),
    ] {
        let (tools, said) = listing(Home::with(RC, bytes).command(&["--sample"], &variable)).await;
        assert_eq!(named(&tools, "get_space")["description"], "variable");
        assert!(warning.map_or(said.is_empty(), |warning| said.contains(warning)), "{said}");
    }
}

#[tokio::test]
async fn the_export_needs_no_space_and_saved_as_the_file_gives_the_same_listing() {
    let settings = [FULL_ACCESS, ("BACKLOG_MCP_TOOL_UPDATE_WIKI_ID", "ページ")];
    let (passed, exported, _) = run(&["--export-descriptions"], &settings).await;
    assert!(passed && exported == run(&["--export-translations"], &settings).await.1);
    let texts: Value = serde_json::from_str(&exported).unwrap();
    assert_eq!(
        [&texts["TOOL_UPDATE_WIKI_ID"], &texts["TOOL_ADD_WIKI_MAIL_NOTIFY"]],
        [&json!("ページ"), &json!("")]
    );
    let home = Home::with(RC, exported.as_bytes());
    let (tools, said) = listing(home.command(&["--sample"], &[FULL_ACCESS])).await;
    assert!(said.is_empty(), "{said}");
    assert_eq!(tools, App::start(&settings).await.tools().await);
}
