//! The space and its users.

use super::prelude::*;
use crate::backlog::{Feed, SpaceRoute, UnfencedRoute, UserId};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct WhichUser {
    pub user_id: UserId,
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Activities {
    activity_type_id: Option<Vec<Id>>,
    #[serde(flatten)]
    paging: ById,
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
        Tool::reads("get_space_activities", "Recent changes across projects.", |call, args| {
            activities(call, Feed::SpaceActivities, args)
        }),
        Tool::reads(
            "get_user_recent_updates",
            "A user's recent changes.",
            |call, In { which, args }: In<WhichUser, _>| {
                activities(call, Feed::UserActivities(which.user_id), args)
            },
        ),
        Tool::reads(
            "get_user_stars_count",
            "Counts the stars that a user received.",
            |call, In { which, args }: In<WhichUser, Period>| async move {
                call.reply(
                    call.backlog
                        .unfenced(UnfencedRoute::StarCount(which.user_id))?
                        .get(&Params::of(&args))
                        .await?,
                )
            },
        )
        .unfenced(),
    ]
}

async fn activities(call: Call, feed: Feed, args: Activities) -> ToolResult {
    let page = call.backlog.feed(feed, &Params::of(&args)).await?;
    Ok(args.paging.reply(page, |activity| call.present.activity(activity)))
}
