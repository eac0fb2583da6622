//! `setup`, and the recipes in the docs that are its output.

use std::collections::BTreeSet;

use backlog_mcp::internal::{API_KEY, Fault, Sample, shapes};
use serde_json::{Value, json};

use crate::support::program::run;
use crate::support::{App, FENCED, TOKEN, moongift};

pub const URL: &str = "https://example.lambda-url.ap-northeast-1.on.aws/";
pub const LANGUAGES: [&str; 2] = ["en", "ja"];
const REVIEWERS: [&str; 5] = ["coderabbit", "copilot", "claude", "codex", "bugbot"];
const SOURCE: &str = "https://acme.backlog.com/file/WEB/設計書/";

async fn setup(arguments: &[&str], settings: &[(&str, &str)]) -> String {
    let (succeeded, printed, errors) = run(&[&["setup"][..], arguments].concat(), settings).await;
    assert!(succeeded && errors.is_empty(), "{arguments:?}: {errors}");
    printed
}

/// The command of the docs. The token in its environment must not show.
pub async fn example(reviewer: &str, language: &str) -> String {
    let place = ["--url", URL, "--project", "WEB", "--repo", "web-app", "--source", SOURCE];
    let printed =
        setup(&[&[reviewer, "--lang", language][..], &place].concat(), &[("MCP_AUTH_TOKEN", TOKEN)]).await;
    assert!(!printed.contains(TOKEN));
    printed
}

/// The contents of the code blocks in this language.
pub fn blocks<'a>(markdown: &'a str, syntax: &str) -> Vec<&'a str> {
    let fenced = markdown.split("```").skip(1).step_by(2);
    fenced.filter_map(|block| block.strip_prefix(syntax)?.strip_prefix('\n')).collect()
}

fn tools_named_in(text: &str) -> BTreeSet<&str> {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    let words = words.map(|word| word.trim_start_matches("mcp__backlog__"));
    words.filter(|word| word.contains("get_") || word.contains("search_")).collect()
}

fn yaml(text: &str) -> Value {
    serde_saphyr::from_str(text).unwrap()
}

#[tokio::test]
async fn each_output_is_as_its_snapshot() {
    for reviewer in REVIEWERS {
        for language in LANGUAGES {
            let printed = example(reviewer, language).await;
            insta::assert_snapshot!(format!("{reviewer}_{language}"), printed);
        }
    }
}

#[tokio::test]
async fn the_recipes_in_the_docs_are_current() {
    const START: &str = "<!-- Generated: UPDATE_DOCS=1 cargo test setup -->\n";
    const END: &str = "<!-- End of what is generated -->\n";
    for (language, path) in [("en", "docs/coderabbit.md"), ("ja", "docs/ja/coderabbit.md")] {
        let written = std::fs::read_to_string(path).unwrap().replace("\r\n", "\n");
        let (before, after) = (written.split_once(START).unwrap().0, written.split_once(END).unwrap().1);
        let page = format!("{before}{START}\n{}\n{END}{after}", example("coderabbit", language).await);
        if std::env::var_os("UPDATE_DOCS").is_some() {
            std::fs::write(path, page).unwrap();
        } else {
            assert!(page == written, "{path} is out of date. {START}");
        }
    }
}

