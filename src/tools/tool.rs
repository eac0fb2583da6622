//! One tool, declared once. Its listing, annotations, access and docs follow from the declaration.

use std::sync::OnceLock;

use futures_util::FutureExt;
use futures_util::future::{BoxFuture, ready};
use rmcp::model::ToolAnnotations;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use super::arguments::{Nothing, blanks, normalise, schema};
use super::{Call, Callers, Failure, ToolResult, WriteCall, fields};
use crate::backlog::Caller;
use crate::config::Access;
use crate::present::Reply;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Effect {
    Reads,
    Adds,
    /// Overwrites or removes something.
    Changes,
}

/// The struct that yields a tool's schema and parses its arguments.
pub trait Arguments: DeserializeOwned + JsonSchema + 'static {}

impl<A: DeserializeOwned + JsonSchema + 'static> Arguments for A {}

/// A tool's work.
pub trait Running: Future<Output = ToolResult> + Send + 'static {}

impl<F: Future<Output = ToolResult> + Send + 'static> Running for F {}

type Handler =
    dyn Fn(Call, &Caller, &Callers, Value) -> Result<BoxFuture<'static, ToolResult>, Failure> + Send + Sync;

pub struct Tool {
    pub name: &'static str,
    pub description: &'static str,
    pub toolset: &'static str,
    pub access: Access,
    /// Whether it cannot be confined to projects, and so is not offered behind a fence.
    pub is_unfenced: bool,
    /// Whether it tells of the spaces, and so exists only for a connection that may choose among them.
    pub(super) is_about_spaces: bool,
    /// The names that its added `fields` argument takes.
    pub(super) row_fields: Option<&'static str>,
    effect: Effect,
    idempotent: bool,
    /// Made on first use, so that a cold call pays for one schema only.
    schema: OnceLock<Value>,
    make_schema: fn() -> Value,
    handler: Box<Handler>,
}

impl Tool {
    /// A tool that only reads. It is given no permit, so it cannot do otherwise.
    pub fn reads<A: Arguments, F: Running>(
        name: &'static str,
        description: &'static str,
        run: fn(Call, A) -> F,
    ) -> Self {
        let handler =
            move |call, _: &Caller, _: &Callers, arguments| Ok(run(call, parse(arguments)?).boxed());
        Self::new::<A>(name, description, Effect::Reads, Box::new(handler))
    }

    /// A write that only adds.
    pub fn adds<A: Arguments, F: Running>(
        name: &'static str,
        description: &'static str,
        run: fn(WriteCall, A) -> F,
    ) -> Self {
        let handler = move |call, caller: &Caller, _: &Callers, arguments| {
            let permit =
                caller.write_permit().ok_or_else(|| Failure::Withheld("this server only reads".into()))?;
            Ok(run(WriteCall { call, permit }, parse(arguments)?).boxed())
        };
        Self::new::<A>(name, description, Effect::Adds, Box::new(handler))
    }

    /// A write that overwrites or removes.
    pub fn changes<A: Arguments, F: Running>(
        name: &'static str,
        description: &'static str,
        run: fn(WriteCall, A) -> F,
    ) -> Self {
        Self { effect: Effect::Changes, idempotent: true, ..Self::adds(name, description, run) }
    }

    /// A tool that answers from the connection's spaces alone.
    pub(super) fn about_spaces(
        name: &'static str,
        description: &'static str,
        run: fn(&Callers) -> Value,
    ) -> Self {
        let handler =
            move |_, _: &Caller, callers: &Callers, _| Ok(ready(Ok(Reply::new(run(callers)))).boxed());
        Self {
            is_about_spaces: true,
            ..Self::new::<Nothing>(name, description, Effect::Reads, Box::new(handler))
        }
    }

    fn new<A: Arguments>(
        name: &'static str,
        description: &'static str,
        effect: Effect,
        handler: Box<Handler>,
    ) -> Self {
        Self {
            name,
            description,
            toolset: "",
            access: if effect == Effect::Reads { Access::Read } else { Access::Write },
            is_unfenced: false,
            is_about_spaces: false,
            row_fields: None,
            effect,
            idempotent: false,
            schema: OnceLock::new(),
            make_schema: schema::of::<A>,
            handler,
        }
    }

    /// Says whether repeating the call has no further effect.
    pub fn idempotent(self, idempotent: bool) -> Self {
        Self { idempotent, ..self }
    }

    /// For the few writes that `BACKLOG_ACCESS=add` allows: new issues and comments.
    pub fn needs_only_add_access(self) -> Self {
        Self { access: Access::Add, ..self }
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
            if let Some(offered) = self.row_fields {
                schema["properties"]["fields"] = fields::schema(offered);
            }
            if self.only_reads() {
                schema["properties"]["cursor"] = json!({"type": "string", "maxLength": 10_000});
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

    /// Removes the blanks that a write must not send. It goes before [`Self::clean`], which drops the evidence.
    pub(super) fn remove_blanks(&self, arguments: &mut Map<String, Value>) -> blanks::NotWritten {
        if self.only_reads() {
            blanks::NotWritten::default()
        } else {
            blanks::remove(self.schema(), arguments)
        }
    }

    pub(super) fn clean(&self, arguments: Map<String, Value>) -> Result<Map<String, Value>, Failure> {
        normalise(self.schema(), arguments).map_err(Failure::Invalid)
    }

    pub(super) async fn run(
        &self,
        call: Call,
        caller: &Caller,
        callers: &Callers,
        clean_arguments: Map<String, Value>,
    ) -> ToolResult {
        (self.handler)(call, caller, callers, clean_arguments.into())?.await
    }
}

fn parse<A: Arguments>(arguments: Value) -> Result<A, Failure> {
    serde_json::from_value(arguments).map_err(|error| Failure::Invalid(error.to_string()))
}
