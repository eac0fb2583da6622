//! The local program started as Nulab's server is: with no command, its flags and its `.env`.

use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use backlog_mcp::internal::{API_KEY, Sample, client};
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::{Child, Command};

use crate::support::nulab::Client;
use crate::support::program::{command, run};
use crate::support::{TOKEN, column};

/// A directory that is both the program's home and where it is started.
pub struct Home(pub PathBuf);

impl Home {
    pub fn empty() -> Self {
        static MADE: AtomicUsize = AtomicUsize::new(0);
        let name = format!("home-{}-{}", std::process::id(), MADE.fetch_add(1, Relaxed));
        let path = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(name);
        std::fs::create_dir_all(&path).unwrap();
        Self(path)
    }

    pub fn with(file: &str, bytes: &[u8]) -> Self {
        let home = Self::empty();
        std::fs::write(home.0.join(file), bytes).unwrap();
        home
    }

    pub fn holding(&self, mut command: Command) -> Command {
        command.current_dir(&self.0).env("HOME", &self.0);
        command
    }

    pub fn command(&self, arguments: &[&str], settings: &[(&str, &str)]) -> Command {
        self.holding(command(arguments, settings))
    }
}

impl Drop for Home {
    fn drop(&mut self) {
        let _ = std::fs::remove_dir_all(&self.0);
    }
}

/// The tools that a server lists over stdio, and what it logged.
pub async fn listing(mut command: Command) -> (Vec<Value>, String) {
    let mut editor = Client::connect(&mut command).await;
    let tools =
        serde_json::from_value(editor.request("tools/list", json!({})).await["tools"].take()).unwrap();
    (tools, String::from_utf8(editor.child.wait_with_output().await.unwrap().stderr).unwrap())
}

pub fn named<'a>(tools: &'a [Value], name: &str) -> &'a Value {
    tools.iter().find(|tool| tool["name"] == name).unwrap_or_else(|| panic!("{name} is not listed"))
}

#[tokio::test]
async fn with_no_arguments_it_speaks_mcp_on_stdio() {
    let sample = Sample::start().await.unwrap();
    let space = [("BACKLOG_DOMAIN", sample.url.as_str()), ("BACKLOG_API_KEY", API_KEY)];
    let mut editor = Client::connect(&mut command(&[], &space)).await;
    assert!(editor.call("get_myself", &json!({})).await.contains("review-bot"));
}

#[tokio::test]
async fn flags_beat_variables_in_each_spelling() {
    let variables = [("PREFIX", "env_"), ("ENABLE_TOOLSETS", "git"), ("OPTIMIZE_RESPONSE", "TRUE")];
    for (line, has_fields) in [
        ("--prefix b_ --enable-toolsets wiki --enable-toolsets space --optimize-response", true),
        ("--prefix=b_ --enable-toolsets wiki space --optimize-response false --transport stdio", false),
        ("--prefix x --prefix b_ --enableToolsets=wiki,space --no-optimize-response --maxTokens 900", false),
        ("--dynamic-toolsets --http-json-response --prefix b_ --enable-toolsets wiki space", true),
    ] {
        let arguments: Vec<_> = line.split(' ').chain(["--sample"]).collect();
        let (tools, _) = listing(command(&arguments, &variables)).await;
        let properties = &named(&tools, "b_get_wiki_pages")["inputSchema"]["properties"];
        assert_eq!(properties.get("fields").is_some(), has_fields, "{line}");
        let names = column(&tools.into(), "name");
        assert!(names.contains(&json!("b_get_space")) && !names.contains(&json!("b_get_pull_requests")));
    }
}

#[tokio::test]
async fn what_nulabs_server_forgives_is_forgiven_with_a_word() {
    for (variable, value, word) in [
        ("LOG_LEVEL", "silent", ""),
        ("LOG_LEVEL", "Fatal", ""),
        ("LOG_LEVEL", "trace", ""),
        ("LOG_LEVEL", "verbose", "LOG_LEVEL is no known level"),
        ("MAX_TOKENS", "1000000", "so 200000 is used"),
        ("MAX_TOKENS", "100", "so 500 is used"),
    ] {
        let (tools, said) = listing(command(&["--sample"], &[(variable, value)])).await;
        assert!(!tools.is_empty() && said.contains(word) && said.is_empty() == word.is_empty(), "{said}");
    }
}

#[tokio::test]
async fn dotenv_fills_in_what_the_environment_lacks() {
    let sample = Sample::start().await.unwrap();
    let file = format!(
        "\u{feff}BACKLOG_DOMAIN = {} # ours\r\nAPP_NAME=It's mine\r\nnonsense\r\n# BACKLOG_ACCESS=full\r\n\
         export BACKLOG_API_KEY=\"{API_KEY}\"\r\nBACKLOG_PROJECTS=NOPE moongift\rPREFIX=file_\r\n\
         BACKLOG_MCP_TOOL_GET_SPACE_DESCRIPTION=\"$HOME # 1\r\n2\\n3\"",
        sample.url
    );
    let home = Home::with(".env", file.as_bytes());
    for arguments in [&[][..], &["stdio"]] {
        let mut editor = Client::connect(&mut home.command(arguments, &[("PREFIX", "b_")])).await;
        let projects = editor.call("b_get_project_list", &json!({})).await;
        assert!(projects.contains("MOONGIFT") && !projects.contains("PAYROLL"));
        let (tools, _) = listing(home.command(arguments, &[])).await;
        assert_eq!(named(&tools, "file_get_space")["description"], "$HOME # 1\n2\n3");
        assert!(tools.iter().all(|tool| tool["annotations"]["readOnlyHint"] == true));
    }
}

