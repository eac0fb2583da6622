//! The addresses of a space's web pages, as people paste them.
//!
//! | Written | Read as |
//! |---|---|
//! | `https://acme.backlog.com/view/WEB-7#comment-52` | The comment 52 of the issue WEB-7 |
//! | `https://acme.backlog.com/alias/wiki/31を参照` | The wiki page 31; prose may follow with no space |
//! | `https://acme.backlog.com/wiki/WEB/設計+方針` | The page of WEB's wiki that is named `設計 方針` |

use percent_encoding::percent_decode_str;
use url::Url;

use super::{DocumentId, Id, IssueKey, ProjectKey, RepoName, WikiId};
use crate::config::SpaceUrl;
use crate::text::{Script, caseless, fold, script};

/// The page that `/wiki/KEY` shows.
const TOP_PAGE: &str = "Home";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Link {
    Issue {
        key: IssueKey,
        comment: Option<Id>,
    },
    Document(DocumentId),
    Wiki(WikiId),
    WikiNamed(ProjectKey, PageName),
    /// A file that a document embeds.
    DocumentFile(DocumentId, Id),
    /// An issue's attachment. The link does not say which issue's.
    Attachment(Id),
    SharedFile(Id),
    /// A shared file or folder by its path. Prose may run on after the last name.
    SharedPath(ProjectKey, Vec<String>),
    PullRequest {
        project: ProjectKey,
        repo: RepoName,
        number: Id,
        comment: Option<Id>,
    },
    /// A file in a repository.
    RepoFile,
    /// A commit, a project's home or a list, none of which holds a requirement.
    Navigation,
    /// Some other page of the space.
    Unknown,
}

impl Link {
    /// `None` unless `written` is a URL into this space.
    pub fn parse(written: &str, space: &SpaceUrl) -> Option<Self> {
        let url = Url::parse(written.trim()).ok()?;
        let path: Vec<_> = space.path_within(&url)?.trim_end_matches('/').split('/').collect();
        let comment = url.fragment().and_then(|fragment| leading_id(fragment.strip_prefix("comment-")?));
        if path == ["ViewAttachment.action"] {
            let id = url
                .query_pairs()
                .find(|(name, _)| name == "attachmentId")
                .and_then(|(_, id)| leading_id(&id));
            return Some(id.map_or(Self::Unknown, Self::Attachment));
        }
        Some(Self::from_path(&path, comment, written).unwrap_or(Self::Unknown))
    }

    fn from_path(path: &[&str], comment: Option<Id>, written: &str) -> Option<Self> {
        Some(match *path {
            ["view", key] => Self::Issue { key: leading_key(key).parse().ok()?, comment },
            ["document", "backend", _, document, "file", file] => {
                Self::DocumentFile(document.parse().ok()?, leading_id(file)?)
            }
            ["alias", "document", id] | ["document", _, "e", id] | ["document", _, id, ..] => {
                Self::Document(id.get(..32)?.parse().ok()?)
            }
            ["alias", "wiki", id, ..] => Self::Wiki(WikiId(leading_id(id)?.0)),
            ["wiki", project] => {
                Self::WikiNamed(leading_key(project).parse().ok()?, PageName::exactly(TOP_PAGE))
            }
            ["wiki", project, ref name @ ..] => {
                Self::WikiNamed(project.parse().ok()?, PageName::in_url(&name.join("/"), written))
            }
            ["downloadAttachment", id, ..] => Self::Attachment(leading_id(id)?),
            ["alias", "file", id] => Self::SharedFile(leading_id(id)?),
            ["file", project, ref names @ ..] => Self::SharedPath(
                leading_key(project).parse().ok()?,
                names.iter().map(|name| decoded(name)).collect(),
            ),
            ["git", project, repo, "pullRequests", number, ..] => Self::PullRequest {
                project: project.parse().ok()?,
                repo: repo.parse().ok()?,
                number: leading_id(number)?,
                comment,
            },
            ["git", _, _, "blob", ..] => Self::RepoFile,
            ["" | "git" | "rev" | "projects" | "dashboard" | "find" | "board" | "gantt" | "user", ..] => {
                Self::Navigation
            }
            _ => return None,
        })
    }
}

fn leading_id(segment: &str) -> Option<Id> {
    segment.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok().map(Id)
}

/// The issue key or project key that a segment starts with.
fn leading_key(segment: &str) -> &str {
    segment.split(|c: char| !c.is_ascii_alphanumeric() && !"_-".contains(c)).next().unwrap_or_default()
}

/// Backlog writes a space in a name as `+`.
fn decoded(segment: &str) -> String {
    percent_decode_str(&segment.replace('+', " ")).decode_utf8_lossy().into_owned()
}

/// A wiki page's name, as a link gives it.
///
/// Japanese has no spaces, so `…/wiki/WEB/仕様を参照` may mean the page `仕様`. It cannot mean `仕`,
/// and `…/wiki/WEB/仕様書` cannot mean `仕様`, since a word would be cut in two.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PageName {
    written: String,
    /// How many of the last characters may be prose or markup, and no part of the name.
    doubtful_chars: usize,
}

impl PageName {
    pub fn exactly(name: &str) -> Self {
        Self { written: name.to_owned(), doubtful_chars: 0 }
    }

    fn in_url(encoded_name: &str, url: &str) -> Self {
        let written = decoded(encoded_name);
        // What a browser encoded is certainly part of the name.
        let before_query = url.split(['?', '#']).next().unwrap_or_default();
        let unencoded = before_query.rsplit_once('%').and_then(|(_, tail)| tail.get(2..));
        Self { doubtful_chars: fold(unencoded.unwrap_or(&written)).chars().count(), written }
    }

    pub fn as_written(&self) -> &str {
        &self.written
    }

    /// What to search for: the name as written, and then, if prose may follow it, the shortest that it could be.
    pub(super) fn keywords(&self) -> Vec<&str> {
        const LONGEST_NAME: usize = 255;
        let is_meant = self.matcher();
        let mut starts =
            self.written.char_indices().skip(2).take(LONGEST_NAME).map(|(end, _)| &self.written[..end]);
        let whole = &self.written[..self.written.floor_char_boundary(3 * LONGEST_NAME)];
        [whole].into_iter().chain(starts.find(|start| is_meant(start))).collect()
    }

    /// The test of whether a page's name is the one meant.
    pub(super) fn matcher(&self) -> impl Fn(&str) -> bool {
        let written = caseless(&self.written);
        move |page| self.may_mean(&written, &caseless(page))
    }

    fn may_mean(&self, written: &str, page: &str) -> bool {
        let Some(rest) = written.strip_prefix(page) else { return false };
        let (Some(last), Some(next)) = (page.chars().last(), rest.chars().next()) else {
            return rest.is_empty();
        };
        let left = rest.chars().count();
        let is_boundary = match script(next) {
            Script::Hiragana => true,
            Script::Latin => rest == ".",
            Script::None => !matches!(next, '/' | ' '),
            _ => last.is_ascii() || left == self.doubtful_chars,
        };
        is_boundary && left <= self.doubtful_chars
    }
}
