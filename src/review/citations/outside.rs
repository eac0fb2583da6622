//! Whether a link that this server cannot read may hold a requirement.
//!
//! Naming every link would make every review inconclusive, since bug reports are full of the product's own URLs.

use url::Url;

/// Where teams keep designs, specifications and decisions. A subdomain counts too.
const WORK_TOOLS: &str = "figma.com xd.adobe.com zeplin.io zpl.io sketch.com canva.com invisionapp.com miro.com cacoo.com \
    lucid.app whimsical.com diagrams.net docs.google.com drive.google.com sites.google.com sharepoint.com onedrive.live.com \
    1drv.ms dropbox.com box.com notion.so notion.site notion.com atlassian.net esa.io kibe.la docbase.io scrapbox.io hackmd.io \
    growi.cloud cybozu.com larksuite.com airtable.com trello.com asana.com linear.app slack.com teams.microsoft.com \
    chatwork.com loom.com swaggerhub.com stoplight.io gist.github.com backlog.com backlog.jp backlogtool.com";
const DOCUMENT_ENDINGS: [&str; 8] = [".pdf", ".xlsx", ".xls", ".docx", ".doc", ".pptx", ".ppt", ".md"];
/// On a code host, these lead to changes and builds.
const CODE_HISTORY: [&str; 11] = [
    "commit",
    "commits",
    "compare",
    "pull",
    "pulls",
    "pullRequests",
    "pull-requests",
    "merge_requests",
    "actions",
    "pipelines",
    "releases",
];
const POINTING_JAPANESE: &str = "参照 仕様 要件 設計 詳細 資料 デザイン 定義 とおり 通り 従う 従って 準拠 準じ 回答 統合 重複 議事録 合わせ";
const POINTING_ENGLISH: &str = "see spec specs specification requirement requirements design details described defined per refer \
    according follow follows duplicate merged mockup docs wiki confluence";

/// Whether a line tells its reader that what is asked for is written elsewhere.
pub(in crate::review) fn points_elsewhere(line: &str) -> bool {
    let is_pointing =
        |word: &str| POINTING_ENGLISH.split(' ').any(|pointing| pointing.eq_ignore_ascii_case(word));
    POINTING_JAPANESE.split(' ').any(|word| line.contains(word))
        || line.split(|c: char| !c.is_ascii_alphabetic()).filter(|word| word.len() > 2).any(is_pointing)
}

pub(super) fn may_hold_requirement(written: &str, is_pointed_to: impl Fn() -> bool) -> bool {
    let Ok(url) = Url::parse(trimmed(written)) else { return false };
    let host = url.host_str().unwrap_or_default();
    let is_work_tool = WORK_TOOLS
        .split(' ')
        .any(|tool| host.strip_suffix(tool).is_some_and(|rest| rest.is_empty() || rest.ends_with('.')));
    // Backlog is a code host too.
    if is_code_history(written) && (!is_work_tool || url.path().starts_with("/git/")) {
        return false;
    }
    is_work_tool
        || (host == "github.com"
            && ["/issues/", "/discussions/", "/wiki"].iter().any(|area| url.path().contains(area)))
        || DOCUMENT_ENDINGS.iter().any(|ending| url.path().to_ascii_lowercase().ends_with(ending))
        || is_pointed_to()
}

/// Whether the URL that follows this text is a picture's, as in `![alt](` or `#image(`.
pub(super) fn opens_a_picture(before: &str) -> bool {
    let alt = before.strip_suffix("](").and_then(|before| before.rsplit_once('['));
    alt.is_some_and(|(before, _)| before.ends_with('!'))
        || ["#image(", "#thumbnail("].iter().any(|opening| before.ends_with(opening))
}

/// Whether a URL leads to a commit, a pull request or a build. Those lie below an owner and a repository.
pub(in crate::review) fn is_code_history(url: &str) -> bool {
    let names_a_file = |segment: &&str| ["blob", "tree", "wiki", "wikis", "src"].contains(segment);
    url.split('/')
        .skip(5)
        .take_while(|segment| !names_a_file(segment))
        .any(|segment| CODE_HISTORY.contains(&segment))
}

/// The URL without the Markdown or the punctuation that closes it.
pub(super) fn trimmed(url: &str) -> &str {
    let end = if url.contains('(') { None } else { url.find(')') };
    url[..end.unwrap_or(url.len())].trim_end_matches(['.', ',', ';', '*', '`', '）', '】'])
}
