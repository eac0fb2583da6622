//! The query parameters that narrow a connection: `?projects=WEB,API` and `?organization=ACME`.
//!
//! A mistyped one is refused, since ignoring it would show one customer another's issues.
//!
//! | Query | Read as |
//! |---|---|
//! | `v=2&projects=WEB` | The project WEB; `v` is none of ours |
//! | `projects=*` | All that the settings allow in the default space |
//! | `porjects=WEB`, `org=ACME` | Refused: the name is nearly ours |
//! | `x=1?projects=WEB`, `x=1%26projects%3DWEB` | Refused: ours has become part of another's value |

use http::StatusCode;
use strsim::osa_distance;
use unicode_normalization::UnicodeNormalization;

use super::Refusal;
use crate::config::Fence;
use crate::logging::Outcome;
use crate::tools::Callers;

const BAD_PROJECTS: Refusal = Refusal::new(
    StatusCode::BAD_REQUEST,
    Outcome::BadRequest,
    "To narrow the projects, end the URL with their keys: ?projects=WEB,API. Join it to another parameter with &.",
);
const BAD_ORGANIZATION: Refusal = Refusal::new(
    StatusCode::BAD_REQUEST,
    Outcome::BadRequest,
    "To keep to one of several spaces, end the URL with the NAME of its BACKLOG_ORG_<NAME>_DOMAIN, once: ?organization=ACME. Join it to another parameter with &.",
);

/// Either parameter leaves one space, which is the default one unless the query names another.
pub(super) fn narrow(callers: &Callers, query: &str) -> Result<Callers, Refusal> {
    let (mut fence, mut named) = (None, None);
    for (name, value) in url::form_urlencoded::parse(query.as_bytes()) {
        match &*name {
            "projects" => {
                let listed: Fence = value.parse().map_err(|_| BAD_PROJECTS)?;
                fence = Some(listed.narrowed(&fence.unwrap_or(Fence::Open)));
            }
            "organization" if named.is_some() => return Err(BAD_ORGANIZATION),
            "organization" => named = Some(callers.named(&value).ok_or(BAD_ORGANIZATION)?),
            _ => refuse_near_miss(&name, &value)?,
        }
    }
    if fence.is_none() && named.is_none() {
        return Ok(callers.clone());
    }
    Ok(Callers::One(named.unwrap_or(callers.default()).narrowed(&fence.unwrap_or(Fence::Open))))
}

fn refuse_near_miss(name: &str, value: &str) -> Result<(), Refusal> {
    let [name, value] = [name, value].map(|text| text.nfkc().collect::<String>().to_lowercase());
    // Within the value, whatever stands before an `=` was meant as a name.
    let before_equals = value.rsplit('=').skip(1).filter_map(|piece| words(piece).next_back());
    for word in words(&name).chain(before_equals) {
        if resembles_projects(word) {
            return Err(BAD_PROJECTS);
        }
        if resembles_organization(word) {
            return Err(BAD_ORGANIZATION);
        }
    }
    Ok(())
}

fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty())
}

fn resembles_projects(word: &str) -> bool {
    ["proj", "prj", "プロジェクト"].iter().any(|stem| word.contains(stem))
        || osa_distance(word, "projects") <= 2
        || osa_distance(word, "project") <= 1
}

fn resembles_organization(word: &str) -> bool {
    ["org", "orgs", "space", "spaces", "スペース", "組織"].contains(&word)
        || word.contains("organi")
        || osa_distance(word, "organization") <= 3
}
