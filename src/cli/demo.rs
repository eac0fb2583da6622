//! `demo`: a whole review, printed so that a person can follow it.

use std::io::{Write, stdout};

use serde_json::Value;

use super::events::{CODERABBIT, Handler};
use crate::backlog::{rows, text};
use crate::config::Env;
use crate::sample::Sample;
use crate::text::tokens::estimate;

const OPENING: &str =
    "CodeRabbit's requests, replayed through the Lambda handler against a fictional Backlog on loopback.
The space has two projects. BACKLOG_PROJECTS=MOONGIFT keeps the other one out.";
const CLOSING: &str = "That one get_issue gave the reviewer what the description alone would have hidden:
  - The description asks for 50 rows a page. Comment 503 changed that to 20.
  - That comment allows a limit of 100. A later edit of the description, in edits, lowered it to 60.
  - A comment on the parent holds a decision that this issue inherits: nothing of a reader who has left is returned.
  - linkedDocuments holds the API guide and the screen's specification, which the issue only links to.
  - sharedFiles holds the text of the Word specification that the description names.
  - Of the 98 parameters that an attached workbook defines, it holds the rows that this issue uses, under their header.
  - unread names the image and the rest of that workbook, each with the call that reads it.

Next: `backlog-mcp serve --sample` to try your own client, or the README to deploy.";

pub async fn run() -> anyhow::Result<()> {
    let sample = Sample::start().await?;
    let handler =
        Handler::new(sample.replacing_space_in(Env::empty()).with("BACKLOG_PROJECTS", "MOONGIFT")).await?;
    writeln!(stdout(), "{OPENING}")?;
    for (step, (what, event)) in (1..).zip(CODERABBIT) {
        let response = handler.invoke(event).await?;
        let event: Value = serde_json::from_str(event)?;
        let (request, answer) = (body(&event), body(&response));
        let mut lines = vec![format!("→ {}", describe(&event, &request))];
        lines.extend(sample.take_requests().iter().map(|seen| format!("    Backlog: {seen}")));
        lines.push(format!("← {}", response["statusCode"]));
        lines.extend(show(&answer));
        writeln!(stdout(), "\n{step}. {what}\n   {}", lines.join("\n   "))?;
        let is_refused = request.get("method").is_some()
            && (response["statusCode"].as_u64() >= Some(300) || answer.get("error").is_some());
        anyhow::ensure!(!is_refused && answer["result"]["isError"] != true, "Step {step} failed");
    }
    Ok(writeln!(stdout(), "\n{CLOSING}")?)
}

fn body(message: &Value) -> Value {
    serde_json::from_str(text(message, "body")).unwrap_or_default()
}

fn describe(event: &Value, request: &Value) -> String {
    match text(request, "method") {
        "" => format!("GET / (Accept: {})", text(&event["headers"], "accept")),
        "tools/call" => format!("{} {}", text(&request["params"], "name"), request["params"]["arguments"]),
        method => method.to_owned(),
    }
}

fn show(answer: &Value) -> Vec<String> {
    let result = &answer["result"];
    if let Some(tools) = result["tools"].as_array() {
        let names: Vec<_> = tools.iter().map(|tool| text(tool, "name")).collect();
        return [format!("{} tools, all read-only:", names.len())]
            .into_iter()
            .chain(names.chunks(4).map(|names| format!("  {}", names.join(", "))))
            .collect();
    }
    let Some((first, notes)) = rows(&result["content"]).split_first() else {
        return outline(answer.get("result").or(answer.get("error")).unwrap_or(answer));
    };
    let json = text(first, "text");
    let mut lines =
        serde_json::from_str(json).map_or_else(|_| vec![json.to_owned()], |value| outline(&value));
    lines.extend(notes.iter().map(|note| format!("Note: {}", text(note, "text"))));
    lines.push(format!("(sent as minified JSON; about {} tokens)", estimate(json)));
    lines
}

/// JSON as an indented outline, with a short value on one line and a long text on its own lines.
fn outline(value: &Value) -> Vec<String> {
    let nested = |lead: String, value: &Value| -> Vec<String> {
        match &outline(value)[..] {
            _ if !value.is_string() && value.to_string().chars().count() <= 80 => {
                vec![format!("{lead} {value}")]
            }
            [line] => vec![format!("{lead} {line}")],
            [first, rest @ ..] if lead == "-" => [format!("- {first}")]
                .into_iter()
                .chain(rest.iter().map(|line| format!("  {line}")))
                .collect(),
            lines => [lead].into_iter().chain(lines.iter().map(|line| format!("  {line}"))).collect(),
        }
    };
    match value {
        Value::Null => Vec::new(),
        Value::String(text) => text.lines().filter(|line| !line.is_empty()).map(str::to_owned).collect(),
        Value::Array(items) => items.iter().flat_map(|item| nested("-".into(), item)).collect(),
        Value::Object(fields) => {
            fields.iter().flat_map(|(name, value)| nested(format!("{name}:"), value)).collect()
        }
        other => vec![other.to_string()],
    }
}
