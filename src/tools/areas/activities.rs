//! Who changed what, in a project, in the space, or by one user.

use jiff::Timestamp;

use super::prelude::*;
use super::space::WhichUser;
use crate::backlog::{self, Feed, Listing, text};
use crate::tools::arguments::Since;

/// Backlog has no filter by date, so its newest activities are read until one is too old.
const PAGE: usize = 100;
const MAX_PAGES: usize = 10;

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Activities {
    /// yesterday, or a date with an optional time, in the space's time zone.
    #[serde(skip_serializing)]
    since: Option<Line>,
    activity_type_id: Option<Vec<Id>>,
    #[serde(flatten, skip_serializing)]
    paging: ById,
}

#[derive(Debug, thiserror::Error)]
#[error("Not every status, priority and resolution could be named; the values that are numbers are ids.")]
struct Unnamed;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::reads(
            "get_space_activities",
            "Who changed what lately, in one project or all.",
            get_space_activities,
        ),
        Tool::reads(
            "get_user_recent_updates",
            "A user's recent changes.",
            |call, In { which, args }: In<WhichUser, Activities>| async move {
                feed(&call, Feed::UserActivities(which.find(&call).await?), &args).await
            },
        ),
    ]
}

async fn get_space_activities(call: Call, In { which, args }: In<WhichProject, Activities>) -> ToolResult {
    if !which.is_given() {
        return feed(&call, Feed::SpaceActivities, &args).await;
    }
    let (project, args) = (&which.find(&call).await?, &args);
    list(&call, args, |paging| async move { project.activities(&Params::of(args).and(&paging)).await }).await
}

async fn feed(call: &Call, feed: Feed, args: &Activities) -> ToolResult {
    list(call, args, |paging| async move { call.backlog.feed(feed, &Params::of(args).and(&paging)).await })
        .await
}

async fn list<F>(call: &Call, args: &Activities, ask: impl Fn(ById) -> F) -> ToolResult
where
    F: Future<Output = backlog::Result<Listing>>,
{
    let Some(Line(since)) = &args.since else {
        let page = args.paging.read(ask).await?;
        let names = call.backlog.change_names(to_name(call, &page.rows)).await;
        let reply = args.paging.reply(page, |activity| call.present.activity(activity, &names, None));
        return Ok(reply.noting(names.are_incomplete.then_some(Unnamed)));
    };
    let since = Since::resolve(call, since).await?;
    let Period { mut rows, unread_below } = read_back_to(since.moment, args.paging, ask).await?;
    let unread = unread_below.map(|id| {
        format!(
            "The newest {} activities do not reach back to since. For earlier ones, repeat with maxId={id}.",
            PAGE * MAX_PAGES
        )
    });
    if let Some(unread) = unread.as_ref().filter(|_| rows.is_empty()) {
        return Err(Failure::stopped_short(unread.clone()));
    }
    let next_page = args.paging.keep_one_page(&mut rows);
    let names = call.backlog.change_names(to_name(call, &rows)).await;
    let rows = rows.into_iter().map(|activity| call.present.activity(activity, &names, Some(&since.zone)));
    let reply = Reply::new(rows.collect::<Value>()).with_next_page(next_page);
    let told = unread.clone().map(|words| ("searched".to_owned(), words.into()));
    Ok(telling(reply, told).noting(unread).noting(names.are_incomplete.then_some(Unnamed)))
}

fn to_name<'a>(call: &Call, activities: &'a [Value]) -> &'a [Value] {
    if call.present.is_compact() { activities } else { &[] }
}

/// The activities since some moment, newest first.
struct Period {
    rows: Vec<Value>,
    /// The oldest one that was read, if the period may go on before it.
    unread_below: Option<u64>,
}

async fn read_back_to<F>(moment: Timestamp, bounds: ById, ask: impl Fn(ById) -> F) -> backlog::Result<Period>
where
    F: Future<Output = backlog::Result<Listing>>,
{
    let is_earlier =
        |row: &Value| text(row, "created").parse::<Timestamp>().is_ok_and(|created| created < moment);
    let (mut rows, mut last_id) = (Vec::new(), None);
    for _ in 0..MAX_PAGES {
        let paging = bounds.newest(PAGE, last_id);
        let page = ask(paging).await?;
        let is_last = page.received < PAGE || page.rows.iter().any(is_earlier);
        rows.extend(page.rows.into_iter().filter(|row| !is_earlier(row) && !paging.is_bound(row)));
        last_id = page.last_id;
        if is_last || bounds.has_enough_of_the_newest(&rows) {
            return Ok(Period { rows, unread_below: None });
        }
    }
    Ok(Period { rows, unread_below: last_id })
}
