//! One change to many issues. Backlog's API has no such request, so they are updated one after another.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use serde_json::json;
use tokio::time::Instant;

use super::issue_form::{Clearable, SharedIds, SharedNames, erase};
use super::prelude::*;
use crate::backlog::{Error, ErrorCode, IdOrKey, IssueKey, IssueRoute, Link, ProjectKey, rows, text};
use crate::tools::arguments::names::Kind;
use crate::tools::arguments::{Named, Words};

const MAX_ISSUES: usize = 50;
/// A write that the deadline cuts off has an unknown outcome, so none starts with less time than this.
const TIME_FOR_ONE: Duration = Duration::from_secs(3);

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::changes(
            "update_issues",
            "Makes one change to up to 50 issues, by ids or names. A list replaces the old one. Each issue gets a row with its result; repeat the call only for those that failed or were not tried.",
            update_issues,
        )
        .idempotent(false),
    ]
}

// What is the same for many issues. A text or a parent is one issue's own.
#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
enum SharedField {
    Assignee,
    StartDate,
    DueDate,
    Resolution,
    Category,
    Version,
    Milestone,
}

impl From<SharedField> for Clearable {
    fn from(field: SharedField) -> Self {
        match field {
            SharedField::Assignee => Self::Assignee,
            SharedField::StartDate => Self::StartDate,
            SharedField::DueDate => Self::DueDate,
            SharedField::Resolution => Self::Resolution,
            SharedField::Category => Self::Category,
            SharedField::Version => Self::Version,
            SharedField::Milestone => Self::Milestone,
        }
    }
}

// The fields that go to Backlog as they are.
#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Direct {
    status_id: Option<Id>,
    /// 0 is Fixed.
    resolution_id: Option<u64>,
    #[serde(flatten)]
    shared: SharedIds,
    comment: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Batch {
    issue_keys: Vec<Words>,
    status: Option<Line>,
    resolution: Option<Line>,
    #[serde(flatten)]
    names: SharedNames,
    #[serde(flatten)]
    direct: Direct,
    clear: Option<Vec<SharedField>>,
}

impl Batch {
    /// Each once. An item may be a URL, or several keys as they were pasted.
    fn keys(&self, call: &Call) -> Result<Vec<IssueKey>, Failure> {
        let written = self
            .issue_keys
            .iter()
            .flat_map(|item| item.0.split(|c: char| c.is_whitespace() || ",、，".contains(c)));
        let mut keys = Vec::new();
        for written in written.filter(|written| !written.is_empty()) {
            let key = match Link::parse(written, call.backlog.space_url()) {
                Some(Link::Issue { key, .. }) => key,
                _ => written.parse().map_err(|_| {
                    Failure::invalid(format!("issueKeys holds {}, which is no key such as WEB-12, nor an issue's URL in this space", json!(written)))
                })?,
            };
            if !keys.contains(&key) {
                keys.push(key);
            }
            if keys.len() > MAX_ISSUES {
                break;
            }
        }
        match keys.len() {
            1..=MAX_ISSUES => Ok(keys),
            _ => Err(Failure::invalid(format!("issueKeys takes 1 to {MAX_ISSUES} issues"))),
        }
    }

    /// The form for the issues of one project, since each project has its own ids for the names.
    async fn params(&self, call: &Call, project: &ProjectKey) -> Result<Params, Failure> {
        let (project, mut params) =
            (call.backlog.project(&IdOrKey::Key(project.clone())).await?, Params::of(&self.direct));
        let own = [
            Named::one("statusId", Kind::Status, &self.status),
            Named::one("resolutionId", Kind::Resolution, &self.resolution),
        ];
        for argument in own.into_iter().chain(self.names.named()) {
            argument.add_to(call, &project, &mut params).await?;
        }
        erase(self.clear.iter().flatten().map(|field| Clearable::from(*field)), &mut params)?;
        changing(params)
    }
}

/// How it went for one issue. A success holds the issue's summary.
enum Outcome {
    Updated(String),
    Unchanged(String),
    Failed(Error),
    NotTried(String),
}

