//! Telling a machine's notice of a push or a pull request from what a person wrote.
//!
//! Integrations post under whoever issued their key, so only the form tells:
//!
//! ```text
//! 山田さんが[main](https://github.com/acme/web/tree/main)にプッシュしました
//!
//! + [Fix paging](https://github.com/acme/web/commit/1f2e3d4) (1f2e3d4)
//! ```
//!
//! That is a headline, and then nothing but linked commits or pull requests. One more word makes it a person's.
//!
//! Backlog's own notice of a linked pull request is one sentence, in the space's language:
//!
//! ```text
//! WEB/app#12 一覧のページング がこの課題に関連付けられました。
//! ```

use serde::Serialize;

use crate::backlog::{ChangedField, Comment, ProjectKey, RepoName};
use crate::config::SpaceUrl;
use crate::review::citations::is_code_history;
use crate::review::links::urls;

const JAPANESE_ACTIONS: [&str; 9] = [
    "プッシュ",
    "プルリクエストを再開",
    "コミット",
    "プルリクエストを作成",
    "プルリクエストをクローズ",
    "プルリクエストをマージ",
    "プルリクエストを更新",
    "プルリクエストをオープン",
    "プルリクエストを再オープン",
];
const ENGLISH_VERBS: [&str; 8] =
    ["pushed", "committed", "opened", "reopened", "created", "closed", "merged", "updated"];
/// All else that an English headline may say after its verb, apart from numbers and one branch.
const ENGLISH_FILLERS: [&str; 9] =
    ["a", "the", "new", "commit", "commits", "commit(s)", "pull", "request", "branch"];

/// How Backlog's own notice may end. Its wording is not published.
const LINKED_ENDINGS: [&str; 12] = [
    "関連付けられました",
    "関連づけられました",
    "関連付けました",
    "紐付けられました",
    "紐づけられました",
    "紐付けました",
    "リンクされました",
    "追加されました",
    "作成されました",
    "to this issue",
    "with this issue",
    "to the issue",
];

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct PullRequest {
    pub title: String,
    pub url: String,
    /// As last reported.
    pub state: Option<State>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    Open,
    Merged,
    Closed,
}

impl PullRequest {
    pub(super) fn url_in_backlog(
        space: &SpaceUrl,
        project: &ProjectKey,
        repo: &RepoName,
        number: u64,
    ) -> String {
        space.join(["git", project.as_str(), &repo.to_string(), "pullRequests", &number.to_string()]).into()
    }
}

pub(super) fn is_notice(comment: &Comment) -> bool {
    if !comment.has_content() || comment.is_edited() {
        return false;
    }
    let changes: Vec<_> = comment.changes().map(|change| change.field()).collect();
    if changes.iter().any(|field| !matches!(field, ChangedField::Commit | ChangedField::Tracking)) {
        return false;
    }
    // Backlog's own Git posts a commit's message with this mark.
    changes.contains(&ChangedField::Commit)
        || has_the_form_of_a_notice(comment.content())
        || link_notice(comment.content()).is_some()
}

/// `WEB/app#12` in a text, with what stands before and after it.
struct Reference<'a> {
    project: ProjectKey,
    repo: RepoName,
    number: u64,
    before: &'a str,
    after: &'a str,
}

fn references(text: &str) -> impl Iterator<Item = Reference<'_>> {
    text.match_indices('#').filter_map(|(at, _)| {
        let before = text[..at].trim_end_matches(|c: char| c.is_ascii_alphanumeric() || "/_.-".contains(c));
        let (project, repo) = text[before.len()..at].split_once('/')?;
        let after = text[at + 1..].trim_start_matches(|c: char| c.is_ascii_digit());
        let number = text[at + 1..text.len() - after.len()].parse().ok()?;
        // `acme/web#12` is GitHub's.
        let project = project.parse().ok().filter(|key: &ProjectKey| key.as_str() == project)?;
        Some(Reference { project, repo: repo.parse().ok()?, number, before, after })
    })
}

/// The repositories of Backlog Git whose pull requests a text refers to.
pub(super) fn repositories_named_in(text: &str) -> impl Iterator<Item = (ProjectKey, RepoName)> {
    references(text).map(|reference| (reference.project, reference.repo))
}

