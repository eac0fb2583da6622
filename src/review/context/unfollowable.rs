//! The links that no context can follow.

use super::gap::{Gaps, Part, Reason};
use super::neighbour::Neighbour;
use super::thread::Thread;
use crate::backlog::{Issue, Link};
use crate::review::citations::{Citation, Citations};

/// Links to other services, and to a comment on a Backlog pull request.
pub(super) fn report_links(threads: &[Thread], cited: &[Citations], gaps: &mut Gaps) {
    for link in threads.iter().flat_map(|thread| thread.issue().external_links()) {
        gaps.add(Part::Outside(format!("{} {}", link.name, link.url).trim().to_owned()), Reason::Outside);
    }
    for citation in cited.iter().flat_map(|citations| &citations.found) {
        match citation {
            Citation::Outside(url) => gaps.add(Part::Outside(url.clone()), Reason::Outside),
            Citation::OutsideImage(url) => gaps.add(Part::Outside(url.clone()), Reason::OutsideImage),
            Citation::Link(link @ Link::PullRequest { .. }, written) => {
                gaps.add(Part::Linked(link.clone(), written.clone()), Reason::NotFollowed);
            }
            _ => {}
        }
    }
    for thread in threads.iter().filter(|thread| thread.citations().is_cut) {
        gaps.add(Part::FurtherLinks(thread.issue().key().clone()), Reason::OverLimit);
    }
}

/// An attachment's address does not say whose it is, so it is looked for among the issues that were read.
pub(super) fn report_attachments(
    threads: &[Thread],
    mentioned: &[Neighbour],
    cited: &[Citations],
    gaps: &mut Gaps,
) {
    for citation in cited.iter().flat_map(|citations| &citations.found) {
        let Citation::Link(Link::Attachment(id), written) = citation else { continue };
        let file_of = |issue: &Issue| issue.attachments().into_iter().find(|file| file.id() == *id);
        if threads.iter().any(|thread| file_of(thread.issue()).is_some()) {
            continue;
        }
        match mentioned.iter().find_map(|Neighbour { issue, .. }| Some((issue.key(), file_of(issue)?))) {
            Some((key, file)) => {
                let part = Part::File { owner: key.clone().into(), id: *id, name: file.name().to_owned() };
                gaps.add(part, Reason::NotFollowed);
            }
            None => gaps.add(Part::Outside(written.clone()), Reason::OwnerUnknown),
        }
    }
}
