//! A request as the sample space received it.

use std::fmt;

use axum::extract::Request;
use bytes::Bytes;
use memchr::memmem;
use serde::Serialize;
use url::form_urlencoded;

const MAX_FORM: usize = 4 << 20;

#[derive(Clone, Debug, Serialize)]
pub struct Seen {
    pub method: String,
    /// Below `/api/v2/`, and still encoded.
    pub path: String,
    /// From the query and the form, without the key.
    pub params: Vec<(String, String)>,
    #[serde(skip)]
    pub key: Option<String>,
    /// What was uploaded. Its name is the parameter `file`.
    #[serde(skip)]
    pub file: Bytes,
}

impl Seen {
    pub(super) async fn read(request: Request) -> Self {
        let (head, body) = request.into_parts();
        let media_type =
            head.headers.get("content-type").and_then(|sent| sent.to_str().ok()).unwrap_or_default();
        let body = axum::body::to_bytes(body, MAX_FORM).await.unwrap_or_default();
        let form = if media_type.starts_with("application/x-www-form-urlencoded") { &body[..] } else { &[] };
        let pairs = form_urlencoded::parse(head.uri.query().unwrap_or_default().as_bytes())
            .chain(form_urlencoded::parse(form));
        let (keys, mut params): (Vec<_>, Vec<_>) = pairs
            .map(|(name, value)| (name.into_owned(), value.into_owned()))
            .partition(|pair| pair.0 == "apiKey");
        let mut file = Bytes::new();
        if let Some((name, bytes)) = uploaded(media_type, &body) {
            params.push(("file".into(), name));
            file = bytes;
        }
        let header = head.headers.get("backlog-api-key").and_then(|key| key.to_str().ok()).map(str::to_owned);
        let path = head.uri.path().strip_prefix("/api/v2/").unwrap_or(head.uri.path()).to_owned();
        Self {
            method: head.method.to_string(),
            path,
            params,
            file,
            key: header.or(keys.into_iter().next().map(|pair| pair.1)),
        }
    }

    pub fn all<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a str> {
        self.params.iter().filter(move |pair| pair.0 == name).map(|pair| pair.1.as_str())
    }

    pub fn get<'a>(&'a self, name: &'a str) -> Option<&'a str> {
        self.all(name).next()
    }

    pub fn number(&self, name: &str) -> Option<u64> {
        self.get(name)?.parse().ok()
    }

    /// Whether Backlog counts it against the limit on searches.
    pub fn is_search(&self) -> bool {
        self.method == "GET"
            && ["issues", "issues/count", "wikis", "wikis/count"].contains(&self.path.as_str())
    }
}

/// The name and the bytes in a multipart form whose one part is `file`.
fn uploaded(media_type: &str, body: &Bytes) -> Option<(String, Bytes)> {
    let boundary = media_type.strip_prefix("multipart/form-data; boundary=")?;
    let head_end = memmem::find(body, b"\r\n\r\n")?;
    let head = std::str::from_utf8(&body[..head_end]).ok()?;
    let name = head.split_once("name=\"file\"; filename=\"")?.1.lines().next()?.strip_suffix('"')?;
    let rest = body.slice(head_end + 4..);
    let end = memmem::rfind(&rest, format!("\r\n--{boundary}--").as_bytes())?;
    Some((name.replace("\\\"", "\""), rest.slice(..end)))
}

impl fmt::Display for Seen {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} /{}", self.method, self.path)?;
        self.params.iter().try_for_each(|(name, value)| write!(f, " {name}={value}"))
    }
}
