//! The handles through which everything is read and written.

use std::fmt::Display;
use std::marker::PhantomData;
use std::slice;

use bytes::Bytes;
use http::Method;
use serde_json::Value;

use super::json::{Detail, parse, parse_list};
use super::transport::Request;
use super::{Error, Params, Result, Route, Session, WritePermit, confine};
use crate::config::SpaceUrl;

/// A thing that has passed the fence. Only its own routes, `R`, lead on from it.
pub struct Handle<R> {
    pub(super) owner: Resource,
    routes: PhantomData<fn(R)>,
}

impl<R> Clone for Handle<R> {
    fn clone(&self) -> Self {
        self.owner.clone().into_handle()
    }
}

impl<R: Route> Handle<R> {
    /// The same thing, read within `session`'s time and allowance.
    pub fn through(&self, session: &Session) -> Self {
        Resource { session: session.clone(), path: self.owner.path.clone() }.into_handle()
    }

    pub fn space_url(&self) -> &SpaceUrl {
        self.owner.session.space_url()
    }

    pub fn at(&self, route: R) -> Resource {
        let mut resource = self.owner.clone();
        resource.path.extend(route.segments());
        resource
    }
}

/// A place in Backlog's API that has passed the fence. Only this module's parent makes or extends one.
///
/// Whatever passes through is checked again: issues and documents that the parameters name, and
/// anything of another project inside an answer.
#[derive(Clone)]
pub struct Resource {
    pub(super) session: Session,
    path: Vec<String>,
}

/// One page of a list. Rows may have been fenced out, so paging goes by what Backlog sent.
pub struct Listing<T = Value> {
    pub rows: Vec<T>,
    pub received: usize,
    pub last_id: Option<u64>,
}

impl Listing {
    /// The same page with its rows typed. A row that cannot be fails the page, so that none is lost in silence.
    pub(super) fn typed<T>(self, parse: impl Fn(Value) -> Option<T>) -> Result<Listing<T>> {
        let rows = self.rows.into_iter().map(parse).collect::<Option<_>>().ok_or(Error::BadJson)?;
        Ok(Listing { rows, received: self.received, last_id: self.last_id })
    }
}

impl Session {
    pub(super) fn root(&self, area: &'static str) -> Resource {
        Resource { session: self.clone(), path: vec![area.to_owned()] }
    }

    pub(super) fn at_top(&self, route: impl Route) -> Resource {
        Resource { session: self.clone(), path: route.segments() }
    }
}

impl Resource {
    /// The segment is encoded when it is sent.
    pub(super) fn below(&self, segment: impl Display) -> Self {
        let mut below = self.clone();
        below.path.push(segment.to_string());
        below
    }

    pub(super) fn into_handle<R>(self) -> Handle<R> {
        Handle { owner: self, routes: PhantomData }
    }

    pub async fn get(&self, params: &Params) -> Result<Value> {
        let mut answer = parse(&self.get_bytes(params).await?, self.session.account().detail)?;
        confine::within(self.session.fence(), &mut answer);
        self.session.confine_shared_files(slice::from_mut(&mut answer)).await?;
        Ok(answer)
    }

    pub async fn page(&self, params: &Params) -> Result<Listing> {
        self.confined_with_files(parse_list(&self.get_bytes(params).await?, self.session.account().detail)?)
            .await
    }

    /// A page of a list that takes `offset` and `count`. One that is over the size limit is read again in quarters.
    pub(super) async fn page_by_offset(mut self, params: Params, detail: Detail) -> Result<Listing> {
        let number = |name, default: usize| {
            params.values(name).find_map(|value| value.parse().ok()).unwrap_or(default)
        };
        let (start, count) = (number("offset", 0), number("count", 20));
        match self.get_bytes(&params).await {
            Err(Error::TooLarge(_)) if count > 1 => self.session = self.session.uncounted(),
            body => return self.confined_with_files(parse_list(&body?, detail)?).await,
        }
        let mut filters = Params::default();
        for (name, value) in params.pairs().iter().filter(|(name, _)| name != "offset" && name != "count") {
            filters.push(name, value);
        }
        let mut rows = Vec::new();
        for read in (0..count).step_by(count.div_ceil(4)) {
            let wanted = count.div_ceil(4).min(count - read);
            let quarter = filters.clone().with("offset", start + read).with("count", wanted);
            rows.extend(parse_list(&self.get_bytes(&quarter).await?, detail)?);
            if rows.len() < read + wanted {
                break;
            }
        }
        self.confined_with_files(rows).await
    }

