//! What a text links to, where no context reads it: a pull request without an issue, or comments read by themselves.

use super::gap::{Gap, Part, Reason};
use super::notices::is_notice;
use crate::backlog::{Comment, FileOwner, IdOrKey, IssueKey, IssueRef, Link, Session};
use crate::review::citations::{Citation, Citations};

/// The pages, files and outside specifications that a pull request's body links to.
pub fn links_in_body(session: &Session, body: &str) -> Vec<Gap> {
    let mut citations = Citations::default();
    citations.add(body, session.space_url(), None);
    // Its pictures show the result, not what was asked for.
    citations.found.retain(|citation| !matches!(citation, Citation::OutsideImage(_)));
    citations.found.into_iter().filter_map(|citation| page_or_file(citation, None)).collect()
}

/// The pages, files, outside specifications and other issues that people cite in these comments on `issue`.
///
/// A context sends its reader here for the comments that it could not read, and so never saw their links.
pub async fn links_in_comments(session: &Session, issue: &IssueRef, comments: &[Comment]) -> Vec<Gap> {
    if session.returns_raw_json() {
        return Vec::new();
    }
    let texts: Vec<_> = comments.iter().filter(|comment| !is_notice(comment)).map(Comment::content).collect();
    let own_key = match issue {
        IdOrKey::Key(key) => Some(key.clone()),
        // `[[name]]` means a page of the issue's own project, which an id does not show.
        IdOrKey::Id(_) if texts.iter().any(|text| text.contains("[[")) => {
            session.issue(issue).await.ok().map(|issue| issue.key().clone())
        }
        IdOrKey::Id(_) => None,
    };
    let mut citations = Citations::default();
    for text in texts {
        citations.add(text, session.space_url(), own_key.as_ref().map(|key| &key.project));
    }
    let mut gaps = other_issues(session, own_key.as_ref(), &citations).await;
    gaps.extend(citations.found.into_iter().filter_map(|citation| page_or_file(citation, own_key.as_ref())));
    gaps
}

/// `issue` is the one whose text has the citation.
fn page_or_file(citation: Citation, issue: Option<&IssueKey>) -> Option<Gap> {
    match citation {
        Citation::OutsideImage(url) => Some(Gap { part: Part::Outside(url), reason: Reason::OutsideImage }),
        Citation::Link(Link::Attachment(id), written) => Some(match issue {
            Some(key) => {
                let part = Part::File { owner: FileOwner::Issue(key.clone()), id, name: written };
                Gap { part, reason: Reason::NotFollowed }
            }
            None => Gap { part: Part::Outside(written), reason: Reason::OwnerUnknown },
        }),
        Citation::Outside(url) => Some(Gap { part: Part::Outside(url), reason: Reason::Outside }),
        Citation::Link(Link::Issue { .. }, _) | Citation::Key { .. } => None,
        Citation::Link(link, written) => {
            Some(Gap { part: Part::Linked(link, written), reason: Reason::NotFollowed })
        }
    }
}

async fn other_issues(session: &Session, own_key: Option<&IssueKey>, citations: &Citations) -> Vec<Gap> {
    let cited = || {
        let issues = citations.found.iter().filter_map(|citation| Some((citation, citation.issue()?)));
        issues.filter(|(_, (key, _))| Some(*key) != own_key)
    };
    // A form's or a screen's number has the shape of a key too, and only the list of projects tells them apart.
    let is_certain = |citation: &Citation, key: &IssueKey| {
        matches!(citation, Citation::Link(..)) || own_key.is_some_and(|own| own.project == key.project)
    };
    let projects = match cited().all(|(citation, (key, _))| is_certain(citation, key)) {
        true => None,
        false => session.project_keys().await.ok(),
    };
    let mut gaps: Vec<Gap> = Vec::new();
    for (citation, (key, comment)) in cited() {
        let may_be_an_issue = is_certain(citation, key)
            || projects.as_ref().is_none_or(|projects| projects.contains(&key.project))
            || (citation.is_pointed_to() && !session.fence().is_open());
        let part = match comment {
            Some(id) => Part::Comment { of: key.clone(), id },
            None => Part::Issue(key.clone()),
        };
        if may_be_an_issue && !gaps.iter().any(|gap| gap.part == part) {
            let is_allowed = session.fence().allows(&key.project);
            gaps.push(Gap {
                part,
                reason: if is_allowed { Reason::NotFollowed } else { Reason::Unavailable },
            });
        }
    }
    gaps
}
