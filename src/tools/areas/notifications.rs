//! The notifications of the API key's user.

use super::prelude::*;
use crate::backlog::Feed;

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
        Tool::new("get_notifications", "Your notifications, newest first.", |call, args: ById| async move {
            Ok(args
                .reply(call.backlog.feed(Feed::Notifications, &Params::of(&args)).await?, |notification| {
                    call.show.thing(notification)
                }))
        }),
        Tool::new("count_notifications", "Counts your notifications.", |call, args: ReadState| async move {
            call.reply(call.backlog.unfenced("notifications")?.at("count").get(&Params::of(&args)).await?)
        })
        .unfenced(),
        Tool::new(
            "reset_unread_notification_count",
            "Resets your count of unread notifications.",
            |call, Nothing {}| async move {
                call.reply(call.backlog.unfenced("notifications")?.at("markAsRead").post(Params::NONE).await?)
            },
        )
        .changes()
        .unfenced(),
        Tool::new(
            "mark_notification_as_read",
            "Marks a notification as read.",
            |call, which: WhichNotification| async move {
                call.reply(
                    call.backlog
                        .unfenced("notifications")?
                        .at(which.id)
                        .at("markAsRead")
                        .post(Params::NONE)
                        .await?,
                )
            },
        )
        .changes()
        .unfenced(),
    ]
}