/// The pull request that Backlog's own notice is about. Its `after` is the title.
fn link_notice(text: &str) -> Option<Reference<'_>> {
    let sentence = text.trim().trim_end_matches(['。', '.']);
    let reference = references(sentence).next().filter(|_| !sentence.contains(['\n', '。']))?;
    let opening = reference.before.trim_end_matches(['[', '「', ':', ' ']).to_ascii_lowercase();
    if !["", "プルリクエスト", "この課題にプルリクエスト", "pull request", "the pull request"]
        .contains(&opening.as_str())
    {
        return None;
    }
    let mut title = LINKED_ENDINGS.iter().find_map(|ending| reference.after.strip_suffix(ending))?;
    // The words between the title and the ending, from the last to the first.
    for word in [
        "linked",
        "related",
        "associated",
        "added",
        "been",
        "has",
        "was",
        "is",
        "に",
        "と",
        "課題",
        "この",
        "が",
        "を",
    ] {
        let rest = title.trim_end().strip_suffix(word).filter(|rest| !word.is_ascii() || rest.ends_with(' '));
        title = rest.unwrap_or(title);
    }
    Some(Reference { after: title.trim_matches([' ', ']', '」', ':']), ..reference })
}

/// The pull requests that a notice reports on.
pub(super) fn announced_in(notice: &str, space: &SpaceUrl) -> Vec<PullRequest> {
    if let Some(Reference { project, repo, number, after, .. }) = link_notice(notice) {
        let url = PullRequest::url_in_backlog(space, &project, &repo, number);
        return vec![PullRequest { title: after.to_owned(), url, state: None }];
    }
    let mut lines = notice.lines().map(str::trim).filter(|line| !line.is_empty());
    let headline = lines.next().unwrap_or_default();
    let says = |japanese: &str, english: &str| {
        headline.contains(japanese) || headline.split(' ').any(|word| word == english)
    };
    if !has_the_form_of_a_notice(notice) || says("プッシュし", "pushed") || says("コミットし", "committed")
    {
        return Vec::new();
    }
    let state = match (says("をマージし", "merged"), says("をクローズし", "closed")) {
        (true, _) => State::Merged,
        (_, true) => State::Closed,
        _ => State::Open,
    };
    let pull_request = |line: &str| {
        let (at, url) = urls(line).filter(|(_, url)| is_code_history(url)).last()?;
        let url = &url[..url.find(|c: char| c == ')' || !c.is_ascii()).unwrap_or(url.len())];
        // `+ [title](url)`, `+ [[title>url]]`, `+ title url` or `+ title ([#7](url))`
        let title = line[..at].trim_start_matches(['+', '-', '*', '・', ' ']);
        let title = match (title.rsplit_once("([#"), title.strip_suffix("]("), title.strip_suffix(['>', ':']))
        {
            (Some((title, _)), ..) => title,
            (_, Some(title), _) => title.strip_prefix('[').unwrap_or(title),
            (.., Some(title)) => title.strip_prefix("[[").unwrap_or(title),
            _ => title.trim_end_matches('('),
        };
        Some(PullRequest { title: title.trim().to_owned(), url: url.to_owned(), state: Some(state) })
    };
    lines.filter_map(pull_request).collect()
}

fn has_the_form_of_a_notice(text: &str) -> bool {
    let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty()).peekable();
    let headline = lines.next().unwrap_or_default();
    lines.peek().is_some()
        && (is_japanese_headline(headline) || is_english_headline(headline))
        && lines.all(is_linked_change)
}

/// `<name>さんが[<branch>に]<action>しました`
fn is_japanese_headline(line: &str) -> bool {
    let Some((name, rest)) = line.split_once("さんが") else { return false };
    let Some(rest) = rest.trim_end_matches(['。', '！', '!', ':', '：']).strip_suffix("しました")
    else {
        return false;
    };
    let Some(place) = JAPANESE_ACTIONS.iter().find_map(|action| rest.strip_suffix(action)) else {
        return false;
    };
    let place = place.trim().trim_end_matches(['に', 'へ']).trim_end_matches("ブランチ").trim();
    let is_branch =
        (place.is_ascii() && !place.contains(' ')) || (place.starts_with('[') && place.ends_with([')', ']']));
    // A name that is written in hiragana may hold what would elsewhere be a particle.
    let is_in_hiragana = name.chars().all(|c| matches!(c, 'ぁ'..='ん' | ' ' | '　'));
    is_branch
        && name.chars().count() <= 30
        && (is_in_hiragana || !name.contains(['、', '。', 'を', 'は', 'が', 'で', 'に', 'の']))
}

