//! The issues that people watch.

use super::prelude::*;
use super::space::WhichUser;
use crate::backlog::{Feed, IssueRef, UnfencedRoute, WatchId, WatchRoute};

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
    #[serde(flatten, skip_serializing)]
    consent: Consent,
}

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::reads(
            "get_watching_list_items",
            "The issues that a user watches.",
            |call, In { which, args }: In<WhichUser, ByOffset>| async move {
                let user = which.find(&call).await?;
                let page = call.backlog.feed(Feed::Watches(user), &Params::of(&args)).await?;
                Ok(args.reply(page, |watch| call.present.compact(Shape::Plain, watch)))
            },
        ),
        Tool::reads(
            "get_watching_list_count",
            "Counts a user's watches.",
            |call, which: WhichUser| async move {
                let user = which.find(&call).await?;
                call.reply(call.backlog.unfenced(UnfencedRoute::WatchCount(user))?.get(Params::NONE).await?)
            },
        )
        .unfenced(),
        Tool::adds("add_watching", "Watches an issue.", |call, args: NewWatch| async move {
            let issue: IssueRef = args.issue_id_or_key.parse().map_err(Failure::invalid)?;
            call.reply(
                call.backlog
                    .add_watch(
                        &call.permit,
                        &issue,
                        Params::default().with("note", args.note.unwrap_or_default()),
                    )
                    .await?,
            )
        }),
        Tool::changes("update_watching", "Replaces a watch's note.", update_watching),
        Tool::changes("delete_watching", "Stops watching an issue.", |call, which: WhichWatch| async move {
            call.reply(
                call.backlog.watch(which.watch_id).await?.at(WatchRoute::Itself).delete(&call.permit).await?,
            )
        }),
        Tool::changes(
            "mark_watching_as_read",
            "Marks a watch as read.",
            |call, which: WhichWatch| async move {
                call.reply(
                    call.backlog
                        .watch(which.watch_id)
                        .await?
                        .at(WatchRoute::Read)
                        .post(&call.permit, Params::NONE)
                        .await?,
                )
            },
        ),
    ]
}

async fn update_watching(call: WriteCall, In { which, args }: In<WhichWatch, Note>) -> ToolResult {
    let (watch, params) =
        (call.backlog.watch(which.watch_id).await?.at(WatchRoute::Itself), Params::of(&args));
    args.consent.check_field(&call, "note", &params, watch.as_stored()).await?;
    call.reply(watch.patch(&call.permit, &params).await?)
}
