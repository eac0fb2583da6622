//! The MCPB bundle, through the format's own tools.

use backlog_mcp::internal::{API_KEY, Sample};
use serde_json::{Value, json};
use tokio::process::Command;

use super::release::{self, printed};

fn node(script: &str) -> Command {
    let mut command = Command::new("node");
    command.arg(script).current_dir(".ci/node");
    command
}

#[tokio::test]
#[ignore = "needs `scripts/package` and the npm packages"]
async fn the_mcpb_bundle_validates_and_serves_with_only_the_required_answers_and_no_run_bit() {
    // As Claude Desktop is reported to unpack it on macOS: below a name with spaces, and every file at 0600.
    let folder = release::empty_folder("Taro's Application Support");
    let mcpb = || node("node_modules/.bin/mcpb");
    printed(mcpb().arg("unpack").arg(release::file(".mcpb")).arg(&folder)).await;
    let validated = printed(mcpb().arg("validate").arg(folder.join("manifest.json"))).await;
    assert!(validated.contains("validation passes"), "{validated}");

    let files = std::fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path());
    printed(Command::new("chmod").arg("0600").args(files.filter(|path| path.is_file()))).await;
    let directly = Command::new(folder.join("backlog-mcp")).arg("--version").output().await;
    assert_eq!(directly.unwrap_err().kind(), std::io::ErrorKind::PermissionDenied);

    let sample = Sample::start().await.unwrap();
    let answers = json!({"domain": sample.url, "api_key": API_KEY}).to_string();
    let seen: Value =
        serde_json::from_str(&printed(node("mcpb.mjs").arg(&folder).arg(answers)).await).unwrap();
    let offers = |tool: &str| seen["tools"].as_array().unwrap().contains(&json!(tool));
    assert!(offers("get_issue") && !offers("add_issue"), "{seen}");
    assert!(seen["projects"].as_str().unwrap().contains("MOONGIFT"), "{seen}");
}
