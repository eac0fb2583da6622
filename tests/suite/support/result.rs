//! Reading a tool's result.

use serde_json::Value;

/// The texts of its blocks.
pub fn blocks(result: &Value) -> Option<Vec<&str>> {
    Some(result["content"].as_array()?.iter().filter_map(|block| block["text"].as_str()).collect())
}

/// All of its text, if the call succeeded.
pub fn success(result: &Value) -> Option<String> {
    blocks(result).filter(|_| result["isError"] != true).map(|blocks| blocks.concat())
}
