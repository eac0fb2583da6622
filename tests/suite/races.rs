//! Two changes to one text at the same moment: both are kept, or the caller is told which was not.

use std::time::Duration;

use backlog_mcp::internal::Fault;
use backlog_mcp::internal::shapes::with;
use futures_util::future::join_all;
use serde_json::{Value, json};
use tokio::sync::mpsc::unbounded_channel;

use crate::support::texts::{Target, edit, targets};
use crate::support::{Answer, App, FULL_ACCESS};

const TEXT: &str = "上限は 50 件\n並びは新しい順\n以上";

async fn storing() -> App {
    let app = App::start(&[FULL_ACCESS]).await;
    app.sample.space().stores_updates = true;
    app
}

/// Has every writer read before any has written, unless they take turns.
fn delay_writes(app: &App) {
    app.sample.inject(|seen| (seen.method == "PATCH").then_some(Fault::Delay(Duration::from_millis(40))));
}

/// Makes the change, while a person saves `theirs` just before Backlog handles our first request of this method.
async fn interrupted(
    app: &App,
    target: &Target,
    method: &'static str,
    theirs: &str,
    change: Value,
) -> Answer {
    let (arrived, mut arrivals) = unbounded_channel();
    app.sample.inject(move |seen| {
        (seen.method == method && arrived.send(()).is_ok()).then_some(Fault::Delay(Duration::from_millis(20)))
    });
    target.store(&app.sample, TEXT);
    let person = async move {
        arrivals.recv().await;
        target.save(&app.sample, theirs);
    };
    tokio::join!(target.write(app, &change), person).0
}

#[tokio::test]
async fn writes_in_one_process_take_turns() {
    let app = storing().await;
    delay_writes(&app);
    for target in targets() {
        target.store(&app.sample, TEXT);
        let changes = [
            json!({"edits": [edit("50", "20")]}),
            json!({"edits": [edit("上限", "最大")]}),
            json!({"append": "追記"}),
        ];
        for answer in join_all(changes.iter().map(|change| target.write(&app, change))).await {
            assert!(!answer.is_error && answer.json.get("mergedWith").is_none(), "{answer:?}");
        }
        assert_eq!(target.stored(&app.sample), "最大は 20 件\n並びは新しい順\n以上\n追記");
    }
}

#[tokio::test]
async fn five_processes_that_write_at_once_keep_every_change() {
    let app = storing().await;
    delay_writes(&app);
    let settings = [FULL_ACCESS, ("BACKLOG_DOMAIN", &app.sample.url)];
    let processes = join_all([(); 5].map(|()| App::start(&settings))).await;
    for target in targets() {
        target.store(&app.sample, TEXT);
        let additions = ["追記 1", "追記 2", "## 画面 A\n- 必須\n- 10 文字", "## 画面 B\n- 必須\n- 20 文字"];
        let mut changes = Vec::from_iter(additions.map(|lines| json!({"append": lines})));
        changes.insert(2, json!({"edits": [edit("50", "20")]}));
        for answer in
            join_all(processes.iter().zip(&changes).map(|(process, change)| target.write(process, change)))
                .await
        {
            assert!(!answer.is_error, "{}: {}", target.tool, answer.text);
        }
        let stored = target.stored(&app.sample);
        let rest = additions.iter().fold(stored.clone(), |text, lines| {
            assert!(text.contains(lines), "{}: {stored}", target.tool);
            text.replacen(&format!("\n{lines}"), "", 1)
        });
        assert_eq!(rest, TEXT.replace("50", "20"), "{}: {stored}", target.tool);
    }
}

#[tokio::test]
async fn an_edit_that_we_overwrote_is_put_back_or_quoted() {
    for target in targets().iter().filter(|target| target.list != "documents") {
        let (app, theirs) = (storing().await, TEXT.replace("50", "30"));
        let merged = interrupted(&app, target, "PATCH", &theirs, json!({"append": "追記"})).await;
        assert_eq!(target.stored(&app.sample), format!("{theirs}\n追記"));
        let lines = json!([{"removed": ["上限は 50 件"], "added": ["上限は 30 件"]}]);
        assert_eq!(merged.json["mergedWith"], lines, "{merged:?}");

        let app = storing().await;
        let clash = interrupted(&app, target, "PATCH", &theirs, json!({"edits": [edit("50", "20")]})).await;
        assert!(
            clash.is_error
                && clash.text.contains("do not repeat it")
                && clash.text.ends_with(&lines.to_string()),
            "{clash:?}"
        );
    }
}

#[tokio::test]
async fn an_edit_saved_during_the_uploads_is_read_before_the_write() {
    let (app, [_, issue, _]) = (storing().await, targets());
    let files = json!({"files": vec![json!({"name": "a.txt", "text": "a"}); 10]});
    let answer =
        interrupted(&app, &issue, "POST", "書き直した", with(files, json!({"append": "追記"}))).await;
    assert!(!answer.is_error && answer.json.get("mergedWith").is_none(), "{answer:?}");
    assert_eq!(issue.stored(&app.sample), "書き直した\n追記");
}

#[tokio::test]
async fn a_write_that_could_not_be_checked_says_so() {
    let (app, [wiki, ..]) = (storing().await, targets());
    app.fail("history", Fault::Error(403, 5));
    let answer = wiki.change(&app, TEXT, &json!({"append": "追記"})).await;
    assert!(answer.json["unchecked"].as_str().unwrap().starts_with("Written, but not checked"), "{answer:?}");
}
