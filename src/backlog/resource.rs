//! The handle through which everything is read and written.

use bytes::Bytes;
use http::Method;
use serde_json::Value;

use super::transport::{Request, parse};
use super::{Error, Params, Result, Segment, Session, confine};

/// A place in Backlog's API that has passed the fence. Only this module's parent makes one.
///
/// Whatever passes through is checked again: issues and documents that the parameters name, and
/// anything of another project inside an answer.
#[derive(Clone)]
pub struct Resource {
    pub(super) session: Session,
    path: Vec<String>,
}

/// One page of a list. Rows may have been fenced out, so paging goes by what Backlog sent.
#[derive(Default)]
pub struct Page {
    pub rows: Vec<Value>,
    pub received: usize,
    pub last_id: Option<u64>,
}

impl Session {
    pub(super) fn root(&self, area: &'static str) -> Resource {
        Resource { session: self.clone(), path: vec![area.to_owned()] }
    }
}

impl Resource {
    pub fn at(&self, segment: impl Segment) -> Self {
        let mut below = self.clone();
        below.path.push(segment.to_string());
        below
    }

    pub async fn get(&self, params: &Params) -> Result<Value> {
        let mut answer = parse(&self.get_bytes(params).await?)?;
        confine::within(self.session.fence(), &mut answer);
        Ok(answer)
    }

    pub async fn page(&self, params: &Params) -> Result<Page> {
        let mut rows: Vec<Value> = parse(&self.get_bytes(params).await?)?;
        if !rows.iter().all(Value::is_object) {
            return Err(Error::BadJson);
        }
        let (received, last_id) = (rows.len(), rows.last().and_then(|row| row["id"].as_u64()));
        confine::rows(self.session.fence(), &mut rows);
        Ok(Page { rows, received, last_id })
    }

    pub async fn list(&self, params: &Params) -> Result<Vec<Value>> {
        Ok(self.page(params).await?.rows)
    }

    /// A list that rarely changes, as read within the last minute.
    pub async fn remembered(&self) -> Result<Vec<Value>> {
        match self.recall() {
            Some(rows) => Ok(rows),
            None => self.refreshed().await,
        }
    }

    /// A list that rarely changes, read now and remembered.
    pub async fn refreshed(&self) -> Result<Vec<Value>> {
        let body = self.get_bytes(Params::NONE).await?;
        let rows = self.confined_rows(&body)?;
        self.session.backlog().cache.put(&self.path, body);
        Ok(rows)
    }

    pub fn recall(&self) -> Option<Vec<Value>> {
        self.confined_rows(&self.session.backlog().cache.get(&self.path)?).ok()
    }

    pub async fn download(&self, max_body: usize) -> Result<Bytes> {
        self.session.read(&Request { max_body, ..Request::new(Method::GET, &self.path, Params::NONE) }).await
    }

    pub async fn post(&self, params: &Params) -> Result<Value> {
        self.write(Method::POST, params).await
    }

    pub async fn patch(&self, params: &Params) -> Result<Value> {
        self.write(Method::PATCH, params).await
    }

    pub async fn delete(&self) -> Result<Value> {
        self.write(Method::DELETE, Params::NONE).await
    }

    pub(super) async fn get_bytes(&self, params: &Params) -> Result<Bytes> {
        self.session.admit_references(params).await?;
        self.session.read(&Request::new(Method::GET, &self.path, params)).await
    }

    fn confined_rows(&self, body: &[u8]) -> Result<Vec<Value>> {
        let mut rows = parse(body)?;
        confine::rows(self.session.fence(), &mut rows);
        Ok(rows)
    }

    async fn write(&self, method: Method, params: &Params) -> Result<Value> {
        self.session.admit_references(params).await?;
        let mut answer = self.session.write(&Request::new(method, &self.path, params)).await?;
        confine::within(self.session.fence(), &mut answer);
        Ok(answer)
    }
}
