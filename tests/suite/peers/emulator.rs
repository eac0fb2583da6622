//! The release's bootstrap under AWS's runtime emulator, with its secrets in moto.

use backlog_mcp::internal::{API_KEY, client};
use serde_json::{Value, json};
use tokio::process::Command;

use super::moto::{Moto, free_addresses, listening};
use super::release::LambdaBundle;
use crate::files::made::Word;
use crate::support::{App, TOKEN, event, secrets_manager};

/// SAM CLI ships the emulator.
async fn emulator_path() -> String {
    let script = "import samcli; print(samcli.__path__[0])";
    let found = Command::new("python3").args(["-c", script]).output().await.unwrap();
    format!("{}/local/rapid/aws-lambda-rie-x86_64", String::from_utf8(found.stdout).unwrap().trim())
}

#[tokio::test]
#[ignore = "needs `scripts/package`, SAM CLI and moto"]
async fn the_built_function_reads_its_secrets_and_answers_every_event() {
    let app = App::start(&[]).await;
    let bootstrap = LambdaBundle::unpack("emulator").bootstrap();
    let moto = Moto::start().await;
    moto.create_secret("key", API_KEY).await;
    moto.create_secret("token", TOKEN).await;
    let [front, back] = free_addresses().await;

    let mut emulator = Command::new(emulator_path().await);
    // Without both addresses it listens on every interface.
    emulator
        .args(["--runtime-interface-emulator-address", &front.to_string()])
        .args(["--runtime-api-address", &back.to_string()])
        .arg(bootstrap)
        .env_clear()
        .envs(secrets_manager::settings(&moto.url))
        .env("BACKLOG_DOMAIN", &app.sample.url);
    let _emulator = listening(&mut emulator, front).await;
    let invoke = async |event: String| {
        let url = format!("http://{front}/2015-03-31/functions/function/invocations");
        let response = client().unwrap().post(url).body(event).send().await.unwrap();
        serde_json::from_slice::<Value>(&response.bytes().await.unwrap()).unwrap()
    };

    let mut files: Vec<_> = std::fs::read_dir("events").unwrap().map(|file| file.unwrap().path()).collect();
    files.sort();
    let mut statuses = Vec::new();
    for file in files {
        let event = std::fs::read_to_string(&file).unwrap().replace("YOUR_TOKEN", TOKEN);
        let expected = app.send(&serde_json::from_str(&event).unwrap()).await.body;
        let response = invoke(event).await;
        let body: Value =
            serde_json::from_str(response["body"].as_str().unwrap_or_default()).unwrap_or_default();
        assert!(body == expected && body["result"]["isError"] != true, "{file:?}: {response}");
        statuses.push(response["statusCode"].clone());
    }
    assert_eq!(statuses, [200, 202, 405, 200, 200, 200, 200, 200, 200, 200, 200]);

    // The bootstrap starts itself again to read a file.
    app.attach([("仕様.docx", Word { body: Word::paragraph("", "上限は50件"), ..Word::default() }.bytes())]);
    let call = event::call("get_file", json!({"issueKey": "MOONGIFT-3", "fileId": 90}));
    let response = invoke(call.to_string()).await;
    assert!(response["body"].as_str().is_some_and(|body| body.contains("上限は50件")), "{response}");

    app.sample.take_requests();
    let wrong_token = invoke(std::fs::read_to_string("events/09-get-issue.json").unwrap()).await;
    assert!(wrong_token["statusCode"] == 401 && app.sample.take_requests().is_empty(), "{wrong_token}");
}

#[test]
#[ignore = "needs `scripts/package`"]
fn the_built_function_holds_no_commands_and_no_sample_data() {
    let function = std::fs::read(LambdaBundle::unpack("contents").bootstrap()).unwrap();
    let local = std::fs::read(env!("CARGO_BIN_EXE_backlog-mcp")).unwrap();
    for text in ["Export bookmarks as CSV", "Serve MCP over HTTP"] {
        let holds = |program: &[u8]| memchr::memmem::find(program, text.as_bytes()).is_some();
        assert!(holds(&local) && !holds(&function), "{text}");
    }
}
