//! The fields that adding and updating an issue share.

use super::prelude::*;
use crate::backlog::{IssueId, IssueKey, Project, UserId};
use crate::tools::arguments::custom_fields::Setting;
use crate::tools::arguments::names::Kind;
use crate::tools::arguments::{Files, Named};

// What one issue or many may be given, by ids. These go to Backlog as they are.
#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SharedIds {
    issue_type_id: Option<Id>,
    priority_id: Option<Id>,
    assignee_id: Option<UserId>,
    category_id: Option<Vec<Id>>,
    version_id: Option<Vec<Id>>,
    milestone_id: Option<Vec<Id>>,
    start_date: Option<Date>,
    due_date: Option<Date>,
}

// The same by names, which each project turns into ids of its own.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SharedNames {
    issue_type: Option<Line>,
    priority: Option<Line>,
    assignee: Option<Line>,
    category: Option<Vec<Line>>,
    version: Option<Vec<Line>>,
    milestone: Option<Vec<Line>>,
}

impl SharedNames {
    pub fn named(&self) -> Vec<Named<'_>> {
        vec![
            Named::one("issueTypeId", Kind::IssueType, &self.issue_type),
            Named::one("priorityId", Kind::Priority, &self.priority),
            Named::one("assigneeId", Kind::Person, &self.assignee),
            Named::list("categoryId[]", Kind::Category, &self.category),
            Named::list("versionId[]", Kind::Version, &self.version),
            Named::list("milestoneId[]", Kind::Version, &self.milestone),
        ]
    }
}

// The fields that go to Backlog as they are.
#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Direct {
    description: Option<String>,
    #[serde(flatten)]
    shared: SharedIds,
    #[schemars(range(min = 0))]
    estimated_hours: Option<f64>,
    #[schemars(range(min = 0))]
    actual_hours: Option<f64>,
    notified_user_id: Option<Vec<UserId>>,
    attachment_id: Option<Vec<Id>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Fields {
    #[serde(flatten)]
    direct: Direct,
    #[serde(flatten)]
    names: SharedNames,
    notified_user: Option<Vec<Line>>,
    parent_issue_id: Option<IssueId>,
    parent_issue_key: Option<IssueKey>,
    custom_fields: Option<Vec<Setting>>,
    #[serde(flatten)]
    pub files: Files,
}

impl Fields {
    pub fn description(&self) -> Option<&str> {
        self.direct.description.as_deref()
    }

    pub fn named(&self) -> Vec<Named<'_>> {
        self.names.named().into_iter().chain([Named::notified(&self.notified_user)]).collect()
    }

    pub fn needs_project(&self, named: &[Named<'_>]) -> bool {
        named.iter().any(Named::is_given)
            || self.custom_fields.iter().flatten().any(Setting::needs_definition)
    }

    /// Adds all but the files. `project` may be `None` unless [`Self::needs_project`].
    pub async fn add_to(
        &self,
        call: &Call,
        params: Params,
        named: Vec<Named<'_>>,
        project: Option<&Project>,
    ) -> Result<Params, Failure> {
        let mut params = params.and(&self.direct);
        if let Some(project) = project {
            for argument in &named {
                argument.add_to(call, project, &mut params).await?;
            }
        }
        if self.parent_issue_id.is_some() || self.parent_issue_key.is_some() {
            params.push(
                "parentIssueId",
                WhichIssue::other(call, "parentIssue", self.parent_issue_id, &self.parent_issue_key).await?,
            );
        }
        for setting in self.custom_fields.as_deref().unwrap_or_default() {
            setting.add_to(&mut params, project).await?;
        }
        Ok(params)
    }
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Clearable {
    Description,
    Assignee,
    StartDate,
    DueDate,
    EstimatedHours,
    ActualHours,
    Resolution,
    ParentIssue,
    Category,
    Version,
    Milestone,
}

impl Clearable {
    fn parameter(self) -> &'static str {
        match self {
            Self::Description => "description",
            Self::Assignee => "assigneeId",
            Self::StartDate => "startDate",
            Self::DueDate => "dueDate",
            Self::EstimatedHours => "estimatedHours",
            Self::ActualHours => "actualHours",
            Self::Resolution => "resolutionId",
            Self::ParentIssue => "parentIssueId",
            Self::Category => "categoryId[]",
            Self::Version => "versionId[]",
            Self::Milestone => "milestoneId[]",
        }
    }
}

/// Adds an empty value for each field, which is how Backlog is told to erase.
pub fn erase(fields: impl IntoIterator<Item = Clearable>, params: &mut Params) -> Result<(), Failure> {
    for parameter in fields.into_iter().map(Clearable::parameter) {
        if params.values(parameter).any(|value| !value.is_empty()) {
            return Err(Failure::invalid(format!(
                "{} is both set and cleared",
                parameter.trim_end_matches("[]")
            )));
        }
        if !params.has(parameter) {
            params.push(parameter, "");
        }
    }
    Ok(())
}
