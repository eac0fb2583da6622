//! A call of every tool, with every argument that Nulab's server takes for it.

use serde_json::Value;

/// In `calls.json`, each tool has its `arguments`, and `outside`: changes to them, each of which aims it at `PAYROLL`.
pub struct Example {
    pub tool: String,
    pub arguments: Value,
    pub outside: Vec<Value>,
}

pub fn all() -> Vec<Example> {
    let examples: serde_json::Map<String, Value> = serde_json::from_str(include_str!("calls.json")).unwrap();
    let example = |(tool, example): (String, Value)| {
        let changes = example["outside"].as_array().cloned().unwrap_or_default();
        let outside = changes
            .into_iter()
            .map(|change| backlog_mcp::internal::shapes::with(example["arguments"].clone(), change));
        Example { tool, outside: outside.collect(), arguments: example["arguments"].clone() }
    };
    examples.into_iter().map(example).collect()
}
