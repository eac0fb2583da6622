//! The proxy variables that docs/settings.md lists.

use backlog_mcp::internal::{API_KEY, Sample};
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::net::TcpListener;

use crate::support::program::{command, run};

#[tokio::test]
async fn https_goes_through_a_tunnel_with_the_proxys_password_and_without_the_key() {
    let sample = Sample::start().await.unwrap();
    let space = sample.url.trim_start_matches("http://");
    for variable in ["HTTPS_PROXY", "https_proxy", "ALL_PROXY"] {
        let proxy = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://user:pass@{}", proxy.local_addr().unwrap());
        let settings = [("BACKLOG_DOMAIN", space), ("BACKLOG_API_KEY", API_KEY), (variable, &url)];
        let _check = command(&["check"], &settings).spawn().unwrap();
        let accepted = tokio::time::timeout(std::time::Duration::from_secs(20), proxy.accept()).await;
        let (mut connection, mut head) =
            (BufReader::new(accepted.expect(variable).unwrap().0), String::new());
        while !head.ends_with("\r\n\r\n") {
            assert_ne!(connection.read_line(&mut head).await.unwrap(), 0);
        }
        assert!(head.starts_with(&format!("CONNECT {space} ")), "{head}");
        assert!(head.contains("Basic dXNlcjpwYXNz") && !head.contains(API_KEY), "{head}");
    }
}

#[tokio::test]
async fn no_proxy_names_the_hosts_that_are_reached_directly() {
    // A sample space answers whichever host is asked for, so it can stand in for a proxy.
    let (space, proxy) = (Sample::start().await.unwrap(), Sample::start().await.unwrap());
    for (exceptions, used, unused) in [("", &proxy, &space), ("example.com,127.0.0.1", &space, &proxy)] {
        let settings = [
            ("BACKLOG_DOMAIN", space.url.as_str()),
            ("BACKLOG_API_KEY", API_KEY),
            ("HTTP_PROXY", &proxy.url),
            ("NO_PROXY", exceptions),
        ];
        assert!(run(&["check"], &settings).await.0);
        assert!(!used.take_requests().is_empty() && unused.take_requests().is_empty(), "{exceptions}");
    }
}
