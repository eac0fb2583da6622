//! Real MCP clients and the conformance suite, against `serve`.

use serde_json::{Value, json};
use tokio::io::AsyncReadExt;
use tokio::process::Command;

use crate::support::TOKEN;
use crate::support::program::serve;

/// What a script in `.ci/node` printed. It must succeed.
async fn node(arguments: &[&str]) -> String {
    let output = Command::new("node").args(arguments).current_dir(".ci/node").output().await.unwrap();
    let printed = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success(), "{arguments:?}: {printed}{}", String::from_utf8_lossy(&output.stderr));
    printed
}

/// What the client saw of a review, and the server's log of it.
async fn review_with(client: &str) -> (Value, String) {
    let (mut server, url) = serve(&[("MCP_AUTH_TOKEN", TOKEN)]).await;
    let seen: Value = serde_json::from_str(&node(&["review.mjs", client, &url, TOKEN]).await).unwrap();
    let (mut stderr, mut log) = (server.stderr.take().unwrap(), String::new());
    server.kill().await.unwrap();
    stderr.read_to_string(&mut log).await.unwrap();

    assert_eq!(seen["errors"], json!([]));
    assert!(seen["tools"].as_array().unwrap().contains(&json!("get_issue")));
    assert!(seen["prompt"].as_str().unwrap().contains("| MOONGIFT |"), "{}", seen["prompt"]);
    let results = seen["results"].as_array().unwrap();
    assert_eq!(results.len(), 4);
    for (result, words) in results.iter().zip(["MOONGIFT", "Review Bot", "MOONGIFT-3", "50 件ではなく 20 件"])
    {
        let text = result["content"][0]["text"].as_str().unwrap();
        assert!(result["isError"] != true && text.contains(words), "{result}");
    }
    (seen, log)
}

#[tokio::test]
#[ignore = "needs the npm packages"]
async fn coderabbits_sdk_makes_its_four_calls_and_exactly_one_get() {
    let (seen, log) = review_with("sdk").await;
    assert_eq!((&seen["version"], log.matches("method=\"GET\"").count()), (&json!("2025-11-25"), 1), "{log}");
}

#[tokio::test]
#[ignore = "needs the npm packages"]
async fn a_client_of_2026_07_28_makes_them_without_initialize() {
    let (seen, log) = review_with("client").await;
    assert!(seen["version"] == "2026-07-28" && !log.contains("initialize"), "{}: {log}", seen["version"]);
}

#[tokio::test]
#[ignore = "needs the npm packages"]
async fn the_conformance_scenarios_pass() {
    for scenario in [
        "server-initialize",
        "ping",
        "tools-list",
        "prompts-list",
        "dns-rebinding-protection",
        "http-header-validation",
        "server-stateless",
        "caching",
    ] {
        let (_server, url) = serve(&[]).await;
        let suite = ["node_modules/.bin/conformance", "server", "--expected-failures", "conformance.yaml"];
        let printed = node(&[&suite[..], &["--url", &url, "--scenario", scenario]].concat()).await;
        assert!(printed.contains("Passed: ") && !printed.contains("Passed: 0/"), "{scenario}: {printed}");
    }
}