#[tokio::test]
async fn the_json_and_yaml_parse_and_carry_the_whole_guidance() {
    for language in LANGUAGES {
        let rules = example("bugbot", language).await;
        // All but the opening, which names the pull request in each reviewer's own way.
        let steps = blocks(&rules, "markdown")[0].split_once("\n\n").unwrap().1;
        let (steps, table) = steps.split_once("\n\n").unwrap();
        let is_whole =
            |text: &Value| text.as_str().is_some_and(|text| text.contains(steps) && text.contains(table));
        assert!(table.contains(&format!(r#"| web-app | WEB | ["{SOURCE}"] |"#)), "{table}");

        let coderabbit = yaml(blocks(&example("coderabbit", language).await, "yaml")[0]);
        let check = &coderabbit["reviews"]["pre_merge_checks"]["custom_checks"][0];
        assert!(is_whole(&check["instructions"]) && check["name"].as_str().unwrap().len() <= 50, "{check}");

        let copilot = example("copilot", language).await;
        let configuration: Value = serde_json::from_str(blocks(&copilot, "json")[0]).unwrap();
        assert_eq!(configuration["mcpServers"]["backlog"]["url"], URL);
        let (front, skill) = blocks(&copilot, "markdown")[0].split_once("\n---\n").unwrap();
        assert_eq!(yaml(front)["name"], "backlog-code-review");
        assert!(is_whole(&json!(skill)), "{skill}");

        let claude = yaml(blocks(&example("claude", language).await, "yaml")[0]);
        let inputs = &claude["jobs"]["review"]["steps"][1]["with"];
        let servers = inputs["claude_args"].as_str().unwrap().split('\'').nth(1).unwrap();
        assert_eq!(serde_json::from_str::<Value>(servers).unwrap()["mcpServers"]["backlog"]["url"], URL);
        assert!(is_whole(&inputs["prompt"]), "{inputs}");

        let codex = yaml(blocks(&example("codex", language).await, "yaml")[0]);
        assert!(is_whole(&codex["jobs"]["review"]["steps"][2]["with"]["prompt"]), "{codex}");
    }
}

#[tokio::test]
async fn every_tool_that_is_named_is_offered_behind_a_fence_and_only_reads() {
    for prefix in ["", "backlog_"] {
        let offered = App::start(&[FENCED, ("PREFIX", prefix)]).await.tools().await;
        for (reviewer, language) in
            REVIEWERS.into_iter().flat_map(|name| LANGUAGES.map(|language| (name, language)))
        {
            let arguments =
                [reviewer, "--url", URL, "--project", "WEB", "--lang", language, "--prefix", prefix];
            let printed = setup(&arguments, &[]).await;
            let named = tools_named_in(&printed);
            assert!(named.len() > 10, "{reviewer}: {named:?}");
            for name in named {
                let tool = offered.iter().find(|tool| tool["name"] == name);
                assert!(
                    tool.is_some_and(|tool| tool["annotations"]["readOnlyHint"] == true),
                    "{reviewer}: {name}"
                );
            }
        }
    }
}

#[tokio::test]
async fn every_tool_that_unread_may_call_is_selected() {
    let printed = example("coderabbit", "en").await;
    let selected = tools_named_in(blocks(&printed, "text")[1]);
    let literals = include_str!("../../src/present/follow_up.rs").split('"').skip(1).step_by(2);
    let called: BTreeSet<_> = literals.flat_map(tools_named_in).collect();
    assert!(called.contains("get_file") && called.is_subset(&selected), "{:?}", called.difference(&selected));
}

#[tokio::test]
async fn values_as_people_type_them_give_the_same_output() {
    let clean =
        setup(&["copilot", "--url", URL, "--project", "API,WEB", "--source", SOURCE, "--lang", "ja"], &[])
            .await;
    let url = " ｈｔｔｐｓ://EXAMPLE.lambda-url.ap-northeast-1.on.aws\n";
    let copied = " https://acme.backlog.com/file/WEB/%E8%A8%AD%E8%A8%88%E6%9B%B8/?apiKey=a-secret ";
    let sources = ["--source", copied, "--source", SOURCE];
    for projects in [&["--project", "ｗｅｂ、api"][..], &["--project", "WEB", "--project", "API"]] {
        let typed = [&["Copilot", "--url", url, "--lang", "ja-JP"][..], projects, &sources].concat();
        assert_eq!(setup(&typed, &[]).await, clean);
    }
}

#[tokio::test]
async fn a_source_stays_one_cell_and_no_expression_or_placeholder() {
    let source = "https://acme.backlog.com/file/WEB/画面+A|B C%2B%2B/${{ secrets.X }}/{pr}";
    let printed = setup(&["claude", "--url", URL, "--project", "WEB", "--source", source], &[]).await;
    let cell = "/file/WEB/画面+A%7CB%20C%2B%2B/%24%7B%7B%20secrets.X%20%7D%7D/%7Bpr%7D\"] |";
    assert!(printed.contains(cell), "{printed}");
}

#[tokio::test]
async fn a_wrong_value_is_refused_with_its_cause_and_is_not_repeated() {
    let two = format!("{SOURCE},{SOURCE}");
    for (flag, value, cause) in [
        ("--url", TOKEN, "starting with https://"),
        ("--url", "http://example.on.aws/", "starting with https://"),
        ("--url", "https://acme.backlog.com/", "Backlog itself"),
        ("--url", &*format!("{URL}?token={TOKEN}"), "takes no user or token"),
        ("--url", &*format!("https://me:{TOKEN}@example.on.aws/"), "takes no user or token"),
        ("--url", &*format!("{URL}'"), "has a quote"),
        ("--url", &*format!("{URL}?projects=API"), "leaves out WEB"),
        ("--project", "WEB-12", "the WEB of WEB-12"),
        ("--project", "*", "the WEB of WEB-12"),
        ("--source", TOKEN, "--source number 1"),
        ("--source", "https://acme.backlog.com/view/WEB-12", "--source number 1"),
        ("--source", two.as_str(), "--source number 1"),
        ("--source", &*format!("{SOURCE}{}", "あ".repeat(10_000)), "10000 characters"),
        ("--repo", "a|b", "--repo may have only"),
        ("--lang", "fr", "en or ja"),
    ] {
        let others =
            [["--url", URL], ["--project", "WEB"]].into_iter().filter(|pair| pair[0] != flag).flatten();
        let arguments: Vec<_> = ["setup", "coderabbit", flag, value].into_iter().chain(others).collect();
        let (succeeded, printed, errors) = run(&arguments, &[]).await;
        assert!(!succeeded && printed.is_empty(), "{flag} {value}");
        assert!(errors.contains(cause) && !errors.contains(TOKEN), "{flag} {value}: {errors}");
    }
}

#[tokio::test]
async fn a_source_that_the_urls_fence_leaves_out_is_refused() {
    let url = format!("{URL}?projects=WEB");
    for path in ["file/KEY/設計書/", "wiki/KEY/規約", "document/KEY/0195fa1b2c3d4e5f60718293a4b5c6d7"] {
        for (key, is_allowed) in [("WEB", true), ("API", false)] {
            let source = format!("https://acme.backlog.com/{}", path.replace("KEY", key));
            let command = ["setup", "codex", "--url", &url, "--project", "WEB", "--source", &source];
            let (succeeded, _, errors) = run(&command, &[]).await;
            assert_eq!((succeeded, errors.contains("leaves out API")), (is_allowed, !is_allowed), "{source}");
        }
    }
}

#[tokio::test]
async fn more_sources_than_a_review_takes_are_refused() {
    let sources: Vec<_> =
        (1..=11).map(|id| format!("--source=https://acme.backlog.com/alias/wiki/{id}")).collect();
    let command = ["setup", "codex", "--url", URL, "--project", "WEB"].into_iter();
    let arguments: Vec<_> = command.chain(sources.iter().map(String::as_str)).collect();
    assert!(run(&arguments[..arguments.len() - 1], &[]).await.0);
    let (succeeded, _, errors) = run(&arguments, &[]).await;
    assert!(!succeeded && errors.contains("takes 10 sources"), "{errors}");
}

/// The suggestions without the address of the space, and the warnings.
async fn suggested(sample: &Sample, project: &str, more: &[&str]) -> (String, String) {
    let settings = [("BACKLOG_DOMAIN", sample.url.as_str()), ("BACKLOG_API_KEY", API_KEY), FENCED];
    let arguments = [&["setup", "bugbot", "--url", URL, "--project", project][..], more].concat();
    let (succeeded, printed, warnings) = run(&arguments, &settings).await;
    assert!(succeeded && printed.contains("BUGBOT.md") && !printed.contains(API_KEY), "{printed}{warnings}");
    (printed.split_once("## Suggested sources").unwrap_or_default().1.replace(&sample.url, ""), warnings)
}

#[tokio::test]
async fn with_a_key_it_suggests_what_is_named_like_a_design_or_a_standard() {
    let sample = Sample::start().await.unwrap();
    let folders = [
        ("/", "開発"),
        ("/開発/", "02 基本設計"),
        ("/開発/", "テスト仕様書"),
        ("/開発/", "写真"),
        ("/", "old"),
        ("/old/", "詳細設計"),
        ("/", "C++規約"),
        ("/C++規約/", "命名規則"),
    ];
    let rows = folders.iter().zip(8000..).map(|((dir, name), id)| shapes::shared_folder(101, id, dir, name));
    sample.space().content.add("projects/101/files", rows);
    sample.space().content.add("wikis", [shapes::wiki(&moongift(), 8100, "旧/画面仕様", "")]);

    let (all, _) = suggested(&sample, "MOONGIFT", &[]).await;
    for wanted in [
        "--source /file/MOONGIFT/開発/02%20基本設計/",
        "--source /file/MOONGIFT/C%2B%2B規約/ ",
        "--source /alias/wiki/51  # API設計ガイド",
        "--source /document/MOONGIFT/0193a1b2c3d4e5f60718293a4b5c6d7f  # Coding conventions",
    ] {
        assert!(all.contains(wanted), "{wanted}: {all}");
    }
    for unwanted in ["テスト仕様書", "写真", "詳細設計", "命名規則", "旧/", "リリース手順", "給与"]
    {
        assert!(!all.contains(unwanted), "{unwanted}: {all}");
    }
    assert!(sample.take_requests().iter().all(|seen| seen.method == "GET"));

    // Each is taken as it is printed, and is then no longer suggested.
    let urls = all.lines().filter_map(|line| line.strip_prefix("--source ")?.split(' ').next());
    let taken: Vec<_> = urls.map(|path| format!("--source={}{path}", sample.url)).collect();
    let (rest, _) = suggested(&sample, "MOONGIFT", &Vec::from_iter(taken.iter().map(String::as_str))).await;
    assert!(rest.contains("No other folder"), "{rest}");
}

#[tokio::test]
async fn a_review_that_is_asked_for_as_the_guidance_says_reads_a_suggested_source() {
    let app = App::start(&[FENCED]).await;
    let (suggestions, _) = suggested(&app.sample, "MOONGIFT", &[]).await;
    let line = suggestions.lines().find(|line| line.ends_with("# Coding conventions")).unwrap();
    let source = format!("{}{}", app.sample.url, line.split(' ').nth(1).unwrap());
    let arguments = json!({
        "title": "MOONGIFT-3 Test the permission check of every endpoint", "branch": "paging", "body": "",
        "author": "tanaka", "files": ["src/bookmarks.rs"], "keywords": ["permission", "endpoint"],
        "projectKey": "MOONGIFT", "sources": [source],
    });
    let answer = app.ok("get_review_context", arguments).await;
    assert!(answer.json[0]["foundDocuments"].to_string().contains("permission check"), "{}", answer.text);
}

#[tokio::test]
async fn what_cannot_be_suggested_is_said_and_costs_nothing_else() {
    let sample = Sample::start().await.unwrap();
    let standards = (0..14).map(|n| shapes::shared_folder(101, 8000 + n, "/", &format!("規約{n}")));
    sample.space().content.add("projects/101/files", standards);
    sample.inject(|seen| seen.path.ends_with("wikis").then(|| Fault::Body(200, "<html>".into())));
    let (partial, _) = suggested(&sample, "MOONGIFT", &[]).await;
    assert_eq!(partial.matches("--source /file/").count(), 10, "{partial}");
    assert!(partial.contains("# MOONGIFT, folders: ") && partial.contains("Coding conventions"), "{partial}");
    assert!(partial.contains("# MOONGIFT, wiki pages: not all could be listed"), "{partial}");

    let (none, warnings) = suggested(&sample, "PAYROLL", &[]).await;
    assert!(
        none.is_empty() && warnings.contains("No sources can be suggested. Project PAYROLL"),
        "{warnings}"
    );
}
