//! The space and its users.

use super::prelude::*;
use crate::backlog::{Feed, Listing, SpaceRoute, UnfencedRoute, UserId};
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
#[serde(rename_all = "camelCase")]
struct Activities {
    activity_type_id: Option<Vec<Id>>,
    #[serde(flatten, skip_serializing)]
    paging: ById,
}

#[derive(Debug, thiserror::Error)]
#[error("Not every status, priority and resolution could be named; the values without a name are ids.")]
struct Unnamed;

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
            "get_space_activities",
            "Who changed what lately, in one project or all.",
            get_space_activities,
        ),
        Tool::reads(
            "get_user_recent_updates",
            "A user's recent changes.",
            |call, In { which, args }: In<WhichUser, Activities>| async move {
                activities(&call, Feed::UserActivities(which.find(&call).await?), &args).await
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

async fn get_space_activities(call: Call, In { which, args }: In<WhichProject, Activities>) -> ToolResult {
    if !which.is_given() {
        return activities(&call, Feed::SpaceActivities, &args).await;
    }
    let (project, args) = (&which.find(&call).await?, &args);
    let ask = |paging| async move { project.activities(&Params::of(args).and(&paging)).await };
    show(&call, args, args.paging.read(ask).await?).await
}

async fn activities(call: &Call, feed: Feed, args: &Activities) -> ToolResult {
    let ask = |paging| async move { call.backlog.feed(feed, &Params::of(args).and(&paging)).await };
    show(call, args, args.paging.read(ask).await?).await
}

async fn show(call: &Call, args: &Activities, page: Listing) -> ToolResult {
    let to_name: &[Value] = if call.present.is_compact() { &page.rows } else { &[] };
    let names = call.backlog.change_names(to_name).await;
    let reply = args.paging.reply(page, |activity| call.present.activity(activity, &names));
    Ok(reply.noting(names.are_incomplete.then_some(Unnamed)))
}
