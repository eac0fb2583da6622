//! What a call takes of the function's memory, and what it leaves behind.

use std::fmt;

use serde_json::Value;

use crate::function::Function;
use crate::process::{Peak, children, resident_megabytes};

const MAX_PEAK: f64 = 900.0;
const MAX_AFTERWARDS: f64 = 60.0;

pub struct MemoryUse {
    /// Of the function and its children together.
    peak: f64,
    afterwards: f64,
    children_left: usize,
}

impl MemoryUse {
    /// Also returns the call's text.
    pub async fn of_call(function: &mut Function, tool: &str, arguments: Value) -> (String, Self) {
        let id = function.child.id().unwrap();
        let (text, peak) = Peak::during(id, function.call(tool, &arguments)).await;
        let afterwards = resident_megabytes(&function.child);
        (text, Self { peak: peak.megabytes, afterwards, children_left: children(id).len() })
    }

    pub fn goal() -> String {
        format!("{MAX_PEAK} MB, then {MAX_AFTERWARDS} and no child")
    }

    pub fn is_within_bounds(&self) -> bool {
        self.peak <= MAX_PEAK && self.afterwards < MAX_AFTERWARDS && self.children_left == 0
    }
}

impl fmt::Display for MemoryUse {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.0} MB, then {:.0}", self.peak, self.afterwards)?;
        if self.children_left > 0 { f.write_str(", and a child still runs") } else { Ok(()) }
    }
}
