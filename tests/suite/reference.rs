//! The reference in docs/tools.md, which is generated from the catalogue.

use std::fmt::Write;

use backlog_mcp::internal::{Tool, all_tools};
use serde_json::{Value, json};

const MARK: &str = "<!-- Generated from here on: UPDATE_DOCS=1 cargo test the_reference_is_current -->\n";
/// More names or choices than this in a row go on to another.
const WIDTH: usize = 80;

/// One row of a tool's table: arguments that are alike.
struct Row {
    names: Vec<String>,
    kind: String,
    meaning: String,
}

fn kind(schema: &Value) -> String {
    match schema["type"].as_str() {
        Some("array") => format!("list of {}", kind(&schema["items"])),
        _ if schema["enum"].is_array() => "choice".into(),
        _ if schema["format"] == "date" => "date".into(),
        Some(name) => name.into(),
        None if schema["type"][0] == "integer" => "integer, name or key".into(),
        None => "text, number or list".into(),
    }
}

/// The object that an argument is, or is a list of, has rows of its own: `edits[].oldText`.
fn add_rows(rows: &mut Vec<Row>, prefix: &str, object: &Value) {
    let properties = object["properties"].as_object().into_iter().flatten();
    for (name, property) in properties.filter(|(name, _)| *name != "cursor") {
        let is_required =
            object["required"].as_array().is_some_and(|required| required.contains(&json!(name)));
        let shown = if is_required { format!("**`{prefix}{name}`**") } else { format!("`{prefix}{name}`") };
        let item = property.get("items").unwrap_or(property);
        let choices: Vec<_> =
            item["enum"].as_array().into_iter().flatten().filter_map(Value::as_str).collect();
        let meaning =
            format!("{} {}", property["description"].as_str().unwrap_or_default(), choices.join(", "));
        let (kind, meaning) = (kind(property), meaning.trim().to_owned());
        let is_object = item["type"] == "object";
        let has_room = |row: &&mut Row| {
            let is_sibling =
                row.names[0].contains("[].") != prefix.is_empty() && row.names[0].contains(prefix);
            row.kind == kind
                && row.meaning == meaning
                && is_sibling
                && row.names.join(", ").len() + shown.len() < WIDTH
        };
        match rows.iter_mut().find(has_room).filter(|_| !is_object) {
            Some(row) => row.names.push(shown),
            None => rows.push(Row { names: vec![shown], kind, meaning }),
        }
        if is_object {
            add_rows(rows, &format!("{prefix}{name}[]."), item);
        }
    }
}

fn section(tool: &Tool) -> String {
    let fence = if tool.is_unfenced { ", no fence" } else { "" };
    let mut section = format!("\n### `{}` ({}{fence})\n\n{}\n", tool.name, tool.access, tool.description);
    let mut rows = Vec::new();
    add_rows(&mut rows, "", tool.schema());
    if rows.len() > 3 || rows.iter().any(|row| !row.meaning.is_empty()) {
        section.push_str("\n| Argument | Type | Meaning |\n|---|---|---|\n");
        for Row { names, kind, meaning } in rows {
            writeln!(section, "| {} | {kind} | {meaning} |", names.join(", ")).unwrap();
        }
    } else if !rows.is_empty() {
        let listed: Vec<_> =
            rows.iter().map(|row| format!("{} ({})", row.names.join(", "), row.kind)).collect();
        writeln!(section, "Takes {}.", listed.join("; ")).unwrap();
    }
    section
}

#[test]
fn the_reference_is_current() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/tools.md");
    let written = std::fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    let mut page = format!("{}{MARK}", written.split(MARK).next().unwrap());
    for toolset in all_tools().chunk_by(|a, b| a.toolset == b.toolset) {
        writeln!(page, "\n## Toolset `{}`", toolset[0].toolset).unwrap();
        page.extend(toolset.iter().map(section));
    }
    if std::env::var_os("UPDATE_DOCS").is_some() {
        return std::fs::write(path, page).unwrap();
    }
    assert!(page == written, "docs/tools.md is out of date. {MARK}");
}
