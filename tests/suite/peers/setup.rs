//! The files that `setup` prints, through the tools that know their formats.

use serde_json::Value;
use tokio::process::Command;

use super::release::{empty_folder, printed};
use crate::setup::{LANGUAGES, URL, blocks, example};

#[tokio::test]
#[ignore = "needs actionlint"]
async fn the_workflows_pass_actionlint() {
    let folder = empty_folder("workflows");
    for reviewer in ["claude", "codex"] {
        for language in LANGUAGES {
            let file = folder.join(format!("{reviewer}-{language}.yml"));
            std::fs::write(&file, blocks(&example(reviewer, language).await, "yaml")[0]).unwrap();
            assert_eq!(printed(Command::new("actionlint").arg(file)).await, "");
        }
    }
}

#[tokio::test]
#[ignore = "needs Python 3.11"]
async fn the_configuration_of_codex_is_toml() {
    let as_json = "import json, sys, tomllib; print(json.dumps(tomllib.loads(sys.argv[1])))";
    for language in LANGUAGES {
        let output = example("codex", language).await;
        let parsed = printed(Command::new("python3").args(["-c", as_json, blocks(&output, "toml")[0]])).await;
        let server = &serde_json::from_str::<Value>(&parsed).unwrap()["mcp_servers"]["backlog"];
        assert_eq!(server["url"], URL);
        assert_eq!(server["enabled_tools"][0], "get_review_context");
    }
}