    pub async fn list(&self, params: &Params) -> Result<Vec<Value>> {
        Ok(self.page(params).await?.rows)
    }

    /// A list that rarely changes, as read within the last minute.
    pub async fn cached_or_fetch(&self) -> Result<Vec<Value>> {
        match self.cached() {
            Some(rows) => Ok(rows),
            None => self.fetch_and_cache().await,
        }
    }

    /// A list that rarely changes, read now and cached.
    pub async fn fetch_and_cache(&self) -> Result<Vec<Value>> {
        let account = self.session.account();
        let body = self.get_bytes(Params::NONE).await?;
        let rows = parse_list(&body, account.detail)?;
        account.cache.put(&self.path, body);
        Ok(self.confined(rows).rows)
    }

    /// The list, if it is still in the cache.
    pub fn cached(&self) -> Option<Vec<Value>> {
        let account = self.session.account();
        Some(self.confined(parse_list(&account.cache.get(&self.path)?, account.detail).ok()?).rows)
    }

    /// One page of a list, which is kept for [`Self::cached_page`].
    pub(super) async fn fetch_and_cache_page(&self, params: &Params) -> Result<Listing> {
        let (account, body) = (self.session.account(), self.get_bytes(params).await?);
        let rows = parse_list(&body, account.detail)?;
        account.cache.put(&self.page_key(params), body);
        Ok(self.confined(rows))
    }

    pub(super) fn cached_page(&self, params: &Params) -> Option<Listing> {
        let account = self.session.account();
        Some(self.confined(parse_list(&account.cache.get(&self.page_key(params))?, account.detail).ok()?))
    }

    /// No path has an empty step before its last.
    fn page_key(&self, params: &Params) -> Vec<String> {
        let params = params.pairs().iter().map(|(name, value)| format!("{name}={value}"));
        self.path.iter().cloned().chain([String::new()]).chain(params).collect()
    }

    pub(super) async fn download(&self, max_body: usize) -> Result<Bytes> {
        self.get_at_most(Params::NONE, max_body).await
    }

    pub(super) fn path(&self) -> &[String] {
        &self.path
    }

    pub async fn post(&self, _: &WritePermit, params: &Params) -> Result<Value> {
        self.write(Method::POST, params).await
    }

    pub async fn patch(&self, _: &WritePermit, params: &Params) -> Result<Value> {
        self.write(Method::PATCH, params).await
    }

    pub async fn delete(&self, _: &WritePermit) -> Result<Value> {
        self.write(Method::DELETE, Params::NONE).await
    }

    pub(super) async fn get_bytes(&self, params: &Params) -> Result<Bytes> {
        self.get_at_most(params, Request::MAX_BODY).await
    }

    pub(super) async fn get_at_most(&self, params: &Params, max_body: usize) -> Result<Bytes> {
        self.session.admit_references(params).await?;
        self.session.read(&Request { max_body, ..Request::new(Method::GET, &self.path, params) }).await
    }

    /// For rows that may be issues or pages.
    async fn confined_with_files(&self, rows: Vec<Value>) -> Result<Listing> {
        let mut listing = self.confined(rows);
        self.session.confine_shared_files(&mut listing.rows).await?;
        Ok(listing)
    }

    fn confined(&self, mut rows: Vec<Value>) -> Listing {
        let (received, last_id) = (rows.len(), rows.last().and_then(|row| row["id"].as_u64()));
        confine::rows(self.session.fence(), &mut rows);
        Listing { rows, received, last_id }
    }

    async fn write(&self, method: Method, params: &Params) -> Result<Value> {
        self.session.admit_references(params).await?;
        let mut answer = self.session.write(&Request::new(method, &self.path, params)).await?;
        confine::within(self.session.fence(), &mut answer);
        // The write was applied, so this must not fail it.
        if let Err(error) = self.session.confine_shared_files(slice::from_mut(&mut answer)).await {
            self.session.record_partial_failure(&error);
        }
        Ok(answer)
    }
}
