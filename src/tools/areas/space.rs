//! The space and its users.

use super::prelude::*;
use crate::backlog::{SpaceRoute, UnfencedRoute, UserId};
use crate::tools::arguments::IdOrText;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct WhichUser {
    /// Or a name, or "me".
    user_id: IdOrText<UserId>,
}

impl WhichUser {
    pub async fn find(&self, call: &Call) -> Result<UserId, Failure> {
        self.user_id.user(call, &[], "user").await
    }
}

#[derive(Deserialize, Serialize, JsonSchema)]
struct Period {
    since: Option<Date>,
    until: Option<Date>,
}

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::reads(
            "get_myself",
            "The Backlog user that this server acts as.",
            |call, Nothing {}| async move {
                call.reply_as(Shape::Member, call.backlog.space(SpaceRoute::Myself).get(Params::NONE).await?)
            },
        ),
        Tool::reads(
            "get_space",
            "The space's name, language and time zone.",
            |call, Nothing {}| async move {
                call.reply(call.backlog.space(SpaceRoute::Space).get(Params::NONE).await?)
            },
        ),
        Tool::reads(
            "get_users",
            "The space's users. For administrators; others use get_project_users.",
            |call, Nothing {}| async move {
                match call.backlog.users().await {
                    Ok(users) => call.reply_as(Shape::Member, users),
                    Err(error) if error.is_forbidden() => {
                        Err(Failure::Advised(error, "Any member may call get_project_users instead."))
                    }
                    Err(error) => Err(error.into()),
                }
            },
        ),
        Tool::reads(
            "get_user_stars_count",
            "Counts the stars that a user received.",
            |call, In { which, args }: In<WhichUser, Period>| async move {
                let user = which.find(&call).await?;
                call.reply(
                    call.backlog.unfenced(UnfencedRoute::StarCount(user))?.get(&Params::of(&args)).await?,
                )
            },
        )
        .unfenced(),
    ]
}
