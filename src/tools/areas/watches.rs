//! The issues that people watch.

use super::prelude::*;
use super::space::WhichUser;
use crate::backlog::{Feed, IssueRef, WatchId};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct NewWatch {
    issue_id_or_key: String,
    note: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct WhichWatch {
    watch_id: WatchId,
}

#[derive(Deserialize, Serialize, JsonSchema)]
struct Note {
    #[schemars(length(min = 0))]
    note: String,
}

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::new(
            "get_watching_list_items",
            "The issues that a user watches.",
            |call, In { which, args }: In<WhichUser, ByOffset>| async move {
                let page = call.backlog.feed(Feed::Watches(which.user_id), &Params::of(&args)).await?;
                Ok(args.reply(page, |watch| call.show.thing(watch)))
            },
        ),
        Tool::new(
            "get_watching_list_count",
            "Counts a user's watches.",
            |call, which: WhichUser| async move {
                call.reply(
                    call.backlog
                        .unfenced("users")?
                        .at(which.user_id)
                        .at("watchings")
                        .at("count")
                        .get(Params::NONE)
                        .await?,
                )
            },
        )
        .unfenced(),
        Tool::new("add_watching", "Watches an issue.", |call, args: NewWatch| async move {
            let issue: IssueRef = args.issue_id_or_key.parse().map_err(Failure::invalid)?;
            call.reply(
                call.backlog
                    .add_watch(&issue, Params::default().with("note", args.note.unwrap_or_default()))
                    .await?,
            )
        })
        .adds(),
        Tool::new(
            "update_watching",
            "Replaces a watch's note.",
            |call, In { which, args }: In<WhichWatch, Note>| async move {
                call.reply(call.backlog.watch(which.watch_id).await?.patch(&Params::of(&args)).await?)
            },
        )
        .changes(),
        Tool::new("delete_watching", "Stops watching an issue.", |call, which: WhichWatch| async move {
            call.reply(call.backlog.watch(which.watch_id).await?.delete().await?)
        })
        .changes(),
        Tool::new("mark_watching_as_read", "Marks a watch as read.", |call, which: WhichWatch| async move {
            call.reply(call.backlog.watch(which.watch_id).await?.at("markAsRead").post(Params::NONE).await?)
        })
        .changes(),
    ]
}
