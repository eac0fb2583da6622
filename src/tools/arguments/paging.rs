//! Backlog's two kinds of paging. It gives no total, so a full page is the only sign of a next one.

use std::num::NonZeroU64;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Count, Order};
use crate::backlog::{self, Id, Listing};
use crate::present::Reply;

fn is_full<T>(page: &Listing<T>, count: Option<Count>) -> bool {
    const BACKLOG_DEFAULT: usize = 20;
    page.received >= count.map_or(BACKLOG_DEFAULT, |count| count.0)
}

#[derive(Clone, Copy, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ById {
    min_id: Option<Id>,
    max_id: Option<Id>,
    count: Option<Count>,
    order: Option<Order>,
}

impl ById {
    /// The page that `ask` gets for these bounds, which is right whether or not Backlog includes them.
    ///
    /// Sources disagree on that. Where it does, `maxId=504&count=1` answers with row 504 for ever. So a
    /// page that gave up a place to the row it starts from is asked for again, from 503.
    pub async fn read<F>(&self, ask: impl Fn(Self) -> F) -> backlog::Result<Listing>
    where
        F: Future<Output = backlog::Result<Listing>>,
    {
        let page = ask(*self).await?;
        let Some(start) = self.start().map(|id| id.0) else { return Ok(page) };
        // The fence may have removed the row itself.
        let holds_start =
            page.last_id == Some(start.get()) || page.rows.iter().any(|row| row["id"] == start.get());
        if !holds_start || !is_full(&page, self.count) {
            return Ok(page);
        }
        let further = if self.ascends() {
            start.checked_add(1).map(|id| Self { min_id: Some(Id(id)), ..*self })
        } else {
            NonZeroU64::new(start.get() - 1).map(|id| Self { max_id: Some(Id(id)), ..*self })
        };
        match further {
            Some(further) => ask(further).await,
            None => Ok(page),
        }
    }

    fn ascends(&self) -> bool {
        self.order == Some(Order::Asc)
    }

    /// The bound that the page starts from.
    fn start(&self) -> Option<Id> {
        if self.ascends() { self.min_id } else { self.max_id }
    }

    /// The caller has already seen the bounds, so they are left out.
    pub fn reply(&self, page: Listing, show: impl Fn(Value) -> Value) -> Reply {
        let edge = if self.ascends() { "minId" } else { "maxId" };
        let is_bound = |id: u64| [self.min_id, self.max_id].iter().flatten().any(|bound| bound.0.get() == id);
        let next = page
            .last_id
            .filter(|id| is_full(&page, self.count) && !is_bound(*id))
            .map(|id| format!("More may follow: repeat with {edge}={id}."));
        let is_bound = |row: &Value| row["id"].as_u64().is_some_and(is_bound);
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
