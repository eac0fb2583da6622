//! The share of an independent reader's words that `get_file` delivers, following its cursors.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};
use unicode_normalization::UnicodeNormalization;

use super::{Bench, Reader};
use crate::report::Report;

const SCRIPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/measure/files/text.py");
const FORMATS: [&str; 4] = ["docx", "pptx", "xlsx", "pdf"];

#[derive(Clone, Copy, Default)]
struct Tally {
    found: usize,
    words: usize,
}

impl Tally {
    fn percent(self) -> f64 {
        100.0 * self.found as f64 / self.words as f64
    }

    fn report(self, measure: &str, least: f64, report: &mut Report) {
        let figures = format!("{:.1}% of {} words", self.percent(), self.words);
        report.goal(measure, figures, &format!("{least}%"), self.percent() >= least);
    }
}

pub async fn run(bench: &Bench<'_>, folder: &Path, python: &Path, report: &mut Report) {
    let mut formats: BTreeMap<&str, Tally> = BTreeMap::new();
    for path in files_in(folder) {
        let extension = path.extension().unwrap_or_default();
        let Some(format) = FORMATS.into_iter().find(|format| extension.eq_ignore_ascii_case(format)) else {
            continue;
        };
        let name = path.file_name().unwrap().to_string_lossy();
        let theirs = Command::new(python).arg(SCRIPT).arg(&path).output().expect("--python is a Python");
        let words = words(&String::from_utf8_lossy(&theirs.stdout));
        if words.is_empty() {
            let error = String::from_utf8_lossy(&theirs.stderr);
            report.figure(
                &name,
                format!("the other reader found nothing. {}", error.lines().last().unwrap_or_default()),
            );
            continue;
        }
        let ours = all_text(&mut bench.reader(&name, std::fs::read(&path).unwrap()).await).await;
        let tally =
            Tally { found: words.iter().filter(|word| ours.contains(*word)).count(), words: words.len() };
        tally.report(&name, 90.0, report);
        let total = formats.entry(format).or_default();
        *total = Tally { found: total.found + tally.found, words: total.words + tally.words };
    }
    assert!(!formats.is_empty(), "no file could be compared");
    for (format, tally) in formats {
        tally.report(&format!("All .{format} files"), 97.0, report);
    }
}

fn files_in(folder: &Path) -> BTreeSet<PathBuf> {
    let paths = std::fs::read_dir(folder).expect("the folder exists").map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_in(&path) } else { BTreeSet::from([path]) }).collect()
}

/// The distinct runs of two or more letters and digits. In Japanese such a run is a whole clause.
fn words(text: &str) -> BTreeSet<String> {
    let text: String = text.nfkc().collect();
    text.split(|c: char| !c.is_alphanumeric())
        .filter(|word| word.chars().count() > 1)
        .map(str::to_owned)
        .collect()
}

/// The text of the answer and of all its continuations, without spaces or the marks that may stand inside a word.
async fn all_text(reader: &mut Reader) -> String {
    let (mut text, mut cursors) = (String::new(), vec![Value::Null]);
    while let Some(cursor) = cursors.pop() {
        let answer = reader.get(json!({"cursor": cursor})).await;
        add_text(&answer.json, &mut text);
        let offered = answer.note.split_once("with cursor ").map_or("", |(_, offered)| offered);
        let offered: Vec<_> = offered.split('"').skip(1).step_by(2).map(Value::from).collect();
        cursors.extend(offered.into_iter().rev());
    }
    let unmarked = ["~~", "<br>", "[red: ", "]"].iter().fold(text, |text, mark| text.replace(mark, ""));
    unmarked.nfkc().filter(|c| !c.is_whitespace()).collect()
}

fn add_text(value: &Value, text: &mut String) {
    match value {
        Value::Array(rows) => rows.iter().for_each(|row| add_text(row, text)),
        Value::Object(fields) => {
            text.extend(value["text"].as_str());
            fields.values().for_each(|field| add_text(field, text));
        }
        _ => {}
    }
}
