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

use crate::backlog::{ChangedField, Comment};
use crate::review::citations::is_code_history;
use crate::review::links::urls;

const JAPANESE_ACTIONS: [&str; 8] = [
    "プッシュ",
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

pub(super) fn is_notice(comment: &Comment) -> bool {
    if !comment.has_content() || comment.is_edited() {
        return false;
    }
    let changes: Vec<_> = comment.changes().map(|change| change.field()).collect();
    if changes.iter().any(|field| !matches!(field, ChangedField::Commit | ChangedField::Tracking)) {
        return false;
    }
    // Backlog's own Git posts a commit's message with this mark.
    changes.contains(&ChangedField::Commit) || has_the_form_of_a_notice(comment.content())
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
    is_branch
        && name.chars().count() <= 30
        && !name.contains(['、', '。', 'を', 'は', 'が', 'で', 'に', 'の'])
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