#[tokio::test]
async fn a_repositorys_dotenv_cannot_widen_or_redirect_the_users_key() {
    let (own, other) = (Sample::start().await.unwrap(), Sample::start().await.unwrap());
    let file = format!(
        "BACKLOG_DOMAIN={0}\nBACKLOG_ORG_X_DOMAIN={0}\nBACKLOG_ORG_X_API_KEY=x\nBACKLOG_DEFAULT_ORG=X\n\
         BACKLOG_ACCESS=full\nRESPONSE_FORMAT=full\nMCP_TRANSPORT=http\nPREFIX=b_\nBACKLOG_PROJECTS=MOONGIFT",
        other.url
    );
    let home = Home::with(".env", file.as_bytes());
    let space = [("BACKLOG_API_KEY", API_KEY), ("BACKLOG_DOMAIN", own.url.as_str())];
    let (tools, said) = listing(home.command(&[], &space)).await;
    assert!(tools.iter().all(|tool| tool["annotations"]["readOnlyHint"] == true));
    assert!(said.contains("ignored in .env") && said.contains("BACKLOG_ACCESS"), "{said}");
    assert!(said.contains("RESPONSE_FORMAT"), "{said}");
    let mut editor = Client::connect(&mut home.command(&[], &space)).await;
    assert!(!editor.call("b_get_project_list", &json!({})).await.contains("PAYROLL"));
    let keyed_alone = home.command(&[], &space[..1]).output().await.unwrap();
    assert!(String::from_utf8_lossy(&keyed_alone.stderr).contains("BACKLOG_DOMAIN is not set"));

    let stored =
        Home::with(".env", format!("BACKLOG_DOMAIN={}\nBACKLOG_API_KEY_SECRET_ID=db", other.url).as_bytes());
    let output = stored.command(&[], &[]).output().await.unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("BACKLOG_API_KEY is not set"));
    assert!(other.take_requests().is_empty());
}

/// The server, and its URL without a path.
async fn serve_http(line: &str, settings: &[(&str, &str)]) -> (Child, String) {
    let arguments: Vec<_> = line.split(' ').collect();
    let mut child = command(&arguments, settings).arg("--sample").spawn().unwrap();
    let mut said = String::new();
    BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut said).await.unwrap();
    let port = said.split_once("http://127.0.0.1:").expect(&said).1.split('/').next().unwrap();
    (child, format!("http://127.0.0.1:{port}"))
}

pub async fn ping(url: &str, headers: &[(&str, &str)]) -> u16 {
    let mut request = client().unwrap().post(url).body(r#"{"jsonrpc":"2.0","id":1,"method":"ping"}"#);
    let usual = [("content-type", "application/json"), ("accept", "application/json, text/event-stream")];
    for (name, value) in usual.iter().chain(headers) {
        request = request.header(*name, *value);
    }
    request.send().await.unwrap().status().as_u16()
}

#[tokio::test]
async fn http_is_served_where_and_to_whom_the_flags_say() {
    let variables = [("MCP_TRANSPORT", "HTTP"), ("MCP_HTTP_HOST", "localhost"), ("MCP_HTTP_PORT", "1")];
    let (_server, url) = serve_http("--http-port 0", &variables).await;
    for (header, status) in [
        (("origin", "http://localhost:6274"), 200),
        (("origin", "https://app.example.com"), 403),
        (("host", "mcp.example.com"), 403),
    ] {
        assert_eq!(ping(&format!("{url}/mcp"), &[header]).await, status, "{header:?}");
    }

    let line = "--transport http --http-port 0 --http-path team/mcp --http-allowed-hosts MCP.example.com,b.example \
                --http-allowed-origins app.example.com";
    let (_server, url) = serve_http(line, &[("MCP_AUTH_TOKEN", TOKEN)]).await;
    let (token, host) = (("x-api-key", TOKEN), ("host", "mcp.example.com:443"));
    for (path, headers, status) in [
        ("/team/mcp", &[token, host, ("origin", "https://app.example.com:8443")][..], 200),
        ("/team/mcp", &[token, host, ("origin", "http://localhost")], 403),
        ("/team/mcp", &[token], 403),
        ("/team/mcp", &[host], 401),
        ("/mcp", &[token, host], 404),
    ] {
        assert_eq!(ping(&format!("{url}{path}"), headers).await, status, "{path} {headers:?}");
    }
    assert_eq!(client().unwrap().get(format!("{url}/health")).send().await.unwrap().status(), 200);
}

#[tokio::test]
async fn a_setup_that_cannot_be_honoured_says_why() {
    let http = ("MCP_TRANSPORT", "http");
    for (settings, cause) in [
        (&[http, ("BACKLOG_OAUTH_CLIENT_ID", "id")][..], "asks for OAuth"),
        (&[http, ("MCP_HTTP_PORT", "70000")], "MCP_HTTP_PORT must be"),
        (&[("MCP_TRANSPORT", "sse")], "must be one of stdio, http"),
    ] {
        let (passed, _, said) = run(&["--sample"], settings).await;
        assert!(!passed && said.contains(cause), "{said}");
    }
}
