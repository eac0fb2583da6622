//! Where a secret is kept: in a variable, or in Secrets Manager.

use secrecy::SecretString;

use super::{BadSetting, Env};

#[derive(Clone, Debug)]
pub enum SecretSource {
    Plain(SecretString),
    /// The name or ARN of a secret in Secrets Manager.
    Stored(String),
}

impl SecretSource {
    pub fn of_token(env: &Env) -> Result<Option<Self>, BadSetting> {
        Self::read(env, "MCP_AUTH_TOKEN")
    }

    /// The value of `name`, or the stored secret that `<name>_SECRET_ID` names.
    pub(super) fn read(env: &Env, name: &str) -> Result<Option<Self>, BadSetting> {
        let stored = format!("{name}_SECRET_ID");
        match (env.get(name), env.get(&stored)) {
            (Some(_), Some(_)) => Err(BadSetting::new(
                &stored,
                format!("and {name} are both set; keep one"),
                "backlog-mcp/secret-name",
            )),
            (Some(value), None) => Ok(Some(Self::Plain(value.into()))),
            (None, id) => Ok(id.map(Self::Stored)),
        }
    }
}
