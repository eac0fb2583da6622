//! `backlog-mcp review`, run as a user runs it.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use backlog_mcp::internal::{API_KEY, Fault, Sample};
use serde_json::{Value, json};

use crate::support::TOKEN;
use crate::support::program::{command, run, serve};

/// A deployment that answers every call with one result, and keeps the arguments that it was last sent.
struct Deployment {
    url: String,
    arguments: Arc<Mutex<Value>>,
}

impl Deployment {
    async fn start(takes: &[&str], rows: Value) -> Self {
        let properties: Value = takes.iter().map(|name| (*name, json!({}))).collect();
        let tools =
            json!({"tools": [{"name": "get_review_context", "inputSchema": {"properties": properties}}]});
        let arguments = Arc::new(Mutex::new(Value::Null));
        let kept = arguments.clone();
        let router = axum::Router::new().fallback(move |body: String| async move {
            let request: Value = serde_json::from_str(&body).unwrap();
            *kept.lock().unwrap() = request["params"]["arguments"].clone();
            let called = json!({"content": [{"type": "text", "text": rows.to_string()}]});
            json!({"result": if request["method"] == "tools/list" { tools } else { called }}).to_string()
        });
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        tokio::spawn(axum::serve(listener, router).into_future());
        Self { url, arguments }
    }
}

struct Repository(PathBuf);

impl Repository {
    fn new(name: &str) -> Self {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("repositories").join(name);
        let _ = std::fs::remove_dir_all(&folder);
        std::fs::create_dir_all(folder.join("docs")).unwrap();
        let repository = Self(folder);
        repository.git(&["init", "--initial-branch=main"]);
        repository
    }

    fn git(&self, arguments: &[&str]) {
        let mut git = std::process::Command::new("git");
        git.current_dir(&self.0).env_clear().envs(path());
        let ran =
            git.args(["-c", "user.name=Jane", "-c", "user.email=jane@example.com"]).args(arguments).output();
        assert!(ran.as_ref().is_ok_and(|ran| ran.status.success()), "{arguments:?}: {ran:?}");
    }

    fn commit(&self, file: &str, message: &str) {
        std::fs::write(self.0.join(file), message).unwrap();
        self.git(&["add", "."]);
        self.git(&["commit", "--message", message]);
    }

    /// The arguments that `review` sends from one of its subfolders, to a tool that takes these.
    async fn sent(&self, options: &[&str], takes: &[&str]) -> Value {
        let deployment = Deployment::start(takes, json!([])).await;
        let mut review = command(&["review", "--url", &deployment.url], &[("MCP_AUTH_TOKEN", TOKEN)]);
        let ran = review.args(options).envs(path()).current_dir(self.0.join("docs")).output().await.unwrap();
        assert!(ran.status.success(), "{}", String::from_utf8_lossy(&ran.stderr));
        deployment.arguments.lock().unwrap().clone()
    }
}

fn path() -> Option<(&'static str, std::ffi::OsString)> {
    Some(("PATH", std::env::var_os("PATH")?))
}

#[tokio::test]
async fn review_shows_the_issue_its_changed_requirement_and_the_size() {
    let (_server, url) = serve(&[("MCP_AUTH_TOKEN", TOKEN), ("PREFIX", "backlog_")]).await;
    for place in [&["--sample"][..], &["--url", &url]] {
        let arguments = [
            &["review", "--title", "ページング", "--branch", "feature/moongift-3", "--body", "- a list"],
            place,
        ];
        let (passed, printed, said) = run(&arguments.concat(), &[("MCP_AUTH_TOKEN", TOKEN)]).await;
        assert!(passed && said.is_empty(), "{said}");
        for part in [
            "\nMOONGIFT-3 ブックマーク一覧",
            "山田 花子, 2026-04-07",
            "50 件ではなく 20 件",
            "nextCursor を null",
            " tokens",
        ] {
            assert!(printed.contains(part), "{part}: {printed}");
        }
    }
}

