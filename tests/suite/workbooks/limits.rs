//! No workbook takes the function down, however large or broken it is.

use std::process::Command;
use std::sync::Mutex;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::strategy::ValueTree;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use rust_xlsxwriter::{Format, Note, Workbook};

use super::biff::{Xls, compound_file};
use super::parts::{Parts, SHEET};
use super::{drawings, lines, old_format, read, read_with, says, xlsx};
use crate::support::App;

#[tokio::test]
async fn one_long_text_in_thousands_of_cells_takes_little_memory() {
    // The peak is the whole process's, so the test runs again in a process of its own.
    const ALONE: &str = "RUNS_ALONE";
    if std::env::var_os(ALONE).is_none() {
        let name = std::thread::current().name().unwrap().to_owned();
        let output = Command::new(std::env::current_exe().unwrap())
            .args(["--exact", &name])
            .env(ALONE, "1")
            .output()
            .unwrap();
        let report = String::from_utf8_lossy(&output.stdout);
        assert!(report.contains("ok. 1 passed"), "{report}");
        return;
    }
    let text = "あ".repeat(32_000);
    let mut old = Xls::default();
    let number = old.share(&text, &[]);
    (0..3_000).for_each(|row| old.shared(row, 0, 0, number));
    let rows = format!("<sheetData>{}</sheetData>", r#"<row><c t="s"><v>0</v></c></row>"#.repeat(3_000));
    let new = Parts::of(xlsx(|sheet| sheet.write(0, 0, &text)))
        .with(SHEET, format!("<worksheet>{rows}</worksheet>"));
    for file in [old.bytes(), new.zipped()] {
        assert!(says(&read(file).await, "too large to read whole"));
    }
    if let Ok(status) = std::fs::read_to_string("/proc/self/status") {
        let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB")).unwrap();
        assert!(peak.trim().parse::<u32>().unwrap() < 150 << 10, "{peak} kB");
    }
}

#[tokio::test]
async fn a_huge_sheet_leaves_room_for_the_next() {
    let mut book = Workbook::new();
    let text = " ".repeat(30_000) + "値";
    book.add_worksheet().write_column(0, 0, vec![text.as_str(); 400]).unwrap();
    book.add_worksheet().write(0, 0, "仕様").unwrap();
    let answer = read(book.save_to_buffer().unwrap()).await;
    assert!(answer.json["sheets"][0]["text"].as_str().unwrap().ends_with("値\n[cut]\n"));
    assert_eq!(answer.json["sheets"][1]["text"], "仕様\n");
}

#[tokio::test]
async fn xml_that_is_endlessly_deep_or_long_is_refused() {
    for xml in ["<row>".repeat(100_000), format!("<row>{}</row>", " ".repeat(5 << 20))] {
        let answer = read(Parts::of(xlsx(|sheet| Ok(sheet))).with(SHEET, xml).zipped()).await;
        assert!(says(&answer, "more than can be read"), "{answer:?}");
    }
}

#[derive(Clone, Debug)]
enum Harm {
    Cut,
    Byte(u8),
    /// Writes over the next digits, or over two bytes if there are none.
    Number(&'static str),
    Repeat(usize),
    Drop(usize),
}

impl Harm {
    fn any() -> impl Strategy<Value = Self> {
        let numbers =
            ["0", "-1", "16385", "1048577", "4294967295", "99999999999999999999", "1e308", "NaN", ""];
        prop_oneof![
            1 => Just(Self::Cut),
            4 => any::<u8>().prop_map(Self::Byte),
            6 => select(numbers.to_vec()).prop_map(Self::Number),
            1 => (1..200usize).prop_map(Self::Repeat),
            1 => (1..200usize).prop_map(Self::Drop),
        ]
    }

    fn apply(&self, bytes: &mut Vec<u8>, at: Index) {
        if bytes.is_empty() {
            return;
        }
        let at = at.index(bytes.len());
        let stretch = |length: usize| at..bytes.len().min(at + length);
        match *self {
            Self::Cut => bytes.truncate(at),
            Self::Byte(byte) => bytes[at] = byte,
            Self::Number(number) if bytes.starts_with(b"<") => {
                let start = at + bytes[at..].iter().take_while(|byte| !byte.is_ascii_digit()).count();
                let end = start + bytes[start..].iter().take_while(|byte| byte.is_ascii_digit()).count();
                bytes.splice(start..end, number.bytes());
            }
            Self::Number(_) => stretch(2).for_each(|index| bytes[index] = 0xFF),
            Self::Repeat(length) => drop(bytes.splice(at..at, bytes[stretch(length)].to_vec())),
            Self::Drop(length) => drop(bytes.drain(stretch(length))),
        }
    }
}

/// A parser's panic may come back as an ordinary refusal, so panics are counted where they happen.
static PANICS: Mutex<Vec<String>> = Mutex::new(Vec::new());

fn case_count() -> usize {
    std::env::var("WORKBOOK_CASES").map_or(600, |count| count.parse().unwrap())
}

fn seeded_runner() -> TestRunner {
    TestRunner::new(Config { rng_seed: RngSeed::Fixed(20260401), ..Config::default() })
}

fn watch_for_panics() {
    let usual = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        let file = panic.location().map_or("", |location| location.file());
        if ["formats/workbook", "ssfmt"].iter().any(|name| file.contains(name)) {
            PANICS.lock().unwrap().push(panic.to_string());
        }
        usual(panic);
    }));
}

