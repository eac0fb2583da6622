//! Nulab's server and ours, given the same calls.

use backlog_mcp::internal::Seen;
use serde_json::json;

use crate::support::nulab::Nulab;
use crate::support::{App, FULL_ACCESS, calls, column};

/// A request, but for two differences that docs/clients.md lists: a project's id for its key, and `[]` for an index.
fn comparable(seen: &Seen) -> String {
    let mut seen = seen.clone();
    for (name, _) in seen.params.iter_mut().filter(|pair| !pair.0.starts_with("customField_")) {
        *name = name.split_once('[').map_or(name.clone(), |(stem, _)| format!("{stem}[]"));
    }
    seen.params.sort();
    seen.to_string()
        .replace("projects/MOONGIFT", "projects/101")
        .replace("projectIdOrKey=MOONGIFT", "projectIdOrKey=101")
}

#[tokio::test]
#[ignore = "needs Nulab's server"]
async fn nulabs_server_sends_the_same_requests() {
    let app = App::start(&[FULL_ACCESS]).await;
    let mut nulab = Nulab::start(&app.sample.url).await;
    let mut listing = nulab.request("tools/list", json!({})).await;
    let theirs = listing["tools"].take();
    assert_eq!(column(&theirs, "name").len(), 63);
    println!("Nulab's tools/list: {} tokens", bpe_openai::o200k_base().count(&theirs.to_string()));
    let (ours, examples) = (app.tools().await, calls::all());
    let mut differences = Vec::new();
    for tool in theirs.as_array().unwrap() {
        let example = examples.iter().find(|example| tool["name"] == example.tool).unwrap();
        let schema = &ours.iter().find(|own| own["name"] == tool["name"]).unwrap()["inputSchema"];
        for argument in
            tool["inputSchema"]["properties"].as_object().into_iter().flatten().map(|property| property.0)
        {
            assert!(schema["properties"].get(argument).is_some(), "{} lacks {argument}", example.tool);
        }
        nulab.call(&example.tool, &example.arguments).await;
        let expected: Vec<_> = app.sample.take_requests().iter().map(comparable).collect();
        let sent = app.ok(&example.tool, example.arguments.clone()).await.requests;
        // The list of projects is read to turn a key into an id, and remembered for a while.
        let mut sent: Vec<_> =
            sent.iter().map(comparable).filter(|request| request != "GET /projects").collect();
        // Requests that are sent together arrive in any order.
        sent.sort();
        differences.extend(
            expected
                .iter()
                .filter(|request| !sent.contains(request))
                .map(|request| format!("{} - {request}", example.tool)),
        );
        differences.extend(
            sent.iter()
                .filter(|request| !expected.contains(request))
                .map(|request| format!("{} + {request}", example.tool)),
        );
    }
    insta::assert_snapshot!("differences_from_nulab", differences.join("\n"));
    let docs = std::fs::read_to_string("docs/clients.md").unwrap();
    assert!(
        differences.iter().all(|line| docs.contains(&format!("`{}`", line.split(' ').next().unwrap()))),
        "docs/clients.md must list each"
    );
}