/// `<name> pushed 2 commits to <branch>`, or `<name> opened a pull request`
fn is_english_headline(line: &str) -> bool {
    let words: Vec<_> = line.trim_end_matches(['.', ':', '!']).split_whitespace().collect();
    let Some(verb) = words.iter().take(4).position(|word| ENGLISH_VERBS.contains(word)) else { return false };
    let rest = match &words[verb + 1..] {
        [rest @ .., "to" | "into" | "on", _] | [rest @ .., "to" | "into" | "on", "branch", _] | rest => rest,
    };
    let is_filler = |word: &&str| {
        ENGLISH_FILLERS.contains(&word.to_ascii_lowercase().as_str())
            || word.trim_start_matches('#').parse::<u32>().is_ok()
    };
    let is_name = |word: &&str| !["I", "We", "we"].contains(word) && !word.ends_with([',', '.', ':', ';']);
    // "Spec updated:" is a person's heading.
    let is_about_git = ["pushed", "committed"].contains(&words[verb])
        || rest.iter().any(|word| word.eq_ignore_ascii_case("request"));
    verb > 0 && is_about_git && words[..verb].iter().all(is_name) && rest.iter().all(is_filler)
}

/// A list item that is a commit's or a pull request's title with its link, and perhaps its hash or number.
fn is_linked_change(line: &str) -> bool {
    let Some(item) = line.strip_prefix(['+', '-', '*', '・']) else { return false };
    let Some((at, url)) = urls(item).filter(|(_, url)| is_code_history(url)).last() else { return false };
    let url_end = url.find(|c: char| c == ')' || !c.is_ascii()).unwrap_or(url.len());
    let is_markup_or_number =
        |text: &str| text.chars().all(|c| c.is_ascii_hexdigit() || "()[]#>`: ".contains(c));
    // The title stands before the link or inside it. Only after a linked hash does it follow.
    let starts_with_hash =
        is_markup_or_number(&item[..at]) && item[..at].contains(|c: char| c.is_ascii_hexdigit());
    starts_with_hash || is_markup_or_number(&item[at + url_end..])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_notice_gives_its_pull_requests_title_and_state() {
        const PULL: &str = "https://github.com/acme/web/pull/7";
        const OWN: &str = "https://acme.backlog.com/git/WEB/app/pullRequests/12";
        let space = "acme.backlog.com".parse().unwrap();
        for (notice, wanted) in [
            (
                "taroさんがプルリクエストをマージしました\n+ [[API] 一覧](@) (#7)",
                Some(("[API] 一覧", PULL, Some(State::Merged))),
            ),
            (
                "taroさんがプルリクエストを作成しました\n+ 一覧 ([#7](@))",
                Some(("一覧", PULL, Some(State::Open))),
            ),
            ("jdoe closed a pull request:\n- [[Paging>@]]", Some(("Paging", PULL, Some(State::Closed)))),
            ("WEB/app#12 一覧 がこの課題に関連付けられました。", Some(("一覧", OWN, None))),
            ("Pull request WEB/app#12 Fix this was linked to this issue.", Some(("Fix this", OWN, None))),
            ("taroさんがプッシュしました\n+ [直す](@/commits/1f2e3d4)", None),
            ("WEB/app#12 は戻してください", None),
            ("WEB/app#12 は上限が違います。テストが追加されました", None),
            ("上限を 30 件にした WEB/app#12 が作成されました", None),
            ("acme/web#12 が作成されました", None),
        ] {
            let wanted =
                wanted.map(|(title, url, state)| PullRequest { title: title.into(), url: url.into(), state });
            assert_eq!(announced_in(&notice.replace('@', PULL), &space), Vec::from_iter(wanted), "{notice}");
        }
    }
}
