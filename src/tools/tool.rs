//! One tool, declared once. Its listing, annotations, access and docs follow from the declaration.

use std::sync::OnceLock;

use futures_util::future::BoxFuture;
use rmcp::model::ToolAnnotations;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use super::arguments::{normalise, schema};
use super::{Call, Failure, Outcome};
use crate::config::Access;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Effect {
    Reads,
    Adds,
    /// Overwrites or removes something.
    Changes,
}

type Handler = dyn Fn(Call, Value) -> Result<BoxFuture<'static, Outcome>, serde_json::Error> + Send + Sync;

pub struct Tool {
    pub name: &'static str,
    pub description: &'static str,
    pub toolset: &'static str,
    pub access: Access,
    /// Whether it cannot be confined to projects, and so is not offered behind a fence.
    pub is_unfenced: bool,
    effect: Effect,
    idempotent: bool,
    /// Made on first use, so that a cold call pays for one schema only.
    schema: OnceLock<Value>,
    make_schema: fn() -> Value,
    handler: Box<Handler>,
}

impl Tool {
    /// A tool that only reads, until `adds` or `changes` says otherwise.
    pub fn new<A, F>(name: &'static str, description: &'static str, run: fn(Call, A) -> F) -> Self
    where
        A: DeserializeOwned + JsonSchema + 'static,
        F: Future<Output = Outcome> + Send + 'static,
    {
        Self {
            name,
            description,
            toolset: "",
            access: Access::Read,
            is_unfenced: false,
            effect: Effect::Reads,
            idempotent: false,
            schema: OnceLock::new(),
            make_schema: schema::of::<A>,
            handler: Box::new(move |call, arguments| {
                Ok(Box::pin(run(call, serde_json::from_value(arguments)?)))
            }),
        }
    }

    /// Makes it a write that only adds.
    pub fn adds(self) -> Self {
        Self { access: Access::Write, effect: Effect::Adds, ..self }
    }

    /// Makes it a write that overwrites or removes.
    pub fn changes(self) -> Self {
        Self { access: Access::Write, effect: Effect::Changes, idempotent: true, ..self }
    }

    /// Says whether repeating the call has no further effect.
    pub fn idempotent(self, idempotent: bool) -> Self {
        Self { idempotent, ..self }
    }

    pub fn needs_full_access(self) -> Self {
        Self { access: Access::Full, ..self }
    }

    pub fn unfenced(self) -> Self {
        Self { is_unfenced: true, ..self }
    }

    pub fn only_reads(&self) -> bool {
        self.effect == Effect::Reads
    }

    /// The schema with every limit that is enforced. The listing shows a shorter one.
    pub fn schema(&self) -> &Value {
        self.schema.get_or_init(|| {
            let mut schema = (self.make_schema)();
            if self.only_reads() {
                schema["properties"]["cursor"] = json!({"type": "string", "maxLength": 1000});
            }
            schema
        })
    }

    pub(super) fn listing(&self, prefix: &str) -> rmcp::model::Tool {
        let annotations = ToolAnnotations::new().read_only(self.only_reads());
        let annotations = match self.effect {
            Effect::Reads => annotations,
            effect => annotations.destructive(effect == Effect::Changes).idempotent(self.idempotent),
        };
        rmcp::model::Tool::new(
            format!("{prefix}{}", self.name),
            self.description,
            schema::listed(self.schema()),
        )
        .with_annotations(annotations)
    }

    pub(super) fn clean(&self, arguments: Map<String, Value>) -> Result<Map<String, Value>, Failure> {
        normalise(self.schema(), arguments).map_err(Failure::Invalid)
    }

    pub(super) async fn run(&self, call: Call, clean_arguments: Map<String, Value>) -> Outcome {
        (self.handler)(call, clean_arguments.into())
            .map_err(|error| Failure::Invalid(error.to_string()))?
            .await
    }
}
