//! The space and its users.

use super::prelude::*;
use crate::backlog::{Feed, SpaceFact, UserId};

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
        Tool::new(
            "get_myself",
            "The Backlog user that this server acts as.",
            |call, Nothing {}| async move {
                Ok(Reply::new(call.show.users(call.backlog.fact(SpaceFact::Myself).get(Params::NONE).await?)))
            },
        ),
        Tool::new("get_space", "The space's name, language and time zone.", |call, Nothing {}| async move {
            call.reply(call.backlog.fact(SpaceFact::Space).get(Params::NONE).await?)
        }),
        Tool::new(
            "get_users",
            "The space's users. For administrators; others use get_project_users.",
            |call, Nothing {}| async move {
                match call.backlog.users().await {
                    Ok(users) => Ok(Reply::new(call.show.users(users.into()))),
                    Err(error) if error.is_forbidden() => {
                        Err(Failure::Advised(error, "Any member may call get_project_users instead."))
                    }
                    Err(error) => Err(error.into()),
                }
            },
        ),
        Tool::new("get_space_activities", "Recent changes across projects.", |call, args| {
            activities(call, Feed::SpaceActivities, args)
        }),
        Tool::new(
            "get_user_recent_updates",
            "A user's recent changes.",
            |call, In { which, args }: In<WhichUser, _>| {
                activities(call, Feed::UserActivities(which.user_id), args)
            },
        ),
        Tool::new(
            "get_user_stars_count",
            "Counts the stars that a user received.",
            |call, In { which, args }: In<WhichUser, Period>| async move {
                call.reply(
                    call.backlog
                        .unfenced("users")?
                        .at(which.user_id)
                        .at("stars")
                        .at("count")
                        .get(&Params::of(&args))
                        .await?,
                )
            },
        )
        .unfenced(),
    ]
}

async fn activities(call: Call, feed: Feed, args: Activities) -> Outcome {
    let page = call.backlog.feed(feed, &Params::of(&args)).await?;
    Ok(args.paging.reply(page, |activity| call.show.activity(activity)))
}
