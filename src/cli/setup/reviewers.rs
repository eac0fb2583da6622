//! What each reviewer needs, in the order in which to set it up.

use anyhow::{Result, ensure};
use clap::ValueEnum;
use serde_json::json;

use super::piece::Piece;
use crate::tools::guidance::{Guidance, Locale};

/// CodeRabbit's limit on the instructions of a custom check.
const MAX_CHECK_CHARS: usize = 10_000;

#[derive(Clone, Copy, ValueEnum)]
pub enum Reviewer {
    /// CodeRabbit
    Coderabbit,
    /// GitHub Copilot's code review
    Copilot,
    /// Claude Code's GitHub action
    Claude,
    /// Codex's GitHub action
    Codex,
    /// Cursor's Bugbot
    Bugbot,
}

impl Reviewer {
    pub fn pieces(self, url: &str, guidance: &Guidance) -> Result<Vec<Piece>> {
        Ok(match self {
            Self::Coderabbit => coderabbit(url, guidance)?,
            Self::Copilot => copilot(url, guidance),
            Self::Claude => claude(url, guidance),
            Self::Codex => codex(url, guidance),
            Self::Bugbot => bugbot(url, guidance),
        })
    }
}

fn coderabbit(url: &str, guidance: &Guidance) -> Result<Vec<Piece>> {
    let (locale, check) = (guidance.locale, guidance.check());
    ensure!(
        check.chars().count() <= MAX_CHECK_CHARS,
        "CodeRabbit's check may have {MAX_CHECK_CHARS} characters, and the URLs of --source make it longer"
    );
    let connection = Piece {
        place: locale.pick("The connection", "接続"),
        note: locale.pick(
            "Under Connections, add a custom MCP server. Then add it to a Review scope, or it does nothing.",
            "Connections でカスタム MCP サーバーを追加し、Review のスコープに入れます。保存しただけでは使われません。",
        ).into(),
        syntax: "text",
        content: format!("Name: Backlog\nURL: {url}\nAPI token: {}", token(locale)),
    };
    let user_guidance = Piece {
        place: locale.pick("User guidance", "User guidance のひな形"),
        note: locale.pick(
            "Paste this into the connection's User guidance. CodeRabbit fills in `{org}`, `{repo}` and `{pr}`.\n\
             Where repositories differ in their projects or sources, give the table a row for each.",
            "接続の User guidance に貼り付けます。`{org}`、`{repo}`、`{pr}` は CodeRabbit が置き換えます。\n\
             リポジトリごとにプロジェクトや資料が違う場合は、末尾の表に 1 行ずつ書きます。",
        ).into(),
        syntax: "text",
        content: guidance.review(Some(&pull_request(locale, "{org}/{repo}", "{pr}"))),
    };
    let name = locale.pick("Backlog requirements", "Backlog の要件");
    let pre_merge_check = Piece {
        place: locale.pick("A pre-merge check", "マージ前チェック"),
        note: locale.pick(
            "Add this to the repository's `.coderabbit.yaml`. Change `mode` to `error` once you trust it.",
            "リポジトリの `.coderabbit.yaml` に追加します。結果を信頼できるようになったら、`mode` を `error` にしてください。",
        ).into(),
        syntax: "yaml",
        content: fill(include_str!("coderabbit.yaml"), &[("@NAME@", name), ("@TEXT@", &check)]),
    };
    Ok(vec![connection, tools_to_select(guidance), user_guidance, pre_merge_check])
}

fn copilot(url: &str, guidance: &Guidance) -> Vec<Piece> {
    let locale = guidance.locale;
    let secret = Piece {
        place: "Settings > Secrets and variables > Agents",
        note: locale
            .pick("Add this secret to the repository.", "リポジトリに次のシークレットを追加します。")
            .into(),
        syntax: "text",
        content: format!("COPILOT_MCP_BACKLOG_TOKEN: {}", token(locale)),
    };
    let server = json!({
        "type": "http", "url": url, "headers": {"Authorization": "Bearer $COPILOT_MCP_BACKLOG_TOKEN"},
        "tools": guidance.tools(),
    });
    let configuration = Piece {
        place: "Settings > Copilot > MCP configuration",
        note: locale.pick(
            "Paste this, or add `backlog` to the servers that are there. In a public repository, reviews will publish Backlog's text.",
            "貼り付けるか、既存の設定に `backlog` を追加します。公開リポジトリでは、レビューを通じて Backlog の内容が公開されます。",
        ).into(),
        syntax: "json",
        content: format!("{:#}", json!({"mcpServers": {"backlog": server}})),
    };
    let description = locale.pick(
        "Checks a pull request against its Backlog issue. Use it in every code review.",
        "プルリクエストを Backlog の課題と照合する。すべてのコードレビュー（code review）で使う。",
    );
    let skill = format!(
        "---\nname: backlog-code-review\ndescription: {description}\n---\n\n{}",
        guidance.review(None)
    );
    vec![
        secret,
        configuration,
        file(locale, "`.github/skills/backlog-code-review/SKILL.md`", "markdown", skill),
    ]
}

