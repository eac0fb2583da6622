//! Small types whose schemas tell the normaliser what to enforce.
//!
//! Their comments are plain ones, since a doc comment would become a description in every schema.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Deserialize, JsonSchema)]
pub struct Nothing {}

// The arguments that choose a thing, and those that are sent on to it.
#[derive(Deserialize, JsonSchema)]
pub struct In<W, A> {
    #[serde(flatten)]
    pub which: W,
    #[serde(flatten)]
    pub args: A,
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[schemars(extend("format" = "date"))]
pub struct Date(String);

#[derive(Clone, Copy, Deserialize, Serialize, JsonSchema)]
#[schemars(extend("minimum" = 1, "maximum" = 100))]
pub struct Count(pub usize);

// A name or a title.
#[derive(Deserialize, Serialize, JsonSchema)]
#[schemars(extend("maxLength" = 255))]
pub struct Line(pub String);

// What to search for.
#[derive(Deserialize, Serialize, JsonSchema)]
#[schemars(extend("maxLength" = 2000))]
pub struct Words(pub String);

#[derive(Clone, Copy, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Order {
    Asc,
    Desc,
}
