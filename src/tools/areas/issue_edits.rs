//! Adding, updating and deleting issues.

use super::prelude::*;
use crate::backlog::{IssueId, IssueKey, IssueRoute, Project, ProjectRoute, UserId};
use crate::tools::arguments::custom_fields::Setting;
use crate::tools::arguments::names::{self, Kind};

/// "Normal", in every space.
const DEFAULT_PRIORITY: u64 = 3;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::adds(
            "add_issue",
            "Adds an issue. A project and a summary are enough: the type defaults to Task and the priority to Normal. Fields take ids or names (assignee: \"me\").",
            add_issue,
        ),
        Tool::changes(
            "update_issue",
            "Changes the given fields of an issue, by ids or names, with an optional comment. A list replaces the old one, so [] empties it, as it does a custom field's value; clear empties the others.",
            update_issue,
        )
        .idempotent(false),
        Tool::changes("delete_issue", "Deletes an issue for good.", |call, which: WhichIssue| async move {
            call.reply_as(Shape::Issue, which.handle(&call).await?.at(IssueRoute::Itself).delete(&call.permit).await?)
        })
        .needs_full_access(),
    ]
}

// The fields that go to Backlog as they are.
#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Direct {
    description: Option<String>,
    issue_type_id: Option<Id>,
    priority_id: Option<Id>,
    start_date: Option<Date>,
    due_date: Option<Date>,
    #[schemars(range(min = 0))]
    estimated_hours: Option<f64>,
    #[schemars(range(min = 0))]
    actual_hours: Option<f64>,
    category_id: Option<Vec<Id>>,
    version_id: Option<Vec<Id>>,
    milestone_id: Option<Vec<Id>>,
    assignee_id: Option<UserId>,
    notified_user_id: Option<Vec<UserId>>,
    attachment_id: Option<Vec<Id>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Fields {
    #[serde(flatten)]
    direct: Direct,
    issue_type: Option<Line>,
    priority: Option<Line>,
    assignee: Option<Line>,
    category: Option<Vec<Line>>,
    version: Option<Vec<Line>>,
    milestone: Option<Vec<Line>>,
    notified_user: Option<Vec<Line>>,
    parent_issue_id: Option<IssueId>,
    parent_issue_key: Option<IssueKey>,
    custom_fields: Option<Vec<Setting>>,
}

/// An argument of names, and the parameter that their ids go to.
type Named<'a> = (&'static str, Kind, &'a [Line]);

impl Fields {
    fn named(&self) -> Vec<Named<'_>> {
        vec![
            ("issueTypeId", Kind::IssueType, self.issue_type.as_slice()),
            ("priorityId", Kind::Priority, self.priority.as_slice()),
            ("assigneeId", Kind::Person, self.assignee.as_slice()),
            ("categoryId[]", Kind::Category, self.category.as_deref().unwrap_or_default()),
            ("versionId[]", Kind::Version, self.version.as_deref().unwrap_or_default()),
            ("milestoneId[]", Kind::Version, self.milestone.as_deref().unwrap_or_default()),
            ("notifiedUserId[]", Kind::Person, self.notified_user.as_deref().unwrap_or_default()),
        ]
    }

    fn needs_project(&self, named: &[Named<'_>]) -> bool {
        named.iter().any(|named| !named.2.is_empty())
            || self.custom_fields.iter().flatten().any(Setting::needs_definition)
    }

    async fn add_to(
        &self,
        call: &Call,
        params: Params,
        named: Vec<Named<'_>>,
        project: Option<&Project>,
    ) -> Result<Params, Failure> {
        let mut params = params.and(&self.direct);
        let projects = Vec::from_iter(project.cloned());
        for (parameter, kind, given) in named {
            let argument = parameter.trim_end_matches("[]").trim_end_matches("Id");
            for name in given {
                let id = names::ids(call, &projects, kind, argument, &name.0)
                    .await?
                    .pop()
                    .unwrap_or_default()
                    .to_string();
                if params.values(parameter).any(|known| known == id) {
                    continue;
                }
                if params.has(parameter) && !parameter.ends_with("[]") {
                    return Err(Failure::invalid(format!(
                        "{parameter} and {argument} disagree: that name has the id {id}. Give one of them"
                    )));
                }
                params.push(parameter, id);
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

    /// The parameters of the lists that were given as `[]`.
    fn emptied_lists(&self) -> Vec<&'static str> {
        let lists = [
            ("categoryId[]", &self.direct.category_id, &self.category),
            ("versionId[]", &self.direct.version_id, &self.version),
            ("milestoneId[]", &self.direct.milestone_id, &self.milestone),
        ];
        let emptied = lists.into_iter().filter(|(_, ids, names)| {
            ids.as_ref().is_some_and(Vec::is_empty) || names.as_ref().is_some_and(Vec::is_empty)
        });
        emptied.map(|list| list.0).collect()
    }
}

#[derive(Deserialize, JsonSchema)]
struct NewIssue {
    summary: Line,
    #[serde(flatten)]
    fields: Fields,
}

async fn add_issue(call: WriteCall, In { which, args }: In<WhichProject, NewIssue>) -> ToolResult {
    let project = which.find(&call).await?;
    let params = Params::default().with("summary", args.summary.0);
    let mut params = args.fields.add_to(&call, params, args.fields.named(), Some(&project)).await?;
    if !params.has("issueTypeId") {
        let types = [project.at(ProjectRoute::IssueTypes).remembered().await?];
        let task = names::choose(&types, false, "issueType", "Task").ok().and_then(|mut ids| ids.pop());
        params.push_json(
            "issueTypeId",
            task.as_ref().or(types[0].first().map(|first| &first["id"])).unwrap_or_default(),
        );
    }
    if !params.has("priorityId") {
        params.push("priorityId", DEFAULT_PRIORITY);
    }
    call.reply_as(Shape::Issue, project.add_issue(&call.permit, params).await?)
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
enum Clearable {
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

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Update {
    summary: Option<Line>,
    comment: Option<String>,
    status_id: Option<Id>,
    /// 0 is Fixed.
    resolution_id: Option<u64>,
    #[serde(skip_serializing)]
    status: Option<Line>,
    #[serde(skip_serializing)]
    resolution: Option<Line>,
    #[serde(flatten, skip_serializing)]
    fields: Fields,
    #[serde(skip_serializing)]
    clear: Option<Vec<Clearable>>,
}

async fn update_issue(call: WriteCall, In { which, args }: In<WhichIssue, Update>) -> ToolResult {
    let mut named = args.fields.named();
    named.extend([
        ("statusId", Kind::Status, args.status.as_slice()),
        ("resolutionId", Kind::Resolution, args.resolution.as_slice()),
    ]);
    let (handle, project) = if args.fields.needs_project(&named) {
        let issue = which.find(&call).await?;
        (issue.handle().clone(), Some(issue.project().clone()))
    } else {
        (which.handle(&call).await?, None)
    };
    let mut params = args.fields.add_to(&call, Params::of(&args), named, project.as_ref()).await?;
    let cleared: Vec<_> = args.clear.iter().flatten().map(|field| field.parameter()).collect();
    if let Some(both) = cleared.iter().find(|parameter| params.has(parameter)) {
        return Err(Failure::invalid(format!("{} is both set and cleared", both.trim_end_matches("[]"))));
    }
    // An empty value is how Backlog is told to erase.
    for parameter in cleared.into_iter().chain(args.fields.emptied_lists()) {
        if !params.has(parameter) {
            params.push(parameter, "");
        }
    }
    call.reply_as(Shape::Issue, handle.at(IssueRoute::Itself).patch(&call.permit, &changing(params)?).await?)
}
