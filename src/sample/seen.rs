//! A request as the sample space received it.

use std::fmt;

use axum::extract::Request;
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
}

impl Seen {
    pub(super) async fn read(request: Request) -> Self {
        let (head, body) = request.into_parts();
        let is_form = head
            .headers
            .get("content-type")
            .is_some_and(|sent| sent.as_bytes().starts_with(b"application/x-www-form-urlencoded"));
        let form = axum::body::to_bytes(body, MAX_FORM).await.ok().filter(|_| is_form).unwrap_or_default();
        let pairs = form_urlencoded::parse(head.uri.query().unwrap_or_default().as_bytes())
            .chain(form_urlencoded::parse(&form));
        let (keys, params): (Vec<_>, Vec<_>) = pairs
            .map(|(name, value)| (name.into_owned(), value.into_owned()))
            .partition(|pair| pair.0 == "apiKey");
        let header = head.headers.get("backlog-api-key").and_then(|key| key.to_str().ok()).map(str::to_owned);
        let path = head.uri.path().strip_prefix("/api/v2/").unwrap_or(head.uri.path()).to_owned();
        Self {
            method: head.method.to_string(),
            path,
            params,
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

impl fmt::Display for Seen {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} /{}", self.method, self.path)?;
        self.params.iter().try_for_each(|(name, value)| write!(f, " {name}={value}"))
    }
}