#[tokio::test]
async fn a_cut_or_corrupted_workbook_is_read_or_refused() {
    watch_for_panics();
    let cells = Parts::of(xlsx(|sheet| {
        let format = Format::new().set_font_color(0xFF0000).set_background_color(0xC0C0C0);
        for (row, code) in
            (0..).zip(["#,##0.0,\"千円\";[赤]-0%", "[h]:mm:ss.0", "yyyy/m/d", "# ??/16", "0.0E+00"])
        {
            sheet.write_with_format(row, 2, 1234.5, &format.clone().set_num_format(code))?;
        }
        sheet.merge_range(0, 0, 3, 1, "住所", &format)?.set_row_hidden(1)?.set_column_width(1, 3)?;
        sheet.insert_note(0, 0, &Note::new("注"))?.write_url(9, 0, "https://example.com/")
    }));
    let packages = [cells, drawings::flow_chart(), drawings::form()];
    let streams = [old_format::table().stream(), old_format::drawing().stream()];

    let (cases, mut runner) = (case_count(), seeded_runner());
    let strategy = (0..10usize, any::<Index>(), prop::collection::vec((Harm::any(), any::<Index>()), 1..4));
    let app = App::start(&[]).await;
    let (mut read_count, mut refused_count) = (0, 0);
    for _ in 0..cases {
        let (target, part, harms) = strategy.new_tree(&mut runner).unwrap().current();
        let harmed = |mut bytes: Vec<u8>| {
            harms.iter().for_each(|(harm, at)| harm.apply(&mut bytes, *at));
            bytes
        };
        // Harm to the container rarely gets past its checks, so most is done to what is inside.
        let file = match target {
            0 => harmed(part.get(&packages).zipped()),
            1 => harmed(compound_file("Workbook", part.get(&streams).as_slice())),
            2..5 => compound_file("Workbook", &harmed(part.get(&streams).clone())),
            _ => {
                let package = &packages[target % packages.len()];
                let names = Vec::from_iter(package.0.keys().filter(|name| name.starts_with("xl/")));
                let name = *part.get(&names);
                package.clone().with(name, harmed(package.0[name].clone())).zipped()
            }
        };
        let answer = read_with(&app, file).await;
        assert_eq!(PANICS.lock().unwrap().clone(), [""; 0], "{target} {harms:?}");
        assert!(!says(&answer, "took too long"), "{target} {harms:?}");
        *(if answer.json["sheets"].is_array() { &mut read_count } else { &mut refused_count }) += 1;
    }
    assert!(
        read_count > cases / 5 && refused_count > cases / 10,
        "{read_count} read, {refused_count} refused"
    );
}

#[tokio::test]
async fn any_format_code_shows_something_for_any_number() {
    watch_for_panics();
    let pieces = "0 0 # ? 0000000 ??????? . , % / 16 ; ; E+ h mm ss [h] [s] AM/PM @ General * _ \\ \" [ ] [>5] [$¥-411] 円 -";
    let code =
        prop::collection::vec(select(Vec::from_iter(pieces.split(' '))), 1..9).prop_map(|code| code.concat());
    let value = select(vec![0.0, -0.4, 1e-300, 1.5, -365.999_999_9, 2e6, 9.9e14, 1e308, f64::NAN]);
    let (mut runner, strategy) = (seeded_runner(), (code, value));
    let app = App::start(&[]).await;
    for _ in 0..case_count() / 60 {
        let cases = Vec::from_iter((0..200).map(|_| strategy.new_tree(&mut runner).unwrap().current()));
        let mut xls = Xls::default();
        for (row, (code, value)) in (0..).zip(&cases) {
            let style = xls.formatted(code);
            xls.number(row, 0, style, *value);
        }
        let answer = read_with(&app, xls.bytes()).await;
        assert_eq!(PANICS.lock().unwrap().clone(), [""; 0], "{cases:?}");
        assert_eq!(lines(&answer).len(), cases.len(), "{cases:?}");
    }
}
