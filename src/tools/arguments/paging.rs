//! Backlog's two kinds of paging. It gives no total, so a full page is the only sign of a next one.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Count, Order};
use crate::backlog::{Id, Listing};
use crate::present::Reply;

fn is_full<T>(page: &Listing<T>, count: Option<Count>) -> bool {
    const BACKLOG_DEFAULT: usize = 20;
    page.received >= count.map_or(BACKLOG_DEFAULT, |count| count.0)
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ById {
    min_id: Option<Id>,
    max_id: Option<Id>,
    count: Option<Count>,
    order: Option<Order>,
}

impl ById {
    pub fn reply(&self, page: Listing, show: impl Fn(Value) -> Value) -> Reply {
        let edge = if self.order == Some(Order::Asc) { "minId" } else { "maxId" };
        let next = page
            .last_id
            .filter(|_| is_full(&page, self.count))
            .map(|id| format!("More may follow: repeat with {edge}={id}."));
        // Sources disagree on whether the bounds are inclusive, and the caller has already seen them.
        let is_bound =
            |row: &Value| Id::of(&row["id"]).is_some_and(|id| [self.min_id, self.max_id].contains(&Some(id)));
        Reply::new(page.rows.into_iter().filter(|row| !is_bound(row)).map(show).collect::<Value>())
            .with_next_page(next)
    }
}

#[derive(Deserialize, Serialize, JsonSchema)]
pub struct ByOffset {
    pub offset: Option<usize>,
    pub count: Option<Count>,
}

impl ByOffset {
    pub fn reply<T>(&self, page: Listing<T>, show: impl Fn(T) -> Value) -> Reply {
        let offset = self.offset.unwrap_or(0) + page.received;
        let next =
            is_full(&page, self.count).then(|| format!("More may follow: repeat with offset={offset}."));
        Reply::new(page.rows.into_iter().map(show).collect::<Value>()).with_next_page(next)
    }
}
