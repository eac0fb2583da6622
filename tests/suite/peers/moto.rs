//! moto, a stand-in for AWS, on loopback.

use std::process::Stdio;
use std::time::Duration;

use backlog_mcp::internal::client;
use serde_json::json;
use tokio::net::{TcpListener, TcpStream};
use tokio::process::{Child, Command};

pub struct Moto {
    pub url: String,
    _server: Child,
}

impl Moto {
    pub async fn start() -> Self {
        let [address] = free_addresses().await;
        let mut server = Command::new("moto_server");
        server.args(["-H", "127.0.0.1", "-p", &address.port().to_string()]);
        Self { url: format!("http://{address}"), _server: listening(&mut server, address).await }
    }

    pub async fn create_secret(&self, name: &str, value: &str) {
        let request = self
            .post("secretsmanager")
            .header("x-amz-target", "secretsmanager.CreateSecret")
            .header("content-type", "application/x-amz-json-1.1")
            .body(json!({"Name": name, "SecretString": value}).to_string());
        request.send().await.unwrap().error_for_status().unwrap();
    }

    /// The stack in which SAM keeps its uploads. SAM would make it, but through a changeset, whose tags moto loses.
    pub async fn create_sams_bucket(&self) {
        let template = json!({
            "Resources": {"Uploads": {"Type": "AWS::S3::Bucket", "Properties": {"BucketName": "uploads"}}},
            "Outputs": {"SourceBucket": {"Value": "uploads"}},
        });
        let form = url::form_urlencoded::Serializer::new(String::new())
            .append_pair("Action", "CreateStack")
            .append_pair("Version", "2010-05-15")
            .append_pair("StackName", "aws-sam-cli-managed-default")
            .append_pair("TemplateBody", &template.to_string())
            .append_pair("Tags.member.1.Key", "ManagedStackSource")
            .append_pair("Tags.member.1.Value", "AwsSamCli")
            .finish();
        let request = self.post("cloudformation").header("content-type", "application/x-www-form-urlencoded");
        request.body(form).send().await.unwrap().error_for_status().unwrap();
    }

    fn post(&self, service: &str) -> reqwest::RequestBuilder {
        // moto reads only the region and the service from this.
        let scope =
            format!("AWS4-HMAC-SHA256 Credential=testing/20260101/ap-northeast-1/{service}/aws4_request");
        client().unwrap().post(&self.url).header("authorization", scope)
    }
}

pub async fn free_addresses<const N: usize>() -> [std::net::SocketAddr; N] {
    let mut listeners = Vec::new();
    for _ in 0..N {
        listeners.push(TcpListener::bind("127.0.0.1:0").await.unwrap());
    }
    std::array::from_fn(|at| listeners[at].local_addr().unwrap())
}

pub async fn listening(command: &mut Command, address: std::net::SocketAddr) -> Child {
    let child = command.stdout(Stdio::null()).stderr(Stdio::null()).kill_on_drop(true).spawn().unwrap();
    for _ in 0..600 {
        if TcpStream::connect(address).await.is_ok() {
            return child;
        }
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
    panic!("{command:?} does not listen");
}
