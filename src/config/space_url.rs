//! The address of a Backlog space.

use std::fmt;
use std::str::FromStr;

use percent_encoding::{AsciiSet, utf8_percent_encode};
use unicode_normalization::UnicodeNormalization;
use url::{Host, Url};

/// `url` leaves these bare in a path. Backlog may read `+` as a space, and Java's servers refuse or drop the others.
const MISREAD_IN_A_PATH: &AsciiSet =
    &AsciiSet::EMPTY.add(b'+').add(b'[').add(b']').add(b'|').add(b'^').add(b';');

/// The root of a space: scheme, host, port, and `/backlog` on Enterprise.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SpaceUrl(Url);

impl SpaceUrl {
    /// The URL below the root with these path segments, each one encoded.
    pub fn join(&self, segments: impl IntoIterator<Item = impl AsRef<str>>) -> Url {
        let mut url = self.0.clone();
        if let Ok(mut path) = url.path_segments_mut() {
            path.pop_if_empty().extend(segments);
        }
        url.set_path(&utf8_percent_encode(url.path(), MISREAD_IN_A_PATH).to_string());
        url
    }

    /// The root without its scheme, as `BACKLOG_DOMAIN` is usually written.
    pub fn domain(&self) -> &str {
        self.0[url::Position::BeforeHost..].trim_end_matches('/')
    }

    /// The still-encoded path of `url` below the root, if it points into this space.
    pub fn path_within<'a>(&self, url: &'a Url) -> Option<&'a str> {
        let same_host = url.host() == self.0.host() && url.port() == self.0.port();
        let root = self.0.path().trim_end_matches('/');
        url.path().strip_prefix(root)?.strip_prefix('/').filter(|_| same_host)
    }

    /// Whether a secret may travel to `url`: over TLS, or without leaving the machine.
    pub fn is_private(url: &Url) -> bool {
        let loopback = match url.host() {
            Some(Host::Domain(name)) => name == "localhost",
            Some(Host::Ipv4(address)) => address.is_loopback(),
            Some(Host::Ipv6(address)) => address.is_loopback(),
            None => false,
        };
        url.scheme() == "https" || (url.scheme() == "http" && loopback)
    }
}

impl FromStr for SpaceUrl {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        const NO_ADDRESS: &str = "must be the space's host name or one of its URLs";
        let text: String = text.nfkc().collect();
        let has_scheme = text.contains("://");
        let pasted = if has_scheme { text } else { format!("https://{text}") };
        let pasted = Url::parse(&pasted).map_err(|_| NO_ADDRESS)?;
        if !Self::is_private(&pasted) {
            return Err("must use https://; http:// is for loopback only".into());
        }
        let bare_space_id =
            !has_scheme && pasted.domain().is_some_and(|name| !name.contains('.') && name != "localhost");
        if bare_space_id || !pasted.username().is_empty() {
            return Err(format!("{NO_ADDRESS}, with .backlog.com or .backlog.jp and no user name"));
        }
        let enterprise = pasted.path_segments().and_then(|mut path| path.next()) == Some("backlog");
        let root = pasted.join(if enterprise { "/backlog" } else { "/" });
        Ok(Self(root.map_err(|_| NO_ADDRESS)?))
    }
}

impl fmt::Display for SpaceUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.as_str().trim_end_matches('/'))
    }
}
