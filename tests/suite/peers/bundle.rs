//! The release as a user without Rust meets it.

use std::time::{SystemTime, UNIX_EPOCH};

use serde_json::json;
use tokio::process::Command;

use super::moto::Moto;
use super::release::{self, LambdaBundle, printed};

/// An endpoint for commands that must call none.
const NO_AWS: &str = "http://127.0.0.1:9";

/// SAM CLI in the bundle's folder, for a user who has no other program at all.
fn sam(bundle: &LambdaBundle, aws: &str) -> Command {
    let path = std::env::var_os("PATH").unwrap();
    let program = std::env::split_paths(&path).map(|folder| folder.join("sam")).find(|file| file.is_file());
    let home = bundle.folder.with_file_name("home");
    // SAM asks the internet for a newer version unless it has just done so.
    let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_secs();
    std::fs::create_dir_all(home.join(".aws-sam")).unwrap();
    std::fs::write(home.join(".aws-sam/metadata.json"), json!({"lastVersionCheck": now}).to_string())
        .unwrap();

    let mut command = Command::new(program.expect("sam is on PATH"));
    command.current_dir(&bundle.folder).env_clear().env("HOME", &home).env("PATH", &home).envs([
        ("AWS_ENDPOINT_URL", aws),
        ("AWS_EC2_METADATA_DISABLED", "true"),
        ("SAM_CLI_TELEMETRY", "0"),
        ("AWS_DEFAULT_REGION", "ap-northeast-1"),
        ("AWS_ACCESS_KEY_ID", "testing"),
        ("AWS_SECRET_ACCESS_KEY", "testing"),
    ]);
    command.kill_on_drop(true);
    command
}

/// A file of the lines that a user types, to stand for the keyboard.
fn typing(bundle: &LambdaBundle, lines: &[&str]) -> std::fs::File {
    let path = bundle.folder.with_file_name("typed.txt");
    std::fs::write(&path, lines.join("\n") + "\n").unwrap();
    std::fs::File::open(path).unwrap()
}

#[tokio::test]
#[ignore = "needs `scripts/package` and SAM CLI"]
async fn the_bundles_template_passes_the_linter_and_keeps_the_sources_ids() {
    let bundle = LambdaBundle::unpack("template");
    let linted = printed(sam(&bundle, NO_AWS).args(["validate", "--lint"])).await;
    assert!(linted.contains("backlog-mcp-lambda/template.yaml is a valid SAM Template"), "{linted}");
    let template = bundle.folder.join("template.yaml");
    let checked = printed(Command::new("python3").arg(".ci/template.py").arg(template)).await;
    assert!(checked.contains("it is the source's template"), "{checked}");
}

#[tokio::test]
#[ignore = "needs `scripts/package`, SAM CLI and moto"]
async fn a_guided_deploy_reaches_its_changeset_with_no_rust_and_its_answers_serve_the_next() {
    let (bundle, moto) = (LambdaBundle::unpack("deploy"), Moto::start().await);
    moto.create_sams_bucket().await;
    // moto finds an uploaded template only under this name.
    let aws = moto.url.replace("127.0.0.1", "localhost");
    let dialogue = [
        ("Stack Name [backlog-mcp]", ""),
        ("AWS Region", ""),
        ("BacklogDomain", "acme.backlog.com"),
        ("BacklogApiKeySecretName", ""),
        ("BacklogProjects", "WEB,API"),
        ("BacklogAccess", ""),
        ("AlarmEmail", ""),
        ("ReservedConcurrency", ""),
        ("VpcSubnetIds", ""),
        ("VpcSecurityGroupIds", ""),
        ("Confirm changes before deploy", ""),
        ("Allow SAM CLI IAM role creation", ""),
        ("Disable rollback", ""),
        ("McpFunction Function Url has no authentication. Is this okay?", "y"),
        ("Save arguments to configuration file", ""),
        ("SAM configuration file", "samconfig.local.toml"),
        ("SAM configuration environment", ""),
        // moto would report success and create nothing.
        ("Deploy this changeset?", "n"),
    ];
    let answers = typing(&bundle, &dialogue.map(|(_, answer)| answer));
    let first = printed(sam(&bundle, &aws).args(["deploy", "--guided"]).stdin(answers)).await;
    let mut rest = first.as_str();
    for (prompt, _) in dialogue {
        rest = rest.split_once(prompt).unwrap_or_else(|| panic!("{prompt} was not asked in turn: {first}")).1;
    }
    assert!(first.contains("Uploading to backlog-mcp/") && first.contains("Changeset created"), "{first}");

    let upgrade = ["deploy", "--config-file", "samconfig.local.toml"];
    let second = printed(sam(&bundle, &aws).args(upgrade).stdin(typing(&bundle, &["n"]))).await;
    assert!(second.contains("WEB,API") && second.contains("Changeset created"), "{second}");

    // A star must survive being saved and read again.
    let star = dialogue.map(|(prompt, answer)| if prompt == "BacklogProjects" { "*" } else { answer });
    printed(sam(&bundle, &aws).args(upgrade).arg("--guided").stdin(typing(&bundle, &star))).await;
    let third = printed(sam(&bundle, &aws).args(upgrade).stdin(typing(&bundle, &["n"]))).await;
    assert!(third.contains(r#""BacklogProjects": "*""#) && third.contains("Changeset created"), "{third}");
}

#[tokio::test]
#[ignore = "needs `scripts/package`"]
async fn every_file_has_its_checksum() {
    let checked =
        printed(Command::new("sha256sum").args(["--check", "SHA256SUMS"]).current_dir("dist")).await;
    for ending in ["-lambda.zip", ".tar.gz", ".mcpb"] {
        assert!(checked.contains(&format!("{ending}: OK")), "{checked}");
    }
}

#[tokio::test]
#[ignore = "needs `scripts/package`"]
async fn the_programs_archive_runs_the_demo_outside_a_checkout() {
    let folder = release::empty_folder("program");
    let mut tar = Command::new("tar");
    printed(tar.args(["--strip-components=1", "-xzf"]).arg(release::file(".tar.gz")).current_dir(&folder))
        .await;
    let demo = printed(Command::new(folder.join("backlog-mcp")).arg("demo").current_dir(&folder)).await;
    assert!(demo.contains("MOONGIFT-3") && folder.join("THIRD-PARTY-LICENSES.txt").is_file(), "{demo}");
}

#[test]
#[ignore = "needs `scripts/package`"]
fn the_licences_are_those_of_what_is_linked() {
    let folder = LambdaBundle::unpack("licences").folder;
    let licences = std::fs::read_to_string(folder.join("THIRD-PARTY-LICENSES.txt")).unwrap();
    let lists = |name: &str| licences.contains(&format!("\n{name} "));
    assert!(["ring", "rmcp", "webpki-roots"].into_iter().all(lists));
    assert!(!["proptest", "serde_derive", "cc"].into_iter().any(lists));
    assert!(licences.contains("Community Data License Agreement") && folder.join("LICENSE").is_file());
}
