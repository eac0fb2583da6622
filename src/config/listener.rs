//! `MCP_TRANSPORT` and the `MCP_HTTP_` variables, which say how to serve when no command does.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};

use url::Url;

use super::{BadSetting, Env, items};

const LOOPBACK_NAMES: [&str; 3] = ["localhost", "127.0.0.1", "[::1]"];

pub struct Listener {
    pub address: SocketAddr,
    /// Replaces the routes that a deployment has.
    pub site: Option<Site>,
}

/// Where MCP is served and under which names, in the terms of Nulab's server.
pub struct Site {
    /// With no `/` at its end.
    pub path: String,
    /// The names that `Host` may have. Without any, a token or a loopback name is what counts.
    pub hosts: Vec<String>,
    /// The names that `Origin` may have, with any scheme and port.
    pub origin_hosts: Vec<String>,
}

impl Listener {
    /// `None` for stdio.
    pub fn read(env: &Env) -> Result<Option<Self>, BadSetting> {
        if !env.choice("MCP_TRANSPORT", &[("stdio", false), ("http", true)])? {
            return Ok(None);
        }
        // Ignoring it would let in, under one user's key, people who were meant to sign in.
        if env.get("BACKLOG_OAUTH_CLIENT_ID").is_some() {
            let problem = "asks for OAuth, which this server lacks. Unset it, and set MCP_AUTH_TOKEN";
            return Err(BadSetting::new("BACKLOG_OAUTH_CLIENT_ID", problem, ""));
        }
        let ip = env.parse("MCP_HTTP_HOST", "127.0.0.1", ip)?.unwrap_or(Ipv4Addr::LOCALHOST.into());
        let port = env.parse("MCP_HTTP_PORT", "3333", |port| {
            port.parse().map_err(|_| "must be a whole number from 0 to 65535".into())
        })?;
        let path = env.get("MCP_HTTP_PATH").unwrap_or_else(|| "mcp".into());
        let path = format!("/{}", path.trim_start_matches('/')).trim_end_matches('/').to_owned();
        let hosts = env.parse("MCP_HTTP_ALLOWED_HOSTS", "mcp.example.com", host_names)?.unwrap_or_default();
        let origin_hosts = match env.parse("MCP_HTTP_ALLOWED_ORIGINS", "app.example.com", host_names)? {
            Some(listed) => listed,
            None if ip.is_loopback() && hosts.is_empty() => LOOPBACK_NAMES.map(str::to_owned).into(),
            None => Vec::new(),
        };
        let site = Site { path, hosts, origin_hosts };
        Ok(Some(Self { address: SocketAddr::new(ip, port.unwrap_or(3333)), site: Some(site) }))
    }
}

/// The host of `name`, `name:port` or a URL, in lower case.
pub fn host_name(written: &str) -> Option<String> {
    let url = if written.contains("://") { written.to_owned() } else { format!("http://{written}") };
    Url::parse(&url).ok()?.host_str().map(str::to_owned)
}

fn host_names(list: &str) -> Result<Vec<String>, String> {
    items(list).map(host_name).collect::<Option<_>>().ok_or_else(|| "must list host names".into())
}

fn ip(host: &str) -> Result<IpAddr, String> {
    if host.eq_ignore_ascii_case("localhost") {
        return Ok(Ipv4Addr::LOCALHOST.into());
    }
    host.trim_matches(['[', ']']).parse().map_err(|_| "must be an IP address or localhost".into())
}
