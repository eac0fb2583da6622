//! The notifications of the API key's user.

use super::prelude::*;
use crate::backlog::{Feed, UnfencedRoute};

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct ReadState {
    already_read: Option<bool>,
    resource_already_read: Option<bool>,
}

#[derive(Deserialize, JsonSchema)]
struct WhichNotification {
    id: Id,
}

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::reads(
            "get_notifications",
            "Your notifications, newest first.",
            |call, args: ById| async move {
                let backlog = &call.backlog;
                let ask =
                    |paging| async move { backlog.feed(Feed::Notifications, &Params::of(&paging)).await };
                Ok(args.reply(args.read(ask).await?, |notification| {
                    call.present.compact(Shape::Plain, notification)
                }))
            },
        ),
        Tool::reads(
            "count_notifications",
            "Counts your notifications.",
            |call, args: ReadState| async move {
                call.reply(
                    call.backlog.unfenced(UnfencedRoute::NotificationCount)?.get(&Params::of(&args)).await?,
                )
            },
        )
        .unfenced(),
        Tool::changes(
            "reset_unread_notification_count",
            "Resets your count of unread notifications.",
            |call, Nothing {}| async move {
                call.reply(
                    call.backlog
                        .unfenced(UnfencedRoute::AllNotificationsRead)?
                        .post(&call.permit, Params::NONE)
                        .await?,
                )
            },
        )
        .unfenced(),
        Tool::changes(
            "mark_notification_as_read",
            "Marks a notification as read.",
            |call, which: WhichNotification| async move {
                call.reply(
                    call.backlog
                        .unfenced(UnfencedRoute::NotificationRead(which.id))?
                        .post(&call.permit, Params::NONE)
                        .await?,
                )
            },
        )
        .unfenced(),
    ]
}
