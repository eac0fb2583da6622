//! The bootstrap from `sam build` under AWS's runtime emulator, with its secrets in moto.

use std::process::Stdio;
use std::time::Duration;

use backlog_mcp::internal::{API_KEY, client};
use serde_json::{Value, json};
use tokio::net::{TcpListener, TcpStream};
use tokio::process::{Child, Command};

use crate::support::{App, TOKEN, secrets_manager};

const BOOTSTRAP: &str = ".aws-sam/build/McpFunction/bootstrap";

async fn free_addresses<const N: usize>() -> [std::net::SocketAddr; N] {
    let mut listeners = Vec::new();
    for _ in 0..N {
        listeners.push(TcpListener::bind("127.0.0.1:0").await.unwrap());
    }
    std::array::from_fn(|at| listeners[at].local_addr().unwrap())
}

async fn listening(command: &mut Command, address: std::net::SocketAddr) -> Child {
    let child = command.stdout(Stdio::null()).stderr(Stdio::null()).kill_on_drop(true).spawn().unwrap();
    for _ in 0..600 {
        if TcpStream::connect(address).await.is_ok() {
            return child;
        }
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
    panic!("{command:?} does not listen");
}

/// SAM CLI ships the emulator.
async fn emulator_path() -> String {
    let script = "import samcli; print(samcli.__path__[0])";
    let found = Command::new("python3").args(["-c", script]).output().await.unwrap();
    format!("{}/local/rapid/aws-lambda-rie-x86_64", String::from_utf8(found.stdout).unwrap().trim())
}

async fn create_secret(moto: &str, name: &str, value: &str) {
    // moto reads only the region and the service from this.
    let scope = "AWS4-HMAC-SHA256 Credential=testing/20260101/ap-northeast-1/secretsmanager/aws4_request";
    let request = client()
        .unwrap()
        .post(moto)
        .header("authorization", scope)
        .header("x-amz-target", "secretsmanager.CreateSecret")
        .header("content-type", "application/x-amz-json-1.1")
        .body(json!({"Name": name, "SecretString": value}).to_string());
    request.send().await.unwrap().error_for_status().unwrap();
}

#[tokio::test]
#[ignore = "needs `sam build`, SAM CLI and moto"]
async fn the_built_function_reads_its_secrets_and_answers_every_event() {
    let app = App::start(&[]).await;
    let [vault, front, back] = free_addresses().await;
    let port = vault.port().to_string();
    let _moto = listening(Command::new("moto_server").args(["-H", "127.0.0.1", "-p", &port]), vault).await;
    let moto = format!("http://{vault}");
    create_secret(&moto, "key", API_KEY).await;
    create_secret(&moto, "token", TOKEN).await;

    let mut emulator = Command::new(emulator_path().await);
    // Without both addresses it listens on every interface.
    emulator
        .args(["--runtime-interface-emulator-address", &front.to_string()])
        .args(["--runtime-api-address", &back.to_string(), BOOTSTRAP])
        .env_clear()
        .envs(secrets_manager::settings(&moto))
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

    app.sample.take_requests();
    let wrong_token = invoke(std::fs::read_to_string("events/09-get-issue.json").unwrap()).await;
    assert!(wrong_token["statusCode"] == 401 && app.sample.take_requests().is_empty(), "{wrong_token}");
}

#[test]
#[ignore = "needs `sam build`"]
fn the_built_function_holds_no_commands_and_no_sample_data() {
    let read = |path| std::fs::read(path).unwrap();
    let (function, local) = (read(BOOTSTRAP), read(env!("CARGO_BIN_EXE_backlog-mcp")));
    for text in ["Export bookmarks as CSV", "Serve MCP over HTTP"] {
        let holds = |program: &[u8]| memchr::memmem::find(program, text.as_bytes()).is_some();
        assert!(holds(&local) && !holds(&function), "{text}");
    }
}