async fn update_issues(call: WriteCall, batch: Batch) -> ToolResult {
    let keys = batch.keys(&call)?;
    // Every name is looked up first, so that a mistyped one changes nothing.
    let mut forms = BTreeMap::new();
    for project in keys.iter().map(|key| &key.project) {
        if !forms.contains_key(project) {
            let form = match batch.params(&call, project).await {
                Ok(params) => Ok(params),
                Err(Failure::Backlog(error)) if error.is_absence() => Err(error),
                Err(failure) => return Err(failure),
            };
            forms.insert(project.clone(), form);
        }
    }

    let (mut outcomes, mut stop) = (Vec::new(), None);
    for key in &keys {
        if call.backlog.deadline() < Instant::now() + TIME_FOR_ONE && !outcomes.is_empty() {
            stop.get_or_insert("The call ran out of time. Repeat it for this issue.".to_owned());
        }
        let outcome = match (&stop, &forms[&key.project]) {
            (_, Err(error)) => Outcome::Failed(error.clone()),
            (Some(why), _) => Outcome::NotTried(why.clone()),
            (None, Ok(params)) => update(&call, key, params).await.unwrap_or_else(Outcome::Failed),
        };
        match &outcome {
            Outcome::Failed(error @ Error::RateLimited { .. }) => stop = Some(error.to_string()),
            Outcome::Updated(_) if call.backlog.usage().remaining == Some(0) => {
                stop = Some(
                    "Backlog allows no more updates this minute. Wait, then repeat the call for this issue."
                        .into(),
                );
            }
            _ => {}
        }
        outcomes.push(outcome);
    }
    report(&call, &keys, outcomes)
}

async fn update(call: &WriteCall, key: &IssueKey, params: &Params) -> Result<Outcome, Error> {
    let handle = call.backlog.issue_handle(&IdOrKey::Key(key.clone())).await?;
    let issue = handle.at(IssueRoute::Itself);
    match issue.patch(&call.permit, params).await {
        Ok(updated) => Ok(Outcome::Updated(text(&updated, "summary").to_owned())),
        // Backlog refuses an update that changes nothing as it does a bad one.
        Err(error) if error.code() == Some(ErrorCode::InvalidRequest) => {
            match issue.get(Params::NONE).await {
                Ok(now) if is_already_so(&now, params) => {
                    Ok(Outcome::Unchanged(text(&now, "summary").to_owned()))
                }
                _ => Err(error),
            }
        }
        Err(error) => Err(error),
    }
}

fn is_already_so(issue: &Value, params: &Params) -> bool {
    const FIELDS: [(&str, &str); 10] = [
        ("statusId", "status"),
        ("resolutionId", "resolution"),
        ("issueTypeId", "issueType"),
        ("priorityId", "priority"),
        ("assigneeId", "assignee"),
        ("categoryId[]", "category"),
        ("versionId[]", "versions"),
        ("milestoneId[]", "milestone"),
        ("startDate", "startDate"),
        ("dueDate", "dueDate"),
    ];
    let is_so = |(parameter, field): &(&str, &str)| {
        let wanted = BTreeSet::from_iter(
            params.values(parameter).filter(|value| !value.is_empty()).map(str::to_owned),
        );
        let ids = rows(&issue[field])
            .iter()
            .chain([&issue[field]])
            .filter_map(|item| Some(item["id"].as_u64()?.to_string()));
        wanted == ids.chain(text(issue, field).get(.."2026-04-01".len()).map(str::to_owned)).collect()
    };
    !params.has("comment") && FIELDS.iter().filter(|(parameter, _)| params.has(parameter)).all(is_so)
}

fn report(call: &Call, keys: &[IssueKey], outcomes: Vec<Outcome>) -> ToolResult {
    let errors = Vec::from_iter(outcomes.iter().filter_map(|outcome| match outcome {
        Outcome::Failed(error) => Some(error),
        _ => None,
    }));
    // Rows would add nothing where none of the issues exists.
    if errors.len() == keys.len() && errors.iter().all(|error| matches!(error, Error::NotFound(_))) {
        return Err(errors[0].clone().into());
    }
    for error in errors {
        call.backlog.record_partial_failure(error);
    }
    let left = outcomes
        .iter()
        .filter(|outcome| matches!(outcome, Outcome::Failed(_) | Outcome::NotTried(_)))
        .count();
    let row = |(key, outcome): (&IssueKey, Outcome)| {
        let (result, name, words) = match outcome {
            Outcome::Updated(summary) => ("updated", "summary", summary),
            Outcome::Unchanged(summary) => ("already so", "summary", summary),
            Outcome::Failed(error @ Error::MayHaveApplied(_)) => ("unknown", "why", error.to_string()),
            Outcome::Failed(error) => ("failed", "why", error.to_string()),
            Outcome::NotTried(why) => ("not tried", "why", why),
        };
        json!({"issueKey": key.to_string(), "result": result, name: words})
    };
    let note = (left > 0)
        .then(|| format!("{left} of {} issues are not known to be updated; their rows say why.", keys.len()));
    Ok(Reply::new(keys.iter().zip(outcomes).map(row).collect::<Value>()).noting(note))
}
