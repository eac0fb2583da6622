//! The pull request that the current git branch would make.
//!
//! On `feature/paging`, two commits ahead of `main`, the older commit's subject is the title. The
//! rest of both messages is the body, and the files are those that differ from where the two parted.
//! The author is the newer commit's.

use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use super::{PullRequest, identifiers};

/// Branches that others are merged into.
const TRUNKS: [&str; 3] = ["main", "master", "develop"];
/// These keep a long-lived branch within what one call may carry.
const MAX_TITLE_CHARS: usize = 256;
const MAX_BODY_CHARS: usize = 60_000;
const MAX_FILES: usize = 1000;
const INSTEAD: &str = "Give --title, --branch or --body instead";

struct Base {
    name: String,
    /// The last commit that it shares with the current branch.
    parted_at: String,
    commits_since: usize,
}

pub fn current_branch(base: Option<&str>) -> Result<PullRequest> {
    git(&["rev-parse", "--git-dir"]).with_context(|| format!("No git branch can be read here. {INSTEAD}"))?;
    // Empty where no branch is checked out.
    let branch = git(&["branch", "--show-current"])?;
    if git(&["rev-parse", "--verify", "HEAD"]).is_err() {
        return Ok(PullRequest {
            branch,
            source: "from a branch with no commit".into(),
            ..PullRequest::default()
        });
    }
    let base = match base {
        Some(name) => Some(
            Base::named(name)
                .context("--base must be a branch or commit that shares history with this one")?,
        ),
        None => Base::nearest(&branch),
    };
    // With no commit yet, the pull request will be the user's own.
    let author = match &base {
        Some(Base { commits_since: 0, .. }) => git(&["config", "user.name"]).unwrap_or_default(),
        _ => git(&[
            "log",
            "--max-count=1",
            "--no-merges",
            "--format=%aN",
            "--encoding=UTF-8",
            "--no-show-signature",
        ])?,
    };
    let diff = match &base {
        Some(base) => git(&[
            "diff",
            "--unified=0",
            "--no-color",
            "--no-ext-diff",
            "--no-relative",
            &base.parted_at,
            "--",
        ])?,
        None => git(&[
            "show",
            "--format=",
            "--unified=0",
            "--no-color",
            "--no-ext-diff",
            "--no-relative",
            "--no-show-signature",
        ])?,
    };
    let (source, messages, paths) = match base {
        Some(Base { name, parted_at, commits_since }) => (
            format!(
                "from git: {commits_since} commit{} since {name}",
                if commits_since == 1 { "" } else { "s" }
            ),
            messages(&["--reverse", "--no-merges", &format!("{parted_at}..HEAD")])?,
            git(&["diff", "--name-only", "-z", "--no-relative", &parted_at, "--"])?,
        ),
        None => (
            "from git: the latest commit alone; --base takes more".into(),
            messages(&["--max-count=1", "HEAD"])?,
            git(&[
                "log",
                "--max-count=1",
                "--format=",
                "--name-only",
                "-z",
                "--no-show-signature",
                "--no-relative",
            ])?,
        ),
    };
    let (title, body) = messages.split_once('\n').unwrap_or((&messages, ""));
    Ok(PullRequest {
        title: title.chars().take(MAX_TITLE_CHARS).collect(),
        branch,
        body: body.trim().chars().take(MAX_BODY_CHARS).collect(),
        author: author.chars().take(MAX_TITLE_CHARS).collect(),
        files: paths.split('\0').filter(|path| !path.is_empty()).take(MAX_FILES).map(str::to_owned).collect(),
        keywords: identifiers::in_diff(&diff),
        sources: Vec::new(),
        source,
    })
}

impl Base {
    fn named(name: &str) -> Result<Self> {
        let parted_at = git(&["merge-base", "--end-of-options", name, "HEAD"])?;
        let commits_since = git(&["rev-list", "--count", &format!("{parted_at}..HEAD"), "--"])?.parse()?;
        Ok(Self { name: name.to_owned(), parted_at, commits_since })
    }

    /// The trunk that the branch left most recently, so that a team's `develop` wins over its `main`.
    fn nearest(branch: &str) -> Option<Self> {
        let is_trunk = TRUNKS.contains(&branch);
        let names = if is_trunk {
            // Only what is not yet pushed is new here.
            vec![format!("origin/{branch}")]
        } else {
            let remote = TRUNKS.iter().chain(&["HEAD"]).map(|name| format!("origin/{name}"));
            TRUNKS.map(str::to_owned).into_iter().chain(remote).collect()
        };
        let bases = names.iter().filter_map(|name| Self::named(name).ok());
        let nearest = bases.min_by_key(|base| base.commits_since)?;
        // A new branch says something by its name alone. A trunk, or no branch, does not.
        let has_own_name = !is_trunk && !branch.is_empty();
        (nearest.commits_since > 0 || has_own_name).then_some(nearest)
    }
}

/// The whole messages of these commits, with a blank line after each.
fn messages(commits: &[&str]) -> Result<String> {
    git(&[&["log", "--format=%B", "--encoding=UTF-8", "--no-show-signature"], commits, &["--"]].concat())
}

fn git(arguments: &[&str]) -> Result<String> {
    let ran = Command::new("git").args(arguments).stdin(Stdio::null()).output();
    let ran = ran.context("git cannot be run")?;
    ensure!(
        ran.status.success(),
        "git {} failed. {}",
        arguments[0],
        String::from_utf8_lossy(&ran.stderr).trim()
    );
    Ok(String::from_utf8_lossy(&ran.stdout).trim().to_owned())
}
