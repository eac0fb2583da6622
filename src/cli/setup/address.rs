//! The URLs that `setup` prints. They go into JSON, YAML, TOML, a workflow and a table, so they come out with no
//! character that any of those gives a meaning to, and with no part that could hold a secret.

use anyhow::{Context, Result, ensure};
use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use unicode_normalization::UnicodeNormalization;
use url::{Position, Url};

use crate::backlog::Link;
use crate::config::{Fence, ProjectKey, SpaceUrl};

const BACKLOG_HOSTS: [&str; 3] = [".backlog.com", ".backlog.jp", ".backlogtool.com"];

/// The URL of a deployment.
pub struct ServerUrl {
    url: Url,
    /// What its `?projects=` allows.
    fence: Fence,
}

impl ServerUrl {
    pub fn parse(written: &str) -> Result<Self> {
        let mut url = Url::parse(written.nfkc().collect::<String>().trim())
            .ok()
            .filter(|url| url.scheme() == "https")
            .context("--url must be the stack's McpUrl output, starting with https://")?;
        url.set_fragment(None);
        ensure!(
            !BACKLOG_HOSTS.iter().any(|ending| url.domain().is_some_and(|host| host.ends_with(ending))),
            "--url must be the stack's McpUrl output, and this is the address of Backlog itself"
        );
        ensure!(
            url.username().is_empty()
                && url.password().is_none()
                && url.query_pairs().all(|(name, _)| name == "projects" || name == "organization"),
            "--url takes no user or token, and no parameter but ?projects= and ?organization=. The token goes in a header"
        );
        ensure!(
            is_plain(url.as_str()),
            "--url has a quote, a bracket or another character that no McpUrl has"
        );
        let mut fence = Fence::Open;
        for (_, keys) in url.query_pairs().filter(|(name, _)| name == "projects") {
            let keys: Fence =
                keys.parse().ok().context("The ?projects= of --url must be keys, such as WEB,API")?;
            fence = fence.narrowed(&keys);
        }
        Ok(Self { url, fence })
    }

    pub fn as_str(&self) -> &str {
        self.url.as_str()
    }

    pub fn allows(&self, project: &ProjectKey) -> bool {
        self.fence.allows(project)
    }

    /// The project of a source that this URL's fence leaves out, where the source's own URL tells its project.
    pub fn blocked_project(&self, source: &str) -> Option<ProjectKey> {
        let project = match Link::parse(source, &source.parse().ok()?)? {
            Link::WikiNamed(project, _) | Link::SharedPath(project, _) => project,
            _ => source.split("/document/").nth(1)?.split_once('/')?.0.parse().ok()?,
        };
        (!self.allows(&project)).then_some(project)
    }

    pub fn organization(&self) -> Option<String> {
        self.url.query_pairs().find(|(name, _)| name == "organization").map(|(_, value)| value.into_owned())
    }
}

fn is_plain(url: &str) -> bool {
    url.chars().all(|c| c.is_ascii_alphanumeric() || "-._~:/?&=,%+".contains(c))
}

/// The URL of a folder, file, page or document, without its query. `None` for any other.
pub fn source(written: &str) -> Option<String> {
    let space: SpaceUrl = written.trim().parse().ok()?;
    let url = Url::parse(written.trim()).ok()?;
    let is_source = matches!(
        Link::parse(url.as_str(), &space)?,
        Link::Document(_) | Link::Wiki(_) | Link::WikiNamed(..) | Link::SharedFile(_) | Link::SharedPath(..)
    );
    let origin = &url[..Position::BeforePath];
    let is_one_url = written.matches("://").count() == 1;
    let anchor = url.fragment().map(|anchor| format!("#{}", readable(anchor))).unwrap_or_default();
    (is_source && is_one_url && url.password().is_none() && is_plain(origin))
        .then(|| format!("{origin}{}{anchor}", readable(url.path())))
}

/// `/%E8%A8%AD%E8%A8%88+(v2)/` as `/設計+%28v2%29/`. A model must copy it, and copies letters better than their codes.
fn readable(path: &str) -> String {
    let word = |word: &str| encoded(&percent_decode_str(word).decode_utf8_lossy());
    // Backlog writes a space as `+`, which therefore differs from `%2B`.
    let name = |name: &str| name.split('+').map(word).collect::<Vec<_>>().join("+");
    path.split('/').map(name).collect::<Vec<_>>().join("/")
}

/// A name as one segment of a path, with the letters of any script left as they are.
pub fn encoded(name: &str) -> String {
    let one = |c: char| {
        let text = c.to_string();
        if c.is_alphanumeric() || "-._~".contains(c) {
            return text;
        }
        utf8_percent_encode(&text, NON_ALPHANUMERIC).to_string()
    };
    name.chars().map(one).collect()
}
