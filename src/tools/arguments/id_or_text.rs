//! An argument that is listed as an id, and also takes a person's name or an issue's key.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;

use super::names::{self, Kind};
use crate::backlog::{Error, IdOrKey, IssueId, Project, UserId};
use crate::tools::{Call, Failure};

#[derive(Deserialize)]
#[serde(untagged)]
pub enum IdOrText<I> {
    Id(I),
    Text(String),
}

impl<I> JsonSchema for IdOrText<I> {
    fn schema_name() -> Cow<'static, str> {
        "IdOrText".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": ["integer", "string"], "minimum": 1, "maxLength": 255})
    }
}

impl IdOrText<UserId> {
    /// A name is looked up among the members of `projects`, or with none given, of all allowed ones.
    pub async fn user(&self, call: &Call, projects: &[Project], argument: &str) -> Result<UserId, Failure> {
        match self {
            Self::Id(id) => Ok(*id),
            Self::Text(name) => {
                let ids = names::ids(call, projects, Kind::Person, argument, name).await?;
                Ok(ids.first().and_then(UserId::of).ok_or(Error::BadJson)?)
            }
        }
    }
}

impl IdOrText<IssueId> {
    pub async fn issue(&self, call: &Call) -> Result<IssueId, Failure> {
        match self {
            Self::Id(id) => Ok(*id),
            Self::Text(key) => {
                let key = key.parse().map_err(Failure::invalid)?;
                Ok(call.backlog.issue(&IdOrKey::Key(key)).await?.id())
            }
        }
    }
}