#[tokio::test]
async fn review_says_why_each_issue_matched_and_what_was_not_read() {
    let rows = json!([
        {
            "issueKey": "WEB-1", "summary": "Paging", "match": "named", "foundIn": "branch",
            "description": "Red \u{1b}[31mtext\r\nSecond line",
            "edits": [{"field": "description", "created": "2026-04-08T01:00:00Z", "removed": ["50 rows"], "added": ["20 rows"]}],
            "parent": {"issueKey": "WEB-9", "unread": [{"what": "older comments", "why": "over budget", "call": {"tool": "get_issue_comments", "arguments": {"maxId": 7}}}]},
            "unread": [{"what": "https://figma.example/1", "why": "outside Backlog"}],
            "fromANewerServer": "is shown too",
        },
        {"issueKey": "WEB-2", "summary": "Export", "match": "guess"},
    ]);
    let deployment = Deployment::start(&["title"], rows.clone()).await;
    let arguments = ["review", "--url", &deployment.url, "--title", "Paging"];
    let (_, printed, _) = run(&arguments, &[("MCP_AUTH_TOKEN", TOKEN)]).await;
    let expected = "\
WEB-1 Paging
  Match: named (its key is in the branch, as this pull request's issue)
  parent: WEB-9 | fromANewerServer: is shown too
  Red  [31mtext
  Second line
  edits:
    - description (2026-04-08)
      removed:
        - 50 rows
      added:
        - 20 rows
  Not read:
    - https://figma.example/1: outside Backlog
    - older comments: over budget
      The reviewer can call get_issue_comments {\"maxId\":7}

WEB-2 Export
  Match: guess (it shares words, and may be wrong)
";
    assert!(printed.contains(expected), "{printed}");

    let (_, printed, _) = run(&[&arguments[..], &["--json"]].concat(), &[("MCP_AUTH_TOKEN", TOKEN)]).await;
    assert_eq!(printed, format!("{rows}\n"));
}

#[tokio::test]
async fn with_no_arguments_review_reads_the_branch_since_the_nearest_trunk() {
    let repository = Repository::new("git-flow");
    repository.commit("old.rs", "WEB-1 Released long ago");
    repository.git(&["switch", "--create", "develop"]);
    repository.commit("other.rs", "WEB-2 Someone else's work");
    repository.git(&["switch", "--create", "feature/一覧"]);
    assert_eq!(repository.sent(&[], &["files"]).await, json!({"branch": "feature/一覧"}));

    repository.commit("docs/画面 仕様.md", "ページングを追加\n\nWEB-3 の対応");
    repository.commit("list.rs", "Test the last page");
    let mut expected = json!({"title": "ページングを追加", "branch": "feature/一覧", "body": "WEB-3 の対応\n\nTest the last page"});
    assert_eq!(repository.sent(&[], &[]).await, expected);
    expected["files"] = json!(["docs/画面 仕様.md", "list.rs"]);
    assert_eq!(repository.sent(&[], &["files"]).await, expected);
    assert_eq!(repository.sent(&[], &["author"]).await["author"], "Jane");
    assert_eq!(repository.sent(&["--author", "taro"], &["author"]).await["author"], "taro");
    assert_eq!(repository.sent(&["--base", "main"], &[]).await["title"], "WEB-2 Someone else's work");
    assert_eq!(repository.sent(&["--title", "Mine"], &["files"]).await, json!({"title": "Mine"}));
}

#[tokio::test]
async fn on_a_trunk_or_no_branch_review_reads_the_latest_commit() {
    let repository = Repository::new("trunk");
    assert_eq!(repository.sent(&[], &["files"]).await, json!({"branch": "main"}));
    repository.commit("old.rs", "First");
    repository.commit("new.rs", "Second");
    let sent = repository.sent(&[], &["files"]).await;
    assert_eq!(sent, json!({"title": "Second", "branch": "main", "files": ["new.rs"]}));
    repository.git(&["switch", "--detach"]);
    assert_eq!(repository.sent(&[], &["files"]).await, json!({"title": "Second", "files": ["new.rs"]}));
}

#[tokio::test]
async fn a_review_that_cannot_run_says_why() {
    let repository = Repository::new("faults");
    repository.commit("old.rs", "First");
    let title = ["--title", "MOONGIFT-3"];
    for (options, setting, cause) in [
        (&[][..], ("GIT_DIR", "nowhere"), "Give --title, --branch or --body"),
        (&[], ("PATH", "nowhere"), "git cannot be run"),
        (&["--base=--all"], ("PREFIX", ""), "--base must be"),
        (&["--title", " "], ("PREFIX", ""), "title, branch or body"),
        (&title, ("DISABLE_TOOLS", "get_review_context"), "DISABLE_TOOLS"),
    ] {
        let mut review = command(&["review", "--sample"], &[]);
        let ran = review
            .args(options)
            .envs(path())
            .envs([setting])
            .current_dir(&repository.0)
            .output()
            .await
            .unwrap();
        let said = String::from_utf8(ran.stderr).unwrap();
        assert!(!ran.status.success() && said.contains(cause), "{options:?}: {said}");
    }
}

#[tokio::test]
async fn a_review_that_lost_a_part_prints_the_rest_and_fails() {
    let sample = Sample::start().await.unwrap();
    sample.inject(|seen| seen.path.ends_with("comments").then_some(Fault::Error(500, 1)));
    let space = [("BACKLOG_DOMAIN", sample.url.as_str()), ("BACKLOG_API_KEY", API_KEY)];
    let (passed, printed, said) = run(&["review", "--title", "MOONGIFT-3"], &space).await;
    assert!(!passed && printed.contains("1 ページは 50 件") && said.contains("a part"), "{printed}{said}");
}
