//! `marks`: what the marks in an answer mean, where a model cannot be expected to know.

use serde_json::Value;

use super::node::Node;
use crate::text::markup::Strike;

const STRUCK: &str = "%%text%% is struck out: it no longer applies.";

/// Adds `marks` to the first of these issues, pages or comments that needs it.
pub(super) fn explain_marks<'a>(things: impl IntoIterator<Item = &'a mut Node>) {
    if let Some(thing) = things.into_iter().find(|thing| thing.has_text(&|text| Strike::BACKLOG.is_in(text)))
    {
        let others = thing.field("marks").map(Node::to_json);
        let all = others.as_ref().and_then(Value::as_str).into_iter().chain([STRUCK]);
        thing.set("marks", Value::from(Vec::from_iter(all).join(" ")));
    }
}