fn claude(url: &str, guidance: &Guidance) -> Vec<Piece> {
    let locale = guidance.locale;
    let headers = json!({"Authorization": "Bearer ${{ secrets.BACKLOG_MCP_TOKEN }}"});
    let servers = json!({"mcpServers": {"backlog": {"type": "http", "url": url, "headers": headers}}});
    let tools: Vec<_> = guidance.tools().iter().map(|tool| format!("mcp__backlog__{tool}")).collect();
    let which = pull_request(locale, "${{ github.repository }}", "${{ github.event.pull_request.number }}");
    let means = locale.pick(
        "Read the pull request with gh pr view and gh pr diff. Post the review as one comment, with gh pr comment.",
        "プルリクエストは gh pr view と gh pr diff で読み、レビューは gh pr comment で 1 件のコメントとして投稿してください。",
    );
    let prompt = format!("{}\n\n{means}", guidance.review(Some(&which)));
    let content = fill(
        include_str!("claude.yaml"),
        &[("@SERVERS@", &servers.to_string()), ("@TOOLS@", &tools.join(",")), ("@TEXT@", &prompt)],
    );
    vec![
        actions_secrets(locale, "ANTHROPIC_API_KEY"),
        workflow(locale, "`.github/workflows/backlog-review-claude.yml`", content),
    ]
}

fn codex(url: &str, guidance: &Guidance) -> Vec<Piece> {
    let locale = guidance.locale;
    // A JSON list of strings is also one of TOML.
    let tools = format!("{:#}", json!(guidance.tools()));
    let configuration = fill(include_str!("codex.toml"), &[("@URL@", url), ("@TOOLS@", &tools)]);
    // Codex's sandbox has no network, so the workflow fetches the pull request first.
    let means = locale.pick(
        "The pull request is in pull-request.json and pull-request.diff. Your last message is posted as the review.",
        "プルリクエストの内容は pull-request.json と pull-request.diff にあります。最後のメッセージがレビューとして投稿されます。",
    );
    let prompt = format!("{}\n\n{means}", guidance.review(None));
    let content = fill(include_str!("codex.yaml"), &[("@TEXT@", &prompt)]);
    vec![
        actions_secrets(locale, "OPENAI_API_KEY"),
        file(locale, "`.github/codex/config.toml`", "toml", configuration),
        workflow(locale, "`.github/workflows/backlog-review-codex.yml`", content),
    ]
}

fn bugbot(url: &str, guidance: &Guidance) -> Vec<Piece> {
    let locale = guidance.locale;
    let connection = Piece {
        place: locale.pick("The team's Bugbot dashboard", "チームの Bugbot ダッシュボード"),
        note: locale.pick(
            "Add an MCP server. In a public repository, reviews will publish Backlog's text.",
            "MCP サーバーを追加します。公開リポジトリでは、レビューを通じて Backlog の内容が公開されます。",
        ).into(),
        syntax: "text",
        content: format!("Name: backlog\nURL: {url}\nHeader: Authorization: Bearer {}", token(locale)),
    };
    let rules = file(locale, "`.cursor/BUGBOT.md`", "markdown", guidance.review(None));
    vec![connection, tools_to_select(guidance), rules]
}

fn token(locale: Locale) -> &'static str {
    locale.pick("(what the stack's TokenCommand prints)", "（スタックの TokenCommand で表示される値）")
}

fn pull_request(locale: Locale, repository: &str, number: &str) -> String {
    locale.pick(
        format!("pull request {number} of {repository}"),
        format!("{repository} のプルリクエスト {number}"),
    )
}

fn tools_to_select(guidance: &Guidance) -> Piece {
    let lines: Vec<_> = guidance.tools().chunks(4).map(|tools| tools.join(", ")).collect();
    Piece {
        place: guidance.locale.pick("Tools to select", "選択するツール"),
        note: guidance.locale.pick(
            "Select these in the connection. They only read. A review starts with the first, and `unread` sends it to most of the others.",
            "接続で次のツールを選びます。どれも読み取り専用です。レビューは先頭のツールから始まり、残りは主に `unread` を読むのに使います。",
        ).into(),
        syntax: "text",
        content: lines.join(",\n"),
    }
}

fn actions_secrets(locale: Locale, vendor_key: &str) -> Piece {
    let own_key = locale.pick("(your API key for the model)", "（モデルの API キー）");
    Piece {
        place: "Settings > Secrets and variables > Actions",
        note: locale
            .pick("Add these secrets to the repository.", "リポジトリに次のシークレットを追加します。")
            .into(),
        syntax: "text",
        content: format!("BACKLOG_MCP_TOKEN: {}\n{vendor_key}: {own_key}", token(locale)),
    }
}

fn file(locale: Locale, path: &'static str, syntax: &'static str, content: String) -> Piece {
    let note = locale.pick(
        "Commit this file. If it exists, add this to it.",
        "このファイルをコミットします。すでにある場合は追記します。",
    );
    Piece { place: path, note: note.into(), syntax, content }
}

fn workflow(locale: Locale, path: &'static str, content: String) -> Piece {
    let note = locale.pick(
        "Commit this file. Its `if` skips drafts, forks and public repositories, where a review would publish Backlog's text.",
        "このファイルをコミットします。ドラフトとフォーク、および Backlog の内容が公開されてしまう公開リポジトリでは、`if` により実行されません。",
    );
    Piece { place: path, note: note.into(), syntax: "yaml", content }
}

/// Replaces each marker. The later lines of a value are indented like the line of its marker.
fn fill(template: &str, values: &[(&str, &str)]) -> String {
    let mut filled = String::new();
    for line in template.lines() {
        let new_line = format!("\n{}", &line[..line.len() - line.trim_start().len()]);
        let line = values.iter().fold(line.to_owned(), |line, (marker, value)| {
            line.replace(marker, &value.replace('\n', &new_line))
        });
        for line in line.split('\n') {
            filled.push_str(line.trim_end());
            filled.push('\n');
        }
    }
    filled
}
