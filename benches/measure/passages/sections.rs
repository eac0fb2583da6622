//! Whether an issue that cites a numbered section of a standard gets that section, and little else.
//!
//! The sections are found here in the file's whole text, by the lines that start with a number such as `3.2.`.

use serde_json::{Value, json};

use super::space::{DesignSpace, KEY, name_of};
use super::{TEXT_CHARS, bare, strings};
use crate::report::{Report, median};
use crate::served::Served;

const MOST_TOKENS: usize = 3_000;
const LEAST_SHARE: f64 = 0.95;
/// A file is a standard if its name has this word, and it has this many numbered sections.
const STANDARD: &str = "標準";
const LEAST_SECTIONS: usize = 50;

struct Section {
    number: Vec<u32>,
    /// The start of each cell and paragraph in it.
    texts: Vec<String>,
}

pub async fn run(space: &DesignSpace, report: &mut Report) {
    let (mut cited, mut arrived, mut within, mut tokens) = (0, 0, 0, Vec::new());
    for path in space.paths.iter().filter(|path| name_of(path).contains(STANDARD)) {
        space.set_issue("レビューの指摘に対応する", "", vec![path.clone()]);
        let server = space.new_server().await;
        let sections = sections(&whole_text(space, &server).await);
        for section in sections.iter().filter(|_| sections.len() >= LEAST_SECTIONS) {
            let number = Vec::from_iter(section.number.iter().map(u32::to_string)).join(".");
            let unit = if section.number.len() == 1 { "章" } else { " " };
            space.describe(&format!("{} の {number}{unit}に従うこと。", name_of(path)));
            let answer = space.call(&server, "get_issue", &json!({"issueKey": KEY})).await;
            let shown = bare(&strings(&answer.json).concat());
            let is_there = section.texts.iter().all(|text| shown.contains(text));
            if !is_there || answer.tokens > MOST_TOKENS {
                let state = if is_there { "arrived" } else { "MISSING" };
                report.figure(
                    &format!("{} {number}", name_of(path)),
                    format!("{state}, {} tokens", answer.tokens),
                );
            }
            cited += 1;
            arrived += usize::from(is_there);
            within += usize::from(is_there && answer.tokens <= MOST_TOKENS);
            tokens.push(answer.tokens as f64);
        }
    }
    if cited > 0 {
        let figures = format!("{within} of {cited}; {arrived} at any cost; median {} tokens", median(tokens));
        let holds = within as f64 >= LEAST_SHARE * cited as f64;
        report.goal("Cited sections that arrive within 3,000 tokens", figures, "95%", holds);
    }
}

/// The text of each sheet, or else the file's one text.
async fn whole_text(space: &DesignSpace, server: &Served) -> Vec<String> {
    let issue = space.call(server, "get_issue", &json!({"issueKey": KEY, "context": false})).await;
    let file =
        |part: &Value| json!({"issueKey": KEY, "fileId": issue.json["attachments"][0]["id"], "part": part});
    // An answer to `part` lists all the parts.
    let listing = space.call(server, "get_file", &file(&"1".into())).await.json;
    let mut texts = Vec::new();
    for part in listing["parts"].as_array().into_iter().flatten() {
        let is_chapter = part.as_str().and_then(number).is_some_and(|number| number.len() == 1);
        if listing["text"].is_null() || is_chapter {
            let answer = space.call(server, "get_file", &file(part)).await.json;
            texts.extend(answer["text"].as_str().or(answer["sheets"][0]["text"].as_str()).map(str::to_owned));
        }
    }
    texts
}

/// `[3, 2]` for a line that is `3.2. Title` and nothing else.
fn number(line: &str) -> Option<Vec<u32>> {
    let line = line.trim_start_matches(['|', '#', ' ']);
    let (number, title) = line.split_once(". ").filter(|(_, title)| !title.contains(['|', '\t']))?;
    number.split('.').map(|count| count.parse().ok()).collect::<Option<_>>().filter(|_| !title.is_empty())
}

/// A heading counts if its number is higher than the last one's and it has text under it, which rules out
/// numbered lists and the table of contents.
fn sections(texts: &[String]) -> Vec<Section> {
    let mut all = Vec::new();
    for text in texts.iter().filter(|text| !text.lines().take(8).any(|line| line.trim_matches('|') == "目次"))
    {
        let mut sections: Vec<Section> = Vec::new();
        for line in text.lines() {
            if let Some(number) =
                number(line).filter(|number| sections.last().is_none_or(|last| *number > last.number))
            {
                sections.push(Section { number, texts: Vec::new() });
            }
            let Some(current) = sections.last().map(|section| section.number.clone()) else { continue };
            let starts = line.split('|').map(|cell| String::from_iter(bare(cell).chars().take(TEXT_CHARS)));
            let starts = Vec::from_iter(starts.filter(|start| !start.is_empty()));
            for section in sections.iter_mut().filter(|section| current.starts_with(&section.number)) {
                section.texts.extend_from_slice(&starts);
            }
        }
        all.extend(sections.into_iter().filter(|section| section.texts.len() > 1));
    }
    all
}
