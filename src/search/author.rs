//! Which member a pull request's author is. The caller knows a login or a name from git, and nothing of Backlog's users.

use serde_json::Value;

use crate::backlog::{Issue, ProjectRoute, Session, UserId, text};
use crate::text::caseless;

/// Each project's members cost a request.
const MAX_PROJECTS: usize = 3;

/// The one person who goes by `name`, if any of `issues` is open and assigned to someone who does.
///
/// Two members may share a name though only one has an issue here, so the projects' members decide.
pub(super) async fn identify(session: &Session, name: &str, issues: &[Issue]) -> Option<UserId> {
    let name = Name::new(name);
    let mut people: Vec<_> = issues.iter().map(|issue| issue.assignee().clone()).collect();
    let mut projects = Vec::new();
    for issue in issues.iter().filter(|issue| !issue.is_closed() && name.fit(issue.assignee()).is_some()) {
        if projects.len() == MAX_PROJECTS || projects.contains(&issue.project_id()) {
            continue;
        }
        projects.push(issue.project_id());
        let members = session.allow(issue.clone()).ok()?.project().at(ProjectRoute::Users);
        people.extend(
            members.cached_or_fetch().await.map_err(|error| session.record_partial_failure(&error)).ok()?,
        );
    }
    name.only_one_among(&people).filter(|_| !projects.is_empty())
}

/// How well a name fits a person, the best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    /// Their login, address or whole name.
    Whole,
    /// Words of their name or of its reading, in any order.
    Words,
}

struct Name(String);

impl Name {
    fn new(written: &str) -> Self {
        // Git writes `Taro Yamada <taro@example.com>`.
        let written = written.split_once(" <").map_or(written, |(name, _)| name);
        Self(caseless(written).trim().trim_start_matches('@').trim_end_matches("さん").to_owned())
    }

    fn fit(&self, person: &Value) -> Option<Fit> {
        let field = |name| caseless(text(person, name));
        let own = words(&self.0);
        let is_whole = |name| words(&field(name)).concat() == own.concat();
        // Backlog keeps a name's reading, such as its romaji, in `keyword`.
        let known_as = format!("{} {}", field("name"), field("keyword"));
        if own.is_empty() {
            None
        } else if ["userId", "name", "mailAddress"].into_iter().any(is_whole) {
            Some(Fit::Whole)
        } else {
            own.iter().all(|word| words(&known_as).contains(word)).then_some(Fit::Words)
        }
    }

    fn only_one_among(&self, people: &[Value]) -> Option<UserId> {
        let best = people.iter().filter_map(|person| self.fit(person)).min()?;
        let mut ids = people
            .iter()
            .filter(|person| self.fit(person) == Some(best))
            .map(|person| UserId::of(&person["id"]));
        let first = ids.next()?;
        first.filter(|_| ids.all(|id| id == first))
    }
}

fn words(text: &str) -> Vec<&str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect()
}
