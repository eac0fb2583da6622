//! Backlog's two kinds of paging. It gives no total, so a full page is the only sign of a next one.

use std::num::NonZeroU64;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Count, Order};
use crate::backlog::{self, Id, Listing};
use crate::present::Reply;

const BACKLOG_DEFAULT: usize = 20;

fn is_full<T>(page: &Listing<T>, count: Option<Count>) -> bool {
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
        let next = page.last_id.filter(|id| is_full(&page, self.count) && !self.has_bound(*id));
        Reply::new(page.rows.into_iter().filter(|row| !self.is_bound(row)).map(show).collect::<Value>())
            .with_next_page(next.map(|id| self.next_page(id)))
    }

    pub fn is_bound(&self, row: &Value) -> bool {
        row["id"].as_u64().is_some_and(|id| self.has_bound(id))
    }

    fn has_bound(&self, id: u64) -> bool {
        [self.min_id, self.max_id].iter().flatten().any(|bound| bound.0.get() == id)
    }

    fn next_page(&self, last_id: u64) -> String {
        format!("More may follow: repeat with {}={last_id}.", if self.ascends() { "minId" } else { "maxId" })
    }

    /// The newest rows within the same bounds, or those after `last_id`.
    pub fn newest(&self, count: usize, last_id: Option<u64>) -> Self {
        let max_id = last_id.and_then(NonZeroU64::new).map(Id).or(self.max_id);
        Self { min_id: self.min_id, max_id, count: Some(Count(count)), order: Some(Order::Desc) }
    }

    /// Whether reading further back could change nothing on the page that was asked for.
    pub fn has_enough_of_the_newest(&self, rows: &[Value]) -> bool {
        !self.ascends() && self.count.is_some_and(|count| rows.len() > count.0)
    }

    /// Gives rows that came newest first the order and the count that were asked for. Returns how to get the rest.
    pub fn keep_one_page(&self, rows: &mut Vec<Value>) -> Option<String> {
        if self.ascends() {
            rows.reverse();
        }
        let count = self.count.filter(|count| count.0 < rows.len())?;
        rows.truncate(count.0);
        Some(self.next_page(rows.last()?["id"].as_u64()?))
    }
}

#[derive(Deserialize, Serialize, JsonSchema)]
pub struct ByOffset {
    pub offset: Option<usize>,
    pub count: Option<Count>,
}

impl ByOffset {
    /// How many rows a page has at most.
    pub fn page_size(&self) -> usize {
        self.count.map_or(BACKLOG_DEFAULT, |count| count.0)
    }

    pub fn reply<T>(&self, page: Listing<T>, show: impl Fn(T) -> Value) -> Reply {
        let offset = self.offset.unwrap_or(0) + page.received;
        let next =
            is_full(&page, self.count).then(|| format!("More may follow: repeat with offset={offset}."));
        Reply::new(page.rows.into_iter().map(show).collect::<Value>()).with_next_page(next)
    }
}
