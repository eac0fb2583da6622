//! Function URL events.

use serde_json::{Value, json};

pub const TOKEN: &str = "a-client-token-of-some-length";

pub fn post(body: &str) -> Value {
    let mut event: Value = serde_json::from_str(include_str!("../../../events/09-get-issue.json")).unwrap();
    event["headers"]["authorization"] = format!("Bearer {TOKEN}").into();
    event["headers"]["content-length"] = body.len().to_string().into();
    event["body"] = body.into();
    event
}

pub fn rpc(method: &str, params: Value) -> Value {
    post(&json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).to_string())
}

pub fn call(tool: &str, arguments: Value) -> Value {
    rpc("tools/call", json!({"name": tool, "arguments": arguments}))
}
